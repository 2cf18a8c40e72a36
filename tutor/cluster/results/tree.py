"""Hierarchical clustering: `agglomerate`, and the tree that it returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import NAME_WIDTH, cluster_name, counted, joined, number
from tutor._common.printout import Block, Grid, Printable, Sentence
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints
from tutor.cluster.hierarchical import Agglomeration, Merges, cut_all, merge_all
from tutor.cluster.labels import labelled
from tutor.cluster.linkages import LINKAGES, Linkage, linkages_for
from tutor.cluster.results.merge import Merge
from tutor.cluster.results.steps import Steps
from tutor.metrics.distances import Distances, as_distances

_MOST_PRINTED = 20
# A replay this small is kept, so that reading the steps in order does not start over each time.
_MOST_KEPT = 3000


class Hclust(NamedTuple):
    """A tree as R's `hclust` holds it: units count from 1, and are negative in `merge`."""

    merge: Ints
    height: Floats
    order: Ints
    labels: list[str]


@dataclass(frozen=True, repr=False, eq=False)
class Tree(Printable):
    """The result of `agglomerate`: n − 1 merges, from single units to one cluster.

    >>> from tutor import datasets, distances
    >>> tree = agglomerate(distances(datasets.abcd(), "sqeuclidean"), "complete")
    >>> tree.levels.tolist(), tree.cut(2).tolist()
    ([1.0, 4.0, 17.0], [1, 1, 2, 2])
    """

    distances: Distances
    linkage: str
    _merges: Merges
    _replay: list[Agglomeration] = field(default_factory=list)

    @property
    def units(self) -> pd.Index:
        """The unit names."""
        return self.distances.units

    @property
    def rule(self) -> Linkage:
        """The linkage's row update, and what its levels mean."""
        return LINKAGES[self.linkage]

    @cached_property
    def table(self) -> pd.DataFrame | None:
        """The numbers whose Euclidean distances were merged, if they are known."""
        table, euclidean = self.distances.table, "ward" in linkages_for(self.distances.metric)
        return checks.as_numbers(table) if table is not None and euclidean else None

    @cached_property
    def levels(self) -> Floats:
        """The level of each merge. For Ward, it is the total VKO after the merge."""
        entries = self._merges.distance[0]
        levels = np.cumsum(entries / 2) if self.linkage == "ward" else entries.copy()
        levels.flags.writeable = False
        return levels

    @property
    def steps(self) -> Steps[Merge]:
        """The merges, each with its arithmetic."""
        return Steps(len(self.units) - 1, lambda index: Merge(self, index))

    @cached_property
    def pairs(self) -> Ints:
        """For each merge, the row of the first unit in each of the two clusters."""
        return np.column_stack([self._merges.first[0], self._merges.second[0]])

    @cached_property
    def inversions(self) -> list[int]:
        """The steps whose level is lower than the one before."""
        return (np.flatnonzero(tie_bound(self.levels[1:]) < self.levels[:-1]) + 1).tolist()

    @property
    def suggested_k(self) -> int:
        """The number of clusters just below the largest jump between levels.

        Ward's VKO increases never fall, so there the jump is measured on √(2 × increase).
        """
        heights = (
            np.sqrt(self._merges.distance[0].clip(0)) if self.linkage == "ward" else self.levels
        )
        # Reversed, so that of equal jumps the one with fewer clusters wins.
        return 2 + int(first_smallest(-np.diff(heights)[::-1])) if len(heights) > 1 else 2

    def codes(self, k: int) -> Ints:
        """The cut into k clusters as an array of codes from 0."""
        return np.asarray(cut_all(self._merges, [k])[0, 0])

    def cut(self, k: int | None = None) -> pd.Series:
        """Each unit's cluster when k are left; by default, at the largest jump."""
        count = self.suggested_k if k is None else checks.as_k(k, len(self.units))
        return labelled(self.codes(count), self.units)

    def matrix_before(self, index: int) -> Floats:
        """Rebuild the matrix that a step starts from, by replaying the merges before it."""
        clusters = len(self.units) - checks.as_count(index, "index", 0, len(self.levels) - 1)
        state = self._replay.pop() if self._replay else None
        if state is None or state.clusters < clusters:
            state = Agglomeration(
                _starting_matrix(self.distances, self.linkage)[None], self.linkage
            )
        while state.clusters > clusters:
            state.merge_closest()
        state.drop_absorbed()
        if clusters <= _MOST_KEPT:
            state.d = state.d.copy()
            self._replay.append(state)
        return np.asarray(state.d[0] / (2 if self.linkage == "ward" else 1))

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
        entries = self._merges.distance[0]
        heights = np.sqrt(entries.clip(0)) if LINKAGES[self.linkage].geometric else entries
        return np.column_stack([np.sort(self.children, axis=1), heights, self.sizes])

    def to_hclust(self) -> Hclust:
        """R's `hclust` form. Ward's heights are those of `ward.D`: twice the increase in VKO."""
        n, nodes = len(self.units), np.sort(self.children, axis=1)
        merge = np.where(nodes < n, -(nodes + 1), nodes - n + 1)
        heights = self._merges.distance[0].copy()
        return Hclust(merge, heights, self.leaf_order("r") + 1, list(map(str, self.units)))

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
        title = f"{self.linkage.capitalize()} linkage of {counted(len(self.units), 'unit')}"
        last = f"; the last {_MOST_PRINTED} merges" * (len(self.levels) > _MOST_PRINTED)
        level = " The level is the total VKO." * (self.linkage == "ward")
        blocks: list[Block] = [
            Sentence(f"{title}{last}.{level}", strong=True),
            Grid.of(self.to_frame().tail(_MOST_PRINTED)),
            Sentence(f"The largest jump suggests {self.suggested_k} clusters."),
        ]
        if self.inversions:
            steps = joined(map(number, self.inversions), ", ")
            blocks.append(Sentence(f"The level falls (an inversion) at step {steps}."))
        return blocks


