"""Homework in JupyterLab: whatever happens to the notebook, the answers reach the grader."""

import csv
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tutor._common.paths import NOTEBOOKS
from tutor.exercises.records import answers_of
from tutor.exercises.store import records_in
from tutor.teaching.grading.run import grade

ESSAY = "Income decides: 1 € < 1 cow, but there are <b>thousands</b> of them."
FILE = "week1-71230045-answers.json"
OPENING = 'from tutor import exercises\nhw = exercises.homework(1, "71230045")'


@pytest.fixture
def folder(lab, page, request):
    # JupyterLab builds only the cells that are in view.
    page.set_viewport_size({"width": 1100, "height": 4200})
    (folder := lab.folder / request.node.name[:40]).mkdir()
    yield folder
    page.goto("about:blank")
    lab.stop_kernels()


def start(lab, page, folder, *cells):
    lab.run(page, f"{folder.name}/week1.ipynb", OPENING, *cells)


def retype(page, old, new):
    """Replace the text of the cell that holds `old`, and run it."""
    page.locator(".jp-CodeCell .cm-content").filter(has_text=old).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(new)
    page.keyboard.press("Shift+Enter")


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def answer(page, name, text):
    box(page, name).fill(text)
    expect(page.locator(".tutor-form", has=box(page, name))).to_contain_text("Kept in")


def restart(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")


def holds(page, path, number, part, text):
    """Wait until a notebook or an answer file holds this entry."""
    for _ in range(300):
        if answers_of(records_in(path)).get(number, (0, {}))[1].get(part) == text:
            return True
        page.wait_for_timeout(100)
    return False


def graded(source, out):
    grade(source, out)
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    return row


def test_fill_in_make_a_typo_hand_in_and_grade(lab, page, folder, tmp_path):
    notebook = nbformat.read(NOTEBOOKS / "homework" / "week1.ipynb", 4)
    notebook.cells[1].source = OPENING
    notebook.cells.insert(2, nbformat.v4.new_code_cell("working = 1"))
    nbformat.write(notebook, folder / "week1.ipynb")
    lab.open(page, f"{folder.name}/week1.ipynb")
    lab.command(page, "notebook:run-all-cells")
    # Worked out for this ID. Question 4 divides by n, and question 5 stays blank.
    typed = {"squared Euclidean": "77", "Euclidean": "8,77", "Manhattan": "26/2"}
    typed |= {"d(A,C)": "29", "d(B,D)": "25", "d(C,D)": "13", "mean": "9", "sd": "5.69"}
    for name, text in (typed | {"z": "1.41", "Your answer": ESSAY}).items():
        answer(page, name, text)
    retype(page, "def manhattan", "hw.check(3, lambda a, b: abs(a - b).sum())")
    hand_in = page.locator(".tutor-hand-in")
    expect(hand_in).to_contain_text("Student 71230045. Questions to finish: 5")
    expect(hand_in).to_contain_text(ESSAY)
    (handed := tmp_path / "in").mkdir()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    download.value.save_as(downloaded := handed / download.value.suggested_filename)
    expect(hand_in).to_contain_text(f"Now upload {downloaded.name}")
    assert "Likely mistake" not in page.content()

    retype(page, "working = 1", "wroking")
    restart(page)
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator(".tutor-form")).to_have_count(0)
    lab.command(page, "docmanager:save")
    shutil.copy(folder / "week1.ipynb", handed)
    for number, source in enumerate([downloaded, handed / "week1.ipynb", handed]):
        row = graded(source, tmp_path / str(number))
        assert [row[f"Q{n}"] for n in range(1, 7)] == ["3", "3", "2", "1", "0", ""]
        assert (row["student"], row["total"], row["flags"]) == ("71230045", "9", "")

    retype(page, "wroking", "1")
    lab.command(page, "notebook:clear-all-cell-outputs")
    lab.command(page, "notebook:run-all-cells")
    expect(box(page, "Euclidean")).to_have_value("8,77")
    answer(page, "sd", "6")
    expect(hand_in).to_contain_text("Download and hand in again")

    page.goto((tmp_path / "0" / "report.html").as_uri())
    expect(page.get_by_text("<b>thousands</b>")).to_be_visible()
    page.get_by_role("link", name="71230045").first.click()
    expect(page.get_by_text("n in place of n − 1")).to_be_visible()


