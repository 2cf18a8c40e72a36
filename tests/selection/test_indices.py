import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist
from sklearn import metrics

import tutor
from tests.reference import TABLES, R
from tests.strategies import smooth_tables, tied_tables
from tutor import InputError, choose_k, datasets, distances, indices, normalize


@pytest.mark.parametrize("k", range(2, 7))
def test_match_r(k):
    z, expected = normalize(TABLES["ratio"]), R["pam_n1_euclidean"][str(k)]
    d = distances(z)
    coarser, labels, finer = (tutor.pam(d, k + step).labels for step in (-1, 0, 1))
    found = {
        "G1": indices.calinski_harabasz(z, labels),
        "G2": indices.baker_hubert(d, labels),
        "G3": indices.hubert_levine(d, labels),
        "S": indices.silhouette(d, labels),
        "KL": indices.krzanowski_lai(z, coarser, labels, finer),
        "H": indices.hartigan(z, labels, finer),
    }
    row = choose_k(z, "pam", k=k, indices=list(found)).table.loc[k]
    assert row.tolist() == pytest.approx(list(found.values()))
    found |= {"C": indices.c_index(d, labels), "DB": indices.davies_bouldin(z, labels)}
    known = {code: expected[code] for code in found if expected[code] is not None}
    assert {code: found[code] for code in known} == pytest.approx(known)


def test_the_seven_points():
    choice = choose_k(normalize(datasets.seven_points()), "pam", "gdm1", range(2, 7))
    table = choice.table
    g1 = [10.324094057668, 113.675361661312, 91.5725651772395, 85.5805002642241, 110.887078212687]
    assert table["calinski_harabasz"].tolist() == pytest.approx(g1, rel=1e-12)
    printed = {
        "silhouette": [0.7332541, 0.9733930, 0.7662130, 0.4850445, 0.2053185],
        "hubert_levine": [0.4481631, 0.3564596, 0.4399533, 0.5, np.nan],
        "hartigan": [71.48594, 1.801674, 1.719482, 2.226256],
        "krzanowski_lai": [0.578382, 69.36502, 0.611287, 0.776676],
    }
    for name, values in printed.items():
        np.testing.assert_allclose(table[name][: len(values)], values, rtol=1e-6)
        assert choice.choices[name] == 3


def test_the_stations(z):
    choice = choose_k(z, "ward", k=range(2, 9))
    assert (choice.choices["silhouette"], choice.choices["calinski_harabasz"]) == (2, 8)
    assert {"silhouette", "calinski_harabasz"} <= set(choice.at_edge)
    assert "8 (edge of the range)" in str(choice)
    widths = [
        indices.silhouette(distances(z, m), choice.labels(5))
        for m in ("euclidean", "gdm1", "sqeuclidean")
    ]
    assert np.round(widths, 3).tolist() == [0.345, 0.396, 0.516]


@given(smooth_tables(least=5))
def test_match_scikit_learn(x):
    labels = np.arange(len(x)) % 3
    np.testing.assert_allclose(
        indices.silhouette_widths(distances(x), labels),
        metrics.silhouette_samples(x, labels),
        atol=1e-7,
    )
    assert indices.calinski_harabasz(x, labels) == pytest.approx(
        metrics.calinski_harabasz_score(x, labels)
    )


@given(tied_tables(least=4, most=25) | smooth_tables(most=25))
def test_fast_g2_equals_its_definition_at_any_scale(x):
    labels = np.arange(len(x)) % 3
    values, within = pdist(x), pdist(labels[:, None]) == 0
    signs = np.sign(values[~within] - values[within][:, None])
    expected = signs.sum() / np.abs(signs).sum() if signs.any() else np.nan
    for scale in (1, 0.1, 1e-3):
        assert indices.baker_hubert(distances(x * scale), labels) == pytest.approx(
            expected, nan_ok=True
        )


def test_small_cases():
    assert indices.silhouette(distances([0, 2, 10]), [1, 1, 2]) == pytest.approx(31 / 60)
    assert indices.silhouette(
        distances(1e9 + np.array([0, 1, 10, 11])), [1, 1, 2, 2]
    ) == pytest.approx(359 / 399)
    for labels in ([1, 1, 3, 3], list("aabb")):
        assert indices.calinski_harabasz([0, 1, 10, 11], labels) == 200
    assert indices.calinski_harabasz([1, 1, 5, 5], [1, 1, 2, 2]) == np.inf
    assert indices.calinski_harabasz([0.7] * 3 + [0.1] * 7, [1] * 3 + [2] * 7) == np.inf
    assert choose_k([0, 1, 10, 12, 30, 33], k=2, indices="H").table.at[
        2, "hartigan"
    ] == pytest.approx(47.25)
    for scale in (1e-6, 1, 1e6):
        d, labels = distances(np.array([0, 1, 3, 10, 14, 50]) * scale), [1, 1, 1, 2, 2, 3]
        assert (indices.hubert_levine(d, labels), indices.c_index(d, labels)) == pytest.approx(
            (0.5, 0)
        )


@pytest.mark.parametrize("reference", ["unif", "pc"])
@pytest.mark.parametrize("method", ["kmeans", "ward", "pam"])
def test_the_gap_finds_three_blobs_and_no_clusters_in_noise(method, reference):
    rng = np.random.default_rng(1)
    blobs = rng.normal(size=(90, 2)) + np.repeat([[0, 0], [12, 0], [0, 9]], 30, axis=0)
    for table, expected in ((blobs, 3), (rng.random((90, 2)), 1)):
        choice = choose_k(
            table, method, k=range(1, 6), indices="gap", reference=reference, samples=25
        )
        assert choice.choices == {"gap": expected}


def test_the_gaps_expectation_is_that_of_a_uniform_box():
    x = np.random.default_rng(0).normal(size=(400, 2)) * [1, 5]
    expected = np.log(399 * (np.ptp(x, axis=0) ** 2).sum() / 12)
    assert indices.gap(x, 1).at[1, "expected"] == pytest.approx(expected, abs=0.02)


def test_the_principal_axes_box_ignores_rotation():
    x = np.random.default_rng(0).random((200, 2)) * [10, 1]
    turned = x @ np.array([[1, 1], [-1, 1]]) / 2**0.5
    plain, rotated = (indices.gap(t, [1, 2], reference="pc")["gap"] for t in (x, turned))
    np.testing.assert_allclose(plain, rotated, atol=0.03)


def test_nominal_data_get_only_the_indices_that_fit():
    choice = choose_k(datasets.soybeans(), "average", "matching")
    assert list(choice.choices) == ["baker_hubert", "hubert_levine", "silhouette"]
    with pytest.raises(InputError, match=r"G1.*metric"):
        choose_k(datasets.soybeans(), "pam", "matching", indices="G1")
    with pytest.raises(InputError, match="'pam'"):
        choose_k(datasets.stations(), "kmeans", "manhattan")


def test_an_index_needs_something_to_compare():
    with pytest.raises(InputError, match="from 2 to n − 1"):
        indices.silhouette(distances([0, 1, 5]), [1, 1, 1])
    with pytest.raises(InputError, match="one cluster more"):
        indices.hartigan([0, 1, 5], [1, 1, 2], [1, 1, 2])
