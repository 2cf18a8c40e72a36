"""Scenes of a criterion: against the number of clusters, against the step, or unit by unit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tutor._common.notation import number
from tutor._common.types import Floats, Ints
from tutor._graphics.marks import Areas, Lines, Mark, Points, Texts, boxes, places, rule, segments
from tutor._graphics.palette import ACCENT, CIRCLE, GREY, HIDDEN, INK, Legend
from tutor._graphics.scene import Axis, Scene


def curve(xy: Floats, shown: int | None = None) -> list[Mark]:
    """The first `shown` places, joined. An undefined value leaves a gap."""
    known = np.isfinite(xy[:, 1]) & (np.arange(len(xy)) < (len(xy) if shown is None else shown))
    xy = np.nan_to_num(xy, posinf=0, neginf=0)
    links = np.where(known[:-1] & known[1:], GREY, HIDDEN)
    radius = 4.5 if len(xy) <= 30 else 2.5
    return [
        Lines("curve", segments(xy[:-1], xy[1:]), links),
        Points("values", xy, np.where(known, INK, HIDDEN), radius=radius),
    ]


def highlight(xy: Floats) -> Points:
    """A golden disc behind the places to look at."""
    return Points("highlight", xy, ACCENT, radius=11, shape=CIRCLE, opacity=0.75)


def progress_scene(values: Sequence[float], step: int, name: str) -> Scene:
    """A criterion as far as this step, on axes that hold the whole run."""
    xy = places(np.arange(len(values)), values)
    marks = curve(xy, step + 1)
    if np.isfinite(values[step]):
        words = [number(values[step])]
        # Early in a run the curve is steep, and would cross a label that stood right above.
        shift = (36, 10) if step < len(values) / 2 else (0, 20)
        label = Texts("now", xy[[step]], words=words, shift=shift, bold=True, halo=True)
        marks = [highlight(xy[[step]]), *marks, label]
    top = float(np.nanmax(values)) or 1.0
    x = Axis.around(xy[:, 0], "step", margin=0.1, whole=True)
    return Scene(x, Axis(-0.06 * top, 1.2 * top), marks, name)


def by_k_scene(
    ks: ArrayLike,
    values: ArrayLike,
    chosen: int | None,
    errors: ArrayLike = 0,
    label: str = "",
    title: str = "",
) -> Scene:
    """A value for each number of clusters, with its error bar and the chosen k marked."""
    xy = places(ks, values)
    finite, reach = np.isfinite(xy[:, 1]), places(np.zeros(len(xy)), errors)
    bars = segments(xy - reach, xy + reach)[finite]
    y = Axis.around(bars[:, :, 1], label, margin=0.14)
    marks = [highlight(xy[finite & (xy[:, 0] == chosen)]), Lines("errors", bars, width=1.4)]
    endless = places(xy[np.isposinf(xy[:, 1]), 0], y.high)
    marks += [*curve(xy), Texts("endless", endless, words=["∞"] * len(endless), shift=(0, -8))]
    x = Axis(xy[:, 0].min() - 0.8, xy[:, 0].max() + 0.8, "number of clusters, k", whole=True)
    return Scene(x, y, marks, title)


def silhouette_scene(
    silhouettes: pd.Series, colors: Ints, legend: Legend, most_named: int
) -> Scene:
    """Each unit's silhouette width as a bar, by cluster, and their mean."""
    widths, n = silhouettes.to_numpy(), len(silhouettes)
    rows = np.lexsort((widths, -colors))
    widths, colors, heights = widths[rows], colors[rows], np.arange(n)
    marks: list[Mark] = []
    if n <= most_named:
        y = Axis.of(list(silhouettes.index[rows]))
        bars = boxes(0, widths, heights - 0.4, heights + 0.4)
        marks += [
            Areas("widths", bars, colors, opacity=0.55),
            Points("ends", places(widths, heights), colors),
        ]
    else:
        y = Axis(-0.5, n - 0.5, "units", hidden=True)
        # One outline for each cluster: thousands of thin bars would show seams.
        for color in np.unique(colors).tolist():
            own = heights[colors == color]
            borders = np.r_[own, own[-1] + 1] - 0.5
            edge = places(np.r_[0, widths[own].repeat(2), 0], borders.repeat(2))
            marks.append(Areas(f"widths {color}", edge[None], color))
    marks.append(rule("mean", widths.mean(), [-0.5, n - 0.5], INK))
    x = Axis(min(0, widths.min()) - 0.04, 1.02, "silhouette width")
    return Scene(x, y, marks, f"Mean silhouette {number(widths.mean(), 3)}", legend)
