"""grades.csv: a line for each student. It is output only."""

from collections.abc import Collection

import pandas as pd

from tutor.io.writing import csv_bytes
from tutor.teaching.grading.cells import COMMENT, FILE_NUMBER, Value
from tutor.teaching.grading.gradebook import Gradebook, Row
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import LAST_ANSWER
from tutor.teaching.grading.saves import HEADER

GRADES = "grades.csv"
# Among a row's cells in the ledger, the key of its student's row in the workbook.
STUDENT_KEY = "#student"
RUN = "grading run"
# A spreadsheet rewrites these of its own accord, or they say which row this is.
NOT_EDITS = {"student", "file", LAST_ANSWER, RUN}
OUR_HEADINGS = {"name", "total", "out of", "to mark", "flags"} | NOT_EDITS

Line = dict[str, Value]


def own_heading(heading: str, taken: Collection[str]) -> str:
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
        **{own_heading(h, OUR_HEADINGS): row.own_columns.get(h) for h in own_columns},
        STUDENT_KEY: row.student.key,
        FILE_NUMBER: row.file.number if row.file else 0,
    }


def grades_table(book: Gradebook, ledger: Ledger) -> bytes:
    """The file's content. Each line says which run it is from, and the ledger keeps it."""
    history, own_columns, lines = ledger.grades_csv, ledger.marks_sheet.typed(HEADER), {}
    for row in book.rows + book.unowned:
        line = _line(row, book.out_of, own_columns)
        lines[f"student {row.student.key}" if row.student.key else f"file {line[FILE_NUMBER]}"] = (
            line
        )
    history.show(lines, ledger.run)
    table = [
        {h: _whole(cell) for h, cell in line.items() if h not in (STUDENT_KEY, FILE_NUMBER)}
        | {RUN: max(versions[-1][0] for versions in history.shown[key].values())}
        for key, line in lines.items()
    ]
    content = csv_bytes(pd.DataFrame(table, dtype=object), ledger.decimal)
    ledger.saves.note(content)
    return content


def _whole(cell: Value) -> Value:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
