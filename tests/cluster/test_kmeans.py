import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import tutor
from tests.reference import TABLES, R
from tests.strategies import distinct, smooth_tables, tied_tables
from tutor import InputError, datasets, kmeans, optimal_partition, relocate, vko

BILJE = "Bilje pri Novi Gorici"


@pytest.fixture
def table_2(z):
    return tutor.agglomerate(tutor.distances(z), "ward").cut(5)


def test_any_seed_finds_table_3(z, table_2):
    table_3 = table_2.copy()
    table_3[BILJE] = table_2["Portorož"]
    fits = [kmeans(z, 5, seed=seed) for seed in range(200)]
    assert all(tutor.agreement(fit.labels, table_3) == 1 for fit in fits)
    assert round(fits[0].vko, 5) == 11.15688
    assert np.mean([fit.reached_best / fit.starts for fit in fits]) == pytest.approx(
        0.03, abs=0.006
    )


def test_the_same_seed_gives_the_same_run(z):
    runs = [kmeans(z, 5, seed=seed, starts=20).start_vkos.tolist() for seed in (7, 7, 8)]
    assert runs[0] == runs[1] != runs[2]


def test_kmeans_leaves_bilje_and_relocation_moves_it(z, table_2):
    assert kmeans(z, 5, start=table_2).labels.equals(table_2)
    _, move = relocate(z, table_2).steps
    assert move.changed == [BILJE]
    assert np.round(move.squares, 3).tolist() == [1.538, 3.029]
    assert "10/9 × 1.538 = 1.7089" in str(move)
    assert "1/2 × 3.0294 = 1.5147" in str(move)


def test_the_exact_optima_of_the_stations(z):
    optima = [round(optimal_partition(z, k).vko, 5) for k in range(2, 8)]
    assert optima == [40.19141, 21.90059, 15.65364, 11.15688, 7.70915, 5.11735]


@given(tied_tables(most=7) | smooth_tables(most=7))
def test_the_optimum_equals_brute_force(x):
    assume(distinct(x) >= 3)
    every = np.eye(3)[list(product(range(3), repeat=len(x)))]
    between = ((every.transpose(0, 2, 1) @ x) ** 2).sum(axis=2) / every.sum(axis=1).clip(min=1)
    fit = optimal_partition(x, 3)
    assert fit.vko == pytest.approx((x**2).sum() - between.sum(axis=1).max(), abs=1e-9)
    assert fit.labels.nunique() == 3


def test_a_proof_that_would_take_too_long_is_refused(monkeypatch, z):
    monkeypatch.setattr("tutor.cluster.optimum.MAX_PARTIAL_PARTITIONS", 100)
    with pytest.raises(InputError, match=r"limit.*kmeans"):
        optimal_partition(z, 5)


def test_matches_rs_lloyd_and_initial_centers():
    z, expected = tutor.normalize(TABLES["ratio"]), R["lloyd_n1"]
    fit = kmeans(z, len(expected["start_rows"]), start=expected["start_rows"])
    assert tutor.agreement(fit.labels, expected["labels"]) == 1
    assert fit.vko == pytest.approx(expected["vko"])
    for k, rows in R["initial_center_rows_n1"].items():
        assert tutor.initial_centers(z, int(k)) == rows
        assert kmeans(z, int(k), start="clustersim").labels.equals(
            kmeans(z, int(k), start=rows).labels
        )


@given(smooth_tables(least=30, most=300))
def test_matches_scikit_learn_from_the_same_start(x):
    fit, peer = kmeans(x, 4, start=x[:4]), KMeans(4, init=x[:4], n_init=1, tol=0).fit(x)
    assume(not any("empty" in step.sentence for step in fit.steps))
    assert (fit.history[-1].codes == peer.labels_).all()
    assert fit.vko == pytest.approx(peer.inertia_)


@pytest.mark.parametrize("start", ["random", "k-means++", "clustersim"])
@given(tied_tables(most=25) | smooth_tables())
def test_the_steps_lead_downhill_to_the_result(start, x):
    assume(distinct(x) >= 3)
    fit = kmeans(x, 3, start=start)
    assert fit.labels.unique().tolist() == [1, 2, 3]
    assert fit.steps[-1].labels.equals(fit.labels)
    np.testing.assert_allclose(fit.steps[-1].centers, fit.centers, atol=1e-12)
    assert fit.vko == pytest.approx(fit.start_vkos.min(), abs=1e-12)
    assert (np.diff([step.vko for step in fit.steps if step.action == "Move leaders"]) < 0).all()


