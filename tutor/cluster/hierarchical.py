"""Hierarchical clustering on a distance matrix, as in lesson 02."""

import numpy as np

from tutor._common import checks
from tutor._common.errors import MAX_UNITS_FOR_DISTANCES, InputError
from tutor._common.progress import products_on_one_core, progress
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.centres import Centres
from tutor.cluster.kernels.matrices import Matrices
from tutor.cluster.kernels.merges import Merges
from tutor.cluster.kernels.neighbours import completed, merge_neighbours, stacked
from tutor.cluster.linkages import LINKAGES, Linkage, linkages_for
from tutor.cluster.results.tree import Tree
from tutor.cluster.ward import increase_in_vko, matrix_of_increases, merge_by_ward
from tutor.metrics.catalogue import METRICS
from tutor.metrics.distances import Distances, as_distances, square_matrix


def merge_all(clusters: Matrices, linkage: Linkage, clusters_left: int = 1) -> None:
    """Merge the two closest clusters, again and again, until one is left.

    `clusters` holds the distance matrix, in which at first every unit is a cluster.
    """
    for _ in progress(range(len(clusters) - clusters_left), "Merging"):
        # The smallest entry of the matrix names the pair, a and b. It is the level of the merge.
        a, b = clusters.closest_pair()
        level = clusters.entry(a, b)

        # How far is the new cluster from each other cluster? The linkage says, from the two old
        # rows: single takes the smaller number, and complete the larger. Only the linkages of
        # lesson 07 also need the level and the sizes. They are all in linkages.py.
        sizes = clusters.size(a), clusters.size(b), clusters.sizes
        new_row = linkage.update(clusters.row(a), clusters.row(b), level, *sizes)

        # The new row replaces the two old ones, so the matrix is one smaller.
        clusters.merge(a, b, new_row)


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
    if LINKAGES[name].sums_vko and d.table is not None:
        merges = ward_merges(d.values)
    else:
        merges = merges_of(d.fresh_matrix()[None], name, d.metric)
    return Tree(d, name, merges, Replay(d, name))


def as_linkage(linkage: object, metric: str | None) -> str:
    """A linkage's name, if it makes sense on this distance."""
    name, fitting = checks.as_choice(linkage, LINKAGES, "linkage"), linkages_for(metric)
    if name not in fitting:
        raise InputError(
            f"{LINKAGES[name].title} reasons about cluster centres, so it needs Euclidean or "
            f"squared Euclidean distances, and these are {metric or 'of an unstated metric'}. "
            f"Use one of {', '.join(fitting)}. To treat them as squared Euclidean on purpose: "
            'tutor.Distances.from_matrix(d.to_frame(), metric="sqeuclidean").'
        )
    return name


def _prepared(stack: Floats, linkage: str, metric: str | None) -> Floats:
    stack = np.require(stack, requirements="W")  # A read-only one is copied.
    if LINKAGES[linkage].geometric and metric is not None and METRICS[metric].is_root:
        stack *= stack
    if LINKAGES[linkage].sums_vko:
        stack /= 2  # Merging two single units raises VKO by half their squared distance.
    return stack


def merges_of(stack: Floats, linkage: str, metric: str | None) -> Merges:
    """The merges for each matrix of a stack, which is overwritten unless it is read-only."""
    clusters = Matrices(_prepared(stack, linkage, metric))
    merge_all(clusters, LINKAGES[linkage])
    return clusters.merges()


# A head start works on a copy of the matrix, which for more units is too dear.
_MOST_COPIED = 5000


def merges_with_head_start(stack: Floats, linkage: str, metric: str | None) -> Merges:
    """The same merges, and sooner if the linkage can merge `in_rounds`."""
    # The more matrices share the plain loop, the sooner it beats a round on each of them.
    rule, enough = LINKAGES[linkage], 3 * len(stack)
    if not (rule.in_rounds and enough < stack.shape[1] <= _MOST_COPIED):
        return merges_of(stack, linkage, metric)
    starts = [merge_neighbours(_prepared(d.copy(), linkage, metric), rule, enough) for d in stack]
    clusters = stacked(starts)
    merge_all(clusters, rule)
    merges, in_doubt = completed(starts, clusters.merges())
    for i in np.flatnonzero(in_doubt):  # Only the plain loop settles a near tie as the steps do.
        for column, plain in zip(merges, merges_of(stack[[i]], linkage, metric), strict=True):
            column[i] = plain[0]
    return merges


def ward_merges(x: Floats) -> Merges:
    """Ward's merges of a table, from the centres."""
    clusters = Centres(x, cost=increase_in_vko)
    with products_on_one_core():
        merges = merge_by_ward(clusters)
    # Costs that differ by about the tie rule's tolerance are tied or not by the order of the
    # merges. Then only the matrix, one merge at a time, gives what the steps will show.
    if clusters.has_near_tie and len(x) <= MAX_UNITS_FOR_DISTANCES:
        return merges_of(square_matrix("sqeuclidean", x, np.ones(x.shape[1]))[None], "ward", None)
    return merges


# A matrix of this many clusters is cheap to build and to keep.
_MOST_KEPT = 2000


class Replay:
    """Rebuilds the matrix that a step starts from. Steps read in order do not start over."""

    def __init__(self, d: Distances, linkage: str) -> None:
        self._d, self._linkage = d, linkage
        self._kept: Matrices | None = None

    def __call__(self, codes: Ints) -> Floats:
        """The matrix of the clusters in `codes`, with an infinite diagonal."""
        d, linkage, k = self._d, LINKAGES[self._linkage], int(codes.max()) + 1
        if linkage.sums_vko and d.table is not None and len(d) > _MOST_KEPT:
            return matrix_of_increases(d.values, codes)
        clusters = self._kept
        if clusters is None or len(clusters) < k:
            clusters = Matrices(_prepared(d.fresh_matrix()[None], self._linkage, d.metric))
        merge_all(clusters, linkage, clusters_left=k)
        self._kept = clusters if k <= _MOST_KEPT else None
        matrix: Floats = clusters.remaining()[0]
        return matrix.copy() if self._kept else matrix
