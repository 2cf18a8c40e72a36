from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from scipy.cluster import hierarchy

import tutor
from tests.reference import TABLES, R
from tests.strategies import heaps, smooth_tables, tied_tables
from tutor import Distances, InputError, agglomerate, datasets, distances, normalize
from tutor.cluster.hierarchical import merges_of, merges_with_head_start
from tutor.cluster.kernels.centres import Centres
from tutor.cluster.linkages import LINKAGES
from tutor.cluster.registry import METHODS
from tutor.cluster.ward import increase_in_vko


def tree_of(table, linkage, metric="sqeuclidean"):
    return agglomerate(distances(table, metric), linkage)


@pytest.mark.parametrize(
    ("linkage", "levels", "cut"),
    [
        ("single", [1, 2, 4], [1, 1, 1, 2]),
        ("complete", [1, 4, 17], [1, 1, 2, 2]),
        ("ward", [0.5, 2.5, 9.75], [1, 1, 2, 2]),
        ("average", [1, 3.5, 10.3333], [1, 1, 1, 2]),
        ("mcquitty", [1, 3.5, 8.75], [1, 1, 1, 2]),
        ("centroid", [1, 3.25, 9.4444], [1, 1, 1, 2]),
        ("median", [1, 3.25, 7.8125], [1, 1, 1, 2]),
    ],
)
def test_abcd(linkage, levels, cut):
    tree = tree_of(datasets.abcd(), linkage)
    assert tree.levels.round(4).tolist() == levels
    assert tree.cut().tolist() == cut


def test_a_step_is_written_as_in_the_paper():
    assert str(tree_of(datasets.abcd(), "complete").steps[0]).splitlines() == [
        "Merge A and B at level 1.",
        "Squared distances, with the smallest marked:",
        "    A  B  C   D",
        "  A 0  1* 5  17",
        "  B    0  2  10",
        "  C       0   4",
        "  D           0",
        "Distances from the new cluster:",
        "  d([A,B],C) = max(5; 2) = 5",
        "  d([A,B],D) = max(17; 10) = 17",
        "The new matrix, with the new row marked:",
        "        [A,B]  C   D",
        "> [A,B]     0  5  17",
        "  C            0   4",
        "  D                0",
    ]
    assert tree_of(datasets.abcd(), "ward").steps[1].terms() == [
        "X: (1−1.5)² + (2−1.5)² + (3−4)² + (5−4)² = 2.5",
        "Y: (1−1)² + (1−1)² + (2−2)² + (2−2)² = 0",
        "VKO = 2.5 + 0 = 2.5",
    ]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_written_updates_evaluate_to_their_results(linkage):
    python = str.maketrans({"·": "*", "−": "-", ";": ",", "²": "**2"})
    for step in tree_of([[0, 0], [1, 0], [3, 1], [7, 2], [9, 6], [2, 8]], linkage).steps:
        for line in step.updates():
            _, formula, result = line.translate(python).split(" = ")
            assert eval(formula) == pytest.approx(float(result), rel=1e-4)


def test_the_stations(z):
    tree = tree_of(z, "ward")
    assert tree.levels[-6:].round(5).tolist() == [
        7.90335,
        11.35109,
        15.78604,
        22.80337,
        40.31742,
        72,
    ]
    assert sorted(tree.cut().value_counts()) == [1, 7, 11]
    clusters = [set(units) for units in z.groupby(tree.cut(5)).groups.values()]
    cold = {"Rateče", "Babno Polje", "Nova vas na Blokah", "Stara Fužina", "Vojsko"}
    assert all(c in clusters for c in [{"Kredarica"}, {"Portorož"}, {"Bovec", "Tolmin"}, cold])


def test_the_seven_points_in_hclust_form():
    hclust = tree_of(normalize(datasets.seven_points()), "complete", "gdm1").to_hclust()
    assert hclust.height.round(7).tolist() == [
        0.0044438,
        0.0052878,
        0.0070826,
        0.0199315,
        0.3975056,
        0.6800732,
    ]
    assert hclust.order.tolist() == [4, 5, 6, 7, 2, 1, 3]


def assert_matches_r(tree, expected):
    np.testing.assert_allclose(tree.levels, expected["levels"], rtol=1e-10)
    assert tree.to_hclust().merge.tolist() == expected["merge"]
    assert {k: tree.cut(int(k)).tolist() for k in expected["cuts"]} == expected["cuts"]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_matches_r(linkage):
    assert_matches_r(
        tree_of(normalize(TABLES["ratio"]), linkage), R["trees_n1_sqeuclidean"][linkage]
    )


