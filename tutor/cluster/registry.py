"""Every clustering method, behind one call for many tables and many k.

The searches and simulations need only cluster codes, shaped tables × ks × units, so nothing here
builds steps.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.progress import products_on_one_core, slices
from tutor._common.types import Floats, Ints
from tutor.cluster.hierarchical import merges_with_head_start, ward_merges
from tutor.cluster.kernels.medoid_costs import nearest_medoid
from tutor.cluster.kernels.medoid_runs import MedoidRuns
from tutor.cluster.kernels.merges import cut_all
from tutor.cluster.kernels.spanning import single_cuts
from tutor.cluster.kmeans import best_of_starts
from tutor.cluster.labels import renumbered
from tutor.cluster.linkages import LINKAGES
from tutor.cluster.pam import build, swaps
from tutor.cluster.starts import affordable_starts, drawn_starts
from tutor.metrics.catalogue import METRICS
from tutor.metrics.distances import Distances, square_matrix

_ENTRIES_AT_ONCE = 2**22
# Up to this many units, a stack of matrices is faster than one table after another.
_MOST_STACKED = 400

# From the matrices, their distance's name and the ks; or the tables, ks, generator and starts.
OnMatrices = Callable[[Floats, str | None, Sequence[int]], Ints]
OnTables = Callable[[Floats, Sequence[int], np.random.Generator, int | None], Ints]


class Method(NamedTuple):
    """It works `on_matrices`, which it may overwrite if writeable, `on_tables`, or on both."""

    title: str
    # The Python that gives its labels, from the table z or the distances d.
    script: str
    on_matrices: OnMatrices | None = None
    on_tables: OnTables | None = None
    # It reasons about centres, so it needs Euclidean distances.
    geometric: bool = False
    # Its clusters are represented by units, not by means.
    has_medoids: bool = False

    @property
    def needs_centres(self) -> bool:
        """A method that works on tables alone never sees a distance, so it can follow no other."""
        return self.geometric or self.on_matrices is None


def _linkage(name: str, stack: Floats, metric: str | None, ks: Sequence[int]) -> Ints:
    return cut_all(merges_with_head_start(stack, name, metric), ks)


def _single(stack: Floats, metric: str | None, ks: Sequence[int]) -> Ints:
    codes, in_doubt = single_cuts(stack, ks)
    if in_doubt.any():  # Only the lesson's loop breaks ties by the lesson's rule.
        codes[in_doubt] = _linkage(
            "single", stack if in_doubt.all() else stack[in_doubt], metric, ks
        )
    return codes


def _ward(tables: Floats, ks: Sequence[int], _rng: object, _starts: object) -> Ints:
    return np.concatenate([cut_all(ward_merges(x), ks) for x in tables])


def _pam(stack: Floats, _metric: str | None, ks: Sequence[int]) -> Ints:
    codes = np.empty((len(stack), len(ks), stack.shape[1]), dtype=np.intp)
    with products_on_one_core():
        runs, built = MedoidRuns(stack), np.array([build(d, max(ks)) for d in stack])
        for place, k in enumerate(ks):
            *_, final = swaps(runs, built[:, :k])  # BUILD for a larger k starts with this one.
            codes[:, place] = list(map(nearest_medoid, stack, final.tolist()))
    return renumbered(codes)


def _kmeans(
    tables: Floats, ks: Sequence[int], rng: np.random.Generator, starts: int | None
) -> Ints:
    count, n, m = tables.shape
    codes = np.zeros((count, len(ks), n), dtype=np.intp)
    for place, k in enumerate(ks):
        if k > 1:
            lots = drawn_starts(tables, k, starts or affordable_starts(n, m, k), rng)
            codes[:, place] = renumbered(best_of_starts(tables, lots)[0])
    return codes


_SHORTCUTS: dict[str, OnMatrices] = {"single": _single}
METHODS = {
    **{
        name: Method(
            linkage.title,
            f'tutor.agglomerate(d, "{name}").cut({{k}})',
            _SHORTCUTS.get(name, partial(_linkage, name)),
            _ward if linkage.sums_vko else None,
            linkage.geometric,
        )
        for name, linkage in LINKAGES.items()
    },
    "pam": Method("PAM", "tutor.pam(d, {k}).labels", _pam, has_medoids=True),
    "kmeans": Method("k-means", "tutor.kmeans(z, {k}, starts={starts}).labels", on_tables=_kmeans),
}


def methods_for(metric: str) -> list[str]:
    """The methods that make sense on a distance."""
    return [
        name
        for name, each in METHODS.items()
        if METRICS[metric].has_centres or not each.needs_centres
    ]


def as_procedure(method: object, metric: object) -> tuple[str, str]:
    """A method's and a distance's names, if they make sense together."""
    name = checks.as_choice(method, METHODS, "method")
    distance = checks.as_choice(metric, METRICS, "distance")
    if name not in (fitting := methods_for(distance)):
        raise InputError(
            f"{METHODS[name].title} reasons about cluster centres, so it needs Euclidean "
            f"distances, not {distance}. For {distance}, use one of {listing(fitting)}."
        )
    return name, distance


def method_for(d: Distances, method: object, usual: str) -> str:
    """A method that suits the distances; by default `usual`, or PAM where that does not."""
    fitting = [name for name, each in METHODS.items() if not each.needs_centres]
    if d.metric is not None:
        fitting = [
            name for name in methods_for(d.metric) if d.has_centres or METHODS[name].on_matrices
        ]
    if method is None:
        return usual if usual in fitting else "pam"
    name = as_procedure(method, d.metric or "euclidean")[0]
    if name not in fitting:
        raise InputError(
            f"{METHODS[name].title} reasons about cluster centres, which this matrix does not "
            f"give. Pass the table, or use one of {listing(fitting)}."
        )
    return name


def stacks(count: int, n: int) -> list[slice]:
    """Split the work so that each part's n × n matrices fit in memory together."""
    return slices(count, _ENTRIES_AT_ONCE // (n * n))


def stack_of(tables: Sequence[Floats] | Floats, metrics: Iterable[str]) -> Floats:
    """The tables' distance matrices. A single one, which may be huge, is not copied."""
    matrices = (
        square_matrix(metric, x, np.ones(x.shape[1]))
        for x, metric in zip(tables, metrics, strict=False)
    )
    if len(tables) == 1:
        return next(matrices)[None]
    return np.fromiter(matrices, (float, (len(tables[0]),) * 2), len(tables))


def cluster_tables(
    tables: Floats,
    method: str,
    metric: str,
    ks: Sequence[int],
    rng: np.random.Generator,
    starts: int | None = None,
) -> Ints:
    """Each table needs at least max(ks) distinct units."""
    (count, n), chosen = tables.shape[:2], METHODS[method]
    if chosen.on_tables and (chosen.on_matrices is None or n > _MOST_STACKED):
        return chosen.on_tables(tables, ks, rng, starts)
    assert chosen.on_matrices
    return np.concatenate(
        [
            chosen.on_matrices(stack_of(tables[part], repeat(metric)), metric, ks)
            for part in stacks(count, n)
        ]
    )


def cluster_units(
    d: Distances,
    method: str,
    ks: Sequence[int],
    rng: np.random.Generator,
    rows: Ints | None = None,
    starts: int | None = None,
) -> Ints:
    """Codes, ks × units, for all the units of `d` or for those in `rows`."""
    on_matrices = METHODS[method].on_matrices
    if d.has_centres or on_matrices is None:
        x = d.values if rows is None else d.values[rows]
        return np.asarray(cluster_tables(x[None], method, str(d.metric), ks, rng, starts)[0])
    matrix = d.fresh_matrix() if rows is None else d.matrix[np.ix_(rows, rows)]
    return np.asarray(on_matrices(matrix[None], d.metric, ks)[0])
