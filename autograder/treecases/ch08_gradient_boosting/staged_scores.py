import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Given, Group, Mistake, Spec, no_choices
from treeref.functions.gradient_boosting import staged_scores


def model(start: float, rules: list, rate: float, X: list | np.ndarray, why: str = "") -> Case:
    trees = [Given("boosting.Rule", *rule) for rule in rules]
    return Case(start, trees, rate, np.array(X, float), why=why)


def fitted(rng: np.random.Generator, rates: tuple[float, ...]) -> Case:
    rules = [
        (
            int(rng.integers(2)),
            int(rng.integers(1, 8)) + 0.5,
            *(rng.integers(-9, 10, 2) / 2).tolist(),
        )
        for _ in range(rng.integers(1, 5))
    ]
    X = rng.integers(0, 10, (rng.integers(2, 5), 2))
    return model(int(rng.integers(1, 40)) / 4, rules, float(rng.choice(rates)), X)


def accumulate(
    start: float,
    trees: list,
    rate: float,
    X: np.ndarray,
    first: Callable = lambda start, rate: start,
    size: Callable = lambda rate, m: rate,
    base: Callable = lambda F, start, rate: F,
    listed: Callable = list,
    needs_trees: bool = False,
    stored: Callable = np.asarray,
) -> np.ndarray:
    """A right answer, with a place for each thing that people get wrong."""
    if needs_trees and not trees:
        raise Anything
    stages = [stored(np.full(len(X), first(start, rate)))]
    for m, tree in enumerate(trees, 1):
        stages.append(stored(base(stages[-1], start, rate) + size(rate, m) * tree(X)))
    return np.array(listed(stages))


SPEC = Spec(
    reference=staged_scores,
    summary="Predict with a booster, after every number of rounds at once.",
    section="8.2 Shrinkage",
    contract="""
        `start` is a float, `trees` a list of `M` functions (perhaps none), each from a table of
        rows to an array of floats, and `X` a float array of shape `(n, d)`. Return an array of
        shape `(M + 1, n)`. Its row `m` holds the scores after `m` rounds: `start`, plus
        `learning_rate` times the sum of the first `m` trees' predictions. So row 0 is the start
        alone, and the last row is the whole model.
        """,
    example=model(
        5.0,
        [(0, 2.5, -3.0, 3.0), (0, 1.5, -2.0, 1.0)],
        0.5,
        [[1], [4]],
        why="`Rule(feature, threshold, left, right)` is a fitted stump. The first row goes left in "
        "both, so it moves from 5 by -1.5 and then by -1.",
    ),
    hints=[
        "Each stage is the one before it plus one shrunken tree, so no tree need be called twice.",
        "If you collect the stages in a list, each must be a new array: `+=` changes the one that "
        "is already in the list.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Row m is the start plus the first m trees.",
            partial(fitted, rates=(1,)),
            [model(5.0, [(0, 1.5, -3.0, 3.0)], 1.0, [[1], [2], [3]])],
        ),
        Group(
            "shrinkage",
            1,
            "The learning rate scales every tree but not the start, and there may be no trees.",
            partial(fitted, rates=(0.1, 0.25, 0.5)),
            [
                model(5.0, [(0, 1.5, -3.0, 3.0)], 0.5, [[1]]),
                model(2.5, [], 0.1, [[1], [2]]),
                model(4.0, [], 0.5, [[3], [1], [2]]),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "no-stage-zero",
            "Your first row already includes a tree. Row 0 should be the start alone.",
            partial(accumulate, listed=lambda stages: stages[1:]),
        ),
        Mistake(
            "one-array-many-times",
            "Every row is the final score. Do you add to one array in place, and list that same "
            "array each round? List a copy.",
            partial(accumulate, listed=lambda stages: stages[-1:] * len(stages)),
        ),
        Mistake(
            "not-cumulative",
            "Each row holds the start and one tree. It should hold all the trees up to that round.",
            partial(accumulate, base=lambda F, start, rate: start),
        ),
        Mistake(
            "rate-ignored",
            "You add the trees at full strength. They were fitted to be shrunk by the learning "
            "rate, and overshoot without it.",
            partial(accumulate, size=lambda rate, m: 1),
        ),
        Mistake(
            "start-shrunk",
            "The learning rate scales your start as well. It should apply to the trees only.",
            partial(accumulate, first=operator.mul),
        ),
        Mistake(
            "start-left-out",
            "Your scores begin at 0. Every stage should include `start`.",
            partial(accumulate, first=lambda start, rate: 0.0),
        ),
        Mistake(
            "earlier-scores-shrunk",
            "Each round multiplies the scores so far by the learning rate as well. It should apply "
            "to the new tree only.",
            partial(accumulate, base=lambda F, start, rate: rate * F),
        ),
        Mistake(
            "later-rows-one-array",
            "Every row after the first is the final score. Do you add to one array in place and "
            "list it again each round? List a copy.",
            partial(accumulate, listed=lambda stages: stages[:1] + stages[-1:] * (len(stages) - 1)),
        ),
        Mistake(
            "no-trees",
            "Your answer goes wrong when there are no trees. It should then be one row of `start`, "
            "with the shape `(1, n)`.",
            partial(accumulate, needs_trees=True),
        ),
        Mistake(
            "stages-in-columns",
            "Your array is transposed. It should have a row for each stage.",
            partial(accumulate, listed=np.transpose),
        ),
        Mistake(
            "final-scores-only",
            "You return only the final scores. Return a row for every stage.",
            partial(accumulate, listed=lambda stages: stages[-1]),
        ),
        Mistake(
            "scores-truncated",
            "Your scores lose their fractions at every stage, as they do in an array of integers. "
            "Keep them as floats.",
            partial(accumulate, stored=np.trunc),
        ),
        Mistake(
            "rate-compounds",
            "You shrink tree m by the learning rate to the power m. Every tree should be shrunk by "
            "the same rate, once.",
            partial(accumulate, size=operator.pow),
        ),
        Mistake(
            "start-added-every-round",
            "You add `start` again in every round. The scores so far already include it.",
            partial(accumulate, base=lambda F, start, rate: F + start),
            paired=False,
        ),
        Mistake(
            "one-tree-behind",
            "Row m holds only the first m - 1 trees, so the last tree is never used. Add the tree "
            "before you record the stage.",
            partial(accumulate, listed=lambda stages: stages[:1] + stages[:-1]),
        ),
        Mistake(
            "first-row-is-the-last",
            "Your row 0 is the final score. Do you list an array and then add to it in place? List "
            "a copy.",
            partial(accumulate, listed=lambda stages: stages[-1:] + stages[1:]),
            paired=False,
        ),
        Mistake(
            "earlier-trees-shrunk-again",
            "Each round shrinks the earlier trees again. The learning rate should apply to each "
            "tree once.",
            partial(accumulate, base=lambda F, start, rate: start + rate * (F - start)),
            paired=False,
        ),
    ],
    fair=no_choices,
)
