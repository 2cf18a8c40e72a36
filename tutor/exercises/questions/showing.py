"""How questions show their sums, matrices, partitions and trees."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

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
        # A dollar sign would start a formula.
        names = [str(unit).replace("$", r"\$") for unit in tree.units]
        is_sideways = max(map(len, names)) > 2
        joins = tree.to_scipy()
        joins[:, 2] = tree.levels  # SciPy has another scale for Ward's method.
        hierarchy.dendrogram(
            joins,
            labels=names,
            orientation="right" if is_sideways else "top",
            leaf_font_size=9 if is_sideways else None,
            link_color_func=lambda _: "#0072b2",
            ax=ax,
        )
        levels, rule = (ax.xaxis, ax.vlines) if is_sideways else (ax.yaxis, ax.hlines)
        levels.set_label_text("level")
        # Short lines stand in for the minor ticks, which would double the time to draw.
        levels.minorticks_on()
        rule(levels.get_minorticklocs(), 0, len(names) / 10, color="black", linewidth=0.6)
        levels.minorticks_off()
        levels.grid(alpha=0.3)
        ax.spines[["top", "right"]].set_visible(False)
        if not is_sideways:  # Measuring the margins would take half as long again.
            ax.figure.figure.set_layout_engine("none")
            ax.set_position((0.14, 0.09, 0.84, 0.89))

    merges = "; ".join(
        f"{a} joins {b} at {number(level)}"
        for (a, b, *_), level in zip(tree.to_frame().to_numpy(), tree.levels, strict=True)
    )
    return Picture(f"A dendrogram in which {merges}", paint=paint)
