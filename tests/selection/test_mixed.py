"""Judging and describing clusters of a table with outliers, categories and gaps."""

import numpy as np
import pandas as pd
import pytest

import tutor
from tutor import Distances, InputError, choose_k, datasets, describe, distances, indices, replicate

FARMS = datasets.farms()
Z = tutor.normalize(datasets.stations())


@pytest.mark.parametrize(("method", "metric"), [("ward", "euclidean"), ("average", "manhattan")])
def test_distances_give_what_their_table_gives(method, metric):
    d = distances(Z, metric)
    expected = choose_k(Z, method, metric, samples=5).table
    pd.testing.assert_frame_equal(choose_k(d, method, samples=5).table, expected)
    bare = choose_k(Distances.from_matrix(d.to_frame(), metric), method).table
    pd.testing.assert_frame_equal(bare, expected[["baker_hubert", "hubert_levine", "silhouette"]])
    assert replicate(d, 3, method).mean == replicate(Z, 3, method, metric).mean


@pytest.mark.parametrize("bare", [False, True])
def test_weights_and_gaps_reach_the_choice_of_k(bare):
    d = distances(FARMS, "gower", [3, 3, 3, 3, 1, 0])
    d = Distances.from_matrix(d.to_frame()) if bare else d
    choice, labels = choose_k(d), tutor.pam(d, 3).labels
    assert choice.labels(3).equals(labels)
    assert choice.table.loc[3, "silhouette"] == pytest.approx(indices.silhouette(d, labels))
    assert (
        replicate(d, 3).mean
        == replicate(d, 3, "pam").mean
        != replicate(FARMS, 3, metric="gower").mean
    )


@pytest.mark.parametrize(
    ("d", "arguments", "message"),
    [
        (distances(FARMS, "gower"), {"method": "ward"}, "For gower, use one of"),
        (Distances.from_matrix(distances(Z).matrix), {"method": "ward"}, "Pass the table"),
        (Distances.from_matrix(distances(Z).matrix, "euclidean"), {"method": "kmeans"}, "Pass the"),
        (distances(Z), {"metric": "manhattan"}, "omit metric"),
    ],
)
def test_a_method_that_does_not_suit_the_distances_is_refused(d, arguments, message):
    with pytest.raises(InputError, match=message):
        choose_k(d, **arguments)


def smallest_clusters(found):
    return found.table["sizes"].map(lambda sizes: min(map(int, sizes.split(" + "))))


def test_outliers_do_not_win_a_search():
    numbers = FARMS.select_dtypes("number").dropna()
    found, by_value = (tutor.search(numbers, k=[2, 3], min_size=size) for size in (None, 1))
    assert smallest_clusters(by_value)[0] <= 2
    assert (smallest_clusters(found) < 3).is_monotonic_increasing
    assert sorted(found.table["value"]) == sorted(by_value.table["value"])
    assert "a cluster of fewer than 3 units" in str(found)
    assert found.table["sizes"][0].replace(" ", "") in str(found)


def test_a_small_table_has_a_minimum_size_only_on_request():
    assert smallest_clusters(tutor.search(datasets.stations(), k=2))[0] == 1
    assert smallest_clusters(tutor.search(datasets.stations(), k=2, min_size=2))[0] >= 2


def test_a_description_leaves_gaps_out_and_counts_categories():
    table = pd.DataFrame({"age": [20, None, 60, 50, None], "city": ["a", "b", "a", None, None]})
    found = describe(table, [1, 1, 1, 2, 3])
    np.testing.assert_array_equal(found["mean", "age"], [40, 50, np.nan])
    assert found["count"].loc[1].to_dict() == {"city = a": 2, "city = b": 1}
    np.testing.assert_allclose(found["share", "city = a"], [2 / 3, np.nan, np.nan])
    assert found["missing"].to_numpy().tolist() == [[1, 0], [0, 1], [1, 1]]
    assert describe(table, [1, 1, 1, 2, 3], "count")["city = a"].tolist() == [2, 0, 0]
