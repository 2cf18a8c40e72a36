"""Answers stay: in the answer file, through whatever happens to the notebook around it."""

import json
import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tests.exercises.filled_in import filled_notebook, output_with, right_answer, save
from tests.teaching.desk import read_csv
from tutor import exercises
from tutor.exercises import store, worksheet
from tutor.exercises.course import HOMEWORK
from tutor.exercises.hand_in import HandIn
from tutor.exercises.records import Record, answers_of, attachment, read_records
from tutor.exercises.store import Store, records_in
from tutor.teaching.grading.run import grade
from tutor.teaching.site.running import run_lesson

QUESTION = HOMEWORK["week1"].question(4, "7")
FILE = Path("week1-7-answers.json")


@pytest.fixture
def kernel(monkeypatch, tmp_path):
    """Call it for the store of a fresh kernel in an empty folder."""
    monkeypatch.chdir(tmp_path)
    for module in (store, worksheet):
        monkeypatch.setattr(module, "in_notebook", lambda: True)

    def start(student="7"):
        worksheet._STORES.clear()
        return worksheet._open_store(HOMEWORK["week1"], student)

    return start


def enter(kept, **parts):
    kept.enter(4, QUESTION, 2, parts)


def on_disk(path=FILE):
    answer = answers_of(records_in(path))[4][1]
    return {name: value for name, value in answer.items() if value}


def test_nothing_is_written_outside_a_notebook(monkeypatch, tmp_path, shown):
    monkeypatch.chdir(tmp_path)
    exercises.lesson(0).check(1, 5)
    exercises.homework(1, "7").check(4, [1, 2, 3])
    assert len(shown) == 3
    assert not list(tmp_path.iterdir())


def test_nothing_is_written_before_the_first_answer(kernel, tmp_path):
    kernel().run(4, QUESTION, 2, dict.fromkeys(QUESTION.parts))
    assert not list(tmp_path.iterdir())


def test_a_cell_undoes_the_form_only_where_it_says_something_new(kernel):
    kernel().run(4, QUESTION, 2, {"mean": 1, "sd": None, "z": None})
    enter(kernel(), mean="2", sd="3")
    for again in (None, {"mean": None}, {"mean": 1, "sd": None, "z": None}, "nonsense"):
        kernel().run(4, QUESTION, 2, again)
        assert on_disk() == {"mean": "2", "sd": "3"}
    kernel().run(4, QUESTION, 2, {"mean": 5, "sd": None, "z": None})
    assert on_disk() == {"mean": 5, "sd": "3"}
    assert kernel().state(4, QUESTION, 2)["entries"] == {"mean": "5", "sd": "3", "z": None}


def test_a_form_can_be_emptied(kernel):
    kernel().run(4, QUESTION, 2, {"mean": 1})
    enter(kernel(), mean="")
    assert not answers_of(kernel().records)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"application/vnd.cluster-tutor.answers+json": {"format": 2, "rec',
        json.dumps(attachment([Record("week1", "8", 4, 1)])).encode(),
        json.dumps(attachment([Record("week1", "7", 4, 1, edition=99)])).encode(),
    ],
)
def test_a_file_that_is_damaged_or_not_ours_is_left_as_it_is(kernel, content):
    FILE.write_bytes(content)
    enter(kernel(), mean="2")
    enter(kept := kernel(), sd="3")
    assert FILE.read_bytes() == content
    assert kept.damaged == [FILE.name]
    assert on_disk(kept.path) == {"mean": "2", "sd": "3"}


def test_an_answer_is_not_called_kept_until_it_is_on_disk(kernel, tmp_path):
    kept = Store("week1", "7", tmp_path / "gone" / "folder")
    enter(kept, mean="2")
    assert kept.state(4, QUESTION, 2)["note"].startswith("Not kept")
    (tmp_path / "gone").mkdir()
    kept.sync()
    assert kept.state(4, QUESTION, 2)["note"].startswith("Kept")
    assert on_disk(kept.path) == {"mean": "2"}


@pytest.mark.parametrize("student", ["../7", "a/b:c", "ž" * 80])
def test_any_id_makes_a_file_in_the_folder(kernel, student, tmp_path):
    enter(kernel(student), mean="2")
    (path,) = tmp_path.iterdir()
    assert on_disk(path) == {"mean": "2"}


