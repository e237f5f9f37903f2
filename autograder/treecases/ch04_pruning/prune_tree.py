import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec
from treeref.functions.pruning import prune_tree, pruning_path, subtree_cost

from treecases.ch04_pruning.shared_mistakes import children_discarded, one_level_only
from treecases.ch04_pruning.trees import (
    BUSHY,
    EXAMPLE,
    HIDDEN_GAIN,
    SIDES,
    SMALL,
    TWINS,
    ZERO_CUT,
    Node,
    as_leaf,
    children,
    is_binary_fraction,
    is_exact,
    is_twig,
    leaves,
    link_alpha,
    overwritten,
    random_tree,
    tree,
    unweighted,
)


def prune(
    root: Node,
    alpha: float,
    rival: Callable = lambda before, after: after,
    considered: Callable = lambda before, after, root: True,
    cuts: Callable = operator.le,
    in_place: bool = False,
    survivor: Callable = lambda before, after: after,
    **link: Any,
) -> Node:
    """A right answer, whose switches see a node before and after its children are pruned."""

    def visit(node: Node) -> Node:
        if "left" not in node:
            return node
        kept = node | {side: visit(node[side]) for side in SIDES}
        is_dear = cuts(link_alpha(rival(node, kept), root["n"], **link), alpha)
        return as_leaf(node) if is_dear and considered(node, kept, root) else survivor(node, kept)

    return overwritten(root, visit(root)) if in_place else visit(root)


top_down = partial(prune, rival=lambda before, _: before)
own_gain = partial(prune, below=children)
twig_by_twig = partial(prune, considered=lambda _, after, __: is_twig(after))


def between_steps(subtle: bool, rng: np.random.Generator) -> Case | None:
    """`subtle` cases are those that a simpler rule for pruning gets wrong."""
    root, alpha = random_tree(rng), int(rng.integers(1, 32)) / 8
    if alpha in dict(pruning_path(root)):
        return None
    right = prune(root, alpha)
    fooled = any(rule(root, alpha) != right for rule in (top_down, own_gain, twig_by_twig))
    return Case(root, alpha) if fooled == subtle else None


def on_a_step(rng: np.random.Generator) -> Case:
    root = random_tree(rng, halves=True, least_gain=0)
    return Case(root, float(rng.choice([alpha for alpha, _ in pruning_path(root)])))


def why(answer: Node, root: Node, alpha: float) -> str:
    return (
        f"The expected tree has size {len(leaves(answer))} and costs "
        f"{subtree_cost(answer, root['n'], alpha):g} at this alpha. No subtree costs less, and no "
        "smaller one costs as little."
    )


_TREE = Comparator("tree")
_SAME_LABEL = {
    "value": 0,
    "n": 8,
    "impurity": 0.375,
    "feature": 0,
    "threshold": 0.5,
    "left": {"value": 0, "n": 4, "impurity": 0.0},
    "right": {"value": 0, "n": 4, "impurity": 0.5},
}
"""Both leaves predict 0, yet the split lowers the cost from 3/8 to 1/4."""

