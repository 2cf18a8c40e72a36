import pandas as pd
import pytest

import tutor
from tutor._common.notation import number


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
