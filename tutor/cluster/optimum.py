"""The partition with the least possible VKO, by repetitive branch and bound (Brusco 2006).

Units are placed one by one. A partial partition is abandoned as soon as its VKO, plus the least
VKO that the unplaced units could have on their own, reaches that of the best full partition known.
Those least values come from solving the same problem for the last few units, then one more, and
so on.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.errors import MAX_PARTIAL_PARTITIONS, MAX_UNITS_FOR_OPTIMUM, InputError
from tutor._common.progress import progress
from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster.labels import cluster_means, squared_deviations
from tutor.cluster.relocation import transfers
from tutor.cluster.results.leader_steps import Bound, LeaderStep
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.steps import Steps
from tutor.cluster.starts import distinct_rows

_AT_ONCE = 2048
_CURE = "Use tutor.kmeans(table, k), whose many starts usually find the optimum too."


class _Partials(NamedTuple):
    """Many partitions of the same first few units."""

    codes: Ints
    sizes: Floats
    means: Floats
    vko: Floats


def _branch(partials: _Partials, unit: Floats, ceiling: float) -> _Partials:
    """Every way to place one more unit that keeps the VKO below the ceiling."""
    codes, sizes, means, vko = partials
    gaps = unit - means
    totals = vko[:, None] + sizes / (sizes + 1) * np.einsum("pkm,pkm->pk", gaps, gaps)
    # Empty clusters are interchangeable, so only the first of them is tried.
    totals[:, 1:][sizes[:, :-1] == 0] = np.inf
    parent, cluster = np.nonzero(tie_bound(totals) < ceiling)
    child, sizes, means = np.arange(len(parent)), sizes[parent], means[parent]
    sizes[child, cluster] += 1
    means[child, cluster] += gaps[parent, cluster] / sizes[child, cluster, None]
    return _Partials(
        np.column_stack([codes[parent], cluster]), sizes, means, totals[parent, cluster]
    )


def _solve(x: Floats, known: Ints, floors: Floats, allowance: int) -> tuple[Ints, float, int]:
    """The best partition of x, its VKO, and the work done. `floors[i]` is the optimum of x[i:]."""
    k, best, examined = known.max() + 1, float(squared_deviations(x, known).sum()), 0
    empty = (
        np.zeros((1, 0), dtype=np.intp),
        np.zeros((1, k)),
        np.zeros((1, k, x.shape[1])),
        np.zeros(1),
    )
    waiting = [_Partials(*empty)]
    while waiting:
        placed = waiting[-1].codes.shape[1]
        found = _branch(waiting.pop(), x[placed], best - floors[placed + 1])
        examined += len(found.vko)
        if examined > allowance:
            raise InputError(
                f"The proof needs more than {MAX_PARTIAL_PARTITIONS:,} partial partitions, which "
                f"is the limit: the table has no clear clusters at this k. {_CURE}"
            )
        if placed + 1 < len(x):
            for start in range(0, len(found.vko), _AT_ONCE):
                waiting.append(_Partials._make(part[start : start + _AT_ONCE] for part in found))
        elif len(found.vko):
            known, best = found.codes[found.vko.argmin()], float(found.vko.min())
    return known, best, examined


def _spread_order(x: Floats) -> Ints:
    """Far-apart units first, which makes bad placements costly early."""
    squares = cdist(x, x, "sqeuclidean")
    order = [int(squares.sum(axis=1).argmax())]
    while len(order) < len(x):
        nearest = squares[order].min(axis=0)
        nearest[order] = -1
        order.append(int(nearest.argmax()))
    return np.array(order)


def optimal_partition(table: TableLike, k: int) -> Partition:
    """Find the partition into k clusters whose VKO is provably the lowest. For small tables.

    >>> from tutor import datasets, normalize
    >>> round(optimal_partition(normalize(datasets.stations()), 5).vko, 5)
    11.15688
    """
    numbers = checks.as_numbers(table)
    values, n = numbers.to_numpy(), len(numbers)
    if n > MAX_UNITS_FOR_OPTIMUM:
        raise InputError(
            f"The exact search is limited to {MAX_UNITS_FOR_OPTIMUM} units, "
            f"and the table has {n:,}. {_CURE}"
        )
    k = checks.as_k(k, len(distinct_rows(values)), "distinct units")
    order = _spread_order(values)
    x, floors, allowance = values[order] - values[0], np.zeros(n + 1), MAX_PARTIAL_PARTITIONS
    steps: list[LeaderStep] = []
    tail, codes = np.arange(k), np.full(n, -1)
    for first in progress(range(n - k, -1, -1), "Proving the optimum"):
        if steps:
            nearest = cdist(x[[first]], cluster_means(x[first + 1 :], tail)).argmin()
            tail = np.insert(tail, 0, nearest)
            list(transfers(x[first:], tail))
        tail, floors[first], examined = _solve(x[first:], tail, floors[first:], allowance)
        allowance -= examined
        before, codes = codes, codes.copy()
        codes[order[first:]] = tail
        steps.append(
            Bound(numbers, cluster_means(values[order[first:]], tail), codes, before, examined)
        )
    return Partition("Exact optimum", numbers, codes, partial(Steps.of, steps), floors[:1])
