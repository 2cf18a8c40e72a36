"""The stations table, saved in many ways, always reads as the stations table."""

import io
import itertools
import unicodedata

import openpyxl
import pandas as pd
import pytest

from tutor import datasets
from tutor.io.reading import read_table

STATIONS = datasets.stations()
HEADER = ["postaja", *STATIONS.columns]
BODY = [list(row) for row in STATIONS.itertuples()]
UNITS = ["°C", "°C", "mm", "dni"]
SUMS = STATIONS.sum().round(1).tolist()
MEANS = STATIONS.mean().round(1).tolist()

LAYOUTS = {
    "plain": [HEADER, *BODY],
    "empty corner": [["", *HEADER[1:]], *BODY],
    "title": [["Podnebje, 1961-1990"], [], HEADER, *BODY],
    "title in the middle": [["", "", "Podnebje"], HEADER, *BODY],
    "many titles": [*([f"Opomba {i}, stran {i}"] for i in range(25)), HEADER, *BODY],
    "metadata": [["Leto:", 2020], ["Avtor", "ARSO"], ["Postaj", 19], [], HEADER, *BODY],
    "comments": [["# izvoz", "danes"], ["#"], HEADER, *BODY],
    "units": [HEADER, ["", *UNITS], *BODY],
    "named units": [HEADER, ["enota", *UNITS], *BODY],
    "units, empty corner": [["", *HEADER[1:]], ["enota", *UNITS], *BODY],
    "dashes for units": [HEADER, ["", "-", "-", "-", "-"], *BODY],
    "names last": [[*row[1:], row[0]] for row in [HEADER, *BODY]],
    "no-break spaces": [HEADER, *([name.replace(" ", "\u00a0"), *row] for name, *row in BODY)],
    "statistics": [
        HEADER,
        *BODY,
        ["St. odklon", *STATIONS.std().round(2)],
        ["Max", *STATIONS.max()],
    ],
    "one unit": [HEADER, ["", "", "", "mm", ""], *BODY],
    "groups above": [["", "Temperatura", "", "Padavine", ""], HEADER, *BODY],
    "footnotes": [HEADER, *BODY, [], ["Vir: ARSO"], ["* ocena, ne meritev"], ["Stran 1"]],
    "ruled off": [["====="], HEADER, *BODY, ["====="]],
    "footnote at once": [HEADER, *BODY, ["Źródło: GUS"]],
    "footnote in cells": [HEADER, *BODY, [], ["Vir", "ARSO"], ["Leto:", 2020]],
    "row count below": [HEADER, *BODY, [], ["Zapisov", 19]],
    "empty rows": [[], [], HEADER, [], *BODY[:7], [], [], *BODY[7:], [], []],
    "double spacing": [line for row in [HEADER, *BODY] for line in (row, [])],
    "indented": [[], *(["", "", *row] for row in [HEADER, *BODY])],
    "indented below a title": [["Podnebje"], *(["", *row] for row in [HEADER, *BODY]), ["Vir: x"]],
    "empty column": [[*row[:3], "", *row[3:]] for row in [HEADER, *BODY]],
    "trailing separators": [[*row, "", ""] for row in [HEADER, *BODY]],
    "side note": [[*HEADER, ""], [*BODY[0], "preveri!"], *BODY[1:]],
    "padded": [[f" {name} " for name in HEADER], *([f"{n}\u00a0", *r] for n, *r in BODY)],
    "header on each page": [HEADER, *BODY[:10], HEADER, *BODY[10:]],
    "total": [HEADER, *BODY, ["Skupaj", *SUMS]],
    "total first": [HEADER, ["SLOVENIJA", *SUMS], *BODY],
    "nameless total": [HEADER, *BODY, [], ["", *SUMS]],
    "total and mean": [HEADER, *BODY, ["Summe", *SUMS], ["Mittelwert", *MEANS], ["Quelle: DWD"]],
    "partial total": [HEADER, *BODY, ["Razem", "", "", SUMS[2], ""]],
    "row numbers": [["Lp.", *HEADER], *([i, *row] for i, row in enumerate(BODY, 1))],
    "ordinal row numbers": [["Št.", *HEADER], *([f"{i}.", *r] for i, r in enumerate(BODY, 1))],
    "R row numbers": [["", *HEADER], *([str(i), *row] for i, row in enumerate(BODY, 1))],
    "row numbers last": [[*HEADER, "Nr."], *([*row, i] for i, row in enumerate(BODY, 1))],
    "row numbers in words": [
        ["Zaporedna številka", *HEADER],
        *([i, *row] for i, row in enumerate(BODY, 1)),
    ],
    "column numbers": [HEADER, [1, 2, 3, 4, 5], *BODY],
    "column numbers beside the names": [HEADER, ["", 1, 2, 3, 4], *BODY],
    "abbreviated mean": [HEADER, *BODY, ["Povp.", *MEANS]],
    "a count": [HEADER, *BODY, ["n", 19, 19, 19, 19], ["Povp.", *MEANS]],
    "row numbers of something": [
        ["Stations-Nr.", *HEADER],
        *([i, *row] for i, row in enumerate(BODY, 1)),
    ],
    "row numbers second": [
        [HEADER[0], "zap. št.", *HEADER[1:]],
        *([name, i, *row] for i, (name, *row) in enumerate(BODY, 1)),
    ],
}
# Separator, decimal mark, thousands mark, encoding, line end.
DIALECTS = {
    "English Excel": (",", ".", ",", "utf-8-sig", "\r\n"),
    "Slovene Excel": (";", ",", ".", "cp1250", "\r\n"),
    "Polish Excel": (";", ",", "\u00a0", "cp1250", "\r\n"),
    "Swiss Excel": (";", ".", "’", "utf-8", "\r\n"),
    "Unicode text": ("\t", ",", "", "utf-16", "\r\n"),
    "Google Sheets": (",", ",", "", "utf-8", "\n"),
    "old Mac": ("\t", ".", "", "utf-8", "\r"),
    "database": ("|", ".", "", "utf-8", "\n"),
}


