"""What read_table makes of small awkward files, and what it says about them."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tutor
from tutor._common.errors import InputError
from tutor.io import sheets
from tutor.io.reading import read_table

FILES = Path(__file__).parent / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text("utf-8"))
NAN = np.nan


def read(text, **arguments):
    """Lines are written with ' / ' between them."""
    return read_table(text.replace(" / ", "\n").encode(), **arguments)


def assert_values(table, values):
    np.testing.assert_array_equal(table.to_numpy(float), np.array(values, float))


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_files(name):
    table, expected = read_table(FILES / name), EXPECTED[name]
    assert table.index.tolist() == (expected["units"] or [1, 2, 3])
    assert table.columns.tolist() == (expected["variables"] or ["x1", "x2"])
    assert_values(table, expected["values"])


def test_one_line_says_what_was_understood_and_skipped(capsys):
    table = read_table(FILES / "title_units_footnote.csv")
    assert capsys.readouterr().out == table.attrs["reading"] + "\n"
    assert table.attrs["reading"] == (
        "Read 3 units and 2 variables (Windows-1250, semicolons, decimal comma); "
        "unit names from 'kraj'; skipped the title 'Podnebje po krajih, 2020', "
        "the units row 'm mm', the footnote 'Vir: lastne meritve'."
    )
    assert "2 missing" in read_table(FILES / "codes_and_gaps.csv", quiet=True).attrs["reading"]
    assert not capsys.readouterr().out


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview, io.BytesIO])
@pytest.mark.parametrize("name", ["excel_slovene.csv", "office_export.xlsx"])
def test_uploaded_bytes(name, wrap):
    assert read_table(wrap((FILES / name).read_bytes())).equals(read_table(str(FILES / name)))


def test_an_upload_can_be_read_twice_whatever_its_name():
    upload = io.BytesIO((FILES / "office_export.xlsx").read_bytes())
    upload.name = "postaje.csv"
    assert read_table(upload).equals(read_table(upload, sheet=1))
    assert not upload.closed


def test_a_file_opened_as_text_is_decoded_by_its_content():
    with (FILES / "excel_slovene.csv").open(encoding="utf-8") as file:
        assert read_table(file).equals(read_table(FILES / "excel_slovene.csv"))


def test_a_total_that_does_not_add_up_is_pointed_out():
    table = read("u;x;y / a;1;2 / b;3;4 / c;5;1 / Skupaj;10;7")
    assert "kept 'Skupaj', which may be a total" in table.attrs["reading"]


def test_the_papers_file_is_read_and_written_in_its_own_form(tmp_path):
    source = tutor.datasets.path("seven_points")
    table = read_table(source)
    assert table.equals(tutor.datasets.seven_points())
    tutor.write_table(table, tmp_path / "copy.csv", decimal=",")
    assert (tmp_path / "copy.csv").read_text("utf-8-sig").split()[:3] == [
        ";x1;x2",
        "1;3,0;4,0",
        "2;2,5;5,0",
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("u,x / a,1.250 / b,2.500", [[1.25], [2.5]]),
        ("u;x / a;1,250 / b;2,500", [[1.25], [2.5]]),
        ("u;x;y / a;1.250;0,5 / b;980;1", [[1250, 0.5], [980, 1]]),
        ("u;x;y / a;1.250;0.5 / b;980;1", [[1.25, 0.5], [980, 1]]),
        ("u;x / a;1.250 / b;1.250.000", [[1250], [1250000]]),
        ("u;x / a;1.250 / b;0.125", [[1.25], [0.125]]),
        ('u,x / a,"1,250" / b,2.5', [[1250], [2.5]]),
        ("u;x / a;1,5 / b;2.5", [[1.5], [2.5]]),
        ("u;x;y / a;1,5;2.5 / b;1,250;1.250", [[1.5, 2.5], [1.25, 1.25]]),
        ("u;x / a;12,5 % / b;−3%", [[12.5], [-3]]),
        ('u,x / a,"$1,200.50" / b,-$3', [[1200.5], [-3]]),
        ("u;x / a;1 200,50 zł / b;+3 zł", [[1200.5], [3]]),
        ("u;x / a;1,5E-03 / b;,5", [[0.0015], [0.5]]),
        ("u;x / a;#DIV/0! / b;#N/V / c;: / d;n/a / e;1 / f;", [[NAN]] * 4 + [[1], [NAN]]),
        ("x / 1,5 / 2 / 3,25", [[1.5], [2], [3.25]]),
        ("1.5 / 2 / 3.25", [[1.5], [2], [3.25]]),
        ("x / 1 / 2 / 4", [[1], [2], [4]]),
        ("x,y / 1,5 / 7,2", [[1, 5], [7, 2]]),
        ("u,x,y / a,1,2 / b,3 / c,5,7", [[1, 2], [3, NAN], [5, 7]]),
        ("u,x,y / a,, / b,3,4 / c,5,7 / d,,", [[NAN, NAN], [3, 4], [5, 7], [NAN, NAN]]),
        (
            "u;x;y;z / a;1;; / b;3;4;5 / c;5;7;1 / d;;;2",
            [[1, NAN, NAN], [3, 4, 5], [5, 7, 1], [NAN, NAN, 2]],
        ),
        ("a;1;; / b;3;4;5 / c;5;7;1 / d;1;1;2", [[1, NAN, NAN], [3, 4, 5], [5, 7, 1], [1, 1, 2]]),
    ],
)
def test_numbers(text, values):
    assert_values(read(text), values)


@pytest.mark.parametrize(
    ("text", "message", "cure", "first"),
    [
        ("u;x / a;1.250 / b;980", "'1.250' in row 2 of 'x'.*decimal=", {"decimal": ","}, 1250),
        ("u\tx / a\t1,250 / b\t9", "'1,250' in row 2 of 'x'.*decimal=", {"decimal": ","}, 1.25),
        ('u,x / a,"1,250" / b,9', "'1,250' in row 2 of 'x'.*decimal=", {"decimal": "."}, 1250),
        ("1,5 / 2,5", "one number or two", {"decimal": ","}, 1.5),
        ("1,5 / 7,5", "one number or two", {"separator": ","}, 1),
        ("u;1;2;3 / a;5;4;4 / b;2;2;1", "header=1.*header=False", {"header": 1}, 5),
        ("u;1;2;3 / a;5;4;4 / b;2;2;1", "header=1.*header=False", {"header": False}, 1),
    ],
)
def test_ambiguity_names_the_argument_that_settles_it(text, message, cure, first):
    with pytest.raises(InputError, match=message):
        read(text)
    assert read(text, **cure).iat[0, 0] == first


@pytest.mark.parametrize(
    ("text", "units", "variables"),
    [
        ("n,x / 1,5 / 2,3 / 3,9", [1, 2, 3], ["x"]),
        ("n,x / 0,5 / 1,3 / 2,9", [0, 1, 2], ["x"]),
        (",x / 17,5 / 4,3", [17, 4], ["x"]),
        ("ID,x / 17,5 / 4,3", [17, 4], ["x"]),
        ("a,x / 17,5 / 4,3", [1, 2], ["a", "x"]),
        ("občina,x / 001,5 / 213,3", ["001", "213"], ["x"]),
        ("u,x / 's-Hertogenbosch,1 / '=1+1,2", ["'s-Hertogenbosch", "=1+1"], ["x"]),
        ("u;2019;2020 / a;1;2 / b;3;5", ["a", "b"], ["2019", "2020"]),
        ("u;2019;2020 / ;t;t / a;1;2 / b;3;5", ["a", "b"], ["2019", "2020"]),
        (";Leto; / u;2019;2020 / a;1;2 / b;3;5", ["a", "b"], ["2019", "2020"]),
        ("u;2019;2020;vse / a;1;2;3 / b;3;5;8", ["a", "b"], ["2019", "2020", "vse"]),
        (";10;20 / a;1;2 / b;3;5", ["a", "b"], ["10", "20"]),
        ("a;1990;2001 / b;1985;2003", ["a", "b"], ["x1", "x2"]),
        ("u,x,x / a,1,2 / b,3,5", ["a", "b"], ["x", "x (2)"]),
        ("u,x, / a,1,2 / b,3,5", ["a", "b"], ["x", "x2"]),
        ('u,"x\n(mm)" / a,1 / b,3', ["a", "b"], ["x (mm)"]),
        (
            ";T;;P; / u;lo;hi;lo;hi / a;1;2;3;4 / b;5;6;7;9",
            ["a", "b"],
            ["T lo", "T hi", "P lo", "P hi"],
        ),
        ("kraj;T;;P / ;lo;hi; / a;1;2;3 / b;5;6;7", ["a", "b"], ["T lo", "T hi", "P"]),
        ("pet,size / cat,small / dog,big / cat,big / cat,small", [1, 2, 3, 4], ["pet", "size"]),
        ("name,eyes,hair / Ana,blue,dark / Bor,brown,fair", ["Ana", "Bor"], ["eyes", "hair"]),
        ("Ana,blue,dark / Bor,blue,fair / Eva,grey,dark", ["Ana", "Bor", "Eva"], ["x1", "x2"]),
        ("u,x / a,1 / b,2 / c,7 / a,5", ["a", "b", "c", "a"], ["x"]),
        ("u,x,y / a,?,ni / b,2,3 / c,7,1 / d,5,2", ["a", "b", "c", "d"], ["x", "y"]),
        ("u,x / a,ni / b,2 / c,7 / d,5", ["a", "b", "c", "d"], ["x"]),
        ("x y / 1 5.5 6 / 2 7 8.5", [1, 2], ["x", "y"]),
    ],
)
def test_names(text, units, variables):
    table = read(text)
    assert (table.index.tolist(), table.columns.tolist()) == (units, variables)


def test_row_numbers_survive_sorting_and_deleted_rows():
    numbers = [7, 2, 3, 12, 5, 6, 1, 8, 10, 11, 13]
    assert read("n,x / " + " / ".join(f"{n},1.5" for n in numbers)).index.tolist() == numbers


def test_text_truth_values_and_codes_are_not_numbers():
    table = read("u;kind;ok;zip;x / a;-;WAHR;0201;1 / b;big;FALSCH;1000;2 / c;NA;WAHR;1000;4")
    assert table["kind"].fillna("gap").tolist() == ["-", "big", "gap"]
    assert table["ok"].tolist() == [True, False, True]
    assert table["zip"].tolist() == ["0201", "1000", "1000"]
    assert "text in 'kind', 'zip'" in table.attrs["reading"]


def test_a_stray_word_is_named_when_reading_and_when_clustering():
    text = "u;x / a;1,5 / b;2,5 / c;ni / d;-999,0"
    table = read(text)
    assert "'ni' in row 4 of 'x' is not a number" in table.attrs["reading"]
    with pytest.raises(InputError, match="Unit 'c' has the text 'ni'"):
        tutor.normalize(table)
    assert_values(read(text, missing=["ni", -999]), [[1.5], [2.5], [NAN], [NAN]])


def test_arguments_override_every_guess():
    text = "a;b;c / n;u;x / 1;p;7 / 2;q;9"
    table = read(text, header=2, names="u")
    assert table.to_dict() == {"n": {"p": 1, "q": 2}, "x": {"p": 7, "q": 9}}
    assert read(text, header=2, names=2).equals(table)
    assert read(text, header=2, names=False).columns.tolist() == ["n", "u", "x"]
    assert read("u:x / a:1 / b:2", separator=":")["x"].tolist() == [1, 2]
    assert read_table("u,x\nČ,1\nš,2".encode("cp852"), encoding="cp852").index[0] == "Č"


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("u,x / a,1 / b,2 / c,3", ["a", "b", "c"]),
        ("u,x,y / a,1,1 / b,2,2 / c,3,3", ["a", "b", "c"]),
        ("u,x,y / a,1,0 / b,0,1 / c,0,0 / d,1,1", ["a", "b", "c", "d"]),
        ("u,x / a,1 / b,2 / Total,3", ["a", "b"]),
        ("u,x / a,1 / b,2 / Total,9", ["a", "b", "Total"]),
        ("u,x,y / a,1.5,1200 / b,2.25,980 / both,3.75,2180", ["a", "b", "both"]),
        ("u,x,y / a,1,2 / b,3,1 / c,2,2 / SI,6,5", ["a", "b", "c", "SI"]),
        ("u,x,y / a,141,207 / b,388,156 / c,215,262 / SI,744,625", ["a", "b", "c"]),
        ("u,x,y / a,141,207 / b,388,- / c,215,262 / SI,744,469", ["a", "b", "c"]),
        ("u,x,y / a,1000,250 / b,3000,500 / c,2000,750 / d,6000,1500", ["a", "b", "c", "d"]),
        ("n,x,y / 1,1,2 / 2,3,1 / 3,2,2 / Skupaj,6,5", [1, 2, 3]),
    ],
)
def test_totals_are_set_aside_but_chance_sums_are_not(text, units):
    table = read(text)
    assert table.index.tolist() == units
    assert ("skipped the total" in table.attrs["reading"]) == (len(units) < text.count(" / "))
    assert len(read(text, keep_totals=True)) == text.count(" / ")


@pytest.mark.parametrize(
    "text",
    [
        ";A;B;C;D / A;0;1,5;2;3,5 / B;1,5;0;4;5 / C;2;4;0;6 / D;3,5;5;6;0",
        "A;B;C;D / A;0;1,5;2;3,5 / B;1,5;0;4;5 / C;2;4;0;6 / D;3,5;5;6;0",
        "A;B;C;D / 0;1,5;2;3,5 / 1,5;0;4;5 / 2;4;0;6 / 3,5;5;6;0",
        "A;0;1,5;2;3,5 / B;1,5;0;4;5 / C;2;4;0;6 / D;3,5;5;6;0",
        "Razdalje / km;A;B;C;D / A;0;1,5;2;3,5 / B;;0;4;5 / C;;;0;6 / D;;;;0 / Vir: x",
        ";A;B;C;D / A;;1,5;2;3,5 / B;;;4;5 / C;;;;6 / D;;;;",
        ";A;B;C;D / A;-;1,5;2;3,5 / B;;-;4;5 / C;;;-;6 / D;;;;-",
        ";A;B;C;D / A;x;1,5;2;3,5 / B;1,5;x;4;5 / C;2;4;x;6 / D;3,5;5;6;x",
        ";A;B;C;D / A;;;; / B;1,5;;; / C;2;4;; / D;3,5;5;6;",
        ";A;B;C;D / A;0 / B;1,5;0 / C;2;4;0 / D;3,5;5;6;0",
        ";A;B;C / B;1,5;; / C;2;4; / D;3,5;5;6",
        ";B;C;D / A;1,5;2;3,5 / B;;4;5 / C;;;6",
        "A;0 / B;1,5;0 / C;2;4;0 / D;3,5;5;6;0",
        "A / B;1,5 / C;2;4 / D;3,5;5;6",
        "    A   B   C / B 1.5 / C 2.0 4.0 / D 3.5 5.0 6.0",
    ],
)
@pytest.mark.parametrize("units", ["ABCD", "1234"])
def test_distance_matrix(text, units):
    text = text.translate(str.maketrans("ABCD", units))
    header = None
    if text.lstrip().startswith(("1;2;3;4", "1   2   3")):
        # With no corner cell, units named 1, 2, 3 look like a row of values.
        with pytest.raises(InputError, match="header=1"):
            read(text)
        header = 1
    found = tutor.Distances.from_matrix(read(text, header=header))
    assert found.condensed().tolist() == [1.5, 2, 3.5, 4, 5, 6]
    assert "".join(map(str, found.units)) == units


def test_matrix_with_names_that_r_changed():
    table = read(",Nova.vas,X2,C / Nova vas,0,1,2 / 2,1,0,3 / C,2,3,0")
    assert table.columns.tolist() == table.index.tolist() == ["Nova vas", "2", "C"]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (b"", {}, "empty"),
        (b"\n ;; \n", {}, "empty"),
        (b"u,x,y\n", {}, "no rows of values"),
        (b"u,x,y\na,1,2\nb,3,5,4\nc,5,6", {}, "Row 3 .* has 4 cells"),
        (b"u,x,y\na,1,5,2,5\nb,3,5,4,5\nc,5,6,1,5", {}, "Row 2 .* has 5 cells"),
        (b"0,1,2\n5,3,4\n7,1,1", {}, "could be the header or a unit"),
        (b"u x y\na 1 2\nb 3\nc 5 6", {}, "Row 3 .* has 2 cells"),
        (b'u,x\na,1\n"b,2\nc,3\n', {}, "Row 3 opens a quotation mark"),
        (b"u;x\na;1.5\nb;2", {"decimal": ","}, "'1.5' in row 2 of 'x'"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "neither text nor a workbook"),
        (b"<!DOCTYPE html><html></html>", {}, "web page"),
        (b"u,x\n\xe8,1", {"encoding": "utf-8"}, "encoding 'utf-8'"),
        (b"u,x\na,1", {"encoding": "slovene"}, "encoding 'slovene'"),
        (b"u,x\na,1", {"sheet": 2}, "no sheets"),
        (b"u,x\na,1", {"decimal": "comma"}, "decimal must be"),
        (b"u,x\na,1", {"separator": "tab"}, "one character"),
        (b"u,x\na,1", {"header": 0}, "at least 1"),
        (b"unit,x\na,1", {"names": "Units"}, "Did you mean 'unit'"),
        (pd.DataFrame([[1]]), {}, "got a table"),
        ("https://example.org/table.csv", {}, "web address"),
        ("C:\table.csv", {}, "Windows path"),
    ],
)
def test_refusals(content, arguments, message):
    with pytest.raises(InputError, match=message):
        read_table(content, **arguments)


def test_a_missing_file_names_its_neighbours():
    with pytest.raises(InputError, match=r"has 'excel_slovene\.csv'"):
        read_table(FILES / "excel_slovenian")


def test_size_limits(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(sheets.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(InputError, match="10,000,000 cells"):
        read_table(b"1;" * 5000 + b"\n1;2" * 5000)


def stations_above(**rows):
    table = pd.concat([tutor.datasets.stations(), pd.DataFrame(rows).T.round(1)])
    return read_table(table.to_csv().encode())


def test_variances_and_population_deviations_are_set_aside():
    units = tutor.datasets.stations()
    table = stations_above(Mittelwert=units.mean(), Varianz=units.var(), sd=units.std(ddof=0))
    assert table.index.tolist() == units.index.tolist()


def test_a_mean_under_any_name_or_above_an_unknown_statistic_is_pointed_out():
    units = tutor.datasets.stations()
    assert "kept" not in stations_above(Celje2=units.iloc[0]).attrs["reading"]
    assert "kept 'Slovenija'" in stations_above(Slovenija=units.mean()).attrs["reading"]
    table = stations_above(Mittelwert=units.mean(), Spannweite=units.max() - units.min())
    assert "kept 'Mittelwert'" in table.attrs["reading"]


def test_a_student_called_max_is_a_unit():
    table = read("u;a;b;c / Ana;1;5;2 / Max;4;2;3 / Eva;3;2;5 / Jan;2;4;1 / Ute;4;3;3")
    assert "Max" in table.index


def test_an_empty_corner_marks_a_header_of_words_above_an_empty_column():
    table = read(",note,yes / a,,yes / b,,yes / c,,no")
    assert (table.index.tolist(), table.columns.tolist()) == (["a", "b", "c"], ["note", "yes"])
