"""Where the table lies among a sheet's titles and footnotes, and which row is its header."""

import re
from dataclasses import dataclass

import numpy as np

from tutor.tables import checks
from tutor.tables.cells import Cells, Kind, Kinds, text_in
from tutor.tables.errors import InputError
from tutor.tables.sheets import Sheet
from tutor.tables.types import Ints

_NOTE = re.compile(r"[*#(©¹²³]|\w\)|.*(:|\.$)|(\S+\s+){4}|(vir|source|quelle|źródło)\b", re.I)
_YEAR = re.compile(r"(18|19|20)\d\d")


@dataclass(frozen=True)
class Layout:
    """Positions in the sheet. `headings` has one name for each of `columns`, or is None."""

    rows: Ints
    columns: Ints
    headings: list[str] | None
    skipped: dict[str, list[str]]


class Survey:
    """A sheet's rows, counted by what they hold."""

    def __init__(self, sheet: Sheet, kinds: Kinds) -> None:
        self.sheet, self.cells, self.kinds = sheet, sheet.cells, kinds
        self.filled = kinds != Kind.EMPTY
        if not self.filled.any():
            raise InputError("The file is empty. Check that it was saved, and that it is this one.")
        self.counts = self.filled.sum(axis=1)
        self.used = np.flatnonzero(self.counts)
        several = self.counts > 1
        self.usual_count = int(np.median(self.counts[several])) if several.any() else 1
        wide = (2 * self.counts > self.usual_count) & ~self._remarks()
        self.wide = np.flatnonzero(wide if wide.any() else self.counts)
        self.left = int(np.median(self.filled[self.wide].argmax(axis=1)))
        number, text = kinds >= Kind.NUMBER, kinds == Kind.TEXT
        with_numbers = number.any(axis=1) & wide
        self.numeric = number[with_numbers].sum(axis=0) > text[with_numbers].sum(axis=0) / 2
        self.numbers = number[:, self.numeric].sum(axis=1)
        self.words = text[:, self.numeric].sum(axis=1)

    def _remarks(self) -> np.ndarray:
        """Short lines such as `# exported, today` or `Year:;2020`."""
        remarks = np.zeros(len(self.cells), bool)
        for row in self.used[self.counts[self.used] < max(self.usual_count, 3)][:100]:
            opening = self.texts(row)[self.filled[row].argmax()]
            remarks[row] = opening.startswith("# ") or opening.endswith(":")
        return remarks

    def texts(self, row: int) -> list[str]:
        return [self.sheet.text(cell) for cell in self.cells[row]]

    def quote(self, rows: Ints) -> list[str]:
        return [" ".join(filter(None, self.texts(row))) for row in rows]

    def find_header(self, insist: bool) -> int | None:
        """The fullest row of words above the numbers, or else a first row that names columns."""
        data = self.wide[self.numbers[self.wide] > self.words[self.wide]]
        first = int(data[0] if len(data) else self.wide[0])
        full = data[self.counts[data] >= self.usual_count]
        above = self.used[self.used < (full[0] if len(full) else first)]
        above = above[self.numbers[above] <= self.words[above]]
        columns = self.filled[data if len(data) else self.wide].any(axis=0)
        if columns.sum() > 1:
            columns[self.left] = False
        covered = self.filled[above][:, columns].sum(axis=1)
        if len(above) and 2 * covered.max() >= max(1, min(self.usual_count - 1, columns.sum())):
            beyond = self.filled[above][:, np.flatnonzero(columns)[-1] + 1 :].sum(axis=1)
            fit = covered - np.minimum(beyond, 1) / 2 + self.filled[above, self.left] / 4
            return int(above[fit.argmax()] if columns.sum() > 1 else above[_last_best(fit)])
        return first if insist or self._names_columns(first) else None

    def _names_columns(self, row: int) -> bool:
        below = self.wide[self.wide > row]
        texts = self.texts(row)
        if not self.numeric.any():
            repeated = (self.cells[below] == self.cells[row]).any(axis=0) & self.filled[row]
            return bool(2 * repeated.sum() < self.counts[row])
        if not len(below):
            return False
        if self.words[row] or (not texts[self.left] and self.filled[below, self.left].all()):
            return True
        names = [text_in(cell) for cell in self.cells[below[: len(texts)], self.left]]
        if len(names) > 1 and names == texts[self.left + 1 :]:
            return True
        numerals = [texts[j] for j in np.flatnonzero(self.kinds[row] >= Kind.NUMBER)]
        if _are_years(self.cells[row, self.numeric]):
            return not any(_are_years(each) for each in self.cells[below[:5]][:, self.numeric])
        counting = numerals == [str(i + 1) for i in range(len(numerals))]
        if counting and len(numerals) > 2 and self.kinds[row, self.left] == Kind.TEXT:
            raise InputError(
                f"Row {row + 1} ('{' '.join(texts[:5])}') could be the header or a unit. "
                f"Pass header={row + 1} if it is the header, or header=False if it is a unit."
            )
        return False

    def is_units_row(self, row: int) -> bool:
        """Words such as m and mm, above columns of numbers."""
        nameless = not self.filled[row, self.left]
        symbols = self.words[row] > 0 and (nameless or 2 * self.words[row] >= self.numeric.sum())
        return bool(symbols and self.numbers[row] < self.words[row] / 2)

    def count_footnotes(self, rows: Ints, headings: list[str]) -> int:
        """How many of the last rows are notes, and not units whose values are missing."""
        valued = (self.counts[rows] > 1) | (self.numbers[rows] > 0) | (self.usual_count == 1)
        if self.numeric.any():
            gaps = (self.kinds[rows] == Kind.GAP).any(axis=1) & (self.counts[rows] > 1)
            valued &= (self.numbers[rows] > 0) | gaps
        solid = np.flatnonzero(valued & np.isin(rows, self.wide))
        for i in range(solid[-1] + 1 if len(solid) else 1, len(rows)):
            opening = self.texts(rows[i])[self.filled[rows[i]].argmax()]
            apart = rows[i] - rows[i - 1] > 1 and not valued[i]
            noted = _NOTE.match(opening) and (not valued[i] or opening.endswith(":"))
            if (apart or noted) and opening not in headings:
                return len(rows) - i
        return 0


