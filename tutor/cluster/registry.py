"""Any clustering method behind one call, for many tables and many k at once.

The searches and simulations need only cluster codes, so nothing here builds steps.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError, check_matrix_fits
from tutor._common.ties import first_smallest
from tutor._common.types import Floats, Ints
from tutor.cluster import pam as medoids
from tutor.cluster.hierarchical import cut_all, merge_all
from tutor.cluster.kernels import runs as lloyd
from tutor.cluster.kmeans import affordable_starts
from tutor.cluster.linkages import LINKAGES, linkages_for
from tutor.cluster.results.tree import as_linkage, squared_if_needed
from tutor.cluster.starts import distinct_rows, random_rows
from tutor.metrics.catalogue import METRICS
from tutor.metrics.distances import square_matrix

METHODS = (*LINKAGES, "pam", "kmeans")
_ENTRIES_AT_ONCE = 2**22
T = TypeVar("T")


def is_metric(metric: str) -> bool:
    """Whether this distance is for variables that have means."""
    return METRICS[metric].scale in ("interval", "ratio")


def methods_for(metric: str) -> list[str]:
    """The methods that make sense on a distance."""
    linkages = linkages_for(metric)
    return [*linkages, "pam", *["kmeans"] * ("ward" in linkages)]


def as_procedure(method: object, metric: object) -> tuple[str, str]:
    """A method's and a distance's names, if they make sense together."""
    name, distance = (
        checks.as_choice(method, METHODS, "method"),
        checks.as_choice(metric, METRICS, "distance"),
    )
    if name in LINKAGES:
        as_linkage(name, distance)
    elif name not in methods_for(distance):
        raise InputError(
            f"k-means always measures squared Euclidean distances, not {distance}. "
            f"For {distance}, use the method 'pam'."
        )
    return name, distance


def batches(items: Sequence[T], n: int) -> list[Sequence[T]]:
    """Split the work so that each batch's n × n matrices fit in memory together."""
    size = max(1, _ENTRIES_AT_ONCE // (n * n))
    return [items[start : start + size] for start in range(0, len(items), size)]


def cluster_matrices(matrices: Floats, method: str, metric: str, ks: Sequence[int]) -> Ints:
    """Codes shaped matrices × ks × units, from a linkage or PAM. The matrices are left alone."""
    if method != "pam":
        return cut_all(merge_all(squared_if_needed(matrices.copy(), method, metric), method), ks)
    codes = np.empty((len(matrices), len(ks), matrices.shape[1]), dtype=np.intp)
    for d, found in zip(matrices, codes, strict=True):
        built = medoids.build(d, max(ks))  # BUILD for a smaller k is the start of this one.
        for place, k in enumerate(ks):
            *_, final = medoids.swaps(d, built[:k])
            found[place] = pd.factorize(medoids.nearest_medoid(d, final))[0]
    return codes


def cluster_tables(
    tables: Floats,
    method: str,
    metric: str,
    ks: Sequence[int],
    rng: np.random.Generator,
    starts: int | None = None,
) -> Ints:
    """Codes shaped tables × ks × units. Each table needs at least max(ks) distinct units."""
    count, n, m = tables.shape[:3]
    if method != "kmeans":
        check_matrix_fits(n)
        stacks = (
            np.array([square_matrix(metric, x, np.ones(m)) for x in tables[list(batch)]])
            for batch in batches(range(count), n)
        )
        return np.concatenate([cluster_matrices(stack, method, metric, ks) for stack in stacks])
    codes, distinct = (
        np.zeros((count, len(ks), n), dtype=np.intp),
        [distinct_rows(x) for x in tables],
    )
    for place, k in enumerate(ks):
        if k > 1:
            tries = starts or affordable_starts(n, m, k)
            centers = [
                x[random_rows(rows, k, tries, rng)]
                for x, rows in zip(tables, distinct, strict=True)
            ]
            found, within = lloyd.converge(tables, np.array(centers))
            codes[:, place] = [
                pd.factorize(best)[0] for best in found[np.arange(count), first_smallest(within)]
            ]
    return codes


def most_clusters(values: Floats) -> int:
    """How many distinct units there are."""
    return len(distinct_rows(values.reshape(len(values), -1)))
