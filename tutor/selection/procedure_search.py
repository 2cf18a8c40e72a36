"""Try every sensible procedure and rank the results, as clusterSim's `cluster.Sim` does."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError, check_matrix_fits
from tutor._common.progress import progress
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.registry import METHODS, cluster_tables, methods_for, stack_of, stacks
from tutor.metrics.binary import SIMILARITIES
from tutor.metrics.catalogue import METRICS, metrics_for
from tutor.metrics.normalization import NORMALIZATIONS, normalization_code, normalize
from tutor.metrics.scales import ENCODERS
from tutor.selection.scoring import INDICES, as_index, check_index_fits, score, with_neighbours
from tutor.selection.search_result import CHOICES, TINY_SHARE, Search

Names = str | Iterable[str] | None
_SCALES = ("ratio", "interval", "mixed", "ordinal", "nominal", "binary")
_FEW_UNITS = 30
_NORMALIZATIONS_TRIED = {"ratio": range(1, 12), "interval": range(1, 6)}


@dataclass
class _Job:
    """One distance matrix to cluster, and the normalisations that all lead to it."""

    metric: str
    x: Floats
    methods: list[str]
    normalizations: list[str] = field(default_factory=list)


def _chosen(given: Names, default: Iterable[str], resolve: Callable[[object], str]) -> list[str]:
    return list(default if given is None else dict.fromkeys(map(resolve, checks.as_list(given))))


def _normalizations_for(scale: str, given: Names) -> list[str]:
    usual = [f"n{number}" for number in _NORMALIZATIONS_TRIED.get(scale, [0])]
    codes = _chosen(given, usual, normalization_code)
    for code in codes:
        needed = ["ratio"] if NORMALIZATIONS[code].needs_ratio_scale else ["ratio", "interval"]
        if code != "n0" and scale not in needed:
            raise InputError(
                f"Normalisation {code} does not suit the {scale} scale; use {', '.join(usual)}."
            )
    return codes


def _fits(method: str, metric: str) -> bool:
    """Methods that reason about centres run once: under squared Euclidean, not also its root."""
    return method in methods_for(metric) and not (
        METHODS[method].needs_centres and METRICS[metric].is_root
    )


def _needs_matrix(methods: Iterable[str], index: str) -> bool:
    return not INDICES[index].needs_means or any(METHODS[name].on_matrices for name in methods)


def _what_matters(x: Floats, metric: str, index: str) -> Hashable:
    """The same for normalisations that differ only in ways that `metric` and `index` ignore."""
    if metric == "canberra" and not INDICES[index].needs_means:
        return metric
    extent = x.max(axis=0) if metric == "braycurtis" else np.ptp(x, axis=0)
    return metric, *np.log(extent[extent > 0] / extent.max()).round(11)


def _plan(
    table: pd.DataFrame,
    raw: Floats,
    codes: list[str],
    metrics: list[str],
    methods: list[str],
    index: str,
    asked: bool,
) -> tuple[list[_Job], list[tuple[str, str, str, str]]]:
    """The distinct jobs, and the procedures that cannot run."""
    jobs: dict[Hashable, _Job] = {}
    skipped = []
    for code in codes:
        try:
            x, failure = raw if code == "n0" else normalize(table, code).to_numpy(), ""
            x = np.ascontiguousarray(x)
        except InputError as error:
            x, failure = np.empty(0), str(error)
        for metric in metrics:
            fitting = [method for method in methods if _fits(method, metric)]
            reason = failure
            if METRICS[metric].scale == "ratio" and NORMALIZATIONS[code].center != "0":
                reason = f"{metric} needs a true zero, which {code} shifts; use n0 or n6 to n11."
                fitting = fitting if asked else []  # Silent, unless the user named this pair.
            if reason:
                skipped += [(code, metric, method, reason) for method in fitting]
            elif fitting:
                job = jobs.setdefault(_what_matters(x, metric, index), _Job(metric, x, fitting))
                job.normalizations.append(code)
    return list(jobs.values()), skipped


def _run(
    jobs: Sequence[_Job], ks: list[int], index: str, rng: np.random.Generator
) -> Iterator[tuple[_Job, Ints, Floats]]:
    """Each job's codes (methods × ks × units) and index values (methods × ks)."""
    methods = dict.fromkeys(method for job in jobs for method in job.methods)
    matrices = np.empty((len(jobs), 0, 0))
    if _needs_matrix(methods, index):
        matrices = stack_of([job.x for job in jobs], [job.metric for job in jobs])
    found: dict[tuple[int, str], Ints] = {}
    matrices.flags.writeable = False
    for name in methods:
        places = [place for place, job in enumerate(jobs) if name in job.methods]
        if on_matrices := METHODS[name].on_matrices:
            stack = matrices if len(places) == len(jobs) else matrices[places]
            codes = on_matrices(stack, "sqeuclidean" if METHODS[name].geometric else None, ks)
        else:
            tables = np.array([jobs[place].x for place in places])
            codes = cluster_tables(tables, name, "sqeuclidean", ks, rng)
        found |= {(place, name): codes[i] for i, place in enumerate(places)}
    for place, job in enumerate(jobs):
        codes = np.array([found[place, method] for method in job.methods])
        yield job, codes, score(index, job.x, matrices[place], codes, ks)


