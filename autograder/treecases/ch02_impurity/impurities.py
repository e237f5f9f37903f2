"""error_rate, gini_impurity and entropy."""

import numpy as np
from treegrade.authoring import Anything, Spec, no_choices
from treeref.functions.impurity import entropy, error_rate, gini_impurity

from treecases.ch02_impurity.labels import (
    LABELS,
    case,
    counts,
    empty_node,
    groups,
    mistake,
    row_shares,
    shares,
    slips_in_counting,
    slips_in_summing,
    why,
)

CONVENTIONS = ["Impurity and scores"]


def error(p: np.ndarray) -> float:
    return 1 - p.max()


def gini(p: np.ndarray) -> float:
    return 1 - p @ p


def bits(p: np.ndarray) -> float:
    return -p @ np.log2(p)


def rarest_share(y: np.ndarray) -> float:
    if len(counts(y)) == 1:
        raise Anything  # 1 if only the labels present are counted, and otherwise 0
    return shares(y).min()


ERROR_RATE = Spec(
    reference=error_rate,
    summary="Measure how often a leaf's commonest label is wrong.",
    section="2.1 Counting mistakes",
    contract=rf"""{LABELS} Return $1 - \max_k p_k$, where $p_k$ is the share of the labels that
        are in class $k$. Do not round it. An empty array gives 0.
        """,
    example=case(0, 2, 1, 2, 2, why="The commonest label is 2, and two of the five rows differ."),
    conventions=CONVENTIONS,
    hints=[
        "You do not need to know which label is the commonest, only how many rows have it.",
        "Return 0 at once if there are no labels. Otherwise `np.unique` can count each distinct "
        "label, whatever its type. Every row outside the largest class is a mistake.",
    ],
    groups=groups(empty_needs_care=True),
    mistakes=[
        mistake(
            "accuracy",
            "You return the share of rows that the commonest label gets right. Return the rest.",
            lambda y: shares(y).max(),
        ),
        mistake(
            "count-not-rate",
            "You return the number of mistakes. Divide it by the number of rows.",
            lambda y: len(y) - counts(y).max(),
        ),
        mistake(
            "smallest-share",
            "You return the share of the rarest class. That works for two classes, but with more, "
            "every class except the commonest is wrong.",
            rarest_share,
        ),
        mistake(
            "mean-as-share",
            "You take the mean of the labels for a share, which it is only when they are 0 and 1. "
            "Count each distinct label.",
            lambda y: min(y.mean(), 1 - y.mean()),
        ),
        mistake(
            "all-but-the-rarest",
            "You subtract the rarest class's share from 1. The leaf predicts the commonest.",
            lambda y: 1 - shares(y).min(),
        ),
        mistake(
            "label-for-count",
            "You divide the largest label by the number of rows. It is the largest count that you "
            "need.",
            lambda y: 1 - y.max() / len(y),
        ),
        mistake(
            "divides-by-classes",
            "You divide the largest count by the number of classes. Divide by the number of rows.",
            lambda y: error(counts(y) / len(counts(y))),
        ),
        mistake(
            "highest-label-predicted",
            "You count the rows that differ from the highest label. Do you take `max` of a dict, "
            "which gives its largest key? You need the largest count.",
            lambda y: 1 - shares(y)[-1],
        ),
        mistake(
            "lowest-label-predicted",
            "You count the rows that differ from the lowest label. The leaf predicts the "
            "commonest, which need not come first.",
            lambda y: 1 - shares(y)[0],
        ),
        mistake(
            "first-row-predicted",
            "You count the rows that differ from the first row. The leaf predicts the commonest "
            "label.",
            lambda y: np.mean(y != y[0]),
        ),
        mistake(
            "mistakes-over-one-less",
            "You divide the number of mistakes by one less than the number of rows. Divide by the "
            "number itself.",
            lambda y: (len(y) - counts(y).max()) / max(len(y) - 1, 1),
        ),
        mistake(
            "runner-up-only",
            "You count only the second commonest class as wrong. Count every class except the "
            "commonest.",
            lambda y: np.sort(shares(y))[-2:-1].sum(),
        ),
        mistake(
            "gini-for-error",
            "You return the Gini impurity. The error rate needs only the largest share.",
            lambda y: gini(shares(y)),
        ),
        mistake(
            "floor-division",
            "You return 1 for every node that is not pure. Does `//` round the share down to 0?",
            lambda y: error(counts(y) // len(y)),
        ),
        mistake(
            "counts-not-shares",
            "You subtract the largest count from 1. Turn the count into a share first.",
            lambda y: error(counts(y)),
        ),
        *slips_in_counting(error),
        empty_node(lambda: 1.0, error, "empty-is-one", "you return 1 when there are no labels"),
        empty_node(lambda: np.nan, error, "empty-is-nan", "with no labels you return NaN"),
        empty_node(lambda: np.max([]), error, "empty-has-no-maximum", "it fails on an empty array"),
    ],
    fair=no_choices,
    why=why,
)

GINI_IMPURITY = Spec(
    reference=gini_impurity,
    summary="Measure the chance that two labels drawn from a node differ.",
    section="2.2 Gini impurity",
    contract=rf"""{LABELS} Return $1 - \sum_k p_k^2$, where $p_k$ is the share of the labels that
        are in class $k$. Do not round it. An empty array gives 0.
        """,
    example=case(1, 1, 1, 0, why="The shares are 3/4 and 1/4, so it is 1 − 9/16 − 1/16."),
    conventions=CONVENTIONS,
    hints=[
        "The sum has one term for each distinct label, not one for each row.",
        "Count each distinct label, divide the counts by the number of rows, and square the shares "
        "before you add them. Then ask what your formula gives when there is nothing to add.",
    ],
    groups=groups(empty_needs_care=True),
    mistakes=[
        mistake(
            "chance-of-agreeing",
            "You return the sum of the squared shares, which is the chance that two draws agree. "
            "Impurity is the chance that they differ.",
            lambda y: 1 - gini(shares(y)),
        ),
        mistake(
            "shares-not-squared",
            "You always get 0, as when the shares are not squared, since they add up to 1. Square "
            "each one before adding.",
            lambda y: 0.0,
        ),
        mistake(
            "counts-not-shares",
            "You square the counts. Divide them by the number of rows first.",
            lambda y: gini(counts(y)),
        ),
        mistake(
            "a-term-for-each-row",
            "You add a squared share for every row, so a class is counted as often as it occurs. "
            "Loop over the distinct labels.",
            lambda y: gini(row_shares(y)),
        ),
        mistake(
            "mean-as-share",
            "You take the mean of the labels for a share, which it is only when they are 0 and 1. "
            "Count each distinct label.",
            lambda y: 2 * y.mean() * (1 - y.mean()),
        ),
        mistake(
            "two-classes-only",
            "You return 2p(1 − p), which is Gini impurity only when there are two classes. Every "
            "class needs a term of its own.",
            lambda y: 2 * shares(y)[0] * (1 - shares(y)[0]),
        ),
        mistake(
            "one-class-against-the-rest",
            "You return 2p(1 − p) with the share of the label 1, as if all the other labels were "
            "one class. Every class needs a term of its own.",
            lambda y: gini(shares(y == 1)),
        ),
        mistake(
            "only-count-squared",
            "Your sum of squares is divided by the number of rows only once. Square the whole "
            "share.",
            lambda y: 1 - counts(y) @ shares(y),
        ),
        mistake(
            "divides-by-classes",
            "You divide the counts by the number of classes. Divide by the number of rows.",
            lambda y: gini(counts(y) / len(counts(y))),
        ),
        mistake(
            "one-minus-each-term",
            "You are 1 too high for each class after the first. Do you subtract each squared share "
            "from 1? Add the squares first, and subtract once.",
            lambda y: np.sum(1 - shares(y) ** 2),
        ),
        mistake(
            "without-replacement",
            "Your answers are n/(n − 1) times the expected ones. Do you draw the second row from "
            "those that remain? Gini impurity puts the first back.",
            lambda y: gini(shares(y)) * len(y) / max(len(y) - 1, 1),
        ),
        mistake(
            "floor-division",
            "You return 1 for every node that is not pure. Does `//`, or an integer array, round "
            "the shares down to 0?",
            lambda y: gini(counts(y) // len(y)),
        ),
        mistake(
            "mean-of-squares",
            "You average the squared shares. Add them up.",
            lambda y: 1 - np.mean(shares(y) ** 2),
        ),
        *slips_in_counting(gini),
        *slips_in_summing(gini),
        empty_node(lambda: 1.0, gini, "empty-is-one", "you return 1 when there are no labels"),
    ],
    fair=no_choices,
    why=why,
)

ENTROPY = Spec(
    reference=entropy,
    summary="Measure the average surprise of a node's labels, in bits.",
    section="2.3 Entropy",
    contract=rf"""{LABELS} Return $-\sum_k p_k \log_2 p_k$, summed over the classes that occur,
        where $p_k$ is the share of class $k$. Do not round it. An empty array gives 0.
        """,
    example=case(
        1,
        1,
        1,
        0,
        why="A 1 carries 0.415 bits of surprise and a 0 carries 2. Three quarters of the first "
        "and a quarter of the second make 0.811.",
    ),
    conventions=CONVENTIONS,
    hints=[
        "Start from the shares, as for Gini. Two equally common classes must come to exactly 1.",
        "`np.log2` gives bits. If you count only the labels that occur, no share is 0 and the "
        "logarithm is safe. Weight each logarithm by its share, add, and mind the sign.",
    ],
    groups=groups(empty_needs_care=False),
    mistakes=[
        mistake(
            "natural-logarithm",
            "Your answers are 0.693 times the expected ones. Do you use `log`, the natural "
            "logarithm? Bits need base 2.",
            lambda y: bits(shares(y)) * np.log(2),
        ),
        mistake(
            "base-10",
            "Your answers are 0.301 times the expected ones. Does your logarithm have base 10? "
            "Bits need base 2.",
            lambda y: bits(shares(y)) * np.log10(2),
        ),
        mistake(
            "missing-minus",
            "The size is right and the sign is wrong. The logarithm of a share is never positive.",
            lambda y: -bits(shares(y)),
        ),
        mistake(
            "unweighted-surprise",
            "You add up the surprises of the classes. Weight each by how often it happens.",
            lambda y: -np.log2(shares(y)).sum(),
        ),
        mistake(
            "a-term-for-each-row",
            "You add a term for every row, so a class is counted as often as it occurs. Loop over "
            "the distinct labels.",
            lambda y: bits(row_shares(y)),
        ),
        mistake(
            "counts-not-shares",
            "You put counts into the formula. Divide them by the number of rows first.",
            lambda y: bits(counts(y)),
        ),
        mistake(
            "scaled-to-one",
            "You scale entropy so that it never exceeds 1. In bits it can: four equally common "
            "classes have an entropy of 2.",
            lambda y: bits(shares(y)) / np.log2(max(len(counts(y)), 2)),
        ),
        mistake(
            "capped-at-one",
            "You never return more than 1. With three or more classes, entropy can be higher.",
            lambda y: min(bits(shares(y)), 1),
        ),
        mistake(
            "divides-by-classes",
            "You divide the counts by the number of classes. Divide by the number of rows.",
            lambda y: bits(counts(y) / len(counts(y))),
        ),
        mistake(
            "mean-of-terms",
            "You average the classes' terms. The shares already weight them, so add them up.",
            lambda y: bits(shares(y)) / len(counts(y)),
        ),
        mistake(
            "logarithm-of-counts",
            "You take the logarithm of each count. Take that of the share.",
            lambda y: -shares(y) @ np.log2(counts(y)),
        ),
        mistake(
            "two-classes-only",
            "You use the formula for two classes, with the lowest label against all the others. "
            "Every class needs a term of its own.",
            lambda y: bits(shares(y == min(y))),
        ),
        mistake(
            "log-of-zero",
            "You return NaN when an integer below the largest label is absent. Does it get a share "
            "of 0, which has no logarithm? Count only the labels that occur.",
            lambda y: bits(np.bincount(y) / len(y)),
        ),
        *slips_in_counting(lambda p: bits(p[p > 0])),
        *slips_in_summing(bits),
    ],
    fair=no_choices,
    why=why,
)
