"""What a procedure search found, and which choices made the difference."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import counted
from tutor._common.printout import Block, Grid, Printable, Sentence
from tutor._common.types import Ints
from tutor.cluster.agreement import agreement_of_codes
from tutor.cluster.labels import labelled
from tutor.selection.scoring import INDICES

CHOICES = ["normalization", "distance", "method"]
# A cluster with less than this share of the units, or with one unit, is taken for outliers.
TINY_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Procedure:
    """One row of a search, with the partition that it gave."""

    normalization: str
    distance: str
    method: str
    k: int
    value: float
    labels: pd.Series

    def __repr__(self) -> str:
        return (
            f"{self.normalization}, {self.distance}, {self.method}, k = {self.k}: {self.value:.4f}"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Search(Printable):
    """The result of `search`.

    Attributes
    ----------
    table
        One row for each procedure and k, best first. `sizes` lists the clusters' sizes, and rows
        with the same `partition` number split the units in the same way.
    skipped
        What could not be run, with the reason.
    min_size
        Rows with a smaller cluster come last in `table`, whatever their value.

    Examples
    --------
    >>> from tutor import datasets, search
    >>> search(datasets.seven_points(), k=range(2, 5)).best.labels.tolist()
    [1, 1, 1, 2, 2, 3, 3]
    """

    index: str
    table: pd.DataFrame
    skipped: pd.DataFrame
    min_size: int
    _units: pd.Index
    _partitions: Ints

    def procedure(self, row: int) -> Procedure:
        """The procedure in a row of `table`, with its labels."""
        row = checks.as_count(row, "row", 0, len(self.table) - 1)
        (found,) = self.table.loc[[row]].to_dict("records")
        labels = labelled(self._partitions[found["partition"] - 1].astype(np.intp), self._units)
        normalization, distance, method, k, value = (found[key] for key in [*CHOICES, "k", "value"])
        return Procedure(normalization, distance, method, k, value, labels)

    @property
    def best(self) -> Procedure:
        """The procedure with the best value. Look at its sizes before believing it."""
        return self.procedure(0)

    @property
    def partitions(self) -> pd.DataFrame:
        """Each distinct partition: its best row of `table`, and how many procedures give it."""
        counts = self.table["partition"].value_counts()
        firsts = self.table.drop_duplicates("partition")
        return firsts.assign(procedures=firsts["partition"].map(counts))

    @property
    def best_within(self) -> pd.DataFrame:
        """The best row for each distance and normalisation: only within these do values compare."""
        return self.table.drop_duplicates(["distance", "normalization"])

    def influence(self, k: int | None = None) -> pd.DataFrame:
        """What changing one choice does to the partition into k clusters (by default the winner's).

        Over all pairs of procedures that differ in that choice alone, `changed` is the share whose
        partitions differ, and `agreement` is their mean adjusted Rand. No index value is compared.
        """
        rows = self.table[self.table["k"] == (self.best.k if k is None else k)]
        if rows.empty:
            raise InputError(f"k = {k} was not tried; choose from {sorted(set(self.table['k']))}.")

        @cache
        def agree(a: int, b: int) -> float:
            first, second = self._partitions[[a - 1, b - 1]].astype(np.intp)
            return agreement_of_codes(first, second)

        summary = {}
        for choice in CHOICES:
            others = [other for other in CHOICES if other != choice]
            groups = rows.groupby(others)["partition"].agg(sorted)
            if pairs := [pair for group in groups for pair in combinations(group, 2)]:
                changed = np.mean([a != b for a, b in pairs])
                summary[choice] = [len(pairs), changed, np.mean([agree(*pair) for pair in pairs])]
        columns = ["pairs", "changed", "agreement"]
        return pd.DataFrame.from_dict(summary, "index", columns=columns).rename_axis("choice")

    def to_frame(self) -> pd.DataFrame:
        """A copy of `table`."""
        return self.table.copy()

    def blocks(self) -> list[Block]:
        count, best = len(self.table[CHOICES].drop_duplicates()), self.best
        ranked = f"{counted(count, 'procedure')}, ranked by {INDICES[self.index].title}"
        blocks: list[Block] = [
            Sentence(f"{ranked}. The best distinct partitions:", strong=True),
            Grid.of(self.partitions.head(5).set_index("partition")),
        ]
        if small := sum(np.bincount(codes).min() < self.min_size for codes in self._partitions):
            blocks.append(
                Sentence(
                    f"Ranked last: {counted(small, 'partition')} with a cluster of fewer than "
                    f"{self.min_size} units. min_size=1 ranks by value alone."
                )
            )
        if (smallest := best.labels.value_counts().min()) <= max(1, TINY_SHARE * len(self._units)):
            blocks.append(
                Sentence(
                    f"The winner has a cluster of only {counted(smallest, 'unit')}: "
                    "it may just set outliers apart."
                )
            )
        within = self.best_within.set_index(["normalization", "distance"])
        if len(within) > 1:
            sizes = within["sizes"].str.replace(" ", "")
            cells = ("#" + within["partition"].astype(str) + ": " + sizes).unstack(fill_value="")
            in_order = sorted(cells.index, key=lambda code: (len(code), code))
            blocks += [
                Sentence(
                    "Index values do not compare across distances or normalisations. "
                    "The best within each, as its partition's number and sizes:"
                ),
                Grid.of(cells.loc[in_order]),
            ]
        if len(influence := self.influence()):
            blocks += [Sentence(f"Changing one choice, at k = {best.k}:"), Grid.of(influence)]
        for reason, times in self.skipped["reason"].value_counts(sort=False).items():
            blocks.append(Sentence(f"Skipped {counted(times, 'procedure')}: {reason}"))
        return blocks
