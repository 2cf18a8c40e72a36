"""Relocation: move one unit at a time, for as long as a move lowers the VKO."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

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


class Transfer(NamedTuple):
    """A unit, the cluster it joins, and its squared distances to the old and the new centre."""

    unit: int
    target: int
    squares: tuple[float, float]


def transfers(x: Floats, codes: Ints) -> Iterator[Transfer]:
    """Make the best move again and again, changing `codes` in place."""
    x, units = np.ascontiguousarray(x - x[0]), np.arange(len(x))
    squares = cdist(cluster_means(x, codes), x, "sqeuclidean")
    while True:
        sizes = np.bincount(codes)
        saved = (sizes / (sizes - 1).clip(min=1) * (sizes > 1))[codes] * squares[codes, units]
        costs = (sizes / (sizes + 1))[:, None] * squares
        costs[codes, units] = np.inf
        change = tie_bound(costs.min(axis=0)) - saved
        unit = int(first_smallest(change))
        if change[unit] >= 0:
            return
        pair = [codes[unit], int(first_smallest(costs[:, unit]))]
        codes[unit] = pair[1]
        yield Transfer(unit, pair[1], tuple(squares[pair, unit].tolist()))
        squares[pair] = cdist(cluster_means(x, codes)[pair], x, "sqeuclidean")


def _step(table: pd.DataFrame, first: Ints, moves: list[Transfer], index: int) -> LeaderStep:
    before = first.copy()
    if index == 0:
        return Start(table, cluster_means(table.to_numpy(), before), before, before)
    for move in moves[: index - 1]:
        before[move.unit] = move.target
    last, codes = moves[index - 1], before.copy()
    codes[last.unit] = last.target
    return Relocation(table, cluster_means(table.to_numpy(), codes), codes, before, last.squares)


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
    moves = list(progress(transfers(x, final), "Relocating"))
    replay = partial(Steps, len(moves) + 1, partial(_step, numbers, first, moves))
    return Partition("Relocation", numbers, final, replay, squared_deviations(x, final).sum()[None])
