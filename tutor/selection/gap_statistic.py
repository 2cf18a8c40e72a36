"""The gap statistic (Tibshirani, Walther and Hastie 2001): VKO against that of clusterless data."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import MAX_REPEATS, MAX_STARTS
from tutor._common.progress import progress
from tutor._common.types import Floats, TableLike
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.registry import as_procedure, cluster_tables
from tutor.metrics.catalogue import METRICS
from tutor.selection.scoring import check_index_fits
from tutor.selection.variance_indices import vkos

_UNITS_AT_ONCE = 30_000


def _uniform_like(x: Floats, reference: str, count: int, rng: np.random.Generator) -> Floats:
    """Uniform tables in the data's box, or in the box along its principal axes."""
    center, axes = x.mean(axis=0), np.eye(x.shape[1])
    if reference == "pc":
        axes = np.linalg.svd(x - center, full_matrices=False).Vh
    turned = (x - center) @ axes.T
    uniform = rng.uniform(turned.min(axis=0), turned.max(axis=0), (count, *turned.shape))
    return np.asarray(uniform @ axes + center)


def gap_of(
    x: Floats,
    within: Floats,
    ks: Sequence[int],
    method: str,
    metric: str,
    rng: np.random.Generator,
    reference: str,
    samples: int | None,
    starts: int = 10,
) -> pd.DataFrame:
    """The gap at each k, given the data's own VKO there."""
    box = checks.as_choice(reference, ["unif", "pc"], "reference box")
    affordable = int(np.clip(15_000_000 // len(x) ** 2, 10, 100))
    count = affordable if samples is None else checks.as_count(samples, "samples", 2, MAX_REPEATS)
    size = max(1, _UNITS_AT_ONCE // len(x))
    simulated: list[Floats] = []
    for done in progress(range(0, count, size), "Gap statistic"):
        tables = _uniform_like(x, box, min(size, count - done), rng)
        simulated += map(vkos, tables, cluster_tables(tables, method, metric, ks, rng, starts))
    with np.errstate(divide="ignore", invalid="ignore"):
        logs, observed = np.log(simulated), np.log(within)
        columns = {
            "log_vko": observed,
            "expected": logs.mean(axis=0),
            "gap": logs.mean(axis=0) - observed,
            "error": logs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / count),
        }
    return pd.DataFrame(columns, pd.Index(ks, name="k"))


def gap(
    table: TableLike,
    k: int | Iterable[int] = range(1, 9),
    method: str = "kmeans",
    metric: str = "euclidean",
    *,
    reference: str = "unif",
    samples: int | None = None,
    starts: int = 10,
    seed: int | None = 0,
) -> pd.DataFrame:
    """For each k: log VKO, its `expected` value without clusters, their `gap`, and its `error`.

    Choose the smallest k whose gap is at least the next gap less the next error.

    Parameters
    ----------
    reference
        "unif" draws the clusterless tables in the data's box, "pc" in its principal-axes box.
    samples
        How many to draw: by default 100, and down to 10 for a large table.
    starts
        Random starts for each run of k-means.

    Examples
    --------
    >>> int(gap([0, 1, 2, 20, 21, 22], k=[1, 2]).gap.idxmax())
    2
    """
    x, rng = checks.as_numbers(table).to_numpy(), checks.as_generator(seed)
    method, metric = as_procedure(method, metric)
    check_index_fits("gap", METRICS[metric].has_means)
    ks = checks.as_k_range(k, most_clusters(x))
    tries = checks.as_count(starts, "starts", most=MAX_STARTS)
    within = vkos(x, cluster_tables(x[None], method, metric, ks, rng, tries)[0])
    return gap_of(x, within, ks, method, metric, rng, reference, samples, tries)
