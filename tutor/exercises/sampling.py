"""Samples of a table's rows on which every sound calculation gives the same answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, islice

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor import InputError, Partition, Tree, agglomerate, distances, kmeans, normalize
from tutor._common.types import Floats
from tutor.cluster.kmeans import best_of_starts
from tutor.cluster.results.leader_steps import Assign
from tutor.exercises.draw import Draw
from tutor.indices import silhouette

FEWEST_UNITS = 16
TRIED_K = range(2, 6)
# Costs and distances count as tied unless one is this many times the other.
_CLEAR = 1.001
# 1,000 random starts all miss this share of the best starts once in 600 million times.
_SHARE_OF_BEST_STARTS = 0.02
# A difference of standardised means that shows in a picture.
_VISIBLE = 0.25
# A table is accepted if so many of so many samples are fair.
_FAIR_ENOUGH, _TRIALS = 6, 150


def sample_size(table: pd.DataFrame) -> int:
    """Few enough to enter by hand, and at least 1,820 different samples."""
    return min(16, len(table) - 4)


def _clearly_least(values: Floats) -> bool:
    """Whether each row has one smallest value."""
    ordered = np.sort(values)
    return bool((ordered[..., 0] * _CLEAR + 1e-9 < ordered[..., 1]).all())


@dataclass(frozen=True, eq=False)
class Clustering:
    """The results on a table after `prepare`. Each is computed once, for all who share them."""

    table: pd.DataFrame
    prepare: Callable[[pd.DataFrame], pd.DataFrame] = field(default=normalize, kw_only=True)

    @cached_property
    def z(self) -> pd.DataFrame:
        return self.prepare(self.table)

    @cached_property
    def tree(self) -> Tree:
        return agglomerate(distances(self.z, "sqeuclidean"), "ward")

    @cached_property
    def silhouettes(self) -> pd.Series:
        d = distances(self.z)
        return pd.Series({k: silhouette(d, self.tree.cut(k)) for k in TRIED_K})

    @cached_property
    def best_kmeans(self) -> Callable[[int], Partition]:
        return cache(lambda k: kmeans(self.z, k, starts=1000))


@dataclass(frozen=True, eq=False)
class Rows(Clustering):
    """One student's rows, and the number of clusters that the questions ask for."""

    k: int

    @classmethod
    def drawn(cls, whole: pd.DataFrame, draw: Draw) -> "Rows":
        places = sorted(draw.sample(range(len(whole)), sample_size(whole)))
        return cls(whole.iloc[places], draw.integer(3, 4))

    def _ward_is_unique(self) -> bool:
        """A tie is harmless between two separate pairs, unless a cut falls between their merges."""
        x, n = self.z.to_numpy(), len(self.z)
        centres, sizes, alive = x.copy(), np.ones(n), np.ones(n, bool)
        for left, (a, b) in zip(range(n, 2, -1), self.tree.pairs, strict=False):
            costs = cdist(centres, centres, "sqeuclidean") / np.add.outer(1 / sizes, 1 / sizes)
            rivals = np.triu(np.outer(alive, alive), 1)
            if left > TRIED_K[-1] + 1:
                rivals &= np.logical_or.outer(*[np.isin(range(n), (a, b))] * 2)
            if not _clearly_least(costs[rivals]):
                return False
            centres[a] = np.average(centres[[a, b]], axis=0, weights=sizes[[a, b]])
            sizes[a], alive[b] = sizes[a] + sizes[b], False
        return True

    @cached_property
    def _every_start(self) -> dict[tuple[int, ...], float]:
        """The VKO at which k-means stops, for every choice of k units as leaders."""
        x, starts = self.z.to_numpy(), list(combinations(range(len(self.z)), self.k))
        vkos = best_of_starts(x[None], [x[np.array(starts)][None]])[2][0]
        return dict(zip(starts, vkos, strict=True))

    @cached_property
    def best_results(self) -> list[float]:
        """Each VKO that the best of 1,000 random starts can be, from the lowest. Often only one."""
        vkos = np.sort(list(self._every_start.values()))
        likely = vkos[: 1 + int(_SHARE_OF_BEST_STARTS * len(vkos))]
        return list(likely[np.diff(likely, prepend=-1) > 1e-9])

    @cached_property
    def poor_start(self) -> list[str]:
        """Leaders from which k-means meets no tie and stops well short of the best, if any do."""
        best, draw = self.best_results[-1], Draw(*self.z.index)
        poor = [start for start, vko in self._every_start.items() if vko > 1.03 * best + 0.03]
        for start in draw.sample(poor, min(20, len(poor))):
            names = list(self.z.index[list(start)])
            steps = [s for s in kmeans(self.z, self.k, start=names).steps if isinstance(s, Assign)]
            choices = [cdist(self.z, step.positions, "sqeuclidean") for step in steps]
            if _clearly_least(np.array(choices)) and not any(step.refilled.size for step in steps):
                return names
        return []

    def telling_variables(self) -> list[str]:
        """Those in which one cluster is visibly the highest."""
        means = self.z.groupby(self.tree.cut(self.k)).mean()
        return [name for name in means.columns if np.ptp(means[name].nlargest(2)) > _VISIBLE]

    def units_with_a_nearest(self) -> list[str]:
        """Those with one nearest unit by the raw values, and one by the standardised."""
        raw, scaled = (cdist(x, x, "sqeuclidean") for x in (self.table, self.z))
        return [
            name
            for row, name in enumerate(self.table.index)
            if _clearly_least(np.delete([raw[row] / raw.max(), scaled[row]], row, axis=1))
        ]

    def is_fair(self) -> bool:
        """The cheaper conditions come first."""
        return bool(
            (np.ptp(self.table.to_numpy(), axis=0) > 0).all()
            and self._ward_is_unique()
            and len(self.telling_variables()) >= 2
            and np.ptp(self.silhouettes.nlargest(2)) > 0.01
            and self.units_with_a_nearest()
            and self.poor_start
        )


def fair_rows(whole: pd.DataFrame, draw: Draw) -> Rows:
    return draw.until(lambda: Rows.drawn(whole, draw), Rows.is_fair)


def check_can_be_sampled(whole: pd.DataFrame) -> None:
    """Refuse a table now, and not when one student's draws all fail."""
    draw = Draw("trial")
    fair = filter(Rows.is_fair, (Rows.drawn(whole, draw) for _ in range(_TRIALS)))
    if len(list(islice(fair, _FAIR_ENOUGH))) == _FAIR_ENOUGH:
        return
    alike = whole.apply(lambda column: column.value_counts().iloc[0])
    if alike.max() > 0.9 * len(whole):
        raise InputError(
            f"The column '{alike.idxmax()}' has one value in {alike.max()} of {len(whole)} rows, "
            "so in many samples it would not vary. Leave it out."
        )
    raise InputError(
        "Nearly every sample of its rows has ties or near ties, so two right calculations could "
        "give different answers. That happens with scores of a few values, and with repeated "
        "rows. Add variables that are measured more finely, or choose another table."
    )
