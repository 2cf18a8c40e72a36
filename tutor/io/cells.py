"""What one cell of a file holds: nothing, text, or a number in some country's spelling."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tutor._common.spelling import Kind, kind_of, kinds_of_texts

# A workbook's numbers arrive as floats; None pads a line that has fewer cells than the others.
Cell: TypeAlias = str | float | None
Cells: TypeAlias = NDArray[Any]
Kinds: TypeAlias = NDArray[np.int8]

_YEAR = re.compile(r"(18|19|20)\d\d")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def kinds_of(cells: Cells) -> Kinds:
    """The kind of every cell."""
    typed = np.fromiter(map(isinstance, cells.flat, repeat(str)), bool).reshape(cells.shape)
    kinds = np.empty(cells.shape, np.int8)
    kinds[~typed] = np.where(np.equal(cells[~typed], np.array(None)), Kind.EMPTY, Kind.NUMBER)
    kinds[typed] = np.fromiter(kinds_of_texts(cells[typed]), np.int8)
    return kinds


def text_in(cell: Cell) -> str:
    """A cell as it was typed: a workbook's 7.0 was a 7."""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else cell or ""


def are_years(cells: Iterable[Cell]) -> bool:
    """Whether every one of the cells could be a year."""
    return all(_YEAR.fullmatch(text_in(cell)) for cell in cells)


def _needs_apostrophe(text: str) -> bool:
    bare = text.lstrip("'")
    passes_for_number = kind_of(bare) >= Kind.NUMBER and not bare.isdecimal()
    return bare.lstrip(" ").startswith(_FORMULA_STARTS) or passes_for_number or bare == "NA"


def with_apostrophe(text: str) -> str:
    """Mark text that a spreadsheet would run as a formula, or that would not come back as text."""
    return f"'{text}" if _needs_apostrophe(text) else text


def without_apostrophe(text: str) -> str:
    """Undo `with_apostrophe`; the name 's-Hertogenbosch keeps its own."""
    return text[1:] if text.startswith("'") and _needs_apostrophe(text) else text
