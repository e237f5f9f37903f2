from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec, no_choices
from treeref.functions.impurity import variance_reduction
from treeref.impurity import variance

from treecases.ch02_impurity.gains import gain, slips_in_combining, working


def reduction(
    y: np.ndarray, goes_left: np.ndarray, if_empty: Callable | None = None, **slips: Callable
) -> float:
    if goes_left.any() and not goes_left.all():
        return partial(gain, impurity=np.var)(~goes_left, y, **slips)
    if if_empty:
        return if_empty(y)
    raise Anything  # people who make another slip may or may not allow for an empty side


def sample_variance(y: np.ndarray) -> float:
    if len(y) < 2:
        raise Anything
    return float(y.var(ddof=1))


def about_no_mean(y: np.ndarray) -> float:
    """Any one centre for the parent and its children gives a reduction of 0, as this one does."""
    if len(y) < 2:
        raise Anything  # some give a lone row a variance of 0 before they measure it
    return float(np.mean(y**2))


def targets(y: list[float], goes_left: list[int], why: str = "") -> Case:
    return Case(np.array(y, dtype=float), np.array(goes_left, dtype=bool), why=why)


def split_targets(rng: np.random.Generator, on_left: list[int]) -> Case:
    n = int(rng.integers(6, 11))
    mask = rng.permutation(n) < rng.choice(on_left)
    return Case(rng.integers(-8, 20, n) / 2, mask if rng.random() < 0.5 else ~mask)


SPEC = Spec(
    reference=variance_reduction,
    summary="Measure how much a split lowers the variance of a numeric target.",
    section="2.6 Variance",
    contract="""
        `y` is a 1-D float array of at least one target. `goes_left` is a boolean array of the same
        length, which is true for the rows of the left child; the others go right. Return the
        variance of `y` minus the weighted variance of the two children. A variance divides by the
        number of values, not by one less. A side may be empty, and then weighs nothing.
        """,
    example=targets(
        [1, 3, 8, 12],
        [1, 1, 0, 0],
        why="The parent's variance is 18.5 and the children's are 1 and 4, so 2.5 remains.",
    ),
    conventions=["Impurity and scores"],
    hints=[
        "This is information gain with another impurity. Each child's variance is measured from "
        "its own mean.",
        "The mask picks out the left targets, and its negation the right. `np.var` divides by the "
        "right number, but gives NaN for an empty array, and NaN times 0 is still NaN.",
    ],
    groups=[
        Group(
            "core",
            3,
            "Each child's variance is weighted by its share of the rows.",
            partial(split_targets, on_left=[2, 3, 4]),
            [targets([1, 3, 8, 12], [1, 1, 0, 0]), targets([0, 2, 3, 6, 9], [1, 1, 0, 0, 0])],
        ),
        Group(
            "edges",
            1,
            "A side with one row has variance 0, and an empty side weighs nothing.",
            partial(split_targets, on_left=[0, 1]),
            [
                targets([1, 3], [1, 1]),
                targets([1, 3], [0, 0]),
                targets([1, 3], [1, 0]),
                targets([5], [1]),
                targets([1e6, 1e6 + 2], [1, 0]),
            ],
            count=6,
        ),
    ],
    mistakes=[
        *slips_in_combining(reduction, "variance"),
        Mistake(
            "sample-variance",
            "Your variance divides by one less than the number of values. Here it is the mean "
            "squared error of a leaf, so it must divide by the number itself.",
            partial(reduction, impurity=sample_variance),
        ),
        Mistake(
            "standard-deviation",
            "You use the standard deviation. Leave out the square root.",
            partial(reduction, impurity=np.std),
        ),
        Mistake(
            "swapped-weights",
            "Each side's variance is weighted by the other side's share of the rows.",
            partial(reduction, weights=lambda sizes, n: 1 - sizes / n),
        ),
        Mistake(
            "sum-of-squares",
            "You use sums of squared deviations in place of variances. Divide each by its number "
            "of values.",
            partial(reduction, impurity=lambda y: len(y) * y.var()),
        ),
        Mistake(
            "left-side-only",
            "You subtract only the left child. The right child has a term too.",
            partial(reduction, total=lambda terms: terms[0]),
        ),
        Mistake(
            "total-not-mean",
            "Your answer is the fall in the total squared error. Divide it by the number of rows.",
            lambda y, goes_left: len(y) * reduction(y, goes_left),
        ),
        Mistake(
            "empty-side-is-nan",
            "You return NaN when a side is empty. Its variance is NaN, even when multiplied by a "
            "weight of 0. Leave that side out.",
            partial(reduction, if_empty=lambda y: np.nan),
        ),
        Mistake(
            "right-side-added",
            "You subtract the left child's term and add the right child's. Check your brackets: "
            "both must be subtracted.",
            partial(reduction, total=lambda terms: terms[0] - terms[1]),
        ),
        Mistake(
            "empty-side-gains-everything",
            "When a side is empty you return the parent's whole variance. The other side is then "
            "the parent itself, so nothing is gained.",
            partial(reduction, if_empty=np.var),
        ),
        Mistake(
            "lone-row-gains-nothing",
            "You return 0 when a side has one row. That side has a variance of 0, and the split "
            "can still gain a great deal.",
            lambda y, left: reduction(y, left) if 1 < left.sum() < len(y) - 1 else 0.0,
        ),
        Mistake(
            "mask-as-a-position",
            "You put the first rows on the left, as many as the mask has true entries. Select the "
            "rows with the mask itself.",
            lambda y, left: reduction(y, np.sort(left)[::-1]),
        ),
        Mistake(
            "right-side-only",
            "You subtract only the right child. The left child has a term too.",
            partial(reduction, total=lambda terms: terms[1]),
            paired=False,
        ),
        Mistake(
            "left-weight-twice",
            "Both variances are weighted by the left side's share of the rows. The right side has "
            "its own share.",
            partial(reduction, weights=lambda sizes, n: sizes[[0, 0]] / n),
            paired=False,
        ),
        Mistake(
            "left-weight-is-one",
            "The left side's variance has a weight of 1. Do you use `len(goes_left)`, which counts "
            "all the rows? Its sum counts those on the left.",
            partial(reduction, weights=lambda sizes, n: np.array([1, sizes[1] / n])),
        ),
        Mistake(
            "share-of-the-variance",
            "You return the reduction as a share of the parent's variance. Return the plain "
            "difference.",
            partial(reduction, result=lambda parent, remaining: 1 - remaining / parent),
            paired=False,
        ),
        Mistake(
            "nothing-ever-gained",
            "You get 0 where the split does gain something. Are the children's deviations "
            "measured from the parent's mean, or from no mean at all? Each child has its own.",
            partial(reduction, impurity=about_no_mean),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=lambda _, y, goes_left: working(y, [y[goes_left], y[~goes_left]], variance),
)
