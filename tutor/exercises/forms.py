"""A question's form, for a notebook or for a static page with no kernel and no network.

On a page, a form keeps `{"entries": {part: entry}, "solved": bool}` in `localStorage` under its
`key`, such as "tutor:lesson-3:2", and sends a bubbling "tutor-answer" event after every change.
"""

from pathlib import Path
from typing import Any

from tutor._common import outcomes
from tutor._common.notation import localize
from tutor._common.pages import render
from tutor.exercises.question import Question

STATIC = Path(__file__).with_name("static")
MODULE = outcomes.SCRIPT + (STATIC / "form.js").read_text("utf-8")
STYLE = (STATIC / "form.css").read_text("utf-8")

Spec = dict[str, Any]


def form_spec(question: Question, key: str, *, with_outcomes: bool = True) -> Spec:
    """What a form needs, as JSON data. Without outcomes it only says how it reads an answer."""
    fields = {
        name: part.field() if with_outcomes else part.blank_field()
        for name, part in question.parts.items()
    }
    return {
        "key": f"tutor:{key}",
        "title": question.title,
        "has_outcomes": with_outcomes,
        "decimal_mark": localize("."),
        "parts": [{"name": name, "field": field.json()} for name, field in fields.items()],
    }


def form_html(spec: Spec | None, *, with_script: bool = True) -> str:
    """A form, the script that brings every form on its page to life, or both."""
    return render("form.html.j2", spec=spec, module=MODULE if with_script else "", style=STYLE)
