"""A class list: any sheet of student IDs, Moodle's grading worksheet or Canvas's gradebook."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from tutor._common.errors import InputError
from tutor.exercises.student_id import canonical
from tutor.io.cells import text_in
from tutor.io.sheets import load_sheet
from tutor.teaching.grading.cells import id_in
from tutor.teaching.grading.platforms import CANVAS, MOODLE, Platform

Rows = list[list[str]]

NUMBER = re.compile(r"\d+([.,]\d+)?")
_PARTICIPANT = re.compile(r"(\D{3,})(\d+)")
_NAME = re.compile(r"[^\d@]{2,}")


class Person(NamedTuple):
    """A line of a class list. `sender` is the platform's label; `student` may be unknown."""

    student: str
    name: str
    sender: str = ""


class ClassList(NamedTuple):
    """The sheet as it was given, and the people in it by their rows."""

    rows: Rows
    people: dict[int, Person]
    platform: Platform | None = None


def read_rows(path: Path) -> Rows:
    """The cells of a CSV file or a workbook as text, so that IDs keep their leading zeros."""
    rows = [list(map(text_in, row)) for row in load_sheet(path, None, None, None, None).cells]
    if not any(map(any, rows)):
        raise InputError(f"'{path}' is empty; give this class's list.")
    return [row for row in rows if any(row)]


def moodle_grade_column(rows: Rows) -> int | None:
    """Headings are in the teacher's language, but the maximum grade always follows the grade."""
    columns = list(zip(*rows[1:], strict=True))
    for j in reversed(range(2, len(columns) - 3)):
        grades, maxima = columns[j], set(columns[j + 1])
        if len(maxima) == 1 and all(map(NUMBER.fullmatch, [*maxima, *filter(None, grades)])):
            return j
    return None


def _matches(ids: Sequence[str], submitted: Collection[str]) -> int:
    return len({canonical(student) for student in ids if student} & set(submitted))


def _best_ids(rows: Rows, columns: range, submitted: Collection[str]) -> list[str]:
    """The column with most of the submitted IDs. They may stand before the @ of an address."""
    whole = [[id_in(row[j]) for row in rows] for j in columns]
    local = [[cell.partition("@")[0] for cell in column] for column in whole]
    return max([*whole, *local, [""] * len(rows)], key=lambda ids: _matches(ids, submitted))


def _platform_ids(rows: Rows, columns: range, submitted: Collection[str]) -> list[str]:
    """The sheet need not hold student IDs at all. Then each notebook says whose numbers it has."""
    ids = _best_ids(rows, columns, submitted)
    return ids if 2 * _matches(ids, submitted) >= max(len(submitted), 1) else [""] * len(rows)


def _canvas(rows: Rows, submitted: Collection[str]) -> ClassList | None:
    header = rows[0]
    has_names = header[:2] == ["Student", "ID"] or header[1:3] == ["FirstName", "ID"]
    if not has_names or "Section" not in header:
        return None
    j = header.index("ID")
    ids = _platform_ids(rows, range(j + 1, header.index("Section")), submitted)
    people = {
        i: Person(ids[i], " ".join(row[:j]), CANVAS.label(row[j]))
        for i, row in enumerate(rows)
        if row[j].isdecimal() and row[0] != "Student, Test"
    }
    return ClassList(rows, people, CANVAS)


def _moodle(rows: Rows, submitted: Collection[str]) -> ClassList | None:
    found = [_PARTICIPANT.fullmatch(row[0]) for row in rows[1:]]
    words = {each[1] for each in found if each}
    if not all(found) or len(words) != 1 or not (grade := moodle_grade_column(rows)):
        return None
    ids = _platform_ids(rows, range(2, grade - 1), submitted)
    # With anonymous marking, only the status stands between the participant and the grade.
    people = {
        i: Person(ids[i], rows[i][1] if grade > 2 else "", MOODLE.label(each[2]))
        for i, each in enumerate(filter(None, found), 1)
    }
    return ClassList(rows, people, MOODLE)


def _plain(rows: Rows, submitted: Collection[str]) -> ClassList:
    ids = _best_ids(rows, range(len(rows[0])), submitted)
    listed = [i for i, student in enumerate(ids) if student]
    # Titles, headings and notes have no digit; where IDs have none either, only the first goes.
    headings = listed if all(re.search(r"\d", student) for student in submitted) else listed[:1]
    words = {
        i for i in headings if not re.search(r"\d", ids[i]) and canonical(ids[i]) not in submitted
    }
    heading = min((i for i in words if all(rows[i])), default=-1)
    listed = [
        i for i in listed if i not in words and (i > heading or canonical(ids[i]) in submitted)
    ]
    columns = [[rows[i][j] for i in listed] for j in range(len(rows[0]))]
    names = [
        column
        for column in columns
        if 2 * len(set(filter(_NAME.fullmatch, column))) > len(column)
        and column != [ids[i] for i in listed]
    ]
    people = {
        i: Person(ids[i], " ".join(column[place] for column in names[:2]).strip())
        for place, i in enumerate(listed)
    }
    return ClassList(rows, people)


def understand(rows: Rows, submitted: Collection[str]) -> ClassList:
    """Find the people in a sheet, given the canonical IDs that were typed into the notebooks."""
    return _canvas(rows, submitted) or _moodle(rows, submitted) or _plain(rows, submitted)


def check_is_this_class(given: ClassList, path: Path, ids: set[str], senders: set[str]) -> None:
    """`ids` and `senders` are of those who handed something in."""
    listed = {each.sender for each in given.people.values()}
    # Moodle numbers the participants anew for every assignment.
    from_moodle = {sender for sender in senders if sender.startswith(MOODLE.label(""))}
    if given.platform is MOODLE and from_moodle and not from_moodle & listed:
        raise InputError(
            f"'{path}' has other participant numbers; give this assignment's worksheet."
        )
    enrolled = {canonical(each.student) for each in given.people.values()}
    if ids and not senders & listed and not ids & enrolled:
        raise InputError(
            f"'{path}' holds none of the submitted IDs; give this class's list. "
            "A Moodle worksheet must be that of an assignment graded in points."
        )
