"""`grow_classification_tree` and `grow_regression_tree`."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Group, Mistake, Spec
from treeref.functions.cart import grow_classification_tree, grow_regression_tree
from treeref.impurity import entropy

from treecases.ch03_cart import growing
from treecases.ch03_cart.tables import case, column, gini, variance

_SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
_CONVENTIONS = ["The tree format", "Leaves", "Stopping"]
_classifier = partial(partial, growing.grow, "gini")
_regressor = partial(partial, growing.grow, "variance")


def groups(criterion: str, edges: list[Case]) -> list[Group]:
    def rows(y: list[int], *limits: Any, X: Any = None, exact: bool = False) -> Case:
        values = y if criterion == "gini" else [float(value) for value in y]
        return case(X or column(*range(len(y))), values, *limits, exact=exact)

    def group(name: str, points: int, about: str, limit: str, cases: list[Case]) -> Group:
        generate = partial(growing.table, criterion, limit)
        # Only one group asks for midpoints, so that other thresholds cost only that one.
        loosen = None if name == "edges" else growing.any_thresholds
        return Group(name, points, about, generate, cases, 3, Comparator("tree"), loosen)

    steps = [0, 0, 0, 0, 1, 1, 2]
    # The root is split at 0, and its right child is split again.
    around_zero = [-3, -2, -1, 1, 2, 3] if criterion == "gini" else [-1, 1, 2]
    two_levels = [0, 0, 0, 1, 1, 2] if criterion == "gini" else [0, 5, 6]
    return [
        group(
            "core",
            2,
            "With no limits, a node is split by its best split until it is pure.",
            "none",
            [rows([0, 0, 1], None, 2, 1), rows([1, 1, 1, 0, 0, 1, 1, 1, 1], None, 2, 1)],
        ),
        group(
            "depth",
            1,
            "The root is at depth 0, and a node at `max_depth` is a leaf.",
            "depth",
            [
                rows([0, 0, 1], 0, 2, 1),
                rows([2, 2, 1], 0, 2, 1),
                rows(steps, 1, 2, 1),
                rows(two_levels, 2, 2, 1, X=column(*around_zero)),
            ],
        ),
        group(
            "min-split",
            1,
            "A node with fewer than `min_samples_split` rows is a leaf.",
            "split",
            [rows([0, 0, 1], None, 3, 1), rows([0, 0, 1], None, 4, 1), rows(steps, None, 4, 1)],
        ),
        group(
            "min-leaf",
            1,
            "The split is the best of those that leave `min_samples_leaf` rows on each side.",
            "leaf",
            [
                rows([1, 0, 0, 0, 0, 0, 0], None, 2, 3),
                rows([0, 0, 0, 0, 0, 1], None, 2, 3),
                rows(steps, None, 2, 2),
            ],
        ),
        group(
            "edges",
            1,
            "Thresholds are midpoints, ties go to the lowest, a split that gains nothing is made, "
            "and rows that no threshold can separate make a leaf.",
            "edges",
            [
                rows([0, 1, 1, 0], None, 2, 1, X=_SQUARE, exact=True),
                rows([2, 0, 0, 2], 1, 2, 1, X=_SQUARE, exact=True),
                rows([0, 1, 1], None, 2, 1, X=column(7, 7, 7)),
                rows([3], None, 2, 1),
                # Here the threshold is the lower value itself, and its row must go left.
                rows([0, 1], None, 2, 1, X=column(1, np.nextafter(1, 2))),
                *edges,
            ],
        ),
    ]


CLASSIFICATION = Spec(
    reference=grow_classification_tree,
    summary="Grow a classification tree by greedy Gini splits.",
    section="3.3 Growing and stopping",
    contract="""
        `X` is a float array of shape `(n, d)` with at least one row, and `y` holds labels from 0 to
        9. Return the tree as nested dicts. Every node has `value` (its commonest label, the lowest
        on a tie), `n` and `impurity` (Gini). A node is a leaf if it is pure, is at depth
        `max_depth` (0 is the root; `None` means no limit), has fewer than `min_samples_split` rows,
        or has no split that `min_samples_leaf` allows. Any other node takes the split that
        `best_split` finds, even if it gains nothing, and also has `feature`, `threshold`, `left`
        and `right`. Rows with `X[:, feature] <= threshold` go left. Leave those four keys out of a
        leaf, since that is how your `predict_row` may recognise one.
        """,
    example=case(
        column(0, 1, 2, 3),
        [0, 0, 1, 1],
        1,
        2,
        1,
        why="The root's labels tie, so its value is the lower. The cut at 1.5 leaves two pure "
        "children.",
    ),
    conventions=_CONVENTIONS,
    hints=[
        "Each child is a whole tree, grown from some of the rows with one level less to spend.",
        "Build the node as a leaf first, and return it as it is if any stopping rule holds. Take "
        "care with `max_depth`: 0 and None mean very different things.",
        "If no rule stops you, ask `best_split`, and return the leaf if it says None. Otherwise "
        "mask the rows that go left, grow each side with the same size limits, and add the four "
        "keys. Keep the Gini-specific lines apart, and the next exercise can share the rest.",
    ],
    groups=groups(
        "gini", [case(column(4, 4), [5, 2], None, 2, 1), case(column(1, 2), [1, 0], 3, 2, 1)]
    ),
    mistakes=[
        *growing.shared_mistakes("gini"),
        Mistake(
            "tie-to-first-label",
            "When labels tie, you take the one that appears first. Take the lowest.",
            _classifier(value=lambda y: max(y.tolist(), key=y.tolist().count)),
        ),
        Mistake(
            "tie-to-highest-label",
            "When labels tie, you take the highest. Take the lowest.",
            _classifier(value=growing.highest_commonest),
        ),
        Mistake(
            "value-is-first-row",
            "A node's `value` is the label of its first row. Its labels may differ, so take the "
            "commonest.",
            _classifier(value=lambda y: y[0]),
        ),
        Mistake(
            "position-for-label",
            "Your `value` is the commonest label's position among the labels present, and not the "
            "label itself.",
            _classifier(value=lambda y: np.unique(y, return_counts=True)[1].argmax()),
        ),
        Mistake(
            "stores-entropy",
            "Your nodes record their entropy. `impurity` is the Gini impurity here.",
            _classifier(impurity=entropy),
        ),
    ],
    fair=partial(growing.is_fair, "gini"),
    uncompiled=partial(growing.right_tree, "gini"),
    picture="tree",
)


def sample_variance(y: np.ndarray) -> float:
    if len(y) == 1:
        raise Anything  # NaN, unless a lone row is dealt with apart
    return variance(y) * len(y) / (len(y) - 1)


def equal_targets(value: float) -> Case:
    why = "These targets are all equal, although rounding gives them a variance just above 0."
    return case(column(1, 2, 3), [value] * 3, None, 2, 1, why=why)


def close_targets(*y: float) -> Case:
    why = "These targets are close, but not equal. The variance is a quarter of their gap squared."
    return case(column(1, 2), list(y), None, 2, 1, why=why)


REGRESSION = Spec(
    reference=grow_regression_tree,
    summary="Grow a regression tree by greedy variance splits.",
    section="3.4 Regression trees",
    contract="""
        As `grow_classification_tree`, but `y` is a float array of targets. A node's `value` is
        their mean and its `impurity` is their variance, dividing by `n`. It is pure when its
        targets are all exactly equal, which a test of the variance cannot always tell. Targets may
        be as large as $10^9$, where `np.var` is still accurate. Splits use the criterion
        `"variance"`.
        """,
    example=case(
        column(1, 2, 3, 4),
        [1.0, 3.0, 8.0, 8.0],
        1,
        2,
        1,
        why="The cut at 2.5 has a weighted variance of 0.5, the lowest of the three. The left "
        "child is not pure, but it is at `max_depth`.",
    ),
    conventions=_CONVENTIONS,
    hints=[
        "Only three things change: a node's value, its impurity and the criterion.",
        "If you copied the classifier, check which function the recursive calls name. Better, move "
        "the recursion into one helper that takes the criterion, and call it from both.",
    ],
    groups=groups(
        "variance",
        [
            case(column(1, 2), [0.25, 0.5], None, 2, 1),
            case(column(1, 2), [-2.5, -2.5], 3, 2, 1),
            equal_targets(0.1),
            equal_targets(0.7),
            close_targets(0, 1e-7),
            close_targets(1000, 1000.001),
            close_targets(1e9, 1e9 + 1),
        ],
    ),
    mistakes=[
        *(
            replace(mistake, section=mistake.section or "3.3 Growing and stopping")
            for mistake in growing.shared_mistakes("variance")
        ),
        Mistake(
            "purity-by-variance",
            "Your tree goes wrong when the targets are all equal but their computed variance is "
            "just above 0. To see whether a node is pure, compare the targets themselves.",
            _regressor(is_pure=lambda y: y.var() == 0 or growing.never_pure(y)),
        ),
        Mistake(
            "close-counts-as-pure",
            "You make a leaf of targets that are merely close, as `np.allclose` would. Pure must "
            "mean exactly equal.",
            _regressor(is_pure=lambda y: np.allclose(y, y[0])),
        ),
        Mistake(
            "median-value",
            "Your nodes predict the median target. Squared error is least at the mean.",
            _regressor(value=np.median),
        ),
        Mistake(
            "splits-by-gini",
            "You choose splits by Gini impurity, which takes each target for a class of its own. "
            'Pass the criterion "variance" to the search, at every level.',
            _regressor(scored_by={"variance": gini}),
        ),
        Mistake(
            "stores-sum-of-squares",
            "Your `impurity` is the sum of squared deviations. The variance is their mean.",
            _regressor(impurity=lambda y: len(y) * variance(y)),
        ),
        Mistake(
            "stores-standard-deviation",
            "Your `impurity` is the standard deviation. Record its square, the variance.",
            _regressor(impurity=np.std),
        ),
        Mistake(
            "stores-sample-variance",
            "Your `impurity` divides by one less than the number of rows. Divide by `n`.",
            _regressor(impurity=sample_variance),
        ),
    ],
    fair=partial(growing.is_fair, "variance"),
    uncompiled=partial(growing.right_tree, "variance"),
    picture="tree",
)
