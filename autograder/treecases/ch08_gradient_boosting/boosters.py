from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Given, Group, Mistake, Spec
from treeref.functions.gradient_boosting import (
    boost_regressor,
    gradient_boost,
    negative_gradient,
    staged_scores,
)

from treecases.ch08_gradient_boosting.booster_mistakes import SHARED_MISTAKES, boost
from treecases.ch08_gradient_boosting.leaf_values import each_leaf
from treecases.ch08_gradient_boosting.rows import FORGIVING, as_targets, targets
from treecases.fairness import MARGIN, clear_minimum

GRID = [[1, 1], [2, 3], [3, 2], [4, 4]]


def new_rows(X: np.ndarray) -> np.ndarray:
    """Rows at the bottom, middle and top of every feature."""
    rows = np.array([X.min(axis=0) - 1, np.median(X, axis=0) + 0.25, X.max(axis=0) + 1])
    # The second feature falls as the first rises, so the predictions show which one was cut.
    rows[:, 1:] = rows[::-1, 1:]
    return rows


def case(X: Any, y: Any, slices: int, loss: str, n_rounds: int, rate: float, why: str = "") -> Case:
    """With no `loss`, a case for `boost_regressor`."""
    X = np.array(X, float)
    learner = Given("boosting.SliceLeaves" if loss else "boosting.SliceMeans", slices)
    settings = [loss, n_rounds, rate] if loss else [n_rounds, rate]
    return Case(X, as_targets(y, loss), learner, *settings, probe=new_rows(X), why=why)


def drawn(rng: np.random.Generator, losses: tuple[str, ...], rates: tuple[float, ...]) -> Case:
    loss = str(rng.choice(losses))
    # Odd leaves of an even total keep the two absolute-loss conventions out of these cases.
    n, slices = (
        (int(rng.choice([6, 10])), 2) if loss == "absolute" else (7, int(rng.integers(2, 4)))
    )
    X = np.column_stack([rng.permutation(n) for _ in range(2)])
    n_rounds, rate = int(rng.integers(2, 5 if loss else 4)), float(rng.choice(rates))
    return case(X, targets(rng, n, loss), slices, loss, n_rounds, rate)


def clear_choices(booster: Callable, X: np.ndarray, y: np.ndarray, fit: Any, *rest: Any) -> bool:
    """Whether noise in the residuals could never make the stand-in cut another feature."""
    clear = []

    def watched(X: np.ndarray, r: np.ndarray) -> Callable:
        clear.append(clear_minimum(-fit.spreads(X, r)))
        return fit(X, r)

    booster(X, y, watched, *rest)
    return all(clear)


def fair(X: np.ndarray, y: np.ndarray, fit: Any, loss: str, n_rounds: int, rate: float) -> bool:
    stages = staged_scores(*gradient_boost(X, y, fit, loss, n_rounds, rate), rate, X)
    if loss == "absolute" and abs(y - stages[:-1]).min() < MARGIN:
        return False  # noise could change the sign of a residual
    if loss == "log" and abs(stages).max() > 3:
        return False  # a Newton step would divide by very little, and magnify noise
    return clear_choices(gradient_boost, X, y, fit, loss, n_rounds, rate)


def why(answer: tuple, *_: Any) -> str:
    return (
        f"The start is {answer[0]:.4g}. After it, each list shows what one round's tree predicts, "
        "unshrunk, for the new rows."
    )