@given(tied_tables(most=25))
def test_millimetres_and_metres_give_the_same_clusters(x):
    assume(distinct(x) >= 3)
    assert kmeans(x, 3, starts=5).labels.equals(kmeans(x / 1000, 3, starts=5).labels)


@given(tied_tables(least=4) | smooth_tables(most=15))
def test_after_relocation_no_single_move_helps(x):
    fit = relocate(x, np.arange(len(x)) % 3)
    assert fit.labels.nunique() == 3
    assert fit.steps[-1].labels.equals(fit.labels)
    for unit, cluster in product(range(len(x)), (1, 2, 3)):
        assert vko(x, fit.labels.mask(fit.labels.index == unit, cluster)) >= fit.vko - 1e-9


@pytest.mark.parametrize("start", [[0, 11, 100], [[0], [11], [100]]])
def test_an_empty_cluster_takes_the_farthest_unit(start):
    fit = kmeans([0, 1, 10, 12], 3, start=start)
    assert fit.vko == 0.5
    assert "would be empty, so it takes 2" in fit.steps[1].sentence


def test_fine_structure_survives_huge_offsets():
    assert kmeans(1e9 + np.array([0, 1, 10, 11]), 2).vko == 1
    assert kmeans([0, 1, 10, 11, 1e9, 1e9 + 1, 1e9 + 10, 1e9 + 11], 4).vko == pytest.approx(2)


def test_many_clusters():
    x = np.arange(600) // 2 * 10 + np.arange(600) % 2
    assert kmeans(x, 300, start=x[::2, None]).vko == 150


def test_starts_by_name_by_centres_and_by_partition():
    abcd = datasets.abcd()
    starts = [["A", "D"], abcd.loc[["A", "D"], ["Y", "X"]], pd.Series([2, 1, 1, 1], list("DCBA"))]
    assert [kmeans(abcd, 2, start=s).history[0].positions[1].tolist() for s in starts] == [
        [5, 2]
    ] * 3


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([1, 1, 1, 5, 5], {"k": 3}, "only 2 distinct units"),
        ([5, 6, 9], {"k": 2, "start": [0, 1]}, "unit names or centres"),
        (datasets.abcd(), {"k": 2, "start": ["A"]}, "2 unit names"),
        (datasets.abcd(), {"k": 2, "start": ["A", "E"]}, "no unit 'E'"),
        (datasets.abcd(), {"k": 2, "start": [1, 2, 3, 3]}, "3 clusters but k = 2"),
        (datasets.abcd(), {"k": 2, "start": ["A", "B"], "starts": 9}, "same run each time"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(InputError, match=message):
        kmeans(table, **options)


def test_results_can_be_pickled(z, table_2):
    d = tutor.distances(z)
    for result in (
        kmeans(z, 5),
        relocate(z, table_2),
        optimal_partition(z, 3),
        tutor.pam(d, 3),
        tutor.agglomerate(d),
    ):
        printed = str(result.steps)
        assert str(pickle.loads(pickle.dumps(result)).steps) == printed


def test_a_lone_unit_is_at_distance_zero_from_its_leader():
    fit = tutor.kmeans([4.1, 2.6, 0.2, 3.6, 1.3], 5)
    assert fit.steps[-1].vko == fit.vko == 0


def test_duplicated_rows_end_every_loop():
    fit = relocate([0.1, 0.2, 0.3, 0.2, 0.2, 0.2, 0.2], [3, 4, 2, 1, 2, 3, 1])
    assert (len(fit.steps), fit.steps[-1].vko) == (3, 0)
    fit = optimal_partition([0.5, 0.1, 0.1, 0.1, 0.5, 0.1, 0.3, 0.1, 0.1], 3)
    assert fit.labels.tolist() == [1, 2, 2, 2, 1, 2, 3, 2, 2]
    assert fit.vko == 0
    assert "e−" not in f"{fit} {fit.steps}"


@given(tied_tables(least=6, most=14), st.sampled_from([0.1, 1 / 3, 1e-7]), st.integers(2, 5))
def test_every_relocation_is_a_real_gain(x, scale, k):
    vkos = [step.vko for step in relocate(x * scale, np.arange(len(x)) % k).steps]
    assert (np.diff(vkos) < -1e-6 * scale**2).all()


def test_the_best_of_many_lots_of_starts_is_kept(z, monkeypatch):
    monkeypatch.setattr("tutor.cluster.starts.STARTS_AT_ONCE", 7)
    fit = kmeans(z, 5, starts=300)
    assert (fit.starts, round(fit.vko, 5)) == (300, 11.15688)
    assert fit.steps[-1].labels.equals(fit.labels)
