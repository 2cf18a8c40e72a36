"""A scene in matplotlib Axes, fitted to the size at which they are drawn."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import Collection, LineCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Affine2D, Bbox, BboxBase, ScaledTranslation, Transform

from tutor._common.types import Floats
from tutor._graphics.drawing import PT, UNITS_PER_INCH, artists, rgba, texts
from tutor._graphics.layout import Ticks, lay_out, legend_marks, tick_words
from tutor._graphics.lettering import BOLDER, width_of, wrapped
from tutor._graphics.marks import LINE, SMALL, Names, Texts
from tutor._graphics.name_placement import place
from tutor._graphics.palette import FAINT, GREY, INK
from tutor._graphics.scene import Scene

_PADDING = 5
# The size of a title, and that of plain type which is at least as wide as any bold words.
_TITLE, _WIDEST = 13.3, 15.8
# The width of a panel among several, as a multiple of its height.
PANEL_SHAPE = 1.2


def from_corner(ax: Axes, x: float, y: float) -> Transform:
    """The way to pixels from page units, counted from a corner of the Axes."""
    to_inches = Affine2D().scale(1 / UNITS_PER_INCH)
    corner = ScaledTranslation(x, y, ax.transAxes)  # type: ignore[arg-type]
    return to_inches + ax.figure.dpi_scale_trans + corner


def _size_of(box: BboxBase, ax: Axes) -> Floats:
    """The width and height of a rectangle of pixels, in page units."""
    return np.multiply(box.size, UNITS_PER_INCH / ax.figure.dpi)


def room_in(ax: Axes) -> Floats:
    """The width and height that the Axes and the words around them can take, in page units."""
    if not (cell := ax.get_subplotspec()):
        return _size_of(ax.bbox, ax)
    grid, shares = ax.figure.subplotpars, cell.get_position(ax.figure.figure).size
    return _size_of(ax.figure.bbox, ax) * shares / (grid.right - grid.left, grid.top - grid.bottom)


class _NamePlacer(Artist):
    """Places names just before they are drawn: only then are the Axes' size and limits known."""

    def __init__(self, ax: Axes, names: Names) -> None:
        super().__init__()
        self._ax, self._names, self._view = ax, names, np.zeros(6)
        words = Texts(names.key, names.xy, words=names.words, halo=True)
        self._texts = list(texts(words, ax.transData))
        self._pointers = LineCollection([], colors=[rgba(INK, 0.6)], linewidths=0.9, zorder=1)
        for artist in (self, self._pointers, *self._texts):
            artist.set_in_layout(False)
            ax.add_artist(artist)

    def draw(self, renderer: RendererBase) -> None:
        ax, before = self._ax, self._view
        size = _size_of(ax.bbox, ax)
        self._view = np.append(size, ax.viewLim.bounds)
        if np.allclose(self._view, before, atol=0):
            return
        to_page = ax.transData + from_corner(ax, 0, 0).inverted()
        pointers, names = place(self._names, to_page.transform, (0, 0, *size), shrink=True)
        to_data = to_page.inverted().transform
        for text, center, words in zip(self._texts, names.xy, names.words, strict=True):
            text.set(position=to_data(center), visible=bool(words), size=names.size * PT)
        for text in self._texts[: self._names.bold]:
            text.set(weight="bold", size=names.size * PT / BOLDER)
        self._pointers.set_segments([to_data(line) for line in pointers.xy])


def _dress(axis: Axis, ticks: Ticks, label: list[str]) -> None:
    axis.set_label_text("\n".join(label), size=SMALL * PT, parse_math=False)
    axis.set_tick_params(labelsize=ticks.size * PT, color=rgba(GREY), length=3 * bool(ticks.rule))
    if ticks.rule:
        # Left to matplotlib, so that the numbers follow if the user changes the limits.
        axis.set_major_locator(ticks.rule)
        axis.set_major_formatter(tick_words)
        axis.grid(color=rgba(FAINT)[:3], alpha=rgba(FAINT)[3], linewidth=0.8)
        return
    style: dict[str, Any] = {"parse_math": False}
    if isinstance(axis, XAxis):
        ha, va = ("right", "center") if ticks.angle else ("center", "top")
        style |= {"rotation": ticks.angle, "ha": ha, "va": va, "rotation_mode": "anchor"}
    axis.set_tick_params(pad=7 if ticks.angle else 5)
    axis.set_ticks(ticks.at, ticks.words, **style)


