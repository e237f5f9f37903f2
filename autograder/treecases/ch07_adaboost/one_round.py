from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec, no_choices
from treeref.functions.adaboost import adaboost_round, weighted_error

from treecases.ch07_adaboost.rows import case, guesses, shares

# A constant of 1e-8 in the logarithm costs only the group whose errors are tiny.
FORGIVING = Comparator(tolerance=1e-6)


def useful_model(
    rng: np.random.Generator, classes: tuple, rates: tuple, may_lack_classes: bool = False
) -> Case | None:
    n, K = int(rng.integers(3, 6)), int(rng.choice(classes))
    y, weights = rng.integers(0, K, n), shares(rng, n)
    predictions = guesses(rng, y, list(range(K)))
    useful = 0.04 < weighted_error(y, predictions, weights) < 0.98 - 1 / K
    useful = useful and (may_lack_classes or len(set(y)) == K)
    return Case(y, predictions, weights, K, float(rng.choice(rates))) if useful else None


def why_round(answer: tuple, y: np.ndarray, p: np.ndarray, w: np.ndarray, *_: float) -> str:
    return (
        f"The weighted error is {weighted_error(y, p, w):.4g}, and the vote {answer[0]:.4g}. "
        f"Before rescaling, the rows {np.flatnonzero(p != y).tolist()} are multiplied by "
        f"{np.exp(answer[0]):.4g}."
    )


def one_round(
    y: np.ndarray,
    predictions: np.ndarray,
    weights: np.ndarray,
    K: int,
    rate: float,
    weigh: Callable = np.array,
    count: Callable = lambda y, K: K,
    log_odds: Callable = lambda e: np.log((1 - e) / e),
    log: Callable = np.log,
    class_term: bool = True,
    scale: Callable = lambda first, second, rate: rate * (first + second),
    half: bool = False,
    step: Callable = lambda alpha, rate: alpha,
    direction: Callable = np.not_equal,
    rescale: bool = True,
    least_error: float = 0.0,
    old: Callable = np.asarray,
) -> tuple[float, np.ndarray]:
    """A right answer, with a place for each thing that people get wrong."""
    e = weigh(weights) @ (y != predictions) / weigh(weights).sum()
    e = max(e, least_error)
    alpha = scale(log_odds(e), log(count(y, K) - 1) if class_term else 0, rate) / (1 + half)
    raised = old(weights) * np.exp(step(alpha, rate) * direction(y, predictions))
    return alpha, raised / raised.sum() if rescale else raised


