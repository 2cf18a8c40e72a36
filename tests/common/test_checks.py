"""A beginner's slips, tried on every public function that takes a table."""

import numpy as np
import pandas as pd
import pytest

import tutor
from tutor import InputError, datasets, indices

LABELS = [1] * 10 + [2] * 9
TAKES_A_TABLE = {
    "normalize": tutor.normalize,
    "distances": tutor.distances,
    "kmeans": lambda table: tutor.kmeans(table, 2),
    "relocate": lambda table: tutor.relocate(table, LABELS),
    "optimal_partition": lambda table: tutor.optimal_partition(table, 2),
    "initial_centers": lambda table: tutor.initial_centers(table, 2),
    "vko": lambda table: tutor.vko(table, LABELS),
    "calinski_harabasz": lambda table: indices.calinski_harabasz(table, LABELS),
    "davies_bouldin": lambda table: indices.davies_bouldin(table, LABELS),
    "gap": lambda table: indices.gap(table, 2, samples=2),
    "choose_k": lambda table: tutor.choose_k(table, samples=2),
    "search": lambda table: tutor.search(table, k=2),
    "replicate": lambda table: tutor.replicate(table, 2, repeats=1),
    "describe": lambda table: tutor.describe(table, LABELS),
    "hinov": lambda table: tutor.hinov(table, 2),
}
TAKES_TEXT_TOO = {"describe", "hinov"}


def stations_with(value):
    table = datasets.stations().astype(object if isinstance(value, str) else float)
    table.loc["Bovec", "padavine"] = value
    return table


@pytest.mark.parametrize("name", TAKES_A_TABLE)
@pytest.mark.parametrize(
    ("table", "message"),
    [
        (stations_with(np.inf), r"'Bovec' has the infinite.*'padavine'"),
        (stations_with("n/a"), r"'Bovec' has the text 'n/a'.*'padavine'.*to_numeric"),
        (datasets.stations().map(lambda x: str(x).replace(".", ",")), r"'12,1'.*decimal commas"),
        (datasets.stations().astype(str), r"text '12\.1'.*Convert the column"),
        (datasets.stations().iloc[:1], "only one unit"),
        (datasets.stations()[[]], "no variables"),
        (datasets.stations().rename({"Bovec": "Tolmin"}), "Repeated unit names: 'Tolmin'"),
        ("stations.csv", "read_table"),
        (datasets.stations, "brackets"),
        (3, "order of the arguments"),
        (tutor.distances(datasets.stations()).to_frame(), "Distances.from_matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_gets_the_cause_and_the_cure(name, table, message):
    with pytest.raises(InputError, match=message):
        TAKES_A_TABLE[name](table)


@pytest.mark.parametrize("name", sorted(TAKES_A_TABLE.keys() - {"describe"}))
@pytest.mark.parametrize("table", [stations_with(np.nan), stations_with(np.nan).convert_dtypes()])
def test_a_gap(name, table):
    with pytest.raises(InputError, match=r"'Bovec' has a missing value in .* 'padavine'.*dropna"):
        TAKES_A_TABLE[name](table)


@pytest.mark.parametrize("name", sorted(TAKES_A_TABLE.keys() - {"choose_k", "replicate"}))
def test_distances_in_place_of_a_table(name):
    with pytest.raises(InputError, match="Distances object"):
        TAKES_A_TABLE[name](tutor.distances(datasets.stations()))


@pytest.mark.parametrize("name", sorted(TAKES_A_TABLE.keys() - TAKES_TEXT_TOO))
def test_a_text_column_left_in(name):
    with pytest.raises(InputError, match=r"table.drop\(columns='station'\).*set_index"):
        TAKES_A_TABLE[name](datasets.stations().reset_index())


@pytest.mark.parametrize("name", TAKES_A_TABLE)
def test_no_input_is_changed(name):
    array = datasets.stations().to_numpy().copy()
    TAKES_A_TABLE[name](array)
    np.testing.assert_array_equal(array, datasets.stations())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda z: tutor.kmeans(5, z), "order of the arguments"),
        (lambda z: tutor.kmeans(z, 2.5), "whole number"),
        (lambda z: tutor.kmeans(z, "3"), "Leave out the quotes: k=3"),
        (lambda z: tutor.choose_k(z, k=range(2, 10**12)), "k = 20 is too large"),
        (lambda z: tutor.vko(z, z["padavine"]), "looks like a measurement"),
        (lambda z: tutor.normalize(z, z), "name in quotes"),
        (lambda z: tutor.normalize("n1", z), "The table comes first"),
        (lambda z: tutor.distances(z).explain(z, "Bovec"), "name of a unit.*got a table"),
        (lambda z: datasets.classes("penguin"), "Did you mean 'penguins'"),
        (lambda z: tutor.kmeans(z, 20), "only 19 distinct units"),
        (lambda z: tutor.kmeans(z, 2, starts=10**9), "at most 100,000"),
        (lambda z: tutor.kmeans(z, 2, seed=-1), "seed"),
        (lambda z: tutor.vko(LABELS, z), "order of the arguments"),
        (lambda z: tutor.vko(z, [1, 2]), "2 labels for 19 units"),
        (lambda z: tutor.vko(z, tutor.kmeans(z, 2)), r"fit\.labels"),
        (lambda z: tutor.vko(z, pd.Series(LABELS)), r"no label for 'Babno Polje'.*list\(labels\)"),
        (lambda z: tutor.vko(z, [None, *LABELS[1:]]), "No cluster label for 'Babno Polje'"),
        (lambda z: tutor.distances(z, "euclidian"), "Did you mean 'euclidean'"),
        (lambda z: tutor.agglomerate(tutor.distances(z), "wrad"), "Did you mean 'ward'"),
        (lambda z: tutor.agglomerate(tutor.distances(z), 3), "name in quotes"),
        (lambda z: tutor.agglomerate(z, "ward"), r"tutor\.distances\(table\)"),
        (lambda z: tutor.pam(z, 3), r"tutor\.distances\(table\)"),
        (lambda z: indices.silhouette(z, LABELS), r"tutor\.distances\(table\)"),
        (lambda z: tutor.distances(z).explain("Bovec", "Portoroz"), "Did you mean 'Portorož'"),
        (lambda z: tutor.distances([[1, 2], [3]]), "all of the same length"),
        (lambda z: tutor.distances(np.zeros((20_001, 1)), "manhattan"), r"3\.2 GB.*kmeans"),
        (lambda z: tutor.distances(np.zeros((100_001, 1))), r"Ward's method, up to 100,000"),
        (lambda z: tutor.optimal_partition(range(41), 2), r"40 units.*kmeans"),
    ],
)
def test_other_slips(z, call, message):
    with pytest.raises(InputError, match=message):
        call(z)


