"""A head start on a large matrix: the merges that are bound to happen, many at a time.

As in ward.py, two clusters that are each other's nearest will get no better offer. That holds, ties
and all, where a merged cluster is farther from a third than the nearer of two unequal parts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutor._common.ties import SURELY_APART, SURELY_TIED
from tutor._common.types import Bools, Floats, Ints
from tutor.cluster.kernels.matrices import Matrices
from tutor.cluster.kernels.merges import Made, Merges, lowest_first
from tutor.cluster.linkages import Linkage
from tutor.metrics.distances import row_blocks

# One merge of the plain loop takes about as long as a round takes for this many entries.
_ENTRIES_PER_MERGE = 20_000


class HeadStart(NamedTuple):
    """The matrix that is left, its clusters' first units and sizes, and the merges so far."""

    matrix: Floats
    first: Ints
    sizes: Floats
    made: list[Made]
    has_near_tie: bool


def _partners(rows: Floats) -> Ints:
    """The first of each row's nearest clusters, or −1 where a near tie leaves that open."""
    least = rows.min(axis=1)
    partner = (rows <= (least * SURELY_APART)[:, None]).argmax(axis=1)
    return np.where(rows[np.arange(len(rows)), partner] <= least * SURELY_TIED, partner, -1)


def merge_neighbours(d: Floats, linkage: Linkage, enough: int) -> HeadStart:
    """Merge in rounds, while that pays and more than `enough` are left. It overwrites `d`."""
    first, sizes, made = np.arange(len(d)), np.ones(len(d)), list[Made]()
    np.fill_diagonal(d, np.inf)
    partner = np.concatenate([_partners(d[rows]) for rows in row_blocks(len(d))])
    while True:  # Every round merges at least one pair.
        cluster = np.arange(len(d))
        is_first, is_paired = cluster < partner, partner[partner] == cluster
        a = cluster[is_first & is_paired]
        has_near_tie = bool(partner.min() < 0)
        if has_near_tie or len(d) <= enough or len(a) * _ENTRIES_PER_MERGE < d.size:
            # A copy, so that the memory of the whole matrix is given back.
            return HeadStart(d.copy(), first, sizes, made, has_near_tie)
        b, kept = partner[a], cluster[is_first | ~is_paired]
        made.append((first[a], first[b], d[a, b]))
        d, sizes, partner = _merged(d, sizes, a, b, kept, linkage)
        first = first[kept]


def stacked(starts: Sequence[HeadStart]) -> Matrices:
    """The matrices that are left, filled up to one size with clusters so far that they go last."""
    n = max(len(start.matrix) for start in starts)
    stack, sizes = np.empty((len(starts), n, n)), np.ones((len(starts), n))
    for (d, _, own_sizes, *_), filled, filled_sizes in zip(starts, stack, sizes, strict=True):
        np.fill_diagonal(d, 0)
        filled[:] = 1 + 2 * d.sum()  # No linkage gives more than the sum.
        filled[: len(d), : len(d)], filled_sizes[: len(d)] = d, own_sizes
    return Matrices(stack, sizes)


def completed(starts: Sequence[HeadStart], rest: Merges) -> tuple[Merges, Bools]:
    """Each head start's merges with the `rest` from the stack, and the trees that are in doubt."""
    trees, in_doubt = [], []
    for start, *merges in zip(starts, *rest, strict=True):
        a, b, entries = (column[: len(start.first) - 1] for column in merges)
        trees.append(lowest_first([*start.made, (start.first[a], start.first[b], entries)]))
        in_doubt.append(start.has_near_tie or _are_nearly_tied(np.sort(trees[-1].distance[0])))
    return Merges(*map(np.concatenate, zip(*trees, strict=True))), np.array(in_doubt)


def _are_nearly_tied(levels: Floats) -> bool:
    tied, near = (
        levels.searchsorted(levels * each, "right") for each in (SURELY_TIED, SURELY_APART)
    )
    return bool((tied != near).any())


def _merged(
    d: Floats, sizes: Floats, a: Ints, b: Ints, kept: Ints, linkage: Linkage
) -> tuple[Floats, Floats, Ints]:
    """The matrix, sizes and partners once each a has absorbed its b, in the memory of `d`."""
    level, na, nb = d[a, b], sizes[a], sizes[b]
    place, new_sizes = np.searchsorted(kept, a), sizes[kept]
    new_sizes[place] += nb
    smaller, partner = d.reshape(-1)[: len(kept) ** 2].reshape(len(kept), -1), np.empty_like(kept)
    for rows in row_blocks(len(kept)):
        # First the merged clusters' rows, and then their columns.
        old, own = d.take(kept[rows], axis=0), slice(*place.searchsorted([rows.start, rows.stop]))
        at, pair = place[own] - rows.start, (level[own, None], na[own, None], nb[own, None])
        old[at] = linkage.update(old[at], d[b[own]], *pair, sizes)
        new, to_a, to_b = (old.take(columns, axis=1) for columns in (kept, a, b))
        new[:, place] = linkage.update(to_a, to_b, level, na, nb, new_sizes[rows, None])
        np.fill_diagonal(new[:, rows], np.inf)
        smaller[rows], partner[rows] = new, _partners(new)
    return smaller, new_sizes, partner
