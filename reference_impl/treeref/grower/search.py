"""The search for a node's split: draw features, find each one's best cut, and pick the winner."""

import numpy as np

from treeref.grower.bins import empty_bins
from treeref.grower.categories import cut_categories
from treeref.grower.compiling import compiled, pasted
from treeref.grower.draws import uniform
from treeref.grower.random_cuts import MISSING, tally_at_random
from treeref.grower.shortcuts import sparse
from treeref.grower.state import NO_SPLIT, Parent, Search
from treeref.grower.tally import tally
from treeref.grower.thresholds import cut_numbers

NO_FEATURE = -1


@pasted
def best_feature(parent: Parent, search: Search) -> int:
    """The lowest feature whose gain ties with the best. Its cut is left in `search.cuts`."""
    candidates, cuts = search.candidates, search.cuts
    sparse.note_node(parent.rows, search)
    n_tried = _try_features(candidates, NO_SPLIT, parent, search)

    best_gain = NO_SPLIT
    for f in candidates[:n_tried]:
        best_gain = max(best_gain, cuts[f].best_gain)
    if best_gain == NO_SPLIT:
        return NO_FEATURE

    least_gain, winner, place = best_gain - parent.tolerance, len(candidates), 0
    for i in range(n_tried):
        if cuts[candidates[i]].best_gain >= least_gain and candidates[i] < winner:
            winner, place = candidates[i], i
    if cuts[winner].gain < least_gain and not parent.rules.random_cuts:
        # Rarely, a cut ties with its feature's best but not with the best of all. Look again.
        _try_features(candidates[place : place + 1], least_gain, parent, search)
    return winner


@compiled
def _try_features(candidates: np.ndarray, least_gain: float, parent: Parent, search: Search) -> int:
    """Draw candidates, without replacement, until `max_features` that vary have been tried.

    Those move to the front of `candidates`, and their number is returned. Constant ones move to
    the back, and the undrawn stay in between.
    """
    max_features = parent.rules.max_features
    n_tried, end = 0, len(candidates)
    while n_tried < min(end, max_features):
        drawn = n_tried
        if max_features < len(candidates):
            drawn += int(uniform(search.rng) * (end - n_tried))
        f = candidates[drawn]
        if _try_feature(f, least_gain, parent, search):
            candidates[drawn], candidates[n_tried] = candidates[n_tried], f
            n_tried += 1
            if not parent.rules.random_cuts:  # later features must come close to this one
                least_gain = max(least_gain, search.cuts[f].best_gain - parent.tolerance)
        else:
            end -= 1
            candidates[drawn], candidates[end] = candidates[end], f
    return n_tried


@pasted
def _try_feature(f: int, least_gain: float, parent: Parent, search: Search) -> bool:
    """Write feature f's cut to `search.cuts[f]`. Returns False if f is constant in this node."""
    # A random cut is drawn first, or this shortcut would change the tree that a seed gives.
    if not parent.rules.random_cuts and sparse.all_usual(f, search):
        return False
    start, stop = parent.start, parent.start + len(parent.rows)
    if search.constant_in[f, 0] <= start and stop <= search.constant_in[f, 1]:
        return False  # it was constant in an ancestor

    features, bins, cut = search.features, search.bins, search.cuts[f]
    if parent.rules.random_cuts and not features.categorical[f]:
        n_occupied, missing_bin = tally_at_random(f, parent, search), MISSING
    else:
        n_occupied, missing_bin = tally(f, parent, search), features.n_levels[f]

    occupied = bins.occupied[:n_occupied]
    if n_occupied < 2:
        search.constant_in[f, 0], search.constant_in[f, 1] = start, stop
    else:
        cut.has_missing = occupied[-1] == missing_bin
        if features.categorical[f]:
            cut_categories(f, occupied, parent, search)
        else:
            cut_numbers(cut, occupied, least_gain, parent, bins)
    empty_bins(occupied, parent, bins)
    return n_occupied >= 2
