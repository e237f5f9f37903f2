"""Add up a node's rows by one feature's rank, and list the occupied bins in ascending order.

Each distinct value has a bin of its own, so the search is exact, and yet no node sorts its rows.
"""

from treeref.grower.bins import add_entry, list_occupied
from treeref.grower.compiling import inlined
from treeref.grower.ranks import rank_at, ranks_of
from treeref.grower.shortcuts import flags, sparse
from treeref.grower.state import Parent, Search


@inlined
def tally(f: int, parent: Parent, search: Search) -> int:
    """Fill `search.bins` from feature f, and return how many bins are occupied."""
    rows, bins = parent.rows, search.bins
    ranks, n_bins = ranks_of(f, search.features), search.features.n_levels[f] + 1
    if sparse.is_sparse(f, search) and 4 * n_bins <= len(rows):
        return sparse.tally(f, parent, search)
    if n_bins > 8 * len(rows):
        return flags.tally(ranks, n_bins, parent, bins)

    for i in range(len(rows)):
        add_entry(bins, rank_at(ranks, rows[i]), parent.entries[i])
    return list_occupied(bins, n_bins)
