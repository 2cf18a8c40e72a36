"""Relocation, as in lessons 04 and 06: move one unit at a time, while that lowers VKO."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.progress import progress
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints, LabelsLike, TableLike
from tutor.cluster.labels import cluster_means, squared_deviations
from tutor.cluster.results.leader_steps import LeaderStep, Relocation, Start
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.steps import Steps

# A unit, the cluster that it joins, and its squared distances to its old and its new centre.
UnitMove = tuple[int, int, tuple[float, float]]


def best_moves(x: Floats, labels: Ints) -> Iterator[UnitMove]:
    """Make the best move again and again. `labels` has each unit's cluster, and is changed."""
    units, vko_before = np.arange(len(x)), np.inf
    # The squared distances, with a row for each cluster's centre and a column for each unit.
    to_centre = _squared_distances(x, labels, range(labels.max() + 1))
    while True:
        size = np.bincount(labels)  # How many units each cluster has.
        to_own_centre = to_centre[labels, units]  # From each column, the row of the unit's cluster.

        # Leaving saves n/(n − 1) × the squared distance. A unit that is alone saves 0.
        saving = (size / np.maximum(size - 1, 1))[labels] * to_own_centre
        # Joining costs n/(n + 1) × the squared distance. No unit can join its own cluster.
        cost = (size / (size + 1))[:, None] * to_centre
        cost[labels, units] = np.inf

        # What each unit's best move does to VKO. A gain as small as rounding noise counts as none.
        change = tie_bound(cost.min(axis=0)) - saving
        unit, vko = int(first_smallest(change)), to_own_centre.sum()
        # Go on only while VKO really falls: then no partition comes twice, and the loop ends.
        if change[unit] >= 0 or vko >= vko_before:
            return
        old, new = labels[unit], int(first_smallest(cost[:, unit]))
        labels[unit], vko_before = new, vko
        yield unit, new, (to_own_centre[unit], to_centre[new, unit])  # Report this move.
        to_centre[[old, new]] = _squared_distances(x, labels, [old, new])  # Both centres shift.


def _squared_distances(x: Floats, labels: Ints, clusters: Iterable[int]) -> Floats:
    x = x - x[0]  # A large common offset would cost precision.
    # As in `cluster_means`, but faster for the two centres that a move shifts.
    members = (x[labels == cluster] for cluster in clusters)
    centres = np.array([units[0] + (units - units[0]).mean(axis=0) for units in members])
    return cdist(centres, x, "sqeuclidean")


def relocate(table: TableLike, labels: LabelsLike) -> Partition:
    """Improve a partition by moving single units, taking the best move each time.

    A unit moves from cluster p to q when n_q/(n_q+1)·d²(x, c_q) < n_p/(n_p−1)·d²(x, c_p). Unlike
    k-means, this counts the shift of both centres, so it can move a unit away from its nearest one.

    >>> from tutor import agglomerate, datasets, distances, normalize
    >>> z = normalize(datasets.stations())
    >>> relocate(z, agglomerate(distances(z), "ward").cut(5)).steps[1].changed
    ['Bilje pri Novi Gorici']
    """
    numbers = checks.as_numbers(table)
    x, first = numbers.to_numpy(), checks.as_codes(labels, numbers.index)
    final = first.copy()
    moves = list(progress(best_moves(x, final), "Relocating"))
    replay = partial(Steps, len(moves) + 1, partial(_step, numbers, first, moves))
    return Partition("Relocation", numbers, final, replay, squared_deviations(x, final).sum()[None])


def _step(table: pd.DataFrame, first: Ints, moves: list[UnitMove], index: int) -> LeaderStep:
    before = first.copy()
    if index == 0:
        return Start(table, cluster_means(table.to_numpy(), before), before, before)
    for unit, cluster, _ in moves[: index - 1]:
        before[unit] = cluster
    (unit, cluster, squares), codes = moves[index - 1], before.copy()
    codes[unit] = cluster
    return Relocation(table, cluster_means(table.to_numpy(), codes), codes, before, squares)
