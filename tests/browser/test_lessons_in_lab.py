"""The lessons as a student opens them, in a real JupyterLab."""

import nbformat
from playwright.sync_api import expect


def test_an_answer_and_its_formula_stay_folded_until_they_are_asked_for(lab, page):
    lesson = nbformat.read(lab.folder / "10_how_many_clusters.ipynb", 4)
    answer = next(cell for cell in lesson.cells if cell.source.startswith("<details>"))
    answer.source = answer.source.replace("An **index**", "$W_k$ and an **index**")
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
