"""One right loop for both boosters, and the mistakes that the two exercises share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Mistake
from treeref.functions.gradient_boosting import best_constant, negative_gradient

from treecases.ch08_gradient_boosting.leaf_values import each_leaf


def boost(
    X: np.ndarray,
    y: np.ndarray,
    fit: Callable,
    *settings: Any,
    first: Callable = best_constant,
    fill: Callable = lambda y, start: np.full(len(y), start),
    target: Callable = negative_gradient,
    values: Callable = each_leaf,
    size: Callable = lambda rate: rate,
    base: Callable = lambda F, start: F,
    kept: Callable = lambda tree, fitted, rate, X: tree,
    returned: Callable = lambda start, F: start,
    late_binding: bool = False,
    step: Callable = lambda said, r: said[-1],
    rounds_short: int = 0,
    late: str = "",
    is_done: Callable = lambda r: False,
) -> tuple[float, list]:
    """A right answer to either exercise, with a place for each thing that people get wrong."""
    *named, n_rounds, rate = settings
    loss = named[0] if named else "squared"
    start, trees, said = first(y, loss), [], []
    F, parts = fill(y, start), []
    for _ in range(n_rounds - rounds_short):
        if is_done(r := target(y, F, loss)):
            break
        tree = fitted = fit(X, r)
        if named:
            parts.append((fitted, values(y, F, fitted(X), loss).take))
            tree = chained(*parts[-1])
        said.append(tree(X))
        F = base(F, start) + size(rate) * step(said, r)
        trees.append(kept(tree, fitted, rate, X))
    if late == "leaves":
        trees = [chained(parts[-1][0], value_of) for _, value_of in parts]
    elif late == "values":
        trees = [chained(leaf_of, parts[-1][1]) for leaf_of, _ in parts]
    return returned(start, F), trees[-1:] * len(trees) if late_binding else trees


def chained(first: Callable, second: Callable) -> Callable:
    return lambda rows: second(first(rows))


SHARED_MISTAKES = [
    Mistake(
        "starts-from-zero",
        "You start from 0. Start from the best constant, so that no tree is spent on finding it.",
        partial(boost, first=lambda y, loss: 0.0),
    ),
    Mistake(
        "scores-never-move",
        "Every tree is the same as the first. Add each tree to the scores, and work out what the "
        "next one should fit again.",
        partial(boost, size=lambda rate: 0),
    ),
    Mistake(
        "only-latest-tree",
        "Your scores are the start plus the latest tree alone. They should keep all the earlier "
        "trees too.",
        partial(boost, base=lambda F, start: start),
    ),
    Mistake(
        "rate-ignored",
        "While fitting, you add each tree at full strength. The next tree must see what is left "
        "after the shrunken step.",
        partial(boost, size=lambda rate: 1),
        "8.2 Shrinkage",
    ),
    Mistake(
        "returns-shrunken-trees",
        "The trees that you return are already multiplied by the learning rate. `staged_scores` "
        "does that, so it would happen twice.",
        partial(boost, kept=lambda tree, _, rate, X: chained(tree, partial(np.multiply, rate))),
        "8.2 Shrinkage",
    ),
    Mistake(
        "returns-predictions",
        "Your list holds each tree's predictions for the training rows. Keep the functions "
        "themselves, so that they can be called on new rows.",
        partial(boost, kept=lambda tree, _, rate, X: tree(X)),
    ),
    Mistake(
        "subtracts-trees",
        "You subtract each tree from the scores. It was fitted to what they lack, so add it.",
        partial(boost, size=np.negative),
    ),
    Mistake(
        "scores-begin-at-zero",
        "You return the right start, but your scores begin at 0, so the trees are fitted "
        "without it. Begin every row's score at the start.",
        partial(boost, fill=lambda y, start: np.zeros(len(y))),
    ),
    Mistake(
        "one-round-short",
        "You return one tree fewer than `n_rounds`.",
        partial(boost, rounds_short=1),
    ),
    Mistake(
        "stops-at-a-perfect-fit",
        "You return fewer trees when the scores come to equal the targets. Fit one in each of the "
        "`n_rounds` rounds, even if it has nothing to add.",
        partial(boost, is_done=lambda r: not r.any()),
        paired=False,
    ),
    Mistake(
        "every-tree-is-the-last",
        "All your trees behave like the last one. Are they functions defined in the loop? Such a "
        "function looks up the loop's variables when it is called, and by then they have moved on. "
        "Make it in a helper, such as `with_values`.",
        partial(boost, late_binding=True),
    ),
    Mistake(
        "steps-along-the-targets",
        "You move the scores by what the tree was fitted to. Move them by what the tree predicts.",
        partial(boost, step=lambda said, r: r),
    ),
    Mistake(
        "rate-twice",
        "While fitting, your scores move by the square of the learning rate times each tree. "
        "Shrink each step once.",
        partial(boost, size=np.square),
        "8.2 Shrinkage",
        paired=False,
    ),
]
