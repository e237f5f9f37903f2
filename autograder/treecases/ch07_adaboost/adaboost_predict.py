from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Given, Group, Mistake, Spec
from treeref.functions.adaboost import adaboost_predict

from treecases.ch07_adaboost.rows import last_votes, some_labels, tally
from treecases.fairness import clear_minimum


def ballots(models: list, X: np.ndarray) -> np.ndarray:
    return np.array([model(X) for model in models]).T


def case(rules: list, alphas: list[float], X: list | np.ndarray, why: str = "") -> Case:
    models = [Given("boosting.Rule", *rule) for rule in rules]
    return Case(models, alphas, np.array(X, float), why=why)


def committee(rng: np.random.Generator, labels: list[int], equal: bool = False) -> Case:
    size = 2 * int(rng.integers(1, 3)) if equal else int(rng.integers(3, 6))
    rules = [
        (int(rng.integers(2)), int(rng.integers(1, 8)) + 0.5, *rng.permutation(labels)[:2].tolist())
        for _ in range(size)
    ]
    alphas = [1.0] * size if equal else (rng.integers(1, 25, size) / 10).tolist()
    X = rng.integers(0, 10, (rng.integers(3, 7), 2))
    return case(rules, alphas, X)


def fair(models: list, alphas: list[float], X: np.ndarray) -> bool:
    """Votes of 1 each are whole-number counts, so they may tie."""
    votes = (tally(row, alphas).values() for row in ballots(models, X))
    return set(alphas) == {1.0} or all(clear_minimum([-v for v in row]) for row in votes)


def why_predicted(_: np.ndarray, models: list, alphas: list[float], X: np.ndarray) -> str:
    rows = [
        ", ".join(f"{label}: {vote:g}" for label, vote in sorted(tally(row, alphas).items()))
        for row in ballots(models, X)
    ]
    return f"Row by row, the labels' votes are {{{'}, {'.join(rows)}}}."


def elect(
    models: list,
    alphas: list[float],
    X: np.ndarray,
    weigh: Callable = list,
    count: Callable = tally,
    order: Callable = sorted,
    name: Callable = lambda label, table: label,
    known: Callable | None = None,
) -> list[int]:
    """A right answer, with a place for each thing that people get wrong."""
    table = ballots(models, X)
    votes = [count(row, weigh(alphas)) for row in table]
    if known:
        votes = [{label: row.get(label, 0.0) for label in known(table)} for row in votes]
    elif not all(any(row.values()) for row in votes):  # labels without a vote may join the tie
        raise Anything
    return [name(max(order(row), key=row.get), table) for row in votes]


def label_sum(models: list, alphas: list[float], X: np.ndarray, decide: Callable) -> np.ndarray:
    """Treats the labels as numbers, and decides from their weighted mean."""
    return decide(np.average(ballots(models, X), axis=1, weights=alphas).round(9))


def carried_over(models: list, alphas: list[float], X: np.ndarray) -> np.ndarray:
    table = ballots(models, X)
    totals = [np.cumsum((table == label) @ alphas) for label in np.unique(table)]
    return np.unique(table)[np.round(totals, 9).argmax(axis=0)]


def labels_as_columns(models: list, alphas: list[float], X: np.ndarray) -> np.ndarray:
    table = ballots(models, X)
    return (np.array(alphas) @ np.eye(table.max() + 1)[table]).argmax(axis=1)


