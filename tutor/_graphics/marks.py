"""The things that pictures are made of.

Sizes are in page units, of which ordinary text is `FONT` high. In a player, a mark glides to the
mark with the same key in the next frame.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from tutor._common.types import Floats, Ints
from tutor._graphics.palette import GREY, INK

# Sizes of type, of which the last can just be read, and the height of a line.
FONT, SMALL, SMALLEST, LINE = 14.0, 12.5, 9.5, 18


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
    """Words for n × 2 places, set wherever there is room, at least `gap` away and off `avoid`.

    The first `bold` of them stand out.
    """

    words: Sequence[str]
    size: float = SMALL
    gap: float = 8.0
    bold: int = 0
    avoid: Floats = field(default_factory=lambda: np.empty((0, 2)))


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
