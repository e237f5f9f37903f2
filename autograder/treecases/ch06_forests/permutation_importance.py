import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from treegrade.authoring import Case, Given, Group, Mistake, Spec, no_choices
from treeref.functions.forests import permutation_importance

from treecases.ch06_forests.rows import floats, table
from treecases.stand_ins.ensembles import Predict


def case(weights: list, X: Any, y: Any, permutations: Any, **options: Any) -> Case:
    model = Given("ensembles.linear_model", weights)
    return Case(model, *floats(X, y), np.array(permutations), **options)


def seeded(rng: np.random.Generator, repeats: int) -> Case:
    n, d = int(rng.integers(3, 6)), int(rng.integers(2, 4))
    X, noise = table(rng, n, d, values=5)
    weights = rng.integers(-1, 3, d)
    permutations = [rng.permutation(n) for _ in range(repeats)]
    return case(weights.tolist(), X, X @ weights + noise - 2, permutations)


def why(answer: np.ndarray, predict: Predict, X: np.ndarray, y: np.ndarray, _: Any) -> str:
    error = np.mean((predict(X) - y) ** 2)
    return (
        f"The error is {error:.4g} as things stand. With one column at a time shuffled, it "
        f"averages {(answer + error).round(3).tolist()}."
    )


def rises(
    predict: Predict,
    X: np.ndarray,
    y: np.ndarray,
    permutations: np.ndarray,
    error: Callable = lambda misses: np.mean(misses**2),
    start: Callable = np.copy,
    fresh: Callable = np.copy,
    order: Callable = lambda p: p,
    columns: Callable = lambda j: j,
    target: Callable = lambda y, predicted: y,
    change: Callable = operator.sub,
    pool: Callable = np.mean,
    finish: Callable = np.asarray,
    compounds: bool = False,
    source: Callable = lambda shuffled, X: shuffled,
) -> list[float]:
    """A right answer, with a place for each thing that people get wrong."""
    original, X, y = X.copy(), start(X), target(y, predict(X))
    before, table = error(predict(X) - y), np.empty((X.shape[1], len(permutations)))
    for j, r in np.ndindex(table.shape):
        shuffled = fresh(X)
        shuffled[:, columns(j)] = source(shuffled, original)[
            order(reduce(np.take, permutations[: r + 1]) if compounds else permutations[r]),
            columns(j),
        ]
        table[j, r] = change(error(predict(shuffled) - y), before)
    return finish([pool(row) for row in table]).tolist()


def row_by_row(p: np.ndarray) -> np.ndarray:
    """Where each value comes from, if rows are read from the column that is being written."""
    origins = np.arange(len(p))
    for i, source in enumerate(p):
        origins[i] = origins[source]
    return origins


def error_of_the_mean(predict: Predict, X: np.ndarray, y: np.ndarray, ps: np.ndarray) -> list:
    columns = np.eye(X.shape[1], dtype=bool)
    means = [np.mean([predict(np.where(j, X[p], X)) for p in ps], axis=0) for j in columns]
    return [np.mean((one - y) ** 2) - np.mean((predict(X) - y) ** 2) for one in means]


