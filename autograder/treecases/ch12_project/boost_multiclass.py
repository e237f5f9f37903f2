from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Given, Group, Mistake, Spec
from treeref.functions.project import boost_multiclass
from treeref.losses import sigmoid, softmax


def case(X: Any, y: Any, depth: int, n_rounds: int, rate: float, why: str = "") -> Case:
    X = np.array(X, float)
    probe = np.array([X.min(axis=0) - 1, X.max(axis=0) + 1])
    learner = Given("project.MedianModel", depth)
    return Case(X, np.array(y), learner, n_rounds, rate, probe=probe, why=why)


def drawn(rng: np.random.Generator, rounds: tuple, rates: tuple) -> Case:
    K, n = int(rng.integers(2, 5)), int(rng.integers(6, 10))
    X = np.column_stack([rng.permutation(n) for _ in range(2)])
    y = rng.permutation([*range(K), *rng.integers(0, K, n - K)])
    return case(X, y, int(rng.integers(1, 3)), int(rng.choice(rounds)), float(rng.choice(rates)))


def boost(
    X: np.ndarray,
    y: np.ndarray,
    fit: Callable,
    n_rounds: int,
    rate: float,
    start: Callable = np.log,
    link: Callable = softmax,
    gradient: Callable = np.subtract,
    factor: Callable = lambda K: 1,
    together: bool = True,
    refresh: bool = True,
    shrink_model: bool = True,
    hessian: Callable = lambda p: p * (1 - p),
    shrink_scores: bool = True,
    keeps_start: bool = True,
    kept: Callable = lambda trees, K: trees,
    output: Callable | None = None,
    trained_on: Callable = lambda trees, K: trees,
) -> Callable:
    """A right answer, with a place for each thing that people get wrong."""
    is_class = y[:, None] == np.unique(y)
    K = is_class.shape[1]
    trees: list[tuple[int, Callable]] = []

    first = start(is_class.mean(axis=0))

    def scores(rows: np.ndarray, first: np.ndarray, trees: list, shrinks: bool) -> np.ndarray:
        F, step = np.tile(first, (len(rows), 1)), rate if shrinks else 1
        for k, tree in trees:
            F[:, k] += step * factor(K) * tree(rows)
        return F

    p = link(scores(X, first, trees, shrink_scores))
    for _ in range(n_rounds):
        for k in range(K):
            if refresh and (k == 0 or not together):
                p = link(scores(X, first, trained_on(trees, K), shrink_scores))
            trees.append((k, fit(X, gradient(p, is_class)[:, k], hessian(p)[:, k])))
    final = first * keeps_start, kept(trees, K), shrink_model
    return lambda rows: (output or link)(scores(rows, *final))


def plain_softmax(F: np.ndarray) -> np.ndarray:
    return np.exp(F) / np.exp(F).sum(axis=1, keepdims=True)


LINE = [[1], [2], [3], [4]]
FORGIVING = Comparator(tolerance=1e-6)

