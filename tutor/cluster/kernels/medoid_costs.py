"""The cost of every candidate for a medoid, in one pass over the matrix."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor._common.progress import slices
from tutor._common.ties import TOLERANCE, tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.rows import single_precision_error
from tutor.metrics.distances import row_blocks

# With fewer units than these, each way to avoid exact prices takes longer than it saves.
_WORTH_SCREENING = 150
_WORTH_BOUNDING = 400
# Single precision holds sums of numbers up to this, and loses those below its inverse.
_SINGLE_RANGE = 1e30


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


def _prices(rows: Floats, out: Floats, nearest: Floats, second: Floats, loses: Floats) -> Floats:
    """One pass over some units' rows prices all their swaps.

    A unit whose medoid leaves falls back on the newcomer or on its second nearest medoid; any
    other unit keeps its medoid unless the newcomer is nearer.
    """
    of_those_who_lose = np.minimum(rows, second, out=out) @ loses
    return np.asarray(of_those_who_lose + np.minimum(out, nearest, out=out) @ (1 - loses))


def swap_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance after each unit (row) replaces each medoid (column)."""
    state = _two_nearest(d, medoids)
    costs = np.concatenate([_prices(*block, *state) for block in _blocks(d)])
    costs[medoids] = np.inf
    return costs


def swap_pricer(d: Floats) -> Callable[[list[int]], Floats]:
    """`swap_costs` for one step after another, with the medoids' columns in sorted order.

    A swap that cannot be the next one may get only a rough cost.
    """
    if len(d) < _WORTH_SCREENING:
        return lambda medoids: swap_costs(d, sorted(medoids))
    return _Screened(d) if len(d) < _WORTH_BOUNDING and d.max() < _SINGLE_RANGE else _Bounded(d)


def _single(values: Floats) -> NDArray[Any]:
    return values.astype(np.float32)


class _Screened:
    """Prices in single precision, and then exactly for the swaps that are close to the best."""

    def __init__(self, d: Floats) -> None:
        self._d, self._rough = d, _single(d)
        self._scratch = np.empty_like(self._rough)

    def __call__(self, medoids: list[int]) -> Floats:
        state = _two_nearest(self._d, sorted(medoids))
        costs = _prices(self._rough, self._scratch, *map(_single, state)).astype(float)
        costs[medoids] = np.inf
        error = single_precision_error(len(costs)) * costs.min() + 1 / _SINGLE_RANGE
        close = np.flatnonzero((costs < costs.min() + error).any(axis=1))
        rows = self._d[close]
        costs[close] = _prices(rows, np.empty_like(rows), *state)
        return costs


class _Bounded:
    """Keeps a lower bound on each swap's cost, and reads only the rows that may lower the cost."""

    def __init__(self, d: Floats) -> None:
        self._d, self._bounds, self._left = d, np.zeros((len(d), 1)), np.zeros((len(d), 1))

    def __call__(self, medoids: list[int]) -> Floats:
        if len(medoids) == 1:
            return swap_costs(self._d, medoids)
        nearest, second, loses = state = _two_nearest(self._d, medoids)
        # Each unit's distance to the medoids that are left once one has gone. A swap's cost has
        # fallen by no more than these have, with a little to spare for rounding.
        left = np.where(loses, second[:, None], nearest[:, None])
        fall = ((self._left - left).clip(min=0) + TOLERANCE * self._left).sum(axis=0)
        self._bounds, self._left = self._bounds - fall, left
        hopeful = np.flatnonzero(self._bounds.min(axis=1) <= nearest.sum())
        blocks = _blocks(self._d, hopeful if len(hopeful) < len(self._d) else None)
        self._bounds[hopeful] = np.concatenate([_prices(*block, *state) for block in blocks])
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
