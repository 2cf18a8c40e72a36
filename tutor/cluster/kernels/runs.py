"""Many runs of k-means that advance together, as arrays with one row for each run.

Leaders are shaped runs × k × variables, and clusters runs × units.
"""

import numpy as np

from tutor._common.ties import first_smallest
from tutor._common.types import Bools, Floats, Ints
from tutor.cluster.kernels.rows import single_precision_error
from tutor.cluster.labels import squared_deviations


class Runs:
    """`table_of_run` says which of the `tables` each run is on. They should be centred near 0.

    Attributes
    ----------
    going
        The numbers of the runs that have not stopped.
    clusters
        For each of those, every unit's cluster.
    final_clusters, final_between
        For every run that has stopped: its clusters, and its table's sum of squares less its VKO.
    """

    def __init__(self, tables: Floats, table_of_run: Ints, k: int) -> None:
        count, (n, m) = len(table_of_run), tables.shape[1:]
        self._x, self._table_of_run, self._k = tables, table_of_run, k
        self._scale = float(np.abs(tables).max()) or 1.0
        columns = (tables / self._scale).transpose(0, 2, 1)
        squares = (columns**2).sum(axis=1, keepdims=True)
        self._columns = np.concatenate(
            [columns, squares, np.ones_like(squares)], 1, dtype=np.float32
        )
        # Two distances are compared, and the leaders' own squares are only bounded.
        self._error = np.float32(4 * single_precision_error(m))
        self._slack = (self._error * squares[:, 0] + 1e-30).astype(np.float32)
        # With a column of ones, a cluster's sums end with its size.
        with_ones = np.concatenate([tables, np.ones_like(tables[..., :1])], 2)
        self._tallies = with_ones.reshape(-1, m + 1).T.copy()
        # All units begin in a spare cluster, number k.
        self.going, self.clusters = np.arange(count), np.full((count, n), k, np.min_scalar_type(k))
        self._sums = np.zeros((m + 1, count, k + 1))
        self.final_clusters, self.final_between = self.clusters.copy(), np.zeros(count)

    def nearest(self, leaders: Floats) -> np.ndarray:
        """Each unit's nearest leader; the first, if several are equally near."""
        # |x − c|² = −2c·x + |x|² + |c|² is one matrix product, which is fast but not exact…
        count, k, m = leaders.shape
        tables = self._table_of_run[self.going]
        own = tables if len(self._x) > 1 else slice(None)
        terms = np.empty((m + 2, count, k), np.float32)
        c = terms[:m] = (leaders.transpose(2, 0, 1) * (-2 / self._scale)).clip(-1e15, 1e15)
        terms[m], terms[m + 1] = 1, np.square(c).sum(axis=0) / 4
        # With the leaders on the first axis, each comparison below runs over one long array.
        rough = np.empty((k, count, self._x.shape[1]), np.float32)
        np.matmul(terms.transpose(1, 2, 0), self._columns[own], out=rough.transpose(1, 0, 2))
        bound = rough.min(axis=0)
        bound *= 1 + self._error
        bound += self._slack[own]
        numbers = np.arange(k, dtype=self.clusters.dtype)
        close = (rough <= bound).view(np.uint8)
        codes: np.ndarray = (close * numbers[:, None, None]).sum(axis=0, dtype=numbers.dtype)
        # …so the few units with more than one leader that close are decided from the definition.
        doubtful = np.flatnonzero(close.sum(axis=0, dtype=numbers.dtype) > 1)
        if len(doubtful):
            run, unit = np.divmod(doubtful, codes.shape[1])
            gaps = self._x[tables[run], unit][:, None] - leaders[run]
            codes[run, unit] = first_smallest((gaps**2).sum(axis=2))
        return codes

    def assign(self, nearest: np.ndarray) -> Bools:
        """Put the units in these clusters, and say of each run whether any unit changed cluster.

        A cluster that would be empty takes the unit farthest from its own cluster's mean.
        """
        before, changed = self.clusters, self._transfer(nearest) > 0
        sizes = self._sums[-1, :, :-1]
        if sizes.all():
            return changed
        filled = nearest.copy()
        for run in np.flatnonzero(~sizes.all(axis=1)):
            x = self._x[self._table_of_run[self.going[run]]]
            for empty in np.flatnonzero(sizes[run] == 0):
                filled[run, first_smallest(-squared_deviations(x, filled[run]).sum(axis=1))] = empty
        self._transfer(filled)
        return np.asarray((filled != before).any(axis=1))

    def _transfer(self, new: np.ndarray) -> Ints:
        """Update the sums for the units that change cluster, and count those units in each run."""
        old, n, self.clusters = self.clusters, new.shape[1], new
        moved = np.flatnonzero(old != new)
        run = moved // n
        source, target = (run * (self._k + 1) + codes.take(moved) for codes in (old, new))
        rows = moved + ((self._table_of_run[self.going] - np.arange(len(new))) * n).take(run)
        totals = self._sums.reshape(len(self._sums), -1)
        for total, values in zip(totals, self._tallies.take(rows, axis=1), strict=True):
            total += np.bincount(target, values, len(total))
            total -= np.bincount(source, values, len(total))
        return np.bincount(run, minlength=len(new))

    def stop(self, where: Bools) -> None:
        """These runs are over, and their clusters final."""
        if not where.any():
            return
        over, going = np.flatnonzero(where), np.flatnonzero(~where)
        sums = self._sums.take(over, axis=1)[:, :, :-1]
        self.final_clusters[self.going[over]] = self.clusters.take(over, axis=0)
        self.final_between[self.going[over]] = (sums[:-1] ** 2 / sums[-1]).sum(axis=(0, 2))
        self.going, self.clusters = self.going[going], self.clusters.take(going, axis=0)
        self._sums = self._sums.take(going, axis=1)

    def means(self) -> Floats:
        """The mean of each cluster's units."""
        sums = self._sums[:, :, :-1].copy()
        return np.asarray((sums[:-1] / sums[-1]).transpose(1, 2, 0))
