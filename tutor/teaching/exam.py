"""Exam sheets for pencil and paper, and their worked solutions."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from secrets import randbelow

from tutor._common import checks
from tutor._common.files import write_new
from tutor._common.pages import render
from tutor.exercises.blocks import html_of
from tutor.exercises.course import PRACTICE
from tutor.exercises.question import Question
from tutor.exercises.study import practice_question

MOST_SHEETS = 500


def different_problems(kind: str, how_many: int, seed: int) -> list[Question]:
    """Practice problems of one kind, no two alike.

    >>> [problem.title for problem in different_problems("pam", 2, seed=1)]
    ['PAM by hand', 'PAM by hand']
    """
    found: dict[str, Question] = {}
    attempts = count()
    while len(found) < how_many:
        problem = practice_question(kind, f"exam {seed} {next(attempts)}")
        found.setdefault(html_of(problem.statement()), problem)
    return list(found.values())


def write_exam(
    folder: Path, sheets: int, kinds: Sequence[str], seed: int | None = None
) -> list[Path]:
    """Write problems.html and solutions.html. Every sheet has its own problem of each kind.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     [path.name for path in write_exam(Path(folder), 3, ["ward"], seed=1)]
    ['problems.html', 'solutions.html']
    """
    sheets = checks.as_count(sheets, "The number of sheets", most=MOST_SHEETS)
    # Students have this program too, so a fixed default would hand them the exam.
    seed = randbelow(10**9) if seed is None else seed
    names = [checks.as_choice(kind, PRACTICE, "kind of problem") for kind in kinds]
    pools = {name: different_problems(name, sheets * names.count(name), seed) for name in names}
    dealt = [(sheet, pools[name].pop()) for sheet in range(1, sheets + 1) for name in names]
    problems = render("exam.html.j2", title="Exam", dealt=dealt)
    solutions = render("exam_solutions.html.j2", title="Solutions", dealt=dealt, seed=seed)
    return write_new({folder / "problems.html": problems, folder / "solutions.html": solutions})
