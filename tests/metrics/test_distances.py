import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

from tests.reference import TABLES, R
from tests.strategies import smooth_tables, tied_tables
from tutor import Distances, InputError, datasets, distances, normalize
from tutor._common.notation import number
from tutor.metrics.catalogue import METRICS, metrics_for


@pytest.mark.parametrize(
    ("scale", "metric"), [(scale, m) for scale, ms in R["distances"].items() for m in ms]
)
def test_matches_r(scale, metric):
    found = distances(TABLES[scale], metric).condensed()
    np.testing.assert_allclose(
        found, R["distances"][scale][metric], atol=1e-7 if scale == "binary" else 1e-11, rtol=1e-10
    )


def test_weighted_gdm_matches_r_by_position_and_by_name():
    weights, expected = R["gdm1_weighted_ratio"]["weights"], R["gdm1_weighted_ratio"]["distances"]
    for given_as in (weights, pd.Series(weights).iloc[::-1]):
        found = distances(TABLES["ratio"], "gdm1", weights=given_as).condensed()
        np.testing.assert_allclose(found, expected, atol=1e-11)


def test_the_seven_points():
    d = distances(normalize(datasets.seven_points()), "gdm1").to_frame()
    printed = {
        (1, 2): 0.013077019,
        (1, 3): 0.004443796,
        (4, 5): 0.007082568,
        (5, 6): 0.680073183,
        (6, 7): 0.005287833,
    }
    assert {pair: round(d.loc[pair], 9) for pair in printed} == printed


def literal_gdm(x, w, signs):
    c = x[:, None] - x
    c = np.sign(c) if signs else c
    n, d = len(x), np.zeros((len(x), len(x)))
    for i in range(n):
        for k in range(n):
            top = (w * c[i, k] * c[k, i]).sum()
            top += sum((w * c[i, u] * c[k, u]).sum() for u in range(n) if u not in (i, k))
            bottom = 2 * np.sqrt((w * c[i] ** 2).sum() * (w * c[k] ** 2).sum())
            d[i, k] = 0.5 - top / bottom if bottom else 0
    return d


@pytest.mark.parametrize("metric", ["gdm1", "gdm2"])
@given(tied_tables() | smooth_tables(most=10))
def test_fast_gdm_equals_its_definition(metric, x):
    w = np.arange(1, x.shape[1] + 1) / 7
    found = distances(x, metric, weights=w).matrix
    np.testing.assert_allclose(found, literal_gdm(x, w, metric == "gdm2"), atol=1e-12)


@pytest.mark.parametrize(
    "metric", [name for name in METRICS if name not in ("hausdorff", "correlation")]
)
@given(tied_tables())
def test_symmetric_with_a_zero_diagonal_and_explained(metric, x):
    d = distances(x % 2 if METRICS[metric].scale in ("binary", "nominal") else x, metric)
    assert (d.matrix == d.matrix.T).all()
    assert (d.matrix >= 0).all()
    assert not d.matrix.diagonal().any()
    assert d.explain(0, 2).value == d.matrix[0, 2]


@pytest.mark.parametrize("metric", [*metrics_for("ratio"), "gdm2", "matching", "gower"])
def test_a_matrix_built_in_blocks_agrees_with_single_rows(metric):
    d = distances(np.random.default_rng(0).integers(0, 9, (700, 3)), metric)
    assert d.matrix[650, 3] == d.matrix[3, 650] == d.explain(650, 3).value


@pytest.mark.parametrize(
    ("ours", "scipys"),
    [
        ("jaccard", "jaccard"),
        ("dice", "dice"),
        ("rogers_tanimoto", "rogerstanimoto"),
        ("russell_rao", "russellrao"),
        ("sokal_sneath1", "sokalsneath"),
    ],
)
def test_binary_names_give_one_minus_s(ours, scipys):
    table = datasets.zoo().astype(bool)
    np.testing.assert_allclose(distances(table, ours).condensed(), pdist(table, scipys), atol=1e-12)


def test_zero_over_zero():
    for metric in ("jaccard", "ochiai", "braycurtis", "canberra"):
        assert distances([[0, 0], [0, 0], [1, 0]], metric).condensed().tolist() == [0, 1, 1]


