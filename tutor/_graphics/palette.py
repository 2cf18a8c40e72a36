"""Colours and shapes. A colour is a number: cluster c has c − 1, and the negatives have roles."""

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.types import Ints, LabelsLike

# Okabe and Ito's colour-blind-safe set comes first. All read on white and on black.
COLORS = (
    *("#1478bd", "#e69f00", "#009e73", "#cc79a7", "#d1461a", "#56b4e9"),
    *("#8560c5", "#999933", "#96694a"),
)
# Matplotlib's marker, and the stretch that makes it look as large as the circle. There is one shape
# fewer than colours, so a colour that comes round again has another shape.
SHAPES = (
    *(("o", 1.0), ("s", 0.9), ("^", 1.15), ("D", 0.85)),
    *(("v", 1.15), ("P", 1.15), ("X", 1.15), ("*", 1.5)),
)
CIRCLE, PLUS = 0, 5
SKY = 5

GREY, INK, PAPER, FAINT, ACCENT, HIDDEN, WHITE, BLACK = range(-1, -9, -1)
FIXED_ROLES = {
    GREY: "#7f8791",
    FAINT: "#8b929b38",
    ACCENT: "#f0b400",
    WHITE: "#ffffff",
    BLACK: "#000000",
}

Legend = list[tuple[int, str]]
_MOST_IN_LEGEND = 12


def shape_of(color: int) -> int:
    """The shape that goes with a colour, as a second cue."""
    return max(color, 0) % len(SHAPES)


def numbered(colors: Ints) -> Legend:
    """A legend of cluster numbers; none if it would be too long to read."""
    used = np.unique(colors[colors >= 0]).tolist()
    return [(color, str(color + 1)) for color in used] if len(used) <= _MOST_IN_LEGEND else []


def colored(labels: LabelsLike | None, units: pd.Index) -> tuple[Ints, Legend]:
    """Each unit's colour, and the legend. Labels that are not cluster numbers go alphabetically.

    >>> colored([3, 1], pd.Index(["A", "B"]))
    (array([2, 0]), [(0, '1'), (2, '3')])
    """
    if labels is None:
        return np.full(len(units), GREY), []
    series = checks.as_labels(labels, units)
    codes, names = pd.factorize(series, sort=True)
    colors = np.arange(len(names))
    if checks.is_measured(series) and series.between(0, 2**31).all() and (series % 1 == 0).all():
        names = names.astype(int)
        colors = names.to_numpy() - 1
    legend = list(zip(colors.tolist(), map(str, names), strict=True))
    return colors[codes], legend if len(legend) <= _MOST_IN_LEGEND else []
