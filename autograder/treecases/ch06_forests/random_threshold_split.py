import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec
from treeref.functions.forests import random_threshold_split

from treecases.ch06_forests.rows import floats, table
from treecases.fairness import clear_minimum, split_score
from treecases.stand_ins.ensembles import Split


def case(X: Any, y: Any, thresholds: Any, **options: Any) -> Case:
    return Case(*floats(X, y, thresholds), **options)


def candidates(X: np.ndarray, y: np.ndarray, thresholds: np.ndarray) -> dict[int, float]:
    """The score of each feature whose threshold divides the rows."""
    sides = enumerate((thresholds >= X).T)
    return {j: split_score(y, left, np.var) for j, left in sides if 0 < left.sum() < len(y)}


def fair(X: np.ndarray, y: np.ndarray, thresholds: np.ndarray) -> bool:
    scores = candidates(X, y, thresholds)
    twins = [(X[:, j] <= thresholds[j]).tobytes() for j in scores]
    return clear_minimum(list(scores.values()), twins)


def clear(rng: np.random.Generator) -> Case | None:
    X, y = table(rng, int(rng.integers(5, 9)), int(rng.integers(2, 5)))
    thresholds = np.floor(rng.uniform(X.min(axis=0), X.max(axis=0))) + 0.5
    scores = list(candidates(X, y, thresholds).values())
    untied = len(scores) == len(thresholds) and clear_minimum([*scores, y.var()])
    return Case(X, y, thresholds) if untied else None


def tied(rng: np.random.Generator) -> Case | None:
    if (base := clear(rng)) is None or len(base.args[2]) > 2:
        return None
    X, y, thresholds = base.args
    order = rng.permutation(4)
    return Case(np.hstack([X, X + 10])[:, order], y, np.append(thresholds, thresholds + 10)[order])


def on_a_value(rng: np.random.Generator) -> Case | None:
    X, y = table(rng, int(rng.integers(3, 6)), 2, values=5)
    thresholds = X[rng.integers(len(y))] if rng.random() < 0.7 else X.max(axis=0)
    untied = clear_minimum(list(candidates(X, y, thresholds).values()))
    return Case(X, y, thresholds) if untied else None


def why(_: Split | None, X: np.ndarray, y: np.ndarray, thresholds: np.ndarray) -> str:
    scores = [f"feature {j} leaves {s:.4g}" for j, s in candidates(X, y, thresholds).items()]
    if not scores:
        return "Every threshold leaves one side empty."
    return f"Of the cuts that leave rows on both sides, {', '.join(scores)}."


def search(
    X: np.ndarray,
    y: np.ndarray,
    thresholds: np.ndarray,
    goes_left: Callable = operator.le,
    allowed: Callable = lambda left: left.any() and not left.all(),
    score: Callable = lambda y, left: split_score(y, left, np.var),
    better: Callable = operator.lt,
    start: Callable = lambda y: np.inf,
    otherwise: Callable = lambda thresholds: None,
    gives_up: Callable | None = None,
    tried: slice = slice(None),
    report: Callable = lambda feature, thresholds: (feature, thresholds[feature]),
) -> Split | None:
    """A right answer, with a place for each thing that people get wrong."""
    best, lowest = otherwise(thresholds), start(y)
    for feature, left in list(enumerate(goes_left(X, thresholds).T))[tried]:
        if gives_up and not allowed(left):
            return gives_up(best)
        if allowed(left) and better(value := round(score(y, left), 12), lowest):
            best, lowest = report(feature, thresholds), value
    return best


