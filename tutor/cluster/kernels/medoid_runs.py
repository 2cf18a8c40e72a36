"""Runs of PAM's SWAP, one for each matrix of a stack, so that a search pays for the loop once."""

import numpy as np

from tutor._common.ties import TOLERANCE, first_smallest
from tutor._common.types import Bools, Floats, Ints
from tutor.cluster.kernels.medoid_costs import blocks, prices, swap_costs, two_nearest
from tutor.cluster.kernels.rows import single_precision_error

# With fewer units, keeping bounds takes longer than it saves.
_WORTH_BOUNDING = 400
# Single precision holds sums of numbers up to this, and loses those below its inverse.
_SINGLE_RANGE = 1e30


class MedoidRuns:
    """`medoids` has a row for each run. All else has one for each run that is still going."""

    def __init__(self, stack: Floats) -> None:
        self._stack = stack
        is_screened = stack.shape[1] < _WORTH_BOUNDING and stack.max() < _SINGLE_RANGE
        self._rough = stack.astype(np.float32) if is_screened else None

    def start(self, medoids: Ints) -> None:
        self.medoids, self._going = medoids, np.arange(len(medoids))
        self._bounded = [_Bounded(d) for d in self._stack if self._rough is None]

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
        in_order, each = np.sort(self.medoids[self._going]), np.arange(len(self._going))
        if self._rough is None:
            costs = np.array([self._bounded[run].costs(self.medoids[run]) for run in self._going])
        else:
            costs = self._screened(self._rough, in_order)
        unit, column = np.divmod(first_smallest(costs.reshape(len(each), -1)), in_order.shape[1])
        return unit, in_order[each, column], costs[each, unit, column]

    def swap(self, unit: Ints, medoid: Ints, where: Bools) -> None:
        """Each unit takes its medoid's place. The other runs stop."""
        self._going = going = self._going[where]
        self.medoids, old = self.medoids.copy(), self.medoids[going]
        self.medoids[going] = np.where(old == medoid[where, None], unit[where, None], old)

    def _screened(self, rough: np.ndarray, medoids: Ints) -> Floats:
        """`swap_costs` in single precision, and exactly where that leaves the next step open."""
        going, scratch = self._going, np.empty_like(rough[0])
        nearest, *_ = states = two_nearest(rough[going[:, None], medoids])
        each = zip(going, *states, strict=True)
        costs = np.array([prices(rough[run], scratch, *state) for run, *state in each], float)
        costs[np.arange(len(going))[:, None], medoids] = np.inf
        best, now = costs.min(axis=(1, 2)), nearest.sum(axis=1)
        error = single_precision_error(len(scratch)) * now + 1 / _SINGLE_RANGE
        close = costs < (best + error)[:, None, None]
        is_clear = (close.sum(axis=(1, 2)) == 1) & (best < now - error)
        for i in np.flatnonzero((best < now + error) & ~is_clear):
            d, units = self._stack[going[i]], close[i].any(axis=1)
            rows = d[units]
            costs[i, units] = prices(rows, rows, *two_nearest(d[medoids[i]]))
        return costs


class _Bounded:
    """Keeps a lower bound on each swap's cost, and reads only the rows that may lower the cost."""

    def __init__(self, d: Floats) -> None:
        self._d, self._bounds, self._left = d, np.zeros((len(d), 1)), np.zeros((len(d), 1))

    def costs(self, medoids: Ints) -> Floats:
        """`swap_costs` of the sorted medoids. A swap that cannot help may get only its bound."""
        if len(medoids) == 1:
            return swap_costs(self._d, medoids.tolist())
        nearest, second, loses = state = two_nearest(self._d[medoids])
        # Each unit's distance to the medoids that are left once one has gone. A swap's cost has
        # fallen by no more than these have, with a little to spare for rounding.
        left = np.where(loses, second[:, None], nearest[:, None])
        fall = ((self._left - left).clip(min=0) + TOLERANCE * self._left).sum(axis=0)
        self._bounds, self._left = self._bounds - fall, left
        hopeful = np.flatnonzero(self._bounds.min(axis=1) <= nearest.sum())
        read = blocks(self._d, hopeful if len(hopeful) < len(self._d) else None)
        self._bounds[hopeful] = np.concatenate([prices(*block, *state) for block in read])
        costs: Floats = self._bounds.take(np.argsort(medoids), axis=1)
        costs[medoids] = np.inf
        return costs
