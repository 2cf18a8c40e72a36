"""The report says what was done, and its script gives what it says."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import tutor
from tutor import InputError, analyze, datasets
from tutor._common.notation import fixed
from tutor.metrics.catalogue import METRICS


def page_of(analysis):
    return BeautifulSoup(analysis.report().read_text("utf-8"), "html.parser")


def words_of(page):
    return " ".join(page.main.get_text().split())


def rows_of(table):
    return [[cell.get_text().strip() for cell in row("td")] for row in table.tbody("tr")]


def test_the_report_of_the_farms_states_every_choice_and_true_numbers():
    logged, file = ["hectares", "cattle", "income"], datasets.path("farms")
    analysis = analyze(file, 3, log=logged, without="F001")
    page, table = page_of(analysis), tutor.read_table(file)
    for sentence in [
        "Of the 150 units in the table, 130 were clustered on 4 variables",
        "We kept back region, organic and type.",
        "We chose to leave out 1 unit: F001.",
        "We left out 19 units with a missing value (F008, F025,",
        "We replaced hectares, cattle and income with the natural logarithm, log(x).",
        "standardised to mean 0",
        "the Euclidean distance. They were grouped by Ward’s method (Ward, 1963)",
        "highest at k = 3",
        f"Rand index was {tutor.replicate(analysis.z, 3, 'ward').mean:.2f} (from",
    ]:
        assert sentence in words_of(page)
    evidence, used, kept_back = map(rows_of, page("table"))
    labels = analysis.labels
    assert evidence[1][1] == f"* {tutor.indices.silhouette(analysis.d, labels):.3f}"
    area = table["hectares"].groupby(labels)
    assert used[0][1:4] == [f"{part.mean():.1f} ({part.std():.1f})" for _, part in area]
    assert ["dairy", "45 (100%)", "0 (0%)", "0 (0%)", "45 (35%)"] in kept_back
    assert str(file.parent) not in str(page)
    assert plt.get_fignums() == []


CASES = {
    "k-means": (datasets.stations(), {"method": "kmeans", "normalization": "n4"}),
    "filled": (datasets.farms()[:60], {"missing": "fill with the median", "k": 3}),
    "mixed": (datasets.farms()[:60], {"variables": ["income", "region"], "log": True}),
    "binary": (datasets.zoo()[:30], {}),
    "nominal": (datasets.soybeans()[::4], {}),
    "intervals": (datasets.penguin_intervals(), {}),
    "one variable": ([1, 2, 9], {}),
}


@pytest.mark.parametrize("name", CASES)
def test_a_report_is_whole_and_its_script_prints_its_numbers(name, capsys):
    table, choices = CASES[name]
    analysis = analyze(table, **choices)
    page, names = page_of(analysis), {"table": table}
    exec(page.pre.get_text(), names)
    assert names["labels"].equals(analysis.labels)
    words, printed = words_of(page), capsys.readouterr().out.splitlines()
    assert re.search(rf"second method, [^,]+, was {float(printed[-1]):.2f}", words)
    for k, silhouette, *_ in rows_of(page.table):
        (line,) = (line for line in printed if line.startswith(f"{k} "))
        assert float(silhouette.strip("* ")) == pytest.approx(float(line.split()[1]), abs=5e-4)
    cited = set(re.findall(r"\((\w+)[\w ]*, (\d{4})\)", words))
    listed = {re.match(r"(\w+).*?\((\d{4})", p.text).groups() for p in page("p", "reference")}
    assert cited == listed
    assert all(image["src"].startswith("data:image/png") for image in page("img"))
    assert not page(["script", "link"])
    assert not re.search(r"\b(nan|None|undefined)\b", words)


@pytest.mark.parametrize(
    ("choices", "sentence"),
    [
        ({"distance": "sokal_michener"}, "by one minus the Sokal–Michener similarity. They"),
        ({"distance": "b7"}, "by the square root of one minus the Ochiai similarity. They"),
        ({"method": "mcquitty"}, "by McQuitty linkage (Lance and Williams, 1967). We"),
        ({"method": "single"}, "by single linkage (Lance and Williams, 1967). We"),
        ({"method": "pam"}, "by partitioning around medoids, PAM (Kaufman and Rousseeuw, 1990)."),
    ],
)
def test_the_report_names_things_as_a_journal_would(choices, sentence):
    assert sentence in words_of(page_of(analyze(datasets.zoo()[:20], 2, **choices)))


def test_a_reader_of_the_report_can_repeat_the_robust_normalisation():
    analysis = analyze(x := datasets.stations(), 3, normalization="n2")
    stated = r"a = median and b = ([\d.]+) × the median absolute deviation from the median\."
    factor, centred = float(re.search(stated, words_of(page_of(analysis)))[1]), x - x.median()
    assert analysis.z.to_numpy() == pytest.approx(centred / (factor * centred.abs().median()))


def test_a_new_distance_goes_by_its_name(monkeypatch):
    monkeypatch.setitem(METRICS, "taxi", METRICS["manhattan"])
    analysis = analyze(datasets.abcd(), 2, distance="taxi")
    assert "compared by the taxi distance. They" in words_of(page_of(analysis))


def test_seven_units_get_a_report_that_says_why_stability_is_untested():
    words = words_of(page_of(analyze(datasets.seven_points(), 3)))
    assert "Stability on random halves was not tested" in words
    assert "Breckenridge" not in words


def test_halves_round_as_in_the_printed_steps():
    assert list(map(fixed, [0.125, 2.675, -0.001, -1.5])) == ["0.12", "2.68", "0.00", "−1.50"]


def test_a_persons_text_stays_text():
    table = pd.DataFrame({"<u>a</u>": [1.5, 2, 8, 9], "{{ 7*7 }}": ["<u>", "<u>", "b", "b"]})
    analysis = analyze(table.set_axis(["<u>x</u>", "B", "C", "D"]), 2)
    page = BeautifulSoup(analysis.report(title="<u>T</u>").read_text("utf-8"), "html.parser")
    assert not page("u")
    assert "2 variables: <u>a</u> and {{ 7*7 }}." in words_of(page)


def test_a_report_replaces_no_file_and_is_not_written_twice():
    Path("mine.html").write_text("my work")
    analysis = analyze(datasets.abcd())
    assert analysis.report("mine.html") == analysis.report("mine.html") == Path("mine_2.html")
    assert Path("mine.html").read_text() == "my work"
    with pytest.raises(InputError, match=r"ends in \.html.*mine\.docx"):
        analysis.report("mine.docx")
