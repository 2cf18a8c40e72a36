"""An assignment as a Moodle question bank: a category for each question, holding its variants."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from math import lcm
from pathlib import Path
from secrets import token_hex

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.files import write_new
from tutor._common.outcomes import Field
from tutor._common.pages import render
from tutor._common.progress import progress
from tutor.exercises.assignment import Assignment
from tutor.exercises.blocks import blocks_of, html_of
from tutor.exercises.lookup import find_assignment
from tutor.exercises.question import Question
from tutor.teaching.cloze import boxes

MOST_VARIANTS = 200
# With fewer to compare, a menu could give away how many units or clusters the answer has.
_FEWEST_DRAWN = 12


def _with_files(html: str) -> tuple[str, dict[str, str]]:
    """HTML whose pictures travel beside it, as base 64 under their file names."""
    files: dict[str, str] = {}

    def set_apart(found: re.Match[str]) -> str:
        files[name := f"picture{len(files) + 1}.png"] = found[1]
        return f'src="@@PLUGINFILE@@/{name}"'

    return re.sub(r'src="data:image/png;base64,([^"]*)"', set_apart, html), files


def _statement(question: Question, drawn: Sequence[Mapping[str, Field]]) -> str:
    if question.rubric:
        return html_of(question.statement())
    parts = {
        name: boxes(part.field(), (fields[name] for fields in drawn))
        for name, part in question.parts.items()
    }
    # Moodle's weights are whole numbers, and every part is worth the same.
    weight = lcm(*map(len, parts.values()))
    # A brace in the text could pass for the start of a box.
    text = html_of(blocks_of(question.text)).replace("{", "&#123;")
    return text + render("cloze.html.j2", parts=parts, weight=weight)


def _variants(assignment: Assignment, number: int, count: int) -> list[tuple[Question, str]]:
    """Each with its statement. No two are alike, so a question without numbers has only one."""
    # Students have this program too, so the seeds are fresh and are kept nowhere.
    seeds = [token_hex(16) for _ in range(max(count, _FEWEST_DRAWN))]
    questions = [assignment.question(number, s) for s in progress(seeds, f"Drawing Q{number}")]
    drawn = [{name: part.field() for name, part in each.parts.items()} for each in questions]
    distinct = list({each.wording: each for each in questions}.values())[:count]
    return [(each, _statement(each, drawn)) for each in progress(distinct, f"Writing Q{number}")]


def write_quiz(source: object, path: Path, count: int) -> list[str]:
    """Write Moodle XML and the data that its questions read. Returns notes for the lecturer."""
    assignment = find_assignment(source)
    count = checks.as_count(count, "--variants", most=MOST_VARIANTS)
    if path.suffix.lower() != ".xml":
        raise InputError(f"Moodle takes an XML file; write --out {assignment.name}.xml.")
    questions = assignment.questions()
    functions = {number: each for number, each in questions.items() if each.function}
    categories = {n: _variants(assignment, n, count) for n in questions if n not in functions}
    if not categories:
        raise InputError(
            f"Every question of {assignment.name} asks for a function, so none suits a quiz."
        )
    xml = render("quiz.xml.j2", name=assignment.name, categories=categories, with_files=_with_files)
    asked = "".join(statement for each in categories.values() for _, statement in each)
    data = {
        path.parent / name: content
        for name, content in assignment.files().items()
        if escape(name) in asked
    }
    if any(file.exists() and file.read_bytes() != content for file, content in data.items()):
        raise InputError(
            f"The students' copy of the data would replace a file in '{path.parent}'. "
            f"Write to a new folder, as in --out quiz/{path.name}."
        )
    write_new({path: xml, **data})
    return [
        *assignment.notes,
        *(f"Left out, since it asks for a function: Q{n}. {q.title}" for n, q in functions.items()),
        *(f"Wrote {file}. Students need it beside their notebook." for file in data),
    ]
