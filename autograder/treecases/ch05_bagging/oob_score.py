from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.bagging import oob_score

from treecases.ch05_bagging.ballots import has_winner, winner


def case(predictions: list, samples: list, y: list, **options: Any) -> Case:
    return Case(np.array(predictions), np.array(samples), np.array(y), **options)


def left_out(samples: np.ndarray) -> np.ndarray:
    return (samples[:, :, None] != np.arange(samples.shape[1])).all(axis=1)


def ballots(predictions: np.ndarray, voters: np.ndarray) -> dict[int, np.ndarray]:
    """The votes on each row that has any."""
    return {i: predictions[may, i] for i, may in enumerate(voters.T) if may.any()}


def seeded(all_scored: bool, rng: np.random.Generator) -> Case | None:
    B, n, K = rng.integers(3, 8), rng.integers(4, 8), rng.integers(2, 4)
    samples, y = rng.integers(0, n, (B, n)), rng.integers(0, K, n)
    voters = left_out(samples)
    if voters.any(axis=0).all() != all_scored or not voters.any():
        return None
    predictions = rng.integers(0, K, (B, n))
    for i in ballots(predictions, voters):
        while not has_winner(predictions[voters[:, i], i]):
            predictions[:, i] = rng.integers(0, K, B)
    return Case(predictions, samples, y)


def narrow_win(*votes: int) -> Case:
    """Row 1 is rightly given the label 1, by no more than half of its voters."""
    predictions = [[0, 1], *([0, vote] for vote in votes)]
    return case(predictions, [[1, 1], *[[0, 0]] * len(votes)], [0, 1])


def why(_: float, predictions: np.ndarray, samples: np.ndarray, y: np.ndarray) -> str:
    votes = ballots(predictions, left_out(samples))
    return (
        f"The rows {list(votes)} are out of some bag. Their out-of-bag votes give "
        f"{[int(winner(one)) for one in votes.values()]}, and their labels are "
        f"{y[list(votes)].tolist()}."
    )


def score(
    predictions: np.ndarray,
    samples: np.ndarray,
    y: np.ndarray,
    voters: Callable = left_out,
    credit: Callable = lambda votes, label: winner(votes) == label,
    unscored: Callable = lambda label: [],
    total: Callable = np.mean,
    labelled: Callable = lambda row, position: row,
    counted: Callable = lambda votes, n: votes,
) -> float:
    """A right answer, with a place for each thing that people get wrong."""
    votes = counted(ballots(predictions, voters(samples)), len(y))
    right = [credit(votes[i], y[labelled(i, at)]) for at, i in enumerate(votes)]
    right += [hit for i, label in enumerate(y) if i not in votes for hit in unscored(label)]
    return total(right)


def voters_if(is_scored: Callable) -> Callable:
    """The right voters, but only on the rows that `is_scored` picks from their table."""
    return lambda samples: left_out(samples) & is_scored(left_out(samples))


def carried_over(votes: dict[int, np.ndarray], n: int) -> dict[int, np.ndarray]:
    if len(votes) < n:  # A row without voters may be left out, or judged by the earlier votes.
        raise Anything
    return {i: np.concatenate([one for j, one in votes.items() if j <= i]) for i in votes}


def mean_of_models(predictions: np.ndarray, samples: np.ndarray, y: np.ndarray) -> float:
    right = zip(predictions == y, left_out(samples))
    return float(np.mean([hits[rows].mean() for hits, rows in right if rows.any()]))


def share_of_all_votes(predictions: np.ndarray, samples: np.ndarray, y: np.ndarray) -> float:
    return float((predictions == y)[left_out(samples)].mean())


