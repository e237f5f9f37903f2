import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.pruning import prune_tree, pruning_path

from treecases.ch04_pruning.trees import (
    EXAMPLE,
    HIDDEN_GAIN,
    SMALL,
    TWINS,
    ZERO_CUT,
    Node,
    as_leaf,
    children,
    has_exact_path,
    is_twig,
    leaves,
    link_alpha,
    links,
    overwritten,
    random_tree,
    tree,
    unweighted,
)

Path = list[tuple[float, int]]


def one_link_a_step(
    root: Node, considered: Callable = lambda _: True, smallest: int = 1, **link: Any
) -> Path:
    """Before tied steps are merged."""
    root = copy.deepcopy(root)

    def alpha(node: Node) -> float:
        return link_alpha(node, root["n"], **link)

    steps = [(0.0, len(leaves(root)))]
    while steps[-1][1] > smallest:
        weakest = min((node for node, _ in links(root) if considered(node)), key=alpha)
        price = alpha(weakest)
        overwritten(weakest, as_leaf(weakest))
        steps.append((price, len(leaves(root))))
    return steps


def merged(steps: Path) -> Path:
    return list(dict(steps).items())


def only_when_smaller(steps: Path) -> Path:
    return sorted((alpha, size) for size, alpha in {n: a for a, n in reversed(steps)}.items())


def first_of_each(steps: Path) -> Path:
    return [(alpha, dict(reversed(steps))[alpha]) for alpha in dict(steps)]


def first_alphas(root: Node) -> list[float]:
    return sorted({0.0, *(link_alpha(node, root["n"]) for node, _ in links(root))})


def pruned_at_first_alphas(root: Node, **_: Any) -> Path:
    return [(alpha, len(leaves(prune_tree(root, alpha)))) for alpha in first_alphas(root)]


def stale_alphas(root: Node, **_: Any) -> Path:
    def size(node: Node, alpha: float) -> int:
        if "left" not in node or link_alpha(node, root["n"]) <= alpha:
            return 1
        return size(node["left"], alpha) + size(node["right"], alpha)

    first_at = {size(root, alpha): alpha for alpha in reversed(first_alphas(root))}
    return sorted((alpha, count) for count, alpha in first_at.items())


def trace(
    root: Node,
    steps: Callable = one_link_a_step,
    merge: Callable = merged,
    sizes: Callable = lambda sizes: sizes,
    from_zero: bool = True,
    in_place: bool = False,
    **switches: Any,
) -> Path:
    """A right answer, with a place for each thing that people get wrong."""
    if "left" not in root:
        raise Anything  # people who make another slip may or may not allow for a lone leaf
    alphas, counts = zip(*merge(steps(root, **switches)))
    if not from_zero and counts[0] < len(leaves(root)):
        raise Anything  # a cut at 0 may be listed, or made before the list is begun
    if in_place:
        overwritten(root, as_leaf(root))
    return list(zip(alphas, sizes(counts)))[0 if from_zero else 1 :]


def generate(tied: bool, rng: np.random.Generator) -> Case | None:
    root = random_tree(rng, halves=tied, least_gain=0 if tied else 1)
    steps = one_link_a_step(root)
    return Case(root) if (steps != merged(steps)) == tied else None


