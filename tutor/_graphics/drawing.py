"""The matplotlib renderer."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MplAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.ticker import ScalarFormatter
from matplotlib.transforms import Affine2D, IdentityTransform, Transform, offset_copy

from tutor._common.notation import localize
from tutor._common.types import Floats
from tutor._graphics import palette
from tutor._graphics.lettering import shortened
from tutor._graphics.marks import FONT, SMALL, Areas, Lines, Mark, Names, Points, Texts
from tutor._graphics.name_placement import place
from tutor._graphics.palette import FAINT, GREY, HIDDEN, INK, PAPER
from tutor._graphics.scene import Axis, Scene
from tutor._graphics.ticks import round_numbers, ticks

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


def _texts(mark: Texts, transform: Transform) -> Iterator[Text]:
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


def artists(mark: Mark, transform: Transform, figure: Figure) -> Iterator[Artist]:
    """What matplotlib draws for a mark."""
    if isinstance(mark, Texts):
        right, up = np.multiply(mark.shift, PT)
        yield from _texts(mark, offset_copy(transform, figure, right, up, "points"))
        return
    for color in np.unique(mark.colors[mark.colors != HIDDEN]).tolist():
        shapes, paint = list(mark.xy[mark.colors == color]), [rgba(color, mark.opacity)]
        if isinstance(mark, Points):
            yield _points(mark, color, transform)
        elif isinstance(mark, Areas):
            yield PolyCollection(shapes, facecolors=paint, linewidths=0, transform=transform)
        elif isinstance(mark, Lines):
            yield LineCollection(
                shapes,
                colors=paint,
                linewidths=mark.width * PT,
                linestyles="--" if mark.dashed else "-",
                capstyle="butt" if mark.dashed else "round",
                joinstyle="round",
                transform=transform,
            )


class _NamePlacer(Artist):
    """Places names just before they are drawn: only then is the size of the Axes known."""

    def __init__(self, ax: Axes, names: Names) -> None:
        super().__init__()
        self._ax, self._names = ax, names
        words = Texts(names.key, names.xy, words=names.words, size=names.size, halo=True)
        self._texts = list(_texts(words, ax.transData))
        for text in self._texts[: names.bold]:
            text.set(weight="bold", size=0.9 * names.size * PT)  # Bold letters are wider.
        self._pointers = LineCollection([], colors=[rgba(INK, 0.6)], linewidths=0.9, zorder=1)
        for artist in (self, self._pointers, *self._texts):
            artist.set_in_layout(False)
            ax.add_artist(artist)

    def draw(self, renderer: RendererBase) -> None:
        scale = UNITS_PER_INCH / self._ax.figure.dpi
        to_page = self._ax.transData + Affine2D().scale(scale)
        pointers, names = place(self._names, to_page.transform, self._ax.bbox.get_points() * scale)
        to_data = to_page.inverted().transform
        for text, center, words in zip(self._texts, names.xy, names.words, strict=True):
            text.set(position=to_data(center), visible=bool(words))
        self._pointers.set_segments([to_data(line) for line in pointers.xy])


class LocalFormatter(ScalarFormatter):
    """Matplotlib's tick labels, with the chosen decimal mark."""

    @staticmethod
    def fix_minus(s: str) -> str:
        return localize(s)


def _dress(target: MplAxis, axis: Axis, length: float, horizontal: bool) -> None:
    target.set_label_text(axis.label, size=FONT * PT, parse_math=False)
    target.set_tick_params(labelsize=SMALL * PT, color=rgba(GREY))
    if axis.names is None and not axis.hidden:
        # Left to matplotlib, so that the numbers follow if the user changes the limits.
        target.set_major_locator(round_numbers(axis))
        target.set_major_formatter(LocalFormatter())
        target.grid(color=rgba(FAINT)[:3], alpha=rgba(FAINT)[3], linewidth=0.8)
    else:
        at, words, size, angle = ticks(axis, length, horizontal)
        slant = {"rotation": angle, "ha": "right", "va": "center", "rotation_mode": "anchor"}
        style: dict[str, Any] = slant if angle else {}
        target.set_tick_params(length=0, pad=8 if angle else 5)
        target.set_ticks(at, words, size=size * PT, parse_math=False, **style)


def _legend(ax: Axes, legend: palette.Legend) -> None:
    handles = [
        Line2D([], [], ls="", marker=marker, ms=9 * stretch, mew=0, color=rgba(color))
        for color, _ in legend
        for marker, stretch in [palette.SHAPES[palette.shape_of(color)]]
    ]
    box = ax.legend(
        handles,
        [shortened(words) for _, words in legend],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=SMALL * PT,
        handletextpad=0.1,
        borderaxespad=0,
    )
    for text in box.get_texts():
        text.set_parse_math(False)


def room_in(ax: Axes) -> Floats:
    """The width and height of the Axes, in page units."""
    return np.asarray(np.multiply(ax.bbox.size, UNITS_PER_INCH / ax.figure.dpi))


def draw(scene: Scene, ax: Axes) -> Axes:
    """Draw a scene in its data coordinates, so that more can be added with matplotlib."""
    width, height = room_in(ax)
    _dress(ax.xaxis, scene.x, width, horizontal=True)
    _dress(ax.yaxis, scene.y, height, horizontal=False)
    ax.set_axisbelow(True)
    ax.spines[:].set(visible=False, color=rgba(GREY))
    ax.spines["bottom"].set_visible(not scene.x.hidden and scene.x.names is None)
    ax.spines["left"].set_visible(not scene.y.hidden and scene.y.names is None)
    ax.set_title(scene.title, size=FONT * PT, weight="bold", parse_math=False, wrap=False)
    for order, mark in enumerate(scene.marks):
        if isinstance(mark, Names):
            _NamePlacer(ax, mark)
            continue
        for artist in artists(mark, ax.transData, ax.figure.figure):
            artist.set(zorder=1 + order / 100, clip_on=not isinstance(mark, Texts))
            if isinstance(artist, Collection):
                ax.add_collection(artist, autolim=False)
            else:
                ax.add_artist(artist)
    ax.update_datalim([(scene.x.low, scene.y.low), (scene.x.high, scene.y.high)])
    ax.margins(0)
    if scene.aspect:
        ax.set_aspect(scene.aspect, adjustable="datalim")
    if scene.legend:
        _legend(ax, scene.legend)
    return ax
