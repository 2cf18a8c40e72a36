"""write_table: what is in the file, what comes back, and what happens to an older file."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tutor
from tutor._common.errors import InputError
from tutor.io.reading import read_table
from tutor.io.writing import write_table

FORMS = [("t.csv", "."), ("t.csv", ","), ("t.tsv", "."), ("t.txt", ","), ("t.xlsx", ".")]
AWKWARD = ["=1+1", "+x", "-x", "@SUM(A1)", "'=1", "{=1+1}", "<b>x</b>", "$a_1$", 'a;"b",c', "0201"]
SMALL = pd.DataFrame({"višina": [1.5, np.nan], "n": [1, 2]}, pd.Index(["Črnuče", "Žiri"], name="u"))


@pytest.fixture(params=FORMS, ids="".join, scope="module")
def round_trip(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / request.param[0]

    def there_and_back(table):
        write_table(table, path, decimal=request.param[1], overwrite=True)
        return read_table(path, quiet=True, keep_totals=True)

    return there_and_back


def assert_same(read, written, **options):
    # A workbook keeps 16 significant digits.
    pd.testing.assert_frame_equal(read, written, check_dtype=False, rtol=1e-15, atol=0, **options)


def test_the_semicolon_form_is_what_excel_expects(tmp_path):
    write_table(SMALL, tmp_path / "t.csv", decimal=",")
    assert (
        tmp_path / "t.csv"
    ).read_bytes() == "\ufeffu;višina;n\r\nČrnuče;1,5;1\r\nŽiri;;2\r\n".encode()


@pytest.mark.parametrize(
    "table",
    [
        SMALL,
        tutor.datasets.stations(),
        tutor.datasets.penguins(),
        tutor.datasets.soybeans().astype(str),
        pd.DataFrame({"x": [1.125, 2.375]}),
        pd.DataFrame({"name": ["a", "b", "c"], "x": [4, 1, 9]}),
        pd.DataFrame({"x": [np.inf, -np.inf, 1e-300], "ok": [True, False, True]}),
        pd.DataFrame({"x": [1, 5]}, pd.Index([63200123, 63200007], name="vpisna")),
        pd.DataFrame({"2019": [1, 5], "7": [2, 9]}, ["a", "b"]),
        pd.DataFrame(dict.fromkeys(AWKWARD, AWKWARD), AWKWARD),
        pd.DataFrame({"points": [np.nan, 3, np.nan], "flag": ["no ID", np.nan, "bad; very, bad"]}),
        pd.DataFrame({"x": [1, 2, np.nan], "y": [4, 3, np.nan]}, ["a", "b", "Sv. Ana d.o.o."]),
    ],
)
def test_reading_back_gives_the_same_table(round_trip, table):
    assert_same(round_trip(table), table, check_names=False)


def test_results_and_labels(round_trip):
    distances = tutor.distances(tutor.datasets.stations())
    assert_same(round_trip(distances), distances.to_frame())
    tree = tutor.agglomerate(distances, "ward")
    assert_same(round_trip(tree.cut(5)), tree.cut(5).to_frame())
    assert_same(round_trip(tree), tree.to_frame(), check_names=False)


def test_levels_are_joined(round_trip):
    frame = pd.DataFrame({"g": list("aab"), "h": list("pqp"), "x": [1, 2, 7]})
    table = round_trip(frame.groupby(["g", "h"]).agg(["min", "max"]))
    assert table.index.name == "g h"
    values = {"a p": 1, "a q": 2, "b p": 7}
    assert table.to_dict() == {"x min": values, "x max": values}


words = st.text("abčŽł ,;\"'=+-@.1", max_size=6).map(lambda text: f"{text}q".strip())
columns = st.sampled_from(
    [
        st.floats(-1e300, 1e300, allow_subnormal=False) | st.just(np.nan),
        st.integers(-9999, 9999).map(lambda whole: whole / 1000),
        st.integers(-(10**12), 10**12),
        st.booleans(),
        words,
    ]
)


@st.composite
def tables(draw):
    single_spaced = words.map(lambda text: " ".join(text.split()))
    units = draw(st.lists(words, min_size=2, max_size=6, unique=True))
    variables = draw(st.lists(single_spaced, min_size=1, max_size=4, unique=True))
    assume(not set(units) & set(variables))  # That is the sign of a distance matrix.
    cells = {name: draw(st.tuples(*[draw(columns)] * len(units))) for name in variables}
    return pd.DataFrame(cells, pd.Index(units, name=draw(st.sampled_from([None, "kraj"]))))


@settings(max_examples=20)
@given(table=tables())
def test_any_table_comes_back(round_trip, table):
    repeats_heading = any(name in table[name].tolist() for name in table)
    assert_same(round_trip(table), table.rename_axis(None) if repeats_heading else table)


def test_a_heading_that_is_also_a_value_stays_a_heading(round_trip):
    table = pd.DataFrame({"wet": ["wet", "dry"]}, pd.Index(["Bovec", "Lendava"], name="kraj"))
    assert_same(round_trip(table), table.rename_axis(None))


def test_text_never_becomes_a_formula(tmp_path):
    table = pd.DataFrame({"=A1": AWKWARD, "x": -1.5}, pd.Index(AWKWARD, name="=B1"))
    write_table(table, tmp_path / "t.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert cells[3].value == "=1+1"
    write_table(table, tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()
    assert lines[:3] == ["'=B1,'=A1,x", "'=1+1,'=1+1,-1.5", "'+x,'+x,-1.5"]


def test_without_the_index(tmp_path):
    write_table(SMALL, tmp_path / "t.csv", index=False)
    assert (tmp_path / "t.csv").read_text("utf-8-sig") == "višina,n\n1.5,1\n,2\n"


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_changed_cell_replaces_its_own_result(tmp_path, name):
    write_table(SMALL, tmp_path / name)
    write_table(SMALL * 2, tmp_path / name)
    assert_same(read_table(tmp_path / name), SMALL * 2)


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_notebook_runs_again_in_a_new_kernel(tmp_path, monkeypatch, name):
    write_table(SMALL, tmp_path / name)
    monkeypatch.setattr("tutor.io.writing._saved", {})
    write_table(SMALL, tmp_path / name)
    write_table(SMALL * 2, tmp_path / name)
    assert_same(read_table(tmp_path / name), SMALL * 2)


@pytest.mark.parametrize("was_a_result", [False, True])
def test_own_work_is_replaced_only_when_asked(tmp_path, was_a_result):
    path = tmp_path / "t.csv"
    if was_a_result:
        write_table(SMALL, path)
    path.write_bytes(b"u;x\na;1\nb;2")
    with pytest.raises(InputError, match=r"another name.*overwrite=True"):
        write_table(read_table(path), path)
    assert path.read_bytes() == b"u;x\na;1\nb;2"
    write_table(SMALL, path, overwrite=True)
    assert_same(read_table(path), SMALL)


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_table(SMALL, tmp_path / "t.csv")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_table(SMALL * 2, tmp_path / "t.csv", overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
    assert_same(read_table(tmp_path / "t.csv"), SMALL)


@pytest.mark.parametrize(
    ("table", "name", "message"),
    [
        (SMALL, "t.xls", r"ends in \.csv"),
        (SMALL, "nowhere/t.csv", "Make the folder"),
        ("t.csv", "t.csv", "The table comes first"),
        (pd.Series(["x" * 40_000]), "t.xlsx", "row 2, column 2 is past Excel's limits"),
    ],
)
def test_refusals(tmp_path, table, name, message):
    with pytest.raises(InputError, match=message):
        write_table(table, tmp_path / name)
    assert not list(tmp_path.iterdir())
