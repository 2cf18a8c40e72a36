"""Partitions: their labels, cluster means and VKO."""

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import added, denoised, equation, joined, number, square_of_difference
from tutor._common.types import Floats, Ints, LabelsLike, TableLike


def labelled(codes: Ints, units: pd.Index) -> pd.Series:
    """Codes 0, 1, … as the clusters 1, 2, … of named units."""
    return pd.Series(codes + 1, index=units, name="cluster")


def renumbered(codes: Ints) -> Ints:
    """Along the last axis, the same clusters numbered in the order of their first units."""
    k, n = int(codes.max()) + 1, codes.shape[-1]
    rows = codes.reshape(-1, n)
    clusters, first = rows + k * np.arange(len(rows))[:, None], np.full(k * len(rows), n)
    np.minimum.at(first, clusters.ravel(), np.tile(np.arange(n), len(rows)))
    return first.reshape(-1, k).argsort().argsort().take(clusters).reshape(codes.shape)


def cluster_means(x: Floats, codes: Ints) -> Floats:
    """One row of means for each cluster; zeros for an empty one.

    Each is measured from one of its units, so that the mean of identical ones is exactly on them.
    """
    sizes = np.bincount(codes)
    member = np.zeros((len(sizes), x.shape[1]))
    member[codes] = x
    gaps = np.column_stack([np.bincount(codes, gap) for gap in (x - member.take(codes, axis=0)).T])
    return np.asarray(member + gaps / sizes.clip(min=1)[:, None])


def squared_deviations(x: Floats, codes: Ints) -> Floats:
    """For each unit and variable, the squared deviation from the cluster's mean."""
    x = x - x[0]  # A large common offset would cost precision.
    return np.asarray((x - cluster_means(x, codes).take(codes, axis=0)) ** 2)


def vko(table: TableLike, labels: LabelsLike) -> float:
    """The within-cluster sum of squared deviations (Slovene: vsota kvadriranih odklonov).

    >>> from tutor import datasets
    >>> vko(datasets.abcd(), [1, 1, 2, 2])
    2.5
    """
    numbers = checks.as_numbers(table)
    codes = checks.as_codes(labels, numbers.index)
    return float(squared_deviations(numbers.to_numpy(), codes).sum())


def vko_terms(table: pd.DataFrame, codes: Ints, focus: int = 0, digits: int = 4) -> list[str]:
    """VKO written term by term, one line for each variable and one for their sum.

    Where there are too many terms, only those of the cluster `focus` are spelled out.
    """
    x = table.to_numpy()
    means, squares = denoised(cluster_means(x, codes), x)[codes], squared_deviations(x, codes)
    contributing = np.flatnonzero(np.bincount(codes)[codes] > 1)
    spelled = contributing[np.argsort(codes[contributing], kind="stable")]
    if len(spelled) > 6:
        spelled = np.flatnonzero(codes == focus)
    lines = []
    for j, variable in enumerate(table.columns[:8]):
        pairs = np.column_stack([denoised(x, x)[spelled, j], means[spelled, j]])
        others = squares[codes != focus, j].sum() if len(spelled) < len(contributing) else None
        lines.append(f"{variable}: {_sum_of_squares(pairs, others, digits)}")
    return [*lines, f"VKO = {added(squares.sum(axis=0), digits)}"]


def _sum_of_squares(pairs: Floats, others: float | None, digits: int) -> str:
    """The squared differences within pairs, and what the other clusters add to them."""

    def write(more: int) -> str:
        terms = joined(pairs, most=6, write=lambda p: square_of_difference(p[0], p[1], more)) or "0"
        return terms if others is None else f"{terms} + {number(others, more)} (other clusters)"

    def compute(values: Floats) -> float:
        return float((np.diff(values[:-1].reshape(-1, 2)) ** 2).sum() + values[-1])

    return equation(write, compute, np.append(pairs, others or 0), digits)


def as_split(labels: LabelsLike, units: pd.Index) -> Ints:
    """Codes of a partition that an index can judge: not one cluster, and not only single units."""
    codes = checks.as_codes(labels, units)
    if not 1 <= codes.max() < len(codes) - 1:
        raise InputError(
            f"An index compares clusters, so it needs from 2 to n − 1 of them, but these labels "
            f"make {codes.max() + 1} out of {len(codes)} units. Choose another k."
        )
    return codes
