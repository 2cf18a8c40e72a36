"""What one cell of a file holds: nothing, text, or a number in some country's spelling."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tutor.tables.types import Bools, Floats

# A workbook's numbers arrive as floats; None pads a line that has fewer cells than the others.
Cell: TypeAlias = str | float | None
Cells: TypeAlias = NDArray[Any]
Kinds: TypeAlias = NDArray[np.int8]


class Kind(IntEnum):
    """Every kind from NUMBER on is a number; the later ones tell how it is spelled."""

    EMPTY = 0
    GAP = 1  # -, NA
    TEXT = 2
    NUMBER = 3  # 1250
    POINT = 4  # 1.25
    COMMA = 5  # 1,25
    MAYBE_POINT = 6  # 1.250
    MAYBE_COMMA = 7  # 1,250


_GAP = re.compile(
    r"[-–—−.…:?/]+|(?-i:NA)|n[./]a\.?|nan|null|<na>"
    r"|b\.d\.|k\. ?a\.|n\.[pv]\."  # "No data" in Polish, German and Slovene.
    r"|#(n/[adv]|nv|[\w/]+[!?])",  # Excel's errors.
    re.IGNORECASE,
)
_SYMBOL = r"(?:[%‰€$£]|zł|EUR|PLN|°[CF]?)"
SYMBOLS = re.compile(_SYMBOL)
_SPACING = " \u00a0\u2009\u202f'’"
_DECORATION = re.compile(rf"{_SYMBOL}|[{_SPACING}]")
_PLAIN = re.compile(r"[-0-9.\n]*")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SAME_DIGIT = bytes.maketrans(b"23456789", b"11111111")


def _numeral(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACING}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]+)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    signed, space = rf"[-+−–]?{_SYMBOL}?(?:{digits}|[iI]nf)", f"[{_SPACING}]*"
    return re.compile(rf"(?:{_SYMBOL}{space})?{signed}(?:{space}{_SYMBOL})?")


_WITH_POINT, _WITH_COMMA = _numeral(".", ","), _numeral(",", ".")


def kind_of(text: str) -> Kind:
    """What the text could be, judged by itself."""
    # Cells that differ only in their digits are of one kind, so a big file has few to judge.
    return _kind_of_shape(text.encode().translate(_SAME_DIGIT))


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: bytes) -> Kind:
    text = shape.decode()
    if not text:
        return Kind.EMPTY
    point, comma = _WITH_POINT.fullmatch(text), _WITH_COMMA.fullmatch(text)
    if point and comma:
        return Kind.MAYBE_POINT if "." in text else Kind.MAYBE_COMMA if "," in text else Kind.NUMBER
    if point or comma:
        return Kind.POINT if point else Kind.COMMA
    return Kind.GAP if _GAP.fullmatch(text) else Kind.TEXT


def is_typed(cells: Cells) -> Bools:
    """Which cells are strings, as all of a text file's are."""
    return np.fromiter(map(isinstance, cells.flat, repeat(str)), bool).reshape(cells.shape)


def kinds_of(cells: Cells) -> Kinds:
    """The kind of every cell."""
    typed = is_typed(cells)
    kinds = np.full(cells.shape, Kind.NUMBER, np.int8)
    kinds[np.equal(cells, np.array(None))] = Kind.EMPTY
    shapes = map(bytes.translate, map(str.encode, cells[typed]), repeat(_SAME_DIGIT))
    kinds[typed] = np.fromiter(map(_kind_of_shape, shapes), np.int8)
    return kinds


def numbers_in(lines: str, decimal: str) -> Floats:
    """The numbers with this decimal mark, one on each line: cleaning them all at once is fast."""
    text = lines.replace("," if decimal == "." else ".", "").replace(",", ".")
    if not _PLAIN.fullmatch(text):
        text = _DECORATION.sub("", text).replace("−", "-").replace("–", "-")
    return np.fromiter(map(float, text.split()), np.float64)


def text_in(cell: Cell) -> str:
    """A cell as it was typed: a workbook's 7.0 was a 7."""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else cell or ""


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
