"""marks.xlsx: the sheet of marks, the sheet of files, and the rubric."""

import re
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from openpyxl import Workbook, load_workbook

from tutor._common.errors import InputError, listing
from tutor._common.printout import Grid
from tutor.exercises.question import Question
from tutor.teaching.grading.cells import BY_HAND, COMMENT, FILE_NUMBER, Value
from tutor.teaching.grading.gradebook import Gradebook, Row
from tutor.teaching.grading.history import History
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import LAST_ANSWER, Marked
from tutor.teaching.grading.sheet import (
    CENTRED,
    FLAGS,
    TEXT,
    Column,
    SharedSheet,
    font,
    header_row,
    make_room,
    put_text,
)
from tutor.teaching.grading.students import BELONGS_TO, NOBODY, Students

MARKS = "marks.xlsx"
_GREY, _RED = font(color="777777"), font(color="B03A00")
_STAMP = re.compile(r"Keep this line: (\S+), grading run (\d+)")
_RUBRIC_WIDTH = 110
_FILE_COLUMNS = {
    "file number": Column(13, alignment=CENTRED),
    "file": Column(62),
    "student": Column(16),
    BELONGS_TO: Column(16, f"A student's ID, or {NOBODY} to take the file out."),
    "status": Column(50),
    LAST_ANSWER: Column(20),
}


def _mark_columns(questions: Mapping[int, Question]) -> dict[str, Column]:
    """What must be marked comes first, and what may be overruled after it."""
    columns, computed = {"student": Column(12), "name": Column(24)}, {}
    for n, question in questions.items():
        if not question.rubric:
            prompt = f"{question.title}: 0 to {question.points}. Type only to overrule."
            computed[f"computed {n}"] = Column(13, type_face=_GREY, alignment=CENTRED)
            computed[f"Q{n}"] = Column(6, prompt, question.points, alignment=CENTRED)
            continue
        if any(isinstance(block, Grid) for block in question.statement()):
            columns[f"table {n}"] = Column(52, type_face=font("Courier New", 9))
        prompt = "\n".join(["One point for each:", *question.rubric])
        columns[f"answer {n}"] = Column(66)
        columns[f"Q{n}"] = Column(7, prompt, question.points, alignment=CENTRED)
    comment = Column(32, "The student will read this.")
    return columns | {COMMENT: comment, FLAGS: Column(40, type_face=_RED)} | computed


def _marks_row(row: Row, questions: Mapping[int, Question]) -> dict[str, Value]:
    student = row.student
    cells: dict[str, Value] = {
        "student": student.label,
        "name": student.name,
        FLAGS: row.remarks,
        BY_HAND: float(not (student.files or student.is_enrolled)),
        FILE_NUMBER: student.shown,
    }
    for n, result in row.results.items():
        if questions[n].rubric:
            cells[f"answer {n}"] = "(No answer: 0 points.)" if result.points == 0 else result.words
            cells[f"table {n}"] = result.tables
        else:
            cells[f"computed {n}"] = result.points
    return cells


def _files_row(marked: Marked, students: Students) -> dict[str, Value]:
    owner, status = students.owners.get(marked.file.number), " ".join(marked.flags)
    if owner and marked.results:
        status = "Counts." if marked is owner.counting else "A later file counts."
    return {
        "file number": marked.file.number,
        "file": "\n".join([marked.file.name, *marked.file.twins]),
        "student": owner.label if owner else None,
        "status": status if owner else "Taken out.",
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
        columns = _mark_columns(questions)
        self.marks = self._shared("marks", columns, ledger.marks_sheet, ledger.row_keys)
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
        hers = next(heading for heading, column in columns.items() if column.prompt).casefold()
        alike = [each for each in sheets if header_row(each, key) and header_row(each, hers)]
        cells = next(iter(named + alike), None) or self._book.create_sheet(title)
        if cells.max_row > 1 and header_row(cells, key) is None:
            raise InputError(
                f"The sheet '{title}' of '{self._path}' has lost its heading '{key}'; type it back."
            )
        return SharedSheet(cells, lambda: self._results()[cells.title], columns, history, keys)

    def read(self) -> list[str]:
        """Take her entries into the ledger. Gives a notice if this copy is behind it."""
        if self.content is None:
            return []
        sheets, time = (self.marks, self.files), str(self._book.properties.modified)
        changes = [change for sheet in sheets for change in sheet.changes(self.copy)]
        save = self._ledger.saves.judge(self.content, self.copy, time, changes)
        behind = [cell for sheet in sheets for cell in sheet.read(save, self._ledger.run)]
        notice = (
            f"{MARKS} was an older copy. Put back from the newer one: {listing(behind)}. "
            "To change those, close the workbook and open it afresh."
        )
        return [notice] if behind else []

    def show(self, book: Gradebook) -> None:
        """Bring our cells up to date, here and in the ledger. Flags those that she typed over."""
        for row in book.rows:
            row.flags += [
                f"What you typed under '{heading}' is not read; empty that cell to renew it."
                for heading in self.marks.typed_over(row.student.key)
                if heading != "name"
            ]
        marks = {row.student.key: _marks_row(row, self._questions) for row in book.rows}
        students = book.students
        files = {str(each.file.number): _files_row(each, students) for each in students.batch}
        for sheet, rows in (self.marks, marks), (self.files, files):
            sheet.update(rows, self._ledger.run)

    def _add_rubric(self) -> Any:
        sheet = self._book.create_sheet("rubric")
        sheet.column_dimensions["A"].width, sheet["A1"].font = _RUBRIC_WIDTH, _GREY

        def add(text: str, bold: bool = False) -> None:
            cell = sheet.cell(sheet.max_row + 1, 1)
            put_text(cell, text)
            cell.font, cell.alignment = font(bold=bold), TEXT
            make_room(sheet, cell.row, text, _RUBRIC_WIDTH)

        add("On the other sheets, type under the yellow headings, save, and grade again.")
        for number, question in self._questions.items():
            if question.rubric:
                add(f"\nQ{number}. {question.title}", bold=True)
                add("\n".join(b.text() for b in question.statement() if not isinstance(b, Grid)))
                add("What a good answer says", bold=True)
                for block in question.solution():
                    add(block.text())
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