def test_hausdorff():
    a = pd.arrays.IntervalArray.from_tuples([(0, 2), (1, 5)])
    b = pd.arrays.IntervalArray.from_tuples([(0, 9), (4, 8)])
    working = distances(pd.DataFrame({"a": a, "b": b}), "hausdorff").explain(0, 1)
    assert str(working).strip() == "d(0,1) = √(max(|0−1|; |2−5|)² + max(|0−4|; |9−8|)²) = 5"


def test_gdm_working_adds_up_to_the_distance():
    lines = str(distances([[1], [2], [4]], "gdm1").explain(0, 1)).splitlines()
    assert lines[-1].strip() == f"d(0,1) = ½ − ((−1) + 6) / (2·√(10·5)) = {0.5 - 5 / 200**0.5:.4f}"


def test_small_integers_and_large_offsets_lose_nothing():
    rows = np.array([[10, 200], [30, 100]], dtype=np.uint8)
    assert distances(rows).condensed() == pytest.approx(101.980, abs=1e-3)
    assert distances(rows, "manhattan").condensed() == 120
    assert distances(1e9 + np.array([0, 1, 10, 11])).condensed()[:3].tolist() == [1, 10, 11]


def test_ordinal_words_need_their_order():
    words = pd.DataFrame({"grade": ["low", "high", "medium"]})
    with pytest.raises(InputError, match=r"pd\.Categorical.*ordered=True"):
        distances(words, "gdm2")
    ordered = words.astype(pd.CategoricalDtype(["low", "medium", "high"], ordered=True))
    assert (distances(ordered, "gdm2").matrix == distances([1, 30, 2], "gdm2").matrix).all()


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (normalize(datasets.abcd()), {"metric": "braycurtis"}, "negative.*n6 to n11"),
        ([-1, 2], {"metric": "canberra"}, "negative"),
        ({"sex": [1, 2, 2]}, {"metric": "jaccard"}, "'sex'.*0/1"),
        (datasets.abcd(), {"metric": "hausdorff"}, "does not hold intervals"),
        (datasets.penguin_intervals(), {}, "hausdorff"),
        (datasets.abcd(), {"weights": [1, 2]}, "Only gower, gdm1 and gdm2"),
        (datasets.abcd(), {"metric": "gdm1", "weights": [1, -2]}, "none negative"),
        (datasets.abcd(), {"metric": "gdm1", "weights": {"X": 1, "Z": 1}}, "'X', 'Y'"),
    ],
)
def test_what_makes_no_sense_is_refused(table, options, message):
    with pytest.raises(InputError, match=message):
        distances(table, **options)


def test_from_matrix_takes_a_triangle_or_shuffled_columns():
    d = distances(datasets.abcd())
    full, lower = d.to_frame(), np.tri(4, k=-1, dtype=bool)
    for frame in (full, full.where(lower), full.where(lower.T), full[["D", "A", "C", "B"]]):
        np.testing.assert_array_equal(Distances.from_matrix(frame).matrix, d.matrix)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 2], [1, 0, 3]], "square"),
        ([[0, 1], [2, 0]], "mirrored"),
        ([[1, 0.5], [0.5, 1]], "similarities"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, None], [None, 0]], "Every pair"),
    ],
)
def test_from_matrix_refuses(matrix, message):
    with pytest.raises(InputError, match=message):
        Distances.from_matrix(matrix)


@pytest.mark.parametrize("metric", [*metrics_for("ratio"), "gdm2", "gower", "correlation"])
def test_an_explanation_adds_up_as_printed(metric):
    d = distances(datasets.stations().abs() / datasets.stations().std(), metric)
    python = str.maketrans({"−": "-", "²": "**2", "·": "*", "√": "sqrt", "½": "0.5", ";": ","})
    for unit in d.units[1:]:
        *_, formula, result = str(d.explain(d.units[0], unit)).split(" = ")
        formula = re.sub(r"\|(.*?)\|", r"abs(\1)", formula.translate(python))
        assert number(eval(formula, {"sqrt": np.sqrt})) == result
        assert result == number(d.to_frame().iloc[0][unit])
