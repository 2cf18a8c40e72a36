"""Ward's method from the clusters' centres, as in lesson 03. It needs no distance matrix."""

import numpy as np

from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.centres import Centres
from tutor.cluster.kernels.merges import Merges
from tutor.cluster.labels import cluster_means
from tutor.metrics.distances import row_blocks, square_matrix


def increase_in_vko(n1: Floats, n2: Floats, squared_distance: Floats) -> Floats:
    """What a merge costs, from the two clusters' sizes and the distance between their centres."""
    return n1 * n2 / (n1 + n2) * squared_distance


def merge_by_ward(clusters: Centres) -> Merges:
    """Make the merges that raise VKO least, until one cluster is left.

    At first every unit is a cluster and its own centre, so VKO is 0.
    """
    for _ in clusters.rounds():
        # Each cluster picks the partner with which `increase_in_vko` is smallest.
        cluster = np.arange(len(clusters))
        partner = clusters.cheapest_partners()

        # Lesson 03 makes only the cheapest merge of all. But a merged cluster is never a cheaper
        # partner than the cheaper of its parts. So two clusters that pick each other will get no
        # better offer, and can merge at once.
        partners_partner = partner[partner]
        picked_each_other = partners_partner == cluster
        first = cluster[picked_each_other & (cluster < partner)]  # Each pair only once.

        # A new cluster's centre is the mean of all its units.
        clusters.merge(first, partner[first])

    # From the cheapest up is the lesson's order, and the running total of the costs is the level.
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
