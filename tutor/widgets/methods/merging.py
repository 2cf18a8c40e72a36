"""What the films of Ward's method and of the linkages share: a scatter beside a growing tree."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tutor._common.notation import counted, number
from tutor._common.printout import Block
from tutor._common.types import Ints, TableLike
from tutor._graphics.marks import Lines, Mark, Points
from tutor._graphics.palette import GREY, HIDDEN, PLUS
from tutor._graphics.projection import coordinates
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.curves import highlight
from tutor._graphics.scenes.trees import Dendrogram, lineage
from tutor._graphics.scenes.units import MOST_NAMED, Scatter, spokes
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.labels import cluster_means
from tutor.cluster.results.merge import Merge
from tutor.metrics.distances import distances
from tutor.widgets.board import Board
from tutor.widgets.film import LEFT, RIGHT, Control, Frame
from tutor.widgets.methods.run import Run
from tutor.widgets.panel import Box
from tutor.widgets.tasks.merges import MOST_OFFERED, deciding_pair
from tutor.widgets.viewpoint import Viewpoint, as_playable

_STRIP, _MOST_DRAGGABLE = 124, 10


def board(key: str, left: float, right: float, *blocks: Block) -> Board:
    """A part of the strip under the pictures."""
    return Board(key, Box(left, 0, right, _STRIP), blocks)


class Merging(Run):
    """An agglomeration. Step 0 has every unit on its own."""

    boxes = LEFT._replace(bottom=_STRIP + 2), RIGHT._replace(bottom=_STRIP + 2)
    action: str

    def __init__(self, table: TableLike, linkage: str, metric: str, variables: object) -> None:
        frame = as_playable(table)
        self.metric, self.d, self.n = metric, distances(frame, metric), len(frame)
        self.given = coordinates(frame, self.d)
        super().__init__(self.given, variables)
        # Only then is a place in the picture a row of the table.
        plain = frame.shape[1] == 2 and list(self.given.columns) == list(frame.columns)
        self.draggable = plain and self.n <= _MOST_DRAGGABLE
        self.keep(self.n, head=1)
        self.grow(linkage)

    def grow(self, linkage: str) -> None:
        """Build the tree, and colour the clusters of every step that is shown."""
        self.tree, most = agglomerate(self.d, linkage), self.n - self.kept[1]
        # The merge that leads to each step. A frame and the tasks before it share its matrix.
        self.merges = {index: self.tree.steps[index - 1] for index in self.kept[1:]}
        self.title, self.dendrogram = self.tree.rule.title, Dendrogram(self.tree)
        self.colors = lineage(self.tree, min(self.tree.suggested_k, most), most)
        self.colors[self.n] = np.full(self.n, GREY)

    def controls(self) -> list[Control]:
        moved = not self.viewpoint.table.equals(self.given)
        return [Control("reset", "Put back")] if moved else super().controls()

    def respond(self, control: str, value: Any, step: int) -> int:
        if control == "drag":
            self._use(self._dragged(value["index"], value["to"]))
        elif control == "reset":
            self._use(self.given)
        else:
            return super().respond(control, value, step)
        return step

    def _dragged(self, row: int, to: list[float]) -> pd.DataFrame:
        """The table with a unit moved to round numbers, which keep the arithmetic easy to check."""
        area, _ = self.left.axes(self.scatter.x, self.scatter.y, self.scatter.aspect)
        decimals = np.ceil(1.3 - np.log10(area.span)).astype(int)
        if self.scatter.aspect:
            decimals[:] = decimals.min()
        place = np.array(list(map(np.round, area.to_data(np.array(to)), decimals)))
        table = self.viewpoint.table.copy()
        table.iloc[row] = self.scatter.plane.slide(table.to_numpy()[row], place).round(12)
        return table

    def _use(self, table: pd.DataFrame) -> None:
        """Cluster another table between the same axes. A moved unit's name says where it is."""
        self.d, old = distances(table, self.metric), self.scatter
        self.viewpoint = Viewpoint(table, self.viewpoint.variables)
        self.scatter = new = Scatter(self.viewpoint.plane)
        new.x, new.y, new.aspect = old.x, old.y, old.aspect
        for row in np.flatnonzero((table != self.given).any(axis=1)):
            new.units[row] += f" ({'; '.join(map(number, new.xy[row]))})"
        self.grow(self.tree.linkage)

    @abstractmethod
    def opening(self) -> list[Board]:
        """What stands under the pictures before any merge."""

    @abstractmethod
    def working(self, merge: Merge) -> list[Board]:
        """What stands there after a merge."""

    def draw(self, index: int) -> Frame:
        colors = self.colors[self.n - index]
        pictures = [
            self.left.show(self._units(index, colors)),
            self.right.show(self.dendrogram.growing(index, colors)),
        ]
        if index == 0:
            start = f"{self.title} starts with {counted(self.n, 'cluster')}: each unit on its own."
            invitation = "Drag a unit to see what changes." if self.draggable else ""
            return Frame(start, pictures, self.opening(), invitation=invitation)
        merge = self.merges[index]
        return Frame(merge.sentence, pictures, self.working(merge), self.action)

    def asking(self, merge: Merge) -> Scene:
        """The clusters before a merge, with a unit named in each of those on offer."""
        colors, xy = self.colors[self.n - merge.index], self.scatter.xy
        ties = spokes(xy, cluster_means(xy, merge.codes)[merge.codes], colors)
        firsts = np.unique(merge.codes, return_index=True)[1][merge.shown(MOST_OFFERED)]
        return self.scatter.scene(colors, [], [ties], [], self.title, firsts)

    def _units(self, made: int, colors: Ints) -> Scene:
        xy, few = self.scatter.xy, self.n <= MOST_NAMED
        codes, joined = self.tree.codes(self.n - made), np.where(colors == GREY, HIDDEN, colors)
        marks: list[Mark] = []
        named = self.tree.pairs[made - 1] if made else np.arange(0)
        if made and few:
            newest = highlight(xy[codes == codes[named[0]]])
            marks.append(replace(newest, key=f"merged {made}", opacity=0.4))
        if not self.tree.rule.set_by_one_pair:
            means, heading = cluster_means(xy, codes)[codes], self.heading
            marks.append(spokes(xy, means, joined))
            if few:
                # One cross for each unit, so that two glide into one as their clusters merge.
                marks.append(Points("means", means, joined, radius=4.5, shape=PLUS))
        elif made and few:
            merge = self.merges[made]
            named = deciding_pair(merge, *merge.places)
            marks.append(Lines(f"link {made}", xy[named][None], width=2.5))
            heading = "The line joins the two units that set the level"
        else:
            heading = "Units and their clusters"
        if self.draggable:
            marks.append(Points("handles", xy, HIDDEN, draggable=True))
        return self.scatter.scene(colors, [], marks, [], heading, self.worth_naming(named))
