"""One merge of an agglomeration, and how it is written on the blackboard."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from tutor._common.notation import cluster_name, counted, equation, joined, number, operand
from tutor._common.printout import Arithmetic, Block, Grid, Sentence
from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import vko_terms
from tutor.cluster.results.hierarchy import Hierarchy
from tutor.cluster.results.steps import Step
from tutor.metrics.distances import triangle

Cluster = tuple[Hashable, ...]
_MOST_SHOWN = 7


class Candidate(NamedTuple):
    """A pair that could merge: its places in the matrix, and its entry there."""

    row: int
    column: int
    value: float


@dataclass(frozen=True, repr=False, eq=False)
class Merge(Step):
    """The merge with this `index` (from 0). Its matrices are rebuilt when they are asked for.

    For Ward's method, a matrix entry is the increase in VKO that merging the pair would cause.
    """

    tree: Hierarchy
    index: int

    @cached_property
    def codes(self) -> Ints:
        """Each unit's place in the matrix before the merge."""
        return self.tree.codes(len(self.tree.units) - self.index)

    @property
    def places(self) -> tuple[int, int]:
        """The two merging clusters' places in that matrix. The new cluster takes the first."""
        first, second = self.tree.pairs[self.index]
        return int(self.codes[first]), int(self.codes[second])

    def cluster(self, *places: int) -> Cluster:
        """The units at these places of the matrix."""
        return tuple(self.tree.units[np.isin(self.codes, places)].tolist())

    def name(self, *places: int) -> str:
        """The written name of the cluster made of these places."""
        return cluster_name(self.cluster(*places))

    @property
    def first(self) -> Cluster:
        """The units of the first merging cluster."""
        return self.cluster(self.places[0])

    @property
    def second(self) -> Cluster:
        """The units of the second merging cluster."""
        return self.cluster(self.places[1])

    @property
    def members(self) -> Cluster:
        """The units of the new cluster."""
        return self.cluster(*self.places)

    @property
    def level(self) -> float:
        """The pair's distance; for Ward, the total VKO after the merge."""
        return float(self.tree.levels[self.index])

    @property
    def increase(self) -> float:
        """How much higher this level is than the one before."""
        return self.level - (float(self.tree.levels[self.index - 1]) if self.index else 0.0)

    @cached_property
    def matrix(self) -> Floats:
        """The matrix before the merge, with an infinite diagonal."""
        return self.tree.matrix_of(self.codes)

    @cached_property
    def new_row(self) -> Floats:
        """The new cluster's distance to each place of that matrix."""
        (a, b), d, sizes = self.places, self.matrix, np.bincount(self.codes).astype(float)
        return self.tree.rule.update(d[a], d[b], d[a, b], sizes[a], sizes[b], sizes)

    def _before(self, shown: list[int]) -> tuple[list[str], Floats]:
        entries = self.matrix[np.ix_(shown, shown)]
        np.fill_diagonal(entries, 0)
        return [self.name(place) for place in shown], entries

    def _after(self, shown: list[int]) -> tuple[list[str], Floats]:
        a, b = self.places
        kept = [place for place in shown if place != b]
        (names, entries), new = self._before(kept), kept.index(a)
        names[new] = self.name(a, b)
        entries[new] = entries[:, new] = self.new_row[kept]
        entries[new, new] = 0
        return names, entries

    @property
    def before(self) -> pd.DataFrame:
        """The whole matrix before the merge."""
        names, entries = self._before(list(range(len(self.matrix))))
        return pd.DataFrame(entries, names, names)

    @property
    def after(self) -> pd.DataFrame:
        """The whole matrix after the merge."""
        names, entries = self._after(list(range(len(self.matrix))))
        return pd.DataFrame(entries, names, names)

    def candidates(self, most: int = _MOST_SHOWN) -> list[Candidate]:
        """The chosen pair, then the next closest pairs."""
        # The closest pairs lie within the rows that have the smallest minima.
        rows = np.sort(np.argsort(self.matrix.min(axis=1), kind="stable")[: 2 * most])
        i, j = (rows[side] for side in np.triu_indices(len(rows), 1))
        order = np.argsort(self.matrix[i, j], kind="stable")[:most]
        pairs = dict.fromkeys(
            [self.places, *zip(i[order].tolist(), j[order].tolist(), strict=True)]
        )
        return [Candidate(a, b, float(self.matrix[a, b])) for a, b in pairs][:most]

    @cached_property
    def _tied(self) -> list[Candidate]:
        bound = tie_bound(self.matrix[self.places])
        return [pair for pair in self.candidates()[1:] if pair.value <= bound]

    @property
    def rivals(self) -> list[tuple[Cluster, Cluster]]:
        """Other pairs that are just as close (the first six, if there are more)."""
        return [(self.cluster(a), self.cluster(b)) for a, b, _ in self._tied]

    @property
    def sentence(self) -> str:
        pair = f"Merge {self.name(self.places[0])} and {self.name(self.places[1])}"
        if self.tree.rule.sums_vko:
            words = f"{pair}: VKO rises by {number(self.increase)} to {number(self.level)}."
        else:
            words = f"{pair} at level {number(self.level)}."
        if self._tied:
            rivals = (f"{self.name(a)} and {self.name(b)}" for a, b, _ in self._tied)
            words += f" This is a tie with {joined(rivals, '; ', 4)}: the first pair wins."
        if self.index in self.tree.inversions:
            words += " This is an inversion: the level is lower than the one before."
        return words

    def shown(self, most: int = _MOST_SHOWN) -> list[int]:
        """The places worth printing: the merging pair and the clusters nearest to it."""
        nearness = np.minimum(*self.matrix[list(self.places)])
        nearness[list(self.places)] = -np.inf
        return sorted(np.argsort(nearness, kind="stable")[:most].tolist())

    def grid_before(self, most: int = _MOST_SHOWN) -> Grid:
        """The upper triangle before the merge, with its smallest entry marked."""
        shown = self.shown(most)
        a, b = map(shown.index, self.places)
        return triangle(*self._before(shown), marked=[(a, b)])

    def grid_after(self, most: int = _MOST_SHOWN) -> Grid:
        """The upper triangle after the merge, with the new row marked."""
        shown = self.shown(most)
        return triangle(*self._after(shown), marked_rows=[shown.index(self.places[0])])

    def grid_of_candidates(self, most: int = _MOST_SHOWN) -> Grid:
        """Ward's best candidate merges, each with its increase and the VKO that it would give."""
        pairs, so_far = self.candidates(most), self.level - self.increase
        names = [f"{self.name(a)} + {self.name(b)}" for a, b, _ in pairs]
        cells = [[number(value), number(so_far + value)] for *_, value in pairs]
        return Grid(names, ["increase", "VKO"], cells, marked=[(0, 1)], corner="candidate")

    def formula(self, c: int, digits: int = 4) -> str:
        """The new cluster's distance to a place, before it is worked out: min(5; 2)."""
        a, b = self.places
        ac, bc, ab = (operand(entry, digits) for entry in self.matrix[[a, b, a], [c, c, b]])
        na, nb, nc = np.bincount(self.codes)[[a, b, c]]
        return self.tree.rule.formula.format(ac=ac, bc=bc, ab=ab, na=na, nb=nb, nc=nc)

    def _update(self, c: int) -> str:
        (a, b), update = self.places, self.tree.rule.update
        entries, sizes = self.matrix[[a, b, a], [c, c, b]], np.bincount(self.codes)[[a, b, c]]
        return equation(partial(self.formula, c), lambda d: update(*d, *sizes), entries)

    def updates(self, most: int = _MOST_SHOWN) -> list[str]:
        """Each new distance with its numbers, such as d([A,B],C) = min(5; 2) = 2."""
        others = (place for place in self.shown(most) if place not in self.places)
        return [f"d({self.name(*self.places)},{self.name(c)}) = {self._update(c)}" for c in others]

    def terms(self, digits: int = 4) -> list[str]:
        """The VKO after the merge, term by term for each variable; empty without the table."""
        if self.tree.table is None:
            return []
        after = self.tree.codes(len(self.tree.units) - self.index - 1)
        return vko_terms(self.tree.table, after, self.places[0], digits)

    def working(self) -> list[Block]:
        k = len(self.matrix)
        if self.tree.rule.sums_vko and self.tree.table is not None:
            pairs = k * (k - 1) // 2
            if pairs > _MOST_SHOWN:
                heading = f"The best {_MOST_SHOWN} of the {counted(pairs, 'possible merge')}:"
            else:
                heading = f"The {pairs} possible merges:" if pairs > 1 else "The only merge left:"
            return [
                Sentence(heading),
                self.grid_of_candidates(),
                Sentence("The VKO of the chosen one, variable by variable:"),
                Arithmetic(self.terms()),
            ]
        entries, new_entries = self.tree.headings
        blocks: list[Block] = [
            Sentence(f"{entries}, with the smallest marked:"),
            self.grid_before(),
        ]
        if k > _MOST_SHOWN:
            blocks.append(
                Sentence(f"Of the {k} clusters, these are the pair and its nearest neighbours.")
            )
        if k == 2:
            return [*blocks, Sentence("All units are now in one cluster.")]
        return [
            *blocks,
            Sentence(f"{new_entries}:"),
            Arithmetic(self.updates()),
            Sentence("The new matrix, with the new row marked:"),
            self.grid_after(),
        ]
