"""The blank notebook of an assignment."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tutor._common.files import write_new
from tutor.exercises.assignment import Assignment
from tutor.exercises.lookup import find_assignment

# Notebooks are plain JSON here, since importing nbformat takes longer than all the rest.
Json = dict[str, Any]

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


def text_cell(name: str, source: str) -> Json:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def code_cell(name: str, source: str) -> Json:
    return text_cell(name, source) | {"cell_type": "code", "execution_count": None, "outputs": []}


def blank_notebook(assignment: Assignment, reference: str) -> Json:
    """The notebook as students get it. `reference` names its assignment: a week, or a file."""
    questions = assignment.questions()
    worth = f"It is worth {sum(question.points for question in questions.values())} points."
    about = f"{assignment.introduction} {worth}".strip()
    pinned = f', fingerprint="{assignment.fingerprint}"' if assignment.fingerprint else ""
    cells = [
        text_cell("title", f"# Homework: {assignment.title}\n\n{about}\n\n{_HOW}"),
        code_cell("student", _OPENING.format(reference, assignment.edition, pinned)),
    ]
    for number, question in questions.items():
        cells.append(text_cell(f"heading-{number}", f"## Question {number}"))
        cells.append(code_cell(f"question-{number}", f"hw.ask({number})"))
        if question.function:
            starter = question.function.starter(f"hw.check({number}, {{}})")
            cells.append(code_cell(f"answer-{number}", starter))
    cells += [text_cell("hand-in", _HAND_IN), code_cell("summary", "hw.summary()")]
    return {"cells": cells, "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 5}


def as_text(notebook: Json) -> str:
    """As Jupyter would write it."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n"


def handout_files(
    assignment: Assignment, folder: Path, notebook_of: Callable[[Assignment, str], Json]
) -> dict[Path, str | bytes]:
    """The notebook, and what must lie beside it."""
    files = assignment.files()
    notebook = notebook_of(assignment, next(iter(files), assignment.name))
    beside = {folder / name: content for name, content in files.items()}
    return {folder / f"{assignment.name}.ipynb": as_text(notebook), **beside}


def write_handout(source: object, folder: Path) -> tuple[list[Path], list[str]]:
    """Write all that students need for an assignment. Returns the paths, and notes for her."""
    assignment = find_assignment(source)
    asked = [f"Q{n}. {question.heading}" for n, question in assignment.questions().items()]
    return write_new(handout_files(assignment, folder, blank_notebook)), [*assignment.notes, *asked]
