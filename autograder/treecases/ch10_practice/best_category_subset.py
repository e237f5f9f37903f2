from collections.abc import Callable
from functools import partial
from string import ascii_letters

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec
from treeref.functions.practice import best_category_subset

from treecases.fairness import MARGIN, clear_minimum, split_score

Column = np.ndarray


def case(names: str | list[str], y: list[float], why: str = "") -> Case:
    return Case(np.array(list(names)), np.array(y, dtype=float), why=why)


def rows(rng: np.random.Generator, fewest: int, most: int) -> Case:
    count = int(rng.integers(fewest, most + 1))
    codes = np.repeat(np.arange(count), rng.choice([1, 1, 2, 4 if most < 9 else 1], count))
    means = rng.choice(4 * count, count, replace=False) - count
    y = means[codes] + (rng.integers(-2, 3, len(codes)) if most < 9 else 0.0)
    order = rng.permutation(len(codes))
    return Case(np.array(list(ascii_letters))[codes[order]], y[order].astype(float))


def far_ends(rng: np.random.Generator) -> Case:
    """One category lies far below the rest and one far above, so the end cuts are both good."""
    middle = rng.choice(4, rng.integers(2, 5), replace=False)
    y = rng.permutation([*middle, -rng.integers(6, 12), rng.integers(12, 18)])
    return case(ascii_letters[: len(y)], y.tolist())


def variance(y: Column) -> float:
    """Quicker than `np.var` on a few rows, and every pair of mistakes scores every cut."""
    deviations = y - y.sum() / len(y)
    return deviations @ deviations / len(y)


def weighted_variance(y: Column, left: Column) -> float:
    return sum(len(side) * variance(side) for side in (y[left], y[~left])) / len(y)


def among(categories: Column, side: list[str]) -> Column:
    return np.array([name in side for name in categories.tolist()])


def lined_up(categories: Column, y: Column, key: Callable = np.mean) -> list[str]:
    return sorted(np.unique(categories).tolist(), key=lambda name: key(y[categories == name]))


def prefixes(line: list[str]) -> list[list[str]]:
    return [line[:k] for k in range(1, len(line))]


def is_fair(categories: Column, y: Column) -> bool:
    """With distinct means, a subset that is no prefix is strictly worse than some prefix."""
    line = lined_up(categories, y)
    means = [y[categories == name].mean() for name in line]
    scores = [weighted_variance(y, among(categories, side)) for side in prefixes(line)]
    return bool((np.diff(means) > MARGIN).all()) and clear_minimum(scores)


def search(
    categories: Column,
    y: Column,
    key: Callable = np.mean,
    sides: Callable = prefixes,
    score: Callable = weighted_variance,
    higher: bool = False,
    collect: Callable = set,
    if_one: Callable = lambda names: None,
    means_only: bool = False,
    shift: int = 0,
    size: Callable | None = None,
    gives_up: bool = False,
) -> set[str] | None:
    """A right answer, with a place for each thing that people get wrong."""
    line = lined_up(categories, y, key)
    if means_only:
        categories, y = np.array(line), np.array([y[categories == name].mean() for name in line])
    masks = [among(categories, side) for side in sides(line)]
    if len(set(categories)) == 1:
        return if_one(set(categories.tolist()))
    if not masks:
        raise Anything

    def cost(left: Column) -> float:
        if size:
            return sum(size(categories[side]) * variance(y[side]) for side in (left, ~left))
        return score(y, left)

    if gives_up:
        rises = np.diff([cost(mask) for mask in masks], append=np.inf).round(9) >= 0
        masks = masks[: rises.argmax() + 1]
    left = min(masks, key=lambda mask: round(cost(mask), 9))
    if y[left].mean() >= y[~left].mean():
        raise Anything  # some people return the start of their line, and some the lower side
    if shift:
        left = among(categories, line[: len(set(categories[left])) + shift])
    return collect(categories[~left if higher else left].tolist())


def why(answer: set[str] | None, categories: Column, y: Column) -> str:
    if answer is None:
        return "One category cannot be divided."
    means = [f"{name} {y[categories == name].mean():.3g}" for name in lined_up(categories, y)]
    return f"In order, the means are: {', '.join(means)}."