def both_ways(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.where(y != predictions, 1, -1)


def label_product(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return -y * predictions


def slips_of_a_round(
    algorithm: Callable, class_term_costs: str = "", all_paired: bool = True
) -> list[Mistake]:
    """Those that show in a single round and in the whole loop alike."""
    return [
        Mistake(
            "two-class-textbook",
            "You use the two-class textbook rule: half the vote, no ln(K - 1), wrong rows up and "
            "right rows down. This course follows SAMME, which has no half, adds ln(K - 1), and "
            "multiplies only the wrong rows.",
            partial(algorithm, half=True, direction=both_ways, class_term=False),
        ),
        Mistake(
            "textbook-half",
            "Your vote is half of ours. Many books halve it and move both right and wrong rows. "
            "This course follows SAMME, which has no half and multiplies only the wrong rows.",
            partial(algorithm, half=True, direction=both_ways),
        ),
        Mistake(
            "textbook-on-labels",
            "You use the two-class textbook rule, with a halved vote and exp(-alpha * y * h). That "
            "product tells right from wrong only for the labels -1 and +1. Compare the labels "
            "instead, and follow SAMME: no half, ln(K - 1) added, and only wrong rows multiplied.",
            partial(algorithm, half=True, direction=label_product, class_term=False),
        ),
        Mistake(
            "half-vote",
            "Your vote has a factor of one half, so the wrong rows also grow too little. That "
            "factor belongs to another form of AdaBoost; SAMME has none.",
            partial(algorithm, half=True),
        ),
        Mistake(
            "shrinks-right-rows-too",
            "Your weights change as if the vote were doubled. Do you raise the wrong rows and also "
            "lower the right ones? Multiply only the wrong rows; rescaling lowers the rest.",
            partial(algorithm, direction=both_ways),
        ),
        Mistake(
            "unweighted-error",
            "Your vote comes from the share of rows that are wrong. It should come from the share "
            "of the weight.",
            partial(algorithm, weigh=np.ones_like),
        ),
        Mistake(
            "no-class-term",
            "You leave out ln(K - 1). It is 0 for two classes, but with more it is what keeps the "
            "vote positive for any model that beats guessing.",
            partial(algorithm, class_term=False),
            "7.7 More than two classes",
            costs=class_term_costs,
        ),
        Mistake(
            "rate-on-first-term",
            "The learning rate multiplies only your first logarithm. It should scale ln(K - 1) as "
            "well.",
            partial(algorithm, scale=lambda first, second, rate: rate * first + second),
            paired=all_paired,
        ),
        Mistake(
            "reweights-with-full-vote",
            "Your vote is scaled by the learning rate, but the rows are reweighted with the "
            "unscaled one. The same alpha should do both jobs.",
            partial(algorithm, step=lambda alpha, rate: alpha / rate),
            paired=all_paired,
        ),
        Mistake(
            "rate-twice-in-the-weights",
            "You multiply the vote by the learning rate again when you reweight the rows. Alpha "
            "already includes it.",
            partial(algorithm, step=lambda alpha, rate: alpha * rate),
            paired=all_paired,
        ),
        Mistake(
            "log-of-k",
            "You add ln K to the vote. The term should be ln(K - 1), which is 0 for two classes.",
            partial(algorithm, count=lambda y, K: K + 1),
            "7.7 More than two classes",
            paired=all_paired,
        ),
    ]


ROUND = Spec(
    reference=adaboost_round,
    summary="Give a model its vote, and reweight the rows for the next.",
    section="7.3 Reweighting",
    contract=r"""
        `y` and `predictions` are integer arrays of `n` labels, and `weights` is an array of `n`
        positive floats that sum to 1. There are $K$ = `n_classes` classes, though `y` may not hold
        them all, and `learning_rate` is $\eta$. The weighted error $e$ is always above 0 and below
        $1 - 1/K$. Return `(alpha, new_weights)`, where
        $\alpha = \eta \left(\ln\frac{1-e}{e} + \ln(K-1)\right)$. For the new weights, multiply
        those of the wrong rows by $\exp(\alpha)$ and then scale them all to sum to 1. Leave
        `weights` itself unchanged.
        """,
    example=case(
        [0, 0, 1, 1],
        [0, 0, 0, 1],
        [0.25] * 4,
        2,
        1.0,
        why=r"Here $e = 1/4$, so $\alpha = \ln 3$. Row 2 triples to 0.75, which makes the total "
        "1.5, and all four are divided by that.",
    ),
    conventions=["AdaBoost"],
    hints=[
        "There are three steps, and each needs the one before: the error, the vote, the weights.",
        "`np.log` is the natural logarithm. The learning rate scales the whole vote, and it is "
        "that scaled vote which goes into the exponent.",
        "Build a new array in which the wrong rows have grown and the others have not, and divide "
        "it by its sum. As a test: with two classes and a rate of 1, the wrong rows end up with "
        "exactly half the weight.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Two classes, and a learning rate of 1.",
            partial(useful_model, classes=(2,), rates=(1,)),
            [case([0, 1], [0, 0], [0.8, 0.2], 2, 1.0)],
            compare=FORGIVING,
        ),
        Group(
            "classes",
            1,
            "With K classes the vote gains ln(K - 1), and K is `n_classes`. The formula "
            "holds however small the error is.",
            partial(useful_model, classes=(3, 4, 5), rates=(1,), may_lack_classes=True),
            [
                case([0, 1], [0, 2], [0.5, 0.5], 3, 1.0),
                case([0, 1, 2], [0, 1, 3], [0.2, 0.2, 0.6], 4, 1.0),
                case([0, 1, 2], [0, 1, 1], [0.5, 0.4991, 9e-4], 3, 1.0),
                case([0, 1, 2], [2, 1, 2], [8e-4, 0.25, 0.7492], 3, 1.0),
                case([0, 1, 2], [0, 1, 1], [0.5, 0.4999992, 8e-7], 3, 1.0),
                case([0, 1, 2], [2, 1, 2], [9e-7, 0.25, 0.7499991], 3, 1.0),
            ],
            # At errors this small, a guard of 1e-10 moves the weights by one part in 10,000.
            compare=Comparator(tolerance=5e-4),
        ),
        Group(
            "learning rate",
            1,
            "The learning rate scales the whole vote, and the scaled vote reweights the rows.",
            [
                *[partial(useful_model, classes=(2,), rates=(0.1, 0.5, 1.5))] * 3,
                partial(useful_model, classes=(3,), rates=(0.1, 0.5)),
            ],
            [
                case([0, 1], [0, 0], [0.8, 0.2], 2, 0.5),
                case([0, 1, 2], [0, 1, 1], [0.25, 0.25, 0.5], 3, 0.5),
            ],
            compare=FORGIVING,
        ),
    ],
    mistakes=[
        *slips_of_a_round(one_round, class_term_costs="classes"),
        Mistake(
            "raises-right-rows",
            "The rows that were right gain weight, and the wrong ones lose it. Is the mask "
            "reversed, or the sign in the exponent? It is the wrong rows that the next model must "
            "attend to.",
            partial(one_round, direction=np.equal),
        ),
        Mistake(
            "multiplies-labels",
            "You reweight by exp(-alpha * y * h). That product tells right from wrong only for the "
            "labels -1 and +1. Compare the labels, and multiply only the rows where they differ.",
            partial(one_round, direction=label_product),
        ),
        Mistake(
            "not-rescaled",
            "Your new weights do not sum to 1. Divide them by their sum, after the wrong rows "
            "have grown.",
            partial(one_round, rescale=False),
        ),
        Mistake(
            "odds-upside-down",
            "Your vote falls as the model gets better. The odds in the logarithm should be right "
            "to wrong, not wrong to right.",
            partial(one_round, log_odds=lambda e: np.log(e / (1 - e))),
        ),
        Mistake(
            "vote-in-bits",
            "You take logarithms to base 2, as for entropy. The vote is undone by exp, so it needs "
            "the natural logarithm.",
            partial(one_round, log_odds=lambda e: np.log2((1 - e) / e), log=np.log2),
        ),
        Mistake(
            "classes-counted-in-y",
            "You count the classes in `y`, which may not hold them all. Use `n_classes`.",
            partial(one_round, count=lambda y, K: len(set(y))),
        ),
        Mistake(
            "rate-ignored",
            "The learning rate has no effect on your answer. It should multiply the vote.",
            partial(one_round, scale=lambda first, second, rate: first + second),
        ),
        Mistake(
            "error-clamped",
            "You treat a tiny error as if it were 0.001, so a very good model gets too small a "
            "vote. The error is above 0, and needs no clamp.",
            partial(one_round, least_error=1e-3),
        ),
        Mistake(
            "error-clamped-at-a-millionth",
            "You treat a tiny error as if it were 1e-6, so a very good model gets too small a "
            "vote. The error is above 0, and needs no clamp.",
            partial(one_round, least_error=1e-6),
            paired=False,
        ),
        Mistake(
            "error-padded",
            "Your vote is a little too small when the error is tiny, as if 1e-8 were added to the "
            "error. It is above 0, so the formula needs no such constant.",
            partial(one_round, log_odds=lambda e: np.log((1 - e) / (e + 1e-8))),
            paired=False,
        ),
        Mistake(
            "old-weights-forgotten",
            "Your new weights depend only on which rows are wrong. Multiply the old weights, and "
            "do not replace them.",
            partial(one_round, old=np.ones_like),
            paired=False,
        ),
        Mistake(
            "rate-only-in-the-weights",
            "Your new weights are right, but the vote that you return is not scaled by the "
            "learning rate.",
            partial(one_round, scale=lambda first, second, _: first + second, step=np.multiply),
            paired=False,
        ),
        Mistake(
            "classes-from-largest-label",
            "You work out K from the largest label in `y`, which may not hold every class. Use "
            "`n_classes`.",
            partial(one_round, count=lambda y, K: y.max() + 1),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why_round,
)
