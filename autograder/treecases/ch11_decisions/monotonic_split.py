from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.cart import midpoints
from treeref.functions.decisions import monotonic_split

from treecases.fairness import MARGIN, clear_minimum

FREE = (-np.inf, np.inf)
LINE = [[1], [2], [3], [4]]


def case(X: Any, y: Any, directions: Any, *rest: float, why: str = "") -> Case:
    """Whole targets make equal means come out exactly equal."""
    return Case(np.array(X, float), np.array(y, float), np.array(directions), *rest, why=why)


def in_order(direction: int, v_L: float, v_R: float) -> bool:
    return v_L != v_R and direction * (v_R - v_L) >= 0


def offers(
    X: np.ndarray,
    y: np.ndarray,
    directions: np.ndarray,
    low: float,
    high: float,
    *,
    allowed: Callable = in_order,
    candidates: Callable = midpoints,
    clip: Callable = np.clip,
    clip_error: bool = True,
    read: Callable = int,
    judged: Callable = lambda values, means: values,
    reported: Callable = lambda values, means: values,
    total: Callable = lambda errors, left: errors.sum(),
    features: slice = np.s_[:],
    gives_up: bool = False,
    clips_targets: bool = False,
) -> Iterator[tuple[float, tuple]]:
    """Each allowed split after its error, with a place for each thing that people get wrong."""
    for j, x in list(enumerate(X.T))[features]:
        for threshold in candidates(x):
            left = x <= threshold
            means = np.array([y[left].mean(), y[~left].mean()])
            held = y.clip(low, high)
            values = clip(
                [held[left].mean(), held[~left].mean()] if clips_targets else means, low, high
            )
            if allowed(read(directions[j]), *judged(values, means)):
                errors = (y - np.where(left, *(values if clip_error else means))) ** 2
                yield round(total(errors, left), 9), (j, threshold, *reported(values, means))
            elif gives_up:
                break


def search(*args: Any, checks_last: bool = False, **slips: Any) -> tuple | None:
    best = min(offers(*args, **slips), default=(0, None))[1]
    free: dict[str, Any] = slips | {"read": lambda direction: 0}
    return None if checks_last and best != search(*args, **free) else best


def unclipped(means: np.ndarray, *_: float) -> np.ndarray:
    return means


def refused_outside(means: np.ndarray, low: float, high: float) -> np.ndarray:
    """NaN is in no order, so the split is not allowed."""
    return np.where((low <= means) & (means <= high), means, np.nan)


def split_is_fair(X: np.ndarray, y: np.ndarray, directions: np.ndarray, *bounds: float) -> bool:
    """One allowed split is clearly best, and no mean lies on a bound."""
    means = [split[2:] for _, split in offers(X, y, 0 * directions, *FREE)]
    near = abs(np.subtract.outer([y.mean(), *np.ravel(means)], bounds)) < MARGIN
    errors = [error for error, _ in offers(X, y, directions, *bounds)]
    return not near.any() and clear_minimum(errors)