def test_the_saved_notebook_follows_the_form_even_after_a_reload(lab, page, folder):
    start(lab, page, folder, "hw.ask(1)", "hw.summary()")
    answer(page, "Manhattan", "12")
    assert holds(page, folder / "week1.ipynb", 1, "Manhattan", "12")
    expect(page.locator(".tutor-hand-in")).not_to_contain_text("not saved in")
    assert '"when"' not in (folder / "week1.ipynb").read_text("utf-8")

    lab.open(page, f"{folder.name}/week1.ipynb")
    expect(box(page, "Manhattan")).to_have_value("12")
    expect(box(page, "Manhattan")).to_be_disabled()
    page.get_by_role("button", name="Run this cell", exact=True).click()
    answer(page, "Manhattan", "13")
    assert holds(page, folder / "week1.ipynb", 1, "Manhattan", "13")

    lab.stop_kernels()
    lab.open(page, f"{folder.name}/week1.ipynb")
    expect(page.locator(".tutor-spare").first).to_contain_text(
        "Manhattan = 13", use_inner_text=True
    )
    expect(page.locator(".tutor-spare").first).to_be_visible()
    expect(page.get_by_text("model not found").first).to_be_hidden()


def test_what_is_typed_for_a_dead_kernel_is_not_called_kept_and_not_lost(lab, page, folder):
    start(lab, page, folder, "hw.ask(1)")
    answer(page, "Manhattan", "12")
    restart(page)
    box(page, "Manhattan").fill("13")
    expect(page.locator(".tutor-note")).to_contain_text("Not kept yet")
    assert holds(page, folder / FILE, 1, "Manhattan", "12")
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator(".tutor-note")).to_contain_text("Kept in")
    expect(box(page, "Manhattan")).to_have_value("13")
    assert holds(page, folder / FILE, 1, "Manhattan", "13")


def test_an_answer_given_while_python_is_busy_arrives(lab, page, folder):
    start(lab, page, folder, "hw.ask(1)", "1 + 1")
    expect(box(page, "Manhattan")).to_be_visible()
    retype(page, "1 + 1", "import time; time.sleep(5)")
    answer(page, "Manhattan", "13")
    assert answers_of(records_in(folder / FILE))[1][1]["Manhattan"] == "13"


def test_the_next_student_sees_nothing_and_the_first_loses_nothing(lab, page, folder):
    start(lab, page, folder, "hw.ask(6)", "hw.summary()")
    answer(page, "Your answer", "My own words.")
    retype(page, "hw = ", OPENING.replace("71230045", "99"))
    expect(box(page, "Your answer")).to_be_hidden()
    expect(page.locator(".jp-Notebook")).not_to_contain_text("My own words.")
    # JupyterLab ignores a save while the form's own is still under way.
    for _ in range(30):
        lab.command(page, "docmanager:save")
        if "student 99" in (folder / "week1.ipynb").read_text("utf-8"):
            break
        page.wait_for_timeout(1000)
    assert {record.student for record in records_in(folder / "week1.ipynb")} == {"99"}
    lab.command(page, "notebook:run-all-cells")
    expect(box(page, "Your answer")).to_have_value("")
    retype(page, "hw = ", OPENING)
    lab.command(page, "notebook:run-all-cells")
    expect(box(page, "Your answer")).to_have_value("My own words.")


def test_a_folder_that_cannot_be_written_is_named_and_its_cure_works(lab, page, folder):
    refuse = (
        "import os\n"
        "if not os.getcwd().endswith('mine'):\n"
        "    def refuse(*_): raise PermissionError(13, 'Permission denied')\n"
        "    exercises.store.write_whole = refuse"
    )
    start(lab, page, folder, refuse, "hw.ask(1)")
    box(page, "Manhattan").fill("13")
    expect(page.locator(".tutor-note")).to_contain_text("Not kept on disk")
    (folder / "mine").mkdir()
    page.evaluate("void jupyterapp.commands.execute('docmanager:save-as')")
    page.locator(".jp-Dialog input").fill(f"{folder.name}/mine/week1.ipynb")
    page.keyboard.press("Enter")
    assert holds(page, folder / "mine" / "week1.ipynb", 1, "Manhattan", "13")
    lab.stop_kernels()
    lab.open(page, f"{folder.name}/mine/week1.ipynb")
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator(".tutor-note")).to_contain_text("Kept in")
    assert holds(page, folder / "mine" / FILE, 1, "Manhattan", "13")


def test_two_tabs_fill_in_different_parts(lab, page, folder):
    start(lab, page, folder, "hw.ask(1)")
    expect(box(page, "Manhattan")).to_be_visible()
    other = page.context.new_page()
    lab.write(f"{folder.name}/copy.ipynb", OPENING, "hw.ask(1)")
    lab.open(other, f"{folder.name}/copy.ipynb")
    lab.command(other, "notebook:run-all-cells")
    answer(other, "Euclidean", "8.77")
    answer(page, "Manhattan", "13")
    expect(box(page, "Euclidean")).to_have_value("8.77")
    assert holds(page, folder / FILE, 1, "Manhattan", "13")
    assert holds(page, folder / FILE, 1, "Euclidean", "8.77")
