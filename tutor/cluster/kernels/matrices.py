"""Distance matrices that shrink as their clusters merge.

They lie in one stack, so that a search over hundreds of procedures pays for the loop only once.
A single tree is a stack of one. A cluster, such as `a`, is one row number for each matrix, counted
through the whole stack.
"""

import numpy as np

from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.merges import Merges
from tutor.metrics.distances import row_blocks


class Matrices:
    """It overwrites the matrices that it is given."""

    def __init__(self, stack: Floats, sizes: Floats | float = 1) -> None:
        count, n, _ = stack.shape
        self._d, self._left, self._each = np.ascontiguousarray(stack), int(n), np.arange(count)
        self._d[:, np.arange(n), np.arange(n)] = np.inf
        self._first_unit = np.tile(np.arange(n), (count, 1))
        self.sizes = np.ones((count, n)) * sizes
        # Infinite for a cluster that has been absorbed, so that adding it to a row hides it.
        self._gone = np.zeros((count, n))
        # A lower bound on each row's minimum. Only the row with the lowest is read again.
        self._nearest = self._d.min(axis=2)
        self._tops = self._each * n
        self._made: list[tuple[Ints, Ints, Floats]] = []

    def __len__(self) -> int:
        return self._left

    def closest_pair(self) -> tuple[Ints, Ints]:
        """The two clusters of the smallest entry; of tied pairs, the first in reading order."""
        while True:  # Each turn makes one more bound exact, so this ends.
            bound = tie_bound(_minima(self._nearest))[:, None]
            a = self._tops + (self._nearest <= bound).argmax(axis=1)
            row = self.row(a) + self._gone
            b = self._tops + (row <= bound).argmax(axis=1)
            if (row.take(b) <= bound[:, 0]).all():
                return a, b
            self._nearest.put(a, _minima(row))

    def row(self, a: Ints) -> Floats:
        """The distances from a to every cluster."""
        return self._d.reshape(self.sizes.size, -1).take(a, axis=0)

    def entry(self, a: Ints, b: Ints) -> Floats:
        return np.asarray(self._d.take(a * self._d.shape[1] + b - self._tops))[:, None]

    def size(self, a: Ints) -> Floats:
        return self.sizes.take(a)[:, None]

    def merge(self, a: Ints, b: Ints, row: Floats) -> None:
        """The new cluster, with this row, takes the place of a; b is struck out."""
        d, nearest, n = self._d, self._nearest, self._d.shape[1]
        self._made.append(
            (self._first_unit.take(a), self._first_unit.take(b), self.entry(a, b)[:, 0])
        )
        self.sizes.put(a, self.sizes.take(a) + self.sizes.take(b))
        self._gone.put(b, np.inf)
        nearest.put(b, np.inf)
        row.put(a, np.inf)
        row += self._gone
        old = np.minimum(self.row(a), self.row(b))
        d.reshape(-1, n)[a] = d[self._each, :, a - self._tops] = row
        np.minimum(nearest, row, out=nearest)
        # In a stack, one loose bound would make every matrix look again, so a few are mended now.
        loose = np.flatnonzero((old <= nearest) & (nearest < row)) if len(d) > 1 else a[:0]
        if 0 < len(loose) <= 8 * len(d):
            rows = self.row(loose)
            rows += self._gone.take(loose // n, axis=0)
            nearest.put(loose, _minima(rows))
        nearest.put(a, _minima(row))
        self._left -= 1
        if 16 <= self._left <= 0.6 * n:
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
            for rows in row_blocks(k):
                new[rows] = old.take(keep[rows], axis=0).take(keep, axis=1)
        self._d, self._tops = smaller, self._each * k
        self._first_unit, self.sizes, self._gone, self._nearest = (
            each[alive].reshape(-1, k)
            for each in (self._first_unit, self.sizes, self._gone, self._nearest)
        )


def _minima(rows: Floats) -> Floats:
    """On short rows, argmin is faster than min."""
    return np.asarray(rows.take(rows.argmin(axis=1) + np.arange(0, rows.size, rows.shape[1])))
