import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Given, Group, Mistake, Spec
from treeref.functions.adaboost import adaboost_fit, weighted_error

from treecases.ch07_adaboost.one_round import FORGIVING, one_round, slips_of_a_round
from treecases.ch07_adaboost.rows import some_labels
from treecases.fairness import MARGIN, clear_minimum
from treecases.stand_ins.boosting import NearestMean

ROOM = 0.02
"""How far an error stays from 0 and from chance. Near either, a vote magnifies small noise."""


def case(X: Any, y: Any, n_rounds: int, rate: float = 1.0, **options: Any) -> Case:
    X = np.array(X, float).reshape(len(y), -1)
    return Case(X, np.array(y), Given("boosting.NearestMean"), n_rounds, rate, probe=X, **options)


def history(X: np.ndarray, y: np.ndarray, n_rounds: int, rate: float) -> list[tuple[Any, float]]:
    """Each model that a right answer fits, with its error, a dropped one included."""
    seen = []

    def watched(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Callable:
        model = NearestMean()(X, y, weights)
        seen.append((model, weighted_error(y, model(X), weights)))
        return model

    adaboost_fit(X, y, watched, n_rounds, rate)
    return seen


def fair(X: np.ndarray, y: np.ndarray, _: Callable, n_rounds: int, rate: float) -> bool:
    """Noise in the weights can neither change a prediction nor move the stop."""
    chance = 1 - 1 / len(np.unique(y))
    return all(
        all(map(clear_minimum, model.distances(X))) and not 0 < e < ROOM and abs(e - chance) > ROOM
        for model, e in history(X, y, n_rounds, rate)
    )


def run(rng: np.random.Generator, labels: list[int], rate: float, stops: bool) -> Case | None:
    n, n_rounds = int(rng.integers(6, 10)), int(rng.integers(2, 5))
    classes = rng.permutation(np.arange(n) % len(labels))
    X = (rng.integers(0, 9, (n, 2)) + 2 * classes[:, None]).astype(float)
    y = np.array(labels)[classes]
    errors = [e for _, e in history(X, y, n_rounds, rate)]
    stopped = not 0 < errors[-1] < 1 - 1 / len(labels)
    return case(X, y, n_rounds, rate) if stopped == stops and len(errors) > 1 else None


def why(answer: tuple, X: np.ndarray, y: np.ndarray, _: Callable, *settings: Any) -> str:
    errors = [e for _, e in history(X, y, *settings)]
    ending = " The last is no better than guessing." if len(errors) > len(answer[1]) else ""
    return f"Round by round, the weighted error is {', '.join(f'{e:.3g}' for e in errors)}.{ending}"


def boost(
    X: np.ndarray,
    y: np.ndarray,
    fit: Callable,
    n_rounds: int,
    rate: float,
    classes: Callable = lambda y: len(set(y.tolist())),
    chance: Callable = lambda K: 1 - 1 / K,
    gives_up: Callable = operator.ge,
    shown: Callable = np.array,
    carried: Callable = lambda old, new: new,
    perfect: Callable | None = lambda rate: [1.0],
    keeps_useless: Callable = lambda m: False,
    rounds_short: int = 0,
    shrinks: bool = True,
    weigh: Callable = np.array,
    tested: Callable = lambda e, wrong: e,
    **of_a_round: Any,
) -> tuple[list, list]:
    """A right answer, with a place for each thing that people get wrong."""
    K, w = classes(y), np.full(len(y), 1 / len(y))
    rate = rate if shrinks else 1.0
    models: list = []
    alphas: list = []
    for m in range(n_rounds - rounds_short):
        model = fit(X, y, shown(w))
        predictions = model(X)
        e = weigh(w) @ (predictions != y) / weigh(w).sum()
        if e == 0:
            if perfect is None:
                raise Anything
            return models + [model] * len(perfect(rate)), alphas + perfect(rate)
        is_rounded = m and weigh is np.array
        if is_rounded and abs(e - chance(K)) < MARGIN:  # rounding decides what happens next
            raise Anything
        is_useless = gives_up(tested(e, predictions != y), chance(K))
        if is_useless and not keeps_useless(m):
            break
        alpha, raised = one_round(y, predictions, w, K, rate, weigh, **of_a_round)
        models, alphas = [*models, model], [*alphas, alpha]
        if is_useless:
            break
        w = carried(w, raised)
    return models, alphas


SPEC = Spec(
    reference=adaboost_fit,
    summary="Fit a sequence of models, each to the weights that the last one left.",
    section="7.4 The weighted vote",
    contract="""
        `X` is a float array of shape `(n, d)` and `y` an array of `n` integer labels, of $K \\ge 2$
        distinct values, which may be any integers. `fit(X, y, weights)` returns a model: a function
        from a table of rows to an array of their labels. The weights that you pass it must sum
        to 1. Start from equal weights, and in each of at most `n_rounds` rounds fit one model, give
        it its vote and reweight the rows, as in `adaboost_round`. Return `(models, alphas)`, two
        lists of the same length.

        Two things end the boosting early. A model that gets no row wrong is kept with a vote of
        exactly 1, whatever the learning rate. That is scikit-learn's shortcut: in theory such a
        model decides alone. (Test the wrong rows themselves: one minus the accuracy may not round
        to 0.) A model with $e \\ge 1 - 1/K$ is dropped, which in the first round leaves both lists
        empty.
        """,
    example=case(
        [0, 2, 7],
        [0, 1, 1],
        5,
        why="`NearestMean()` predicts the class whose weighted mean is nearest. The means start "
        r"at 0 and 4.5, so the row at 2 is wrong: $e = 1/3$ and $\alpha = \ln 2$. That row's new "
        "weight pulls its class's mean to 3.67. The second model gets every row right, and is "
        "the last.",
    ),
    conventions=["AdaBoost"],
    hints=[
        "Only the weights pass from one round to the next. `X` and `y` never change.",
        "Look at the error before you call `adaboost_round`, whose formula holds only between the "
        "two stopping rules.",
        "Count the distinct labels and make equal weights. In each round: fit, predict the "
        "training rows, and find the error; leave the loop if the model is useless; keep the "
        "model; leave with a vote of 1 if it is perfect; otherwise take the vote and new weights.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Two classes, a learning rate of 1, and no early stop.",
            partial(run, labels=[0, 1], rate=1.0, stops=False),
            [case([0, 1, 2, 6], [0, 0, 1, 1], 1)],
            count=6,
            compare=FORGIVING,
        ),
        Group(
            "classes and rate",
            2,
            "K is the number of distinct labels, and the learning rate reaches every round.",
            lambda rng: run(rng, some_labels(rng), float(rng.choice([0.5, 0.8])), stops=False),
            [
                case([0, 1, 2, 6], [2, 2, 5, 5], 1, 0.5),
                case([0, 3, 10, 1, 14], [1, 2, 3, 3, 1], 1, 0.5),
                case([0, 3, 10, 1, 14], [0, 1, 2, 2, 0], 1),
            ],
            count=6,
            compare=FORGIVING,
        ),
        Group(
            "stopping",
            2,
            "A perfect model is kept with a vote of 1, and one with an error of 1 - 1/K or more is "
            "dropped. Either ends the boosting.",
            partial(run, labels=[0, 1], rate=1.0, stops=True),
            # Three classes stop in the first round, where ln(K - 1) plays no part.
            [
                case([0, 1], [0, 1], 3, 0.5),
                case([7, 3], [0, 1], 2, 0.8),
                case([0, 1, 2, 6], [0, 0, 1, 1], 5),
                case([0, 2, 5, 8], [0, 1, 0, 1], 3, exact=True),
                case([0, 1, 2, 3, 20], [0, 0, 0, 1, 0], 3),
                case([1, 3, 6, 9], [0, 1, 0, 1], 2, exact=True),
                case([0, 1, 2, 3, 19, 20, 21], [0, 0, 0, 1, 2, 0, 0], 2),
                case([0, 4, 9], [0, 1, 2], 2),
            ],
            count=6,
            compare=FORGIVING,
        ),
    ],
    mistakes=[
        Mistake(
            "weights-not-passed",
            "Every round gets the same model. Is `fit` given equal weights each time? Pass it the "
            "current weights.",
            partial(boost, shown=lambda w: np.full_like(w, 1 / len(w))),
        ),
        Mistake(
            "weights-not-kept",
            "Every round is a copy of the first. The new weights must replace the old ones before "
            "the next round begins.",
            partial(boost, carried=lambda old, new: old),
        ),
        Mistake(
            "not-rescaled",
            "Your first round works, and the second raises a ValueError. `fit` raises one unless "
            "it is given an array of weights that sum to 1, so rescale them after every round.",
            partial(boost, rescale=False),
        ),
        Mistake(
            "one-round-short",
            "You return at most `n_rounds - 1` models. Check where your loop starts and ends.",
            partial(boost, rounds_short=1),
        ),
        Mistake(
            "rate-ignored",
            "Your votes are those for a learning rate of 1. Pass `learning_rate` on to each round.",
            partial(boost, shrinks=False),
        ),
        Mistake(
            "two-classes-assumed",
            "Your formulas are those for K = 2. K is the number of distinct labels in `y`.",
            partial(boost, classes=lambda y: 2),
            "7.7 More than two classes",
        ),
        Mistake(
            "classes-from-largest-label",
            "You work out K from the largest label, which holds only for the labels 0, 1, 2 and so "
            "on. Count the distinct ones.",
            partial(boost, classes=lambda y: y.max() + 1),
        ),
        Mistake(
            "stops-at-one-half",
            "You stop at an error of one half. With K classes, guessing has an error of 1 - 1/K, "
            "and anything below that is worth keeping.",
            partial(boost, chance=lambda K: 0.5),
            "7.7 More than two classes",
        ),
        Mistake(
            "useless-model-kept",
            "You stop at a model that is no better than guessing, but only after keeping it.",
            partial(boost, keeps_useless=lambda m: True),
        ),
        Mistake(
            "never-gives-up",
            "You carry on past a model that is no better than guessing. Drop it and stop.",
            partial(boost, chance=lambda K: np.inf),
        ),
        Mistake(
            "keeps-model-at-chance",
            "Your answer goes wrong when an error is exactly 1 - 1/K. That is no better than "
            "guessing, so drop the model and stop.",
            partial(boost, gives_up=operator.gt),
        ),
        Mistake(
            "perfect-model-dropped",
            "You stop at a model with no errors, but leave it out. Keep it, with a vote of 1.",
            partial(boost, perfect=lambda rate: []),
        ),
        Mistake(
            "perfect-vote-scaled",
            "You scale the vote of a model with no errors by the learning rate. It should be "
            "exactly 1.",
            partial(boost, perfect=lambda rate: [rate]),
        ),
        Mistake(
            "perfect-model-mishandled",
            "All is well until a model makes no errors. The formula would give it an infinite "
            "vote, so keep it with a vote of exactly 1, and stop there.",
            partial(boost, perfect=None),
        ),
        *slips_of_a_round(boost, all_paired=False),
        Mistake(
            "reweights-from-equal",
            "Each round reweights equal weights, so it forgets the rounds before. Multiply the "
            "current weights.",
            partial(boost, carried=lambda old, new: new / old / np.sum(new / old)),
        ),
        Mistake(
            "useless-first-model-kept",
            "You keep the first model even when it is no better than guessing. Drop it, and return "
            "two empty lists.",
            partial(boost, keeps_useless=lambda m: m == 0),
            paired=False,
        ),
        Mistake(
            "stops-at-one-over-k",
            "You stop at an error of 1/K, which is how often a guess is right. Its error is 1 - "
            "1/K.",
            partial(boost, chance=lambda K: 1 / K),
            "7.7 More than two classes",
            paired=False,
        ),
        Mistake(
            "stops-by-unweighted-error",
            "You decide whether to stop from the share of rows that are wrong. Use the share of "
            "the weight.",
            partial(boost, tested=lambda e, wrong: wrong.mean()),
            paired=False,
        ),
    ],
    fair=fair,
    why=why,
)
