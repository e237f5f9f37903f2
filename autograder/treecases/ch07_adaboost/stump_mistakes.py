"""One right search for the weighted stump, and the mistakes that are made in it."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise, permutations

import numpy as np
from treegrade.authoring import Anything, Mistake

from treecases.fairness import cuts

Stump = tuple[int, float, int, int]
Side = dict[int, list[float]]
"""The weights of a side's rows, by label, in the order in which the labels appear."""
Row = tuple[float, int, float]
"""A row's value of one feature, its label and its weight."""
Cut = tuple[float, float, tuple[Side, Side]]
"""The values below and above a cut, and the sides that it makes."""


def by_weight(side: Side, order: Callable = sorted, weigh: Callable = sum) -> int:
    return max(order(side), key=lambda label: round(weigh(side[label]), 12))


def weight_lost(side: Side, label: int, weigh: Callable = sum) -> float:
    return sum(weigh(weights) for other, weights in side.items() if other != label)


def whole(side: Side) -> float:
    return sum(map(sum, side.values()))


def gini_cost(side: Side, _: int) -> float:
    return whole(side) - sum(sum(weights) ** 2 for weights in side.values()) / whole(side)


def divided(rows: list[Row], goes_right: Iterable[bool]) -> tuple[Side, Side]:
    sides: tuple[Side, Side] = {}, {}
    for (_, label, weight), is_right in zip(rows, goes_right):
        sides[is_right].setdefault(label, []).append(weight)
    return sides


def between_values(rows: list[Row]) -> Iterator[Cut]:
    for low, high in pairwise(sorted({value for value, *_ in rows})):
        yield low, high, divided(rows, (value > low for value, *_ in rows))


def between_rows(rows: list[Row]) -> Iterator[Cut]:
    """A sweep that does not notice when two neighbours are equal."""
    rows = sorted(rows, key=operator.itemgetter(0))
    for at in range(1, len(rows)):
        yield rows[at - 1][0], rows[at][0], divided(rows, (i >= at for i in range(len(rows))))


def search(
    X: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    weigh: Callable = np.array,
    name: Callable = np.array,
    features: Callable = list,
    gaps: slice = slice(None),
    cuts_of: Callable = between_values,
    label: Callable = by_weight,
    allowed: Callable = lambda left, right: True,
    cost: Callable = weight_lost,
    better: Callable = operator.lt,
    place: Callable = lambda low, high, column: (low + high) / 2,
    lowest: float = np.inf,
    always_cuts: bool = False,
    stale_labels: bool = False,
) -> Stump | None:
    """A right answer, with a place for each thing that people get wrong."""
    if always_cuts and (X[0] == X).all():
        raise Anything
    best, labels, weights = None, name(y).tolist(), weigh(w).tolist()
    for j, column in features(list(enumerate(X.T.tolist()))):
        for low, high, (left, right) in list(cuts_of(list(zip(column, labels, weights))))[gaps]:
            a, b = label(left), label(right)
            error = round(cost(left, a) + cost(right, b), 12)
            if allowed(a, b) and better(error, lowest):
                best, lowest = (j, place(low, high, column), a, b), error
    return (*best[:2], a, b) if best and stale_labels else best


