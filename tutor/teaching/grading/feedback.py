"""A student's feedback page."""

from tutor._common.notation import counted
from tutor.exercises.assignment import Assignment
from tutor.exercises.blocks import Picture, Prose, html_of
from tutor.exercises.question import Question
from tutor.exercises.verdict import Verdict
from tutor.teaching.grading.gradebook import Cell, Row
from tutor.teaching.grading.marking import Marked
from tutor.teaching.pages import Markup, page, tag


def _question(number: int, question: Question, verdict: Verdict, points: Cell) -> Markup:
    earned = "not marked yet" if points == "" else f"{points} of {question.points}"
    # Drawing a picture takes longer than all the rest, and the student's notebook has it.
    statement = [
        Prose(b.words + ".") if isinstance(b, Picture) else b for b in question.statement()
    ]
    parts = [
        tag("h2", f"{number}. {question.title}", tag("span", earned, kind="points")),
        Markup(html_of(statement)),
    ]
    if verdict.status == "written":
        parts += [tag("h3", "Your answer"), tag("div", verdict.given[""].strip(), kind="text")]
    else:
        parts.append(Markup(verdict.panel()._repr_html_()))
    if verdict.status != "right" and (solution := question.solution()):
        title = "What a good answer says" if question.rubric else "Worked solution"
        parts += [tag("h3", title), Markup(html_of(solution))]
    return tag("section", *parts, kind="question")


def feedback_page(assignment: Assignment, marked: Marked, row: Row) -> str:
    """Each question with its verdict, and the worked solution wherever a point was lost."""
    score = "Not graded." if row["total"] == "" else f"{row['total']} of {row['out of']} points."
    if waiting := len(str(row["to mark"]).split()):
        score += f" {counted(waiting, 'question')} still to be marked."
    title = f"Feedback: {assignment.title}"
    parts = [
        tag("h1", title),
        tag("p", f"Student {marked.student}. ", tag("b", score), kind="lead"),
    ]
    parts += [tag("p", flag, kind="flag") for flag in marked.flags]
    if row["comment"]:
        parts += [tag("h3", "From your lecturer"), tag("div", row["comment"], kind="text")]
    for number, verdict in marked.verdicts.items():
        parts.append(_question(number, marked.questions[number], verdict, row[f"Q{number}"]))
    return page(title, *parts)