@pytest.mark.parametrize("linkage", ["single", "complete"])
def test_ties_fall_as_in_r(linkage):
    counts = distances(TABLES["nominal"], "matching").to_frame() * TABLES["nominal"].shape[1]
    tree = agglomerate(Distances.from_matrix(counts), linkage)
    assert_matches_r(tree, R["trees_nominal_mismatch_counts"][linkage])


@pytest.mark.parametrize("linkage", LINKAGES)
@given(smooth_tables(most=90))
def test_matches_scipy(linkage, x):
    tree = tree_of(x, linkage, "euclidean")
    expected = hierarchy.linkage(x, linkage.replace("mcquitty", "weighted"))
    np.testing.assert_allclose(tree.to_scipy(), expected, rtol=1e-8)
    assert tree.leaf_order("scipy").tolist() == hierarchy.leaves_list(expected).tolist()


@pytest.mark.parametrize("linkage", LINKAGES)
@given(tied_tables(most=20))
def test_each_step_takes_the_first_smallest_entry_and_leads_to_the_next(linkage, x):
    tree = tree_of(x, linkage)
    matrix = tree.steps[0].before.to_numpy()
    for step in tree.steps:
        np.testing.assert_allclose(step.before, matrix, atol=1e-12)
        entries = {pair: matrix[pair] for pair in combinations(range(len(matrix)), 2)}
        lowest = min(entries.values())
        tied = [pair for pair, value in entries.items() if value <= lowest + 1e-10 * abs(lowest)]
        assert step.places == tied[0]
        assert len(step.rivals) == min(len(tied) - 1, 6)
        matrix = step.after.to_numpy()


@pytest.mark.parametrize("linkage", LINKAGES)
@given(tied_tables(most=30))
def test_millimetres_and_metres_give_the_same_merges(linkage, x):
    assert (tree_of(x, linkage).pairs == tree_of(x / 1000, linkage).pairs).all()


@given(smooth_tables(most=20))
def test_wards_level_is_the_vko_of_the_cut(x):
    tree = tree_of(x, "ward")
    np.testing.assert_allclose(
        tree.levels, [tutor.vko(x, tree.cut(k)) for k in range(len(x) - 1, 0, -1)]
    )


def test_a_tie_is_reported_at_any_scale():
    for scale in (1, 10):
        step = tree_of(np.array([1, 2, 3, 4.5]) / scale, "complete").steps[0]
        assert (step.members, step.rivals) == ((0, 1), [((1,), (2,))])
        assert "tie with 1 and 2" in step.sentence


def test_a_cut_has_exactly_k_clusters_despite_ties():
    tree = tree_of([0, 1, 2, 3], "single")
    assert [tree.cut(k).nunique() for k in (2, 4)] == [2, 4]
    for k in (0, 5):
        with pytest.raises(InputError, match=f"k = {k}"):
            tree.cut(k)


def test_an_inversion_is_reported():
    tree = tree_of([(0, 0), (10, 0), (5, 9), (40, 0)], "centroid")
    assert tree.levels == pytest.approx([100, 81, 1234])
    assert "inversion" in tree.steps[1].sentence
    assert "inversion" in str(tree)
    assert tree.cut(3).tolist() == [1, 1, 2, 3]


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_ward_squares_for_itself(metric):
    tree = tree_of([0, 2, 10], "ward", metric)
    assert tree.levels == pytest.approx([2, 56])
    assert tree.to_scipy()[:, 2] == pytest.approx([2, 108**0.5])
    assert tree.to_hclust().height == pytest.approx([4, 108])


def test_ward_refuses_other_distances_unless_told(z):
    gdm = distances(z, "gdm1")
    for d in (gdm, distances(z, "manhattan"), Distances.from_matrix(gdm.to_frame())):
        with pytest.raises(InputError, match=r"Euclidean.*single, complete.*from_matrix"):
            agglomerate(d, "ward")
    tree = agglomerate(Distances.from_matrix(gdm.to_frame(), metric="sqeuclidean"), "ward")
    assert "VKO increases for the new cluster" in str(tree.steps[3])


def test_a_deep_tree_needs_no_recursion_and_prints_briefly():
    tree = tree_of(np.arange(3000) ** 2, "single", "euclidean")
    assert tree.leaf_order().tolist() == list(range(3000))
    for shown in (tree, tree.steps, tree.steps[1500], tree.distances):
        assert len(str(shown).splitlines()) < 40


