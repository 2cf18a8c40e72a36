"""PAM, partitioning around medoids, as in lesson 09 (Kaufman and Rousseeuw 1990)."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tutor._common import checks
from tutor._common.progress import products_on_one_core, progress
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.medoid_costs import build_costs, count_distinct
from tutor.cluster.kernels.medoid_runs import MedoidRuns
from tutor.cluster.results.medoids import Medoids, MedoidStep
from tutor.cluster.results.steps import Steps
from tutor.metrics.distances import Distances, as_distances


def build(d: Floats, k: int) -> list[int]:
    """BUILD: k times, add the unit that lowers the cost most. `d` is the distance matrix.

    The cost is the total distance from the units to their nearest medoids.
    """
    medoids: list[int] = []
    for _ in range(k):
        cost_if_added = build_costs(d, medoids)  # For each unit that is no medoid yet.
        medoids.append(int(first_smallest(cost_if_added)))
    return medoids


def swaps(runs: MedoidRuns, medoids: Ints) -> Iterator[Ints]:
    """SWAP: make the best exchange of a medoid for another unit, until none lowers the cost.

    A run goes from BUILD's `medoids` to the end. `runs` may hold many, each with its own distance
    matrix, and each line acts on all of them. At first, think of just one.
    """
    runs.start(medoids)
    while runs.are_going():  # The cost falls with every swap, so this must end.
        yield runs.medoids  # Report this step, and carry on.
        cost = runs.cost()

        # Try every unit in the place of every medoid. Which exchange leaves the lowest cost?
        unit_in, medoid_out, cost_after = runs.best_swap()

        # `tie_bound` adds a tiny margin, so that a rounding error does not pass for a gain.
        helps = tie_bound(cost_after) < cost

        runs.swap(unit_in, medoid_out, where=helps)
        runs.stop(where=~helps)  # ~ means "not".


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
    with products_on_one_core():
        built = build(d.matrix, k)
        steps = swaps(MedoidRuns(d.matrix[None]), np.array([built]))
        swapped = [medoids.tolist() for (medoids,) in progress(steps, "Swapping")]
    states = [*(built[:size] for size in range(k)), *swapped, swapped[-1]]
    return Medoids(d, Steps.of([MedoidStep(d, *pair) for pair in pairwise(states)]))