class _Frame(Artist):
    """The words around a scene, and the panels inside it."""

    def __init__(self, ax: Axes, scene: Scene) -> None:
        super().__init__()
        self._ax, self._scene = ax, scene
        self.set_clip_on(False)
        ax.add_artist(self)
        self._write(room_in(ax))

    def _write(self, room: Floats) -> None:
        """Choose the words for this much room, and note the margins that they need."""
        ax, scene, (width, height) = self._ax, self._scene, room - 2 * _PADDING
        title = wrapped(scene.title, width, _WIDEST)
        legend, rows = legend_marks(scene.legend, width - scene.aside)
        inside = np.array([width - scene.aside, height - LINE * (len(title) + rows) - _PADDING])
        layout = lay_out(scene.x, scene.y, scene.aspect, np.full(2, _PADDING), inside)
        _dress(ax.xaxis, layout.ticks[0], layout.labels[0])
        _dress(ax.yaxis, layout.ticks[1], layout.labels[1])
        ax.set_title("\n".join(title), y=1, size=_TITLE * PT, weight="bold", parse_math=False)
        # The title is over the data, or as near to that as it can be.
        middle = layout.corner[0] + layout.size[0] / 2
        half = _PADDING + width_of("\n".join(title), _WIDEST) / 2
        shift = np.array([np.clip(middle, half, room[0] - half) - middle, 7 + LINE * rows])
        right, up = shift / UNITS_PER_INCH
        self._over = ax.transAxes + ScaledTranslation(right, up, ax.figure.dpi_scale_trans)
        ax.title.set_transform(self._over)
        row = Affine2D().translate(0, 0.6 * LINE) + from_corner(ax, 1, 1)
        self._legend = [each for mark in legend for each in artists(mark, row, ax.figure)]
        self._room, self._rows, self._layout, self._written = room, rows, layout, self._writing()

    def _writing(self) -> list[object]:
        """All that bears on the margins."""
        ax, axes = self._ax, (self._ax.xaxis, self._ax.yaxis)
        words = [ax.title, *(axis.label for axis in axes)]
        ticks = [axis.majorTicks[0].label1 for axis in axes]
        return [
            [text.get_text() for text in words],
            [(text.get_fontsize(), text.get_rotation()) for text in words + ticks],
            [axis.get_major_formatter() for axis in axes],
            (ax.get_autoscale_on(), ax.get_legend(), ax.get_title("left"), len(ax.texts)),
        ]

    def fit(self, cell: Bbox) -> bool:
        """Fill a rectangle of pixels. Returns False if the user has changed the words."""
        ax, untouched = self._ax, self._written == self._writing()
        if untouched and not np.allclose(room := _size_of(cell, ax), self._room):
            self._write(room)
            ax.autoscale_view()  # One scale for both axes had widened the limits for the old shape.
        inside = np.cumsum([self._layout.corner, self._layout.size], axis=0) / self._room
        pixels = Bbox(cell.p0 + inside * cell.size)
        ax.set_position(pixels.transformed(ax.figure.transSubfigure.inverted()))
        ax.set_in_layout(ax in ax.figure.axes)
        return untouched

    def get_children(self) -> list[Artist]:
        return self._legend

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        height = LINE * (self._rows + bool(self._ax.get_title()))
        return Bbox([(-1, 0), (0, height)]).transformed(from_corner(self._ax, 1, 1))

    def draw(self, renderer: RendererBase) -> None:
        ax = self._ax
        # A title of the user's, too, belongs above the legend.
        ax.title.set_transform(self._over)
        for artist in self._legend:
            artist.draw(renderer)
        if panels := [frame for child in ax.child_axes if (frame := _frame_of(child))]:
            n, shape = len(panels), ax.bbox.width / ax.bbox.height
            columns = int(np.clip(round((n * shape / PANEL_SHAPE) ** 0.5), 1, n))
            size = np.divide(ax.bbox.size, (columns, -(-n // columns)))
            for order, panel in enumerate(panels):
                row, column = divmod(order, columns)
                corner = (ax.bbox.x0, ax.bbox.y1) + size * (column, -row - 1)
                panel.fit(Bbox([corner, corner + size]))


def _frame_of(ax: Any) -> _Frame | None:
    return next((each for each in ax.artists if isinstance(each, _Frame)), None)


class _SceneLayout(ConstrainedLayoutEngine):
    """Scenes know their margins. Matplotlib measures, which is slow, only if there is more."""

    def execute(self, fig: Figure) -> Any:
        done = [
            frame.fit(cell.get_position(fig).transformed(fig.transFigure))
            for ax in fig.axes
            if (frame := _frame_of(ax)) and (cell := ax.get_subplotspec())
        ]
        if sum(done) < len(fig.axes) or fig.texts or fig.legends:
            super().execute(fig)


def fitted(figure: Figure) -> Figure:
    """Give each scene in this figure its whole cell of the grid, to make its own margins in."""
    figure.subplotpars.update(left=0, bottom=0, right=1, top=1, wspace=0, hspace=0)
    figure.set_layout_engine(_SceneLayout())
    return figure


def draw(scene: Scene, ax: Axes) -> Axes:
    """Draw a scene in its data coordinates, so that more can be added with matplotlib."""
    ax.set_axisbelow(True)
    ax.spines[:].set(visible=False, color=rgba(GREY))
    ax.spines["bottom"].set_visible(not scene.x.hidden and scene.x.names is None)
    ax.spines["left"].set_visible(not scene.y.hidden and scene.y.names is None)
    for order, mark in enumerate(scene.marks):
        if isinstance(mark, Names):
            _NamePlacer(ax, mark)
            continue
        for artist in artists(mark, ax.transData, ax.figure):
            artist.set(zorder=1 + order / 100, clip_on=not isinstance(mark, Texts))
            if isinstance(artist, Collection):
                ax.add_collection(artist, autolim=False)
            else:
                ax.add_artist(artist)
    ax.update_datalim([(scene.x.low, scene.y.low), (scene.x.high, scene.y.high)])
    ax.margins(0)
    if scene.aspect:
        ax.set_aspect(scene.aspect, adjustable="datalim")
    if earlier := _frame_of(ax):
        earlier.remove()
    _Frame(ax, scene)
    return ax
