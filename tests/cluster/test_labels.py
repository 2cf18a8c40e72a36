import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, rand_score

import tutor
from tests.reference import R
from tutor import agreement, datasets, describe, match_labels

pairs_of_labels = st.lists(st.tuples(st.integers(1, 4), st.integers(1, 5)), min_size=2, max_size=30)


def test_agreement_matches_r():
    a, b = (R["pam_n1_euclidean"][k]["labels"] for k in "35")
    found = {
        "rand": agreement(a, b, "rand"),
        "crand": agreement(a, b),
        "nowak": agreement(a, b, "nowak"),
    }
    assert found == pytest.approx(R["agreement_pam3_pam5"])


@given(pairs_of_labels)
def test_agreement_matches_scikit_learn(pairs):
    a, b = zip(*pairs, strict=True)
    assert agreement(a, b) == pytest.approx(adjusted_rand_score(a, b))
    assert agreement(a, b, "rand") == pytest.approx(rand_score(a, b))


@given(pairs_of_labels)
def test_matching_renames_without_changing_the_partition(pairs):
    a, b = map(np.array, zip(*pairs, strict=True))
    matched = match_labels(a, like=b)
    assert agreement(matched, a) == 1
    assert (matched == b).sum() >= (a == b).sum()


def test_one_moved_station_renumbers_thirteen(z):
    ward, best = tutor.agglomerate(tutor.distances(z)).cut(5), tutor.kmeans(z, 5).labels
    assert (ward != best).sum() == 13
    assert z.index[match_labels(best.iloc[::-1], like=ward)[z.index] != ward].tolist() == [
        "Bilje pri Novi Gorici"
    ]


def test_describe():
    found = describe({"x": [1, 1, 4, 10, 20], "colour": list("rrgbb")}, list("aaabb"))
    assert found["size"].tolist() == [3, 2]
    assert found.loc[
        "a", [(s, "x") for s in ("mean", "sd", "median", "mad", "mode")]
    ].tolist() == pytest.approx([2, 3**0.5, 1, 0, 1])
    assert found.loc["b", ("mad", "x")] == 5
    assert pd.isna(found.loc["b", ("mode", "x")])
    assert found["mode", "colour"].tolist() == ["r", "b"]


def test_describe_with_the_population_sd_as_the_paper_prints_it():
    found = describe(datasets.seven_points(), [1, 1, 1, 2, 2, 3, 3], "sd", sd="population")
    assert found.loc[2].tolist() == [2, 0.5, 0.25]


def test_the_mode_of_ordered_categories():
    grades = pd.Categorical(["low", "low", "high", "low"], ["low", "high"], ordered=True)
    modes = describe({"grade": grades}, [1, 1, 2, 2], "mode")["grade"]
    assert modes[1] == "low"
    assert pd.isna(modes[2])
