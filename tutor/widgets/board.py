"""A step's working. The browser shows its blocks as HTML; a still picture shows them as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from tutor._common.printout import Block, Grid, Sentence
from tutor._graphics.lettering import shortened
from tutor._graphics.marks import SMALL, Areas, Lines, Mark, Texts, boxes, places
from tutor._graphics.palette import ACCENT, GREY, SKY
from tutor.widgets.panel import Box

# Sizes of type to try, each with the length to which a grid's names are shortened.
# At these sizes a letter is a whole number of pixels wide, so the tints stay on their cells.
_TRIALS = [(11.96, 60), (10.63, 60), (9.3, 60), (7.97, 60), (7.97, 20)]
# A line's height and a fixed-width letter's width, for type of size 1.
_PITCH, _LETTER = 1.34, 0.602


class Board(NamedTuple):
    """Blocks in a box of the page. A board glides to the one with its key in the next frame."""

    key: str
    box: Box
    blocks: Sequence[Block]

    def marks(self) -> Iterator[Mark]:
        """The blocks' text in the largest type that fits. What fits in none is cut off."""
        for size, longest in _TRIALS:
            columns, rows = map(int, self.box.size / (_LETTER * size, _PITCH * size))
            blocks = [_brief(block, longest) for block in self.blocks]
            written = [_lines(block, columns) for block in blocks]
            every_line = [line for lines in written for line in lines]
            if len(every_line) <= rows and max(map(len, every_line)) <= columns:
                break
        corner = np.array([self.box.left, self.box.top])
        for block, lines in zip(blocks, written, strict=True):
            # The last line of a computation holds its result.
            shown = lines if len(lines) <= rows else [*lines[: rows - 2], "…", lines[-1]][:rows]
            words = [line if len(line) <= columns else f"{line[: columns - 1]}…" for line in shown]
            at = places(0, np.arange(len(words)) + 0.5)
            text = Texts("", at, words=words, size=size, align="left", fixed_width=True)
            if isinstance(block, Sentence):
                text = replace(text, size=min(size, SMALL), bold=True, fixed_width=False)
            for mark in [*(_ruling(block, columns) if isinstance(block, Grid) else ()), text]:
                yield replace(mark, xy=corner + mark.xy * (_LETTER * size, -_PITCH * size))
            corner, rows = corner - (0, len(words) * _PITCH * size), rows - len(words)


def _brief(block: Block, longest: int) -> Block:
    if not isinstance(block, Grid):
        return block
    rows, columns = ([shortened(n, longest) for n in each] for each in (block.rows, block.columns))
    cells = [[cell.rjust(3) for cell in row] for row in block.cells]
    return replace(block, rows=rows, columns=columns, cells=cells)


def _lines(block: Block, columns: int) -> list[str]:
    if isinstance(block, Grid):
        return [line[2:] for line in replace(block, marked=()).text().split("\n")]
    lines = block.text().split("\n")
    return [part for line in lines for part in wrap(line.strip(), columns, subsequent_indent="  ")]


def _ruling(grid: Grid, columns: int) -> Iterator[Mark]:
    """Tints in place of the text's stars and arrows. Places count letters across and lines down."""
    edges = np.minimum(grid.edges, columns)
    for i in grid.marked_rows:
        yield Areas("", boxes(0, edges[-1], i + 1, i + 2), SKY, opacity=0.28)
    for j in grid.marked_columns:
        yield Areas("", boxes(edges[j], edges[j + 1], 0, j + 1), SKY, opacity=0.28)
    for i, j in grid.marked:
        yield Areas("", boxes(edges[j], edges[j + 1], i + 1, i + 2), ACCENT, opacity=0.45)
    yield Lines("", places([0, edges[-1]], 1)[None], GREY, width=1)
