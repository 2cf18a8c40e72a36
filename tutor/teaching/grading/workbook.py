"""marks.xlsx: the sheet of marks, the sheet of files, and the rubric."""

import re
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment

from tutor._common.errors import InputError
from tutor._common.printout import Grid
from tutor.exercises.question import Question
from tutor.teaching.grading.cells import BY_HAND, COMMENT, FILE_NUMBER, History, Value
from tutor.teaching.grading.gradebook import Gradebook, Row
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import LAST_ANSWER, Marked
from tutor.teaching.grading.sheet import FLAGS, Column, SharedSheet, font, header_row, put_text
from tutor.teaching.grading.students import BELONGS_TO, NOBODY

MARKS = "marks.xlsx"
_GREY, _RED = font(color="777777"), font(color="B03A00")
_STAMP = re.compile(r"Keep this line: (\S+), grading run (\d+)")
_FILE_COLUMNS = {
    "file number": Column(False, 9),
    "file": Column(False, 50),
    "student": Column(False, 16),
    BELONGS_TO: Column(True, 16, f"A student's ID, or {NOBODY} to take the file out."),
    "status": Column(False, 60),
    LAST_ANSWER: Column(False, 20),
}


def tables_in(question: Question) -> list[Grid]:
    """The tables in a question are the student's own, and a written answer refers to them."""
    return [block for block in question.statement() if isinstance(block, Grid)]


def mark_columns(questions: Mapping[int, Question]) -> dict[str, Column]:
    """What must be marked comes first, and what may be overruled after it."""
    columns = {"student": Column(False, 12), "name": Column(False, 20)}
    computed = {}
    for number, question in questions.items():
        if not question.rubric:
            prompt = f"{question.title}: 0 to {question.points}. Type only to overrule."
            computed[f"computed {number}"] = Column(False, 12, type_face=_GREY)
            computed[f"Q{number}"] = Column(True, 5, prompt, question.points)
            continue
        if tables_in(question):
            columns[f"table {number}"] = Column(False, 52, type_face=font("Courier New", 9))
        prompt = "\n".join(["One point for each:", *question.rubric])
        columns[f"answer {number}"] = Column(False, 66)
        columns[f"Q{number}"] = Column(True, 6, prompt, question.points)
    comment = Column(True, 32, "The student will read this.")
    return columns | {COMMENT: comment, FLAGS: Column(False, 40, type_face=_RED)} | computed


def _marks_row(row: Row, questions: Mapping[int, Question]) -> dict[str, Value]:
    student, marked = row.student, row.marked
    cells: dict[str, Value] = {
        "student": student.label,
        "name": student.name,
        FLAGS: row.remarks,
    }
    cells[BY_HAND] = float(not (student.files or student.is_enrolled))
    cells[FILE_NUMBER] = marked.file.number if marked else 0
    for number, points in marked.points.items() if marked else ():
        if marked and not questions[number].rubric:
            cells[f"computed {number}"] = points
        elif marked and marked.verdicts:
            answer = str(marked.verdicts[number].given[""]).strip()
            cells[f"answer {number}"] = answer if points is None else "(No answer: 0 points.)"
            cells[f"table {number}"] = "\n".join(
                map(Grid.text, tables_in(marked.questions[number]))
            )
    return cells


def _files_row(marked: Marked, book: Gradebook) -> dict[str, Value]:
    owner = book.students.owners.get(marked.file.number)
    if owner is None:
        status = " ".join(marked.flags) if marked in book.students.unowned else "Taken out."
    elif marked.points:
        status = "Counts." if marked is owner.counting else "A later file counts."
    else:
        status = " ".join(marked.flags)
    return {
        "file number": marked.file.number,
        "file": "\n".join([marked.file.name, *marked.file.twins]),
        "student": owner.label if owner else None,
        "status": status,
        LAST_ANSWER: marked.last_answer,
    }


def _new_workbook() -> Any:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.create_sheet("marks").freeze_panes = "C2"
    book.create_sheet("files").freeze_panes = "A2"
    return book


