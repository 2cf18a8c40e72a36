"""Distance matrices that shrink as their clusters merge.

They lie in one stack, so that a search over hundreds of procedures pays for the loop only once.
A single tree is a stack of one. A cluster's place, such as `a`, is one number for each matrix.
"""

import numpy as np

from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.merges import Merges


class Matrices:
    """It overwrites the matrices that it is given."""

    def __init__(self, stack: Floats) -> None:
        count, n, _ = stack.shape
        self._d, self._left, self._each = stack, n, np.arange(count)
        self._d[:, np.arange(n), np.arange(n)] = np.inf
        self._first_unit = np.tile(np.arange(n), (count, 1))
        self.sizes = np.ones((count, n))
        # Infinite for a cluster that has been absorbed, so that adding it to a row hides it.
        self._gone = np.zeros((count, n))
        # A lower bound on each row's minimum. Only the row with the lowest is read again.
        self._nearest = self._d.min(axis=2)
        self._made: list[tuple[Ints, Ints, Floats]] = []

    def __len__(self) -> int:
        return int(self._left)

    def closest_pair(self) -> tuple[Ints, Ints]:
        """The places of the smallest entry; of tied ones, the first in reading order."""
        while True:  # Each turn makes one more bound exact, so this ends.
            bound = tie_bound(self._nearest.min(axis=1, keepdims=True))
            a = (self._nearest <= bound).argmax(axis=1)
            row = self.row(a) + self._gone
            self._nearest[self._each, a] = lowest = row.min(axis=1)
            if (lowest <= bound[:, 0]).all():
                return a, (row <= bound).argmax(axis=1)

    def row(self, a: Ints) -> Floats:
        """The distances from a to every cluster."""
        return self._d[self._each, a]

    def entry(self, a: Ints, b: Ints) -> Floats:
        return self._d[self._each, a, b][:, None]

    def size(self, a: Ints) -> Floats:
        return self.sizes[self._each, a][:, None]

    def merge(self, a: Ints, b: Ints, row: Floats) -> None:
        """The new cluster, with this row, takes the place of a; b is struck out."""
        each, d = self._each, self._d
        self._made.append((self._first_unit[each, a], self._first_unit[each, b], d[each, a, b]))
        self._gone[each, b] = row[each, a] = np.inf
        row += self._gone
        d[each, a] = d[each, :, a] = row
        self.sizes[each, a] += self.sizes[each, b]
        np.minimum(self._nearest, row, out=self._nearest)
        self._nearest[each, a], self._nearest[each, b] = row.min(axis=1), np.inf
        self._left -= 1
        if 16 <= self._left <= 0.6 * d.shape[1]:
            self._drop_absorbed()

    def merges(self) -> Merges:
        first, second, distance = (np.array(column).T for column in zip(*self._made, strict=True))
        return Merges(first, second, distance)

    def remaining(self) -> Floats:
        """The matrices of the clusters that are left. The memory of the rest is given back."""
        self._drop_absorbed()
        self._d = self._d.copy()
        return self._d

    def _drop_absorbed(self) -> None:
        """Shrink the matrices within the memory that they already have."""
        alive, k = self._gone == 0, self._left
        smaller = self._d.reshape(-1)[: len(alive) * k * k].reshape(-1, k, k)
        for old, new, keep in zip(self._d, smaller, map(np.flatnonzero, alive), strict=True):
            for start in range(0, k, 64):
                new[start : start + 64] = old[keep[start : start + 64]].take(keep, axis=1)
        self._d = smaller
        self._first_unit, self.sizes, self._gone, self._nearest = (
            each[alive].reshape(-1, k)
            for each in (self._first_unit, self.sizes, self._gone, self._nearest)
        )
