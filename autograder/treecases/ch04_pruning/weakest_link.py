from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.pruning import weakest_link

from treecases.ch04_pruning.trees import (
    BUSHY,
    EXAMPLE,
    HIDDEN_GAIN,
    SMALL,
    Node,
    children,
    is_twig,
    leaves,
    link_alpha,
    links,
    random_tree,
    tree,
    unweighted,
)
from treecases.fairness import clear_minimum

Link = tuple[float, list[str]]


def search(
    root: Node,
    considered: Callable = lambda node, path: True,
    choose: Callable = min,
    turns: Callable = list,
    pair: Callable = tuple,
    **link: Any,
) -> Link:
    """A right answer, with a place for each thing that people get wrong."""
    found = [(link_alpha(t, root["n"], **link), p) for t, p in links(root) if considered(t, p)]
    if not found:
        raise Anything
    alpha, path = choose(found)
    return pair((alpha, turns(path)))


twigs_only = partial(search, considered=lambda node, _: is_twig(node))


def generate(at_twig: bool, rng: np.random.Generator) -> Case | None:
    root = random_tree(rng)
    return Case(root) if (search(root) == twigs_only(root)) == at_twig else None


def why(_: Link, root: Node) -> str:
    alphas = (f"{link_alpha(node, root['n']):.4g} at {path}" for node, path in links(root))
    return f"The links' alphas are {', '.join(alphas)}."


SPEC = Spec(
    reference=weakest_link,
    summary="Find the inner node whose subtree does least for each extra leaf.",
    section="4.4 The weakest link",
    contract=r"""
        `tree` has at least one split. Every inner node $t$, the root included, has
        $\alpha_t = (R(t) - R(T_t)) / (|T_t| - 1)$, where costs are shares of the rows at the root
        of `tree`. Return `(alpha, path)` for the node of lowest $\alpha_t$. `path` is the list of
        turns, `"left"` or `"right"`, from the root to that node, and is empty for the root itself.
        Ties are not graded: return any of the tied nodes.
        """,
    example=Case(
        EXAMPLE,
        why="The right child has R(t) = 4/8 × 5 = 2.5 and leaves that cost 0.5, so its alpha is "
        "(2.5 − 0.5) / 1 = 2. The root's is (18.5 − 0.5) / 2 = 9.",
    ),
    conventions=["Pruning"],
    hints=[
        "For one node you need three numbers: its own cost as a leaf, the cost of its leaves, and "
        "how many there are. Which of them can `subtree_cost` give you?",
        "Write a recursive helper that takes a node and the path to it, and records an alpha and a "
        "path for each inner node. Give each child a new list, and keep `N` that of the root. Then "
        "take the record of lowest alpha.",
    ],
    groups=[
        Group(
            "core",
            3,
            "The weakest link is the inner node with the lowest rise in cost per leaf removed.",
            partial(generate, True),
            [
                Case(SMALL),
                Case(tree((5, (4, 1), (12, 3)))),
                Case(tree((20, (9, (4, 1), (3, (2, 1), (2, 3))), (8, 2)))),
                Case(tree((20, (8, 2), (9, (3, (2, 1), (2, 3)), (4, 1))))),
                Case(tree((8, (8, 1), (3, (4, 2), (4, 4))))),
                Case(tree((8, (3, (4, 3), (4, 3)), (5, (4, 2), (4, 4))))),
            ],
        ),
        Group(
            "branches",
            2,
            "The weakest link may be high in the tree, with several leaves below it.",
            partial(generate, False),
            [
                Case(HIDDEN_GAIN),
                Case(BUSHY),
                Case(tree((30, (8, 1), (9, (8, (2, 0), (2, 0)), (4, 8))))),
                Case(tree((30, (8, 1), (9, (8, (2, 0), (2, 0)), (8, (2, 0), (2, 0)))))),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "divides-by-leaves",
            "You divide by the number of leaves. Cutting a link leaves one leaf behind, so it "
            "removes one fewer than that.",
            partial(search, removed=lambda size: size),
        ),
        Mistake(
            "own-split-only",
            "You compare a node with its two children. Compare it with all the leaves below it.",
            partial(search, below=children),
        ),
        Mistake(
            "children-costed-as-leaves",
            "You count the leaves below a node, but add up the costs of its two children. R(T_t) "
            "is the cost of all those leaves.",
            partial(search, below=children, counted=leaves),
            paired=False,
        ),
        Mistake(
            "share-of-the-subtree",
            "You measure each node's costs against its own rows. `N` must be the number of rows at "
            "the root, however deep the node is.",
            partial(search, rows=lambda node, _: node["n"]),
        ),
        Mistake(
            "counts-for-shares",
            "You weight each impurity by a number of rows. Divide that by the rows at the root.",
            partial(search, rows=lambda *_: 1),
        ),
        Mistake(
            "unweighted-impurities",
            "You use the impurities as they are. Weight each by its node's share of the rows.",
            partial(search, loss=unweighted),
        ),
        Mistake(
            "own-cost-unweighted",
            "You weight the leaves by their shares of the rows, but not the node itself. R(t) is "
            "its impurity times its share.",
            partial(search, own_loss=unweighted),
        ),
        Mistake(
            "root-left-out",
            "You choose another link even when the root is the weakest. The root is a link too, "
            "and its path is empty.",
            partial(search, considered=lambda _, path: path),
        ),
        Mistake(
            "root-only",
            "You always return the root. Every inner node below it must be able to win too.",
            partial(search, considered=lambda _, path: not path),
        ),
        Mistake(
            "bottom-links-only",
            "You only ever choose a node whose children are both leaves. Are the other inner "
            "nodes left out, or is their rise in cost not divided by the number of leaves that "
            "would go?",
            twigs_only,
        ),
        Mistake(
            "strongest-link",
            "You return the link of highest alpha. The weakest has the lowest.",
            partial(search, choose=max),
        ),
        Mistake(
            "path-reversed",
            "Your path runs from the node up to the root. List the turns from the root down.",
            partial(search, turns=lambda path: path[::-1]),
        ),
        Mistake(
            "path-always-empty",
            "Your path is empty wherever the link is. Add each turn as you go down, and give each "
            "child a list of its own.",
            partial(search, turns=lambda _: []),
        ),
        Mistake(
            "path-first",
            "You return the path and then the alpha. The alpha must come first.",
            partial(search, pair=lambda pair: pair[::-1]),
        ),
        Mistake(
            "divides-by-nodes",
            "Your alphas are half the expected ones. Do you count every node that a cut removes? "
            "Count the leaves, and subtract 1.",
            partial(search, removed=lambda size: 2 * (size - 1)),
            paired=False,
        ),
        Mistake(
            "leaves-unweighted",
            "You weight the node by its share of the rows, but not the leaves below it. Each leaf "
            "has its share too.",
            partial(search, loss=unweighted, own_loss=lambda node, _: node["n"] * node["impurity"]),
            paired=False,
        ),
        Mistake(
            "rise-reversed",
            "Your alphas have the wrong sign. Is a subtraction reversed? Divide R(t) − R(T_t) by "
            "the number of leaves less 1.",
            partial(search, removed=lambda size: 1 - size),
            paired=False,
        ),
        Mistake(
            "left-side-only",
            "You never choose a link in a right branch. Search both sides of every node.",
            partial(search, considered=lambda _, path: "right" not in path),
            paired=False,
        ),
    ],
    fair=lambda root: clear_minimum([link_alpha(node, root["n"]) for node, _ in links(root)]),
    why=why,
)
