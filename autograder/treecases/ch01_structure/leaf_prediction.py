from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.structure import leaf_prediction

NAMES = np.array(["ash", "beech", "elm", "fir", "oak", "yew"])


def labels(*y: int | str, why: str = "") -> Case:
    return Case(np.array(y), "classification", why=why)


def targets(*y: float) -> Case:
    return Case(np.array(y, dtype=float), "regression")


def leaders(y: np.ndarray) -> list:
    """The commonest labels, in the order in which they first appear."""
    counts = Counter(y.tolist())
    return [label for label, count in counts.items() if count == max(counts.values())]


def drawn_from(pool: np.ndarray, rng: np.random.Generator, tied: bool = False) -> Case | None:
    y = rng.choice(pool, rng.integers(3, 11))
    return labels(*y) if (len(leaders(y)) > 1) == tied else None


def either_task(rng: np.random.Generator) -> Case | None:
    if rng.random() < 0.5:
        return targets(*rng.integers(-10, 30, rng.integers(1, 8)) / 2)
    return drawn_from(np.arange(5), rng)


def predict(
    y: np.ndarray,
    task: str,
    label: Callable = lambda y: min(leaders(y)),
    number: Callable = np.mean,
) -> Any:
    return number(y) if task == "regression" else label(y)


def first_to_lead(y: np.ndarray) -> Any:
    """The label that is the first to reach the largest count."""
    return max(enumerate(y), key=lambda row: (y[: row[0] + 1] == row[1]).sum())[1]


def why(_: Any, y: np.ndarray, task: str) -> str:
    if task == "regression":
        return f"The mean is {y.sum():g} / {len(y)}."
    return f"The count of each label is {dict(sorted(Counter(y.tolist()).items()))}."


SPEC = Spec(
    reference=leaf_prediction,
    summary="Choose the one answer that a leaf gives for all of its rows.",
    section="1.7 What a leaf predicts",
    contract="""
        `y` is a 1-D array with at least one entry. If `task` is `"regression"`, it holds floats:
        return their mean. If `task` is `"classification"`, it holds labels, which may be any
        integers or strings: return the commonest. When several are equally common, return the
        lowest of them, which for strings is the first in alphabetical order.
        """,
    example=labels(2, 1, 0, 2, 1, why="The labels 1 and 2 both occur twice, and 1 is the lower."),
    conventions=["Leaves"],
    hints=[
        "The two tasks share nothing, so treat them separately. For labels, you need each "
        "distinct label and how often it occurs.",
        "`np.unique` can return counts too, and it sorts the labels. `argmax` gives the position "
        "of the first of the largest counts. Together they break a tie the right way.",
    ],
    groups=[
        Group(
            "core",
            2,
            "A regression leaf predicts its mean, and a classification leaf its commonest label.",
            either_task,
            [
                labels(0, 1, 1),
                labels(0, 0, 0, 2, 1),
                labels(2, 2),
                targets(1, 2, 9),
                targets(1, 1, 2.5),
                targets(3.5),
            ],
            count=10,
        ),
        Group(
            "ties",
            1,
            "Of equally common labels, the lowest wins.",
            partial(drawn_from, np.arange(6), tied=True),
            [
                labels(1, 0),
                labels(0, 1),
                labels(2, 0, 1),
                labels(8, 1, 8, 1, 0),
                labels(3, 9),
                labels(10, 9),
            ],
        ),
        Group(
            "labels",
            1,
            "Labels may be strings or negative numbers.",
            lambda rng: drawn_from(NAMES if rng.random() < 0.6 else np.arange(-3, 3), rng),
            [labels("oak", "ash", "oak"), labels(-1, 1, -1)],
        ),
    ],
    mistakes=[
        Mistake(
            "tie-to-first-seen",
            "On a tie you take the label that appears first, as `Counter.most_common` does, so "
            "your answer depends on the order of the rows. Take the lowest.",
            partial(predict, label=lambda y: leaders(y)[0]),
        ),
        Mistake(
            "tie-to-highest",
            "On a tie you take the highest of the labels. Take the lowest.",
            partial(predict, label=lambda y: max(leaders(y))),
        ),
        Mistake(
            "tie-in-set-order",
            "On a tie you take whichever label a set gives first. A set is not sorted, though it "
            "looks so for small integers. Sort the labels before you choose.",
            partial(predict, label=lambda y: max(set(y.tolist()), key=y.tolist().count)),
        ),
        Mistake(
            "position-not-label",
            "You return the position of the commonest label among the distinct ones. Use that "
            "position to look the label up.",
            partial(predict, label=lambda y: np.unique(y, return_counts=True)[1].argmax()),
        ),
        Mistake(
            "count-not-label",
            "You return how often the commonest label occurs. Return the label itself.",
            partial(predict, label=lambda y: max(Counter(y.tolist()).values())),
        ),
        Mistake(
            "largest-label",
            "You return the largest label. Compare the labels' counts, not the labels.",
            partial(predict, label=max),
        ),
        Mistake(
            "rarest-label",
            "You return the rarest label. Take the one with the largest count.",
            partial(predict, label=lambda y: min(sorted(y), key=y.tolist().count)),
        ),
        Mistake(
            "position-as-row",
            "Do you look up the position of the largest count in `y`? It is a position among the "
            "distinct labels.",
            partial(predict, label=lambda y: y[np.unique(y, return_counts=True)[1].argmax()]),
        ),
        Mistake(
            "mean-label",
            "You average the labels whatever the task. A classification leaf predicts the "
            "commonest.",
            partial(predict, label=np.mean),
        ),
        Mistake(
            "labels-as-indices",
            "Your function fails on labels that are strings or negative. Do you use them as "
            "positions, as `np.bincount` does? Count each distinct label.",
            partial(predict, label=lambda y: np.bincount(y).argmax()),
        ),
        Mistake(
            "median-target",
            "You return the median target. It is the mean that has the least squared error.",
            partial(predict, number=np.median),
        ),
        Mistake(
            "commonest-target",
            "You take a vote whatever the task. A regression leaf predicts the mean.",
            partial(predict, number=lambda y: min(leaders(y))),
        ),
        Mistake(
            "mean-truncated",
            "Your mean has lost its fraction. Do you use `int` or `//`? Return it as a float.",
            partial(predict, number=lambda y: int(y.mean())),
        ),
        Mistake(
            "sum-for-mean",
            "You return the sum of the targets. Divide it by their number.",
            partial(predict, number=np.sum),
        ),
        Mistake(
            "mean-of-distinct-targets",
            "You average the distinct targets. A target must count as often as it occurs.",
            partial(predict, number=lambda y: np.unique(y).mean()),
        ),
        Mistake(
            "first-row-label",
            "You return the label of the first row. Count the labels, and take the commonest.",
            partial(predict, label=lambda y: y[0]),
        ),
        Mistake(
            "smallest-label",
            "You return the smallest label, however rare it is. Compare the counts first, and the "
            "labels only on a tie.",
            partial(predict, label=min),
        ),
        Mistake(
            "tie-to-last-seen",
            "Of tied labels, you take the last to appear, so your answer depends on the order of "
            "the rows. Take the lowest.",
            partial(predict, label=lambda y: leaders(y)[-1]),
        ),
        Mistake(
            "tie-to-first-ahead",
            "On a tie you take the label that reaches that count first, so your answer depends on "
            "the order of the rows. Take the lowest.",
            partial(predict, label=first_to_lead),
        ),
    ],
    fair=no_choices,
    why=why,
)
