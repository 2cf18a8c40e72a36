"""The blackboard: results describe themselves as blocks, which print as text or as HTML."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from typing import TypeAlias

import pandas as pd

from tutor._common.notation import NAME_WIDTH, number

_MARK = "background:rgba(240,180,0,.35);font-weight:700;"
_ROW_MARK = "background:rgba(86,180,233,.25);"
_CELL = "padding:.15em .6em;text-align:right;"
_RULE = "border-bottom:1px solid rgba(128,128,128,.6);"


def as_html(text: object) -> str:
    """Escape text so that neither the browser nor MathJax reads it as markup."""
    # MathJax looks for its delimiters within one run of text, so a span of their own hides them.
    return escape(str(text)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


@dataclass(frozen=True)
class Sentence:
    """A line of prose."""

    words: str
    strong: bool = False

    def text(self) -> str:
        return self.words

    def html(self) -> str:
        weight = "font-weight:700;" if self.strong else ""
        return f'<div style="margin:.45em 0;{weight}">{as_html(self.words)}</div>'


@dataclass(frozen=True)
class Arithmetic:
    """Lines of computation with their numbers."""

    lines: Sequence[str]

    def text(self) -> str:
        return "\n".join(f"  {line}" for line in self.lines)

    def html(self) -> str:
        style = "padding-left:2em;text-indent:-2em"
        lines = "".join(f'<div style="{style}">{as_html(line)}</div>' for line in self.lines)
        return f'<div style="margin:.3em 1em;font-family:monospace;line-height:1.6">{lines}</div>'


@dataclass(frozen=True)
class Grid:
    """A table of written cells. `marked` cells get a star in text; `marked_rows` get an arrow."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[str]]
    marked: Collection[tuple[int, int]] = ()
    marked_rows: Collection[int] = ()
    corner: str = ""

    @classmethod
    def of(cls, frame: pd.DataFrame, marked_rows: Collection[int] = (), most: int = 20) -> "Grid":
        """The first `most` rows of a DataFrame, with its numbers written out."""
        shown = frame.iloc[:most, :most]
        rows, columns = list(map(str, shown.index)), list(map(str, shown.columns))
        cells = [
            [number(cell) if isinstance(cell, float) else str(cell) for cell in row]
            for row in shown.astype(object).to_numpy()
        ]
        if frame.shape[1] > most:
            columns, cells = [*columns, "…"], [[*row, "…"] for row in cells]
        if len(frame) > most:
            rows, cells = [*rows, f"… {len(frame) - most} more"], [*cells, [""] * len(columns)]
        return cls(rows, columns, cells, (), marked_rows, str(frame.index.name or ""))

    @property
    def marked_columns(self) -> Collection[int]:
        """In a triangle, a marked row continues upwards as a column."""
        return self.marked_rows if self.rows == self.columns else ()

    def _starred(self) -> tuple[list[list[str]], list[int]]:
        """The lines of the text, cell by cell, and the widths of its columns."""
        lines = [[self.corner, *(f"{name} " for name in self.columns)]]
        for i, (name, row) in enumerate(zip(self.rows, self.cells, strict=True)):
            starred = (cell + ("*" if (i, j) in self.marked else " ") for j, cell in enumerate(row))
            lines.append([name, *starred])
        return lines, [max(map(len, column)) for column in zip(*lines, strict=True)]

    @property
    def edges(self) -> list[int]:
        """Where each column of the text ends, in letters from the start of the row names."""
        return [end + gaps for gaps, end in enumerate(accumulate(self._starred()[1]))]

    def text(self) -> str:
        lines, widths = self._starred()
        return "\n".join(
            (
                ("> " if i - 1 in self.marked_rows else "  ")
                + " ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])])
            ).rstrip()
            for i, line in enumerate(lines)
        )

    def _cell(self, i: int, j: int, words: str) -> str:
        """One cell as HTML. The headings are in row and column −1."""
        tag, style = "td" if min(i, j) >= 0 else "th", _CELL + _RULE if i < 0 else _CELL
        if len(words) <= NAME_WIDTH:  # Only a list or a sentence may wrap.
            style += "white-space:nowrap;"
        if (i, j) in self.marked:
            style += _MARK
        elif i in self.marked_rows or (j in self.marked_columns and i < j):
            style += _ROW_MARK
        return f'<{tag} style="{style}">{as_html(words)}</{tag}>'

    def html(self) -> str:
        body = ""
        lines = zip([self.corner, *self.rows], [self.columns, *self.cells], strict=True)
        for i, (name, row) in enumerate(lines, -1):
            cells = "".join(self._cell(i, j, words) for j, words in enumerate([name, *row], -1))
            body += f'<tr style="background:none">{cells}</tr>'
        return (
            '<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:.3em 1em;'
            f'font-size:inherit;table-layout:auto">{body}</table></div>'
        )


Block: TypeAlias = Sentence | Arithmetic | Grid


class Printable(ABC):
    """Anything that can write itself on the blackboard."""

    @abstractmethod
    def blocks(self) -> list[Block]:
        """What to write, from top to bottom."""

    def __repr__(self) -> str:
        return "\n".join(block.text() for block in self.blocks())

    def _repr_html_(self) -> str:
        body = "".join(block.html() for block in self.blocks())
        return f'<div class="tutor-printout">{body}</div>'


@dataclass(frozen=True, repr=False)
class Working(Printable):
    """A value together with the computation that gave it."""

    value: float
    lines: Sequence[Block]

    def blocks(self) -> list[Block]:
        return list(self.lines)
