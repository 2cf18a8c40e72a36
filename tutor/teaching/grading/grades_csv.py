"""grades.csv is output only: what she types there moves to the workbook, as format 1 needs."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from tutor._common.errors import InputError
from tutor._common.notation import counted
from tutor.exercises.student_id import canonical
from tutor.io.sheets import load_sheet
from tutor.io.writing import csv_bytes
from tutor.teaching.grading.cells import (
    COMMENT,
    ELSEWHERE,
    FILE_NUMBER,
    HEADER,
    Entry,
    Value,
    as_mark,
    id_in,
    written,
)
from tutor.teaching.grading.gradebook import Gradebook, Row
from tutor.teaching.grading.history import History
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import LAST_ANSWER
from tutor.teaching.grading.students import BELONGS_TO
from tutor.teaching.grading.workbook import MARKS

GRADES = "grades.csv"
# Among a row's cells in the ledger, the key of its student's row in the workbook.
STUDENT_KEY = "#student"
_RUN = "grading run"
# A spreadsheet rewrites these of its own accord, or they say which row this is.
_NOT_EDITS = {"student", "file", LAST_ANSWER, _RUN}
_OUR_HEADINGS = {"name", "total", "out of", "to mark", "flags"} | _NOT_EDITS

Line = dict[str, Value]


def _own_heading(heading: str, taken: Collection[str]) -> str:
    """A column of hers must not pass for one of ours."""
    return f"{heading} (yours)" if heading in taken else heading


def _line(row: Row, out_of: int, own_columns: Collection[str]) -> Line:
    return {
        "student": row.student.label,
        "total": row.total,
        "out of": out_of,
        **{f"Q{number}": points for number, points in row.points.items()},
        "to mark": " ".join(f"Q{number}" for number in row.to_mark),
        COMMENT: row.comment,
        "flags": row.remarks,
        LAST_ANSWER: row.marked.last_answer if row.marked else "",
        "file": row.file.name if row.file else "",
        "name": row.student.name,
        **{_own_heading(h, _OUR_HEADINGS): row.own_columns.get(h) for h in own_columns},
        STUDENT_KEY: row.student.key,
        FILE_NUMBER: row.file.number if row.file else 0,
    }


def _whole(cell: Value) -> Value:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _read(content: bytes, path: Path) -> list[dict[str, str]]:
    for separator in ",;\t":
        sheet = load_sheet(content, None, None, separator, None)
        rows = [[sheet.text(cell).strip() for cell in row] for row in sheet.cells]
        for top, headings in enumerate(rows):
            if "student" in headings and "total" in headings:
                columns = {
                    name if name and name not in headings[:j] else f"column {j + 1}": j
                    for j, name in enumerate(headings)
                    if any(row[j] for row in rows[top:])
                }
                lines = filter(any, rows[top + 1 :])
                return [{name: line[j] for name, j in columns.items()} for line in lines]
    raise InputError(
        f"'{path}' has lost its headings 'student' and 'total'. Type them back, or move the file "
        "out of the folder, and it is written anew."
    )


def _unchanged(text: str, ours: Value, is_utf8: bool = False) -> bool:
    """Saved in another encoding, a letter such as č may come back as another, or as ?."""
    if as_mark(text) is not None:
        return as_mark(text) == as_mark(ours)
    first, second = (normalize("NFC", " ".join(each.split())) for each in (text, written(ours)))
    encoding = "utf-8" if is_utf8 else "ascii"
    return first.encode(encoding, "replace") == second.encode(encoding, "replace")


def _id_in(line: dict[str, str]) -> str:
    """Excel turns a long ID into 7.1E+12."""
    return "" if re.search(r"\dE\+\d", line["student"]) else id_in(line["student"])


def _as_we_wrote(line: dict[str, str], written_lines: list[Line]) -> Line:
    """The line that this one was, by its student and its file, or by whichever is left."""
    student, file = canonical(_id_in(line)), line.get("file", "")

    def with_file(lines: list[Line]) -> list[Line]:
        return [each for each in lines if file and _unchanged(file, each["file"])]

    def differences(ours: Line) -> int:
        return sum(text != written(ours.get(heading)) for heading, text in line.items())

    by_id = [e for e in written_lines if student and canonical(written(e["student"])) == student]
    return min(with_file(by_id) or with_file(written_lines) or by_id, key=differences, default={})


def _as_typed(heading: str, text: str) -> Value:
    """In a column of her own, 1,5 and -2 are numbers, but 007 may be a code."""
    number = as_mark(text)
    return text if number is None or heading == COMMENT or re.match(r"0\d", text) else number


class GradesCsv:
    """The file as it lies in the folder. It is read against the lines that were written to it."""

    def __init__(self, path: Path, ledger: Ledger, workbook_headings: Collection[str]) -> None:
        self._path, self._ledger, self._taken = path, ledger, workbook_headings
        self._history, self._lines_of = ledger.grades_csv, cache(self._lines_in)
        self.content, self.edits = path.read_bytes() if path.exists() else None, 0
        text = (self.content or b"").decode(errors="replace")
        self._is_utf8 = not text.isascii() and "\N{REPLACEMENT CHARACTER}" not in text

    def _lines_in(self, run: int) -> list[Line]:
        lines = (self._history.shown_in(key, run) for key in self._history.shown)
        return [line for line in lines if line.get(FILE_NUMBER) is not None]

    def read(self) -> list[str]:
        """Take her edits into the ledger. Gives a notice if there were any."""
        if not self.content or self._ledger.saves.note(self.content):
            return []
        for place, line in enumerate(_read(self.content, self._path), 2):
            # Format 1 has no column of runs; its lines are in the ledger as those of run 0.
            usual = 0 if _RUN not in line and self._lines_of(0) else self._ledger.run
            run = int(line[_RUN]) if line.get(_RUN, "").isdecimal() else usual
            self._move_line(line, place, run)
        moved = counted(self.edits, "cell")
        return [f"Moved from {GRADES} to {MARKS}: {moved}."] if self.edits else []

    def _is_news(self, source: str, heading: str, text: str) -> bool:
        """While the file is open in Excel it cannot be replaced, so an edit is met again."""
        if self._history.latest(source, heading).value == text:
            return False
        self._history.add(source, heading, Entry(text, run=self._ledger.run))
        return True

    def _move_line(self, line: dict[str, str], place: int, run: int) -> None:
        marks, files = self._ledger.marks_sheet, self._ledger.files_sheet
        ours, student = _as_we_wrote(line, self._lines_of(run)), canonical(_id_in(line))
        known = ours or next(iter(self._lines_of(run)), {})
        file, key = int(ours.get(FILE_NUMBER) or 0), written(ours.get(STUDENT_KEY))
        if file and student and not _unchanged(student, canonical(written(ours.get("student")))):
            key, line = student, line | {BELONGS_TO: _id_in(line)}
        elif not file:
            key = key or student or f"row-{place}"
        for heading, text in line.items():
            # Format 1 wrote these afresh each time, and did not record them.
            if heading in _NOT_EDITS or (run == 0 and heading in ("flags", "to mark", "out of")):
                continue
            is_new_column = heading not in known and heading != BELONGS_TO
            target = _own_heading(heading, self._taken) if is_new_column else heading
            if is_new_column and self._is_news(f"header {run}", heading, heading):
                marks.add(HEADER, target, Entry(target, run=self._ledger.run))
            is_edit = text and not _unchanged(text, ours.get(heading), self._is_utf8)
            if not (is_edit and self._is_news(f"{key} {file} {run}", heading, text)):
                continue
            self.edits += 1
            if heading == BELONGS_TO or not key:
                self._enter(files, str(file), heading, text, has_cell=heading == BELONGS_TO)
            else:
                # Format 1 had a line for each file. Two with one ID may be two people's.
                is_shared = sum(each.get(STUDENT_KEY) == key for each in self._lines_of(run)) > 1
                is_hers = is_new_column or heading not in _OUR_HEADINGS
                has_cell = is_hers and not (is_shared and heading == COMMENT)
                marked = file if ours.get(LAST_ANSWER) else 0
                self._enter(marks, key, target, text, has_cell, marked)

    def _enter(
        self, sheet: History, key: str, heading: str, text: str, has_cell: bool, file: int = 0
    ) -> None:
        """Into its own cell, unless that would replace what she typed in the workbook."""
        latest, run = sheet.latest(key, heading), self._ledger.run
        if has_cell and _unchanged(text, latest.value, self._is_utf8):
            return
        if has_cell and (latest.is_blank or (latest.copy == ELSEWHERE and latest.file == file)):
            sheet.add(key, heading, Entry(_as_typed(heading, text), run=run, file=file))
        else:
            sheet.set_aside(key, f"{heading} in {GRADES}: {text}", run)

    def renewed(self, book: Gradebook) -> bytes:
        """The file to save. Each line says which run it is from, and the ledger keeps it."""
        ledger, history = self._ledger, self._history
        own_columns, lines = ledger.marks_sheet.typed(HEADER), {}
        for row in book.rows + book.unowned:
            line, key = _line(row, book.out_of, own_columns), row.student.key
            lines[f"student {key}" if key else f"file {line[FILE_NUMBER]}"] = line
        history.show(lines, ledger.run)
        table = [
            {h: _whole(cell) for h, cell in line.items() if h not in (STUDENT_KEY, FILE_NUMBER)}
            | {_RUN: max(versions[-1][0] for versions in history.shown[key].values())}
            for key, line in lines.items()
        ]
        content = csv_bytes(pd.DataFrame(table, dtype=object), ledger.decimal)
        ledger.saves.note(content)
        return content
