from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Draws, Group, Mistake, Rng, Spec, no_choices
from treeref.functions.forests import draw_thresholds


def case(X: Any, seed: int, **options: Any) -> Case:
    return Case(np.array(X, dtype=float), Rng(seed), **options)


def law(X: np.ndarray, _: np.random.Generator) -> dict:
    return {"low": X.min(axis=0).tolist(), "high": X.max(axis=0).tolist()}


def spread_out(rng: np.random.Generator) -> np.ndarray:
    """Two columns far apart, so that a wrong range is soon left, whatever the stream."""
    columns = [rng.permutation(6)[:4] + start for start in (rng.integers(-12, -7), 7)]
    return rng.permutation(np.column_stack(columns), axis=1)


def with_a_constant(rng: np.random.Generator) -> Case:
    X = np.insert(spread_out(rng), rng.integers(3), rng.integers(2, 6), axis=1)
    return case(X, int(rng.integers(10_000)))


def draw(
    X: np.ndarray,
    rng: np.random.Generator,
    ends: Callable = lambda X: (X.min(axis=0), X.max(axis=0)),
    source: Callable = lambda rng: rng,
) -> np.ndarray:
    """A right answer, with a place for each thing that people get wrong."""
    return source(rng).uniform(*ends(X))


SPEC = Spec(
    reference=draw_thresholds,
    summary="Draw one threshold for each feature, as an extra tree does.",
    section="6.6 Extra trees",
    contract="""
        `X` is a float array of shape `(n, d)` with at least one row, and `rng` a NumPy `Generator`.
        Return an array of `d` thresholds. Each is a real number drawn uniformly between the lowest
        and the highest value of its column, independently of the others. A constant column gets
        its one value. Take all your randomness from `rng`.
        """,
    example=case(
        [[1, 30, 5], [4, 10, 5], [2, 20, 5]],
        0,
        why="The first lies between 1 and 4, the second between 10 and 30, and the third is 5.",
    ),
    conventions=["Random draws"],
    hints=[
        "Only two values of each column matter. The threshold need not be a value in the data.",
        "The `uniform` method of `rng` accepts an array for each end, and then makes a separate "
        "draw for each position.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each threshold is uniform over the range of its own column.",
            lambda rng: case(spread_out(rng), int(rng.integers(10_000))),
            [case([[-2, 7], [3, 12]], 4)],
            count=2,
            compare=Draws(law, 400),
        ),
        Group(
            "constant",
            1,
            "A column with a single value gets that value. Values that are only close are not one.",
            with_a_constant,
            [
                case([[3, -2]], 1),
                # A draw may stray by a millionth of the value, so these allow a guard of 1e-10.
                case([[0.0004]], 2),
                case([[-0.0003], [-0.0003]], 3),
                case([[1_000_000], [1_000_008]], 5),
            ],
            count=2,
            compare=Draws(law, 150),
        ),
    ],
    mistakes=[
        Mistake(
            "range-of-whole-table",
            "Some draws fall outside their column's range, as they would if you used the range of "
            "the whole table. Each must lie between its own column's lowest and highest values.",
            partial(draw, ends=lambda X: (X.min(), X.max(), X.shape[1])),
        ),
        Mistake(
            "starts-from-zero",
            "Some thresholds leave their columns' ranges. Do your draws start from 0? Each should "
            "be its column's lowest value, plus a random share of the way from there to its "
            "highest.",
            partial(draw, ends=lambda X: (0, np.ptp(X, axis=0))),
        ),
        Mistake(
            "one-for-each-row",
            "You return as many thresholds as there are rows. Take the lowest and highest down "
            "each column.",
            lambda X, rng: rng.uniform(X.min(axis=1), X.max(axis=1)),
        ),
        Mistake(
            "one-threshold",
            "You return a single number. Each feature gets a threshold of its own.",
            lambda X, rng: rng.uniform(X.min(), X.max()),
        ),
        Mistake(
            "one-draw-for-all",
            "The thresholds of one call depend on one another. Do they share one random number? "
            "Make a separate draw for each column.",
            lambda X, rng: X.min(axis=0) + rng.random() * np.ptp(X, axis=0),
        ),
        Mistake(
            "few-possible-values",
            "The same few values keep coming up. Do you choose among those in the data, or whole "
            "numbers? Any real number in the range should be possible.",
            lambda X, rng: [rng.choice(column) for column in X.T],
        ),
        Mistake(
            "scales-by-the-highest",
            "Some thresholds leave their columns' ranges. Do you stretch each draw by the column's "
            "highest value? Stretch it by the width of the range.",
            lambda X, rng: X.min(axis=0) + rng.random(X.shape[1]) * X.max(axis=0),
        ),
        Mistake(
            "ignores-rng",
            "Your randomness does not come from `rng`, so a seed cannot reproduce a tree. Call the "
            "methods of `rng`, and not the functions of `np.random` or `random`.",
            partial(draw, source=lambda _: np.random.default_rng()),
        ),
        Mistake(
            "always-the-same-thresholds",
            "Every call gives the same thresholds. Is a seed set inside the function, or is no "
            "draw used? Return a new draw from the `rng` that you are given.",
            lambda X, _: (X.min(axis=0) + X.max(axis=0)) / 2,
        ),
        Mistake(
            "constant-columns-skipped",
            "Your array is too short when a column is constant. Do you skip that column? Give it "
            "its one value.",
            lambda X, rng: draw(X, rng)[np.ptp(X, axis=0) > 0],
            paired=False,
        ),
        Mistake(
            "range-padded",
            "A constant column's threshold can lie above its one value. Do you add a small number "
            "to the range? There is no need: the two ends of a draw may be equal.",
            partial(draw, ends=lambda X: (X.min(axis=0), X.max(axis=0) + 1e-8)),
            paired=False,
        ),
    ],
    fair=no_choices,
)
