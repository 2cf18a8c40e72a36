"""Skew, mixed columns and gaps: logarithms, Gower's distance and the correlation distance."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import tutor
from tests.reference import GOWER
from tests.strategies import smooth_tables
from tutor import InputError, datasets, distances, normalize

FARMS = datasets.farms()
NUMBERS = FARMS.select_dtypes("number").dropna()
SKEWED = ["hectares", "cattle", "income"]
PEOPLE = pd.DataFrame(
    {"age": [20, 30, 60, 50], "city": list("aabc"), "car": [True, False, True, True]}, list("PQRS")
)


@pytest.mark.parametrize(
    ("code", "log", "expected"), [("n1", False, 0.53), ("n2", False, 0.48), ("n1", SKEWED, 1)]
)
def test_logarithms_and_not_n2_recover_the_kinds_of_farm(code, log, expected):
    labels = tutor.agglomerate(distances(normalize(NUMBERS, code, log=log))).cut(3)
    kinds = datasets.classes("farms")[NUMBERS.index]
    assert tutor.agreement(labels, kinds) == pytest.approx(expected, abs=0.005)


def test_a_zero_shifts_the_logarithm_and_that_is_said(capsys):
    z = normalize(NUMBERS, "n0", log=True)
    np.testing.assert_allclose(z["cattle"], np.log(NUMBERS["cattle"]))
    np.testing.assert_allclose(z["grassland"], np.log1p(NUMBERS["grassland"]))
    assert z.attrs["logarithms"]["grassland"] == "log(1 + x)"
    assert "log(1 + x) is taken of 'grassland'" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: normalize({"t": [-1, 0, 2]}, log="t"), "value -1 in the variable 't'"),
        (lambda: normalize(NUMBERS, log="Income"), "'Income'; the variables are"),
        (lambda: normalize({"t": 0}, log=True, like={"t": [1, 2]}), "value 0 in the variable 't'"),
        (lambda: normalize({"X": 1}, like=datasets.abcd()), "lack 'Y'"),
        (lambda: normalize([1, 2, 3], like=datasets.abcd()), "one value for each of 'X'"),
    ],
)
def test_what_cannot_be_normalised_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("code", ["n1", "n2", "n4", "n10", "weber"])
def test_units_normalised_like_their_table_keep_their_values(code):
    z = normalize(NUMBERS, code, log=True)
    some = FARMS.loc[NUMBERS.index[:2]].iloc[:, ::-1]
    pd.testing.assert_frame_equal(normalize(some, code, log=True, like=NUMBERS), z[:2])
    for one in (some[:1], some.iloc[0], some.iloc[0].to_dict(), NUMBERS.iloc[0].tolist()):
        np.testing.assert_allclose(normalize(one, code, log=True, like=NUMBERS), z[:1])


@pytest.mark.parametrize(
    ("key", "weights"), [("gower", None), ("gower_weighted", GOWER["weights"])]
)
def test_gower_equals_daisy(key, weights):
    assert FARMS[:25].isna().any(axis=None)
    found = distances(FARMS[:25], "gower", weights).condensed()
    np.testing.assert_allclose(found, GOWER[key], atol=1e-11)


def test_gower_shows_its_arithmetic():
    d = distances(PEOPLE, "gower")
    assert d.condensed()[:2] == pytest.approx([5 / 12, 2 / 3])
    assert "(|20−30|/40 + 0 + 1) / 3 = 0.4167" in str(d.explain("P", "Q"))
    gapped = distances(PEOPLE.assign(city=["a", None, "b", "c"]), "gower", [2, 1, 1])
    assert "2 of the 3 variables" in str(gapped.explain("P", "Q"))
    assert "(2·|20−30|/40 + 1) / 3 = 0.5" in str(gapped.explain("P", "Q"))


def test_gower_ranks_ordered_categories_and_ignores_empty_variables():
    size = pd.Categorical(["s", "m", "l"], ["s", "m", "l"], ordered=True)
    table = pd.DataFrame({"size": size, "note": np.nan})
    assert distances(table, "gower").condensed().tolist() == [0.5, 1, 0.5]


@given(smooth_tables(most=8), st.randoms(use_true_random=False))
def test_gower_equals_its_definition_with_gaps(x, random):
    gaps = np.array([[random.random() < 0.3 for _ in row] for row in x])
    table = pd.DataFrame(x).mask(gaps).assign(kind=[random.choice("ab") for _ in x])
    numbers = table.drop(columns="kind")
    terms = (numbers - numbers.iloc[0]).abs() / (numbers.max() - numbers.min()).replace(0, 1)
    expected = terms.assign(kind=1.0 * (table["kind"] != table["kind"][0])).mean(axis=1)
    np.testing.assert_allclose(distances(table, "gower").matrix[0], expected, atol=1e-12)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, None], [None, 2], [3, 4]], "Units 'P' and 'Q' have no variable in common"),
        ([[1, 2], [None, None], [3, 4]], "Unit 'Q' has no value"),
        ([[1, 2], [np.inf, None], [3, 4]], "infinite"),
    ],
)
def test_gower_names_units_that_it_cannot_compare(rows, message):
    table = pd.DataFrame(rows, list("PQR"))
    with pytest.raises(InputError, match=message):
        distances(table, "gower")
    assert len(distances(table.drop(index="Q"), "gower")) == 2


@pytest.mark.parametrize("table", [PEOPLE, FARMS.dropna(), FARMS[["cattle", "region"]].dropna()])
def test_matching_refuses_measurements_until_they_are_called_categories(table):
    with pytest.raises(InputError, match=r"looks like a measurement.*'gower'"):
        distances(table, "matching")
    assert distances(table.astype("category"), "matching").matrix.max() == 1


def test_matching_takes_codes():
    codes = pd.DataFrame({"answer": [1, 2, 3, 4, 5, 1], "post": [1000, 2000, 6000] * 2})
    assert distances(codes, "matching").matrix[0, [1, 3]].tolist() == [1, 0.5]


def test_correlation_groups_shapes_and_equals_scipys():
    rows = [[1, 2, 3, 4], [10, 20, 30, 41], [4, 3, 2, 1], [40, 30, 21, 10]]
    d = distances(rows, "correlation")
    np.testing.assert_allclose(d.condensed(), pdist(rows, "correlation"), atol=1e-14)
    assert tutor.agglomerate(d, "complete").cut(height=0.5).tolist() == [1, 1, 2, 2]
    assert "1 − (−5)/√(5·5) = 2" in str(d.explain(0, 2))
    with pytest.raises(InputError, match="Unit '1' has the same value"):
        distances([[1, 2, 3], [0.1, 0.1, 0.1]], "correlation")
