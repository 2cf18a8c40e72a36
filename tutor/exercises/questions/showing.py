"""How questions show their sums, matrices, partitions and trees."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tutor import Distances, Tree
from tutor._common.notation import equation, number, operand
from tutor._common.printout import Arithmetic, Grid
from tutor.exercises.blocks import Picture
from tutor.metrics.distances import triangle

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def arithmetic(*lines: str) -> Arithmetic:
    return Arithmetic(lines)


def written_z(value: float, centre: float, spread: float) -> str:
    """(7 − 4)/2 = 1.5"""

    def write(digits: int) -> str:
        return f"({number(value, digits)} − {operand(centre, digits)})/{number(spread, digits)}"

    return equation(write, lambda x: (x[0] - x[1]) / x[2], [value, centre, spread])


def matrix(d: Distances) -> Grid:
    return triangle(list(map(str, d.units)), d.matrix)


def groups(labels: pd.Series) -> str:
    """A partition in words: {A, B} and {C}."""
    members = (labels.index[labels.to_numpy() == label] for label in np.unique(labels))
    *rest, last = (f"{{{', '.join(map(str, units))}}}" for units in members)
    return f"{', '.join(rest)} and {last}"


def dendrogram(tree: Tree) -> Picture:
    """A bare dendrogram: the course's own plot would name the linkage and mark the largest jump."""

    def paint(ax: "Axes") -> None:
        from tutor._graphics.fitting import draw  # These load matplotlib.
        from tutor._graphics.scenes.trees import Dendrogram

        draw(Dendrogram(tree, "r").bare(), ax)

    merges = "; ".join(
        f"{a} joins {b} at {number(level)}"
        for (a, b, *_), level in zip(tree.to_frame().to_numpy(), tree.levels, strict=True)
    )
    return Picture(f"A dendrogram in which {merges}", paint=paint)
