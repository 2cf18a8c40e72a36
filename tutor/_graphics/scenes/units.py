"""Scenes with one symbol or line for each unit: scatter, map and profiles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.spatial import Voronoi

from tutor import datasets
from tutor._common.types import Floats, Ints
from tutor._graphics.lettering import shortened
from tutor._graphics.marks import FONT, SMALL, Areas, Lines, Mark, Names, Points, places, segments
from tutor._graphics.palette import FAINT, GREY, Legend
from tutor._graphics.projection import Plane
from tutor._graphics.scene import Axis, Scene
from tutor.cluster.labels import cluster_means

MOST_NAMED = 30
# A player's picture is small, so of more units than this it names only those that a step concerns.
_MOST_IN_PLAYER = 10
# More lines than this only paint the picture over.
_MOST_LINES = 400
# This keeps a name clear of a centre, or of the ring around a point to pick.
WIDE_GAP = 13
_NOWHERE = np.empty((0, 2))


def unit_radius(n: int) -> float:
    """Symbols shrink as they get more."""
    return float(np.clip(15 * n**-0.25, 2.2, 6.5))


def means_by_color(x: Floats, colors: Ints) -> tuple[Floats, Ints, Ints]:
    """The clusters' means and colours, and each unit's row among them."""
    used, codes = np.unique(colors, return_inverse=True)
    return cluster_means(x, codes), used, codes


def spokes(xy: Floats, ends: Floats, colors: Ints) -> Lines:
    """A line from each unit to its centre; in a large table, from evenly picked units."""
    picked = slice(None, None, -(-len(xy) // _MOST_LINES))
    width, opacity = (1.8, 0.75) if len(xy) <= MOST_NAMED else (0.8, 0.4)
    return Lines("spokes", segments(xy, ends)[picked], colors[picked], width=width, opacity=opacity)


def center_marks(xy: Floats, colors: Ints, draggable: bool = False) -> Points:
    """Means, leaders or medoids: large symbols with a dark rim."""
    return Points("centers", xy, colors, radius=10.5, outlined=True, draggable=draggable)


class Scatter:
    """The units on a plane. Its scenes share their axes and names, so a player's view is steady.

    `also` holds further places to keep in view, and `gap` keeps names clear of larger symbols.
    """

    def __init__(
        self, plane: Plane, also: Floats = _NOWHERE, gap: float = 8, equal: bool | None = None
    ) -> None:
        self.plane, self.xy = plane, plane.xy
        self.x, self.y, self.aspect = plane.axes(also, equal)
        self.units = [shortened(str(unit)) for unit in plane.table.index]
        self._also, self._gap, self._names = also, gap, cache(self._names_of)

    def _names_of(self, rows: tuple[int, ...]) -> list[Names]:
        size, gap = (FONT + 1, WIDE_GAP) if len(self.xy) <= _MOST_IN_PLAYER else (SMALL, self._gap)
        others = np.delete(self.xy, rows, axis=0) if len(self.xy) <= MOST_NAMED else _NOWHERE
        words, avoid = [self.units[row] for row in rows], np.vstack([self._also, others])
        key, xy = f"names {rows}", self.xy[list(rows)]
        return [Names(key, xy, words=words, size=size, gap=gap, avoid=avoid)] if rows else []

    def scene(
        self,
        colors: Ints,
        legend: Legend,
        under: Sequence[Mark] = (),
        centers: Sequence[Mark] = (),
        title: str = "",
        named: Ints | None = None,
    ) -> Scene:
        """The units in these colours, over other marks. `named` holds the rows that matter most."""
        n = len(self.xy)
        units = Points("units", self.xy, colors, radius=unit_radius(n), tips=self.units)
        if named is None or n <= _MOST_IN_PLAYER:
            named = np.arange(n if n <= MOST_NAMED else 0)
        # A centre must neither hide one of a few units nor drown among many.
        marks = [*centers, units] if n <= MOST_NAMED else [units, *centers]
        names = self._names(tuple(named[:MOST_NAMED].tolist()))
        return Scene(self.x, self.y, [*under, *marks, *names], title, legend, self.aspect)


def also_named(scene: Scene, xy: Floats, words: Sequence[str], avoid: Floats) -> Scene:
    """Name further places, in bold. They join the units' names, so that all keep clear."""
    names = Names("names", xy, words=words, size=FONT, avoid=avoid, bold=len(words))
    marks = [mark for mark in scene.marks if not isinstance(mark, Names)]
    for units in (mark for mark in scene.marks if isinstance(mark, Names)):
        together = np.vstack([xy, units.xy])
        names = replace(names, xy=together, words=[*words, *units.words], size=units.size)
    return replace(scene, marks=[*marks, names])


