"""Every key against a solver that shares no code with it."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from tests.exercises.solved import MARKED_BY_PROGRAM, PLACES, solutions, solvers_of
from tutor import exercises
from tutor.exercises import Choice, Clusters, Draw, Names, Number, Numbers
from tutor.exercises.draw import EDITION
from tutor.exercises.plain import plain
from tutor.exercises.question import build

every_place = pytest.mark.parametrize("place", MARKED_BY_PROGRAM)


def asked(place):
    """A lesson's own numbers, and some others of each edition."""
    where, _, number = place.partition(".")
    if where.startswith("lesson"):
        yield exercises.lesson(int(where.removeprefix("lesson")))[int(number)].question
    for edition, seed in product(range(1, EDITION + 1), range(4)):
        yield build(PLACES[place], Draw(place, seed, edition=edition))


def is_key(part, value):
    """Stricter than marking, which would let a key be a little off."""
    given, key = part.read(value), part.read(plain(part.key))
    return given == (pytest.approx(key) if isinstance(part, Number | Numbers) else key)


def wrong_keys(place, question):
    return {
        name
        for answer in solutions(place, question)
        for name, part in question.parts.items()
        if not is_key(part, answer[name] if name else answer)
    }


def spoiled(part):
    if isinstance(part, Choice):
        return next(option for option in part.options if option != part.key)
    if isinstance(part, Names):
        return next(name for name in part.among if part.read(name) != part.read(plain(part.key)))
    if isinstance(part, Clusters):
        return part.key.replace(part.key.max(), part.key.min())
    return np.add(part.key, 0.01)


@every_place
def test_the_key_is_what_an_independent_solver_finds(place):
    assert solvers_of(place), "Add a solver for this question to tests/exercises/solvers."
    for question in asked(place):
        assert not wrong_keys(place, question)


@every_place
def test_a_spoiled_key_is_caught(place):
    question = next(asked(place))
    for name, part in question.parts.items():
        parts = {**question.parts, name: replace(part, key=spoiled(part))}
        assert wrong_keys(place, replace(question, answer=parts.get("", parts))) == {name}


def test_no_solver_imports_the_package():
    for path in Path(__file__).with_name("solvers").glob("*.py"):
        source = path.read_text("utf-8")
        assert "import tutor" not in source
        assert "from tutor" not in source
