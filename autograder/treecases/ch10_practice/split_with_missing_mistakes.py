"""The search of a feature with gaps, and the ways in which people get it wrong."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy import nan
from treegrade.authoring import Anything, Mistake
from treeref.impurity import entropy

Column = np.ndarray
Split = tuple[float, bool]


def gini(labels: list[int]) -> float:
    """On lists, since every pair of mistakes scores every candidate and NumPy is slower here."""
    share = sum(labels) / len(labels)
    return 2 * share * (1 - share)


def children(y: Column, left: Column) -> list[list[int]]:
    return [side for side in (y[left].tolist(), y[~left].tolist()) if side]


def split_score(y: Column, left: Column, impurity: Callable) -> float:
    return sum(len(side) * impurity(side) for side in children(y, left)) / len(y)


def candidates(
    x: Column,
    is_missing: Callable = np.isnan,
    thresholds: Callable = lambda values: values[:-1] / 2 + values[1:] / 2,
    goes_left: Callable = operator.le,
    sides: tuple[bool, ...] = (False, True),
    alone: Callable = lambda missing: missing.any() and not missing.all(),
    distinct: Callable = np.unique,
    alone_left: bool = False,
) -> Iterator[tuple[Split, Column]]:
    missing = is_missing(x)
    for threshold in thresholds(distinct(x[~np.isnan(x)])):
        for side in sides:
            yield (threshold, side), goes_left(x, threshold) | (missing & side)
    if alone(missing):
        yield (np.inf, alone_left), ~missing


def search(
    x: Column,
    y: Column,
    better: Callable = operator.lt,
    start: Callable = lambda y: np.inf,
    unseen: Callable = operator.gt,
    impurity: Callable = gini,
    score: Callable = split_score,
    order: Callable = lambda threshold, side: 0,
    is_missing: Callable = np.isnan,
    report: Callable = bool,
    counts_last: bool = False,
    **options: Any,
) -> Split | None:
    """A right answer, with a place for each thing that people get wrong."""
    best, lowest = None, start(y)
    found = sorted(candidates(x, is_missing, **options), key=lambda one: order(*one[0]))
    if not found and np.isnan(x).any() and not is_missing(x).any():
        raise Anything  # NaN itself may be taken for a threshold
    for (threshold, side), left in found:
        value = round(score(y, left, impurity), 12)
        if better(value, lowest):
            (cut, _), rows = found[-1] if counts_last else ((threshold, side), left)
            larger = unseen(rows.sum(), (x > cut).sum())
            best, lowest = (threshold, report(side) if is_missing(x).any() else larger), value
    return best


def present_rows_only(x: Column, y: Column) -> Split | None:
    present = ~np.isnan(x)
    return (
        search(x, y) if present.all() else search(x[present], y[present], unseen=lambda *_: False)
    )


def unweighted(y: Column, left: Column, impurity: Callable) -> float:
    return sum(map(impurity, children(y, left)))


MISTAKES = [
    Mistake(
        "missing-always-right",
        "Your missing rows always go right. `NaN <= t` is false, so try each threshold a second "
        "time with them on the left.",
        partial(search, sides=(False,)),
    ),
    Mistake(
        "nan-never-found",
        "You treat the column as if nothing were missing. `x == np.nan` and `x is None` find "
        "nothing: use `np.isnan`.",
        partial(search, is_missing=lambda x: x == nan),
    ),
    Mistake(
        "side-inverted",
        "Your flag is True when the missing rows go right. It should say whether they go left.",
        partial(search, report=operator.not_),
    ),
    Mistake(
        "observed-thresholds",
        "Your thresholds are values from the data. Use the midpoint of each value and the next.",
        partial(search, thresholds=lambda values: values[:-1]),
    ),
    Mistake(
        "strictly-less-goes-left",
        "You send a row left when its value is below the threshold. A row that equals it must go "
        "left too.",
        partial(search, goes_left=operator.lt),
    ),
    Mistake(
        "unweighted-children",
        "You count the two sides equally. Weight each by its share of the rows.",
        partial(search, score=unweighted),
    ),
    Mistake(
        "needs-positive-gain",
        "You return a split only if it improves on the parent. Return the best candidate even "
        "when it gains nothing.",
        partial(search, start=lambda y: round(gini(y.tolist()), 12)),
    ),
    Mistake(
        "drops-missing-rows",
        "The missing rows play no part in your impurities. `x <= t` and `x > t` are both "
        "false for NaN, and `x == np.nan` finds nothing, so they can vanish from both "
        "children.",
        present_rows_only,
    ),
    Mistake(
        "entropy-for-gini",
        "You compare the splits by entropy. This exercise uses Gini impurity.",
        partial(search, impurity=entropy),
    ),
    Mistake(
        "never-missing-alone",
        "You never try separating the missing rows from all the others. Sometimes the gap "
        "itself is the best clue to the label.",
        partial(search, alone=lambda _: False),
    ),
    Mistake(
        "missing-alone-always-offered",
        "You offer `(np.inf, False)` even when no row is missing, or every row is. It is a "
        "candidate only if there are both kinds.",
        partial(search, alone=lambda _: True),
    ),
    Mistake(
        "all-missing-is-split",
        "You offer `(np.inf, False)` when every row is missing. That separates nothing, so "
        "return `None`.",
        partial(search, alone=np.any),
    ),
    Mistake(
        "unseen-always-right",
        "With no missing row to learn from, you always answer False. One that appears later "
        "should follow the larger child.",
        partial(search, unseen=lambda *_: False),
    ),
    Mistake(
        "unseen-tie-goes-left",
        "With nothing missing and children of equal size, you answer True. The left child "
        "needs strictly more rows.",
        partial(search, unseen=operator.ge),
    ),
    Mistake(
        "left-wins-tie",
        "When both sides are equally good, you send the missing rows left. Try the right first.",
        partial(search, sides=(True, False)),
    ),
    Mistake(
        "side-before-threshold",
        "On a tie you prefer the missing rows on the right, even at a higher threshold. Try both "
        "sides at each threshold before the next.",
        partial(search, order=lambda threshold, side: (threshold == np.inf, side)),
    ),
    Mistake(
        "missing-alone-wins-tie",
        "Separating the missing rows from the rest wins your ties. It is the last candidate, and "
        "should be chosen only when it is strictly better than all the others.",
        partial(search, order=lambda threshold, side: threshold < np.inf),
    ),
    Mistake(
        "last-tie-wins",
        "On a tie you keep the last candidate. The earliest should stand unless a later one "
        "is strictly better.",
        partial(search, better=operator.le),
    ),
    Mistake(
        "cuts-between-equal-values",
        "Your threshold can be a value that is repeated. Take midpoints of distinct values only.",
        partial(search, distinct=np.sort),
        paired=False,
    ),
    Mistake(
        "missing-alone-goes-left",
        "You return `(np.inf, True)`, which sends every row left. The missing rows go right in "
        "that split.",
        partial(search, alone_left=True),
        paired=False,
    ),
    Mistake(
        "unseen-follows-smaller",
        "With nothing missing, you answer True when the left child has fewer rows. It needs "
        "strictly more.",
        partial(search, unseen=operator.lt),
        paired=False,
    ),
    Mistake(
        "last-midpoint-skipped",
        "You never choose the highest midpoint. Check where your loop ends.",
        partial(search, thresholds=lambda values: values[:-2] / 2 + values[1:-1] / 2),
        paired=False,
    ),
    Mistake(
        "unseen-by-last-threshold",
        "With nothing missing, your flag describes the children of the highest threshold. Do you "
        "count them after the loop? Count those of the best.",
        partial(search, counts_last=True),
        paired=False,
    ),
]
