import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.pruning import choose_alpha

from treecases.fairness import MARGIN, clear_minimum


def case(errors: list[list[float]], width: float, **options: Any) -> Case:
    alphas = np.arange(len(errors[0])) / 10
    return Case(alphas, np.array(errors, dtype=float), width, **options)


def standard_error(errors: np.ndarray) -> float:
    return float(errors.std(ddof=1) / np.sqrt(len(errors)))


def generate(widths: list[float], rng: np.random.Generator, tied: bool = False) -> Case:
    """A valley of errors, with noise that differs from one alpha to the next."""
    m, folds = int(rng.integers(4, 8)), 4 if tied else int(rng.integers(3, 6))
    valley = 12 + abs(np.arange(m) - rng.integers(0, m - 1))
    errors = valley + np.round(rng.normal(0, rng.uniform(1, 4, m), (folds, m))).clip(-9, 9)
    alphas = np.cumsum(rng.integers(1, 9, m)) / 100
    if tied:
        # Means of four whole numbers are exact, so equal columns tie however they are summed.
        errors[:, rng.integers(m)] = errors[::-1, errors.mean(axis=0).argmin()]
    return Case(alphas, errors, float(rng.choice(widths)), exact=tied)


def is_fair(_: np.ndarray, errors: np.ndarray, width: float) -> bool:
    means = errors.mean(axis=0)
    limit = means.min() + width * standard_error(errors[:, means.argmin()])
    return clear_minimum(means) and (width == 0 or abs(means - limit).min() > MARGIN)


def why(_: float, __: np.ndarray, errors: np.ndarray, width: float) -> str:
    means = errors.mean(axis=0)
    spread = standard_error(errors[:, np.flatnonzero(means == means.min())[-1]])
    return (
        f"The mean errors are {means.round(6).tolist()}. The lowest has a standard error of "
        f"{spread:.3g}, so the limit is {means.min() + width * spread:.6g}."
    )


def choose(
    alphas: np.ndarray,
    errors: np.ndarray,
    width: float,
    centre: Callable = np.mean,
    lowest: Callable = np.min,
    among_tied: int = -1,
    sample: Callable = lambda errors, best: errors[:, best],
    spread: Callable = lambda errors, axis: errors.std(axis, ddof=1),
    divisor: Callable = lambda folds, m: folds**0.5,
    allowance: Callable = operator.mul,
    is_within: Callable = operator.le,
    pick: Callable = lambda within, best: np.flatnonzero(within)[-1],
    report: Callable = operator.getitem,
) -> float:
    """A right answer, with a place for each thing that people get wrong."""
    means = centre(errors, axis=0)
    best = np.flatnonzero(means == lowest(means))[among_tied]
    error = spread(sample(errors, best), axis=0) / divisor(*errors.shape)
    within = is_within(means, means[best] + allowance(width, error))
    if not within.any():
        raise Anything
    return report(alphas, pick(within, best))


