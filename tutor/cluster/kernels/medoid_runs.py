"""Runs of PAM's SWAP, one for each matrix of a stack, so that a search pays for the loop once.

Swaps are priced roughly, in single precision, and then exactly where the choice is close.
"""

from functools import partial

import numpy as np

from tutor._common.ties import TOLERANCE, tie_bound
from tutor._common.types import Bools, Floats, Ints
from tutor.cluster.kernels.medoid_costs import prices_of, two_nearest

# With fewer units, keeping bounds takes longer than it saves. With more, a copy is too dear.
_WORTH_BOUNDING, _MOST_COPIED = 400, 5000
# Single precision holds sums of numbers up to this, and loses those below its inverse.
_SINGLE_RANGE = 1e30


def _error(d: Floats, total: Floats) -> Floats:
    """More than rounding and the rule for ties can put between two sums of a row's length."""
    share = 2 * (d.shape[-1] + 1) * np.finfo(d.dtype).eps + 2 * TOLERANCE
    return np.asarray(share * total + 1 / _SINGLE_RANGE)


class MedoidRuns:
    """`medoids` has a row for each run. All else has one for each run that is still going."""

    def __init__(self, stack: Floats) -> None:
        fits = stack.shape[1] <= _MOST_COPIED and stack.max() < _SINGLE_RANGE
        self._stack = stack
        self._rough: np.ndarray = stack.astype(np.float32) if fits else stack

    def start(self, medoids: Ints) -> None:
        self.medoids, self._going = medoids, np.arange(len(medoids))
        is_bounded = self._stack.shape[1] >= _WORTH_BOUNDING and medoids.shape[1] > 1
        self._prices = [
            _Bounded(d) if is_bounded else partial(prices_of, d, None) for d in self._rough
        ]

    def are_going(self) -> bool:
        return len(self._going) > 0

    def cost(self) -> Floats:
        """Each unit's distance to its nearest medoid, summed."""
        to_medoids = self._stack[self._going[:, None], self.medoids[self._going]]
        return np.asarray(to_medoids.min(axis=1).sum(axis=1))

    def best_swap(self) -> tuple[Ints, Ints, Floats]:
        """The unit, the medoid and the cost after their swap. Of equal swaps, the first rows win.

        The cost may be rough, where that changes no decision.
        """
        medoids, each = self.medoids[self._going], np.arange(len(self._going))
        costs = self._costs(medoids)
        tied = costs <= tie_bound(costs.min(axis=(1, 2), keepdims=True))
        unit = tied.reshape(len(each), -1).argmax(axis=1) // medoids.shape[1]
        place = np.where(tied[each, unit], medoids, np.inf).argmin(axis=1)
        return unit, medoids[each, place], costs[each, unit, place]

    def swap(self, unit: Ints, medoid: Ints, where: Bools) -> None:
        """Each unit takes its medoid's place."""
        going = self._going[where]
        self.medoids, old = self.medoids.copy(), self.medoids[going]
        self.medoids[going] = np.where(old == medoid[where, None], unit[where, None], old)

    def stop(self, where: Bools) -> None:
        self._going = self._going[~where]

    def _costs(self, medoids: Ints) -> Floats:
        """`swap_costs` for each run, but exact only where rough ones leave the next step open."""
        going = self._going
        nearest, *_ = states = two_nearest(self._rough[going[:, None], medoids])
        each = zip(going, *states, strict=True)
        costs = np.array([self._prices[run](*state) for run, *state in each], float)
        costs[np.arange(len(going))[:, None], medoids] = np.inf
        best, now = costs.min(axis=(1, 2)), nearest.sum(axis=1)
        error = _error(self._rough, now)
        close = costs < (best + error)[:, None, None]
        is_clear = (close.sum(axis=(1, 2)) == 1) & (best < now - error)
        for i in np.flatnonzero((best < now + error) & ~is_clear):
            d, units = self._stack[going[i]], np.flatnonzero(close[i].any(axis=1))
            costs[i, units] = prices_of(d, units, *two_nearest(d[medoids[i]]))
        return costs


class _Bounded:
    """Prices for one step after another. A swap that cannot help may get only a lower bound."""

    def __init__(self, d: Floats) -> None:
        self._d, self._bounds, self._left = d, np.zeros((len(d), 1)), np.zeros((len(d), 1))

    def __call__(self, nearest: Floats, second: Floats, loses: Floats) -> Floats:
        # Each unit's distance to the medoids that are left once one has gone. A swap's cost has
        # fallen by no more than these have.
        left = np.where(loses, second[:, None], nearest[:, None])
        fall = (self._left - left).clip(min=0).sum(axis=0) + _error(self._d, self._left.sum(axis=0))
        self._bounds, self._left = self._bounds - fall, left
        hopeful = np.flatnonzero(self._bounds.min(axis=1) <= nearest.sum())
        units = hopeful if len(hopeful) < len(self._d) else None
        self._bounds[hopeful] = prices_of(self._d, units, nearest, second, loses)
        return np.asarray(self._bounds)
