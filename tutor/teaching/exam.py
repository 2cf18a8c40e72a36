"""Exam sheets for pencil and paper, and their worked solutions."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from secrets import randbelow

from tutor._common import checks
from tutor._common.files import write_new
from tutor.exercises.blocks import html_of
from tutor.exercises.course import PRACTICE
from tutor.exercises.question import Question
from tutor.exercises.study import practice_question
from tutor.teaching.pages import Markup, page, table, tag

MOST_SHEETS = 500
_SQUARED_PAPER = Markup(
    '<svg aria-hidden="true"><pattern id="square" width="5mm" height="5mm" '
    'patternUnits="userSpaceOnUse"><rect width="5mm" height="5mm" fill="none" stroke="#bbb" '
    'stroke-width=".6"/></pattern><rect width="100%" height="100%" fill="url(#square)"/></svg>'
)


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


def _problem_page(sheet: int, problem: Question) -> Markup:
    blanks = (tag("div", label, kind="blank") for label in ("Name", "Student ID"))
    return tag(
        "section",
        tag("header", tag("h1", f"Sheet {sheet}"), *blanks),
        tag("h2", problem.title),
        Markup(html_of(problem.statement())),
        tag("div", "Show your working on the squares, and write your answers in the boxes."),
        tag("div", _SQUARED_PAPER, kind="squares"),
        tag("div", *(tag("div", part) for part in problem.parts), kind="boxes"),
        kind="sheet",
    )


def _solution_page(sheet: int, problem: Question) -> Markup:
    blocks = html_of([*problem.statement(), *problem.solution()])
    return tag(
        "section",
        tag("h2", f"Sheet {sheet}. {problem.title}"),
        tag("div", Markup(blocks), kind="working"),
        kind="solution",
    )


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
    keys = [
        (sheet, each.title, tag("div", "\n".join(each.key()), kind="text")) for sheet, each in dealt
    ]
    overview = tag(
        "section",
        tag("h1", "Solutions"),
        tag("p", f"Seed {seed} makes these sheets again. The working follows this list."),
        table(["Sheet", "Problem", "Answers"], keys),
        kind="solution",
    )
    problems = page("Exam", *(_problem_page(*each) for each in dealt))
    solutions = page("Solutions", overview, *(_solution_page(*each) for each in dealt))
    return write_new({folder / "problems.html": problems, folder / "solutions.html": solutions})
