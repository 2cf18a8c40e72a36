"""From a column of cells to numbers, truth values or text, with the right decimal mark."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tutor._common.checks import as_list
from tutor._common.errors import InputError
from tutor._common.spelling import SYMBOLS, Kind, kind_of, numbers_in
from tutor._common.types import Bools, Ints
from tutor.io.cells import Cells, Kinds, text_in
from tutor.io.sheets import Sheet

_CERTAIN = {".": Kind.POINT, ",": Kind.COMMA}
_DOUBTFUL = {".": Kind.MAYBE_POINT, ",": Kind.MAYBE_COMMA}
_OTHER = {".": ",", ",": "."}
_USUAL_MARK = {",": ".", ";": ","}
_NO_DIGITS = str.maketrans("", "", "0123456789.,\n")
_TRUE, _FALSE = ["true", "wahr", "prawda"], ["false", "falsch", "fałsz"]
TRUTH = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
# A leading zero marks a code, and so do more digits than a float can hold.
_CODE = re.compile(r"\n(0\d+|\d{17,})\n")
# What offices print in place of a number: N, z, GZ, (D), [x], *, ": c". Not m, t or other units.
NO_DATA = re.compile(r"[(\[]?([A-Z]{1,2}|[a-fn-rux-z])[)\]]?|: ?[a-z]+|[*#•·×]+")
# The kg of 5 kg. Most single letters make a name instead, such as the class 1a.
_UNIT = re.compile(r"(?<=\d)\s*([ghlmstJKVW][23]?|(?:[€$]|[^\W\d])[^\d\s]+[23]?( [^\d\s]+)?)$")


@dataclass(frozen=True, eq=False)
class Column:
    """The cells below one heading, and the rows of the sheet that they stand in."""

    sheet: Sheet
    heading: str | None
    cells: Cells
    kinds: Kinds
    rows: Ints
    position: int = 0
    unit: str = ""

    @cached_property
    def texts(self) -> list[str]:
        return [self.sheet.text(cell) for cell in self.cells]

    @cached_property
    def is_number(self) -> Bools:
        return self.kinds >= Kind.NUMBER

    @cached_property
    def has(self) -> set[int]:
        """The kinds of cell that occur."""
        return set(np.flatnonzero(np.bincount(self.kinds)).tolist())

    def _lines(self, where: Bools) -> str:
        lines = "\n" + "\n".join(self.cells[where].tolist()) + "\n"
        return lines.replace(f"{self.unit}\n", "\n") if self.unit else lines

    @cached_property
    def _numerals(self) -> str:
        """The numbers that are spelled out as text, as all of a text file's are."""
        return self._lines(self.kinds > Kind.NUMBER)

    @cached_property
    def symbols(self) -> set[str]:
        """What stands beside the numbers, such as %, € or kg."""
        return {self.unit, *SYMBOLS.findall(self._numerals.translate(_NO_DIGITS))} - {""}

    @cached_property
    def holds_numbers(self) -> bool:
        words = (self.kinds == Kind.TEXT).sum()
        mostly = not words or self.is_number.sum() > words
        return bool(mostly and len(self.symbols) < 2 and not _CODE.search(self._numerals))

    @cached_property
    def counts_rows(self) -> bool:
        """1, 2, 3, …, even after sorting or after a few rows were deleted, or above a total."""
        cells = self.cells if self.is_number[-1] else self.cells[:-1]
        numerals = (text_in(cell).removesuffix(".") for cell in cells)
        if not 1 < len(cells) == len(set(cells)) or not all(map(str.isdecimal, numerals)):
            return False
        counts = cells.astype(np.float64)
        beyond_chance = len(counts) >= 8
        steps = np.diff(np.sort(counts) if beyond_chance else counts)
        from_one = counts.min() <= 1
        return bool((from_one or beyond_chance) and steps.min() == 1 and np.mean(steps == 1) >= 0.8)

    def interpreted(self, missing: object) -> "Column":
        """With marks for no data taken as gaps, and with a unit that all numbers carry set off."""
        kinds, unit = self.kinds.copy(), ""
        if gaps := {_plain(str(mark)) for mark in as_list(missing)}:
            kinds[[_plain(text) in gaps for text in self.texts]] = Kind.EMPTY
        words = np.flatnonzero(kinds == Kind.TEXT)
        if not self.is_number.any():
            endings = filter(None, map(_UNIT.search, self.cells[words[:5]]))
            unit = next((ending[1] for ending in endings), "")
        if unit:
            bare = [kind_of(word.removesuffix(unit).strip()) for word in self.cells[words]]
            kinds[words] = np.maximum(bare, Kind.TEXT)
            words = np.flatnonzero(kinds == Kind.TEXT)
            if 2 * len(words) >= len(bare) or any(map(_UNIT.search, self.cells[words])):
                return self
        if (numbers := np.count_nonzero(kinds >= Kind.NUMBER)) > 1:
            marks = [i for i in words if NO_DATA.fullmatch(self.cells[i])]
            if numbers >= len(set(self.cells[marks])) + len(words) - len(marks):
                kinds[marks] = Kind.GAP
        return replace(self, kinds=kinds, unit=unit)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that this column's numbers prove."""
        return {mark for mark, kind in _CERTAIN.items() if kind in self.has}

    def values(self, decimal: str | None, marks_in_file: set[str]) -> Cells:
        """Numbers if most cells are; a stray word stays, for the user to see and correct."""
        if not self.holds_numbers:
            return self._words()
        mark = self.decimal_mark(decimal, marks_in_file)
        numbers = np.full(len(self.cells), np.nan)
        stored, odd = self.kinds == Kind.NUMBER, self.kinds == _CERTAIN[_OTHER[mark]]
        usual = self.is_number & ~stored & ~odd
        numbers[stored] = self.cells[stored]
        numbers[usual] = numbers_in(self._lines(usual) if odd.any() else self._numerals, mark)
        numbers[odd] = numbers_in(self._lines(odd), _OTHER[mark])
        if Kind.TEXT in self.has:
            return np.where(self.kinds == Kind.TEXT, np.array(self.texts, object), numbers)
        whole = (np.abs(numbers) < 2**53).all() and (numbers == numbers.round()).all()
        as_typed = whole and mark not in self._numerals
        return numbers.astype(np.int64) if as_typed else numbers

    def _words(self) -> Cells:
        words = pd.Series(self.texts).mask((self.kinds == Kind.EMPTY) | (self.cells == "NA"))
        is_truth = all(word.casefold() in TRUTH for word in words.dropna().unique())
        return (words.str.casefold().map(TRUTH) if is_truth else words).to_numpy()

    def decimal_mark(self, decimal: str | None, marks_in_file: set[str]) -> str:
        """The user's word, else the column's evidence, else the file's, else the separator's."""
        if decimal and _OTHER[decimal] in self.marks:
            raise InputError(
                f"{self.cite(_CERTAIN[_OTHER[decimal]])} cannot be read with decimal='{decimal}'. "
                f"Correct the cell, or pass decimal='{_OTHER[decimal]}'."
            )
        marks = {decimal} if decimal else self.marks or marks_in_file
        doubtful = [mark for mark, kind in _DOUBTFUL.items() if kind in self.has]
        if len(marks) == 1 or not doubtful:
            return max(marks, default=".")
        usual = _USUAL_MARK.get(self.sheet.separator or "")
        if not marks and doubtful == [usual]:
            return doubtful[0]
        mark = next((each for each in doubtful if each != usual), doubtful[0])
        raise InputError(
            f"{self.cite(_DOUBTFUL[mark])} is ambiguous. Pass decimal='{mark}' if its '{mark}' is "
            f"the decimal mark, or decimal='{_OTHER[mark]}' if it separates thousands."
        )

    def cite(self, kind: Kind) -> str:
        """The first cell of a kind, and where it is."""
        i = int(np.argmax(self.kinds == kind))
        cell = f"'{text_in(self.cells[i])}' in row {self.rows[i] + 1}"
        return f"{cell} of '{self.heading}'" if self.heading else cell


def _plain(numeral: str) -> str:
    """The mark -999 also stands for -999,0 and −999.00."""
    return re.sub(r"[.,]0+$", "", numeral).replace(",", ".").replace("−", "-")
