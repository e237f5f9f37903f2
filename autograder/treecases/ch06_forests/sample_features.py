import numpy as np
from treegrade.authoring import Case, Draws, Group, Mistake, Rng, Spec, no_choices
from treeref.functions.forests import sample_features


def law(n_features: int, max_features: int, _: np.random.Generator) -> dict:
    return {"size": max_features, "below": n_features, "replace": False}


def some(rng: np.random.Generator) -> Case:
    d = int(rng.integers(5, 9))
    return Case(d, int(rng.integers(3, d - 1)), Rng(int(rng.integers(10_000))))


def one_or_all(rng: np.random.Generator) -> Case:
    d = int(rng.integers(2, 5))
    return Case(d, int(rng.choice([1, d])), Rng(int(rng.integers(10_000))))


SPEC = Spec(
    reference=sample_features,
    summary="Draw the features that one node may split on.",
    section="6.2 Features at every split",
    contract="""
        `n_features` and `max_features` are integers with `1 <= max_features <= n_features`, and
        `rng` is a NumPy `Generator`. Return an array of `max_features` different integers from 0 to
        `n_features - 1`, in any order, with every such set equally likely. Take all your
        randomness from `rng`; which of its methods you call is up to you.
        """,
    example=Case(10, 3, Rng(0), why="Three of the ten features, and none of them twice."),
    conventions=["Random draws"],
    hints=[
        "Unlike a bootstrap sample, this draw must not repeat itself: trying a feature twice finds "
        "nothing new.",
        "Either shuffle all the features and keep the first few, or read what the `choice` method "
        "of `rng` does about replacement unless you tell it otherwise.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Every set of that many different features is equally likely.",
            some,
            # Few pairs, each common: a draw that favours some of them shows plainly.
            # Moving on from a repeat to its neighbour still takes thousands of draws to show.
            [Case(5, 2, Rng(3)), Case(4, 2, Rng(4), repeats=5000)],
            count=2,
            compare=Draws(law, 500),
        ),
        Group(
            "edges",
            1,
            "A node may be allowed a single feature, or all of them.",
            one_or_all,
            [Case(3, 1, Rng(1)), Case(3, 3, Rng(2))],
            count=2,
            compare=Draws(law, 120),
        ),
    ],
    mistakes=[
        Mistake(
            "with-replacement",
            "The same feature can be drawn twice, so a node sometimes has fewer to choose from "
            "than it should. Draw without replacement.",
            lambda d, q, rng: rng.choice(d, q),
        ),
        Mistake(
            "always-the-same-features",
            "Every call gives the same features. Is a seed set inside the function, or is no draw "
            "used? Return a new draw from the `rng` that you are given.",
            lambda d, q, _: np.random.default_rng(0).permutation(d)[:q],
        ),
        Mistake(
            "ignores-rng",
            "Your randomness does not come from `rng`, so a seed cannot reproduce a forest. Call "
            "the methods of `rng`, and not the functions of `np.random` or `random`.",
            lambda d, q, _: np.random.default_rng().permutation(d)[:q],
        ),
        Mistake(
            "shuffles-the-first-few",
            "Some features are never drawn. Do you shuffle only the first `max_features`? Draw "
            "from all of them.",
            lambda d, q, rng: rng.permutation(q),
        ),
        Mistake(
            "last-feature-never-drawn",
            "The last feature is never drawn. Do you subtract 1 from the upper end of the range? "
            "NumPy already leaves that end out.",
            lambda d, q, rng: rng.choice(d - 1, q, replace=False),
        ),
        Mistake(
            "first-feature-never-drawn",
            "Feature 0 is never drawn. Column indices start at 0.",
            lambda d, q, rng: rng.choice(np.arange(1, d), q, replace=False),
        ),
        Mistake(
            "one-past-the-last",
            "You sometimes draw `n_features` itself, which is one past the last column.",
            lambda d, q, rng: rng.choice(d + 1, q, replace=False),
        ),
        Mistake(
            "too-few-features",
            "Your draws vary in length, as when repeats are drawn and then removed. Every draw "
            "must have exactly `max_features` features.",
            lambda d, q, rng: np.unique(rng.choice(d, q)),
        ),
        Mistake(
            "float-indices",
            "Your features are floats, and NumPy will not index with those. Return integers.",
            lambda d, q, rng: rng.permutation(d)[:q].astype(float),
        ),
        Mistake(
            "counts-from-one",
            "Your features are numbered from 1. They are column indices, which start at 0.",
            lambda d, q, rng: rng.permutation(d)[:q] + 1,
        ),
        Mistake(
            "some-sets-never-drawn",
            "Each feature comes up equally often, but some sets of them are favoured, as when you "
            "take a run of neighbours from a random start. Every set must be equally likely.",
            lambda d, q, rng: (rng.integers(d) + np.arange(q)) % d,
        ),
        Mistake(
            "all-features",
            "You return `n_features` values. Return only `max_features`.",
            lambda d, q, rng: rng.permutation(d),
        ),
    ],
    fair=no_choices,
)
