"""The lecturer's report: what needs attention, how each question went, and the written answers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from tutor._common.notation import counted, number
from tutor._common.printout import Grid
from tutor.exercises.assignment import Assignment
from tutor.exercises.blocks import html_of
from tutor.exercises.question import Question
from tutor.exercises.verdict import Verdict
from tutor.teaching.grading.gradebook import GRADES, Row
from tutor.teaching.grading.marking import Marked
from tutor.teaching.pages import Markup, page, table, tag


def _outcome(question: Question, verdicts: Sequence[Verdict]) -> list[object]:
    blank = sum(verdict.is_blank for verdict in verdicts)
    if question.rubric:
        return [tag("span", "marked by hand", kind="quiet"), blank, ""]
    right = sum(verdict.status == "right" for verdict in verdicts) / len(verdicts)
    mistakes = Counter(mistake for verdict in verdicts for mistake in verdict.mistakes)
    commonest = [f"{name} ({counted(n, 'student')})" for name, n in mistakes.most_common(1)]
    return [
        tag("span", tag("meter", value=right), f"{right:.0%}", kind="share"),
        blank,
        *(commonest or [""]),
    ]


def _written(
    n: int,
    question: Question,
    graded: Sequence[Marked],
    rows: Mapping[str, Row],
    links: Mapping[str, object],
) -> list[Markup]:
    answers = []
    for each in graded:
        if each.verdicts[n].status == "written":
            text = tag("div", each.verdicts[n].given[""].strip(), kind="text")
            # The tables in a question are the student's own, and the answer refers to them.
            if tables := [b for b in each.questions[n].statement() if isinstance(b, Grid)]:
                text = tag("div", Markup(html_of(tables)), text)
            answers.append((links[each.file], text, rows[each.file][f"Q{n}"]))
    return [
        tag("h2", f"Written answers to Q{n}. {question.title}"),
        tag("p", f"Type the points in column Q{n} of {GRADES}, and grade again. One point each:"),
        tag("ul", *(tag("li", criterion) for criterion in question.rubric)),
        table(["Student", "Answer", "Points"], answers),
    ]


def report_page(
    assignment: Assignment,
    batch: Sequence[Marked],
    rows: Mapping[str, Row],
    pages: Mapping[str, str],
    absent: Sequence[str],
) -> str:
    """`pages` has the address of each file's feedback, and `absent` those who handed in nothing."""
    questions, graded = assignment.questions(), [marked for marked in batch if marked.verdicts]
    links = {
        file: tag("a", row["student"], href=pages[file]) if file in pages else row["student"]
        for file, row in rows.items()
    }
    lead = f"{len(graded)} of {counted(len(batch), 'file')} graded."
    if totals := [total for row in rows.values() if not isinstance(total := row["total"], str)]:
        worth = sum(question.points for question in questions.values())
        lead += f" The median so far is {number(median(totals))} of {worth} points."
    title = f"Report: {assignment.title}"
    parts = [tag("h1", title), tag("p", lead, kind="lead")]
    flagged = [
        (tag("span", file, kind="file"), links[file], row["flags"])
        for file, row in rows.items()
        if row["flags"]
    ]
    if flagged:
        parts += [tag("h2", "Look at these"), table(["File", "Student", "Why"], flagged)]
    if absent:
        parts += [tag("h2", "On the class list, but in no file"), tag("p", ", ".join(absent))]
    if graded:
        outcomes = [
            [f"Q{n}. {question.title}", *_outcome(question, [each.verdicts[n] for each in graded])]
            for n, question in questions.items()
        ]
        headings = ["Question", "Wholly right", "Blank", "Commonest mistake"]
        parts += [tag("h2", "How each question went"), table(headings, outcomes)]
    for n, question in questions.items():
        parts += _written(n, question, graded, rows, links) if question.rubric else []
    everyone = [
        (links[file], row["total"], tag("span", file, kind="file")) for file, row in rows.items()
    ]
    return page(title, *parts, tag("h2", "Everyone"), table(["Student", "Total", "File"], everyone))
