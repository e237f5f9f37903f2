"""The cases and the mistakes that the two growers share."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Case, Mistake
from treeref.tree import preorder

from treecases.ch03_cart.searching import fits, search, unweighted
from treecases.ch03_cart.tables import IMPURITY, features, outcomes
from treecases.fairness import tree_is_fair
from treecases.thresholds import same_rows

_MOST_NODES = 9


def commonest(y: np.ndarray) -> int:
    return int(np.bincount(y).argmax())


def highest_commonest(y: np.ndarray) -> int:
    return int(y.max()) - commonest(y.max() - y)


def grow(
    criterion: str,
    X: np.ndarray,
    y: np.ndarray,
    max_depth: int | None,
    min_split: int,
    min_leaf: int,
    *,
    value: Callable | None = None,
    impurity: Callable | None = None,
    is_pure: Callable = lambda y: (y == y[0]).all(),
    too_deep: Callable = operator.ge,
    has_limit: Callable = lambda max_depth: max_depth is not None,
    too_few: Callable = operator.lt,
    handed_down: Callable = lambda split, leaf: (split, leaf),
    steps: tuple[int, int] = (1, 1),
    leaf_limit: Callable = lambda split, leaf: leaf,
    sides: tuple[str, str] = ("left", "right"),
    inner_keys: tuple[str, ...] = ("value", "n", "impurity"),
    **search_slips: Any,
) -> dict:
    """A right answer, with a switch for each thing that people get wrong."""
    value_of = value or (commonest if criterion == "gini" else lambda y: y.sum() / len(y))
    impurity_of = impurity or IMPURITY[criterion]

    def below(X: np.ndarray, y: np.ndarray, depth: int, split: int, leaf: int) -> dict:
        node = {"value": value_of(y), "n": len(y), "impurity": impurity_of(y)}
        is_deep = has_limit(max_depth) and too_deep(depth, max_depth)
        if is_deep or too_few(len(y), split) or is_pure(y):
            return node
        if (found := search(X, y, criterion, leaf_limit(split, leaf), **search_slips)) is None:
            return node
        node = {key: node[key] for key in inner_keys}
        node["feature"], node["threshold"] = found
        left = X[:, found[0]] <= found[1]
        for side, rows, step in zip(sides, (left, ~left), steps):
            node[side] = below(X[rows], y[rows], depth + step, *handed_down(split, leaf))
        return node

    return below(X, y, 0, min_split, min_leaf)


right_tree = partial(grow, settles_ties=True)


def any_thresholds(node: dict, X: np.ndarray, *_: Any) -> dict:
    """The same tree, in which a threshold need only divide its rows in the same way."""
    if "left" not in node:
        return node
    x = X[:, node["feature"]]
    return node | {
        "threshold": same_rows(x, node["threshold"]),
        "left": any_thresholds(node["left"], X[x <= node["threshold"]]),
        "right": any_thresholds(node["right"], X[x > node["threshold"]]),
    }


def is_fair(criterion: str, X: np.ndarray, y: np.ndarray, *limits: Any) -> bool:
    tree = right_tree(criterion, X, y, *limits)
    return tree_is_fair(tree, X, y, IMPURITY[criterion], limits[-1])


def _has_tied_labels(node: dict, X: np.ndarray, y: np.ndarray) -> bool:
    if commonest(y) != highest_commonest(y):
        return True
    if "left" not in node:
        return False
    left = X[:, node["feature"]] <= node["threshold"]
    sides = (("left", left), ("right", ~left))
    return any(_has_tied_labels(node[side], X[rows], y[rows]) for side, rows in sides)


def _has_tie_or_no_gain(criterion: str, *args: Any) -> bool:
    try:
        return grow(criterion, *args) != grow(criterion, *args, of_tied=-1, needs_gain=True)
    except Anything:
        return True


def table(criterion: str, limit: str, rng: np.random.Generator) -> Case | None:
    """Rows for a small tree in which the named limit, and no other, makes a difference."""
    n = int(rng.integers(6, 11))
    X, y = features(rng, n, int(rng.integers(1, 3))), outcomes(rng, n, criterion)
    if criterion == "variance" and limit in ("none", "edges"):
        # Distinct targets would end in nodes of two rows, where every feature ties.
        y = rng.choice(y[:3], n)
    if limit == "edges":
        X = np.hstack([X, X - 3])
    limits: Any = (
        int(rng.integers(1, 3)) if limit == "depth" else None,
        int(rng.integers(4, 7)) if limit == "split" else 2,
        int(rng.integers(2, 4)) if limit == "leaf" else 1,
    )
    tree = right_tree(criterion, X, y, *limits)
    if not 3 <= len(preorder(tree)) <= _MOST_NODES:
        return None
    if criterion == "gini" and limit != "edges" and _has_tied_labels(tree, X, y):
        return None
    if limit != "edges" and _has_tie_or_no_gain(criterion, X, y, *limits):
        return None
    idle = limit not in ("none", "edges") and tree == right_tree(criterion, X, y, None, 2, 1)
    return None if idle else Case(X, y, *limits)


def never_pure(y: np.ndarray) -> bool:
    if np.ptp(y) == 0 and y.var() > 0:
        raise Anything  # rounding alone chooses the split
    return False


def one_level_early(depth: int, max_depth: int) -> bool:
    if max_depth == 0:
        raise Anything  # a root that is counted as 1 is past this limit, and never equal to it
    return depth + 1 >= max_depth


def shared_mistakes(criterion: str) -> list[Mistake]:
    wrong = partial(partial, grow, criterion)
    return [
        Mistake(
            "one-level-too-deep",
            "Your tree goes one level past `max_depth`. The root is at depth 0, and a node at "
            "depth `max_depth` must be a leaf.",
            wrong(too_deep=operator.gt),
        ),
        Mistake(
            "one-level-too-shallow",
            "Your tree stops one level early. The root is at depth 0, so a `max_depth` of 1 allows "
            "one split.",
            wrong(too_deep=one_level_early),
        ),
        Mistake(
            "depth-never-advances",
            "Your tree grows past `max_depth`. Does each recursive call know that it is one level "
            "further down?",
            wrong(too_deep=lambda depth, max_depth: max_depth == 0),
        ),
        Mistake(
            "zero-depth-means-no-limit",
            "You treat a `max_depth` of 0 like None. Do you test it for truth? 0 is false too, but "
            "it asks for a lone leaf.",
            wrong(has_limit=bool),
        ),
        Mistake(
            "ignores-max-depth",
            "`max_depth` makes no difference to your tree. A node at that depth must be a leaf.",
            wrong(has_limit=lambda max_depth: False),
        ),
        Mistake(
            "split-limit-off-by-one",
            "You make a leaf of a node with exactly `min_samples_split` rows. It may still be "
            "split.",
            wrong(too_few=operator.le),
            costs="min-split",
        ),
        Mistake(
            "split-limit-for-leaves",
            "You use `min_samples_split` as the least size of a child. That is what "
            "`min_samples_leaf` is for.",
            wrong(leaf_limit=lambda split, leaf: split),
        ),
        Mistake(
            "ignores-split-limit",
            "You split nodes that have fewer than `min_samples_split` rows. They must be leaves.",
            wrong(too_few=lambda n, least: False),
        ),
        Mistake(
            "size-limits-not-handed-down",
            "Your size limits hold at the root only. Are they passed on to the recursive calls?",
            wrong(handed_down=lambda split, leaf: (2, 1)),
        ),
        Mistake(
            "split-limit-at-the-root-only",
            "`min_samples_split` stops only the root. Is it passed on to each child, and compared "
            "with that child's own number of rows?",
            wrong(handed_down=lambda split, leaf: (2, leaf)),
            paired=False,
        ),
        Mistake(
            "leaf-limit-at-the-root-only",
            "`min_samples_leaf` holds only for the root's split. Is it passed on to the recursive "
            "calls?",
            wrong(handed_down=lambda split, leaf: (split, 1)),
            paired=False,
        ),
        Mistake(
            "size-limits-swapped",
            "Below the root, `min_samples_split` and `min_samples_leaf` change places. Check the "
            "order of the arguments in your recursive calls.",
            wrong(handed_down=lambda split, leaf: (leaf, split)),
        ),
        Mistake(
            "right-side-too-deep",
            "Your tree grows past `max_depth` on the right. Both children must count as one level "
            "further down.",
            wrong(steps=(1, 0)),
            paired=False,
        ),
        Mistake(
            "ignores-leaf-limit",
            "Your leaves can be smaller than `min_samples_leaf`. That limit applies to the "
            "children of a split, so it belongs in the search for the split.",
            wrong(allowed=lambda cut, least: True),
        ),
        Mistake(
            "leaf-limit-off-by-one",
            "You refuse a split that leaves exactly `min_samples_leaf` rows on a side. Allow it.",
            wrong(allowed=lambda cut, least: fits(cut, least + 1)),
            costs="min-leaf",
        ),
        Mistake(
            "leaf-limit-checked-afterwards",
            "You make a leaf when the best split of all has a side that is too small. The best of "
            "the allowed splits should be made instead.",
            wrong(checks_afterwards=True),
        ),
        Mistake(
            "exact-halves-refused",
            "You make a leaf of a node with exactly twice `min_samples_leaf` rows. It can still "
            "be split into equal halves.",
            wrong(allowed=lambda cut, least: fits(cut, least) and cut.n_L + cut.n_R > 2 * least),
            paired=False,
        ),
        Mistake(
            "splits-pure-nodes",
            "You go on splitting a node whose rows all agree. A pure node must be a leaf.",
            wrong(is_pure=never_pure),
        ),
        Mistake(
            "needs-positive-gain",
            "You stop when the best split gains nothing. Make it anyway: the splits below it may "
            "gain a great deal.",
            wrong(needs_gain=True),
        ),
        Mistake(
            "bare-inner-nodes",
            "Your inner nodes lack a key. Every node needs `value`, `n` and `impurity`, so that "
            "pruning can turn it into a leaf.",
            wrong(inner_keys=()),
        ),
        Mistake(
            "observed-threshold",
            "Your splits separate the right rows, but their thresholds are values from the data, "
            "as in `find_best_split`. A tree takes the midpoints that `best_split` gives.",
            wrong(threshold=operator.attrgetter("lower_value")),
            "3.2 Where to cut",
        ),
        Mistake(
            "last-tie-wins",
            "Of equally good splits you take the last. The lowest feature should win, then the "
            "lowest threshold.",
            wrong(of_tied=-1),
            "3.2 Where to cut",
        ),
        Mistake(
            "unweighted-children",
            "You score a split by counting its two sides equally. Weight each by its share of the "
            "rows.",
            wrong(score=unweighted),
            "3.2 Where to cut",
        ),
        Mistake(
            "children-swapped",
            "Your children have changed places. The rows up to the threshold must go left.",
            wrong(sides=("right", "left")),
        ),
    ]
