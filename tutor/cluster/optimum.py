"""The partition with the least possible VKO, as in lesson 06: Brusco's (2006) branch and bound."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.errors import MAX_PARTIAL_PARTITIONS, MAX_UNITS_FOR_OPTIMUM, InputError
from tutor._common.progress import progress
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster.kernels.families import Families
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.labels import cluster_means, squared_deviations
from tutor.cluster.relocation import best_moves
from tutor.cluster.results.leader_steps import Bound, LeaderStep
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.steps import Steps


def best_partition(
    x: Floats, best: Ints, least_vko_from: Floats, most: int
) -> tuple[Ints, float, int]:
    """Place the units one by one in every possible way, but drop what cannot beat `best`.

    A family is all the partitions that place the first few units alike. The units from i on add
    at least `least_vko_from[i]`: their own optimum, which `optimal_partition` has found before.
    The search counts the families that it has `examined`, and gives up after `most` of them.
    """
    lowest_vko, examined = float(squared_deviations(x, best).sum()), 0
    waiting = [Families.everything(k=best.max() + 1, variables=x.shape[1])]
    while waiting:
        families = waiting.pop()
        next_unit = families.placed
        # Bound: a family can still win only if its VKO so far stays below this.
        bound = lowest_vko - least_vko_from[next_unit + 1]
        # Branch: try the next unit in each cluster of each family.
        hopeful = families.with_unit(x[next_unit], vko_below=bound)
        examined += len(hopeful.vko)
        _check_effort(examined, most)

        if hopeful.placed < len(x):
            waiting += hopeful.in_batches()
        elif len(hopeful.vko):  # Every unit is placed, and this beats the best so far.
            winner = hopeful.vko.argmin()
            best, lowest_vko = hopeful.codes[winner], float(hopeful.vko[winner])
    return best, lowest_vko, examined


_ADVICE = "Use tutor.kmeans(table, k), whose many starts usually find the optimum too."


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
            f"and the table has {n:,}. {_ADVICE}"
        )
    k = checks.as_k(k, most_clusters(values), "distinct units")
    order = _spread_order(values)
    x = values[order] - values[0]
    least_vko_from = np.zeros(n + 1)
    allowance = MAX_PARTIAL_PARTITIONS
    steps: list[LeaderStep] = []
    tail, codes = np.arange(k), np.full(n, -1)
    # The least VKOs come from the same problem: for the last k units, then one more, and so on.
    for first in progress(range(n - k, -1, -1), "Proving the optimum"):
        if steps:
            nearest = cdist(x[[first]], cluster_means(x[first + 1 :], tail)).argmin()
            tail = np.insert(tail, 0, nearest)
            list(best_moves(x[first:], tail))
        tail, least_vko_from[first], examined = best_partition(
            x[first:], tail, least_vko_from[first:], allowance
        )
        allowance -= examined
        before, codes = codes, codes.copy()
        codes[order[first:]] = tail
        steps.append(
            Bound(numbers, cluster_means(values[order[first:]], tail), codes, before, examined)
        )
    return Partition("Exact optimum", numbers, codes, partial(Steps.of, steps), least_vko_from[:1])


def _spread_order(x: Floats) -> Ints:
    """Far-apart units first, which makes bad placements costly early."""
    squares = cdist(x, x, "sqeuclidean")
    order = [int(squares.sum(axis=1).argmax())]
    while len(order) < len(x):
        nearest = squares[order].min(axis=0)
        nearest[order] = -1
        order.append(int(nearest.argmax()))
    return np.array(order)


def _check_effort(examined: int, most: int) -> None:
    if examined > most:
        raise InputError(
            f"The proof needs more than {MAX_PARTIAL_PARTITIONS:,} partial partitions, which "
            f"is the limit: the table has no clear clusters at this k. {_ADVICE}"
        )
