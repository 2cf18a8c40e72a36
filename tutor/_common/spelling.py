"""Whether a piece of text is a number, and in which country's spelling."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import repeat

import numpy as np

from tutor._common.types import Floats


class Kind(IntEnum):
    """Every kind from NUMBER on is a number; the later ones tell how it is spelled."""

    EMPTY = 0
    GAP = 1  # -, NA
    TEXT = 2
    NUMBER = 3  # A workbook's, which has no spelling.
    WHOLE = 4  # 1250
    POINT = 5  # 1.25
    COMMA = 6  # 1,25
    MAYBE_POINT = 7  # 1.250
    MAYBE_COMMA = 8  # 1,250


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
        return Kind.MAYBE_POINT if "." in text else Kind.MAYBE_COMMA if "," in text else Kind.WHOLE
    if point or comma:
        return Kind.POINT if point else Kind.COMMA
    return Kind.GAP if _GAP.fullmatch(text) else Kind.TEXT


def numbers_in(lines: str, decimal: str) -> Floats:
    """The numbers with this decimal mark, one on each line: cleaning them all at once is fast."""
    text = lines.replace("," if decimal == "." else ".", "").replace(",", ".")
    if not _PLAIN.fullmatch(text):
        text = _DECORATION.sub("", text).replace("−", "-").replace("–", "-")
    return np.fromiter(map(float, text.split()), np.float64)


def kinds_of_texts(texts: Iterable[str]) -> Iterator[Kind]:
    """`kind_of` for many, with no Python call for each."""
    return map(_kind_of_shape, map(bytes.translate, map(str.encode, texts), repeat(_SAME_DIGIT)))
