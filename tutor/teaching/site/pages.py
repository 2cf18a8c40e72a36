"""Turn a lesson that has run into a web page or a slide deck."""

import re
from functools import partial
from html import escape
from itertools import pairwise
from typing import NamedTuple

from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from tutor._common.pages import render
from tutor.teaching.site.running import html_of

_FOLD = re.compile(r"<details>\s*<summary>.*?</summary>(.*)</details>\s*", re.DOTALL)


class Lesson(NamedTuple):
    """`question` is the one in bold that it opens with, and `forms` their number."""

    stem: str
    title: str
    question: str
    forms: int
    cells: list[NotebookNode]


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


def _prose(source: str) -> Markup:
    return Markup(MarkdownWithMath(_Prose(escape=False, exclude_anchor_links=True)).render(source))


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def slide_type(cell: NotebookNode) -> str:
    """A cell that has none starts a slide if it is a heading, and otherwise continues one."""
    is_heading = cell.cell_type == "markdown" and cell.source.startswith("#")
    return cell.metadata.get("slideshow", {}).get("slide_type") or ("slide" if is_heading else "-")


def folded_text(cell: NotebookNode) -> str:
    """What a text cell hides, if the whole of it is one fold."""
    fold = _FOLD.fullmatch(cell.source) if cell.cell_type == "markdown" else None
    return fold[1] if fold else ""


def lesson_of(stem: str, every_cell: list[NotebookNode]) -> Lesson:
    """Hide what the tags say, and pair each reveal with the folded answer that follows it.

    A reveal is a slide's fragment with output. A page folds the two together, and a slide shows
    them at one click.
    """
    cells = [cell for cell in every_cell if "remove-cell" not in tags(cell)]
    for cell in cells:
        if "remove-output" in tags(cell):
            cell.outputs = []
    for code, answer in pairwise(cells):
        if slide_type(code) == "fragment" and code.get("outputs") and (text := folded_text(answer)):
            code.metadata.answer = answer.source = text
            answer.metadata.is_answer = True
    opening = next((c.source for c in every_cell if c.source.startswith("# ")), f"# {stem}")
    title, _, rest = opening.removeprefix("# ").partition("\n")
    outputs = [html_of(output) for cell in cells for output in cell.get("outputs", [])]
    forms = sum(html.startswith("<tutor-form ") for html in outputs)
    return Lesson(stem, title, "".join(rest.split("**")[1:2]), forms, cells)


render_page = partial(
    render,
    prose=_prose,
    highlight=Highlight2HTML(pygments_lexer="ipython3"),  # type: ignore[no-untyped-call]
    strip_ansi=strip_ansi,
    tags=tags,
    slide_type=slide_type,
    folded_text=folded_text,
)
