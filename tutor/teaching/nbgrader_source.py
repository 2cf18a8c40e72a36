"""Homework as nbgrader source notebooks. Their hidden tests hold no key: they recompute it."""

from collections.abc import Sequence
from pathlib import Path

from tutor._common.files import write_new
from tutor.exercises.assignment import Assignment
from tutor.exercises.lookup import find_assignment
from tutor.teaching.handout import Json, blank_notebook, code_cell, handout_files

CONFIG = """\
c = get_config()  # noqa: F821
# Without this, a student who deletes a test cell leaves its question ungraded.
c.OverwriteCells.add_missing_cells = True
# Feedback shows the hidden tests unless they are cleared.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    "nbgrader.preprocessors.ClearHiddenTests",
]
# The usual stub raises an error, which stops Run All at the first unanswered question.
c.ClearSolutions.code_stub = {"python": "# Your answer:"}
"""
# nbgrader blanks the whole of an answer cell that has no such region.
_REGION = "### BEGIN SOLUTION\n### END SOLUTION\n"
_TEST = """\
# Your points for question {number} appear here after grading.
### BEGIN HIDDEN TESTS
from tutor.exercises.worksheet import nbgrader_points

nbgrader_points("{reference}", {number})
### END HIDDEN TESTS"""
_WHICH_ID = "\n\n**Your student ID is the user name under which you hand in.** No other ID counts."
_HAND_IN = """\
## Hand in

The list below is exactly what your lecturer will get. Read it, save the notebook, and submit the \
assignment in nbgrader. Your answer file goes with it, so there is no need to download it."""


def _metadata(name: str, *, solution: bool, points: int | None) -> dict[str, object]:
    marks = {"grade": False} if points is None else {"grade": True, "points": points}
    role = {"grade_id": name, "solution": solution, "locked": not solution, "task": False}
    return {"nbgrader": {"schema_version": 3} | role | marks}


def source_notebook(assignment: Assignment, reference: str) -> Json:
    """The handout, with a hidden test after each answer. Written answers are marked by hand."""
    notebook = blank_notebook(assignment, reference)
    cells = notebook["cells"]
    named = {cell["id"]: cell for cell in cells}
    named["title"]["source"] += _WHICH_ID
    named["hand-in"]["source"] = _HAND_IN
    for number, question in assignment.questions().items():
        answer = named[f"answer-{number}" if question.function else f"question-{number}"]
        if question.function or question.rubric:
            by_hand = question.points if question.rubric else None
            answer["source"] = _REGION + answer["source"]
            answer["metadata"] = _metadata(f"answer-{number}", solution=True, points=by_hand)
        if not question.rubric:
            test = code_cell(f"test-{number}", _TEST.format(reference=reference, number=number))
            test["metadata"] = _metadata(test["id"], solution=False, points=question.points)
            cells.insert(cells.index(answer) + 1, test)
    return notebook


def write_sources(sources: Sequence[object], course: Path) -> list[Path]:
    """Write source/NAME/NAME.ipynb for each assignment, and nbgrader_config.py if there is none.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as course:
    ...     [path.name for path in write_sources(["week1"], Path(course))]
    ['week1.ipynb', 'nbgrader_config.py']
    """
    files: dict[Path, str | bytes] = {}
    for assignment in map(find_assignment, sources):
        files |= handout_files(assignment, course / "source" / assignment.name, source_notebook)
    if not (config := course / "nbgrader_config.py").exists():
        files[config] = CONFIG
    return write_new(files)
