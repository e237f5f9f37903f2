"""The slips of any pruning that works from the leaves upwards."""

from collections.abc import Callable
from functools import partial

from treegrade.authoring import Mistake

from treecases.ch04_pruning.trees import is_twig


def one_level_only(prune: Callable) -> Mistake:
    return Mistake(
        "one-level-only",
        "You cut only nodes whose children were leaves in the full tree. Once those are cut, "
        "their parents may have to go too.",
        partial(prune, considered=lambda before, *_: is_twig(before)),
    )


def children_discarded(prune: Callable) -> Mistake:
    return Mistake(
        "pruned-children-discarded",
        "Your tree is either whole or a lone leaf. When a node keeps its split, does it get the "
        "pruned children?",
        partial(prune, survivor=lambda before, _: before),
        paired=False,
    )
