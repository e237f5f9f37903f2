from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.decisions import forest_weights


def case(*args: Any, why: str = "") -> Case:
    return Case(*map(np.array, args), why=why)


def forest(rng: np.random.Generator, bootstrap: bool) -> Case:
    trees, n = int(rng.integers(2, 5)), int(rng.integers(4, 8))
    leaves = rng.choice([0, 3, 4], (trees, n))
    counts = rng.multinomial(n, np.ones(n) / n, trees) if bootstrap else np.ones_like(leaves)
    return case(leaves, counts, [rng.choice(row[drawn > 0]) for row, drawn in zip(leaves, counts)])


def weigh(
    leaves: np.ndarray,
    counts: np.ndarray,
    new_leaves: np.ndarray,
    copies: Callable = np.asarray,
    size: Callable = lambda held, shared: held.sum(axis=1, keepdims=True),
    combine: Callable = np.mean,
    meets: Callable = lambda leaves, new: leaves == new[:, None],
    shares: Callable = lambda held, shared: held,
    writes: Callable = lambda shared: True,
) -> np.ndarray:
    """A right answer, with a place for each thing that people get wrong."""
    shared = meets(leaves, new_leaves)
    held = shared * copies(counts)
    return combine(writes(shared) * shares(held, shared) / size(held, shared), axis=0)


def overwritten(table: np.ndarray, axis: int) -> np.ndarray:
    """Each row's weight in the last tree that gives it any, over the number of trees."""
    return reduce(lambda old, new: np.where(new, new, old), table) / len(table)


def last_meeting(shared: np.ndarray) -> np.ndarray:
    """For each row, the last tree in which it shares the new row's leaf."""
    return shared.cumsum(axis=0) == shared.sum(axis=0)


def why(_: Any, leaves: np.ndarray, counts: np.ndarray, new_leaves: np.ndarray) -> str:
    held = (counts * (leaves == new_leaves[:, None])).tolist()
    return f"Tree by tree, the new row's leaf holds these numbers of copies of each row: {held}."


