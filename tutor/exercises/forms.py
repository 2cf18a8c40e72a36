"""A question's form, for a notebook or for a static page with no kernel and no network.

On a page
---------
`form_html(spec)` is a working form: a `<tutor-form data-spec="JSON">` and the `script()` that
brings every such element to life, including those that are added later. A page with many forms
may leave the script out of each (`with_script=False`), and carry `script()` once.

`Exercise.spec()` is the spec of a lesson's exercise or of a practice problem, and `Exercise.html()`
is the whole exercise: question, form without script, hints and solution. Under nbclient,
`ex.ask(n)` leaves the question, an output whose text/html is `form_html(spec)`, an output with
" data-spare>" in its HTML, which a page drops, and the hints. A function question has no form.

What a page remembers
---------------------
Every change stores `{"entries": {part: entry}, "solved": bool}` in `localStorage` under the spec's
`key`, such as "tutor:lesson-3:2", and sends a bubbling "tutor-answer" event whose `detail` holds
these three. A written answer is solved once it is not blank. To store answers elsewhere, set
`globalThis.tutorFormHost = {load(key), store(key, state)}` before the script runs; `store` returns
whether it kept them. `MODULE` also exports `mountForm(element, spec, host)`, which needs `STYLE`.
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


def script() -> str:
    """The <script> element that makes forms work, with their style inside it."""
    return render("form.html.j2", spec=None, module=MODULE, style=STYLE)


def form_html(spec: Spec, *, with_script: bool = True) -> str:
    """A form that works on any page."""
    return render("form.html.j2", spec=spec, module=MODULE if with_script else "", style=STYLE)
