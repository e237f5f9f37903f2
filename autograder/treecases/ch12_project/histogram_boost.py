from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Given, Group, Spec
from treeref.functions.project import histogram_boost

from treecases.ch12_project.histogram_boost_mistakes import (
    MISTAKES,
    boost,
    compares_with_last,
    edge_goes_up,
    keeps_every_tree,
    never_resets,
    reads_all_columns,
)
from treecases.fairness import MARGIN
from treecases.stand_ins.project import MedianTree


def case(
    train: tuple, val: tuple, edges: Any, columns: Any, depth: int, *settings: float, why: str = ""
) -> Case:
    tables = [part for X, y in (train, val) for part in (np.array(X, float), np.array(y))]
    lists = [np.array(each, float) for each in edges], [np.array(each) for each in columns]
    grower = Given("project.MedianTree", depth)
    return Case(*tables, *lists, grower, *settings, probe=tables[2], why=why)


def drawn(
    rng: np.random.Generator,
    differs: Callable | None = None,
    sampled: bool = False,
    on_edges: bool = False,
    stops: bool = False,
) -> Case | None:
    """A case that the mistake `differs` gets wrong. Without `stops`, every round improves."""
    d, depth = 2 + sampled, int(rng.integers(1, 3))
    X = rng.integers(1, 10, (12, d))
    y = (X.sum(axis=1) + rng.normal(0, 2 + 2 * stops, 12) > 5 * d).astype(int)
    edges = [np.sort(rng.permutation(6)[:3]) + 2 + 0.5 * (not on_edges) for _ in range(d)]
    rounds = 7 if stops else int(rng.integers(2, 4))
    columns = [rng.permutation(d)[:2] if sampled else range(d) for _ in range(rounds)]
    rate = float(rng.choice([1.5, 3, 4] if stops else [0.3, 0.5, 0.8]))
    patience = int(rng.integers(1, 4)) if stops else 5
    if not 0 < y[:7].sum() < 7:
        return None
    found = case((X[:7], y[:7]), (X[7:], y[7:]), edges, columns, depth, rate, patience)

    def result(booster: Callable) -> tuple[list, list]:
        predict, losses = booster(*found.args[:6], MedianTree(depth), rate, patience)
        return predict(found.probe).tolist(), losses

    right = result(boost)
    if not stops and np.diff(right[1]).max() >= 0:
        return None
    return found if differs is None or result(differs) != right else None


def fair(*args: Any) -> bool:
    """No two losses are close, and no probability is so extreme that guarding a logarithm shows."""
    _, losses = boost(*args)
    return np.diff(np.sort(losses)).min() > MARGIN and max(losses) < 1.5


def why(answer: tuple, *_: Any) -> str:
    return (
        "The first part of the answer is the model's probabilities for the validation rows. "
        f"Boosting ends after round {len(answer[1]) - 1}, and the lowest loss is that of round "
        f"{np.argmin(answer[1])}."
    )


LINE = [[10], [20], [30], [40]], [0, 0, 1, 1]
FORGIVING = Comparator(tolerance=1e-6)

SPEC = Spec(
    reference=histogram_boost,
    summary="Write the whole booster: bins, column sampling, early stopping and prediction.",
    section="12.5 Inside fit",
    contract="""
        Boost on log loss. `X` holds the training rows, and `y` their labels, with both 0 and 1
        among them. `X_val` and `y_val` are the validation rows. `edges[j]` holds the rising bin
        edges of feature `j`, and a value's bin is the number of edges strictly below it.

        Every score starts at the log-odds of the training labels. There is at most one round for
        each entry of `columns`, which lists the features for that round's tree. In a round, call
        `grow(bins, g, h)` with the training rows' bins for just those features, in that order, and
        their gradients and Hessians. It returns a tree like those of `grow_leafwise`, whose
        features are positions in that round's list. A score moves by `learning_rate` times its
        leaf's value.

        Record the mean log loss of the validation rows, in natural logarithms, at the start (round
        0) and after each round. Stop as soon as the round with the lowest loss so far is `patience`
        rounds ago; `patience` is at least 1. Equal losses are not graded.

        Return `(predict, losses)`. `losses` is all that you recorded. `predict` takes a table like
        `X`, not binned, and gives an array of each row's probability of label 1, from the model as
        it stood at the round of lowest loss. That may be round 0.
        """,
    example=case(
        LINE,
        ([[12], [33], [38], [45]], [0, 1, 1, 0]),
        [[25]],
        [[0]] * 5,
        1,
        0.75,
        2,
        why="`MedianTree(1)` makes a stump at the median bin, with the leaf values `-G / (H + 1)`. "
        "The start is 0, and the first tree moves the scores to -0.5 and 0.5. The validation loss "
        "is lowest after round 3, so two more rounds are run, and three trees are kept.",
    ),
    conventions=["The tree format"],
    hints=[
        "Start with three helpers: one puts a table into bins, one gives the values of the leaves "
        "that a table's rows reach, and one gives the mean log loss of some scores.",
        "Keep two arrays of scores, for the training rows and the validation rows, and add each "
        "tree to both. Store each tree with its list of features, and cut a table down to those "
        "before you send it through the tree.",
        "`losses[m]` belongs to the model with `m` trees. So the place of the lowest loss is the "
        "number of trees to keep, and its distance from the end says when to stop.",
    ],
    groups=[
        Group(
            "core",
            3,
            "Every tree gets every feature, and every round lowers the validation loss.",
            drawn,
            [case(LINE, ([[12], [33]], [0, 1]), [[25]], [[0]], 1, 0.75, 2)],
            compare=FORGIVING,
        ),
        Group(
            "column sampling",
            2,
            "A tree's `feature` counts within the columns that it was given.",
            partial(drawn, differs=reads_all_columns, sampled=True),
            count=6,
            compare=FORGIVING,
        ),
        Group(
            "early stopping",
            2,
            "Boosting stops `patience` rounds after the best one, and the model goes back to it.",
            [
                partial(drawn, differs=mistake, stops=True)
                for mistake in (keeps_every_tree, compares_with_last, never_resets)
            ],
            [
                case(LINE, ([[12], [33]], [1, 0]), [[25]], [[0]] * 3, 1, 0.75, 1),
                case(LINE, ([[12], [33]], [1, 0]), [[25]], [[0]] * 2, 1, 0.75, 4),
            ],
            count=9,
            compare=FORGIVING,
        ),
        Group(
            "values on an edge",
            1,
            "A value that equals an edge belongs to the bin below it.",
            partial(drawn, differs=edge_goes_up, on_edges=True),
            count=4,
            compare=FORGIVING,
        ),
    ],
    mistakes=MISTAKES,
    fair=fair,
    why=why,
)
