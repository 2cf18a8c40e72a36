"""The distance matrix as a picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from tutor._common.notation import counted, number
from tutor._common.types import LabelsLike
from tutor._graphics.drawing import LocalFormatter, room_in
from tutor._graphics.marks import Areas, Lines, Mark, Texts, boxes, places
from tutor._graphics.palette import BLACK, WHITE, colored
from tutor._graphics.scene import Axis, Scene
from tutor.metrics.distances import Distances, as_distances
from tutor.plot.figures import axes_for, show

_SHADES = [(0, "#24405f"), (0.18, "#6f8db0"), (0.45, "#c9d6e4"), (1, "#fbfcfe")]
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
    ax = axes_for(ax, (5.4, 4.2) if n <= _MOST_WRITTEN else (8.0, 6.4))
    marks: list[Mark] = []
    if n <= _MOST_WRITTEN:
        row, column = np.indices(entries.shape).reshape(2, -1)
        words = [number(entry, 2) for entry in entries.ravel()]
        size = min(16.0, 1.4 * room_in(ax)[0] / n / max(map(len, words)))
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
    names = tuple(map(str, d.units[rows]))
    units = counted(len(d), "unit")
    part = f"{n} of {units}" if n < len(d) else units if n > 40 else ""
    x, y = Axis(-0.5 - band, n - 0.5, part, names), Axis(-0.5, n - 0.5 + band, "", names)
    scene = Scene(x, y, marks, f"Distances ({d.metric or 'as given'})", legend)
    show(scene, ax, title)
    shades = LinearSegmentedColormap.from_list("near", _SHADES)
    image = ax.imshow(entries, shades, vmin=0, vmax=largest, zorder=0)
    ax.set(xlim=(x.low, x.high), ylim=(y.high, y.low))
    if n > _MOST_WRITTEN:
        scale = ax.inset_axes((1.04, 0, 0.035, 0.4))
        ax.figure.colorbar(image, scale, format=LocalFormatter(), label="distance")
    return ax
