"""Ticks, margins and legends, for a plot and a player alike. All lengths are in page units.

A player's picture is `compact`: it cuts long words short, and keeps its type readable on a phone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from tutor._common.notation import NAME_WIDTH, number
from tutor._common.types import Floats
from tutor._graphics.lettering import cut_to, shortened, width_of, wrapped
from tutor._graphics.marks import FONT, LINE, SMALL, SMALLEST, Mark, Points, Texts
from tutor._graphics.palette import Legend
from tutor._graphics.scene import Axis

LONGEST_NAME = 13
_GAP, _LEAST_AREA = 8, 20


class RoundNumbers(MaxNLocator):
    """The rule that picks the numbers along an axis."""

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        values, (low, high) = super().tick_values(vmin, vmax), sorted([vmin, vmax])
        noise = 1e-9 * (high - low)
        return [v if abs(v) > noise else 0 for v in values if low - noise <= v <= high + noise]


def tick_words(value: float, _place: object = None) -> str:
    """A number as an axis shows it."""
    return number(value, 10)


class Ticks(NamedTuple):
    """What is written along an axis. Numbers come with the `rule` that picked them."""

    at: Sequence[float]
    words: list[str]
    size: float = SMALL
    angle: float = 0
    rule: RoundNumbers | None = None

    @property
    def widths(self) -> Floats:
        return np.array([width_of(word, self.size) for word in self.words])

    def fit_in(self, room: float) -> bool:
        """Whether the words can stand side by side, with this much room for each."""
        return bool(1.1 * self.widths.max(initial=0) + 3 < room)


def _numbers(axis: Axis, length: float, horizontal: bool) -> Ticks:
    """Round numbers, as many as have room."""
    most = int(np.clip(length // (36 if horizontal else 28), 3, 9))
    for bins in range(12 if axis.whole and axis.high - axis.low < 12 else most, 0, -1):
        rule = RoundNumbers(
            bins, steps=[1, 2, 5, 10], integer=axis.whole, min_n_ticks=2 - axis.whole
        )
        at = rule.tick_values(axis.low, axis.high)
        ticks = Ticks(at, list(map(tick_words, at)), rule=rule)
        room = length * np.diff(at).min(initial=axis.high - axis.low) / (axis.high - axis.low)
        if ticks.fit_in(room) if horizontal else room > SMALL:
            break
    return ticks


def _ticks(axis: Axis, length: float, horizontal: bool, compact: bool) -> Ticks:
    """Numbers, or names: level if they fit, else slanted, then smaller, and at last none."""
    if axis.hidden:
        return Ticks([], [])
    if axis.names is None:
        return _numbers(axis, length, horizontal)
    longest, smallest = (LONGEST_NAME, SMALL) if compact else (axis.longest, SMALLEST)
    room = length / max(len(axis.names), axis.high - axis.low, 1)
    if room < smallest:
        return Ticks([], [])
    at, words = range(len(axis.names)), [shortened(n, longest) for n in axis.names]
    if max(map(len, words), default=0) > NAME_WIDTH:
        return Ticks(at, words, smallest)
    for level in (Ticks(at, words, FONT), Ticks(at, words, SMALL)):
        if room > 1.2 * level.size and (not horizontal or level.fit_in(room)):
            return level
    angle = 0 if not horizontal else 25 if room > 50 else 45 if room > 16 else 90
    size = (0.7 if angle == 45 else 0.88) * room
    return Ticks(at, words, min(SMALL, max(smallest, size)), angle)


def _label(axis: Axis, ticks: Ticks) -> str:
    return axis.instead if axis.instead and not ticks.words else axis.label


@dataclass(frozen=True, eq=False)
class Layout:
    """The rectangle that holds the data, the coordinates that it spans, and the words around it."""

    corner: Floats
    size: Floats
    low: Floats
    span: Floats
    ticks: tuple[Ticks, Ticks]
    labels: tuple[list[str], list[str]]

    def to_page(self, xy: Floats) -> Floats:
        return self.corner + (xy - self.low) * (self.size / self.span)

    def to_data(self, xy: Floats) -> Floats:
        """The data coordinates of a place on the page, or of the nearest place within the axes."""
        share: Floats = ((xy - self.corner) / self.size).clip(0, 1)
        return self.low + share * self.span

    def margins(self) -> Floats:
        """The room that the words take to the left, below and to the right."""
        (across, up), (x_label, y_label) = self.ticks, self.labels
        slant, widths = np.radians(across.angle), across.widths
        feet = (np.array(across.at) - self.low[0]) * self.size[0] / self.span[0]
        before, after = (widths * np.cos(slant), 0) if slant else (widths / 2, widths / 2)
        beside = up.widths.max(initial=2 * SMALL) + _GAP if up.words else 0
        below = widths.max() * np.sin(slant) + LINE if across.words else 0
        left = (before - feet).max(initial=beside + LINE * len(y_label))
        right = (feet + after - self.size[0]).max(initial=_GAP)
        return np.ceil([left, below + LINE * len(x_label) + 2, right])


def lay_out(
    x: Axis, y: Axis, aspect: float | None, corner: Floats, room: Floats, compact: bool = False
) -> Layout:
    """Fit two axes and their words into a rectangle.

    The words depend on the room left for the data, so the margins grow until they suffice.
    """
    margins, lines = np.array([0.0, 0.0, _GAP]), cut_to if compact else wrapped
    while True:
        left, below, right = margins
        size = np.maximum(room - (left + right, below), _LEAST_AREA)
        low, span = np.array([x.low, y.low]), np.array([x.high - x.low, y.high - y.low])
        if aspect:
            shape = size / [1, aspect]
            wider = shape * (span / shape).max()
            low, span = low - (wider - span) / 2, wider
        across = _ticks(replace(x, low=low[0], high=low[0] + span[0]), size[0], True, compact)
        up = _ticks(replace(y, low=low[1], high=low[1] + span[1]), size[1], False, compact)
        height = room[1] if compact else size[1] + 2 * _GAP
        labels = lines(_label(x, across), size[0] + 2 * right), lines(_label(y, up), height)
        layout = Layout(corner + margins[:2], size, low, span, (across, up), labels)
        if ((needed := layout.margins()) <= margins).all():
            return layout
        margins = np.maximum(margins, needed)


def legend_marks(legend: Legend, room: float, compact: bool = False) -> tuple[list[Mark], int]:
    """A legend in rows that end at x = 0, the last one at y = 0, and the number of rows."""
    words = [shortened(name, LONGEST_NAME if compact else NAME_WIDTH) for _, name in legend]
    starts, x, row = [], 0.0, 0
    for width in (width_of(word, SMALL) + 24 for word in reversed(words)):
        x, row = (x - width, row) if width - x <= room else (-width, row + 1)
        starts.append((x + 12, row * LINE))
    if not starts:
        return [], 0
    at = np.array(starts[::-1])
    return [
        Points("legend", at, np.array([color for color, _ in legend]), radius=5.5),
        Texts("legend names", at, words=words, shift=(9, 0), align="left"),
    ], row + 1
