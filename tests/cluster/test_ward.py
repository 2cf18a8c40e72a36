"""Ward's method from the centres makes exactly the merges that the matrix makes."""

import fastcluster
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tutor
from tests.strategies import heaps, smooth_tables, tied_tables
from tutor import Distances, agglomerate, distances


def by_matrix(d):
    return agglomerate(Distances.from_matrix(d.to_frame(), d.metric), "ward")


def assert_same(tree, other):
    assert tree.pairs.tolist() == other.pairs.tolist()
    np.testing.assert_allclose(tree.levels, other.levels, rtol=1e-9)


@pytest.fixture
def no_matrix(monkeypatch):
    monkeypatch.setattr(
        "tutor.metrics.distances.check_matrix_fits", lambda n: n < 50 or pytest.fail("a matrix")
    )


@settings(max_examples=300)
@given(
    tied_tables(least=2, most=60) | smooth_tables(),
    st.sampled_from([1, 0.1, 1 / 3, 1e-9, 1e-120, 1e30]),
    st.sampled_from([0, 1e3, 1e5, 1e6, 1e9]),
    st.sampled_from([0, 1e9]),
)
def test_tied_duplicated_offset_and_tiny_tables(x, scale, offset, rift):
    x = x + offset + rift * (np.arange(len(x)) % 2)[:, None]
    d = distances(x * scale, "sqeuclidean")
    tree, other = agglomerate(d, "ward"), by_matrix(d)
    assert_same(tree, other)
    assert [step.rivals for step in tree.steps[-4:]] == [step.rivals for step in other.steps[-4:]]


@pytest.mark.parametrize("seed", range(40))
def test_costs_that_differ_by_about_the_tolerance(seed):
    x = np.random.default_rng(seed).integers(0, 9, (60, 3)) / 10 + [0, 1e4, 1e5]
    assert_same(agglomerate(distances(x), "ward"), by_matrix(distances(x)))


@pytest.mark.parametrize("values", [2, 12, 10**6])
def test_a_larger_table_needs_no_matrix_even_for_its_last_steps(values, request):
    d = distances(np.random.default_rng(0).integers(0, values, (2100, 4)) / 10)
    other = by_matrix(d)
    expected = other.steps[-5].before
    request.getfixturevalue("no_matrix")
    tree = agglomerate(d, "ward")
    assert_same(tree, other)
    np.testing.assert_allclose(tree.steps[-5].before, expected)
    assert "variable by variable" in str(tree.steps[-5])


def test_more_units_than_a_matrix_may_have():
    x = heaps(21_000).to_numpy()
    tree = agglomerate(distances(x), "ward")
    np.testing.assert_allclose(tree.to_scipy(), fastcluster.linkage_vector(x, "ward"))
    assert tree.levels[-3] == pytest.approx(tutor.vko(x, tree.cut(3)))
    with pytest.raises(tutor.InputError, match="GB of memory"):
        tree.steps[0].before  # noqa: B018


def test_near_ties_end_also_where_no_matrix_can_settle_them(monkeypatch):
    monkeypatch.setattr("tutor.cluster.hierarchical.MAX_UNITS_FOR_DISTANCES", 0)
    for seed in range(20):
        x = np.random.default_rng(seed).integers(0, 6, (80, 3)) / 10 + 1e5
        tree = agglomerate(distances(x), "ward")
        np.testing.assert_allclose(
            tree.levels[::-1][:40], [tutor.vko(x, tree.cut(k)) for k in range(1, 41)]
        )
