import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.modern_boosting import ordered_target_encoding

Column = np.ndarray


def rows(rng: np.random.Generator, shuffled: bool, smoothed: bool = False) -> Case:
    n = int(rng.integers(4, 8))
    categories = rng.choice(["a", "b", "c"][: rng.integers(2, 4)], n)
    y = rng.integers(0, 2, n) if rng.random() < 0.5 else rng.integers(-4, 12, n) / 2
    y = y if smoothed else y.astype(float)
    order = rng.permutation(n) if shuffled else np.arange(n)
    strength = float(rng.choice([0.5, 2, 3])) if smoothed else 1.0
    return Case(categories, y, order, float(rng.choice([0.25, 0.5, 0.75])), strength)


def encode(
    categories: Column,
    y: Column,
    order: Column,
    prior: float,
    strength: float,
    sees: Callable = operator.lt,
    turns: Callable = np.argsort,
    alike: Callable = operator.eq,
    targets: Callable = lambda y, turn: y,
    count: Callable = lambda used: used.sum(axis=1),
    centre: Callable = lambda prior, y: prior,
    above: Callable = lambda strength: strength,
    below: Callable = lambda strength: strength,
    placed: Callable = lambda codes, order: codes,
    dtype: Callable = lambda y: float,
    summed: Callable = lambda used, turn: used,
    smooth: Callable = lambda smoothed, total, count: smoothed,
) -> Column:
    """Row i learns from the rows of its category for which `sees(their turn, its turn)`."""
    turn = turns(order)
    used = alike(categories, categories[:, None]) & sees(turn, turn[:, None])
    total, seen = summed(used, turn) @ targets(y, turn), count(used)
    smoothed = (total + above(strength) * centre(prior, y)) / (seen + below(strength))
    return placed(smooth(smoothed, total, seen), order).astype(dtype(y))


def latest_only(used: np.ndarray, turn: Column) -> np.ndarray:
    return used & (turn == (used * turn).max(axis=1, keepdims=True))


