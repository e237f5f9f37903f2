"""Leaf-wise growth, and the ways in which people get it wrong."""

import operator
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from treegrade.authoring import Anything, Mistake
from treeref.functions.project import penalised_leaf

from treecases.fairness import MARGIN


class Offer(NamedTuple):
    gain: float
    children: float  # the sum of their structure scores
    leaf: int  # its place in the order in which leaves were made
    feature: int
    cut: int


def highest_gain(offers: list[Offer]) -> Offer | None:
    return max((offer for offer in offers if offer.gain > 0), default=None)


def best_of_each_leaf(offers: list[Offer]) -> list[Offer]:
    leaves = sorted({offer.leaf for offer in offers})
    best = (highest_gain([offer for offer in offers if offer.leaf == leaf]) for leaf in leaves)
    return [offer for offer in best if offer]


def grow(
    bins: np.ndarray,
    g: np.ndarray,
    h: np.ndarray,
    max_leaves: int,
    min_rows: int,
    lam: float,
    alpha: float,
    *,
    choose: Callable = highest_gain,
    enough: Callable = operator.ge,
    l1_in_gain: bool = True,
    extra_leaves: int = 0,
    size: Callable = lambda rows, h: rows.sum(),
    smaller: Callable = min,
    threshold: Callable = lambda cut, higher: cut,
    l1_in_value: bool = True,
    l1_in_parent: bool = True,
) -> dict:
    """A right answer, with a place for each thing that people get wrong."""

    def score(rows: np.ndarray, l1: bool = l1_in_gain) -> float:
        return penalised_leaf(g[rows].sum(), h[rows].sum(), lam, alpha * l1)[1]

    def add_leaf(rows: np.ndarray) -> dict:
        value, _ = penalised_leaf(g[rows].sum(), h[rows].sum(), lam, alpha * l1_in_value)
        own = score(rows, l1_in_gain and l1_in_parent)
        for feature, column in enumerate(bins.T):
            for cut in np.unique(column[rows]).tolist()[:-1]:
                left, right = rows & (column <= cut), rows & (column > cut)
                if enough(smaller(size(left, h), size(right, h)), min_rows):
                    children = score(left) + score(right)
                    offers.append(Offer(children - own, children, len(made), feature, cut))
        made.append(({"value": value, "n": int(rows.sum())}, rows))
        return made[-1][0]

    offers: list[Offer] = []
    made: list[tuple[dict, np.ndarray]] = []
    root = add_leaf(np.ones(len(g), bool))
    while len(made) // 2 + 1 < max_leaves + extra_leaves and (best := choose(offers)):
        offers[:] = [offer for offer in offers if offer.leaf != best.leaf]
        (node, rows), left = made[best.leaf], bins[:, best.feature] <= best.cut
        higher = int(bins[rows & ~left, best.feature].min())
        node.update(feature=best.feature, threshold=threshold(best.cut, higher))
        node.update(left=add_leaf(rows & left), right=add_leaf(rows & ~left))
    return root


def by_children(offers: list[Offer], untied: bool = False) -> Offer | None:
    best = max(best_of_each_leaf(offers), key=lambda o: o.children, default=None)
    if untied and best and sum(abs(o.children - best.children) < MARGIN for o in offers) > 1:
        raise Anything  # off the right path, rounding can decide between two splits
    return best


def by_last_gain(offers: list[Offer]) -> Offer | None:
    last = {offer.leaf: offer.gain for offer in offers}
    return max(best_of_each_leaf(offers), key=lambda o: last[o.leaf], default=None)


def first_that_loses_nothing(offers: list[Offer]) -> Offer | None:
    return max((o for o in offers if o.gain > -MARGIN), key=lambda o: o.gain, default=None)


level_by_level = partial(grow, choose=lambda offers: next(iter(best_of_each_leaf(offers)), None))
ranks_by_children = partial(grow, choose=by_children)
splits_at_a_loss = partial(grow, choose=lambda offers: max(offers, default=None))
splits_for_nothing = partial(
    grow, choose=lambda offers: max((o for o in offers if o.gain > -MARGIN), default=None)
)
ignores_min_rows = partial(grow, enough=lambda rows, _: rows > 0)
l1_in_values_only = partial(grow, l1_in_gain=False)


