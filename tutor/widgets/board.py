"""A step's working. The browser shows its blocks as HTML; a still picture shows them as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tutor._common.printout import Block, Grid, Sentence
from tutor._graphics.lettering import shortened, wrapped
from tutor._graphics.palette import ACCENT, GREY, SKY
from tutor._graphics.scene import SMALL, Areas, Lines, Mark, Texts, boxes, places
from tutor.widgets.panel import Box

# Sizes of type to try, each with the length to which a grid's names are shortened.
_TRIALS = [(15, 60), (14, 60), (13, 60), (12, 60), (11, 40), *((10, n) for n in range(40, 5, -1))]
# A line's height and a fixed-width letter's width, for type of size 1.
_PITCH, _LETTER = 1.34, 0.602


class Board(NamedTuple):
    """Blocks in a box of the page. A board glides to the one with its key in the next frame."""

    key: str
    box: Box
    blocks: Sequence[Block]

    def marks(self) -> Iterator[Mark]:
        """The blocks in the largest type that fits. What fits in none is cut off."""
        width, height = self.box.size
        for size, longest in _TRIALS:
            rows, columns = int(height / _PITCH / size), int(width / _LETTER / size)
            blocks = [_brief(block, longest) for block in self.blocks]
            written = [_lines(block, size, width) for block in blocks]
            narrow = all(block.edges[-1] <= columns for block in blocks if isinstance(block, Grid))
            if narrow and sum(map(len, written)) <= rows:
                break
        corner = np.array([self.box.left, self.box.top])
        for block, lines in zip(blocks, written, strict=True):
            # The last line of a computation holds its result.
            shown = lines if len(lines) <= rows else [*lines[: rows - 2], "…", lines[-1]][:rows]
            for mark in _marks(block, shown, size, columns):
                yield replace(mark, xy=corner + mark.xy * (_LETTER * size, -_PITCH * size))
            corner, rows = corner - (0, len(shown) * _PITCH * size), rows - len(shown)


def _brief(block: Block, longest: int) -> Block:
    if not isinstance(block, Grid):
        return block
    rows, columns = ([shortened(n, longest) for n in each] for each in (block.rows, block.columns))
    return replace(block, rows=rows, columns=columns)


def _lines(block: Block, size: float, width: float) -> list[str]:
    if isinstance(block, Grid):
        return [line[2:] for line in replace(block, marked=(), marked_rows=()).text().split("\n")]
    if isinstance(block, Sentence):
        return wrapped(block.words, min(size, SMALL), width / 1.12)
    return [part for line in block.lines for part in wrapped(line, size, width, "    ")]


def _marks(block: Block, lines: list[str], size: float, columns: int) -> Iterator[Mark]:
    """Marks whose places count letters to the right and lines down."""
    at = places(0, np.arange(len(lines)) + 0.5)
    if not isinstance(block, Grid):
        bold = isinstance(block, Sentence)
        yield Texts(
            "", at, words=lines, size=min(size, SMALL) if bold else size, align="left", bold=bold
        )
        return
    edges = np.minimum(block.edges, columns)
    for row in block.marked_rows:
        yield Areas("", boxes(0, edges[-1], row + 1, row + 2), SKY, opacity=0.28)
    for row, column in block.marked:
        yield Areas(
            "", boxes(edges[column], edges[column + 1], row + 1, row + 2), ACCENT, opacity=0.45
        )
    yield Lines("", places([0, edges[-1]], 1)[None], GREY, width=1)
    cut = [line if len(line) <= columns else f"{line[: columns - 1]}…" for line in lines]
    yield Texts("", at, words=cut, size=size, align="left", fixed_width=True)
