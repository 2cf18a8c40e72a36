"""A scene: a short list of keyed marks in data coordinates, for either renderer to draw.

Sizes are in page units, of which ordinary text is `FONT` high. In a player, a mark glides to the
mark with the same key in the next frame.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from tutor._common.types import Floats, Ints
from tutor._graphics.palette import GREY, INK, Legend

FONT, SMALL = 14.0, 12.5


@dataclass(frozen=True, eq=False)
class Mark:
    """Several things of one kind, with one colour for all or one for each."""

    key: str
    xy: Floats
    color: int | Ints = INK
    _: KW_ONLY
    opacity: float = 1.0

    @property
    def colors(self) -> Ints:
        """One colour for each thing."""
        return np.broadcast_to(self.color, len(self.xy))


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(Mark):
    """Symbols at n × 2 places. The shape follows the colour unless it is given."""

    radius: float = 6.0
    outlined: bool = False
    shape: int | None = None
    tips: Sequence[str] = ()
    draggable: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Mark):
    """n lines through p places each: n × p × 2."""

    width: float = 2.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Areas(Mark):
    """n filled polygons with p corners each: n × p × 2."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Texts(Mark):
    """Words at n × 2 places, moved by `shift` (right, up) and turned anticlockwise by `angle`."""

    words: Sequence[str]
    shift: tuple[float, float] = (0, 0)
    align: Literal["left", "center", "right"] = "center"
    size: float = SMALL
    angle: float = 0
    bold: bool = False
    halo: bool = False
    fixed_width: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Names(Mark):
    """Words for n × 2 places, set wherever there is room, at least `gap` away and off `avoid`."""

    words: Sequence[str]
    size: float = SMALL
    gap: float = 8.0
    avoid: Floats = field(default_factory=lambda: np.empty((0, 2)))


@dataclass(frozen=True)
class Axis:
    """A range of numbers or, with `names`, the categories at 0, 1, 2, …"""

    low: float
    high: float
    label: str = ""
    names: tuple[str, ...] | None = None
    whole: bool = False
    hidden: bool = False

    @classmethod
    def around(
        cls, values: ArrayLike, label: str = "", margin: float = 0.08, whole: bool = False
    ) -> "Axis":
        """An axis that holds the finite values with some room to spare."""
        numbers = np.asarray(values, dtype=float)
        finite = numbers[np.isfinite(numbers)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        room = margin * (high - low) or max(1.0, 1e-6 * abs(high))
        return cls(low - room, high + room, label, whole=whole)

    @classmethod
    def of(cls, names: Sequence[object], label: str = "") -> "Axis":
        """An axis of categories."""
        return cls(-0.5, len(names) - 0.5, label, tuple(map(str, names)))


@dataclass(frozen=True, eq=False)
class Scene:
    """One picture. With an `aspect`, a step in y is drawn that many times a step in x."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    legend: Legend = field(default_factory=list)
    aspect: float | None = None


def places(x: ArrayLike, y: ArrayLike) -> Floats:
    """Pair up coordinates, repeating as NumPy does.

    >>> places([1, 2], 0).tolist()
    [[1.0, 0.0], [2.0, 0.0]]
    """
    return np.stack(np.broadcast_arrays(np.atleast_1d(x), y), axis=-1).astype(float)


def segments(starts: Floats, ends: Floats) -> Floats:
    """Straight lines from n × 2 places to n × 2 others."""
    return np.stack([starts, ends], axis=1)


def boxes(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> Floats:
    """Rectangles, as polygons."""
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return np.stack(np.broadcast_arrays(*(places(x, y) for x, y in corners)), axis=1)


def rule(key: str, x: ArrayLike, y: ArrayLike, color: int = GREY) -> Lines:
    """A dashed line to measure against."""
    return Lines(key, places(x, y)[None], color, width=1.4, dashed=True)
