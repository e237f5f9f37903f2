import numpy as np
from treegrade.authoring import Anything, Case, Draws, Group, Mistake, Rng, Spec, no_choices
from treeref.functions.bagging import bootstrap_indices


def law(n: int, _: np.random.Generator) -> dict:
    return {"size": n, "below": n, "replace": True}


def case(rng: np.random.Generator, low: int, high: int) -> Case:
    return Case(int(rng.integers(low, high + 1)), Rng(int(rng.integers(10_000))))


def all_but_one(first: int, n: int, rng: np.random.Generator) -> np.ndarray:
    if n == 1:  # The range is empty, which some answers guard against.
        raise Anything
    return first + rng.integers(0, n - 1, n)


SPEC = Spec(
    reference=bootstrap_indices,
    summary="Draw the rows of a bootstrap sample.",
    section="5.3 The bootstrap",
    contract="""
        `n` is an integer, 1 or more, and `rng` a NumPy `Generator`. Return an array of `n` integer
        row indices, each drawn uniformly from 0 to `n - 1`, with replacement. They may come in any
        order. Take all your randomness from `rng`; which of its methods you call is up to you.
        """,
    example=Case(6, Rng(0), why="Some rows are drawn more than once, and so others are left out."),
    conventions=["Random draws"],
    hints=[
        "Each of the `n` places is filled by a draw of its own, which pays no attention to the "
        "draws before it.",
        "Look at the `integers` and `choice` methods of `rng`. Check whether the upper end is "
        "included, and how to ask for many values at once.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Every row is as likely as any other, at each of the n draws.",
            lambda rng: case(rng, 4, 9),
            count=2,
            compare=Draws(law, 500),
        ),
        Group(
            "sizes",
            1,
            "The same holds for a single row, and for many.",
            lambda rng: case(rng, 12, 24),
            [Case(1, Rng(1)), Case(2, Rng(2)), Case(260, Rng(3))],
            count=2,
            compare=Draws(law, 120),
        ),
    ],
    mistakes=[
        Mistake(
            "without-replacement",
            "No row comes up twice in a sample, so every model would see the same data. Do you "
            "draw without replacement? A row that has been drawn must be free to come up again.",
            lambda n, rng: rng.permutation(n),
        ),
        Mistake(
            "last-row-never-drawn",
            "The last row is never drawn. Do you subtract 1 from the upper end of the range? NumPy "
            "already leaves that end out.",
            lambda n, rng: all_but_one(0, n, rng),
        ),
        Mistake(
            "first-row-never-drawn",
            "Row 0 is never drawn. Indices start at 0.",
            lambda n, rng: all_but_one(1, n, rng),
        ),
        Mistake(
            "float-indices",
            "Your indices are floats, and NumPy will not index with those. Return integers.",
            lambda n, rng: np.floor(rng.random(n) * n),
        ),
        Mistake(
            "not-whole-numbers",
            "You draw real numbers. A row index is an integer.",
            lambda n, rng: rng.uniform(0, n, n),
        ),
        Mistake(
            "index-n-drawn",
            "You sometimes draw n itself, which is one past the last row.",
            lambda n, rng: rng.integers(0, n + 1, n),
        ),
        Mistake(
            "counts-from-one",
            "Your rows are numbered from 1 to n. Indices run from 0 to n - 1.",
            lambda n, rng: rng.integers(1, n + 1, n),
        ),
        Mistake(
            "ignores-rng",
            "Your randomness does not come from `rng`, so a seed cannot reproduce a run. Call the "
            "methods of `rng`, and not the functions of `np.random` or `random`.",
            lambda n, _: np.random.default_rng().integers(0, n, n),
        ),
        Mistake(
            "reseeds-every-call",
            "Every call gives the same sample, as happens when a seed is set inside the function. "
            "A bag would hold copies of one model. Use the `rng` that you are given.",
            lambda n, _: np.random.default_rng(0).integers(0, n, n),
        ),
        Mistake(
            "one-index",
            "You return a single index. A bootstrap sample has n of them.",
            lambda n, rng: rng.integers(0, n),
        ),
        Mistake(
            "drops-repeats",
            "Your samples vary in length, as they do when repeats are removed. Keep them: a row "
            "that is drawn twice counts twice.",
            lambda n, rng: np.unique(rng.integers(0, n, n)),
        ),
    ],
    fair=no_choices,
)