def test_labels_in_a_series_are_matched_by_name(z):
    labels = tutor.kmeans(z, 4).labels
    assert tutor.vko(z, labels.iloc[::-1]) == tutor.vko(z, list(labels))


def test_saved_labels_can_be_used_again(z, tmp_path):
    fit = tutor.kmeans(z, 4)
    tutor.write_table(fit.labels, tmp_path / "labels.csv")
    assert tutor.vko(z, tutor.read_table(tmp_path / "labels.csv")) == pytest.approx(fit.vko)


def test_a_result_keeps_its_own_copy_of_the_table():
    array = np.array([[0.0], [3.0], [7.0]])
    d = tutor.distances(array)
    array[0] = 100
    assert d.condensed().tolist() == [3, 7, 4]
    assert tutor.agglomerate(d).steps[0].terms()[-1] == "VKO = 4.5 = 4.5"


@pytest.mark.parametrize(
    "call",
    [
        lambda table: tutor.distances(table).to_frame(),
        lambda table: tutor.agglomerate(tutor.distances(table), "single"),
        lambda table: tutor.choose_k(table, "average"),
        tutor.search,
        lambda table: tutor.hinov(table, 3, "pam"),
        lambda table: tutor.replicate(table, 3, "average"),
        lambda table: indices.gap(table, 2, "pam"),
    ],
)
def test_too_many_units_for_a_matrix_are_refused_before_it_is_made(call):
    with pytest.raises(InputError, match=r"GB of memory.*kmeans"):
        call(np.random.default_rng(0).normal(size=(50_000, 2)))