SPEC = Spec(
    reference=choose_alpha,
    summary="Choose alpha from cross-validation errors, by the one-standard-error rule.",
    section="4.5 Choosing alpha",
    contract="""
        `alphas` is a rising float array, and `errors[f, a]` is the held-out error of `alphas[a]` on
        fold `f`. There are at least two folds. The best alpha has the lowest mean error, and is the
        largest such on a tie. Its standard error is the standard deviation of its column, with
        `ddof=1`, over the square root of the number of folds. Return the largest alpha whose mean
        error is at most the best one's plus `width` (a float, 0 or more) times that standard error.
        """,
    example=case(
        [[9, 4, 7, 9], [9, 8, 8, 11]],
        1.0,
        why="The means are 9, 6, 7.5 and 10. The best column, 4 and 8, has a standard deviation of "
        "√8 and a standard error of √8 / √2 = 2. The last mean that is at most 6 + 2 is 7.5.",
    ),
    hints=[
        "Each column is one alpha. Reduce the table to a mean for each, and one number for the "
        "limit.",
        "Only the best column's spread matters. Once you have the limit, mask the alphas whose "
        "means do not exceed it, and take the largest, even if some in between are over it.",
    ],
    groups=[
        Group(
            "core",
            1,
            "With a width of 0, the alpha of lowest mean error wins.",
            partial(generate, [0]),
            [
                case([[9, 4, 7, 9], [9, 8, 8, 11]], 0.0),
                case([[3], [5]], 0.0),
                case([[0.2, 0.20001], [0.3, 0.30001]], 0.0),
            ],
        ),
        Group(
            "standard-error",
            2,
            "The largest alpha within `width` standard errors of the best wins.",
            partial(generate, [0.5, 1, 1, 1, 2]),
            [
                case([[9, 4, 7, 9], [9, 8, 8, 11]], 1.0),
                case([[4, 8, 9], [8, 9, 12]], 1.0),
                case([[4, 9, 7, 12], [8, 10, 8, 12]], 1.0),
                case([[9, 2, 9, 5, 9], [9, 6, 9, 6, 10]], 1.0),
                case([[1, 4, 5], [5, 5, 6], [3, 4, 5]], 2.0),
                # The standard error is exactly 1, and a mean lies on the limit.
                case([[1, 3, 7], [1, 3, 7], [1, 3, 7], [5, 3, 7]], 1.0, exact=True),
                case([[1, 3, 4], [1, 3, 4], [5, 3, 4], [1, 3, 4]], 2.0, exact=True),
            ],
            count=12,
        ),
        Group(
            "ties",
            1,
            "Of two alphas with the same mean error, the larger is the best.",
            partial(generate, [0], tied=True),
            [
                case([[3, 3, 5], [5, 5, 7]], 0.0, exact=True),
                case([[1, 4, 6], [7, 4, 6]], 1.0, exact=True),
                case([[4, 1, 5, 9], [4, 7, 5, 9]], 1.0, exact=True),
            ],
            count=4,
        ),
    ],
    mistakes=[
        Mistake(
            "smallest-alpha",
            "You return the first alpha within the limit, which is the largest tree. The rule "
            "asks for the simplest tree, so the largest alpha.",
            partial(choose, pick=lambda within, _: within.argmax()),
        ),
        Mistake(
            "deviation-for-error",
            "Your limit uses the standard deviation of the folds. The standard error of their mean "
            "is smaller, by the square root of their number.",
            partial(choose, divisor=lambda *_: 1),
        ),
        Mistake(
            "divides-by-folds",
            "You divide the standard deviation by the number of folds. Divide by the square root "
            "of that number.",
            partial(choose, divisor=lambda folds, _: folds),
        ),
        Mistake(
            "root-of-the-alphas",
            "You divide by the square root of the number of alphas. Use the number of folds, which "
            "are the rows of `errors`.",
            partial(choose, divisor=lambda _, m: m**0.5),
        ),
        Mistake(
            "population-deviation",
            "Your standard error is a little too small. Do you pass `ddof=1`? NumPy's `std` uses 0 "
            "unless told.",
            partial(choose, spread=np.std),
        ),
        Mistake(
            "variance-for-deviation",
            "Your limit uses the variance of the folds. The standard error starts from their "
            "standard deviation.",
            partial(choose, spread=partial(np.var, ddof=1)),
        ),
        Mistake(
            "each-alpha-its-own-error",
            "You give each alpha a limit from its own spread. There should be one limit, from the "
            "best alpha's column.",
            partial(choose, sample=lambda errors, _: errors),
        ),
        Mistake(
            "spread-of-the-means",
            "You measure how the mean error varies from alpha to alpha. Measure how the best "
            "alpha's error varies from fold to fold.",
            partial(choose, sample=lambda errors, _: errors.mean(axis=0)),
        ),
        Mistake(
            "spread-of-everything",
            "You take the standard deviation of the whole table. Take that of the best alpha's "
            "column.",
            partial(choose, sample=lambda errors, _: errors.ravel()),
        ),
        Mistake(
            "width-always-one",
            "You always allow one standard error. Multiply it by `width`.",
            partial(choose, allowance=lambda _, error: error),
        ),
        Mistake(
            "limit-excluded",
            "You accept only a mean that is below the limit. One that equals it is within it, as "
            "the best mean is when `width` is 0.",
            partial(choose, is_within=operator.lt),
        ),
        Mistake(
            "highest-error-is-best",
            "You take the alpha of highest mean error as the best. These are errors, so lower is "
            "better.",
            partial(choose, lowest=np.max),
        ),
        Mistake(
            "stops-at-first-excess",
            "You stop at the first alpha that is over the limit. A later one may be back under it.",
            partial(choose, pick=lambda within, best: best + within[best:].cumprod().sum() - 1),
        ),
        Mistake(
            "first-tie-is-best",
            "When mean errors tie for lowest, you take the first as the best, as `argmin` does. "
            "The best alpha should be the largest of those that tie.",
            partial(choose, among_tied=0),
        ),
        Mistake(
            "ignores-width",
            "You always return the alpha of lowest mean error, whatever `width` allows.",
            partial(choose, pick=lambda _, best: best),
        ),
        Mistake(
            "returns-the-index",
            "You return the chosen alpha's position. Return the alpha itself.",
            partial(choose, report=lambda _, at: at),
        ),
        Mistake(
            "median-for-mean",
            "You compare the median errors of the alphas. Compare their means.",
            partial(choose, centre=np.median),
        ),
        Mistake(
            "allowance-too-small",
            "You allow too little above the best, by a factor of the number of folds. Do you sum "
            "the folds' errors, or divide by their number once too often?",
            partial(choose, centre=np.sum),
            paired=False,
        ),
        Mistake(
            "root-of-one-less",
            "Your standard error is a little too large. With `ddof=1`, divide by the square root "
            "of the full number of folds.",
            partial(choose, divisor=lambda folds, _: (folds - 1) ** 0.5),
            paired=False,
        ),
        Mistake(
            "width-0-means-one",
            "You take a `width` of 0 for 1. Do you test it for truth? 0 is a width like any other.",
            partial(choose, allowance=lambda width, error: (width or 1) * error),
        ),
        Mistake(
            "width-as-the-allowance",
            "You add `width` itself to the best mean. It is a number of standard errors, so "
            "multiply the two.",
            partial(choose, allowance=lambda width, _: width),
            paired=False,
        ),
        Mistake(
            "spread-of-a-row",
            "You take the standard deviation of a row of `errors`, which is one fold. The best "
            "alpha's errors are a column.",
            partial(choose, sample=lambda errors, best: errors[best]),
            paired=False,
        ),
        Mistake(
            "spread-of-the-first-alpha",
            "You take the standard error of the first alpha. Take that of the best.",
            partial(choose, sample=lambda errors, _: errors[:, 0]),
            paired=False,
        ),
    ],
    fair=is_fair,
    why=why,
)
