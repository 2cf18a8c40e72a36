"""Every lesson runs, says only what it computes, and keeps the course's form."""

import re
from statistics import median

import nbformat
import pytest

from tests.notebooks.claims import CLAIMS
from tutor import exercises
from tutor._common.paths import NOTEBOOKS
from tutor.teaching.site.running import read_lesson, run_lesson

LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
# Names, dates and constants of definitions: numbers that are not results.
NOT_RESULTS = re.compile(
    r"^# .*|\]\(.*?\)|\*\*Next:.*|^- [KM]\. .*|`.*?`|\b(19|20)\d\d\b|about \d+ minutes|1\.4826"
    r"|(lessons?|Figure|Table|Steps?) \d+( (to|and) \d+)?|\b[nb]\d+|1,000 starts|100 days",
    re.MULTILINE | re.IGNORECASE,
)

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells_of(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def numerals(text):
    return re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text)


def printed(cell):
    return [output.get("text") or output.data.get("text/plain", "") for output in cell.outputs]


@each_lesson
def test_a_lesson_runs_and_its_prose_is_true(path):
    notebook, claims = read_lesson(path), CLAIMS[path.name[:2]]
    notebook.cells.append(nbformat.v4.new_code_cell(claims))
    code = cells_of(run_lesson(notebook, path.name, path.parent), "code")[:-1]
    assert not [out.text for cell in code for out in cell.outputs if out.get("name") == "stderr"]

    taught = [cell for cell in code if "ex." not in cell.source]
    shown = " ".join([claims, *(text for cell in taught for text in [cell.source, *printed(cell)])])
    values = set(map(float, numerals(shown)))
    prose = NOT_RESULTS.sub("", "\n".join(cell.source for cell in cells_of(notebook, "markdown")))
    unfounded = {
        numeral
        for numeral in numerals(prose)
        if float(numeral) not in {round(v, len(numeral.partition(".")[2])) for v in values}
    }
    assert not unfounded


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
def test_each_exercise_is_asked_and_has_its_answer_cell(path):
    ex = exercises.lesson(int(path.name[:2]))
    sources = [cell.source for cell in read_lesson(path).cells]
    for number in range(1, len(ex) + 1):
        assert sources[sources.index(f"ex.ask({number})") + 1] == ex.starter(number)


@each_lesson
def test_a_question_comes_before_each_reveal(path):
    cells = read_lesson(path).cells
    on_slides = [cell for cell in cells if cell.metadata.slideshow.slide_type != "skip"]
    reveals = [i for i, c in enumerate(on_slides) if c.metadata.slideshow.slide_type == "fragment"]
    assert reveals
    assert all("?" in on_slides[i - 1].source for i in reveals)


def test_there_are_thirteen_lessons():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(13))
