"""Lay a scene out in a box of a player's page, so that a renderer has only marks left to draw.

Page coordinates are in page units, from the bottom left corner.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tutor._common.notation import number
from tutor._common.types import Floats
from tutor._graphics.drawing import locator
from tutor._graphics.lettering import Ticks, category_ticks, place, shortened, width_of
from tutor._graphics.palette import FAINT, GREY
from tutor._graphics.scene import (
    FONT,
    SMALL,
    Areas,
    Axis,
    Lines,
    Mark,
    Names,
    Points,
    Scene,
    Texts,
    places,
    segments,
)

_HEADING, _LABEL, _LONGEST_NAME = 24, 18, 15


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


@dataclass(frozen=True, eq=False)
class Placed:
    """A mark in page coordinates, cut off at the edges of `clip`."""

    mark: Mark
    clip: Box | None = None


@dataclass(frozen=True, eq=False)
class Grounds:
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


def _ticks(axis: Axis, length: float, horizontal: bool) -> Ticks:
    if axis.hidden:
        return Ticks([], [])
    if axis.names is not None:
        names = [shortened(name, _LONGEST_NAME) for name in axis.names]
        return category_ticks(names, length, horizontal)
    bins = max(3, int(length // (55 if horizontal else 26)))
    values = np.asarray(locator(axis, bins).tick_values(axis.low, axis.high))
    values[np.abs(values) < 1e-9 * (axis.high - axis.low)] = 0
    at = values[(axis.low <= values) & (values <= axis.high)].tolist()
    return Ticks(at, [number(value, 10) for value in at])


def _widest(ticks: Ticks) -> float:
    return max((width_of(word, ticks.size) for word in ticks.words), default=0)


def _fitted(key: str, xy: Floats, label: str, room: float, angle: float = 0) -> Texts:
    size = float(np.clip(room / (width_of(label, 1) or 1), 10.5, SMALL))
    return Texts(key, xy, words=[shortened(label, int(room / 5.2))], size=size, angle=angle)


class Panel:
    """One picture's place on the page. Axes and names that stay the same are laid out once."""

    def __init__(self, key: str, box: Box) -> None:
        self.key, self.box = key, box
        self._axes: dict[object, tuple[Grounds, list[Placed]]] = {}
        self._names: dict[object, list[Placed]] = {}

    def show(self, scene: Scene) -> list[Placed]:
        """Everything to draw for a scene."""
        grounds, axes = self.axes(scene)
        placed = [*axes, *self._keyed(self._heading(scene))]
        for mark in scene.marks:
            if isinstance(mark, Names):
                placed += self._named(mark, grounds)
            elif len(mark.xy):
                moved = replace(mark, key=f"{self.key} {mark.key}", xy=grounds.to_page(mark.xy))
                placed.append(Placed(moved, grounds.box if isinstance(mark, Areas) else None))
        return placed

    def axes(self, scene: Scene) -> tuple[Grounds, list[Placed]]:
        """Where a scene's data go, and the grid, ticks and labels around them."""
        key = scene.x, scene.y, scene.aspect
        if key not in self._axes:
            grounds = self._grounds(scene)
            self._axes[key] = grounds, self._keyed(self._scales(scene, grounds))
        return self._axes[key]

    def _keyed(self, marks: list[Mark]) -> list[Placed]:
        return [Placed(replace(m, key=f"{self.key}: {m.key}")) for m in marks if len(m.xy)]

    def _grounds(self, scene: Scene) -> Grounds:
        x, y, (width, height) = scene.x, scene.y, self.box.size
        left = _LABEL * bool(y.label) + max(_widest(_ticks(y, height - 60, False)), 16) + 8
        across = _ticks(x, width - left - 8, True)
        slant = np.radians(across.angle)
        below = _widest(across) * np.sin(slant) + 18 * bool(across.words) + _LABEL * bool(x.label)
        for at, word in zip(across.at, across.words, strict=True) if across.angle else ():
            start = (at - x.low) / (x.high - x.low) * (width - 100)
            left = max(left, width_of(word, across.size) * np.cos(slant) - start + 4)
        outer = self.box
        box = Box(
            outer.left + left, outer.bottom + below + 2, outer.right - 8, outer.top - _HEADING
        )
        low, span = np.array([x.low, y.low]), np.array([x.high - x.low, y.high - y.low])
        if scene.aspect:
            shape = box.size / [1, scene.aspect]
            wider = shape * (span / shape).max()
            low, span = low - (wider - span) / 2, wider
        return Grounds(box, low, span)

    def _scales(self, scene: Scene, grounds: Grounds) -> list[Mark]:
        box, low, high = grounds.box, grounds.low, grounds.low + grounds.span
        across = _ticks(replace(scene.x, low=low[0], high=high[0]), box.size[0], True)
        up = _ticks(replace(scene.y, low=low[1], high=high[1]), box.size[1], False)
        feet = grounds.to_page(places(across.at, low[1]))
        sides = grounds.to_page(places(low[0], up.at) if up.at else np.empty((0, 2)))
        middle = box.low + box.size / 2
        marks: list[Mark] = [
            Lines("rows", segments(sides, sides + box.size * [1, 0]), FAINT, width=1),
            Texts("y ticks", sides, words=up.words, size=up.size, shift=(-5, 0), align="right"),
            Texts(
                "x ticks",
                feet,
                words=across.words,
                size=across.size,
                angle=across.angle,
                shift=(0, -7 if across.angle else -11),
                align="right" if across.angle else "center",
            ),
            _fitted("x label", places(middle[0], self.box.bottom + 10), scene.x.label, box.size[0]),
            _fitted(
                "y label", places(self.box.left + 8, middle[1]), scene.y.label, box.size[1], 90
            ),
        ]
        if scene.x.names is None:
            marks.insert(
                0, Lines("columns", segments(feet, feet + box.size * [0, 1]), FAINT, width=1)
            )
        return marks

    def _heading(self, scene: Scene) -> list[Mark]:
        """The title on the left and, if there is room for it, the legend on the right."""
        title, level = scene.title.replace("\n", " "), self.box.top - 10
        size = min(FONT, 0.88 * self.box.size[0] / (width_of(title, 1) or 1))
        start = places(self.box.left + 2, level)
        marks: list[Mark] = [
            Texts("title", start, words=[title], size=size, align="left", bold=True)
        ]
        words = [shortened(name, _LONGEST_NAME) for _, name in scene.legend]
        widths = np.array([width_of(word, SMALL) + 22 for word in words])
        if words and widths.sum() + 1.15 * width_of(title, size) < self.box.size[0]:
            at = places(self.box.right - widths[::-1].cumsum()[::-1], level)
            marks += [
                Points("legend", at, np.array([color for color, _ in scene.legend]), radius=5.5),
                Texts("legend names", at, words=words, shift=(9, 0), align="left"),
            ]
        return marks

    def _named(self, names: Names, grounds: Grounds) -> list[Placed]:
        if (names, grounds) not in self._names:
            xy, avoid, box = grounds.to_page(names.xy), grounds.to_page(names.avoid), grounds.box
            found = place(names, xy, avoid, box.low, box.low + box.size)
            words = [word for word, shown in zip(names.words, found.shown, strict=True) if shown]
            pointers = Lines("pointers", found.pointers[found.pointed], GREY, width=0.9)
            texts = Texts(
                "names", found.centers[found.shown], words=words, size=names.size, halo=True
            )
            self._names[names, grounds] = self._keyed([pointers, texts])
        return self._names[names, grounds]
