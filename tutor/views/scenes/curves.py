"""Scenes of a criterion against the number of clusters or the step."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tutor.tables.notation import number
from tutor.tables.types import Floats
from tutor.views.palette import ACCENT, CIRCLE, GREY, HIDDEN, INK
from tutor.views.scene import Axis, Lines, Mark, Points, Scene, Texts, places, segments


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
        label = Texts("now", xy[[step]], words=words, shift=(0, 20), bold=True, halo=True)
        marks = [highlight(xy[[step]]), *marks, label]
    top = float(np.nanmax(values)) or 1.0
    x = Axis.around(xy[:, 0], "step", margin=0.1, whole=True)
    return Scene(x, Axis(0, 1.2 * top), marks, name)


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
    return Scene(Axis.around(ks, "number of clusters, k", whole=True), y, marks, title)
