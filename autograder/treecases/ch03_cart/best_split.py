import operator
from functools import partial

import numpy as np
from treegrade.authoring import Case, Comparator, Group, Mistake, Spec
from treeref.functions.cart import best_split

from treecases.ch03_cart.searching import fits, search, unweighted, weighted
from treecases.ch03_cart.tables import CLOSE_CALL, IMPURITY, case, column, features, gini, outcomes
from treecases.fairness import clear_minimum, cuts, split_is_fair, split_score
from treecases.thresholds import any_threshold

Split = tuple[int, float] | None


def clear_winner(criterion: str, rng: np.random.Generator, least: int = 1) -> Case | None:
    n = int(rng.integers(2 * least + 2, 11))
    X, y = features(rng, n, int(rng.integers(1, 4))), outcomes(rng, n, criterion)
    scores = [split_score(y, left, IMPURITY[criterion]) for _, _, left in cuts(X, least)]
    # The node's own impurity is a rival too, since a split that gains nothing belongs with ties.
    is_clear = scores and clear_minimum([*scores, IMPURITY[criterion](y)])
    return Case(X, y, criterion, least) if is_clear else None


def limited(rng: np.random.Generator) -> Case | None:
    return clear_winner("gini", rng, int(rng.integers(2, 5)))


def tied(rng: np.random.Generator) -> Case | None:
    if base := clear_winner("gini", rng):
        X, *rest = base.args
        return Case(rng.permutation(np.hstack([X[:, :2], X[:, :2] - 3]), axis=1), *rest)
    return None


def why(answer: Split, X: np.ndarray, y: np.ndarray, criterion: str, least: int) -> str:
    if answer is None:
        return f"No threshold leaves at least {least} of the rows on each side."
    left = X[:, answer[0]] <= answer[1]
    return (
        f"The expected split sends {y[left].tolist()} left and {y[~left].tolist()} right, for a "
        f"weighted impurity of {split_score(y, left, IMPURITY[criterion]):.3g}. It is the first "
        "of the allowed candidates to be that good, and none is better."
    )


def small_targets(*steps: int) -> Case:
    why = "These targets are small, and so are their variances, but one cut is clearly the best."
    y = [step / 1024 for step in steps]
    return case(column(*range(len(y))), y, "variance", 1, exact=True, why=why)


