"""The tie rule that all algorithms share."""

import numpy as np

from tutor._common.types import Floats, Ints

# Values this close, relative to their size, are equal: rounding noise must not decide a tie.
TOLERANCE = 1e-10


def tie_bound(smallest: Floats | float) -> Floats:
    """The largest value that still ties with `smallest`."""
    return np.add(smallest, TOLERANCE * np.abs(smallest))


def first_smallest(values: Floats) -> Ints:
    """Along the last axis, the first position that ties for the minimum."""
    return np.asarray((values <= tie_bound(values.min(axis=-1, keepdims=True))).argmax(axis=-1))
