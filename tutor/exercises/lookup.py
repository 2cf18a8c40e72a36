"""Find an assignment: one of the course's, or a lecturer's own file."""

from pathlib import Path

from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment
from tutor.exercises.chosen import from_table, from_toml
from tutor.exercises.course import HOMEWORK
from tutor.exercises.programmed import from_python
from tutor.io.sheets import TABLE_SUFFIXES

_READERS = {".py": from_python, ".toml": from_toml} | dict.fromkeys(TABLE_SUFFIXES, from_table)


def _of_the_course(name: str) -> Assignment | None:
    short = name.lower().removeprefix("week").strip()
    return HOMEWORK.get(short) or HOMEWORK.get(f"week{short}")


def _suffix(name: str) -> str:
    # Notepad adds .txt, and Windows hides it.
    return Path(name.lower().replace(".toml.txt", ".toml")).suffix


def names_an_assignment(name: str) -> bool:
    return bool(_of_the_course(name)) or _suffix(name) in _READERS


def find_assignment(source: object) -> Assignment:
    """`source` is an Assignment, a name such as 3, "week3" or "short", or a file. A .py is run.

    >>> find_assignment(3).title
    "Ward's method"
    """
    if isinstance(source, Assignment):
        return source
    if found := _of_the_course(name := str(source)):
        return found
    if _suffix(name) not in _READERS:
        raise InputError(
            f"There is no assignment '{name}'; choose from {', '.join(HOMEWORK)}, or give a file "
            "of your own with its ending: .xlsx, .csv, .toml or .py."
        )
    if not Path(name).is_file():
        raise InputError(f"Cannot find '{name}'; put it in the folder {Path.cwd()}.")
    return _READERS[_suffix(name)](Path(name))
