"""A worksheet that we share with the lecturer: some columns are ours, and all the rest is hers."""

import re
from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Any, NamedTuple

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.formula.translate import Translator
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from tutor._common.errors import InputError
from tutor.exercises.student_id import canonical
from tutor.teaching.grading.cells import BY_HAND, HEADER, Entry, Value, id_in, written
from tutor.teaching.grading.history import Change, History, Save

# Emptying this cell of ours is how she says that she has looked again.
FLAGS = "flags"
TEXT = Alignment(vertical="top", wrap_text=True)
CENTRED = Alignment(horizontal="center", vertical="top", wrap_text=True)
_LAST_ROW, _TALLEST = 10_000, 409
_HERS, _OURS = PatternFill("solid", "FFE699"), PatternFill("solid", "E7E6E6")


def font(name: str = "Calibri", size: int = 11, **style: Any) -> Font:
    return Font(name=name, size=size, **style)


class Column(NamedTuple):
    """A column of hers has a `prompt`, which a selected cell shows. One of marks has a `most`."""

    width: float
    prompt: str = ""
    most: int | None = None
    type_face: Font = font()
    alignment: Alignment = TEXT


def make_room(cells: Any, row: int, text: str, width: float) -> None:
    """Not every program fits a row to its wrapped text."""
    lines = sum(len(wrap(line, int(width))) or 1 for line in text.split("\n"))
    size = cells.row_dimensions[row]
    size.height = min(_TALLEST, max(size.height or 0, 15 * lines + 3))


def _storable(value: Value) -> Value:
    """Without the characters that a workbook cannot hold."""
    if not isinstance(value, str):
        return value
    return ILLEGAL_CHARACTERS_RE.sub("", value).replace("\ufffe", "").replace("\uffff", "") or None


def put_text(cell: Any, value: Value) -> None:
    """Text stays text, though it begin with an equals sign."""
    cell.value = _storable(value)
    if isinstance(cell.value, str):
        cell.data_type, cell.quotePrefix = "s", cell.value.startswith(("=", "+", "-", "@"))


def header_row(cells: Any, key: str) -> int | None:
    """The row with the heading `key`; she may have put a title above it."""
    for row in cells.iter_rows(max_row=min(cells.max_row, 10)):
        if any(str(cell.value).strip().casefold() == key for cell in row):
            return int(row[0].row)
    return None