class MarksWorkbook:
    """The workbook as it lies in the folder, or a new one. `copy` is the run that wrote it."""

    def __init__(self, path: Path, ledger: Ledger, questions: Mapping[int, Question]) -> None:
        self._path, self._ledger, self._questions = path, ledger, questions
        self.content = path.read_bytes() if path.exists() else None
        self._book = _new_workbook() if self.content is None else self._load(rich_text=True)
        self._results = cache(lambda: self._load(data_only=True))
        self._stamp, self.copy = self._find_stamp()
        self.marks = self._shared(
            "marks", mark_columns(questions), ledger.marks_sheet, ledger.row_keys
        )
        self.files = self._shared("files", _FILE_COLUMNS, ledger.files_sheet, {})

    def _load(self, **options: Any) -> Any:
        try:
            return load_workbook(BytesIO(self.content or b""), **options)
        except (BadZipFile, LookupError, ValueError, TypeError, SyntaxError) as error:
            raise InputError(
                f"'{self._path}' is damaged, has a password or is not a workbook. Move it out of "
                "the folder, and it is made anew with all that the last run read from it."
            ) from error

    def _find_stamp(self) -> tuple[Any, int]:
        corners = (sheet["A1"] for sheet in self._book.worksheets if sheet.max_row > 1)
        for corner in corners:
            if found := _STAMP.fullmatch(str(corner.value)):
                if found[1] != self._ledger.assignment:
                    raise InputError(
                        f"'{self._path}' is for {found[1]}; move it to that assignment's folder."
                    )
                return corner, int(found[2])
        return None, 0

    def _shared(
        self, title: str, columns: Mapping[str, Column], history: History, keys: Mapping[str, str]
    ) -> SharedSheet:
        key, sheets = next(iter(columns)), self._book.worksheets
        # If she has renamed the sheet, it is the first with our headings.
        named = [sheet for sheet in sheets if sheet.title == title]
        hers = next(heading for heading, column in columns.items() if column.is_hers).casefold()
        alike = [each for each in sheets if header_row(each, key) and header_row(each, hers)]
        cells = next(iter(named + alike), None) or self._book.create_sheet(title)
        if cells.max_row > 1 and header_row(cells, key) is None:
            raise InputError(
                f"The sheet '{title}' of '{self._path}' has lost its heading '{key}'; type it back."
            )
        return SharedSheet(cells, lambda: self._results()[cells.title], columns, history, keys)

    def read(self) -> list[str]:
        """Take her entries into the ledger. Names the cells in which this copy is behind it."""
        if self.content is None:
            return []
        sheets, time = (self.marks, self.files), str(self._book.properties.modified)
        changes = [change for sheet in sheets for change in sheet.changes(self.copy)]
        save = self._ledger.saves.judge(self.content, self.copy, time, changes)
        return [cell for sheet in sheets for cell in sheet.read(save, self._ledger.run)]

    def flag_typed_over(self, book: Gradebook) -> None:
        for row in book.rows:
            for heading in self.marks.typed_over(row.student.key, spared=["name"]):
                row.flags.append(
                    f"What you typed under '{heading}' is not read; empty that cell to renew it."
                )

    def show(self, book: Gradebook) -> None:
        """Bring our cells up to date, here and in the ledger."""
        marks = {row.student.key: _marks_row(row, self._questions) for row in book.rows}
        files = {str(each.file.number): _files_row(each, book) for each in book.batch}
        for sheet, rows in (self.marks, marks), (self.files, files):
            sheet.update(rows, self._ledger.run)

    def _add_rubric(self) -> Any:
        sheet = self._book.create_sheet("rubric")
        lines: list[tuple[str, bool]] = [
            ("", False),
            (
                "Type under the yellow headings, save, and grade again.",
                False,
            ),
        ]
        for number, question in self._questions.items():
            if question.rubric:
                lines += [("", False), (f"Q{number}. {question.title}", True)]
                lines += [
                    (b.text(), False) for b in question.statement() if not isinstance(b, Grid)
                ]
                lines += [("What a good answer says", True)]
                lines += [(block.text(), False) for block in question.solution()]
        for place, (text, bold) in enumerate(lines, 1):
            cell = sheet.cell(place, 1)
            put_text(cell, text)
            cell.font, cell.alignment = font(bold=bold), Alignment(wrap_text=True, vertical="top")
            sheet.row_dimensions[place].height = 15 * (1 + len(text) // 105) + 3
        sheet.column_dimensions["A"].width, sheet["A1"].font = 110, _GREY
        return sheet["A1"]

    def renewed(self) -> bytes | None:
        """The workbook to save; None if the one in the folder is up to date."""
        if self.copy == self._ledger.run and not self.marks.changed and not self.files.changed:
            return None
        stamp = self._stamp or self._add_rubric()
        stamp.value = f"Keep this line: {self._ledger.assignment}, grading run {self._ledger.run}"
        self._book.save(content := BytesIO())
        self._ledger.saves.note(content.getvalue())
        return content.getvalue()
