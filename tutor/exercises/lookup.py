"""Find an assignment: one of the course's weeks, or a lecturer's own file."""

from pathlib import Path
from runpy import run_path

from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment
from tutor.exercises.course import HOMEWORK


def find_assignment(source: object) -> Assignment:
    """`source` is an Assignment, a week such as 3 or "week3", or a .py file, which is run.

    >>> find_assignment(3).title
    "Ward's method"
    """
    if isinstance(source, Assignment):
        return source
    name = str(source)
    if not name.endswith(".py"):
        if week := HOMEWORK.get("week" + name.lower().removeprefix("week").strip()):
            return week
        raise InputError(
            f"There is no assignment '{name}'; choose from {', '.join(HOMEWORK)}, "
            "or give the .py file of your own."
        )
    if not Path(name).is_file():
        raise InputError(f"Cannot find '{name}'; put it in the folder {Path.cwd()}.")
    found = run_path(name).get("assignment")
    if not isinstance(found, Assignment):
        raise InputError(f"'{name}' defines no assignment; end it with assignment = Assignment(…).")
    return found
