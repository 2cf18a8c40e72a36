"""`analyze`: what it makes of a student's table, and that its script does the same."""

from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tutor
from tutor import InputError, analyze, datasets
from tutor.analysis.columns import Role, roles_of
from tutor.analysis.result import Analysis
from tutor.analysis.source import source_of
from tutor.metrics.normalization import NORMALIZATIONS

SEVEN = pd.DataFrame(
    {"pH": [5.1, 5.3, 7.0, 7.2, 6.1, 5.0, 7.1], "humus": [2.0, 2.2, 5.1, 5.4, 9.0, 2.1, 5.2]}
)


def labels_from_code(analysis, **names):
    exec(analysis.code, names)
    return names["labels"]


@pytest.mark.parametrize(
    ("heading", "values", "role"),
    [
        ("plot", [101, 102, 103, 201, 202, 203, 204], Role.CODES),
        ("plot", [12, 15, 31, 44, 45, 70, 92], Role.CODES),
        ("farm_id", [877, 12, 3310, 45, 9, 610, 77], Role.CODES),
        ("leto", [2021, 2021, 2022, 2022, 2023, 2023, 2023], Role.YEARS),
        ("opombe", [None] * 7, Role.EMPTY),
        ("depth", [30] * 7, Role.CONSTANT),
        ("depth", [30, 40, *[None] * 5], Role.SPARSE),
        ("sown", pd.date_range("2024", periods=7), Role.TEXT),
    ],
)
def test_a_column_that_measures_nothing_is_off_and_costs_no_unit(heading, values, role):
    analysis = analyze(pd.DataFrame({heading: values}).join(SEVEN), 3)
    assert analysis.unused == {heading: role}
    assert analysis.labels.tolist() == [1, 1, 2, 2, 3, 1, 2]
    assert f"Not used ({role.value}): '{heading}'." in analysis.notes


@pytest.mark.parametrize(
    "name", ["abcd", "stations", "seven_points", "penguins", "landsat", "biopsies"]
)
def test_no_measurement_of_the_course_is_taken_for_a_code(name):
    assert set(roles_of(getattr(datasets, name)()).values()) == {Role.NUMBERS}


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"log": True, "method": "kmeans", "k": 4},
        {"missing": "fill with the median", "normalization": "robust", "k": 12},
        {"distance": "gower", "log": "income", "without": ["F001", "F002"]},
        {"variables": ["region", "organic", "type"]},
        {"distance": "braycurtis"},
        {"distance": "correlation"},
        {"distance": "gdm2"},
        {"reading": {"missing": np.array([1.0])}},
    ],
    ids=str,
)
def test_the_script_gives_the_same_labels_from_the_file(choices):
    Path("my farms.csv").write_bytes(datasets.path("farms").read_bytes())
    analysis = analyze("my farms.csv", **choices)
    pd.testing.assert_series_equal(labels_from_code(analysis), analysis.labels)


def test_a_files_bytes_are_read_as_the_file_is():
    content = b"unit;x;y\nA;1,5;1\nB;2;1\nC;8;9\nD;9;9,5\n"
    analysis, names = analyze(content, 2, reading={"decimal": ","}), {"file": content}
    exec(analysis.code, names)
    assert analysis.labels.tolist() == names["labels"].tolist() == [1, 1, 2, 2]


def test_logarithms_find_the_types_of_farm_and_their_number():
    labels = analyze(datasets.path("farms"), log=["hectares", "cattle", "income"]).labels
    assert tutor.agreement(labels, datasets.classes("farms")[labels.index]) == 1