SPEC = Spec(
    reference=ordered_target_encoding,
    summary="Encode each row's category by the targets of earlier rows only.",
    section="9.6 Ordered target statistics",
    contract="""
        `categories` is an array of `n` strings and `y` an array of `n` integers or floats. `order`
        is an integer array that lists the rows in the order of their visits: row `order[0]` comes
        first. If `count` rows of row `i`'s category are visited before it, and their targets sum
        to `total`, its code is `(total + strength * prior) / (count + strength)`. Both `prior` and
        `strength` are floats, and `strength` is positive. Return a float array with row `i`'s code
        at index `i`.
        """,
    example=Case(
        np.array(["a", "b", "a", "a"]),
        np.array([0, 0, 1, 1]),
        np.array([2, 0, 3, 1]),
        0.25,
        1.0,
        why="Row 2 is first and gets the prior. Row 0 has seen row 2: (1 + 0.25) / 2. Row 3 has "
        "seen both: (1 + 0.25) / 3. Row 1 is the first of its category.",
    ),
    hints=[
        "What must you remember about the rows so far, in order to encode the next one?",
        "Keep a total and a count for each category in dicts. Visit the rows as `order` lists "
        "them. Write a row's code at its own index first, and add its target afterwards.",
    ],
    groups=[
        Group(
            "core",
            2,
            "A row's code uses the earlier rows of its category, and never its own target.",
            partial(rows, shuffled=False),
            [
                Case(np.array(["a", "a", "b"]), np.array([1.0, 0, 1]), np.arange(3), 0.5, 1.0),
                Case(np.array(["a", "b", "a"]), np.array([0.0, 1, 1]), np.arange(3), 0.25, 1.0),
                Case(np.array(["ab", "ac", "ab"]), np.array([1.0, 0, 0]), np.arange(3), 0.5, 1.0),
            ],
        ),
        Group(
            "order",
            2,
            "Rows are visited as `order` lists them, and each code goes at its row's own index.",
            partial(rows, shuffled=True),
            [Case(np.array(["a"] * 3), np.array([1.0, 2, 6]), np.array([1, 2, 0]), 0.0, 1.0)],
        ),
        Group(
            "strength",
            1,
            "The prior counts as `strength` imaginary rows, above and below the line. The codes "
            "are floats, even when the targets are integers.",
            partial(rows, shuffled=False, smoothed=True),
            [
                Case(np.array(["a", "a", "b"]), np.array([1, 0, 1]), np.arange(3), 0.5, 1.0),
                Case(np.array(["a", "a"]), np.array([1, 0]), np.arange(2), 0.25, 0.02),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "sees-own-target",
            "A row's own target is in its code, which is the leak that this encoding exists to "
            "stop. Work out the code first, and update the total and count afterwards.",
            partial(encode, sees=operator.le),
        ),
        Mistake(
            "whole-category-mean",
            "Every row of a category gets the same code, made from all of its targets. Use only "
            "the rows visited earlier.",
            partial(encode, sees=lambda *_: True),
        ),
        Mistake(
            "leave-one-out",
            "You leave out the row itself but use later rows. That still leaks: within a category, "
            "the higher a row's target, the lower its code.",
            partial(encode, sees=operator.ne),
        ),
        Mistake(
            "ignores-order",
            "You visit the rows from top to bottom, whatever `order` says.",
            partial(encode, turns=np.sort),
        ),
        Mistake(
            "left-in-visiting-order",
            "You return the codes in the order of the visits. Put each at its row's own index, or "
            "it will be paired with another row's target.",
            partial(encode, placed=np.take),
        ),
        Mistake(
            "order-as-turns",
            "You read `order[i]` as the turn of row `i`. It is the reverse: `order[t]` is the "
            "row whose turn is `t`.",
            partial(encode, turns=np.array),
        ),
        Mistake(
            "unweighted-prior",
            "The prior is not multiplied by `strength`, so a category's first row does not get "
            "the prior. It stands for that many imaginary rows.",
            partial(encode, above=lambda strength: 1),
        ),
        Mistake(
            "integer-codes",
            "When the targets are integers, so are your codes. Is your array made like `y`? That "
            "drops the fractions, so make a float array.",
            partial(encode, dtype=lambda y: y.dtype),
        ),
        Mistake(
            "one-for-strength",
            "Below the line you add 1 to the count. Add `strength`, the number of imaginary rows.",
            partial(encode, below=lambda strength: 1),
        ),
        Mistake(
            "strength-ignored",
            "`strength` has no effect on your codes. The prior counts as that many rows, above "
            "and below the line.",
            partial(encode, above=lambda strength: 1, below=lambda strength: 1),
        ),
        Mistake(
            "categories-ignored",
            "A row's code uses the earlier rows of every category. Keep a total and a count for "
            "each one.",
            partial(encode, alike=lambda *_: True),
        ),
        Mistake(
            "mean-as-prior",
            "You use the mean of all the targets in place of `prior`. That lets every row's own "
            "target into its code.",
            partial(encode, centre=lambda prior, y: y.mean()),
        ),
        Mistake(
            "counts-own-row",
            "Your count is one too high, as if it included the row itself. It is 0 for a "
            "category's first row.",
            partial(encode, count=lambda used: used.sum(axis=1) + 1),
        ),
        Mistake(
            "target-by-turn",
            "You read `y` at the number of the visit. The target belongs to the row that is "
            "visited, `order[t]`.",
            partial(encode, targets=np.take),
        ),
        Mistake(
            "total-overwritten",
            "A category's total holds only its latest target. Add each target to the total.",
            partial(encode, summed=latest_only),
        ),
        Mistake(
            "prior-for-first-row-only",
            "After a category's first row, your code is the plain mean of the earlier targets. The "
            "prior must count in every code.",
            partial(encode, smooth=lambda code, total, n: np.where(n, total / n.clip(1), code)),
            paired=False,
        ),
    ],
    fair=no_choices,
)
