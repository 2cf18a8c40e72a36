"""How many clusters? All seven indices for one method, side by side."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import MAX_UNITS_FOR_DISTANCES, InputError, check_matrix_fits
from tutor._common.notation import number
from tutor._common.printout import Block, Grid, Printable, Sentence
from tutor._common.progress import progress
from tutor._common.ties import first_smallest
from tutor._common.types import TableLike
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.labels import labelled
from tutor.cluster.registry import METHODS, cluster_units, method_for
from tutor.metrics.distances import Distances, given_or_measured
from tutor.selection.gap_statistic import gap_of
from tutor.selection.scoring import (
    HARTIGAN_LIMIT,
    INDICES,
    MEANS_NEED,
    as_index,
    check_index_fits,
    score,
    with_neighbours,
)
from tutor.selection.variance_indices import vkos


@dataclass(frozen=True, repr=False, eq=False)
class ChoiceOfK(Printable):
    """The result of `choose_k`.

    Attributes
    ----------
    table
        One row for each k and one column for each index; NaN where an index is undefined.
    choices
        The k that each index chooses, or None.
    gap
        The parts of the gap statistic, as `indices.gap` gives them, or None.

    Examples
    --------
    >>> choose_k([0, 1, 10, 12, 30, 33], k=[2, 3, 4], indices="G1").labels(3).tolist()
    [1, 1, 2, 2, 3, 3]
    """

    method: str
    metric: str
    table: pd.DataFrame
    choices: dict[str, int | None]
    gap: pd.DataFrame | None
    _labels: dict[int, pd.Series]
    _note: str

    @property
    def at_edge(self) -> list[str]:
        """The indices that chose an end of the range: a wider one might change their choice."""
        low, high = self.table.index[[0, -1]]
        edges = []
        for name, k in self.choices.items():
            least = 2 if INDICES[name].sign else 1
            if k == high or (k == max(low, least) and k != 1):
                edges.append(name)
        return edges

    def labels(self, k: int) -> pd.Series:
        """The partition into k clusters."""
        if k not in self.table.index:
            raise InputError(f"k = {k} was not tried; choose from {self.table.index.tolist()}.")
        return self._labels[k].copy()

    def to_frame(self) -> pd.DataFrame:
        """The values of the indices."""
        return self.table.copy()

    def blocks(self) -> list[Block]:
        ks, names = self.table.index.tolist(), list(self.choices)
        cells = [["" if np.isnan(v) else number(v) for v in row] for row in self.table.to_numpy()]
        marked = [(ks.index(k), names.index(name)) for name, k in self.choices.items() if k]
        chosen = {name: str(k or "none") for name, k in self.choices.items()}
        for name in self.at_edge:
            chosen[name] += " (edge of the range)"
        verdicts = [[INDICES[name].rule, chosen[name]] for name in names]
        codes = [INDICES[name].code for name in names]
        titles = [f"{INDICES[name].code}: {INDICES[name].title}" for name in names]
        heading = f"{METHODS[self.method].title} on {self.metric} distances.{self._note}"
        return [
            Sentence(heading, strong=True),
            Grid(list(map(str, ks)), codes, cells, marked, corner="k"),
            Grid(titles, ["rule", "chooses k"], verdicts),
        ]


def chosen_k(name: str, values: pd.Series, ks: list[int], gap: pd.DataFrame | None) -> int | None:
    """The k that an index chooses by its rule. Of those that tie, it takes the smallest."""
    if name == "gap" and gap is not None:
        bar = (gap["gap"] - gap["error"]).reindex(np.add(ks, 1)).to_numpy()
        return next((k for k, low in zip(ks, bar, strict=True) if values[k] >= low), None)
    if name == "hartigan":
        return next((k for k in ks if values[k] <= HARTIGAN_LIMIT), None)
    defined = values[ks].dropna().clip(upper=1e300)
    if defined.empty:
        return None
    return int(defined.index[int(first_smallest(INDICES[name].sign * defined.to_numpy()))])


def choose_k(
    table: TableLike | Distances,
    method: str | None = None,
    metric: str | None = None,
    k: int | Iterable[int] | None = None,
    *,
    indices: str | Iterable[str] | None = None,
    reference: str = "unif",
    samples: int | None = None,
    seed: int | None = 0,
) -> ChoiceOfK:
    """Cluster the table for each k, and report what each index makes of it.

    Parameters
    ----------
    table
        A table, or any `Distances`.
    method
        A linkage, "pam" or "kmeans". By default Ward, or PAM if the distance is not Euclidean.
    metric
        A table's distance, for the method and for G2, G3 and the silhouette; by default Euclidean.
    k
        The numbers of clusters to try; by default 1 to 8. Only Hartigan and gap can choose 1.
    indices
        Names or codes. By default all seven, or the three that need no means if there are none.
    reference, samples
        For the gap statistic; see `indices.gap`.

    Examples
    --------
    >>> from tutor import datasets, normalize
    >>> choose_k(normalize(datasets.seven_points()), "pam", "gdm1").choices["calinski_harabasz"]
    3
    """
    d, rng = given_or_measured(table, metric), checks.as_generator(seed)
    method, metric = method_for(d, method, "ward"), d.metric or "the given"
    x, n = d.values, len(d)
    most = most_clusters(x)
    ks = checks.as_k_range(range(1, min(8, most, n - 1) + 1) if k is None else k, most)
    names, note = list(INDICES), ""
    if indices is not None:
        names = list(dict.fromkeys(map(as_index, checks.as_list(indices))))
    elif not d.has_means:
        names = [name for name in names if not INDICES[name].needs_means]
        note = f" G1, KL, H and Gap are left out. {MEANS_NEED}"
    elif n > MAX_UNITS_FOR_DISTANCES:
        names = [name for name in names if INDICES[name].needs_means]
        note = " The table is too large for the distance matrix that G2, G3 and S need."
    for name in names:
        check_index_fits(name, d.has_means)
    by_distances = [name for name in names if not INDICES[name].needs_means]
    if by_distances:
        check_matrix_fits(n)

    tried = with_neighbours(ks, names, most)
    codes = cluster_units(d, method, tried, rng)
    values, gap = pd.DataFrame(np.nan, pd.Index(tried, name="k"), names), None
    # The gap statistic builds matrices of its own, so it goes before this table's is built.
    if "gap" in names:
        gap = gap_of(x, vkos(x, codes), tried, method, metric, rng, reference, samples)
        values["gap"] = gap["gap"]
    matrix = d.fresh_matrix() if by_distances else np.empty((0, 0))
    for name in progress([name for name in names if name != "gap"], "Indices"):
        values[name] = score(name, x, matrix, codes, tried)
    choices = {name: chosen_k(name, values[name], ks, gap) for name in names}
    labels = {k: labelled(row, d.units) for k, row in zip(tried, codes, strict=True)}
    return ChoiceOfK(
        method, metric, values.loc[ks], choices, None if gap is None else gap.loc[ks], labels, note
    )
