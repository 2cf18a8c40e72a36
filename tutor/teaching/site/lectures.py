"""The two-lecture route: decks without Python, drawn from the lessons' tagged cells."""

import re
from collections.abc import Iterable
from copy import deepcopy

from nbformat import NotebookNode, v4

from tutor.teaching.site.pages import folded_text, slide_type, tags

LECTURES = {
    "lecture-1": "# Lecture 1. From four points to Ward's method\n\n"
    "**How do distances become a tree of clusters?**",
    "lecture-2": "# Lecture 2. k-means and the weather stations\n\n"
    "**What kinds of climate does Slovenia have?**",
}
_ABOUT_PYTHON = re.compile(r'<span class="python">.*?</span>', re.DOTALL)


def lecture(tag: str, lessons: Iterable[NotebookNode]) -> list[NotebookNode]:
    """The cells with this tag, if there are any, less their code and what is marked as about it."""
    cells = []
    for lesson in lessons:
        reveal_left_out = False
        for original in lesson.cells:
            if is_taken := tag in tags(original):
                cells.append(cell := deepcopy(original))
                if cell.cell_type == "code":
                    cell.metadata.tags.append("remove-input")
                else:
                    cell.source = _ABOUT_PYTHON.sub("", cell.source)
                if reveal_left_out and (answer := folded_text(cell)):
                    cell.source, cell.metadata.slideshow = answer, {"slide_type": "fragment"}
            reveal_left_out = not is_taken and slide_type(original) == "fragment"
    title = v4.new_markdown_cell(LECTURES[tag])  # type: ignore[no-untyped-call]
    return [title, *cells] if cells else []
