"""The scan of one feature, with a switch for each slip, and the mistakes that both scans share."""

from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Mistake

FAR = 1e9


def require_one_order(x: np.ndarray, y: np.ndarray) -> None:
    if len(set(zip(x, y))) > len(set(x)):
        raise Anything  # the scores depend on how the sort orders rows of equal value


def scan(
    impurity: Callable,
    x: np.ndarray,
    y: np.ndarray,
    order: Callable = lambda x: np.argsort(x, kind="stable"),
    sizes: Callable | None = None,
    measure: Callable | None = None,
    combine: Callable = lambda n_L, H_L, n_R, H_R: (n_L * H_L + n_R * H_R) / (n_L + n_R),
    returns_gain: bool = False,
    squares_cancel: bool = False,
    right_side: Callable = lambda y, i: y[i:],
    cuts: Callable = lambda x: np.flatnonzero(np.diff(np.sort(x))) + 1,
    sorts_y: bool = False,
) -> list[float]:
    """A right answer, with a switch for each thing that people get wrong."""
    if sizes:
        require_one_order(x, y)
    if squares_cancel and abs(y).max() > FAR / 2:
        raise Anything  # what survives the cancellation depends on the order of the sums
    y, H = np.sort(y) if sorts_y else y[order(x)], measure or impurity
    on_left = (sizes or cuts)(x)
    scores = [combine(i, H(y[:i]), len(y) - i, H(right_side(y, i))) for i in on_left]
    return [H(y) - score for score in scores] if returns_gain else scores


def repeats_not_moved(x: np.ndarray, y: np.ndarray) -> list[float]:
    """Gini scores from counts that move only one row of each value."""
    require_one_order(x, y)
    y = y[np.argsort(x, kind="stable")]
    left, total, scores = np.zeros(y.max() + 1), np.bincount(y), []
    for last in np.flatnonzero(np.diff(np.sort(x))):
        left[y[last]] += 1
        right = total - left
        scores.append(1 - (left @ left / (last + 1) + right @ right / (len(y) - last - 1)) / len(y))
    return scores


def shared_mistakes(impurity: Callable) -> list[Mistake]:
    wrong = partial(partial, scan, impurity)
    return [
        Mistake(
            "y-left-unsorted",
            "You go through `y` in the order of the rows. It has to be put in the same order as "
            "the sorted `x`.",
            wrong(order=lambda x: np.arange(len(x))),
        ),
        Mistake(
            "cuts-between-equal-values",
            "You give a result after every row. Rows with equal values must move left together, so "
            "there is a cut only where the next value is larger.",
            wrong(sizes=lambda x: range(1, len(x))),
        ),
        Mistake(
            "one-row-per-value",
            "You move one row left for each distinct value. A repeated value must move all its "
            "rows.",
            wrong(sizes=lambda x: range(1, len(np.unique(x)))),
        ),
        Mistake(
            "cut-after-the-first-of-equals",
            "You cut after the first of several rows with equal values. They must move left "
            "together, so cut after the last.",
            wrong(sizes=lambda x: np.unique(np.sort(x), return_index=True)[1][:-1] + 1),
            paired=False,
        ),
        Mistake(
            "unweighted-children",
            "You add the two impurities as they are. Weight each by its side's share of the rows.",
            wrong(combine=lambda _, H_L, __, H_R: H_L + H_R),
        ),
        Mistake(
            "plain-average",
            "You average the two impurities equally. Weight each by its side's share of the rows.",
            wrong(combine=lambda _, H_L, __, H_R: (H_L + H_R) / 2),
        ),
        Mistake(
            "swapped-weights",
            "Each side's impurity is weighted by the other side's share of the rows.",
            wrong(combine=lambda n_L, H_L, n_R, H_R: (n_R * H_L + n_L * H_R) / (n_L + n_R)),
        ),
        Mistake(
            "weights-are-counts",
            "Your results are `n` times too large. A side's weight should be its share of the "
            "rows, not their number.",
            wrong(combine=lambda n_L, H_L, n_R, H_R: n_L * H_L + n_R * H_R),
        ),
        Mistake(
            "gain-for-score",
            "You return each cut's gain. Return the impurity that remains.",
            wrong(returns_gain=True),
        ),
        Mistake(
            "y-sorted-by-itself",
            "You sort `y` by its own values, which separates it from `x`. Put both in the order "
            "that sorts `x`.",
            wrong(sorts_y=True),
            paired=False,
        ),
        Mistake(
            "repeats-found-before-sorting",
            "You look for equal neighbours in `x` as it was given. Look for them in the sorted "
            "`x`.",
            wrong(sizes=lambda x: np.flatnonzero(np.diff(x)) + 1),
            paired=False,
        ),
        Mistake(
            "cut-listed-for-each-row",
            "A value that occurs several times has its cut listed as often. Give one result for "
            "each gap between distinct values.",
            wrong(cuts=lambda x: [(x <= value).sum() for value in np.sort(x[x < x.max()])]),
        ),
        Mistake(
            "last-cut-left-out",
            "Your results lack the highest cut. Does your loop stop one short?",
            wrong(cuts=lambda x: np.flatnonzero(np.diff(np.sort(x)))[:-1] + 1),
            paired=False,
        ),
        Mistake(
            "right-side-never-shrinks",
            "The right side's impurity is always that of all the rows. A row that joins the left "
            "side must leave the right.",
            wrong(right_side=lambda y, i: y),
            paired=False,
        ),
    ]
