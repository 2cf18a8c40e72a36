"""PAM, partitioning around medoids, as in lesson 09 (Kaufman and Rousseeuw 1990)."""

from collections.abc import Iterator
from itertools import pairwise

from tutor._common import checks
from tutor._common.progress import progress
from tutor._common.ties import first_smallest, place_of_smallest, tie_bound
from tutor._common.types import Floats
from tutor.cluster.kernels.medoid_costs import build_costs, count_distinct, swap_pricer
from tutor.cluster.results.medoids import Medoids, MedoidStep
from tutor.cluster.results.steps import Steps
from tutor.metrics.distances import Distances, as_distances


def build(d: Floats, k: int) -> list[int]:
    """BUILD: k times, add the unit that lowers the cost most. `d` is the distance matrix.

    The cost is the total distance from the units to their nearest medoids.
    """
    medoids: list[int] = []
    for _ in range(k):
        cost_if_added = build_costs(d, medoids)  # One number for each unit.
        medoids.append(int(first_smallest(cost_if_added)))
    return medoids


def swaps(d: Floats, medoids: list[int]) -> Iterator[list[int]]:
    """SWAP: make the best exchange of a medoid for another unit, until none lowers the cost."""
    swap_costs = swap_pricer(d)
    while True:  # The cost falls every time, so no set of medoids comes twice.
        yield medoids  # Report this step, and carry on.
        cost = d[medoids].min(axis=0).sum()  # Each unit's distance to its nearest medoid, summed.

        # The cost after every possible swap: a row for each unit, a column for each medoid.
        in_order = sorted(medoids)  # So that of equal swaps, the one of the first medoid wins.
        cost_if_swapped = swap_costs(medoids)
        unit, column = place_of_smallest(cost_if_swapped)

        if tie_bound(cost_if_swapped[unit, column]) >= cost:  # No gain, allowing for rounding.
            return
        # That unit takes that medoid's place.
        medoids = [unit if medoid == in_order[column] else medoid for medoid in medoids]


def pam(d: Distances, k: int) -> Medoids:
    """Choose k units as medoids, so that the total distance to the nearest medoid is small.

    BUILD adds medoids one at a time; SWAP then makes the best exchange of a medoid for another unit
    until none helps. Of equal candidates the first row wins. Any distance will do.

    >>> from tutor import distances
    >>> pam(distances([5, 7, 11, 17, 23, 24]), 2).cost
    13.0
    """
    d = as_distances(d, "tutor.pam(d, k)")
    k = checks.as_k(k, count_distinct(d.matrix, checks.as_count(k, "k")), "distinct units")
    built = build(d.matrix, k)
    swapped = list(progress(swaps(d.matrix, built), "Swapping"))
    states = [*(built[:size] for size in range(k)), *swapped, swapped[-1]]
    return Medoids(d, Steps.of([MedoidStep(d, *pair) for pair in pairwise(states)]))
