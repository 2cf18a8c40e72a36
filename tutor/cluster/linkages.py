"""The seven linkages, each as one Lance–Williams row update.

When clusters a and b merge, `update` gives their distance to every other cluster c from
ac = d(a,c), bc = d(b,c), ab = d(a,b) and the three sizes. `formula` writes the same thing out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tutor._common.types import Floats
from tutor.metrics.catalogue import METRICS


class Linkage(NamedTuple):
    """One way to measure the distance between clusters."""

    title: str
    update: Callable[[Floats, Floats, Floats, Floats, Floats, Floats], Floats]
    formula: str
    # It reasons about centres, so it needs squared Euclidean distances.
    geometric: bool = False
    # Its entries are increases in VKO, and its level is their running total.
    sums_vko: bool = False
    # Each level is the distance between two of the units.
    set_by_one_pair: bool = False
    # Clusters that are each other's nearest may merge at once; see kernels/neighbours.py.
    in_rounds: bool = False

    @property
    def level_name(self) -> str:
        return "total VKO" if self.sums_vko else "level"


LINKAGES = {
    "single": Linkage(
        "Single linkage",
        lambda ac, bc, ab, na, nb, nc: np.minimum(ac, bc),
        "min({ac}; {bc})",
        set_by_one_pair=True,
    ),
    "complete": Linkage(
        "Complete linkage",
        lambda ac, bc, ab, na, nb, nc: np.maximum(ac, bc),
        "max({ac}; {bc})",
        set_by_one_pair=True,
        in_rounds=True,
    ),
    "average": Linkage(
        "Average linkage",
        lambda ac, bc, ab, na, nb, nc: (na * ac + nb * bc) / (na + nb),
        "({na}·{ac} + {nb}·{bc})/({na}+{nb})",
        in_rounds=True,
    ),
    "mcquitty": Linkage(
        "McQuitty linkage",
        lambda ac, bc, ab, na, nb, nc: (ac + bc) / 2,
        "({ac} + {bc})/2",
        in_rounds=True,
    ),
    "ward": Linkage(
        "Ward's method",
        lambda ac, bc, ab, na, nb, nc: ((na + nc) * ac + (nb + nc) * bc - nc * ab) / (na + nb + nc),
        "(({na}+{nc})·{ac} + ({nb}+{nc})·{bc} − {nc}·{ab})/({na}+{nb}+{nc})",
        geometric=True,
        sums_vko=True,
        in_rounds=True,
    ),
    "centroid": Linkage(
        "Centroid linkage",
        lambda ac, bc, ab, na, nb, nc: (na * ac + nb * bc - na * nb * ab / (na + nb)) / (na + nb),
        "({na}·{ac} + {nb}·{bc})/({na}+{nb}) − {na}·{nb}·{ab}/({na}+{nb})²",
        geometric=True,
    ),
    "median": Linkage(
        "Median linkage",
        lambda ac, bc, ab, na, nb, nc: (ac + bc) / 2 - ab / 4,
        "({ac} + {bc})/2 − {ab}/4",
        geometric=True,
    ),
}


def linkages_for(metric: str | None) -> list[str]:
    """The linkages that make sense on a distance."""
    has_centres = metric is not None and METRICS[metric].has_centres
    return [name for name, linkage in LINKAGES.items() if has_centres or not linkage.geometric]
