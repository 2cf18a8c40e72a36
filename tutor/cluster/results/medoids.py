"""The result of PAM, and its steps."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from tutor._common.errors import InputError
from tutor._common.notation import added, counted, joined, number
from tutor._common.printout import Arithmetic, Block, Grid, Printable, Sentence
from tutor._common.ties import first_smallest
from tutor._common.types import Ints, TableLike
from tutor.cluster.kernels.medoid_costs import build_costs, nearest_medoid, swap_costs
from tutor.cluster.labels import labelled
from tutor.cluster.results.partition import as_units_like, membership
from tutor.cluster.results.steps import Step, Steps
from tutor.metrics.catalogue import METRICS
from tutor.metrics.distances import Distances

_MOST_SHOWN = 7


@dataclass(frozen=True, repr=False, eq=False)
class MedoidStep(Step):
    """The medoids' rows before and after a step. A newcomer takes the place of the one it ousts."""

    distances: Distances
    rows_before: list[int]
    rows: list[int]

    @property
    def action(self) -> Literal["Build", "Swap", "Stop"]:
        """What kind of step this is."""
        if len(self.rows) > len(self.rows_before):
            return "Build"
        return "Stop" if self.rows == self.rows_before else "Swap"

    @property
    def codes(self) -> Ints:
        """For each unit, the place of its medoid in `rows`."""
        return nearest_medoid(self.distances.matrix, self.rows)

    @property
    def labels(self) -> pd.Series:
        """Each unit's cluster, numbered from 1 in order of first appearance."""
        return labelled(pd.factorize(self.codes)[0], self.distances.units)

    @property
    def medoids(self) -> list[object]:
        """The medoids' names, in the order of the cluster numbers."""
        return self.distances.units[np.array(self.rows)[pd.unique(self.codes)]].tolist()

    @property
    def cost(self) -> float:
        """The total distance from the units to their medoids."""
        return float(self.distances.matrix[self.rows].min(axis=0).sum())

    @property
    def sentence(self) -> str:
        units, cost = self.distances.units, number(self.cost)
        if self.action == "Stop":
            return f"No swap lowers the cost of {cost}, so PAM stops."
        (new,) = set(self.rows) - set(self.rows_before)
        if self.action == "Build":
            return f"BUILD: {units[new]} becomes medoid {len(self.rows)}. The cost is {cost}."
        old = self.rows_before[self.rows.index(new)]
        return f"SWAP: {units[new]} replaces {units[old]}. The cost falls to {cost}."

    def working(self, most: int = _MOST_SHOWN) -> list[Block]:
        d, units, before = self.distances.matrix, self.distances.units, self.rows_before
        if self.action == "Build":
            costs, corner, columns = build_costs(d, before)[:, None], "", ["cost if added"]
        else:
            costs = swap_costs(d, before)
            corner = "in place of:"
            columns = list(map(str, units[before]))
        chosen = [row for row in self.rows if row not in before]
        ranked = np.argsort(costs.min(axis=1), kind="stable")[: len(d) - len(before)].tolist()
        rows = sorted(list(dict.fromkeys(chosen + ranked))[:most])
        marked = [(rows.index(row), min(self.rows.index(row), len(columns) - 1)) for row in chosen]
        cells = [list(map(number, costs[row])) for row in rows]
        heading = "The cost with each candidate:"
        if len(rows) < len(ranked):
            heading = f"The cost with the best {len(rows)} candidates:"
        return [
            Sentence(heading),
            Grid(list(map(str, units[rows])), columns, cells, marked, corner=corner),
            Arithmetic([f"cost = {added(d[self.rows].min(axis=0))}"]),
        ]


@dataclass(frozen=True, repr=False, eq=False)
class Medoids(Printable):
    """The result of `pam`.

    >>> from tutor import datasets, distances, pam
    >>> pam(distances(datasets.abcd(), "manhattan"), 2).medoids
    ['B', 'C']
    """

    distances: Distances
    steps: Steps[MedoidStep]

    @property
    def labels(self) -> pd.Series:
        """Each unit's cluster, numbered from 1 in order of first appearance."""
        return self.steps[-1].labels

    @property
    def medoids(self) -> list[object]:
        """The name of each cluster's medoid."""
        return self.steps[-1].medoids

    @property
    def cost(self) -> float:
        """The total distance from the units to their medoids."""
        return self.steps[-1].cost

    def predict(self, new: TableLike) -> pd.Series:
        """For each new unit, the cluster with the nearest medoid."""
        table, metric = self.distances.table, METRICS.get(str(self.distances.metric))
        if table is None or metric is None or not metric.has_means or metric.takes_weights:
            raise InputError(
                "These distances cannot be extended to new units. Add the units to the table, "
                "and run tutor.pam again."
            )
        units = as_units_like(new, table)
        both = np.vstack([table.loc[pd.Index(self.medoids)], units]).astype(np.float64)
        k = len(self.medoids)
        to_units = metric.rows(both, np.empty(0))(slice(k))[:, k:]
        return labelled(first_smallest(to_units.T), units.index)

    def to_frame(self) -> pd.DataFrame:
        """Each unit's cluster and medoid."""
        return self.labels.to_frame().assign(medoid=pd.Index(self.medoids)[self.labels - 1])

    def blocks(self) -> list[Block]:
        title = f"PAM: {counted(len(self.medoids), 'cluster')}, cost {number(self.cost)}."
        medoids = f"Medoids: {joined(map(str, self.medoids), ', ', most=20)}."
        return [Sentence(title, strong=True), membership(self.labels), Sentence(medoids)]
