from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Comparator, Given, Group, Mistake, Spec, no_choices
from treeref.functions.forests import split_on_features

from treecases.ch06_forests.rows import floats, table
from treecases.stand_ins.ensembles import Split, middle_cut


def case(X: Any, y: Any, features: Any, **options: Any) -> Case:
    return Case(*floats(X, y), np.array(features), Given("ensembles.middle_cut"), **options)


def restricted(
    X: np.ndarray,
    y: np.ndarray,
    features: np.ndarray,
    find_split: Callable,
    order: Callable = sorted,
    table: Callable = lambda X, columns: X[:, columns],
    named: Callable = lambda at, columns, features: columns[at],
    read_split: Callable = lambda split: split,
    pair: Callable = tuple,
    otherwise: Callable = lambda X, y, find_split: None,
) -> Split | None:
    """A right answer, with a place for each thing that people get wrong."""
    columns = order(features)
    split = read_split(find_split(table(X, columns), y))
    if split is None:
        return otherwise(X, y, find_split)
    return pair((named(split[0], columns, features), split[1]))


def clear(rng: np.random.Generator) -> Case | None:
    d = rng.integers(3, 6)
    X, y = table(rng, int(rng.integers(4, 7)), int(d))
    features = rng.permutation(d)[: rng.integers(1, d)]
    falling = partial(sorted, reverse=True)
    split = restricted(X, y, features, middle_cut())
    untied = split and split == restricted(X, y, features, middle_cut(), falling)
    return case(X, y, features) if untied else None


def tied(rng: np.random.Generator) -> Case:
    X, y = table(rng, 4, 2)
    return case(rng.permutation(np.hstack([X, X + 10]), axis=1), y, rng.permutation(4)[:3])


def constant(rng: np.random.Generator) -> Case:
    X, y = table(rng, 3, 4)
    features = rng.permutation(4)[:2]
    flat = features[: rng.integers(1, 3)]
    X[:, flat] = X[0, flat]
    X -= np.median(X, axis=0) * rng.integers(2)  # often moves the cut to 0
    return case(X, y, features)


def sorted_in_place(features: np.ndarray) -> np.ndarray:
    features.sort()
    return features


def why(_: Split | None, X: np.ndarray, y: np.ndarray, features: np.ndarray, find: Any) -> str:
    columns = sorted(features.tolist())
    return f"Shown the columns {columns}, `find_split` returns {find(X[:, columns], y)}."


