"""Replication (Breckenridge 2000): would another sample have given the same clusters?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor._common import checks
from tutor._common.errors import MAX_REPEATS, InputError
from tutor._common.notation import counted, number
from tutor._common.printout import Block, Printable, Sentence
from tutor._common.progress import progress
from tutor._common.ties import first_smallest
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster.agreement import agreement_of_codes
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.labels import cluster_means
from tutor.cluster.registry import METHODS, cluster_units, method_for
from tutor.cluster.starts import affordable_starts
from tutor.metrics.distances import Distances, given_or_measured


@dataclass(frozen=True, repr=False, eq=False)
class Replication(Printable):
    """The result of `replicate`: `values` holds the adjusted Rand of each random split.

    >>> len(replicate(range(20), 2, repeats=5).values)
    5
    """

    values: Floats

    @property
    def mean(self) -> float:
        """The mean agreement: near 1 for stable clusters."""
        return float(self.values.mean())

    def __float__(self) -> float:
        return self.mean

    def to_frame(self) -> pd.DataFrame:
        """One row for each split."""
        return pd.DataFrame(
            {"agreement": self.values}, pd.RangeIndex(1, len(self.values) + 1, name="split")
        )

    def blocks(self) -> list[Block]:
        low, mean, high = (number(v, 3) for v in (self.values.min(), self.mean, self.values.max()))
        splits = counted(len(self.values), "random split")
        return [Sentence(f"Mean adjusted Rand over {splits}: {mean} (from {low} to {high}).", True)]


def _medoids(d: Floats, codes: Ints) -> list[int]:
    """For each cluster, the unit with the least total distance to the others."""
    clusters = (np.flatnonzero(codes == code) for code in range(codes.max() + 1))
    return [int(rows[first_smallest(d[np.ix_(rows, rows)].sum(axis=1))]) for rows in clusters]


def replicate(
    table: TableLike | Distances,
    k: int,
    method: str | None = None,
    metric: str | None = None,
    *,
    repeats: int = 20,
    seed: int | None = 0,
) -> Replication:
    """Test the clusters' stability on random halves A and B of the units.

    Each half is clustered. B's units are also assigned to the nearest of A's clusters, and the two
    partitions of B are compared. A's clusters are represented by their means under Euclidean
    distances, and by their medoids under PAM or any other distance.

    `table` may be any `Distances`. The method is by default k-means, or PAM if the distance is not
    Euclidean.

    >>> from tutor import datasets, normalize
    >>> replicate(normalize(datasets.penguins()), 2).mean > 0.95
    True
    """
    d, rng = given_or_measured(table, metric), checks.as_generator(seed)
    name, x, k = method_for(d, method, "kmeans"), d.values, checks.as_count(k, "k", least=2)
    count = checks.as_count(repeats, "repeats", most=MAX_REPEATS)
    starts = affordable_starts(len(x), x.shape[1], k, shared_by=10)
    by_means = d.has_centres and not METHODS[name].has_medoids

    def cluster(rows: Ints) -> Ints:
        if len(rows) <= k or most_clusters(x[rows]) < k:
            raise InputError(
                f"k = {k} is too large for a half of {len(rows)} units; choose a smaller k."
            )
        return np.asarray(cluster_units(d, name, [k], rng, rows, starts)[0])

    values = []
    for _ in progress(range(count), "Replicating"):
        a, b = map(np.sort, np.array_split(rng.permutation(len(x)), 2))
        of_a, of_b = cluster(a), cluster(b)
        if by_means:
            to_a = cdist(x[b], cluster_means(x[a], of_a))
        else:
            to_a = d.matrix[np.ix_(b, a[_medoids(d.matrix[np.ix_(a, a)], of_a)])]
        values.append(agreement_of_codes(pd.factorize(first_smallest(to_a))[0], of_b))
    return Replication(np.array(values))
