"""Where the table lies among a sheet's titles and footnotes, and which row is its header."""

import re
from itertools import pairwise, takewhile

import numpy as np

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.spelling import Kind
from tutor._common.types import Ints
from tutor.io.cells import are_years, kinds_of, text_in
from tutor.io.columns import NO_DATA, Column
from tutor.io.sheets import Sheet

# A footnote mark, a rule, a label with a colon, a sentence, or the word for a source.
_NOTE = re.compile(
    r"[*#(©¹²³]|\w\)|[\W_]+$|.*:|(\S+\s+){4}|(vir|source|quelle|źródło)\b", re.IGNORECASE
)
_MOST_HEADER_ROWS = 3


class Layout:
    """A sheet's `columns`, the `rows` that hold units, and what was `skipped` around them.

    `header` is a row number from 1, False for none, True for some, or None to find out.
    A row is *wide* if it fills over half as many cells as the usual row, which titles and notes
    do not. `numbers` and `words` count each row's cells in the columns that are mostly numbers.
    """

    def __init__(self, sheet: Sheet, header: int | bool | None) -> None:
        self.sheet, self.cells, self.kinds = sheet, sheet.cells, kinds_of(sheet.cells)
        self.skipped: dict[str, list[str]] = {}
        self._count_cells()
        top = self._find_header(header)
        self.has_header = top is not None
        self.rows = self.used
        if top is None:
            self._skip("title", self.used[self.used < self._first_unit()])
        headings = [] if top is None else self._take_header(top)
        if not len(self.rows):
            raise InputError(
                f"The file has no rows of values below '{self._quote(self.used[0])[:60]}'. "
                "If that line is itself a unit, pass header=False."
            )
        self._skip("footnote", self._footnotes(headings))
        self.sections = self._take_sections()
        if sheet.separator:
            self._refuse_misaligned(top, headings)
        self.columns = self._columns(headings)

    def _count_cells(self) -> None:
        self.filled = self.kinds != Kind.EMPTY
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
        number, text = self.kinds >= Kind.NUMBER, self.kinds == Kind.TEXT
        stray_words = text[self.wide].sum(axis=0) - _MOST_HEADER_ROWS
        self.numeric = number[self.wide].sum(axis=0) > np.maximum(stray_words, 0)
        self.numbers = number[:, self.numeric].sum(axis=1)
        self.words = text[:, self.numeric].sum(axis=1)
        self.valued = np.flatnonzero(self.numbers)

    def _skip(self, what: str, rows: Ints | list[int]) -> None:
        self.skipped[what] = list(map(self._quote, rows))
        self.rows = np.delete(self.rows, np.searchsorted(self.rows, rows))

    def _texts(self, row: int) -> list[str]:
        return [" ".join(self.sheet.text(cell).split()) for cell in self.cells[row]]

    def _quote(self, row: int) -> str:
        return " ".join(filter(None, self._texts(row)))

    def _opening(self, row: int) -> str:
        return self.sheet.text(self.cells[row, self.filled[row].argmax()])

    def _values(self, row: int) -> list[str]:
        """A row's cells in the columns of numbers."""
        return list(map(text_in, self.cells[row, self.numeric & self.filled[row]]))

    def _is_remark(self, row: int) -> bool:
        """Such as `# exported, today` or `Year:;2020`."""
        return self._opening(row).startswith("# ") or self._opening(row).endswith(":")

    def _length(self, rows: Ints | int) -> Ints:
        """How many cells were typed, empty ones too."""
        return np.asarray(np.not_equal(self.cells[rows], np.array(None)).sum(axis=-1))

    def _find_header(self, header: int | bool | None) -> int | None:
        """The fullest row of words above the numbers, or else an early row that names columns."""
        if header is False:
            return None
        if header is not None and header is not True:
            if not self.counts[checks.as_count(header, "header", most=len(self.cells)) - 1]:
                raise InputError(f"Row {header} is empty, so it is no header. Rows count from 1.")
            return header - 1
        data = self.wide[self.numbers[self.wide] > self.words[self.wide]]
        data = data if len(data) else self.wide
        first = int(data[0])
        variables = self.filled[data].any(axis=0)
        variables[self.left] = variables.sum() == 1

        def merit(row: int) -> tuple[int, int, bool, int]:
            names = self.cells[row, variables & self.filled[row]]
            empty_rows_above = row - int(np.searchsorted(self.used, row))
            lettered = any(map(str.isalpha, "".join(map(text_in, names))))
            return len(names), len(set(names)), lettered, empty_rows_above

        above = self.used[(self.used < first) & (self.numbers <= self.words)[self.used]]
        best = max(above, key=merit, default=None)
        covered = 0 if best is None else merit(best)[0]
        needed = max(1, min(self.usual_count - 1, variables.sum()))
        early = self.wide[self.wide >= first][:_MOST_HEADER_ROWS] if covered < needed else data[:0]
        for row in sorted(early, key=lambda row: -self.counts[row]):
            # Below a row of numbers, only a whole row of distinct names is beyond chance.
            whole = len(set(self._values(row))) == self.numeric.sum() > 1
            names = whole and self.filled[row, self.left] and self.words[row] == self.numeric.sum()
            years = self._holds_years(row) and (self.numbers[row] > 2 or row == first)
            if (names or years) and row < self.used[-1]:
                return int(row)
        if 2 * covered >= needed:
            return best
        return first if header or self._names_columns(first) else None

    def _holds_years(self, row: int) -> bool:
        """Years, above rows that are not."""
        own, below = self.numeric & self.filled[row], self.valued[self.valued > row][:5]
        years = [are_years(self.cells[each, own & self.filled[each]]) for each in (row, *below)]
        return bool(self.numbers[row] and years[0] and not any(years[1:]))

    def _names_columns(self, row: int) -> bool:
        """Whether the first row has an empty corner, or cells unlike those below them."""
        below, texts = self.wide[self.wide > row], self._texts(row)
        if not self.numbers[row]:
            recur = (self.cells[below] == self.cells[row]).any(axis=0) & self.filled[row]
            return bool(not texts[self.left] or 2 * recur.sum() < self.counts[row])
        names = [text_in(cell) for cell in self.cells[below[: len(texts)], self.left]]
        is_matrix = len(names) > 1 and names == texts[self.left + 1 :]
        empty_corner = not texts[self.left] and self.filled[below, self.left].all()
        if not len(below) or self.words[row] or empty_corner or is_matrix:
            return len(below) > 0
        if _are_counting([texts[j] for j in np.flatnonzero(self.kinds[row] >= Kind.NUMBER)]):
            raise InputError(
                f"Row {row + 1} ('{self._quote(row)[:60]}') could be the header or a unit. "
                f"Pass header={row + 1} if it is the header, or header=False if it is a unit."
            )
        return False

    def _first_unit(self) -> int:
        """Where a table with no header starts: short rows right above the wide ones belong."""
        start = int((self.valued if self.usual_count == 1 and self.valued.size else self.wide)[0])
        while start and self.counts[start - 1] and not self._is_remark(start - 1):
            tip_of_triangle = self.counts[start - 1 : start + 2].tolist() == [1, 2, 3]
            if not (self.numbers[start - 1] or tip_of_triangle):
                break
            start -= 1
        return start

    def _take_header(self, top: int) -> list[str]:
        """One name for each column. A row beside the header joins it if it tells more apart."""
        below = self.used[self.used > top]
        under = list(takewhile(self._is_subheading, below[:-1][:_MOST_HEADER_ROWS]))
        over = takewhile(lambda row: self.filled[row, self.left + 1 :].any(), range(top)[:-3:-1])
        tiers = [top]
        for row in [*over, *under] if self.numbers[top] else [*under, *over]:
            wider = sorted([*tiers, row])
            old, new = (set(np.array(self._joined(t))[self.numeric]) - {""} for t in (tiers, wider))
            if len(new) > len(old) and not _are_counting(self._quote(row).split()):
                tiers = wider
        self._skip("title", self.used[self.used < tiers[0]])
        self._skip("units row", [row for row in under if row not in tiers])
        alike = self.rows[(self.rows > top) & (self.words[self.rows] == self.words[top])]
        self._skip("repeated header", alike[(self.cells[alike] == self.cells[top]).all(axis=1)])
        rows = self.rows = self.rows[self.rows > tiers[-1]]
        headings, length = self._joined(tiers), self._length(tiers[-1])
        if length < len(headings) and headings[0] and len(rows):
            is_matrix = self._opening(rows[0]) in headings[:2]
            if is_matrix or self.filled[rows, length].mean() > 0.5:
                return ["", *headings[:-1]]  # R writes no heading above the unit names.
        return headings

    def _joined(self, tiers: list[int]) -> list[str]:
        """A merged cell's text holds for as far to the right as there are names below it."""
        texts = list(map(self._texts, tiers))
        for lower, upper in pairwise(reversed(texts)):
            for j in range(self.left + 2, len(upper)):
                upper[j] = upper[j] or (upper[j - 1] if lower[j] else "")
        return [" ".join(filter(None, parts)) for parts in zip(*texts, strict=True)]

    def _is_subheading(self, row: int) -> bool:
        """Units such as m and mm, years or column numbers. A named row of numbers is a unit."""
        named = self.filled[row, : self.left + 1].any()
        # Where the first column holds numbers, an empty cell in it is only a missing value.
        nameless = not (named or self.numeric[self.left])
        years = not named and (nameless or self.numbers[row] > 1) and self._holds_years(row)
        if years or (nameless and not self.numbers[row]):
            return True
        if _are_counting(self._quote(row).split()):
            return bool(not named or self.filled[row, ~self.numeric].any())
        # A unit may have one stray word, or nothing but marks for no data.
        words = self.words[row] - sum(bool(NO_DATA.fullmatch(text)) for text in self._values(row))
        enough = words > (max(1, self.numeric.sum() / 2) if named else 0)
        return bool(enough and self.numbers[row] < words / 2 and self.numbers[row + 1 :].any())

    def _footnotes(self, headings: list[str]) -> Ints:
        """Footnotes start at a short last row that stands apart or is worded as a note."""
        rows = self.rows
        has_values = self.numbers[rows] + (self.kinds[rows, self.left + 1 :] == Kind.GAP).sum(1) > 0
        solid = self.is_wide[rows] & (has_values | ~self.numeric.any())
        for i in range(np.flatnonzero(solid).max(initial=0) + 1, len(rows)):
            row, opening = rows[i], self._opening(rows[i])
            noted = _NOTE.match(opening) and (not has_values[i] or self._is_remark(row))
            if (row - rows[i - 1] > 1 or noted) and opening not in headings:
                return rows[i:]
        return rows[:0]

    def _take_sections(self) -> list[str] | None:
        """Each unit's section, if words with nothing beside them divide the table."""
        rows = self.rows
        lone = (self.counts[rows] == 1) & (self.kinds[rows] == Kind.TEXT).any(axis=1)
        labels = set(self.cells[rows[~lone], self.left])
        lone[lone] = [self._opening(row) not in labels for row in rows[lone]]
        # They are units with no values if one ends the table, or if empty cells are common.
        gaps = ~self.filled[rows[~lone]][:, self.numeric]
        if lone[-1] or self.usual_count < 3 or not gaps.size or gaps.mean() > 0.05:
            return None
        titles = ["", *map(self._opening, rows[lone])]
        self._skip("section heading", rows[lone])
        return [titles[i] for i in np.cumsum(lone)[~lone]]

    def _refuse_misaligned(self, top: int | None, headings: list[str]) -> None:
        """A separator too many or too few would put numbers under the wrong headings."""
        rows, lengths = self.rows, self._length(self.rows)
        if len(rows) > 2 and np.unique(np.diff(lengths)).tolist() in ([1], [-1]):  # A triangle.
            return
        width = int(np.median(lengths) if top is None else self._length(top))
        width = max(width, np.flatnonzero(headings).max(initial=0) + 1)
        bad = (self.kinds[rows, width:] >= Kind.NUMBER).any(axis=1)
        if self.sheet.separator == " ":
            bad |= lengths != width
        if bad.any():
            row = rows[bad][0]
            raise InputError(
                f"Row {row + 1} ('{self._quote(row)[:60]}') has {lengths[bad][0]} cells, but the "
                f"table has {width} columns. Put quotation marks around a name or number that "
                "contains the separator, and write NA for a missing value. If the table was "
                "misjudged, pass separator= or header=."
            )

    def _columns(self, headings: list[str]) -> list[Column]:
        """Without a heading, what stands beside the numbers now and then is a note or a flag."""
        columns: list[Column] = []
        for j in range(self.cells.shape[1]):
            cells, kinds = self.cells[self.rows, j], self.kinds[self.rows, j]
            heading = headings[j] if headings else None
            typed = cells[kinds != Kind.EMPTY]
            if heading == "" and self.numeric[:j].any():
                sparse = 2 * len(typed) < len(cells)
                flags = not self.numeric[j] and (sparse or all(len(text_in(c)) < 3 for c in typed))
                if flags or (sparse and not any(headings[j:])):
                    notes = [*self.skipped.get("side note", []), *map(text_in, typed)]
                    self.skipped["side note"] = list(dict.fromkeys(notes))
                    continue
            if heading or len(typed):
                columns.append(Column(self.sheet, heading, cells, kinds, self.rows, len(columns)))
        return columns


def _are_counting(texts: list[str]) -> bool:
    counting = [[str(start + i) for i in range(len(texts))] for start in (0, 1)]
    return len(texts) > 2 and texts in counting
