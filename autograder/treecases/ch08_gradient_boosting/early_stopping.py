import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Group, Mistake, Spec, no_choices
from treeref.functions.gradient_boosting import early_stopping

from treecases.ch08_gradient_boosting.rows import guarded


def curve(losses: list | np.ndarray, patience: int, why: str = "") -> Case:
    return Case(np.array(losses, float), patience, why=why)


def bumpy(rng: np.random.Generator, stops: bool, level: bool = False) -> Case | None:
    n, patience = int(rng.integers(5, 13)), int(rng.integers(1, 5))
    losses = (60 - np.cumsum(rng.integers(-2, 4, n) if level else rng.integers(-6, 10, n) / 2)) / 10
    best, last = early_stopping(losses, patience)
    repeats = len(np.unique(losses)) < n
    wanted = (last - best == patience) == stops and repeats == level and best > 0
    return curve(losses, patience) if wanted else None


def late_record(rng: np.random.Generator) -> Case:
    """A record that comes just as patience is about to run out, and is then never beaten."""
    patience = int(rng.integers(3, 5))
    worse = rng.choice(np.arange(61, 90), 2 * patience - 1, replace=False)
    records = [60, int(rng.integers(40, 60))]
    return curve(np.insert(worse, [0, patience - 1], records) / 10, patience)


def why_stopped(answer: tuple[int, int], losses: np.ndarray, patience: int) -> str:
    best, last = answer
    ending = "patience runs out" if last - best == patience else "the losses run out"
    return f"Round {best} sets a record of {losses[best]:g}, which stands until {ending}."


def watch(
    losses: np.ndarray,
    patience: int,
    better: Callable = operator.lt,
    after_record: Callable = lambda waited: 0,
    rival: Callable = lambda m, best: best,
    calms: Callable = lambda losses, m: False,
    extra_wait: int = 0,
    first: int = 0,
    begins: int = 1,
    stop: Callable = lambda m: m,
    end: Callable = lambda best, n, patience: (best, n - 1),
    kept: Callable = lambda losses, best: best,
) -> tuple | None:
    """A right answer, with a place for each thing that people get wrong."""
    if first >= len(losses):
        raise Anything
    best, waited = first, 0
    for m in range(first + begins, len(losses)):
        if better(losses[m], losses[rival(m, best)]):
            best, waited = m, after_record(waited)
        elif calms(losses, m):
            waited = 0
        elif (waited := waited + 1) >= patience + extra_wait:
            return kept(losses, best), stop(m)
    answer = end(best, len(losses), patience)
    return answer and (kept(losses, answer[0]), answer[1])


def clearly_lower(loss: float, record: float) -> bool:
    """People choose different margins, so a very small fall may go either way."""
    if 0 < record - loss < 1e-3:
        raise Anything
    return loss < record


