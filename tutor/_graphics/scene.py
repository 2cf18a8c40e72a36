"""A scene: marks in data coordinates between two axes, for either renderer to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tutor._common.notation import NAME_WIDTH
from tutor._graphics.marks import Mark
from tutor._graphics.palette import Legend


@dataclass(frozen=True)
class Axis:
    """A range of numbers or, with `names`, the categories at 0, 1, 2, …

    Where the names find no room, `instead` is written in place of the label. A name is cut short
    at `longest` letters.
    """

    low: float
    high: float
    label: str = ""
    names: tuple[str, ...] | None = None
    instead: str = ""
    whole: bool = False
    hidden: bool = False
    longest: int = NAME_WIDTH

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
    """One picture. With an `aspect`, a step in y is drawn that many times a step in x.

    `aside` is the room, in page units, that a plot keeps free to the right of the data.
    """

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    legend: Legend = field(default_factory=list)
    aspect: float | None = None
    aside: float = 0
