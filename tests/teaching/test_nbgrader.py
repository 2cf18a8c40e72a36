import csv
import os
import subprocess
import sys
import sysconfig

import nbformat
import pytest

from tests.exercises.filled_in import ESSAY, output_with, right_answer, save
from tutor.exercises.course import HOMEWORK
from tutor.exercises.records import Record, attachment

pytest.importorskip("nbgrader")


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader runs alembic by name, which an environment that is not activated would not find.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    done = subprocess.run(
        command, cwd=course, env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr


def hand_in(course, folder, typed_id, way):
    """Right answers for `typed_id`, but one wrong part, one blank, and one test cell deleted.

    They are in "cells", or they come from forms and are in the "file" or in the "outputs".
    """
    notebook = nbformat.read(course / "release" / "week1" / "week1.ipynb", 4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["student"].source = cells["student"].source.replace('""', f'"{typed_id}"')
    answers = {n: right_answer(q) for n, q in HOMEWORK["week1"].questions(typed_id).items()}
    answers[1]["Manhattan"] = 0
    given = {number: answers[number] for number in (1, 2, 4, 6)}
    records = [Record("week1", typed_id, n, a, edition=2, by_form=True) for n, a in given.items()]
    (submitted := course / "submitted" / folder / "week1").mkdir(parents=True)
    if way == "file":
        save(attachment(records), submitted / f"week1-{folder}-answers.json")
    elif way == "outputs":
        cells["student"].outputs = [nbformat.from_dict(output_with(*records))]
    else:
        cells["student"].source += "".join(f"\nhw.check({n}, {a!r})" for n, a in given.items())
    cells["answer-3"].source = cells["answer-3"].source.replace("...", "abs(a - b).sum()")
    notebook.cells.remove(cells["test-2"])
    nbformat.write(notebook, submitted / "week1.ipynb")


def test_from_release_to_exported_grades(command, tmp_path):
    command("nbgrader", "week1", "--out", tmp_path)
    nbgrader(tmp_path, "generate_assignment", "week1")
    released = (tmp_path / "release" / "week1" / "week1.ipynb").read_text("utf-8")
    assert "nbgrader_points" not in released
    assert "def manhattan(a, b):" in released
    hand_in(tmp_path, "s71", "S71", "file")
    hand_in(tmp_path, "s72", "S71", "file")
    hand_in(tmp_path, "s73", "s73", "outputs")
    hand_in(tmp_path, "s74", "s74", "cells")
    nbgrader(tmp_path, "validate", "submitted/s74/week1/week1.ipynb")
    assert not list(tmp_path.glob("**/*s74*.json"))
    nbgrader(tmp_path, "autograde", "week1")
    nbgrader(tmp_path, "generate_feedback", "week1")
    nbgrader(tmp_path, "export")

    with (tmp_path / "grades.csv").open(encoding="utf-8") as file:
        scores = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)
        }
    assert scores == dict.fromkeys(["s71", "s73", "s74"], ("10.0", "16.0")) | {
        "s72": ("0.0", "16.0")
    }
    own, copied = (
        (tmp_path / "feedback" / student / "week1" / "week1.html").read_text("utf-8")
        for student in ("s71", "s72")
    )
    assert "Partly right" in own
    assert ESSAY in own
    assert "nbgrader_points" not in own
    assert "did not give that ID" in copied


def test_every_week_is_valid_and_an_existing_configuration_stays(command, tmp_path):
    from nbgrader.nbgraderformat import read

    (tmp_path / "nbgrader_config.py").write_text("# mine", "utf-8")
    assert "add_missing_cells = True" in command("nbgrader", "--out", tmp_path)
    assert (tmp_path / "nbgrader_config.py").read_text("utf-8") == "# mine"
    for name, week in HOMEWORK.items():
        cells = read(tmp_path / "source" / name / f"{name}.ipynb", 4).cells
        points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
        assert points == sum(question.points for question in week.questions().values())