def test_mostly_categories_get_gower_and_keep_units_with_gaps():
    table = datasets.farms()[["hectares", "region", "organic"]]
    analysis = analyze(table, without="F137")
    assert (analysis.metric, analysis.method, len(analysis.labels)) == ("gower", "pam", 149)
    # F137 has only its area, so it has no distance to a farm that lacks one.
    assert analyze(table).labels.index.equals(table.dropna().index)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"distance": "gower", "method": "ward"}, "method='ward' does not suit.*'pam'"),
        ({"variables": ["income", "region"], "distance": "euclidean"}, "Choose from 'gower'"),
        ({"distance": "gower", "normalization": "n1"}, "takes no normalisation"),
        ({"distance": "gdm2", "log": "income"}, "Logarithms do not suit ordinal"),
        ({"variables": ["incom"]}, "Did you mean 'income'"),
        ({"variables": []}, "No variable is chosen"),
        ({"log": "region"}, "no chosen variable 'region'"),
        ({"without": "F999"}, "no unit 'F999'"),
        ({"k": 500}, "too large"),
        ({"reading": {"sheets": 2}}, "Did you mean 'sheet'"),
    ],
)
def test_a_choice_is_met_or_refused_and_never_replaced(choices, message):
    with pytest.raises(InputError, match=message):
        analyze(datasets.path("farms"), **choices)


@pytest.mark.parametrize("names", ["A B C A D E F", "11 12 13 11 14 15 16"])
def test_with_a_repeated_name_and_a_gap_each_row_gets_its_own_cluster(names):
    table = SEVEN.set_axis(pd.Index(names.split(), name="ID"))
    table.iloc[1, 0] = np.nan
    table.to_csv("plots.csv")
    analysis = analyze("plots.csv", 3)
    saved = tutor.read_table(analysis.save())
    first, second, third, _, *rest = names.split()
    assert saved.index.tolist() == [f"{first} (1)", second, third, f"{first} (2)", *rest]
    assert saved["cluster"].fillna(0).tolist() == [1, 0, 2, 2, 3, 1, 2]
    assert saved["humus"].tolist() == SEVEN["humus"].tolist()
    assert labels_from_code(analysis).equals(analysis.labels)


@pytest.mark.parametrize("column", [[0, 0, 0, 0, 1, 2, 9], [3, 3, 3, 3, 1, 2, 9], range(7)])
def test_the_normalisations_on_offer_are_those_that_work(column):
    table = SEVEN.assign(x=np.array(column) / 2)
    offered = Analysis(source_of(table), {"scale": "ratio"}).options["normalization"]
    for code in NORMALIZATIONS:
        if code in offered:
            assert np.isfinite(tutor.normalize(table, code)).all(axis=None)
        else:
            with pytest.raises(InputError, match="which is 0"):
                tutor.normalize(table, code)


def test_rounding_noise_does_not_choose_k():
    analysis = analyze(SEVEN)
    analysis.indices["silhouette"][:] = [0.1, 0.3, 0.1 + 0.2, 0.2, 0.1]
    assert analysis.favoured["silhouette"] == 3


@pytest.mark.parametrize(
    ("cells", "spoilt"),
    [
        ("12 15 ni 22 30 41 9", True),
        ("1,5 2,5 ni 1,5 2,5 1,5 2,5", True),
        ("1 2 3+ 1 2 3+ 1", False),
    ],
)
def test_the_analysis_and_gower_agree_on_what_is_a_spoilt_measurement(cells, spoilt):
    table = SEVEN.assign(x=cells.split())
    assert roles_of(table)["x"] is (Role.SPOILT if spoilt else Role.CATEGORIES)
    with pytest.raises(InputError, match="the text 'ni'") if spoilt else nullcontext():
        tutor.distances(table, "gower")


def test_saving_replaces_neither_a_file_nor_a_column():
    Path("clusters.xlsx").write_text("my work")
    analysis = analyze(SEVEN.assign(cluster=list("aabbcab")), 3)
    assert analysis.save() == analysis.save() == Path("clusters_2.xlsx")
    assert Path("clusters.xlsx").read_text() == "my work"
    assert list(tutor.read_table("clusters_2.xlsx"))[-2:] == ["cluster", "new cluster"]
    with pytest.raises(InputError, match="Cannot write"):
        analysis.save("nowhere/clusters.csv")