MISTAKES = [
    Mistake(
        "level-by-level",
        "You split the leaves in the order in which they were made. Split the one whose best "
        "split gains most.",
        level_by_level,
    ),
    Mistake(
        "ranks-by-children",
        "You compare leaves by their children's structure scores. Subtract each leaf's own: it "
        "is the same for all of one leaf's splits, but differs between leaves.",
        partial(grow, choose=partial(by_children, untied=True)),
    ),
    Mistake(
        "one-leaf-too-many",
        "Your tree can have one leaf too many. Do you make `max_leaves` splits? The tree has one "
        "leaf before the first.",
        partial(grow, extra_leaves=1),
    ),
    Mistake(
        "splits-at-a-loss",
        "You go on splitting when the best gain is negative. The penalties are there to stop "
        "such a split.",
        splits_at_a_loss,
        section="9.2 The gain of a split",
    ),
    Mistake(
        "splits-for-nothing",
        "You make a split whose gain is exactly 0. It must be above 0.",
        splits_for_nothing,
    ),
    Mistake(
        "ignores-min-rows",
        "You allow a child with fewer than `min_rows` rows.",
        ignores_min_rows,
    ),
    Mistake(
        "needs-more-than-min-rows",
        "You refuse a child with exactly `min_rows` rows, which is enough.",
        partial(grow, enough=operator.gt),
    ),
    Mistake(
        "l1-in-values-only",
        "`alpha` shrinks your values, but your gains leave it out. Take the structure scores "
        "from `penalised_leaf` too.",
        l1_in_values_only,
        section="12.4 Fewer columns and smaller leaves",
    ),
    Mistake(
        "newest-leaf-first",
        "You split the leaf that was made last. Split the one whose best split gains most.",
        partial(grow, choose=lambda offers: next(reversed(best_of_each_leaf(offers)), None)),
    ),
    Mistake(
        "lowest-gain-first",
        "You split the leaf whose best split gains least, as a heap of gains does unless they "
        "are negated.",
        partial(grow, choose=lambda offers: min(best_of_each_leaf(offers), default=None)),
    ),
    Mistake(
        "hessians-for-rows",
        "You compare `min_rows` with each child's sum of Hessians. Count its rows.",
        partial(grow, size=lambda rows, h: h[rows].sum()),
    ),
    Mistake(
        "limits-left-side-only",
        "You check the size of the left child. The right one needs as many rows.",
        partial(grow, smaller=lambda left, right: left),
    ),
    Mistake(
        "threshold-in-a-gap",
        "Your threshold can be a bin that holds none of the node's rows. Take the highest bin "
        "on the left that holds some.",
        partial(grow, threshold=lambda cut, higher: higher - 1),
    ),
    Mistake(
        "first-right-bin",
        "Your threshold is the first bin that goes right. It should be the last that goes left.",
        partial(grow, threshold=lambda cut, higher: higher),
    ),
    Mistake(
        "l1-in-gains-only",
        "`alpha` shrinks your gains, but your values leave it out. Take them from "
        "`penalised_leaf` too.",
        partial(grow, l1_in_value=False),
    ),
    Mistake(
        "parent-without-l1",
        "Your gains leave `alpha` out of the node's own structure score, so they are too low. "
        "Take all three from `penalised_leaf`.",
        partial(grow, l1_in_parent=False),
    ),
    Mistake(
        "first-split-for-nothing",
        "When the best gain is exactly 0, you still make a split. It must be above 0.",
        partial(grow, choose=first_that_loses_nothing),
    ),
    Mistake(
        "ranks-by-last-gain",
        "You compare leaves by the gain of each one's last split. Store the gain of its best.",
        partial(grow, choose=by_last_gain),
        paired=False,
    ),
]
