from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.pruning import subtree_cost
from treeref.tree import preorder

from treecases.ch04_pruning.trees import (
    EXAMPLE,
    SMALL,
    ZERO_CUT,
    Node,
    children,
    leaves,
    links,
    random_tree,
    tree,
)


def why(answer: float, node: Node, N: int, alpha: float) -> str:
    terms = [f"{leaf['n']}/{N} × {leaf['impurity']:g}" for leaf in leaves(node)]
    return f"The cost is {' + '.join(terms)} + {alpha:g} × {len(terms)} = {answer:g}."


def total(
    node: Node,
    N: int,
    alpha: float,
    charged: Callable = leaves,
    weight: Callable = lambda one, node, N: one["n"] / N,
    size: Callable = lambda node, N: len(leaves(node)),
) -> float:
    """A right answer, with a place for each thing that people get wrong."""
    cost = sum(weight(one, node, N) * one["impurity"] for one in charged(node))
    return cost + alpha * size(node, N)


def share_of_parent(one: Node, node: Node, N: int) -> float:
    parents = (t["n"] for t, _ in links(node) if one is t["left"] or one is t["right"])
    return one["n"] / next(parents, N)


def one_level(node: Node) -> list[Node]:
    return children(node) if "left" in node else [node]


def with_price(rng: np.random.Generator) -> Case:
    return Case(random_tree(rng), 16, int(rng.integers(1, 30)) / 10)


SPEC = Spec(
    reference=subtree_cost,
    summary="Add up a subtree's leaf costs and the price of its leaves.",
    section="4.3 The price of a leaf",
    contract=r"""
        `node` is any node of a tree, perhaps a leaf, and `N` is the number of rows at that tree's
        root. `alpha` is a float, 0 or more. Each leaf at or below `node` costs its `impurity` times
        its share of all `N` rows, plus `alpha`. Return the total, $R(T_t) + \alpha\,|T_t|$.
        """,
    example=Case(
        EXAMPLE["right"],
        8,
        0.5,
        why="This is one branch of a tree grown on 8 rows. Its leaves cost 2/8 × 1 each, which "
        "is 0.5 together, and the price of two leaves is 1.",
    ),
    conventions=["The tree format", "Pruning"],
    hints=[
        "What does a lone leaf cost? How does an inner node's total follow from its children's?",
        "At a leaf, return its weighted impurity plus the price of one leaf. At an inner node, add "
        "what the two children return, handing both the same `N`.",
    ],
    groups=[
        Group(
            "core",
            1,
            "A tree's cost is the sum of its leaves' impurities, each times its share of the rows.",
            lambda rng: Case(random_tree(rng), 16, 0.0),
            [Case(SMALL, 16, 0.0), Case(ZERO_CUT, 16, 0.0), Case(tree((4, 3)), 4, 0.0)],
        ),
        Group(
            "price",
            1,
            "Each leaf adds `alpha` to the cost.",
            with_price,
            [
                Case(SMALL, 16, 0.5),
                Case(tree((4, 3)), 4, 2.0),
                Case(tree((4, 0)), 8, 0.5),
                Case(tree((2, (2, 0), (2, 0))), 16, 1.0),
            ],
        ),
        Group(
            "subtrees",
            1,
            "A leaf's share is of all `N` rows, and not of the rows at `node`.",
            lambda rng: Case(random_tree(rng), int(rng.choice([20, 40, 100])), 0.0),
            [Case(SMALL["right"], 16, 0.0), Case(tree((4, 3)), 10, 0.0)],
        ),
    ],
    mistakes=[
        Mistake(
            "unweighted-leaves",
            "You add the leaves' impurities as they are. Weight each by its share of the rows.",
            partial(total, weight=lambda *_: 1),
        ),
        Mistake(
            "share-of-the-subtree",
            "You divide by the rows at `node`. Divide by `N`, so that costs from different parts "
            "of the tree can be added and compared.",
            partial(total, weight=lambda one, node, _: one["n"] / node["n"]),
        ),
        Mistake(
            "share-of-the-parent",
            "You divide a leaf's rows by its parent's. Hand the same `N` down to every node.",
            partial(total, weight=share_of_parent),
        ),
        Mistake(
            "counts-for-shares",
            "You weight each leaf by its number of rows. Divide that by `N`.",
            partial(total, weight=lambda one, *_: one["n"]),
        ),
        Mistake(
            "own-impurity",
            "You use the impurity of `node` itself, as if it were a leaf. Add up the costs of the "
            "leaves below it.",
            partial(total, charged=lambda node: [node]),
        ),
        Mistake(
            "inner-nodes-charged",
            "You add the impurity of inner nodes too, which counts their rows again. Only leaves "
            "have a cost.",
            partial(total, charged=preorder),
        ),
        Mistake(
            "price-per-node",
            "You charge `alpha` for every node. It is the price of a leaf.",
            partial(total, size=lambda node, _: len(preorder(node))),
        ),
        Mistake(
            "price-weighted-too",
            "You multiply `alpha` by the leaf's share of the rows. Weight only the impurity: every "
            "leaf has the same price, however few rows it holds.",
            partial(total, size=lambda node, N: node["n"] / N),
        ),
        Mistake(
            "price-per-split",
            "Your total is one `alpha` short. Do you charge it for each split? Each leaf must pay "
            "it.",
            partial(total, size=lambda node, _: len(leaves(node)) - 1),
        ),
        Mistake(
            "price-paid-once",
            "You add `alpha` once, however many leaves there are. Each leaf must pay it.",
            partial(total, size=lambda *_: 1),
        ),
        Mistake(
            "price-left-out",
            "`alpha` plays no part in your total. Add it once for each leaf.",
            partial(total, size=lambda *_: 0),
        ),
        Mistake(
            "price-subtracted",
            "You subtract the price of the leaves. It is a cost, so add it.",
            partial(total, size=lambda node, _: -len(leaves(node))),
        ),
        Mistake(
            "price-divided-by-rows",
            "You divide the price of the leaves by `N`. Divide only the rows by it.",
            partial(total, size=lambda node, N: len(leaves(node)) / N),
        ),
        Mistake(
            "price-not-handed-down",
            "`alpha` counts only when `node` is itself a leaf. Is it passed on to the recursive "
            "calls?",
            partial(total, size=lambda node, _: "left" not in node),
        ),
        Mistake(
            "pure-leaves-are-free",
            "A leaf of impurity 0 costs nothing in your total. It must still pay `alpha`.",
            partial(total, size=lambda node, _: sum(one["impurity"] > 0 for one in leaves(node))),
        ),
        Mistake(
            "leaves-averaged",
            "You average the leaves' impurities equally. Weight each by its share of the rows.",
            partial(total, weight=lambda one, node, _: 1 / len(leaves(node))),
            paired=False,
        ),
        Mistake(
            "shares-truncated",
            "Your shares are rounded down to whole numbers, so nearly all are 0. Do you divide "
            "with `//`? Use `/`.",
            partial(total, weight=lambda one, _, N: one["n"] // N),
            paired=False,
        ),
        Mistake(
            "children-taken-for-leaves",
            "You cost the two children of `node` as if they were leaves. Go on down to the leaves "
            "below them.",
            partial(total, charged=one_level, size=lambda node, _: len(one_level(node))),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
