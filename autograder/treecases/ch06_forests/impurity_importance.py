import operator
from collections.abc import Callable, Mapping
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.forests import impurity_importance
from treeref.tree import preorder

from treecases.ch03_cart.growing import right_tree


def leaf(n: int, impurity: float) -> dict:
    return {"value": 0, "n": n, "impurity": impurity}


def split(feature: int, impurity: float, left: dict, right: dict) -> dict:
    node = leaf(left["n"] + right["n"], impurity)
    return node | {"feature": feature, "threshold": 0.5, "left": left, "right": right}


def made_up(rng: np.random.Generator, d: int, splits: int) -> dict:
    """Every split removes a whole unit of impurity or more, so no total is near zero."""
    if not splits:
        n = int(rng.integers(1, 7))
        return leaf(n, float(rng.integers(4) * (n > 1)))
    below = int(rng.integers(splits))
    left, right = made_up(rng, d, below), made_up(rng, d, splits - 1 - below)
    mixed = np.average([left["impurity"], right["impurity"]], weights=[left["n"], right["n"]])
    return split(int(rng.integers(d)), float(np.ceil(mixed) + rng.integers(1, 5)), left, right)


def seeded(rng: np.random.Generator, sizes: list[int]) -> Case:
    d = int(rng.integers(2, 5))
    return Case([made_up(rng, d, int(size)) for size in rng.permutation(sizes)], d)


def example_forest() -> list[dict]:
    """Two trees of the same rows. The second one's sample holds only targets of 0."""
    X = np.repeat([[0.0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]], 2, axis=0)
    y = np.repeat([0.0, 0, 2, 6], 2)
    samples = np.arange(8), np.arange(8) // 2
    return [right_tree("variance", X[rows], y[rows], None, 2, 1) for rows in samples]


def removed(node: Mapping) -> float:
    return node["n"] * node["impurity"] - sum(
        node[side]["n"] * node[side]["impurity"] for side in ("left", "right")
    )


def totals(
    tree: dict,
    d: int,
    credit: Callable = removed,
    visited: Callable = preorder,
    add: Callable = operator.add,
) -> np.ndarray:
    sums = np.zeros(d)
    for node in visited(tree):
        if "left" in node:
            sums[node["feature"]] = add(sums[node["feature"]], credit(node))
    return sums


def why(_: np.ndarray, trees: list[dict], d: int) -> str:
    sums = [totals(tree, d).tolist() for tree in trees]
    return f"Tree by tree, the rows times impurity that each feature removes are {sums}."


def shares(values: np.ndarray, whole: Callable = np.sum, guarded: bool = True) -> np.ndarray:
    return values / whole(values) if values.any() or not guarded else values


def importance(
    trees: list[dict],
    d: int,
    counted: Callable = lambda tree: "left" in tree,
    whole: Callable = np.sum,
    guarded: bool = True,
    read: Callable = list,
    pool: Callable = lambda rows: np.mean(rows, axis=0),
    if_none: Callable = np.zeros,
    carried: Callable = list,
    **switches: Any,
) -> list[float]:
    """A right answer, with a place for each thing that people get wrong."""
    sums = carried([totals(tree, d, **switches) for tree in read(trees) if counted(tree)])
    rows = [shares(one, whole, guarded) for one in sums]
    return np.asarray(pool(rows) if rows else if_none(d)).tolist()


def unweighted_gain(node: Mapping) -> float:
    return node["impurity"] - left_behind(node)


def unscaled(_: np.ndarray) -> float:
    return 1.0


def left_behind(node: Mapping) -> float:
    return node["left"]["impurity"] + node["right"]["impurity"]


def children_first(node: dict) -> list[dict]:
    if "left" not in node:
        return []
    return [*children_first(node["left"]), *children_first(node["right"]), node]


def reached(node: dict, sides: tuple = ("left", "right"), is_split: Callable = bool) -> list[dict]:
    if "left" not in node or not is_split(node):
        return []
    return [node, *(below for side in sides for below in reached(node[side], sides, is_split))]


def truthy_feature(node: dict) -> bool:
    return bool(node.get("feature"))


def slight(impurity: float) -> Case:
    """A total so small that a guard of 1e-8 against 0 shows, though one of 1e-9 does not."""
    tree = split(0, 3 * impurity, leaf(4, 0.0), split(1, impurity, leaf(2, 0.0), leaf(2, 0.0)))
    return Case([tree], 2, exact=True, why="The shares sum to 1, however small the credits are.")


