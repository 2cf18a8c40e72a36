"""`explore`, driven through its controls."""

from datetime import UTC, datetime

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import tutor
from tutor import InputError, datasets, widgets

GAPPY = pd.DataFrame({"a": [1, 2, np.nan, 9, 10], "b": [1, 3, 2, 8, 9], "note": list("xxyyz")})
TABLES = {
    "stations": datasets.stations(),
    "gaps and text": GAPPY,
    "counts": datasets.rodents(),
    "nominal": datasets.soybeans()[::4],
    "binary": datasets.zoo()[:30],
    "intervals": datasets.penguin_intervals(),
    "array": np.array([[0, 1], [1, 0], [5, 5]]),
    "repeated names": datasets.abcd().set_axis(list("AABB")),
}


def options(explorer, step):
    return [value for _, value in explorer.menus[step].options]


def prose(explorer):
    return "".join(part.value for part in explorer.children if isinstance(part, ipywidgets.HTML))


def labels_from_code(explorer, **names):
    exec(explorer.code, names)
    return names["labels"]


def upload(explorer, content):
    file = {
        "name": "mine.csv",
        "type": "text/csv",
        "size": len(content),
        "content": memoryview(content),
    }
    explorer.upload.value = [file | {"last_modified": datetime.now(UTC)}]


@pytest.mark.parametrize("name", TABLES)
def test_every_offer_works_and_the_code_gives_the_same_labels(name):
    explorer = widgets.explore(TABLES[name])
    for scale in options(explorer, "scale"):
        explorer.menus["scale"].value = scale
        for step in ("distance", "method"):
            for option in options(explorer, step):
                explorer.menus[step].value = option
                assert explorer.labels.nunique() == explorer.k.value
    pd.testing.assert_series_equal(labels_from_code(explorer, table=TABLES[name]), explorer.labels)


@pytest.mark.parametrize("method", ["ward", "pam", "kmeans"])
def test_the_code_follows_every_control(method):
    explorer = widgets.explore(datasets.stations())
    explorer.variables["temp_pmin"].value = False
    explorer.menus["normalization"].value = "n4"
    explorer.menus["method"].value, explorer.k.value = method, 6
    assert "temp_pmin" not in explorer.code
    assert labels_from_code(explorer, table=datasets.stations()).equals(explorer.labels)


def test_kmeans_finds_the_papers_table_3(z):
    explorer = widgets.explore(datasets.stations())
    explorer.menus["method"].value, explorer.k.value = "kmeans", 5
    assert tutor.vko(z, explorer.labels) == pytest.approx(11.15688)


def test_only_what_suits_is_offered_and_a_wish_comes_back():
    explorer = widgets.explore(datasets.stations()[["padavine", "dni_sneg"]])
    assert "n8" not in options(explorer, "normalization")
    explorer.menus["scale"].value = "ratio"
    assert "braycurtis" not in options(explorer, "distance")
    explorer.menus["normalization"].value = "n8"
    explorer.menus["method"].value = "kmeans"
    explorer.menus["distance"].value = "braycurtis"
    assert not {"ward", "kmeans"} & set(options(explorer, "method"))
    explorer.menus["distance"].value = "euclidean"
    assert explorer.menus["method"].value == "kmeans"


def test_missing_values_are_left_out_or_filled_and_it_says_which():
    explorer = widgets.explore(GAPPY)
    assert "1 missing value: left out 1 unit" in prose(explorer)
    assert explorer.labels.index.tolist() == [0, 1, 3, 4]
    explorer.menus["missing"].value = "fill with the median"
    assert "filled with the median" in prose(explorer)
    assert len(labels_from_code(explorer, table=GAPPY)) == len(explorer.labels) == 5


def test_gaps_are_filled_when_no_unit_is_complete():
    explorer = widgets.explore([[1, None], [2, None], [None, 3], [None, 9]])
    assert options(explorer, "missing") == ["fill with the median"]


def test_without_variables_it_says_so_and_recovers():
    explorer = widgets.explore(GAPPY)
    explorer.variables["a"].value = explorer.variables["b"].value = False
    with pytest.raises(InputError, match="No variable is chosen"):
        _ = explorer.labels
    explorer.variables["note"].value = True
    assert explorer.labels.tolist() == [1, 1, 2, 2, 3]


def test_an_upload_gives_a_script_that_reads_the_file(tmp_path, monkeypatch):
    explorer, content = widgets.explore(), b"place;<b>t</b>\nA;1,5\nB;2\nC;9\nD;20\n"
    with pytest.raises(InputError, match="Upload a table"):
        _ = explorer.code
    upload(explorer, content)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_bytes(content)
    assert labels_from_code(explorer).to_dict() == {"A": 1, "B": 1, "C": 2, "D": 3}
    assert "<b>t</b>" not in prose(explorer)


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\x00\x00", b",A,B\nA,0,3\nB,3,0\n"])
def test_a_bad_upload_leaves_no_stale_result(content):
    explorer = widgets.explore()
    upload(explorer, b"v\n1\n2\n9\n")
    upload(explorer, content)
    with pytest.raises(InputError, match=r"no clusters yet\. mine\.csv: "):
        _ = explorer.labels


def test_the_bundle_holds_the_controls_and_the_current_view():
    explorer = widgets.explore(datasets.stations())
    explorer.k.value = 4
    bundle = explorer._repr_mimebundle_()
    assert bundle["application/vnd.jupyter.widget-view+json"]["model_id"] == explorer.model_id
    assert "19 units in 4 clusters" in bundle["text/plain"]
    assert bundle["image/png"]
