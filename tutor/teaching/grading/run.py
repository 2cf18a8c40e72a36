"""One run of `tutor grade`: add to what the folder remembers, and write everything from that."""

from pathlib import Path
from typing import NamedTuple

from tutor._common.errors import InputError, listing
from tutor._common.notation import counted, number
from tutor._common.progress import progress
from tutor.exercises.assignment import Assignment, name_in
from tutor.exercises.chosen import Chosen
from tutor.exercises.course import HOMEWORK
from tutor.exercises.lookup import find_assignment
from tutor.exercises.student_id import canonical
from tutor.io.reading import check_decimal
from tutor.teaching.grading import folder, pages, upgrade, upload
from tutor.teaching.grading.class_list import ClassList, check_is_this_class, read_rows, understand
from tutor.teaching.grading.csv_edits import Edits
from tutor.teaching.grading.gradebook import Gradebook
from tutor.teaching.grading.grades_csv import GRADES, grades_table
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import commonest_assignment, mark, typed_id
from tutor.teaching.grading.platforms import CANVAS
from tutor.teaching.grading.students import Students
from tutor.teaching.grading.submissions import Submission, read_submissions
from tutor.teaching.grading.workbook import MARKS, MarksWorkbook


class Graded(NamedTuple):
    """The class after a run, and what the lecturer should know about the run itself."""

    book: Gradebook
    notices: list[str]


def _assignment_source(given: object, ledger: Ledger | None, files: list[Submission]) -> object:
    """A name in a submission never causes a file to be read, and only --assignment runs one."""
    if given is not None:
        return given
    if ledger and ledger.source:
        if not Path(ledger.source).is_file():
            raise InputError(
                f"This class was graded with '{ledger.source}', which is no longer there; "
                "say where it is now with --assignment."
            )
        return ledger.source
    if (name := ledger.assignment if ledger else commonest_assignment(files)) not in HOMEWORK:
        raise InputError(
            f"This is {name_in(name)!r}, which is not one of the course's weeks; "
            "give its spreadsheet, .toml or .py file with --assignment."
        )
    return name


def _check_is_as_handed_out(assignment: Chosen, source: Path, answered: set[str]) -> None:
    """`answered` are the identities of what the class has worked on."""
    if assignment.identity in answered:
        return
    for identity in sorted(answered):
        if (name := name_in(identity)) == assignment.name:
            raise InputError(
                f"'{source.name}' has changed since it was handed out, in its table or its "
                "questions, so the keys would be wrong. Grade with the copy that students got, "
                f"as in --assignment class/{next(iter(assignment.files()))}."
            )
        if identity.endswith(f".{assignment.fingerprint}"):
            raise InputError(
                f"'{source.name}' had another name when it was handed out, and the students' "
                f"numbers depend on that; name it {name}{source.suffix} again."
            )


def _assignment(
    source: object, ledger: Ledger | None, files: list[Submission], out: Path
) -> Assignment:
    assignment = find_assignment(source)
    if isinstance(assignment, Chosen):
        handed_in = {record.assignment for each in files for record in each.records}
        answered = {ledger.assignment} if ledger else handed_in
        _check_is_as_handed_out(assignment, Path(str(source)), answered)
    for_others = [
        each
        for each in files
        if each.records and all(r.assignment != assignment.identity for r in each.records)
    ]
    if ledger and (ledger.assignment != assignment.identity or len(for_others) == len(files) > 1):
        raise InputError(
            f"'{out}' holds the grades for {name_in(ledger.assignment)}; choose another --out."
        )
    return assignment


def _class_lists(ledger: Ledger, path: Path | None) -> list[ClassList]:
    """Every list that was ever given, the newest last."""
    ids = {canonical(typed_id(file, ledger.assignment)) for file in ledger.files} - {""}
    if path:
        rows = read_rows(path)
        senders = {sender for file in ledger.files for sender in file.senders} - {""}
        check_is_this_class(understand(rows, ids), path, ids, senders)
        ledger.class_lists = [*(other for other in ledger.class_lists if other != rows), rows]
    return [understand(rows, ids) for rows in ledger.class_lists]


