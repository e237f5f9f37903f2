import operator
from collections.abc import Callable
from functools import partial
from itertools import combinations
from math import factorial

import numpy as np
from treegrade.authoring import Case, Given, Group, Mistake, Spec, no_choices
from treeref.functions.practice import shapley_values


def subsets(features: list[int]) -> list[tuple[int, ...]]:
    return [A for size in range(len(features) + 1) for A in combinations(features, size)]


def game(worths: list[float], why: str = "") -> Case:
    d = len(worths).bit_length() - 1
    table = dict(zip(subsets(list(range(d))), map(float, worths)))
    return Case(Given("explained.Worths", table), d, why=why)


def random_game(rng: np.random.Generator, baseline: bool) -> Case:
    worths = (rng.integers(-6, 19, 2 ** rng.integers(2, 5)) / (1 if baseline else 2)).tolist()
    return game([worths[0] if baseline else 0, *worths[1:]])


def orders(size: int, d: int) -> int:
    return factorial(size) * factorial(d - size - 1)


def shares(
    val: Callable,
    d: int,
    weight: Callable = orders,
    divisor: Callable = factorial,
    worth: Callable = lambda val, A: val(A),
    base: Callable = lambda A: A,
    change: Callable = operator.sub,
    credited: Callable = lambda feature, size: feature,
    joined: slice = np.s_[:],
    add: Callable = operator.add,
    restarts: bool = True,
) -> list[float]:
    """A right answer, with a place for each slip. `weight` is that of joining a set of a size."""
    values = np.zeros(d)
    for j in range(d):
        for A in subsets([k for k in range(d) if k != j])[joined]:
            gain = change(worth(val, (*A, j)), worth(val, base(A)))
            at = credited(j, len(A))
            values[at] = add(values[at], weight(len(A), d) * gain)
        if not restarts:  # every order but the very first starts from the full set's worth
            values[j] -= (weight(0, d) - (j == 0)) * (val(range(d)) - worth(val, ()))
    return (values / divisor(d)).tolist()


