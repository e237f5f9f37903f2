from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Spec
from treeref.functions.project import grow_leafwise

from treecases.ch12_project.grow_leafwise_mistakes import (
    MISTAKES,
    Offer,
    grow,
    highest_gain,
    ignores_min_rows,
    l1_in_values_only,
    level_by_level,
    ranks_by_children,
    splits_at_a_loss,
    splits_for_nothing,
)
from treecases.fairness import clear_minimum


def fair(*args: Any) -> bool:
    """Whether each step has one clearly best split, or clearly none.

    A gain of 0 is safe only when the L1 penalty makes all three structure scores exactly 0.
    """
    verdicts = []

    def watched(offers: list[Offer]) -> Offer | None:
        verdicts.append(clear_minimum([0, *(-o.gain for o in offers if o.gain or o.children)]))
        return highest_gain(offers)

    grow(*args, choose=watched)
    return all(verdicts)


def case(bins: Any, g: Any, h: Any, *settings: float, why: str = "") -> Case:
    """Gradients and Hessians are whole or halves, so their sums are exact in any order."""
    return Case(np.array(bins), np.array(g, float), np.array(h, float), *settings, why=why)


def drawn(
    rng: np.random.Generator,
    differs: Callable,
    leaves: tuple = (3, 4),
    min_rows: tuple = (1,),
    alpha: tuple = (0.0,),
    fills: bool = True,
) -> Case | None:
    """A case that the mistake `differs` gets wrong. With `fills`, the tree uses all its leaves."""
    n = int(rng.integers(7, 12))
    rows = rng.integers(0, 4, (n, 2)), rng.integers(-6, 7, n), rng.integers(1, 4, n) / 2
    limits = int(rng.choice(leaves)), int(rng.choice(min_rows))
    found = case(*rows, *limits, float(rng.choice([0, 1, 2])), float(rng.choice(alpha)))
    right = grow(*found.args)
    if fills and right != splits_at_a_loss(*found.args):
        return None
    return found if right != differs(*found.args) else None


def why(tree: dict, *args: Any) -> str:
    gains = []

    def watched(offers: list[Offer]) -> Offer | None:
        if best := highest_gain(offers):
            gains.append(f"{best.gain:.4g}")
        return best

    grow(*args, choose=watched)
    if not gains:
        return "No split should be made."
    return f"In the order in which they are made, the expected splits gain {', '.join(gains)}."


LINE = [[0], [1], [2], [3]]
TREE = Comparator("tree")

SPEC = Spec(
    reference=grow_leafwise,
    summary="Grow a second-order tree on bins, always making the split that gains most.",
    section="9.5 Growing leaf by leaf",
    contract="""
        `bins` is an array of shape `(n, d)` that holds bin numbers, which are integers from 0. `g`
        and `h` hold each row's gradient and its positive Hessian. `max_leaves` and `min_rows` are
        at least 1.

        Return a tree in the course's format, except that nodes need no `impurity`. Every node's
        `value` and structure score are those that `penalised_leaf` gives for its rows, with `lam`
        and `alpha`. Only the value is stored. A `threshold` is the last bin that goes left, and
        must be a bin that one of the node's rows is in. A split's gain is the sum of its children's
        structure scores, minus its node's. It is allowed if its gain is above 0 and each child has
        at least `min_rows` rows.

        Start with a single leaf. Of all the allowed splits of all the leaves, make the one that
        gains most. Repeat until there are `max_leaves` leaves, or no split is allowed. Ties are
        not graded.
        """,
    example=case(
        LINE,
        [4, 6, -2, -6],
        [1, 1, 1, 1],
        3,
        1,
        0.0,
        0.0,
        why="The root's best cut is after bin 1, and gains 81. Its left child could then gain 2, "
        "and its right child 8. There is room for only one more leaf.",
    ),
    conventions=["The tree format"],
    hints=[
        "Write a helper that takes the indices of a leaf's rows and finds its best allowed split, "
        "with its gain. `penalised_leaf` gives all three structure scores, so fix that first.",
        "Keep a list of the leaves that have a split, each with its gain, its rows and its dict. "
        "To split one, add keys to that same dict: the tree already holds it.",
        "Make the root and put it on the list. While there is room and the list is not empty, take "
        "off the entry of highest gain, make its two children, and put each on the list if it has "
        "a split. Each step adds one leaf.",
    ],
    groups=[
        Group(
            "core",
            3,
            "The leaf whose split gains most is split next, until the tree has `max_leaves`.",
            [partial(drawn, differs=level_by_level), partial(drawn, differs=ranks_by_children)],
            [case(LINE, [4, 6, -2, -6], [1] * 4, leaves, 1, 0.0, 0.0) for leaves in (1, 2, 3)],
            count=10,
            compare=TREE,
        ),
        Group(
            "stopping",
            1,
            "Growth stops early when no leaf has a split whose gain is above 0.",
            partial(drawn, differs=splits_at_a_loss, leaves=(6, 9), fills=False),
            [
                case([[0], [1]], [2, 2], [1, 1], 4, 1, 1.0, 0.0),
                case([[2], [2]], [1, -3], [1, 1], 4, 1, 0.0, 0.0),
                case([[0], [1]], [0.5, -0.5], [1, 1], 4, 1, 1.0, 0.0),
            ],
            compare=TREE,
        ),
        Group(
            "least rows",
            1,
            "Each child needs `min_rows` rows. The best split that leaves enough is the one made.",
            partial(drawn, differs=ignores_min_rows, leaves=(2, 3), min_rows=(2, 3)),
            [case(LINE, [9, 1, -1, -2], [1] * 4, 2, 2, 0.0, 0.0)],
            compare=TREE,
        ),
        Group(
            "L1",
            2,
            "`alpha` changes the gains as well as the values, and can make a gain exactly 0.",
            [
                partial(drawn, differs=l1_in_values_only, alpha=(1.5, 2.5, 4.5)),
                partial(drawn, differs=splits_for_nothing, alpha=(4.5, 6.5), fills=False),
            ],
            [case([[0], [1]], [1, -2], [1, 1], 2, 1, 0.0, 3.0)],
            compare=TREE,
        ),
    ],
    mistakes=MISTAKES,
    fair=fair,
    why=why,
    picture="tree",
)
