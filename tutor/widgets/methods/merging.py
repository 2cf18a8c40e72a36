"""What the films of Ward's method and of the linkages share: a scatter beside a growing tree."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from tutor._common.notation import counted
from tutor._common.printout import Block
from tutor._common.types import Ints, TableLike
from tutor._graphics.marks import Lines, Mark, Points
from tutor._graphics.palette import GREY, HIDDEN, PLUS
from tutor._graphics.projection import coordinates
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.curves import highlight
from tutor._graphics.scenes.trees import Dendrogram, lineage
from tutor._graphics.scenes.units import MOST_NAMED, spokes
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.labels import cluster_means
from tutor.cluster.results.merge import Merge
from tutor.metrics.distances import distances
from tutor.widgets.board import Board
from tutor.widgets.film import HEIGHT, Frame
from tutor.widgets.methods.run import Run
from tutor.widgets.panel import Box
from tutor.widgets.viewpoint import as_playable


def board(key: str, left: float, right: float, *blocks: Block) -> Board:
    """A part of the strip under the pictures."""
    return Board(key, Box(left, 0, right, 154), blocks)


class Merging(Run):
    """An agglomeration. Step 0 has every unit on its own."""

    boxes = Box(0, 158, 530, HEIGHT), Box(545, 158, 1000, HEIGHT)
    action: str
    heading: str

    def __init__(self, table: TableLike, linkage: str, metric: str, variables: object) -> None:
        frame = as_playable(table)
        self.d, self.n = distances(frame, metric), len(frame)
        super().__init__(coordinates(frame, self.d), variables)
        self.keep(self.n, head=1)
        self.grow(linkage)

    def grow(self, linkage: str) -> None:
        """Build the tree, and colour the clusters of every step that is shown."""
        self.tree, most = agglomerate(self.d, linkage), self.n - self.kept[1]
        self.title, self.dendrogram = self.tree.rule.title, Dendrogram(self.tree)
        self.colors = lineage(self.tree, min(self.tree.suggested_k, most), most, lone_grey=True)
        self.colors[self.n] = np.full(self.n, GREY)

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
            return Frame(start, pictures, self.opening())
        merge = self.tree.steps[index - 1]
        return Frame(merge.sentence, pictures, self.working(merge), self.action)

    def _units(self, made: int, colors: Ints) -> Scene:
        xy, few = self.scatter.xy, self.n <= MOST_NAMED
        codes, joined = self.tree.codes(self.n - made), np.where(colors == GREY, HIDDEN, colors)
        marks: list[Mark] = []
        if made and few:
            newest = highlight(xy[codes == codes[self.tree.pairs[made - 1, 0]]])
            marks.append(replace(newest, key=f"merged {made}", opacity=0.4))
        if not self.tree.rule.set_by_one_pair:
            means, heading = cluster_means(xy, codes)[codes], self.heading
            marks.append(spokes(xy, means, joined))
            if few:
                # One cross for each unit, so that two glide into one as their clusters merge.
                marks.append(Points("means", means, joined, radius=4.5, shape=PLUS))
        elif made and few:
            marks.append(Lines(f"link {made}", xy[self._deciding_pair(made)][None], width=2.5))
            heading = "The line joins the two units that set the level"
        else:
            heading = "Units and their clusters"
        return self.scatter.scene(colors, [], marks, title=heading)

    def _deciding_pair(self, made: int) -> Ints:
        """The units, one from each merging cluster, whose distance is the level of the merge."""
        merge = self.tree.steps[made - 1]
        first, second = (np.flatnonzero(merge.codes == place) for place in merge.places)
        i, j = np.argwhere(self.d.matrix[np.ix_(first, second)] == merge.level)[0]
        return np.array([first[i], second[j]])
