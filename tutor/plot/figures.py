"""Figures to draw in."""

from dataclasses import replace
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike, NDArray

from tutor._common import checks
from tutor._graphics.fitting import PANEL_SHAPE, draw, fitted, from_corner
from tutor._graphics.layout import tick_words
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import SMALL
from tutor._graphics.palette import Legend
from tutor._graphics.scene import Axis, Scene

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
    figure = fitted(plt.figure(figsize=(width * columns, height * rows)))
    return np.array([figure.add_subplot(rows, columns, i + 1) for i in range(n)])


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The given Axes, or new ones in a figure of this size in inches."""
    if ax is None:
        return fitted(plt.figure(figsize=size)).add_subplot()
    return checks.as_instance(ax, Axes, "left, right = plot.panels(2); then pass ax=left")


def show(
    scene: Scene, ax: Axes | None, title: str | None, size: tuple[float, float] = (7.0, 4.2)
) -> Axes:
    """Draw a scene, under the user's title if there is one."""
    return draw(scene if title is None else replace(scene, title=str(title)), axes_for(ax, size))


def show_all(
    scenes: list[Scene], ax: Axes | None, title: str, legend: Legend, width: float
) -> Axes:
    """Draw scenes as the `child_axes` of blank Axes. In a new figure, each is this many inches."""
    # A narrow figure keeps its type large where it must shrink to the width of a page.
    columns = 2 if len(scenes) == 4 else min(len(scenes), 3)
    rows, nothing = -(-len(scenes) // columns), Axis(0, 1, hidden=True)
    size = (width * columns, width * rows / PANEL_SHAPE + 0.4)
    host = show(Scene(nothing, nothing, [], legend=legend), ax, title, size)
    for scene in scenes:
        panel = draw(scene, host.inset_axes((0, 0, 1, 1), in_layout=False))
        panel.set_axes_locator(None)  # type: ignore[arg-type]
    return host


def show_shaded(
    scene: Scene, ax: Axes, title: str | None, values: ArrayLike, scale: str, **shades: Any
) -> Axes:
    """Draw a scene over a table of shades, from its first row down. `scale` names a colour bar."""
    image = ax.imshow(values, aspect="auto", interpolation="nearest", zorder=0, **shades)
    if scale:
        bar = ax.inset_axes((10, 4, 11, 120), transform=from_corner(ax, 1, 0))
        ax.figure.colorbar(image, bar, format=FuncFormatter(tick_words), label=scale)
        words = "\n".join(map(tick_words, bar.get_yticks()))
        scene = replace(scene, aside=42 + width_of(words, SMALL))
    return show(scene, ax, title)
