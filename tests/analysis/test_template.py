"""Lesson 12, used as a student uses it: only the file's name is changed."""

import re
from pathlib import Path

import pandas as pd
import pytest

import tutor
from tutor._common.paths import NOTEBOOKS
from tutor.teaching.site.running import read_lesson

CELLS = read_lesson(NOTEBOOKS / "12_your_own_data.ipynb").cells
FILES = {
    "seven plots": "parcela;pH;humus;opombe\n101;5,1;2;\n102;5,3;2,2;\n103;7;5,1;\n201;7,2;5,4;\n"
    "202;6,1;9;\n203;5;2,1;\n204;7,1;5,2;\n",
    "a repeated ID": "ID,a,b,kind\nA,1,1.5,x\nB,,2,x\nA,9,8,y\nC,8,9,y\nD,2,1,x\nE,9,9.5,y\n",
    "categories": tutor.datasets.farms()[["region", "organic"]][:40].to_csv(),
}


def run_on(file):
    names = {"display": print}
    for cell in CELLS:
        if cell.cell_type == "code" and not cell.source.startswith("ex.ask"):
            exec(cell.source.replace('datasets.path("penguins")', repr(file)), names)
    return names


@pytest.mark.parametrize("name", FILES)
def test_another_file_gives_its_own_workbook_and_report(name):
    Path("mine.csv").write_text(FILES[name])
    Path("mine_clusters.xlsx").write_text("from yesterday")
    names = run_on("mine.csv")
    saved, labels = tutor.read_table(names["workbook"]), names["labels"]
    assert len(saved) == len(names["table"])
    pd.testing.assert_series_equal(saved["cluster"].dropna(), labels, check_dtype=False)
    assert Path("mine_clusters.xlsx").read_text() == "from yesterday"
    assert "penguin" not in names["report"].read_text("utf-8")
    assert list(names["explorer"].variables) == list(names["table"])


def test_the_prose_fits_any_table():
    prose = " ".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
    assert not re.search("penguin|bird|species", prose, re.IGNORECASE)
