"""Where the table lies among a sheet's titles and footnotes, and which row is its header."""

import re
from dataclasses import dataclass

import numpy as np

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.spelling import Kind
from tutor._common.types import Ints
from tutor.io.cells import Cells, Kinds, text_in
from tutor.io.sheets import Sheet

# A footnote mark, a rule, a label with a colon, a sentence, or the word for a source.
_NOTE = re.compile(
    r"[*#(©¹²³]|\w\)|\W+$|.*:|(\S+\s+){4}|(vir|source|quelle|źródło)\b", re.IGNORECASE
)
_YEAR = re.compile(r"(18|19|20)\d\d")
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True)
class Layout:
    """Positions in the sheet. `headings` has one name for each of `columns`, or is None."""

    rows: Ints
    columns: Ints
    headings: list[str] | None
    skipped: dict[str, list[str]]


def find_layout(sheet: Sheet, kinds: Kinds, header: int | bool | None) -> Layout:
    """`header` is a row number from 1, False for none, True for some, or None to find out."""
    survey = Survey(sheet, kinds)
    used = survey.used
    if header is None or isinstance(header, bool):
        top = None if header is False else survey.find_header(insist=bool(header))
    else:
        top = checks.as_count(header, "header", most=len(kinds)) - 1
        if top not in used:
            raise InputError(f"Row {header} is empty, so it is not the header. Rows count from 1.")
    if top is None:
        start = survey.first_unit()
        headings, rows = None, used[used >= start]
        skipped = {"title": used[used < start]}
    else:
        tiers = survey.tiers(top)
        rows = used[used > tiers[-1]]
        headings = survey.headings(tiers, rows)
        units = survey.count_units_rows(rows)
        again = (sheet.cells[rows] == sheet.cells[top]).all(axis=1)
        skipped = {
            "title": used[used < tiers[0]],
            "units row": rows[:units],
            "repeated header": rows[again],
        }
        rows = rows[units:][~again[units:]]
    if not len(rows):
        raise InputError(
            f"The file has no rows of values below '{survey.quote(used[0])[:60]}'. "
            "If that line is itself a unit, pass header=False."
        )
    rows, skipped["footnote"] = np.split(rows, [survey.count_units(rows, headings or [])])
    survey.refuse_misaligned(rows, top, headings)
    quoted = {what: list(map(survey.quote, each)) for what, each in skipped.items()}
    filled = survey.filled[rows]
    if headings is None:
        return Layout(rows, np.flatnonzero(filled.any(axis=0)), None, quoted)
    named = np.array(list(map(bool, headings)))
    margin = 2 * filled.sum(axis=0) < len(rows)
    margin[: np.flatnonzero(named).max(initial=0) + 1] = False
    quoted["side note"] = list(map(text_in, sheet.cells[rows][filled & margin]))
    kept = np.flatnonzero((filled.any(axis=0) | named) & ~margin)
    return Layout(rows, kept, [headings[j] for j in kept], quoted)


