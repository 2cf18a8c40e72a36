"""Indices that judge a partition by its VKO. They need metric variables."""

import numpy as np
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import Floats, Ints, LabelsLike, TableLike
from tutor.cluster.labels import as_split, cluster_means, squared_deviations, vko


def vkos(x: Floats, codes: Ints) -> Floats:
    """The VKO of each partition in `codes` (… × units), with rounding noise around 0 removed."""
    within = np.array([squared_deviations(x, row).sum() for row in codes.reshape(-1, len(x))])
    within[within < 1e-28 * np.sum((x - x[0]) ** 2)] = 0
    return within.reshape(codes.shape[:-1])


@np.errstate(divide="ignore", invalid="ignore")
def g1_of(x: Floats, codes: Ints) -> Floats:
    """(B/(k−1)) / (W/(n−k)) for each partition."""
    n, k, within = len(x), codes.max(axis=-1) + 1, vkos(x, codes)
    between = vkos(x, np.zeros(n, dtype=np.intp)) - within
    return np.asarray((between / (k - 1)) / (within / (n - k)))


@np.errstate(divide="ignore", invalid="ignore")
def hartigan_of(within: Floats, following: Floats, k: Ints, n: int) -> Floats:
    """(W_k/W_{k+1} − 1)(n − k − 1)."""
    return (within / following - 1) * (n - k - 1)


@np.errstate(divide="ignore", invalid="ignore")
def krzanowski_lai_of(
    previous: Floats, within: Floats, following: Floats, k: Ints, m: int
) -> Floats:
    """|DIFF_k / DIFF_{k+1}|, with DIFF_k = (k−1)^(2/m)·W_{k−1} − k^(2/m)·W_k."""
    before = (k - 1) ** (2 / m) * previous
    now = k ** (2 / m) * within
    after = (k + 1) ** (2 / m) * following
    return np.asarray(np.abs((before - now) / (now - after)))


def calinski_harabasz(table: TableLike, labels: LabelsLike) -> float:
    """G1: the variance between clusters over the variance within them. Higher is better.

    >>> calinski_harabasz([0, 1, 10, 11], [1, 1, 2, 2])
    200.0
    """
    numbers = checks.as_numbers(table)
    return float(g1_of(numbers.to_numpy(), as_split(labels, numbers.index)))


def davies_bouldin(table: TableLike, labels: LabelsLike) -> float:
    """Each cluster's worst ratio of spread to separation, averaged. Lower is better.

    The spread is the root of the mean squared distance to the centre, as in clusterSim.

    >>> davies_bouldin([0, 1, 10, 11], [1, 1, 2, 2])
    0.1
    """
    numbers = checks.as_numbers(table)
    x, codes = numbers.to_numpy() - numbers.to_numpy()[0], as_split(labels, numbers.index)
    squares = squared_deviations(x, codes).sum(axis=1)
    spread = np.sqrt(np.bincount(codes, squares) / np.bincount(codes))
    centers = cluster_means(x, codes)
    apart = cdist(centers, centers)
    ratios = np.divide(
        spread[:, None] + spread, apart, out=np.full_like(apart, np.inf), where=apart > 0
    )
    np.fill_diagonal(ratios, 0)
    return float(ratios.max(axis=1).mean())


def _consecutive(table: TableLike, *partitions: LabelsLike) -> tuple[Floats, Ints, int, int]:
    numbers = checks.as_numbers(table)
    ks = np.array([checks.as_codes(labels, numbers.index).max() + 1 for labels in partitions])
    if (np.diff(ks) != 1).any():
        raise InputError(
            f"These partitions have {', '.join(map(str, ks))} clusters. Give them in order, "
            "each with one cluster more than the last: tree.cut(2), tree.cut(3)."
        )
    return np.array([vko(numbers, labels) for labels in partitions]), ks, *numbers.shape


def hartigan(table: TableLike, labels: LabelsLike, finer: LabelsLike) -> float:
    """H: what going from k clusters (`labels`) to k + 1 (`finer`) gains. Stop once H ≤ 10.

    >>> hartigan([0, 1, 10, 12, 30, 33], [1, 1, 1, 1, 2, 2], [1, 1, 2, 2, 3, 3])
    47.25
    """
    within, ks, n, _ = _consecutive(table, labels, finer)
    return float(hartigan_of(within[0], within[1], ks[0], n))


def krzanowski_lai(
    table: TableLike, coarser: LabelsLike, labels: LabelsLike, finer: LabelsLike
) -> float:
    """KL: the gain in reaching k clusters over the gain in going further. Higher is better.

    >>> round(krzanowski_lai([0, 1, 10, 12], [1, 1, 1, 1], [1, 1, 2, 2], [1, 1, 2, 3]), 2)
    18.68
    """
    within, ks, _, m = _consecutive(table, coarser, labels, finer)
    return float(krzanowski_lai_of(within[0], within[1], within[2], ks[1], m))
