"""Ward's method from the clusters' centres, as in lesson 03. It needs no distance matrix."""

import numpy as np

from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.centres import Centres
from tutor.cluster.kernels.merges import Merges
from tutor.cluster.labels import cluster_means
from tutor.metrics.distances import row_blocks, square_matrix


def increase_in_vko(size_p: Floats, size_q: Floats, squared_gap: Floats) -> Floats:
    """What merging clusters p and q costs, from the squared distance between their centres."""
    return size_p * size_q / (size_p + size_q) * squared_gap


def ward_merges(x: Floats, one_at_a_time: bool = False) -> Merges:
    """Merge the clusters that raise VKO least, until one is left. Each row of x is a unit."""
    clusters = Centres(x, cost=increase_in_vko)  # Every unit is its own centre, so VKO is 0.
    for _ in clusters.rounds():
        # Each cluster looks for the partner with which VKO would rise least.
        partner = clusters.cheapest_partners()

        # Lesson 03 makes the one cheapest merge. But two clusters that choose each other will
        # merge sooner or later, whatever the rest do, so all such pairs can merge now.
        p = np.flatnonzero(partner[partner] == np.arange(len(clusters)))
        p = p[p < partner[p]]  # Each pair once.
        if one_at_a_time:
            clusters.merge(*clusters.cheapest_pair())
        elif len(p) and not clusters.has_near_tie:
            clusters.merge(p, partner[p])  # The new centre is the mean of all their units.
        else:
            return ward_merges(x, one_at_a_time=True)  # Too close to call: go the lesson's way.
    # Cheapest first is the lesson's order. The running total of the costs is the level.
    return clusters.merges_by_cost()


def matrix_of_increases(x: Floats, codes: Ints) -> Floats:
    """The cost of merging any two of these clusters, with an infinite diagonal."""
    sizes = np.bincount(codes).astype(float)
    centres = cluster_means(x - x[0], codes)
    matrix = square_matrix("sqeuclidean", centres, np.ones(x.shape[1]))
    for rows in row_blocks(len(sizes)):
        matrix[rows] = increase_in_vko(sizes[rows, None], sizes, matrix[rows])
    np.fill_diagonal(matrix, np.inf)
    return matrix
