"""`gini_scores` and `variance_scores`: every cut of one feature, scored in one pass."""

from functools import partial

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Scrambled, Spec, no_choices
from treeref.functions.cart import gini_scores, midpoints, variance_scores

from treecases.ch03_cart.scanning import FAR, repeats_not_moved, scan, shared_mistakes
from treecases.ch03_cart.tables import case, gini, outcomes, variance

_PRIME = 300_007
_TIMED_ROWS = 32_000
"""Few enough that the square of a count fits in the 32-bit integers of a browser."""
_CLASSES = 10
"""With only a few, counting a side again at every cut would cost too little to be seen."""


def rows(criterion: str, repeats: bool, rng: np.random.Generator) -> Case:
    n = int(rng.integers(4, 10))
    x = rng.choice(5 if repeats else 20, n, replace=repeats).astype(float)
    return Case(x, outcomes(rng, n, criterion))


def long_column(n: int, rng: np.random.Generator, timed: bool = False) -> Case:
    step, start = rng.integers(50_000, 250_000, 2).tolist()
    # This multiple of x's recipe gives bands of one label, so that the scores rise and fall.
    bands = _CLASSES * int(rng.integers(1, 4))
    x = Scrambled(n, step, start, _PRIME, _PRIME)
    return Case(
        x, Scrambled(n, bands * step, bands * start, _PRIME, _CLASSES, "int64"), timed=timed
    )


def far_from_zero(rng: np.random.Generator) -> Case:
    x, y = rows("variance", False, rng).args
    return Case(x, FAR + np.round(y))


def why(answer: np.ndarray, x: np.ndarray, y: np.ndarray) -> str:
    if not len(answer):
        return "The feature is constant, so there is no cut to evaluate."
    if len(x) > 20:
        return ""
    cut = midpoints(x)[0]
    return (
        f"The first cut, at {cut:g}, sends {y[x <= cut].tolist()} left and {y[x > cut].tolist()} "
        f"right, for a weighted impurity of {round(answer[0], 12):z.4g}."
    )


def shares_of_all(x: np.ndarray, y: np.ndarray) -> list[float]:
    return scan(gini, x, y, measure=lambda side: 1 - (1 - gini(side)) * (len(side) / len(y)) ** 2)


def repeated_rows(kind: type) -> list[Case]:
    """Equal values have equal outcomes here, so every way of sorting them scores alike."""
    return [
        case([1, 1, 2], [kind(0), kind(0), kind(1)]),
        case([3, 1, 2, 1], [kind(0), kind(1), kind(2), kind(1)]),
        case([1, 1 + 2**-40], [kind(0), kind(1)], why="Values that differ at all have a cut."),
    ]


_REPEATS = "Rows with equal values stay together, and a constant feature has no cut."

GINI = Spec(
    reference=gini_scores,
    summary="Evaluate every cut of one feature by Gini impurity, in O(n log n) time.",
    section="3.5 The sorted scan",
    contract="""
        `x` is a float array of `n` values (at least one) in any order, and `y` an array of their
        labels: whole numbers from 0 to 9, of which any may be absent. Return a list or array with
        the weighted Gini impurity of each cut between neighbouring distinct values of `x`, from the
        lowest cut to the highest. It must take $O(n \\log n)$ time. The last group times it on
        longer and longer columns with ten classes, and judges how the time grows, not how long it
        is. A Python loop over the rows passes, however slow; a fresh count at every cut does not.
        """,
    example=case(
        [2, 0, 4, 1, 3],
        [0, 0, 0, 1, 0],
        why="In order of `x` the labels are 0, 1, 0, 0, 0. The second cut leaves 0, 1 on the "
        "left and a pure right side, so it gives 2/5 × 0.5 + 3/5 × 0 = 0.2.",
    ),
    conventions=["Impurity and scores", "Midpoint thresholds"],
    hints=[
        "Put the rows in order of `x`. From one cut to the next, which rows change sides, and "
        "what does that do to each side's class counts?",
        "Gini needs only a side's class counts. The right side's are the totals minus the left's, "
        "so one running count for each class is enough.",
        "Use `np.argsort` to order both arrays. Move the rows left one at a time, updating the "
        "counts (or get them all with `np.cumsum`). Record a result only where the next value of "
        "`x` is larger than this one.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each cut's result is its sides' Gini impurities, weighted by their shares of the "
            "rows.",
            partial(rows, "gini", False),
            [
                case([2, 0, 4, 1, 3], [0, 0, 0, 1, 0]),
                case([3, 1, 2], [2, 0, 1]),
                case([1, 2, 3, 4, 5], [7, 2, 2, 9, 4]),
                case([1, -2, 0], [0, 1, 1]),
            ],
        ),
        Group(
            "repeats",
            1,
            _REPEATS,
            partial(rows, "gini", True),
            [
                case([1, 1, 2, 3], [0, 1, 1, 0]),
                case([5, 5, 5], [0, 1, 1]),
                case([4], [1]),
                *repeated_rows(int),
            ],
        ),
        Group(
            "speed",
            2,
            "Counting each side again at every cut takes quadratic time. Sort once, and keep "
            "running counts.",
            [partial(long_column, 10_000), partial(long_column, 2_000)],
            [long_column(_TIMED_ROWS, np.random.default_rng(0), timed=True)],
            count=2,
            compare=Comparator(every=499),
        ),
    ],
    mistakes=[
        *shared_mistakes(gini),
        Mistake(
            "two-classes-only",
            "Your impurity is right only for the labels 0 and 1. Keep a count for each class.",
            partial(scan, gini, measure=lambda y: 2 * y.mean() * (1 - y.mean())),
        ),
        Mistake(
            "one-class-against-the-rest",
            "You count only the label 1, and take all the others for one class. Keep a count for "
            "each class.",
            partial(scan, gini, measure=lambda y: gini(1 * (y == 1))),
        ),
        Mistake(
            "chance-of-agreeing",
            "You weight each side's sum of squared shares. Its Gini impurity is 1 minus that sum.",
            partial(scan, gini, measure=lambda y: 1 - gini(y)),
        ),
        Mistake(
            "repeats-not-moved",
            "Of several rows with equal values, only the last joins the left side's counts. Move "
            "every row before you decide whether to skip its cut.",
            repeats_not_moved,
        ),
        Mistake(
            "shares-of-all-the-rows",
            "You divide each side's counts by the number of all the rows. Divide by the number on "
            "that side.",
            shares_of_all,
        ),
    ],
    fair=no_choices,
    why=why,
)

