"""PAM: medoids are added and swapped, beside a cost that falls."""

from functools import partial

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.notation import counted
from tutor._common.printout import Sentence
from tutor._common.types import Ints, TableLike
from tutor._graphics.palette import GREY
from tutor._graphics.projection import coordinates
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.curves import progress_scene
from tutor._graphics.scenes.units import Scatter, center_marks, spokes
from tutor.cluster.pam import pam as run_pam
from tutor.metrics.distances import distances
from tutor.widgets.board import Board
from tutor.widgets.film import Frame
from tutor.widgets.methods.run import BOARD, MOST_CLUSTERS, Run
from tutor.widgets.player import Player
from tutor.widgets.tasks.medoids import medoid_task
from tutor.widgets.tasks.task import Task
from tutor.widgets.viewpoint import as_playable

_MOST_ROWS = 5


class PamFilm(Run):
    title, heading = "PAM", "Units and medoids"

    def __init__(self, table: TableLike, k: int, metric: str, variables: object) -> None:
        frame = as_playable(table)
        d = distances(frame, metric)
        super().__init__(coordinates(frame, d), variables)
        self.run = run_pam(d, checks.as_count(k, "k", most=MOST_CLUSTERS)).steps
        self.costs = [np.nan, *(step.cost for step in self.run)]
        # Each medoid has, from the start, the colour of the cluster that it ends up with.
        self.colors = np.argsort(pd.unique(self.run[-1].codes))
        self.keep(len(self.costs))

    def new_scatter(self) -> Scatter:
        return Scatter(self.viewpoint.plane, gap=12)

    def draw(self, index: int) -> Frame:
        k, medoids = len(self.colors), self.run[index - 1].rows if index else []
        units = self._units(index, self.worth_naming(np.array(medoids, dtype=np.intp)))
        pictures = [
            self.left.show(units),
            self.right.show(progress_scene(self.costs, index, "Cost")),
        ]
        if index == 0:
            question = Sentence("Which unit has the smallest total distance to all the others?")
            sentence = f"PAM will choose {counted(k, 'medoid')} among the units."
            return Frame(sentence, pictures, [Board("0", BOARD, [question])])
        step = self.run[index - 1]
        action = "Add a medoid" if index <= k else "Look for a swap"
        working = step.working(_MOST_ROWS)
        return Frame(step.sentence, pictures, [Board(str(index), BOARD, working)], action)

    def ask(self, index: int) -> list[Task]:
        return [medoid_task(self.run[index], self.scatter, partial(self._units, index))]

    def _units(self, index: int, named: Ints) -> Scene:
        scatter, xy = self.scatter, self.scatter.xy
        if index == 0:
            grey = np.full(len(xy), GREY)
            return scatter.scene(grey, [], [spokes(xy, xy, grey)], [], self.heading, named)
        step = self.run[index - 1]
        codes, own = step.codes, self.colors[: len(step.rows)]
        centers = center_marks(xy[step.rows], own)
        lines = spokes(xy, centers.xy[codes], own[codes])
        legend = list(zip(own.tolist(), (scatter.units[row] for row in step.rows), strict=True))
        return scatter.scene(own[codes], legend, [lines], [centers], self.heading, named)


def pam(
    table: TableLike,
    k: int,
    metric: str = "euclidean",
    *,
    variables: object = None,
    your_move: bool = False,
) -> Player:
    """Play PAM: BUILD adds the medoids one by one, and SWAP exchanges them.

    >>> from tutor import widgets
    >>> player = widgets.pam([5, 7, 11, 17, 23, 24], 2)
    >>> player.step = player.steps[-1]
    >>> player.sentence
    'No swap lowers the cost of 13, so PAM stops.'
    """
    return Player(PamFilm(table, k, metric, variables), your_move=your_move)
