from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Given, Group, Mistake, Spec
from treeref.functions.decisions import boost_quantile

from treecases.ch08_gradient_boosting.boosters import new_rows
from treecases.ch11_decisions.weighted_quantile import SHARES, climb, targets
from treecases.stand_ins.boosting import SliceLeaves


def quantile(values: np.ndarray, tau: float) -> float:
    return climb(values, np.ones(len(values)), tau)


def boost(
    X: np.ndarray,
    y: np.ndarray,
    fit_leaves: Callable,
    tau: float,
    n_rounds: int,
    rate: float,
    start: Callable = quantile,
    gradient: Callable = lambda residual, tau: tau - (residual < 0),
    leaf: Callable = lambda y, residual, r, tau: quantile(residual, tau),
    shrink_scores: bool = True,
    shrink_model: bool = True,
    kept: Callable = list,
    base: Callable = lambda F, first: F,
    keeps_start: bool = True,
    rounds_short: int = 0,
    late: bool = False,
    moves: bool = True,
) -> Callable:
    """A right answer, with a place for each thing that people get wrong."""
    first, trees = start(y, tau), []
    F = np.full(len(y), first)
    for _ in range(n_rounds - rounds_short):
        r = gradient(y - F, tau)
        leaf_of = fit_leaves(X, r)
        groups = leaf_of(X) == np.unique(leaf_of(X))[:, None]
        values = np.array([leaf(y[rows], (y - F)[rows], r[rows], tau) for rows in groups])
        trees.append((leaf_of, values))
        F = base(F, first) + moves * (rate if shrink_scores else 1) * values[leaf_of(X)]
        if late:
            trees = trees[-1:] * len(trees)
            F = first + len(trees) * rate * values[leaf_of(X)]
    step = rate if shrink_model else 1
    offset = first * keeps_start
    return lambda rows: sum(
        (step * values[of(rows)] for of, values in kept(trees)), np.full(len(rows), offset)
    )


zero_is_below = partial(boost, gradient=lambda residual, tau: tau - (residual <= 0))
zero_is_flat = partial(
    boost, gradient=lambda residual, tau: (residual != 0) * (tau - (residual < 0))
)


def boosting(X: Any, y: Any, slices: int, *settings: float, why: str = "") -> Case:
    """Whole targets and rates that are powers of two keep every score exact."""
    X = np.array(X, float)
    learner = Given("boosting.SliceLeaves", slices)
    return Case(X, np.array(y, float), learner, *settings, probe=new_rows(X), why=why)


def boosted(rng: np.random.Generator, rates: tuple, zeros_matter: bool = False) -> Case | None:
    n, slices = int(rng.integers(6, 10)), int(rng.integers(2, 4))
    X, y = np.column_stack([rng.permutation(n) for _ in range(2)]), targets(rng, n)
    settings = float(rng.choice(SHARES)), int(rng.integers(2, 4)), float(rng.choice(rates))
    found = boosting(X, y, slices, *settings)
    right, *others = (
        booster(X, y, SliceLeaves(slices), *settings)(found.probe).tolist()
        for booster in (boost, zero_is_below, zero_is_flat)
    )
    return found if (others != [right, right]) == zeros_matter else None


