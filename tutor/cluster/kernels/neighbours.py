"""A head start on a large matrix: the merges that are bound to happen, many at a time.

As in ward.py, two clusters that are each other's nearest will get no better offer. That holds, ties
and all, where a merged cluster is farther from a third than the nearer of two unequal parts.
"""

import numpy as np

from tutor._common.ties import first_smallest
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.merges import Made
from tutor.cluster.linkages import Linkage
from tutor.metrics.distances import row_blocks

# One merge of the plain loop takes about as long as a round takes for this many entries.
_ENTRIES_PER_MERGE = 20_000


def merge_neighbours(d: Floats, linkage: Linkage) -> tuple[Floats, Ints, Floats, list[Made]]:
    """Merge in rounds, for as long as that beats the plain loop. It overwrites `d`.

    Returns the matrix that is left, its clusters' first units and sizes, and the merges.
    """
    first, sizes, made = np.arange(len(d)), np.ones(len(d)), list[Made]()
    np.fill_diagonal(d, np.inf)
    partner = np.concatenate([first_smallest(d[rows]) for rows in row_blocks(len(d))])
    while True:  # Every round merges at least one pair.
        cluster = np.arange(len(d))
        a = cluster[(cluster < partner) & (partner[partner] == cluster)]
        if len(d) == 2 or len(a) * _ENTRIES_PER_MERGE < d.size:
            return d, first, sizes, made
        b = partner[a]
        made.append((first[a], first[b], d[a, b]))
        d, sizes, partner = _merged(d, sizes, a, b, linkage)
        first = np.delete(first, b)


def _merged(
    d: Floats, sizes: Floats, a: Ints, b: Ints, linkage: Linkage
) -> tuple[Floats, Floats, Ints]:
    """The matrix, sizes and partners once each a has absorbed its b, in the memory of `d`."""
    kept, level, na, nb = np.delete(np.arange(len(d)), b), d[a, b], sizes[a], sizes[b]
    place, new_sizes = np.searchsorted(kept, a), sizes[kept]
    new_sizes[place] += nb
    smaller, partner = d.reshape(-1)[: len(kept) ** 2].reshape(len(kept), -1), np.empty_like(kept)
    for rows in row_blocks(len(kept)):
        # First the merged clusters' rows, and then their columns.
        old, own = d[kept[rows]], slice(*np.searchsorted(place, [rows.start, rows.stop]))
        at, pair = place[own] - rows.start, (level[own, None], na[own, None], nb[own, None])
        old[at] = linkage.update(old[at], d[b[own]], *pair, sizes)
        new, to_a, to_b = (old.take(columns, axis=1) for columns in (kept, a, b))
        new[:, place] = linkage.update(to_a, to_b, level, na, nb, new_sizes[rows, None])
        np.fill_diagonal(new[:, rows], np.inf)
        smaller[rows], partner[rows] = new, first_smallest(new)
    return smaller, new_sizes, partner
