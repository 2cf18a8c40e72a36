"""Every question of every lesson, week and kind of practice."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tutor
from tests.exercises.filled_in import mistaken_answer, right_answer, slip_of, usual_mistakes
from tests.exercises.solved import BUILDERS
from tutor import exercises
from tutor.exercises import Draw
from tutor.exercises.blocks import Code
from tutor.exercises.course import LESSONS, PRACTICE
from tutor.exercises.plain import plain
from tutor.exercises.question import build
from tutor.exercises.questions import kmeans, linkage

every_question = pytest.mark.parametrize("name", BUILDERS)


@cache
def variants(name):
    return [build(BUILDERS[name], Draw(name, seed)) for seed in range(8)]


def run(source, **names):
    namespace = {"np": np, "pd": pd, "tutor": tutor, "datasets": tutor.datasets} | names
    exec(source, namespace)
    return namespace


@every_question
def test_the_key_passes_as_it_is_and_as_it_is_printed(name):
    for question in variants(name):
        verdict = question.judge(right_answer(question))
        if question.rubric:
            assert verdict.status == "written"
            continue
        assert verdict.points == question.points
        for part in question.parts.values():
            assert part.judge(part.write().split(" or ")[0]).status == "right"


@every_question
def test_each_usual_mistake_gets_its_own_message(name):
    expected, named = set(), set()
    for question in variants(name):
        for mistake in usual_mistakes(question):
            findings = question.judge(mistaken_answer(question, mistake)).findings.values()
            if any(plain(slip_of(p, mistake)) != plain(p.key) for p in question.parts.values()):
                expected.add(mistake.name)
            named |= {mistake.name for finding in findings if mistake.advice in finding.message}
    assert expected <= named


@every_question
def test_every_draw_has_the_same_fields_and_starts_unanswered(name):
    def shape(question):
        kinds = (part.blank_field().kind for part in question.parts.values())
        asked = [question.function.source] if question.function else question.parts
        return (*asked, *kinds, question.points, *question.rubric)

    first, *others = variants(name)
    assert set(map(shape, others)) == {shape(first)}
    given = run(first.function.starter("given = {}"))["given"] if first.function else ...
    assert first.judge(first.capture(given)).is_blank


@every_question
def test_the_code_in_a_question_and_its_solution_runs(name):
    question = variants(name)[0]
    blocks = [
        block for block in question.statement() + question.solution() if isinstance(block, Code)
    ]
    names = run(
        "\n".join(line for block in blocks for line in block.lines), table=tutor.datasets.stations()
    )
    given = names.get(question.function.name if question.function else "answer")
    if given is not None:
        assert question.judge(question.capture(given)).status == "right"
    assert "Worked solution" in question.folds().html()


@pytest.mark.parametrize("name", [name for name in BUILDERS if variants(name)[0].function])
def test_a_function_that_behaves_like_the_starter_earns_nothing(name):
    for question in variants(name):
        starter = run(question.function.source)[question.function.name]
        assert question.judge(question.capture(lambda *a, f=starter: f(*a))).points == 0


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.binary()
    | st.complex_numbers()
    | st.text()
    | st.text("ABCDE12,.;/|e- ", max_size=12),
    lambda inner: (
        st.lists(inner, max_size=6) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(ANYTHING)
def test_no_answer_breaks_a_check(value):
    for name in BUILDERS:
        question = variants(name)[0]
        in_parts = dict.fromkeys(question.parts, value)
        for answer in (value, in_parts, lambda *_: value):
            saved = json.loads(json.dumps(question.capture(answer), allow_nan=False))
            verdict = question.judge(saved)
            assert 0 <= verdict.points <= question.points
            assert repr(verdict.panel())


@pytest.mark.parametrize(
    "value",
    [
        tutor,
        object(),
        iter([1]),
        np.zeros((2, 2, 2)),
        np.zeros(10**6),
        pd.NA,
        pd.DataFrame(),
        "\ud800",
    ],
    ids=lambda value: type(value).__name__,
)
def test_odd_objects_are_never_right(value):
    for exercise in exercises.lesson(4):
        assert exercise.question.judge(exercise.question.capture(value)).points == 0


def test_a_function_that_fails_is_told_why(capsys):
    exercises.lesson(1).check(4, lambda a, b: 1 / 0)
    exercises.lesson(1).check(4, lambda a, b: None)
    printed = capsys.readouterr().out
    assert "ZeroDivisionError" in printed
    assert "should start with return" in printed


def test_the_mistakes_of_a_real_hand_are_named(capsys):
    lesson = exercises.lesson(1)
    lesson.check(4, lambda a, b: np.linalg.norm(a - b))
    lesson.check(6, lambda x: (x - np.mean(x)) / np.std(x))
    exercises.lesson(2).check(4, np.minimum)
    printed = capsys.readouterr().out
    for mistake in ("distances left unsquared", "n in place of n − 1", "min in place of max"):
        assert mistake in printed


def test_the_local_optimum_is_never_the_best():
    for seed in range(30):
        parts = kmeans.local_optimum(Draw(seed)).parts
        assert parts["stops at"].key > parts["lowest"].key


def test_the_tie_has_two_right_answers():
    question = linkage.tie(Draw(1))
    assert [question.judge(groups).status for groups in (["AB", "CD"], ["ABC", "D"])] == [
        "right"
    ] * 2


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_shows_three_to_six_exercises(number):
    lesson = exercises.lesson(number)
    assert 3 <= len(lesson) <= 6
    assert all(block.html() for exercise in lesson for block in exercise.question.statement())


def test_hints_come_one_at_a_time(capsys):
    lesson, shown = exercises.lesson(3), []
    first, second = lesson[1].question.hints
    for _ in range(3):
        lesson.hint(1)
        printed = capsys.readouterr().out
        shown.append((first in printed, second in printed))
    assert shown == [(True, False), (True, True), (True, True)]


@pytest.mark.parametrize("kind", PRACTICE)
def test_practice_is_fresh_repeatable_and_free_of_ties(kind, capsys):
    problems = [exercises.practice(kind, seed).question for seed in (0, *range(15))]
    assert problems[0].key() == problems[1].key()
    assert len({tuple(problem.key()) for problem in problems}) > 10
    assert not any(" tie" in block.text().lower() for p in problems for block in p.solution())


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda: exercises.lesson(13), "12"),
        (lambda: exercises.lesson(0).ask(9), "4"),
        (lambda: exercises.practice("tree"), "silhouette"),
    ],
)
def test_bad_requests_say_what_exists(call, cure):
    with pytest.raises(tutor.InputError, match=cure):
        call()


@pytest.mark.parametrize("kind", ["linkage", "ward", "kmeans", "pam"])
def test_practice_can_ask_for_each_move(kind):
    players = [exercises.practice(kind, seed, your_move=True) for seed in (1, 1, 2)]
    first, again, other = (player._whole() for player in players)
    assert first == again != other
