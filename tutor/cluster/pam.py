"""PAM, partitioning around medoids (Kaufman and Rousseeuw 1990): BUILD, then SWAP."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.notation import counted, joined, number
from tutor._common.printout import Arithmetic, Block, Grid, Printable, Sentence
from tutor._common.progress import progress
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import labelled
from tutor.cluster.results.partition import membership
from tutor.cluster.results.steps import Step, Steps
from tutor.metrics.distances import Distances, as_distances, row_blocks

_MOST_SHOWN = 7


def nearest_medoid(d: Floats, medoids: list[int]) -> Ints:
    """For each unit, the place in `medoids` of the nearest; of equally near ones, the first row."""
    by_row = np.argsort(medoids)
    codes = by_row[first_smallest(d[np.sort(medoids)].T)]
    codes[medoids] = np.arange(len(medoids))
    return codes


def build_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance to the nearest medoid if each unit were added to the medoids."""
    nearest = d[medoids].min(axis=0, initial=np.inf)
    ones = np.ones(len(d))
    costs = np.concatenate([np.minimum(d[rows], nearest) @ ones for rows in row_blocks(len(d))])
    costs[medoids] = np.inf
    return costs


def swap_costs(d: Floats, medoids: list[int]) -> Floats:
    """The total distance after each unit (row) replaces each medoid (column).

    A unit whose medoid leaves falls back on the newcomer or on its second nearest medoid; any
    other unit keeps its medoid unless the newcomer is nearer. So one pass prices all swaps.
    """
    to_medoids = np.vstack([d[medoids], np.full(len(d), np.inf)])
    loses = (to_medoids.argmin(axis=0)[:, None] == np.arange(len(medoids))).astype(float)
    keeps, (nearest, second) = 1 - loses, np.sort(to_medoids, axis=0)[:2].copy()
    costs = np.concatenate(
        [
            np.minimum(d[rows], nearest) @ keeps + np.minimum(d[rows], second) @ loses
            for rows in row_blocks(len(d))
        ]
    )
    costs[medoids] = np.inf
    return costs


def build(d: Floats, k: int) -> list[int]:
    """Add the medoid that lowers the total distance most, k times."""
    medoids: list[int] = []
    for _ in range(k):
        medoids.append(int(first_smallest(build_costs(d, medoids))))
    return medoids


def swaps(d: Floats, medoids: list[int]) -> Iterator[list[int]]:
    """The medoids as given, then after each best swap, until no swap helps."""
    while True:
        yield medoids
        costs, by_row = swap_costs(d, medoids), np.argsort(medoids)
        unit, place = divmod(int(first_smallest(costs[:, by_row].ravel())), len(medoids))
        if tie_bound(costs[unit, by_row[place]]) >= d[medoids].min(axis=0).sum():
            return
        medoids = medoids.copy()
        medoids[by_row[place]] = unit


def count_distinct(d: Floats, enough: int) -> int:
    """How many units are at a distance from one another, counting no further than `enough`."""
    uncovered, count = np.ones(len(d), dtype=bool), 0
    while count < enough and uncovered.any():
        uncovered &= d[uncovered.argmax()] > 0
        count += 1
    return count


@dataclass(frozen=True, repr=False, eq=False)
class MedoidStep(Step):
    """The medoids' rows before and after a step. A newcomer takes the place of the one it ousts."""

    distances: Distances
    rows_before: list[int]
    rows: list[int]

    @property
    def action(self) -> str:
        """Build, Swap or Stop."""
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

    def working(self) -> list[Block]:
        d, units, before = self.distances.matrix, self.distances.units, self.rows_before
        if self.action == "Build":
            costs, corner, columns = build_costs(d, before)[:, None], "", ["cost if added"]
        else:
            costs, corner, columns = (
                swap_costs(d, before),
                "in place of:",
                list(map(str, units[before])),
            )
        chosen = [row for row in self.rows if row not in before]
        ranked = np.argsort(costs.min(axis=1), kind="stable")[: len(d) - len(before)].tolist()
        rows = sorted(list(dict.fromkeys(chosen + ranked))[:_MOST_SHOWN])
        marked = [(rows.index(row), min(self.rows.index(row), len(columns) - 1)) for row in chosen]
        cells = [list(map(number, costs[row])) for row in rows]
        which = "each candidate" if len(rows) == len(ranked) else f"the best {len(rows)} candidates"
        terms = joined(d[self.rows].min(axis=0), write=number)
        return [
            Sentence(f"The cost with {which}:"),
            Grid(list(map(str, units[rows])), columns, cells, marked, corner=corner),
            Arithmetic([f"cost = {terms} = {number(self.cost)}"]),
        ]


@dataclass(frozen=True, repr=False, eq=False)
class Medoids(Printable):
    """The result of `pam`.

    >>> from tutor import datasets, distances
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

    def to_frame(self) -> pd.DataFrame:
        """Each unit's cluster and medoid."""
        return self.labels.to_frame().assign(medoid=pd.Index(self.medoids)[self.labels - 1])

    def blocks(self) -> list[Block]:
        title = f"PAM: {counted(len(self.medoids), 'cluster')}, cost {number(self.cost)}."
        medoids = f"Medoids: {joined(map(str, self.medoids), ', ', most=20)}."
        return [Sentence(title, strong=True), membership(self.labels), Sentence(medoids)]


def pam(d: Distances, k: int) -> Medoids:
    """Choose k units as medoids, so that the total distance to the nearest medoid is small.

    BUILD adds medoids greedily; SWAP then makes the best exchange of a medoid for another unit
    until none helps. Of equal candidates the first row wins. Any distance will do.

    >>> from tutor import distances
    >>> pam(distances([5, 7, 11, 17, 23, 24]), 2).cost
    13.0
    """
    d = as_distances(d, "tutor.pam(d, k)")
    k = checks.as_k(k, count_distinct(d.matrix, checks.as_count(k, "k")), "distinct units")
    built = build(d.matrix, k)
    states = [built[:size] for size in range(k)] + list(
        progress(swaps(d.matrix, built), "Swapping")
    )
    states.append(states[-1])
    return Medoids(d, Steps.of([MedoidStep(d, *pair) for pair in pairwise(states)]))
