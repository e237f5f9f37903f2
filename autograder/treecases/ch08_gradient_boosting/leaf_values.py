from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit, logit
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.gradient_boosting import leaf_values

from treecases.ch08_gradient_boosting.rows import FORGIVING, as_targets, guarded, scores, targets


def case(y: list, F: list, leaves: list, loss: str, why: str = "") -> Case:
    return Case(as_targets(y, loss), np.array(F, float), np.array(leaves), loss, why=why)


def routed(rng: np.random.Generator, losses: tuple[str, ...], sizes: tuple[int, ...]) -> Case:
    counts, loss = rng.choice(sizes, rng.integers(2, 4)), str(rng.choice(losses))
    leaves = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    return Case(targets(rng, len(leaves), loss), scores(rng, len(leaves), loss), leaves, loss)


def why(_: np.ndarray, y: np.ndarray, F: np.ndarray, leaves: np.ndarray, loss: str) -> str:
    masks = [leaves == leaf for leaf in np.unique(leaves)]
    if loss != "log":
        residuals = " and ".join(str(np.sort((y - F)[rows]).tolist()) for rows in masks)
        return f"Leaf by leaf, the residuals y - F are {residuals}."
    p = expit(F)
    steps = (f"{(y - p)[rows].sum():.3g} / {(p * (1 - p))[rows].sum():.3g}" for rows in masks)
    return f"Leaf by leaf, the Newton steps are {' and '.join(steps)}."


def curvature(F: np.ndarray) -> np.ndarray:
    return expit(F) * expit(-F)


def newton_step(y: np.ndarray, F: np.ndarray) -> float:
    return np.sum(y - expit(F)) / curvature(F).sum()


