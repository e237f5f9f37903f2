import math
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Comparator, Group, Mistake, Spec, no_choices
from treeref.functions.practice import forward_folds

Folds = list[tuple[np.ndarray, np.ndarray]]


def calendar(rng: np.random.Generator, uneven: bool = False, shuffled: bool = False) -> Case:
    n_folds = int(rng.integers(1, 4))
    count = (n_folds + 1) * int(rng.integers(1, 3)) + uneven * int(rng.integers(1, n_folds + 1))
    days = np.repeat(np.cumsum(rng.integers(1, 4, count)), rng.integers(1, 4, count))
    return Case(rng.permutation(days) if shuffled else days, n_folds)


def any_order(answer: Folds, *_: object) -> list[tuple]:
    return [tuple(set(rows.tolist()) for rows in fold) for fold in answer]


def folds(
    days: np.ndarray,
    n_folds: int,
    day_of: Callable = lambda days: days,
    distinct: Callable = np.unique,
    cut: Callable = np.array_split,
    extra_blocks: int = 1,
    first: int = 1,
    past: Callable = lambda blocks, k: blocks[:k],
    report: Callable = lambda mask, days: set(np.flatnonzero(mask).tolist()),
    pair: Callable = list,
    tested: Callable = lambda block: block,
) -> list:
    """A right answer, with a place for each thing that people get wrong."""
    keys = day_of(days)
    blocks = cut(distinct(keys), n_folds + extra_blocks)

    def rows(chosen: list[np.ndarray]) -> object:
        wanted = {day for block in chosen for day in block.tolist()}
        return report(np.array([key in wanted for key in keys.tolist()]), days)

    places = range(first, len(blocks))
    return [pair([rows(past(blocks, k)), rows([tested(blocks[k])])]) for k in places]


def a_day_for_each_row(days: np.ndarray) -> np.ndarray:
    if (np.diff(days) < 0).any():
        raise Anything  # some people sort the rows first
    return np.arange(len(days))


