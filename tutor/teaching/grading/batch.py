"""From a class's files to grades.csv, the report and the feedback pages."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tutor._common.errors import InputError
from tutor._common.progress import progress
from tutor.exercises.lookup import find_assignment
from tutor.exercises.student_id import canonical
from tutor.io.reading import check_decimal
from tutor.teaching.grading.feedback import feedback_page
from tutor.teaching.grading.gradebook import COMPUTED, GRADES, Gradebook
from tutor.teaching.grading.marking import Marked, commonest_assignment, flag_ids, mark
from tutor.teaching.grading.report import report_page
from tutor.teaching.grading.spreadsheet import read_class_list
from tutor.teaching.grading.submissions import read_submissions

REPORT, FEEDBACK = "report.html", "feedback"


def _page_names(batch: Sequence[Marked]) -> dict[str, str]:
    """A name that every system allows and no other page has, whatever the ID holds."""
    names, uses = {}, Counter[str]()
    for marked in batch:
        if marked.student:
            stem = re.sub(r"[^a-z0-9@-]", "_", marked.student.lower())
            uses[stem] += 1
            again = f".{uses[stem]}" if uses[stem] > 1 else ""
            names[marked.file] = f"{FEEDBACK}/student-{stem}{again}.html"
    return names


def _check_is_ours(out: Path) -> None:
    taken = [name for name in (GRADES, REPORT, FEEDBACK) if (out / name).exists()]
    if taken and not (out / COMPUTED).exists():
        raise InputError(
            f"'{out / taken[0]}' exists without a {COMPUTED} beside it, so it may be someone's "
            "work; choose another --out."
        )


def grade(
    source: Path,
    out: Path,
    assignment: object = None,
    class_list: Path | None = None,
    decimal: str = ".",
) -> list[Marked]:
    """Grade the folder or zip `source` into the folder `out`, as `tutor grade` does.

    >>> from tempfile import TemporaryDirectory
    >>> from tutor._common.paths import NOTEBOOKS
    >>> with TemporaryDirectory() as out:
    ...     grade(NOTEBOOKS / "homework" / "week1.ipynb", Path(out), "week1")[0].flags
    ['No recorded answers: outputs cleared, or never run.']
    """
    check_decimal(decimal)
    _check_is_ours(out)
    submissions = read_submissions(source, out)
    chosen = (
        commonest_assignment(submissions) if assignment is None else find_assignment(assignment)
    )
    batch = [mark(each, chosen) for each in progress(submissions, "Grading")]
    submitted = {canonical(marked.student) for marked in batch if marked.student}
    enrolled = read_class_list(class_list, submitted) if class_list else None
    flag_ids(batch, enrolled)
    absent = [student for key, student in (enrolled or {}).items() if key not in submitted]

    book, pages = Gradebook(batch, chosen, out), _page_names(batch)
    (out / FEEDBACK).mkdir(parents=True, exist_ok=True)
    book.save(decimal)
    for stale in (out / FEEDBACK).glob("student-*.html"):
        stale.unlink()
    for marked in batch:
        if marked.student:
            feedback = feedback_page(chosen, marked, book.rows[marked.file])
            (out / pages[marked.file]).write_text(feedback, "utf-8", "replace")
    (out / REPORT).write_text(
        report_page(chosen, batch, book.rows, pages, absent), "utf-8", "replace"
    )
    return batch