SPEC = Spec(
    reference=best_category_subset,
    summary="Divide the categories of a feature into the two best sets.",
    section="10.2 Categorical features",
    contract="""
        `categories` is an array of strings and `y` a float array of targets, one of each for every
        row. Of all the ways to divide the distinct categories into two non-empty sets, find the
        one with the lowest weighted variance of `y`. Return the side whose rows have the lower
        mean, as a set or a list of its categories. With only one category, return `None`. There
        may be 40 categories, far too many to try every subset. Ties are not graded.
        """,
    example=case(
        "abcdab",
        [1, 8, 3, 7, 3, 10],
        why="In order of mean the categories are a (2), c (3), d (7) and b (9). The best of the "
        "three cuts in that line is the middle one.",
    ),
    conventions=["Impurity and scores"],
    hints=[
        "Could the best split put a category of middling mean on one side, and both a lower and a "
        "higher one on the other?",
        "Sort the categories by the mean target of their rows, and try only the cuts of that "
        "line. Evaluate each cut on the rows, so that a large category counts for more than a "
        "small one. `np.isin` makes the mask.",
    ],
    groups=[
        Group(
            "core",
            3,
            "The best division keeps the categories of low mean together.",
            [*[partial(rows, fewest=3, most=6)] * 7, far_ends],
            [
                case("abc", [1, 9, 2]),
                case("abc", [9, 1, 7]),
                case("abcd", [1, 8, 2, 9]),
                # The scores are small, but far from tied.
                case("abc", [0, 0.002, 0.008]),
                case(["red", "rose", "blue"], [1, 9, 2]),
                case(["sun", "rain", "snow", "sun"], [9, 2, 1, 7]),
                # The medians lie in another order than the means.
                case("aaabbbd", [7, 7, 2, 6, 3, 11, 7]),
                case("aaaaacd", [12, 2, 12, 0, 11, 8, 7]),
                # In total, a lies further below the overall mean than b does.
                case("b" + "a" * 12 + "c" * 11, [0.0] + [9.0] * 12 + [12.0] * 11),
                # The second cut is worse than the first, and the last is best.
                case("abcd", [0, 5, 6, 12]),
                case("abcde", [7, 0, 15, 6, 8]),
            ],
            count=16,
        ),
        Group(
            "few",
            1,
            "Two categories have one division, and one category has none.",
            partial(rows, fewest=1, most=3),
            [case("aa", [1, 2]), case("b", [3]), case("ab", [5, 2]), case("aab", [1, 2, 6])],
            count=6,
        ),
        Group(
            "many",
            1,
            "With dozens of categories, only the cuts of the sorted line can be tried in time.",
            partial(rows, fewest=32, most=40),
            count=2,
        ),
    ],
    mistakes=[
        Mistake(
            "alphabetical-cuts",
            "You cut the categories in the order of their names, which means nothing. Line them up "
            "by their mean target.",
            partial(search, key=lambda _: 0),
        ),
        Mistake(
            "one-against-the-rest",
            "You only try one category against all the others, as one-hot encoding does. The best "
            "split may have several on each side.",
            partial(search, sides=lambda line: [[name] for name in line]),
        ),
        Mistake(
            "last-cut-skipped",
            "You never choose the last cut, which leaves the category of highest mean alone on its "
            "side.",
            partial(search, sides=lambda line: prefixes(line)[:-1]),
        ),
        Mistake(
            "first-cut-skipped",
            "You never choose the first cut, which leaves the category of lowest mean alone on its "
            "side.",
            partial(search, sides=lambda line: prefixes(line)[1:]),
        ),
        Mistake(
            "sorted-by-sum",
            "You line the categories up by the sum of their targets, which mixes up how high they "
            "are with how many there are. Use the mean.",
            partial(search, key=np.sum),
        ),
        Mistake(
            "sorted-by-median",
            "You line the categories up by their median target. Squared error is about means, and "
            "only their order is sure to hold the best cut.",
            partial(search, key=np.median),
        ),
        Mistake(
            "names-spelt-out",
            "You return the letters of the names. `set(name)`, `update(name)` and `+= name` all "
            "take a string apart; use `add` or `append`.",
            partial(search, collect=lambda names: set("".join(names))),
        ),
        Mistake(
            "unweighted-children",
            "The two sides' variances count equally in your choice. Weight each by its share of "
            "the rows, or a side with one row will always look perfect.",
            partial(search, score=lambda y, left: y[left].var() + y[~left].var()),
        ),
        Mistake(
            "standard-deviation",
            "You measure each side by its standard deviation. The impurity is the variance.",
            partial(search, score=lambda y, left: split_score(y, left, np.std)),
        ),
        Mistake(
            "widest-gap-in-means",
            "You choose the cut whose sides differ most in mean, whatever their sizes. Compare "
            "weighted variances.",
            partial(search, score=lambda y, left: -abs(y[left].mean() - y[~left].mean())),
        ),
        Mistake(
            "cuts-at-the-mean",
            "You return the categories whose mean is below the overall mean. The best cut need "
            "not fall there, so try every cut.",
            lambda categories, y: (
                {name for name in categories.tolist() if y[categories == name].mean() < y.mean()}
                or None
            ),
        ),
        Mistake(
            "higher-side",
            "You return the side with the higher mean. Return the other one.",
            partial(search, higher=True),
        ),
        Mistake(
            "empty-set-for-none",
            "With one category you return an empty collection. Return `None`.",
            partial(search, if_one=lambda _: set()),
        ),
        Mistake(
            "lone-category-returned",
            "With one category you return that category. There is no division, so return `None`.",
            partial(search, if_one=set),
        ),
        Mistake(
            "categories-count-equally",
            "You choose the cut as if every category were one row at its mean. A category with "
            "more rows counts for more.",
            partial(search, means_only=True),
        ),
        Mistake(
            "widest-gap-between-neighbours",
            "You cut where two neighbouring means are furthest apart. The best cut need not fall "
            "there, so compare weighted variances.",
            partial(search, means_only=True, score=lambda y, left: y[left].max() - y[~left].min()),
        ),
        Mistake(
            "one-category-short",
            "Your side lacks its category of highest mean. Check the end of the slice that you "
            "return.",
            partial(search, shift=-1),
            paired=False,
        ),
        Mistake(
            "weighted-by-categories",
            "You weight each side's variance by its number of categories. Weight it by its rows.",
            partial(search, size=lambda names: len(set(names))),
        ),
        Mistake(
            "always-the-last-cut",
            "You always return every category but the one of highest mean. Is your best set the "
            "very set that goes on growing, or is the best score never updated?",
            partial(search, sides=lambda line: [line[:-1]]),
            paired=False,
        ),
        Mistake(
            "stops-at-first-rise",
            "You stop at the first cut that is no better than the one before it. The weighted "
            "variance can rise and then fall again, so try every cut.",
            partial(search, gives_up=True),
            paired=False,
        ),
    ],
    fair=is_fair,
    why=why,
    uncompiled=search,
)
