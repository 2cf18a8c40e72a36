"""The steps of k-means, of relocation and of the exact search, and how they are written."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor._common.notation import cluster_name, counted, joined, number, operand
from tutor._common.printout import Arithmetic, Block, Grid, Sentence
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import labelled, vko_terms
from tutor.cluster.results.steps import Step

_MOST_SHOWN = 8


@dataclass(frozen=True, repr=False, eq=False)
class LeaderStep(Step):
    """The leaders' `positions` and the units' `codes` after a step; code −1 is no cluster yet."""

    action: ClassVar[str]
    table: pd.DataFrame
    positions: Floats
    codes: Ints
    codes_before: Ints

    @property
    def labels(self) -> pd.Series:
        """Each unit's cluster, from 1; 0 for a unit that has none yet."""
        return labelled(self.codes, self.table.index)

    @property
    def centers(self) -> pd.DataFrame:
        """The leaders, one row each."""
        clusters = pd.RangeIndex(1, len(self.positions) + 1, name="cluster")
        return pd.DataFrame(self.positions, clusters, self.table.columns)

    @property
    def moved(self) -> Ints:
        """The rows of the units that left one cluster for another."""
        return np.flatnonzero((self.codes != self.codes_before) & (self.codes_before >= 0))

    @property
    def changed(self) -> list[object]:
        """Those units' names."""
        return self.table.index[self.moved].tolist()

    @property
    def vko(self) -> float:
        """The sum of squared distances to the leaders: the VKO, once the leaders are the means."""
        placed = self.codes >= 0
        gaps = self.table.to_numpy()[placed] - self.positions[self.codes[placed]]
        return float((gaps**2).sum()) if placed.any() else np.nan

    def renumbered(self, order: Ints) -> Self:
        """The same step, with the leader `order[i]` as cluster i + 1."""
        new = np.append(np.argsort(order), -1)
        return replace(
            self,
            positions=self.positions[order],
            codes=new[self.codes],
            codes_before=new[self.codes_before],
        )

    def working(self) -> list[Block]:
        return [Grid.of(self.centers, most=12)]


class Start(LeaderStep):
    """The leaders, or the partition, that a run begins with."""

    action = "Start"

    @property
    def sentence(self) -> str:
        if np.isnan(self.vko):
            return f"Start with {counted(len(self.positions), 'leader')}."
        return f"Start with {counted(len(self.positions), 'cluster')} and VKO {number(self.vko)}."


@dataclass(frozen=True, repr=False, eq=False)
class Assign(LeaderStep):
    """Every unit joins its nearest leader, except those in `refilled`, sent to empty clusters."""

    action = "Assign units"
    refilled: Ints

    @property
    def sentence(self) -> str:
        if (self.codes == self.codes_before).all():
            return f"No unit changes cluster, so k-means stops. VKO is {number(self.vko)}."
        words = "Each unit joins its nearest leader."
        if 0 < len(self.moved) <= 3:
            words += f" Changing cluster: {', '.join(map(str, self.changed))}."
        elif len(self.moved):
            words += f" {counted(len(self.moved), 'unit')} change cluster."
        for row in self.refilled:
            words += (
                f" Cluster {self.codes[row] + 1} would be empty, so it takes "
                f"{self.table.index[row]}, the unit farthest from its own cluster's mean."
            )
        return words

    def working(self) -> list[Block]:
        others = np.setdiff1d(np.arange(len(self.codes)), self.moved)
        rows = np.sort(np.concatenate([self.moved, others])[:_MOST_SHOWN])
        squares = cdist(self.table.to_numpy()[rows], self.positions, "sqeuclidean")
        caption = "Squared distances to the leaders:"
        if len(rows) < len(self.codes):
            caption = (
                f"Squared distances to the leaders, for {len(rows)} of {len(self.codes)} units:"
            )
        grid = Grid(
            list(map(str, self.table.index[rows])),
            [f"leader {leader + 1}" for leader in range(len(self.positions))],
            [list(map(number, row)) for row in squares],
            marked=list(enumerate(self.codes[rows].tolist())),
            marked_rows=np.flatnonzero(np.isin(rows, self.moved)).tolist(),
        )
        return [Sentence(caption), grid]


class Move(LeaderStep):
    """Every leader moves to the mean of its units."""

    action = "Move leaders"

    @property
    def sentence(self) -> str:
        return f"Each leader moves to the mean of its units. VKO is {number(self.vko)}."

    def working(self) -> list[Block]:
        if self.positions.size > _MOST_SHOWN:
            return super().working()
        lines = []
        for leader, means in enumerate(self.positions):
            members = self.table.to_numpy()[self.codes == leader]
            for variable, values, mean in zip(self.table.columns, members.T, means, strict=True):
                total = f"({joined(values, most=5, write=operand)})/{len(values)}"
                lines.append(f"leader {leader + 1}, {variable}: {total} = {number(mean)}")
        return [Arithmetic(lines)]


@dataclass(frozen=True, repr=False, eq=False)
class Relocation(LeaderStep):
    """One unit moves. `squares` are its squared distances to the old and the new centre, before."""

    action = "Relocate a unit"
    squares: tuple[float, float]

    @property
    def sentence(self) -> str:
        # Clusters are named by their units, since a move can change their numbers.
        unit, stays = self.moved[0], self.codes == self.codes_before
        source, target = (
            cluster_name(self.table.index[stays & (self.codes == code)].tolist())
            for code in (self.codes_before[unit], self.codes[unit])
        )
        move = f"{self.changed[0]} leaves {source} and joins {target}"
        return f"{move}. VKO falls to {number(self.vko)}."

    def working(self) -> list[Block]:
        sizes, (own, other) = np.bincount(self.codes_before), self.squares
        p, q = sizes[self.codes_before[self.moved[0]]], sizes[self.codes[self.moved[0]]]
        saved, cost = p / (p - 1) * own, q / (q + 1) * other
        lines = [
            f"leaving saves {p}/{p - 1} × {number(own)} = {number(saved)}",
            f"joining costs {q}/{q + 1} × {number(other)} = {number(cost)}",
            f"VKO falls by {number(saved)} − {number(cost)} = {number(saved - cost)}",
        ]
        return [Arithmetic(lines)]


@dataclass(frozen=True, repr=False, eq=False)
class Bound(LeaderStep):
    """The exact search has solved the problem for the units placed so far."""

    action = "Add a unit"
    examined: int

    @property
    def sentence(self) -> str:
        added = self.table.index[(self.codes >= 0) & (self.codes_before < 0)]
        return (
            f"With {joined(map(str, added), ', ')} added, no partition of these "
            f"{np.count_nonzero(self.codes >= 0)} units has a VKO below {number(self.vko)} "
            f"({counted(self.examined, 'partial partition')} examined at this stage)."
        )

    def working(self) -> list[Block]:
        placed = self.codes >= 0
        return [Arithmetic(vko_terms(self.table[placed], self.codes[placed]))]
