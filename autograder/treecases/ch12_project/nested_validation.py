from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Given, Group, Mistake, Spec
from treeref.functions.project import nested_validation

from treecases.fairness import clear_minimum
from treecases.stand_ins.project import NearestRows

EVERY_ROW = 20  # no case has so many rows, so all settings from here up give the same model


def validate(
    X: np.ndarray,
    y: np.ndarray,
    folds: np.ndarray,
    fit: Callable,
    settings: list,
    *,
    judges: Callable = lambda names, outer: names[names != outer],
    unseen: Callable = lambda inner, outer: [inner, outer],
    pooled: bool = False,
    choose: Callable = lambda means, settings: np.argmin(means),
    report: Callable = lambda outer_error, inner_mean: outer_error,
    measure: Callable = lambda misses: np.mean(misses**2),
    refit_without: Callable = lambda inner, outer: [outer],
    named: Callable = lambda settings, at: settings[at],
    visited: Callable = np.unique,
    summary: Callable = list,
    refitted: Callable = lambda best: best,
    carried: Callable = np.asarray,
) -> tuple[list, list[float]]:
    """A right answer, with a place for each thing that people get wrong."""

    def error(setting: int, fold: int, left_out: list) -> float:
        train, test = ~np.isin(folds, left_out), folds == fold
        return measure(fit(X[train], y[train], setting)(X[test]) - y[test])

    (names, sizes), chosen, errors = np.unique(folds, return_counts=True), [], []
    for outer in visited(folds):
        inner = judges(names, outer)
        table = [[error(s, k, unseen(k, outer)) for k in inner] for s in settings]
        means = np.average(table, axis=1, weights=sizes[inner] if pooled else None).round(9)
        best = choose(carried(means), settings)
        chosen.append(named(settings, best))
        errors.append(
            report(error(settings[refitted(best)], outer, refit_without(inner, outer)), means[best])
        )
    return chosen, summary(errors)


trains_on_outer = partial(validate, unseen=lambda inner, outer: [inner])
pools_rows = partial(validate, pooled=True)
last_tie_wins = partial(validate, choose=lambda means, _: len(means) - 1 - means[::-1].argmin())
lowest_tie_wins = partial(validate, choose=lambda means, settings: np.lexsort([settings, means])[0])


def case(x: Any, y: Any, folds: Any, settings: list, why: str = "") -> Case:
    rows = np.array(x, float)[:, None], np.array(y, float), np.array(folds)
    return Case(*rows, Given("project.NearestRows"), settings, why=why)


