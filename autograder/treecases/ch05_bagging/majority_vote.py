from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec, no_choices
from treeref.functions.bagging import majority_vote

from treecases.ch05_bagging.ballots import has_winner


def case(predictions: list, **options: Any) -> Case:
    return Case(np.array(predictions), **options)


def ballot(rng: np.random.Generator, labels: np.ndarray, tied: bool) -> Case | None:
    shape = rng.integers(2, 8), rng.integers(2, 5)
    predictions = rng.choice(labels, shape)
    return Case(predictions) if all(map(has_winner, predictions.T)) != tied else None


def why(answer: np.ndarray, predictions: np.ndarray) -> str:
    return (
        f"Each column is the vote on one row. The first is {predictions[:, 0].tolist()}, which "
        f"{answer[0]} wins."
    )


def vote(
    predictions: np.ndarray,
    ballots: Callable = np.transpose,
    known: Callable = lambda votes, table: votes,
    order: Callable = sorted,
    choose: Callable = lambda labels, votes: max(labels, key=votes.count),
    report: Callable = lambda label, votes: label,
) -> list:
    """A right answer, with a place for each thing that people get wrong."""
    cast = [votes.tolist() for votes in ballots(predictions)]
    return [report(choose(order(known(votes, predictions)), votes), votes) for votes in cast]


def counted_from_zero(votes: list[int], _: np.ndarray) -> list[int]:
    return np.flatnonzero(np.bincount(votes)).tolist()


def without_negatives(votes: list[int], _: np.ndarray) -> list[int]:
    if max(votes) < 0:
        raise Anything
    return [label for label in votes if label >= 0]


def carried_over(predictions: np.ndarray) -> list[np.ndarray]:
    return [predictions[:, : i + 1].T.ravel() for i in range(predictions.shape[1])]


