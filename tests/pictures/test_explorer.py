"""`explore`, driven through its controls."""

import sys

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
    "mixed": datasets.farms()[["hectares", "region", "organic"]][:40],
    "dates as headings": datasets.abcd().set_axis(pd.date_range("2024", periods=2), axis=1),
    "counts": datasets.rodents(),
    "nominal": datasets.soybeans()[::4],
    "binary": datasets.zoo()[:30],
    "intervals": datasets.penguin_intervals(),
    "array": np.array([[0, 1], [1, 0], [5, 5]]),
    "repeated names": datasets.abcd().set_axis(list("AABC")),
}


def options(explorer, step):
    return [value for _, value in explorer.menus[step].options]


def prose(explorer):
    return "".join(part.value for part in explorer.children if isinstance(part, ipywidgets.HTML))


def labels_from_code(explorer, **names):
    exec(explorer.code, names)
    return names["labels"]


def upload(explorer, content, name="mine.csv"):
    explorer.upload.value = [{"name": name, "size": len(content), "content": memoryview(content)}]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


def test_an_upload_gives_a_script_that_reads_the_file():
    explorer, content = widgets.explore(), b"place;<b>t</b>\nA;1,5\nB;2\nC;9\nD;20\n"
    with pytest.raises(InputError, match="Upload a table"):
        _ = explorer.code
    upload(explorer, content)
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


def test_an_upload_never_replaces_a_file(tmp_path):
    (tmp_path / "mine.csv").write_text("my work")
    explorer = widgets.explore()
    upload(explorer, b"v\n1\n2\n9\n20\n")
    assert (tmp_path / "mine.csv").read_text() == "my work"
    assert "'mine_2.csv'" in explorer.code
    assert labels_from_code(explorer).equals(explorer.labels)


@pytest.mark.parametrize("name", ["sub/mine.csv", "C:\\Users\\mine.csv"])
def test_an_upload_is_kept_beside_the_notebook(name, tmp_path):
    upload(widgets.explore(), b"v\n1\n2\n9\n20\n", name)
    assert [file.name for file in tmp_path.iterdir()] == ["mine.csv"]


@pytest.mark.parametrize("cells", ["1,2;<0,5;3,4;0,9;2,2", "12;<0,5;3;9;22", "12;<0,5;;9;22"])
def test_a_cell_that_is_no_number_is_named_and_no_old_result_stays(cells):
    rows = zip("ABCDE", [1, 2, 8, 9, 5], cells.split(";"), strict=True)
    text = "plot;depth;lead\n" + "".join(f"{a};{b};{c}\n" for a, b, c in rows)
    explorer = widgets.explore(tutor.read_table(text.encode()))
    assert "(numbers mixed with text): &#x27;lead" in prose(explorer)
    explorer.variables["lead"].value = True
    explorer.menus["method"].value = "pam"
    with pytest.raises(InputError, match="Unit 'B' has '<0,5' in the variable 'lead'"):
        _ = explorer.labels
    assert "tutor.distances" not in prose(explorer)
    explorer.variables["lead"].value = False
    assert "tutor.pam" in explorer.code


@pytest.mark.parametrize(
    "broken", ["analysis.steps.distances", "widgets.explorer.overview.colored"]
)
def test_no_failure_leaves_a_stale_picture(broken, monkeypatch):
    explorer = widgets.explore(datasets.stations())
    with monkeypatch.context() as patch:
        patch.setattr(f"tutor.{broken}", lambda *_: [][0])
        explorer.menus["method"].value = "single"
    assert "IndexError" in explorer.picture.sentence
    with pytest.raises(InputError, match="no clusters"):
        _ = explorer.code
    explorer.menus["method"].value = "pam"
    assert "tutor.pam" in explorer.code


def test_the_script_starts_from_the_table_that_was_given_and_not_from_another(monkeypatch):
    chosen = tutor.read_table(datasets.path("penguins")).select_dtypes("number")
    monkeypatch.setattr(sys.modules["__main__"], "chosen", chosen, raising=False)
    explorer = widgets.explore(chosen)
    explorer.menus["missing"].value = "fill with the median"
    labels = labels_from_code(explorer, chosen=chosen, table=chosen.dropna())
    assert len(labels) == 344
    assert labels.equals(explorer.labels)


def test_a_beginner_is_led_from_skewed_numbers_to_logarithms_and_to_gower():
    explorer, types = widgets.explore(datasets.path("farms")), datasets.classes("farms")
    assert options(explorer, "normalization")[:4] == ["n1", "n4", "n2", "n0"]
    assert options(explorer, "method")[:2] == ["ward", "kmeans"]
    assert list(explorer.logs) == ["hectares", "cattle", "income"]
    assert tutor.agreement(explorer.labels, types[explorer.labels.index]) < 0.6
    for switch in explorer.logs.values():
        switch.value = True
    assert tutor.agreement(explorer.labels, types[explorer.labels.index]) == 1
    assert labels_from_code(explorer).equals(explorer.labels)
    explorer.variables["region"].value = True
    assert (explorer.menus["distance"].value, len(explorer.labels)) == ("gower", 150)
    assert labels_from_code(explorer).equals(explorer.labels)


def test_the_button_writes_the_report_of_the_view(tmp_path):
    explorer = widgets.explore(datasets.path("stations"))
    explorer.k.value = 5
    explorer.report_button.click()
    assert "labels = tree.cut(5)" in (tmp_path / "stations_report.html").read_text("utf-8")
