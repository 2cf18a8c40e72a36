"""What `tutor questions` prints."""

from tutor import datasets
from tutor.exercises.assignment import Assignment
from tutor.exercises.catalogue import OF_THE_COURSE, ON_A_TABLE, builder_named, name_of
from tutor.exercises.class_table import ClassTable
from tutor.exercises.course import HOMEWORK, LESSONS
from tutor.exercises.draw import EDITION

_LEGEND = """\
from: the lesson or the homework that asks it. table.* are about your spreadsheet.
needs: an exam takes paper; a quiz takes computer too; homework takes all three.
See one with: tutor questions ward.by_hand"""


def _alone(name: str) -> Assignment:
    """The stations stand in for her table."""
    stations = ClassTable(datasets.stations(), "your-table.csv", ())
    return Assignment("example", name, [builder_named(name, stations)], edition=EDITION)


def _lesson_of(name: str) -> str:
    """The first lesson that asks it; else the homework, which names the lessons that it follows."""
    places = {f"{number:02}": builders for number, builders in LESSONS.items()}
    places |= {week.name: list(week.builders) for week in HOMEWORK.values()}
    return next((place for place, each in places.items() if name in map(name_of, each)), "")


def list_of_questions() -> str:
    names = [*ON_A_TABLE, *sorted(OF_THE_COURSE)]
    width = max(map(len, names))
    lines, topic = [f"{'name':{width}}  from   points  needs     title"], ""
    for name in names:
        question = _alone(name).question(1, "")
        needs = "paper" if question.is_for_paper else "code" if question.function else "computer"
        title = f"{question.title} (you mark it)" if question.rubric else question.title
        if topic != (topic := name.partition(".")[0]):
            lines.append("")
        lines.append(
            f"{name:{width}}  {_lesson_of(name):5}  {question.points:6}  {needs:8}  {title}"
        )
    return "\n".join([*lines, "", _LEGEND])


def example_of(name: str) -> str:
    return _alone(name).key("example", working=True)
