"""The cost of every candidate for a medoid, in one pass over the matrix."""

from collections.abc import Iterator

import numpy as np

from tutor._common.progress import slices
from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints

_BYTES_IN_CACHE = 2**19


def nearest_medoid(d: Floats, medoids: list[int]) -> Ints:
    """For each unit, the place in `medoids` of the nearest; of equally near ones, the first row."""
    by_row = np.argsort(medoids)
    to_medoids = d[np.sort(medoids)]
    codes: Ints = by_row[(to_medoids <= tie_bound(to_medoids.min(axis=0))).argmax(axis=0)]
    codes[medoids] = np.arange(len(medoids))
    return codes


def _blocks(d: Floats, units: Ints | None = None) -> Iterator[tuple[Floats, Floats]]:
    """All rows or those of some units, in blocks, each with scratch space that stays in cache."""
    size = max(8, _BYTES_IN_CACHE // d[0].nbytes)
    scratch = np.empty_like(d[:size])
    for part in slices(len(d if units is None else units), size):
        out = scratch[: part.stop - part.start]
        yield d[part] if units is None else d.take(units[part], 0, out, "clip"), out


def build_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance to the nearest medoid if each unit were added to the medoids."""
    if not medoids:
        return np.asarray(d.sum(axis=0))
    nearest, ones = d[medoids].min(axis=0), np.ones(len(d))
    costs = np.concatenate([np.minimum(rows, nearest, out=out) @ ones for rows, out in _blocks(d)])
    costs[medoids] = np.inf
    return costs


def two_nearest(to_medoids: Floats) -> tuple[Floats, Floats, Floats]:
    """Each unit's distances to its two nearest medoids, and a row with 1 at its own medoid.

    `to_medoids` is shaped … × medoids × units, and is overwritten.
    """
    own, nearest = to_medoids.argmin(axis=-2), to_medoids.min(axis=-2)
    np.put_along_axis(to_medoids, own[..., None, :], np.inf, axis=-2)
    ones = np.eye(to_medoids.shape[-2], dtype=to_medoids.dtype)
    return nearest, to_medoids.min(axis=-2), ones.take(own, axis=0)


def prices_of(
    d: Floats, units: Ints | None, nearest: Floats, second: Floats, loses: Floats
) -> Floats:
    """One pass over the rows, or over those of some units, prices all their swaps.

    A unit whose medoid leaves falls back on the newcomer or on its second nearest medoid; any
    other unit keeps its medoid unless the newcomer is nearer.
    """
    keeps = 1 - loses
    costs = [
        np.minimum(rows, second, out=out) @ loses + np.minimum(out, nearest, out=out) @ keeps
        for rows, out in _blocks(d, units)
    ]
    return np.concatenate(costs)


def swap_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance after each unit (row) replaces each medoid (column)."""
    costs = prices_of(d, None, *two_nearest(d[medoids]))
    costs[medoids] = np.inf
    return costs


def count_distinct(d: Floats, enough: int) -> int:
    """How many units are at a distance from one another, counting no further than `enough`."""
    uncovered, count = np.ones(len(d), dtype=bool), 0
    while count < enough and uncovered.any():
        uncovered &= d[uncovered.argmax()] > 0
        count += 1
    return count
