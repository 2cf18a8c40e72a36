"""Memory grows no faster than the job needs. NumPy's arrays are traced, so no cap is needed."""

import tracemalloc

import numpy as np
import pytest

import tutor
from tests.strategies import heaps


def peak(work):
    tracemalloc.start()
    work()
    traced = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return traced


@pytest.mark.parametrize("start", ["random", "k-means++"])
def test_it_does_not_grow_with_the_starts(start):
    x = np.arange(2000) % 2 * 10 + np.random.default_rng(0).random(2000)
    few, many = (
        peak(lambda n=n: tutor.kmeans(x, 2, starts=n, start=start)) for n in (2000, 12_000)
    )
    assert many < 1.5 * few


def test_ward_holds_no_matrix():
    assert peak(lambda: tutor.agglomerate(tutor.distances(heaps(10_000)), "ward")) < 30e6


@pytest.mark.parametrize("method", ["ward", "average"])
def test_choose_k_holds_one_matrix_and_its_triangle(method):
    table = heaps(3000)
    assert peak(lambda: tutor.choose_k(table, method, k=[2], samples=2)) < 2.3 * 8 * 3000**2


def test_two_columns_of_ids_make_no_cross_table():
    ids = [f"u{i}" for i in range(30_000)]
    table = {"a": ids, "b": ids[::-1], "c": np.arange(30_000) % 3}
    assert peak(lambda: tutor.hinov(table, 3, categorical=True)) < 30e6
    assert tutor.agreement(ids, ids[::-1], "nowak") == 1
    with pytest.raises(tutor.InputError, match="not IDs"):
        tutor.match_labels(ids, like=ids)
