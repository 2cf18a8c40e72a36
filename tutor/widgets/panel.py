"""Lay a scene out in a box of a player's page, so that a renderer has only marks left to draw.

Page coordinates are in page units, from the bottom left corner.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from tutor._common.types import Floats
from tutor._graphics.layout import Layout, lay_out, legend_marks
from tutor._graphics.lettering import BOLDER, cut_to, width_of
from tutor._graphics.marks import (
    SMALL,
    Areas,
    Lines,
    Mark,
    Names,
    Texts,
    places,
    segments,
)
from tutor._graphics.name_placement import place
from tutor._graphics.palette import FAINT
from tutor._graphics.scene import Axis, Scene

_HEADING = 24


class Box(NamedTuple):
    """A rectangle on the page."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def low(self) -> Floats:
        return np.array([self.left, self.bottom], dtype=float)

    @property
    def size(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom], dtype=float)


class Picture(NamedTuple):
    """A scene laid out in a box: marks in page coordinates."""

    title: str
    box: Box
    marks: list[Mark]


def _cut_off(polygons: Floats, box: Box) -> Floats:
    """The parts of polygons that lie in a box."""
    if np.array_equal(polygons, polygons.clip(box.low, box.low + box.size)):
        return polygons
    parts = (Path(each).clip_to_bbox(Bbox.from_extents(*box)).vertices for each in polygons)
    cut = [part if np.size(part) else [box.low] for part in parts]
    # A mark's polygons have equally many corners, so a smaller one goes round again.
    most = max(map(np.size, cut)) // 2
    return np.array([np.resize(part, (most, 2)) for part in cut])


class Panel:
    """One picture's place on the page. Axes and names that stay the same are laid out once."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.axes, self._placed = cache(self._axes), cache(place)

    def show(self, scene: Scene) -> Picture:
        """Everything to draw for a scene."""
        area, axes = self.axes(scene.x, scene.y, scene.aspect)
        marks, box = [*axes, *self._heading(scene)], Box(*area.corner, *area.corner + area.size)
        for mark in scene.marks:
            if isinstance(mark, Names):
                marks += self._placed(mark, area.to_page, box)
            elif isinstance(mark, Areas):
                marks.append(replace(mark, xy=_cut_off(area.to_page(mark.xy), box)))
            else:
                marks.append(replace(mark, xy=area.to_page(mark.xy)))
        return Picture(scene.title, self.box, [mark for mark in marks if len(mark.xy)])

    def _axes(self, x: Axis, y: Axis, aspect: float | None) -> tuple[Layout, list[Mark]]:
        """Where the data go, and the grid, ticks and labels around them."""
        area = lay_out(x, y, aspect, self.box.low, self.box.size - (0, _HEADING), compact=True)
        (across, up), (x_label, y_label) = area.ticks, area.labels
        low, (width, height) = area.low, area.size
        middle = area.corner[0] + width / 2, (self.box.bottom + self.box.top - _HEADING) / 2
        feet, sides = area.to_page(places(across.at, low[1])), area.to_page(places(low[0], up.at))
        ruled = feet if x.names is None else feet[:0]
        under = Texts("x ticks", feet, words=across.words, size=across.size, shift=(0, -11))
        if across.angle:
            under = replace(under, angle=across.angle, shift=(0, -7), align="right")
        return area, [
            Lines("columns", segments(ruled, np.add(ruled, (0, height))), FAINT, width=1),
            Lines("rows", segments(sides, np.add(sides, (width, 0))), FAINT, width=1),
            Texts("y ticks", sides, words=up.words, size=up.size, shift=(-5, 0), align="right"),
            under,
            Texts(
                "x label", places(middle[0], [self.box.bottom + 10] * len(x_label)), words=x_label
            ),
            Texts(
                "y label",
                places([self.box.left + 8] * len(y_label), middle[1]),
                words=y_label,
                angle=90,
            ),
        ]

    def _heading(self, scene: Scene) -> list[Mark]:
        """The title on the left and, if there is room for it, the legend on the right."""
        width, level = self.box.size[0], self.box.top - 10
        title = cut_to(scene.title, width, SMALL * BOLDER)
        start = places([self.box.left + 2] * len(title), level)
        room = width - width_of("".join(title), SMALL * BOLDER)
        legend, rows = legend_marks(scene.legend, room, compact=True)
        return [
            Texts("title", start, words=title, align="left", bold=True),
            *(replace(m, xy=np.add(m.xy, (self.box.right, level))) for m in legend if rows == 1),
        ]
