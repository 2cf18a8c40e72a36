"""What a player plays: frames of marks, each with its words, and the controls that change them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tutor._common.notation import counted
from tutor.widgets.panel import Placed

WIDTH, HEIGHT = 1000, 436
MOST_FRAMES = 60


class Frame(NamedTuple):
    """One picture. `action` names the step that leads to it, and `details` is for screen readers.

    `invitation` follows the sentence only while there is a kernel to take it up.
    """

    marks: list[Placed]
    sentence: str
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


@dataclass(frozen=True)
class Film:
    """The `steps` of a run, and the function that draws the frame for one of them."""

    title: str
    steps: range
    frame: Callable[[int], Frame]
    controls: Sequence[Control] = ()
    height: float = HEIGHT


class Show(ABC):
    """The state behind a player."""

    @abstractmethod
    def film(self) -> Film:
        """The frames for the present state."""

    def respond(self, control: str, value: Any, step: int) -> int:
        """Follow a change of a control, made while `step` was shown. Returns the step to show."""
        return step


def kept_steps(count: int, head: int) -> list[int]:
    """All of `count` steps or, of a long run, the first `head` and as many of the last as fit."""
    return [*range(min(head, count)), *range(max(head, count - MOST_FRAMES + head), count)]


def film_of_run(
    title: str, kept: list[int], frame: Callable[[int], Frame], controls: Sequence[Control]
) -> Film:
    """A film of the kept steps, which counts them as the run does and says where it skips."""

    def numbered(place: int) -> Frame:
        step = kept[place]
        shown = frame(step)._replace(counter=f"{step} / {kept[-1]}")
        if place and (skipped := step - kept[place - 1] - 1):
            sentence = f"({counted(skipped, 'step')} skipped.) {shown.sentence}"
            return shown._replace(sentence=sentence, action="Skip ahead")
        return shown

    return Film(title, range(len(kept)), numbered, controls)
