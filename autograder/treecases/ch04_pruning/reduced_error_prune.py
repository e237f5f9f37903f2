import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec, no_choices
from treeref.functions.pruning import reduced_error_prune
from treeref.tree import preorder

from treecases.ch03_cart.growing import right_tree
from treecases.ch04_pruning.shared_mistakes import children_discarded, one_level_only
from treecases.ch04_pruning.trees import SIDES, Node, as_leaf, is_twig, leaves, overwritten


def grown(X: np.ndarray, y: np.ndarray) -> Node:
    root = right_tree("gini", X.astype(float), np.array(y), 3, 2, 1)
    for node in preorder(root):
        node.update(impurity=round(node["impurity"], 2))  # type: ignore[attr-defined]
    return root


def case(training: list[int], x: list[float], y: list[int], why: str = "") -> Case:
    """The tree is grown on the labels `training`, at x = 0, 1, 2 and so on."""
    root = grown(np.arange(len(training))[:, None], np.array(training))
    return Case(root, np.array(x, dtype=float)[:, None], np.array(y), why=why)


def wrong(node: Node, X: np.ndarray, y: np.ndarray, goes_left: Callable = operator.le) -> int:
    if "left" not in node:
        return int((y != node["value"]).sum())
    left = goes_left(X[:, node["feature"]], node["threshold"])
    sides = (("left", left), ("right", ~left))
    return sum(wrong(node[side], X[rows], y[rows], goes_left) for side, rows in sides)


def prune(
    node: Node,
    X: np.ndarray,
    y: np.ndarray,
    cuts: Callable = lambda as_leaf, as_split, y: as_leaf <= as_split,
    rival: Callable = lambda before, after: after,
    leaf: Callable = lambda node, y: as_leaf(node),
    goes_left: Callable = operator.le,
    reaching: Callable = lambda rows: rows,
    judged: Callable | None = None,
    considered: Callable = lambda before, after, depth: True,
    survivor: Callable = lambda before, after: after,
    cuts_one_sided: bool = False,
    in_place: bool = False,
) -> Node:
    """A right answer, with a place for each thing that people get wrong."""

    def visit(node: Node, X: np.ndarray, y: np.ndarray, depth: int = 0) -> Node:
        if "left" not in node:
            return node
        left, kept = goes_left(X[:, node["feature"]], node["threshold"]), dict(node)
        for side, rows in (("left", reaching(left)), ("right", reaching(~left))):
            kept[side] = visit(node[side], X[rows], y[rows], depth + 1)
        errors = wrong((judged or leaf)(node, y), X, y), wrong(rival(node, kept), X, y, goes_left)
        is_cut = cuts(*errors, y) and considered(node, kept, depth)
        if cuts_one_sided and (left.all() or not left.any()):
            is_cut = True
        return leaf(node, y) if is_cut else survivor(node, kept)

    pruned = visit(node, X, y)
    return overwritten(node, pruned) if in_place else pruned


keeps_ties = partial(prune, cuts=lambda as_leaf, as_split, _: as_leaf < as_split)
keeps_unreached = partial(prune, cuts=lambda as_leaf, as_split, y: len(y) and as_leaf <= as_split)


def stump(node: Node, _: Node) -> Node:
    return node | {side: as_leaf(node[side]) for side in SIDES}


def relabelled(node: Node, y: np.ndarray) -> Node:
    return as_leaf(node) | ({"value": np.bincount(y).argmax()} if len(y) else {})


def generate(slip: Callable | None, rng: np.random.Generator) -> Case | None:
    """A case that catches `slip`, or without one, a case that holds no tie."""
    X, y = rng.integers(0, 6, (8, 2)).astype(float), rng.integers(0, 3, 8)
    root = grown(X, y)
    if not 3 <= len(leaves(root)) <= 5:
        return None
    rows = rng.integers(0, 8, 4 if slip is keeps_unreached else 10)
    labels = np.where(rng.random(len(rows)) < 0.4, rng.integers(0, 3, len(rows)), y[rows])
    args = root, X[rows] + rng.integers(-1, 2, (len(rows), 2)) / 2, labels
    right = prune(*args)
    if slip is keeps_ties and keeps_unreached(*args) != right:
        return None
    if slip is not keeps_ties and prune(*args, goes_left=operator.lt) != right:
        return None
    return Case(*args) if ((slip or keeps_ties)(*args) != right) == bool(slip) else None


def why(answer: Node, root: Node, X: np.ndarray, y: np.ndarray) -> str:
    return (
        f"The full tree gets {wrong(root, X, y)} of these rows wrong and the expected one "
        f"{wrong(answer, X, y)}. No subtree does better, and no smaller one does as well."
    )


_TREE = Comparator("tree")
_BLIP = [0, 0, 0, 1, 1, 2]
_ZERO_CUT = grown(np.array([[-3.0], [-1.0], [1.0]]), np.array([0, 0, 1]))

