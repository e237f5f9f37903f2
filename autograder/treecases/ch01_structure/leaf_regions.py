from collections.abc import Callable
from functools import partial
from math import inf

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec, no_choices
from treeref.functions.structure import count_leaves, leaf_regions, tree_to_rules
from treeref.tree import preorder

from treecases.ch01_structure import trees
from treecases.ch01_structure.trees import FEATURES, LEANS_RIGHT, is_leaf, random_tree, tree_from

LOW, HIGH = 0, 1


def boxes(
    tree: dict,
    n_features: int,
    start: tuple[float, float] = (-inf, inf),
    ends: tuple[int, int] = (HIGH, LOW),
    inherit: Callable = lambda box: list(map(list, box)),
    bound: Callable = lambda old, threshold: threshold,
    forgets: tuple[int, ...] = (),
    leaks: int | None = None,
    has_box: Callable = is_leaf,
    listed: Callable = lambda box: [box],
    in_order: Callable = list,
    counts_from_tree: bool = False,
    vague_when: Callable = lambda tree, n_features: False,
) -> list[list]:
    """A right answer, with a switch for each thing that people get wrong."""
    if vague_when(tree, n_features):
        raise Anything  # where lists are shared, the order of the writes decides what survives

    def below(node: dict, box: list, depth: int) -> list[tuple]:
        found = [(depth, listed(box))] if has_box(node) else []
        for side, end in () if is_leaf(node) else zip(("left", "right"), ends):
            part = inherit(box)
            pair = part[node["feature"]]
            pair[end] = bound(pair[end], node["threshold"])
            if 1 - end in forgets:
                pair[1 - end] = start[1 - end]
            found += below(node[side], part, depth + 1)
            for own, its in zip(box, part) if leaks is not None else ():
                own[leaks] = its[leaks]
        return found

    whole = [list(start) for _ in range(width(tree) if counts_from_tree else n_features)]
    return [item for _, items in in_order(below(tree, whole, 0)) for item in items]


def one_box(tree: dict, n_features: int) -> list[list]:
    """Both children's pairs are written into the same list, the right child's last."""
    tested = [node["feature"] for node in preorder(tree) if "left" in node]
    if len(set(tested)) < len(tested):
        raise Anything  # it depends on whether the tighter bound or the newer one is kept

    def below(node: dict, box: list) -> list[list]:
        if is_leaf(node):
            return [box]
        box[node["feature"]] = (node["threshold"], box[node["feature"]][HIGH])
        return below(node["left"], box) + below(node["right"], box)

    return below(tree, [(-inf, inf)] * n_features)


def width(tree: dict) -> int:
    """The fewest features that a row needs to get through the tree."""
    return max((j + 1 for tests, _ in tree_to_rules(tree) for j, _, _ in tests), default=0)


def has_repeat(tree: dict) -> bool:
    """Whether some path tests a feature twice."""
    paths = [[j for j, _, _ in tests] for tests, _ in tree_to_rules(tree)]
    return any(len(set(path)) < len(path) for path in paths)


def drawn(rng: np.random.Generator, repeats: bool) -> Case | None:
    tree = random_tree(rng, int(rng.integers(2, 6)))
    return Case(tree, width(tree)) if has_repeat(tree) == repeats else None


def with_spare_features(rng: np.random.Generator) -> Case:
    return Case(random_tree(rng, int(rng.integers(1, 3))), FEATURES + int(rng.integers(1, 3)))


