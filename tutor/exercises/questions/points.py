"""Small tables to work on, with their distances and trees."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from tutor import Distances, Tree, agglomerate, distances
from tutor.exercises.draw import Draw


def on_a_line(values: Iterable[float], names: Iterable[str] = "ABCDEFGH") -> pd.DataFrame:
    """Units with one variable, in the order of their names."""
    return pd.DataFrame({"X": dict(zip(names, values, strict=False))}).sort_index()


def all_differ(values: Iterable[float]) -> bool:
    """Whether there is no tie, nor anything so near one that rounding noise could matter."""
    return bool((np.diff(np.sort(list(values))) > 1e-6).all())


def untied_points(draw: Draw, count: int, high: int = 9) -> pd.DataFrame:
    """Points with no two distances alike, so single and complete linkage meet no tie."""
    return draw.points(count, high, where=lambda x: all_differ(pdist(x, "sqeuclidean")))


def squared(table: pd.DataFrame) -> Distances:
    return distances(table, "sqeuclidean")


def tree_of(table: pd.DataFrame, linkage: str) -> Tree:
    return agglomerate(squared(table), linkage)
