"""Every lesson runs, says only what it computes, and keeps the course's form."""

import ast
import builtins
import json
import re
import subprocess
import sys
from functools import cache
from statistics import median

import nbformat
import pytest

from tests.notebooks.prose import CLAIMS, add_claims, faults
from tutor import exercises
from tutor._common.paths import NOTEBOOKS
from tutor.teaching.site.running import read_lesson, run_lesson

LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells_of(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def prose_of(path):
    return "\n\n".join(cell.source for cell in cells_of(read_lesson(path), "markdown"))


def claims_file(path):
    return CLAIMS / f"{path.stem}.py"


@cache
def computed_claims(path):
    notebook = read_lesson(path)
    sections = add_claims(notebook, claims_file(path))
    code = cells_of(run_lesson(notebook, path.name, path.parent), "code")
    errors = [out.text for cell in code for out in cell.outputs if out.get("name") == "stderr"]
    assert not errors, "\n".join(errors)
    # A section may print other things before its claims.
    reports = [cell.outputs[-1].text.splitlines()[-1] for cell in sections]
    return [claim for report in reports for claim in json.loads(report)]


@each_lesson
def test_a_lesson_runs_and_its_prose_is_true(path):
    found = faults(prose_of(path), computed_claims(path))
    assert not found, "\n".join([f"See {claims_file(path)}:", *found])


@pytest.mark.parametrize(
    ("true", "false", "complaint"),
    [
        ("*by* 2, from 0.5 *to* 2.5", "*by* 5, from 4 *to* 0.5", "should say “raises VKO *by* 2,"),
        ("2.5 against 2.67", "2.67 against 2.5", "narrowly: 2.5 against 2.67."),
        ("2.5 against 2.67", "2.5 against 2.675", "narrowly: 2.5 against 2.67."),
        ("offer six", "offer five", "offer 6"),
        ("A with B, at", "B with C, at", "A with B, at"),
        ("It does.", "It does. VKO is then 2.5.", "Add says('VKO is then {}."),
    ],
)
def test_false_or_unfounded_prose_is_caught(true, false, complaint):
    path = NOTEBOOKS / "03_wards_method.ipynb"
    found = faults(prose_of(path).replace(true, false), computed_claims(path))
    assert complaint in "\n".join(found)


@each_lesson
def test_no_claim_restates_a_literal(path):
    for call in ast.walk(ast.parse(claims_file(path).read_text("utf-8"))):
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "says":
            for value in call.args[1:]:
                names = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
                assert names - set(dir(builtins)), f"Compute {ast.unparse(value)} from the lesson."


@pytest.fixture(scope="module")
def loaded_modules():
    """What `import tutor` alone loads; `??` finds no other module."""
    command = [sys.executable, "-c", "import sys, tutor; print(*sys.modules)"]
    return subprocess.check_output(command, text=True).split()


@each_lesson
def test_a_lesson_ends_by_pointing_to_its_source(path, loaded_modules):
    notebook = read_lesson(path)
    pointer = notebook.cells[-2]
    files = re.findall(r"`(tutor/[\w/]+)\.py`", pointer.source)
    names = re.findall(r"`([\w.]+)\?\?`", pointer.source)
    assert files, "The last cell but one must name a file of `tutor`, and how `??` opens it."
    assert pointer.metadata.slideshow.slide_type == "skip"
    code = "\n".join(cell.source for cell in cells_of(notebook, "code"))
    for file, name in zip(files, names, strict=True):
        module = file.replace("/", ".")
        assert module in loaded_modules
        assert name in (module, module.removeprefix("tutor."))
        assert re.search(rf"import .*\b{name.partition('.')[0]}\b", code)


@each_lesson
def test_a_lesson_keeps_the_form(path):
    notebook = read_lesson(path)
    nbformat.validate(notebook)
    prose, code = cells_of(notebook, "markdown"), cells_of(notebook, "code")
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert "widgets" not in notebook.metadata
    opening = prose[0].source
    assert "?**" in opening
    assert " minutes" in opening
    assert opening.count("\n- ") == 3
    assert any(cell.source.startswith("## What to remember") for cell in prose)
    for following in LESSONS[LESSONS.index(path) + 1 :][:1]:
        assert f"]({following.name})" in prose[-1].source
    assert median(len(cell.source.split()) for cell in prose) <= 45
    assert median(len(cell.source.splitlines()) for cell in code) <= 4


@each_lesson
def test_each_exercise_is_asked_and_only_a_function_has_an_answer_cell(path):
    ex = exercises.lesson(int(path.name[:2]))
    cells = read_lesson(path).cells
    sources = [cell.source for cell in cells]
    for number, exercise in enumerate(ex, 1):
        place = sources.index(f"ex.ask({number})")
        needs_python = "needs-python" in cells[place].metadata.tags
        if exercise.question.function:
            assert needs_python
            assert sources[place + 1] == ex.starter(number)
            continue
        assert not any(f"ex.check({number}," in source for source in sources)
        if needs_python:
            assert sources[place + 1] == f"# Your working for exercise {number}"


@each_lesson
def test_a_question_comes_before_each_reveal(path):
    cells = read_lesson(path).cells
    on_slides = [cell for cell in cells if cell.metadata.slideshow.slide_type != "skip"]
    reveals = [i for i, c in enumerate(on_slides) if c.metadata.slideshow.slide_type == "fragment"]
    assert reveals
    assert all("?" in on_slides[i - 1].source for i in reveals)


@each_lesson
def test_the_answer_to_each_prediction_is_folded(path):
    cells = read_lesson(path).cells
    asked = [i for i, cell in enumerate(cells) if "**Predict.**" in cell.source]
    assert asked
    for i in asked:
        question, code, answer = cells[i : i + 3]
        assert code.cell_type == "code", question.source
        # Without the blank lines, JupyterLab would not read the answer as Markdown.
        assert answer.source.startswith("<details><summary>Answer</summary>\n\n"), question.source
        assert answer.source.endswith("\n\n</details>"), question.source


def test_there_are_thirteen_lessons():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(13))