class SharedSheet:
    """Rows are found by their first column and columns by their headings, so both may be moved.

    `cells` is the worksheet, and `results` the same with each formula's last result. `keys`
    has the rows' keys under the labels that they have had.
    """

    def __init__(
        self,
        cells: Any,
        results: Any,
        columns: Mapping[str, Column],
        history: History,
        keys: Mapping[str, str],
    ) -> None:
        self.cells, self._results, self.columns, self.history = cells, results, columns, history
        self._key, *others = columns
        self._ours = [heading for heading in others if not columns[heading].prompt]
        self._top, self.changed = header_row(cells, self._key) or 1, False
        used = [(c.row, c.column) for row in cells.iter_rows() for c in row if c.value is not None]
        self._bottom = max((row for row, _ in used), default=1)
        self._right = max((column for _, column in used), default=0)
        self.places = self._find_columns()
        self.rows = {HEADER: self._top}
        for row in range(self._top + 1, self._bottom + 1):
            key = keys.get(self._label(row), self._label(row))
            if key and self.rows.setdefault(key, row) != row:
                raise InputError(
                    f"Rows {self.rows[key]} and {row} of the sheet '{cells.title}' are both for "
                    f"{key}. Gather your entries in one of them, and delete the other."
                )

    def _find_columns(self) -> dict[str, int]:
        spelled = {heading.casefold(): heading for heading in self.columns}
        places: dict[str, int] = {}
        typed = [written(self._entry(self._top, j + 1).value).strip() for j in range(self._right)]
        missing = spelled.keys() - map(str.casefold, typed)
        for place, text in enumerate(typed, 1):
            # "Q6 (max 3)" is still Q6, unless there is a plain one.
            start = re.match(r"q\d+\b", text.casefold())
            heading = spelled.get(start[0] if start and start[0] in missing else text.casefold())
            if heading in places:
                raise InputError(
                    f"The sheet '{self.cells.title}' has two columns '{heading}'; rename one."
                )
            if text:
                places.setdefault(heading or text, place)
        return places

    def _label(self, row: int) -> str:
        return canonical(id_in(self._entry(row, self.places[self._key]).value))

    def _entry(self, row: int, place: int) -> Entry:
        cell = self.cells.cell(row, place)
        formula = str(getattr(cell.value, "text", cell.value)) if cell.data_type == "f" else ""
        value = self._results().cell(row, place).value if formula else cell.value
        if value is not None and type(value) not in (int, float):
            value = str(value)
        return Entry(value, formula, cell.coordinate if formula else "")

    def found(self, key: str, heading: str) -> Entry:
        place = self.places.get(heading)
        return self._entry(self.rows[key], place) if place else Entry()

    def _her_headings(self, key: str) -> Iterator[str]:
        """A column of her own that is gone was deleted; one of ours will be put back."""
        for heading in dict.fromkeys([*self.places, *self.history.typed(key)]):
            column = self.columns.get(heading)
            if column is None or (column.prompt and key != HEADER and heading in self.places):
                yield heading

    def changes(self, copy: int) -> Iterator[Change]:
        for key in self.rows:
            for heading in self._her_headings(key):
                found = self.found(key, heading)
                if not found.says_the_same(self.history.as_written(key, heading, copy)):
                    yield key, heading, found.text

    def read(self, save: Save, run: int) -> list[str]:
        """Take her entries into the history. Names the cells in which this copy is behind it."""
        history = self.history
        for key in history.entries.keys() - self.rows.keys():
            if history.shown_in(key, save.copy).get(BY_HAND) and not save.is_old:
                for heading in history.typed(key):
                    history.read(key, heading, Entry(copy=save.copy, run=run), save)
        return [cell for key in self.rows for cell in self._read_row(key, save, run)]

    def _read_row(self, key: str, save: Save, run: int) -> Iterator[str]:
        history, displaced = self.history, []
        had_flags = history.shown_in(key, save.copy).get(FLAGS)
        confirms = had_flags and FLAGS in self.places and self.found(key, FLAGS).is_blank
        for heading in list(self._her_headings(key)):
            found = self.found(key, heading)._replace(copy=save.copy, run=run)
            if other := history.read(key, heading, found, save):
                is_emptied = history.latest(key, heading).is_blank and found.is_blank
                where = "before it was emptied" if is_emptied else "in another copy"
                displaced.append(f"{heading} {where}: {other.text}")
            if confirms:
                history.confirm(key, heading, found)
            if not found.says_the_same(history.latest(key, heading)):
                yield f"{heading} of {key}" if key else heading
        for note in displaced if key != HEADER else []:
            history.set_aside(key, note, run)

    def typed_over(self, key: str) -> list[str]:
        """Our columns in which she has typed. Those cells are then left alone."""
        ours = self._ours if key in self.rows else []
        return [h for h in ours if not self.history.is_ours(key, h, self.found(key, h))]

    def _cell(self, key: str, heading: str) -> Any:
        self.changed = True
        if heading not in self.places:
            self._add_column(heading)
        return self.cells.cell(self.rows[key], self.places[heading])

    def _add_column(self, heading: str) -> None:
        column = self.columns.get(heading, Column(24))
        self.places[heading] = self._right = self._right + 1
        top, letter = self._cell(HEADER, heading), get_column_letter(self._right)
        put_text(top, heading)
        top.font, top.alignment = font(bold=True), column.alignment
        top.fill = _OURS if heading in (self._key, *self._ours) else _HERS
        self.cells.column_dimensions[letter].width = column.width
        if column.prompt:
            rule = DataValidation(
                prompt=column.prompt[:255], showInputMessage=True, allow_blank=True
            )
            if column.most is not None:
                rule.type, rule.formula1, rule.formula2 = "decimal", "0", str(column.most)
                rule.error, rule.showErrorMessage = f"Give a number from 0 to {column.most}.", True
            rule.add(f"{letter}{self._top + 1}:{letter}{_LAST_ROW}")
            self.cells.add_data_validation(rule)

    def _add_row(self, key: str, label: Value) -> None:
        self.rows[key] = self._bottom = self._bottom + 1
        for heading, column in self.columns.items():
            cell = self._cell(key, heading)
            cell.alignment, cell.font = column.alignment, column.type_face
            if heading == self._key or (column.prompt and column.most is None):
                cell.number_format = "@"  # Else 007 becomes 7, and "- good" a formula.
        put_text(self._cell(key, self._key), label)

    def update(self, rows: Mapping[str, Mapping[str, Value]], run: int) -> None:
        """Add the missing columns and rows, renew our cells, and put back what this copy lacks."""
        rows = {
            key: {h: _storable(value) for h, value in cells.items()} for key, cells in rows.items()
        }
        self.history.show(rows, run)
        for heading in self.columns:
            if heading not in self.places:
                self._add_column(heading)
        for key, ours in rows.items():
            if key not in self.rows:
                self._add_row(key, ours[self._key])
            elif self._label(self.rows[key]) != canonical(written(ours[self._key])):
                put_text(self._cell(key, self._key), ours[self._key])  # The ID has become known.
        for key, row in self.rows.items():
            for heading in self._ours if key != HEADER else []:
                found, value = self.found(key, heading), rows.get(key, {}).get(heading)
                is_outdated = not found.says_the_same(Entry(value))
                if is_outdated and self.history.is_ours(key, heading, found):
                    put_text(self._cell(key, heading), value)
                    make_room(self.cells, row, written(value), self.columns[heading].width)
            for heading, entries in self.history.entries.get(key, {}).items():
                if not self.found(key, heading).says_the_same(entries[-1]):
                    self._restore(self._cell(key, heading), entries[-1])
                if column := self.columns.get(heading):
                    make_room(self.cells, row, written(entries[-1].value), column.width)

    def _restore(self, cell: Any, entry: Entry) -> None:
        if entry.formula:
            cell.value = Translator(entry.formula, entry.address).translate_formula(cell.coordinate)
        else:
            put_text(cell, entry.value)
