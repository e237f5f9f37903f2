import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.decisions import best_threshold


def case(p: Any, y: Any, cost_fp: int, cost_fn: int, why: str = "") -> Case:
    return Case(np.array(p, float), np.array(y), cost_fp, cost_fn, why=why)


def mistakes_made(alarm: np.ndarray, y: np.ndarray) -> tuple[int, int]:
    return int(np.sum(alarm & (y == 0))), int(np.sum(~alarm & (y == 1)))


def highest_first(p: np.ndarray) -> list[tuple[float, np.ndarray]]:
    return [(t, p >= t) for t in [np.inf, *np.unique(p)[::-1]]]


def search(
    p: np.ndarray,
    y: np.ndarray,
    cost_fp: int,
    cost_fn: int,
    *,
    offers: Callable = highest_first,
    better: Callable = operator.lt,
    prices: Callable = list,
    silence: float = np.inf,
    report: Callable = lambda threshold, cost, n: (threshold, cost),
    alarms: Callable | None = None,
    labels: Callable = lambda p, y: y,
    errors: Callable = mistakes_made,
    gives_up: bool = False,
) -> tuple[float, float]:
    """A right answer, with a place for each thing that people get wrong."""
    best, lowest = np.inf, np.inf
    for threshold, alarm in offers(p):
        made = errors(alarms(p, threshold) if alarms else alarm, labels(p, y))
        cost = np.dot(made, prices([cost_fp, cost_fn]))
        if gives_up and cost > lowest:
            break
        if better(cost, lowest):
            best, lowest = threshold, cost
    return report(silence if best == np.inf else best, lowest, len(p))


def row_by_row(p: np.ndarray) -> list[tuple[float, np.ndarray]]:
    order = np.argsort(-p, kind="stable")
    return [(np.inf, p > 1), *((p[i], order.argsort() <= k) for k, i in enumerate(order))]


def drawn(rng: np.random.Generator, repeats: bool) -> Case:
    n = int(rng.integers(5, 11))
    p = rng.integers(1, 5, n) / 5 if repeats else (rng.permutation(19)[:n] + 1) / 20
    costs = rng.permutation([int(rng.integers(1, 3)), int(rng.integers(1, 7))])
    return case(p, (rng.random(n) < p).astype(int), *costs.tolist())


def is_plain(args: tuple) -> bool:
    """Whether one threshold is best, and it raises some alarm."""
    return search(*args) == search(*args, better=operator.le) and search(*args)[0] < np.inf


def plain(rng: np.random.Generator) -> Case | None:
    found = drawn(rng, repeats=False)
    return found if is_plain(found.args) else None


def repeated(rng: np.random.Generator) -> Case | None:
    found = drawn(rng, repeats=True)
    matters = search(*found.args) != search(*found.args, offers=row_by_row)
    return found if is_plain(found.args) and matters else None


def tied_or_silent(rng: np.random.Generator) -> Case | None:
    found = drawn(rng, repeats=False)
    return None if is_plain(found.args) else found


def why(answer: tuple, p: np.ndarray, y: np.ndarray, *_: int) -> str:
    false_alarms, misses = mistakes_made(p >= answer[0], y)
    return (
        f"At the expected threshold, the false alarms number {false_alarms} and the misses "
        f"{misses}. No threshold costs less, and no higher one costs as little."
    )