def table(
    rng: np.random.Generator,
    n: int,
    d: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return rng.integers(0, 6, (n, d)), rng.integers(0, 21, n), rng.integers(-1, 2, d)


def unbounded(rng: np.random.Generator) -> Case | None:
    found = case(*table(rng, int(rng.integers(5, 9)), int(rng.integers(1, 4))), *FREE)
    return found if search(*found.args) else None


def bounded(rng: np.random.Generator, splits: bool = True) -> Case | None:
    low = int(rng.integers(3, 13)) + 0.25
    n, d = int(rng.integers(4, 9)), int(rng.integers(1, 3))
    found = case(*table(rng, n, d), low, low + int(rng.integers(2, 7)))
    answer = search(*found.args)
    matters = answer != search(*found.args, clip=unclipped)
    return found if bool(answer) == splits and matters else None


def another_cut_when_clipped(rng: np.random.Generator) -> Case | None:
    found = bounded(rng)
    return found if found and search(*found.args) != search(*found.args, clip_error=False) else None


def why_split(answer: tuple | None, X: np.ndarray, y: np.ndarray, *_: Any) -> str:
    if answer is None:
        return "After clipping, every candidate's values are equal or in the wrong order."
    left = X[:, answer[0]] <= answer[1]
    error = np.sum((y - np.where(left, *answer[2:])) ** 2)
    return (
        f"The expected split has the means {y[left].mean():.4g} and {y[~left].mean():.4g} before "
        f"clipping. Its values leave a squared error of {error:.4g}, the least that is allowed."
    )


SPEC = Spec(
    reference=monotonic_split,
    summary="Find the best split that respects each feature's direction and the node's bounds.",
    section="11.6 Monotonic constraints",
    contract="""
        `X` has the shape `(n, d)`, and `y` holds `n` targets, at least one. `directions[j]` is 1 if
        the prediction must never fall as feature `j` rises, -1 if it must never rise, and 0 if it
        is free. `low` is less than `high`, and either may be infinite.

        The candidates are the midpoints of every feature. Each side of a split gets the value from
        `low` to `high` that gives its rows the least squared error. A split is allowed if its two
        values differ, and their order agrees with its feature's direction. Return
        `(feature, threshold, left_value, right_value)` for the allowed split whose values leave the
        least total squared error, or `None` if no split is allowed. Ties are not graded.
        """,
    example=case(
        LINE,
        [9, 1, 4, 12],
        [1],
        0.0,
        10.0,
        why="The cut at 1.5 has its values in the wrong order. The cut at 2.5 has the values 5 and "
        "8, and an error of 64. At 3.5 the right value is held to 10, and the error is 36.7.",
    ),
    conventions=["Midpoint thresholds"],
    hints=[
        "Squared error is a parabola in the value, with its lowest point at the mean. Where is it "
        "lowest if the mean is out of bounds?",
        "Find the two values first, then decide whether the split is allowed, and only then work "
        "out its error. A side's variance is its error about the mean, which may not be its value.",
    ],
    groups=[
        Group(
            "core",
            2,
            "There are no bounds, and only the directions restrict the split.",
            unbounded,
            [case(LINE, [9, 1, 4, 6], [1], *FREE), case(LINE, [9, 1, 4, 6], [-1], *FREE)],
            count=16,
        ),
        Group(
            "bounds",
            1,
            "Values are kept within the bounds, and the error is that of the values.",
            [bounded, another_cut_when_clipped],
            [
                case(LINE, [9, 1, 4, 12], [1], 0.0, 10.0),
                case([[1], [2]], [-3, 5], [1], 0.0, np.inf),
                case([[-1], [1]], [-3, 5], [1], -np.inf, 0.0),
            ],
        ),
        Group(
            "no split",
            1,
            "If every candidate has equal values or the wrong order, the answer is `None`.",
            [partial(bounded, splits=False), unbounded],
            [
                case([[1], [2]], [5, 3], [1], *FREE),
                case([[1], [2]], [5, 3], [-1], *FREE),
                case([[1], [2]], [4, 4], [0], *FREE),
                case([[1], [2]], [4, 5], [0], *FREE),
                case([[1], [2]], [7, 9], [1], 0.0, 6.0),
                case([[1], [2]], [5, 9], [1], 0.0, 6.0),
                case([[3]], [2], [0], *FREE),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "ignores-directions",
            "You allow a split whose values are in the wrong order for its feature.",
            partial(search, read=lambda direction: 0),
        ),
        Mistake(
            "directions-reversed",
            "The directions are reversed. With a direction of 1, the right value must be the "
            "higher.",
            partial(search, read=np.negative),
        ),
        Mistake(
            "free-features-skipped",
            "You never split on a feature of direction 0. It may have its values in either order.",
            partial(search, allowed=lambda direction, v_L, v_R: direction * (v_R - v_L) > 0),
        ),
        Mistake(
            "equal-values-allowed",
            "You allow a split whose two values are equal. It would change no prediction.",
            partial(search, allowed=lambda direction, v_L, v_R: direction * (v_R - v_L) >= 0),
        ),
        Mistake(
            "ignores-bounds",
            "Your values are the plain means, even outside the bounds.",
            partial(search, clip=unclipped),
        ),
        Mistake(
            "error-about-the-means",
            "You clip the values, but compare splits by their error about the means. Measure the "
            "error of what the split would really predict.",
            partial(search, clip_error=False),
        ),
        Mistake(
            "observed-threshold",
            "Your threshold is a value from the data. Use the midpoint between it and the next.",
            partial(search, candidates=lambda x: np.unique(x)[:-1]),
        ),
        Mistake(
            "falling-as-rising",
            "You treat a direction of -1 like 1. With -1, the right value must be the lower.",
            partial(search, read=abs),
        ),
        Mistake(
            "falling-as-free",
            "You check the order only for a direction of 1. With -1, the right value must be the "
            "lower.",
            partial(search, read=lambda direction: max(direction, 0)),
        ),
        Mistake(
            "free-as-rising",
            "You treat a direction of 0 like 1. A free feature may have its values in either "
            "order.",
            partial(search, read=lambda direction: direction or 1),
        ),
        Mistake(
            "free-as-falling",
            "You treat a direction of 0 like -1. A free feature may have its values in either "
            "order.",
            partial(search, read=lambda direction: direction or -1),
        ),
        Mistake(
            "order-checked-last",
            "You return None when the best split of all is in the wrong order. Leave such splits "
            "out, so that the best of the others can win.",
            partial(search, checks_last=True),
        ),
        Mistake(
            "allowed-by-the-means",
            "You allow a split whose two values are clipped to the same bound. Do you compare the "
            "means? Clip first.",
            partial(search, judged=lambda values, means: means),
        ),
        Mistake(
            "returns-the-means",
            "You choose by the clipped values, but return the means. Return the values.",
            partial(search, reported=lambda values, means: means),
        ),
        Mistake(
            "refuses-for-clips",
            "You refuse a split when a mean is outside the bounds. Move that value to the bound "
            "instead.",
            partial(search, clip=refused_outside),
        ),
        Mistake(
            "upper-bound-only",
            "Your values can be below `low`. Both bounds apply to both sides.",
            partial(search, clip=lambda means, low, high: means.clip(max=high)),
        ),
        Mistake(
            "lower-bound-only",
            "Your values can be above `high`. Both bounds apply to both sides.",
            partial(search, clip=lambda means, low, high: means.clip(min=low)),
        ),
        Mistake(
            "unweighted-children",
            "A small side counts as much as a large one in your choice. Do you add their mean "
            "squared errors? Add up the errors of all the rows.",
            partial(search, total=lambda errors, left: errors[left].mean() + errors[~left].mean()),
        ),
        Mistake(
            "gives-up-at-wrong-order",
            "You leave a feature at its first split that is not allowed. Skip that split and go "
            "on.",
            partial(search, gives_up=True),
        ),
        Mistake(
            "equal-values-allowed-if-free",
            "On a feature of direction 0, you allow a split whose two values are equal. They must "
            "differ there too.",
            partial(
                search,
                allowed=lambda direction, v_L, v_R: direction * (v_R - v_L) > 0 or not direction,
            ),
        ),
        Mistake(
            "one-bound-for-each-side",
            "You hold the left value only to `low`, and the right only to `high`. Both bounds "
            "apply to both sides.",
            partial(
                search, clip=lambda means, low, high: means.clip([low, -np.inf], [np.inf, high])
            ),
            paired=False,
        ),
        Mistake(
            "first-feature-only",
            "Only feature 0 is ever chosen. Is the `return` inside the loop over features?",
            partial(search, features=np.s_[:1]),
            paired=False,
        ),
        Mistake(
            "last-feature-only",
            "Only the last feature is ever chosen. Keep the best so far from one feature to the "
            "next.",
            partial(search, features=np.s_[-1:]),
            paired=False,
        ),
        Mistake(
            "last-cut-skipped",
            "You never choose a feature's highest midpoint. Check where your loop ends.",
            partial(search, candidates=lambda x: midpoints(x)[:-1]),
            paired=False,
        ),
        Mistake(
            "clips-the-targets",
            "You clip the targets and then average them. Take each side's mean first, and clip "
            "that.",
            partial(search, clips_targets=True),
            paired=False,
        ),
        Mistake(
            "zero-is-no-bound",
            "A bound of 0 has no effect on your values. Do you test it with `if low` or `low or "
            "...`? Python counts 0 as false.",
            partial(
                search, clip=lambda means, low, high: np.clip(means, low or -np.inf, high or np.inf)
            ),
            paired=False,
        ),
    ],
    fair=split_is_fair,
    why=why_split,
)