SPEC = Spec(
    reference=best_split,
    summary="Find the best midpoint split that leaves enough rows on each side.",
    section="3.3 Growing and stopping",
    contract="""
        `X` is a float array of shape `(n, d)`. `criterion` is `"gini"`, with labels from 0 to 9 in
        `y`, or `"variance"`, with targets. A candidate is a feature and a threshold halfway between
        two of its neighbouring distinct values. It is allowed if it leaves at least
        `min_samples_leaf` rows on each side. Return the allowed `(feature, threshold)` of lowest
        weighted impurity, even if it gains nothing, or `None` if no candidate is allowed. On a tie,
        take the lowest feature, then the lowest threshold. No graded tie is hidden by rounding, but
        do not round the impurities. `feature` is an integer. Speed is not graded.
        """,
    example=case(
        column(1, 2, 3, 4, 5),
        [1, 0, 0, 0, 0],
        "gini",
        2,
        why="The cut at 1.5 would leave no impurity, but it leaves one row on the left. Of the "
        "two that are allowed, 2.5 has a weighted impurity of 0.2 and 3.5 has 0.267.",
    ),
    conventions=["Midpoint thresholds", "Ties"],
    hints=[
        "Start from a search of every feature and every threshold. What changes about the "
        "thresholds, the impurity, and which candidates may compete?",
        "`np.unique` gives a column's distinct values in rising order. Average each with the "
        "next. Write the impurity as a helper that takes the criterion.",
        "Start with no split. For each feature and each midpoint, mask the rows that go left, "
        "and move on if either side has too few. Otherwise find the weighted impurity, and keep "
        "the candidate if it is strictly better than the best so far.",
    ],
    groups=[
        Group(
            "core",
            1,
            "One split has clearly the lowest weighted Gini impurity.",
            partial(clear_winner, "gini"),
            [
                case([[5, 1], [5, 2], [5, 4]], [0, 0, 1], "gini", 1),
                case(column(*range(13)), CLOSE_CALL, "gini", 1),
            ],
            count=5,
            compare=Comparator(integers=True),
            loosen=any_threshold,
        ),
        Group(
            "thresholds",
            1,
            "The threshold lies halfway between two neighbouring values.",
            [partial(clear_winner, "gini"), partial(clear_winner, "variance")],
            [
                case(column(0, 1, 2, 3), [0, 0, 1, 1], "gini", 1),
                case(column(1, 1, 2), [0, 0, 1], "gini", 1),
                case(column(-3, 0.5, -3), [4.0, 1.0, 4.0], "variance", 1),
            ],
            count=3,
        ),
        Group(
            "variance",
            1,
            'With the criterion "variance", the split of lowest weighted variance wins.',
            partial(clear_winner, "variance"),
            [
                case(column(1, 2, 3, 4), [0.0, 0.0, 1.0, 9.0], "variance", 1),
                case(column(1, 2, 3, 4, 5), [20.0, 2.0, 1.0, 1.0, 1.0], "variance", 1),
                case(column(1, 2, 3, 4), [0.0, 0.0, 0.25, 0.75], "variance", 1),
                case(column(1, 2, 3), [0.0, 1e6, 3e6], "variance", 1),
                small_targets(0, 0, 1, 1),
                small_targets(1, 1, 1, 0),
            ],
            count=5,
            loosen=any_threshold,
        ),
        Group(
            "limits",
            1,
            "Only candidates with `min_samples_leaf` rows on each side compete. There may be none.",
            limited,
            [
                case(column(1, 2, 3, 4, 5), [1, 0, 0, 0, 0], "gini", 2),
                case(column(1, 2, 3, 4, 5), [0, 0, 0, 0, 1], "gini", 2),
                case(column(1, 1, 2, 3, 4), [1, 1, 0, 0, 0], "gini", 2),
                case(column(1, 1, 1, 2, 3), [0, 0, 0, 0, 1], "gini", 2),
                case(column(-2, -1, 1, 2), [0, 0, 1, 1], "gini", 2),
                case(column(1, 2, 3), [0, 1, 1], "gini", 2),
                case(column(1, 2), [0, 1], "gini", 2),
                case(column(1, 2, 3), [0, 0, 1], "gini", 3),
                case([[7, 2], [7, 2]], [0, 1], "gini", 1),
                case(column(1, np.nextafter(1, 2)), [0, 1], "gini", 1),
            ],
            count=6,
            loosen=any_threshold,
        ),
        Group(
            "ties",
            1,
            "On a tie the lowest feature wins, then the lowest threshold. A split that gains "
            "nothing is still a split.",
            tied,
            [
                case([[5, 1], [6, 2]], [0, 1], "gini", 1),
                case(column(3, 1, 2), [1, 1, 1], "gini", 1),
                case([[9, 1], [4, 2]], [0, 0], "gini", 1),
                case([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], "gini", 1, exact=True),
            ],
            count=4,
            loosen=any_threshold,
        ),
    ],
    mistakes=[
        Mistake(
            "observed-threshold",
            "Your split separates the right rows, but its threshold is a value from the data. From "
            "here on, thresholds are midpoints.",
            partial(search, threshold=operator.attrgetter("lower_value")),
            "3.2 Where to cut",
        ),
        Mistake(
            "threshold-between-equal-values",
            "Where a value repeats, your threshold can be that value itself. Do you take the "
            "midpoint of two equal values? Pair only distinct values.",
            partial(
                search, threshold=lambda cut: cut.lower_value if cut.is_repeated else cut.midpoint
            ),
            "3.2 Where to cut",
        ),
        Mistake(
            "ignores-criterion",
            'You use Gini impurity even when `criterion` is "variance".',
            partial(search, scored_by={"variance": gini}),
        ),
        Mistake(
            "ignores-leaf-limit",
            "You let every candidate compete, however few rows it leaves on one side.",
            partial(search, allowed=lambda cut, least: True),
        ),
        Mistake(
            "leaf-limit-off-by-one",
            "You refuse a side with exactly `min_samples_leaf` rows. Allow it.",
            partial(search, allowed=lambda cut, least: fits(cut, least + 1)),
            costs="limits",
        ),
        Mistake(
            "limits-left-side-only",
            "Your size limit holds only on the left. The right side needs as many rows.",
            partial(search, allowed=lambda cut, least: cut.n_L >= least),
        ),
        Mistake(
            "one-large-side-is-enough",
            "You rule a candidate out only when both of its sides are too small. One side that is "
            "too small is enough.",
            partial(search, allowed=lambda cut, least: max(cut.n_L, cut.n_R) >= least),
        ),
        Mistake(
            "counts-values-for-rows",
            "You take the k-th threshold to have k rows on its left. When values repeat it has "
            "more.",
            partial(
                search, allowed=lambda cut, least: least <= cut.place <= cut.n_L + cut.n_R - least
            ),
        ),
        Mistake(
            "limit-checked-afterwards",
            "You return None if the best split of all has a side that is too small. Rule out such "
            "candidates first, so that the best of the others can win.",
            partial(search, checks_afterwards=True),
        ),
        Mistake(
            "last-tie-wins",
            "On a tie you keep the last candidate. The lowest feature should win, then the lowest "
            "threshold.",
            partial(search, of_tied=-1),
            "3.2 Where to cut",
        ),
        Mistake(
            "needs-positive-gain",
            "You return None when no split improves on the parent. Return the best allowed "
            "candidate even then.",
            partial(search, needs_gain=True),
        ),
        Mistake(
            "none-when-pure",
            "You return None when the labels all agree. Stopping there is the grower's decision: "
            "this function should return None only if no candidate is allowed.",
            partial(search, skips_pure=True),
        ),
        Mistake(
            "pair-of-nones",
            "With no allowed candidate you return `(None, None)`. Return a single None.",
            partial(search, nothing=(None, None)),
        ),
        Mistake(
            "unweighted-children",
            "You count the two sides equally. Weight each by its share of the rows.",
            partial(search, score=unweighted),
        ),
        Mistake(
            "highest-score",
            "You keep the split with the highest weighted impurity. That is the impurity that "
            "remains, so lower is better.",
            partial(search, best_of=max),
        ),
        Mistake(
            "first-candidate-wins",
            "You return the first allowed candidate, however good the later ones are. Is the "
            "`return` inside the loop, or do all the scores come out equal?",
            partial(search, tolerance=np.inf),
        ),
        Mistake(
            "small-differences-lost",
            "You take impurities that differ only a little for a tie. Do you round them, or allow "
            "a tolerance? Small targets have small variances, so compare them as they are.",
            partial(search, tolerance=1e-6),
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
            paired=False,
        ),
        Mistake(
            "best-starts-at-one",
            "You find no split when every weighted variance is 1 or more. Does the best so far "
            "start at 1? A variance has no upper limit, so start at infinity.",
            partial(search, score_to_beat=1),
        ),
        Mistake(
            "cuts-between-equal-values",
            "You also score cuts between sorted rows of equal value, which no threshold can "
            "separate. Cut only where the next value is larger.",
            partial(search, by_row=True),
        ),
        Mistake(
            "standard-deviation",
            "You choose the split that standard deviations would. Weight the variances, with no "
            "square root.",
            partial(search, scored_by={"variance": np.std}),
        ),
        Mistake(
            "variance-for-labels",
            'You use the variance even when `criterion` is "gini". Labels are names, and their '
            "sizes mean nothing.",
            partial(search, scored_by={"gini": np.var}),
            paired=False,
        ),
        Mistake(
            "swapped-weights",
            "Each side's impurity is weighted by the other side's share of the rows.",
            partial(search, score=lambda cut: weighted(cut._replace(n_L=cut.n_R, n_R=cut.n_L))),
            paired=False,
        ),
        Mistake(
            "limits-right-side-only",
            "Your size limit holds only on the right. The left side needs as many rows.",
            partial(search, allowed=lambda cut, least: cut.n_R >= least),
            paired=False,
        ),
        Mistake(
            "right-limit-off-by-one",
            "You refuse a cut that leaves exactly `min_samples_leaf` rows on the right. Does your "
            "range stop one short?",
            partial(search, allowed=lambda cut, least: fits(cut, least) and cut.n_R > least),
        ),
    ],
    fair=lambda X, y, criterion, least: split_is_fair(X, y, IMPURITY[criterion], least),
    why=why,
    uncompiled=partial(search, settles_ties=True),
    picture="split",
)