SPEC = Spec(
    reference=reduced_error_prune,
    summary="Cut every branch that does not earn its place on held-out rows.",
    section="4.6 Pruning by error rate",
    contract="""
        `tree` is a classification tree. `X`, a float array of shape `(n, d)`, and `y` are held-out
        rows and their labels. Work from the bottom up. At each inner node, take the rows that reach
        it, and count the errors made by its own `value` and by the already pruned branch below it.
        Make it a leaf unless the branch makes fewer. So a node that no row reaches becomes a leaf.
        Return the pruned tree, with every `value`, `n` and `impurity` as it was, and do not change
        `tree`.
        """,
    example=case(
        _BLIP,
        [1, 3, 5],
        [0, 1, 1],
        why="Two rows reach the right child. Its split gets the last one wrong and its own value "
        "gets neither wrong, so it is cut. The root's split then makes no errors, against two.",
    ),
    conventions=["The tree format"],
    hints=[
        "The recursion has the shape of `prune_tree`. What must be handed down to each child, and "
        "what must come back?",
        "Write a helper that takes a node and the rows that reach it, and returns the pruned node "
        "and its number of errors. Count errors, not rates, and no rows will need no special case.",
    ],
    groups=[
        Group(
            "core",
            3,
            "A branch is cut when a leaf would make fewer errors on the rows that reach it.",
            partial(generate, None),
            [
                case(_BLIP, [1, 3, 5], [0, 1, 1]),
                case(_BLIP, [1, 4, 5], [0, 1, 2]),
                case(_BLIP, [3, 5, 5, 5, 4], [1, 1, 1, 0, 2]),
                case(_BLIP, [1, 5, 5, 4], [0, 1, 1, 0]),
                case(_BLIP, [5, 5, 3, 3, 5], [2, 2, 0, 0, 0]),
                case(_BLIP, [5, 5, 3, 5, 5], [2, 2, 0, 0, 0]),
                case([1, 1], [0, 2], [0, 0]),
                Case(_ZERO_CUT, np.array([[2.0]]), np.array([1])),
            ],
            compare=_TREE,
        ),
        Group(
            "ties",
            1,
            "A branch that does only as well as a leaf is cut. A row on a threshold goes left.",
            partial(generate, keeps_ties),
            [
                case(_BLIP, [1, 3, 4], [0, 1, 1]),
                case([0, 0, 1], [0, 1], [1, 1]),
                case(_BLIP, [2.5, 3, 5], [0, 1, 2]),
                case(_BLIP, [1, 4.5, 5], [0, 1, 2]),
                case([1, 1, 2, 0, 0, 0], [0, 2.5, 4], [1, 2, 0]),
            ],
            count=4,
            compare=_TREE,
        ),
        Group(
            "unreached",
            1,
            "A branch that no held-out row reaches is cut.",
            partial(generate, keeps_unreached),
            [case([1, 1, 2, 0, 0, 0], [4], [0]), case([0, 0, 1, 1, 1, 2, 2, 3], [0, 3], [0, 1])],
            count=4,
            compare=_TREE,
        ),
    ],
    mistakes=[
        Mistake(
            "tie-keeps-split",
            "You cut a branch only when a leaf does strictly better. Cut it on a tie as well.",
            keeps_ties,
        ),
        Mistake(
            "keeps-unreached-branches",
            "You keep a branch that no held-out row reaches. It makes no errors, but nor would a "
            "leaf, so cut it.",
            keeps_unreached,
        ),
        Mistake(
            "unpruned-branch-compared",
            "You compare a node with the errors of its subtree as it was grown. Is a node judged "
            "before its children, or does a child that was cut still report its branch's errors? "
            "Count the errors of what is left after pruning.",
            partial(prune, rival=lambda before, _: before),
        ),
        Mistake(
            "relabels-from-held-out-rows",
            "Your new leaves take the commonest held-out label. A node must keep the `value` that "
            "it learnt in training; the held-out rows only judge it.",
            partial(prune, leaf=relabelled),
        ),
        Mistake(
            "judged-by-held-out-majority",
            "You count a node's errors as if it predicted the commonest held-out label. As a leaf "
            "it predicts its own `value`.",
            partial(prune, judged=relabelled),
        ),
        Mistake(
            "own-split-only",
            "You compare a node with the `value` of each of its children. Compare it with the "
            "whole pruned branch below it.",
            partial(prune, rival=stump),
        ),
        Mistake(
            "bottom-links-only",
            "You cut a node only once its children are both leaves. A deeper branch must go too, "
            "if a leaf does as well.",
            partial(prune, considered=lambda _, after, __: is_twig(after)),
        ),
        Mistake(
            "every-row-at-every-node",
            "You judge each node on all the rows. Hand each child only the rows that go its way.",
            partial(prune, reaching=np.ones_like),
        ),
        Mistake(
            "strictly-less-goes-left",
            "You send a row right when it equals the threshold. It must go left.",
            partial(prune, goes_left=operator.lt),
        ),
        Mistake(
            "prunes-in-place",
            "You prune the caller's tree, so the full tree is lost. Build new dicts.",
            partial(prune, in_place=True),
        ),
        Mistake(
            "reached-tie-keeps-split",
            "You keep a branch that makes just as many errors as a leaf would. It must make fewer.",
            partial(prune, cuts=lambda as_leaf, as_split, y: as_leaf < as_split or not len(y)),
        ),
        Mistake(
            "root-never-cut",
            "You never turn the root into a leaf. Judge it like any other inner node.",
            partial(prune, considered=lambda _, __, depth: depth > 0),
        ),
        Mistake(
            "cut-if-a-child-is-unreached",
            "You cut a node as soon as one of its children gets no rows. The branch may still "
            "make fewer errors on the rows that go the other way.",
            partial(prune, cuts_one_sided=True),
            paired=False,
        ),
        replace(one_level_only(prune), paired=False),
        children_discarded(prune),
        Mistake(
            "sides-swapped",
            "You send the held-out rows the wrong way. Values up to the threshold must go left.",
            partial(prune, goes_left=operator.gt),
            paired=False,
        ),
        Mistake(
            "comparison-reversed",
            "You keep a branch when it makes more errors than a leaf would. Do you count the rows "
            "that are right in place of those that are wrong?",
            partial(prune, cuts=lambda as_leaf, as_split, _: as_leaf >= as_split),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
    picture="tree",
)