SPEC = Spec(
    reference=random_threshold_split,
    summary="Choose the best of one given threshold for each feature.",
    section="6.6 Extra trees",
    contract="""
        `X` is a float array of shape `(n, d)` with at least one row, `y` a float array of `n`
        targets, and `thresholds` a float array of `d` numbers. Feature `j` has just one candidate,
        `X[:, j] <= thresholds[j]`, and none if that leaves either side empty. Return
        `(feature, threshold)` for the candidate of lowest weighted variance, even if it gains
        nothing. On a tie, take the lowest feature. With no candidate, return `None`.
        """,
    example=case(
        [[1, 8], [2, 5], [3, 7], [4, 6]],
        [0, 2, 4, 6],
        [1.5, 6.5],
        why="Feature 0 makes the sides [0] and [2, 4, 6], with a weighted variance of 2. Feature "
        "1 makes [2, 6] and [0, 4], with 4. A cut at 2.5 would be better than either, but it was "
        "not drawn.",
    ),
    conventions=["Impurity and scores", "Ties"],
    hints=[
        "This is the search of chapter 3 with the inner loop taken out: each feature brings its "
        "one threshold with it.",
        "Start with no split and a weighted variance of infinity. For each feature, divide the "
        "targets, move on if a side is empty, weight each side's variance by its share of the "
        "rows, and keep the candidate if it is strictly better.",
    ],
    groups=[
        Group(
            "core",
            2,
            "One feature's cut clearly has the lowest weighted variance.",
            clear,
            [
                case([[0, 0], [0, 1], [1, 1], [1, 1]], [0, 0, 3, 9], [0.5, 0.5]),
                case([[0, 0], [0, 0], [1, 0], [1, 1]], [0, 0, 4, 7], [0.5, 0.5]),
                case([[0, 0], [0, 0], [0, 1], [1, 1]], [0, 0, 5, 11], [0.5, 0.5]),
                case([[0, 0], [0, 0], [1, 0], [1, 1]], [2, 2, 8, 15], [0.5, 0.5]),
            ],
            count=16,
            compare=Comparator(integers=True),
        ),
        Group(
            "edges",
            1,
            "A row on the threshold goes left, a cut with an empty side is no candidate, and a "
            "cut that gains nothing is one.",
            on_a_value,
            [
                case([[1], [2]], [0, 4], [1]),
                case([[1], [2]], [0, 4], [2]),
                case([[3], [5]], [1, 2], [0]),
                case([[7, 2]], [3], [7, 2]),
                case([[5, 0], [5, 1]], [2, 2], [5, 0.5]),
                case([[0], [0], [1], [1]], [0, 2, 0, 2], [0.5]),
                case([[-1], [1]], [0, 4], [0]),
                case([[1], [2], [3]], [0, 1e7, 3e7], [1.5]),
            ],
        ),
        Group(
            "ties",
            1,
            "On a tie the lowest feature wins.",
            tied,
            [
                case([[5, 1], [6, 2]], [0, 4], [5.5, 1.5]),
                case(
                    [[0, 0], [1, 0], [1, 1]],
                    [0, 0, 0.004],
                    [0.5, 0.5],
                    why="The scores are small, but they do not tie: feature 1 leaves no variance.",
                ),
            ],
            count=4,
        ),
    ],
    mistakes=[
        Mistake(
            "unweighted-children",
            "You count the two sides equally. Weight each by its share of the rows.",
            partial(search, score=lambda y, left: y[left].var() + y[~left].var()),
        ),
        Mistake(
            "swapped-weights",
            "Each side's variance is weighted by the other side's share of the rows.",
            partial(
                search,
                score=lambda y, left: (~left).mean() * y[left].var() + left.mean() * y[~left].var(),
            ),
        ),
        Mistake(
            "sample-variance",
            "Your variances divide by n - 1. The variance of a side divides by n.",
            partial(
                search, score=lambda y, left: split_score(y, left, lambda side: side.var(ddof=1))
            ),
        ),
        Mistake(
            "first-candidate",
            "You return the first feature that has a candidate. Compare them all. Is the `return` "
            "inside the loop?",
            partial(search, better=lambda _, lowest: lowest == np.inf),
        ),
        Mistake(
            "last-candidate",
            "You return the last feature that has a candidate. Keep the lowest score so far, and "
            "compare each new one with it.",
            partial(search, better=lambda *_: True),
        ),
        Mistake(
            "standard-deviation",
            "You measure each side by its standard deviation. The impurity is the variance.",
            partial(search, score=lambda y, left: split_score(y, left, np.std)),
        ),
        Mistake(
            "highest-score",
            "You keep the cut with the highest weighted variance. That is the variance that "
            "remains, so lower is better.",
            partial(search, better=operator.gt, start=lambda y: -np.inf),
        ),
        Mistake(
            "strictly-less-goes-left",
            "A row that equals the threshold goes right in your cuts. It should go left.",
            partial(search, goes_left=operator.lt),
        ),
        Mistake(
            "empty-side-allowed",
            "You accept a cut that sends every row the same way. It is no split, and a tree that "
            "made it would never stop growing.",
            partial(search, allowed=lambda left: True),
        ),
        Mistake(
            "split-without-candidate",
            "When no feature has a candidate you still return feature 0, as `argmin` of nothing "
            "but infinities does. Return `None`.",
            partial(search, otherwise=lambda thresholds: (0, thresholds[0])),
        ),
        Mistake(
            "pair-of-nones",
            "With no candidate you return `(None, None)`. Return a single `None`.",
            partial(search, otherwise=lambda _: (None, None)),
        ),
        Mistake(
            "gives-up-at-empty-side",
            "You return `None` as soon as one feature leaves a side empty. Go on to the other "
            "features.",
            partial(search, gives_up=lambda best: None),
        ),
        Mistake(
            "needs-positive-gain",
            "You return a cut only if it improves on the parent. Return the best candidate even "
            "when it gains nothing.",
            partial(search, start=lambda y: round(y.var(), 12)),
        ),
        Mistake(
            "never-a-split",
            "You return `None` for every input. Does the lowest score so far start at 0, which "
            "nothing can beat, or is a `return` missing?",
            partial(search, start=lambda y: 0),
            paired=False,
        ),
        Mistake(
            "last-tie-wins",
            "On a tie you keep the last feature. Replace the best so far only when a candidate "
            "is strictly better.",
            partial(search, better=operator.le),
        ),
        Mistake(
            "left-side-only",
            "Only the left side's variance counts in your score. Add the right side's, each "
            "weighted by its share of the rows.",
            partial(search, score=lambda y, left: left.mean() * y[left].var()),
        ),
        Mistake(
            "right-side-only",
            "Only the right side's variance counts in your score. Add the left side's, each "
            "weighted by its share of the rows.",
            partial(search, score=lambda y, left: (~left).mean() * y[~left].var()),
            paired=False,
        ),
        Mistake(
            "weighted-twice",
            "You weight each side's sum of squares by its share of the rows, so its size counts "
            "twice. Weight its variance.",
            partial(search, score=lambda y, left: split_score(y, left, lambda s: len(s) * s.var())),
            paired=False,
        ),
        Mistake(
            "empty-right-allowed",
            "You accept a cut that sends every row left. Check that both sides have rows.",
            partial(search, allowed=np.any),
        ),
        Mistake(
            "needs-two-rows-a-side",
            "You refuse a cut that leaves one row on a side. Only an empty side rules it out.",
            partial(search, allowed=lambda left: 1 < left.sum() < len(left) - 1),
        ),
        Mistake(
            "stops-at-empty-side",
            "You stop searching at the first feature that leaves a side empty. Skip it and go on, "
            "with `continue` and not `break`.",
            partial(search, gives_up=lambda best: best),
            paired=False,
        ),
        Mistake(
            "last-feature-skipped",
            "The last feature is never tried. Check where your loop ends.",
            partial(search, tried=slice(-1)),
            paired=False,
        ),
        Mistake(
            "feature-0-is-no-split",
            "You return `None` when feature 0 is best. Do you use the feature as a condition, "
            "where 0 is false? Test `is None`.",
            partial(search, report=lambda j, thresholds: (j, thresholds[j]) if j else None),
            paired=False,
        ),
        Mistake(
            "last-threshold",
            "You return the best feature with the last feature's threshold. Keep the threshold "
            "when you keep the feature.",
            partial(search, report=lambda j, thresholds: (j, thresholds[-1])),
            paired=False,
        ),
    ],
    fair=fair,
    why=why,
    picture="split",
)
