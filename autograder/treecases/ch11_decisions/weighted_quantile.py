from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.decisions import weighted_quantile

from treecases.fairness import MARGIN

# No count of fewer than ten rows is exactly one of these shares.
SHARES = (0.1, 0.3, 0.7, 0.9)


def weighted(y: Any, weights: Any, tau: float, exact: bool = False, why: str = "") -> Case:
    return Case(np.array(y, float), np.array(weights, float), tau, exact=exact, why=why)


def targets(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.permutation(40)[:n] - 9.0


def equal_weights(rng: np.random.Generator) -> Case:
    n = int(rng.integers(3, 10))
    return weighted(targets(rng, n), np.ones(n), float(rng.choice(SHARES)))


def any_weights(rng: np.random.Generator) -> Case | None:
    n = int(rng.integers(3, 9))
    y, weights = rng.choice(targets(rng, 8), n), rng.integers(0, 6, n) / rng.choice([1, 10, 100])
    return weighted(y, weights, float(rng.choice(SHARES))) if weights.any() else None


def flat_bottom(rng: np.random.Generator) -> Case | None:
    n = int(rng.integers(3, 7))
    y, weights = targets(rng, n), rng.multinomial(8, np.ones(n) / n)
    tau = float(rng.choice(np.cumsum(weights[y.argsort()]))) / 8
    return weighted(y, weights, tau, exact=True) if 0 < tau < 1 else None


def clear_share(y: np.ndarray, weights: np.ndarray, tau: float) -> bool:
    return abs(np.cumsum(weights[y.argsort()]) / weights.sum() - tau).min() > MARGIN


def climb(
    y: np.ndarray,
    weights: np.ndarray,
    tau: float,
    side: Any = "left",
    reorder: bool = True,
    whole: Callable = lambda running: running[-1],
    weigh: Callable = np.array,
    share: Callable = float,
    order: Callable = np.argsort,
    pick: Callable | None = None,
    goal: Callable = float,
) -> float:
    """A right answer, with a place for each thing that people get wrong."""
    running = np.cumsum(weigh(weights)[order(y)] if reorder else weigh(weights))
    wanted = goal(share(tau) * whole(running))
    at = min(int(running.searchsorted(wanted, side)), len(y) - 1)
    return pick(y, running, wanted, at) if pick else y[order(y)][at]


def last_weight_of_each(y: np.ndarray, weights: np.ndarray, tau: float) -> float:
    table = dict(zip(y, weights))
    return climb(np.array([*table]), np.array([*table.values()]), tau)


def weighs_one_side(y: np.ndarray, weights: np.ndarray, tau: float, above: bool) -> float:
    gaps = y - np.sort(y)[:, None]
    losses = np.maximum(tau * gaps, (tau - 1) * gaps) * np.where((gaps > 0) == above, weights, 1)
    return np.sort(y)[losses.sum(axis=1).round(9).argmin()]


def first_of_a_tie(y: np.ndarray, running: np.ndarray, wanted: float, at: int) -> float:
    best = np.sort(y)[at : running.searchsorted(wanted, "right") + 1]
    return y[np.isin(y, best)][0]


def middle_of_a_tie(y: np.ndarray, running: np.ndarray, wanted: float, at: int) -> float:
    return np.sort(y)[at : running.searchsorted(wanted, "right") + 1][[0, -1]].mean()


def interpolated(y: np.ndarray, running: np.ndarray, wanted: float, at: int) -> float:
    return float(np.interp(wanted, running, np.sort(y)))


def why_quantile(answer: float, y: np.ndarray, weights: np.ndarray, tau: float) -> str:
    below, up_to = (weights[rows].sum() / weights.sum() for rows in (y < answer, y <= answer))
    return (
        f"A share {below:.3g} of the weight is below {answer:g}, so the loss is still falling "
        f"there. With {answer:g} itself the share is {up_to:.3g}, which reaches {tau:g}."
    )


SPEC = Spec(
    reference=weighted_quantile,
    summary="Find the one prediction of least weighted pinball loss.",
    section="11.4 Quantiles",
    contract=r"""
        `y` holds one or more targets, in no special order. `weights` holds a weight for each. None
        is negative, at least one is positive, and they need not sum to 1. With $0 < \tau < 1$,
        return the number $v$ that minimises $\sum_i w_i L(y_i, v)$, where $L$ is the pinball loss.
        If several numbers do, return the lowest.
        """,
    example=weighted(
        [8, 2, 5],
        [1, 2, 1],
        0.7,
        why="Predicting 2, 5 and 8 costs 6.3, 3.9 and 4.5. Between two targets the loss is a "
        "straight line, so nothing there costs less.",
    ),
    hints=[
        "Raise the prediction a little. Which rows now cost more, and which less? When does the "
        "total stop falling?",
        "The answer is always one of the targets. Sort the targets, taking their weights with "
        "them, and find where the running weight first reaches a share `tau` of the whole.",
    ],
    groups=[
        Group(
            "core",
            1,
            "Every weight is 1.",
            equal_weights,
            [
                weighted([2, 3, 5, 8, 20], [1] * 5, 0.7),
                weighted([4], [1], 0.1),
                weighted([5, 0, 0, 9, 0], [1] * 5, 0.5),
            ],
        ),
        Group(
            "weights",
            2,
            "Weights differ, may be 0, and may have any total.",
            any_weights,
            [
                weighted([8, 2, 5], [1, 2, 1], 0.7),
                weighted([1, 2, 3], [0, 0.1, 0.1], 0.1),
                weighted([3, 1, 1], [3, 2, 2], 0.5),
            ],
            count=12,
        ),
        Group(
            "ties",
            1,
            "Where the loss is flat at the bottom, take the lower end.",
            flat_bottom,
            [weighted([3, 1], [1, 1], 0.5, exact=True)],
        ),
    ],
    mistakes=[
        Mistake(
            "interpolates",
            "You interpolate between two targets, as `np.quantile` does by default, and the "
            "weights play no part. The least loss is at one of the targets.",
            lambda y, weights, tau: np.quantile(y, tau),
        ),
        Mistake(
            "ignores-weights",
            "Every row counts the same. Add up weights, and not rows.",
            partial(climb, weigh=np.ones_like),
        ),
        Mistake(
            "weights-left-behind",
            "Targets get the wrong rows' weights. Do you sort them and leave the weights in their "
            "old order?",
            partial(climb, reorder=False),
        ),
        Mistake(
            "weights-not-scaled",
            "You compare the running weight with `tau` itself. The weights need not sum to 1.",
            partial(climb, whole=lambda running: 1),
        ),
        Mistake(
            "upper-end",
            "When the running share equals `tau` exactly, you go on to the next target. Both cost "
            "the same, and the lower is wanted.",
            partial(climb, side="right"),
        ),
        Mistake(
            "sides-swapped",
            "This is the quantile for `1 - tau`. It is predicting too little that costs `tau`.",
            partial(climb, share=lambda tau: 1 - tau),
        ),
        Mistake(
            "interpolates-the-weights",
            "You interpolate between two targets along the running weight. The least loss is at "
            "one of the targets.",
            partial(climb, pick=interpolated),
        ),
        Mistake(
            "not-sorted",
            "You add up the weights in the order of the rows. Sort the rows by target first.",
            partial(climb, order=lambda y: np.arange(len(y))),
        ),
        Mistake(
            "position-in-unsorted-targets",
            "You find the place among the sorted targets, and look it up in the unsorted ones.",
            partial(climb, pick=lambda y, running, wanted, at: y[at]),
        ),
        Mistake(
            "returns-the-position",
            "You return the target's place in the sorted order. Return the target.",
            partial(climb, pick=lambda y, running, wanted, at: at),
        ),
        Mistake(
            "one-target-too-low",
            "You stop at the last target before the running weight reaches the share. Take the one "
            "that reaches it.",
            partial(climb, pick=lambda y, running, wanted, at: np.sort(y)[max(at - 1, 0)]),
        ),
        Mistake(
            "always-the-median",
            "You return the weighted median, whatever `tau` is.",
            partial(climb, share=lambda tau: 0.5),
        ),
        Mistake(
            "tie-in-row-order",
            "Of several best targets you take the one in the earliest row. Take the lowest.",
            partial(climb, pick=first_of_a_tie),
        ),
        Mistake(
            "middle-of-a-tie",
            "Where the loss is flat you return the middle of that stretch. Return its lower end.",
            partial(climb, pick=middle_of_a_tie),
        ),
        Mistake(
            "weighs-only-above",
            "The weights count only for the targets above your prediction. Check your brackets: a "
            "weight multiplies both branches of the loss.",
            partial(weighs_one_side, above=True),
            paired=False,
        ),
        Mistake(
            "weighs-only-below",
            "The weights count only for the targets below your prediction. Check your brackets: a "
            "weight multiplies both branches of the loss.",
            partial(weighs_one_side, above=False),
            paired=False,
        ),
        Mistake(
            "share-of-the-rows",
            "You compare the running weight with `tau` times the number of rows. Use the total "
            "weight.",
            partial(climb, whole=len),
        ),
        Mistake(
            "one-target-too-high",
            "You take the target after the one at which the running weight reaches the share. Take "
            "that one itself.",
            partial(climb, pick=lambda y, running, wanted, at: np.sort(y)[min(at + 1, len(y) - 1)]),
        ),
        Mistake(
            "goal-rounded-down",
            "You round `tau` times the total weight down to a whole number. Keep the fraction.",
            partial(climb, goal=int),
            paired=False,
        ),
        Mistake(
            "equal-targets-overwrite",
            "Of several rows with the same target, only the last one's weight counts. Add their "
            "weights up.",
            last_weight_of_each,
            paired=False,
        ),
    ],
    fair=clear_share,
    why=why_quantile,
)
