"""Turn a lesson that has run into a web page or a slide deck, with nbconvert."""

import re
from html import escape
from itertools import pairwise
from typing import NamedTuple

from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from traitlets.config import Config

from tutor._common.pages import TEMPLATES
from tutor.teaching.site.running import html_of

# A player's HTML needs no kernel, so it comes before the widget and the picture.
_PREFERRED = ["text/html", "text/markdown", "image/png", "image/jpeg", "text/plain"]
_HIDING_TAGS = {"remove-cell", "remove-output"}
_FOLD = re.compile(r"<details>\s*<summary>.*?</summary>(.*)</details>\s*", re.DOTALL)


class Entry(NamedTuple):
    """A lesson in the site's navigation."""

    stem: str
    title: str
    question: str
    forms: int


class _Prose(IPythonRenderer):
    """Formulas become MathML, which needs no script, and links to lessons lead to their pages."""

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        # Formulas that stand side by side may go under one another on a phone.
        pieces = [body] if "\\begin" in body or "\\left" in body else body.split("\\qquad")
        formulas = "".join(convert(piece, display="block") for piece in pieces)
        return f'<div class="formula">{formulas}</div>'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if url.endswith(".ipynb") and "/" not in url:
            url = url.removesuffix(".ipynb") + ".html"
        return f'<a href="{escape(url)}">{text}</a>'


def _prose(source: str) -> str:
    return MarkdownWithMath(_Prose(escape=False, exclude_anchor_links=True)).render(source)


def folded_text(cell: NotebookNode) -> str:
    """What a text cell hides, if the whole of it is one fold."""
    fold = _FOLD.fullmatch(cell.source) if cell.cell_type == "markdown" else None
    return fold[1] if fold else ""


def join_reveals(notebook: NotebookNode) -> None:
    """Pair each reveal, a slide's fragment with output, with the folded answer that follows it.

    A page then folds the two together, and a slide shows them at one click.
    """
    for code, answer in pairwise(notebook.cells):
        is_fragment = code.metadata.get("slideshow", {}).get("slide_type") == "fragment"
        is_shown = code.get("outputs") and not _HIDING_TAGS & set(code.metadata.get("tags", []))
        if is_fragment and is_shown and (text := folded_text(answer)):
            code.metadata.answer = answer.source = text
            answer.metadata.is_answer = True


def entry_of(stem: str, notebook: NotebookNode) -> Entry:
    """The title, the question in bold that a lesson opens with, and its number of forms."""
    opening = next((c.source for c in notebook.cells if c.source.startswith("# ")), f"# {stem}")
    title, _, rest = opening.removeprefix("# ").partition("\n")
    outputs = [html_of(output) for cell in notebook.cells for output in cell.get("outputs", [])]
    forms = sum(html.startswith("<tutor-form ") for html in outputs)
    return Entry(stem, title, "".join(rest.split("**")[1:2]), forms)


def exporter(template: str) -> HTMLExporter:
    """The exporter for "page" or "deck"."""
    config = Config()
    config.HTMLExporter.display_data_priority = _PREFERRED
    config.TagRemovePreprocessor.remove_cell_tags = {"remove-cell"}
    config.TagRemovePreprocessor.remove_input_tags = {"remove-input"}
    config.TagRemovePreprocessor.remove_all_outputs_tags = {"remove-output"}
    config.CSSHTMLHeaderPreprocessor.enabled = False
    return HTMLExporter(  # type: ignore[no-untyped-call]
        config=config,
        template_name="base",
        template_file=f"{template}.html.j2",
        extra_template_paths=[str(TEMPLATES / "site")],
        filters={"prose": _prose, "folded_text": folded_text},
    )
