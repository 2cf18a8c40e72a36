"""Mistakes and small computations that several topics share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from tutor._common.notation import number
from tutor._common.printout import Grid
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.results.tree import Tree
from tutor.exercises.answers import Mistake
from tutor.exercises.blocks import Picture
from tutor.metrics.distances import Distances, distances, triangle

if TYPE_CHECKING:
    from matplotlib.axes import Axes

UNSQUARED = Mistake(
    "distances left unsquared",
    "You used the Euclidean distance, and its square is wanted here: take no square root.",
)
SQUARED = Mistake("square root left out", "That is the squared distance; take the root at the end.")
MANHATTAN = Mistake(
    "differences not squared", "You added the differences as they are. Square each one first."
)
POPULATION_SD = Mistake(
    "n in place of n − 1",
    "This course divides the sum of squares by n − 1, as pandas does. NumPy needs ddof=1 for that.",
)
NOT_STANDARDISED = Mistake(
    "data not standardised",
    "This is what the raw values give, where the variable with the largest numbers decides.",
)
SUM_FOR_MEAN = Mistake("sum in place of mean", "Divide by the number of values.")
MEDIAN_FOR_MEAN = Mistake("median in place of mean", "That is the middle value, not the average.")


def squared(table: pd.DataFrame) -> Distances:
    return distances(table, "sqeuclidean")


def tree_of(table: pd.DataFrame, linkage: str) -> Tree:
    return agglomerate(squared(table), linkage)


def all_differ(values: Iterable[float]) -> bool:
    """Whether there is no tie, nor anything so near one that rounding noise could matter."""
    return bool((np.diff(np.sort(list(values))) > 1e-6).all())


def has_no_tie(tree: Tree) -> bool:
    return not any(step.rivals for step in tree.steps[:-1])


def matrix(d: Distances) -> Grid:
    return triangle(list(map(str, d.units)), d.matrix)


def wide(table: pd.DataFrame) -> pd.DataFrame:
    """A small table with its units across the page."""
    return table.T


def groups(labels: pd.Series) -> str:
    """A partition in words: {A, B} and {C}."""
    members = labels.groupby(labels).groups.values()
    *rest, last = (f"{{{', '.join(map(str, units))}}}" for units in members)
    return f"{', '.join(rest)} and {last}"


def dendrogram(tree: Tree) -> Picture:
    """A bare dendrogram: the course's own plot would name the linkage and mark the largest jump."""

    def paint(ax: "Axes") -> None:
        names = list(map(str, tree.units))
        hierarchy.dendrogram(
            tree.to_scipy(), labels=names, link_color_func=lambda _: "#0072b2", ax=ax
        )
        ax.set_ylabel("level")
        ax.minorticks_on()
        ax.tick_params(axis="x", which="minor", bottom=False)
        ax.grid(axis="y", alpha=0.3)
        ax.spines[["top", "right"]].set_visible(False)

    merges = "; ".join(
        f"{a} joins {b} at {number(level)}"
        for (a, b, *_), level in zip(tree.to_frame().to_numpy(), tree.levels, strict=True)
    )
    return Picture(f"A dendrogram in which {merges}", paint=paint)