@pytest.mark.parametrize("linkage", [name for name, rule in LINKAGES.items() if rule.in_rounds])
@pytest.mark.parametrize("count", [1, 3])
@given(table=tied_tables(2, 40) | smooth_tables())
def test_a_head_start_changes_no_merge(table, count, linkage):
    metrics = ["sqeuclidean", "manhattan", "chebyshev"][:count]
    stack = np.array([distances(table / 3, metric).matrix for metric in metrics])
    plain = merges_of(stack.copy(), linkage, None)
    quick = merges_with_head_start(stack, linkage, None)
    assert (quick.first.tolist(), quick.second.tolist()) == (
        plain.first.tolist(),
        plain.second.tolist(),
    )
    assert quick.distance == pytest.approx(plain.distance)


@pytest.mark.parametrize("linkage", list(LINKAGES))
@pytest.mark.parametrize("offset", [1e4, 1e5, 1e6])
def test_ties_blurred_by_an_offset_are_cut_as_the_tree_is(linkage, offset):
    rng = np.random.default_rng(0)
    for n in [8, 15, 40, 150] * 5:
        d = distances(normalize(rng.integers(0, 20, (n, 2)) / 10 + offset), "sqeuclidean")
        tree, ks = agglomerate(d, linkage), range(1, n + 1)
        codes = METHODS[linkage].on_matrices(d.fresh_matrix()[None], d.metric, ks)
        assert codes[0].tolist() == [tree.codes(k).tolist() for k in ks]


@pytest.mark.parametrize("seed", [99, 8646], ids=["between levels", "within a row"])
def test_a_near_tie_is_left_to_the_plain_loop(seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(1, 12, (12, 12)) * (1 + rng.integers(0, 4, (12, 12)) * 6e-11), 1)
    plain, quick = (
        merge((upper + upper.T)[None], "average", None)
        for merge in (merges_of, merges_with_head_start)
    )
    assert np.array_equal(quick[:2], plain[:2])


@given(table=tied_tables(2, 30) | smooth_tables())
def test_single_linkage_is_cut_from_the_shortest_tree_as_from_the_loop(table):
    measured = [distances(table / 3, metric) for metric in ("manhattan", "chebyshev", "euclidean")]
    trees = [agglomerate(d, "single") for d in measured]
    for ks in ([1], [2], [len(table) // 2], range(1, len(table) + 1)):
        codes = METHODS["single"].on_matrices(np.array([d.matrix for d in measured]), None, ks)
        assert codes.tolist() == [[tree.codes(k).tolist() for k in ks] for tree in trees]


@pytest.mark.parametrize("linkage", list(LINKAGES))
def test_choose_k_cuts_a_large_tied_table_as_the_tree_does(linkage):
    table = heaps(700).round()
    choice, tree = (
        tutor.choose_k(table, linkage, indices="G1"),
        agglomerate(distances(table), linkage),
    )
    assert all(choice.labels(k).equals(tree.cut(k)) for k in range(1, 9))


def test_wards_headings_count_the_candidates():
    steps = tree_of(datasets.abcd(), "ward").steps
    assert "The 3 possible merges:" in str(steps[1])
    assert "The only merge left:" in str(steps[2])


def test_a_matrix_that_is_not_the_given_one_says_what_it_holds():
    d = distances(datasets.abcd())
    given = Distances.from_matrix(d.to_frame(), "euclidean")
    ward, centroid = (str(agglomerate(given, name).steps[0]) for name in ("ward", "centroid"))
    assert "VKO increases, with the smallest marked" in ward
    assert "Squared distances, with the smallest marked" in centroid
    assert "Distances" not in ward + centroid


@pytest.mark.parametrize("variables", [1, 2, 5, 60])
def test_wards_rough_costs_never_exceed_the_true_ones(variables):
    rng = np.random.default_rng(variables)
    # Tight heaps far from the middle lose the most digits.
    x = rng.normal(size=(6, variables)).repeat(60, axis=0) + rng.normal(0, 1e-5, (360, variables))
    clusters = Centres(x, increase_in_vko)
    clusters.merge(np.arange(0, 100, 2), np.arange(1, 100, 2))
    every = np.arange(len(clusters))
    for looking in (every[50:], every[::-1]):
        floors = np.vstack([block.copy() for _, block in clusters._floors(looking)])
        row, other = np.nonzero(np.isfinite(floors))
        assert (
            floors[row, other] <= clusters._costs(looking[row], other) / clusters._scale**2
        ).all()
