"""Read a lecturer's spreadsheets as text, so that IDs keep their leading zeros."""

from collections.abc import Collection
from pathlib import Path

from tutor._common.errors import InputError
from tutor.exercises.student_id import as_id, canonical
from tutor.io.sheets import load_sheet


def read_cells(path: Path) -> list[list[str]]:
    """The rows of a CSV file or a workbook."""
    sheet = load_sheet(path, None, None, None, None)
    rows = [[sheet.text(cell).strip() for cell in row] for row in sheet.cells]
    if not any(map(any, rows)):
        raise InputError(f"'{path}' is empty; restore it, or remove it.")
    return rows


def read_class_list(path: Path, submitted: Collection[str]) -> dict[str, str]:
    """Each enrolled ID under its canonical form, from the column with most of the `submitted`."""
    known = set(map(canonical, submitted))
    columns = [
        [student for cell in column if (student := as_id(cell[:80]))]
        for column in zip(*read_cells(path), strict=True)
    ]
    students = max(columns, key=lambda column: len(known & set(map(canonical, column))))
    if known and not known & set(map(canonical, students)):
        raise InputError(f"'{path}' holds none of the submitted IDs; give this class's list.")
    first = "".join(students[:1])
    has_heading = canonical(first) not in known and not any(map(str.isdigit, first))
    return {canonical(student): student for student in students[has_heading:]}