SPEC = Spec(
    reference=best_threshold,
    summary="Find the decision threshold whose mistakes cost least.",
    section="11.2 Costs and the threshold",
    contract="""
        `p` holds a probability for each of one or more rows, in no special order, and `y` their
        labels, 0 or 1. A threshold `t` raises an alarm for every row with `p >= t`. An alarm for a
        row with label 0 costs `cost_fp`, and silence for a row with label 1 costs `cost_fn`. Both
        are positive whole numbers. Return `(t, cost)` for the threshold of least total cost. The
        candidates are the values in `p`, and `np.inf`, which raises no alarm. If several cost the
        same, take the highest.
        """,
    example=case(
        [0.2, 0.9, 0.4, 0.6],
        [0, 1, 1, 0],
        2,
        5,
        why="The thresholds `np.inf`, 0.9, 0.6, 0.4 and 0.2 cost 10, 5, 7, 2 and 4.",
    ),
    hints=[
        "Cost one threshold first. Which rows get an alarm, and which of them should not have?",
        "Go through the candidates from the highest down, starting with infinity, and keep a new "
        "one only if it is strictly cheaper. Rows with equal probabilities get their alarms "
        "together.",
    ],
    groups=[
        Group(
            "core",
            2,
            "One threshold is cheapest, and the probabilities are all different.",
            plain,
            [
                case([0.2, 0.9, 0.4, 0.6], [0, 1, 1, 0], 2, 5),
                case([0.3], [1], 1, 1),
                case([0.0, 0.6], [1, 1], 1, 2),
                case([0.0, 0.9, 0.4], [1, 1, 0], 1, 3),
                case([0.123456, 0.123451], [1, 0], 1, 1),
            ],
            count=12,
        ),
        Group(
            "equal probabilities",
            1,
            "No threshold can part two rows with the same probability.",
            repeated,
            [case([0.5, 0.5, 0.5], [1, 0, 1], 1, 3)],
        ),
        Group(
            "ties and silence",
            1,
            "Raising no alarm is a candidate, and the highest threshold wins a tie.",
            tied_or_silent,
            [
                case([0.8, 0.3], [0, 0], 1, 9),
                case([0.8, 0.3], [0, 1], 5, 2),
                case([0.8, 0.3], [0, 1], 3, 3),
                case([0.9, 0.5, 0.1], [1, 0, 1], 2, 2),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "costs-swapped",
            "The two costs are exchanged. A false positive is an alarm for a row with label 0.",
            partial(search, prices=np.flip),
        ),
        Mistake(
            "counts-mistakes",
            "You count every mistake as 1. Multiply each kind by its cost.",
            partial(search, prices=np.ones_like),
        ),
        Mistake(
            "strictly-above",
            "You raise an alarm only above the threshold. A row that equals it must get one too.",
            partial(search, alarms=operator.gt),
        ),
        Mistake(
            "never-silent",
            "You never return infinity. Sometimes it is cheapest to raise no alarm at all.",
            partial(search, offers=lambda p: highest_first(p)[1:]),
        ),
        Mistake(
            "lowest-tie-wins",
            "Among thresholds that cost the same, you take the lowest. Take the highest.",
            partial(search, better=operator.le),
        ),
        Mistake(
            "parts-equal-rows",
            "Your cost can treat rows of equal probability differently. Does a running total stop "
            "between them? They get their alarms together, so compare costs only after the last of "
            "them.",
            partial(search, offers=row_by_row),
        ),
        Mistake(
            "mean-cost",
            "Your cost is a mean over the rows. Return the total.",
            partial(search, report=lambda threshold, cost, n: (threshold, cost / n)),
        ),
        Mistake(
            "alarm-below",
            "You raise an alarm for the rows below the threshold. It is for those at or above it.",
            partial(search, alarms=operator.lt),
        ),
        Mistake(
            "one-for-infinity",
            "You return 1 for raising no alarm. A row could have a probability of 1, so use "
            "`np.inf`.",
            partial(search, silence=1.0),
        ),
        Mistake(
            "tie-in-row-order",
            "Among thresholds that cost the same, you take the first in the order of the rows. "
            "Take the highest.",
            partial(search, offers=lambda p: [(t, p >= t) for t in [*p, np.inf]]),
        ),
        Mistake(
            "tie-in-row-order-after-silence",
            "Raising no alarm wins your ties, but other ties go by the order of the rows. Take the "
            "highest threshold.",
            partial(search, offers=lambda p: [(t, p >= t) for t in [np.inf, *p]]),
        ),
        Mistake(
            "silence-loses-ties",
            "When raising no alarm ties with a threshold, you take the threshold. Infinity is the "
            "highest candidate, so it wins.",
            partial(search, offers=lambda p: [*highest_first(p)[1:], (np.inf, p > 1)]),
        ),
        Mistake(
            "lowest-value-skipped",
            "You never choose the lowest probability, which raises an alarm for every row.",
            partial(search, offers=lambda p: highest_first(p)[:-1]),
        ),
        Mistake(
            "misses-are-free",
            "Only false alarms count in your cost. A miss costs `cost_fn`.",
            partial(search, prices=lambda costs: [costs[0], 0]),
        ),
        Mistake(
            "labels-left-behind",
            "Probabilities get the wrong rows' labels. Do you sort them from the highest down, and "
            "leave the labels in their old order?",
            partial(search, labels=lambda p, y: y[np.argsort(-p, kind="stable").argsort()]),
        ),
        Mistake(
            "labels-left-behind-ascending",
            "Probabilities get the wrong rows' labels. Do you sort them and leave the labels in "
            "their old order?",
            partial(search, labels=lambda p, y: y[np.argsort(p, kind="stable").argsort()]),
            paired=False,
        ),
        Mistake(
            "stops-at-first-rise",
            "You stop as soon as the cost rises. It can fall again at a lower threshold, so try "
            "them all.",
            partial(search, gives_up=True),
        ),
        Mistake(
            "silence-misses-every-row",
            "You never return infinity, or do so at too high a cost. Raising no alarm costs "
            "`cost_fn` only for the rows with label 1.",
            partial(search, errors=lambda alarm, y: mistakes_made(alarm, y | ~alarm.any())),
        ),
        Mistake(
            "zero-skipped",
            "You never choose the threshold 0, which raises an alarm for every row. It is a "
            "candidate whenever it is in `p`.",
            partial(search, offers=lambda p: [offer for offer in highest_first(p) if offer[0]]),
            paired=False,
        ),
    ],
    why=why,
)
