"""Every question of the course, and what its independent solvers make of it."""

from tests.exercises.solvers import analysis, concepts, data_sets, measures, methods  # noqa: F401
from tests.exercises.solvers.sheet import SOLVERS, Sheet
from tutor.exercises import Draw
from tutor.exercises.course import HOMEWORK, LESSONS, PRACTICE

PLACES = (
    {f"{n}.{i}": b for n, week in HOMEWORK.items() for i, b in enumerate(week.builders, 1)}
    | {f"practice.{kind}": builder for kind, builder in PRACTICE.items()}
    | {f"lesson{n}.{i}": b for n, each in LESSONS.items() for i, b in enumerate(each, 1)}
)
# Each builder once, under the first place that asks it.
BUILDERS = {
    name: builder
    for name, builder in PLACES.items()
    if list(PLACES)[list(PLACES.values()).index(builder)] == name
}
MARKED_BY_PROGRAM = [name for name, builder in PLACES.items() if not builder(Draw(0)).rubric]


def solvers_of(place):
    builder = getattr(PLACES[place], "func", PLACES[place])
    return SOLVERS[f"{builder.__module__.rpartition('.')[2]}.{builder.__name__}"]


def solutions(place, question, r=lambda value: value):
    """Each solver's answer, in the form in which a check would record it."""
    sheet = Sheet.of(question.statement())
    for solver in solvers_of(place):
        answer = solver(sheet, r)
        if not callable(answer):
            parts = dict(zip(question.parts, answer, strict=True))
            answer = parts.get("", parts)
        yield question.capture(answer)