def regions(key: str, centers: Floats, view: Scatter) -> Areas:
    """For each centre, the part of the plane that is nearer to it than to any other."""
    middle = np.array([view.x.low + view.x.high, view.y.low + view.y.high]) / 2
    reach = max(view.x.high - view.x.low, view.y.high - view.y.low)
    # Four far points close the outer regions, well out of sight.
    far = 8 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    near = (centers - middle) / reach
    diagram = Voronoi(np.vstack([near, far]))
    cells = [diagram.regions[region] for region in diagram.point_region[: len(centers)]]
    most = max(map(len, cells))
    corners = diagram.vertices[[cell + cell[-1:] * (most - len(cell)) for cell in cells]]
    return Areas(key, middle + reach * corners, np.arange(len(centers)), opacity=0.11)


@cache
def _country() -> tuple[Floats, Names]:
    where = datasets.station_locations()
    xy = where[["longitude", "latitude"]].to_numpy()
    return datasets.slovenia(), Names("names", xy, words=list(where.index))


def map_scene(colors: Ints, legend: Legend) -> Scene:
    """The weather stations, in the order of `datasets.stations`, on the map of Slovenia."""
    border, names = _country()
    marks = [
        Areas("land", border[None], FAINT, opacity=0.7),
        Lines("border", border[None], GREY, width=1.2),
        Points("units", names.xy, colors, radius=6.5, tips=names.words),
        names,
    ]
    (west, south), (east, north) = border.min(axis=0), border.max(axis=0)
    x, y = Axis(west - 0.2, east + 0.05, hidden=True), Axis(south - 0.05, north + 0.03, hidden=True)
    return Scene(x, y, marks, "", legend, aspect=1 / np.cos(np.radians((south + north) / 2)))


def profiles_scene(
    table: pd.DataFrame, colors: Ints, legend: Legend, standardize: bool | None = None
) -> Scene:
    """Each cluster's means across the variables, over a thin line for each unit.

    By default, variables are standardised if one of them would be flattened by the others.
    """
    x = table.to_numpy()
    ranges = np.ptp(x, axis=0)
    if standardize is None:
        standardize = bool((5 * ranges[ranges > 0] < np.ptp(x)).any())
    if standardize:
        x = (x - x.mean(axis=0)) / np.where(ranges > 0, x.std(axis=0, ddof=1), 1)
    means, used, _ = means_by_color(x, colors)
    across, picked = np.arange(x.shape[1]), slice(None, None, -(-len(x) // _MOST_LINES))
    faintness = 0.3 if len(x) <= MOST_NAMED else 0.12
    mean_places = places(across, means)
    marks = [
        Lines("units", places(across, x[picked]), colors[picked], width=1, opacity=faintness),
        Lines("means", mean_places, used, width=3),
        Points("symbols", mean_places.reshape(-1, 2), used.repeat(len(across))),
    ]
    y = Axis.around(np.vstack([x[picked], means]), "standardised value" if standardize else "value")
    return Scene(Axis.of(list(table.columns)), y, marks, "Cluster means", legend)
