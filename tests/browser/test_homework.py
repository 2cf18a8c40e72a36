"""The whole way: fill in a homework in JupyterLab, save it, and grade it."""

import csv

from playwright.sync_api import expect

from tutor.teaching.grading.run import grade

# Worked out for the ID 71230045. Question 4 divides by n, and question 5 stays blank.
ANSWERS = {
    1: 'hw.check(1, {"squared Euclidean": 77, "Euclidean": "8,77", "Manhattan": 13})',
    2: 'hw.check(2, {"d(A,C)": 29, "d(B,D)": 25, "d(C,D)": 13})',
    3: "hw.check(3, lambda a, b: np.abs(a - b).sum())",
    4: 'hw.check(4, {"mean": 9, "sd": 5.69, "z": 1.41})',
    6: 'hw.check(6, "Income decides: 1 € < 1 cow, but there are <b>thousands</b> of them.")',
}


def retype(page, old, new):
    """Replace the text of the cell that holds `old`, and run it."""
    editor = page.locator(".jp-CodeCell .cm-content").filter(has_text=old)
    editor.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(new)
    page.keyboard.press("Shift+Enter")


def test_fill_in_save_and_grade(lab, page, tmp_path):
    # JupyterLab builds only the cells that are in view.
    page.set_viewport_size({"width": 1100, "height": 5200})
    lab.open(page, "homework/week1.ipynb")
    opening = (
        'import numpy as np\nfrom tutor import exercises\nhw = exercises.homework(1, "7123 0045")'
    )
    retype(page, "student_id =", opening)
    retype(page, "hw.check(2,", "hw.check(2, [1, 2, 3])")
    for number, source in ANSWERS.items():
        retype(page, f"hw.check({number},", source)
    lab.command(page, "notebook:run-all-cells")
    expect(page.get_by_text("Student 71230045. Questions to finish: 5")).to_be_visible()
    lab.command(page, "docmanager:save")
    lab.stop_kernels()

    grade(lab.folder / "homework" / "week1.ipynb", tmp_path)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert [row[f"Q{number}"] for number in range(1, 7)] == ["3", "3", "2", "1", "0", ""]
    assert (row["student"], row["total"], row["flags"]) == ("71230045", "9", "")

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text("<b>thousands</b>")).to_be_visible()
    page.get_by_role("link", name="71230045").first.click()
    expect(page.get_by_text("n in place of n − 1")).to_be_visible()
