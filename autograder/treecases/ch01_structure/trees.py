"""Small trees whose counts, values and thresholds could have come from real rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Mistake
from treeref.functions.structure import leaf_prediction
from treeref.impurity import gini, variance

FEATURES = 3
LOW, HIGH = -8, 24

Sketch = Any
"""A leaf's list of labels or targets, or a tuple (feature, threshold, left, right)."""


def tree_from(sketch: Sketch) -> dict:
    y = _rows(sketch)
    task, impurity = ("regression", variance) if type(y[0]) is float else ("classification", gini)
    node = {
        "value": round(leaf_prediction(y, task), 2),
        "n": len(y),
        "impurity": round(impurity(y), 3),
    }
    if isinstance(sketch, list):
        return node
    feature, threshold, left, right = sketch
    split = {"feature": feature, "threshold": float(threshold)}
    return node | split | {"left": tree_from(left), "right": tree_from(right)}


def _rows(sketch: Sketch) -> list:
    return sketch if isinstance(sketch, list) else _rows(sketch[2]) + _rows(sketch[3])


def random_tree(rng: np.random.Generator, leaves: int, chain: bool = False) -> dict:
    """Thresholds are whole numbers, and every leaf can be reached."""
    as_value: Callable = float if rng.random() < 0.4 else int

    def sketch(leaves: int, bounds: list[tuple[int, int]]) -> Sketch:
        wide = [j for j, (low, high) in enumerate(bounds) if high - low > 1]
        if leaves == 1 or not wide:
            return [as_value(rng.integers(6))] * int(rng.integers(1, 9))
        j = int(rng.choice(wide))
        low, high = bounds[j]
        threshold = int(rng.integers(low + 1, high))
        on_left = int(rng.choice([1, leaves - 1]) if chain else rng.integers(1, leaves))
        left = sketch(on_left, [*bounds[:j], (low, threshold), *bounds[j + 1 :]])
        right = sketch(leaves - on_left, [*bounds[:j], (threshold, high), *bounds[j + 1 :]])
        return j, threshold, left, right

    return tree_from(sketch(leaves, [(LOW, HIGH)] * FEATURES))


def is_leaf(node: dict) -> bool:
    return "left" not in node


def root_assumed_to_split(answer: Callable) -> Mistake:
    def variant(tree: dict, *rest: Any) -> Any:
        if is_leaf(tree):
            raise KeyError("left")
        return answer(tree, *rest)

    return Mistake(
        "root-assumed-to-split",
        "When the whole tree is one leaf, you look up a key that it does not have. Ask whether "
        "the root is a leaf before you read its split or its children.",
        variant,
    )


def threshold_0_is_a_leaf(answer: Callable) -> Mistake:
    return Mistake(
        "threshold-0-is-a-leaf",
        "You stop at any node whose threshold is 0. Do you test it for truth? Python counts 0 as "
        "false, so ask whether the key is there.",
        partial(answer, stops=lambda node: not node.get("threshold")),
    )


LONE_LEAF = tree_from([2, 2, 1])
STUMP = tree_from((0, 2, [0, 0], [1, 1, 1]))
LEANS_RIGHT = tree_from((0, 2, [0, 0, 0, 0], (1, 5, [1, 1, 1], [2, 2])))
LEANS_LEFT = tree_from((1, 3, (0, 6, [1.0], [4.0]), [7.0, 7.0]))
BALANCED = tree_from((1, 4, (0, 1, [0], [1]), (2, 7, [1], [0])))
FINE_CUTS = tree_from((0, -2.45, [0], (1, 0.000125, [1], [2])))
ZIGZAG = tree_from((0, 1, [0], (0, 9, (0, 4, [1], [2]), [3])))
EQUAL_LEAVES = tree_from((0, 2, [1, 1, 0], [1, 1, 2]))
"""The two leaves are equal as dicts."""
EQUAL_BRANCHES = tree_from((0, 2, (1, 0, [0], [1]), (1, 0, [0], [1])))
