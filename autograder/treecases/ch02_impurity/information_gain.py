from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.impurity import information_gain
from treeref.impurity import entropy, gini

from treecases.ch02_impurity.gains import gain, slips_in_combining, working
from treecases.ch02_impurity.labels import CLOSE, NAMES

COLOURS = np.array(["blue", "green", "pink", "red"])


def runs(x: np.ndarray) -> np.ndarray:
    """Numbers each stretch of equal neighbours."""
    return np.cumsum(np.r_[False, x[1:] != x[:-1]])


def sizes_out_of_step(x: np.ndarray, y: np.ndarray) -> float:
    sizes = np.unique(x, return_counts=True)[1]
    masks = [x == value for value in dict.fromkeys(x)]
    return gain(x, y, masks=lambda _: masks, weights=lambda _, n: sizes / n)


def column(x: list, y: list, why: str = "") -> Case:
    return Case(np.array(x), np.array(y), why=why)


def numbered_column(rng: np.random.Generator) -> Case | None:
    x, y = rng.integers(0, rng.integers(2, 5, (2, 1)), (2, rng.integers(5, 13)))
    return Case(x, y) if np.ptp(x) and np.ptp(y) else None


def named_column(rng: np.random.Generator) -> Case | None:
    base = numbered_column(rng)
    return base and Case(COLOURS[base.args[0]], NAMES[base.args[1]])


def extreme_column(rng: np.random.Generator) -> Case:
    y = rng.integers(0, 3, rng.integers(3, 10))
    return Case(rng.permutation(len(y)) if rng.random() < 0.6 else np.zeros_like(y), y)