def drawn(
    rng: np.random.Generator, differs: Callable, sizes: tuple, settings: tuple = (1, 2, 4)
) -> Case | None:
    """A case that the mistake `differs` gets wrong, with folds of these sizes."""
    folds = rng.permutation(np.repeat(rng.permutation(len(sizes)), sizes))
    x = np.sort(rng.permutation(30)[: len(folds)])
    found = case(x, x // 4 + rng.integers(0, 8, len(x)), folds, rng.permutation(settings).tolist())
    args: tuple = *found.args[:3], NearestRows(), found.args[4]
    return found if validate(*args)[0] != differs(*args)[0] else None


def fair(*args: Any) -> bool:
    verdicts = []

    def watched(means: np.ndarray, settings: list) -> Any:
        verdicts.append(clear_minimum(means, [min(k, EVERY_ROW) for k in settings]))
        return means.argmin()

    validate(*args, choose=watched)
    return all(verdicts)


def why(_: Any, *args: Any) -> str:
    table = []

    def watched(means: np.ndarray, _: list) -> Any:
        table.append(means.round(2).tolist())
        return means.argmin()

    validate(*args, choose=watched)
    return f"For each outer fold in turn, the settings' mean inner errors are {table}."


SPEC = Spec(
    reference=nested_validation,
    summary="Measure a search for settings on rows that took no part in it.",
    section="12.7 Nested validation",
    contract="""
        `folds[i]` is the fold of row `i`. The folds are numbered from 0, there are at least three,
        and none is empty. `fit(X, y, setting)` returns a model, which maps a table of rows to an
        array of predictions. A model's error on a fold is its mean squared error there.

        Take each fold in turn as the outer fold. Without using its rows in any way, cross-validate
        each of the `settings` on the other folds, holding out one at a time. Choose the setting
        with the lowest mean of those folds' errors, each fold counting equally. On a tie, choose
        the earliest in `settings`. Fit that setting to all the rows outside the outer fold, and
        find its error on the outer fold.

        Return `(chosen, errors)`: a list of the chosen settings, and a list of those errors, both
        in the order of the folds' numbers.
        """,
    example=case(
        [1, 2, 4, 11, 12, 14],
        [0, 2, 4, 4, 12, 2],
        [0, 1, 2, 0, 1, 2],
        [1, 4],
        why="`NearestRows()` predicts the mean target of the nearest rows, and the setting says "
        "how many. With fold 0 put away, each of folds 1 and 2 is predicted from the other. The "
        "setting 1 has the errors 52 and 52, and the setting 4 has 41 and 17. So 4 is chosen. "
        "Fitted to both folds it predicts 5, and its error on fold 0 is 13.",
    ),
    hints=[
        "Write a helper that takes a setting, a mask of rows to fit and a mask of rows to "
        "evaluate, and returns the error. Both levels can use it.",
        "There are three loops: outer folds, settings and inner folds. An inner fit leaves out "
        "two folds, and the fit that follows the choice leaves out one.",
    ],
    groups=[
        Group(
            "core",
            3,
            "The outer fold takes no part in choosing the setting that it evaluates.",
            [partial(drawn, differs=trains_on_outer, sizes=s) for s in [(3, 3, 3), (2, 2, 2, 2)]],
            [case([1, 2, 4, 11, 12, 14], [0, 2, 4, 4, 12, 2], [0, 1, 2, 0, 1, 2], [4])],
            count=10,
        ),
        Group(
            "uneven folds",
            1,
            "Each inner fold counts equally, however many rows it has.",
            partial(drawn, differs=pools_rows, sizes=(1, 2, 3, 5)),
            count=6,
        ),
        Group(
            "ties",
            1,
            "Among settings that are equally good, the earliest in the list wins.",
            [
                partial(drawn, differs=mistake, sizes=(2, 2, 2), settings=(1, 20, 30, 40))
                for mistake in (last_tie_wins, lowest_tie_wins)
            ],
            count=6,
        ),
    ],
    mistakes=[
        Mistake(
            "chooses-on-the-outer-fold",
            "You choose the setting that does best on the outer fold itself, so its error there "
            "tends to be too low. Choose it from the other folds.",
            partial(validate, judges=lambda names, outer: [outer]),
        ),
        Mistake(
            "one-search-for-all",
            "You choose one setting by cross-validating on all the folds. The search must be run "
            "again for each outer fold, without it.",
            partial(validate, judges=lambda names, outer: names, unseen=lambda k, outer: [k]),
        ),
        Mistake(
            "trains-on-the-outer-fold",
            "Your inner models are fitted to the outer fold's rows too. Each must leave out both "
            "its inner fold and the outer one.",
            trains_on_outer,
        ),
        Mistake(
            "inner-fold-not-held-out",
            "Your inner models are evaluated on rows that they were fitted to.",
            partial(validate, unseen=lambda inner, outer: [outer]),
        ),
        Mistake(
            "reports-the-inner-error",
            "You report the winner's mean inner error, which is the number that chose it. Fit the "
            "winner again, and evaluate it on the outer fold.",
            partial(validate, report=lambda outer_error, inner_mean: inner_mean),
        ),
        Mistake(
            "pools-the-rows",
            "A large inner fold counts for more in your choice. Do you pool the inner rows? Take "
            "the mean of the folds' errors.",
            pools_rows,
        ),
        Mistake(
            "last-tie-wins",
            "On a tie you choose the last setting. Choose the earliest.",
            last_tie_wins,
        ),
        Mistake(
            "lowest-tie-wins",
            "On a tie you choose the lowest setting. Choose the earliest in the list.",
            lowest_tie_wins,
            paired=False,
        ),
        Mistake(
            "refits-on-all-rows",
            "Your final model is fitted to the outer fold's rows too, so its error there tends to "
            "be too low. Leave them out.",
            partial(validate, refit_without=lambda inner, outer: []),
        ),
        Mistake(
            "highest-error-wins",
            "You choose the setting of highest inner error. Choose the lowest.",
            partial(validate, choose=lambda means, _: np.argmax(means)),
            paired=False,
        ),
        Mistake(
            "returns-the-position",
            "You report each chosen setting's position in the list. Report the setting.",
            partial(validate, named=lambda settings, at: at),
        ),
        Mistake(
            "folds-in-order-seen",
            "You take the folds in the order in which they first appear. Take them by number.",
            partial(validate, visited=dict.fromkeys),
        ),
        Mistake(
            "one-inner-fold",
            "You judge the settings on the last inner fold alone. Take the mean over all of them.",
            partial(validate, judges=lambda names, outer: names[names != outer][-1:]),
            paired=False,
        ),
        Mistake(
            "first-inner-fold",
            "You judge the settings on the first inner fold alone. Take the mean over all of them.",
            partial(validate, judges=lambda names, outer: names[names != outer][:1]),
            paired=False,
        ),
        Mistake(
            "sum-of-squares",
            "You add up a fold's squared errors. Take their mean.",
            partial(validate, measure=lambda misses: np.sum(misses**2)),
        ),
        Mistake(
            "root-of-the-error",
            "You take the square root of each mean squared error. Leave it squared.",
            partial(validate, measure=lambda misses: np.mean(misses**2) ** 0.5),
        ),
        Mistake(
            "absolute-error",
            "You measure the mean absolute error. Square the errors.",
            partial(validate, measure=lambda misses: abs(misses).mean()),
            paired=False,
        ),
        Mistake(
            "one-mean-error",
            "You return the mean of the outer errors. Return the list of them.",
            partial(validate, summary=np.mean),
        ),
        Mistake(
            "refits-the-last-setting",
            "Your final model always has the last setting in the list. Do you use the loop's "
            "variable after it has ended? Fit the chosen setting.",
            partial(validate, refitted=lambda best: -1),
        ),
        Mistake(
            "errors-carry-over",
            "Each setting's mean includes the errors of the settings before it. Start a new list "
            "for each.",
            partial(validate, carried=lambda means: means.cumsum() / np.arange(1, len(means) + 1)),
        ),
        Mistake(
            "refit-lacks-an-inner-fold",
            "Your final model leaves out the last inner fold too. Do you reuse the inner loop's "
            "rows? Fit it to all the rows outside the outer fold.",
            partial(validate, refit_without=lambda inner, outer: [inner[-1], outer]),
            paired=False,
        ),
    ],
    fair=fair,
    why=why,
)
