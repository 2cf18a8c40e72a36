"""Indices that judge a partition from the distances alone, so that they suit any scale."""

import numpy as np
import pandas as pd
from scipy.sparse import csc_array
from scipy.spatial.distance import squareform

from tutor._common import checks
from tutor._common.notation import joined, number
from tutor._common.printout import Arithmetic, Working
from tutor._common.progress import slices
from tutor._common.ties import tie_bound
from tutor._common.types import Bools, Floats, Ints, LabelsLike
from tutor.cluster.kernels.rows import first_identical_row
from tutor.cluster.labels import as_split
from tutor.metrics.distances import Distances, as_distances

# Dropping this many of a float's 52 bits merges distances that differ only by rounding.
_NOISE_BITS = 18


def _summed(rows: Floats, into: Ints, count: int) -> Floats:
    """`count` sums. Column i of `into` lists those to which row i is added."""
    starts = np.arange(len(rows) + 1) * len(into)
    members = csc_array((np.ones(into.size), into.T.ravel(), starts), (count, len(rows)))
    return np.asarray(members @ rows)


def _totals(d: Floats, clusters: Ints, count: int) -> Floats:
    """Each cluster's total distance to each unit. Units that never part are summed only once."""
    first, group = np.unique(first_identical_row(clusters.T), return_inverse=True)
    return _summed(_summed(d, group[None], len(first)), clusters[:, first], count)


def silhouettes_of(d: Floats, codes: Ints) -> Floats:
    """Every unit's silhouette width in every partition of `codes` (partitions × units)."""
    (count, n), k = codes.shape, int(codes.max()) + 1
    rows, units = np.arange(count)[:, None] * k + codes, np.arange(n)
    totals, sizes = _totals(d, rows, count * k), np.bincount(rows.ravel(), minlength=count * k)
    a = totals[rows, units] / (sizes[rows] - 1).clip(min=1)
    totals /= sizes.clip(min=1)[:, None]
    totals[rows, units] = totals[sizes == 0] = np.inf
    b = totals.reshape(count, k, n).min(axis=1)
    larger = np.maximum(a, b)
    return np.asarray(
        np.divide(b - a, larger, out=np.zeros_like(a), where=(sizes[rows] > 1) & (larger > 0))
    )


def _pairs(d: Floats, codes: Ints) -> tuple[Floats, Bools]:
    """Each pair's distance, and whether it lies within a cluster."""
    small = codes.astype(np.min_scalar_type(codes.max()))
    upper = ~np.tri(len(d), dtype=bool)
    return squareform(d, checks=False), (small[:, None] == small)[upper]


def g2_of(d: Floats, codes: Ints) -> float:
    """Baker–Hubert from one sort, in place of comparing every within with every between."""
    values, within = _pairs(d, codes)
    # Non-negative floats sort as their bits do. The last bit marks a between-cluster distance.
    keys = values.view(np.int64)
    keys += 1 << (_NOISE_BITS - 1)
    keys &= -1 << _NOISE_BITS
    keys |= ~within
    keys.sort()
    count_within = discordant = tied = 0
    for part in slices(len(keys), 2**20):
        places = part.start + np.flatnonzero(keys[part].astype(np.uint8) & 1 == 0)
        count_within, discordant = count_within + len(places), discordant + int(places.sum())
        # The last of some equal within distances, with equal between distances right after it.
        last = places[places < len(keys) - 1]
        last = last[keys[last + 1] - keys[last] == 1]
        equal_within = last + 1 - np.searchsorted(keys, keys[last])
        tied += int(equal_within @ (np.searchsorted(keys, keys[last] + 2) - last - 1))
    # The i-th within distance has (its place − i) smaller between distances before it.
    discordant -= count_within * (count_within - 1) // 2
    decided = count_within * (len(keys) - count_within) - tied
    return (decided - 2 * discordant) / decided if decided else np.nan


def _position(value: float, low: float, high: float) -> float:
    """Where a value lies between two others; undefined if those are equal."""
    return float(np.clip((value - low) / (high - low), 0, 1)) if high > tie_bound(low) else np.nan


