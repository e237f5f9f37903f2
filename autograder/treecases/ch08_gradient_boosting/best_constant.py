from functools import partial

import numpy as np
from scipy.special import expit, logit
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.gradient_boosting import best_constant

from treecases.ch08_gradient_boosting.rows import FORGIVING, as_targets, by_loss, guarded, targets


def sample(y: list, loss: str, why: str = "") -> Case:
    return Case(as_targets(y, loss), loss, why=why)


def drawn(rng: np.random.Generator, losses: tuple[str, ...], sizes: tuple[int, ...]) -> Case:
    loss = str(rng.choice(losses))
    return Case(targets(rng, int(rng.choice(sizes)), loss), loss)


def pair_above_middle(y: np.ndarray) -> float:
    return np.sort(y)[len(y) // 2 :][: 2 - len(y) % 2].mean()


constant = partial(by_loss, best_constant)

SPEC = Spec(
    reference=best_constant,
    summary="Find the single score that makes a loss smallest.",
    section="8.4 What a leaf should add",
    contract="""
        `y` is an array of one or more targets, and `loss` names one of the losses of
        `negative_gradient`. Return the one float `F` which, given to every row, makes the total
        loss smallest. For `"absolute"` with an even number of targets, anything between the middle
        two would do: return their mean. For `"log"`, `y` holds both 0 and 1, and the answer is a
        score, not a probability.
        """,
    example=sample(
        [1, 0, 1, 1],
        "log",
        why=r"The best probability is 3/4. The odds are then 3 to 1, and the score is $\ln 3$.",
    ),
    conventions=["Gradient boosting"],
    hints=[
        "At the best constant, the negative gradients of the rows cancel out.",
        "For absolute loss, as many targets must lie above the constant as below it. For log loss, "
        "the probability must equal the share of ones; then undo the sigmoid.",
    ],
    groups=[
        Group(
            "core",
            1,
            "The mean is best for squared loss, and the median for absolute loss.",
            partial(drawn, losses=("squared", "absolute"), sizes=(3, 5, 7)),
            [
                sample([9, 1, 2], "squared"),
                sample([9, 1, 2], "absolute"),
                sample([4], "absolute"),
                sample([1, 9, 1, 5, 1], "absolute"),
                sample([7, 2, 7], "absolute"),
            ],
        ),
        Group(
            "log loss",
            1,
            "The best score is the natural logarithm of the odds of a 1.",
            partial(drawn, losses=("log",), sizes=tuple(range(3, 12))),
            [
                sample([1, 0, 1, 1], "log"),
                sample([0, 1], "log"),
                sample([1] + [0] * 1100, "log", why="The odds are 1 to 1100."),
            ],
            compare=FORGIVING,
        ),
        Group(
            "even counts",
            1,
            "The median of an even number of targets is the mean of the middle two.",
            partial(drawn, losses=("absolute",), sizes=(2, 4, 6)),
            [sample([1, 2, 10, 20], "absolute")],
        ),
    ],
    mistakes=[
        Mistake(
            "mean-for-absolute",
            "The mean is best for squared loss only. Under absolute loss every target pulls "
            "equally hard, however far away it is.",
            partial(constant, absolute=np.mean),
        ),
        Mistake(
            "middle-without-sorting",
            "You take the target in the middle of the array. The median is the middle by size.",
            partial(constant, absolute=lambda y: (y[len(y) // 2] + y[(len(y) - 1) // 2]) / 2),
        ),
        Mistake(
            "lower-middle",
            "Of two middle targets you take the lower. That is the rule for a leaf; the starting "
            "constant should be their mean.",
            partial(constant, absolute=lambda y: np.sort(y)[(len(y) - 1) // 2]),
        ),
        Mistake(
            "upper-middle",
            "Of two middle targets you take the upper. Take their mean.",
            partial(constant, absolute=lambda y: np.sort(y)[len(y) // 2]),
        ),
        Mistake(
            "probability-for-score",
            "For log loss you return the share of ones. That is the best probability, and the "
            "answer is the score that the sigmoid turns into it.",
            partial(constant, log=np.mean),
            "8.5 Classification",
        ),
        Mistake(
            "log-of-share",
            "You take the logarithm of the share of ones. A score is the logarithm of the odds.",
            partial(constant, log=lambda y: np.log(y.mean())),
            "8.5 Classification",
        ),
        Mistake(
            "odds-upside-down",
            "Your score has the wrong sign: it is the log-odds of a 0.",
            partial(constant, log=lambda y: -logit(y.mean())),
            "8.5 Classification",
        ),
        Mistake(
            "odds-without-logarithm",
            "For log loss you return the odds. The score is their natural logarithm.",
            partial(constant, log=lambda y: y.mean() / (1 - y.mean())),
            "8.5 Classification",
        ),
        Mistake(
            "log-odds-in-bits",
            "You take the logarithm to base 2. The sigmoid undoes the natural logarithm.",
            partial(constant, log=lambda y: logit(y.mean()) / np.log(2)),
            "8.5 Classification",
        ),
        Mistake(
            "half-log-odds",
            "Your score is half the log-odds, as for exponential loss or for labels of -1 and +1. "
            "This loss has no half.",
            partial(constant, log=lambda y: logit(y.mean()) / 2),
            "8.5 Classification",
        ),
        Mistake(
            "median-for-squared",
            "For squared loss you return the median. A far target pulls harder under this loss, "
            "and the mean is best.",
            partial(constant, squared=np.median),
        ),
        Mistake(
            "median-of-distinct",
            "You take the median of the distinct targets. A repeated target counts each time.",
            partial(constant, absolute=lambda y: np.median(np.unique(y))),
        ),
        Mistake(
            "middle-rounded-down",
            "You round the mean of the middle two down to a whole number. Do you halve with `//`? "
            "Use `/`.",
            partial(constant, absolute=lambda y: np.median(y) // 1),
        ),
        Mistake(
            "pair-above-middle",
            "With an even number of targets, the two that you average are one place too high. "
            "Indices start at 0.",
            partial(constant, absolute=guarded(pair_above_middle, lambda y: len(y) == 2)),
            paired=False,
        ),
        Mistake(
            "always-two-middles",
            "With an odd number of targets, you average the middle one and the one below it. Take "
            "the middle one alone.",
            partial(constant, absolute=lambda y: np.sort(y)[[len(y) // 2 - 1, len(y) // 2]].mean()),
        ),
        Mistake(
            "midrange",
            "For absolute loss you go halfway between the lowest and the highest target. Take the "
            "median.",
            partial(constant, absolute=lambda y: (y.min() + y.max()) / 2),
            paired=False,
        ),
        Mistake(
            "counts-smoothed",
            "You add 1 to the count of each class. Both occur, so take the odds as they are.",
            partial(constant, log=lambda y: logit((y.sum() + 1) / (len(y) + 2))),
            "8.5 Classification",
            paired=False,
        ),
        Mistake(
            "sigmoid-of-share",
            "You put the share of ones through the sigmoid. It is already a probability, and needs "
            "the inverse: the logarithm of the odds.",
            partial(constant, log=lambda y: expit(y.mean())),
            "8.5 Classification",
            paired=False,
        ),
    ],
    fair=no_choices,
)
