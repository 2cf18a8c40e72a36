"""k-means: one start, which the reader can draw again or drag elsewhere."""

from typing import Any

import numpy as np

from tutor._common import checks
from tutor._common.types import TableLike
from tutor.cluster.kmeans import kmeans as run_kmeans
from tutor.cluster.results.leader_steps import Assign
from tutor.widgets.film import Control, Frame
from tutor.widgets.methods.leaders import Leaders
from tutor.widgets.methods.run import MOST_CLUSTERS
from tutor.widgets.player import Player
from tutor.widgets.tasks.leaders import assign_tasks, move_tasks
from tutor.widgets.tasks.task import Task
from tutor.widgets.viewpoint import as_playable

_MOST_IN_MENU = 9


class KMeansFilm(Leaders):
    title, heading, draggable = "k-means", "Units and leaders", True

    def __init__(self, table: TableLike, k: int, start: Any, seed: int | None, variables: object):
        self.table, self.seed = checks.as_numbers(as_playable(table)), seed
        k = checks.as_count(k, "k", most=MOST_CLUSTERS)
        super().__init__(
            run_kmeans(self.table, k, seed=seed, starts=1, start=start).steps, variables
        )
        most = min(_MOST_IN_MENU, len(self.table.drop_duplicates()))
        self.ks = sorted({*range(1, most + 1), k})

    def draw(self, index: int) -> Frame:
        frame = super().draw(index)
        return frame if index else frame._replace(invitation="Drag one to start it elsewhere.")

    def ask(self, index: int) -> list[Task]:
        before, step = self.run[index : index + 2]
        if isinstance(step, Assign):
            return list(assign_tasks(before, step, self.scatter))
        return list(move_tasks(before, step, self.scatter))

    def controls(self) -> list[Control]:
        menu = Control("k", "k", list(map(str, self.ks)), self.ks.index(self.k))
        return [menu, Control("start", "New start"), *super().controls()]

    def respond(self, control: str, value: Any, step: int) -> int:
        if control == "drag":
            self._drag(value["index"], value["to"], self.kept[step])
            return 1
        if control not in ("k", "start"):
            return super().respond(control, value, step)
        if control == "start" and self.seed is not None:
            self.seed += 1
        k = self.ks[value] if control == "k" else self.k
        self.follow(run_kmeans(self.table, k, seed=self.seed, starts=1).steps)
        self.look()
        return 0

    def _drag(self, leader: int, to: list[float], index: int) -> None:
        """Start again from the leaders on show, with one of them moved. They keep their colours."""
        positions = self.run[index].positions.copy()
        area, _ = self.left.axes(self.scatter.x, self.scatter.y, self.scatter.aspect)
        positions[leader] = self.scatter.plane.slide(positions[leader], area.to_data(np.array(to)))
        self.follow(run_kmeans(self.table, self.k, start=positions).history)


def kmeans(
    table: TableLike,
    k: int,
    start: str | TableLike | None = None,
    seed: int | None = 0,
    *,
    variables: object = None,
    your_move: bool = False,
) -> Player:
    """Play one start of k-means, half-step by half-step. Drag a leader, or draw a new start.

    Parameters
    ----------
    start
        As in `tutor.kmeans`: unit names, centres or labels. By default, k units drawn by `seed`.
    variables
        The two variables to show. By default, a table with more shows its principal components.
    your_move
        Ask for each step before showing it.

    Examples
    --------
    >>> from tutor import datasets, widgets
    >>> player = widgets.kmeans(datasets.abcd(), 2, start=["A", "D"])
    >>> player.step = 2
    >>> player.sentence
    'Each leader moves to the mean of its units. VKO is 2.5.'
    """
    film = KMeansFilm(table, k, "random" if start is None else start, seed, variables)
    return Player(film, your_move=your_move)
