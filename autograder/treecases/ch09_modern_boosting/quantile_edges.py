import operator
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.modern_boosting import quantile_edges


def column(x: list[float], max_bins: int, why: str = "") -> Case:
    return Case(np.array(x, dtype=float), max_bins, why=why)


def skewed(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.permutation(np.cumsum(rng.choice([1.0, 1, 2, 3, 12], count)) - rng.integers(9))


def all_distinct(rng: np.random.Generator) -> Case | None:
    n, max_bins = int(rng.integers(7, 14)), int(rng.integers(2, 6))
    # With no common factor, no running count equals a quota.
    return Case(skewed(rng, n), max_bins) if np.gcd(n, max_bins) == 1 else None


def repeated(rng: np.random.Generator, few: bool) -> Case:
    count = int(rng.integers(3, 7))
    x = rng.permutation(np.repeat(skewed(rng, count), rng.choice([1, 1, 2, 6], count)))
    return Case(x, (4 if count <= 4 else 8) if few else int(rng.integers(2, count)))


def quotas_are_clear(x: np.ndarray, max_bins: int) -> bool:
    """A running count may equal its quota only where shares of n and of max_bins are exact."""
    running = np.unique(x, return_counts=True)[1].cumsum()
    meets = np.isin(running * max_bins, len(x) * np.arange(1, max_bins)).any()
    return len(running) <= max_bins or not meets or (len(x) * max_bins).bit_count() == 1


def edges(
    x: np.ndarray,
    max_bins: int,
    counted: Callable = np.array,
    few: Callable = operator.le,
    steps: Callable = lambda max_bins: np.arange(1, max_bins),
    quota: Callable = lambda k, n, max_bins: k * n / max_bins,
    side: Literal["left", "right"] = "left",
    shift: int = 0,
    at_top: Callable = np.minimum,
    once: Callable = np.unique,
    place: Callable = lambda low, high: (low + high) / 2,
    instead: Callable | None = None,
    ends: bool = False,
    size: Callable = np.sum,
) -> np.ndarray:
    """A right answer, with a switch for each thing that people get wrong."""
    values, counts = np.unique(counted(x), return_counts=True)
    gaps = np.arange(len(values) - 1)
    is_crowded = len(gaps) and not few(len(values), max_bins)
    if is_crowded and instead:
        return once(instead(counted(x), steps(max_bins) / max_bins))
    if is_crowded:
        quotas = quota(steps(max_bins), size(counts), max_bins)
        reached = np.searchsorted(counts.cumsum(), quotas, side)
        gaps = once(at_top(np.maximum(reached + shift, 0), gaps[-1]))
    inner = place(values[gaps], values[gaps + 1])
    return np.hstack([values[0], inner, values[-1]]) if ends else inner


def between_rows(x: np.ndarray, shares: np.ndarray) -> np.ndarray:
    rows, reached = np.sort(x), np.ceil((shares * len(x)).round(9)).astype(int)
    return (rows[reached - 1] + rows[np.minimum(reached, len(x) - 1)]) / 2


def why_edges(_: np.ndarray, x: np.ndarray, max_bins: int) -> str:
    values, counts = np.unique(x, return_counts=True)
    if len(values) <= max_bins:
        return f"There are only {len(values)} distinct values, so each needs its own bin."
    quotas = ", ".join(f"{k * len(x) / max_bins:.3g}" for k in range(1, max_bins))
    return (
        f"The values {values.tolist()} have running counts {counts.cumsum().tolist()}, which "
        f"must reach: {quotas}."
    )


SPEC = Spec(
    reference=quantile_edges,
    summary="Choose the edges that cut a feature into bins of about equal counts.",
    section="9.3 Bins",
    contract="""
        `x` is a float array of `n` values, at least one, in any order and with no NaN. `max_bins`
        is an integer, 2 or more. Return the inner edges in ascending order, each once. An edge is
        always the midpoint of two neighbouring distinct values.

        - With at most `max_bins` distinct values, every such midpoint is an edge. A constant
          feature has none, so return an empty array.
        - Otherwise, for each `k` from 1 to `max_bins - 1`, find the lowest value `v` for which
          the number of rows with `x <= v` is at least the quota `k * n / max_bins`. The edge is
          the midpoint just above `v`, or the one just below if `v` is the largest value.
        """,
    example=column(
        [9, 1, 2, 2, 50, 4, 3, 20],
        4,
        why="The quotas are 2, 4 and 6 rows. The values 2, 3 and 9 are the first to reach them.",
    ),
    conventions=["Midpoint thresholds"],
    hints=[
        "List the distinct values with a running count of the rows. All the possible edges lie in "
        "the gaps of that list, so the task is to choose gaps.",
        "`np.unique(x, return_counts=True)` and `np.cumsum` make the list. Deal with few values "
        "first. For each quota find the first position that reaches it, step back if that is the "
        "last position, and drop repeated positions at the end.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each edge is the midpoint above the first value whose running count reaches a quota.",
            all_distinct,
            [column([1, 2, 3, 5, 50], 2)],
        ),
        Group(
            "quotas",
            2,
            "Every row counts, repeated or not, and a count that equals its quota has reached it. "
            "The largest value takes the edge below it, and no edge appears twice.",
            partial(repeated, few=False),
            [
                column([1, 2, 4, 8], 2),
                column([1, 2, 3, 4, 6, 8, 12, 20], 4),
                column([0, 0, 0, 0, 0, 1, 2, 4], 3),
                column([1, 3, 3, 3, 3, 3, 5, 9], 3),
                column([1, 2, 4, 4, 4], 2),
                column([1, 2, 2, 2, 3, 7, 7, 7], 3),
            ],
        ),
        Group(
            "few values",
            1,
            "With at most max_bins distinct values, each has a bin to itself, however rare it is.",
            partial(repeated, few=True),
            [
                column([1, 1, 1, 1, 1, 2, 4], 3),
                column([0, 2, 6, 6, 6], 3),
                column([7, 7], 2),
                column([-1, 1, 1], 2),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "equal-widths",
            "Your bins are equally wide, so one outlier can push nearly all the rows into a single "
            "bin. They should hold about equally many rows.",
            partial(edges, instead=lambda x, shares: x.min() + np.ptp(x) * shares),
        ),
        Mistake(
            "interpolated-quantiles",
            "These are NumPy's default quantiles, which may fall on a value or anywhere in a gap. "
            "Use the quota only to choose the gap, and put the edge at its middle.",
            partial(edges, instead=np.quantile),
        ),
        Mistake(
            "only-numpy-quantiles",
            "`np.quantile` alone will not do: by default it can land on a value or anywhere in a "
            "gap. Use the quotas to choose gaps, and put each edge at its gap's middle. A feature "
            "with few distinct values needs no quotas at all.",
            lambda x, bins: np.unique(np.quantile(x, np.arange(1, bins) / bins)),
        ),
        Mistake(
            "counts-distinct-values",
            "You share out the distinct values, and not the rows. A value that occurs five times "
            "adds five to the running count.",
            partial(edges, counted=np.unique),
        ),
        Mistake(
            "must-exceed-quota",
            "When a running count equals its quota exactly, you go on to the next value. Reaching "
            "the quota is enough.",
            partial(edges, side="right"),
        ),
        Mistake(
            "quota-rounded-down",
            "Your edges are those of quotas rounded down. Do you use `//` or `int`? A quota of 2.5 "
            "rows is not reached until the third.",
            partial(edges, quota=lambda k, n, max_bins: k * n // max_bins),
        ),
        Mistake(
            "repeated-edges",
            "A common value can meet several quotas at once, and you return its edge for each. "
            "Keep one: between two equal edges there is only an empty bin.",
            partial(edges, once=np.array),
        ),
        Mistake(
            "drops-last-edge",
            "When only the largest value reaches a quota, you make no edge. Use the gap just below "
            "it, so that this common value has a bin to itself.",
            partial(edges, at_top=lambda gaps, last: gaps[gaps <= last]),
        ),
        Mistake(
            "merges-few-values",
            "You apply the quotas even when there are bins enough for every distinct value, so "
            "rare values can share a bin for no reason.",
            partial(edges, few=lambda *_: False),
        ),
        Mistake(
            "edges-on-values",
            "You return the value below each gap. An edge must lie halfway across its gap.",
            partial(edges, place=lambda low, high: low),
        ),
        Mistake(
            "no-gap-above-largest",
            "You raise an IndexError when only the largest value reaches a quota. There is no gap "
            "above it, so use the gap just below.",
            partial(edges, at_top=lambda gaps, last: gaps),
        ),
        Mistake(
            "exactly-max-bins",
            "With exactly `max_bins` distinct values you apply the quotas. There is still a bin "
            "for each, so every midpoint is an edge.",
            partial(edges, few=operator.lt),
        ),
        Mistake(
            "bin-size-rounded-down",
            "Your quotas can fall short. Do you round `n / max_bins` down and then multiply? Keep "
            "the fraction.",
            partial(edges, quota=lambda k, n, max_bins: k * (n // max_bins)),
        ),
        Mistake(
            "gap-below",
            "Your edge lies just below the value that reaches the quota. It should lie just above, "
            "so that the value's own rows count.",
            partial(edges, shift=-1),
        ),
        Mistake(
            "one-quota-too-many",
            "You always put an edge just below the largest value. Does your `k` run up to "
            "`max_bins`? Stop at `max_bins - 1`.",
            partial(edges, steps=lambda max_bins: np.arange(1, max_bins + 1)),
        ),
        Mistake(
            "last-quota-skipped",
            "The last quota gets no edge. Does your `k` stop at `max_bins - 2`? Remember that "
            "`range` leaves out its end.",
            partial(edges, steps=lambda max_bins: np.arange(1, max_bins - 1)),
        ),
        Mistake(
            "outer-edges",
            "You include the smallest and the largest value. Return only the inner edges.",
            partial(edges, ends=True),
        ),
        Mistake(
            "between-equal-rows",
            "Where a value is repeated, your edge can land on it. Do you take the midpoint of two "
            "neighbouring rows? They may be equal, so go on to the next distinct value.",
            partial(edges, instead=between_rows),
            paired=False,
        ),
        Mistake(
            "quota-of-distinct-values",
            "Your quotas are shares of the number of distinct values. `n` is the number of rows.",
            partial(edges, size=len),
        ),
        Mistake(
            "quota-rounded-to-nearest",
            "You round each quota to the nearest whole number. A quota of 2.3 rows is not reached "
            "until the third.",
            partial(edges, quota=lambda k, n, max_bins: np.round(k * n / max_bins)),
            paired=False,
        ),
        Mistake(
            "quota-of-zero",
            "You always put an edge just above the smallest value. Does your `k` start at 0? It "
            "starts at 1.",
            partial(edges, steps=np.arange),
            paired=False,
        ),
        Mistake(
            "one-value-too-many",
            "With `max_bins + 1` distinct values you keep every midpoint, which makes one bin too "
            "many. Compare `max_bins` with the number of values, not of gaps.",
            partial(edges, few=lambda count, max_bins: count - 1 <= max_bins),
        ),
    ],
    fair=quotas_are_clear,
    why=why_edges,
)
