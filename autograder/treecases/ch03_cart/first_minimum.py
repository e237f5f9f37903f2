import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Group, Mistake, Spec
from treeref.functions.cart import first_minimum


def case(scores: list[float], tolerance: float, exact: bool = False, why: str = "") -> Case:
    return Case(np.array(scores, dtype=float), tolerance, exact=exact, why=why)


def near_tie(rng: np.random.Generator) -> Case:
    """Two levels of score, far apart, with a little noise on each."""
    n = rng.integers(4, 9)
    scores = rng.choice([0.2, 0.5, 0.7], n) + rng.integers(0, 9, n) / 1000
    return Case(scores.round(3), 0.01)


def drifting(rng: np.random.Generator) -> Case:
    """Each value is within the tolerance of the next, but not of them all."""
    steps = np.arange(rng.integers(3, 9))[::-1] * rng.choice([0.004, 0.006, 0.007])
    return Case((rng.integers(1, 9) / 10 + steps).round(3), 0.01)


def any_size(rng: np.random.Generator) -> Case:
    gaps = rng.choice([0, 2e-13, 1e-10, 1e-9], rng.integers(3, 7))
    return Case(rng.integers(-3, 9) + gaps, 1e-12)


def is_fair(scores: np.ndarray, tolerance: float) -> bool:
    return bool(np.all(abs(scores - scores.min() - tolerance) > tolerance / 100))


def why(answer: int, scores: np.ndarray, tolerance: float) -> str:
    tied = np.flatnonzero(scores <= scores.min() + tolerance).tolist()
    return f"The values within {tolerance:g} of the lowest are at {tied}, and {answer} comes first."


def choose(
    scores: np.ndarray,
    tolerance: float,
    lowest: Callable = np.min,
    limit: Callable = operator.add,
    is_within: Callable = operator.le,
    of_tied: int | slice = 0,
    one_pass: bool = False,
    returns_score: bool = False,
) -> Any:
    """A right answer, with a switch for each thing that people get wrong."""
    tied = np.flatnonzero(is_within(scores, limit(lowest(scores), tolerance)))
    if not len(tied):
        raise Anything  # None from a loop, 0 from argmax, or an error
    best = 0 if one_pass else tied[of_tied]
    for i, score in enumerate(scores if one_pass else []):
        if not is_within(scores[best], limit(score, tolerance)):
            best = i
    return scores[best] if returns_score else best


def along_neighbours(scores: np.ndarray, tolerance: float) -> int:
    best = int(scores.argmin())
    while best and scores[best - 1] <= scores.min() + tolerance:
        best -= 1
    return best


def relative_limit(lowest: float, tolerance: float) -> float:
    if lowest < 0:
        raise Anything  # some take the size of the lowest value, and some keep its sign
    return lowest * (1 + tolerance)


