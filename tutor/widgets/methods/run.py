"""What the films of all algorithms share: a scatter of the units, and a limit to their length."""

from abc import abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from tutor._common.notation import counted
from tutor._common.types import Ints
from tutor._graphics.scenes.units import MOST_NAMED, Scatter
from tutor.widgets.film import LEFT, RIGHT, Control, Film, Frame
from tutor.widgets.panel import Panel
from tutor.widgets.tasks.task import Task
from tutor.widgets.viewpoint import Viewpoint

MOST_FRAMES, MOST_CLUSTERS = 60, 30
_MOST_PLAYABLE, _MOST_AT_ONCE = 12, 6
# The usual page: the scatter on the left, and on the right a curve over this board.
BOARD = RIGHT._replace(top=205)


class Run(Film):
    """One run of an algorithm, with the scatter in the `left` panel."""

    heading: str
    boxes = LEFT, RIGHT._replace(bottom=210)

    def __init__(self, table: pd.DataFrame, variables: object) -> None:
        self.viewpoint = Viewpoint(table, variables)
        self.playable = len(table) <= _MOST_PLAYABLE
        self.look()

    def look(self) -> None:
        """Lay the panels out afresh. Their axes then stay put, even while a leader is dragged."""
        self.scatter = self.new_scatter()
        self.left, self.right = map(Panel, self.boxes)

    def new_scatter(self) -> Scatter:
        return Scatter(self.viewpoint.plane)

    def worth_naming(self, rows: Ints) -> Ints:
        """A few of the units that a step concerns or, if there are none, the outlying ones."""
        xy = self.scatter.xy
        if len(xy) > MOST_NAMED:
            return rows[:0]
        outlying = np.argsort(-np.hypot(*(xy - xy.mean(axis=0)).T), kind="stable")
        return (rows if len(rows) else outlying)[:_MOST_AT_ONCE]

    def keep(self, count: int, head: int = 40) -> None:
        """Show `count` steps or, of a long run, the first `head` and as many of the last as fit."""
        self.kept = [*range(min(head, count)), *range(max(head, count - MOST_FRAMES + head), count)]
        self.steps = range(len(self.kept))

    @abstractmethod
    def draw(self, index: int) -> Frame:
        """The frame for a step as the run counts them, skipped ones included."""

    def frame(self, step: int) -> Frame:
        index = self.kept[step]
        frame = self.draw(index)._replace(counter=f"{index} / {self.kept[-1]}")
        if step and (skipped := index - self.kept[step - 1] - 1):
            sentence = f"({counted(skipped, 'step')} skipped.) {frame.sentence}"
            return frame._replace(sentence=sentence, action="Skip ahead")
        return frame

    @abstractmethod
    def ask(self, index: int) -> list[Task]:
        """The tasks that lead from a step, as the run counts them, to the next."""

    def tasks(self, step: int) -> list[Task]:
        index = self.kept[step]
        return self.ask(index) if index + 1 in self.kept else []

    def controls(self) -> list[Control]:
        return self.viewpoint.controls()

    def respond(self, control: str, value: Any, step: int) -> int:
        self.viewpoint.choose(control, value)
        self.look()
        return step