def search(
    table: TableLike,
    scale: str = "interval",
    k: int | Iterable[int] | None = None,
    index: str = "silhouette",
    *,
    normalizations: Names = None,
    distances: Names = None,
    methods: Names = None,
    min_size: int | None = None,
    seed: int | None = 0,
) -> Search:
    """Run every normalisation × distance × method × k that suits the scale, and rank them.

    An index's values do not compare across distances or normalisations, so read the summary that
    the result prints, and not only its first row.

    Parameters
    ----------
    table
        The raw table.
    scale
        "ratio" (368 procedures), "interval" or "mixed" (140), "ordinal", "nominal" (5 each) or
        "binary" (50).
    k
        The numbers of clusters to try; by default 2 to 8.
    index
        "silhouette", "G1", "G2", "G3" or "KL", by code or by name.
    normalizations, distances, methods
        One name or several, to narrow the search. `normalizations="n0"` searches without
        normalising, and `methods="kmeans"` searches with k-means.
    min_size
        Partitions with a smaller cluster are ranked after all others, since setting outliers apart
        scores well and says nothing about the rest. By default a cluster needs 3 units and more
        than 2% of them; a table of fewer than 30 units has no minimum.

    Examples
    --------
    >>> from tutor import datasets
    >>> len(search(datasets.seven_points(), "ratio", k=3).table)
    368
    """
    frame, rng = checks.as_frame(table), checks.as_generator(seed)
    scale = checks.as_choice(scale, _SCALES, "scale")
    scale = "interval" if scale == "mixed" else scale  # Of ratio and interval variables.
    raw, n, index = ENCODERS[scale](frame), len(frame), as_index(index)
    if not INDICES[index].sign:
        raise InputError(
            f"{index} is a stopping rule and cannot rank; use silhouette, G1, G2, G3 or KL."
        )
    if scale == "ratio":
        checks.refuse_negatives(frame, "scale='ratio'", "Use scale='interval'.")
    codes = _normalizations_for(scale, normalizations)
    allowed = metrics_for(scale)
    metrics = _chosen(
        distances,
        SIMILARITIES if scale == "binary" else allowed,
        lambda name: checks.as_choice(name, allowed, f"{scale}-scale distance"),
    )
    chosen = _chosen(
        methods,
        [name for name, each in METHODS.items() if each.on_matrices],
        lambda name: checks.as_choice(name, METHODS, "method"),
    )
    check_index_fits(index, METRICS[allowed[0]].has_means)
    if _needs_matrix(chosen, index):
        check_matrix_fits(n)
    most = most_clusters(raw)
    largest = min(most, n - 1)
    if largest < 2:
        raise InputError(
            "A search needs at least three units, and two that differ; add more units."
        )
    ks = checks.as_k_range(range(2, min(8, largest) + 1) if k is None else k, largest, least=2)

    usual_size = 1 if n < _FEW_UNITS else max(3, int(TINY_SHARE * n) + 1)
    least = checks.as_count(usual_size if min_size is None else min_size, "min_size", most=n // 2)

    asked = normalizations is not None and distances is not None
    jobs, skipped = _plan(frame, raw, codes, metrics, chosen, index, asked)
    if not jobs:
        cure = "A method that uses centres needs sqeuclidean. Try without distances= and methods=."
        raise InputError(f"No procedure is left to try. {skipped[0][-1] if skipped else cure}")
    tried = with_neighbours(ks, [index], most)
    results = (
        result
        for part in progress(stacks(len(jobs), n), "Searching")
        for result in _run(jobs[part], tried, index, rng)
    )
    order = {name: place for place, name in enumerate([*codes, *metrics, *chosen])}
    ranked, partitions = _rank(results, tried, ks, index, order, least)
    reasons = pd.DataFrame(skipped, columns=[*CHOICES, "reason"])
    return Search(index, ranked, reasons, least, frame.index, partitions)


def _rank(
    results: Iterable[tuple[_Job, Ints, Floats]],
    tried: list[int],
    ks: list[int],
    index: str,
    order: dict[str, int],
    min_size: int,
) -> tuple[pd.DataFrame, Ints]:
    """The table, best first, and its distinct partitions in order of first appearance."""
    rows, kind = [], np.min_scalar_type(max(tried))
    for job, codes, values in results:
        small, listed = codes.astype(kind), values.tolist()
        for (i, method), k in product(enumerate(job.methods), ks):
            j = tried.index(k)
            rows += [
                (code, job.metric, method, k, listed[i][j], small[i, j].tobytes())
                for code in job.normalizations
            ]
    rows.sort(key=lambda row: (order[row[0]], order[row[1]], order[row[2]]))
    table = pd.DataFrame(rows, columns=[*CHOICES, "k", "value", "partition"])
    smallest = {
        packed: np.bincount(np.frombuffer(packed, kind)).min() for packed in set(table["partition"])
    }
    too_small = table["partition"].map(smallest) < min_size
    ranking = np.lexsort([INDICES[index].sign * table["value"].round(10), too_small])
    table = table.iloc[ranking].reset_index(drop=True)
    number, distinct = pd.factorize(table.pop("partition"))
    partitions = np.array([np.frombuffer(packed, kind) for packed in distinct])
    sizes = np.array([" + ".join(map(str, np.bincount(codes).tolist())) for codes in partitions])
    return table.assign(sizes=sizes[number], partition=number + 1), partitions
