"""What goes back to Moodle or Canvas: its own sheet filled in, and a zip of feedback."""

import csv
import html
import re
from collections.abc import Mapping
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tutor._common.errors import InputError, listing
from tutor._common.notation import counted, number
from tutor.exercises.assignment import Assignment
from tutor.teaching.grading.cells import COMMENT, as_mark, written
from tutor.teaching.grading.class_list import ClassList, Rows, moodle_grade_column
from tutor.teaching.grading.gradebook import Gradebook, Row
from tutor.teaching.grading.history import History
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.platforms import MOODLE, Platform

UPLOAD = "upload"
SHEET, ZIP = f"{UPLOAD}/grades.csv", f"{UPLOAD}/feedback.zip"
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


def _bare(title: str) -> str:
    """Week 01 and week1 alike."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[\W_]", "", title.casefold()))


def _canvas_column(listed: ClassList, assignment: Assignment, wished: str) -> int:
    """The gradebook has a column for every assignment. One with grades is never taken on a hint."""
    header = listed.rows[0]
    titles = {
        j: found[1] for j, h in enumerate(header) if (found := _CANVAS_ASSIGNMENT.fullmatch(h))
    }
    names = {_bare(wished)} if wished else {_bare(assignment.name), _bare(assignment.title)}
    fitting = [j for j, title in titles.items() if names & {_bare(title), _bare(header[j])}]
    if not fitting and not wished:
        named = re.compile(rf"{_bare(assignment.name)}(?!\d)")
        hinted = [
            j for j, title in titles.items() if len(titles) == 1 or named.search(_bare(title))
        ]
        fitting = [j for j in hinted if not any(listed.rows[i][j] for i in listed.people)]
    if len(fitting) == 1:
        return fitting[0]
    if not titles:
        raise InputError("The gradebook has no assignment. Publish it in Canvas, and export again.")
    raise InputError(
        f"Say which column of the gradebook is for {assignment.name}, as in "
        f'--column "{header[min(titles)]}". It has {listing(titles.values(), 20)}.'
    )


def _as_moodle_comment(comment: str) -> str:
    """Moodle shows it as HTML, and a spreadsheet must not take it for a formula."""
    escaped = html.escape(comment.strip(), quote=False).replace("\n", "<br>")
    return re.sub(r"^[-=+@]", lambda first: f"&#{ord(first[0])};", escaped)


def _fill_comments(rows: Rows, graded: Mapping[int, Row], history: History) -> None:
    """They are Moodle's last column, unless that is the time of grading. One typed there stays."""
    if all(re.search(r"^'?-$|\d[:.]\d\d", row[-1]) for row in rows[1:]):
        return
    for i, row in graded.items():
        ours = [_as_moodle_comment(written(e.value)) for e in history.of(row.student.key, COMMENT)]
        if rows[i][-1] in ours:
            rows[i][-1] = _as_moodle_comment(row.comment)


def filled_sheet(
    listed: ClassList, book: Gradebook, ledger: Ledger, is_fresh: bool
) -> tuple[bytes, str]:
    """The sheet with every final total in it, scaled to its maximum, and a notice of that."""
    rows, is_moodle = [list(row) for row in listed.rows], listed.platform is MOODLE
    if is_moodle:
        column, where = moodle_grade_column(rows) or 0, "Moodle"
        maximum = rows[1][column + 1]
    else:
        column = _canvas_column(listed, book.assignment, ledger.canvas_column)
        where = ledger.canvas_column = rows[0][column]
        maximum = next((row[column] for row in rows if row[0] == "Points Possible"), "")
    most = as_mark(maximum) or book.out_of
    by_sender = {row.student.sender: row for row in book.rows if row.final is not None}
    graded = {i: by_sender[p.sender] for i, p in listed.people.items() if p.sender in by_sender}
    for i, row in graded.items():
        if rows[i][column] != "EX":  # Excused in Canvas.
            grade = written(round((row.final or 0) * most / book.out_of, 2))
            rows[i][column] = grade.replace(".", ",") if "," in maximum else grade
    if is_moodle:
        _fill_comments(rows, graded, ledger.marks_sheet)
    elif not is_fresh:
        # The other assignments' grades in an old export would replace newer ones.
        rows = [[*row[: rows[0].index("Section") + 1], row[column]] for row in rows]
    # Canvas reads decimal commas only between semicolons; Moodle expects commas by default.
    separator = ";" if "," in maximum and not is_moodle else ","
    csv.writer(text := StringIO(), delimiter=separator).writerows(rows)
    notice = (
        f"{SHEET} is ready for {where}, with the grades of {len(graded)} of "
        f"{counted(len(listed.people), 'student')}. The maximum there is {number(most)}."
    )
    return text.getvalue().encode("utf-8-sig" if is_moodle else "utf-8"), notice


def _name_in_zip(row: Row, platform: Platform) -> str | None:
    """Canvas needs the number of a file that it holds; for Moodle, the participant's is enough."""
    student = row.student
    for marked in sorted(
        student.files, key=lambda each: (each is row.marked, each.file.number), reverse=True
    ):
        name = marked.file.name
        if (found := platform.find(name)) and platform.sender(name) in ("", student.sender):
            return platform.feedback.format(found[0])
    if platform is MOODLE and student.sender.startswith(MOODLE.label("")):
        name, participant = re.sub(r"[_/\\]", " ", student.name), student.sender.rpartition("-")[2]
        return platform.feedback.format(f"{name}_{participant}_assignsubmission_file")
    return None


def feedback_zip(pages: Mapping[Row, bytes], platform: Platform) -> bytes:
    with ZipFile(content := BytesIO(), "w") as archive:
        for row, page in pages.items():
            if name := _name_in_zip(row, platform):
                archive.writestr(ZipInfo(name), page, ZIP_DEFLATED)
    return content.getvalue()
