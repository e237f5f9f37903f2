"""What information_gain and variance_reduction share: one subtraction, with two impurities."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Mistake
from treeref.impurity import entropy, split_score


def gain(
    x: np.ndarray,
    y: np.ndarray,
    impurity: Callable = entropy,
    masks: Callable = lambda x: np.unique(x)[:, None] == x,
    parent_of: Callable = lambda x, y: y,
    children_of: Callable = lambda x, y: y,
    child_impurity: Callable | None = None,
    weights: Callable = lambda sizes, n: sizes / n,
    total: Callable = np.sum,
    result: Callable = operator.sub,
) -> float:
    """A right answer, with a switch for each thing that people get wrong."""
    children = [children_of(x, y)[mask] for mask in masks(x)]
    shares = weights(np.array([len(child) for child in children]), len(y))
    remaining = total(shares * [(child_impurity or impurity)(child) for child in children])
    return result(impurity(parent_of(x, y)), remaining)


def slips_in_combining(answer: Callable, impurity: str) -> list[Mistake]:
    slips: dict[str, tuple[str, dict[str, Callable]]] = {
        "score-not-gain": (
            f"You return the {impurity} that remains in the children. Subtract it from the "
            "parent's.",
            {"result": lambda parent, remaining: remaining},
        ),
        "wrong-way-round": (
            f"You subtract the parent's {impurity} from the children's. A gain is what was there "
            "before, less what remains.",
            {"result": lambda parent, remaining: remaining - parent},
        ),
        "children-added": (
            f"You add the children's {impurity} to the parent's. Subtract it.",
            {"result": operator.add},
        ),
        "unweighted-children": (
            f"You subtract each child's {impurity} in full. Weight it by the child's share of the "
            "rows.",
            {"weights": lambda sizes, n: np.ones(len(sizes))},
        ),
        "plain-average": (
            "You count the children equally. Weight each by its share of the rows.",
            {"weights": lambda sizes, n: np.ones(len(sizes)) / len(sizes)},
        ),
        "sizes-not-shares": (
            "You weight each child by its number of rows. Divide by the parent's number, so that "
            "the weights add up to 1.",
            {"weights": lambda sizes, n: sizes},
        ),
        "averaged-twice": (
            "The children's part is divided by their number. Do you take the mean of the weighted "
            "terms? Take their sum.",
            {"total": np.mean},
        ),
    }
    return [
        Mistake(name, explanation, partial(answer, **switch), "2.4 Weighted impurity and gain")
        for name, (explanation, switch) in slips.items()
    ]


def working(y: np.ndarray, children: list[np.ndarray], impurity: Callable) -> str:
    terms = [f"{len(child)}/{len(y)} × {impurity(child):.4g}" for child in children]
    return (
        f"The parent's {impurity.__name__} is {impurity(y):.4g}. The children's weighted impurity "
        f"is {' + '.join(terms)} = {split_score(children, impurity):.4g}."
    )
