"""The lessons as a student opens them, in a real JupyterLab."""

import re

import nbformat
from playwright.sync_api import expect


def test_an_answer_and_its_formula_stay_folded_until_they_are_asked_for(lab, page):
    lesson = nbformat.read(lab.folder / "10_how_many_clusters.ipynb", 4)
    answer = next(cell for cell in lesson.cells if cell.source.startswith("<details>"))
    answer.source = answer.source.replace("</details>", "$W_k$ is in **bold**.\n\n</details>")
    nbformat.write(lesson, lab.folder / "folded.ipynb")
    lab.open(page, "folded.ipynb")
    fold = page.locator(".jp-RenderedMarkdown details").first
    fold.scroll_into_view_if_needed()
    inside = [fold.locator("strong"), fold.locator("mjx-container")]
    for thing in inside:
        expect(thing).to_be_attached()
        expect(thing).to_be_hidden()
    fold.locator("summary").click()
    for thing in inside:
        expect(thing).to_be_visible()


def reach(page, lab, name, code):
    """Run a lesson down to the cell that holds this code, and give that cell."""
    lab.stop_kernels()
    lab.open(page, name)
    cells = nbformat.read(lab.folder / name, 4).cells
    place = next(i for i, cell in enumerate(cells) if code in cell.source)
    page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {place}")
    lab.command(page, "notebook:run-all-above")
    page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {place}")
    lab.command(page, "notebook:run-cell")
    page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({place}, 'start')")
    return page.locator(".jp-CodeCell", has_text=code)


def test_the_first_exercise_is_answered_in_its_field(lab, page):
    cell = reach(page, lab, "00_start_here.ipynb", "ex.ask(1)")
    rain = re.findall(r"(\d+) mm", cell.locator(".tutor-exercise").first.inner_text())
    cell.get_by_role("textbox", name="Your answer").fill(f"{sum(map(int, rain))}/3")
    cell.get_by_role("button", name="Check").click()
    expect(cell.locator(".tutor-form")).to_contain_text("Solved")


def test_d_can_be_dragged_until_c_joins_a_and_b(lab, page):
    cell = reach(page, lab, "03_wards_method.ipynb", "# drag D")
    for _ in range(2):
        cell.locator(".tutor-next").click()
    sentence, d = cell.locator(".tutor-sentence").first, cell.locator(".tutor-handle").nth(3)
    expect(sentence).to_contain_text("Merge C and D")
    d.hover()
    box = d.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 40, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    expect(sentence).to_contain_text("Merge [A,B] and C")
