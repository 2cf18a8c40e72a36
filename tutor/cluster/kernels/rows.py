"""Identical units, and what single precision does to a squared distance."""

import numpy as np

from tutor._common.types import Floats, Ints


def first_identical_row(x: Floats | Ints) -> Ints:
    """For each unit, the first row that holds the same values."""
    x = np.ascontiguousarray(x.reshape(len(x), -1) + 0.0)  # −0 and 0 differ as bytes.
    rows = x.view(f"V{x.itemsize * x.shape[1]}").ravel()
    _, first, kind = np.unique(rows, return_index=True, return_inverse=True)
    return first[kind]


def distinct_rows(x: Floats) -> Ints:
    """The first row of each set of identical units."""
    return np.flatnonzero(first_identical_row(x) == np.arange(len(x)))


def most_clusters(x: Floats) -> int:
    """How many distinct units there are."""
    return len(distinct_rows(x))


def single_precision_error(variables: int) -> float:
    """A bound on the error of |a|² − 2a·b + |b|² in single precision, relative to |a|² + |b|²."""
    return 2.5e-7 * (variables + 4)
