"""The questions of homework and of practice, in which everyone has numbers of their own."""

from collections import Counter

import numpy as np
import pytest

from tests.exercises.fairness import (
    DISTINCT,
    IDS,
    ONLY_IN_LESSONS,
    Fair,
    for_every_id,
    refused_after_rounding,
)
from tests.exercises.filled_in import right_answer
from tutor.exercises import Names
from tutor.exercises.course import HOMEWORK
from tutor.exercises.plain import plain


@pytest.fixture(scope="module", params=[p for p in DISTINCT if p not in ONLY_IN_LESSONS])
def place(request):
    return request.param


@pytest.fixture(scope="module")
def questions(place):
    return for_every_id(place)


def commonest(answers):
    by_text = {str(answer): answer for answer in answers}
    return [by_text[text] for text, _ in Counter(map(str, answers)).most_common(3)]


def chance(part):
    """One of the names, and for anything else one of four, as for a k from 2 to 5."""
    return 1 / min(len(list(part.among)), 5) if isinstance(part, Names) else 1 / 4


class TestHomework(Fair):
    def test_no_constant_guess_does_much_better_than_chance(self, questions):
        if questions[0].function:
            for guess in commonest([list(right_answer(q).values()) for q in questions]):
                assert np.mean([q.judge(guess).points > 0 for q in questions]) < 0.1
            return
        for name in questions[0].parts:
            parts = [question.parts[name] for question in questions]
            for guess in commonest([plain(part.key) for part in parts]):
                share = np.mean([part.judge(guess).status == "right" for part in parts])
                assert share < chance(parts[0]) + 0.125, (name, guess)


@pytest.mark.parametrize(("week", "number"), [(1, 5), (3, 3), (4, 3), (5, 1), (6, 3)])
def test_rounding_on_the_way_passes_in_the_first_edition_too(week, number):
    drawn = [HOMEWORK[f"week{week}"].question(number, student, edition=1) for student in IDS]
    assert not refused_after_rounding(f"week{week}.{number}", drawn)


@pytest.mark.parametrize(
    ("function", "points"),
    [
        (lambda a, b: 1 - (a & b).sum() / (a | b).sum(), 2),
        (lambda a, b: (a != b).sum() / (len(a) - 1), 0),
        (lambda a, b: (a != b).sum() / (len(a) - 2), 0),
    ],
)
def test_repairs_of_jaccard(function, points):
    drawn = (HOMEWORK["week5"].question(4, student) for student in IDS)
    assert {question.judge(question.capture(function)).points for question in drawn} == {points}


def test_labels_reach_a_function_as_whole_numbers_and_measurements_do_not():
    def new_leader(points, labels, cluster):
        points /= np.bincount(labels)[cluster]
        return points[labels == cluster].sum(axis=0)

    question = HOMEWORK["week4"].question(2, "1")
    assert question.judge(question.capture(new_leader)).status == "right"
