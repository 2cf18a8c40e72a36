"""What the films of all algorithms share: a scatter of the units, and a limit to their length."""

from abc import abstractmethod
from typing import Any

import pandas as pd

from tutor._common.notation import counted
from tutor._graphics.scenes.units import Scatter
from tutor.widgets.film import HEIGHT, Control, Film, Frame
from tutor.widgets.panel import Box, Panel
from tutor.widgets.viewpoint import Viewpoint

MOST_FRAMES, MOST_CLUSTERS = 60, 30
# The usual page: the scatter on the left, and on the right a curve over this board.
BOARD = Box(604, 0, 1000, 234)


class Run(Film):
    """One run of an algorithm, with the scatter in the `left` panel."""

    boxes = Box(0, 0, 585, HEIGHT), Box(600, 240, 1000, HEIGHT)

    def __init__(self, table: pd.DataFrame, variables: object) -> None:
        self.viewpoint = Viewpoint(table, variables)
        self.look()

    def look(self) -> None:
        """Lay the panels out afresh. Their axes then stay put, even while a leader is dragged."""
        self.scatter = self.new_scatter()
        self.left, self.right = map(Panel, self.boxes)

    def new_scatter(self) -> Scatter:
        return Scatter(self.viewpoint.plane)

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

    def controls(self) -> list[Control]:
        return self.viewpoint.controls()

    def respond(self, control: str, value: Any, step: int) -> int:
        self.viewpoint.choose(control, value)
        self.look()
        return step
