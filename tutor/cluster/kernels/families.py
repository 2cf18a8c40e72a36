"""Families of partitions, each of which places only the first few units."""

from typing import NamedTuple, Self

import numpy as np

from tutor._common.progress import slices
from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints

_AT_ONCE = 2048


class Families(NamedTuple):
    """Each has its units' `codes`, its clusters' `sizes` and `means`, and its `vko` so far."""

    codes: Ints
    sizes: Floats
    means: Floats
    vko: Floats

    @classmethod
    def everything(cls, k: int, variables: int) -> Self:
        """The one family of all partitions: no unit is placed."""
        nobody = np.zeros((1, 0), dtype=np.intp)
        return cls(nobody, np.zeros((1, k)), np.zeros((1, k, variables)), np.zeros(1))

    @property
    def placed(self) -> int:
        return int(self.codes.shape[1])

    def with_unit(self, unit: Floats, vko_below: float) -> "Families":
        """Every way to place one more unit that keeps the VKO below the given one."""
        codes, sizes, means, vko = self
        gaps = unit - means
        totals = vko[:, None] + sizes / (sizes + 1) * np.einsum("pkm,pkm->pk", gaps, gaps)
        # Empty clusters are interchangeable, so only the first of them is tried.
        totals[:, 1:][sizes[:, :-1] == 0] = np.inf
        parent, cluster = np.nonzero(tie_bound(totals) < vko_below)
        child, sizes, means = np.arange(len(parent)), sizes[parent], means[parent]
        sizes[child, cluster] += 1
        means[child, cluster] += gaps[parent, cluster] / sizes[child, cluster, None]
        return Families(
            np.column_stack([codes[parent], cluster]), sizes, means, totals[parent, cluster]
        )

    def in_batches(self) -> list["Families"]:
        """The same families, in batches that keep the memory small. None if there are none."""
        return [
            Families._make(each[lot] for each in self) for lot in slices(len(self.vko), _AT_ONCE)
        ]
