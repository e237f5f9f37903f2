from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec
from treeref.functions.decisions import monotonic_tree

from treecases.ch11_decisions.monotonic_split import FREE, LINE, case, search, split_is_fair

SQUARE = [[1, 1], [1, 2], [2, 1], [2, 2]]


def halves(direction: int, low: float, high: float, middle: Any) -> list[tuple]:
    """The bounds of the left child and of the right. `middle` is their new bound, or one each."""
    left, right = np.broadcast_to(middle, 2)
    if direction == 0:
        return [(low, high)] * 2
    return [(low, left), (right, high)] if direction > 0 else [(left, high), (low, right)]


def grow(
    X: np.ndarray,
    y: np.ndarray,
    directions: np.ndarray,
    max_depth: int,
    *,
    divide: Callable = halves,
    middle: Callable = lambda values, means, node: np.mean(values),
    clip_value: bool = True,
    split: Callable = search,
    read: Callable = int,
    extra_levels: int = 0,
    impurity: Callable = lambda y, value: y.var(),
) -> dict:
    """A right answer, with a place for each thing that people get wrong."""

    def below(X: np.ndarray, y: np.ndarray, depth: int, bounds: tuple) -> dict:
        value = np.clip(y.mean(), *bounds) if clip_value else y.mean()
        node = {"value": value, "n": len(y), "impurity": impurity(y, value)}
        if depth >= max_depth + extra_levels or not (found := split(X, y, directions, *bounds)):
            return node
        j, threshold, *values = found
        sides = X[:, j] <= threshold, X[:, j] > threshold
        between = middle(values, [y[rows].mean() for rows in sides], node)
        left, right = (
            below(X[rows], y[rows], depth + 1, own)
            for rows, own in zip(sides, divide(read(directions[j]), *bounds, between))
        )
        return node | {"feature": j, "threshold": threshold, "left": left, "right": right}

    return below(X, y, 0, FREE)


def tree_is_fair(*args: Any) -> bool:
    verdicts = []

    def watched(*node: Any) -> tuple | None:
        verdicts.append(split_is_fair(*node))
        return search(*node)

    grow(*args, split=watched)
    return all(verdicts)


def fresh_halves(direction: int, low: float, high: float, middle: float) -> list[tuple]:
    return halves(direction, -np.inf, np.inf, middle) if direction else [(low, high)] * 2


no_bounds = partial(grow, divide=lambda *_: [FREE] * 2)


def newest_bound(direction: int, low: float, high: float, middle: float) -> list[tuple]:
    return halves(direction, -np.inf, np.inf, middle)


def fresh_if_falling(direction: int, *bounds: float) -> list[tuple]:
    return (fresh_halves if direction < 0 else halves)(direction, *bounds)


plain_means = partial(grow, clip_value=False)
forgets_bounds = partial(grow, divide=fresh_halves)
middle_of_means = partial(grow, middle=lambda values, means, node: np.mean(means))


def grown(
    rng: np.random.Generator, signs: tuple, depth: int, differs: Callable, wanted: bool = True
) -> Case | None:
    """A case on which the mistake `differs` gives another tree, or with `wanted` off, the same."""
    X = rng.permutation([[a, b] for a in range(3) for b in range(3)])[: rng.integers(7, 10)]
    directions = rng.permutation(signs)
    y = rng.integers(0, 30, len(X)) + 4 * X @ directions
    found = case(X, y, directions, depth)
    return found if (grow(*found.args) != differs(*found.args)) == wanted else None


def another_split_when_bounded(rng: np.random.Generator) -> Case | None:
    found = grown(rng, (1, 0), 2, no_bounds)
    return found if found and no_bounds(*found.args) != plain_means(*found.args) else None


TREE = Comparator("tree")

