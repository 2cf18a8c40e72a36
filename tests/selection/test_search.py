import numpy as np
import pandas as pd
import pytest

import tutor
from tests.reference import FOLDER, TABLES, R
from tutor import InputError, datasets, hinov, indices, replicate, search

KEYS = ["normalization", "distance", "method", "k"]
R_NAMES = {
    "Bray-Curtis": "braycurtis",
    "Chebyschev": "chebyshev",
    "Squared Euclidean": "sqeuclidean",
    "ward.D": "ward",
}


@pytest.mark.parametrize("index", ["S", "G1", "G2"])
def test_matches_cluster_sim(index):
    expected = pd.read_csv(FOLDER / "r_values_search.csv").replace(R_NAMES)
    expected["distance"] = expected["distance"].str.lower()
    both = expected.merge(search(TABLES["ratio"], "ratio", range(2, 5), index).table, on=KEYS)
    assert len(both) == 1104
    differ = both[~np.isclose(both[index], both["value"], rtol=1e-8)]
    # After dividing by the range, Chebyshev distances tie up to rounding, and R follows the noise.
    assert differ.query("distance != 'chebyshev' or normalization not in ['n3', 'n4', 'n7']").empty
    np.testing.assert_allclose(differ[index], differ["value"], atol=1e-3)


@pytest.mark.parametrize(
    ("table", "scale", "options", "count"),
    [
        ("ratio", "ratio", {}, 368),
        ("ratio", "mixed", {}, 140),
        ("ordinal", "ordinal", {}, 5),
        ("nominal", "nominal", {}, 5),
        ("binary", "binary", {}, 50),
        ("ratio", "ratio", {"normalizations": "n0"}, 38),
        ("ratio", "interval", {"normalizations": "none"}, 28),
        ("ratio", "ratio", {"methods": "kmeans", "index": "G1"}, 11),
        ("ratio", "interval", {"methods": "k-means", "index": "KL"}, 5),
        ("ratio", "ratio", {"distances": ["gdm1", "canberra"], "methods": ["pam", "ward"]}, 17),
    ],
)
def test_the_nine_paths_and_narrowing(table, scale, options, count):
    found = search(TABLES[table], scale, 3, **options)
    assert len(found.table) == count
    assert found.skipped.empty
    assert f"{count} procedures" in str(found)


@pytest.mark.parametrize("index", ["silhouette", "hubert_levine"])
def test_shared_work_equals_running_each_procedure_alone(index):
    table = datasets.penguins().iloc[::9]
    found = search(table, "ratio", [2, 5], index, min_size=1)
    assert (
        found.table["value"].round(9).sort_values(ascending=index != "silhouette").tolist()
        == found.table["value"].round(9).tolist()
    )
    for row in map(found.procedure, range(0, len(found.table), 5)):
        d = tutor.distances(tutor.normalize(table, row.normalization), row.distance)
        labels = (
            tutor.pam(d, row.k).labels
            if row.method == "pam"
            else tutor.agglomerate(d, row.method).cut(row.k)
        )
        assert labels.equals(row.labels)
        assert getattr(indices, index)(d, labels) == pytest.approx(row.value)


def test_the_summary_shows_an_outlier_winner_and_the_bias():
    found = search(datasets.stations())
    assert found.table.at[0, "sizes"] == "18 + 1"
    assert "only 1 unit" in str(found)
    assert len(found.best_within) == 25
    assert found.partitions["procedures"].sum() == len(found.table)


def test_influence_counts_only_real_changes():
    found = search(datasets.stations(), k=4, normalizations=["n3", "n4"], distances="euclidean")
    influence = found.influence()
    assert influence.loc["normalization"].tolist() == [5, 0, 1]
    assert influence.at["method", "changed"] > 0


def test_a_normalisation_that_fails_is_skipped_with_the_reason():
    found = search({"a": [1, 1, 1, 1, 9], "b": [1, 2, 3, 7, 8]}, k=2)
    assert set(found.skipped["normalization"]) == {"n2"}
    assert len(found.skipped) + len(found.table) == 140
    assert "Skipped 28 procedures: Normalisation n2 divides by the MAD" in str(found)


@pytest.mark.parametrize(
    ("table", "scale", "options", "message"),
    [
        ("nominal", "nominal", {"index": "G1"}, "metric"),
        ("ratio", "ratio", {"index": "gap"}, "stopping rule"),
        ("ratio", "ratio", {"normalizations": "n1", "distances": "braycurtis"}, "true zero"),
        ("ratio", "ratio", {"distances": "gdm1", "methods": "ward"}, "sqeuclidean"),
        ("ratio", "interval", {"normalizations": "n6"}, "does not suit"),
        ("ratio", "interval", {"distances": "canberra"}, "no interval-scale distance"),
        ("ratio", "binary", {}, "0/1"),
        ("ratio", "ratio", {"k": 1}, "at least 2"),
        ("ratio", "ratio", {"distances": []}, "No procedure"),
    ],
)
def test_what_makes_no_sense_is_refused(table, scale, options, message):
    with pytest.raises(InputError, match=message):
        search(TABLES[table], scale, **options)


def test_hinov_matches_r():
    found, expected = hinov(TABLES["ratio"], 3, "pam", "manhattan"), R["hinov_ratio_pam3_manhattan"]
    np.testing.assert_allclose(found.agreement, expected["agreement"], atol=1e-10)
    np.testing.assert_allclose(found.scores.sort_index(), expected["scores"], atol=1e-10)


def test_hinov_finds_noise_on_every_kind_of_variable():
    rng = np.random.default_rng(0)
    penguins, soybeans, ranges = (
        datasets.penguins(),
        datasets.soybeans(),
        datasets.penguin_intervals(),
    )
    low = rng.random(len(ranges))
    noisy = [
        penguins.assign(noise=rng.random(len(penguins))),
        soybeans.drop(columns="leaves").assign(noise=rng.choice(list("abc"), len(soybeans))),
        ranges.assign(noise=pd.arrays.IntervalArray.from_arrays(low, low + 0.1)),
    ]
    assert all("noise" not in hinov(table, 3).informative for table in noisy)


@pytest.mark.parametrize(
    ("method", "metric"),
    [("kmeans", "euclidean"), ("pam", "gdm1"), ("ward", "euclidean"), ("average", "manhattan")],
)
def test_real_clusters_replicate_and_noise_does_not(method, metric):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(90, 3))
    assert replicate(noise + np.eye(3).repeat(30, axis=0) * 15, 3, method, metric).mean == 1
    assert replicate(noise, 3, method, metric).mean < 0.5