def lower_median(r: np.ndarray) -> float:
    return np.sort(r)[(len(r) - 1) // 2]


def each_leaf(
    y: np.ndarray,
    F: np.ndarray,
    leaves: np.ndarray,
    loss: str,
    residual: Callable = np.subtract,
    squared: Callable = np.mean,
    absolute: Callable = lower_median,
    log: Callable = newton_step,
    listed: Callable = np.unique,
) -> np.ndarray:
    """A right answer, with a place for each thing that people get wrong."""
    masks = [leaves == leaf for leaf in listed(leaves)]
    if loss == "log":
        return np.array([log(y[rows], F[rows]) for rows in masks])
    middle = squared if loss == "squared" else absolute
    return np.array([middle(residual(y[rows], F[rows])) for rows in masks])


def mean_gradient(y: np.ndarray, F: np.ndarray) -> float:
    return np.mean(y - expit(F))


SPEC = Spec(
    reference=leaf_values,
    summary="Take one step: find what each leaf of a new tree should add to its rows' scores.",
    section="8.4 What a leaf should add",
    contract=r"""
        `y`, `F` and `loss` are as for `negative_gradient`, with $\lvert F \rvert \le 10$ for log
        loss. `leaves` is an integer array that gives each row's leaf. The leaves are numbered from
        0, and each holds at least one row. Return an array with one value for each leaf, in order
        of number, worked out from that leaf's rows and not shrunk:

        - `"squared"`: the mean of the residuals $y - F$.
        - `"absolute"`: their median, and the **lower** of the middle two if their number is even.
        - `"log"`: the Newton step $\sum (y - p) \,/ \sum p(1-p)$, where $p = 1 / (1 + e^{-F})$.
        """,
    example=case(
        [1, 9, 3, 30, 7],
        [4, 4, 4, 4, 4],
        [0, 1, 0, 1, 1],
        "absolute",
        why="Leaf 0 has the residuals -3 and -1, and takes the lower. Leaf 1 has 3, 5 and 26.",
    ),
    conventions=["Gradient boosting"],
    hints=[
        "Solve it for a single leaf first. Then a mask gives you each leaf's rows in turn.",
        "The median is of the residuals, not of their signs, and `np.median` averages the middle "
        "two. Sort, and work out the index for one, two, three and four rows.",
        "For log loss, make two sums over the leaf's rows and divide once.",
    ],
    groups=[
        Group(
            "core",
            2,
            "A leaf takes the mean residual for squared loss, and the median for absolute loss.",
            partial(routed, losses=("squared", "absolute"), sizes=(1, 3, 5)),
            [
                case([5, 2, 4], [1, 1, 1], [1, 0, 0], "squared"),
                case([9, 2, 4], [1, 1, 1], [0, 0, 0], "absolute"),
                case([9, 2, 4, 0], [1, 1, 5, 2], [1, 1, 1, 0], "absolute"),
            ],
        ),
        Group(
            "log loss",
            2,
            "A leaf takes the sum of y - p over the sum of p(1 - p).",
            partial(routed, losses=("log",), sizes=(1, 2, 3)),
            [
                case([1, 0, 1], [0, 0, 0], [0, 0, 0], "log"),
                case([1, 0], [0, 2], [0, 0], "log"),
                case([0, 1], [-7.7, 7.75], [0, 0], "log"),
                case([0, 0, 1], [7.5, 7.5, 1], [0, 0, 1], "log"),
            ],
            compare=FORGIVING,
        ),
        Group(
            "even counts",
            1,
            "Under absolute loss, a leaf with an even number of rows takes the lower of the middle "
            "two residuals.",
            partial(routed, losses=("absolute",), sizes=(2, 4)),
            [case([3, 7], [1, 1], [0, 0], "absolute")],
        ),
    ],
    mistakes=[
        Mistake(
            "mean-gradient",
            "Each leaf takes its mean negative gradient. That is right for squared loss alone: in "
            "general the gradient gives the direction of a step, but not its length.",
            partial(each_leaf, absolute=lambda r: np.sign(r).mean(), log=mean_gradient),
        ),
        Mistake(
            "median-of-signs",
            "For absolute loss you take the median of the gradients, which are only signs. Take "
            "the median of the residuals.",
            partial(each_leaf, absolute=lambda r: lower_median(np.sign(r))),
        ),
        Mistake(
            "targets-for-residuals",
            "Your leaves predict the targets. A leaf's value is added to the scores, so it should "
            "make up only what they still lack.",
            partial(each_leaf, residual=lambda y, F: y),
        ),
        Mistake(
            "averages-middle-two",
            "You average the middle two residuals, as `np.median` does. That lowers the loss just "
            "as much, but the course follows scikit-learn, whose leaves take the lower.",
            partial(each_leaf, absolute=np.median),
        ),
        Mistake(
            "upper-middle",
            "Of two middle residuals you take the upper. Take the lower.",
            partial(each_leaf, absolute=lambda r: np.sort(r)[len(r) // 2]),
        ),
        Mistake(
            "one-below-middle",
            "With an odd number of residuals, three or more, you take the one below the middle. "
            "Your index is right for even numbers only.",
            partial(each_leaf, absolute=lambda r: np.sort(r)[len(r) // 2 - 1]),
        ),
        Mistake(
            "middle-without-sorting",
            "You take the residual in the middle of the leaf's rows. The median is the middle by "
            "size, so sort them first.",
            partial(each_leaf, absolute=lambda r: r[(len(r) - 1) // 2]),
        ),
        Mistake(
            "mean-for-absolute",
            "For absolute loss you take the mean residual. Take the median.",
            partial(each_leaf, absolute=np.mean),
        ),
        Mistake(
            "sum-for-mean",
            "For squared loss you add the residuals up. Take their mean.",
            partial(each_leaf, squared=np.sum),
        ),
        Mistake(
            "residuals-reversed",
            "Your residuals are F - y. They should be y - F, so that a leaf whose scores are too "
            "low adds to them.",
            partial(each_leaf, residual=lambda y, F: F - y),
        ),
        Mistake(
            "mean-of-newton-steps",
            "You take a Newton step for each row and average them. A leaf should make one step: "
            "sum above the line, sum below it, and then divide.",
            partial(each_leaf, log=lambda y, F: np.mean((y - expit(F)) / curvature(F))),
            "8.5 Classification",
        ),
        Mistake(
            "score-as-probability",
            "Your Newton step sums y - F, but F is in log-odds. It should sum y - p.",
            partial(each_leaf, log=lambda y, F: np.sum(y - F) / curvature(F).sum()),
            "8.5 Classification",
        ),
        Mistake(
            "mean-over-sum",
            "Your Newton step divides a mean by a sum, so it shrinks as a leaf gains rows. Both "
            "should be sums.",
            partial(each_leaf, log=lambda y, F: np.mean(y - expit(F)) / curvature(F).sum()),
            "8.5 Classification",
        ),
        Mistake(
            "no-curvature",
            "For log loss you take the mean of y - p. The Newton step divides their sum by the "
            "sum of p(1 - p), and not by the number of rows.",
            partial(each_leaf, log=mean_gradient),
            "8.5 Classification",
        ),
        Mistake(
            "newton-step-reversed",
            "Your Newton step has the wrong sign. It should sum y - p, not p - y.",
            partial(each_leaf, log=lambda y, F: -newton_step(y, F)),
            "8.5 Classification",
        ),
        Mistake(
            "extreme-scores",
            "Log loss goes wrong only for scores far from 0, where p(1 - p) is tiny. Look for a "
            "clamp, or a small constant in the denominator: the contract's range needs none.",
            partial(each_leaf, log=guarded(newton_step, lambda y, F: abs(F).max() > 6)),
            "8.5 Classification",
        ),
        Mistake(
            "step-uphill",
            "Every value has the wrong sign. A leaf whose scores are too low should add to them.",
            lambda *args: -leaf_values(*args),
        ),
        Mistake(
            "leaves-in-order-seen",
            "Your values come in the order in which the leaves first appear. Entry 0 should belong "
            "to leaf 0.",
            partial(each_leaf, listed=dict.fromkeys),
        ),
        Mistake(
            "value-for-each-row",
            "You return a value for each row. Return one for each leaf, so that new rows can look "
            "theirs up too.",
            partial(each_leaf, listed=list),
        ),
        Mistake(
            "median-for-squared",
            "For squared loss you take the median residual. Take the mean.",
            partial(each_leaf, squared=np.median),
            paired=False,
        ),
        Mistake(
            "median-of-sizes",
            "For absolute loss you take the median of the residuals' sizes. Keep their signs.",
            partial(each_leaf, absolute=lambda r: lower_median(abs(r))),
            paired=False,
        ),
        Mistake(
            "sigmoid-reversed",
            "Your probability falls as F rises. Check the sign in the exponent.",
            partial(each_leaf, log=lambda y, F: newton_step(y, -F)),
            "8.5 Classification",
            paired=False,
        ),
        Mistake(
            "sum-over-mean",
            "Your Newton step divides a sum by a mean, so it grows as a leaf gains rows. Both "
            "should be sums.",
            partial(each_leaf, log=lambda y, F: newton_step(y, F) * len(y)),
            "8.5 Classification",
            paired=False,
        ),
        Mistake(
            "divides-by-probabilities",
            "Your Newton step divides by the sum of p. Divide by the sum of p(1 - p).",
            partial(each_leaf, log=lambda y, F: np.sum(y - expit(F)) / expit(F).sum()),
            "8.5 Classification",
            paired=False,
        ),
        Mistake(
            "curvature-of-the-mean",
            "You work out p(1 - p) from the leaf's mean probability. Work it out for each row, and "
            "add those up.",
            partial(
                each_leaf, log=lambda y, F: mean_gradient(y, F) / curvature(logit(expit(F).mean()))
            ),
            "8.5 Classification",
            paired=False,
        ),
        Mistake(
            "steps-truncated",
            "For log loss your values lose their fractions. Are they kept in an array of the same "
            "type as `y`, which is integer?",
            partial(each_leaf, log=lambda y, F: int(newton_step(y, F))),
            "8.5 Classification",
        ),
        Mistake(
            "divides-by-all-rows",
            "For squared loss you divide a leaf's sum by the number of all the rows. Divide by the "
            "number in that leaf.",
            lambda y, F, leaves, loss: each_leaf(
                y, F, leaves, loss, squared=lambda r: r.sum() / len(y)
            ),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
