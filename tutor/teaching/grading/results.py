"""How an answer fared, as plain data. It is remembered, since building a question is slow."""

from collections.abc import Sequence
from dataclasses import dataclass

from tutor._common.printout import Grid
from tutor.exercises.blocks import Picture, Prose, html_of
from tutor.exercises.plain import Plain
from tutor.exercises.question import Question


@dataclass
class Result:
    """A written answer has no `points`: it waits for the lecturer. Format 1 kept only points."""

    points: float | None
    statement_html: str
    solution_html: str
    # The student's own tables, to which a written answer refers.
    tables: str
    tables_html: str
    words: str = ""
    verdict_html: str = ""
    is_blank: bool = False
    mistakes: Sequence[str] = ()


def result_of(question: Question, points: float | None) -> Result:
    # Drawing a picture takes longer than all the rest, and the student's notebook has it.
    statement = [
        Prose(b.words + ".") if isinstance(b, Picture) else b for b in question.statement()
    ]
    solution = question.solution() if question.rubric or points != question.points else []
    tables = [block for block in statement if isinstance(block, Grid) and question.rubric]
    text = "\n".join(map(Grid.text, tables))
    return Result(points, html_of(statement), html_of(solution), text, html_of(tables))


def judged(question: Question, answer: Plain) -> Result:
    verdict = question.judge(answer)
    is_written = verdict.status == "written"
    result = result_of(question, None if is_written else verdict.points)
    result.is_blank, result.mistakes = verdict.is_blank, verdict.mistakes
    if is_written:
        result.words = str(verdict.given[""]).strip()
    else:
        result.verdict_html = verdict.panel()._repr_html_()
    return result
