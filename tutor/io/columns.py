"""From a column of cells to numbers, truth values or text, with the right decimal mark."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tutor._common.errors import InputError
from tutor._common.spelling import SYMBOLS, Kind, numbers_in
from tutor._common.types import Bools, Ints
from tutor.io.cells import Cells, Kinds, is_typed, text_in
from tutor.io.sheets import Sheet

_CERTAIN = {".": Kind.POINT, ",": Kind.COMMA}
_DOUBTFUL = {".": Kind.MAYBE_POINT, ",": Kind.MAYBE_COMMA}
_USUAL_MARK = {",": ".", ";": ","}
_NO_DIGITS = str.maketrans("", "", "0123456789.,\n")
_TRUTH = dict.fromkeys(["true", "wahr", "prawda"], True) | dict.fromkeys(
    ["false", "falsch", "fałsz"], False
)
# A leading zero marks a code, and so do more digits than a float can hold.
_CODE = re.compile(r"\n(0\d+|\d{17,})\n")
_ROW_NUMBER_HEADING = re.compile(
    r"|#|id|row|index|unnamed: 0|nr\.? \w+|\w+[ _-](nr\.?|id)"
    r"|((zap|lfd)\. ?|zaporedna |laufende )?(number|numer|nummer|številka|(no|nr|št|l\.?p)\.?)",
    re.IGNORECASE,
)
_NAME_HEADING = re.compile(
    r"(.*[ _.])?(id|code|koda|šifra|kod)|id[ _].*|unit|enota|name|ime|student", re.IGNORECASE
)


@dataclass(frozen=True)
class Column:
    """The cells below one heading, and the rows of the sheet that they stand in."""

    sheet: Sheet
    heading: str | None
    cells: Cells
    kinds: Kinds
    rows: Ints

    @cached_property
    def texts(self) -> list[str]:
        return [self.sheet.text(cell) for cell in self.cells]

    @cached_property
    def is_number(self) -> Bools:
        return self.kinds >= Kind.NUMBER

    @cached_property
    def _is_numeral(self) -> Bools:
        """A number spelled out as text, as all of a text file's are."""
        return self.is_number if self.sheet.separator else self.is_number & is_typed(self.cells)

    @cached_property
    def _typed_numbers(self) -> str:
        return "\n" + "\n".join(self.cells[self._is_numeral].tolist()) + "\n"

    @cached_property
    def symbols(self) -> set[str]:
        """The signs, such as % or €, that stand beside the numbers."""
        return set(SYMBOLS.findall(self._typed_numbers.translate(_NO_DIGITS)))

    @cached_property
    def holds_numbers(self) -> bool:
        words = (self.kinds == Kind.TEXT).sum()
        mostly = not words or self.is_number.sum() > words
        return bool(mostly and len(self.symbols) < 2 and not _CODE.search(self._typed_numbers))

    def holds_names(self) -> bool:
        """Whether this column, if it comes first, names the units."""
        if self.heading == "":
            return True
        headed = self.heading and (
            _NAME_HEADING.fullmatch(self.heading) or _ROW_NUMBER_HEADING.fullmatch(self.heading)
        )
        if headed or not self.holds_numbers:
            truths = all(text.casefold() in _TRUTH for text in self.texts)
            return len(set(self.texts)) > 0.6 * len(self.texts) and not truths
        return self._counts_rows()

    def holds_distinct_words(self) -> bool:
        """Whether every unit has its own text here. Only a total, last, may have none."""
        if self.holds_numbers or not self.holds_names():
            return False
        return len(set(self.texts)) == len(self.texts) and all(self.texts[:-1])

    def holds_row_numbers(self) -> bool:
        """Whether this column, wherever it stands, only numbers the rows."""
        return bool(_ROW_NUMBER_HEADING.fullmatch(self.heading or "")) and self._counts_rows()

    def _counts_rows(self) -> bool:
        """1, 2, 3, …, even after sorting or after a few rows were deleted, or above a total."""
        cells = self.cells if self.is_number[-1] else self.cells[:-1]
        if len(cells) < 2 or not all(text_in(c).removesuffix(".").isdecimal() for c in cells):
            return False
        counts = cells.astype(np.float64)
        beyond_chance = len(counts) >= 8
        steps = np.diff(np.sort(counts) if beyond_chance else counts)
        from_one = counts.min() <= 1
        return bool((from_one or beyond_chance) and steps.min() == 1 and np.mean(steps == 1) >= 0.8)

    def marks(self) -> set[str]:
        """The decimal marks that this column's numbers prove."""
        return {mark for mark, kind in _CERTAIN.items() if kind in self.kinds}

    def values(self, decimal: str | None, marks_in_file: set[str]) -> pd.Series:
        """Numbers if most cells are; a stray word stays, for the user to see and correct."""
        if not self.holds_numbers:
            return self._words()
        mark = self.decimal_mark(decimal, marks_in_file)
        numbers = np.full(len(self.cells), np.nan)
        stored = self.is_number & ~self._is_numeral
        numbers[stored] = self.cells[stored]
        other = "," if mark == "." else "."
        if (odd := self.kinds == _CERTAIN[other]).any():
            for each, where in (mark, self._is_numeral & ~odd), (other, odd):
                numbers[where] = numbers_in("\n".join(self.cells[where]), each)
        else:
            numbers[self._is_numeral] = numbers_in(self._typed_numbers, mark)
        if Kind.TEXT in self.kinds:
            return pd.Series(numbers, dtype=object).mask(self.kinds == Kind.TEXT, self._words())
        whole = (np.abs(numbers) < 2**53).all() and (numbers == numbers.round()).all()
        as_typed = whole and mark not in self._typed_numbers
        return pd.Series(numbers.astype(np.int64) if as_typed else numbers)

    def _words(self) -> pd.Series:
        missing = (self.kinds == Kind.EMPTY) | (self.cells == "NA")
        words = pd.Series(self.texts).mask(missing)
        if all(word.casefold() in _TRUTH for word in words.dropna().unique()):
            return words.str.casefold().map(_TRUTH)
        return words

    def decimal_mark(self, decimal: str | None, marks_in_file: set[str]) -> str:
        """The user's word, else the column's evidence, else the file's, else the separator's."""
        if decimal:
            if contrary := self.marks() - {decimal}:
                mark = contrary.pop()
                raise InputError(
                    f"{self.cite(_CERTAIN[mark])} cannot be read with decimal='{decimal}'. "
                    f"Correct the cell, or pass decimal='{mark}'."
                )
            return decimal
        marks = self.marks() or marks_in_file
        doubtful = [mark for mark, kind in _DOUBTFUL.items() if kind in self.kinds]
        if len(marks) == 1 or not doubtful:
            return max(marks, default=".")
        usual = _USUAL_MARK.get(self.sheet.separator or "")
        if not marks and doubtful == [usual]:
            return doubtful[0]
        mark = next((each for each in doubtful if each != usual), doubtful[0])
        other = "," if mark == "." else "."
        raise InputError(
            f"{self.cite(_DOUBTFUL[mark])} is ambiguous. Pass decimal='{mark}' if its '{mark}' is "
            f"the decimal mark, or decimal='{other}' if it separates thousands."
        )

    def cite(self, kind: Kind) -> str:
        """The first cell of a kind, and where it is."""
        i = int(np.argmax(self.kinds == kind))
        where = f" of '{self.heading}'" if self.heading else ""
        return f"'{text_in(self.cells[i])}' in row {self.rows[i] + 1}{where}"


def position_of_names(columns: list[Column]) -> int | None:
    """The first column if it names the units; else, or after row numbers, a column of names."""
    if len(columns) < 2:
        return None
    first, second = columns[:2]
    if first.holds_names():
        return int(len(columns) > 2 and first.holds_row_numbers() and second.holds_distinct_words())
    words = [j for j, column in enumerate(columns) if not column.holds_numbers]
    return words[0] if len(words) == 1 and columns[words[0]].holds_distinct_words() else None