STUMP = split(1, 3.0, leaf(2, 1.0), leaf(2, 0.0))
TWO_SPLITS = split(0, 4.0, leaf(4, 0.0), split(1, 2.0, leaf(2, 0.0), leaf(2, 0.0)))

SPEC = Spec(
    reference=impurity_importance,
    summary="Share out a forest's reduction in impurity among its features.",
    section="6.7 Impurity importance",
    contract="""
        `trees` is a list of one or more trees in the course's format, and `n_features` an integer.
        A split earns its feature the credit $n H - n_L H_L - n_R H_R$, from the `n` and `impurity`
        of the node and its two children; here that is always positive. Add up each feature's
        credit within a tree, and scale that tree's totals to sum to 1. Return an array of
        `n_features` floats, the mean of those shares over the trees. A tree that is a lone leaf is
        left out of the mean, and if every tree is one, return zeros.
        """,
    example=Case(
        example_forest(),
        3,
        why="In the first tree, feature 0 earns 48 − 0 − 16 = 32, feature 1 earns 16, and "
        "feature 2 is never used. The second tree is a lone leaf, and is left out.",
    ),
    conventions=["The tree format"],
    hints=[
        "Start with one tree. A leaf gives every feature nothing. What does an inner node give, "
        "in terms of its two subtrees?",
        "Write a recursive helper that returns an array of credits: the sum of the children's "
        "arrays, with this split's credit added at its feature. For each tree that has a split, "
        "divide its array by its sum. Then average those arrays.",
    ],
    groups=[
        Group(
            "core",
            2,
            "In one tree, a feature's importance is its share of the credit of all the splits.",
            lambda rng: seeded(rng, [int(rng.integers(2, 5))]),
            [
                Case([TWO_SPLITS], 2),
                Case([TWO_SPLITS | {"threshold": 0.0}], 2),
                Case([TWO_SPLITS | {"right": TWO_SPLITS["right"] | {"threshold": 0.0}}], 2),
            ],
        ),
        Group(
            "forest",
            2,
            "Each tree's credits are scaled to sum to 1 before the trees are averaged.",
            lambda rng: seeded(rng, rng.integers(1, 4, rng.integers(2, 4)).tolist()),
            [Case([TWO_SPLITS, STUMP], 3), Case([STUMP, STUMP, TWO_SPLITS], 2)],
            count=5,
        ),
        Group(
            "lone leaves",
            1,
            "A tree with no split is left out, and a forest of such trees gives zeros.",
            lambda rng: seeded(rng, [0, int(rng.integers(1, 4))]),
            [
                Case([leaf(5, 0.0)], 2),
                Case([leaf(4, 1.0), STUMP], 2),
                Case([leaf(1, 0.0), leaf(3, 2.0)], 3),
                slight(2**-9),
                slight(2**-8),
            ],
            count=3,
        ),
    ],
    mistakes=[
        Mistake(
            "gain-not-weighted-by-rows",
            "Your credits do not grow with a node's size, so a split of two rows can count as much "
            "as the root's. Each should be the fall in impurity times the number of rows at its "
            "node.",
            partial(importance, credit=lambda node: removed(node) / node["n"]),
        ),
        Mistake(
            "no-rows-in-the-credit",
            "You subtract the children's impurities from the node's as they are. Multiply each of "
            "the three by its own number of rows.",
            partial(importance, credit=unweighted_gain),
        ),
        Mistake(
            "counts-splits",
            "You count how often each feature is used. A split earns the impurity that it removes.",
            partial(importance, credit=lambda node: 1),
        ),
        Mistake(
            "children-not-subtracted",
            "A split is credited with all of its node's impurity. Subtract what remains in the "
            "children.",
            partial(importance, credit=lambda node: node["n"] * node["impurity"]),
        ),
        Mistake(
            "overwrites-credit",
            "When a tree uses a feature twice, one split's credit replaces the other's. Add them.",
            partial(importance, add=lambda _, credit: credit),
        ),
        Mistake(
            "root-split-only",
            "Only the root's split earns any credit. Visit both children, and keep what they earn.",
            partial(importance, visited=lambda tree: [tree]),
        ),
        Mistake(
            "not-scaled",
            "You use the raw credits. Scale each tree's to sum to 1.",
            partial(importance, whole=unscaled),
        ),
        Mistake(
            "scales-after-pooling",
            "You add up all the trees and scale once, so a tree with more impurity to remove has "
            "more say. Scale each tree first.",
            partial(importance, whole=unscaled, pool=lambda rows: shares(np.sum(rows, axis=0))),
        ),
        Mistake(
            "sums-the-trees",
            "You add the trees' shares, so they sum to the number of trees with a split. Take "
            "their mean.",
            partial(importance, pool=partial(np.sum, axis=0)),
        ),
        Mistake(
            "last-tree-only",
            "Only the last tree with a split counts. Average the shares of all such trees.",
            partial(importance, pool=lambda rows: rows[-1]),
        ),
        Mistake(
            "credit-carried-over",
            "Each tree's credits include those of the trees before it. Start every tree from "
            "zeros.",
            partial(importance, carried=lambda rows: np.cumsum(rows, axis=0)),
        ),
        Mistake(
            "lone-leaves-counted",
            "A tree with no split counts in your mean as a row of zeros, so the importances sum "
            "to less than 1. Leave it out.",
            partial(importance, counted=bool),
        ),
        Mistake(
            "divides-by-zero",
            "You get NaN when a tree is a lone leaf. Do you divide by its total credit, which is "
            "0? Leave that tree out.",
            partial(importance, counted=bool, guarded=False),
        ),
        Mistake(
            "mean-of-no-trees",
            "When every tree is a lone leaf, you return NaN. Do you take the mean of nothing? "
            "Return zeros.",
            partial(importance, if_none=lambda _: np.nan),
        ),
        Mistake(
            "divides-by-no-trees",
            "When every tree is a lone leaf, you return NaNs. Do you divide 0 by 0? Return zeros.",
            partial(importance, if_none=lambda d: np.full(d, np.nan)),
        ),
        Mistake(
            "scaled-by-the-largest",
            "You divide a tree's credits by the largest. Divide by their sum.",
            partial(importance, whole=np.max),
        ),
        Mistake(
            "feature-0-is-a-leaf",
            "You treat a split on feature 0 as a leaf. Do you use the feature as a condition, "
            "where 0 is false? Test whether the node has children.",
            partial(
                importance,
                counted=truthy_feature,
                visited=partial(reached, is_split=truthy_feature),
            ),
        ),
        Mistake(
            "left-subtrees-only",
            "Splits in a right subtree earn nothing. Visit both children, and keep what they earn.",
            partial(importance, visited=partial(reached, sides=("left",))),
            paired=False,
        ),
        Mistake(
            "parent-overwrites-credit",
            "When a tree uses a feature twice, only one of the splits keeps its credit. Add them.",
            partial(importance, visited=children_first, add=lambda _, credit: credit),
            paired=False,
        ),
        Mistake(
            "children-averaged",
            "You subtract the plain mean of the children's impurities. Weight each by its own "
            "number of rows.",
            partial(
                importance,
                credit=lambda node: node["n"] * (node["impurity"] - left_behind(node) / 2),
            ),
        ),
        Mistake(
            "children-weighted-as-parent",
            "You multiply all three impurities by the node's number of rows. Each child has its "
            "own.",
            partial(importance, credit=lambda node: node["n"] * unweighted_gain(node)),
            paired=False,
        ),
        Mistake(
            "stops-at-lone-leaf",
            "The trees after a lone leaf do not count. Skip that tree and go on, with `continue` "
            "and not `break` or `return`.",
            partial(importance, read=partial(takewhile, lambda tree: "left" in tree)),
            paired=False,
        ),
        Mistake(
            "first-tree-only",
            "Only the first tree with a split counts. Is the `return` inside the loop?",
            partial(importance, pool=lambda rows: rows[0]),
            paired=False,
        ),
        Mistake(
            "equal-shares-for-no-splits",
            "When every tree is a lone leaf, you give the features equal shares. Return zeros.",
            partial(importance, if_none=lambda d: np.full(d, 1 / d)),
            paired=False,
        ),
        Mistake(
            "credits-truncated",
            "Your credits lose their fractions, as they do in an array of integers, so a small "
            "total becomes 0. Keep them as floats.",
            partial(importance, add=lambda total, credit: int(total + credit), guarded=False),
            paired=False,
        ),
    ],
    fair=lambda trees, _: all(
        removed(node) >= 1 for tree in trees for node in preorder(tree) if "left" in node
    ),
    why=why,
)
