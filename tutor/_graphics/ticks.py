"""What is written along an axis, in a plot and in a player alike."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from tutor._common.notation import NAME_WIDTH, number
from tutor._graphics.lettering import shortened, width_of
from tutor._graphics.marks import FONT, SMALL
from tutor._graphics.scene import Axis

# Smaller type than this cannot be read.
SMALLEST = 9.5


class Ticks(NamedTuple):
    at: list[float]
    words: list[str]
    size: float = SMALL
    angle: float = 0

    @property
    def widest(self) -> float:
        return max((width_of(word, self.size) for word in self.words), default=0)


def round_numbers(axis: Axis, bins: Any = "auto") -> MaxNLocator:
    """The rule that picks the numbers along an axis."""
    if axis.whole and axis.high - axis.low < 12:
        bins = 12
    return MaxNLocator(bins, steps=[1, 2, 5, 10], integer=axis.whole, min_n_ticks=2 - axis.whole)


def ticks(
    axis: Axis,
    length: float,
    horizontal: bool,
    longest: int = NAME_WIDTH,
    smallest: float = SMALLEST,
) -> Ticks:
    """Round numbers, or names: level if they fit, else slanted, then smaller, and at last none."""
    if axis.hidden:
        return Ticks([], [])
    if axis.names is None:
        bins = max(3, int(length // (55 if horizontal else 26)))
        values = np.asarray(round_numbers(axis, bins).tick_values(axis.low, axis.high))
        values[np.abs(values) < 1e-9 * (axis.high - axis.low)] = 0
        at = values[(axis.low <= values) & (values <= axis.high)].tolist()
        return Ticks(at, [number(value, 10) for value in at])
    room = length / max(len(axis.names), axis.high - axis.low, 1)
    if room < smallest:
        return Ticks([], [])
    at, words = list(range(len(axis.names))), [shortened(name, longest) for name in axis.names]
    for level in (Ticks(at, words, FONT), Ticks(at, words, SMALL)):
        if room > 1.2 * level.size and (not horizontal or level.widest < room - 4):
            return level
    angle = 25 if room > 50 else 45 if room > 16 else 90
    return Ticks(at, words, min(SMALL, max(smallest, 0.65 * room)), angle if horizontal else 0)
