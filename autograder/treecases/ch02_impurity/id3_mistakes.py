"""The ways in which ID3 goes wrong."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from math import log2
from typing import Any

from treegrade.authoring import Anything, Mistake

from treecases.ch02_impurity.tables import Examples, column

SCORING = "2.4 Weighted impurity and gain"


def entropy(y: list[str]) -> float:
    return -sum(count / len(y) * log2(count / len(y)) for count in Counter(y).values())


def gini(y: list[str]) -> float:
    return 1 - sum((count / len(y)) ** 2 for count in Counter(y).values())


def children(x: list[str], y: list[str]) -> list[list[str]]:
    return [[label for v, label in zip(x, y) if v == value] for value in sorted(set(x))]


def gain(x: list[str], y: list[str], impurity: Callable = entropy) -> float:
    return impurity(y) - sum(len(child) * impurity(child) for child in children(x, y)) / len(y)


def commonest(y: list[str]) -> str:
    return max(sorted(y), key=y.count)


def all_but(names: list[str], best: str) -> list[str]:
    return [name for name in names if name != best]


@lru_cache(maxsize=8192)
def rounded(merit: Callable, x: tuple[str, ...], y: tuple[str, ...]) -> float:
    """Remembered, since every pair of slips asks again."""
    return round(merit(x, y), 12)


def id3(
    examples: Examples,
    attributes: list[str],
    target_attr: str,
    *,
    merit: Callable = gain,
    sign: int = 1,
    choose: Callable = lambda merits: max(merits, key=merits.get),
    leaf: Callable = commonest,
    in_order: Callable = sorted,
    without: Callable = all_but,
    node: Callable = lambda attribute, branches: {attribute: branches},
    fewest_attributes: int = 1,
    stops_when_pure: bool = True,
    needs_gain: bool = False,
    shares_attributes: bool = False,
    keeps_attribute: bool = False,
    reorders_attributes: bool = False,
    scores_on_all: bool = False,
    branches_for_all: bool = False,
    uses_every_key: bool = False,
) -> Any:
    """A right answer, with a switch for each thing that people get wrong."""

    def grow(rows: Examples, left: list[str]) -> Any:
        y = column(rows, target_attr)
        if len(left) < fewest_attributes or (stops_when_pure and len(set(y)) == 1):
            return leaf(y)
        scored = examples if scores_on_all else rows
        labels = tuple(column(scored, target_attr))
        merits = {name: sign * rounded(merit, tuple(column(scored, name)), labels) for name in left}
        best = choose(merits)
        is_tied = list(merits.values()).count(merits[best]) > 1
        if reorders_attributes and is_tied and rows is not examples:
            raise Anything  # the order of a set of strings changes from run to run
        if needs_gain and sign * merits[best] <= 0:
            return leaf(y)
        if shares_attributes:
            left.remove(best)
        elif not keeps_attribute:
            left = without(left, best)
        elif len(set(column(rows, best))) == 1:
            raise RecursionError
        branches = {}
        for value in in_order(dict.fromkeys(column(examples if branches_for_all else rows, best))):
            subset = [row for row in rows if row[best] == value]
            branches[value] = grow(subset, left) if subset else leaf(y)
        return node(best, branches)

    keys = [name for name in examples[0] if name != target_attr]
    return grow(examples, keys if uses_every_key else attributes)


MISTAKES = [
    Mistake(
        "branches-unsorted",
        "Your tree is right, but its branches come in another order, perhaps that of a set or of "
        "the rows. Insert the values in sorted order, so that the tree always prints the same way.",
        partial(id3, in_order=list),
    ),
    Mistake(
        "tied-leaf-first-seen",
        "A tied leaf takes the label that appears first, as `Counter.most_common` does, so your "
        "tree depends on the order of the rows. Take the alphabetically first.",
        partial(id3, leaf=lambda y: max(y, key=y.count)),
    ),
    Mistake(
        "tied-leaf-last-label",
        "A tied leaf takes the alphabetically last label. Take the first.",
        partial(id3, leaf=lambda y: max(y, key=lambda label: (y.count(label), label))),
    ),
    Mistake(
        "leaf-is-first-row",
        "When the attributes run out you return the first example's label. The labels may still "
        "differ there, so take the commonest.",
        partial(id3, leaf=lambda y: y[0]),
    ),
    Mistake(
        "leaf-is-first-label",
        "When the attributes run out you return the alphabetically first label, however rare it "
        "is. Take the commonest, and use the alphabet only on a tie.",
        partial(id3, leaf=min),
        paired=False,
    ),
    Mistake(
        "leaf-is-rarest-label",
        "When the attributes run out you return the rarest label. Take the commonest.",
        partial(id3, leaf=lambda y: min(sorted(y), key=y.count)),
        paired=False,
    ),
    Mistake(
        "unweighted-children",
        "You add up the children's entropies as they are. Weight each by its share of the rows.",
        partial(id3, merit=lambda x, y: entropy(y) - sum(map(entropy, children(x, y)))),
        SCORING,
    ),
    Mistake(
        "plain-average",
        "You average the children's entropies equally. Weight each by its share of the rows.",
        partial(
            id3, merit=lambda x, y: entropy(y) - sum(map(entropy, children(x, y))) / len(set(x))
        ),
        SCORING,
    ),
    Mistake(
        "lowest-gain",
        "You choose the attribute that tells you least. The best has the highest gain, which "
        "means the lowest entropy left in its children.",
        partial(id3, sign=-1),
        SCORING,
    ),
    Mistake(
        "gini-gain",
        "You rank attributes by Gini impurity. It usually agrees with entropy, but not here, and "
        "ID3 uses entropy.",
        partial(id3, merit=lambda x, y: gain(x, y, gini)),
    ),
    Mistake(
        "gain-ratio",
        "You rank attributes by gain ratio. That is C4.5's rule; ID3 uses the gain itself.",
        partial(id3, merit=lambda x, y: gain(x, y) / (entropy(x) or 1)),
        "2.8 Gain ratio and C4.5",
    ),
    Mistake(
        "gains-from-the-root",
        "You rank the attributes by their gains on the whole table. Each node must work out the "
        "gains again, from its own examples.",
        partial(id3, scores_on_all=True),
    ),
    Mistake(
        "last-tie-wins",
        "When gains tie you take the last attribute. Replace the best so far only when a gain is "
        "strictly higher.",
        partial(id3, choose=lambda merits: max(reversed(merits), key=merits.get)),
    ),
    Mistake(
        "tie-by-name",
        "When gains tie, the attributes' names decide, as they do if you compare (gain, name) "
        "pairs. Take the one that comes first in `attributes`.",
        partial(id3, choose=lambda merits: max(merits, key=lambda name: (merits[name], name))),
    ),
    Mistake(
        "tie-to-first-name",
        "When gains tie you take the alphabetically first attribute. Take the one that comes "
        "first in `attributes`.",
        partial(id3, choose=lambda merits: max(sorted(merits), key=merits.get)),
    ),
    Mistake(
        "first-attribute-always",
        "You split on the attributes in the order given, whatever they gain. Are the gains "
        "all coming out equal, or never compared?",
        partial(id3, merit=lambda x, y: 1.0),
    ),
    Mistake(
        "attributes-reordered",
        "You break ties rightly at the root but not below it. The children's attributes must stay "
        "in the order given, which a set or a sort does not keep.",
        partial(id3, reorders_attributes=True),
    ),
    Mistake(
        "needs-positive-gain",
        "You make a leaf when no attribute gains anything. Split all the same: the gain may come "
        "one level down, as it does for XOR.",
        partial(id3, needs_gain=True),
    ),
    Mistake(
        "splits-pure-nodes",
        "You go on splitting until the attributes run out. Stop as soon as the labels agree.",
        partial(id3, stops_when_pure=False),
    ),
    Mistake(
        "last-attribute-unused",
        "You make a leaf while one attribute is still left. Stop only when there is none.",
        partial(id3, fewest_attributes=2),
    ),
    Mistake(
        "attributes-shared",
        "You remove the chosen attribute from the caller's list, so other branches can lose it "
        "too. Give the children a new list.",
        partial(id3, shares_attributes=True),
    ),
    Mistake(
        "attribute-not-removed",
        "Examples that differ only in their labels are split for ever. Leave the chosen attribute "
        "out of the children's list, and stop when that list is empty.",
        partial(id3, keeps_attribute=True),
    ),
    Mistake(
        "earlier-attributes-dropped",
        "The children get only the attributes that come after the chosen one. They need all the "
        "others.",
        partial(id3, without=lambda names, best: names[names.index(best) + 1 :]),
        paired=False,
    ),
    Mistake(
        "first-attribute-dropped",
        "The children's list loses its first attribute, whichever was chosen. Leave out the "
        "chosen one.",
        partial(id3, without=lambda names, best: names[1:]),
        paired=False,
    ),
    Mistake(
        "branches-for-absent-values",
        "You make a branch for every value in the whole table. Make one only for the values "
        "among this node's examples.",
        partial(id3, branches_for_all=True),
    ),
    Mistake(
        "uses-every-key",
        "You choose among all the keys of an example but the target. Use only those in "
        "`attributes`, in that order.",
        partial(id3, uses_every_key=True),
    ),
    Mistake(
        "attribute-not-recorded",
        "Your nodes hold only their branches. Wrap those in a dict whose one key is the "
        "attribute's name.",
        partial(id3, node=lambda attribute, branches: branches),
    ),
]
