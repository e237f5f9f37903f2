import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.practice import reliability_table

from treecases.fairness import MARGIN

Column = np.ndarray


def case(p: list[float], y: list[int], n_bins: int, why: str = "") -> Case:
    return Case(np.array(p, dtype=float), np.array(y), n_bins, why=why)


def is_near_an_edge(p: Column, n_bins: int) -> bool:
    return abs(p * n_bins - np.round(p * n_bins)).min() <= MARGIN


def forecasts(rng: np.random.Generator, gaps: bool = False, on_edges: bool = False) -> Case | None:
    n_bins = int(rng.choice([2, 4] if on_edges else [5, 10] if gaps else [2, 3, 4]))
    p = rng.integers(1, 100, rng.integers(4, 9)) / 100
    if not gaps and len(reliability_table(p, p, n_bins)) < n_bins:
        return None
    if is_near_an_edge(p, n_bins):
        return None
    if on_edges:
        p = np.append(p, rng.integers(0, n_bins + 1, 2) / n_bins)
    return Case(p, rng.integers(0, 2, len(p)), n_bins)


def is_fair(p: Column, _: Column, n_bins: int) -> bool:
    """Edges are exact only if the number of bins is a power of two."""
    return n_bins.bit_count() == 1 or not is_near_an_edge(p, n_bins)


def table(
    p: Column,
    y: Column,
    n_bins: int,
    scale: Callable = operator.mul,
    bin_of: Callable = lambda scaled, n_bins: np.maximum(np.ceil(scaled) - 1, 0),
    promised: Callable = lambda p, centre: p.mean(),
    observed: Callable = lambda p, y: y.mean(),
    entry: Callable = lambda mean, share, count: (mean, share, count),
    if_empty: Callable = list,
    occurring: bool = False,
    holds: Callable = operator.eq,
    is_kept: Callable = lambda rows, y: rows.any(),
) -> list[list]:
    """A right answer, with a place for each thing that people get wrong."""
    bins, found = bin_of(scale(p, n_bins), n_bins), []
    for b in np.unique(bins) if occurring else range(n_bins):
        rows = holds(bins, b)
        if is_kept(rows, y):
            means = promised(p[rows], (b + 0.5) / n_bins), observed(p[rows], y[rows])
            found.append([*entry(*means, rows.sum())])
        else:
            found += if_empty()
    return found


def over_own_range(p: Column, n_bins: int) -> Column:
    if not np.ptp(p):
        raise Anything
    scaled = (p - p.min()) / np.ptp(p) * n_bins
    if any(is_near_an_edge(one, 1) for one in scaled[(p > p.min()) & (p < p.max())]):
        raise Anything
    return scaled


def any_filler() -> list[tuple]:
    raise Anything