SPEC = Spec(
    reference=monotonic_tree,
    summary="Grow a regression tree whose predictions follow each feature's direction.",
    section="11.6 Monotonic constraints",
    contract="""
        `X`, `y` and `directions` are as for `monotonic_split`. Return a tree in the course's
        format. Every node has bounds, and the root's are infinite. A node's `value` is the number
        within its bounds that gives its rows the least squared error, and its `impurity` is the
        variance of their targets. It is a leaf if it is at `max_depth`, which may be 0, or if no
        split is allowed within its bounds. Otherwise it takes the best one.

        Children inherit their parent's bounds. If the split's feature has a direction, one bound
        of each child then moves to the point midway between the children's two values, so that no
        prediction below one child can cross a prediction below the other. Ties are not graded.
        """,
    example=case(
        SQUARE,
        [0, 8, 12, 4],
        [1, 0],
        2,
        why="The root's children have the values 4 and 8. So nothing on the left may be above 6, "
        "and nothing on the right below it.",
    ),
    conventions=["The tree format"],
    hints=[
        "Write an inner function that takes a node's rows, its depth and its two bounds. If "
        "`monotonic_split` does not pass yet, fix that first.",
        "The child with the lower value gets a new upper bound, and the other a new lower bound. "
        "Which child that is depends on the direction. Each keeps its other bound.",
    ],
    groups=[
        Group(
            "core",
            2,
            "A split on a rising feature bounds the nodes below it.",
            [
                another_split_when_bounded,
                partial(grown, signs=(1, 0), depth=2, differs=no_bounds, wanted=False),
            ],
            [
                case(SQUARE, [0, 8, 12, 4], [1, 0], 0),
                case(SQUARE, [0, 8, 12, 4], [1, 0], 1),
                case(SQUARE, [0, 8, 12, 4], [1, 0], 2),
                case(LINE, [7, 5, 2, 1], [1], 3),
                case(SQUARE, [-6, 2, 6, -2], [1, 0], 2),
            ],
            compare=TREE,
        ),
        Group(
            "falling features",
            1,
            "With a direction of -1, the left child is the one that is bounded from below.",
            partial(grown, signs=(-1, 0), depth=2, differs=no_bounds),
            [
                case(SQUARE, [12, 4, 0, 8], [-1, 0], 2),
                # Each child of a falling split keeps the bound that does not move.
                case(SQUARE, [20, 4, 2, 0], [-1, -1], 2),
                case(SQUARE, [20, 18, 16, 0], [-1, -1], 2),
            ],
            compare=TREE,
        ),
        Group(
            "deep bounds",
            1,
            "A bound holds all the way down, and a new one is midway between two clipped values.",
            [
                partial(grown, signs=(1, 1), depth=3, differs=forgets_bounds),
                partial(grown, signs=(1, 1), depth=3, differs=middle_of_means),
            ],
            compare=TREE,
        ),
    ],
    mistakes=[
        Mistake(
            "bounds-do-not-reach-down",
            "Each split is in the right order, but nodes further down can cross it. A bound must "
            "reach every node below its split, and not only the children.",
            no_bounds,
        ),
        Mistake(
            "value-not-clipped",
            "You choose splits within the bounds, but store each node's plain mean as its value.",
            plain_means,
        ),
        Mistake(
            "bounds-on-free-features",
            "A split on a feature of direction 0 changes your bounds. Its children must inherit "
            "them unchanged.",
            partial(grow, read=lambda direction: direction or 1),
        ),
        Mistake(
            "left-is-always-lower",
            "With a direction of -1, you bound the left child from above. It is the higher child, "
            "and must be bounded from below.",
            partial(grow, read=abs),
        ),
        Mistake(
            "forgets-earlier-bounds",
            "A split that gives a child one new bound makes its other bound infinite. The child "
            "must keep that one from its parent.",
            forgets_bounds,
            costs="deep bounds",
        ),
        Mistake(
            "middle-of-the-means",
            "Your new bound is midway between the children's means. Use their values, which may "
            "have been clipped.",
            middle_of_means,
        ),
        Mistake(
            "bound-at-parents-value",
            "Your new bound is the parent's value. It should be midway between the children's "
            "values.",
            partial(grow, middle=lambda values, means, node: node["value"]),
        ),
        Mistake(
            "bound-at-own-value",
            "Each child's new bound is its own value. Both should get the point midway between the "
            "two values.",
            partial(grow, middle=lambda values, means, node: values),
        ),
        Mistake(
            "free-split-drops-bounds",
            "The children of a split on a free feature lose their bounds. They must inherit both.",
            partial(
                grow,
                divide=lambda direction, *rest: (
                    halves(direction, *rest) if direction else [FREE] * 2
                ),
            ),
        ),
        Mistake(
            "impurity-about-the-value",
            "Your `impurity` is the error about the node's clipped value. It should be the "
            "variance, about the mean.",
            partial(grow, impurity=lambda y, value: np.mean((y - value) ** 2)),
        ),
        Mistake(
            "one-level-too-deep",
            "Your tree can go one level past `max_depth`. The root is at depth 0.",
            partial(grow, extra_levels=1),
        ),
        Mistake(
            "newest-bound-only",
            "A child gets only the bound that its parent's split sets. It must also inherit its "
            "parent's own bounds.",
            partial(grow, divide=newest_bound),
        ),
        Mistake(
            "falling-sets-no-bounds",
            "A split on a feature of direction -1 gives its children no new bounds. It must bound "
            "the left child from below, and the right from above.",
            partial(grow, read=lambda direction: max(direction, 0)),
        ),
        Mistake(
            "splits-ignore-bounds",
            "You clip each node's value, but choose its split as if it had no bounds. Pass them to "
            "`monotonic_split`.",
            partial(grow, split=lambda X, y, directions, *_: search(X, y, directions, *FREE)),
            paired=False,
        ),
        Mistake(
            "falling-forgets-earlier-bounds",
            "A split on a feature of direction -1 gives each child one new bound, and makes its "
            "other bound infinite. The child must keep that one from its parent.",
            partial(grow, divide=fresh_if_falling),
        ),
    ],
    fair=tree_is_fair,
    picture="tree",
)