SPEC = Spec(
    reference=boost_multiclass,
    summary="Boost any number of classes, with a tree for each class in each round.",
    section="12.10 More than two classes",
    contract=r"""
        `y` holds labels from 0 to $K - 1$. There are at least two classes, and each occurs. A row
        has a score $F_k$ for each class, its probability $p_k$ is proportional to $e^{F_k}$, and
        its loss is $-\ln p_y$. Every row starts with the scores that make its probabilities equal
        to the classes' shares of `y`.

        In each of `n_rounds` rounds, at least one, call `fit(X, g, h)` once for each class. `g` and
        `h` hold the first and second derivatives of each row's loss with respect to that class's
        score, taken at the scores with which the round began. The call returns a model, which maps
        a table of rows to an array of values. That class's score moves by `learning_rate` times the
        value, with no other factor.

        Return a function that takes any table of `m` rows and gives their final probabilities, in
        an array of shape `(m, K)`. It must work even when scores are in the thousands.
        """,
    example=case(
        LINE,
        [0, 0, 1, 2],
        1,
        1,
        1.0,
        why="`MedianModel(1)` gives each half of the rows the value `-G / (H + 1)`. The "
        "probabilities start at 1/2, 1/4 and 1/4. In the lower half, class 0 has G = -1 and "
        "H = 1/2, so its score rises by 2/3. Each of the others has G = 1/2 and H = 3/8, and falls "
        "by 4/11.",
    ),
    hints=[
        "Keep the scores in an array with a line for each row and a column for each class. The "
        "derivatives look just like those for two classes, with a 0 or 1 for 'is of this class'.",
        "Work out the probabilities once at the top of each round, before any score moves. Keep "
        "each round's K models together, in the order of the classes.",
        "Subtracting the same number from all of one row's scores leaves its probabilities alone. "
        "Which number makes the exponentials safe?",
    ],
    groups=[
        Group(
            "core",
            2,
            "One round, at a learning rate of 1.",
            partial(drawn, rounds=(1,), rates=(1,)),
            [case(LINE, [0, 0, 1, 2], 1, 1, 1.0)],
            compare=FORGIVING,
        ),
        Group(
            "rounds",
            2,
            "Each round starts from the scores that the shrunken earlier rounds have left.",
            partial(drawn, rounds=(2, 3, 4), rates=(0.3, 0.5, 0.8)),
            [case(LINE, [0, 0, 1, 2], 1, 2, 0.5)],
            compare=FORGIVING,
        ),
        Group(
            "large scores",
            1,
            "The probabilities are right even when the exponential of a score would overflow.",
            partial(drawn, rounds=(1,), rates=(4000,)),
            [
                case(LINE, [0, 0, 0, 1], 1, 1, 4000.0),
                # The second round starts from large scores.
                case(LINE, [0, 0, 0, 1], 1, 2, 4000.0),
                case([*LINE, [5], [6]], [0, 0, 0, 1, 1, 2], 1, 2, 4000.0),
            ],
            compare=FORGIVING,
        ),
    ],
    mistakes=[
        Mistake(
            "starts-at-zero",
            "Your scores start equal, which makes the classes equally likely. Start from the "
            "logarithms of their shares.",
            partial(boost, start=np.zeros_like),
        ),
        Mistake(
            "starts-at-the-shares",
            "Your scores start at the classes' shares. It is the probabilities that should.",
            partial(boost, start=np.asarray),
        ),
        Mistake(
            "separate-sigmoids",
            "You boost each class against the rest, with a sigmoid of its own, so a row's "
            "probabilities need not sum to 1. Use the softmax of all its scores.",
            partial(boost, start=lambda share: np.log(share / (1 - share)), link=sigmoid),
        ),
        Mistake(
            "negative-gradient",
            "Your scores move the wrong way. Give `fit` the derivative itself, not its negative, "
            "and add each model's values.",
            partial(boost, gradient=lambda p, is_class: is_class - p),
        ),
        Mistake(
            "one-class-at-a-time",
            "You work out the probabilities again after each class's tree. All the trees of a "
            "round must use those with which the round began.",
            partial(boost, together=False),
        ),
        Mistake(
            "same-gradients-every-round",
            "Every round uses the starting probabilities. Work them out again from the new scores.",
            partial(boost, refresh=False),
        ),
        Mistake(
            "friedmans-factor",
            "You shorten each step by (K - 1) / K, as chapter 8 did. This booster does not.",
            partial(boost, factor=lambda K: (K - 1) / K),
        ),
        Mistake(
            "model-not-shrunk",
            "You shrink the steps in training, but the function that you return adds them whole.",
            partial(boost, shrink_model=False),
        ),
        Mistake(
            "overflows",
            "The exponential of a large score overflows. Subtract each row's largest score first.",
            partial(boost, link=plain_softmax),
        ),
        Mistake(
            "starts-at-log-odds",
            "Your scores start at each class's log-odds. Under the softmax, it is the logarithms "
            "of the shares that give the shares back.",
            partial(boost, start=lambda share: np.log(share / (1 - share))),
        ),
        Mistake(
            "start-left-out",
            "The function that you return leaves out the starting scores.",
            partial(boost, keeps_start=False),
        ),
        Mistake(
            "hessian-doubled",
            "Your Hessian is 2p(1 - p), as in XGBoost. The second derivative has no 2.",
            partial(boost, hessian=lambda p: 2 * p * (1 - p)),
        ),
        Mistake(
            "hessian-of-one",
            "Your Hessians are all 1. The second derivative is p(1 - p).",
            partial(boost, hessian=np.ones_like),
        ),
        Mistake(
            "scores-not-shrunk",
            "The function that you return shrinks the steps, but the training scores take them "
            "whole.",
            partial(boost, shrink_scores=False),
        ),
        Mistake(
            "rate-ignored",
            "The learning rate has no effect on your model. It scales every step.",
            partial(boost, shrink_scores=False, shrink_model=False),
        ),
        Mistake(
            "last-round-only",
            "The function that you return uses only the last round's models. Keep them all.",
            partial(boost, kept=lambda trees, K: trees[-K:]),
        ),
        Mistake(
            "returns-scores",
            "The function that you return gives scores. Turn them into probabilities.",
            partial(boost, output=np.asarray),
        ),
        Mistake(
            "largest-of-all-rows",
            "A row whose scores are far below another's gives NaN. Do you subtract the largest "
            "score of the whole table? Subtract each row's own.",
            partial(boost, link=lambda F: plain_softmax(F - F.max())),
        ),
        Mistake(
            "only-latest-round",
            "Your training scores are the start plus the latest round alone. Do you assign where "
            "you should add?",
            partial(boost, trained_on=lambda trees, K: trees[-K:]),
            paired=False,
        ),
        Mistake(
            "last-round-every-time",
            "The function that you return uses the last round's models in every round's place. Do "
            "the rounds share one list, or read a loop's variable after it has ended?",
            partial(boost, kept=lambda trees, K: trees[-K:] * (len(trees) // K)),
            paired=False,
        ),
        Mistake(
            "overflows-in-training",
            "Large scores turn your model into NaN, but only if another round follows them. "
            "Subtract each row's largest score in training too.",
            partial(boost, link=plain_softmax, output=softmax),
            paired=False,
        ),
        Mistake(
            "overflows-in-prediction",
            "The exponential of a large score overflows in the function that you return. Subtract "
            "each row's largest score there too.",
            partial(boost, output=plain_softmax),
            paired=False,
        ),
    ],
)