def g3_of(d: Floats, codes: Ints) -> float:
    """Hubert–Levine for checked input."""
    values, within = _pairs(d, codes)
    inside = values[within]
    return _position(inside.mean(), inside.min(), inside.max())


def _checked(d: Distances, labels: LabelsLike, name: str) -> tuple[Floats, Ints]:
    d = as_distances(d, f"indices.{name}(d, labels)")
    return d.matrix, as_split(labels, d.units)


def silhouette_widths(d: Distances, labels: LabelsLike) -> pd.Series:
    """Each unit's (b − a)/max(a, b); 0 for a unit that is alone in its cluster.

    a is its mean distance to its own cluster, and b to the nearest other one.

    >>> from tutor import distances
    >>> silhouette_widths(distances([0, 2, 10]), [1, 1, 2]).tolist()
    [0.8, 0.75, 0.0]
    """
    matrix, codes = _checked(d, labels, "silhouette")
    return pd.Series(silhouettes_of(matrix, codes[None])[0], d.units, name="silhouette")


def silhouette(d: Distances, labels: LabelsLike) -> float:
    """S: the mean silhouette width, from −1 to 1. Higher is better.

    >>> from tutor import distances
    >>> round(silhouette(distances([0, 2, 10]), [1, 1, 2]), 4)
    0.5167
    """
    return float(silhouette_widths(d, labels).mean())


def explain_silhouette(d: Distances, labels: LabelsLike, unit: object) -> Working:
    """The arithmetic behind one unit's silhouette width.

    >>> from tutor import distances
    >>> explain_silhouette(distances([0, 2, 10]), [1, 1, 2], 0)
      to its own cluster: (2)/1 = 2
      to cluster 2: (10)/1 = 10
      a = 2, b = 10
      s(0) = (10 − 2)/10 = 0.8
    """
    widths = silhouette_widths(d, labels)
    row, names = checks.position_of(unit, d.units), checks.as_labels(labels, d.units).to_numpy()
    others = pd.Series(np.delete(d.matrix[row], row)).groupby(np.delete(names, row))
    means, own = others.mean(), names[row]
    if own not in means:
        return Working(0.0, [Arithmetic([f"s({unit}) = 0, because it is alone in its cluster"])])
    lines = [
        f"to {'its own cluster' if name == own else f'cluster {name}'}: "
        f"({joined(map(number, values))})/{len(values)} = {number(values.mean())}"
        for name, values in others
    ]
    a, b, width = means[own], means.drop(own).min(), float(widths.iloc[row])
    lines.append(f"a = {number(a)}, b = {number(b)}")
    lines.append(f"s({unit}) = ({number(b)} − {number(a)})/{number(max(a, b))} = {number(width)}")
    return Working(width, [Arithmetic(lines)])


def baker_hubert(d: Distances, labels: LabelsLike) -> float:
    """G2: (s⁺ − s⁻)/(s⁺ + s⁻), from −1 to 1. Higher is better.

    s⁺ counts how often a within-cluster distance is smaller than a between-cluster one, and s⁻ how
    often it is larger.

    >>> from tutor import distances
    >>> baker_hubert(distances([0, 1, 10, 11]), [1, 1, 2, 2])
    1.0
    """
    return g2_of(*_checked(d, labels, "baker_hubert"))


def hubert_levine(d: Distances, labels: LabelsLike) -> float:
    """G3: (mean − min)/(max − min) of the within-cluster distances. Lower is better.

    It is undefined (NaN) where all of those distances are equal.

    >>> from tutor import distances
    >>> hubert_levine(distances([0, 1, 3, 10, 14, 50]), [1, 1, 1, 2, 2, 3])
    0.5
    """
    return g3_of(*_checked(d, labels, "hubert_levine"))


def c_index(d: Distances, labels: LabelsLike) -> float:
    """C: the sum of the r within-cluster distances, between the r smallest (0) and largest (1).

    >>> from tutor import distances
    >>> c_index(distances([0, 1, 3, 10, 14, 50]), [1, 1, 1, 2, 2, 3])
    0.0
    """
    values, within = _pairs(*_checked(d, labels, "c_index"))
    inside = np.sort(values[within])
    values.sort()
    return _position(inside.sum(), values[: len(inside)].sum(), values[-len(inside) :].sum())