REGRESSOR = Spec(
    reference=boost_regressor,
    summary="Fit each new model to what the models so far have missed.",
    section="8.1 Fitting what is left",
    contract="""
        `X` is a float array of shape `(n, d)` and `y` an array of `n` float targets. `fit(X, r)`
        fits a model to the targets `r`, and returns it as a function from a table of rows to an
        array of predictions. Start every row's score at the mean of `y`. In each of `n_rounds`
        rounds (one or more), fit a model to the residuals, `y` minus the scores, and add
        `learning_rate` times its predictions to the scores. Return `(start, trees)`: that mean,
        and the list of models just as `fit` returned them, not shrunk.
        """,
    example=case(
        [[1], [2], [3], [4]],
        [1, 3, 7, 9],
        2,
        "",
        2,
        0.5,
        why="`SliceMeans(2)` cuts the rows into a lower and an upper half, and predicts the mean "
        "of each. The start is 5, so the residuals are -4, -2, 2 and 4, and the first model says "
        "-3 and 3. Half of that is added, which leaves -1.5 and 1.5 for the second.",
    ),
    hints=[
        "Keep one array with the current score of every training row.",
        "Each round has three steps: find the residuals, fit to them, and move the scores. The "
        "learning rate appears only in the last.",
    ],
    groups=[
        Group(
            "core",
            2,
            "With a learning rate of 1, each model is fitted to what the earlier ones leave.",
            partial(drawn, losses=("",), rates=(1,)),
            [
                case(GRID, [1, 5, 7, 11], 2, "", 1, 1.0),
                case(GRID, [1, 5, 7, 11], 2, "", 2, 1.0),
                case([[1], [2]], [1, 9], 2, "", 2, 1.0),
                case([[1], [2]], [4, 4], 2, "", 2, 1.0),
            ],
            count=6,
        ),
        Group(
            "shrinkage",
            2,
            "The scores move by the learning rate times each model, which is returned unshrunk.",
            partial(drawn, losses=("",), rates=(0.1, 0.25, 0.5)),
            [case([[1], [2]], [1, 9], 2, "", 3, 0.5), case([[1], [2]], [1, 9], 2, "", 6, 0.5)],
            count=6,
        ),
    ],
    mistakes=[
        *SHARED_MISTAKES,
        Mistake(
            "fits-the-targets",
            "Every model is fitted to `y`. Fit it to what the scores so far have missed.",
            partial(boost, target=lambda y, F, loss: y),
        ),
        Mistake(
            "residuals-reversed",
            "Your residuals are the scores minus the targets, so each model points away from `y`.",
            partial(boost, target=lambda y, F, loss: F - y),
        ),
        Mistake(
            "returns-final-scores",
            "You return the scores of the training rows in place of the start. The start is the "
            "one number that they began from.",
            partial(boost, returned=lambda start, F: F),
        ),
        Mistake(
            "starts-from-median",
            "You start from the median of `y`. For squared loss the best constant is the mean.",
            partial(boost, first=lambda y, loss: np.median(y)),
        ),
        Mistake(
            "earlier-trees-added-again",
            "Each round adds all the trees so far to the scores, which already hold the earlier "
            "ones. Add only the new tree.",
            partial(boost, step=lambda said, r: sum(said)),
            paired=False,
        ),
    ],
    fair=partial(clear_choices, boost_regressor),
    why=why,
)

