"""The Moodle quiz, read and marked by the rules of Moodle's cloze questions."""

import html
import re
from base64 import b64decode
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from tutor import InputError
from tutor._common.outcomes import Field, Outcome
from tutor.exercises import Assignment, Choice, Mistake, Number, Question
from tutor.exercises.course import HOMEWORK
from tutor.teaching import cloze, quiz


class Alternative(NamedTuple):
    right: bool
    answer: str
    message: str


def boxes_in(text):
    """Each box's weight, kind and alternatives."""
    found = []
    for weight, kind, inside in re.findall(r"\{(\d+):([A-Z_]+):(.*?)\}", text, re.S):
        parts = (
            re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?", each, re.S) for each in inside.split("~")
        )
        alternatives = [
            Alternative(p[1] == "=", html.unescape(p[2]), html.unescape(p[3] or "")) for p in parts
        ]
        assert any(each.right for each in alternatives)
        found.append((int(weight), kind, alternatives))
    return found


def numerically(alternatives, value):
    for each in alternatives:
        middle, margin = map(float, each.answer.split(":"))
        if abs(value - middle) <= margin + 1e-12:
            return each
    return Alternative(False, "", "")


def assert_marks_like_python(part, boxes):
    field = part.field()
    for result in [*part.right_answers, *part.wrong_answers.values()]:
        outcome, (_, kind, alternatives) = field.look_up(result), boxes[0]
        if field.kind == "row":
            marks = [
                numerically(box[2], round(value, 2))
                for box, value in zip(boxes, result, strict=True)
            ]
            assert all(each.right for each in marks) == outcome.right
            assert outcome.right or any(each.message for each in marks)
            continue
        if field.kind == "number":
            for typed in (result, round(result, 2), round(result, 1), -result, result * 1.05):
                got, expected = numerically(alternatives, typed), field.look_up(typed)
                assert (got.right, html.unescape(got.message)) == (expected.right, expected.message)
            continue
        if kind == "MULTIRESPONSE":
            assert (sorted(a.answer for a in alternatives if a.right) == result) == outcome.right
            continue
        if field.kind == "groups":
            groups = sorted(result, key=lambda group: min(map(field.options.index, group)))
            words = " | ".join(
                ", ".join(sorted(group, key=field.options.index)) for group in groups
            )
            if kind == "SHORTANSWER":
                words = "".join(
                    str(i + 1) for u in field.options for i, g in enumerate(groups) if u in g
                )
        else:
            words = (
                result
                if field.kind == "choice"
                else ", ".join(sorted(result, key=field.options.index))
            )
        offered = [each for each in alternatives if html.unescape(each.answer) == words]
        assert offered or not outcome.right
        for got in offered[:1]:
            assert (got.right, html.unescape(got.message)) == (outcome.right, outcome.message)


@pytest.mark.parametrize("week", HOMEWORK)
def test_moodle_marks_every_variant_as_python_does(week, tmp_path, monkeypatch, command):
    monkeypatch.setattr(quiz, "token_hex", lambda _, seeds=iter(range(1000)): str(next(seeds)))  # noqa: B008
    made, make = [], quiz._statement
    monkeypatch.setattr(
        quiz, "_statement", lambda question, drawn: made.append(question) or make(question, drawn)
    )
    printed = command("quiz", week, "--variants", 3, "--out", tmp_path / "quiz.xml")
    elements = list(ElementTree.parse(tmp_path / "quiz.xml").getroot())
    categories = [
        each.findtext("category/text") for each in elements if each.get("type") == "category"
    ]
    questions = HOMEWORK[week].questions()
    assert categories == [
        f"top/{week}/Q{n}. {q.title}" for n, q in questions.items() if not q.function
    ]
    assert all((q.title in printed) == bool(q.function) for q in questions.values())
    variants = [each for each in elements if each.get("type") != "category"]
    for question, element in zip(made, variants, strict=True):
        text = element.findtext("questiontext/text")
        pictures = {
            file.get("name"): b64decode(file.text) for file in element.iterfind("questiontext/file")
        }
        assert set(re.findall(r"@@PLUGINFILE@@/([\w.]+)", text)) == set(pictures)
        assert all(content.startswith(b"\x89PNG") for content in pictures.values())
        assert "data:image" not in text
        assert element.findtext("generalfeedback/text")
        if question.rubric:
            rubric = html.unescape(element.findtext("graderinfo/text"))
            assert (element.get("type"), element.findtext("defaultgrade")) == ("essay", "3")
            assert all(criterion in rubric for criterion in question.rubric)
            continue
        boxes, worths = boxes_in(text), set()
        for part in question.parts.values():
            own, boxes = boxes[: part.field().size], boxes[part.field().size :]
            assert_marks_like_python(part, own)
            worths.add(sum(weight for weight, *_ in own))
        assert (boxes, len(worths)) == ([], 1)


def test_each_run_has_fresh_numbers_and_replaces_no_file(tmp_path, command):
    for name in ("a.xml", "b.xml"):
        command("quiz", "week1", "--variants", 2, "--out", tmp_path / name)
    first = (tmp_path / "a.xml").read_bytes()
    assert first != (tmp_path / "b.xml").read_bytes()
    with pytest.raises(InputError, match="another --out"):
        command("quiz", "week1", "--variants", 2, "--out", tmp_path / "a.xml")
    assert (tmp_path / "a.xml").read_bytes() == first


def test_a_lecturers_text_stays_text(tmp_path):
    odd = "<b>{1:NUMERICAL:=1}</b> ~ # \\ &"
    parts = {odd: Number(1, {Mistake("slip", odd): 2}), "b": Choice(odd, options=[odd, "=no"])}
    quiz.write_quiz(
        Assignment("own", "Own", [lambda _: Question("a/b", [odd], parts)]), tmp_path / "q.xml", 5
    )
    category, element = ElementTree.parse(tmp_path / "q.xml").getroot()
    assert category.findtext("category/text") == "top/own/Q1. a//b"
    (_, _, number), (_, _, choice) = boxes_in(element.findtext("questiontext/text"))
    assert numerically(number, 2).message.endswith(html.escape(odd))
    assert [(each.right, each.answer) for each in choice] == [
        (True, html.escape(odd)),
        (False, "=no"),
    ]


def test_many_units_get_boxes_to_tick_or_to_type_in():
    units = list("ABCDEFGHIJKL")
    (ticks,) = cloze.boxes(Field("tick", units, outcomes=[Outcome(["B", "K", "L"], True)]), [])
    assert [each for each in ticks.alternatives if each[0] == "="] == ["=B", "=K", "=L"]
    (typed,) = cloze.boxes(
        Field("groups", units, outcomes=[Outcome([units[1:3], ["A", *units[3:]]], True)]), []
    )
    assert (ticks.kind, typed.kind) == ("MULTIRESPONSE", "SHORTANSWER")
    assert "=122111111111" in typed.alternatives
