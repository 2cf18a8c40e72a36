"""The tree that `agglomerate` returns: its cuts, its steps, and its forms for SciPy and R."""

from functools import cached_property
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import NAME_WIDTH, cluster_name, counted, joined, number
from tutor._common.printout import Block, Grid, Printable, Sentence
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import labelled
from tutor.cluster.results.hierarchy import Hierarchy
from tutor.cluster.results.merge import Merge
from tutor.cluster.results.steps import Steps

_MOST_PRINTED = 20


class Hclust(NamedTuple):
    """A tree as R's `hclust` holds it: units count from 1, and are negative in `merge`."""

    merge: Ints
    height: Floats
    order: Ints
    labels: list[str]


class Tree(Hierarchy, Printable):
    """The result of `agglomerate`: n − 1 merges, from single units to one cluster.

    >>> from tutor import agglomerate, datasets, distances
    >>> tree = agglomerate(distances(datasets.abcd(), "sqeuclidean"), "complete")
    >>> tree.levels.tolist(), tree.cut(2).tolist()
    ([1.0, 4.0, 17.0], [1, 1, 2, 2])
    """

    @property
    def steps(self) -> Steps[Merge]:
        """The merges, each with its arithmetic."""
        return Steps(len(self.units) - 1, lambda index: Merge(self, index))

    @property
    def _heights(self) -> Floats:
        """As R measures them. Its Ward entries are squared distances at first: twice ours."""
        return np.asarray(self._merges.distance[0] * (2 if self.rule.sums_vko else 1))

    @property
    def suggested_k(self) -> int:
        """The number of clusters just below the largest jump between levels.

        Ward's VKO increases never fall, so there the jump is measured on √(2 × increase).
        """
        heights = np.sqrt(self._heights.clip(0)) if self.rule.sums_vko else self.levels
        # Reversed, so that of equal jumps the one with fewer clusters wins.
        return 2 + int(first_smallest(-np.diff(heights)[::-1])) if len(heights) > 1 else 2

    @property
    def _advice(self) -> str:
        if self.rule.sums_vko and self.suggested_k != 2:
            return (
                "The largest jump in VKO suggests 2 clusters. "
                f"In SciPy's and R's heights, √(2 × increase), it suggests {self.suggested_k}."
            )
        return f"The largest jump suggests {self.suggested_k} clusters."

    def cut(self, k: int | None = None, *, height: float | None = None) -> pd.Series:
        """Each unit's cluster when k are left; by default, at the largest jump.

        `height` keeps the merges whose level, as the dendrogram shows it, is at or below it.
        """
        if height is not None:
            if k is not None or not isinstance(height, Real) or not height >= 0:
                raise InputError("Give either k or a height of 0 or more, as in cut(height=2.5).")
            # A merge cannot be kept without those under it, which an inversion puts higher.
            kept = np.maximum.accumulate(self.levels) <= tie_bound(np.float64(height))
            k = len(self.units) - int(kept.sum())
        count = self.suggested_k if k is None else checks.as_k(k, len(self.units))
        return labelled(self.codes(count), self.units)

    @cached_property
    def children(self) -> Ints:
        """For each merge, its two branches: a unit's row, or n + the index of an earlier merge."""
        node, branches = list(range(len(self.units))), []
        for index, (first, second) in enumerate(self.pairs.tolist()):
            branches.append((node[first], node[second]))
            node[first] = len(node) + index
        return np.array(branches)

    def leaf_order(self, style: str = "reading") -> Ints:
        """The units' rows from the first leaf to the last.

        "reading" keeps the branch with the earlier unit first, as Košmelj and Breskvar Žaucer do.
        "r" and "scipy" (which agree) put single units first, and then the older branch.
        """
        reading = checks.as_choice(style, ["reading", "r", "scipy"], "leaf order") == "reading"
        branches = (self.children if reading else np.sort(self.children, axis=1)).tolist()
        n = len(self.units)
        leaves, waiting = [], [2 * n - 2]
        while waiting:
            if (node := waiting.pop()) < n:
                leaves.append(node)
            else:
                waiting += reversed(branches[node - n])
        return np.array(leaves)

    @cached_property
    def sizes(self) -> Ints:
        """The number of units in the cluster that each merge makes."""
        sizes = [1] * len(self.units)
        for left, right in self.children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return np.array(sizes[len(self.units) :])

    def to_scipy(self) -> Floats:
        """SciPy's linkage matrix. Its Ward, centroid and median heights are square roots."""
        heights = np.sqrt(self._heights.clip(0)) if self.rule.geometric else self._heights
        return np.column_stack([np.sort(self.children, axis=1), heights, self.sizes])

    def to_hclust(self) -> Hclust:
        """R's `hclust` form. Ward's heights are those of `ward.D`: twice the increase in VKO."""
        n, nodes = len(self.units), np.sort(self.children, axis=1)
        merge = np.where(nodes < n, -(nodes + 1), nodes - n + 1)
        return Hclust(merge, self._heights, self.leaf_order("r") + 1, list(map(str, self.units)))

    def to_frame(self) -> pd.DataFrame:
        """One row for each merge: its two clusters, level and size, and the clusters left."""
        members, names = [[unit] for unit in self.units], []
        for first, second in self.pairs.tolist():
            names.append([cluster_name(members[first]), cluster_name(members[second])])
            members[first] += members[second]
            if len(members[first]) <= NAME_WIDTH:  # A longer name shows only its first unit.
                members[first].sort(key=self.units.get_loc)  # type: ignore[arg-type]
        frame = pd.DataFrame(names, columns=["first", "second"]).rename_axis("step")
        left = np.arange(len(frame), 0, -1)
        return frame.assign(level=self.levels, size=self.sizes, clusters=left)

    def blocks(self) -> list[Block]:
        heading = [f"{self.rule.title} on {counted(len(self.units), 'unit')}."]
        if len(self.levels) > _MOST_PRINTED:
            heading.append(f"These are the last {_MOST_PRINTED} merges.")
        if self.rule.sums_vko:
            heading.append("The level is the total VKO.")
        blocks: list[Block] = [
            Sentence(" ".join(heading), strong=True),
            Grid.of(self.to_frame().tail(_MOST_PRINTED)),
            Sentence(self._advice),
        ]
        if self.inversions:
            steps = joined(map(number, self.inversions), ", ")
            blocks.append(Sentence(f"The level falls (an inversion) at step {steps}."))
        return blocks
