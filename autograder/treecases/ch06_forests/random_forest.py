import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Given, Group, Mistake, Spec, no_choices
from treegrade.authoring.build import arguments
from treeref.functions.forests import random_forest
from treeref.tree import preorder

from treecases.ch06_forests.rows import floats, table

TREES = Comparator("tree")


def case(X: Any, y: Any, samples: Any, q: int, max_depth: int | None, **options: Any) -> Case:
    features_at = Given("ensembles.rotating_features", len(X[0]), q)
    split_on = Given("ensembles.middle_cut_among")
    return Case(*floats(X, y), np.array(samples), features_at, split_on, max_depth, **options)


def forest(
    X: np.ndarray,
    y: np.ndarray,
    samples: np.ndarray,
    features_at: Callable,
    split_on: Callable,
    max_depth: int | None,
    rows_of: Callable = lambda rows: rows,
    node_of: Callable = lambda b, path: (b, path),
    goes_left: Callable = operator.le,
    too_deep: Callable = lambda depth, limit: depth == limit,
    is_pure: Callable = lambda y: np.ptp(y) == 0,
    read_split: Callable = lambda split: split,
    impurity: Callable = np.var,
) -> list[dict]:
    """A right answer, with a place for each thing that people get wrong."""

    def grow(b: int, rows: np.ndarray, path: str) -> dict:
        node = {"value": y[rows].mean(), "n": len(rows), "impurity": impurity(y[rows])}
        if too_deep(len(path), max_depth) or is_pure(y[rows]):
            return node
        if split := read_split(split_on(X[rows], y[rows], features_at(*node_of(b, path)))):
            left = goes_left(X[rows, split[0]], split[1])
            node.update(feature=split[0], threshold=split[1])
            node.update(
                left=grow(b, rows[left], path + "L"), right=grow(b, rows[~left], path + "R")
            )
        return node

    return [grow(b, rows_of(rows), "") for b, rows in enumerate(samples)]


def sample_variance(y: np.ndarray) -> float:
    if len(y) == 1:
        raise Anything
    return y.var(ddof=1)


def full(rng: np.random.Generator) -> Case | None:
    """Every leaf is at `max_depth`, so no other stopping rule comes into it."""
    n, d, depth = (int(rng.integers(*ends)) for ends in ((6, 9), (2, 5), (1, 3)))
    X, y = table(rng, n, d)
    one = case(X, y, rng.integers(0, n, (2, n)), int(rng.integers(1, d)), depth)
    sizes = {len(preorder(tree)) for tree in forest(*arguments(one))}
    return one if sizes == {2 ** (depth + 1) - 1} else None


def three_levels(step: int) -> Case:
    """Deep enough for the paths "LR" and "RL" to choose different features."""
    X = [[i, step * i % 8, 7 - i] for i in range(8)]
    return case(X, [3, 1, 4, 0, 5, 9, 2, 6], [range(8)], 1, 3)


def ragged(rng: np.random.Generator) -> Case:
    n, d = int(rng.integers(5, 9)), int(rng.integers(2, 4))
    X, y = table(rng, n, d, values=4)
    return case(X, y, rng.integers(0, n, (1, n)), 1, [None, None, 3][rng.integers(3)])