SPEC = Spec(
    reference=information_gain,
    summary="Measure how many bits a categorical feature tells you about the label.",
    section="2.4 Weighted impurity and gain",
    contract="""
        `x` is a categorical feature and `y` the labels: two 1-D arrays of the same length, at
        least 1, each of integers or of strings. Split the rows into one child for each distinct
        value of `x`. Return the entropy of `y` minus the weighted entropy of the children's
        labels, in bits and unrounded. You may call your earlier functions.
        """,
    example=column(
        ["red", "red", "blue", "blue"],
        [1, 1, 1, 0],
        why="The parent has 0.811 bits. The red child has 0 and the blue child 1, and each holds "
        "half of the rows, so 0.5 remains.",
    ),
    conventions=["Impurity and scores"],
    hints=[
        "`x` only decides which rows go together. Every entropy that you take is of labels.",
        "Comparing `x` with one of its values gives a mask, which picks that child's labels out "
        "of `y`. Collect the size and the entropy of every child, and you have what "
        "`weighted_impurity` needs.",
    ],
    groups=[
        Group(
            "core",
            2,
            "There is a child for each value of the feature, weighted by its share of the rows.",
            numbered_column,
            [
                column([0, 0, 1], [0, 1, 1]),
                column([0, 0, 1, 1], [1, 1, 1, 0]),
                column([0, 1, 1, 2, 2], [0, 0, 1, 1, 2]),
                column([0, 0, 1, 1, 2], [0, 1, 0, 1, 0]),
            ],
            compare=CLOSE,
        ),
        Group(
            "strings",
            1,
            "The feature's values and the labels may be strings, or any integers.",
            named_column,
            [
                column(["red", "red", "blue"], ["ash", "oak", "oak"]),
                column([-1, -1, 3], [-2, 5, 5]),
            ],
            count=6,
            compare=CLOSE,
        ),
        Group(
            "extremes",
            1,
            "A constant feature gains nothing. One that never repeats gains all of the entropy.",
            extreme_column,
            [column([0], [0]), column([0, 0], [0, 1]), column([0, 1, 2], [0, 1, 1])],
            count=6,
        ),
    ],
    mistakes=[
        *slips_in_combining(gain, "entropy"),
        Mistake(
            "natural-logarithm",
            "Your answers are 0.693 times the expected ones. Do you use `log`, the natural "
            "logarithm? Bits need base 2.",
            partial(gain, impurity=lambda y: entropy(y) * np.log(2)),
            "2.3 Entropy",
        ),
        Mistake(
            "gini-gain",
            "You return the fall in Gini impurity. Information gain is the fall in entropy.",
            partial(gain, impurity=gini),
        ),
        Mistake(
            "children-taken-as-pure",
            "You return the parent's whole entropy, as if every child were pure. Are you taking "
            "the entropy of a child's `x`, which is constant, in place of its `y`? Or does `//` "
            "round the weights down to 0?",
            partial(gain, children_of=lambda x, y: x),
        ),
        Mistake(
            "last-child-only",
            "Only the last child counts. Is each child's term replacing the one before it?",
            partial(gain, total=lambda terms: terms[-1]),
        ),
        Mistake(
            "first-child-only",
            "Only the first child counts. Is the `return` inside the loop?",
            partial(gain, total=lambda terms: terms[0]),
        ),
        Mistake(
            "a-child-for-each-row",
            "You make a child for every row, so a value is counted as often as it occurs. Loop "
            "over the distinct values.",
            partial(gain, masks=lambda x: [x == value for value in x]),
        ),
        Mistake(
            "one-value-against-the-rest",
            "You make two children: the first row's value, and all the others. Each distinct value "
            "needs a child of its own.",
            partial(gain, masks=lambda x: [x == x[0], x != x[0]]),
        ),
        Mistake(
            "parent-of-the-feature",
            "You start from the entropy of `x`. The parent's entropy is that of the labels, `y`.",
            partial(gain, parent_of=lambda x, y: x),
        ),
        Mistake(
            "gain-ratio",
            "You divide the gain by the entropy of `x`, which gives the gain ratio. Return the "
            "gain itself.",
            lambda x, y: gain(x, y) / (entropy(x) or 1),
        ),
        Mistake(
            "lowest-value-against-the-rest",
            "You make two children: the lowest value, and all the others. Each distinct value "
            "needs a child of its own.",
            partial(gain, masks=lambda x: [x == min(x), x != min(x)]),
        ),
        Mistake(
            "last-child-left-out",
            "The child of the highest value has no term. Does your loop stop one short?",
            partial(gain, total=lambda terms: terms[:-1].sum()),
            paired=False,
        ),
        Mistake(
            "values-from-zero",
            "You make children for the values 0, 1, 2 and so on, up to the number of distinct "
            "values. Values can be anything, so loop over those that occur.",
            partial(gain, masks=lambda x: [x == k for k in range(len(set(x)))]),
        ),
        Mistake(
            "a-child-for-each-run",
            "You start a new child whenever the value changes from one row to the next, as "
            "`groupby` does. Rows of equal value belong together, wherever they are.",
            partial(gain, masks=lambda x: np.unique(runs(x))[:, None] == runs(x)),
            paired=False,
        ),
        Mistake(
            "divides-by-children",
            "You divide each child's size by the number of children. Divide it by the number of "
            "rows.",
            partial(gain, weights=lambda sizes, n: sizes / len(sizes)),
            paired=False,
        ),
        Mistake(
            "sizes-out-of-step",
            "Your sizes are in the sorted order of the values, and your entropies in the order in "
            "which the values appear. Take both from the same child.",
            sizes_out_of_step,
        ),
        Mistake(
            "entropies-truncated",
            "The children's entropies lose their fractions. Are they stored in an integer array, "
            "such as `np.zeros_like(counts)`?",
            partial(gain, child_impurity=lambda y: int(entropy(y))),
            paired=False,
        ),
        Mistake(
            "grouped-by-label",
            "You group the rows by label, and take the entropy of `x` in each group. Group them "
            "by `x`, and take the entropy of the labels.",
            lambda x, y: gain(y, x, parent_of=lambda labels, _: labels),
        ),
    ],
    fair=no_choices,
    why=lambda _, x, y: working(y, [y[x == value] for value in np.unique(x)], entropy),
)