SPEC = Spec(
    reference=prune_tree,
    summary="Cut a tree back to its cheapest subtree at a given price per leaf.",
    section="4.3 The price of a leaf",
    contract=r"""
        `alpha` is a float, 0 or more. Of all the trees that can be made by turning inner nodes of
        `tree` into leaves, return the one with the lowest $R(T) + \alpha\,|T|$, and the smallest if
        several tie. So at 0, a branch that gains nothing is cut. A new leaf keeps its `value`, `n`
        and `impurity`, and loses its other four keys. Do not change `tree`. The graded costs are
        exact in binary, so you need no tolerance.
        """,
    example=Case(
        EXAMPLE,
        3.0,
        why="As a leaf the right child costs 2.5 + 3, and with its split 0.5 + 6, so it is cut. "
        "The root then costs 18.5 + 3 as a leaf and 2.5 + 6 with its split, so that stays.",
    ),
    conventions=["The tree format", "Pruning"],
    hints=[
        "At each node there are two choices: be a leaf, or keep the split with the best that each "
        "child can do. Which must you know first?",
        "Prune both children, and put them in a new dict with this node's split. Compare its "
        "`subtree_cost` with that of the node as a leaf, and prefer the leaf on a tie. Use an "
        "inner helper, so that `N` stays the root's.",
    ],
    groups=[
        Group(
            "core",
            3,
            "A branch is cut when its leaves cost more than they save.",
            partial(between_steps, False),
            [
                Case(SMALL, 0.5),
                Case(SMALL, 1.5),
                Case(SMALL, 6.0),
                Case(ZERO_CUT, 1.0),
                Case(ZERO_CUT, 3.0),
                Case(tree((4, 3)), 1.0),
                Case(_SAME_LABEL, 0.0625),
            ],
            compare=_TREE,
        ),
        Group(
            "lookahead",
            2,
            "A node is compared with the best pruning of all that lies below it.",
            partial(between_steps, True),
            [
                Case(HIDDEN_GAIN, 2.0),
                Case(HIDDEN_GAIN, 3.0),
                Case(SMALL, 4.0),
                Case(TWINS, 3.0),
                Case(BUSHY, 3.5),
            ],
            count=6,
            compare=_TREE,
        ),
        Group(
            "ties",
            1,
            "When a branch costs exactly what a leaf would, it is cut.",
            on_a_step,
            [
                Case(SMALL, 1.0),
                Case(TWINS, 1.0),
                Case(tree((3, (2, 3), (2, 3))), 0.0),
                Case(
                    SMALL, 1 - 2**-10, why="The right branch is cheaper than a leaf, if only just."
                ),
            ],
            count=6,
            compare=_TREE,
        ),
    ],
    mistakes=[
        Mistake(
            "unpruned-branch-compared",
            "You compare a node with the cost of its subtree as it was grown. Is a node judged "
            "before its children, or does a child that was cut still report its branch's cost? "
            "Use the cost of what is left after pruning.",
            top_down,
        ),
        Mistake(
            "own-split-only",
            "You cut a node whose own split gains too little, though the splits below it may more "
            "than pay for it. Is each child costed as a leaf, even when it keeps its branch?",
            own_gain,
        ),
        Mistake(
            "bottom-links-only",
            "You cut a node only once its children are both leaves, as also happens if a branch "
            "pays `alpha` just once. A whole branch can cost too much even when its last split, "
            "taken alone, is worth the price.",
            twig_by_twig,
        ),
        Mistake(
            "tie-keeps-split",
            "When a leaf and a branch cost the same, you keep the branch. The smaller tree should "
            "win.",
            partial(prune, cuts=operator.lt),
        ),
        Mistake(
            "share-of-the-subtree",
            "You measure each node's costs against its own rows. Does your recursion take `N` "
            "again from each child? It must stay the number of rows at the root.",
            partial(prune, rows=lambda node, _: node["n"]),
        ),
        Mistake(
            "counts-for-shares",
            "You prune as if `alpha` were `N` times smaller. Do you weight each impurity by a "
            "number of rows, and not divide by `N`?",
            partial(prune, rows=lambda *_: 1),
        ),
        Mistake(
            "unweighted-leaves",
            "You compare the impurities as they are. Weight each by its node's share of the rows.",
            partial(prune, loss=unweighted),
        ),
        Mistake(
            "new-leaf-is-free",
            "You prune as if a branch had one more leaf to pay for. Is `alpha` also charged for "
            "the leaf that would replace it?",
            partial(prune, removed=lambda size: size),
        ),
        Mistake(
            "root-never-cut",
            "You never turn the root into a leaf. At a high enough price, that is the cheapest "
            "tree.",
            partial(prune, considered=lambda before, _, root: before is not root),
        ),
        Mistake(
            "price-per-node",
            "You prune as if `alpha` were twice as high. Do you charge it for inner nodes too? "
            "Only leaves have a price.",
            partial(prune, removed=lambda size: 2 * (size - 1)),
        ),
        Mistake(
            "own-cost-unweighted",
            "You weight the leaves of a branch by their shares of the rows, but not the leaf that "
            "would replace them.",
            partial(prune, own_loss=unweighted),
            paired=False,
        ),
        one_level_only(prune),
        children_discarded(prune),
        Mistake(
            "prunes-in-place",
            "You prune the caller's tree, and the full tree is needed for the next alpha. Build "
            "new dicts as you go.",
            partial(prune, in_place=True),
        ),
    ],
    fair=lambda root, alpha: is_exact(root) and is_binary_fraction(alpha),
    why=why,
    picture="tree",
)
