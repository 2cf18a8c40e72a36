"""Whoever types a worked formula into a calculator gets the result that is printed after it."""

import math
import re
from itertools import pairwise

import pytest

from tests.exercises.solved import BUILDERS
from tests.exercises.tables import TABLES
from tutor.exercises import Draw
from tutor.exercises.catalogue import builder_named
from tutor.exercises.class_table import ClassTable
from tutor.exercises.question import build

SIGNS = str.maketrans({"−": "-", "²": "**2", "·": "*", "×": "*", "½": "0.5", ";": ","})
FUNCTIONS = {"sqrt": math.sqrt, "ln": math.log, "abs": abs, "min": min, "max": max}
FORMULA = rf"(?:[-+*/(),\d. ]|{'|'.join(FUNCTIONS)})+"


def as_python(line):
    line = re.sub(r"\|(.*?)\|", r"abs(\1)", line.translate(SIGNS))
    return re.sub(r"(sqrt|ln) ?([\d.]+)", r"\1(\2)", line.replace("√", "sqrt"))


def sums_in(question):
    """Each formula of the worked solution, with the number that it is said to equal."""
    for line in "\n".join(block.text() for block in question.solution()).splitlines():
        for left, right in pairwise(re.split(" [=≈] ", as_python(line))):
            formula = re.fullmatch(rf"(?:[a-zA-Z][\w ,]*?:? |.*: )?({FORMULA})", left.strip())
            if formula and re.search(r"\d.*[-+*/,].*\d", left) and re.fullmatch(r"-?[\d.]+", right):
                yield formula[1], right


def checked(builder, seeds):
    """How many sums there were."""
    sums = [each for seed in range(seeds) for each in sums_in(build(builder, Draw(seed, 1)))]
    for formula, result in sums:
        half_a_digit = 0.50001 * 10 ** -len(result.partition(".")[2])
        assert abs(eval(formula, FUNCTIONS.copy()) - float(result)) <= half_a_digit, formula
    return len(sums)


def test_the_sums_of_the_course():
    assert sum(checked(builder, 12) for builder in BUILDERS.values()) > 1000


@pytest.mark.parametrize("name", ["distance.standardise", "scales.three_normalisations"])
def test_a_rounded_sd_gives_the_printed_z(name):
    assert checked(builder_named(name), 100) == 300


@pytest.mark.parametrize("table", ["soil", "skewed"])
@pytest.mark.parametrize("name", ["table.standardise", "table.distance_by_hand"])
def test_the_sums_about_a_table(name, table):
    assert checked(builder_named(name, ClassTable(TABLES[table], "mine.csv", ())), 10) == 10