SPEC = Spec(
    reference=first_minimum,
    summary="Pick the first value that ties with the lowest, allowing for rounding.",
    section="3.7 Ties and rounding",
    contract="""
        `scores` is a float array of one or more weighted impurities, and `tolerance` a float, 0 or
        more. Return the index of the first value that is at most `tolerance` above the lowest in
        the whole array. The tolerance is a plain difference, whatever the size of the values.
        """,
    example=case(
        [0.5, 0.304, 0.3, 0.4],
        0.01,
        why="The lowest value is 0.3, at index 2, but 0.304 is within 0.01 of it and comes first.",
    ),
    conventions=["Ties", "Tolerance"],
    hints=[
        "Can you tell whether the first value is close enough before you have seen the last?",
        "Make two passes. Find the lowest value, then look for the first that does not exceed "
        "the lowest plus the tolerance.",
    ],
    groups=[
        Group(
            "core",
            1,
            "The first of the values that tie with the lowest wins.",
            near_tie,
            [case([0.5, 0.304, 0.3, 0.4], 0.01), case([0.4], 0.01), case([0.7, 0.5, 0.2], 0.01)],
            compare=Comparator(integers=True),
        ),
        Group(
            "drift",
            1,
            "Each value is compared with the lowest of all, and not with the best so far.",
            drifting,
            [case([0.312, 0.306, 0.3], 0.01), case([0.518, 0.512, 0.506, 0.5], 0.01)],
        ),
        Group(
            "limits",
            1,
            "The tolerance is an absolute difference. A value exactly that far above still ties.",
            any_size,
            [
                case([3, 1.5, 1], 0.5, exact=True),
                case([2, 3, 1, 1], 0.0, exact=True),
                case([2e-13, 0], 0.0, exact=True),
                case([0.5, 3e-13, 1e-13], 0.0, exact=True),
                case([4, 2.25, 2], 0.25, exact=True),
                case([2.0, 1.0000000000000002, 1.0], 1e-12),
                case([1000.005, 1000], 0.001),
                case([5000, 900.004, 900], 0.001),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "ignores-tolerance",
            "You return the very lowest value's index. An earlier value that is within the "
            "tolerance of it should win.",
            partial(choose, limit=lambda lowest, tolerance: lowest),
        ),
        Mistake(
            "last-tie-wins",
            "You return the last of the tied values. The first one should win.",
            partial(choose, of_tied=-1),
        ),
        Mistake(
            "compares-with-best-so-far",
            "You move on only when a value beats the best so far by the tolerance, which can "
            "step over the winner. Find the lowest value before you judge any other.",
            partial(choose, one_pass=True),
        ),
        Mistake(
            "tolerance-excluded",
            "A value exactly `tolerance` above the lowest must tie too, but you leave it out. Do "
            "you use `<` for `<=`?",
            partial(choose, is_within=operator.lt),
        ),
        Mistake(
            "hidden-relative-tolerance",
            "You accept values that are too far above the lowest. Do you use `np.isclose`? It adds "
            "a relative tolerance unless you set `rtol` to 0.",
            partial(
                choose, limit=lambda lowest, tolerance: lowest + tolerance + 1e-5 * abs(lowest)
            ),
        ),
        Mistake(
            "returns-the-score",
            "You return the winning value. Return its index.",
            partial(choose, returns_score=True),
        ),
        Mistake(
            "relative-tolerance",
            "You scale the tolerance by the lowest value. It should be a plain difference.",
            partial(choose, limit=relative_limit),
        ),
        Mistake(
            "returns-all-tied",
            "You return the indices of all the tied values. Return the first, as one integer.",
            partial(choose, of_tied=slice(None)),
        ),
        Mistake(
            "highest-for-lowest",
            "You look for values near the highest. These are impurities, so the lowest is best.",
            partial(choose, lowest=np.max, limit=operator.sub, is_within=operator.ge),
        ),
        Mistake(
            "fixed-tolerance",
            "You allow a tiny fixed tolerance, whatever `tolerance` is. Use the argument.",
            partial(choose, limit=lambda lowest, tolerance: lowest + 1e-12),
        ),
        Mistake(
            "zero-tolerance-replaced",
            "With a tolerance of 0, you still let a slightly higher value tie. Is 0 replaced by a "
            "default, as in `tolerance or 1e-12`?",
            partial(choose, limit=lambda lowest, tolerance: lowest + (tolerance or 1e-12)),
            paired=False,
        ),
        Mistake(
            "always-the-first",
            "You always return 0. Is each value compared with the lowest so far, or the lowest "
            "with the value? Find the lowest of all, and see how far above it each value is.",
            lambda scores, tolerance: 0,
        ),
        Mistake(
            "stops-at-a-gap",
            "You go back from the lowest value, and stop at the first that is too high. A value "
            "before that one may tie too.",
            along_neighbours,
        ),
        Mistake(
            "tolerance-doubled",
            "You accept values up to twice `tolerance` above the lowest. Is it added on both "
            "sides of the comparison?",
            partial(choose, limit=lambda lowest, tolerance: lowest + 2 * tolerance),
        ),
    ],
    fair=is_fair,
    why=why,
)