SPEC = Spec(
    reference=pruning_path,
    summary="List every alpha at which the pruned tree shrinks, and its size from there on.",
    section="4.4 The weakest link",
    contract="""
        Return a list of pairs `(alpha, leaves)`: first for alpha 0, and then for each alpha at
        which `prune_tree(tree, alpha)` gets smaller. `leaves` is the size of that pruned tree. So
        the alphas strictly rise, the sizes strictly fall, and the last size is 1. `tree` may be a
        lone leaf, and must not be changed. In the graded trees, links that tie do so exactly:
        allowing for rounding is not graded.
        """,
    example=Case(
        EXAMPLE,
        why="The right child is the weakest link, at 2. With it cut, the leaves cost 0 + 2.5, so "
        "the root's alpha has risen from 9 to (18.5 − 2.5) / 1 = 16.",
    ),
    conventions=["Pruning"],
    hints=[
        "Cut the weakest link, and ask again of the tree that is left. Why can you not just sort "
        "the alphas of the full tree?",
        "Work on a `copy.deepcopy`, and start the list with alpha 0 and the full size. While the "
        "root has a split, follow the path from `weakest_link` and delete that node's split. If "
        "its alpha is no higher than the last one listed, update that entry; otherwise add one.",
    ],
    groups=[
        Group(
            "core",
            3,
            "The path starts at 0, and each step cuts the weakest link of the tree that is left.",
            partial(generate, False),
            [
                Case(SMALL),
                Case(ZERO_CUT),
                Case(HIDDEN_GAIN),
                Case(tree((5, (4, 1), (12, 3)))),
                Case(tree((4, 3))),
            ],
        ),
        Group(
            "ties",
            2,
            "Tied links go in one step, and links that gain nothing have already gone at alpha 0.",
            partial(generate, True),
            [
                Case(TWINS),
                Case(
                    tree((10, (3, (4, 1), (4, 1)), (4 + 2**-9, (4, 2), (4, 2)))),
                    why="The two lowest links are close, but do not tie.",
                ),
                Case(tree((20, (6, (4, 2), (4, 2)), (4, (4, 0), (4, 0))))),
                Case(tree((3, (2, 3), (2, 3)))),
                Case(tree((8, (8, 1), (3, (4, 2), (4, 4))))),
            ],
            count=6,
        ),
    ],
    mistakes=[
        Mistake(
            "alphas-not-recomputed",
            "You use the alphas of the full tree throughout. Cutting a link can raise the alpha of "
            "the nodes above it, so work them out again after each cut.",
            partial(trace, steps=stale_alphas),
        ),
        Mistake(
            "prunes-at-first-alphas",
            "You prune at each alpha of the full tree's links. Those change as links are cut, so "
            "some of yours may shrink nothing, and steps can be missed. Find the weakest link "
            "again after each cut.",
            partial(trace, steps=pruned_at_first_alphas),
        ),
        Mistake(
            "tied-links-one-by-one",
            "Your path lists an alpha twice. Links that tie must go together: list only the size "
            "after the last of them.",
            partial(trace, merge=list),
        ),
        Mistake(
            "first-size-of-a-tie",
            "When links tie, you keep the size from the first time that their alpha came up. List "
            "the size after all of them are cut.",
            partial(trace, merge=first_of_each),
        ),
        Mistake(
            "useless-links-kept-at-zero",
            "Your path has two entries at 0. A link that gains nothing must be cut at alpha 0, so "
            "list only the tree without it.",
            partial(trace, merge=lambda steps: [steps[0], *merged(steps[1:])]),
        ),
        Mistake(
            "full-size-at-zero",
            "Your first entry has the size of the full tree. A link that gains nothing must "
            "already be cut at alpha 0.",
            partial(trace, merge=lambda steps: [steps[0], *merged(steps)[1:]]),
        ),
        Mistake(
            "bottom-links-only",
            "You cut only links whose children are both leaves. The weakest link can be high in "
            "the tree, and take a whole branch with it.",
            partial(trace, considered=is_twig),
        ),
        Mistake(
            "share-of-the-subtree",
            "You measure each link's costs against its own rows. They should be shares of the rows "
            "at the root.",
            partial(trace, rows=lambda node, _: node["n"]),
        ),
        Mistake(
            "divides-by-leaves",
            "You divide a link's rise in cost by its number of leaves. Cutting it removes one "
            "fewer than that.",
            partial(trace, removed=lambda size: size),
        ),
        Mistake(
            "no-entry-for-zero",
            "Your path starts at the first cut. It should start at alpha 0.",
            partial(trace, from_zero=False),
        ),
        Mistake(
            "stops-at-two-leaves",
            "You stop when two leaves are left. Cut the root's split too, so that the last size is "
            "1.",
            partial(trace, smallest=2),
        ),
        Mistake(
            "size-before-the-cut",
            "You pair each alpha with the size before its cut. Count the leaves afterwards.",
            partial(trace, sizes=lambda sizes: (sizes[0], *sizes)),
        ),
        Mistake(
            "prunes-in-place",
            "You cut down the caller's tree. Work on a deep copy: `dict(tree)` and `tree.copy()` "
            "still share the children with it.",
            partial(trace, in_place=True),
        ),
        Mistake(
            "shrinks-at-first-alphas",
            "All your alphas are those of the full tree's links. They change as links are cut, so "
            "find the weakest link again after each cut.",
            partial(trace, steps=pruned_at_first_alphas, merge=only_when_smaller),
        ),
        Mistake(
            "own-split-only",
            "You compare a link with its two children. Compare it with all the leaves below it.",
            partial(trace, below=children),
        ),
        Mistake(
            "counts-for-shares",
            "You weight each impurity by a number of rows. Divide that by the rows at the root.",
            partial(trace, rows=lambda *_: 1),
        ),
        Mistake(
            "rise-not-divided",
            "Your alphas are whole rises in cost. Divide each by the number of leaves that its "
            "cut removes.",
            partial(trace, removed=lambda size: 1),
            paired=False,
        ),
        Mistake(
            "unweighted-impurities",
            "You use the impurities as they are. Weight each by its node's share of the rows.",
            partial(trace, loss=unweighted),
            paired=False,
        ),
        Mistake(
            "nodes-for-leaves",
            "Your sizes count every node. Count only the leaves.",
            partial(trace, sizes=lambda sizes: [2 * size - 1 for size in sizes]),
            paired=False,
        ),
        Mistake(
            "one-leaf-a-step",
            "Your sizes fall by 1 at each step. A step can remove several leaves, so count those "
            "that are left.",
            partial(trace, sizes=lambda sizes: range(sizes[0], 0, -1)),
            paired=False,
        ),
    ],
    fair=has_exact_path,
)
