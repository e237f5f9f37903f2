import operator
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Group, Mistake, Spec
from treeref.functions.cart import find_best_split, midpoints

from treecases.ch03_cart.tables import CLOSE_CALL, case, column, features, gini
from treecases.fairness import clear_minimum, cuts, split_is_fair, split_score
from treecases.thresholds import any_threshold

Split = tuple[int, float]
CONSTANT_COLUMN = case([[7], [7], [7], [7], [7], [7]], [0, 1, 0, 1, 0, 1])


def clear_winner(rng: np.random.Generator) -> Case | None:
    n, d = int(rng.integers(5, 15)), int(rng.integers(1, 4))
    X, y = features(rng, n, d), rng.integers(0, 2, n)
    scores = [split_score(y, left, gini) for _, _, left in cuts(X, 0)]
    return Case(X, y) if clear_minimum(scores) and np.ptp(X) else None


def tied(rng: np.random.Generator) -> Case | None:
    base = clear_winner(rng)
    if base is None:
        return None
    X, y = base.args
    if rng.random() < 0.4:
        return Case(X, np.full_like(y, y[0])) if np.ptp(X[:, 0]) else None
    return Case(rng.permutation(np.hstack([X, 2 * X - 9]), axis=1), y)


def observed_values(rng: np.random.Generator) -> Case | None:
    if rng.random() < 0.6:
        return clear_winner(rng)
    n = rng.integers(2, 6)
    return Case(np.full((n, 1), rng.integers(1, 40) / 2), rng.permutation(n) % 2)


def why(answer: Split, X: np.ndarray, y: np.ndarray) -> str:
    left = X[:, answer[0]] <= answer[1]
    return (
        f"The expected split sends the labels {y[left].tolist()} left and {y[~left].tolist()} "
        f"right, for a weighted impurity of {split_score(y, left, gini):.3g}. No candidate is "
        "better, and none before it is as good."
    )


@lru_cache(maxsize=4096)
def side(labels: tuple[int, ...], rows: bytes, impurity: Callable) -> tuple[float, float]:
    """One side's share of the rows and its impurity. Every pair of slips asks for them again."""
    y = np.array(labels)[np.frombuffer(rows, dtype=bool)]
    return len(y) / len(labels), impurity(y) if len(y) else 0.0


def search(
    X: np.ndarray,
    y: np.ndarray,
    features: slice = slice(None),
    candidates: Callable = lambda x: sorted(set(x.tolist())),
    goes_left: Callable = operator.le,
    goes_right: Callable | None = None,
    impurity: Callable = gini,
    score: Callable = lambda w_L, H_L, w_R, H_R: w_L * H_L + w_R * H_R,
    sign: int = 1,
    tie_order: Callable = lambda place, threshold: place,
    without_gain: Callable | None = None,
    answer: Callable = tuple,
) -> Split:
    """A right answer, with a switch for each thing that people get wrong."""
    labels = tuple(y.tolist())
    ranked: list[tuple] = []
    for feature in range(X.shape[1])[features]:
        x = X[:, feature]
        for threshold in candidates(x):
            left = goes_left(x, threshold)
            right = goes_right(x, threshold) if goes_right else ~left
            L, R = (side(labels, rows.tobytes(), impurity) for rows in (left, right))
            value = round(score(*L, *R), 12)
            ranked.append((sign * value, tie_order(len(ranked), threshold), feature, threshold))
    if not ranked:
        raise Anything
    if without_gain and abs(min(ranked)[0]) >= round(impurity(y), 12):
        return without_gain()
    return answer(min(ranked)[2:])


