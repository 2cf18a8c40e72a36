"""The agglomerative loop: find the closest pair, merge it, update one row, repeat.

It runs on a stack of distance matrices at once, so that a search over hundreds of procedures
pays for the loop only once. A single tree is a stack of one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutor._common.progress import progress
from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.linkages import LINKAGES


class Merges(NamedTuple):
    """For each matrix and merge: the first unit of either cluster, and their distance."""

    first: Ints
    second: Ints
    distance: Floats


class Agglomeration:
    """The state between merges. It overwrites the matrices that it is given."""

    def __init__(self, matrices: Floats, linkage: str) -> None:
        count, n, _ = matrices.shape
        self.linkage, self.d, self.clusters = linkage, matrices, n
        self.each = np.arange(count)
        self.d[:, np.arange(n), np.arange(n)] = np.inf
        self.first_unit = np.tile(np.arange(n), (count, 1))
        self.sizes = np.ones((count, n))
        # Infinite for a cluster that has been absorbed, so that adding it to a row hides it.
        self.gone = np.zeros((count, n))
        # A lower bound on each row's minimum. Only the row with the lowest is read again.
        self.nearest = self.d.min(axis=2)

    def merge_closest(self) -> Merges:
        """Merge the closest pair; of tied pairs, the first in reading order."""
        each, d, sizes = self.each, self.d, self.sizes
        a, b, ac = self._closest_pair()
        bc, ab = d[each, b], ac[each, b]
        na, nb = sizes[each, a], sizes[each, b]

        row = LINKAGES[self.linkage].update(ac, bc, ab[:, None], na[:, None], nb[:, None], sizes)
        self.gone[each, b] = np.inf
        row += self.gone
        row[each, a] = np.inf
        d[each, a] = d[each, :, a] = row
        sizes[each, a] = na + nb
        np.minimum(self.nearest, row, out=self.nearest)
        self.nearest[each, a], self.nearest[each, b] = row.min(axis=1), np.inf

        merged = Merges(self.first_unit[each, a], self.first_unit[each, b], ab)
        self.clusters -= 1
        if 16 <= self.clusters <= 0.6 * d.shape[1]:
            self.drop_absorbed()
        return merged

    def _closest_pair(self) -> tuple[Ints, Ints, Floats]:
        """In each matrix, the places a and b of the closest pair, and the row of a."""
        while True:
            bound = tie_bound(self.nearest.min(axis=1, keepdims=True))
            a = (self.nearest <= bound).argmax(axis=1)
            ac = self.d[self.each, a]
            ac += self.gone
            self.nearest[self.each, a] = lowest = ac.min(axis=1)
            if (lowest <= bound[:, 0]).all():
                return a, (ac <= bound).argmax(axis=1), ac

    def drop_absorbed(self) -> None:
        """Shrink the matrices to the remaining clusters, within the memory they already have."""
        alive, k = self.gone == 0, self.clusters
        smaller = self.d.reshape(-1)[: len(alive) * k * k].reshape(-1, k, k)
        for old, new, keep in zip(self.d, smaller, map(np.flatnonzero, alive), strict=True):
            for start in range(0, k, 64):
                new[start : start + 64] = old[keep[start : start + 64]].take(keep, axis=1)
        self.d = smaller
        self.first_unit = self.first_unit[alive].reshape(-1, k)
        self.sizes = self.sizes[alive].reshape(-1, k)
        self.gone = self.gone[alive].reshape(-1, k)
        self.nearest = self.nearest[alive].reshape(-1, k)


def merge_all(matrices: Floats, linkage: str) -> Merges:
    """Merge until one cluster is left in each matrix."""
    state = Agglomeration(matrices, linkage)
    merges = [state.merge_closest() for _ in progress(range(state.clusters - 1), "Merging")]
    first, second, distance = (np.array(column).T for column in zip(*merges, strict=True))
    return Merges(first, second, distance)


def cut_all(merges: Merges, ks: Sequence[int]) -> Ints:
    """Cluster codes, shaped matrices × ks × units: the state after the first n − k merges."""
    count, n = len(merges.first), merges.first.shape[1] + 1
    each, units = np.arange(count)[:, None], np.arange(n)
    joins, when = np.zeros((count, n), dtype=np.intp), np.full((count, n), n)
    joins[each, merges.second], when[each, merges.second] = merges.first, units[:-1]
    absorbed = when[:, None] < n - np.array(ks)[:, None]
    # Follow each unit to the first unit of its cluster, doubling the stride every time.
    head = np.where(absorbed, joins[:, None], units)
    while not np.array_equal(head, further := np.take_along_axis(head, head, axis=2)):
        head = further
    return np.take_along_axis(np.cumsum(~absorbed, axis=2) - 1, head, axis=2)