def remainder_last(distinct: np.ndarray, count: int) -> list[np.ndarray]:
    return np.split(distinct, len(distinct) // count * np.arange(1, count))


def latest_longer(distinct: np.ndarray, count: int) -> list[np.ndarray]:
    return np.array_split(distinct[::-1], count)[::-1]


def remainder_first(distinct: np.ndarray, count: int) -> list[np.ndarray]:
    return remainder_last(distinct[::-1], count)[::-1]


def remainder_spread(distinct: np.ndarray, count: int) -> list[np.ndarray]:
    return np.split(distinct, len(distinct) * np.arange(1, count) // count)


def rounded_up(distinct: np.ndarray, count: int) -> list[np.ndarray]:
    return np.split(distinct, math.ceil(len(distinct) / count) * np.arange(1, count))


def without_remainder(distinct: np.ndarray, count: int) -> list[np.ndarray]:
    return np.split(distinct[: len(distinct) - len(distinct) % count], count)


SPEC = Spec(
    reference=forward_folds,
    summary="Make validation folds that never train on the future or divide a day.",
    section="10.3 Leakage and honest validation",
    contract="""
        `days` is an integer array with the day of each row. Rows may come in any order, and days
        may be skipped. Sort the distinct days, of which there are more than `n_folds`, and cut
        them into `n_folds + 1` consecutive blocks. The blocks have equally many days, except that
        the earliest ones take one more each if some are left over.

        Return a list of `n_folds` pairs `(train, test)`, one for each block after the first,
        earliest first. `test` holds the row indices of that block, and `train` those of all the
        blocks before it. Both are integer arrays or lists, in any order.
        """,
    example=Case(
        np.array([1, 1, 2, 5, 5, 6]),
        2,
        why="Four days make three blocks: days 1 and 2, then day 5, then day 6.",
    ),
    hints=[
        "Divide the days first, and only then ask which rows belong to them.",
        "`np.unique` sorts the distinct days, and `np.array_split` shares out a remainder in just "
        "this way. `np.flatnonzero` turns a mask of rows into their indices.",
    ],
    groups=[
        Group(
            "core",
            2,
            "Each fold holds out one block of whole days, and trains on all the blocks before it.",
            calendar,
            [
                Case(np.array([4, 5, 5, 5, 7]), 2),
                Case(np.array([2, 2, 2, 3]), 1),
                Case(np.array([3, 6, 6]), 1),
                Case(np.array([1, 4]), 1),
            ],
            compare=Comparator(integers=True),
            loosen=any_order,
        ),
        Group(
            "remainder",
            1,
            "Days that are left over make the earliest blocks one day longer.",
            partial(calendar, uneven=True),
            [
                Case(np.array([1, 2, 3]), 1),
                Case(np.array([1, 2, 3, 4, 5]), 2),
                Case(np.arange(1, 7), 3),
            ],
            loosen=any_order,
        ),
        Group(
            "unsorted",
            1,
            "Earlier means an earlier day, wherever its rows stand in the table.",
            partial(calendar, shuffled=True),
            [Case(np.array([9, 3]), 1), Case(np.array([5, 8, 2, 5]), 2)],
            loosen=any_order,
        ),
    ],
    mistakes=[
        Mistake(
            "blocks-of-rows",
            "Your blocks have about equally many rows, so a day can fall on both sides of a fold. "
            "Cut the list of distinct days.",
            partial(folds, day_of=a_day_for_each_row),
        ),
        Mistake(
            "skipped-days-counted",
            "You divide the whole range from the first day to the last. Only the days that occur "
            "count.",
            partial(folds, distinct=lambda days: np.arange(days.min(), days.max() + 1)),
        ),
        Mistake(
            "one-block-too-few",
            "You cut the days into `n_folds` blocks, and so return one fold too few. The first "
            "block is never tested, so you need one more.",
            partial(folds, extra_blocks=0),
        ),
        Mistake(
            "first-block-tested",
            "Your first fold tests the first block, with nothing to train on. Start from the "
            "second.",
            partial(folds, first=0),
        ),
        Mistake(
            "trains-on-the-future",
            "You train on every row outside the block, later days included. A forecast has only "
            "the past.",
            partial(folds, past=lambda blocks, k: blocks[:k] + blocks[k + 1 :]),
        ),
        Mistake(
            "previous-block-only",
            "You train on the one block before the test block. Use all the earlier blocks.",
            partial(folds, past=lambda blocks, k: blocks[k - 1 : k]),
        ),
        Mistake(
            "trains-on-the-test-block",
            "Your training rows include the test block. Use only the blocks before it.",
            partial(folds, past=lambda blocks, k: blocks[: k + 1]),
        ),
        Mistake(
            "test-first",
            "Your pairs are `(test, train)`. The training rows come first.",
            partial(folds, pair=lambda pair: pair[::-1]),
        ),
        Mistake(
            "returns-days",
            "You return the days themselves. Return the indices of the rows that fall on them.",
            partial(folds, report=lambda mask, days: np.unique(days[mask])),
        ),
        Mistake(
            "returns-each-rows-day",
            "You return the day of each row. Return its index.",
            partial(folds, report=lambda mask, days: days[mask]),
        ),
        Mistake(
            "returns-masks",
            "You return masks of True and False. `np.flatnonzero` turns a mask into row indices.",
            partial(folds, report=lambda mask, _: mask * 1),
        ),
        Mistake(
            "indices-in-a-tuple",
            "Each array of indices is nested one level too deep. Is it in the tuple that "
            "`np.where` returns? Take the array out, or use `np.flatnonzero`.",
            partial(folds, report=lambda mask, _: np.argwhere(mask).T),
        ),
        Mistake(
            "float-indices",
            "Your training indices are floats, as they become when joined to an empty "
            "`np.array([])`. NumPy will not index with those.",
            partial(folds, pair=lambda pair: [[*map(float, sorted(pair[0]))], pair[1]]),
        ),
        Mistake(
            "drops-last-days",
            "When the days do not divide evenly, your last ones are never used. Give one each to "
            "the earliest blocks.",
            partial(folds, cut=without_remainder),
        ),
        Mistake(
            "last-block-takes-the-rest",
            "All the days that are left over go to your last block. Give one each to the earliest "
            "blocks.",
            partial(folds, cut=remainder_last),
        ),
        Mistake(
            "first-block-takes-the-rest",
            "All the days that are left over go to your first block. Give one each to the earliest "
            "blocks.",
            partial(folds, cut=remainder_first),
        ),
        Mistake(
            "latest-blocks-longer",
            "The days that are left over go to your latest blocks. Give one each to the earliest.",
            partial(folds, cut=latest_longer),
        ),
        Mistake(
            "days-in-row-order",
            "You take the days in the order in which they first appear. Sort them.",
            partial(folds, distinct=lambda days: np.array(list(dict.fromkeys(days)))),
        ),
        Mistake(
            "indices-into-sorted-rows",
            "Your indices are places in the sorted table. They must point at the rows as they were "
            "given.",
            partial(folds, day_of=np.sort),
        ),
        Mistake(
            "days-in-set-order",
            "Your days are out of order, just as a `set` lists them. A set is not sorted, even if "
            "it holds integers.",
            partial(folds, distinct=lambda days: np.array(list(set(days.tolist())))),
        ),
        Mistake(
            "remainder-spread-out",
            "The days that are left over are spread among your blocks, as happens when evenly "
            "spaced boundaries are rounded down. Give one each to the earliest.",
            partial(folds, cut=remainder_spread),
            paired=False,
        ),
        Mistake(
            "block-size-rounded-up",
            "You round every block's size up, so the last blocks run short. Only as many blocks "
            "take an extra day as there are days left over.",
            partial(folds, cut=rounded_up),
            paired=False,
        ),
        Mistake(
            "folds-share-training-rows",
            "Every fold has the training rows of the last. Do they share one list that goes on "
            "growing? Give each a copy.",
            partial(folds, past=lambda blocks, k: blocks[:-1]),
        ),
        Mistake(
            "test-days-taken-as-consecutive",
            "Your test rows end too soon when days are skipped inside a block. Select them by the "
            "days that the block holds.",
            partial(folds, tested=lambda block: block[0] + np.arange(len(block))),
            paired=False,
        ),
    ],
    fair=no_choices,
)
