"""Self-contained web pages for feedback, reports and exam sheets."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files


class Markup(str):
    """HTML of the course's own. Any other string is escaped on its way into a page."""


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """An element; `kind` is its class.

    >>> tag("p", "1 < 2", tag("b", "!"), kind="note")
    '<p class="note">1 &lt; 2<b>!</b></p>'
    """
    inside = "".join(each if isinstance(each, Markup) else escape(str(each)) for each in children)
    named = {"class" if key == "kind" else key: value for key, value in attributes.items()}
    opening = "".join(f' {key}="{escape(str(value))}"' for key, value in named.items())
    return Markup(f"<{name}{opening}>{inside}</{name}>")


def table(headings: Sequence[object], rows: Iterable[Sequence[object]], kind: str = "") -> Markup:
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", head, *body, kind=f"list {kind}".strip())


def page(title: str, *children: object) -> str:
    style = Markup(files("tutor.teaching").joinpath("pages.css").read_text("utf-8"))
    meta = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    head = tag("head", meta, tag("title", title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, tag('body', *children), lang='en')}\n"
