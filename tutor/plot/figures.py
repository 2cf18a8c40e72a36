"""Figures to draw in."""

from dataclasses import replace
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from tutor._common import checks
from tutor._graphics.drawing import draw
from tutor._graphics.scene import Scene

MOST_PANELS = 36


def panels(n: int, columns: int | None = None) -> NDArray[Any]:
    """A figure of n Axes for pictures side by side, as a flat array.

    >>> from tutor import datasets, plot
    >>> left, right = plot.panels(2)
    >>> plot.scatter(datasets.abcd(), ax=right) is right
    True
    """
    n = checks.as_count(n, "n", most=MOST_PANELS)
    usual = n if n <= 3 else 2 if n == 4 else 3 if n <= 9 else 4
    columns = usual if columns is None else min(n, checks.as_count(columns, "columns"))
    rows, width = -(-n // columns), min(7.5, 11.5 / columns)
    height = min(4.6, max(3.0, width)) - 0.3 * (rows > 1)
    figure = plt.figure(figsize=(width * columns, height * rows), layout="constrained")
    return np.array([figure.add_subplot(rows, columns, i + 1) for i in range(n)])


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The given Axes, or new ones in a figure of this size in inches."""
    if ax is None:
        return plt.figure(figsize=size, layout="constrained").add_subplot()
    return checks.as_instance(ax, Axes, "left, right = plot.panels(2); then pass ax=left")


def grid_in(ax: Axes | None, n: int, size: tuple[float, float]) -> tuple[Axes, list[Axes]]:
    """Blank Axes with n panels inside them. In a new figure, each has this size in inches."""
    # A narrow figure keeps its type large where it must shrink to the width of a page.
    columns = 2 if n == 4 else min(n, 3)
    rows = -(-n // columns)
    host = axes_for(ax, (size[0] * columns, size[1] * rows))
    host.set_axis_off()
    # The words around a panel need the same inches at any size.
    (left, below), (across, up) = np.divide([[0.65, 0.28], [0.77, 0.8]], size)
    cells = (divmod(place, columns) for place in range(n))
    corners = [[c + left, rows - r - 1 + below, 1 - across, 1 - up] for r, c in cells]
    return host, [host.inset_axes(tuple(box)) for box in np.divide(corners, [columns, rows] * 2)]


def show(
    scene: Scene, ax: Axes | None, title: str | None, size: tuple[float, float] = (7.0, 4.2)
) -> Axes:
    """Draw a scene, under the user's title if there is one."""
    return draw(scene if title is None else replace(scene, title=str(title)), axes_for(ax, size))
