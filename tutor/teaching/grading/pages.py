"""The students' feedback pages and the lecturer's report."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from statistics import median

from tutor._common.pages import render
from tutor._common.printout import Block
from tutor.exercises.assignment import Assignment
from tutor.exercises.blocks import Picture, Prose
from tutor.exercises.question import Question
from tutor.exercises.verdict import Verdict
from tutor.teaching.grading.gradebook import Gradebook, Row
from tutor.teaching.grading.workbook import tables_in

REPORT, FEEDBACK = "report.html", "feedback"


def page_name(row: Row) -> str:
    """A name that every system allows and no other page has, whatever the ID holds."""
    label = row.student.label.lower()
    stem = re.sub(r"[^a-z0-9@-]", "_", label)
    if not re.fullmatch(r"[a-z0-9@_-]+", label):
        stem += "." + sha256(label.encode()).hexdigest()[:6]
    return f"{FEEDBACK}/student-{stem}.html"


def has_page(row: Row) -> bool:
    return not row.is_absent or bool(row.comment)


def _statement(question: Question) -> list[Block]:
    # Drawing a picture takes longer than all the rest, and the student's notebook has it.
    return [Prose(b.words + ".") if isinstance(b, Picture) else b for b in question.statement()]


def feedback_page(assignment: Assignment, book: Gradebook, row: Row) -> bytes:
    """The template is given no flag and no file's name, so those cannot reach a student."""
    marked = row.marked
    page = render(
        "feedback.html.j2",
        title=f"Feedback: {assignment.title}",
        student=row.student.id if row.student.is_vouched else row.student.name,
        total=row.total,
        out_of=book.out_of,
        to_mark=row.to_mark,
        is_held=row.is_held,
        comment=row.comment,
        points=row.points,
        by_hand=row.by_hand,
        questions=marked.questions if marked else book.questions,
        computed=marked.points if marked else {},
        verdicts=marked.verdicts if marked else {},
        statement=_statement,
    )
    return page.encode("utf-8", "replace")


def _outcome(verdicts: Sequence[Verdict]) -> dict[str, object]:
    mistakes = Counter(mistake for verdict in verdicts for mistake in verdict.mistakes)
    return {
        "right": sum(verdict.status == "right" for verdict in verdicts) / len(verdicts),
        "blank": sum(verdict.is_blank for verdict in verdicts),
        "commonest": mistakes.most_common(1),
    }


def report_page(assignment: Assignment, book: Gradebook, notices: Sequence[str]) -> bytes:
    """What needs attention, how each question went, and the written answers."""
    judged = [row.marked.verdicts for row in book.rows if row.marked and row.marked.verdicts]
    totals = [row.total for row in book.rows if row.total is not None]
    page = render(
        "report.html.j2",
        title=f"Report: {assignment.title}",
        book=book,
        notices=notices,
        median=median(totals) if totals else None,
        outcomes={n: _outcome([each[n] for each in judged]) for n in book.questions if judged},
        pages={row.student.key: page_name(row) for row in book.rows if has_page(row)},
        tables_in=tables_in,
    )
    return page.encode("utf-8", "replace")
