from collections.abc import Callable
from functools import partial
from math import ceil, floor
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.decisions import conformal_interval

from treecases.fairness import MARGIN


def case(*args: Any, why: str = "") -> Case:
    return Case(*(np.array(column, float) for column in args[:-1]), args[-1], why=why)


def needs(low: np.ndarray, high: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.maximum(low - y, y - high)


def rank(n: int, coverage: float) -> int:
    return ceil((n + 1) * coverage)


def correct(
    low: np.ndarray,
    high: np.ndarray,
    y: np.ndarray,
    new_low: np.ndarray,
    new_high: np.ndarray,
    coverage: float,
    needs: Callable = needs,
    rank: Callable = rank,
    beyond: Callable = lambda ordered: np.inf,
    order: Callable = np.sort,
    pick: Callable = lambda ordered, k: ordered[k - 1],
    signs: tuple[float, float] = (-1, 1),
    ends: Callable = lambda low, high: (low, high),
) -> tuple[np.ndarray, np.ndarray]:
    """A right answer, with a place for each thing that people get wrong."""
    ordered, k = order(needs(low, high, y)), rank(len(y), coverage)
    correction = pick(ordered, k) if k <= len(y) else beyond(ordered)
    return ends(new_low + signs[0] * correction, new_high + signs[1] * correction)


def plain_quantile(*args: Any) -> tuple[np.ndarray, np.ndarray]:
    slip = partial(correct, rank=lambda *_: 1, pick=lambda needs, _: np.quantile(needs, args[-1]))
    return slip(*args)


def anything(_: np.ndarray) -> float:
    raise Anything


def drawn(
    rng: np.random.Generator, sizes: tuple, coverages: tuple, wanted: Callable[[float], bool]
) -> Case | None:
    """A case whose correction is `wanted`."""
    n = int(rng.choice(sizes))
    low = rng.integers(10, 40, n + 2)
    high = low + rng.integers(4, 20, n + 2)
    y = (low + high)[:n] // 2 + rng.integers(-14, 15, n)
    found = case(low[:n], high[:n], y, low[n:], high[n:], float(rng.choice(coverages)))
    return found if wanted(correct(*found.args)[1][0] - high[n]) else None


def fair(low: np.ndarray, *rest: Any) -> bool:
    """Whether the rank is safe from rounding, even when it is turned into a share of the rows."""
    n, coverage = len(low), rest[-1]
    k, product = rank(n, coverage), (n + 1) * coverage
    return (abs(product - round(product)) > MARGIN or coverage * 8 % 1 == 0) and k / n * n == k


def why(_: tuple, low: np.ndarray, high: np.ndarray, y: np.ndarray, *rest: Any) -> str:
    ordered = ", ".join(f"{need:g}" for need in np.sort(needs(low, high, y)))
    return (
        f"The least corrections that would cover each calibration row are {ordered}. Here "
        f"k = {rank(len(y), rest[-1])}."
    )


def widens(correction: float) -> bool:
    return 0 < correction < np.inf


ORDINARY = (4, 5, 6, 7, 8, 9), (0.55, 0.6, 0.7, 0.8)

SPEC = Spec(
    reference=conformal_interval,
    summary="Correct a model's intervals so that their coverage is guaranteed.",
    section="11.5 Conformal intervals",
    contract=r"""
        A model gave the intervals from `low` to `high` for $n \ge 1$ calibration rows, whose
        targets are `y`. It gave those from `new_low` to `new_high` for some new rows. All five are
        arrays, and `coverage` is between 0 and 1.

        A correction $c$ turns the interval from $a$ to $b$ into the one from $a - c$ to $b + c$,
        ends included. It may be negative. Let $k$ be the least whole number for which $k / (n + 1)$
        is at least `coverage`. Find the least $c$ for which at least $k$ calibration targets are
        inside their corrected intervals. If there is none, $c$ is `np.inf`. Return the new rows'
        corrected lower ends and upper ends, as a pair of arrays, even if some ends have crossed.
        """,
    example=case(
        [10, 10, 20, 20],
        [16, 16, 30, 30],
        [13, 18, 15, 39],
        [40],
        [50],
        0.55,
        why="Here k = 3, since 2/5 is too little. The first target is inside already. A correction "
        "of 2 takes in the second, and one of 5 the third.",
    ),
    hints=[
        "Take one calibration row. What is the least correction that covers it if its target is "
        "too high? Too low? Already inside? One expression serves for all three.",
        "Sort those least corrections. The one that you need is at place k, counting from 1, and "
        "there may be fewer than k of them.",
    ],
    groups=[
        Group(
            "core",
            2,
            "The intervals are too narrow, and must be widened.",
            lambda rng: drawn(rng, *ORDINARY, widens),
            [case([10, 10, 20, 20], [16, 16, 30, 30], [13, 18, 15, 39], [40], [50], 0.55)],
            count=12,
        ),
        Group(
            "narrowing",
            1,
            "Intervals that are wider than they need be get a negative correction.",
            lambda rng: drawn(rng, *ORDINARY, lambda correction: correction < 0),
            [
                case([0, 0], [10, 10], [4, 7], [20, 1], [30, 3], 0.6),
                case([0], [8], [4], [1], [3], 0.4),
            ],
        ),
        Group(
            "edges of the rank",
            1,
            "k / (n + 1) may equal the coverage exactly, and k may be more than n.",
            [
                lambda rng: drawn(rng, (3, 7), (0.5, 0.75), widens),
                lambda rng: drawn(rng, (2, 5, 6), (0.9, 0.95), np.isinf),
                lambda rng: drawn(rng, (7,), (0.625, 0.875), widens),
            ],
            [
                case([0], [2], [5], [1], [4], 0.5),
                case([0], [2], [5], [1], [4], 0.75),
                # Two targets lie on an end, so the correction is 0.
                case([0, 0, 0], [4, 4, 4], [4, 9, 4], [1], [3], 0.4),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "forgets-the-new-row",
            "You take a share of n rows. The new row makes n + 1, so k is sometimes one more.",
            partial(correct, rank=lambda n, coverage: ceil(n * coverage)),
        ),
        Mistake(
            "one-place-too-far",
            "You take the value after the kth. Counting from 0, the kth smallest is at `k - 1`. "
            '`np.quantile` with `method="higher"` at `k / n` goes too far in the same way.',
            partial(
                correct,
                rank=lambda n, coverage: rank(n, coverage) + 1,
                beyond=anything,
            ),
        ),
        Mistake(
            "rounds-down",
            "You round `(n + 1) * coverage` down, which covers too little. Round it up.",
            partial(correct, rank=lambda n, coverage: floor((n + 1) * coverage), beyond=anything),
        ),
        Mistake(
            "passes-an-exact-rank",
            "When `(n + 1) * coverage` is a whole number, you go one place too far. That number "
            "itself is k.",
            partial(correct, rank=lambda n, coverage: floor((n + 1) * coverage) + 1),
        ),
        Mistake(
            "never-narrows",
            "Your correction is never negative. An interval can shrink and still hold a target "
            "that is inside, so that row needs a negative correction.",
            partial(correct, needs=lambda *rows: np.maximum(needs(*rows), 0)),
        ),
        Mistake(
            "upper-end-only",
            "You measure only how far a target is above its interval. It can be below it too.",
            partial(correct, needs=lambda low, high, y: y - high),
        ),
        Mistake(
            "largest-when-too-few",
            "With too few rows you use the largest correction, which cannot promise this coverage. "
            "Only an infinite one can.",
            partial(correct, beyond=max),
        ),
        Mistake(
            "interpolates",
            "You interpolate between two corrections, as `np.quantile` does at `k / n`. Take the "
            "kth smallest itself.",
            partial(correct, pick=lambda ordered, k: np.quantile(ordered, k / len(ordered))),
        ),
        Mistake(
            "plain-quantile",
            "You take the quantile of the corrections at `coverage`, with no allowance for the new "
            "row. Take the kth smallest.",
            plain_quantile,
        ),
        Mistake(
            "not-sorted",
            "You take the kth correction in the order of the rows. Sort them first.",
            partial(correct, order=np.array),
        ),
        Mistake(
            "kth-largest",
            "You take the kth largest correction. Take the kth smallest.",
            partial(correct, order=lambda needs: np.sort(needs)[::-1]),
        ),
        Mistake(
            "rank-of-the-misses",
            "You work out k from `1 - coverage`. It is the covered rows that k counts.",
            partial(correct, rank=lambda n, coverage: rank(n, 1 - coverage)),
        ),
        Mistake(
            "rounds-to-nearest",
            "You round `(n + 1) * coverage` to the nearest whole number. Round it up.",
            partial(correct, rank=lambda n, coverage: max(round((n + 1) * coverage), 1)),
        ),
        Mistake(
            "infinite-too-soon",
            "You give an infinite correction when k equals n. The largest correction will do then.",
            partial(
                correct, pick=lambda ordered, k: ordered[k - 1] if k < len(ordered) else np.inf
            ),
        ),
        Mistake(
            "size-of-the-need",
            "You drop the sign of each correction. A target that is inside its interval needs a "
            "negative one.",
            partial(correct, needs=lambda *rows: abs(needs(*rows))),
        ),
        Mistake(
            "nearer-of-the-two-needs",
            "You take the smaller of `low - y` and `y - high`. Both ends must hold, so take the "
            "larger.",
            partial(correct, needs=lambda low, high, y: np.minimum(low - y, y - high)),
        ),
        Mistake(
            "lower-end-only",
            "You measure only how far a target is below its interval. It can be above it too.",
            partial(correct, needs=lambda low, high, y: low - y),
        ),
        Mistake(
            "distance-from-the-middle",
            "You measure from the middle of each interval. Measure from its ends.",
            partial(correct, needs=lambda low, high, y: abs(y - (low + high) / 2)),
        ),
        Mistake(
            "shifts-both-ends",
            "You add the correction to both ends, which moves the interval. Subtract it from the "
            "lower end.",
            partial(correct, signs=(1, 1)),
        ),
        Mistake(
            "narrows-for-widens",
            "A positive correction makes your intervals narrower. It should widen them.",
            partial(correct, signs=(1, -1)),
        ),
        Mistake(
            "half-at-each-end",
            "You move each end by half the correction. Each must move by all of it.",
            partial(correct, signs=(-0.5, 0.5)),
        ),
        Mistake(
            "uncrosses-the-ends",
            "You put ends that have crossed back in order. Return them as they are.",
            partial(correct, ends=lambda low, high: (np.minimum(low, high), np.maximum(low, high))),
        ),
        Mistake(
            "repeats-count-once",
            "Corrections that are equal count only once in your order, as after `np.unique` or "
            "`set`. Every row has a place of its own.",
            partial(
                correct,
                order=np.unique,
                pick=lambda needs, k: needs[k - 1] if k <= len(needs) else anything(needs),
            ),
        ),
        Mistake(
            "no-correction-when-too-few",
            "With too few rows you leave the intervals as they are. The correction must then be "
            "`np.inf`.",
            partial(correct, beyond=lambda ordered: 0),
            paired=False,
        ),
        Mistake(
            "one-added-after-multiplying",
            "You take the correction at place `ceil(n * coverage) + 1`, counting from 1. The place "
            "should be `ceil((n + 1) * coverage)`.",
            partial(correct, rank=lambda n, coverage: ceil(n * coverage) + 1),
            paired=False,
        ),
    ],
    fair=fair,
    why=why,
)
