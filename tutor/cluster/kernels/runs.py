"""The k-means loop (Lloyd's): assign each unit to its nearest leader, move the leaders, repeat.

Many runs advance together as one array, shaped leaders × runs × units.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tutor._common.progress import in_threads
from tutor._common.ties import first_smallest
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import squared_deviations

_ENTRIES_AT_ONCE = 2**20


class Round(NamedTuple):
    """One assign and one move, for the runs that had not yet settled."""

    runs: Ints
    nearest: np.ndarray
    codes: np.ndarray  # As `nearest`, except for units sent to fill an empty cluster.
    between: Floats  # The table's sum of squares, less the VKO.
    settled: np.ndarray


class _Points:
    """One table for all runs, or one for each, prepared for finding nearest leaders quickly."""

    def __init__(self, tables: Floats, table_of_run: Ints) -> None:
        self.x, self.table_of_run = tables, table_of_run
        self.scale = float(np.abs(tables).max()) or 1.0
        columns = (tables / self.scale).transpose(0, 2, 1)
        squares = (columns**2).sum(axis=1, keepdims=True)
        self.columns = np.concatenate(
            [columns, squares, np.ones_like(squares)], 1, dtype=np.float32
        )
        # A bound on the rounding error of single precision, relative to the squared lengths.
        self.error = np.float32(1e-6 * (tables.shape[2] + 4))
        self.slack = (self.error * squares[:, 0] + 1e-30).astype(np.float32)

    def of(self, runs: Ints) -> Ints | slice:
        return self.table_of_run[runs] if len(self.x) > 1 else slice(None)

    def nearest(self, runs: Ints, centers: Floats) -> np.ndarray:
        """Each unit's nearest leader; the first, if several are equally near."""
        # |x − c|² = −2c·x + |x|² + |c|² is one matrix product, which is fast but not exact…
        count, k, m = centers.shape
        terms = np.empty((m + 2, count, k), np.float32)
        c = terms[:m] = (centers.transpose(2, 0, 1) * (-2 / self.scale)).clip(-1e15, 1e15)
        terms[m], terms[m + 1] = 1, np.square(c).sum(axis=0) / 4
        # With the leaders on the first axis, each comparison below runs over one long array.
        rough = np.empty((k, count, self.x.shape[1]), np.float32)
        columns = self.columns[self.of(runs)]
        np.matmul(terms.transpose(1, 2, 0), columns, out=rough.transpose(1, 0, 2))
        bound = rough.min(axis=0)
        bound *= 1 + self.error
        bound += self.slack[self.of(runs)]
        leaders = np.arange(k, dtype=np.min_scalar_type(k))
        close = (rough <= bound).view(np.uint8)
        codes: np.ndarray = (close * leaders[:, None, None]).sum(axis=0, dtype=leaders.dtype)
        # …so the few units with more than one leader that close are decided from the definition.
        doubtful = np.flatnonzero(close.sum(axis=0, dtype=leaders.dtype) > 1)
        if len(doubtful):
            run, unit = np.divmod(doubtful, codes.shape[1])
            gaps = self.x[self.table_of_run[runs[run]], unit][:, None] - centers[run]
            codes[run, unit] = first_smallest((gaps**2).sum(axis=2))
        return codes


def _fill_empty_clusters(x: Floats, codes: np.ndarray, k: int) -> None:
    """Each empty cluster takes the unit that is farthest from its own cluster's mean."""
    for empty in np.setdiff1d(np.arange(k), codes):
        codes[first_smallest(-squared_deviations(x, codes).sum(axis=1))] = empty


def rounds(tables: Floats, centers: Floats, table_of_run: Ints) -> Iterator[Round]:
    """Advance all runs until none changes. The tables should be centred near zero."""
    points, (count, k, m), n = _Points(tables, table_of_run), centers.shape, tables.shape[1]
    # With a column of ones, a cluster's sums end with its size.
    tallies = np.concatenate([tables, np.ones_like(tables[..., :1])], 2).reshape(-1, m + 1).T.copy()
    runs, before = np.arange(count), np.full((count, n), k, dtype=np.min_scalar_type(k))
    sums = np.zeros((m + 1, count, k + 1))  # All units begin in a spare cluster, number k.

    def transfer(old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """Update the sums for the units that changed cluster, and count those units in each run."""
        moved = np.flatnonzero(old != new)
        run = moved // n
        source, target = (run * (k + 1) + codes.take(moved) for codes in (old, new))
        rows = moved + ((table_of_run[runs] - np.arange(len(runs))) * n).take(run)
        for total, values in zip(sums.reshape(m + 1, -1), tallies.take(rows, axis=1), strict=True):
            total += np.bincount(target, values, len(total))
            total -= np.bincount(source, values, len(total))
        return np.bincount(run, minlength=len(runs))

    while len(runs):
        codes = nearest = points.nearest(runs, centers)
        settled = transfer(before, nearest) == 0
        if not sums[m, :, :k].all():
            codes = nearest.copy()
            for run in np.flatnonzero(~sums[m, :, :k].all(axis=1)):
                _fill_empty_clusters(tables[table_of_run[runs[run]]], codes[run], k)
            transfer(nearest, codes)
            settled = (codes == before).all(axis=1)
        clusters = sums[:, :, :k].copy()
        means = clusters[:m] / clusters[m]
        between = (means * clusters[:m]).sum(axis=0) @ np.ones(k)
        yield Round(runs, nearest, codes, between, settled)
        before = codes
        if settled.any():
            going = np.flatnonzero(~settled)
            runs, before = runs[going], before.take(going, axis=0)
            sums, means = sums.take(going, axis=1), means.take(going, axis=1)
        centers = means.transpose(1, 2, 0)


def converge(tables: Floats, starts: Floats) -> tuple[np.ndarray, Floats]:
    """Run k-means from `starts` (tables × starts × k × m); give every run's codes and VKO."""
    (count, each, k, m), n = starts.shape, tables.shape[1]
    origin = np.median(tables, axis=1, keepdims=True)
    tables, centers = tables - origin, (starts - origin[:, None]).reshape(-1, k, m)
    table_of_run = np.arange(count).repeat(each)
    codes, vko = np.empty((len(centers), n), np.min_scalar_type(k)), np.empty(len(centers))
    size = max(1, _ENTRIES_AT_ONCE // (n * max(k, m)))
    totals = np.einsum("tnm,tnm->t", tables, tables)[table_of_run]

    def run_batch(first: int) -> None:
        owners = table_of_run[first : first + size]
        own_tables = tables[owners[0] : owners[-1] + 1]
        for turn in rounds(own_tables, centers[first : first + size], owners - owners[0]):
            runs = first + turn.runs
            codes[runs], vko[runs] = turn.codes, totals[runs] - turn.between

    in_threads(run_batch, range(0, len(centers), size), "k-means starts")
    # A small difference of large sums has lost digits, so it is taken from the definition.
    for run in np.flatnonzero(vko < 1e-3 * totals):
        vko[run] = squared_deviations(tables[table_of_run[run]], codes[run]).sum()
    return codes.reshape(count, each, n), vko.reshape(count, each)
