from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec, no_choices
from treeref.functions.cart import midpoints

_HUGE = 2.0**1020


def case(*x: float, why: str = "") -> Case:
    return Case(np.array(x, dtype=float), why=why)


def distinct(rng: np.random.Generator) -> Case:
    return Case(rng.choice(np.arange(-10, 30), rng.integers(3, 8), replace=False) / 2)


def repeated(rng: np.random.Generator) -> Case:
    return Case(rng.choice(rng.integers(-5, 15, 3), rng.integers(4, 9)).astype(float))


def neighbours(whole: float) -> Case:
    """Two floats with none between them, whose middle rounds up."""
    low = np.nextafter(whole, np.inf)
    why = "No float lies between these two. Their middle rounds to the higher, so take the lower."
    return case(low, np.nextafter(low, np.inf), why=why)


def neighbours_and_a_gap(whole: float) -> Case:
    why = "Only the middle of the two lowest values rounds up, so only it gives way to the lower."
    return case(*neighbours(whole).args[0], whole + 1, why=why)


def huge(*multiples: int) -> Case:
    why = "The sum of these values is too large for a float, but their halves can be added."
    return case(*(k * _HUGE for k in multiples), why=why)


def far_apart(low: int, high: int) -> Case:
    why = "The gap between these values is too large for a float, but their halves can be added."
    return case(low * _HUGE, high * _HUGE, why=why)


def extreme(rng: np.random.Generator) -> Case:
    if rng.random() < 0.5:
        whole = int(rng.integers(1, 100))
        return (neighbours if whole % 2 else neighbours_and_a_gap)(float(whole))
    return huge(*rng.choice(np.arange(8, 16), 2, replace=False))


def between(
    x: np.ndarray,
    values: Callable = np.unique,
    middle: Callable = lambda a, b: a / 2 + b / 2,
    falls_back: bool = True,
    sorts_in_place: bool = False,
    is_at: Callable = np.equal,
    drops_rounded: bool = False,
    pairs: slice = slice(None),
) -> np.ndarray:
    """A right answer, with a switch for each thing that people get wrong."""
    if sorts_in_place:
        x.sort()
    a, b = values(x)[:-1][pairs], values(x)[1:][pairs]
    if drops_rounded:
        return middle(a, b)[(a == b) | ~is_at(middle(a, b), b)]
    return np.where(falls_back & is_at(middle(a, b), b), a, middle(a, b))


SPEC = Spec(
    reference=midpoints,
    summary="List the candidate thresholds of one feature.",
    section="3.7 Ties and rounding",
    contract="""
        `x` is a float array of one or more values, in any order. Return a list or array, in rising
        order, with one threshold for each pair of neighbouring distinct values $a < b$. That
        threshold is `a/2 + b/2`, unless this rounds to `b`, in which case it is `a`. Values may be
        as large as a float can hold. If all are equal, the result is empty.
        """,
    example=case(3, 1, 4, 1, why="The distinct values are 1, 3 and 4, with two gaps between them."),
    conventions=["Midpoint thresholds"],
    hints=[
        "Which values count as neighbours? Deal with order and repeats before any arithmetic.",
        "`np.unique` sorts and drops repeats. Pair each of its values with the next, halve each "
        "before adding, and put the lower value back wherever the result equals the higher.",
    ],
    groups=[
        Group(
            "core",
            1,
            "A threshold lies halfway between sorted neighbours.",
            distinct,
            [case(1, -1)],
        ),
        Group(
            "repeats",
            1,
            "Equal values have no threshold between them, so a constant feature has none.",
            repeated,
            [case(3, 1, 4, 1), case(7), case(2, 2, 2)],
        ),
        Group(
            "extremes",
            1,
            "A threshold must separate its two values, however close or large they are.",
            extreme,
            [
                neighbours(1),
                neighbours(3),
                neighbours_and_a_gap(1),
                neighbours_and_a_gap(3),
                case(1, np.nextafter(1, 2)),
                case(1, 1 + 2**-40),
                case(1024, 1024 + 2**-10),
                huge(8, 12),
                huge(-9, -15),
                far_apart(-8, 12),
                far_apart(-15, 9),
            ],
            count=4,
            compare=Comparator(tolerance=0.0),
        ),
    ],
    mistakes=[
        Mistake(
            "keeps-repeats",
            "You put a threshold between two equal values, which no threshold can separate.",
            partial(between, values=np.sort),
        ),
        Mistake(
            "neighbours-in-row-order",
            "You pair each value with the one in the next row. Pair it with the next in size.",
            partial(between, values=np.array),
        ),
        Mistake(
            "distinct-but-unsorted",
            "You drop the repeats, but leave the values in the order of the rows. Sort them.",
            partial(between, values=lambda x: np.array(list(dict.fromkeys(x)))),
        ),
        Mistake(
            "values-in-set-order",
            "You pair the values in the order in which a set gives them. A set is not sorted.",
            partial(between, values=lambda x: np.array(list(set(x)))),
        ),
        Mistake(
            "half-the-gap",
            "You return half the distance between neighbours, and not the point halfway along.",
            partial(between, middle=lambda a, b: (b - a) / 2),
        ),
        Mistake(
            "only-one-halved",
            "You halve only the higher value, as `a + b / 2` does. Halve both.",
            partial(between, middle=lambda a, b: a + b / 2),
        ),
        Mistake(
            "floor-division",
            "Your midpoints are rounded down to whole numbers. Do you divide with `//`? Use `/`.",
            partial(between, middle=lambda a, b: (a + b) // 2),
        ),
        Mistake(
            "sum-overflows",
            "Your midpoint of two huge values overflows. Do you add them before you halve? Halve "
            "each one first.",
            partial(between, middle=lambda a, b: (a + b) / 2),
        ),
        Mistake(
            "gap-overflows",
            "Your midpoint of huge values of opposite sign overflows. Do you work out the gap "
            "between them? Halve each value first.",
            partial(between, middle=lambda a, b: a + (b - a) / 2),
        ),
        Mistake(
            "rounds-to-higher-value",
            "Your threshold has rounded up to the higher value, so both values would go left. Use "
            "the lower value when that happens.",
            partial(between, falls_back=False),
        ),
        Mistake(
            "sorts-in-place",
            "Sorting `x` itself reorders a column of the caller's table, and separates it from "
            "its labels.",
            partial(between, sorts_in_place=True),
        ),
        Mistake(
            "close-counts-as-rounded",
            "You fall back to the lower value when the midpoint is merely close to the higher one. "
            "Compare them exactly.",
            partial(between, is_at=np.isclose),
        ),
        Mistake(
            "all-fall-back-together",
            "When one midpoint rounds to the higher value, you take the lower value of every pair. "
            "Decide for each pair on its own.",
            partial(between, is_at=lambda middle, b: np.full(len(b), np.any(middle == b))),
            paired=False,
        ),
        Mistake(
            "always-the-lower-value",
            "You return the lower of each two values. Return the point halfway between them.",
            partial(between, middle=lambda a, b: a),
        ),
        Mistake(
            "rounded-threshold-dropped",
            "You leave out a threshold that rounds to the higher value. Those two values still "
            "need one, so use the lower.",
            partial(between, drops_rounded=True),
        ),
        Mistake(
            "last-pair-left-out",
            "You have no threshold between the two highest values. Does your loop stop one short?",
            partial(between, pairs=slice(-1)),
        ),
        Mistake(
            "every-other-pair",
            "You pair the values off two by two, and miss every second gap. Each value is also "
            "the neighbour of the next.",
            partial(between, pairs=slice(None, None, 2)),
            paired=False,
        ),
    ],
    fair=no_choices,
)
