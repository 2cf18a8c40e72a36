"""The cost of every candidate for a medoid, in one pass over the matrix."""

from collections.abc import Iterator

import numpy as np

from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints
from tutor.metrics.distances import row_blocks


def nearest_medoid(d: Floats, medoids: list[int]) -> Ints:
    """For each unit, the place in `medoids` of the nearest; of equally near ones, the first row."""
    by_row = np.argsort(medoids)
    to_medoids = d[np.sort(medoids)]
    codes: Ints = by_row[(to_medoids <= tie_bound(to_medoids.min(axis=0))).argmax(axis=0)]
    codes[medoids] = np.arange(len(medoids))
    return codes


def _blocks(d: Floats) -> Iterator[tuple[slice, Floats]]:
    """Slices of the rows, each with the same scratch space, which so stays in the cache."""
    blocks = row_blocks(len(d))
    scratch = np.empty_like(d[blocks[0]])
    return ((rows, scratch[: rows.stop - rows.start]) for rows in blocks)


def build_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance to the nearest medoid if each unit were added to the medoids."""
    if not medoids:
        return np.asarray(d.sum(axis=0))
    nearest, ones = d[medoids].min(axis=0), np.ones(len(d))
    costs = np.concatenate(
        [np.minimum(d[rows], nearest, out=out) @ ones for rows, out in _blocks(d)]
    )
    costs[medoids] = np.inf
    return costs


def swap_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance after each unit (row) replaces each medoid (column).

    A unit whose medoid leaves falls back on the newcomer or on its second nearest medoid; any
    other unit keeps its medoid unless the newcomer is nearer. So one pass prices all swaps.
    """
    to_medoids, units = d[medoids], np.arange(len(d))
    own = to_medoids.argmin(axis=0)
    nearest, to_medoids[own, units] = to_medoids[own, units], np.inf
    second, loses = to_medoids.min(axis=0), np.eye(len(medoids))[own]
    keeps, costs = 1 - loses, np.empty((len(d), len(medoids)))
    for rows, out in _blocks(d):
        costs[rows] = np.minimum(d[rows], second, out=out) @ loses
        costs[rows] += np.minimum(out, nearest, out=out) @ keeps
    costs[medoids] = np.inf
    return costs


def count_distinct(d: Floats, enough: int) -> int:
    """How many units are at a distance from one another, counting no further than `enough`."""
    uncovered, count = np.ones(len(d), dtype=bool), 0
    while count < enough and uncovered.any():
        uncovered &= d[uncovered.argmax()] > 0
        count += 1
    return count
