"""What a player plays: frames of pictures and working, and the controls that change them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from tutor.widgets.board import Board
from tutor.widgets.panel import Box, Picture
from tutor.widgets.tasks.task import Task

# A picture is at most half the page wide, so that its type is still readable alone on a phone.
WIDTH, HEIGHT = 800, 356
LEFT, RIGHT = Box(0, 0, 395, HEIGHT), Box(405, 0, WIDTH, HEIGHT)


class Frame(NamedTuple):
    """One step on show. `action` names the step that leads to it.

    `details` is for screen readers. `invitation` follows the sentence while there is a kernel.
    """

    sentence: str
    pictures: Sequence[Picture] = ()
    boards: Sequence[Board] = ()
    action: str = ""
    counter: str = ""
    details: str = ""
    invitation: str = ""


class Control(NamedTuple):
    """A menu of `options` with the `chosen` one's place, or a button if there are none."""

    name: str
    label: str
    options: Sequence[str] = ()
    chosen: int = 0


class Film(ABC):
    """A frame for each of the `steps`, drawn when it is asked for."""

    title: str
    steps: range
    height = HEIGHT
    # Whether it is small enough to offer "your move" unasked.
    playable = False

    @abstractmethod
    def frame(self, step: int) -> Frame:
        """What is on show at a step."""

    def tasks(self, step: int) -> list[Task]:
        """What "your move" asks at a step, before it shows the next."""
        return []

    def controls(self) -> list[Control]:
        """What the reader can change, given a kernel."""
        return []

    def respond(self, control: str, value: Any, step: int) -> int:
        """Follow a change of a control, made while `step` was shown. Returns the step to show."""
        return step
