import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.practice import expected_prediction
from treeref.tree import preorder

from treecases.ch01_structure.trees import FEATURES, HIGH, LOW, is_leaf, random_tree, tree_from

TWO_QUESTIONS = tree_from((0, 2, [0.0] * 2, (1, 5, [4.0] * 2, [10.0] * 4)))
ONE_QUESTION = tree_from((0, 2, [0.0], [4.0] * 3))


def with_exact_means(node: dict) -> dict:
    """An answer may rightly stop at an inner node whose subtree tests no known feature."""
    if is_leaf(node):
        return node
    left, right = with_exact_means(node["left"]), with_exact_means(node["right"])
    mean = (left["n"] * left["value"] + right["n"] * right["value"]) / node["n"]
    return node | {"value": mean, "left": left, "right": right}


def partly_known(rng: np.random.Generator, on_threshold: bool) -> Case | None:
    tree = random_tree(rng, int(rng.integers(3, 6)))
    if not isinstance(tree["value"], float):
        return None
    x = rng.integers(LOW, HIGH, FEATURES) + 0.5
    known = set(rng.permutation(FEATURES)[: rng.integers(1, FEATURES)].tolist())
    if on_threshold:
        inner = [node for node in preorder(tree) if "left" in node]
        node = inner[rng.integers(2)]
        x[node["feature"]] = node["threshold"]
        known.add(node["feature"])
    return Case(with_exact_means(tree), x, known)


def descend(
    tree: dict,
    x: np.ndarray,
    known: set[int],
    goes_left: Callable = operator.le,
    weight: Callable = lambda child, node, root: child["n"] / node["n"],
    stops: bool = False,
    is_known: Callable = lambda feature, x, known: feature in known,
    is_end: Callable = is_leaf,
    carried: Callable = operator.mul,
    past_known: Callable = lambda share, child, node: share,
    still_known: Callable = lambda known, feature: known,
) -> float:
    """A right answer, with a place for each thing that people get wrong."""

    def worth(node: dict, share: float, known: set[int]) -> float:
        if is_end(node) or (stops and not is_known(node["feature"], x, known)):
            return share * node["value"]
        if is_known(j := node["feature"], x, known):
            child = node["left" if goes_left(x[j], node["threshold"]) else "right"]
            return worth(child, past_known(share, child, node), still_known(known, j))
        children = node["left"], node["right"]
        return sum(worth(one, carried(share, weight(one, node, tree)), known) for one in children)

    return worth(tree, 1, known)


