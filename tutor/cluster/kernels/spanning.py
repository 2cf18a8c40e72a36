"""The cuts of single linkage, read from the shortest tree that joins all units (Prim 1957).

Visit next whichever unit is nearest to those already visited. A cluster is then a run of visits,
and k clusters are what the k − 1 longest jumps leave.
"""

from collections.abc import Sequence

import numpy as np

from tutor._common.ties import tie_bound
from tutor._common.types import Bools, Floats, Ints
from tutor.cluster.labels import renumbered


def _visits(stack: Floats) -> tuple[Ints, Floats]:
    """For each matrix: when each unit is visited, and the jump that leads to each visit."""
    count, n, _ = stack.shape
    each, unit = np.arange(count), np.zeros(count, dtype=np.intp)
    when, jumps = np.zeros((count, n), dtype=np.intp), np.full((count, n), np.inf)
    reach, visited = np.full((count, n), np.inf), np.zeros((count, n))
    for visit in range(1, n):
        visited[each, unit] = np.inf
        reach = np.minimum(reach, stack[each, unit]) + visited
        unit = reach.argmin(axis=1)
        when[each, unit], jumps[:, visit] = visit, reach[each, unit]
    return when, jumps


def single_cuts(stack: Floats, ks: Sequence[int]) -> tuple[Ints, Bools]:
    """Codes, matrices × ks × units, and the matrices for which equal jumps leave a cut in doubt."""
    when, jumps = _visits(stack)
    longest_first = np.pad(-np.sort(-jumps), [(0, 0), (0, 1)], constant_values=-1)
    longest_kept, shortest_cut = longest_first[:, ks], longest_first[:, np.subtract(ks, 1)]
    runs = (jumps[:, None] > longest_kept[..., None]).cumsum(axis=2)
    codes = renumbered(np.take_along_axis(runs, when[:, None], axis=2))
    return codes, np.asarray((shortest_cut <= tie_bound(longest_kept)).any(axis=1))
