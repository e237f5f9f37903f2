from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.adaboost import voting_margins

from treecases.ch07_adaboost.rows import guesses, last_votes, tally


def judged(predictions: list, alphas: list[float], y: list, why: str = "") -> Case:
    return Case(np.array(predictions), np.array(alphas), np.array(y), why=why)


def poll(rng: np.random.Generator, labels: list[int]) -> Case:
    y, size = rng.choice(labels, rng.integers(2, 6)), rng.integers(3, 6)
    predictions = np.array([guesses(rng, y, labels) for _ in range(size)])
    return Case(predictions, rng.integers(1, 9, size) / 2, y)


def margins(
    predictions: np.ndarray,
    alphas: np.ndarray,
    y: np.ndarray,
    weigh: Callable = np.array,
    chosen: Callable = lambda label, votes: label,
    may_rival: Callable = lambda label, y: True,
    rival: Callable = lambda own, others: max(others),
    total: Callable = lambda alphas, own, against: alphas.sum(),
    count: Callable = tally,
) -> np.ndarray:
    """A right answer, with a place for each thing that people get wrong."""
    leads, alphas = [], weigh(alphas)
    for column, label in zip(predictions.T, y.tolist()):
        votes = count(column, alphas.tolist())
        own = votes.pop(chosen(label, votes), 0.0)
        against = rival(own, [0.0, *(vote for k, vote in votes.items() if may_rival(k, y))])
        leads.append(np.divide(own - against, total(alphas, own, against)))
    return np.array(leads)


def contested(rng: np.random.Generator) -> Case | None:
    """Both labels are in `y`, and both get votes on every row."""
    drawn = poll(rng, [0, 1])
    predictions, _, y = drawn.args
    return drawn if np.ptp(predictions, axis=0).all() and np.ptp(y) else None


SPEC = Spec(
    reference=voting_margins,
    summary="Measure by how much the right label wins or loses each row's vote.",
    section="7.6 Margins",
    contract="""
        `predictions` is an integer array of shape `(M, n)`, with the labels that each of `M >= 1`
        models gives to `n` rows. `alphas` is an array of their `M` positive votes, and `y` an
        array of the `n` true labels, which may be any integers. Return an array of `n` margins.
        A row's margin is the total vote for its true label, minus the largest total for any one
        other label, divided by the sum of all the alphas. A label that no model chose has a total
        of 0, so a unanimous row has a margin of 1 or -1.
        """,
    example=judged(
        [[0, 1], [0, 2], [1, 0]],
        [2.0, 1.0, 1.0],
        [0, 2],
        why="On the first row the true label has 3 against 1, out of 4. On the second it has 1, "
        "and its strongest rival has 2.",
    ),
    hints=[
        "The totals are the same ones that `adaboost_predict` compares.",
        "For one row, find the total of its true label and the largest total among the other "
        "labels. Take care when the true label has no votes, and when it has them all.",
    ],
    groups=[
        Group(
            "core",
            2,
            "With two classes, a margin is the share of the vote that is right minus the share "
            "that is wrong.",
            contested,
            [judged([[0, 0], [1, 1]], [3.0, 1.0], [0, 1])],
        ),
        Group(
            "classes",
            1,
            "Only the strongest rival counts, and a label that no model chose has a total of 0.",
            lambda rng: poll(rng, [-1, 1, 2, 5][: rng.integers(3, 5)]),
            [
                judged([[0], [1], [2]], [2.0, 1.0, 1.0], [0]),
                judged([[1], [2]], [3.0, 1.0], [0]),
                judged([[0, 1], [1, 0]], [3.0, 1.0], [0, 0]),
                judged([[4, 4]], [0.5], [4, 7]),
                judged([[4], [4]], [0.5, 2.0], [4]),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "not-a-share",
            "Your margins are not shares of the whole vote. Divide by the sum of the alphas.",
            partial(margins, total=lambda *_: 1),
        ),
        Mistake(
            "divides-by-model-count",
            "You divide by the number of models. The whole vote is the sum of their alphas.",
            partial(margins, total=lambda alphas, *_: len(alphas)),
        ),
        Mistake(
            "no-rival",
            "That is the true label's share of the vote. A margin is its lead over the strongest "
            "other label, and is negative when it loses.",
            partial(margins, rival=lambda own, others: 0),
        ),
        Mistake(
            "rivals-added-up",
            "You set the true label against all the others together. It has only to beat the "
            "strongest of them.",
            partial(margins, rival=lambda own, others: sum(others)),
        ),
        Mistake(
            "own-label-as-rival",
            "Your margins are never positive. Is the true label among its own rivals? Leave it out "
            "when you look for the strongest.",
            partial(margins, rival=lambda own, others: max(own, *others)),
        ),
        Mistake(
            "rivals-only-from-y",
            "You look for rivals only among the labels in `y`. A model may vote for a label that "
            "no row has.",
            partial(margins, may_rival=lambda label, y: label in y),
        ),
        Mistake(
            "weakest-rival",
            "You subtract the total of the weakest other label that got votes. Take the strongest.",
            partial(margins, rival=lambda own, others: min(others[1:], default=0)),
        ),
        Mistake(
            "winner-for-true-label",
            "Your margins are never negative: you give the size of a lead, whoever holds it. "
            "Start from the total for the row's true label, even when that label loses.",
            partial(margins, chosen=lambda label, votes: max(votes, key=votes.get)),
        ),
        Mistake(
            "divides-by-top-two",
            "You divide by the two totals that you compare. Divide by the sum of all the alphas.",
            partial(margins, total=lambda _, own, against: own + against),
        ),
        Mistake(
            "votes-overwritten",
            "A label keeps only the alpha of the last model to choose it. Add the alphas up.",
            partial(margins, count=last_votes),
        ),
        Mistake(
            "votes-truncated",
            "Your totals lose their fractions, as they do in an array of integers. Keep them as "
            "floats.",
            partial(margins, count=lambda column, alphas: tally(column, np.trunc(alphas).tolist())),
            paired=False,
        ),
        Mistake(
            "runner-up-as-rival",
            "You subtract the second largest of all the totals. When the true label loses, its "
            "strongest rival is the winner.",
            partial(margins, rival=lambda own, others: sorted([own, *others])[-2]),
        ),
        Mistake(
            "negative-rivals-ignored",
            "A negative label is never a rival. Take the labels from the predictions themselves, "
            "and not from a range that starts at 0.",
            partial(margins, may_rival=lambda label, y: label >= 0),
            paired=False,
        ),
        Mistake(
            "one-model-one-vote",
            "You count models. Each should count for its alpha.",
            partial(margins, weigh=np.ones_like),
        ),
    ],
    fair=no_choices,
)
