"""The steps of k-means, of relocation and of the exact search, and how they are written."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from tutor._common.notation import (
    cluster_name,
    counted,
    denoised,
    equation,
    joined,
    number,
    operand,
)
from tutor._common.printout import Arithmetic, Block, Grid, Sentence
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import labelled, vko_terms
from tutor.cluster.results.steps import Step

_MOST_SHOWN = 8


def written_mean(values: Floats) -> str:
    """(1 + 2)/2 = 1.5"""

    def write(digits: int) -> str:
        return f"({joined(values, most=5, write=lambda x: operand(x, digits))})/{len(values)}"

    return equation(write, lambda x: denoised(x.mean(), x), values)


def written_share(size: int, by: int, square: float) -> str:
    """What a unit adds to the VKO of a cluster that it leaves (by −1) or joins (by +1)."""
    return equation(
        lambda digits: f"{size}/{size + by} × {number(square, digits)}",
        lambda x: size / (size + by) * x,
        square,
    )


def written_difference(a: float, b: float) -> str:
    """5 − 2 = 3"""
    return equation(
        lambda digits: f"{number(a, digits)} − {number(b, digits)}",
        lambda x: denoised(x[0] - x[1], x),
        [a, b],
    )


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

    def squares_to_leaders(self, rows: Ints) -> Floats:
        """The squared distance from each of these units to each leader."""
        x = self.table.to_numpy()
        return np.asarray((denoised(x[rows, None] - self.positions, x) ** 2).sum(axis=2))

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
        centers = self.centers.copy()
        centers[:] = denoised(self.positions, self.table.to_numpy())
        return [Grid.of(centers, most=12)]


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

    def working(self, most: int = _MOST_SHOWN) -> list[Block]:
        others = np.setdiff1d(np.arange(len(self.codes)), self.moved)
        rows = np.sort(np.concatenate([self.moved, others])[:most])
        squares = self.squares_to_leaders(rows)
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
        x = self.table.to_numpy()
        lines = [
            f"leader {leader + 1}, {variable}: {written_mean(values)}"
            for leader in range(len(self.positions))
            for variable, values in zip(
                self.table.columns, denoised(x, x)[self.codes == leader].T, strict=True
            )
        ]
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
        lines = [
            f"leaving saves {written_share(p, -1, own)}",
            f"joining costs {written_share(q, 1, other)}",
            f"VKO falls by {written_difference(p / (p - 1) * own, q / (q + 1) * other)}",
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
