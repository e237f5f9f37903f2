"""tree_depth and count_leaves: the two measures of a tree's size."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import add
from typing import Any

from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.structure import count_leaves, tree_depth

from treecases.ch01_structure import trees
from treecases.ch01_structure.trees import LEANS_RIGHT, is_leaf, random_tree

SECTION = "1.5 Depth and size"
SIDES = ("left", "right")


def fold(
    tree: dict, combine: Callable, at_leaf: Callable, step: int = 0, stops: Callable = is_leaf
) -> Any:
    """Every answer here, right or wrong, combines the answers for the two children."""
    if stops(tree):
        return at_leaf(tree)
    below = combine(*(fold(tree[side], combine, at_leaf, step, stops) for side in SIDES))
    return below + step if step else below


def depth(tree: dict, **slips: Any) -> int:
    return fold(tree, **{"combine": max, "at_leaf": lambda node: 0, "step": 1, **slips})


def leaves(tree: dict, starts_below_the_root: bool = False, **slips: Any) -> int:
    if starts_below_the_root:
        return sum(leaves(tree[side], **slips) for side in SIDES)
    return fold(tree, **{"combine": add, "at_leaf": lambda node: 1, **slips})


def last_split(count: int, sides: tuple[str, ...]) -> dict[str, Any]:
    """Switches that give `count` to any node with a leaf on one of these sides."""
    return {
        "stops": lambda node: is_leaf(node) or any(is_leaf(node[side]) for side in sides),
        "at_leaf": lambda node: count - is_leaf(node),
    }


def depth_of_larger(tree: dict) -> int:
    if is_leaf(tree):
        return 0
    return 1 + depth_of_larger(max(tree["left"], tree["right"], key=lambda child: child["n"]))


def leaves_of_unequal_children(tree: dict) -> int:
    if is_leaf(tree):
        return 1
    sides = SIDES[:1] if tree["left"] == tree["right"] else SIDES
    return sum(leaves_of_unequal_children(tree[side]) for side in sides)


def feature_0_is_a_leaf(answer: Callable) -> Mistake:
    return Mistake(
        "feature-0-is-a-leaf",
        "You stop at any node that tests feature 0. Do you test `feature` for truth, or for being "
        "above 0? Ask only whether the key is there.",
        partial(answer, stops=lambda node: not node.get("feature")),
    )


def leaf_depths(tree: dict) -> list[int]:
    return fold(tree, lambda left, right: [1 + depth for depth in left + right], lambda node: [0])


_BUSHY = (1, 4, (0, 1, (2, 3, [0], [1]), [1]), (0, 2, (2, 5, [1], [0]), [2]))
_THIN = (1, 1, [0], (1, 2, [1], (1, 3, [0], (1, 4, [1], [2]))))
DEEPER_SIDE_IS_SMALLER = trees.tree_from((0, 8, _BUSHY, _THIN))

GROUPS = [
    Group(
        "core",
        2,
        "The two sides of a node need not be alike, so both must be visited.",
        lambda rng: Case(random_tree(rng, int(rng.integers(3, 10)))),
        [
            Case(trees.STUMP),
            Case(LEANS_RIGHT),
            Case(trees.LEANS_LEFT),
            Case(trees.BALANCED),
            Case(trees.tree_from((0, 3, [0], (1, 0, [1], [2])))),
            Case(trees.EQUAL_LEAVES),
            Case(trees.EQUAL_BRANCHES),
        ],
    ),
    Group(
        "extremes",
        1,
        "A tree may be a lone leaf, or a long chain that turns both ways.",
        lambda rng: Case(random_tree(rng, int(rng.choice([1, 1, 5, 7, 9, 12])), chain=True)),
        [
            Case(trees.LONE_LEAF),
            Case(trees.tree_from([0.0])),
            Case(trees.ZIGZAG),
            Case(DEEPER_SIDE_IS_SMALLER),
        ],
        count=6,
    ),
]

TREE_DEPTH = Spec(
    reference=tree_depth,
    summary="Count the questions on a tree's longest path.",
    section=SECTION,
    contract="""
        `tree` is a nested dict. Return the number of branches between the root and the deepest
        leaf, which is the most questions that any row can be asked. A lone leaf has depth 0.
        """,
    example=Case(LEANS_RIGHT, why="The leaves are at depths 1, 2 and 2, and the deepest counts."),
    conventions=["The tree format"],
    hints=[
        "Suppose that someone told you the depths of the left and right subtrees. What would the "
        "depth of the whole tree be?",
        "Deal with a leaf first. For any other node, call the function on both children, keep "
        "the larger answer, and count the branch that leads down to that child.",
    ],
    groups=GROUPS,
    mistakes=[
        Mistake(
            "counts-levels",
            "Every answer is one too large: you count levels of nodes. Depth counts the branches "
            "between them, so a lone leaf has depth 0.",
            partial(depth, at_leaf=lambda node: 1),
        ),
        Mistake(
            "shallowest-leaf",
            "You measure the way to the nearest leaf. A tree's depth is that of its deepest.",
            partial(depth, combine=min),
        ),
        Mistake(
            "inner-nodes-for-depth",
            "You return the number of inner nodes. Are the depths of the two sides added, or does "
            "one counter rise at every split? A row goes down one side only, so take the deeper.",
            partial(depth, combine=add),
        ),
        Mistake(
            "left-side-only",
            "You return the depth of the leftmost leaf. Do you only ever go left, or does each "
            "leaf's depth replace the one before? The deepest leaf can be anywhere.",
            partial(depth, combine=lambda left, right: left),
        ),
        Mistake(
            "right-side-only",
            "You return the depth of the rightmost leaf. Do you only ever go right, or does each "
            "leaf's depth replace the one before? The deepest leaf can be anywhere.",
            partial(depth, combine=lambda left, right: right),
        ),
        Mistake(
            "only-right-branches-count",
            "You add 1 for a branch to the right, but not for one to the left. Is the `+ 1` "
            "inside the brackets of `max`?",
            partial(depth, combine=lambda left, right: max(left - 1, right)),
        ),
        Mistake(
            "only-left-branches-count",
            "You add 1 for a branch to the left, but not for one to the right. Is the `1 +` "
            "inside the brackets of `max`?",
            partial(depth, combine=lambda left, right: max(left, right - 1)),
        ),
        Mistake(
            "always-zero",
            "You always return 0. Is the branch to a child never counted, or is the root taken for "
            "a leaf?",
            partial(depth, step=0),
        ),
        feature_0_is_a_leaf(depth),
        replace(trees.threshold_0_is_a_leaf(depth), paired=False),
        trees.root_assumed_to_split(depth),
        Mistake(
            "follows-the-larger-child",
            "Only the child with more rows counts. The smaller one may be the deeper, so measure "
            "both.",
            depth_of_larger,
        ),
        Mistake(
            "depth-of-a-full-tree",
            "You return the depth of a balanced tree with as many leaves. Follow the branches.",
            lambda tree: (leaves(tree) - 1).bit_length(),
        ),
        Mistake(
            "deepest-split",
            "You are one short on every tree that has a split. The last branch, which leads into "
            "a leaf, counts too.",
            lambda tree: max(depth(tree) - 1, 0),
        ),
        Mistake(
            "nodes-for-depth",
            "You return the number of nodes. Count only the branches on the longest path.",
            lambda tree: leaves(tree, step=1),
        ),
        Mistake(
            "left-unless-a-leaf",
            "Where both children have splits, only the left one's depth counts. Either may be the "
            "deeper, so measure both.",
            partial(depth, combine=lambda left, right: left or right),
            paired=False,
        ),
        Mistake(
            "stops-beside-a-left-leaf",
            "You count nothing more once a node's left child is a leaf. Its right child may go "
            "deeper.",
            partial(depth, **last_split(1, ("left",))),
        ),
    ],
    fair=no_choices,
    why=lambda _, tree: f"From left to right, the leaves are at depths {leaf_depths(tree)}.",
)

COUNT_LEAVES = Spec(
    reference=count_leaves,
    summary="Count the leaves of a tree.",
    section=SECTION,
    contract="""
        `tree` is a nested dict. Return the number of its leaves, the nodes with no children.
        Leaves count separately even when they predict the same value, and a lone leaf counts as 1.
        """,
    example=Case(LEANS_RIGHT, why="The root has one leaf on its left and two on its right."),
    conventions=["The tree format"],
    hints=[
        "The recursion has the shape of `tree_depth`. Only the answer for a leaf and the way of "
        "combining the children's answers change.",
        "A leaf counts itself. An inner node does not: its leaves are those of its left child "
        "together with those of its right.",
    ],
    groups=GROUPS,
    mistakes=[
        Mistake(
            "counts-every-node",
            "You count the inner nodes as well. An inner node should add nothing of its own.",
            partial(leaves, step=1),
        ),
        Mistake(
            "counts-inner-nodes",
            "You are always one short. Do you count the splits? Count the leaves.",
            partial(leaves, step=1, at_leaf=lambda node: 0),
        ),
        Mistake(
            "assumes-a-full-tree",
            "You return 2 to the power of the depth. That is the most leaves there is room for, "
            "but branches can end early.",
            lambda tree: 2 ** depth(tree),
        ),
        Mistake(
            "counts-rows",
            "You return the number of training rows, `n`. A leaf should count once, whatever it "
            "holds.",
            partial(leaves, at_leaf=lambda node: node["n"]),
        ),
        Mistake(
            "left-side-twice",
            "You count the left child's leaves twice, and the right child's not at all.",
            partial(leaves, combine=lambda left, right: 2 * left),
        ),
        Mistake(
            "right-side-twice",
            "You count the right child's leaves twice, and the left child's not at all.",
            partial(leaves, combine=lambda left, right: 2 * right),
        ),
        Mistake(
            "one-leaf-only",
            "You always return 1. Is the root taken for a leaf, or are the two children's counts "
            "never added?",
            partial(leaves, combine=max),
        ),
        Mistake(
            "counts-distinct-values",
            "You count leaves that predict the same value as one. Each must count separately.",
            lambda tree: len(set(fold(tree, add, lambda node: [node["value"]]))),
        ),
        Mistake(
            "leaf-counts-nothing",
            "You always return 0. Does a leaf count as 1, and does that count reach the caller?",
            partial(leaves, at_leaf=lambda node: 0),
        ),
        Mistake(
            "stops-beside-a-left-leaf",
            "You count two leaves for any node whose left child is a leaf. Its right child may "
            "hold more than one.",
            partial(leaves, **last_split(2, ("left",))),
        ),
        Mistake(
            "stops-beside-any-leaf",
            "You count two leaves for any node that has a leaf as a child. Its other child may "
            "hold more than one.",
            partial(leaves, **last_split(2, SIDES)),
        ),
        Mistake(
            "right-child-counts-one",
            "You count every right child as one leaf, whatever lies below it. Add both children's "
            "counts.",
            partial(leaves, combine=lambda left, right: left + 1),
        ),
        Mistake(
            "left-child-counts-one",
            "You count every left child as one leaf, whatever lies below it. Add both children's "
            "counts.",
            partial(leaves, combine=lambda left, right: 1 + right),
        ),
        Mistake(
            "root-split-only",
            "You never return more than 2. A child may be an inner node, with leaves of its own.",
            lambda tree: min(leaves(tree), 2),
        ),
        Mistake(
            "value-0-not-counted",
            "You leave out the leaves whose `value` is 0. Do you test it for truth? Every leaf "
            "must count.",
            partial(leaves, at_leaf=lambda node: int(node["value"] != 0)),
        ),
        Mistake(
            "depth-for-leaves",
            "You return the depth plus 1. Add the counts of the two children, and do not take the "
            "larger.",
            partial(leaves, combine=max, step=1),
        ),
        Mistake(
            "deepest-level-only",
            "You count only the leaves on the deepest level. Branches that end earlier have "
            "leaves too.",
            lambda tree: leaf_depths(tree).count(depth(tree)),
        ),
        Mistake(
            "equal-children-count-once",
            "You count only one of two children that are equal as dicts. Do you compare nodes with "
            "`==` or `in`? Each leaf must count separately.",
            leaves_of_unequal_children,
        ),
        feature_0_is_a_leaf(leaves),
        trees.threshold_0_is_a_leaf(leaves),
        replace(
            trees.root_assumed_to_split(leaves), variant=partial(leaves, starts_below_the_root=True)
        ),
    ],
    fair=no_choices,
    why=lambda _, tree: (
        "From left to right, the leaves have the values "
        f"{fold(tree, add, lambda node: [node['value']])}."
    ),
)