SPEC = Spec(
    reference=expected_prediction,
    summary="Predict with a tree when only some of a row's features are known.",
    section="10.6 Shapley values",
    contract="""
        `tree` is a regression tree, `x` a float array with one row's features, and `known` a set
        of feature indices, which may be empty. Return a number. At a leaf it is the leaf's value.
        At a split on a known feature, follow `x` as usual. At a split on any other feature, go
        down both branches by these same rules, and average the two results, weighting each by
        that child's share of the node's training rows, `n`.
        """,
    example=Case(
        TWO_QUESTIONS,
        np.array([3.0, 1.0]),
        {1},
        why="Feature 0 is unknown, so 2/8 of the weight goes left, to 0. The other 6/8 goes right, "
        "where the known feature 1 leads to 4.",
    ),
    conventions=["The tree format"],
    hints=[
        "Start from a recursive `predict_row`. Which one kind of node needs something new?",
        "There are three cases: a leaf, a split on a known feature, and any other split. In the "
        "last, call the function on both children, with the same `x` and `known`.",
    ],
    groups=[
        Group(
            "core",
            3,
            "Follow the row at known features, and weight both branches by their rows at others.",
            partial(partly_known, on_threshold=False),
            [
                Case(ONE_QUESTION, np.array([1.0]), set()),
                Case(ONE_QUESTION, np.array([1.0]), {0}),
                Case(tree_from([7.0]), np.array([1.0]), set()),
                Case(TWO_QUESTIONS, np.array([3.0, 1.0]), {0}),
                Case(TWO_QUESTIONS, np.array([3.0, 1.0]), {1}),
                Case(TWO_QUESTIONS, np.array([1.0, 6.0]), {1}),
                Case(TWO_QUESTIONS, np.array([1.0, 6.0]), set()),
            ],
        ),
        Group(
            "boundary",
            1,
            "A known value that equals the threshold goes left.",
            partial(partly_known, on_threshold=True),
            [
                Case(ONE_QUESTION, np.array([2.0]), {0}),
                Case(TWO_QUESTIONS, np.array([3.0, 5.0]), {0, 1}),
                Case(tree_from((0, 0, [1.0], [5.0] * 3)), np.array([0.0]), {0}),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "equal-halves",
            "You give the two branches half each. An unknown row is likelier to go where more "
            "training rows went, so weight them by `n`.",
            partial(descend, weight=lambda *_: 0.5),
        ),
        Mistake(
            "stops-at-first-unknown",
            "Known features have no effect below your first unknown one. Do you use a stored value "
            "there? Go on down both branches, with the same `known`.",
            partial(descend, stops=True),
        ),
        Mistake(
            "shares-of-the-root",
            "You divide a child's rows by the root's. Divide by its parent's, so that the two "
            "weights sum to 1.",
            partial(descend, weight=lambda child, node, root: child["n"] / root["n"]),
        ),
        Mistake(
            "counts-for-shares",
            "You multiply each branch by its number of rows, and never divide by the node's.",
            partial(descend, weight=lambda child, *_: child["n"]),
        ),
        Mistake(
            "branches-added",
            "You add the two branches as they are. Weight each by its share of the node's rows.",
            partial(descend, weight=lambda *_: 1),
        ),
        Mistake(
            "larger-branch-only",
            "At an unknown feature you follow the larger child. Go down both, and weight each by "
            "its rows.",
            partial(
                descend,
                weight=lambda child, node, _: (
                    child is max(node["left"], node["right"], key=lambda t: t["n"])
                ),
            ),
        ),
        Mistake(
            "swapped-weights",
            "Each branch is weighted by the other one's share of the rows.",
            partial(descend, weight=lambda child, node, root: 1 - child["n"] / node["n"]),
        ),
        Mistake(
            "known-for-unknown",
            "You average over the features in `known`, and follow the row at the others. It should "
            "be the other way round.",
            partial(descend, is_known=lambda feature, _, known: feature not in known),
        ),
        Mistake(
            "ignores-known",
            "You follow the row at every split. Do so only when the split's feature is in `known`.",
            partial(descend, is_known=lambda *_: True),
        ),
        Mistake(
            "value-looked-up-in-known",
            "You mistake which features are known. Do you look for the row's value in `known`? It "
            "holds feature indices.",
            partial(descend, is_known=lambda feature, x, known: x[feature] in known),
        ),
        Mistake(
            "strictly-less-goes-left",
            "You send a value that equals the threshold to the right. It must go left.",
            partial(descend, goes_left=operator.lt),
        ),
        Mistake(
            "feature-0-is-a-leaf",
            "You stop at any node that tests feature 0. Do you use the feature as a condition? "
            "Python counts 0 as false, so ask whether the key is there.",
            partial(descend, is_end=lambda node: not node.get("feature")),
        ),
        Mistake(
            "sides-swapped",
            "At a known feature you turn the wrong way. Values up to the threshold go left.",
            partial(descend, goes_left=operator.gt),
        ),
        Mistake(
            "known-only-once",
            "A known feature counts as unknown when it is tested again further down. Pass `known` "
            "on unchanged.",
            partial(descend, still_known=lambda known, feature: known - {feature}),
        ),
        Mistake(
            "weight-replaced",
            "A branch's weight is its share at the latest unknown split alone. Multiply that by "
            "the weight that reached the split.",
            partial(descend, carried=lambda share, own: own),
        ),
        Mistake(
            "weight-from-the-root",
            "A branch's weight is its share of the root's rows, which is too little once a known "
            "split has been passed. Multiply the shares at the unknown splits on its path.",
            partial(
                descend,
                carried=lambda share, own: own,
                weight=lambda child, _, root: child["n"] / root["n"],
            ),
            paired=False,
        ),
        Mistake(
            "known-split-resets-weight",
            "The weight goes back to 1 at a split on a known feature. Pass on the weight that "
            "reached it.",
            partial(descend, past_known=lambda *_: 1),
        ),
        Mistake(
            "known-branch-weighted",
            "At a known feature you still multiply by the child's share of the rows. All the "
            "weight must follow `x` there.",
            partial(descend, past_known=lambda share, child, node: share * child["n"] / node["n"]),
        ),
        Mistake(
            "feature-0-alone-is-unknown",
            "You treat `known = {0}` as empty. Do you use `any(known)`? That asks whether some "
            "member is true, and 0 is not.",
            partial(descend, is_known=lambda feature, _, known: any(known) and feature in known),
            paired=False,
        ),
    ],
    fair=no_choices,
)
