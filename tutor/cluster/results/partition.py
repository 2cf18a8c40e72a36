"""The result that k-means, relocation and the exact search share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import counted, joined, number
from tutor._common.printout import Block, Grid, Printable, Sentence
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster.labels import cluster_means, labelled, squared_deviations
from tutor.cluster.results.leader_steps import LeaderStep
from tutor.cluster.results.steps import Steps

_FAR = 10


def membership(labels: pd.Series) -> Grid:
    """Each cluster's size and its first few units."""
    groups = labels.groupby(labels).groups
    cells = [(len(units), joined(map(str, units), ", ", most=6)) for units in groups.values()]
    return Grid.of(pd.DataFrame(cells, pd.Index(groups, name="cluster"), ["size", "units"]))


def as_units_like(new: TableLike, table: pd.DataFrame) -> pd.DataFrame:
    """New units with the table's variables. Raw values beside a standardised table are refused."""
    units, x = checks.as_cells(checks.as_new_units(new, table.columns)), table.to_numpy(np.float64)
    standardised = np.allclose(x.mean(axis=0), 0) and np.allclose(x.std(axis=0, ddof=1), 1)
    if standardised and (units.abs().max(axis=1) > _FAR * np.abs(x).max()).all():
        raise InputError(
            "The clusters were found on standardised values, and the new units lie far outside "
            "them. Standardise them alike: tutor.normalize(new, like=table), with the same log=."
        )
    return units


@dataclass(frozen=True, repr=False, eq=False)
class Partition(Printable):
    """Clusters around their means, from `kmeans`, `relocate` or `optimal_partition`.

    Attributes
    ----------
    start_vkos
        The VKO that each start ended with.

    Examples
    --------
    >>> from tutor import datasets, kmeans
    >>> fit = kmeans(datasets.abcd(), 2)
    >>> fit.labels.tolist(), fit.vko, fit.starts
    ([1, 1, 2, 2], 2.5, 1000)
    """

    method: str
    table: pd.DataFrame
    _codes: Ints
    _replay: Callable[[], Steps[LeaderStep]]
    start_vkos: Floats

    @property
    def labels(self) -> pd.Series:
        """Each unit's cluster, numbered from 1 in order of first appearance."""
        return labelled(pd.factorize(self._codes)[0], self.table.index)

    @property
    def centers(self) -> pd.DataFrame:
        """The clusters' means, one row each."""
        means = cluster_means(self.table.to_numpy(), pd.factorize(self._codes)[0])
        return pd.DataFrame(
            means, pd.RangeIndex(1, len(means) + 1, name="cluster"), self.table.columns
        )

    @cached_property
    def vko(self) -> float:
        """The within-cluster sum of squared deviations."""
        return float(squared_deviations(self.table.to_numpy(), self._codes).sum())

    @cached_property
    def history(self) -> Steps[LeaderStep]:
        """The winning run, with its leaders numbered as they were at the start."""
        return self._replay()

    @property
    def steps(self) -> Steps[LeaderStep]:
        """The winning run, with the cluster numbers of `labels`."""
        history, order = self.history, pd.unique(self._codes)
        return Steps(len(history), lambda i: history[i].renumbered(order))

    @property
    def starts(self) -> int:
        """How many starts ran."""
        return len(self.start_vkos)

    @property
    def reached_best(self) -> int:
        """How many of them ended with the lowest VKO."""
        return int(np.count_nonzero(self.start_vkos <= tie_bound(self.start_vkos.min())))

    def predict(self, new: TableLike) -> pd.Series:
        """For each new unit, the cluster with the nearest centre.

        >>> from tutor import datasets, kmeans, normalize
        >>> fit = kmeans(normalize(datasets.abcd()), 2)
        >>> fit.predict(normalize({"X": 4, "Y": 3}, like=datasets.abcd())).tolist()
        [2]
        """
        units = as_units_like(new, self.table)
        return labelled(first_smallest(cdist(units, self.centers, "sqeuclidean")), units.index)

    def to_frame(self) -> pd.DataFrame:
        """The labels as a one-column table."""
        return self.labels.to_frame()

    def blocks(self) -> list[Block]:
        title = f"{self.method}: {counted(len(self.centers), 'cluster')}, VKO {number(self.vko)}."
        if self.starts > 1:
            title += f" {self.reached_best} of {counted(self.starts, 'start')} reached it."
        return [Sentence(title, strong=True), membership(self.labels)]
