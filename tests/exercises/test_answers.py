import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.exercises import Choice, Clusters, Mistake, Names, Number, Numbers, Written
from tutor.exercises.plain import plain
from tutor.exercises.question import Function

PARTITION = Clusters(pd.Series([1, 1, 2, 2, 3], list("ABCDE")))
STATIONS = ["Kočevje", "Bilje pri Novi Gorici", "Bovec"]


def status(answer, value):
    return answer.judge(plain(value)).status


@pytest.mark.parametrize(
    "value",
    [7 / 3, 2.33, 2.3, "2,33", (2, 33), " 7/3 ", [2.333], np.float32(7 / 3), pd.Series([2.33])],
)
def test_a_number_may_be_rounded_or_have_a_decimal_comma(value):
    assert status(Number(7 / 3), value) == "right"


@pytest.mark.parametrize(
    ("key", "value"), [(7 / 3, 2), (7 / 3, 2.4), (0.26, 0.3), (19, 19.4), (500, 501)]
)
def test_a_rough_or_near_number_is_wrong(key, value):
    assert status(Number(key), value) == "wrong"


def test_a_half_may_be_rounded_either_way():
    assert [status(Number(0.125), value) for value in (0.12, 0.13)] == ["right", "right"]


@pytest.mark.parametrize(
    "value", ["two", "1/0", float("nan"), float("inf"), [1, 2, 3], len, 10**400]
)
def test_what_is_no_number_is_unreadable(value):
    assert status(Number(2), value) == "unreadable"


@pytest.mark.parametrize("value", [[1, 2.5], (1, "2,5"), "1; 2,5", "1, 2.5", np.array([1, 2.5])])
def test_a_list_of_numbers_in_any_form(value):
    assert status(Numbers([1, 2.5]), value) == "right"


def test_numbers_in_another_order_are_told_so():
    assert "order" in Numbers([1, 2.5]).judge([2.5, 1]).message


@pytest.mark.parametrize(
    "value", ["AB", "b a", "A, B", "A and B", "B with A", "a in b", ["B", "A"], {"a", "b"}, "[A,B]"]
)
def test_a_pair_in_any_form(value):
    assert status(Names(["A", "B"], among="ABCD"), value) == "right"


def test_names_need_no_accents_and_may_be_shortened():
    assert status(Names(STATIONS[:2], among=STATIONS), "kocevje, Bilje") == "right"


@pytest.mark.parametrize(
    "value",
    [
        ["AB", "CD", "E"],
        ["E", "dc", "BA"],
        [["A", "B"], ["C", "D"], ["E"]],
        "AB|CD|E",
        "AB, CD, E",
        "{A, B} {C, D} {E}",
        "{A, B}, {C, D} and {E}",
        [7, 7, 0, 0, 2],
        "1 1 2 2 3",
        ["x", "x", "y", "y", "z"],
        pd.Series([3, 1, 1, 2, 2], list("EDCBA")),
        {1: ["A", "B"], 2: ["C", "D"], 3: ["E"]},
    ],
)
def test_clusters_under_any_numbers_and_in_any_order(value):
    assert status(PARTITION, value) == "right"


@pytest.mark.parametrize("value", [["AB", "CD"], ["AB", "BCD", "E"], [1, 1, 2], 3])
def test_clusters_must_hold_each_unit_once(value):
    assert status(PARTITION, value) == "unreadable"


def test_either_side_of_a_tie_is_right():
    tie = Names("AB", among="ABC", also=["BC"])
    assert [status(tie, pair) for pair in ("AB", "BC", "AC")] == ["right", "right", "wrong"]


@pytest.mark.parametrize("value", ["b", "B)", "(b)", "Ratio", "Ratio scale", "(b) ratio"])
def test_a_choice_by_letter_or_words(value):
    assert status(Choice("ratio", options=["nominal", "ratio"]), value) == "right"


@pytest.mark.parametrize("value", ["nominal or ratio", "rational", "c"])
def test_a_choice_must_name_one_option(value):
    assert status(Choice("ratio", options=["nominal", "ratio"]), value) == "unreadable"


@pytest.mark.parametrize(
    ("value", "meant"),
    [("Lodz", ["Łódź"]), ("Dakovo with Nova vas", ["Đakovo", "Nova vas na Blokah"])],
)
def test_stroked_letters_and_names_of_several_words(value, meant):
    assert status(Names(meant, among=["Łódź", "Đakovo", "Nova vas na Blokah"]), value) == "right"


@pytest.mark.parametrize("value", ["xy", "A, X", "A x B", "A Bovec"])
def test_an_unknown_name_is_not_passed_over(value):
    assert status(Names("A", among="ABCD"), value) == "unreadable"


def test_a_joining_word_is_not_spelled_out_as_units():
    assert status(Names("BC", among="ABCDEFGHIJKLMN"), "B and C") == "right"


@given(st.floats(-1e6, 1e6), st.floats(-0.02, 0.02), st.integers(0, 4), st.booleans())
def test_a_number_is_right_exactly_within_a_few_intervals(key, error, decimals, by_hand):
    part, value = Number(key, by_hand=by_hand), round(key * (1 + error), decimals)
    intervals = part.intervals(key)
    assert len(intervals) <= 5
    assert (status(part, value) == "right") == any(a <= value <= b for a, b in intervals)


def test_only_hand_work_may_round_on_the_way():
    assert [status(Number(27, by_hand=each), 26.93) for each in (True, False)] == ["right", "wrong"]


def test_a_mistake_that_gives_the_right_answer_is_no_mistake():
    assert status(Number(1, {Mistake("unsquared", "Square it."): 1}), 1) == "right"


@pytest.mark.parametrize("value", [..., None, "", "\n...\n", [..., ...]])
def test_blanks(value):
    assert status(Number(1), value) == status(Written(["Explains."]), value) == "blank"


def test_a_number_cut_short_is_called_rough():
    assert Number(4.36).judge("4,3").message.startswith("Near, but too rough.")


@pytest.mark.parametrize(
    ("function", "opening"),
    [
        (lambda a, b: ((a - b) ^ 2).sum(), "In Python a power is written **"),
        (lambda a, b: max(a, b), "For the larger number at each place"),
        (lambda a, b: a.max(b), "Your function stopped with TypeError"),
    ],
)
def test_a_beginners_slip_with_arrays_is_named(function, opening):
    failure = Function("def f(a, b): ...", []).output(function, [[1, 2], [4, 6]])
    assert failure["error"].startswith(opening)
