from itertools import islice
from unittest.mock import patch

import kmedoids
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.reference import TABLES, R
from tests.strategies import distinct, smooth_tables, tied_tables
from tutor import InputError, datasets, describe, distances, normalize, pam
from tutor._common.ties import first_smallest, tie_bound
from tutor.cluster.kernels import medoid_runs
from tutor.cluster.pam import swaps


@pytest.mark.parametrize("k", R["pam_n1_euclidean"])
def test_matches_r(k):
    d, expected = distances(normalize(TABLES["ratio"])), R["pam_n1_euclidean"][k]
    fit = pam(d, int(k))
    assert fit.labels.tolist() == expected["labels"]
    assert fit.cost == pytest.approx(d.matrix[expected["medoid_rows"]].min(axis=0).sum())


def test_the_seven_points():
    d = distances(normalize(datasets.seven_points()), "gdm1")
    found = ["".join(map(str, pam(d, k).labels)) for k in range(2, 7)]
    assert found == ["1112211", "1112233", "1213344", "1213455", "1213456"]
    assert [step.action for step in pam(d, 2).steps] == ["Build", "Build", "Swap", "Stop"]
    assert [step.action for step in pam(d, 3).steps] == ["Build"] * 3 + ["Stop"]
    medians = describe(datasets.seven_points(), pam(d, 3).labels)["median"]
    assert medians.to_numpy().tolist() == [[2.5, 4], [9.5, 1.75], [4.25, 10.5]]


def test_swap_goes_further_than_alternating():
    fit = pam(distances({"x": {value: value for value in (5, 7, 11, 17, 23, 24)}}), 2)
    assert (fit.cost, fit.medoids) == (13, [7, 23])
    assert fit.to_frame()["medoid"].tolist() == [7, 7, 7, 23, 23, 23]


@given(smooth_tables(least=40, most=400))
def test_matches_kmedoids(x):
    d = distances(x)
    assert pam(d, 4).cost == pytest.approx(kmedoids.pam(d.fresh_matrix(), 4, init="build").loss)


@given(tied_tables())
def test_no_swap_helps_at_the_end_and_scale_does_not_matter(x):
    assume(distinct(x) >= 3)
    d = distances(x)
    fit = pam(d, 3)
    for place in range(3):
        kept = d.matrix[np.delete(fit.medoids, place)].min(axis=0)
        assert np.minimum(d.matrix, kept).sum(axis=1).min() >= fit.cost - 1e-9
    assert fit.labels[fit.medoids].tolist() == [1, 2, 3]
    assert pam(distances(x / 1000), 3).medoids == fit.medoids
    assert "PAM stops" in str(fit.steps)


def test_one_cluster_and_one_for_each_unit():
    d = distances([0, 1, 5])
    assert (pam(d, 1).medoids, pam(d, 3).cost) == ([1], 0)
    assert "PAM stops" in str(pam(d, 3).steps)


def test_too_few_distinct_units():
    with pytest.raises(InputError, match="only 2 distinct units"):
        pam(distances([1, 1, 1, 5, 5]), 3)


def plain_swaps(d, medoids):
    """SWAP by its definition, with no shortcut."""
    states = [medoids]
    while True:
        old = sorted(medoids)
        tries = [[[u if m == out else m for m in medoids] for out in old] for u in range(len(d))]
        costs = d[np.array(tries)].min(axis=2).sum(axis=2)
        costs[medoids] = np.inf
        unit, column = divmod(int(first_smallest(costs.ravel())), len(medoids))
        if tie_bound(costs[unit, column]) >= d[medoids].min(axis=0).sum():
            return states
        states.append(medoids := tries[unit][column])


def assert_swaps_are_plain(stack, start):
    runs, starts = medoid_runs.MedoidRuns(stack), np.tile(start, (len(stack), 1))
    steps = np.array(list(islice(swaps(runs, starts), 100)))  # A wrong price can make it circle.
    expected = [plain_swaps(d, start) for d in stack]
    assert len(steps) == max(map(len, expected))
    for run, states in enumerate(expected):
        assert steps[:, run].tolist() == states + states[-1:] * (len(steps) - len(states))


@pytest.mark.parametrize("bounded_from", [0, 400])
@given(
    table=tied_tables(8, 40) | smooth_tables(8), k=st.integers(1, 6), far=st.sampled_from([1, 1e9])
)
def test_shortcuts_change_no_step_of_any_run(table, k, far, bounded_from):
    table[-1] *= far
    stack = np.array([distances(table / 3, name).matrix for name in ("manhattan", "sqeuclidean")])
    with patch.object(medoid_runs, "_WORTH_BOUNDING", bounded_from):
        assert_swaps_are_plain(stack, list(range(k))[::-1])


def test_runs_that_stop_at_different_times_keep_their_own_matrices():
    tables = np.random.default_rng(0).integers(6, size=(12, 30, 2))
    assert_swaps_are_plain(np.array([distances(x).matrix for x in tables]), [0, 1, 2, 3])


@pytest.mark.parametrize("scale", [1e-44, 1e-30, 1, 1e29, 1e50])
@given(table=tied_tables(8, 40), k=st.integers(1, 6), seed=st.integers(0, 99))
def test_swaps_too_close_for_single_precision_are_told_apart(table, k, seed, scale):
    table = table + np.random.default_rng(seed).normal(0, 1e-7, table.shape)
    assert_swaps_are_plain(distances(table, "manhattan").matrix[None] * scale, list(range(k)))
