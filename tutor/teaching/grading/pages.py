"""The students' feedback pages and the lecturer's report."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from statistics import median

from tutor._common.pages import render
from tutor.teaching.grading.gradebook import Gradebook, Row

REPORT, FEEDBACK = "report.html", "feedback"


def page_name(row: Row) -> str:
    """A name that every system allows and no other page has, whatever the ID holds."""
    label = row.student.label.lower()
    stem = re.sub(r"[^a-z0-9@-]", "_", label)
    if not re.fullmatch(r"[a-z0-9@_-]+", label):
        stem += "." + sha256(label.encode()).hexdigest()[:6]
    return f"{FEEDBACK}/student-{stem}.html"


def feedback_page(book: Gradebook, row: Row) -> bytes:
    """The template is given no flag and no file's name, so those cannot reach a student."""
    page = render(
        "feedback.html.j2",
        title=f"Feedback: {book.assignment.title}",
        student=row.student.id if row.student.is_vouched else row.student.name,
        total=row.total,
        out_of=book.out_of,
        to_mark=row.to_mark,
        is_held=row.is_held,
        comment=row.comment,
        points=row.points,
        questions=book.questions,
        results=row.results,
    )
    return page.encode("utf-8", "replace")


def report_page(book: Gradebook, notices: Sequence[str]) -> bytes:
    """What needs attention, how each question went, and the written answers."""
    judged = [row for row in book.rows if row.marked and row.marked.answers]
    totals = [row.total for row in book.rows if row.total is not None]
    page = render(
        "report.html.j2",
        title=f"Report: {book.assignment.title}",
        book=book,
        notices=notices,
        median=median(totals) if totals else None,
        judged=judged,
        mistakes={
            n: Counter(mistake for row in judged for mistake in row.results[n].mistakes)
            for n in book.questions
        },
        page_name=page_name,
    )
    return page.encode("utf-8", "replace")
