"""The picture in `explore`: a dendrogram, a scatter, profiles and indices on one page."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tutor._common.checks import is_measured
from tutor._common.notation import counted
from tutor._common.types import Ints
from tutor._graphics.palette import colored
from tutor._graphics.projection import coordinates
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.curves import by_k_scene, silhouette_scene
from tutor._graphics.scenes.trees import Dendrogram
from tutor._graphics.scenes.units import Scatter, profiles_scene
from tutor.analysis.result import Analysis
from tutor.selection.distance_indices import silhouette_widths
from tutor.selection.scoring import INDICES
from tutor.widgets.film import Control, Film, Frame
from tutor.widgets.panel import Box, Panel
from tutor.widgets.viewpoint import Viewpoint

_HEIGHT, _MIDDLE = 430, 185
_BOXES = [
    Box(0, _MIDDLE, 395, _HEIGHT),
    Box(405, _MIDDLE, 800, _HEIGHT),
    Box(0, 0, 395, _MIDDLE - 6),
    Box(405, 0, 600, _MIDDLE - 6),
    Box(605, 0, 800, _MIDDLE - 6),
]


def _from_0_to_1(column: pd.Series) -> pd.Series:
    if not is_measured(column):
        return column.isin(column.mode()[:1]).astype(float).where(column.notna())
    numbers = column.astype(float)
    return pd.Series((numbers - numbers.min()) / (numbers.max() - numbers.min() or 1))


def _profiles(analysis: Analysis, colors: Ints) -> Scene:
    """Cluster means of the variables, or of the nearest thing that their scale allows."""
    values, title = analysis.d.values, "Cluster means"
    if analysis.scale == "mixed":
        values = np.column_stack([_from_0_to_1(column) for _, column in analysis.z.items()])
        title = "Means (0 to 1), or share of the mode"
    elif analysis.scale == "nominal":
        values = values == pd.DataFrame(values).mode().to_numpy()[0]
        title = "Share of units with the commonest value"
    elif analysis.scale == "interval-valued":
        values, title = values.mean(axis=2), "Cluster means of the midpoints"
    table = pd.DataFrame(values, columns=analysis.x.columns, dtype=float)
    # A gap takes its cluster's mean, which leaves that mean as it is.
    table = table.fillna(table.groupby(colors).transform("mean")).fillna(table.mean())
    scene = profiles_scene(table, colors, [])
    # Lines between zeros and ones say nothing about a unit.
    means_only = analysis.scale in ("nominal", "binary", "mixed")
    return replace(scene, title=title, marks=scene.marks[means_only:])


def _index(analysis: Analysis, name: str, k: int) -> Scene:
    label, title = INDICES[name].which_is_better, INDICES[name].title
    scene = by_k_scene(analysis.ks, analysis.indices[name], k, label=label, title=title)
    return replace(scene, x=replace(scene.x, label="k"))


class Overview(Film):
    """One frame: an analysis at k clusters, or the reason why there is none."""

    title, steps = "Explore", range(1)

    def __init__(self) -> None:
        self.clear("Upload a table to begin.")

    def clear(self, reason: str) -> None:
        self.analysis: Analysis | None = None
        self._frame, self.height = Frame(reason), 1

    def follow(self, analysis: Analysis) -> None:
        """Show another analysis, from the same viewpoint if it has the same variables."""
        table = coordinates(analysis.z, analysis.d)
        same = self.analysis is not None and self.viewpoint.table.columns.equals(table.columns)
        self.viewpoint: Viewpoint = Viewpoint(table, self.viewpoint.variables if same else None)
        self.analysis = analysis

    def frame(self, step: int) -> Frame:
        return self._frame

    def controls(self) -> list[Control]:
        return self.viewpoint.controls() if self.analysis else []

    def respond(self, control: str, value: Any, step: int) -> int:
        self.viewpoint.choose(control, value)
        self.draw()
        return step

    def draw(self) -> None:
        if not (analysis := self.analysis):
            return
        k, labels = analysis.k, analysis.labels
        colors, legend = colored(labels, labels.index)
        if analysis.tree:
            clusters = Dendrogram(analysis.tree).cut(k, colors, legend, jump=False)
        else:
            clusters = silhouette_scene(silhouette_widths(analysis.d, labels), colors, [], 12)
        scenes = [
            clusters,
            Scatter(self.viewpoint.plane).scene(colors, legend, title="Units", named=np.arange(0)),
            _profiles(analysis, colors),
            *(_index(analysis, name, k) for name in analysis.indices),
        ]
        pictures = [Panel(box).show(scene) for box, scene in zip(_BOXES, scenes, strict=True)]
        sizes = ", ".join(map(str, np.bincount(colors)))
        sentence = f"{counted(len(labels), 'unit')} in {k} clusters of sizes {sizes}."
        self._frame, self.height = Frame(sentence, pictures), _HEIGHT