def test_a_notebook_that_comes_alone_brings_its_answers_whatever_its_clock_said(kernel):
    record = Record("week1", "007", 4, {"mean": "2"}, edition=2, by_form=True)
    ahead = replace(record, time=record.time + timedelta(days=1))
    save({"cells": [{"outputs": [output_with(ahead)]}]}, Path("renamed.ipynb"))
    assert not kernel("8").records
    kept = kernel()
    assert on_disk() == {"mean": "2"}
    assert HandIn(kept, None).stale_notebooks() == []
    enter(kept, mean="3")
    assert on_disk() == {"mean": "3"}
    assert HandIn(kept, None).stale_notebooks() == ["renamed.ipynb"]


def test_a_download_goes_stale_on_another_day_too(kernel):
    enter(kept := kernel(), mean="2")
    assert HandIn(kept, None).act({"download": True})["text"] == FILE.read_text("utf-8")
    assert not kernel().is_download_stale
    enter(kernel(), mean="3")
    assert kernel().is_download_stale


@pytest.mark.parametrize("later", ["neither", "file", "notebook"])
@pytest.mark.parametrize("zipped", [False, True])
def test_a_notebook_with_its_answer_file_is_one_piece_of_work(kernel, later, zipped, tmp_path):
    kept, copies = kernel(), []
    for parts in ({"mean": "-1"}, right_answer(QUESTION)):
        enter(kept, **parts)
        copies.append(kept.with_blanks())
    save(attachment(copies[later != "notebook"]), "in" / FILE)
    save({"cells": [{"outputs": [output_with(*copies[later != "file"])]}]}, Path("in/week1.ipynb"))
    if zipped:
        shutil.make_archive("zipped/work", "zip", "in")
    grade(tmp_path / ("zipped" if zipped else "in"), tmp_path / "out")
    (row,) = read_csv(tmp_path / "out" / "grades.csv")
    assert (row["Q4"], row["flags"]) == ("3", "")


def test_a_second_notebook_is_still_a_repeated_id(kernel, tmp_path):
    for name in ("a.ipynb", "b.ipynb"):
        save(filled_notebook("week1", "7"), Path("in", name))
    save(attachment(records_in(Path("in/a.ipynb"))), "in" / FILE)
    grade(tmp_path / "in", tmp_path / "out")
    assert "Repeated ID: of 2 files" in read_csv(tmp_path / "out" / "grades.csv")[0]["flags"]


def test_a_typo_costs_a_notebook_of_the_first_release_nothing(tmp_path):

    original = Path(__file__).with_name("format_1.ipynb")
    notebook = nbformat.read(shutil.copy(original, tmp_path), 4)
    first = [cell.cell_type for cell in notebook.cells].index("code")
    notebook.cells.insert(first + 1, nbformat.v4.new_code_cell("wroking"))
    for cell in notebook.cells[first:]:
        cell.get("outputs", []).clear()
    with pytest.raises(CellExecutionError):
        NotebookClient(notebook).execute(cwd=tmp_path)
    expected = answers_of(records_in(original))
    assert len(expected) > 3
    assert answers_of(read_records(json.dumps(notebook).encode())[0]) == expected
    assert [answers_of(records_in(path)) for path in tmp_path.glob("*.json")] == [expected]


def test_a_lesson_run_for_the_site_leaves_a_form_and_no_file(tmp_path):
    source = (
        "from tutor import exercises\nex = exercises.lesson(2)\nex.ask(1)\nex.check(1, ['AB', 4])"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    outputs = run_lesson(notebook, "lesson", tmp_path).cells[0].outputs
    assert "<tutor-form data-spec" in outputs[1].data["text/html"]
    assert "Run All Cells" not in outputs[2].data["text/html"]
    assert not list(tmp_path.iterdir())


def test_a_lesson_saved_before_its_answer_does_not_say_that_there_is_none(tmp_path):
    source = "from tutor import exercises\nexercises.lesson(2).ask(1)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    spare = NotebookClient(notebook).execute(cwd=tmp_path).cells[0].outputs[2]
    assert (
        spare.data["text/plain"] == "To go on, choose Run ▸ Run All Cells. Your answers come back."
    )
