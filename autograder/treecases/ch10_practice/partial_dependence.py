import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Given, Group, Mistake, Spec, no_choices
from treeref.functions.practice import partial_dependence

Table = np.ndarray


def model_and_rows(rng: np.random.Generator, dtype: type) -> Case:
    d = int(rng.integers(2, 4))
    feature, other = rng.permutation(d)[:2].tolist()
    terms = [(feature,), (feature, other), (other, other)]
    model = Given("explained.Polynomial", dict(zip(terms, rng.choice([-2, 1, 3], 3).tolist())))
    X: Table = rng.integers(-3, 7, (rng.integers(2, 6), d)).astype(dtype)
    return Case(model, X, feature, np.sort(rng.choice(9, rng.integers(2, 4), replace=False)) - 2.5)


def curve(
    predict: Callable,
    X: Table,
    feature: int,
    grid: Table,
    copy: Callable = lambda X: X.astype(float),
    rows: Callable = lambda X: X,
    place: Callable = lambda feature: np.s_[:, feature],
    order: Callable = list,
    value: Callable = lambda z, own: z,
    pool: Callable = lambda curves: curves.mean(axis=1),
    paired_with: Callable = lambda rows, k, m: rows,
    dtype: Callable = lambda X: float,
) -> list:
    """A right answer, with a place for each thing that people get wrong."""
    altered, found = rows(copy(X)), []
    own = altered[place(feature)].copy()
    for k, z in enumerate(order(grid)):
        altered[place(feature)] = value(z, own)
        found.append(predict(paired_with(altered, k, len(grid))))
    return pool(np.array(found)).astype(dtype(X)).tolist()


