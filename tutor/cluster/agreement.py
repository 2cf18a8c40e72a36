"""How two partitions of the same units compare."""

import numpy as np
import pandas as pd
import scipy  # Its parts load on first use, and `optimize` is slow to load.

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import Ints, LabelsLike

_MOST_CELLS = 25_000_000


def _paired(a: LabelsLike, b: LabelsLike) -> tuple[pd.Series, pd.Series]:
    units = next((each.index for each in (a, b) if isinstance(each, pd.Series)), None)
    first = checks.as_labels(a, units)
    return first, checks.as_labels(b, first.index)


def match_labels(labels: LabelsLike, like: LabelsLike) -> pd.Series:
    """Rename the clusters of one partition so that as many units as possible agree with another.

    The partition itself does not change. Clusters left without a partner get unused numbers.

    >>> match_labels([1, 1, 2, 2], like=[2, 2, 2, 1]).tolist()
    [2, 2, 1, 1]
    """
    ours, theirs = _paired(labels, like)
    codes, (model, names) = pd.factorize(ours)[0], pd.factorize(theirs)
    if (codes.max() + 1) * len(names) > _MOST_CELLS:
        raise InputError(
            f"These partitions have {codes.max() + 1:,} and {len(names):,} clusters, too many "
            "to match. Pass cluster labels, not IDs."
        )
    shared = scipy.sparse.coo_array((np.ones(len(codes)), (codes, model))).toarray()
    rows, columns = scipy.optimize.linear_sum_assignment(shared, maximize=True)
    partner = dict(zip(rows, names[columns].tolist(), strict=True))
    spare = (n for n in range(1, len(ours) + len(names) + 1) if n not in names)
    renamed = [partner[code] if code in partner else next(spare) for code in range(codes.max() + 1)]
    return pd.Series([renamed[code] for code in codes], index=ours.index, name="cluster")


def agreement_of_codes(a: Ints, b: Ints, index: str = "adjusted_rand") -> float:
    """`agreement` for checked input."""
    rows, columns = np.bincount(a), np.bincount(b)
    # Only the cells of the cross-table that hold a unit: two columns of IDs have n² others.
    cells, shared = np.unique(a * len(columns) + b, return_counts=True)
    if index == "nowak":
        i, j = np.divmod(cells, len(columns))
        best = np.zeros(len(rows) + len(columns))
        for side in (i, len(rows) + j):
            np.maximum.at(best, side, shared / np.maximum(rows[i], columns[j]))
        return float(best.mean())
    # Pairs of units that are together: in both partitions, in the first, in the second, at most.
    both, first, second, pairs = (
        int(np.sum(sizes * (sizes - 1))) // 2 for sizes in (shared, rows, columns, np.array(len(a)))
    )
    if both == first == second:
        return 1.0
    if index == "rand":
        return (pairs + 2 * both - first - second) / pairs
    expected = first * second / pairs
    return (both - expected) / ((first + second) / 2 - expected)


def agreement(a: LabelsLike, b: LabelsLike, index: str = "adjusted_rand") -> float:
    """How alike two partitions of the same units are: 1 if they are the same.

    `index` is "adjusted_rand" (0 is what chance gives), "rand" or "nowak".

    >>> agreement([1, 1, 2, 2], ["b", "b", "a", "a"])
    1.0
    """
    name = checks.as_choice(index, ["adjusted_rand", "rand", "nowak"], "agreement index")
    first, second = _paired(a, b)
    return agreement_of_codes(pd.factorize(first)[0], pd.factorize(second)[0], name)
