"""The distance matrix as a picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from tutor._common.notation import counted, number
from tutor._common.types import LabelsLike
from tutor._graphics.drawing import UNITS_PER_INCH
from tutor._graphics.fitting import room_in
from tutor._graphics.lettering import shortened, width_of
from tutor._graphics.marks import FONT, Areas, Lines, Mark, Texts, boxes, places
from tutor._graphics.palette import BLACK, WHITE, colored
from tutor._graphics.scene import Axis, Scene
from tutor.metrics.distances import Distances, as_distances
from tutor.plot.figures import axes_for, show_shaded

_SHADES = LinearSegmentedColormap.from_list(
    "near", [(0, "#24405f"), (0.18, "#6f8db0"), (0.45, "#c9d6e4"), (1, "#fbfcfe")]
)
_MOST_WRITTEN = 8
# A screen has no more pixels than this to give to the rows.
_MOST_DRAWN = 800


def distance_matrix(
    d: Distances,
    labels: LabelsLike | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The distances as shades: the closer, the darker. With labels, units are sorted by cluster.

    >>> from tutor import datasets, distances, plot
    >>> ax = plot.distance_matrix(distances(datasets.abcd(), "sqeuclidean"))
    >>> [text.get_text() for text in ax.texts[:4]]
    ['0', '1', '5', '17']
    """
    d = as_distances(d, "plot.distance_matrix(d)")
    colors, legend = colored(labels, d.units)
    rows = np.argsort(colors, kind="stable")[:: -(-len(d) // _MOST_DRAWN)]
    entries, n = d.matrix[np.ix_(rows, rows)], len(rows)
    largest = float(entries.max()) or 1.0
    names = tuple(map(str, d.units[rows]))
    beside = 30 + max(width_of(shortened(name), FONT) for name in names)
    side = (min(440, 200 + 30 * n) + beside) / UNITS_PER_INCH
    ax = axes_for(ax, (side, side) if n <= _MOST_WRITTEN else (7.4, 6.4))
    marks: list[Mark] = []
    if n <= _MOST_WRITTEN:
        row, column = np.indices(entries.shape).reshape(2, -1)
        words = [number(entry, 2) for entry in entries.ravel()]
        size = min(16.0, 0.8 * (room_in(ax)[0] - beside) / n / width_of("\n".join(words), 1))
        ink = np.where(entries.ravel() < 0.17 * largest, WHITE, BLACK)
        marks.append(Texts("entries", places(column, row), ink, words=words, size=size))
    band = 0.0
    if labels is not None:
        used, first, sizes = np.unique(colors[rows], return_index=True, return_counts=True)
        start, end, band = first - 0.5, first + sizes - 0.5, 0.035 * n
        marks += [
            Areas("side", boxes(-0.5 - band, -0.5 - band / 4, start, end), used),
            Areas("foot", boxes(start, end, n - 0.5 + band / 4, n - 0.5 + band), used),
            Lines("blocks", boxes(start, end, start, end)[:, [0, 1, 2, 3, 0]], used, width=2.5),
        ]
    units = counted(len(d), "unit")
    part = f"{n} of {units}" if n < len(d) else units
    x = Axis(-0.5 - band, n - 0.5, names=names, instead=part)
    y = Axis(-0.5, n - 0.5 + band, names=names)
    scene = Scene(x, y, marks, f"Distances ({d.metric or 'as given'})", legend)
    scale = "distance" if n > _MOST_WRITTEN else ""
    return show_shaded(scene, ax, title, entries, scale, cmap=_SHADES, vmin=0, vmax=largest)