SPEC = Spec(
    reference=leaf_regions,
    summary="Find the box that each leaf covers.",
    section="1.6 Regions and rules",
    contract="""
        `tree` is a nested dict, and its rows have `n_features` features. Return a list of boxes,
        one for each leaf, from the leftmost leaf to the rightmost. A box is a list of
        `n_features` pairs `(low, high)`, such that a row `x` reaches the leaf exactly when
        `low < x[j] <= high` for the pair at every position `j`. Where no test sets a bound, `low`
        is `-np.inf` or `high` is `np.inf`, so a lone leaf has one box with no finite bound. A path
        may test a feature more than once, and every leaf can be reached by some row.
        """,
    example=Case(
        LEANS_RIGHT,
        2,
        why="The first leaf is never asked about feature 1, so that pair stays infinite. The other "
        "two share the root's lower bound of 2 on feature 0, and divide feature 1 at 5.",
    ),
    conventions=["The tree format"],
    hints=[
        "The root's box is the whole space. When a split cuts a box in two, each half differs "
        "from it in just one number. Which number for the left half, and which for the right?",
        "No two leaves may share anything that you go on to change. Copying a list of lists "
        "copies only the outer one, so use tuples for the pairs, or build each box again.",
        "Take the rules from your `tree_to_rules`, and start a new, unbounded box for each. Go "
        "through the rule's conditions: a left turn can only lower that feature's `high`, and a "
        "right turn can only raise its `low`.",
    ],
    groups=[
        Group(
            "core",
            2,
            "A left turn sets an upper bound and a right turn a lower one, for every leaf below.",
            partial(drawn, repeats=False),
            [
                Case(trees.STUMP, 1),
                Case(LEANS_RIGHT, 2),
                Case(trees.LEANS_LEFT, 2),
                Case(trees.FINE_CUTS, 2),
                Case(trees.BALANCED, 3),
            ],
            count=6,
        ),
        Group(
            "repeats",
            1,
            "When a path tests a feature again, the tightest bound on each side holds.",
            partial(drawn, repeats=True),
            [
                Case(tree_from((0, 1, [0], (0, 3, [1], [2]))), 1),
                Case(tree_from((0, 3, (0, 0, [0], [1]), [2])), 1),
                Case(tree_from((0, 0, (0, -3, [0], [1]), [2])), 1),
                Case(tree_from((0, 0, [0], (0, 2, [1], [2]))), 1),
                Case(trees.ZIGZAG, 1),
            ],
            count=6,
        ),
        Group(
            "untested",
            1,
            "A feature that the tree never tests still has its pair. A lone leaf tests none.",
            with_spare_features,
            [Case(trees.LONE_LEAF, 1), Case(trees.LONE_LEAF, 2), Case(trees.STUMP, 2)],
            count=4,
        ),
    ],
    mistakes=[
        Mistake(
            "bounds-swapped",
            "Each turn sets the wrong end of the pair. The rows on the left are those up to the "
            "threshold, so a left turn sets `high` and a right turn sets `low`.",
            # Taking the tighter bound and taking the newer one differ once the ends are swapped.
            partial(boxes, ends=(LOW, HIGH), vague_when=lambda tree, _: has_repeat(tree)),
        ),
        Mistake(
            "starts-at-zero",
            "Your lower bounds start at 0. A feature can be negative, so start them at `-np.inf`.",
            partial(boxes, start=(0, inf)),
        ),
        Mistake(
            "shared-bounds",
            "A cut made for one leaf shows up in another's box. Do they share their bounds, "
            "through a NumPy slice or a shallow copy of a list of lists? Give each leaf its own.",
            partial(
                boxes, inherit=list, vague_when=lambda tree, n_features: count_leaves(tree) > 2
            ),
            # It foretells only what a stump gives, which is too little to tell a second slip by.
            paired=False,
        ),
        Mistake(
            "shared-box",
            "A cut made for one leaf shows up in the other boxes. Are they all the same list? Give "
            "each child its own copy.",
            one_box,
        ),
        Mistake(
            "one-pair-for-all-features",
            "A test on one feature moves the bounds of them all. Do they share one inner list, as "
            "after multiplying a list? Make a new pair for each feature.",
            partial(
                boxes,
                inherit=lambda box: [list(box[0])] * len(box),
                vague_when=lambda tree, n_features: count_leaves(tree) > 2 and n_features > 1,
            ),
        ),
        Mistake(
            "bounds-never-restored",
            "Bounds set on the left side are still there when you go down the right side. Give "
            "each child its own copy of the box, or put a bound back when you come up again.",
            partial(boxes, inherit=list, listed=lambda box: [[tuple(pair) for pair in box]]),
        ),
        Mistake(
            "last-cut-only",
            "Each box has only the cut just above its leaf. A child must start from its parent's "
            "box.",
            partial(boxes, inherit=lambda box: [[-inf, inf] for _ in box]),
        ),
        Mistake(
            "other-bound-lost",
            "A second test on a feature wipes out the first. Do you replace the whole pair? A turn "
            "should move one end of it, and leave the other where it was.",
            partial(boxes, forgets=(LOW, HIGH)),
        ),
        Mistake(
            "upper-bound-lost",
            "A right turn wipes out the upper bound that an earlier test set on that feature. It "
            "should move only `low`.",
            partial(boxes, forgets=(HIGH,)),
        ),
        Mistake(
            "lower-bound-lost",
            "A left turn wipes out the lower bound that an earlier test set on that feature. It "
            "should move only `high`.",
            partial(boxes, forgets=(LOW,)),
        ),
        Mistake(
            "bound-of-0-lost",
            "A lower bound of 0 turns into `-np.inf`. Do you test a bound for truth? Python counts "
            "0 as false.",
            partial(boxes, listed=lambda box: [[(low or -inf, high) for low, high in box]]),
            paired=False,
        ),
        Mistake(
            "lower-bounds-leak",
            "Lower bounds set inside a left branch are still there for the leaves after it. Give "
            "each child its own copy of them. A slice of a NumPy array is not a copy.",
            partial(boxes, leaks=LOW),
        ),
        Mistake(
            "upper-bounds-leak",
            "Upper bounds set for a left branch are still there for the leaves after it. Give "
            "each child its own copy of them. A slice of a NumPy array is not a copy.",
            partial(boxes, leaks=HIGH),
        ),
        Mistake(
            "unbounded-features-left-out",
            "Your boxes have pairs only for the features that the path tests. The others need "
            "`(-np.inf, np.inf)`.",
            partial(boxes, listed=lambda box: [[pair for pair in box if pair != [-inf, inf]]]),
            paired=False,
        ),
        Mistake(
            "loosest-bound",
            "When a path bounds a feature twice on the same side, you keep the test nearer the "
            "root. A row must pass both, so keep the tighter one.",
            partial(boxes, bound=lambda old, threshold: threshold if abs(old) == inf else old),
        ),
        Mistake(
            "right-leaves-first",
            "Your boxes are right, but run from the rightmost leaf to the leftmost. Reverse them.",
            partial(boxes, in_order=reversed),
        ),
        Mistake(
            "level-by-level",
            "Your boxes come level by level, as a queue gives them. List the leaves from left to "
            "right, however deep each lies.",
            partial(boxes, in_order=partial(sorted, key=lambda found: found[0])),
        ),
        Mistake(
            "boxes-run-together",
            "You return one flat list of pairs. For a leaf, return a list that holds its one box, "
            "so that joining two lists keeps the boxes apart.",
            partial(boxes, listed=list),
        ),
        Mistake(
            "boxes-for-inner-nodes",
            "You return a box for every node. Keep only those of the leaves.",
            partial(boxes, has_box=lambda node: True),
        ),
        Mistake(
            "corners-not-pairs",
            "Each of your boxes is all the lower bounds and then all the upper bounds. The numbers "
            "are right: regroup them as one `(low, high)` pair for each feature.",
            partial(boxes, listed=lambda box: [list(zip(*box))]),
        ),
        Mistake(
            "features-counted-from-tree",
            "Your boxes stop at the last feature that the tree tests. Each needs `n_features` "
            "pairs, whether or not the tree asks about them all.",
            partial(boxes, counts_from_tree=True),
        ),
        trees.root_assumed_to_split(boxes),
    ],
    fair=no_choices,
)