SPEC = Spec(
    reference=reliability_table,
    summary="Compare predicted probabilities with what happened, bin by bin.",
    section="10.4 Calibration",
    contract="""
        `p` is a float array of predicted probabilities of the label 1, and `y` an integer array of
        the true labels, 0 or 1. Cut the range from 0 to 1 into `n_bins` bins of equal width. A
        probability on an edge belongs to the lower bin, and 0 belongs to the first. Return a list
        with one triple for each bin that has any rows, lowest bin first: the mean of its
        probabilities, the share of its labels that are 1, and its number of rows.
        """,
    example=case(
        [0.1, 0.9, 0.2, 0.8, 1.0, 0.9],
        [0, 1, 1, 1, 1, 0],
        4,
        why="Two rows fall in the first quarter and four in the last. The middle bins are empty.",
    ),
    hints=[
        "This is `assign_bins` again, with evenly spaced edges, followed by two means and a count.",
        "Give each row a bin number by comparing it with the inner edges only; then 0 and 1 need "
        "no special care. Loop over the bins that occur, and mask each one's rows.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each bin gives its mean probability, its share of ones and its count.",
            forecasts,
        ),
        Group(
            "empty bins",
            1,
            "A bin with no rows is left out of the table.",
            partial(forecasts, gaps=True),
            [case([0.1, 0.3], [0, 1], 2), case([0.9], [1], 4)],
        ),
        Group(
            "edges",
            1,
            "A probability on an edge goes in the lower bin, and both 0 and 1 are counted.",
            partial(forecasts, on_edges=True),
            [
                case([0.25, 0.5, 0.75], [0, 1, 1], 2),
                case([0.5, 0.3, 1.0], [0, 1, 1], 2),
                case([0.0, 0.25, 0.75], [1, 0, 1], 2),
                case([0.0, 0.2, 0.8, 1.0], [0, 0, 1, 0], 2),
                case([0.5, 0.5001], [0, 1], 2, "The second is over the edge, if only just."),
                case([0.0, 0.0, 0.75], [0, 1, 1], 2),
                case(
                    [0.3332, 0.3334, 0.6668], [0, 1, 1], 3, "The edges are 1/3 and 2/3, unrounded."
                ),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "bin-centres",
            "You report the middle of each bin. Report the mean of the probabilities in it: they "
            "often crowd at one end.",
            partial(table, promised=lambda _, centre: centre),
        ),
        Mistake(
            "bins-over-own-range",
            "Your bins run from the lowest probability to the highest. They should divide the "
            "range from 0 to 1.",
            partial(table, scale=over_own_range),
        ),
        Mistake(
            "one-bin-too-few",
            "You cut the range into one bin too few. `n_bins` bins have `n_bins + 1` edges.",
            partial(table, scale=lambda p, n_bins: p * (n_bins - 1)),
        ),
        Mistake(
            "accuracy-for-share",
            "Your second number is how often the likelier label was right. It should be how often "
            "the label was 1.",
            partial(table, observed=lambda p, y: np.mean((p > 0.5) == y)),
        ),
        Mistake(
            "ones-counted",
            "Your second number is how many labels are 1. Divide it by the bin's rows.",
            partial(table, observed=lambda _, y: y.sum()),
        ),
        Mistake(
            "swapped-columns",
            "The first two numbers are in the wrong order. The mean probability comes first.",
            partial(table, entry=lambda mean, share, count: (share, mean, count)),
        ),
        Mistake(
            "count-left-out",
            "You give two numbers for each bin. The third is its number of rows.",
            partial(table, entry=lambda mean, share, _: (mean, share)),
        ),
        Mistake(
            "edge-goes-up",
            "A probability on an inner edge lands in your upper bin. It belongs to the lower one.",
            partial(table, bin_of=lambda scaled, n_bins: np.minimum(np.floor(scaled), n_bins - 1)),
        ),
        Mistake(
            "loses-one",
            "Your bins include their lower edge and not their upper one, so a probability of 1 "
            "is in none of them. It should be the reverse, with 0 added to the first bin.",
            partial(table, bin_of=lambda scaled, _: np.floor(scaled)),
        ),
        Mistake(
            "loses-zero",
            "A probability of exactly 0 is in none of your bins, and trees give a great many of "
            "those. It belongs to the first.",
            partial(table, bin_of=lambda scaled, _: np.ceil(scaled) - 1),
        ),
        Mistake(
            "zero-in-the-last-bin",
            "A probability of exactly 0 lands in your last bin, as an index of -1 does. It belongs "
            "to the first.",
            partial(table, bin_of=lambda scaled, n_bins: (np.ceil(scaled) - 1) % n_bins),
        ),
        Mistake(
            "one-in-its-own-bin",
            "A probability on an edge goes up, and 1 gets an extra bin. Do you round down to find "
            "the bin? An edge belongs to the lower bin.",
            partial(table, bin_of=lambda scaled, _: np.floor(scaled), occurring=True),
        ),
        Mistake(
            "zero-in-its-own-bin",
            "A probability of exactly 0 gets an extra bin. It belongs to the first.",
            partial(table, bin_of=lambda scaled, _: np.ceil(scaled) - 1, occurring=True),
        ),
        Mistake(
            "mishandles-empty-bins",
            "Your table goes wrong when a bin is empty. Such a bin has no mean, so leave it out.",
            partial(table, if_empty=any_filler),
        ),
        Mistake(
            "drops-bins-without-ones",
            "You leave out a bin whose labels are all 0. Leave out only those that have no rows.",
            partial(table, is_kept=lambda rows, y: y[rows].any()),
        ),
        Mistake(
            "edge-in-both-bins",
            "A probability on an inner edge is counted in both bins. It belongs only to the lower "
            "one.",
            partial(
                table, bin_of=lambda scaled, _: scaled, holds=lambda s, b: abs(s - b - 0.5) <= 0.5
            ),
            paired=False,
        ),
        Mistake(
            "drops-bin-of-row-0",
            "You leave out a bin that holds only row 0. Do you call `any` on row indices? The "
            "index 0 counts as false.",
            partial(table, is_kept=lambda rows, y: rows[1:].any()),
            paired=False,
        ),
    ],
    fair=is_fair,
)
