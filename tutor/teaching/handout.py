"""The blank notebook of an assignment."""

# nbformat has no type annotations.
# mypy: allow-untyped-calls

from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tutor._common.files import write_new
from tutor.exercises.assignment import Assignment
from tutor.exercises.course import HOMEWORK
from tutor.exercises.lookup import find_assignment

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HOW = """\
1. Type your student ID in the next cell and run it. You get numbers of your own.
2. Run each question's cell to see it. In the cell below it, replace each `...` with your answer, \
and run that cell too. Write decimals with a point, and give two of them where you round. \
Add cells for your working wherever you like.
3. The box under your answer shows how it was read. It does not say whether it is right. Change an \
answer as often as you wish: the latest counts."""
_OPENING = """\
import numpy as np
import pandas as pd

import tutor
from tutor import datasets, exercises

student_id = ""  # your ID goes between the quotes
hw = exercises.homework("{}", student_id, edition={})"""
_HAND_IN = """\
## Hand in

Choose **Kernel ▸ Restart Kernel and Run All Cells**, and read the list below. Then save with \
**File ▸ Save Notebook** and hand in this `.ipynb` file. Your answers are kept in the outputs, so \
do not clear them."""


def reference_to(assignment: Assignment, source: object) -> str:
    """What a notebook calls its assignment: a week's name, or the file that lies beside it."""
    return assignment.name if assignment in HOMEWORK.values() else Path(str(source)).name


def blank_notebook(assignment: Assignment, reference: str) -> Any:
    """The notebook as students get it. Question 3 is answered in the cell "answer-3"."""
    questions = assignment.questions()
    worth = f"It is worth {sum(question.points for question in questions.values())} points."
    about = f"{assignment.introduction} {worth}".strip()
    cells = [
        new_markdown_cell(f"# Homework: {assignment.title}\n\n{about}\n\n{_HOW}", id="title"),
        new_code_cell(_OPENING.format(reference, assignment.edition), id="student"),
    ]
    for number, question in questions.items():
        cells += [
            new_markdown_cell(f"## Question {number}", id=f"heading-{number}"),
            new_code_cell(f"hw.ask({number})", id=f"question-{number}"),
            new_code_cell(question.starter(f"hw.check({number}, {{}})"), id=f"answer-{number}"),
        ]
    cells += [
        new_markdown_cell(_HAND_IN, id="hand-in"),
        new_code_cell("hw.summary()", id="summary"),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def as_text(notebook: Any) -> str:
    return f"{nbformat.writes(notebook)}\n"


def write_handout(source: object, folder: Path) -> list[Path]:
    """Write what students need for an assignment: its notebook, and its .py file if it has one."""
    assignment = find_assignment(source)
    notebook = blank_notebook(assignment, reference_to(assignment, source))
    return write_new(files_of(assignment, source, notebook, folder))


def files_of(
    assignment: Assignment, source: object, notebook: Any, folder: Path
) -> dict[Path, str]:
    files = {folder / f"{assignment.name}.ipynb": as_text(notebook)}
    if (reference := reference_to(assignment, source)) != assignment.name:
        files[folder / reference] = Path(str(source)).read_text("utf-8")
    return files
