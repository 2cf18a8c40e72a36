"""Tables as statistical offices publish them. All the numbers are made up."""

import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor import datasets, read_table, write_table

OFFICE = Path(__file__).parent / "files" / "office"
EXPECTED = json.loads((OFFICE / "expected.json").read_text("utf-8"))
PLACES = ["Brda", "Čatež", "Dol", "Gaj", "Hotič", "Jama", "Kal", "Log"]
YEARS = ["2019", "2020", "2021"]
TABLE = pd.DataFrame(np.random.default_rng(0).integers(2200, 90_000, (8, 3)), PLACES, YEARS)
HEADER, BODY = ["Kraj", *YEARS], [list(row) for row in TABLE.itertuples()]
NORTH, SOUTH = BODY[:3], BODY[3:]


def total(name, rows, off=0):
    return [name, *(sum(column) + off for column in list(zip(*rows, strict=True))[1:])]


def beside(first, rest, rows):
    return [[rest if i else first, *row] for i, row in enumerate(rows)]


def flagged(row, flag):
    return [row[0], *(cell for value in row[1:] for cell in (value, flag))]


def long(line):
    return [line(i, p, year, TABLE.at[p, year]) for i, p in enumerate(PLACES) for year in YEARS]


def workbook(*sheets, hidden=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for row in hidden:
        sheet.row_dimensions[row].hidden = True
    book.save(content := io.BytesIO())
    return content.getvalue()


def text_file(rows):
    return "\n".join(";".join(map(str, row)) for row in rows).encode()


@pytest.fixture(params=[workbook, text_file])
def read(request):
    return lambda rows, **arguments: read_table(request.param(rows), **arguments)


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_files(name):
    table = read_table(OFFICE / name)
    assert list(table.shape) == EXPECTED[name]["shape"]
    for unit, variable, value in EXPECTED[name]["cells"]:
        np.testing.assert_equal(table.at[unit, variable], np.nan if value is None else value)


def test_the_other_sample_files():
    wide = read_table(OFFICE / "long_table.csv")
    assert (wide.shape, wide.at["Češnjica", "2018"]) == ((7, 4), 6400.2)
    assert read_table(OFFICE / "long_table.csv", names=False).shape == (28, 6)
    assert "no values in '2020'" in read_table(OFFICE / "empty_year.csv").attrs["reading"]
    assert read_table(datasets.path("farms")).shape == (150, 7)


SOUTH_BELOW, FRANCE = [total("Jug", SOUTH, 1), *SOUTH], total("France", BODY)
SUBTOTALLED = [*NORTH, total("Skupaj S", NORTH), *SOUTH, total("Skupaj J", SOUTH)]
LAYOUTS = {
    "rounded total": [HEADER, total("POLSKA", BODY, off=-3), *BODY],
    "total last": [HEADER, *BODY, total("Österreich", BODY, off=2)],
    "total of rates": [HEADER, ["Ogółem", 41_000, 39_000, 45_000], *BODY],
    "regions above": [HEADER, total("SI", BODY, 1), total("S", NORTH), *NORTH, *SOUTH_BELOW],
    "regions below": [HEADER, *NORTH, total("N", NORTH), *SOUTH, total("S", SOUTH), FRANCE],
    "nameless subtotals": [HEADER, *NORTH, total("", NORTH), *SOUTH, total("", SOUTH)],
    "named subtotals": [HEADER, *NORTH, ["Razem północ", 1, 2, 3], *SOUTH, ["Razem", 4, 5, 6]],
    "sections": [HEADER, ["Norte"], *NORTH, ["Sur", "", "", ""], *SOUTH],
    "a lone section heading": [HEADER, *NORTH, ["Sur", "", "", ""], *SOUTH],
    "sections and row numbers": [
        ["Nr.", *HEADER],
        *([i, *row] for i, row in enumerate(NORTH, 1)),
        ["Sur"],
        *([i, *row] for i, row in enumerate(SOUTH, 4)),
    ],
    "subtotals counted in the total": [HEADER, *SUBTOTALLED, total("Slovenija", SUBTOTALLED)],
    "sections apart": [HEADER, [], ["Alpen:"], *NORTH, [], ["Küste:"], ["Inseln"], *SOUTH],
    "sections in a column": [
        ["Regija", *HEADER],
        ["Sever"],
        *beside("", "", NORTH),
        ["Jug"],
        *beside("", "", SOUTH),
    ],
    "column numbers above years": [["Tabela 3"], ["Kolumna", 1, 2, 3], HEADER, *BODY],
    "nameless column numbers above": [["", 1, 2, 3], HEADER, *BODY],
    "a ruled footnote": [HEADER, *BODY, ["_____"], ["© Amt"]],
    "units below years": [HEADER, ["", "[osoba]", "[osoba]", "[osoba]"], *BODY],
    "flags": [["TIME", *flagged(HEADER, "")[1:]], ["GEO"], flagged(BODY[0], "bp")]
    + [flagged(row, "") for row in BODY[1:]],
    "flags everywhere": [flagged(HEADER, ""), *(flagged(row, "e") for row in BODY)],
    "long": [["Entity", "Code", "Year", "Value"], *long(lambda i, p, y, v: [p, p[:2], y, v])],
    "long, years in groups": [
        ["Kraj", "Leto", "Vrednost"],
        *long(lambda i, p, y, v: [p * (y == "2019"), y, v]),
    ],
    "long by year": [
        ["Jahr", "Ort", "Wert"],
        *([y, p, TABLE.at[p, y]] for y in YEARS for p in PLACES),
    ],
    "long with codes": [
        ["Kod", "Nazwa", "Płeć", "Rok", "Wartość", "Flaga"],
        *long(lambda i, p, y, v: [1201 + 7 * i, p, "ogółem", y, v, "" if v % 3 else "p"]),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_table_in_each_layout(read, layout):
    table = read(LAYOUTS[layout]).drop(columns="Regija", errors="ignore")
    pd.testing.assert_frame_equal(table, TABLE, check_names=False)


@pytest.mark.parametrize(
    ("heading", "step", "place"),
    [("", 1, 0), ("Nr.", 1, 0), ("n", 1, 0), ("", 3, 0), ("ID", 1, 3), ("n", 1, 3)],
)
def test_a_long_table_with_row_numbers(read, heading, step, place):
    rows = [["unit", "variable", "value"], *long(lambda i, p, y, v: [p, f"v{y}", v])]
    for number, row in enumerate(rows):
        row.insert(place, step * number or heading)
    table = read(rows)
    pd.testing.assert_frame_equal(table, TABLE.add_prefix("v"), check_names=False)
    assert f"column '{heading or 1}'" in table.attrs["reading"]


def test_numbered_plots_of_a_trial_stay_units(read):
    rows = long(lambda i, p, y, v: [p, f"block {y}", v, v % 97])
    table = read([["ID", "sort", "block", "a", "b"], *([i, *r] for i, r in enumerate(rows, 1))])
    assert (table.shape, table.index.name) == ((24, 4), "ID")


def test_a_written_long_table_comes_back_long(tmp_path):
    wide = pd.DataFrame({"place": [f"p{i}" for i in range(1200)], "a": 0.5, "b": 2.5})
    table = wide.melt("place")
    write_table(table, tmp_path / "t.csv")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.csv"), table, check_names=False)


def test_row_numbers_are_no_variable_where_units_have_no_names(read):
    assert list(read([["x", "y", "Nr."], [5, 9, 1], [7, 3, 2], [2, 4, 3]])) == ["x", "y"]


def test_a_unit_without_values_is_named(read):
    assert "no values for 'Jug'" in read([HEADER, *BODY, ["Jug"]]).attrs["reading"]
    rows = [["cat", 4, 30], ["dog", 9, 55], ["cat"], ["dog", 20, 61], ["cat", 3, 28]]
    assert read([["pet", "mass", "height"], *rows]).shape == (5, 3)


@pytest.mark.parametrize(
    "codes", [[1, 2, 3], [101, 205, 310], ["(1)", "(2)", "(3)"], [2020, "", ""]]
)
def test_numbers_above_a_header_of_words(read, codes):
    table = read([["Code", *codes], ["Lieu", "blé", "orge", "maïs"], *BODY])
    assert table.equals(TABLE.set_axis(["blé", "orge", "maïs"], axis=1))


def test_years_below_words_beside_codes(read):
    header = [["Kod", "Nazwa", "ludność", "ludność", "domy"], ["", "", 2019, 2020, 2020]]
    table = read(header + [[f"0{i}", *row] for i, row in enumerate(BODY)], names="Nazwa")
    assert table.columns.tolist() == ["Kod", "ludność 2019", "ludność 2020", "domy 2020"]
    assert table.index.tolist() == PLACES


def test_subtotals_under_a_word_that_is_not_known(read):
    north, south = [*NORTH, total("Kokku", NORTH)], [*SOUTH, total("Kokku", SOUTH)]
    table = read([["Maakond", *HEADER], *beside("P", "P", north), *beside("L", "L", south)])
    assert table[YEARS].equals(TABLE)


@pytest.mark.parametrize(
    "text",
    [
        "u;2019;2020\na;5 kg;6 kg\nb;7 kg;1 kg\nc;6 kg;9 kg",
        "u, x, y\na, 5 kg, 6 cm\nb, 7 kg, 1 cm\nc, 6 kg, 9 cm",
    ],
)
def test_units_in_every_column(text):
    assert read_table(text.encode()).to_numpy().tolist() == [[5, 6], [7, 1], [6, 9]]


def test_a_header_on_three_rows(read):
    header = [["Nazwa", "ludność", "", "domy"], ["", 2019, 2020, 2020], ["", "os.", "os.", "szt."]]
    assert read(header + BODY).columns.tolist() == ["ludność 2019", "ludność 2020", "domy 2020"]


@pytest.mark.parametrize("repeat", [False, True])
def test_subtotals_beside_their_groups(read, repeat):
    north = beside("N", "N" * repeat, [*NORTH, total("Zusammen", NORTH)])
    south = beside("S", "S" * repeat, [*SOUTH, total("Zusammen", SOUTH)])
    table = read([["Land", *HEADER], *north, *south, ["Bund", *total("", BODY)]])
    assert table.pop("Land").tolist() == list("NNNSSSSS")
    assert table.equals(TABLE)


@pytest.mark.parametrize("layout", ["merged", "repeated", "sections"])
def test_two_labels_make_one_name(read, layout):
    rows = [["", "", *YEARS]]
    for sex, body in ("men", BODY[:4]), ("women", BODY[4:]):
        group = [[place, *row[1:]] for place, row in zip(PLACES, body, strict=False)]
        rest = sex if layout == "repeated" else ""
        rows += (
            [[sex], *beside("", "", group)] if layout == "sections" else beside(sex, rest, group)
        )
    names = [f"{sex} {place}" for sex in ("men", "women") for place in PLACES[:4]]
    assert read(rows).equals(TABLE.set_axis(names))


def test_years_of_several_variables_join_the_names(read):
    table = read([["Kraj", "Leto", "a", "b"], *long(lambda i, p, y, v: [p, y, v, v % 97])])
    assert (table.shape, table.at["Dol 2020", "a"]) == ((24, 2), TABLE.at["Dol", "2020"])


def test_categories_are_not_taken_for_names(read):
    rows = [["a", "yes", 20], ["a", "no", 30], ["b", "yes", 60], ["a", "yes", 50], ["b", "no", 41]]
    assert read([["city", "car", "age"], *rows]).shape == (5, 3)
    assert read([["city", "car", "age"], *rows[:3], rows[4]]).shape == (4, 3)


@pytest.mark.parametrize("mark", ["N", "z", "x", "(D)", "[c]", "GZ", ": c", "*", "•"])
@pytest.mark.parametrize("where", [np.s_[0, :], np.s_[-1, :], np.s_[1:7, 1], np.s_[::2, :]])
def test_marks_for_no_data(read, mark, where):
    gaps = np.zeros(TABLE.shape, bool)
    gaps[where] = True
    table = read([HEADER, *map(list, TABLE.astype(object).mask(gaps, mark).itertuples())])
    pd.testing.assert_frame_equal(table, TABLE.mask(gaps), check_names=False)
    assert f"took '{mark}' for no data" in table.attrs["reading"]


def test_the_sheet_of_numbers_is_found_behind_contents_and_dimensions():
    contents = [[i, f"Table {i}"] for i in range(1, 40)]
    dimensions = [["Time", year, year] for year in range(1960, 2022)]
    assert read_table(workbook(contents, dimensions, [HEADER, *BODY])).equals(TABLE)


def test_hidden_rows_are_read_and_named():
    table = read_table(workbook([["Cover"]], [["Title"], [], HEADER, *BODY], hidden=[1, 5, 7]))
    assert table.equals(TABLE)
    assert "read 2 hidden rows too: 'Čatež', 'Gaj'" in table.attrs["reading"]


@pytest.mark.parametrize(
    "unit", [" kg", "kg", " m", "g", " km/h", " m²", " m2", " let", " mio t", " €/m2"]
)
def test_one_unit_on_all_the_numbers(read, unit):
    cells = [f"5{unit}", f"1,5{unit}", "-", f"1 200{unit}"]
    table = read([["u", "x", "y"], *zip("abcd", cells, cells, strict=True)])
    np.testing.assert_array_equal(table["x"], [5, 1.5, np.nan, 1200])
    assert f"dropped '{unit.strip()}'" in table.attrs["reading"]


@pytest.mark.parametrize("cells", [["5 kg", "700 g", "2 kg"], ["5 mg", "7 g"], ["1a", "2a", "4a"]])
def test_mixed_units_and_names_stay_text(read, cells):
    rows = [[place, cell, 7] for place, cell in zip(PLACES, cells, strict=False)]
    assert read([["u", "x", "y"], *rows])["x"].tolist() == cells


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize("dtype", [float, "Int64"])
@pytest.mark.parametrize("empty", [["Brda", "Gaj"], ["Gaj"]])
def test_written_units_without_values_are_not_sections(tmp_path, name, dtype, empty):
    table = TABLE.drop(empty).reindex(PLACES)
    write_table(table.astype(dtype), tmp_path / name)
    assert read_table(tmp_path / name).equals(table)


@pytest.mark.parametrize(
    "rows",
    [
        [["mass", "born"], ["", 1998], [51.6, 1995], [60.2, 2001]],
        [["", "no", 696], [116, "no", 196], [79, "yes", 49], [24, "no", 7], ["", "no", 15]],
    ],
)
def test_a_missing_first_value_does_not_make_a_heading(read, rows):
    assert read(rows).iloc[0].isna().sum() == 1


def test_gaps_are_not_sections_or_groups(read):
    rows = [["a", "", ""], ["b", 1, ""], ["c", 4, 7], ["d", "", ""], ["e", 2, 9]]
    assert read([["u", "x", "y"], *rows]).index.tolist() == list("abcde")
    rows = [["m", "red", 1], ["", "red", 5], ["f", "blue", 2], ["", "red", 9], ["m", "blue", 4]]
    assert read([["sex", "colour", "x"], *rows])["sex"].isna().sum() == 2


@st.composite
def small_tables(draw):
    width = draw(st.integers(1, 8))
    row = st.lists(
        st.integers(0, draw(st.sampled_from([3, 9, 99]))), min_size=width, max_size=width
    )
    rows = draw(st.lists(row, min_size=2, max_size=9))
    planted = draw(st.sampled_from([np.sum, np.max, np.min]))(rows, axis=0).clip(0, 99).tolist()
    rows.insert(draw(st.integers(0, len(rows))), planted)
    return rows


@settings(max_examples=200, derandomize=True, deadline=None)
@given(rows=small_tables(), data=st.data())
def test_a_small_table_of_whole_numbers_never_loses_a_row(rows, data):
    names = data.draw(st.permutations([*"ABCDEFN", "Max", "Min", "Ana"]))[: len(rows)]
    header = ["unit", *"abcdefgh"[: len(rows[0])]]
    table = read_table(text_file([header, *([n, *r] for n, r in zip(names, rows, strict=True))]))
    assert (table.index.tolist(), table.to_numpy().tolist()) == (names, rows)
    assert len(read_table(text_file([header[1:], *rows]))) == len(rows)
