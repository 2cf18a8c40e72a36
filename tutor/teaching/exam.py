"""Exam sheets for pencil and paper, and their worked solutions."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from secrets import randbelow

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.files import write_new
from tutor._common.pages import render
from tutor._common.progress import progress
from tutor.exercises.answers import Choice
from tutor.exercises.blocks import Picture
from tutor.exercises.catalogue import ON_A_TABLE, TABLE_EXAM, builder_named
from tutor.exercises.chosen import Chosen
from tutor.exercises.course import PRACTICE
from tutor.exercises.draw import Draw
from tutor.exercises.lookup import find_assignment, names_an_assignment
from tutor.exercises.question import Builder, Question, build

MOST_SHEETS = 500
# A question with few versions, or with no numbers at all, has to repeat itself.
_TRIES_FOR_A_NEW_ONE = 12


def _builders(kind: str) -> tuple[Sequence[Builder], Sequence[str]]:
    """What a --kind stands for, and what was made of its table if it has one."""
    if names_an_assignment(kind) and kind not in ON_A_TABLE:
        assignment = find_assignment(kind)
        if not isinstance(assignment, Chosen) or not assignment.table:
            return assignment.builders, []
        usual = [builder_named(name, assignment.table) for name in TABLE_EXAM]
        return assignment.builders if assignment.names else usual, assignment.table.notes
    if "." in kind:
        return [builder_named(kind)], []
    try:
        return [PRACTICE[checks.as_choice(kind, PRACTICE, "kind of problem")]], []
    except InputError as error:
        raise InputError(
            f"{error} Or give an assignment, or a name from `tutor questions`."
        ) from error


def different_problems(builder: Builder, sheets: int, *seed: object) -> list[Question]:
    """A problem for each sheet. It depends on the sheets before it, but on none after it.

    All have the title of the first, and so its method.

    >>> {problem.title for problem in different_problems(PRACTICE["linkage"], 9, "seed")}
    {'Complete linkage by hand'}
    """
    problems: list[Question] = []
    seen: Counter[str] = Counter()
    for sheet in progress(range(sheets), "Drawing problems"):
        draw = Draw("exam", *seed, sheet, "problem")
        tried = [build(builder, draw)]
        title = (problems or tried)[0].title
        while len(tried) < (_TRIES_FOR_A_NEW_ONE if tried[-1].title == title else 100):
            if tried[-1].title == title and tried[-1].wording not in seen:
                break
            tried.append(build(builder, draw))
        problems.append(min(tried, key=lambda each: (each.title != title, seen[each.wording])))
        seen[problems[-1].wording] += 1
    return problems


def needs_squares(problem: Question) -> bool:
    """Whether there is arithmetic to show, rather than something to read, choose or write."""
    is_read = any(isinstance(block, Picture) for block in problem.statement())
    is_chosen = all(isinstance(part, Choice) for part in problem.parts.values())
    return not (is_read or is_chosen or problem.rubric)


def paper_key(problem: Question) -> list[str]:
    """On paper, a student answers a choice with its letter."""
    if not isinstance(choice := problem.answer, Choice):
        return problem.key()
    options = choice.lettered().items()
    return [f"({letter}) {words}" for letter, words in options if words in choice.right_answers]


def _pages(sheet: Sequence[Question]) -> list[list[tuple[int, Question]]]:
    """A calculation or a written answer has a page to itself. Two short problems share one."""
    pages: list[list[tuple[int, Question]]] = []
    has_room = False
    for number, problem in enumerate(sheet, 1):
        is_short = not (needs_squares(problem) or problem.rubric)
        if has_room and is_short:
            pages[-1].append((number, problem))
        else:
            pages.append([(number, problem)])
        has_room = is_short and len(pages[-1]) == 1
    return pages


def write_exam(
    folder: Path, sheets: int, kinds: Sequence[str], seed: int | None = None
) -> tuple[list[Path], list[str]]:
    """Write sheets that each have their own problem of each kind. Returns the paths, and notes.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     [path.name for path in write_exam(Path(folder), 3, ["ward"], seed=1)[0]]
    ['problems.html', 'solutions.html']
    """
    sheets = checks.as_count(sheets, "The number of sheets", most=MOST_SHEETS)
    # Students have this program too, so a fixed default would hand them the exam.
    seed = randbelow(10**9) if seed is None else seed
    notes: list[str] = []
    asked, left_out = [], []
    for builders, about_table in map(_builders, kinds):
        notes += about_table
        for builder in builders:
            if (example := build(builder, Draw())).is_for_paper:
                asked.append(builder)
            else:
                left_out.append(f"Left out, since it needs a computer: {example.title}")
    if not asked:
        raise InputError(
            "Every one of these questions needs a computer. "
            "The command `tutor questions` shows which can be done on paper."
        )
    columns = [
        different_problems(builder, sheets, seed, place)
        for place, builder in enumerate(progress(asked, "Drawing problems"))
    ]
    dealt = list(zip(*columns, strict=True))
    total = sum(problem.points for problem in dealt[0])
    page = partial(render, total=total, seed=seed, needs_squares=needs_squares, paper_key=paper_key)
    # Pictures are drawn as the template reaches them.
    pages = map(_pages, progress(dealt, "Writing the sheets"))
    files = {
        folder / "problems.html": page("exam.html.j2", title="Exam", sheets=pages),
        folder / "solutions.html": page("exam_solutions.html.j2", title="Solutions", sheets=dealt),
    }
    notes += [f"{number}. {problem.heading}" for number, problem in enumerate(dealt[0], 1)]
    return write_new(files), [*notes, *left_out, f"For the same sheets again, add --seed {seed}"]