SPEC = Spec(
    reference=permutation_importance,
    summary="Measure how much worse a model does when a feature is shuffled.",
    section="6.8 Permutation importance",
    contract="""
        `predict` takes a 2-D array of rows and returns an array with a prediction for each. `X` is
        a float array of shape `(n, d)`, `y` a float array of `n` targets, and `permutations` an
        integer array of shape `(R, n)`, with `R` at least 1. To shuffle feature `j` by a
        permutation `p`, give row `i` the value `X[p[i], j]`, and leave the other features as they
        are. Return an array of `d` floats: for each feature, the mean squared error with it
        shuffled minus the mean squared error on `X` itself, averaged over the `R` permutations.
        The result may be negative.
        """,
    example=case(
        [2, 0],
        [[0, 5], [1, 6], [2, 7]],
        [1, 2, 4],
        [[1, 2, 0]],
        why="The model predicts twice feature 0, which is [0, 2, 4], with an error of 1/3. With "
        "that feature shuffled it predicts [2, 4, 0], with an error of 7. It ignores feature 1.",
    ),
    hints=[
        "Nothing is refitted. Measure the error once on `X` as it is, and then on spoilt copies.",
        "For each feature and each permutation, take a fresh copy of `X`, replace the one column, "
        "and find how far the error has risen. A slice of an array is not a copy.",
    ],
    groups=[
        Group(
            "core",
            3,
            "A feature's importance is the rise in error when it alone is shuffled.",
            lambda rng: seeded(rng, 1),
            [
                case([1, 1], [[0, 0], [1, 2]], [0, 2], [[1, 0]]),
                case([1], [[0], [2]], [2, 0], [[1, 0]]),
                case([1, 2], [[0, 1], [3, 0]], [4, 1], [[1, 0]]),
            ],
        ),
        Group(
            "repeats",
            1,
            "With several permutations, each starts from `X` itself and the rises are averaged.",
            lambda rng: seeded(rng, int(rng.integers(2, 4))),
            [
                case([1], [[0], [1], [3]], [0, 1, 3], [[1, 0, 2], [1, 0, 2], [2, 1, 0]]),
                case(
                    [1],
                    [[0], [2]],
                    [0, 2],
                    [[0, 1], [1, 0]],
                    why="The rises are 0 and 4. A permutation that moves nothing still counts.",
                ),
            ],
            count=5,
        ),
    ],
    mistakes=[
        Mistake(
            "fall-not-rise",
            "The sign is reversed. Shuffling a useful feature raises the error, and its importance "
            "should be positive.",
            partial(rises, change=lambda after, before: before - after),
        ),
        Mistake(
            "baseline-not-subtracted",
            "You return the error after shuffling. Subtract the error before, so that a feature "
            "which the model never reads gets 0.",
            partial(rises, change=lambda after, _: after),
        ),
        Mistake(
            "shuffles-accumulate",
            "Earlier features are still shuffled when you measure later ones. Do you copy `X` only "
            "once? Start from `X` itself every time.",
            partial(rises, fresh=np.asarray),
        ),
        Mistake(
            "shuffles-in-place",
            "You shuffle the caller's `X`, and never put it back. Assigning an array to a new name "
            "does not copy it.",
            partial(rises, start=np.asarray, fresh=np.asarray),
        ),
        Mistake(
            "shuffles-whole-rows",
            "You move whole rows, so every feature gets the same importance. Shuffle one column, "
            "and leave the others.",
            partial(rises, columns=lambda _: slice(None)),
        ),
        Mistake(
            "inverse-permutation",
            "You send the value of row `i` to row `p[i]`. That is as good a shuffle, but not the "
            "one asked for: row `i` should take the value of row `p[i]`.",
            partial(rises, order=np.argsort),
        ),
        Mistake(
            "absolute-error",
            "You measure the mean absolute error. Square the errors.",
            partial(rises, error=lambda misses: np.abs(misses).mean()),
        ),
        Mistake(
            "root-of-the-error",
            "You take the square root of each mean squared error. Leave it squared.",
            partial(rises, error=lambda misses: np.mean(misses**2) ** 0.5),
        ),
        Mistake(
            "sum-of-squares",
            "You add up the squared errors. Take their mean over the rows.",
            partial(rises, error=lambda misses: np.sum(misses**2)),
        ),
        Mistake(
            "compares-predictions",
            "You measure how far the predictions move. Measure the error against `y`, before and "
            "after.",
            partial(rises, target=lambda _, predicted: predicted),
        ),
        Mistake(
            "never-negative",
            "You take the size of the change. A shuffle can help by luck, and those falls must be "
            "free to cancel the lucky rises.",
            partial(rises, finish=np.abs),
        ),
        Mistake(
            "clipped-at-zero",
            "You replace a fall in the error with 0. A shuffle can help by luck, and the result "
            "may be negative.",
            partial(rises, finish=lambda values: np.maximum(values, 0)),
        ),
        Mistake(
            "scaled-to-one",
            "You scale the importances to sum to 1. Leave them as rises in the error.",
            partial(rises, finish=lambda values: np.divide(values, sum(values))),
        ),
        Mistake(
            "sums-the-repeats",
            "You add up the rises of the permutations. Average them.",
            partial(rises, pool=np.sum),
        ),
        Mistake(
            "first-permutation-only",
            "Only the first permutation is used. Average over all of them.",
            partial(rises, pool=lambda row: row[0]),
        ),
        Mistake(
            "last-permutation-only",
            "Only the last permutation counts. Average over all of them.",
            partial(rises, pool=lambda row: row[-1]),
        ),
        Mistake(
            "shuffles-compound",
            "Each permutation is applied to the column as the one before left it. Start from `X` "
            "itself every time.",
            partial(rises, compounds=True),
        ),
        Mistake(
            "earlier-features-stay-shuffled",
            "Earlier features are still shuffled when you measure later ones. Put each column "
            "back, or start from a new copy of `X`.",
            partial(rises, fresh=np.asarray, source=lambda shuffled, X: X),
        ),
        Mistake(
            "ratio-for-difference",
            "You divide the error after shuffling by the error before. Subtract.",
            partial(rises, change=operator.truediv),
        ),
        Mistake(
            "relative-rise",
            "You divide the rise by the error before shuffling. Leave it as a difference.",
            partial(rises, change=lambda after, before: (after - before) / before),
            paired=False,
        ),
        Mistake(
            "averages-predictions",
            "You average the predictions over the permutations, and then take one error. Take each "
            "permutation's error, and average those.",
            error_of_the_mean,
            paired=False,
        ),
        Mistake(
            "reads-overwritten-values",
            "Some rows get a value that has already been replaced. Do you shuffle row by row "
            "within one array? Read from `X`, and write to the copy.",
            partial(rises, order=row_by_row),
        ),
        Mistake(
            "total-overwritten",
            "You divide the last permutation's rise by the number of permutations. Does each "
            "replace the total, with `=` for `+=`?",
            partial(rises, pool=lambda row: row[-1] / len(row)),
        ),
        Mistake(
            "median-rise",
            "You take the median over the permutations. Take the mean.",
            partial(rises, pool=np.median),
            paired=False,
        ),
        Mistake(
            "divides-by-features",
            "You divide each feature's total by the number of features. Divide by the number of "
            "permutations.",
            partial(rises, pool=np.sum, finish=lambda sums: np.divide(sums, len(sums))),
            paired=False,
        ),
        Mistake(
            "total-carried-over",
            "Each feature's importance includes those of the features before it. Start every "
            "feature from zero.",
            partial(rises, finish=np.cumsum),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
