"""The recipe for a new algorithm in docs/contributing.md."""

import numpy as np
import pytest

import tutor
from tutor import Distances, InputError, datasets, distances
from tutor.cluster.registry import METHODS, Method

TABLE = datasets.stations()


@pytest.fixture(autouse=True)
def bands(monkeypatch):
    """Equal shares of the units, in the order of the first variable."""

    def on_tables(tables, ks, _rng, _starts):
        ranks = tables[:, :, 0].argsort().argsort()
        return np.stack([ranks * k // tables.shape[1] for k in ks], axis=1)

    monkeypatch.setitem(METHODS, "bands", Method("Bands", "bands(z, {k})", on_tables=on_tables))


def test_a_registered_method_is_offered_everywhere():
    assert sorted(tutor.choose_k(TABLE, "bands", indices="S").labels(2).value_counts()) == [9, 10]
    assert set(tutor.search(TABLE, k=2, methods="bands").table["sizes"]) == {"10 + 9"}
    assert "labels = bands(z, 2)" in tutor.analyze(TABLE, 2, method="bands").code


def test_a_report_does_not_take_a_new_method_for_a_linkage(tmp_path):
    report = tutor.analyze(TABLE, 2, method="bands").report(tmp_path / "report.html")
    assert "They were grouped by Bands." in report.read_text("utf-8")


def test_a_method_for_tables_gets_no_other_distance_and_no_matrix():
    assert "bands" not in tutor.analyze(TABLE, distance="manhattan").options["method"]
    with pytest.raises(InputError, match="needs Euclidean distances"):
        tutor.choose_k(TABLE, "bands", "manhattan")
    with pytest.raises(InputError, match="Pass the table"):
        tutor.choose_k(Distances.from_matrix(distances(TABLE).to_frame()), "bands")
