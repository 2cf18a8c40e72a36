"""The seven linkages, each as one Lance–Williams row update.

When clusters a and b merge, `update` gives their distance to every other cluster c from
ac = d(a,c), bc = d(b,c), ab = d(a,b) and the three sizes. `formula` writes the same thing out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tutor._common.types import Floats


class Linkage(NamedTuple):
    """A `geometric` linkage reasons about centres, so it needs squared Euclidean distances."""

    update: Callable[[Floats, Floats, Floats, Floats, Floats, Floats], Floats]
    formula: str
    geometric: bool = False


LINKAGES = {
    "single": Linkage(lambda ac, bc, ab, na, nb, nc: np.minimum(ac, bc), "min({ac}; {bc})"),
    "complete": Linkage(lambda ac, bc, ab, na, nb, nc: np.maximum(ac, bc), "max({ac}; {bc})"),
    "average": Linkage(
        lambda ac, bc, ab, na, nb, nc: (na * ac + nb * bc) / (na + nb),
        "({na}·{ac} + {nb}·{bc})/({na}+{nb})",
    ),
    "mcquitty": Linkage(lambda ac, bc, ab, na, nb, nc: (ac + bc) / 2, "({ac} + {bc})/2"),
    "ward": Linkage(
        lambda ac, bc, ab, na, nb, nc: ((na + nc) * ac + (nb + nc) * bc - nc * ab) / (na + nb + nc),
        "(({na}+{nc})·{ac} + ({nb}+{nc})·{bc} − {nc}·{ab})/({na}+{nb}+{nc})",
        geometric=True,
    ),
    "centroid": Linkage(
        lambda ac, bc, ab, na, nb, nc: (na * ac + nb * bc - na * nb * ab / (na + nb)) / (na + nb),
        "({na}·{ac} + {nb}·{bc})/({na}+{nb}) − {na}·{nb}·{ab}/({na}+{nb})²",
        geometric=True,
    ),
    "median": Linkage(
        lambda ac, bc, ab, na, nb, nc: (ac + bc) / 2 - ab / 4,
        "({ac} + {bc})/2 − {ab}/4",
        geometric=True,
    ),
}


def linkages_for(metric: str | None) -> list[str]:
    """The linkages that make sense on a distance."""
    euclidean = metric in ("euclidean", "sqeuclidean")
    return [name for name, linkage in LINKAGES.items() if euclidean or not linkage.geometric]