SPEC = Spec(
    reference=adaboost_predict,
    summary="Predict by a vote in which each model counts for its alpha.",
    section="7.4 The weighted vote",
    contract="""
        `models` is a list of one or more functions, each from a table of rows to an array of
        integer labels, which may be any integers. `alphas` is a list of their positive votes, and
        `X` a float array of shape `(n, d)`. Return an array of `n` labels: for each row, the label
        whose models have the largest total vote, and the lowest such label on a tie.
        """,
    example=case(
        [(0, 1.5, 0, 1), (0, 2.5, 0, 1), (0, 3.5, 0, 1)],
        [1.5, 0.5, 0.7],
        [[1], [2], [4]],
        why="`Rule(feature, threshold, left, right)` is a fitted stump. On the middle row the "
        "first says 1, and its 1.5 outweighs the 0.5 + 0.7 of the two that say 0.",
    ),
    hints=[
        "Call each model once, on all of `X`. That gives a table with a row for each model.",
        "For each label that occurs in that table, total the alphas of the models that chose it. "
        "You now have a total for every label and every row of `X`.",
        "`np.argmax` finds the first of the highest totals, so keep the labels sorted. It gives "
        "a position, which you must turn back into a label.",
    ],
    groups=[
        Group(
            "core",
            2,
            "The labels are 0 and 1, and each row has a clear winner.",
            partial(committee, labels=[0, 1]),
            [case([(0, 1.5, 0, 1), (0, 2.5, 0, 1), (0, 3.5, 0, 1)], [1.5, 0.5, 0.7], [[1], [2]])],
        ),
        Group(
            "labels",
            1,
            "Labels may be any integers, and there may be more than two.",
            lambda rng: committee(rng, some_labels(rng)),
            [
                case([(0, 1.5, 7, -1)], [0.4], [[1], [2]]),
                case([(0, 1.5, 0, 2), (0, 1.5, 2, 0)], [1.0, 0.9], [[1], [2]]),
            ],
        ),
        Group(
            "ties",
            1,
            "Of labels with equal totals, the lowest wins.",
            partial(committee, labels=[0, 1], equal=True),
            [
                case([(0, 1.5, 1, 0), (0, 2.5, 0, 1)], [1.0, 1.0], [[1], [3]]),
                # A set lists these two labels as 8, 0.
                case([(0, 1.5, 8, 0), (0, 2.5, 0, 8)], [1.0, 1.0], [[1], [3]]),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "one-model-one-vote",
            "Every model has an equal vote, as in bagging. Each should count for its alpha.",
            partial(elect, weigh=np.ones_like),
        ),
        Mistake(
            "strongest-model-decides",
            "You follow the one model with the largest alpha. Several weaker models that agree can "
            "outvote it.",
            lambda models, alphas, X: models[np.argmax(alphas)](X),
        ),
        Mistake(
            "votes-overwritten",
            "A label keeps only the alpha of the last model to choose it. Add the alphas up.",
            partial(elect, count=last_votes),
        ),
        Mistake(
            "sign-of-sum",
            "You take the sign of the weighted sum of the labels. That is a vote only when the "
            "labels are -1 and +1. Keep a total for each label.",
            partial(label_sum, decide=np.sign),
        ),
        Mistake(
            "averages-labels",
            "You round the weighted mean of the labels. They are names, and the mean of 0 and 2 is "
            "a label that nobody chose. Keep a total for each label.",
            partial(label_sum, decide=np.round),
        ),
        Mistake(
            "position-for-label",
            "You return the winner's position among the sorted labels. Return the label itself.",
            partial(elect, name=lambda label, table: np.unique(table).searchsorted(label)),
        ),
        Mistake(
            "first-seen-wins-tie",
            "A tie goes to the label of the earliest model. It should go to the lowest label.",
            partial(elect, order=list),
        ),
        Mistake(
            "highest-wins-tie",
            "A tie goes to the highest label. It should go to the lowest.",
            partial(elect, order=partial(sorted, reverse=True)),
        ),
        Mistake(
            "last-model-decides",
            "You follow the last model alone. Keep the totals from one model to the next.",
            partial(elect, count=lambda row, alphas: {row[-1]: alphas[-1]}),
        ),
        Mistake(
            "zero-or-one",
            "You answer 1 or 0 by whether the weighted mean of the labels passes one half. Labels "
            "may be any integers, so keep a total for each.",
            partial(label_sum, decide=lambda mean: (mean > 0.5).astype(int)),
        ),
        Mistake(
            "labels-from-first-model",
            "Only the labels that the first model predicts can win. Collect the labels of all the "
            "models.",
            partial(elect, known=lambda table: table[:, 0].tolist()),
        ),
        Mistake(
            "labels-as-columns",
            "Votes for a negative label go to another label. Do you use labels as indices, where "
            "-1 is the last column? Number the distinct labels, and turn the winner back into a "
            "label.",
            labels_as_columns,
        ),
        Mistake(
            "votes-truncated",
            "Your totals lose their fractions, as they do in an array of integers. Keep them as "
            "floats.",
            partial(elect, weigh=np.trunc),
        ),
        Mistake(
            "negative-labels-ignored",
            "Votes for a negative label are not counted. Take the labels from the predictions "
            "themselves, and not from a range that starts at 0.",
            partial(elect, known=lambda table: range(max(table.max(), 0) + 1)),
        ),
        Mistake(
            "labels-assumed-consecutive",
            "With K distinct labels, you total votes only for 0 to K - 1. Labels may have gaps or "
            "be negative, so use the labels themselves.",
            partial(elect, known=lambda table: range(len(np.unique(table)))),
            paired=False,
        ),
        Mistake(
            "last-model-skipped",
            "The last model has no vote. Check where your loop ends.",
            partial(elect, weigh=lambda alphas: [*alphas[:-1], 0] if alphas[1:] else alphas),
            paired=False,
        ),
        Mistake(
            "totals-carried-over",
            "Each row's totals include the votes on the rows before it. Start every row from zero.",
            carried_over,
            paired=False,
        ),
    ],
    fair=fair,
    why=why_predicted,
)