SPEC = Spec(
    reference=find_best_split,
    summary="Find the feature and threshold of lowest weighted Gini impurity.",
    section="3.2 Where to cut",
    contract="""
        `X` is a float array of shape `(n, d)` with at least one row, and `y` an array of `n`
        labels, each 0 or 1. Return `(feature, threshold)` for the split
        `X[:, feature] <= threshold` of lowest weighted Gini impurity. Every distinct value of a
        feature is a candidate threshold, the largest included, so there is always an answer, even
        if no split gains anything. On a tie, take the lowest feature, then the lowest threshold.
        `feature` is an integer.
        """,
    example=case(
        [[2.5], [3.5], [1], [4]],
        [0, 1, 0, 1],
        why="The candidates 1, 2.5, 3.5 and 4 give 1/3, 0, 1/3 and 1/2.",
    ),
    conventions=["Impurity and scores", "Observed thresholds", "Ties"],
    hints=[
        "Evaluate one candidate first. Which labels go left, which go right, and what does each "
        "side weigh?",
        "`np.unique` gives a column's distinct values in rising order. If you also visit the "
        "features in order, a strict `<` breaks ties the right way with no further code.",
        "Write a helper for Gini that gives 0 for no labels. Start the lowest weighted impurity "
        "at infinity. For each feature and each of its distinct values, mask the rows that go "
        "left, weight each side's Gini by its share of the rows, and keep the candidate if it is "
        "strictly better.",
    ],
    groups=[
        Group(
            "core",
            2,
            "One split is clearly best.",
            clear_winner,
            [
                case([[2.5], [3.5], [1], [4]], [0, 1, 0, 1]),
                case([[5, 1], [5, 2]], [0, 1]),
                case(column(*range(13)), CLOSE_CALL),
            ],
            count=16,
            compare=Comparator(integers=True),
            loosen=any_threshold,
        ),
        Group(
            "thresholds",
            2,
            "The threshold is a value from the data, and the largest value is a candidate too.",
            observed_values,
            [
                case([[2.5], [3.5], [1], [4]], [0, 1, 0, 1]),
                case([[-1.5], [0], [2.5], [3.5], [5]], [0, 0, 1, 1, 1]),
                CONSTANT_COLUMN,
                case([[3, 1], [3, 1], [3, 1]], [0, 1, 1]),
                case([[5, 1], [5, 2], [5, 3], [5, 4]], [1, 1, 1, 1]),
                case([[4, 3], [4, 0], [4, 1]], [0, 0, 0]),
            ],
        ),
        Group(
            "ties",
            1,
            "On a tie the lowest feature wins, then the lowest threshold.",
            tied,
            [
                case([[1], [2], [3]], [1, 1, 1]),
                case([[3], [1], [2]], [0, 0, 0]),
                case([[9, 1], [4, 2]], [1, 1]),
                case([[5, 1], [6, 2]], [0, 1]),
                case([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], exact=True),
            ],
            loosen=any_threshold,
        ),
    ],
    mistakes=[
        Mistake(
            "midpoint-threshold",
            "Your split separates the same rows, but its threshold lies halfway between two "
            "values. That is scikit-learn's rule; this exercise uses the values themselves.",
            partial(search, candidates=midpoints),
        ),
        Mistake(
            "skips-largest-value",
            "You find no split on a constant feature. The largest value must be a candidate too: "
            "it sends every row left, and the empty right side weighs nothing.",
            partial(search, candidates=lambda x: np.unique(x)[:-1]),
            shown_on=CONSTANT_COLUMN,
        ),
        Mistake(
            "thresholds-in-row-order",
            "Of tied thresholds, you take the one that comes first in the rows, and not the "
            "lowest. Sort the candidates.",
            partial(search, candidates=list),
        ),
        Mistake(
            "thresholds-in-set-order",
            "You try thresholds in the order in which a set gives them, so a tie need not go to "
            "the lowest. Sort the candidates.",
            partial(search, candidates=set),
        ),
        Mistake(
            "strictly-less-goes-left",
            "Your splits fit the rule that only values below the threshold go left. A row that "
            "equals the threshold must go left too.",
            partial(search, goes_left=operator.lt),
        ),
        Mistake(
            "equal-rows-on-both-sides",
            "The rows that equal the threshold count on both sides. The right side should have "
            "only those above it.",
            partial(search, goes_right=operator.ge),
        ),
        Mistake(
            "equal-rows-on-neither-side",
            "The rows that equal the threshold count on neither side. They must go left.",
            partial(search, goes_left=operator.lt, goes_right=operator.gt),
            paired=False,
        ),
        Mistake(
            "skips-smallest-value",
            "You never choose a feature's smallest value. It is a candidate too, and sends its "
            "own rows left.",
            partial(search, candidates=lambda x: np.unique(x)[1:]),
            paired=False,
        ),
        Mistake(
            "error-rate-for-gini",
            "You choose the split that makes the fewest mistakes. Score each side by its Gini "
            "impurity.",
            partial(search, impurity=lambda y: min(y.mean(), 1 - y.mean())),
            paired=False,
        ),
        Mistake(
            "right-side-only",
            "Only the right side's impurity counts in your score. Is the left side's term "
            "replaced where it should be added to?",
            partial(search, score=lambda w_L, H_L, w_R, H_R: w_R * H_R),
            paired=False,
        ),
        Mistake(
            "last-candidate-wins",
            "You always return the last candidate. Is the lowest impurity so far updated along "
            "with the split?",
            lambda X, y: (X.shape[1] - 1, X[:, -1].max()),
        ),
        Mistake(
            "first-candidate-wins",
            "You always return the first candidate. Is the `return` inside the loop, or do all "
            "the scores come out equal?",
            lambda X, y: (0, X[:, 0].min()),
        ),
        Mistake(
            "last-tie-wins",
            "On a tie you keep the last candidate. Replace the best so far only when a candidate "
            "is strictly better.",
            partial(search, tie_order=lambda place, threshold: -place),
            costs="ties",
        ),
        Mistake(
            "threshold-before-feature",
            "On a tie you take the lowest threshold of any feature. Compare the features first.",
            partial(search, tie_order=lambda place, threshold: threshold),
        ),
        Mistake(
            "unweighted-children",
            "You count the two sides equally. Weight each by its share of the rows.",
            partial(search, score=lambda w_L, H_L, w_R, H_R: H_L + H_R),
        ),
        Mistake(
            "swapped-weights",
            "Each side's impurity is weighted by the other side's share of the rows.",
            partial(search, score=lambda w_L, H_L, w_R, H_R: w_R * H_L + w_L * H_R),
        ),
        Mistake(
            "left-weight-twice",
            "Both impurities are weighted by the left side's share of the rows. The right side "
            "has its own share.",
            partial(search, score=lambda w_L, H_L, w_R, H_R: w_L * (H_L + H_R)),
        ),
        Mistake(
            "left-side-only",
            "Only the left side's impurity counts in your score. Add the right side's, each "
            "weighted by its share of the rows.",
            partial(search, score=lambda w_L, H_L, w_R, H_R: H_L),
        ),
        Mistake(
            "highest-score",
            "You keep the split with the highest weighted impurity. That is the impurity that "
            "remains, so lower is better.",
            partial(search, sign=-1),
        ),
        Mistake(
            "needs-positive-gain",
            "You return a split only if it improves on the parent. Return the best candidate even "
            "when it gains nothing.",
            partial(search, without_gain=lambda: None),
        ),
        Mistake(
            "nones-without-gain",
            "You return `(None, None)` unless a split improves on the parent. Return the best "
            "candidate even when it gains nothing.",
            partial(search, without_gain=lambda: (None, None)),
        ),
        Mistake(
            "first-feature-only",
            "Only feature 0 can win. Is the `return` inside the loop over features?",
            partial(search, features=slice(1)),
        ),
        Mistake(
            "last-feature-only",
            "Only the last feature can win. Is the best so far started again for each feature?",
            partial(search, features=slice(-1, None)),
        ),
        Mistake(
            "threshold-then-feature",
            "The split is right, but the pair is reversed: the feature must come first.",
            partial(search, answer=lambda split: split[::-1]),
        ),
    ],
    fair=lambda X, y: split_is_fair(X, y, gini, min_samples_leaf=0),
    why=why,
    uncompiled=search,
    picture="split",
)
