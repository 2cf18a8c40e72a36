"""Write a step's working on a player's page, in the largest letters that fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tutor._common.printout import Block, Grid, Sentence
from tutor._graphics.lettering import shortened, width_of, wrapped
from tutor._graphics.palette import ACCENT, GREY, SKY
from tutor._graphics.scene import SMALL, Areas, Lines, Mark, Texts, boxes, places
from tutor.widgets.panel import Box, Placed


class Hand(NamedTuple):
    """A size of letters, and the length to which names are shortened."""

    size: float
    longest: int

    @property
    def pitch(self) -> float:
        return 1.34 * self.size


_HANDS = [Hand(15.5, 28), Hand(14, 28), Hand(13, 22), Hand(12, 15), Hand(11, 11), Hand(10, 8)]


@dataclass
class _Prose:
    lines: list[str]
    hand: Hand
    bold: bool
    width: float = 0

    def __len__(self) -> int:
        return len(self.lines)

    def marks(self, left: float, top: float, most: int) -> list[Mark]:
        lines = self.lines
        if len(lines) > most:  # The last line of a computation holds its result.
            lines = [*lines[: max(most - 2, 0)], "…", lines[-1]][:most]
        at = places(left, top - self.hand.pitch * (np.arange(len(lines)) + 0.5))
        return [Texts("lines", at, words=lines, size=self.hand.size, align="left", bold=self.bold)]


class _Table:
    def __init__(self, grid: Grid, hand: Hand, room: float) -> None:
        def brief(name: str) -> str:
            return " + ".join(shortened(part, hand.longest) for part in name.split(" + "))

        self.grid, self.hand, self.room = grid, hand, room
        self.names = [grid.corner, *map(brief, grid.rows)]
        self.columns = [
            [brief(name), *(row[j] for row in grid.cells)] for j, name in enumerate(grid.columns)
        ]
        widths = [
            max(width_of(word, hand.size) for word in column) + 0.7 * hand.size
            for column in (self.names, *self.columns)
        ]
        self.width = sum(widths)
        air = np.clip((room - self.width) / len(widths) - 0.01, 0, hand.size)
        self.edges = np.cumsum(widths + air)

    def __len__(self) -> int:
        return len(self.names)

    def marks(self, left: float, top: float, most: int) -> list[Mark]:
        (size, _), pitch, rows = self.hand, self.hand.pitch, min(most, len(self))
        columns = self.columns
        if self.width > self.room:
            columns = [
                *columns[: np.count_nonzero(self.edges[1:] < self.room - size)],
                ["…"] * rows,
            ]
        edges = left + np.minimum(self.edges[: len(columns) + 1], self.room)
        tops = top - pitch * np.arange(rows + 1)
        middles = tops[:-1] - pitch / 2
        cells = places(edges[1:, None] - 0.3 * size, middles).reshape(-1, 2)
        words = [word for column in columns for word in column[:rows]]
        seen = [(i + 1, j) for i, j in self.grid.marked if i + 1 < rows and j < len(columns)]
        i, j = np.array(seen, dtype=np.intp).reshape(-1, 2).T
        new = np.array([row + 1 for row in self.grid.marked_rows if row + 1 < rows], dtype=np.intp)
        tinted = boxes(left - 3, edges[-1], tops[new + 1], tops[new])
        if self.grid.rows == self.grid.columns and self.width <= self.room:
            # In a triangle, a row continues upwards as a column.
            tinted = np.vstack([tinted, boxes(edges[new - 1], edges[new], tops[new], top)])
        return [
            Areas("new", tinted, SKY, opacity=0.28),
            Areas(
                "marked", boxes(edges[j], edges[j + 1], tops[i + 1], tops[i]), ACCENT, opacity=0.45
            ),
            Lines("rule", places([left - 3, edges[-1]], tops[1])[None], GREY, width=1),
            Texts("names", places(left, middles), words=self.names[:rows], size=size, align="left"),
            Texts("cells", cells, words=words, size=size, align="right"),
        ]


def _written(block: Block, hand: Hand, room: float) -> _Prose | _Table:
    if isinstance(block, Grid):
        return _Table(block, hand, room)
    if isinstance(block, Sentence):
        small = hand._replace(size=min(hand.size, SMALL))
        return _Prose(wrapped(block.words, small.size, room / 1.12), small, bold=True)
    lines = [part for line in block.lines for part in wrapped(line, hand.size, room, "    ")]
    return _Prose(lines, hand, bold=False)


def write(key: str, blocks: Sequence[Block], box: Box) -> list[Placed]:
    """Blocks from the top of a box down. What does not fit in the smallest hand is left out."""
    width, height = box.size
    for hand in _HANDS:
        parts = [_written(block, hand, width) for block in blocks]
        needed = sum(len(part) * part.hand.pitch + 2 for part in parts)
        if needed <= height and all(part.width <= width for part in parts):
            break
    placed, top = [], box.top
    for place, part in enumerate(parts):
        if (most := int((top - box.bottom) // part.hand.pitch)) > 0:
            marks = [mark for mark in part.marks(box.left, top, most) if len(mark.xy)]
            placed += [Placed(replace(mark, key=f"{key} {place} {mark.key}")) for mark in marks]
        top -= len(part) * part.hand.pitch + 2
    return placed