SPEC = Spec(
    reference=forest_weights,
    summary="Find each training row's share in a forest's prediction.",
    section="11.7 A forest's neighbours",
    contract="""
        A regression forest has `B` trees and `N` training rows. `leaves[b, i]` is the number of the
        leaf that row `i` reaches in tree `b`, and `counts[b, i]` is how many times that row was
        drawn for the tree's bootstrap sample, which may be 0. Each leaf predicts the mean target of
        the part of that sample that reaches it, and the forest predicts the mean of its trees.

        A new row reaches the leaf `new_leaves[b]` in tree `b`, and that leaf holds at least one
        drawn row. Return the array `w` of `N` weights for which `w @ y` is the forest's prediction
        for the new row, whatever the targets `y` are.
        """,
    example=case(
        [[1, 1, 2], [1, 2, 2]],
        [[1, 1, 1], [0, 2, 1]],
        [1, 2],
        why="The first tree predicts `(y[0] + y[1]) / 2`, and the second `(2 * y[1] + y[2]) / 3`.",
    ),
    hints=[
        "Write out one tree's prediction as a sum over the training rows. What multiplies each "
        "target?",
        "In each tree, keep the counts of the rows that share the new row's leaf, and scale them "
        "to sum to 1. Then combine the trees as the forest does.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Every row is drawn once for every tree.",
            partial(forest, bootstrap=False),
            [
                case([[0, 0, 1, 1], [0, 1, 1, 1]], [[1] * 4] * 2, [0, 1]),
                # Two trees are alike, and each of them counts.
                case([[1, 1, 2], [1, 1, 2], [1, 2, 2]], [[1] * 3] * 3, [1, 1, 2]),
                # A tree that is a single leaf counts too.
                case([[0, 0, 0], [1, 2, 2]], [[1] * 3] * 2, [0, 2]),
                # Leaf numbers need not fit in one byte.
                case([[1, 257, 257], [1, 1, 2]], [[1] * 3] * 2, [257, 1]),
            ],
        ),
        Group(
            "bootstrap",
            1,
            "A row counts in a leaf as often as it was drawn for that tree.",
            partial(forest, bootstrap=True),
            [
                case([[1, 1, 2], [1, 2, 2]], [[1, 1, 1], [0, 2, 1]], [1, 2]),
                # Leaf 0 is a leaf like any other.
                case([[0, 1, 1], [0, 0, 1]], [[1, 0, 2], [2, 0, 1]], [0, 0]),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "proximities",
            "These are the proximities. A row in a small leaf has more say than one in a large "
            "leaf, so divide by the leaf's size.",
            partial(weigh, copies=np.ones_like, size=lambda held, shared: 1),
        ),
        Mistake(
            "pools-the-leaves",
            "You pool all the leaves and scale once, which gives a large leaf more say. Every "
            "tree has an equal say, so scale within each tree.",
            partial(weigh, size=lambda held, shared: held.sum(), combine=np.sum),
        ),
        Mistake(
            "sums-the-trees",
            "Your weights sum to the number of trees. The forest takes their mean.",
            partial(weigh, combine=np.sum),
        ),
        Mistake(
            "ignores-the-bootstrap",
            "Every row that reaches the leaf counts once. The leaf's mean was taken over the "
            "bootstrap sample, so use `counts`.",
            partial(weigh, copies=np.ones_like),
        ),
        Mistake(
            "repeats-count-once",
            "You leave out the rows that were not drawn, but a row that was drawn twice must also "
            "count twice.",
            partial(weigh, copies=np.sign),
        ),
        Mistake(
            "size-without-repeats",
            "You divide by the number of different rows that reach the leaf. Its size is the sum "
            "of their counts.",
            partial(weigh, size=lambda held, shared: shared.sum(axis=1, keepdims=True)),
        ),
        Mistake(
            "never-scaled",
            "You average the counts as they are. Divide each by the size of its leaf first.",
            partial(weigh, size=lambda held, shared: 1),
        ),
        Mistake(
            "divides-by-all-rows",
            "You divide by the number of training rows. Divide by the size of the new row's leaf.",
            partial(weigh, size=lambda held, shared: held.shape[1]),
        ),
        Mistake(
            "size-of-drawn-rows",
            "You divide by the number of different drawn rows in the leaf. Its size is the sum of "
            "their counts.",
            partial(weigh, size=lambda held, shared: np.sign(held).sum(axis=1, keepdims=True)),
        ),
        Mistake(
            "one-share-for-each-row",
            "The leaf's size counts every draw, but each row gets one share of it. A row should "
            "get as many as it was drawn.",
            partial(weigh, shares=lambda held, shared: shared),
        ),
        Mistake(
            "one-share-for-each-drawn-row",
            "The leaf's size counts every draw, but a row that was drawn twice gets one share of "
            "it. It should get two.",
            partial(weigh, shares=lambda held, shared: held > 0),
        ),
        Mistake(
            "any-trees-leaf",
            "A row counts when its leaf's number is anywhere in `new_leaves`. Tree `b` has only "
            "`new_leaves[b]`.",
            partial(weigh, meets=np.isin),
        ),
        Mistake(
            "last-tree-only",
            "Only the last tree counts. Add up every tree's weights.",
            partial(weigh, combine=lambda table, axis: table[-1]),
        ),
        Mistake(
            "trees-overwrite",
            "A later tree's weight for a row replaces the earlier ones. Add them up.",
            partial(weigh, combine=overwritten),
        ),
        Mistake(
            "last-shared-leaf-only",
            "A row's weight comes only from the last tree in which it shares the new row's leaf. "
            "Do you assign where you should add?",
            partial(weigh, writes=last_meeting),
        ),
        Mistake(
            "mean-over-rows",
            "You divide the sum over the trees by the number of rows. Divide by the number of "
            "trees.",
            partial(weigh, combine=lambda table, axis: table.sum(axis) / table.shape[1]),
            paired=False,
        ),
        Mistake(
            "last-tree-over-all",
            "Only the last tree counts, though you divide by the number of trees. Do you assign "
            "where you should add?",
            partial(weigh, combine=lambda table, axis: table[-1] / len(table)),
            paired=False,
        ),
    ],
    why=why,
)
