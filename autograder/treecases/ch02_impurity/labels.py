"""The cases and the mistakes that the three impurities of labels have in common."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Group, Mistake

LABELS = """
        `y` is a 1-D NumPy array of labels, which may be any integers or strings, in any number of
        classes."""
NAMES = np.array(["ash", "beech", "elm", "fir", "oak"])
# Too narrow for a rounded answer. A constant of 1e-8 inside a logarithm costs only the edges.
CLOSE = Comparator(tolerance=1e-6)


def case(*y: int | str, why: str = "") -> Case:
    return Case(np.array(y), why=why)


def counts(y: np.ndarray) -> np.ndarray:
    return np.unique(y, return_counts=True)[1]


def shares(y: np.ndarray) -> np.ndarray:
    return counts(y) / len(y)


def row_shares(y: np.ndarray) -> np.ndarray:
    """For each row, the share of its own class."""
    return (y[:, None] == y).mean(axis=1)


def why(_: float, y: np.ndarray) -> str:
    if not len(y):
        return "An empty set has impurity 0."
    return f"The count of each label is {dict(sorted(Counter(y.tolist()).items()))}."


def numbered(rng: np.random.Generator) -> Case | None:
    y = np.unique(rng.integers(0, rng.integers(2, 6), rng.integers(3, 15)), return_inverse=True)[1]
    return Case(y) if y.any() else None


def named(rng: np.random.Generator) -> Case | None:
    pool = NAMES if rng.random() < 0.5 else rng.choice(np.arange(-3, 12), 5, replace=False)
    base = numbered(rng)
    return base and Case(pool[base.args[0]])


def often_pure(rng: np.random.Generator) -> Case | None:
    return case(*[0] * rng.integers(2, 12)) if rng.random() < 0.4 else numbered(rng)


def groups(empty_needs_care: bool) -> list[Group]:
    """Where no labels need no care, an empty array of strings would only test their type again."""
    empty = [Case(np.array([], kind)) for kind in ([int, str] if empty_needs_care else [int])]
    # One share is under 0.01, and the square of one count is too large for an int16.
    nearly_pure = case(*[0] * 199, 1)
    return [
        Group(
            "core",
            2,
            "The labels are 0, 1, 2 and so on, in two or more classes.",
            numbered,
            [case(0, 1), case(0, 1, 1), case(1, 1, 1, 0), case(0, 1, 2), case(0, 2, 1, 2, 2, 0, 2)],
            compare=CLOSE,
        ),
        Group(
            "labels",
            1,
            "Labels may be strings, or integers that are negative or have gaps between them.",
            named,
            [
                case("ash", "oak", "oak"),
                case(-1, 1, 1, 1),
                case(0, 2),
                case(3, 3, 7),
                case(-2, 1, 1),
            ],
            count=6,
            compare=CLOSE,
        ),
        Group(
            "edges",
            1,
            "A pure node has impurity 0, and so has an empty one. Any other has more.",
            often_pure,
            [*empty, case(0), case(0, 0, 0), nearly_pure],
            count=6,
        ),
    ]


def mistake(name: str, explanation: str, formula: Callable[[np.ndarray], float]) -> Mistake:
    """A wrong formula, which is recognised whatever is done about an empty node."""

    def variant(y: np.ndarray) -> float:
        if not len(y):
            raise Anything
        return formula(y)

    return Mistake(name, explanation, variant)


def labels_as_indices(formula: Callable[[np.ndarray], float]) -> Mistake:
    """`formula` gives the right answer from class shares, some of which may be 0."""
    return mistake(
        "labels-as-indices",
        "Your function fails on labels that are strings or negative. Do you use them as positions, "
        "as `np.bincount` does? Count each distinct label.",
        lambda y: formula(np.bincount(y) / len(y)),
    )


def slips_in_counting(formula: Callable[[np.ndarray], float]) -> list[Mistake]:
    """`formula` is as for `labels_as_indices`."""
    return [
        mistake(
            "every-count-is-one",
            "You count each class once, however many rows it has. Is a count set to 1 where it "
            "should rise by 1, or taken from the distinct labels?",
            lambda y: formula(np.ones(len(counts(y))) / len(y)),
        ),
        mistake(
            "labels-from-zero",
            "You count the labels 0, 1, 2 and so on, up to the number of classes. Labels can be "
            "anything, so loop over those that occur.",
            lambda y: formula(np.array([np.mean(y == k) for k in range(len(counts(y)))])),
        ),
        mistake(
            "labels-0-and-1-only",
            "You use the shares of the labels 0 and 1 only. Labels can be anything, so loop over "
            "those that occur.",
            lambda y: formula(np.array([np.mean(y == 0), np.mean(y == 1)])),
        ),
        labels_as_indices(formula),
    ]


def slips_in_summing(formula: Callable[[np.ndarray], float]) -> list[Mistake]:
    """For a formula with a term for each class."""
    return [
        mistake(
            "last-class-only",
            "Only the last class counts. Is each class's term replacing the one before it?",
            lambda y: formula(shares(y)[-1:]),
        ),
        mistake(
            "first-class-only",
            "Only the first class counts. Is the `return` inside the loop?",
            lambda y: formula(shares(y)[:1]),
        ),
        mistake(
            "equal-counts-merged",
            "Classes of the same size get only one term between them. Do you loop over a set of "
            "the counts? Each class needs its own.",
            lambda y: formula(np.unique(shares(y))),
        ),
    ]


def empty_node(on_empty: Callable[[], float], formula: Callable, name: str, what: str) -> Mistake:
    return Mistake(
        name,
        f"Your formula is right, but {what}. An empty node has impurity 0: deal with it first.",
        lambda y: formula(shares(y)) if len(y) else on_empty(),
    )
