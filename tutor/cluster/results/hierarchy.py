"""What an agglomeration decided. Its steps and its tree are both read from this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.merges import Merges, cut_all
from tutor.cluster.linkages import LINKAGES, Linkage
from tutor.metrics.distances import Distances


@dataclass(frozen=True, repr=False, eq=False)
class Hierarchy:
    """n − 1 merges. `matrix_of` rebuilds the matrix of the clusters that a cut leaves."""

    distances: Distances
    linkage: str
    _merges: Merges
    matrix_of: Callable[[Ints], Floats]

    @property
    def units(self) -> pd.Index:
        """The unit names."""
        return self.distances.units

    @property
    def rule(self) -> Linkage:
        """The linkage's row update, and what its levels mean."""
        return LINKAGES[self.linkage]

    @property
    def headings(self) -> tuple[str, str]:
        """What the matrix holds, and what the new cluster's row does."""
        if self.rule.sums_vko:
            return "VKO increases", "VKO increases for the new cluster"
        if self.rule.geometric:
            return "Squared distances", "Squared distances from the new cluster"
        metric = self.distances.metric or "as given"
        entries = "Squared distances" if metric == "sqeuclidean" else f"Distances ({metric})"
        return entries, "Distances from the new cluster"

    @cached_property
    def table(self) -> pd.DataFrame | None:
        """The numbers whose Euclidean distances were merged, if they are known."""
        d = self.distances
        if d.table is None or not d.has_centres:
            return None
        return pd.DataFrame(d.values, d.units, d.table.columns)

    @cached_property
    def levels(self) -> Floats:
        """The level of each merge. For Ward, it is the total VKO after the merge."""
        entries = self._merges.distance[0]
        levels = np.cumsum(entries) if self.rule.sums_vko else entries.copy()
        levels.flags.writeable = False
        return levels

    @cached_property
    def pairs(self) -> Ints:
        """For each merge, the row of the first unit in each of the two clusters."""
        return np.column_stack([self._merges.first[0], self._merges.second[0]])

    @cached_property
    def inversions(self) -> list[int]:
        """The steps whose level is lower than the one before."""
        return (np.flatnonzero(tie_bound(self.levels[1:]) < self.levels[:-1]) + 1).tolist()

    def codes(self, k: int) -> Ints:
        """The cut into k clusters as an array of codes from 0."""
        return np.asarray(cut_all(self._merges, [k])[0, 0])
