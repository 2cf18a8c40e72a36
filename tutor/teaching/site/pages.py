"""Turn a lesson that has run into a web page or a slide deck, with nbconvert."""

from html import escape
from typing import NamedTuple

from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from traitlets.config import Config

from tutor._common.pages import TEMPLATES

# A player's HTML needs no kernel, so it comes before the widget and the picture.
_PREFERRED = ["text/html", "text/markdown", "image/png", "image/jpeg", "text/plain"]


class Entry(NamedTuple):
    """A lesson in the site's navigation."""

    stem: str
    title: str
    question: str


class _Prose(IPythonRenderer):
    """Formulas become MathML, which needs no script, and links to lessons lead to their pages."""

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if url.endswith(".ipynb") and "/" not in url:
            url = url.removesuffix(".ipynb") + ".html"
        return f'<a href="{escape(url)}">{text}</a>'


def _prose(source: str) -> str:
    return MarkdownWithMath(_Prose(escape=False, exclude_anchor_links=True)).render(source)


def entry_of(stem: str, notebook: NotebookNode) -> Entry:
    """The title, and the question in bold that a lesson opens with."""
    opening = next((c.source for c in notebook.cells if c.source.startswith("# ")), f"# {stem}")
    title, _, rest = opening.removeprefix("# ").partition("\n")
    return Entry(stem, title, "".join(rest.split("**")[1:2]))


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
        filters={"prose": _prose},
    )
