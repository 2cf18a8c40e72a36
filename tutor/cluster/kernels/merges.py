"""Merges as arrays, and the clusters that they leave."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutor._common.ties import tie_bound
from tutor._common.types import Floats, Ints

# Some merges of one tree: the first unit of either cluster, and their entry in the matrix.
Made = tuple[Ints, Ints, Floats]


class Merges(NamedTuple):
    """For each tree and merge: the first unit of either cluster, and their entry in the matrix."""

    first: Ints
    second: Ints
    distance: Floats


def lowest_first(made: Sequence[Made]) -> Merges:
    """One tree's merges in the order of the plain loop, which takes tied ones in reading order."""
    first, second, entry = map(np.concatenate, zip(*made, strict=True))
    rising, tie = np.argsort(entry), np.zeros_like(first)
    tie[rising[1:]] = np.cumsum(entry[rising[1:]] > tie_bound(entry[rising[:-1]]))
    order = np.lexsort((first, tie))
    return Merges(first[order][None], second[order][None], entry[order][None])


def cut_all(merges: Merges, ks: Sequence[int]) -> Ints:
    """Cluster codes, shaped trees × ks × units: the state after the first n − k merges."""
    count, n = len(merges.first), merges.first.shape[1] + 1
    each, units = np.arange(count)[:, None], np.arange(n)
    joins, when = np.zeros((count, n), dtype=np.intp), np.full((count, n), n)
    joins[each, merges.second], when[each, merges.second] = merges.first, units[:-1]
    absorbed = when[:, None] < n - np.array(ks)[:, None]
    # Follow each unit to the first unit of its cluster, doubling the stride every time.
    head = np.where(absorbed, joins[:, None], units)
    while not np.array_equal(head, further := np.take_along_axis(head, head, axis=2)):
        head = further
    return np.take_along_axis(np.cumsum(~absorbed, axis=2) - 1, head, axis=2)