def _last_best(scores: np.ndarray) -> int:
    return len(scores) - 1 - int(scores[::-1].argmax())


def _are_years(cells: Cells) -> bool:
    texts = [text for text in map(text_in, cells) if text]
    return len(set(texts)) == len(texts) > 0 and all(map(_YEAR.fullmatch, texts))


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
        valued = used[survey.numbers[used] > 0] if survey.usual_count == 1 else survey.wide
        start = valued[0] if len(valued) else used[0]
        # The short rows at the tip of a triangle belong to it.
        while (
            start
            and survey.counts[start - 1] == survey.counts[start] - 1 > 0
            and (survey.numbers[start - 1] or survey.counts[start + 1 : start + 2].sum() == 3)
        ):
            start -= 1
        titles, rows, headings = used[used < start], used[used >= start], None
    else:
        titles, rows = used[used < top], used[used > top]
        headings = _headings(survey, top, rows)
    units = 0
    while top is not None and units < min(2, len(rows) - 1) and survey.is_units_row(rows[units]):
        units += 1
    end = len(rows) - survey.count_footnotes(rows, headings or [])
    body = rows[units:end]
    again = (sheet.cells[body] == sheet.cells[top or 0]).all(axis=1) & (top is not None)
    skipped = {
        "title": survey.quote(titles),
        "units row": survey.quote(rows[:units]),
        "repeated header": survey.quote(body[again]),
        "footnote": survey.quote(rows[end:]),
    }
    body = body[~again]
    if not len(body):
        raise InputError(
            f"The file has no rows of values below '{survey.quote(used[:1])[0][:60]}'. "
            "If that line is itself a unit, pass header=False."
        )
    _refuse_misaligned_rows(survey, body, top, headings)
    columns = survey.filled[body].any(axis=0)
    if headings is None:
        return Layout(body, np.flatnonzero(columns), None, skipped)
    named = np.array([bool(heading) for heading in headings])
    margin = ~named & (2 * survey.filled[body].sum(axis=0) < len(body))
    margin[: np.flatnonzero(named)[-1]] = False
    remarks = sheet.cells[body][:, margin][survey.filled[body][:, margin]]
    skipped["side note"] = [text_in(cell) for cell in remarks]
    kept = np.flatnonzero((columns | named) & ~margin)
    return Layout(body, kept, [headings[j] for j in kept], skipped)


def _headings(survey: Survey, top: int, rows: Ints) -> list[str]:
    """One name for each column of the sheet."""
    headings = [" ".join(text.split()) for text in survey.texts(top)]
    typed = sum(cell is not None for cell in survey.cells[top])
    if typed < len(headings) and headings[0] and len(rows):
        starts_with_unit = headings[0] == survey.texts(rows[0])[0]
        if starts_with_unit or survey.filled[rows, typed].mean() > 0.5:
            return ["", *headings[:-1]]  # R writes no heading above the unit names.
    named = list(filter(None, headings))
    if top and len(set(named)) < len(named) and survey.filled[top - 1, survey.left + 1 :].any():
        # Two tiers: a merged cell above names a group of columns.
        group = ""
        for j, upper in enumerate(survey.texts(top - 1)):
            group = upper or (group if headings[j] else "")
            headings[j] = f"{group} {headings[j]}".strip()
    return headings


def _refuse_misaligned_rows(
    survey: Survey, body: Ints, top: int | None, headings: list[str] | None
) -> None:
    """A separator too many or too few would put numbers under the wrong headings."""
    lengths = np.not_equal(survey.cells[body], np.array(None)).sum(axis=1)
    is_triangle = len(body) > 2 and set(np.diff(lengths)) in ({1}, {-1})
    if is_triangle or survey.sheet.separator is None:
        return
    if top is None or headings is None:
        width = int(np.median(lengths))
    else:
        typed = sum(cell is not None for cell in survey.cells[top])
        width = max(typed, np.flatnonzero(headings)[-1] + 1)
    bad = (survey.kinds[body, width:] >= Kind.NUMBER).any(axis=1)
    cure = "Put quotation marks around a name or number that contains the separator"
    if survey.sheet.separator == " ":
        bad |= lengths < width
        cure = "Put quotation marks around names with spaces, and write NA for a missing value"
    if bad.any():
        row = body[bad][0]
        raise InputError(
            f"Row {row + 1} ('{survey.quote(body[bad][:1])[0][:60]}') has {lengths[bad][0]} cells, "
            f"but the table has {width} columns. {cure}; or, if the table was misjudged, "
            "pass separator= or header=."
        )
