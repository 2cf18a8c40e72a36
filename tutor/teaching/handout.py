"""The blank notebook of an assignment."""

# nbformat has no type annotations.
# mypy: allow-untyped-calls

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tutor._common.files import write_new
from tutor._common.notation import counted
from tutor.exercises.assignment import Assignment
from tutor.exercises.lookup import files_for_students, find_assignment, notes_on_table

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HOW = """\
1. Type your student ID between the quotes in the next cell. You get numbers of your own.
2. Choose **Run ▸ Run All Cells**, now and whenever you come back. The questions appear, with any \
answers that you gave before.
3. Answer in the fields. Write 2.5, 2,5 or 5/2 as you like, and give two decimals where you round. \
Where a question asks for a function, complete the cell below it and press **Shift+Enter**. Add \
cells for your working wherever you like.

Each answer is kept at once, in a file beside this notebook. You see how it was read, but not \
whether it is right. Change it as often as you wish: the latest counts."""
_OPENING = """\
import numpy as np
import pandas as pd

import tutor
from tutor import datasets, exercises

student_id = ""  # your ID goes between the quotes
hw = exercises.homework("{}", student_id, edition={}{})"""
_HAND_IN = """\
## Hand in

The list below is exactly what your lecturer will get. Read it, press **Download my answers**, and \
upload that file. If there is no list, run the first code cell and then the cell below."""


def reference_to(assignment: Assignment, files: Mapping[str, bytes]) -> str:
    """What a notebook calls its assignment: a week's name, or the file that lies beside it."""
    return next(iter(files), assignment.name)


def blank_notebook(assignment: Assignment, reference: str) -> Any:
    """The notebook as students get it. A question that asks for a function has an answer cell."""
    questions = assignment.questions()
    worth = f"It is worth {sum(question.points for question in questions.values())} points."
    about = f"{assignment.introduction} {worth}".strip()
    pinned = f', fingerprint="{assignment.fingerprint}"' if assignment.fingerprint else ""
    cells = [
        new_markdown_cell(f"# Homework: {assignment.title}\n\n{about}\n\n{_HOW}", id="title"),
        new_code_cell(_OPENING.format(reference, assignment.edition, pinned), id="student"),
    ]
    for number, question in questions.items():
        cells += [
            new_markdown_cell(f"## Question {number}", id=f"heading-{number}"),
            new_code_cell(f"hw.ask({number})", id=f"question-{number}"),
        ]
        if question.function:
            starter = question.function.starter(f"hw.check({number}, {{}})")
            cells.append(new_code_cell(starter, id=f"answer-{number}"))
    cells += [
        new_markdown_cell(_HAND_IN, id="hand-in"),
        new_code_cell("hw.summary()", id="summary"),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def as_text(notebook: Any) -> str:
    return f"{nbformat.writes(notebook)}\n"


def write_handout(source: object, folder: Path) -> tuple[list[Path], list[str]]:
    """Write all that students need for an assignment. Returns the paths, and notes for her."""
    assignment = find_assignment(source)
    files = files_for_students(assignment, source)
    notebook = blank_notebook(assignment, reference_to(assignment, files))
    questions = assignment.questions().items()
    asked = [f"Q{n}. {each.title} ({counted(each.points, 'point')})" for n, each in questions]
    paths = write_new(in_folder(folder, assignment, notebook, files))
    return paths, [*notes_on_table(assignment), *asked]


def in_folder(
    folder: Path, assignment: Assignment, notebook: Any, files: Mapping[str, bytes]
) -> dict[Path, str | bytes]:
    beside = {folder / name: content for name, content in files.items()}
    return {folder / f"{assignment.name}.ipynb": as_text(notebook), **beside}
