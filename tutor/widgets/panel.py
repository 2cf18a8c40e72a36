"""Lay a scene out in a box of a player's page, so that a renderer has only marks left to draw.

Page coordinates are in page units, from the bottom left corner.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from tutor._common.types import Floats
from tutor._graphics.lettering import shortened, width_of
from tutor._graphics.marks import (
    FONT,
    SMALL,
    Areas,
    Lines,
    Mark,
    Names,
    Points,
    Texts,
    places,
    segments,
)
from tutor._graphics.name_placement import place
from tutor._graphics.palette import FAINT
from tutor._graphics.scene import Axis, Scene
from tutor._graphics.ticks import Ticks, ticks

_HEADING, _LABEL, LONGEST_NAME = 24, 18, 12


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


@dataclass(frozen=True, eq=False)
class DataArea:
    """The part of a panel inside its axes, and the data coordinates that it spans."""

    box: Box
    low: Floats
    span: Floats

    def to_page(self, xy: Floats) -> Floats:
        return self.box.low + (xy - self.low) * (self.box.size / self.span)

    def to_data(self, xy: Floats) -> Floats:
        """The data coordinates of a place on the page, or of the nearest place within the axes."""
        share: Floats = ((xy - self.box.low) / self.box.size).clip(0, 1)
        return self.low + share * self.span


def _cut_off(polygons: Floats, box: Box) -> Floats:
    """The parts of polygons that lie in a box."""
    if np.array_equal(polygons, polygons.clip(box.low, box.low + box.size)):
        return polygons
    parts = (Path(each).clip_to_bbox(Bbox.from_extents(*box)).vertices for each in polygons)
    cut = [part if np.size(part) else [box.low] for part in parts]
    # A mark's polygons have equally many corners, so a smaller one goes round again.
    most = max(map(np.size, cut)) // 2
    return np.array([np.resize(part, (most, 2)) for part in cut])


def _ticks(axis: Axis, length: float, horizontal: bool) -> Ticks:
    return ticks(axis, length, horizontal, LONGEST_NAME, smallest=SMALL)


def _fitted(words: str, room: float) -> list[str]:
    """Words cut to their room. Smaller type would be unreadable on a phone."""
    return [shortened(words, int(len(words) * room / (width_of(words, SMALL) or 1)))]


class Panel:
    """One picture's place on the page. Axes and names that stay the same are laid out once."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.axes, self._placed = cache(self._axes), cache(place)

    def show(self, scene: Scene) -> Picture:
        """Everything to draw for a scene."""
        area, axes = self.axes(scene.x, scene.y, scene.aspect)
        marks = [*axes, *self._heading(scene)]
        for mark in scene.marks:
            if isinstance(mark, Names):
                marks += self._placed(mark, area.to_page, area.box)
            elif isinstance(mark, Areas):
                marks.append(replace(mark, xy=_cut_off(area.to_page(mark.xy), area.box)))
            else:
                marks.append(replace(mark, xy=area.to_page(mark.xy)))
        return Picture(scene.title, self.box, [mark for mark in marks if len(mark.xy)])

    def _data_area(self, x: Axis, y: Axis, aspect: float | None) -> DataArea:
        """What the ticks and labels leave of the box."""
        outer, (width, height) = self.box, self.box.size
        up = _ticks(y, height - 60, False)
        left = _LABEL * bool(y.label) + (0 if y.hidden else max(up.widest, 16) + 8)
        across = _ticks(x, width - left - 8, True)
        slant = np.radians(across.angle)
        below = across.widest * np.sin(slant) + 18 * bool(across.words) + _LABEL * bool(x.label) + 2
        for at, word in zip(across.at, across.words, strict=True) if across.angle else ():
            start = (at - x.low) / (x.high - x.low) * (width - 100)
            left = max(left, width_of(word, across.size) * np.cos(slant) - start + 4)
        box = Box(outer.left + left, outer.bottom + below, outer.right - 8, outer.top - _HEADING)
        low, span = np.array([x.low, y.low]), np.array([x.high - x.low, y.high - y.low])
        if aspect:
            shape = box.size / [1, aspect]
            wider = shape * (span / shape).max()
            low, span = low - (wider - span) / 2, wider
        return DataArea(box, low, span)

    def _axes(self, x: Axis, y: Axis, aspect: float | None) -> tuple[DataArea, list[Mark]]:
        """Where the data go, and the grid, ticks and labels around them."""
        area = self._data_area(x, y, aspect)
        low, high, (width, height) = area.low, area.low + area.span, area.box.size
        across = _ticks(replace(x, low=low[0], high=high[0]), width, True)
        up = _ticks(replace(y, low=low[1], high=high[1]), height, False)
        feet, sides = area.to_page(places(across.at, low[1])), area.to_page(places(low[0], up.at))
        ruled, middle = feet if x.names is None else feet[:0], area.to_page((low + high) / 2)
        under = Texts("x ticks", feet, words=across.words, size=across.size, shift=(0, -11))
        beside = places(self.box.left + 8, (self.box.bottom + self.box.top - _HEADING) / 2)
        if across.angle:
            under = replace(under, angle=across.angle, shift=(0, -7), align="right")
        return area, [
            Lines("columns", segments(ruled, np.add(ruled, (0, height))), FAINT, width=1),
            Lines("rows", segments(sides, np.add(sides, (width, 0))), FAINT, width=1),
            Texts("y ticks", sides, words=up.words, size=up.size, shift=(-5, 0), align="right"),
            under,
            Texts(
                "x label", places(middle[0], self.box.bottom + 10), words=_fitted(x.label, width)
            ),
            Texts("y label", beside, words=_fitted(y.label, self.box.size[1] - _HEADING), angle=90),
        ]

    def _heading(self, scene: Scene) -> list[Mark]:
        """The title on the left and, if there is room for it, the legend on the right."""
        title, level = scene.title.replace("\n", " "), self.box.top - 10
        room = 0.88 * self.box.size[0]
        size = float(np.clip(room / (width_of(title, 1) or 1), SMALL, FONT - 1))
        start = places(self.box.left + 2, level)
        marks: list[Mark] = [
            Texts("title", start, words=_fitted(title, room), size=size, align="left", bold=True)
        ]
        words = [shortened(name, LONGEST_NAME) for _, name in scene.legend]
        widths = np.array([width_of(word, SMALL) + 22 for word in words])
        if words and widths.sum() + 1.15 * width_of(title, size) < self.box.size[0]:
            at = places(self.box.right - widths[::-1].cumsum()[::-1], level)
            marks += [
                Points("legend", at, np.array([color for color, _ in scene.legend]), radius=5.5),
                Texts("legend names", at, words=words, shift=(9, 0), align="left"),
            ]
        return marks
