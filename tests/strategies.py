"""Tables for property tests and benchmarks."""

import numpy as np
import pandas as pd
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


def heaps(n, seed=7):
    """n units and five variables, in four overlapping clusters of unequal size."""
    rng = np.random.default_rng(seed)
    centers = rng.normal(0, 2, (4, 5))[rng.choice(4, n, p=[0.4, 0.3, 0.2, 0.1])]
    return pd.DataFrame(centers + rng.normal(size=(n, 5)), columns=list("abcde"))
