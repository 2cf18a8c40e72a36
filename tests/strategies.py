"""Tables for property tests."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays


def tied_tables(least=3, most=12):
    """Small whole numbers, so that ties and identical units are common."""
    shapes = st.tuples(st.integers(least, most), st.integers(1, 3))
    return arrays(np.float64, shapes, elements=st.integers(0, 4), fill=st.nothing())


def smooth_tables(least=4, most=60):
    """Normal values, so that nothing ties."""
    return st.builds(
        lambda seed, n, m: np.random.default_rng(seed).normal(size=(n, m)),
        st.integers(0, 10**6),
        st.integers(least, most),
        st.integers(2, 5),
    )


def distinct(table):
    return len(np.unique(table, axis=0))
