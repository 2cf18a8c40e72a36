"""Marks as matplotlib's artists."""

from collections.abc import Iterator
from functools import cache

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure, SubFigure
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, IdentityTransform, Transform, offset_copy

from tutor._graphics import palette
from tutor._graphics.marks import Lines, Mark, Points, Texts
from tutor._graphics.palette import HIDDEN, INK, PAPER

UNITS_PER_INCH = 84
PT = 72 / UNITS_PER_INCH


def rgba(color: int, opacity: float = 1.0) -> tuple[float, float, float, float]:
    """A colour of the palette. Ink and paper follow matplotlib's style, light or dark."""
    roles = {INK: mpl.rcParams["text.color"], PAPER: mpl.rcParams["axes.facecolor"]}
    named = (roles | palette.FIXED_ROLES).get(color, palette.COLORS[color % len(palette.COLORS)])
    red, green, blue, alpha = to_rgba(named)
    return red, green, blue, alpha * opacity


@cache
def outline(shape: int) -> Path:
    """A shape of radius about 1."""
    name, stretch = palette.SHAPES[shape]
    marker = MarkerStyle(name)
    return marker.get_path().transformed(marker.get_transform() + Affine2D().scale(2 * stretch))


def _points(mark: Points, color: int, transform: Transform) -> PathCollection:
    edge, width = (INK, 2) if mark.outlined else (PAPER, mark.radius / 7)
    return PathCollection(
        [outline(palette.shape_of(color) if mark.shape is None else mark.shape)],
        [(mark.radius * PT) ** 2],
        offsets=mark.xy[mark.colors == color],
        offset_transform=transform,
        transform=IdentityTransform(),
        facecolors=[rgba(color, mark.opacity)],
        edgecolors=[rgba(edge, mark.opacity)],
        linewidths=width * PT,
    )


def texts(mark: Texts, transform: Transform) -> Iterator[Text]:
    """A Text for each of the words, before any shift."""
    halo = withStroke(linewidth=2.5, foreground=rgba(PAPER, 0.8))
    for (x, y), words, color in zip(mark.xy, mark.words, mark.colors.tolist(), strict=True):
        yield Text(
            x,
            y,
            words,
            color=rgba(color, mark.opacity),
            size=mark.size * PT,
            family="DejaVu Sans Mono" if mark.fixed_width else None,
            weight="bold" if mark.bold else "normal",
            horizontalalignment=mark.align,
            verticalalignment="center_baseline",
            rotation=mark.angle,
            rotation_mode="anchor",
            parse_math=False,
            path_effects=[halo] if mark.halo else [],
            transform=transform,
        )


def _shapes(mark: Mark, color: int, transform: Transform) -> Artist:
    if isinstance(mark, Points):
        return _points(mark, color, transform)
    shapes, paint = list(mark.xy[mark.colors == color]), [rgba(color, mark.opacity)]
    if not isinstance(mark, Lines):
        return PolyCollection(shapes, facecolors=paint, linewidths=0, transform=transform)
    return LineCollection(
        shapes,
        colors=paint,
        linewidths=mark.width * PT,
        linestyles="--" if mark.dashed else "-",
        capstyle="butt" if mark.dashed else "round",
        joinstyle="round",
        transform=transform,
    )


def artists(mark: Mark, transform: Transform, figure: Figure | SubFigure) -> list[Artist]:
    """What matplotlib draws for a mark."""
    found: list[Artist]
    if isinstance(mark, Texts):
        right, up = np.multiply(mark.shift, PT)
        found = list(texts(mark, offset_copy(transform, figure.figure, right, up, "points")))
    else:
        colors = np.unique(mark.colors[mark.colors != HIDDEN]).tolist()
        found = [_shapes(mark, color, transform) for color in colors]
    for artist in found:
        artist.set_figure(figure)
    return found
