"""Where the leaders of k-means begin."""

from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.progress import progress, slices
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster.kernels.rows import distinct_rows
from tutor.cluster.labels import cluster_means

# Starts are drawn this many at a time, so that memory does not grow with their number.
STARTS_AT_ONCE = 1000
_ENTRIES_AT_ONCE = 2**20


def affordable_starts(n: int, m: int, k: int, shared_by: int = 1) -> int:
    """As many starts as take a few tenths of a second, between 10 and 1,000.

    Where many fits are waited for together, the budget is `shared_by` them.
    """
    return max(10, min(5_000_000 // (n * m * k), 1000) // shared_by)


def random_rows(x: Floats, k: int, count: int, rng: np.random.Generator) -> Ints:
    """`count` draws of k different units (Floyd's sampling, for all draws at once)."""
    rows, chosen = distinct_rows(x), np.empty((count, k), dtype=np.intp)
    for i, top in enumerate(range(len(rows) - k, len(rows))):
        drawn = rng.integers(top + 1, size=count)
        chosen[:, i] = np.where((chosen[:, :i] == drawn[:, None]).any(axis=1), top, drawn)
    return rows[chosen]


def spread_rows(x: Floats, k: int, count: int, rng: np.random.Generator) -> Ints:
    """k-means++: each new leader is drawn in proportion to its squared distance from the others."""
    chosen = np.empty((count, k), dtype=np.intp)
    chosen[:, 0], shares = rng.integers(len(x), size=count), rng.random((k - 1, count, 1))
    for draws in slices(count, _ENTRIES_AT_ONCE // len(x)):
        nearest = np.full(len(x), np.inf)
        for i, share in enumerate(shares[:, draws]):
            nearest = np.minimum(nearest, cdist(x[chosen[draws, i]], x, "sqeuclidean"))
            running = nearest.cumsum(axis=1)
            chosen[draws, i + 1] = (running > share * running[:, -1:]).argmax(axis=1)
    return chosen


Drawing = Callable[[Floats, int, int, np.random.Generator], Ints]
RANDOM_STARTS: dict[str, Drawing] = {"random": random_rows, "k-means++": spread_rows}


def drawn_starts(
    tables: Floats, k: int, count: int, rng: np.random.Generator, draw: Drawing = random_rows
) -> Iterator[Floats]:
    """`count` starts for each table, in lots shaped tables × starts × k × variables."""
    for lot in progress(slices(count, STARTS_AT_ONCE), "k-means starts"):
        rows = np.array([draw(x, k, lot.stop - lot.start, rng) for x in tables])
        each = np.arange(len(tables))[:, None, None]
        for part in slices(rows.shape[1], 16 * _ENTRIES_AT_ONCE // tables[..., 0].size):
            yield tables[each, rows[:, part]]


def clustersim_rows(x: Floats, k: int) -> Ints:
    """The rows that `initial_centers` picks."""
    seeds = np.arange(k)
    for unit in range(k, len(x) if k > 1 else 0):
        between = cdist(x[seeds], x[seeds]) + np.diag(np.full(k, np.inf))
        closest = np.array(np.divmod(first_smallest(between.ravel()), k))
        to_seeds = cdist(x[[unit]], x[seeds])[0]
        if to_seeds.min() > tie_bound(between.min()):
            seeds[closest[first_smallest(-to_seeds[closest])]] = unit
    return np.sort(seeds)


def initial_centers(table: TableLike, k: int) -> list[object]:
    """The units that clusterSim's `initial.Centers` picks as well-spread leaders.

    The first k units are the seeds. A later unit that is farther from every seed than the two
    closest seeds are from each other replaces whichever of those two is farther from it.

    >>> from tutor import datasets
    >>> initial_centers(datasets.abcd(), 2)
    ['C', 'D']
    """
    numbers = checks.as_numbers(table)
    return numbers.index[clustersim_rows(numbers.to_numpy(), checks.as_k(k, len(numbers)))].tolist()


def given_centers(table: pd.DataFrame, k: int, start: Any) -> Floats:
    """The leaders that `start` stands for: units, centres, or the means of a partition."""
    x, (n, m) = table.to_numpy(), table.shape
    if isinstance(start, pd.DataFrame) and set(start.columns) == set(table.columns):
        start = start[table.columns]
    elif isinstance(start, pd.DataFrame) and not isinstance(start.columns, pd.RangeIndex):
        raise InputError(f"The starting centres need the columns {listing(table.columns)}.")
    items = np.array(start, dtype=object)
    if items.shape == (k, m):
        return checks.as_cells(pd.DataFrame(items, columns=table.columns)).to_numpy()
    if items.shape == (n,) and (n != k or isinstance(start, pd.Series)):
        codes = pd.factorize(checks.as_labels(start, table.index), sort=True)[0]
        if codes.max() + 1 != k:
            raise InputError(
                f"The starting partition has {codes.max() + 1} clusters but k = {k}; "
                "make them equal."
            )
        return cluster_means(x, codes)
    if items.shape != (k,):
        raise InputError(
            f"start must be {k} unit names, {k} centres with {m} values each, or a cluster label "
            f"for each of the {n} units, but its shape is {items.shape}."
        )
    if m > 1 or not all(isinstance(item, Real) for item in items):
        return x[[checks.position_of(item, table.index) for item in items]]
    centers = given_centers(table, k, items[:, None])
    if (
        pd.Index(items).isin(table.index).all()
        and (table.loc[list(items)].to_numpy() != centers).any()
    ):
        raise InputError(
            f"start={items.tolist()} could be unit names or centres. For units write "
            f"start=table.loc[{items.tolist()}]; for centres, start={centers.tolist()}."
        )
    return centers
