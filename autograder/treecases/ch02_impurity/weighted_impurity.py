from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.impurity import weighted_impurity


def case(sizes: list[int], impurities: list[float], why: str = "") -> Case:
    return Case(np.array(sizes), np.array(impurities, dtype=float), why=why)


def children(rng: np.random.Generator, count: int, smallest: int) -> Case | None:
    sizes = rng.integers(smallest, 12, count)
    impurities = np.where(sizes > 1, rng.integers(0, 11, count) / 20, 0)
    return Case(sizes, impurities) if sizes.any() else None


def why(_: float, sizes: np.ndarray, impurities: np.ndarray) -> str:
    terms = [f"{size}/{sizes.sum()} × {impurity:g}" for size, impurity in zip(sizes, impurities)]
    return f"The weighted impurity is {' + '.join(terms)}."


def combined(
    sizes: np.ndarray,
    impurities: np.ndarray,
    weights: Callable = lambda sizes: sizes / sizes.sum(),
    total: Callable = np.sum,
    children: Callable = lambda sizes, impurities: range(len(sizes)),
) -> float:
    """A right answer, with a switch for each thing that people get wrong."""
    kept = list(children(sizes, impurities))
    return total(weights(sizes[kept]) * impurities[kept])


SPEC = Spec(
    reference=weighted_impurity,
    summary="Evaluate a split from the sizes and impurities of its children.",
    section="2.4 Weighted impurity and gain",
    contract="""
        The arguments are 1-D arrays with one entry for each child of a split: `sizes` holds the
        children's numbers of rows, and `impurities` their impurities. Return the sum of the
        impurities, each weighted by that child's share of all the rows. There may be one child, two
        or more. A child may be empty, but at least one is not.
        """,
    example=case([2, 3], [0.5, 0], why="The weighted impurity is 2/5 × 0.5 + 3/5 × 0."),
    conventions=["Impurity and scores"],
    hints=[
        "Pick one of the parent's rows at random. How likely is it to land in each child?",
        "The weights must add up to 1, so divide the sizes by their total. Multiply each impurity "
        "by its weight and add, without assuming that there are two.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each of two children counts in proportion to its rows.",
            lambda rng: children(rng, 2, 1),
            [case([2, 3], [0.5, 0]), case([4, 2], [0.375, 0.5]), case([70000, 50], [2.25, 0.5])],
        ),
        Group(
            "children",
            1,
            "There may be any number of children, and an empty one weighs nothing.",
            lambda rng: children(rng, int(rng.choice([1, 3, 4, 5])), 0),
            [
                case([2, 2, 4], [0, 0, 0.5]),
                case([2, 4, 2], [1, 0, 1]),
                case([4, 0], [0.5, 0]),
                case([0, 4], [0, 0.5]),
                case([4], [0.375]),
            ],
            count=6,
        ),
    ],
    mistakes=[
        Mistake(
            "plain-average",
            "You count the children equally, so a child with one row matters as much as a child "
            "with a hundred. Weight each by its share of the rows.",
            partial(combined, weights=lambda sizes: 1 / len(sizes)),
        ),
        Mistake(
            "plain-sum",
            "You add the impurities as they are. Weight each by its child's share of the rows.",
            partial(combined, weights=lambda sizes: 1),
        ),
        Mistake(
            "sizes-not-shares",
            "You weight by numbers of rows. Divide by the total, so that the weights add up to 1.",
            partial(combined, weights=lambda sizes: sizes),
        ),
        Mistake(
            "divides-by-children",
            "You divide by the number of children. Divide by the number of rows.",
            partial(combined, weights=lambda sizes: sizes / len(sizes)),
        ),
        Mistake(
            "averaged-twice",
            "You return the expected answer divided by the number of children. Do you take the "
            "mean of the weighted terms? Take their sum.",
            partial(combined, total=np.mean),
        ),
        Mistake(
            "two-children-only",
            "Your answer covers exactly two children. A split on a category can have any number.",
            partial(combined, children=lambda *_: [0, 1]),
        ),
        Mistake(
            "two-terms-only",
            "You add the terms of exactly two children. A split on a category can have any number.",
            partial(combined, total=lambda terms: terms[0] + terms[1]),
        ),
        Mistake(
            "last-child-only",
            "Only the last child counts. Is each child's term replacing the one before it?",
            partial(combined, total=lambda terms: terms[-1]),
        ),
        Mistake(
            "first-child-only",
            "Only the first child counts. Is the `return` inside the loop?",
            partial(combined, total=lambda terms: terms[0]),
        ),
        Mistake(
            "zero-if-a-child-is-empty",
            "You return 0 whenever a child is empty. That child weighs nothing, but the others "
            "still count.",
            partial(combined, weights=lambda sizes: sizes / sizes.sum() * sizes.all()),
        ),
        Mistake(
            "empty-child-half-dropped",
            "Your function fails when a child is empty. Do you drop it from only one of the two "
            "arrays? It weighs nothing, so it can stay in both.",
            lambda sizes, impurities: sizes[sizes > 0] @ impurities / sizes.sum(),
        ),
        Mistake(
            "last-child-left-out",
            "The last child has no term. Does your loop stop one short?",
            partial(combined, total=lambda terms: terms[:-1].sum()),
        ),
        Mistake(
            "equal-sizes-merged",
            "Of children with the same size, only the last counts. Are they in a dict, keyed by "
            "size?",
            lambda sizes, H: sum(n * one for n, one in dict(zip(sizes, H)).items()) / sizes.sum(),
        ),
        Mistake(
            "pure-children-left-out",
            "You leave the rows of pure children out of the total. Their impurity is 0, but they "
            "are still part of the rows.",
            partial(combined, children=lambda sizes, impurities: np.flatnonzero(impurities)),
            paired=False,
        ),
        Mistake(
            "weights-reversed",
            "The weights are paired with the impurities in reverse order. Each child must be "
            "weighted by its own share.",
            partial(combined, weights=lambda sizes: sizes[::-1] / sizes.sum()),
        ),
        Mistake(
            "share-of-the-others",
            "You weight each child by the share of the rows that are not in it. Use its own share.",
            partial(combined, weights=lambda sizes: 1 - sizes / sizes.sum()),
            paired=False,
        ),
        Mistake(
            "divides-by-the-largest",
            "You divide the sizes by the largest of them. Divide by their total.",
            partial(combined, weights=lambda sizes: sizes / sizes.max()),
            paired=False,
        ),
        Mistake(
            "divides-by-one-less",
            "You divide by one less than the number of rows. The weights must add up to 1.",
            partial(combined, weights=lambda sizes: sizes / (sizes.sum() - 1)),
            paired=False,
        ),
        Mistake(
            "weights-truncated",
            "Your weights are rounded down to whole numbers, so nearly all are 0. Do you divide "
            "with `//`, or store them in an integer array?",
            partial(combined, weights=lambda sizes: sizes // sizes.sum()),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