def _for_platform(
    listed: ClassList, book: Gradebook, ledger: Ledger, assignment: Assignment, is_fresh: bool
) -> tuple[bytes, str]:
    column, where = None, "Moodle"
    if listed.platform is CANVAS:
        column = upload.canvas_column(listed, assignment, ledger.canvas_column)
        where = ledger.canvas_column = listed.rows[0][column]
    sheet, most = upload.filled_sheet(listed, book, ledger.marks_sheet, column, is_fresh)
    senders = {person.sender for person in listed.people.values()}
    ready = counted(
        sum(row.final is not None and row.student.sender in senders for row in book.rows), "grade"
    )
    return sheet, f"{folder.UPLOAD}/{GRADES} has {ready} for {where}, out of {number(most)}."


def grade(
    source: Path | None,
    out: Path,
    assignment: object = None,
    class_list: Path | None = None,
    decimal: str = "",
    column: str = "",
) -> Graded:
    """Add the folder, zip or notebook `source` to the class in `out`, as `tutor grade` does."""
    remembered = folder.open_ledger(out)
    if source is None and remembered is None:
        raise InputError(f"Nothing has been graded into '{out}' yet; give the submissions.")
    submissions = read_submissions(source, out) if source else []
    assignment = _assignment_source(assignment, remembered, submissions)
    chosen = _assignment(assignment, remembered, submissions, out)
    ledger, questions = remembered or Ledger(chosen.identity), chosen.questions()
    before, notices = ledger.contents(), []
    ledger.decimal = decimal or ledger.decimal
    check_decimal(ledger.decimal)

    workbook = MarksWorkbook(out / MARKS, ledger, questions)
    ledger.run = max(ledger.run, workbook.copy) + 1
    if behind := workbook.read():
        notices.append(
            f"{MARKS} was an older copy. Put back from the newer one: {listing(behind)}. "
            "To change those, close the workbook and open it afresh."
        )
    old_grades = folder.content_of(out / GRADES)
    edits = Edits(ledger, workbook.marks.columns)
    if old_grades:
        edits.move(old_grades, out / GRADES)
    if edits.count:
        notices.append(f"Moved from {GRADES} to {MARKS}: {counted(edits.count, 'cell')}.")
    upgrade.rejoin(ledger, submissions, chosen)
    ledger.add(submissions)
    if isinstance(chosen, Chosen):
        ledger.source = str(Path(str(assignment)).resolve())
    ledger.canvas_column = column or ledger.canvas_column
    lists = _class_lists(ledger, class_list)

    batch = [mark(file, chosen) for file in progress(ledger.files, "Grading")]
    book = Gradebook(Students(ledger, lists, batch), batch, questions, ledger.marks_sheet)
    workbook.flag_typed_over(book)
    workbook.show(book)
    new_grades = grades_table(book, ledger)
    rows = [row for row in book.rows if pages.has_page(row)]
    feedback = {
        row.student.key: pages.feedback_page(chosen, book, row)
        for row in progress(rows, "Feedback")
    }
    outputs = {pages.page_name(row): feedback[row.student.key] for row in rows}
    listed = next((each for each in reversed(lists) if each.platform), None)
    if listed and listed.platform:
        sheet, notice = _for_platform(
            listed, book, ledger, chosen, bool(class_list) and listed is lists[-1]
        )
        outputs[f"{folder.UPLOAD}/{GRADES}"] = sheet
        outputs[f"{folder.UPLOAD}/feedback.zip"] = upload.feedback_zip(
            book, feedback, listed.platform
        )
        notices.append(notice)
    elif class_list and any(student.sender for student in book.students.all):
        notices.append(
            "For an upload, the class list must be Moodle's worksheet, graded in points."
        )

    # The ledger goes first: after it, an interrupted run leaves only copies that are out of date.
    if ledger.contents() == before and ledger.run > 1:
        ledger.run -= 1
    renewed = workbook.renewed()
    out.mkdir(parents=True, exist_ok=True)
    ledger.save(out)
    folder.put_away_format_1(out)
    if renewed:
        notices += folder.replace_hers(out / MARKS, workbook.content, renewed, back_up=True)
    notices += folder.replace_hers(out / GRADES, old_grades, new_grades, back_up=edits.count > 0)
    for page in out.glob(f"{pages.FEEDBACK}/student-*.html"):
        if page.relative_to(out).as_posix() not in outputs:
            page.unlink()
    for name, content in (
        outputs | {pages.REPORT: pages.report_page(chosen, book, notices)}
    ).items():
        folder.write(out / name, content)
    return Graded(book, notices)