def squared_if_needed(matrices: Floats, linkage: str, metric: str | None) -> Floats:
    """Square Euclidean distances in place, for a linkage that works on their squares."""
    if LINKAGES[linkage].geometric and metric == "euclidean":
        matrices *= matrices
    return matrices


def _starting_matrix(d: Distances, linkage: str) -> Floats:
    return squared_if_needed(d.fresh_matrix(), linkage, d.metric)


def as_linkage(linkage: object, metric: str | None) -> str:
    """A linkage's name, if it makes sense on this distance."""
    name, fitting = checks.as_choice(linkage, LINKAGES, "linkage"), linkages_for(metric)
    if name not in fitting:
        raise InputError(
            f"{name.capitalize()} linkage reasons about cluster centres, so it needs Euclidean or "
            f"squared Euclidean distances, and these are {metric or 'of an unstated metric'}. "
            f"Use one of {', '.join(fitting)}. To treat them as squared Euclidean on purpose: "
            'tutor.Distances.from_matrix(d.to_frame(), metric="sqeuclidean").'
        )
    return name


def agglomerate(d: Distances, linkage: str = "ward") -> Tree:
    """Build a hierarchy by merging the two closest clusters until one is left.

    Of equally close pairs, the first in reading order of the current matrix merges.

    Parameters
    ----------
    d
        The result of `distances` or `Distances.from_matrix`.
    linkage
        "single", "complete", "average", "mcquitty", "ward", "centroid" or "median".

    References
    ----------
    G. N. Lance and W. T. Williams (1967), The Computer Journal 9, 373–380.

    Examples
    --------
    >>> from tutor import datasets, distances
    >>> agglomerate(distances(datasets.abcd(), "sqeuclidean"), "single").steps[0].updates()
    ['d([A,B],C) = min(5; 2) = 2', 'd([A,B],D) = min(17; 10) = 10']
    """
    d = as_distances(d, "tutor.agglomerate(d, linkage)")
    name = as_linkage(linkage, d.metric)
    return Tree(d, name, merge_all(_starting_matrix(d, name)[None], name))
