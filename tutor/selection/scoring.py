"""The seven indices of Walesiak (2007), Table 2, scored over a range of k."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import Floats, Ints
from tutor.metrics.catalogue import METRICS
from tutor.selection.distance_indices import g2_of, g3_of, silhouettes_of
from tutor.selection.variance_indices import g1_of, hartigan_of, krzanowski_lai_of, vkos


class Index(NamedTuple):
    """`rule` is "max", "min", or a stopping rule; `neighbours` are the other k that it looks at."""

    code: str
    title: str
    rule: str
    needs_means: bool
    neighbours: tuple[int, ...] = ()


HARTIGAN_LIMIT = 10
INDICES = {
    "calinski_harabasz": Index("G1", "Caliński–Harabasz", "max", True),
    "baker_hubert": Index("G2", "Baker–Hubert", "max", False),
    "hubert_levine": Index("G3", "Hubert–Levine", "min", False),
    "silhouette": Index("S", "Silhouette", "max", False),
    "krzanowski_lai": Index("KL", "Krzanowski–Lai", "max", True, (-1, 1)),
    "hartigan": Index("H", "Hartigan", f"first ≤ {HARTIGAN_LIMIT}", True, (1,)),
    "gap": Index("Gap", "Gap statistic", "first within an error of the next", True, (1,)),
}


def as_index(index: object) -> str:
    """An index's name, from its name or its code."""
    names = {entry.code: name for name, entry in INDICES.items()} | {name: name for name in INDICES}
    return names[checks.as_choice(index, names, "index")]


def with_neighbours(ks: Sequence[int], indices: Sequence[str], most: int) -> list[int]:
    """The ks, and those beside them that the indices need."""
    offsets = {0}.union(*(INDICES[name].neighbours for name in indices))
    return sorted(
        {k + offset for k in ks for offset in offsets} & set(range(1, min(most, max(ks) + 1) + 1))
    )


def score(index: str, x: Floats, d: Floats, codes: Ints, ks: Sequence[int]) -> Floats:
    """An index for partitions shaped … × ks × units; NaN where it is undefined.

    Indices that need means read only `x`, and the others only `d`.
    """
    k, n = np.array(ks), codes.shape[-1]
    if index in ("hartigan", "krzanowski_lai"):
        within = vkos(x, codes)
        previous = np.where(np.isin(k - 1, k), np.roll(within, 1, axis=-1), np.nan)
        following = np.where(np.isin(k + 1, k), np.roll(within, -1, axis=-1), np.nan)
        if index == "hartigan":
            return hartigan_of(within, following, k, n)
        return krzanowski_lai_of(previous, within, following, k, x.shape[1])
    values, defined = np.full(codes.shape[:-1], np.nan), (k > 1) & (k < n)
    if not defined.any():
        return values
    partitions = codes[..., defined, :].reshape(-1, n)
    if index == "calinski_harabasz":
        found = g1_of(x, partitions)
    elif index == "silhouette":
        found = silhouettes_of(d, partitions).mean(axis=1)
    else:
        found = np.array(
            [(g2_of if index == "baker_hubert" else g3_of)(d, row) for row in partitions]
        )
    values[..., defined] = found.reshape(*codes.shape[:-2], -1)
    return values


def check_index_fits(index: str, metric: str) -> None:
    """Refuse an index that needs means on variables that have none."""
    if INDICES[index].needs_means and not METRICS[metric].has_means:
        raise InputError(
            f"{INDICES[index].code} ({INDICES[index].title}) is built from means, "
            "which only metric variables have. Use silhouette, baker_hubert or hubert_levine."
        )