def as_text(rows, separator, decimal, thousands, encoding, line_end):
    def spell(cell):
        if not isinstance(cell, str):
            cell = f"{cell:,}".translate({ord("."): decimal, ord(","): thousands})
        return f'"{cell}"' if separator in cell else cell

    return "".join(separator.join(map(spell, row)) + line_end for row in rows).encode(encoding)


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def assert_stations(table):
    pd.testing.assert_frame_equal(table, STATIONS, check_names=False, check_dtype=False)


@pytest.mark.parametrize(("layout", "dialect"), list(itertools.product(LAYOUTS, DIALECTS)))
def test_text_file(layout, dialect):
    assert_stations(read_table(as_text(LAYOUTS[layout], *DIALECTS[dialect])))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbook(layout):
    assert_stations(read_table(as_workbook(List1=LAYOUTS[layout])))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_header_below_a_title(dialect):
    table = read_table(as_text([["Podnebje"], [], *BODY], *DIALECTS[dialect]))
    assert_stations(table.set_axis(STATIONS.columns, axis=1))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_unit_names(dialect):
    table = read_table(as_text([row[1:] for row in [HEADER, *BODY]], *DIALECTS[dialect]))
    assert table.index.tolist() == list(range(1, 20))
    assert_stations(table.set_axis(STATIONS.index))


@pytest.mark.parametrize(
    "text",
    [
        STATIONS.to_csv(sep=" ", quoting=2, index_label=False),
        STATIONS.to_csv(sep="\t", quoting=2, index_label=False),
        STATIONS.to_csv(sep=";", decimal=",", quoting=1),
        STATIONS.rename_axis(None).to_string(),
        STATIONS.rename_axis(None).to_string(decimal=","),
        STATIONS.to_csv().replace(",", " "),
        STATIONS.to_csv().replace(",", ", "),
        STATIONS.to_csv().replace(",", " ; "),
        STATIONS.to_csv(float_format="%.6E"),
        STATIONS.to_csv(lineterminator="\r\r\n"),
        "sep=;\r\n" + STATIONS.to_csv(sep=";", decimal=","),
        STATIONS.to_csv(sep=";", decimal=",").replace(";0,", ";,"),
    ],
    ids=[
        "R write.table",
        "R with tabs",
        "all quoted",
        "printed",
        "printed with commas",
        "typed with spaces",
        "space after comma",
        "spaces around",
        "scientific",
        "doubled line ends",
        "Excel's hint",
        "SPSS without leading zeros",
    ],
)
def test_other_programs_and_typing(text):
    assert_stations(read_table(text.encode()))


def test_accents_stored_apart_from_their_letters():
    assert_stations(read_table(unicodedata.normalize("NFD", STATIONS.to_csv()).encode()))


def test_workbook_with_numbers_stored_as_text():
    rows = [[str(cell).replace(".", ",") for cell in row] for row in BODY]
    assert_stations(read_table(as_workbook(List1=[HEADER, *rows[:9], *BODY[9:]])))


def test_csv_left_in_column_a():
    lines = [[line] for line in STATIONS.to_csv().splitlines()]
    assert_stations(read_table(as_workbook(List1=lines)))


def test_cover_sheet_is_passed_over_and_other_sheets_are_named():
    cover = [["Podnebje"], ["Leto", 2020]]
    book = as_workbook(Opis=cover, Prazen=[], Podatki=[HEADER, *BODY], Del=[HEADER, *BODY[:3]])
    table = read_table(book)
    assert_stations(table)
    assert "sheet 'Podatki'; sheet= chooses 'Opis', 'Del'" in table.attrs["reading"]
    assert len(read_table(book, sheet="del")) == len(read_table(book, sheet=4)) == 3
    with pytest.raises(ValueError, match="Did you mean 'Podatki'"):
        read_table(book, sheet="Podatky")
    with pytest.raises(ValueError, match="empty"):
        read_table(book, sheet="Prazen")


def test_number_that_excel_turned_into_a_date_is_pointed_out():
    first = [BODY[0][0], pd.Timestamp("2024-01-12"), *BODY[0][2:]]
    table = read_table(as_workbook(List1=[HEADER, first, *BODY[1:]]))
    assert "'2024-01-12' in row 2 of 'temp_pmax' is not a number" in table.attrs["reading"]
    assert_stations(table.replace("2024-01-12", 12.1))
