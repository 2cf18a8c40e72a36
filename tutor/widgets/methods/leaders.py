"""What the films of k-means and relocation share: leaders that move, beside a VKO that falls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutor._common.printout import Sentence
from tutor._graphics.marks import Lines, Mark
from tutor._graphics.palette import GREY, numbered
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.curves import highlight, progress_scene
from tutor._graphics.scenes.units import Scatter, center_marks, regions, spokes, unit_radius
from tutor.cluster.results.leader_steps import Assign, LeaderStep
from tutor.widgets.board import Board
from tutor.widgets.film import Frame
from tutor.widgets.methods.run import BOARD, Run

_MOST_ROWS = 6


class Leaders(Run):
    """A run of steps that have leaders."""

    draggable = False

    def __init__(self, run: Sequence[LeaderStep], variables: object) -> None:
        self.follow(run)
        super().__init__(self.run[0].table, variables)

    def follow(self, run: Sequence[LeaderStep]) -> None:
        """Show this run from now on."""
        self.run = list(run)
        self.vkos, self.k = [step.vko for step in self.run], len(self.run[0].positions)
        self.keep(len(self.run))

    def new_scatter(self) -> Scatter:
        plane = self.viewpoint.plane
        return Scatter(plane, plane.project(self.run[0].positions), gap=9)

    def draw(self, index: int) -> Frame:
        step = self.run[index]
        # Until the leaders have moved to the means, this sum is larger than the clusters' VKO.
        waiting = isinstance(step, Assign) and index < len(self.run) - 1
        name = "Sum of squared distances to the leaders" if waiting else "VKO"
        curve = progress_scene(self.vkos, index, name)
        blocks = step.working(_MOST_ROWS) if isinstance(step, Assign) else step.working()
        if not isinstance(blocks[0], Sentence):
            blocks = [Sentence("The best move:" if len(step.moved) else "The leaders:"), *blocks]
        pictures = [self.left.show(self.units(index)), self.right.show(curve)]
        return Frame(step.sentence, pictures, [Board(str(index), BOARD, blocks)], step.action)

    def units(self, index: int) -> Scene:
        """The units tied to their leaders, and the trails by which the leaders came."""
        step, scatter, clusters = self.run[index], self.scatter, np.arange(self.k)
        # A trail has a corner for every step; those still to come wait at its end.
        corners = [self.run[min(kept, index)].positions for kept in self.kept]
        trails = scatter.plane.project(np.stack(corners, axis=1))
        centers, colors = trails[:, -1], np.where(step.codes < 0, GREY, step.codes)
        ends = np.where(step.codes[:, None] < 0, scatter.xy, centers[step.codes])
        changed = highlight(scatter.xy[step.moved])
        under: list[Mark] = [
            replace(spokes(scatter.xy, ends, colors), opacity=0.35),
            replace(changed, key=f"changed {index}", radius=2 * unit_radius(len(colors))),
        ]
        if step.table.shape[1] == 2 and not scatter.y.hidden:
            # Regions cannot glide, so those of other leaders get another key and fade in.
            placed_at = index - isinstance(step, Assign)
            under.insert(0, regions(f"regions {placed_at}", centers, scatter))
        marks = [Lines("trails", trails), center_marks(centers, clusters, self.draggable)]
        named = self.worth_naming(step.moved)
        return scatter.scene(colors, numbered(clusters), under, marks, self.heading, named)
