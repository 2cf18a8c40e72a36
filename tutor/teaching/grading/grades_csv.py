"""grades.csv: a line for each student. It is output only."""

from collections.abc import Collection

import pandas as pd

from tutor.io.writing import csv_bytes
from tutor.teaching.grading.cells import COMMENT, FILE_NUMBER, HEADER, Value
from tutor.teaching.grading.gradebook import Gradebook
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import LAST_ANSWER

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


def _lines(book: Gradebook, own_columns: list[str]) -> dict[str, Line]:
    """A line for each student, and one for each file whose student is unknown."""
    lines: dict[str, Line] = {}
    for row in book.rows:
        marked = row.marked or next(reversed(row.student.files), None)
        lines[f"student {row.student.key}"] = {
            "student": row.student.label,
            "total": row.total,
            "out of": book.out_of,
            **{f"Q{number}": points for number, points in row.points.items()},
            "to mark": " ".join(f"Q{number}" for number in row.to_mark),
            COMMENT: row.comment,
            "flags": row.remarks,
            LAST_ANSWER: row.marked.last_answer if row.marked else "",
            "file": marked.file.name if marked else "",
            "name": row.student.name,
            **{
                own_heading(heading, OUR_HEADINGS): row.own_columns.get(heading)
                for heading in own_columns
            },
            STUDENT_KEY: row.student.key,
            FILE_NUMBER: marked.file.number if marked else 0,
        }
    for marked in book.students.unowned:
        lines[f"file {marked.file.number}"] = {
            "out of": book.out_of,
            "flags": " ".join(marked.flags),
            "file": marked.file.name,
            FILE_NUMBER: marked.file.number,
        }
    return lines


def grades_table(book: Gradebook, ledger: Ledger) -> bytes:
    """The file's content. Each line says which run it is from, and the ledger keeps it."""
    own_columns = list(ledger.marks_sheet.typed(HEADER))
    marks = [f"Q{number}" for number in book.questions]
    headings = ["student", "total", "out of", *marks, "to mark", COMMENT, "flags", LAST_ANSWER]
    headings += [
        "file",
        "name",
        *(own_heading(heading, OUR_HEADINGS) for heading in own_columns),
        RUN,
    ]
    lines = {key: dict.fromkeys(headings) | line for key, line in _lines(book, own_columns).items()}
    ledger.grades_csv.show(lines, ledger.run)
    rows = []
    for key, line in lines.items():
        run = max(versions[-1][0] for versions in ledger.grades_csv.shown[key].values())
        cells = [(line | {RUN: run}).get(heading) for heading in headings]
        rows.append([int(c) if isinstance(c, float) and c.is_integer() else c for c in cells])
    return csv_bytes(pd.DataFrame(rows, columns=headings, dtype=object), ledger.decimal)
