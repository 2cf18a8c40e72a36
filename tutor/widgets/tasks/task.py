"""One thing that the learner is asked to do: to choose an option, or to fill in numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tutor._common.outcomes import Field, Outcome
from tutor._common.printout import Block
from tutor._common.ties import tie_bound
from tutor._common.types import Floats
from tutor._graphics.scene import Scene

# A row and a column in the last grid of a task's blocks.
Cell = tuple[int, int]
# Up to this many units, a learner can work through the whole table by hand.
MOST_BY_HAND = 8
RIGHT = "Right."
_TIE = "Right: this is a tie. The run goes on with the first of the equal choices."


class Option(NamedTuple):
    """A move: a button, which stands in a `cell` if it has one.

    A click on each of its `picks` in the picture chooses it too. If it is wrong, the `sketch` is
    drawn there: lines in data coordinates.
    """

    label: str
    right: bool
    message: str
    picks: Sequence[str] = ()
    sketch: Floats = np.empty((0, 2, 2))
    cell: Cell | None = None


class Blank(NamedTuple):
    """A number to fill in."""

    label: str
    field: Field
    cell: Cell


@dataclass(frozen=True)
class Task:
    """`spots` holds the places of each thing that can be picked.

    If the blanks `are_coordinates`, a click in the picture fills them in.
    """

    prompt: str
    scene: Scene
    blocks: Sequence[Block]
    options: Sequence[Option] = ()
    spots: Mapping[str, Floats] = field(default_factory=dict)
    blanks: Sequence[Blank] = ()
    are_coordinates: bool = False

    @property
    def choice(self) -> Field:
        """The options' outcomes. Two labels may be alike, so an option goes by its place."""
        places = list(map(str, range(len(self.options))))
        outcomes = [
            Outcome(place, option.right, option.message)
            for place, option in zip(places, self.options, strict=True)
        ]
        return Field("choice", places, outcomes=outcomes)


def verdict(
    cost: float, lowest: float, is_taken: bool, objection: str, praise: str = RIGHT
) -> tuple[bool, str]:
    """Whether a move is right, and the answer to it. It may tie with the one that is taken."""
    if cost > tie_bound(lowest):
        return False, objection
    return True, praise if is_taken else _TIE


def by_hand(value: float, scale: float, advice: str, slips: Iterable[tuple[float, str]]) -> Field:
    """A number that is right to two decimals, or to more if its problem's `scale` is small."""
    slack = max(min(0.011, 0.01 * scale), 2e-5 * scale)
    outcomes = [Outcome([(value - slack, value + slack)], True, RIGHT)]
    outcomes += [Outcome([(x - slack, x + slack)], message=f"{why} {advice}") for x, why in slips]
    return Field("number", outcomes=outcomes, fallback=advice)