ANY_LOSS = Spec(
    reference=gradient_boost,
    summary="Boost with any loss: a classifier, and a regressor that shrugs off outliers.",
    section="8.4 What a leaf should add",
    contract="""
        `X`, `n_rounds` and `learning_rate` are as for `boost_regressor`, and `y` and `loss` as for
        `best_constant`: with `"log"`, `y` holds the integers 0 and 1, and this is a classifier.
        `fit_leaves(X, r)` fits a tree to `r`, and returns a function from a table of rows to an
        integer array of their leaves, numbered as for `leaf_values`.

        Start from the best constant. In each round, fit the leaves to the negative gradient, give
        them their `leaf_values`, and add `learning_rate` times each row's value to its score.
        Return `(start, trees)`, where each tree is a function from any table of rows to the
        values of their leaves, not shrunk.
        """,
    example=case(
        [[1], [2], [3], [4]],
        [0, 1, 1, 1],
        2,
        "log",
        1,
        0.5,
        why=r"The start is $\ln 3$, so every $p$ is 3/4 and every $p(1-p)$ is 3/16. "
        "`SliceLeaves(2)` makes a leaf of each half of the rows. Their negative gradients sum to "
        "-1/2 and 1/2, and each sum is divided by 3/8.",
    ),
    conventions=["Gradient boosting"],
    hints=[
        "This is `boost_regressor` with three parts exchanged: the start, what the tree is fitted "
        "to, and what its leaves say. You have written all three.",
        "The leaf values depend on `y` and on the scores before this round's step. `with_values` "
        "joins them to the function that `fit_leaves` returned.",
    ],
    groups=[
        Group(
            "core",
            3,
            "A classifier: log loss, with a Newton step in each leaf.",
            partial(drawn, losses=("log",), rates=(0.1, 0.25, 0.5)),
            [case([[1], [2], [3], [4]], [0, 1, 1, 1], 2, "log", 2, 0.5)],
            compare=FORGIVING,
        ),
        Group(
            "regression",
            2,
            "The same loop serves squared and absolute loss. The tree is fitted to the negative "
            "gradient, and its leaves are then given their own values.",
            partial(drawn, losses=("squared", "absolute", "absolute"), rates=(0.25, 0.5)),
            [
                case([[1], [2]], [1, 9], 2, "squared", 2, 0.5),
                case([[1], [2], [3], [4], [5], [6]], [1, 2, 3, 7, 10, 40], 2, "absolute", 2, 0.5),
                case(GRID, [1, 5, 7, 11], 2, "squared", 2, 0.5),
                case([[1], [2]], [1, 9], 2, "squared", 2, 1.0),
                case([[1], [2]], [4, 4], 2, "squared", 2, 0.5),
            ],
            compare=FORGIVING,
        ),
    ],
    mistakes=[
        *SHARED_MISTAKES,
        Mistake(
            "fits-plain-residuals",
            "You fit the leaves to y - F, which is the negative gradient of squared loss only.",
            partial(boost, target=lambda y, F, loss: y - F),
            "8.3 Residuals are gradients",
        ),
        Mistake(
            "leaves-keep-mean-gradient",
            "Your leaves hold the mean negative gradient. The gradient shapes the tree, but its "
            "leaves then take the values that suit the loss.",
            partial(
                boost,
                values=lambda y, F, leaves, loss: each_leaf(
                    negative_gradient(y, F, loss), 0 * F, leaves, "squared"
                ),
            ),
        ),
        Mistake(
            "starts-from-mean",
            "You start from the mean of `y` whatever the loss. Each has its own best constant.",
            partial(boost, first=lambda y, loss: y.mean()),
        ),
        Mistake(
            "integer-scores",
            "For a classifier, your scores begin without the start's fractional part. Are they in "
            "an array of the same type as `y`, which is integer?",
            partial(boost, fill=np.full_like),
        ),
        Mistake(
            "gradient-as-targets",
            "You give `leaf_values` the negative gradient in place of `y`. It works from the "
            "targets and the scores.",
            partial(
                boost,
                values=lambda y, F, leaves, loss: each_leaf(
                    negative_gradient(y, F, loss), F, leaves, loss
                ),
            ),
        ),
        Mistake(
            "returns-leaf-numbers",
            "Your trees give leaf numbers, just as `fit_leaves` returned them. Join each to its "
            "values with `with_values`.",
            partial(boost, kept=lambda tree, fitted, *_: fitted),
        ),
        Mistake(
            "leaves-of-the-last-tree",
            "Each of your trees has its own values, but sends rows to the leaves of the last tree. "
            "A function defined in a loop looks up the loop's variables when it is called. Bind "
            "both the leaves and the values, as `with_values` does.",
            partial(boost, late="leaves"),
            paired=False,
        ),
        Mistake(
            "values-of-the-last-tree",
            "Each of your trees has its own leaves, but gives them the values of the last tree. "
            "Does every round write into one array, or does a function defined in the loop look "
            "the values up when it is called? Give `with_values` a new array in each round.",
            partial(boost, late="values"),
            paired=False,
        ),
    ],
    fair=fair,
    why=why,
)