class Survey:
    """A sheet's rows, counted by what they hold.

    A row is *wide* if it fills over half as many cells as the usual row, which titles and notes
    do not. `numbers` and `words` count each row's cells in the columns that are mostly numbers.
    """

    def __init__(self, sheet: Sheet, kinds: Kinds) -> None:
        self.sheet, self.cells, self.kinds = sheet, sheet.cells, kinds
        self.filled = kinds != Kind.EMPTY
        if not self.filled.any():
            raise InputError("The file is empty. Check that it was saved, and that it is this one.")
        self.counts = self.filled.sum(axis=1)
        self.used = np.flatnonzero(self.counts)
        several = self.counts[self.counts > 1]
        # The upper quartile, because there may be more lines of notes than of units.
        self.usual_count = int(np.quantile(several, 0.75)) if len(several) else 1
        self.is_wide = 2 * self.counts > self.usual_count
        for row in self.used[self.counts[self.used] < max(self.usual_count, 3)][:100]:
            self.is_wide[row] &= not self._is_remark(row)
        self.wide = np.flatnonzero(self.is_wide if self.is_wide.any() else self.counts)
        self.left = int(np.median(self.filled[self.wide].argmax(axis=1)))
        number, text = kinds >= Kind.NUMBER, kinds == Kind.TEXT
        stray_words = text[self.wide].sum(axis=0) - _MOST_HEADER_ROWS
        self.numeric = number[self.wide].sum(axis=0) > np.maximum(stray_words, 0)
        self.numbers = number[:, self.numeric].sum(axis=1)
        self.words = text[:, self.numeric].sum(axis=1)

    def texts(self, row: int) -> list[str]:
        return [" ".join(self.sheet.text(cell).split()) for cell in self.cells[row]]

    def quote(self, row: int) -> str:
        return " ".join(filter(None, self.texts(row)))

    def _opening(self, row: int) -> str:
        return self.sheet.text(self.cells[row, self.filled[row].argmax()])

    def _is_remark(self, row: int) -> bool:
        """Such as `# exported, today` or `Year:;2020`."""
        return self._opening(row).startswith("# ") or self._opening(row).endswith(":")

    def _length(self, rows: Ints | int) -> Ints:
        """How many cells were typed, empty ones too."""
        return np.asarray(np.not_equal(self.cells[rows], np.array(None)).sum(axis=-1))

    def find_header(self, insist: bool) -> int | None:
        """The fullest row of words above the numbers, or else a first row that names columns."""
        data = self.wide[self.numbers[self.wide] > self.words[self.wide]]
        if not len(data):
            return self._header_of_words(insist)
        first = int(data[0])
        variables = self.filled[data].any(axis=0)
        variables[self.left] = variables.sum() == 1

        def merit(row: int) -> tuple[int, int, int]:
            names = self.cells[row, variables & self.filled[row]]
            empty_rows_above = row - int(np.searchsorted(self.used, row))
            return len(names), len(set(names)), empty_rows_above

        above = [
            row for row in self.used[self.used < first] if self.numbers[row] <= self.words[row]
        ]
        best = max(above, key=merit, default=None)
        covered = 0 if best is None else merit(best)[0]
        needed = max(1, min(self.usual_count - 1, variables.sum()))
        if covered < needed and self._holds_years(first):
            return first
        if 2 * covered >= needed:
            return best
        return first if insist or self._heads_numbers(first) else None

    def _header_of_words(self, insist: bool) -> int | None:
        """In a table of words, the header has an empty corner or words that do not recur below."""
        first = int(self.wide[0])
        for row in range(max(first - 1, 0), first + 1):
            if self.counts[row] >= self.usual_count - 1 > 0 and not self.filled[row, self.left]:
                return row
        recur = (self.cells[self.wide[1:]] == self.cells[first]).any(axis=0) & self.filled[first]
        return first if insist or 2 * recur.sum() < self.counts[first] else None

    def _holds_years(self, row: int) -> bool:
        below = self.wide[self.wide > row][:5]
        years = [_are_years(self.cells[each, self.numeric]) for each in (row, *below)]
        return years[0] and len(below) > 0 and not any(years[1:])

    def _heads_numbers(self, row: int) -> bool:
        """Whether a first row that is mostly numbers is a header all the same."""
        below = self.wide[self.wide > row]
        if not len(below):
            return False
        texts = self.texts(row)
        empty_corner = not texts[self.left] and self.filled[below, self.left].all()
        names = [text_in(cell) for cell in self.cells[below[: len(texts)], self.left]]
        if self.words[row] or empty_corner or (len(names) > 1 and names == texts[self.left + 1 :]):
            return True
        numerals = [texts[j] for j in np.flatnonzero(self.kinds[row] >= Kind.NUMBER)]
        if _are_counting(numerals):
            raise InputError(
                f"Row {row + 1} ('{self.quote(row)[:60]}') could be the header or a unit. "
                f"Pass header={row + 1} if it is the header, or header=False if it is a unit."
            )
        return False

    def first_unit(self) -> int:
        """Where a table with no header starts: short rows right above the wide ones belong."""
        valued = self.used[self.numbers[self.used] > 0]
        start = int(valued[0] if self.usual_count == 1 and len(valued) else self.wide[0])
        while start and self.counts[start - 1] and not self._is_remark(start - 1):
            tip_of_triangle = self.counts[start - 1 : start + 2].tolist() == [1, 2, 3]
            if not (self.numbers[start - 1] or tip_of_triangle):
                break
            start -= 1
        return start

    def tiers(self, top: int) -> list[int]:
        """The header's rows: two, where merged cells leave names empty or repeated in one."""
        names = [text for text, kept in zip(self.texts(top), self.numeric, strict=True) if kept]
        holes = self.numeric & ~self.filled[top]
        holes[self.left] = False
        if (self.filled[top + 1 : top + 2] & holes).any() and self._is_units_row(top + 1):
            return [top, top + 1]
        unclear = holes.any() or len(set(names)) < len(names)
        if top and unclear and self.filled[top - 1, self.left + 1 :].any():
            return [top - 1, top]
        return [top]

    def headings(self, tiers: list[int], rows: Ints) -> list[str]:
        """One name for each column of the sheet."""
        headings = self.texts(tiers[-1])
        if len(tiers) == 2:
            group = ""
            for j, upper in enumerate(self.texts(tiers[0])):
                group = upper or (group if headings[j] else "")
                headings[j] = f"{group} {headings[j]}".strip()
        length = self._length(tiers[-1])
        if length < len(headings) and headings[0] and len(rows):
            is_matrix = self._opening(rows[0]) in headings[:2]
            if is_matrix or self.filled[rows, length].mean() > 0.5:
                return ["", *headings[:-1]]  # R writes no heading above the unit names.
        return headings

    def _is_units_row(self, row: int) -> bool:
        """Words such as m and mm, above columns of numbers. A unit may have one stray word."""
        named = self.filled[row, self.left]
        if not (named or self.numeric[self.left] or self.numbers[row]):
            return True
        enough = self.words[row] > (max(1, self.numeric.sum() / 2) if named else 0)
        return bool(enough and self.numbers[row] < self.words[row] / 2)

    def count_units_rows(self, rows: Ints) -> int:
        """How many of the rows below the header give units of measurement or column numbers."""
        candidates = rows[:-1][: _MOST_HEADER_ROWS - 1]
        found = [self._is_units_row(row) or self._numbers_columns(row) for row in candidates]
        return [*found, False].index(False)

    def _numbers_columns(self, row: int) -> bool:
        """1, 2, 3, … with no name beside it, as statistical offices print below a header."""
        unnamed = not self.filled[row, self.left] or self.filled[row, ~self.numeric].any()
        return bool(unnamed and _are_counting(self.quote(row).split()))

    def count_units(self, rows: Ints, headings: list[str]) -> int:
        """Footnotes start at a short last row that stands apart or is worded as a note."""
        has_values = self.numbers[rows] + (self.kinds[rows] == Kind.GAP).sum(axis=1) > 0
        solid = self.is_wide[rows] & (has_values | ~self.numeric.any())
        for i in range(np.flatnonzero(solid).max(initial=0) + 1, len(rows)):
            row, opening = rows[i], self._opening(rows[i])
            apart = row - rows[i - 1] > 1
            noted = _NOTE.match(opening) and (not has_values[i] or self._is_remark(row))
            if (apart or noted) and opening not in headings:
                return i
        return len(rows)

    def refuse_misaligned(self, rows: Ints, top: int | None, headings: list[str] | None) -> None:
        """A separator too many or too few would put numbers under the wrong headings."""
        lengths = self._length(rows)
        is_triangle = len(rows) > 2 and set(np.diff(lengths)) in ({1}, {-1})
        if is_triangle or self.sheet.separator is None:
            return
        if top is None or headings is None:
            width = int(np.median(lengths))
        else:
            width = max(int(self._length(top)), np.flatnonzero(headings).max(initial=0) + 1)
        bad = (self.kinds[rows, width:] >= Kind.NUMBER).any(axis=1)
        cure = "Put quotation marks around a name or number that contains the separator"
        if self.sheet.separator == " ":
            bad |= lengths != width
            cure = "Put quotation marks around names with spaces, and write NA for a missing value"
        if bad.any():
            row = rows[bad][0]
            raise InputError(
                f"Row {row + 1} ('{self.quote(row)[:60]}') has {lengths[bad][0]} cells, but the "
                f"table has {width} columns. {cure}; or, if the table was misjudged, "
                "pass separator= or header=."
            )


def _are_years(cells: Cells) -> bool:
    texts = [text for text in map(text_in, cells) if text]
    return len(set(texts)) == len(texts) > 0 and all(map(_YEAR.fullmatch, texts))


def _are_counting(texts: list[str]) -> bool:
    counting = [[str(start + i) for i in range(len(texts))] for start in (0, 1)]
    return len(texts) > 2 and texts in counting
