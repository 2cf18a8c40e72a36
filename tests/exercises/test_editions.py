"""Work begun under one release is finished and graded under the next: never update these files."""

import json
from pathlib import Path

import pytest

import tutor
from tests.exercises.filled_in import output_with, right_answer
from tutor import exercises
from tutor.exercises import Assignment, Mistake, Number, Question
from tutor.exercises.course import HOMEWORK
from tutor.exercises.draw import EDITION
from tutor.exercises.records import MIME_TYPE, Record, latest, read_records
from tutor.exercises.worksheet import nbgrader_points

HERE = Path(__file__).parent


def pinned(name):
    return json.loads((HERE / name).read_text("utf-8"))


def saved(*outputs):
    return json.dumps({"cells": [{"outputs": outputs}]}).encode()


@pytest.mark.parametrize("edition", range(1, EDITION + 1))
def test_personal_numbers_never_change(edition):
    for week, students in pinned(f"keys_of_edition_{edition}.json").items():
        for student, keys in students.items():
            assert [q.key() for q in HOMEWORK[week].questions(student, edition).values()] == keys


def test_answers_in_format_1_earn_what_they_did():
    """Release 0.1.0 marked these. Their numbers lie at the very edge of what it accepted."""
    for week, student, number, answer, points in pinned("earned_in_format_1.json"):
        assert HOMEWORK[week].question(number, student, 1).judge(answer).points >= points > 0


def test_a_record_without_an_edition_is_of_the_first():
    records, problems = read_records((HERE / "format_1.ipynb").read_bytes())
    assert ({record.edition for record in records}, problems) == ({1}, [])


@pytest.mark.parametrize(("named", "edition"), [({}, 1), ({"edition": 2}, 2)])
def test_a_notebook_keeps_its_numbers_after_an_upgrade(named, edition, shown):
    """A notebook of release 0.1.0 names no edition, and running it again records every answer."""
    question = HOMEWORK["week6"].question(3, "7", edition)
    hw = exercises.homework("week6", "7", **named)
    hw.ask(3)
    assert shown[-1].contents == question.statement()
    hw.check(3, right_answer(question))
    (record,), _ = read_records(saved({"data": shown[-1].attached}))
    assert record.edition == edition


def test_an_answer_keeps_its_edition_beside_a_newer_notebook(shown, tmp_path, monkeypatch):
    exercises.homework(6, "7").check(3, right_answer(HOMEWORK["week6"].question(3, "7", 1)))
    exercises.homework(6, "7", edition=2).check(3, ...)
    records, _ = read_records(saved({"data": shown[-1].attached}))
    assert latest(records)[3].edition == 1
    (folder := tmp_path / "7" / "week6").mkdir(parents=True)
    monkeypatch.chdir(folder)
    assert nbgrader_points("week6", 3) == 3


@pytest.mark.parametrize(("editions", "format"), [([1], 1), ([2], 2), ([1, 2], 2)])
def test_only_first_editions_are_saved_in_the_format_that_the_first_release_grades(
    editions, format
):
    output = output_with(*(Record("week1", "7", 1, edition=each) for each in editions))
    assert output["data"][MIME_TYPE]["format"] == format


def test_a_later_edition_is_refused():
    records, (problem,) = read_records(saved(output_with(Record("w", "7", 1, edition=EDITION + 1))))
    assert not records
    assert "update this course" in problem
    with pytest.raises(tutor.InputError, match="update this course"):
        exercises.homework(1, "7", edition=EDITION + 1)


def test_a_lecturers_questions_are_drawn_again_only_on_request():
    def square(draw):
        x = draw.integer(1, 2)
        return Question("Square", f"Square {x}.", Number(x**2, {Mistake("unsquared", "."): x}))

    def keys(**edition):
        assignment = Assignment("quiz", "A quiz", [square], **edition)
        return {assignment.question(1, student).answer.key for student in range(20)}

    assert (keys(), keys(edition=2)) == ({1, 4}, {4})