VARIANCE = Spec(
    reference=variance_scores,
    summary="Evaluate every cut of one feature by variance.",
    section="3.5 The sorted scan",
    contract="""
        `x` is as in `gini_scores`, and `y` is a float array of targets. Return a list or array with
        the weighted variance of each cut between neighbouring distinct values of `x`, from the
        lowest cut to the highest. Variance divides by the number of rows. Adding $10^9$ to every
        target must leave the results as they were, to four digits. Speed is not graded here, but
        you will want it for your regression trees.
        """,
    example=case(
        [1, 2, 3, 4],
        [1.0, 3.0, 8.0, 8.0],
        why="The middle cut leaves 1, 3 (variance 1) and 8, 8 (variance 0), so it gives 0.5.",
    ),
    conventions=["Impurity and scores", "Midpoint thresholds"],
    hints=[
        "A variance is the mean of the squares minus the square of the mean. Which running totals "
        "take the place of the class counts?",
        "Subtract the mean of `y` first: no variance changes, and the squares stay small. Then "
        "scan as in `gini_scores`, with a running sum of the targets.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each cut's result is its sides' variances, weighted by their shares of the rows.",
            partial(rows, "variance", False),
            [
                case([1, 2, 3, 4], [1.0, 3.0, 8.0, 8.0]),
                case([3, 1, 2], [0.5, 4.0, 2.0]),
            ],
        ),
        Group(
            "repeats",
            1,
            _REPEATS,
            partial(rows, "variance", True),
            [
                case([1, 1, 2, 3], [0.0, 2.0, 4.0, 8.0]),
                case([5, 5], [1.0, 2.0]),
                case([4], [1.5]),
                case([2, 1], [3.0, 3.0]),
                *repeated_rows(float),
            ],
        ),
        Group(
            "offset",
            1,
            "Targets far from zero must not lose their differences to rounding.",
            far_from_zero,
            [case([1, 2, 3], [FAR, FAR + 1, FAR + 5])],
            count=4,
            compare=Comparator(tolerance=1e-4),
        ),
    ],
    mistakes=[
        *shared_mistakes(variance),
        Mistake(
            "sample-variance",
            "You divide each side's squared deviations by one less than its number of rows. "
            "Divide by the number itself.",
            partial(scan, variance, measure=lambda y: variance(y) * len(y) / max(len(y) - 1, 1)),
        ),
        Mistake(
            "sample-variance-of-one-row",
            "You divide each side's squared deviations by one less than its number of rows, which "
            "gives NaN for a lone row. Divide by the number itself.",
            partial(scan, variance, measure=lambda y: y.var(ddof=1)),
        ),
        Mistake(
            "standard-deviation",
            "You weight the sides' standard deviations. Leave out the square root.",
            partial(scan, variance, measure=np.std),
        ),
        Mistake(
            "mean-not-subtracted",
            "Every cut gets the variance of all the targets. Are both sides measured from the "
            "overall mean? Each has its own.",
            partial(scan, variance, combine=lambda *_: 0, returns_gain=True),
            paired=False,
        ),
        Mistake(
            "squared-error-weighted-again",
            "You weight each side's sum of squared deviations. Its variance is that sum divided "
            "by its number of rows.",
            partial(scan, variance, measure=lambda y: len(y) * variance(y)),
        ),
        Mistake(
            "sums-not-centred",
            "Do you subtract the square of the left side's sum from the variance? That shortcut "
            "needs the sum of the targets less their mean.",
            lambda x, y: [
                variance(y) - y[x <= cut].sum() ** 2 / ((x <= cut).sum() * (x > cut).sum())
                for cut in midpoints(x)
            ],
        ),
        Mistake(
            "squares-cancel",
            "Your results are right until the targets are far from zero. Do you square them as "
            "they are? Rounding then loses the variance. Centre the targets first.",
            partial(scan, variance, squares_cancel=True),
        ),
    ],
    fair=no_choices,
    why=why,
)
