"""Partitions: their labels, cluster means and VKO, and how two of them compare."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import joined, number, square_of_difference
from tutor._common.types import Floats, Ints, LabelsLike, TableLike


def labelled(codes: Ints, units: pd.Index) -> pd.Series:
    """Codes 0, 1, … as the clusters 1, 2, … of named units."""
    return pd.Series(codes + 1, index=units, name="cluster")


def cluster_means(x: Floats, codes: Ints, k: int = 0) -> Floats:
    """One row of means for each cluster; zeros for an empty one."""
    sums = np.column_stack([np.bincount(codes, column, minlength=k) for column in x.T])
    return np.asarray(sums / np.bincount(codes, minlength=k).clip(min=1)[:, None])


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
    means, squares = cluster_means(x, codes)[codes], squared_deviations(x, codes)
    contributing = np.flatnonzero(np.bincount(codes)[codes] > 1)
    spelled = contributing[np.argsort(codes[contributing], kind="stable")]
    if len(spelled) > 6:
        spelled = np.flatnonzero(codes == focus)
    lines = []
    for j, variable in enumerate(table.columns[:8]):
        pairs = np.column_stack([x[spelled, j], means[spelled, j]])
        written = joined(pairs, most=6, write=lambda p: square_of_difference(p[0], p[1], digits))
        written = written or "0"
        if len(spelled) < len(contributing):
            written += f" + {number(squares[codes != focus, j].sum(), digits)} (other clusters)"
        lines.append(f"{variable}: {written} = {number(squares[:, j].sum(), digits)}")
    totals = joined(number(total, digits) for total in squares.sum(axis=0))
    return [*lines, f"VKO = {totals} = {number(squares.sum(), digits)}"]


def cross_table(a: Ints, b: Ints) -> Ints:
    """How many units each cluster of `a` shares with each cluster of `b`."""
    width = b.max() + 1
    return np.bincount(a * width + b, minlength=(a.max() + 1) * width).reshape(-1, width)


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
    rows, columns = linear_sum_assignment(cross_table(codes, model), maximize=True)
    partner = dict(zip(rows, names[columns].tolist(), strict=True))
    spare = (n for n in range(1, len(ours) + len(names) + 1) if n not in names)
    renamed = [partner[code] if code in partner else next(spare) for code in range(codes.max() + 1)]
    return pd.Series([renamed[code] for code in codes], index=ours.index, name="cluster")


def agreement_of_codes(a: Ints, b: Ints, index: str = "adjusted_rand") -> float:
    """`agreement` for checked input."""
    shared = cross_table(a, b)
    rows, columns = shared.sum(axis=1), shared.sum(axis=0)
    if index == "nowak":
        overlap = shared / np.maximum.outer(rows, columns)
        return float(np.concatenate([overlap.max(axis=0), overlap.max(axis=1)]).mean())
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


def as_split(labels: LabelsLike, units: pd.Index) -> Ints:
    """Codes of a partition that an index can judge: not one cluster, and not only single units."""
    codes = checks.as_codes(labels, units)
    if not 1 <= codes.max() < len(codes) - 1:
        raise InputError(
            f"An index compares clusters, so it needs from 2 to n − 1 of them, but these labels "
            f"make {codes.max() + 1} out of {len(codes)} units. Choose another k."
        )
    return codes
