"""One run of `tutor grade`: add to what the folder remembers, and write everything from that."""

from hashlib import sha256
from pathlib import Path

import tutor
from tutor._common.errors import InputError
from tutor._common.paths import DATA
from tutor._common.progress import progress
from tutor.exercises.student_id import canonical
from tutor.io.reading import check_decimal
from tutor.teaching.grading import folder, pages, upgrade, upload
from tutor.teaching.grading.choice import choose
from tutor.teaching.grading.class_list import ClassList, check_is_this_class, read_rows, understand
from tutor.teaching.grading.gradebook import Gradebook
from tutor.teaching.grading.grades_csv import GRADES, GradesCsv
from tutor.teaching.grading.ledger import LEDGER, Ledger
from tutor.teaching.grading.marking import mark, typed_id
from tutor.teaching.grading.students import Students
from tutor.teaching.grading.submissions import read_submissions
from tutor.teaching.grading.workbook import MARKS, MarksWorkbook


def _forget_outdated_results(ledger: Ledger, is_named: bool) -> None:
    """Keys may change with the course's code or data, or with a file given as --assignment."""
    course = sorted([*Path(tutor.__file__).parent.rglob("*.py"), *DATA.rglob("*.csv")])
    digest = sha256(b"".join(map(Path.read_bytes, course))).hexdigest()
    if is_named or digest != ledger.judged_by:
        for file in ledger.files:
            file.results = []
    ledger.judged_by = digest


def _class_lists(ledger: Ledger, path: Path | None) -> list[ClassList]:
    """Every list that was ever given, the newest last."""
    ids = {canonical(typed_id(file, ledger.assignment)) for file in ledger.files} - {""}
    if path:
        rows = read_rows(path)
        senders = {sender for file in ledger.files for sender in file.senders} - {""}
        check_is_this_class(understand(rows, ids), path, ids, senders)
        ledger.class_lists = [*(other for other in ledger.class_lists if other != rows), rows]
    return [understand(rows, ids) for rows in ledger.class_lists]


def grade(
    source: Path | None,
    out: Path,
    assignment: object = None,
    class_list: Path | None = None,
    decimal: str = "",
    column: str = "",
) -> tuple[Gradebook, list[str]]:
    """Add the folder, zip or notebook `source` to the class in `out`, as `tutor grade` does.

    Gives the class, and what the lecturer should know about the run itself.
    """
    ledger = folder.open_ledger(out)
    if source is None and not ledger.assignment:
        raise InputError(f"Nothing has been graded into '{out}' yet; give the submissions.")
    submissions = read_submissions(source, out) if source else []
    chosen = choose(assignment, ledger, submissions, out)
    ledger.decimal, ledger.canvas_column = decimal or ledger.decimal, column or ledger.canvas_column
    check_decimal(ledger.decimal)

    # What she has typed.
    questions = chosen.questions()
    workbook = MarksWorkbook(out / MARKS, ledger, questions)
    grades = GradesCsv(out / GRADES, ledger, workbook.marks.columns)
    ledger.run = max(ledger.run, workbook.copy) + 1
    before = ledger.as_json()
    notices = workbook.read() + grades.read()

    # What they have handed in.
    _forget_outdated_results(ledger, assignment is not None)
    upgrade.rejoin(ledger, submissions, chosen)
    ledger.add(submissions)
    lists = _class_lists(ledger, class_list)
    batch = [mark(file, chosen) for file in progress(ledger.files, "Grading")]
    students = Students(ledger, lists, batch)
    notices += students.notices
    book = Gradebook(chosen, questions, students)

    # What comes of it.
    workbook.show(book)
    new_grades = grades.renewed(book)
    feedback = {row: pages.feedback_page(book, row) for row in book.rows if row.has_page}
    outputs = {pages.page_name(row): page for row, page in feedback.items()}
    listed = next((each for each in reversed(lists) if each.platform), None)
    if listed and listed.platform:
        is_fresh = bool(class_list) and listed is lists[-1]
        outputs[upload.SHEET], notice = upload.filled_sheet(listed, book, ledger, is_fresh)
        outputs[upload.ZIP] = upload.feedback_zip(feedback, listed.platform)
        notices.append(notice)
    elif class_list and any(student.sender for student in students.all):
        notices.append(
            "For an upload, the class list must be Moodle's worksheet, graded in points."
        )

    # The ledger goes first: after it, an interrupted run leaves only copies that are out of date.
    if ledger.as_json() == before:
        ledger.run -= 1
    renewed = workbook.renewed()
    folder.write(out / LEDGER, ledger.as_json())
    folder.put_away_format_1(out)
    if renewed:
        notices += folder.replace_hers(out / MARKS, workbook.content, renewed, back_up=True)
    notices += folder.replace_hers(out / GRADES, grades.content, new_grades, grades.edits > 0)
    outputs[pages.REPORT] = pages.report_page(book, notices)
    folder.write_ours(out, outputs)
    return book, notices