SPEC = Spec(
    reference=partial_dependence,
    summary="Trace a model's mean prediction as one feature is varied.",
    section="10.5 Partial dependence",
    contract="""
        `predict` takes a 2-D array of rows and returns an array with a number for each. `X` is an
        array of shape `(n, d)`, of floats or of integers, `feature` is a column index, and `grid`
        is a float array. Return an array as long as `grid`. For each value in it, in the order
        given, take the mean of the predictions for all the rows of `X`, with that column set to
        that value and the other columns as they are. Leave `X` itself unchanged.
        """,
    example=Case(
        Given("explained.Polynomial", {(0,): 2, (0, 1): 1}),
        np.array([[5.0, 1.0], [7.0, 3.0]]),
        0,
        np.array([0.0, 1.0, 10.0]),
        why="This model predicts $2 x_0 + x_0 x_1$. With $x_0 = 1$ the two rows get 3 and 5.",
    ),
    hints=[
        "You are asking the model about rows that do not exist: everyone as they are, but for one "
        "feature. No row is selected or left out.",
        "Make a float copy of the table. For each grid value, overwrite the whole column in the "
        "copy, predict, and take the mean.",
    ],
    groups=[
        Group(
            "core",
            3,
            "Set the whole column to each grid value in turn, predict, and then average.",
            partial(model_and_rows, dtype=float),
            [
                Case(
                    Given("explained.Polynomial", {(0, 1): 1, (1, 1): 1}),
                    np.array([[5.0, 1.0], [5.0, 1.0], [7.0, 4.0]]),
                    0,
                    np.array([2.0, 0.0, 1.0]),
                ),
                Case(
                    Given("explained.Polynomial", {(0, 1): 2}),
                    np.array([[1.0, 4.0], [2.0, 0.0]]),
                    1,
                    np.array([3.0, -1.0]),
                ),
                Case(
                    Given("explained.Polynomial", {(0, 1): 1}),
                    np.array([[5.0, 1.0], [7.0, 3.0]]),
                    0,
                    np.array([1.0, 1.0, 4.0]),
                ),
                Case(
                    Given("explained.Polynomial", {(0,): 1, (1,): 2}),
                    np.array([[3.0, 1.0]]),
                    1,
                    np.array([2.0, 0.0, 2.0]),
                ),
            ],
        ),
        Group(
            "integers",
            1,
            "A grid value such as 1.5 is used as it is, even when X holds integers.",
            partial(model_and_rows, dtype=int),
        ),
    ],
    mistakes=[
        Mistake(
            "predicts-the-mean-row",
            "You average the rows and then predict. Predict first and then average: the two can "
            "differ when the model is not linear in the other features.",
            partial(curve, rows=lambda X: X.mean(axis=0)[None]),
        ),
        Mistake(
            "overwrites-the-table",
            "The caller's column is left holding the last grid value. Assigning `X` to a new name, "
            "or slicing it, does not copy it.",
            partial(curve, copy=np.asarray),
        ),
        Mistake(
            "sets-a-row",
            "You overwrite row `feature` of the table. It is a column, so it indexes the second "
            "axis.",
            partial(curve, place=lambda feature: feature),
        ),
        Mistake(
            "always-the-first-column",
            "You always vary column 0. Vary the column `feature`.",
            partial(curve, place=lambda _: np.s_[:, 0]),
        ),
        Mistake(
            "adds-the-grid-value",
            "You add each grid value to the column. It replaces the column.",
            partial(curve, value=operator.add),
        ),
        Mistake(
            "grid-sorted",
            "Your numbers follow the sorted grid. Keep its values in the order given.",
            partial(curve, order=sorted),
        ),
        Mistake(
            "no-average",
            "You return a prediction for every row at every grid value. Average over the rows.",
            partial(curve, pool=np.asarray),
        ),
        Mistake(
            "averages-over-the-grid",
            "You average along the wrong axis, and get a number for each row. There should be one "
            "for each grid value.",
            partial(curve, pool=partial(np.mean, axis=0)),
        ),
        Mistake(
            "sums-over-rows",
            "You add up the rows' predictions. Take their mean.",
            partial(curve, pool=partial(np.sum, axis=1)),
        ),
        Mistake(
            "truncates-the-grid",
            "When `X` holds integers, a grid value of 1.5 acts as 1. Does your copy hold integers "
            "too? Convert it to floats.",
            partial(curve, copy=np.copy),
        ),
        Mistake(
            "centred",
            "Your curve is shifted to have a mean of 0. Return the mean predictions as they are.",
            partial(curve, pool=lambda curves: curves.mean(axis=1) - curves.mean()),
        ),
        Mistake(
            "median-for-mean",
            "You take the median of the rows' predictions. Take their mean.",
            partial(curve, pool=partial(np.median, axis=1)),
        ),
        Mistake(
            "rows-not-crossed",
            "Each grid value meets only some of the rows. If you build one long table, repeat the "
            "grid and tile the rows, so that every pair occurs.",
            partial(curve, paired_with=lambda rows, k, m: np.split(rows.repeat(m, axis=0), m)[k]),
            paired=False,
        ),
        Mistake(
            "reshaped-the-wrong-way",
            "Each of your means mixes predictions for different grid values. If you build one long "
            "table, check the order of the axes when you reshape.",
            partial(curve, pool=lambda curves: curves.T.reshape(curves.shape).mean(axis=1)),
            paired=False,
        ),
        Mistake(
            "total-carries-over",
            "Each of your numbers includes those before it. Start the total again for each grid "
            "value.",
            partial(curve, pool=lambda curves: curves.mean(axis=1).cumsum()),
        ),
        Mistake(
            "divides-by-grid-length",
            "You divide each total by the length of the grid. Divide by the number of rows.",
            partial(curve, pool=lambda curves: curves.sum(axis=1) / len(curves)),
            paired=False,
        ),
        Mistake(
            "last-grid-value-throughout",
            "Every number is that of the last grid value. Do your altered tables share one array?",
            partial(curve, order=lambda grid: [grid[-1]] * len(grid)),
            paired=False,
        ),
        Mistake(
            "truncates-the-means",
            "When `X` holds integers, your means lose their fractions. Collect them in a float "
            "array.",
            partial(curve, dtype=lambda X: X.dtype),
        ),
        Mistake(
            "repeats-dropped",
            "A value that is in the grid twice gets only one number. Return one for each place in "
            "the grid.",
            partial(curve, order=dict.fromkeys),
            paired=False,
        ),
        Mistake(
            "grid-sorted-without-repeats",
            "You sort the grid and drop its repeats, as `np.unique` does. Use it as it is given.",
            partial(curve, order=np.unique),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=lambda *_: "In `Polynomial`, the term (0, 1): 3 stands for 3 * x[0] * x[1].",
)