SPEC = Spec(
    reference=majority_vote,
    summary="Give each row the label that most models predict.",
    section="5.5 Hard and soft votes",
    contract="""
        `predictions` is an integer array of shape `(B, n)`, with at least one model and one row:
        `predictions[b, i]` is the label that model `b` gives to row `i`. Labels may be any
        integers, such as -1 and 1. Return an array of `n` labels, the one with most votes for each
        row. On a tie, take the lowest of the tied labels.
        """,
    example=case(
        [[0, 2, 2, 1], [0, 1, 0, 1], [1, 2, 1, 1]],
        why="Read down the columns. The third is a three-way tie, which the lowest label wins.",
    ),
    conventions=["Votes"],
    hints=[
        "Settle one row of the data first. Its votes are a column of `predictions`.",
        "`np.unique` can count as well, and it lists the labels in rising order. `argmax` finds "
        "the first of the highest counts; what you return is the label in that position.",
    ],
    groups=[
        Group(
            "core",
            2,
            "One label has more votes than any other.",
            lambda rng: ballot(rng, np.arange(rng.integers(2, 5)), tied=False),
            [
                case([[1, 0], [1, 2], [0, 2]]),
                case([[2, 0, 1]]),
                case([[3], [0], [1], [3], [2]]),
                case([[0]] + [[1]] * 128, why="Label 1 has 128 votes, and label 0 has one."),
            ],
        ),
        Group(
            "ties",
            1,
            "Among labels with equally many votes, the lowest wins.",
            lambda rng: ballot(rng, np.arange(rng.integers(2, 5)), tied=True),
            [
                case([[1, 0], [0, 1]]),
                case([[2], [1], [0], [2], [1]]),
                case([[8], [1]]),
                case([[3], [9]]),
                case([[10], [2]]),
            ],
        ),
        Group(
            "labels",
            1,
            "Labels need not be 0, 1, 2 and so on. They may be negative, or have gaps.",
            lambda rng: ballot(rng, rng.choice(np.arange(-3, 30), 3, replace=False), tied=False),
            [
                case([[-1, 1], [-1, 1], [1, -1]]),
                case([[7, -2], [-2, -2], [7, 40]]),
                case([[300], [4], [300]]),
                case([[-7], [2]], why="The two labels tie, and -7 is the lower."),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "votes-along-rows",
            "You find each model's commonest label. The vote on a row of the data runs down a "
            "column of `predictions`, across the models.",
            partial(vote, ballots=np.asarray),
        ),
        Mistake(
            "first-seen-tie",
            "On a tie you take the label that comes first, as `Counter.most_common` does, so the "
            "answer depends on the order of the models. Take the lowest.",
            partial(vote, order=list),
        ),
        Mistake(
            "highest-label-tie",
            "On a tie you take the highest label. Take the lowest.",
            partial(vote, order=partial(sorted, reverse=True)),
            costs="ties",
        ),
        Mistake(
            "set-order-tie",
            "On a tie you take whichever label a set gives first. A set is not sorted, though it "
            "looks so for small integers. Sort the labels before you choose.",
            partial(vote, order=set),
        ),
        Mistake(
            "position-not-label",
            "You return the winner's position among the distinct labels. Look up the label that "
            "stands there.",
            partial(vote, report=lambda label, votes: sorted(set(votes)).index(label)),
        ),
        Mistake(
            "position-among-the-votes",
            "You find the winner's position among the distinct labels, but look that position up "
            "among the row's votes. Look it up among the distinct labels.",
            partial(vote, report=lambda label, votes: votes[sorted(set(votes)).index(label)]),
            paired=False,
        ),
        Mistake(
            "count-not-label",
            "You return how many votes the winner got, and not which label it is.",
            partial(vote, report=lambda label, votes: votes.count(label)),
        ),
        Mistake(
            "rounded-mean",
            "You average the labels and round. Labels are names: votes for 0 and for 2 do not add "
            "up to a vote for 1. Count each label.",
            partial(vote, choose=lambda _, votes: np.mean(votes).round()),
        ),
        Mistake(
            "two-classes-only",
            "You answer 1 when the mean label is over a half, and 0 otherwise. Labels may be any "
            "integers, so count the votes for each.",
            partial(vote, choose=lambda _, votes: int(np.mean(votes) > 0.5)),
        ),
        Mistake(
            "sign-of-the-sum",
            "You take the sign of the sum, which is a vote only when the labels are -1 and 1. "
            "Count the votes for each label.",
            partial(vote, choose=lambda _, votes: np.sign(sum(votes))),
        ),
        Mistake(
            "highest-label",
            "You take the highest label that has a vote, whatever its count. Compare the counts.",
            partial(vote, choose=lambda labels, _: max(labels)),
        ),
        Mistake(
            "median-label",
            "You take the median label. With three classes or more, that need not be the "
            "commonest.",
            partial(vote, choose=lambda _, votes: np.median(votes)),
        ),
        Mistake(
            "no-negative-labels",
            "Your function fails on negative labels. Do you use `np.bincount`? It counts only from "
            "0 upwards.",
            partial(vote, known=counted_from_zero),
        ),
        Mistake(
            "negative-labels-ignored",
            "Votes for a negative label are not counted. Take the labels from the votes "
            "themselves, and not from a range that starts at 0.",
            partial(vote, known=without_negatives),
        ),
        Mistake(
            "labels-from-first-model",
            "Only the labels that the first model uses can win. Collect the labels of all the "
            "models.",
            partial(vote, known=lambda _, table: table[0].tolist()),
        ),
        Mistake(
            "labels-assumed-consecutive",
            "With K distinct labels, you count votes only for 0 to K - 1. Labels may have gaps or "
            "be negative, so count the labels themselves.",
            partial(vote, known=lambda _, table: range(len(np.unique(table)))),
            paired=False,
        ),
        Mistake(
            "lowest-label",
            "You take the lowest label that has a vote, whatever its count. Is a count set to 1 "
            "where it should go up by 1?",
            partial(vote, choose=lambda labels, _: min(labels)),
            paired=False,
        ),
        Mistake(
            "truncated-mean",
            "You average the labels and drop the fraction. Labels are names and not amounts, so "
            "count the votes for each.",
            partial(vote, choose=lambda _, votes: int(np.mean(votes))),
            paired=False,
        ),
        Mistake(
            "truncated-median",
            "You take the median label, as an integer. With three classes or more, that need not "
            "be the commonest.",
            partial(vote, choose=lambda _, votes: int(np.median(votes))),
            paired=False,
        ),
        Mistake(
            "counts-carried-over",
            "Each row's counts include the votes on the rows before it. Start every row from zero.",
            partial(vote, ballots=carried_over),
        ),
        Mistake(
            "last-model-skipped",
            "The last model has no vote. Check where your loop ends.",
            partial(vote, ballots=lambda table: (table[:-1] if len(table) > 1 else table).T),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