SPEC = Spec(
    reference=early_stopping,
    summary="Decide when to stop boosting, and how many rounds to keep.",
    section="8.7 When to stop",
    contract="""
        `losses` is a float array with at least one entry, where `losses[m]` is the validation loss
        after `m` rounds, counting from 0. `patience` is an integer, 1 or more. Read the losses in
        order. A round sets a record if its loss is strictly below all the earlier ones, and round
        0 sets the first. Stop as soon as `patience` rounds in a row have set no record, or else at
        the last entry. Return `(best, last)`: the round of the latest record, and the round at
        which you stopped. Nothing after `last` may count, since those trees would not exist.
        """,
    example=curve(
        [9, 6, 7, 5, 5.5, 5.2, 4],
        2,
        why="Rounds 0, 1 and 3 set records. Rounds 4 and 5 do not, and the 4 is never seen.",
    ),
    hints=[
        "You need to remember only one thing as you go: the round of the best loss so far.",
        "The number of rounds without a record is the distance from that round to this one.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Stop once `patience` rounds in a row have failed to beat the best loss so far.",
            [*[partial(bumpy, stops=True)] * 3, late_record],
            [
                curve([9, 6, 7, 4], 1),
                curve([9, 6, 7, 5, 5.5, 5.2, 4], 2),
                curve([9, 5, 8, 7, 6, 4], 3),
                curve([8, 9, 6, 7, 5, 6.5, 7.5, 3], 2),
                curve([7, 8, 9, 4, 5, 6, 6.5, 3], 3),
                curve([5, 7, 6, 8, 2, 3, 4, 3.5, 4.5], 4),
                curve([3, 0, 1, 2], 2),
            ],
        ),
        Group(
            "ends",
            1,
            "Round 0 can be the best, and the losses can run out before patience does.",
            partial(bumpy, stops=False),
            [curve([3], 2), curve([3, 4, 5, 1], 2), curve([3, 4], 1), curve([5, 3, 4], 4)],
            compare=Comparator(integers=True),
        ),
        Group(
            "ties",
            1,
            "A loss that only equals the record is not a new one. Any fall, however small, is.",
            partial(bumpy, stops=True, level=True),
            [
                curve([5, 3, 3, 3, 1], 2),
                curve([5, 3, 4, 3], 5),
                curve([3, 2.99999, 4, 1], 1),
                curve([1e-8, 5e-9, 4], 1),
                curve([1, 9e-9, 4e-9, 2], 1),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "looks-ahead",
            "Your best round is the lowest of all the losses, even those after the stop. Those "
            "trees would never have been fitted.",
            partial(watch, kept=lambda losses, best: losses.argmin()),
        ),
        Mistake(
            "one-round-too-patient",
            "You wait one round too long. Stop when the count reaches `patience`, not when it "
            "passes it.",
            partial(watch, extra_wait=1),
        ),
        Mistake(
            "compares-with-previous",
            "You compare each loss with the one before it. A record must beat the best so far.",
            partial(watch, rival=lambda m, best: m - 1),
        ),
        Mistake(
            "count-never-reset",
            "You count every round that fails, since the very beginning. A new record should start "
            "the count again.",
            partial(watch, after_record=lambda waited: waited),
        ),
        Mistake(
            "record-only-lowers-count",
            "A new record takes only one off your count of the rounds that failed. It should start "
            "the count again from 0.",
            partial(watch, after_record=lambda waited: max(waited - 1, 0)),
            paired=False,
        ),
        Mistake(
            "tie-is-a-record",
            "You treat a loss that equals the record as a new one. More trees for the same loss "
            "are no improvement.",
            partial(watch, better=operator.le),
        ),
        Mistake(
            "past-the-end",
            "When the losses run out, you stop at a round that does not exist. Rounds count from "
            "0, so the last is one less than the number of losses.",
            partial(watch, end=lambda best, n, patience: (best, n)),
        ),
        Mistake(
            "one-round-impatient",
            "You stop one round too soon. `patience` whole rounds must pass after the record.",
            partial(watch, extra_wait=-1),
        ),
        Mistake(
            "never-stops",
            "Your `last` is always the final round. Leave the loop as soon as patience runs out.",
            partial(watch, extra_wait=1000),
        ),
        Mistake(
            "any-fall-resets-count",
            "Your count starts again whenever a loss is below the one before it. Only a new record "
            "should do that.",
            partial(watch, calms=lambda losses, m: losses[m] < losses[m - 1]),
        ),
        Mistake(
            "round-zero-skipped",
            "Round 0 is never your best. It should set the first record, and the start alone may "
            "beat every tree.",
            partial(watch, first=1),
        ),
        Mistake(
            "stop-one-too-late",
            "When patience runs out, your `last` is one too high. It should be the round that you "
            "have just read.",
            partial(watch, stop=lambda m: m + 1),
        ),
        Mistake(
            "stop-one-too-early",
            "When patience runs out, your `last` is one too low. It should be the round that you "
            "have just read.",
            partial(watch, stop=lambda m: m - 1),
        ),
        Mistake(
            "loss-for-round",
            "You return the best loss. Return the round in which it came.",
            partial(watch, kept=lambda losses, best: losses[best]),
        ),
        Mistake(
            "nothing-at-the-end",
            "When the losses run out before patience does, you return None. Return the best round "
            "and the last.",
            partial(watch, end=lambda *_: None),
            # Paired with never-stops, it would claim every answer that lacks a `return`.
            paired=False,
        ),
        Mistake(
            "last-round-as-best",
            "When the losses run out, you call the last round the best. The best should still be "
            "the latest record.",
            partial(watch, end=lambda best, n, patience: (n - 1, n - 1)),
        ),
        Mistake(
            "waits-beyond-the-losses",
            "Your `last` is always `best + patience`, even when the losses run out before that "
            "round.",
            partial(watch, end=lambda best, n, patience: (best, best + patience)),
        ),
        Mistake(
            "small-fall-ignored",
            "A very small fall does not count as a record for you. Compare the losses exactly, "
            "with no tolerance or rounding.",
            partial(watch, better=clearly_lower),
        ),
        Mistake(
            "rounds-from-one",
            "Both your rounds are one too high. `losses[0]` is the loss after no rounds at all.",
            lambda losses, patience: tuple(m + 1 for m in early_stopping(losses, patience)),
        ),
        Mistake(
            "record-never-updated",
            "You compare every loss with that of round 0. Remember the loss of each new record.",
            partial(watch, rival=lambda m, best: 0),
            paired=False,
        ),
        Mistake(
            "round-zero-uses-patience",
            "You count round 0 as a round without a record. It sets the first one, so start "
            "comparing at round 1.",
            partial(watch, begins=0),
            paired=False,
        ),
        Mistake(
            "tie-not-counted",
            "A loss that equals the record does not use up your patience. It sets no record, so it "
            "should count like any other round that fails.",
            partial(watch, calms=lambda losses, m: losses[m] == losses[:m].min()),
        ),
        Mistake(
            "last-round-never-best",
            "When the last round sets a record, you do not call it the best. Does a slice or a "
            "range stop one short?",
            partial(
                watch,
                kept=lambda losses, best: losses[: min(best + 1, len(losses) - 1) or 1].argmin(),
            ),
        ),
        Mistake(
            "best-counted-back",
            "Your `best` is always `last - patience`, even when the losses run out first. Remember "
            "the round of the record.",
            partial(
                watch, end=guarded(lambda best, n, p: (n - 1 - p, n - 1), lambda _, n, p: p >= n)
            ),
            paired=False,
        ),
    ],
    # The losses are given, not computed, so comparing them is exact.
    fair=no_choices,
    why=why_stopped,
)
