"""Clusters known by their centres and sizes, and each one's cheapest partner under Ward's cost."""

from collections.abc import Callable, Iterator

import numpy as np

from tutor._common.progress import in_threads, progress, slices
from tutor._common.ties import SURELY_APART, SURELY_TIED, tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.merges import Merges, lowest_first
from tutor.cluster.kernels.rows import first_identical_row, single_precision_error

Cost = Callable[[Floats, Floats, Floats], Floats]

_ENTRIES_AT_ONCE, _ENTRIES_PER_THREAD = 2**17, 2**22


def _squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


class Centres:
    """Clusters in the order of their first units. Identical units are merged from the start.

    A centre is kept as its offset from the cluster's first unit, so that no digit of a small gap
    is lost beside large values.
    """

    def __init__(self, x: Floats, cost: Cost) -> None:
        self._x, self._cost, self.has_near_tie = x, cost, False
        twin = first_identical_row(x)
        self._first = np.flatnonzero(twin == np.arange(len(x)))
        copies = np.flatnonzero(twin != np.arange(len(x)))
        self._made = [(twin[copies], copies, np.zeros(len(copies)))]
        self._sizes = np.bincount(twin)[self._first].astype(float)
        self._offsets = np.zeros((len(self), x.shape[1]))
        self._origin = np.median(x[:: 1 + len(x) // 200], axis=0)  # Anywhere central will do.
        self._scale = float(np.abs(x - self._origin).max()) or 1.0
        self._rough = self._roughly(x[self._first])
        # −1 marks a cluster that has to look again, since it or its partner has merged.
        self._partner, self._lowest = np.full(len(self), -1), np.zeros(len(self))

    def __len__(self) -> int:
        return len(self._first)

    def rounds(self) -> Iterator[None]:
        """Yields until one cluster is left, and shows the percentage of merges made."""
        for clusters_left in progress(np.linspace(len(self), 1, 100).tolist(), "Merging"):
            while len(self) > clusters_left:
                yield

    def cheapest_partners(self) -> Ints:
        """For each cluster, the one that it costs least to merge with; of tied ones, the first.

        At least two clusters pick each other.
        """
        looking = np.flatnonzero(self._partner < 0)
        looking = looking[np.argsort(self._sizes[looking])]
        parts = [looking[part] for part in slices(len(looking), _ENTRIES_PER_THREAD // len(self))]
        in_threads(self._look, parts, "Comparing centres")
        # Near ties could make the picks go round in a circle; the cheapest pair ends that.
        partner = self._partner
        if not (partner[partner] == np.arange(len(self))).any():
            cheapest, self.has_near_tie = self._lowest.argmin(), True
            partner[partner[cheapest]] = cheapest
        return partner

    def merge(self, p: Ints, q: Ints) -> None:
        """Each cluster of p absorbs the later cluster beside it in q."""
        gaps, own, other = self._gaps(p, q), self._sizes[p], self._sizes[q]
        self._made.append((self._first[p], self._first[q], self._cost(own, other, _squares(gaps))))
        self._sizes[p] = own + other
        offsets = self._offsets.take(p, axis=0) + gaps * (other / (own + other))[:, None]
        self._offsets[p] = offsets
        self._rough[:, p] = self._roughly(self._x.take(self._first[p], axis=0), offsets)
        stays = np.ones(len(self), dtype=bool)
        stays[q] = False
        new_place = np.cumsum(stays) - 1
        new_place[p] = new_place[q] = -1
        self._partner = new_place[self._partner]
        self._partner[p] = -1
        kept = np.flatnonzero(stays)
        self._rough = self._rough.take(kept, axis=1)
        self._first, self._sizes = self._first[kept], self._sizes[kept]
        self._partner, self._lowest = self._partner[kept], self._lowest[kept]
        self._offsets = self._offsets.take(kept, axis=0)

    def merges_by_cost(self) -> Merges:
        """All merges from the cheapest up; tied ones in reading order."""
        merges = lowest_first(self._made)
        costs = np.sort(merges.distance[0])
        near = costs[1:] <= costs[:-1] * SURELY_APART
        unclear = near & (costs[1:] > costs[:-1] * SURELY_TIED)
        if ((unclear[1:] & near[:-1]) | (unclear[:-1] & near[1:])).any():
            self.has_near_tie = True
        return merges

    def _gaps(self, p: Ints, q: Ints) -> Floats:
        units = self._x.take(self._first[q], axis=0) - self._x.take(self._first[p], axis=0)
        return units + (self._offsets.take(q, axis=0) - self._offsets.take(p, axis=0))

    def _costs(self, p: Ints, q: Ints) -> Floats:
        return self._cost(self._sizes[p], self._sizes[q], _squares(self._gaps(p, q)))

    def _roughly(self, units: Floats, offsets: Floats | float = 0.0) -> np.ndarray:
        """Columns (c, |c|², 1) in single precision. The square is less its worst rounding error."""
        centres = (units - self._origin + offsets) / self._scale
        variables = centres.shape[1]
        columns = np.empty((variables + 2, len(centres)), np.float32)
        columns[:-2], columns[-1] = centres.T, 1
        columns[-2] = (1 - single_precision_error(variables)) * _squares(centres) - 1e-30
        return columns

    def _floors(self, looking: Ints) -> Iterator[tuple[slice, np.ndarray]]:
        """Lower bounds on the costs, in blocks: −2a·b + |b|² + |a|² is one matrix product.

        Each block overwrites the one before, since fresh memory is slow.
        """
        left = -2 * self._rough.T.take(looking, axis=0)
        left[:, -2], left[:, -1] = 1, self._rough[-2, looking]
        # Ward's cost is the squared gap over the sum of the inverse sizes.
        inverse = (1.000001 / self._sizes).astype(np.float32)
        own, weighted, weighted_for = inverse[looking], self._rough, None
        blocks = slices(len(looking), max(16, _ENTRIES_AT_ONCE // len(self)))
        scratch = np.empty((blocks[0].stop, len(self)), np.float32)
        for rows in blocks:
            floors = scratch[: rows.stop - rows.start]
            if (size := own[rows.start]) != own[rows.stop - 1]:
                np.matmul(left[rows], self._rough, out=floors)
                floors /= own[rows, None] + inverse
            else:
                if weighted_for != size:
                    weighted, weighted_for = self._rough / (size + inverse), size
                np.matmul(left[rows], weighted, out=floors)
            floors.put(np.arange(0, floors.size, len(self)) + looking[rows], np.inf)
            yield rows, floors

    def _look(self, looking: Ints) -> None:
        """The lowest bound usually names the partner. Exact costs say whether it has rivals."""
        best, runner_up = np.empty_like(looking), np.empty(len(looking))
        for rows, floors in self._floors(looking):
            best[rows], starts = floors.argmin(axis=1), np.arange(0, floors.size, len(self))
            floors.put(starts + best[rows], np.inf)
            runner_up[rows] = floors.take(starts + floors.argmin(axis=1))
        self._partner[looking], self._lowest[looking] = best, self._costs(looking, best)
        ceilings = self._lowest[looking] * SURELY_APART / self._scale / self._scale
        if (unsure := runner_up <= ceilings).any():
            self._decide(looking[unsure], ceilings[unsure])

    def _decide(self, looking: Ints, ceilings: Floats) -> None:
        """Compare the exact costs of all clusters whose bound is below the ceiling."""
        for rows, floors in self._floors(looking):
            row, q = np.nonzero(floors <= ceilings[rows, None])
            starts = np.flatnonzero(np.diff(row, prepend=-1))
            costs = self._costs(looking[rows][row], q)
            self._lowest[looking[rows]] = lowest = np.minimum.reduceat(costs, starts)
            tied = costs <= tie_bound(lowest)[row]
            self._partner[looking[rows]] = np.minimum.reduceat(np.where(tied, q, len(self)), starts)
            unclear = (costs > lowest[row] * SURELY_TIED) & (costs <= lowest[row] * SURELY_APART)
            if unclear.any():
                self.has_near_tie = True
