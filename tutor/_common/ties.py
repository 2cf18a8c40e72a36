"""The tie rule that all algorithms share."""

import numpy as np

from tutor._common.types import Floats, Ints

# Values this close, relative to their size, are equal: rounding noise must not decide a tie.
TOLERANCE = 1e-10
# Values closer than the first factor are a tie, and those further apart than the second are not.
# In between, the rule depends on what else is on offer, and so on the order of the merges.
SURELY_TIED, SURELY_APART = 1 + TOLERANCE / 10, 1 + 3 * TOLERANCE


def tie_bound(smallest: Floats | float) -> Floats:
    """The largest value that still ties with `smallest`."""
    return np.add(smallest, TOLERANCE * np.abs(smallest))


def first_smallest(values: Floats) -> Ints:
    """Along the last axis, the first position that ties for the minimum."""
    return np.asarray((values <= tie_bound(values.min(axis=-1, keepdims=True))).argmax(axis=-1))