def opposite_sides(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Stump:
    labels = np.unique(y).tolist()
    stumps = [
        (round(w[np.where(left, a, b) != y].sum(), 12), j, (low + X[~left, j].min()) / 2, a, b)
        for j, low, left in cuts(X)
        for a, b in permutations(labels, 2)
    ]
    # Two polarities can tie, and people differ in which they try first.
    if len(labels) != 2 or not stumps or min(stumps)[0] == 0.5:
        raise Anything
    return min(stumps)[1:]


def loses_lightest_class(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Stump | None:
    labels = set(y.tolist())
    return search(X, y, w, cost=lambda side, _: min(sum(side.get(k, [])) for k in labels))


MISTAKES = [
    Mistake(
        "ignores-weights",
        "Your stump would be best if every row weighed the same. Boosting would then find it "
        "again in every round.",
        partial(search, weigh=lambda w: np.full(len(w), 1 / len(w))),
    ),
    Mistake(
        "commonest-label",
        "Each side predicts its commonest label. It should predict its heaviest: one heavy "
        "row can outweigh several light ones.",
        partial(search, label=partial(by_weight, weigh=len)),
    ),
    Mistake(
        "minimises-gini",
        "You choose the cut by weighted Gini impurity, as scikit-learn does. This stump "
        "minimises the weighted error itself.",
        partial(search, cost=gini_cost),
    ),
    Mistake(
        "adds-error-rates",
        "You add the error rates of the two sides, so a light side counts as much as a heavy "
        "one. Add the weights that they get wrong.",
        partial(search, cost=lambda side, label: weight_lost(side, label) / whole(side)),
    ),
    Mistake(
        "observed-threshold",
        "Your threshold is a value from the data. It should lie halfway to the next value.",
        partial(search, place=lambda low, *_: low),
    ),
    Mistake(
        "position-for-label",
        "You return a label's position among the sorted labels. Return the label itself.",
        partial(search, name=lambda y: np.unique(y, return_inverse=True)[1]),
    ),
    Mistake(
        "sides-must-differ",
        "You always give the two sides different labels. Each side should take its own heaviest, "
        "and that may be the same one for both.",
        opposite_sides,
    ),
    Mistake(
        "must-beat-one-half",
        "You accept only a stump whose error is below one half. With three or more classes the "
        "best one may not be, so start the search from an error of infinity.",
        partial(search, lowest=0.5),
    ),
    Mistake(
        "lightest-class-as-error",
        "You take a side's error to be the weight of its lightest class, which holds for two "
        "classes only. A side gets every class wrong except its heaviest.",
        loses_lightest_class,
    ),
    Mistake(
        "last-tie-wins",
        "On a tie you keep the last stump. Replace the best so far only when an error is "
        "strictly lower.",
        partial(search, better=operator.le),
    ),
    Mistake(
        "highest-label-on-tie",
        "When two labels weigh the same on a side, you take the highest. Take the lowest.",
        partial(search, label=partial(by_weight, order=partial(sorted, reverse=True))),
    ),
    Mistake(
        "constant-features",
        "Your answer goes wrong when every feature is constant. There is no midpoint to try, so "
        "return `None`.",
        partial(search, always_cuts=True),
    ),
    Mistake(
        "first-label-on-tie",
        "When two labels weigh the same on a side, you take the one that you met first. Take "
        "the lowest.",
        partial(search, label=partial(by_weight, order=list)),
    ),
    Mistake(
        "heaviest-row-decides",
        "Each side takes the label of its single heaviest row. Add up the weights of each "
        "label's rows.",
        partial(search, label=partial(by_weight, weigh=max)),
    ),
    Mistake(
        "counts-wrong-rows",
        "You choose the cut by the number of rows that it gets wrong. Add up their weights.",
        partial(search, cost=partial(weight_lost, weigh=len)),
    ),
    Mistake(
        "sides-weighted-twice",
        "You multiply each side's wrong weight by the weight of the side. The wrong weights "
        "are already shares of the whole, so only add them.",
        partial(search, cost=lambda side, label: weight_lost(side, label) * whole(side)),
    ),
    Mistake(
        "threshold-above-gap",
        "Your threshold is the first value that goes right. It should lie halfway between that and "
        "the value below.",
        partial(search, place=lambda low, high, _: high),
    ),
    Mistake(
        "midpoint-of-equal-values",
        "Your threshold is sometimes a repeated value. Do you take the midpoint of two equal "
        "neighbours? Take midpoints of the distinct values.",
        partial(
            search,
            place=lambda low, high, x: low if x.count(low) > 1 else (low + high) / 2,
            always_cuts=True,
        ),
    ),
    Mistake(
        "skips-agreeing-sides",
        "You skip a cut whose sides predict the same label. It is a stump like any other.",
        partial(search, allowed=operator.ne),
    ),
    Mistake(
        "last-midpoint-skipped",
        "You never try the midpoint between a feature's two largest values. Check where your "
        "loop ends.",
        partial(search, gaps=slice(-1)),
    ),
    Mistake(
        "first-feature-only",
        "Only feature 0 is ever tried. Is the `return` inside the loop over features?",
        partial(search, features=lambda columns: columns[:1]),
    ),
    Mistake(
        "last-feature-only",
        "Only the last feature can win. Is the best so far reset inside the loop over features?",
        partial(search, features=lambda columns: columns[-1:]),
        paired=False,
    ),
    Mistake(
        "first-midpoint-skipped",
        "You never try the midpoint between a feature's two smallest values. Check where your "
        "loop starts.",
        partial(search, gaps=slice(1, None)),
        paired=False,
    ),
    Mistake(
        "cuts-between-equal-values",
        "You score cuts that part rows with the same value, which no threshold can do. Skip a "
        "place in the sorted rows where the two neighbours are equal.",
        partial(search, cuts_of=between_rows, always_cuts=True),
    ),
    Mistake(
        "midpoint-rounded-down",
        "Your threshold is the midpoint rounded down to a whole number. Do you halve with "
        "`//`? Use `/`.",
        partial(search, place=lambda low, high, _: (low + high) // 2),
        paired=False,
    ),
    Mistake(
        "labels-of-last-cut",
        "You return the best cut with the labels of the last one that you tried. Keep the labels "
        "when you keep the cut.",
        partial(search, stale_labels=True),
        paired=False,
    ),
]