SPEC = Spec(
    reference=shapley_values,
    summary="Share out a prediction among the features, exactly.",
    section="10.6 Shapley values",
    contract="""
        There are `d` features, from 1 to 6 of them, numbered from 0. `val` takes a set, list or
        tuple of features and returns its worth. The empty set has a worth too, which need not be
        0. Imagine adding the features one at a time, starting from none. Return an array of `d`
        floats: for each feature, the change in worth when it is added, averaged over all `d!`
        orders.
        """,
    example=game(
        [6, 8, 3, 4],
        why="Feature 0 adds 8 - 6 when it comes first, and 4 - 3 when it comes second. Feature 1 "
        "adds 3 - 6 or 4 - 8. The answers sum to 4 - 6.",
    ),
    hints=[
        "Take one order, such as 2, 0, 1. Which sets do you value along the way, and who gets each "
        "difference?",
        "`itertools.permutations(range(d))` gives every order. For each, start again from the "
        "empty set. Or loop over the sets that lack a feature, and weight each by the share of the "
        "orders in which exactly that set comes before it.",
    ],
    groups=[
        Group(
            "core",
            4,
            "Each feature gets what it adds, averaged over every order of the features.",
            partial(random_game, baseline=False),
            [
                game([0, 2, 4, 10]),
                game([0, 0, 0, 0, 0, 0, 0, 6]),
                game([0, 6, 0, 0, 6, 6, 0, 0]),
                game([0, 0.5, 0.25, 1.5]),
                game([0, 0.25, -0.5, 0, 1.25, 0.75, 0.5, 2.5]),
                # Feature 0 adds nothing when it comes first or last, but does in between.
                game([0, 0, 0, 0, 6, 0, 3, 3]),
            ],
        ),
        Group(
            "baseline",
            1,
            "The first feature in an order adds its worth minus that of the empty set.",
            partial(random_game, baseline=True),
            [game([5, 7]), game([6, 8, 3, 4]), game([k * k % 11 for k in range(1, 65)])],
        ),
    ],
    mistakes=[
        Mistake(
            "sets-count-equally",
            "You average over the sets that a feature can join, where it is the orders that count "
            "equally. Very small and very large sets come up in more orders than middling ones.",
            partial(shares, weight=lambda *_: 1, divisor=lambda d: 2 ** (d - 1)),
        ),
        Mistake(
            "factorial-off-by-one",
            "Your weight for a set is `d - size` times too large. Do you count the joining feature "
            "among those that come after it? Only `d - size - 1` features come after.",
            partial(shares, weight=lambda size, d: factorial(size) * factorial(d - size)),
        ),
        Mistake(
            "always-last",
            "You measure only what is lost when a feature is taken from the full set. That is its "
            "gain when it comes last; average over every place in the order.",
            partial(shares, weight=lambda size, d: (size == d - 1) * factorial(d)),
        ),
        Mistake(
            "always-first",
            "You measure each feature only on its own. What it adds depends on which features are "
            "there already.",
            partial(shares, weight=lambda size, d: (size == 0) * factorial(d)),
        ),
        Mistake(
            "one-order",
            "You add the features in the order 0, 1, 2 and no other, which credits every "
            "interaction to the later feature.",
            lambda val, d: [val(range(j + 1)) - val(range(j)) for j in range(d)],
        ),
        Mistake(
            "sums-over-orders",
            "Your values are `d!` times too large. Do you sum over the orders, and never divide?",
            partial(shares, divisor=lambda _: 1),
        ),
        Mistake(
            "divides-by-d",
            "Your values are `(d - 1)!` times too large. Do you divide by `d`? There are `d!` "
            "orders, which is more than `d` once there are three features.",
            partial(shares, divisor=lambda d: d),
        ),
        Mistake(
            "skips-the-empty-set",
            "You leave out the orders in which the feature comes first. The empty set is one of "
            "the sets that it can join.",
            partial(shares, joined=np.s_[1:]),
        ),
        Mistake(
            "measured-from-the-empty-set",
            "You measure every change from the worth of the empty set. Measure it from the set "
            "just before the feature is added.",
            partial(shares, base=lambda _: ()),
        ),
        Mistake(
            "worth-not-change",
            "You credit a feature with the whole worth of the set that it completes. Subtract the "
            "worth before it was added.",
            partial(shares, change=lambda after, _: after),
        ),
        Mistake(
            "absolute-changes",
            "You take the size of each change. A feature can lower the worth, so keep the sign.",
            partial(shares, change=lambda after, before: abs(after - before)),
        ),
        Mistake(
            "credits-the-place",
            "You credit each change to its place in the order. Credit it to the feature that "
            "stands there.",
            partial(shares, credited=lambda _, size: size),
        ),
        Mistake(
            "empty-set-is-zero",
            "You treat the empty set as worth 0. Ask `val` about the empty set: for a model it is "
            "the mean prediction, which no feature should be credited with.",
            partial(shares, worth=lambda val, A: val(A) if A else 0),
        ),
        Mistake(
            "skips-the-largest-set",
            "You leave out the orders in which the feature comes last. It can join a set of any "
            "size up to `d - 1`.",
            partial(shares, joined=np.s_[:-1]),
            paired=False,
        ),
        Mistake(
            "worth-carries-over",
            "Each order after the first starts from the worth at which the one before it ended. "
            "Start again from the empty set's.",
            partial(shares, restarts=False),
        ),
        Mistake(
            "last-set-only",
            "Only the largest set that a feature can join counts in its value. Do you assign where "
            "you should add?",
            partial(shares, add=lambda total, term: term),
            paired=False,
        ),
        Mistake(
            "last-order-only",
            "Only the order that runs from the last feature to the first counts in your values. Do "
            "you assign where you should add?",
            lambda val, d: [
                (val(range(j, d)) - val(range(j + 1, d))) / factorial(d) for j in range(d)
            ],
            paired=False,
        ),
    ],
    fair=no_choices,
    why=lambda _, val, d: (
        f"The values must sum to the worth of all the features minus that of none, which is "
        f"{val(range(d)) - val(()):g}."
    ),
)