SPEC = Spec(
    reference=boost_quantile,
    summary="Boost on pinball loss, to predict a quantile of the target.",
    section="11.4 Quantiles",
    contract=r"""
        Run `n_rounds` rounds of gradient boosting, at least one, on the pinball loss with this
        `tau`. Return a function that takes any table of rows and gives an array of their final
        scores.

        Start from the constant of least loss. In each round, call `fit_leaves(X, r)` with the
        negative gradient `r` of each row's loss. Where a target equals its score, `r` is what it
        would be for a higher target. The call returns a function that gives the number of the leaf
        that each row of a table reaches. Leaves are numbered from 0, and each holds a training row.
        A leaf's value is the number that, added to its training rows' scores, would give them the
        least loss. A score moves by `learning_rate` times its leaf's value. No graded case has two
        best constants, or two best values for a leaf.
        """,
    example=boosting(
        [[1], [2], [3], [4]],
        [1, 5, 7, 15],
        2,
        0.7,
        1,
        0.5,
        why="The start is 7. `SliceLeaves(2)` makes a leaf of each half of the rows, which hold "
        "the residuals -6, -2 and 0, 8. Their values are -2 and 8, and half of each is added.",
    ),
    hints=[
        "The start and each leaf's value answer the same question as `weighted_quantile`. What "
        "plays the part of `y` in a leaf?",
        "The loss is made of two straight lines, so the negative gradient takes only two values. "
        "It decides the tree's regions, and plays no part in their values.",
        "Keep a list of pairs: a round's function from rows to leaves, and an array of that "
        "round's leaf values. The function that you return goes through the list.",
    ],
    groups=[
        Group(
            "core",
            2,
            "The start, the gradient and the leaves, at a learning rate of 1.",
            partial(boosted, rates=(1,)),
            [boosting([[1], [2], [3], [4]], [1, 5, 7, 15], 2, 0.7, 1, 1.0)],
            count=12,
        ),
        Group(
            "learning rate",
            2,
            "The rate shrinks each step, in training and in the model that you return.",
            partial(boosted, rates=(0.5, 0.25)),
            [boosting([[1], [2], [3], [4]], [1, 5, 7, 15], 2, 0.7, 1, 0.5)],
        ),
        Group(
            "zero residuals",
            1,
            "A row whose target equals its score has the same gradient as one above its score.",
            partial(boosted, rates=(1,), zeros_matter=True),
        ),
    ],
    mistakes=[
        Mistake(
            "starts-from-mean",
            "You start from the mean, which is the best constant for squared loss.",
            partial(boost, start=lambda y, tau: y.mean()),
        ),
        Mistake(
            "fits-residuals",
            "You give `fit_leaves` the residuals. The negative gradient of pinball loss depends "
            "only on their signs.",
            partial(boost, gradient=lambda residual, tau: residual),
        ),
        Mistake(
            "leaf-is-mean-gradient",
            "Your leaves add the mean of the gradients. That gives a direction, but not a "
            "distance: find the best value from the leaf's residuals.",
            partial(boost, leaf=lambda y, residual, r, tau: r.mean()),
        ),
        Mistake(
            "leaf-from-targets",
            "Your leaves take a quantile of the targets. A leaf adds to the scores, so it needs a "
            "quantile of the residuals.",
            partial(boost, leaf=lambda y, residual, r, tau: quantile(y, tau)),
        ),
        Mistake(
            "interpolated-quantiles",
            "Your quantiles interpolate, as `np.quantile` does by default. The least loss is at "
            "one of the values, as in `weighted_quantile`.",
            partial(
                boost,
                start=np.quantile,
                leaf=lambda y, residual, r, tau: np.quantile(residual, tau),
            ),
        ),
        Mistake(
            "model-not-shrunk",
            "You shrink the steps in training, but the function that you return adds them whole.",
            partial(boost, shrink_model=False),
        ),
        Mistake(
            "scores-not-shrunk",
            "The function that you return shrinks the steps, but the training scores take them "
            "whole.",
            partial(boost, shrink_scores=False),
        ),
        Mistake(
            "last-tree-every-time",
            "Your model uses the last tree in every round's place. Do you make functions in a "
            "loop? They read its variables when they are called, so store each round's own.",
            partial(boost, kept=lambda trees: trees[-1:] * len(trees)),
        ),
        Mistake(
            "zero-counts-as-below",
            "A row whose target equals its score is treated as lying below it. Give it `tau`.",
            zero_is_below,
        ),
        Mistake(
            "zero-has-no-gradient",
            "A row whose target equals its score gets a gradient of 0. Give it `tau`.",
            zero_is_flat,
        ),
        Mistake(
            "starts-from-median",
            "You start from the median. The best constant is the quantile for `tau`.",
            partial(boost, start=lambda y, tau: np.median(y)),
        ),
        Mistake(
            "starts-from-zero",
            "You start from 0. Start from the quantile of the targets.",
            partial(boost, start=lambda y, tau: 0.0),
            paired=False,
        ),
        Mistake(
            "start-left-out",
            "The function that you return leaves out the starting constant.",
            partial(boost, keeps_start=False),
        ),
        Mistake(
            "leaf-is-median",
            "Your leaves take the median residual. Take the quantile for `tau`.",
            partial(boost, leaf=lambda y, residual, r, tau: np.median(residual)),
        ),
        Mistake(
            "leaf-is-lower-median",
            "Your leaves take the quantile for 0.5. Take the one for `tau`.",
            partial(boost, leaf=lambda y, residual, r, tau: quantile(residual, 0.5)),
            paired=False,
        ),
        Mistake(
            "leaf-is-mean-residual",
            "Your leaves take the mean residual, which suits squared loss. Take the quantile.",
            partial(boost, leaf=lambda y, residual, r, tau: residual.mean()),
        ),
        Mistake(
            "leaf-from-gradients",
            "Your leaves take a quantile of the gradients. Take that of the residuals.",
            partial(boost, leaf=lambda y, residual, r, tau: quantile(r, tau)),
            paired=False,
        ),
        Mistake(
            "leaf-interpolated",
            "Your leaves interpolate between two residuals, as `np.quantile` does. The least loss "
            "is at one of them.",
            partial(boost, leaf=lambda y, residual, r, tau: np.quantile(residual, tau)),
        ),
        Mistake(
            "only-latest-tree",
            "Your training scores are the start plus the latest tree alone. Keep the earlier trees "
            "too.",
            partial(boost, base=lambda F, first: first),
        ),
        Mistake(
            "rate-ignored",
            "The learning rate has no effect on your model. It scales every step.",
            partial(boost, shrink_scores=False, shrink_model=False),
        ),
        Mistake(
            "one-round-short",
            "Your model has one round fewer than `n_rounds`.",
            partial(boost, rounds_short=1),
            paired=False,
        ),
        Mistake(
            "latest-tree-in-every-round",
            "In training and afterwards, the latest tree takes every round's place. Do you make "
            "functions in a loop? They read its variables when they are called, so store each "
            "round's own.",
            partial(boost, late=True),
        ),
        Mistake(
            "scores-never-move",
            "Every round works from the starting scores. Add each tree's step to them.",
            partial(boost, moves=False),
            paired=False,
        ),
        Mistake(
            "leaf-for-the-other-side",
            "Your leaves take the quantile for `1 - tau`, as happens if the residuals are "
            "reversed. A residual is the target minus the score.",
            partial(boost, leaf=lambda y, residual, r, tau: quantile(residual, 1 - tau)),
            paired=False,
        ),
        Mistake(
            "start-interpolated",
            "Your start interpolates between two targets, as `np.quantile` does. The least loss is "
            "at one of them.",
            partial(boost, start=np.quantile),
            paired=False,
        ),
        Mistake(
            "last-regions-every-time",
            "Your model keeps each round's leaf values, but finds a row's leaf with the last "
            "round's function. Use the function that you stored with the values.",
            partial(boost, kept=lambda trees: [(trees[-1][0], values) for _, values in trees]),
            paired=False,
        ),
    ],
)