SPEC = Spec(
    reference=oob_score,
    summary="Evaluate a bag on the rows that each model never saw.",
    section="5.7 Out-of-bag estimates",
    contract="""
        `predictions` and `samples` are integer arrays of shape `(B, n)`, and `y` holds the `n`
        training labels, integers from 0 upwards. `predictions[b, i]` is the label that model `b`
        gives to training row `i`, and `samples[b]` lists the rows that it was fitted to. A row's
        out-of-bag prediction is the label with most votes among the models whose samples do not
        list it. Return the share of those predictions that are right, from 0 to 1. A row that is in
        every sample has no such prediction, and is left out. At least one row has one. Ties are not
        graded here.
        """,
    example=case(
        [[0, 1, 1, 0], [0, 1, 0, 1], [0, 1, 1, 1]],
        [[0, 0, 1, 1], [0, 1, 3, 3], [0, 3, 3, 3]],
        [0, 1, 1, 1],
        why="Row 0 is in every sample, and is left out. Row 1 is judged by model 2 (right), row 2 "
        "by all three (right, by two votes to one), and row 3 by model 0 (wrong).",
    ),
    conventions=["Votes"],
    hints=[
        "Think row by row, not model by model. Which models have never seen row `i`?",
        "A model may vote on row `i` when the number `i` appears nowhere in its sample. Where in "
        "the sample it would stand makes no difference.",
        "For each row, pick out the predictions of the models that may vote on it. Skip the row if "
        "there are none. Otherwise take their vote (`majority_vote` wants a 2-D array, here with "
        "one column) and note whether it is right. Average what you have noted.",
    ],
    groups=[
        Group(
            "core",
            3,
            "Each row is judged by a vote of the models that never saw it.",
            partial(seeded, True),
            [
                case([[0, 0], [1, 1]], [[0, 0], [1, 1]], [0, 1]),
                narrow_win(1, 0, 1, 2),
                narrow_win(1, 0, 2, 1, 3),
                narrow_win(2, 1, 3, 4, 1),
                # Models that have the same sample each have a vote.
                case([[0, 1], [0, 1], [0, 1], [0, 0]], [[1, 1], [0, 0], [0, 0], [0, 0]], [0, 1]),
            ],
            count=10,
        ),
        Group(
            "unscored",
            2,
            "A row that is in every sample counts neither as right nor as wrong.",
            partial(seeded, False),
            [
                case([[0, 1]], [[0, 0]], [1, 1]),
                case([[0, 1, 1]], [[0, 0, 0]], [0, 1, 0]),
                case([[1, 0, 1], [1, 0, 1]], [[0, 1, 2], [0, 0, 1]], [1, 1, 0]),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "in-bag-models-vote",
            "The models that vote on a row are those that were fitted to it. It should be the "
            "others.",
            partial(score, voters=lambda samples: ~left_out(samples)),
        ),
        Mistake(
            "all-models-vote",
            "Every model votes on every row, which gives the training accuracy. A model may vote "
            "only on the rows that its sample left out.",
            partial(score, voters=lambda samples: np.ones(samples.shape, bool)),
        ),
        Mistake(
            "compares-by-position",
            "You test whether place `i` of a sample holds `i`. A row is in the bag if its index "
            "appears anywhere in the sample.",
            partial(score, voters=lambda samples: samples != np.arange(samples.shape[1])),
        ),
        Mistake(
            "scores-models-one-by-one",
            "You test each model on its own out-of-bag rows and average the results. That "
            "measures a single model. To measure the bag, take the vote first.",
            mean_of_models,
        ),
        Mistake(
            "credit-for-each-vote",
            "You give a row the share of its voters that are right. The bag makes one prediction "
            "for it, which is either right or wrong.",
            partial(score, credit=lambda votes, label: np.mean(votes == label)),
        ),
        Mistake(
            "pools-all-votes",
            "You return the share of all the out-of-bag votes that are right. Take the vote on "
            "each row first, and then judge the rows.",
            share_of_all_votes,
        ),
        Mistake(
            "needs-over-half",
            "You count a row as right only when over half of its voters are. With three classes "
            "or more, a label can win with fewer: it needs only more votes than any other.",
            partial(score, credit=lambda votes, label: np.mean(votes == label) > 0.5),
        ),
        Mistake(
            "rounded-mean",
            "You average a row's votes and round, which works for two classes only. Count the "
            "votes for each label.",
            partial(score, credit=lambda votes, label: votes.mean().round() == label),
        ),
        Mistake(
            "two-classes-only",
            "You predict 1 when the mean vote is over a half, and 0 otherwise. There may be more "
            "than two classes, so count the votes for each.",
            partial(score, credit=lambda votes, label: (votes.mean() > 0.5) == label),
        ),
        Mistake(
            "first-voter-decides",
            "A row is judged by the first model that never saw it. All such models vote.",
            partial(score, credit=lambda votes, label: votes[0] == label),
        ),
        Mistake(
            "last-voter-decides",
            "A row is judged by the last model that never saw it. Keep every such model's vote, "
            "and count them.",
            partial(score, credit=lambda votes, label: votes[-1] == label),
        ),
        Mistake(
            "in-bag-votes-are-zeros",
            "A model that saw the row still votes, for class 0, as when predictions are multiplied "
            "by a mask. Leave its vote out.",
            lambda said, samples, y: score(
                said * left_out(samples),
                samples,
                y,
                voters=lambda s: left_out(s) | left_out(s).any(axis=0),
            ),
        ),
        Mistake(
            "unscored-rows-are-wrong",
            "A row that is in every sample counts against you. Divide by the number of rows that "
            "have an out-of-bag prediction.",
            partial(score, unscored=lambda label: [False]),
        ),
        Mistake(
            "unscored-rows-are-right",
            "A row that is in every sample counts in your favour. Leave it out.",
            partial(score, unscored=lambda label: [True]),
        ),
        Mistake(
            "unscored-rows-are-class-0",
            "A row with no votes is predicted to be class 0, which is where `argmax` lands when "
            "every count is zero. scikit-learn does this too, with a warning. Leave the row out.",
            partial(score, unscored=lambda label: [label == 0]),
        ),
        Mistake(
            "vote-without-voters",
            "Your function fails when a row is in every sample. Do you take a vote on it, with no "
            "voters? Skip that row.",
            partial(score, unscored=lambda label: [winner(np.array([]))]),
        ),
        Mistake(
            "error-not-accuracy",
            "You return the share of rows that are wrong. Return the share that are right.",
            partial(score, total=lambda right: 1 - np.mean(right)),
        ),
        Mistake(
            "count-not-share",
            "You return how many rows are right. Divide by the number that have an out-of-bag "
            "prediction.",
            partial(score, total=np.sum),
        ),
        Mistake(
            "lowest-label",
            "A row gets the lowest label that has a vote, whatever its count. Is a count set to 1 "
            "where it should go up by 1?",
            partial(score, credit=lambda votes, label: votes.min() == label),
        ),
        Mistake(
            "any-voter-suffices",
            "You count a row as right if any of its voters is. Only the label with most votes "
            "counts.",
            partial(score, credit=lambda votes, label: label in votes),
        ),
        Mistake(
            "needs-every-voter",
            "You count a row as right only if all its voters are. Its label needs only the most "
            "votes.",
            partial(score, credit=lambda votes, label: all(votes == label)),
            paired=False,
        ),
        Mistake(
            "position-not-label",
            "You compare a row's label with the winner's position among the labels that got votes. "
            "Look up the label that stands there.",
            partial(
                score, credit=lambda votes, label: len(set(votes[votes < winner(votes)])) == label
            ),
            paired=False,
        ),
        Mistake(
            "labels-out-of-step",
            "After a row is left out, you compare predictions with the labels of other rows. Leave "
            "the same rows out of `y`.",
            partial(score, labelled=lambda row, position: position),
        ),
        Mistake(
            "model-0-is-no-voter",
            "You leave out a row whose only voter is model 0. Do you test the voters' numbers with "
            "`any`, for which 0 is false? Test how many there are.",
            partial(score, voters=voters_if(lambda out: out[1:].any(axis=0))),
            paired=False,
        ),
        Mistake(
            "needs-two-voters",
            "You leave out a row that has just one voter. One is enough.",
            partial(score, voters=voters_if(lambda out: out.sum(axis=0) > 1)),
            paired=False,
        ),
        Mistake(
            "votes-for-0-are-no-votes",
            "You leave out a row whose votes are all for class 0. Do you test the votes with "
            "`any`, for which 0 is false? Test how many there are.",
            partial(
                score, counted=lambda votes, _: {i: one for i, one in votes.items() if one.any()}
            ),
            paired=False,
        ),
        Mistake(
            "votes-carried-over",
            "Each row's votes include those on the rows before it. Start every row with none.",
            partial(score, counted=carried_over),
            paired=False,
        ),
    ],
    fair=lambda predictions, samples, _: all(
        map(has_winner, ballots(predictions, left_out(samples)).values())
    ),
    why=why,
)
