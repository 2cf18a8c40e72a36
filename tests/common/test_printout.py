import re

import pandas as pd
import pytest

import tutor
from tutor._common.notation import cluster_name, number


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (2.0, "2"),
        (-0.0, "0"),
        (10.33333, "10.3333"),
        (-1.5, "−1.5"),
        (0.00444379, "0.004444"),
        (1234567.89, "1234568"),
        (0.99999999, "1"),
        (2.5e-12, "2.5e−12"),
        (float("nan"), "undefined"),
    ],
)
def test_numbers(value, written):
    assert number(value) == written


@pytest.mark.parametrize(
    ("value", "written"),
    [(2.65625, "2.6562"), (-2.65625, "−2.6562"), (0.0012345, "0.001234"), (258.5035, "258.504")],
)
def test_noise_does_not_decide_the_last_digit(value, written):
    assert {number(value * (1 + noise)) for noise in (-1e-15, 0, 1e-15)} == {written}


def test_a_long_name_says_what_it_counts():
    assert cluster_name(["Bovec", *"abcdefghijklmnopq"]) == "[Bovec and 17 more]"


def test_printed_arithmetic_adds_up_as_printed(z):
    d, ward = tutor.distances(z), tutor.agglomerate(tutor.distances(z))
    runs = [tutor.agglomerate(d, linkage) for linkage in ("ward", "average", "centroid")]
    runs += [tutor.kmeans(z.iloc[:8, :2], 3), tutor.kmeans(z, 1), tutor.relocate(z, ward.cut(5))]
    runs += [tutor.pam(tutor.distances(z[:7]), 2)]
    lines = [line for run in runs for step in run.steps for line in str(step).splitlines()]
    lines += [line for step in ward.steps for line in step.terms(2)]
    assert not [line for line in lines if "e−1" in line]
    python = str.maketrans({"−": "-", "²": "**2", "·": "*", "×": "*"})
    checked = 0
    for line in lines:
        sum_ = re.search(
            r"[:=a-z] ([-\d(][-+*/()\d. ]*) = (-?[\d.]+)$",
            line.replace(" (other clusters)", "").translate(python),
        )
        if sum_:
            decimals, checked = len(sum_[2].partition(".")[2]), checked + 1
            assert abs(eval(sum_[1]) - float(sum_[2])) <= 0.50001 * 10**-decimals, line
    assert checked > 300


def test_one_setting_gives_decimal_commas(decimal_comma):
    step = tutor.agglomerate(tutor.distances(tutor.datasets.abcd()), "ward").steps[1]
    assert "(1−1,5)² + (2−1,5)² + (3−4)² + (5−4)² = 2,5" in str(step)


def test_unit_names_stay_text():
    names = ["<b>x</b>", "$a_1$", "</script>", "=1+1"]
    table = pd.DataFrame({"<i>": [0, 1, 5, 7], "{y}": [1, 0, 2, 2]}, index=names)
    d = tutor.distances(table)
    results = [
        tutor.agglomerate(d, "single"),
        tutor.agglomerate(d),
        tutor.kmeans(table, 2),
        tutor.pam(d, 2),
    ]
    for shown in [d, *results, *(result.steps[:2] for result in results)]:
        assert "<b>x</b>" in str(shown)
        assert not any(raw in shown._repr_html_() for raw in [*names[:3], "<i>"])
