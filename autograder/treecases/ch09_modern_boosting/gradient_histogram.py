import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.modern_boosting import gradient_histogram

from treecases.ch09_modern_boosting.rows import derivatives

Table = np.ndarray


def binned_rows(rng: np.random.Generator, gaps: bool) -> Case:
    n, d, used = int(rng.integers(4, 8)), int(rng.integers(1, 4)), int(rng.integers(2, 4))
    bins = np.column_stack([rng.permutation(n) % used for _ in range(d)])
    n_bins = used + int(rng.integers(1, 3)) if gaps else used
    return Case(rng.permutation(n_bins)[bins], *derivatives(rng, n), n_bins)


def add_up(
    bins: Table,
    g: Table,
    h: Table,
    n_bins: int,
    add: Callable = operator.add,
    hessians: Callable = np.array,
    width: Callable = lambda bins, n_bins: n_bins,
    dtype: type = float,
    one_table: bool = False,
    add_hessian: Callable | None = None,
    skips_zeros: bool = False,
    finish: Callable = lambda table, counts: table,
) -> tuple[Table, Table]:
    """A right answer, with a place for each thing that people get wrong."""
    G, H, counts = np.zeros((3, bins.shape[1], width(bins, n_bins)), dtype)
    H = G if one_table else H
    for row, gradient, hessian in zip(bins, g, hessians(h)):
        if skips_zeros and not gradient:
            continue
        for at in enumerate(row):
            G[at] = add(G[at], gradient)
            H[at] = (add_hessian or add)(H[at], hessian)
            counts[at] += 1
    return finish(G, counts), finish(H, counts)


SPEC = Spec(
    reference=gradient_histogram,
    summary="Add up the gradients and Hessians in each bin of each feature.",
    section="9.4 Histograms",
    contract="""
        `bins` is an integer array of shape `(n, d)`, with at least one row, that holds bin numbers
        from 0 to `n_bins - 1`. `g` and `h` are float arrays of length `n`. Return `(G, H)`, two
        arrays of shape `(d, n_bins)`. `G[j, b]` is the sum of `g` over the rows whose feature `j`
        is in bin `b`, and `H[j, b]` is the same for `h`. An empty bin holds 0.
        """,
    example=Case(
        np.array([[0, 1], [2, 1], [0, 0]]),
        np.array([1.0, -2.0, 4.0]),
        np.array([0.5, 1.0, 0.25]),
        3,
        why="Feature 0 has rows 0 and 2 in bin 0, so `G[0, 0]` is 1 + 4.",
    ),
    hints=[
        "Each row adds its gradient to one bin of every feature. So each row of `G` has the same "
        "total, which makes a handy check.",
        "Start from two tables of zeros and loop. To do a whole feature at once, look up the "
        "`weights` and `minlength` arguments of `np.bincount`.",
    ],
    groups=[
        Group(
            "core",
            2,
            "G and H have a row for each feature, with a sum for each bin.",
            partial(binned_rows, gaps=False),
            [Case(np.array([[0], [1], [0]]), np.array([1.0, 2, 4]), np.array([0.5, 1, 2]), 2)],
        ),
        Group(
            "empty bins",
            1,
            "Every feature has n_bins sums, even when some bins have no rows.",
            partial(binned_rows, gaps=True),
            [
                Case(np.array([[1]]), np.array([3.0]), np.array([0.5]), 3),
                Case(np.array([[2], [0]]), np.array([1.0, -2]), np.array([0.5, 1]), 4),
                # Feature 0 has all its rows in one bin.
                Case(np.array([[1, 0], [1, 1]]), np.array([1.0, 2]), np.array([0.5, 1]), 2),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "last-row-wins",
            "Each bin holds only the last row that fell into it. Do you assign where you should "
            "add, or use `+=` with an array of indices? NumPy applies that just once to a repeated "
            "index.",
            partial(add_up, add=lambda old, new: new),
        ),
        Mistake(
            "counts-rows",
            "Your `H` counts the rows in each bin. It should add up their Hessians.",
            partial(add_up, hessians=np.ones_like),
        ),
        Mistake(
            "stops-at-last-used-bin",
            "Your sums stop at the highest bin that has a row. Histograms get subtracted from one "
            "another, so each must have all `n_bins` entries.",
            partial(add_up, width=lambda bins, n_bins: bins.max() + 1),
        ),
        Mistake(
            "transposed",
            "Your tables have a row for each bin. They need a row for each feature.",
            partial(add_up, finish=lambda table, _: table.T),
        ),
        Mistake(
            "running-sums",
            "Each of your bins includes all the bins below it. Running sums come in the next "
            "exercise; here a bin holds its own rows only.",
            partial(add_up, finish=lambda table, _: table.cumsum(axis=1)),
        ),
        Mistake(
            "one-table-for-both",
            "Your `G` and `H` both hold gradients plus Hessians. Are they one array, as `G = H = "
            "...` makes them? Make two.",
            partial(add_up, one_table=True),
        ),
        Mistake(
            "integer-tables",
            "Your sums lose their fractions. Do your tables hold integers? Make them of floats.",
            partial(add_up, dtype=int),
        ),
        Mistake(
            "means-for-sums",
            "Your bins hold means. They should hold sums, which can be added from bin to bin.",
            partial(add_up, finish=lambda table, counts: table / np.maximum(counts, 1)),
        ),
        Mistake(
            "empty-bins-left-out",
            "You leave out the bins that have no rows, so the later ones move down. An empty bin "
            "keeps its place, and holds 0.",
            partial(
                add_up,
                finish=lambda table, counts: [row[used > 0] for row, used in zip(table, counts)],
            ),
        ),
        Mistake(
            "last-bin-left-empty",
            "Your last bin always holds 0. Check where your loop over the bins ends.",
            partial(add_up, finish=lambda table, _: np.pad(table[:, :-1], [(0, 0), (0, 1)])),
        ),
        Mistake(
            "hessians-overwritten",
            "Each bin of `H` holds only the last row that fell into it. Add each Hessian to what "
            "is there.",
            partial(add_up, add_hessian=lambda old, new: new),
            paired=False,
        ),
        Mistake(
            "features-share-one-row",
            "Every feature's row holds the sums of all the features together. Are the rows one "
            "list, as `[[0] * n_bins] * d` makes them? Each feature needs its own.",
            partial(add_up, finish=lambda table, _: table.sum(axis=0) + 0 * table),
            paired=False,
        ),
        Mistake(
            "sums-carry-over",
            "Each feature's sums include those of the features before it. Start each from zeros.",
            partial(add_up, finish=lambda table, _: table.cumsum(axis=0)),
            paired=False,
        ),
        Mistake(
            "skips-zero-gradients",
            "You leave out the rows whose gradient is 0. Their Hessians still count.",
            partial(add_up, skips_zeros=True),
            paired=False,
        ),
    ],
    fair=no_choices,
)
