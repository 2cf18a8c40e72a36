"""What a cell of a shared sheet may hold, and the headings that have a meaning."""

import re
from typing import NamedTuple

from tutor.exercises.student_id import as_id
from tutor.io.cells import text_in

Value = str | float | None

# Among the cells that a row shows, the number of the submission that it is about.
FILE_NUMBER = "#file"
# The header is kept as one more row, so that a column of hers outlives an old copy while empty.
HEADER = ""
COMMENT = "comment"
# Marks a row that only the lecturer made, and that she can therefore delete.
BY_HAND = "#by hand"
# In place of a run, for an entry that was typed somewhere else than in the workbook.
ELSEWHERE = -1
_REWRITTEN = re.compile(r"\s|_x[0-9A-Fa-f]{4}_")


class Entry(NamedTuple):
    """What she typed into the copy from run `copy`, while it showed `file`; read in `run`."""

    value: Value = None
    formula: str = ""
    address: str = ""
    copy: int = ELSEWHERE
    run: int = 0
    file: int = 0

    @property
    def text(self) -> str:
        return self.formula or written(self.value)

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    def says_the_same(self, other: "Entry") -> bool:
        """A formula has no value in a workbook until a spreadsheet program has saved it."""
        unknown = bool(self.formula) and None in (self.value, other.value)
        return self.formula == other.formula and (unknown or alike(self.value, other.value))


def written(value: Value) -> str:
    return text_in(float(value) if isinstance(value, int) else value)


def id_in(value: Value) -> str:
    """A cell as a student's ID, without the apostrophe that keeps it text."""
    return as_id(written(value).lstrip("'")[:80])


def alike(a: Value, b: Value) -> bool:
    """Equal, but for the spaces, line ends and escapes that spreadsheet programs rewrite."""
    return a == b or _REWRITTEN.sub("", written(a)) == _REWRITTEN.sub("", written(b))


def as_mark(value: Value) -> float | None:
    """The number in a cell, also if it was kept as text or has a decimal comma."""
    text = written(value).strip()
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d{1,9}([.,]\d+)?", text) else None