SPEC = Spec(
    reference=random_forest,
    summary="Grow a regression tree on each sample, with fresh features at every node.",
    section="6.3 Growing a forest",
    contract="""
        `X` is a float array of shape `(n, d)` and `y` a float array of `n` targets. `samples` is
        an integer array of shape `(B, n)`: tree `b` is grown on the rows `samples[b]`, and a row
        listed twice counts twice. Return a list of the `B` regression trees, in the course's
        format. A node's `value` is the mean of its targets, and its `impurity` is their variance.

        A node's *path* is the string of turns that leads to it: `""` for the root, `"L"` for the
        root's left child, `"LR"` for that child's right child. `features_at(b, path)` returns the
        features that this node of tree `b` may use. `split_on(X_node, y_node, features)` takes the
        node's rows, with all `d` columns, and returns `(feature, threshold)` or `None`.

        A node is a leaf if it is at `max_depth` (an integer from 0 up, or `None` for no limit), if
        its targets are all exactly equal (which a test of the variance cannot always tell), or if
        `split_on` returns `None`. You may grow the nodes in any order.
        """,
    example=case(
        [[1, 8], [2, 5], [3, 7], [4, 6]],
        [0, 2, 4, 6],
        [[0, 1, 3, 3], [0, 0, 1, 2]],
        1,
        1,
        why="The two stand-ins take the place of your draw and your search. Here "
        '`features_at(0, "")` is [0] and `features_at(1, "")` is [1], so the roots use different '
        "features.",
    ),
    conventions=["The tree format", "Leaves", "Impurity and scores"],
    hints=[
        "Grow one tree first. Besides its rows, what does a node need to know in order to ask for "
        "its features, and to tell how deep it is?",
        "Write an inner recursive function of the rows, `b` and the path. The length of the path "
        "is the depth.",
        "Make the node with its value, size and impurity. Return it if it is too deep or pure. "
        "Otherwise get its features and ask for a split, and return the node if there is none. If "
        "there is, record it, divide the rows, and grow each child with one more letter on the "
        "path. Start this once for each sample.",
    ],
    groups=[
        Group(
            "core",
            4,
            "Each tree has its own rows, and each node its own features.",
            full,
            [
                case([[1, 8], [2, 5], [3, 7]], [0, 2, 7], [[0, 1, 1], [0, 2, 2]], 1, 1),
                three_levels(5),
                three_levels(3),
            ],
            count=5,
            compare=TREES,
        ),
        Group(
            "stopping",
            2,
            "A node is a leaf at `max_depth`, when it is pure, or when its features offer no "
            "split. `max_depth` may be 0 or None.",
            ragged,
            [
                case([[1], [2]], [0, 4], [[0, 1]], 1, 0),
                case([[1], [2]], [2, 3], [[1, 0], [1, 1]], 1, 0),
                case([[1], [2]], [3, 3], [[0, 1]], 1, 2),
                case([[1], [2]], [1000, 1000.005], [[0, 1]], 1, 2),
                case([[1], [2]], [2000, 2000.002], [[1, 0]], 1, 1),
                case([[1], [2], [3]], [0.1] * 3, [[0, 1, 2]], 1, 1),
                case([[1], [2], [3]], [0.7] * 3, [[2, 1, 0]], 1, 2),
                case([[1], [2], [3]], [5, 5, 1], [[0, 1, 2]], 1, 3),
                case([[7, 1], [7, 2]], [0, 4], [[0, 1], [0, 1]], 1, 1),
                case([[1], [1], [2]], [0, 4, 9], [[0, 1, 2]], 1, 2),
                case([[-1], [0], [2]], [-4, 0, 4], [[0, 1, 2]], 1, 2),
                case(
                    [[i, 3 * i % 8, 5 * i % 8] for i in range(8)],
                    [3, 1, 4, 0, 5, 9, 2, 6],
                    [range(8)],
                    1,
                    None,
                ),
            ],
            count=5,
            compare=TREES,
        ),
    ],
    mistakes=[
        Mistake(
            "features-once-per-tree",
            "Every node uses the root's features. That is the random subspace method. A forest "
            "asks again at every node, with that node's path.",
            partial(forest, node_of=lambda b, path: (b, "")),
            "6.4 Per split or per tree",
        ),
        Mistake(
            "same-features-in-every-tree",
            "Every tree asks for the features of tree 0. Pass each tree's own number.",
            partial(forest, node_of=lambda b, path: (0, path)),
        ),
        Mistake(
            "both-children-go-left",
            'Both children get the same path. Add "L" for one and "R" for the other.',
            partial(forest, node_of=lambda b, path: (b, "L" * len(path))),
        ),
        Mistake(
            "path-reversed",
            "You put each new turn at the front of the path. It runs from the root down, so add "
            "the turn at the end.",
            partial(forest, node_of=lambda b, path: (b, path[::-1])),
        ),
        Mistake(
            "ignores-samples",
            "Every tree is grown on all the rows. Start tree `b` from the rows in `samples[b]`.",
            partial(forest, rows_of=lambda rows: np.arange(len(rows))),
        ),
        Mistake(
            "drops-repeats",
            "A row that was drawn twice counts only once, as happens with a mask or `np.unique`. "
            "Index with the sample as it is.",
            partial(forest, rows_of=np.unique),
        ),
        Mistake(
            "sample-variance",
            "Your `impurity` divides by n - 1. The variance of a node divides by n.",
            partial(forest, impurity=sample_variance),
        ),
        Mistake(
            "one-level-too-deep",
            "Your trees go one level past `max_depth`. The root is at depth 0, and a node at "
            "`max_depth` must be a leaf.",
            partial(forest, too_deep=lambda depth, limit: limit is not None and depth > limit),
        ),
        Mistake(
            "one-level-too-shallow",
            "Your trees stop one level short of `max_depth`. The root is at depth 0.",
            partial(forest, too_deep=lambda depth, limit: limit is not None and depth + 1 >= limit),
        ),
        Mistake(
            "ignores-max-depth",
            "Your trees grow on past `max_depth`. A node whose path has that many turns must be a "
            "leaf.",
            partial(forest, too_deep=lambda *_: False),
        ),
        Mistake(
            "depth-zero-is-no-limit",
            "You treat `max_depth=0` like `None`, as a test of its truth does. A depth of 0 should "
            "give a lone leaf.",
            partial(forest, too_deep=lambda depth, limit: limit and depth >= limit),
        ),
        Mistake(
            "compares-with-none",
            "Your function fails when `max_depth` is `None`. Do you use it as a number? Test for "
            "`None` first.",
            partial(forest, too_deep=operator.ge),
        ),
        Mistake(
            "splits-pure-nodes",
            "You split a node whose targets are all equal. `split_on` does not check for that, so "
            "you must.",
            partial(forest, is_pure=lambda y: False),
        ),
        Mistake(
            "pure-by-variance",
            "You split equal targets whose computed variance is a rounding error above 0. Compare "
            "the targets themselves.",
            partial(forest, is_pure=lambda y: y.var() == 0),
        ),
        Mistake(
            "nearly-equal-is-pure",
            "You make a leaf of targets that are close but not equal. Compare them exactly, with "
            "no tolerance.",
            partial(forest, is_pure=lambda y: np.allclose(y, y[0])),
        ),
        Mistake(
            "unpacks-none",
            "`split_on` returns `None` when the node's features are constant, even if its targets "
            "differ. That node must be a leaf.",
            partial(forest, read_split=tuple),
        ),
        Mistake(
            "last-turn-only",
            "A node's path holds only its last turn. Add each turn to the path of the parent.",
            partial(forest, node_of=lambda b, path: (b, path[-1:])),
            paired=False,
        ),
        Mistake(
            "tree-number-lost",
            "Below the root, every tree asks for the features of tree 0. Pass the tree's number "
            "down to the children.",
            partial(forest, node_of=lambda b, path: (0 if path else b, path)),
            paired=False,
        ),
        Mistake(
            "pure-by-first-and-last",
            "You make a leaf when the first and last targets are equal. Compare them all.",
            partial(forest, is_pure=lambda y: y[0] == y[-1]),
            paired=False,
        ),
        Mistake(
            "feature-0-is-no-split",
            "You make a leaf when the split is on feature 0. Do you use the feature as a "
            "condition, where 0 is false? Test `is None`.",
            partial(forest, read_split=lambda split: split and split[0] and split),
        ),
    ],
    fair=no_choices,
    picture="tree",
)
