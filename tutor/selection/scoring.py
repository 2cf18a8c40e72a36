"""The seven indices of Walesiak (2007), Table 2, scored over a range of k."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import Floats, Ints
from tutor.selection.distance_indices import g2_of, g3_of, silhouettes_of
from tutor.selection.variance_indices import g1_of, hartigan_of, krzanowski_lai_of, vkos

# From the table x, its distances d, codes shaped … × ks × units and the ks, to values … × ks.
Scorer = Callable[[Floats, Floats, Ints, Ints], Floats]


class Index(NamedTuple):
    """`rule` says how it chooses k, and `neighbours` are the other k that it looks at.

    Times its `sign`, the best value is the lowest. A stopping rule has no best value, and sign 0.
    """

    code: str
    title: str
    rule: str
    sign: int
    scorer: Scorer | None
    needs_means: bool = False
    neighbours: tuple[int, ...] = ()

    @property
    def which_is_better(self) -> str:
        return "higher is better" if self.sign < 0 else "lower is better"


def _of_each(score_all: Callable[[Floats, Floats, Ints], ArrayLike]) -> Scorer:
    """For an index that judges each partition by itself, and so needs 1 < k < n."""

    def scorer(x: Floats, d: Floats, codes: Ints, k: Ints) -> Floats:
        n = codes.shape[-1]
        values, defined = np.full(codes.shape[:-1], np.nan), (k > 1) & (k < n)
        if defined.any():
            found = score_all(x, d, codes[..., defined, :].reshape(-1, n))
            values[..., defined] = np.reshape(found, (*codes.shape[:-2], -1))
        return values

    return scorer


def _shifted(within: Floats, k: Ints, by: int) -> Floats:
    """The VKO at k + by; NaN where that k was not tried."""
    return np.where(np.isin(k + by, k), np.roll(within, -by, axis=-1), np.nan)


def _hartigan(x: Floats, _d: Floats, codes: Ints, k: Ints) -> Floats:
    within = vkos(x, codes)
    return hartigan_of(within, _shifted(within, k, 1), k, len(x))


def _krzanowski_lai(x: Floats, _d: Floats, codes: Ints, k: Ints) -> Floats:
    within = vkos(x, codes)
    return krzanowski_lai_of(_shifted(within, k, -1), within, _shifted(within, k, 1), k, x.shape[1])


_g1 = _of_each(lambda x, _, partitions: g1_of(x, partitions))
_g2 = _of_each(lambda _, d, partitions: [g2_of(d, codes) for codes in partitions])
_g3 = _of_each(lambda _, d, partitions: [g3_of(d, codes) for codes in partitions])
_silhouette = _of_each(lambda _, d, partitions: silhouettes_of(d, partitions).mean(axis=1))

HARTIGAN_LIMIT = 10
MEANS_NEED = (
    "An index that is built from means needs a table of metric variables, "
    "and a distance that compares their values with equal weights."
)
INDICES = {
    "calinski_harabasz": Index("G1", "Caliński–Harabasz", "max", -1, _g1, True),
    "baker_hubert": Index("G2", "Baker–Hubert", "max", -1, _g2),
    "hubert_levine": Index("G3", "Hubert–Levine", "min", 1, _g3),
    "silhouette": Index("S", "Silhouette", "max", -1, _silhouette),
    "krzanowski_lai": Index("KL", "Krzanowski–Lai", "max", -1, _krzanowski_lai, True, (-1, 1)),
    "hartigan": Index("H", "Hartigan", f"first ≤ {HARTIGAN_LIMIT}", 0, _hartigan, True, (1,)),
    # The gap statistic clusters tables of its own; see gap_statistic.py.
    "gap": Index("Gap", "Gap statistic", "first within an error of the next", 0, None, True, (1,)),
}


def score(index: str, x: Floats, d: Floats, codes: Ints, ks: Sequence[int]) -> Floats:
    """An index for partitions shaped … × ks × units; NaN where it is undefined.

    Indices that need means read only `x`, and the others only `d`.
    """
    scorer = INDICES[index].scorer
    assert scorer
    return scorer(x, d, codes, np.array(ks))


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


def check_index_fits(index: str, has_means: bool) -> None:
    """Refuse an index that needs means on variables that have none."""
    if INDICES[index].needs_means and not has_means:
        raise InputError(
            f"{INDICES[index].code} ({INDICES[index].title}) does not suit. {MEANS_NEED} "
            "Use silhouette, baker_hubert or hubert_levine."
        )