SPEC = Spec(
    reference=split_on_features,
    summary="Find a split among some of the features only.",
    section="6.3 Growing a forest",
    contract="""
        `X` is a float array of shape `(n, d)`, `y` a float array of `n` targets, and `features` an
        integer array of one or more different column indices, in any order. `find_split(X, y)`
        returns `(column, threshold)` for whatever table it is shown, or `None` if it finds no
        split. Show it only the columns in `features`, in rising order, so that the lowest feature
        wins a tie. Return its split as `(feature, threshold)`, where `feature` is a column of the
        full `X`, or `None` if it found none.
        """,
    example=case(
        [[1, 7, 0, 5], [2, 8, 0, 6], [3, 7, 0, 7], [4, 8, 0, 8]],
        [0, 0, 4, 4],
        [3, 1],
        why="`middle_cut()` stands in for your own search. Shown columns 1 and 3, it returns "
        "(1, 6.0). The second column that it saw is feature 3.",
    ),
    conventions=["Ties"],
    hints=[
        "`find_split` does not know that it has been shown part of a table. What does its "
        "column 0 mean to you?",
        "Make a sorted copy of `features`. Use it once to pick the columns, and again to translate "
        "the answer. Test for `None` before you unpack.",
    ],
    groups=[
        Group(
            "core",
            2,
            "The split is on one of the listed features, named as a column of the full table.",
            clear,
            [case([[1, 5], [2, 6]], [0, 1], [1]), case([[1, 5], [2, 6]], [0, 1], [0])],
            compare=Comparator(integers=True),
        ),
        Group(
            "ties",
            1,
            "The lowest of tied features wins, in whatever order they were drawn.",
            tied,
            [
                case([[1, 5], [2, 6]], [0, 1], [1, 0]),
                case([[0, 3, 7], [0, 4, 9]], [2, 5], [2, 1]),
                # A set lists the higher of these features first.
                case([range(9), range(1, 10)], [0, 1], [8, 1]),
                case([range(10), range(2, 12)], [3, 1], [9, 2]),
                # As text, 10 comes before 2.
                case([range(11), range(1, 12)], [0, 1], [2, 10]),
            ],
            count=4,
        ),
        Group(
            "no split",
            1,
            "If the listed features offer no split there is none, whatever the others offer. A "
            "split at a threshold of 0 is still a split.",
            constant,
            [
                case([[1, 5], [2, 5]], [0, 1], [1]),
                case([[4, 1, 5], [4, 2, 5]], [3, 1], [0, 2]),
                case([[5, 0], [5, 1]], [0, 1], [0, 1]),
                case([[4, -1], [4, 0], [4, 2]], [1, 2, 6], [0, 1]),
            ],
            count=4,
        ),
    ],
    mistakes=[
        Mistake(
            "position-not-feature",
            "You return the column's position in the narrow table. The tree will use that number "
            "on full rows, and test the wrong feature. Translate it back.",
            partial(restricted, named=lambda at, *_: at),
        ),
        Mistake(
            "translates-with-unsorted",
            "You sort the features to pick the columns, but translate the answer with the unsorted "
            "ones. Use the same order for both.",
            partial(restricted, named=lambda at, _, features: features[at]),
        ),
        Mistake(
            "order-of-draw-breaks-ties",
            "A tie goes to the feature drawn first. It should go to the lowest, so show the "
            "columns in rising order.",
            partial(restricted, order=list),
        ),
        Mistake(
            "set-order-breaks-ties",
            "You show the columns in the order of a set, which is not sorted, though it looks so "
            "for small integers. Sort them.",
            partial(restricted, order=lambda features: list(set(features))),
        ),
        Mistake(
            "rows-for-columns",
            "Your function fails as it would if `features` picked rows of `X`. They are columns, "
            "so they index its second axis.",
            partial(restricted, table=lambda X, columns: X[columns]),
        ),
        Mistake(
            "threshold-then-feature",
            "Your pair is reversed: the feature comes first.",
            partial(restricted, pair=lambda pair: pair[::-1]),
        ),
        Mistake(
            "discards-unlisted-split",
            "You search the whole table, and give up if the best feature is not listed. Show "
            "`find_split` only the listed columns.",
            lambda X, y, features, find: (
                split if (split := find(X, y)) and split[0] in features else None
            ),
        ),
        Mistake(
            "searches-every-feature",
            "`find_split` is shown the whole table, which is plain bagging. Show it only the "
            "listed columns.",
            lambda X, y, _, find_split: find_split(X, y),
        ),
        Mistake(
            "unpacks-none",
            "`find_split` returns `None` when the columns offer no split, and your function then "
            "fails. Do you treat it as a pair? Pass the `None` on.",
            partial(restricted, read_split=tuple),
        ),
        Mistake(
            "sorts-in-place",
            "You reorder the caller's array, as `features.sort()` does. Make a sorted copy.",
            partial(restricted, order=sorted_in_place),
        ),
        Mistake(
            "column-0-is-no-split",
            "You return None when the split is on the first column shown. Do you use its position "
            "as a condition, where 0 is false? Test `is None`.",
            partial(restricted, read_split=lambda split: split if split and split[0] else None),
        ),
        Mistake(
            "feature-0-is-no-split",
            "You return None when the split is on feature 0. Do you use the feature as a "
            "condition, where 0 is false? Test `is None`.",
            partial(restricted, pair=lambda pair: pair if pair[0] else None),
            paired=False,
        ),
        Mistake(
            "threshold-0-is-no-split",
            "You return None when the threshold is 0. Do you use it as a condition, where 0.0 is "
            "false? Test `is None`.",
            partial(restricted, pair=lambda pair: pair if pair[1] else None),
            paired=False,
        ),
        Mistake(
            "falls-back-to-all-features",
            "When the listed features offer no split, you search the whole table. Return `None`.",
            partial(restricted, otherwise=lambda X, y, find_split: find_split(X, y)),
        ),
        Mistake(
            "pair-of-nones",
            "With no split you return `(None, None)`. Return a single `None`.",
            partial(restricted, otherwise=lambda *_: (None, None)),
        ),
        Mistake(
            "falling-order",
            "A tie goes to the highest feature. Show the columns in rising order.",
            partial(restricted, order=partial(sorted, reverse=True)),
        ),
        Mistake(
            "translates-with-sorted",
            "You show the columns in the order drawn, but translate the answer with the sorted "
            "features. Use the sorted ones for both.",
            partial(restricted, order=list, named=lambda at, columns, _: sorted(columns)[at]),
            paired=False,
        ),
        Mistake(
            "translates-by-offset",
            "You add the column's position to the lowest listed feature, which works only if the "
            "features are neighbours. Look the position up among them.",
            partial(restricted, named=lambda at, columns, _: min(columns) + at),
            paired=False,
        ),
        Mistake(
            "range-of-features",
            "You show every column from the lowest listed feature to the highest. Show only those "
            "listed.",
            partial(restricted, order=lambda features: range(min(features), max(features) + 1)),
            paired=False,
        ),
        Mistake(
            "first-columns",
            "You show as many columns as are listed, but take them from the start of the table. "
            "Pick the listed ones.",
            partial(restricted, table=lambda X, columns: X[:, : len(columns)]),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
