import re

import nbformat
import pytest

from tutor import InputError
from tutor.teaching.site.build import export_site
from tutor.teaching.site.lectures import lecture


@pytest.fixture
def lessons(tmp_path):
    """A lecturer's own folder, whose notebook has no slide marks."""
    folder = tmp_path / "lessons"
    folder.mkdir()

    def write(code):
        prose = map(nbformat.v4.new_markdown_cell, ["# Mine <&>", "## Second, with $x^2$"])
        notebook = nbformat.v4.new_notebook(cells=[*prose, nbformat.v4.new_code_cell(code)])
        nbformat.write(notebook, folder / "mine.ipynb")
        return folder

    return write


def test_own_lessons_read_their_tables_and_write_nothing_beside_them(lessons, tmp_path):
    folder = lessons("print(open('t.csv').read()); open('t.csv', 'w').close()")
    (folder / "t.csv").write_text("<b>x</b>")
    for _ in range(2):
        index = export_site(tmp_path / "out", folder)
    assert "Mine &lt;&amp;&gt;" in index.read_text("utf-8")
    deck = (tmp_path / "out" / "slides" / "mine.html").read_text("utf-8")
    assert deck.count("<section>") == 2
    assert "&lt;b&gt;x&lt;/b&gt;" in deck
    assert (folder / "t.csv").read_text() == "<b>x</b>"


def test_a_failing_cell_is_named_and_nothing_is_written(lessons, tmp_path):
    with pytest.raises(InputError, match=r"mine\.ipynb stopped with ZeroDivisionError"):
        export_site(tmp_path / "out", lessons("1 / 0"))
    assert not (tmp_path / "out").exists()


def test_another_site_is_not_overwritten(lessons, tmp_path):
    (tmp_path / "index.html").write_text("my page")
    with pytest.raises(InputError, match="not from an earlier export"):
        export_site(tmp_path, lessons("1"))
    assert (tmp_path / "index.html").read_text() == "my page"


def test_a_lesson_may_not_take_the_name_of_the_practice_page(lessons, tmp_path):
    folder = lessons("1")
    (folder / "mine.ipynb").rename(folder / "Practice.ipynb")
    with pytest.raises(InputError, match=r"rename Practice\.ipynb"):
        export_site(tmp_path / "out", folder)


def test_only_a_figure_that_fits_gets_a_copy_for_phones(lessons, tmp_path):
    code = """
import matplotlib.pyplot as plt
from tutor import plot
display(plot.panels(2)[0].figure)
plt.close()
plt.figure(layout="constrained").add_subplot().twinx()
plt.figure(figsize=(12, 3), layout="constrained").add_subplot().text(0, 0, "one long, long label")
plt.text(0.25, 0, "beside another");
"""
    page = export_site(tmp_path / "out", lessons(code)).with_name("mine.html").read_text("utf-8")
    assert (page.count("<img"), page.count("<picture>")) == (3, 1)


def test_tags_hide_a_cell_its_code_or_its_output(lessons, tmp_path):
    folder = lessons("1")
    cells = [
        nbformat.v4.new_code_cell(f"{n}000 + 1", metadata={"tags": [f"remove-{what}"]})
        for n, what in enumerate(["cell", "input", "output"], 7)
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "mine.ipynb")
    out = export_site(tmp_path / "out", folder).parent
    for page in ("mine.html", "slides/mine.html"):
        assert re.findall(r"\b[789]00[01]\b", (out / page).read_text("utf-8")) == ["8001", "9000"]


def test_a_raw_cell_is_kept_unless_it_is_for_another_format(lessons, tmp_path):
    folder, raw = lessons("1"), nbformat.v4.new_raw_cell
    cells = [raw("<hr id=mine>"), raw("newpage", metadata={"raw_mimetype": "text/latex"})]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "mine.ipynb")
    page = (export_site(tmp_path / "out", folder).parent / "mine.html").read_text("utf-8")
    assert ("<hr id=mine>" in page, "newpage" in page) == (True, False)


def test_a_folder_without_notebooks_is_refused(tmp_path):
    with pytest.raises(InputError, match="no notebooks"):
        export_site(tmp_path / "out", tmp_path)


def test_a_lecture_loses_only_the_text_that_is_marked_as_about_python():
    text = 'Soils differ in `pH`. <span class="python">`.max()` finds\nthe highest.</span> Why?'
    cell = nbformat.v4.new_markdown_cell(text, metadata={"tags": ["lecture-1"]})
    _, shown = lecture("lecture-1", [nbformat.v4.new_notebook(cells=[cell])])
    assert shown.source == "Soils differ in `pH`.  Why?"
