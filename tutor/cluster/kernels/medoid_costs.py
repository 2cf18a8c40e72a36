"""The cost of every candidate for a medoid, in one pass over the matrix."""

from collections.abc import Iterator

import numpy as np

from tutor._common.progress import slices
from tutor._common.ties import TOLERANCE, tie_bound
from tutor._common.types import Floats, Ints
from tutor.metrics.distances import row_blocks

# With fewer units, keeping bounds takes longer than it saves.
_WORTH_BOUNDING = 400


def nearest_medoid(d: Floats, medoids: list[int]) -> Ints:
    """For each unit, the place in `medoids` of the nearest; of equally near ones, the first row."""
    by_row = np.argsort(medoids)
    to_medoids = d[np.sort(medoids)]
    codes: Ints = by_row[(to_medoids <= tie_bound(to_medoids.min(axis=0))).argmax(axis=0)]
    codes[medoids] = np.arange(len(medoids))
    return codes


def _blocks(d: Floats, units: Ints | None = None) -> Iterator[tuple[Floats, Floats]]:
    """All rows or those of some units, in blocks, each with scratch space that stays in cache."""
    size = row_blocks(len(d))[0].stop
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


def _two_nearest(d: Floats, medoids: list[int]) -> tuple[Floats, Floats, Floats]:
    """Each unit's distances to its two nearest medoids, and a row with 1 at its own medoid."""
    to_medoids, units = d[medoids], np.arange(len(d))
    own = to_medoids.argmin(axis=0)
    nearest, to_medoids[own, units] = to_medoids[own, units], np.inf
    return nearest, to_medoids.min(axis=0), np.eye(len(medoids))[own]


def _priced(d: Floats, nearest: Floats, second: Floats, loses: Floats, only: Ints | None) -> Floats:
    """One pass over the rows, or over `only` some, prices all their swaps.

    A unit whose medoid leaves falls back on the newcomer or on its second nearest medoid; any
    other unit keeps its medoid unless the newcomer is nearer.
    """
    keeps = 1 - loses
    costs = [
        np.minimum(rows, second, out=out) @ loses + np.minimum(out, nearest, out=out) @ keeps
        for rows, out in _blocks(d, only)
    ]
    return np.concatenate(costs)


def swap_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance after each unit (row) replaces each medoid (column)."""
    costs = _priced(d, *_two_nearest(d, medoids), only=None)
    costs[medoids] = np.inf
    return costs


class SwapCosts:
    """`swap_costs` for one step after another, with the medoids' columns in sorted order.

    A unit whose swaps cannot lower the cost may get only lower bounds, which saves reading its row.
    """

    def __init__(self, d: Floats) -> None:
        self._d, self._bounds, self._left = d, np.zeros((len(d), 1)), np.zeros((len(d), 1))

    def of(self, medoids: list[int]) -> Floats:
        if len(medoids) == 1 or len(self._d) < _WORTH_BOUNDING:
            return swap_costs(self._d, sorted(medoids))
        nearest, second, loses = _two_nearest(self._d, medoids)
        # Each unit's distance to the medoids that are left once one has gone. A swap's cost has
        # fallen by no more than these have, with a little to spare for rounding.
        left = np.where(loses, second[:, None], nearest[:, None])
        fall = ((self._left - left).clip(min=0) + TOLERANCE * self._left).sum(axis=0)
        self._bounds, self._left = self._bounds - fall, left
        hopeful = np.flatnonzero(self._bounds.min(axis=1) <= nearest.sum())
        only = hopeful if len(hopeful) < len(self._d) else None
        self._bounds[hopeful] = _priced(self._d, nearest, second, loses, only)
        costs: Floats = self._bounds.take(np.argsort(medoids), axis=1)
        costs[medoids] = np.inf
        return costs


def count_distinct(d: Floats, enough: int) -> int:
    """How many units are at a distance from one another, counting no further than `enough`."""
    uncovered, count = np.ones(len(d), dtype=bool), 0
    while count < enough and uncovered.any():
        uncovered &= d[uncovered.argmax()] > 0
        count += 1
    return count
