"""A lesson gives everyone the same numbers, so there is no constant guess to test here."""

import re
from dataclasses import replace

import pytest

from tests.exercises.fairness import ONLY_IN_LESSONS, Fair, for_every_id
from tests.exercises.solved import solutions
from tutor import exercises


@pytest.fixture(scope="module", params=ONLY_IN_LESSONS)
def place(request):
    return request.param


@pytest.fixture(scope="module")
def questions(place):
    return for_every_id(place)


class TestLessons(Fair):
    pass


def verdict_on(lesson, number, answer):
    question = exercises.lesson(lesson)[number].question
    return question.judge(question.capture(answer))


def test_a_function_that_forgets_to_add_is_told_so():
    shown = repr(verdict_on(1, 4, lambda a, b: (a - b) ** 2).panel())
    assert "gives 2 numbers, not one. Did you add them up?" in shown


@pytest.mark.parametrize(("lesson", "number"), [(5, 2), (5, 3), (6, 1), (6, 4), (11, 1)])
def test_using_all_the_stations_is_named(lesson, number):
    question = exercises.lesson(lesson)[number].question
    text = "\n".join(block.text() for block in question.statement())
    misread = replace(question, text=re.sub(r"drop\(.*\)", "drop([])", text))
    (answer,) = solutions(f"lesson{lesson}.{number}", misread)
    assert "all 19 stations used" in question.judge(answer).mistakes


def test_a_linkage_may_be_called_by_its_full_name():
    assert verdict_on(7, 2, "Single linkage").status == "right"
