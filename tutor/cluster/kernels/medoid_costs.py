"""The cost of every candidate for a medoid, in one pass over the matrix."""

import numpy as np

from tutor._common.ties import first_smallest
from tutor._common.types import Floats, Ints
from tutor.metrics.distances import row_blocks


def nearest_medoid(d: Floats, medoids: list[int]) -> Ints:
    """For each unit, the place in `medoids` of the nearest; of equally near ones, the first row."""
    by_row = np.argsort(medoids)
    codes = by_row[first_smallest(d[np.sort(medoids)].T)]
    codes[medoids] = np.arange(len(medoids))
    return codes


def build_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance to the nearest medoid if each unit were added to the medoids."""
    nearest = d[medoids].min(axis=0, initial=np.inf)
    ones = np.ones(len(d))
    costs = np.concatenate([np.minimum(d[rows], nearest) @ ones for rows in row_blocks(len(d))])
    costs[medoids] = np.inf
    return costs


def swap_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance after each unit (row) replaces each medoid (column).

    A unit whose medoid leaves falls back on the newcomer or on its second nearest medoid; any
    other unit keeps its medoid unless the newcomer is nearer. So one pass prices all swaps.
    """
    to_medoids = np.vstack([d[medoids], np.full(len(d), np.inf)])
    loses = (to_medoids.argmin(axis=0)[:, None] == np.arange(len(medoids))).astype(float)
    keeps, (nearest, second) = 1 - loses, np.sort(to_medoids, axis=0)[:2].copy()
    costs = np.concatenate(
        [
            np.minimum(d[rows], nearest) @ keeps + np.minimum(d[rows], second) @ loses
            for rows in row_blocks(len(d))
        ]
    )
    costs[medoids] = np.inf
    return costs


def count_distinct(d: Floats, enough: int) -> int:
    """How many units are at a distance from one another, counting no further than `enough`."""
    uncovered, count = np.ones(len(d), dtype=bool), 0
    while count < enough and uncovered.any():
        uncovered &= d[uncovered.argmax()] > 0
        count += 1
    return count
