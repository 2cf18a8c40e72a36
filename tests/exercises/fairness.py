"""What must hold for every question over many IDs: sound work passes, and slips do not."""

import numpy as np

from tests.exercises.filled_in import mistaken_answer, usual_mistakes
from tests.exercises.solved import BUILDERS, MARKED_BY_PROGRAM, solutions
from tutor.exercises import Draw, Number, Numbers
from tutor.exercises.question import build

IDS = range(71230001, 71230201)
DISTINCT = [place for place in MARKED_BY_PROGRAM if place in BUILDERS]
ONLY_IN_LESSONS = [place for place in DISTINCT if place.startswith("lesson")]


def for_every_id(place):
    where, _, number = place.partition(".")
    return [build(BUILDERS[place], Draw(where, student, number)) for student in IDS]


def refused_after_rounding(place, questions):
    return [
        (answer, question.key())
        for question in questions
        for answer in solutions(place, question, lambda value: np.round(value, 2))
        if question.judge(answer).points != question.points
    ]


def five_per_cent_off(key):
    """Unless that is within one in the second decimal, or could be the key to one decimal."""
    rounding = 0.05 if abs(key) >= 1 else 0.01
    return [0.95 * key, 1.05 * key] if 0.05 * abs(key) > rounding + 1e-9 else []


class Fair:
    """The tests for a fixture `place`, and a fixture `questions` that were drawn there."""

    def test_a_sound_method_passes_with_two_decimals_on_the_way(self, place, questions):
        refused = refused_after_rounding(place, questions)
        assert not refused, refused[0]

    def test_each_named_mistake_fails(self, questions):
        for question in questions:
            for mistake in usual_mistakes(question):
                verdict = question.judge(mistaken_answer(question, mistake))
                assert verdict.status == "wrong", (mistake.name, question.key())

    def test_an_answer_five_per_cent_off_fails(self, questions):
        for part in (part for question in questions for part in question.parts.values()):
            keys = np.ravel(part.key).tolist() if isinstance(part, Number | Numbers) else []
            for i, key in enumerate(keys):
                for value in five_per_cent_off(key):
                    finding = part.judge([*keys[:i], value, *keys[i + 1 :]])
                    assert finding.status == "wrong", (value, key)
