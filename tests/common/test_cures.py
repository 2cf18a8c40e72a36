"""The code that an error about a table offers is taken from the message, and run."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tutor
from tutor import InputError

OFFICE = Path(__file__).parents[1] / "io" / "files" / "office"
CODE = re.compile(r"(?:with|use|:) ((?:table[.\[]|tutor\.|labels\.|list\().*?[)\]])\.(?: |$)")
NAN = np.nan
X = [1.5, 4.0, 2.5, 9.0]


def table_with(**columns):
    return pd.DataFrame({"x": X, **columns}, list("abcd"))


def cures(call, *arguments):
    with pytest.raises(InputError) as error:
        call(*arguments)
    return CODE.findall(str(error.value))


def apply(cure, **names):
    names = {"pd": pd, "tutor": tutor} | {name: value.copy() for name, value in names.items()}
    if " = " not in cure:
        return eval(cure, names)
    exec(cure, names)
    return names["table"]


def distance(name):
    return lambda table: tutor.distances(table, name)


@pytest.mark.parametrize(
    ("table", "call", "offered"),
    [
        (table_with(y=[1, NAN, 3, 7]), tutor.normalize, 2),
        (table_with(y=pd.array([1, None, 2, 2], "Int64")), tutor.normalize, 1),
        (table_with(y=[True, None, False, True]), tutor.normalize, 1),
        (table_with(y=NAN, z=None), tutor.normalize, 1),
        (table_with(y=[1, NAN, NAN, NAN]), tutor.distances, 2),
        (table_with(x=1, y=[1, NAN, 3, 3], kind=list("ppqq")), distance("matching"), 2),
        (table_with(x=1, kind=["p", None, "q", "q"]), distance("matching"), 1),
        (table_with(y=[1, np.inf, 3, 7]), tutor.normalize, 1),
        (table_with(name=list("pqrs")), tutor.normalize, 2),
        (table_with(kind=list("ppqq")), tutor.normalize, 1),
        (table_with(note=[None, "check", None, None]), tutor.normalize, 1),
        (table_with(day=pd.date_range("2020", periods=4)), tutor.normalize, 2),
        (table_with(y=["1.5", "2", " 3", "7"]), tutor.normalize, 1),
        (table_with(y=2), tutor.normalize, 1),
        (table_with().set_axis(list("aabc")), tutor.normalize, 1),
        (table_with(y=X).set_axis(["x", "x"], axis=1), tutor.normalize, 1),
        (pd.DataFrame({"grade": list("abcdefgh")}), distance("gdm2"), 1),
        (pd.DataFrame({"p": [0, 1, 1], "q": [1, 2, 2]}), distance("jaccard"), 1),
    ],
)
def test_each_cure_lets_the_call_through(table, call, offered):
    found = cures(call, table)
    assert len(found) == offered
    for cure in found:
        call(apply(cure, table=table))


def test_recoding_leaves_the_other_columns_alone():
    table = pd.DataFrame({"p": [0, 1, 1], "q": [1, 2, 1]})
    (cure,) = cures(distance("jaccard"), table)
    assert apply(cure, table=table).astype(int).to_dict("list") == {"p": [0, 1, 1], "q": [0, 1, 0]}


def test_a_stray_word_becomes_a_gap_and_the_numbers_stay():
    table = tutor.read_table(b"u;x\na;1,5\nb;<0,5\nc;2,5\nd;\ne;7")
    (cure,) = cures(tutor.normalize, table)
    np.testing.assert_array_equal(apply(cure, table=table)["x"], [1.5, NAN, 2.5, NAN, 7])


@pytest.mark.parametrize("cells", [["1,5", "1.200,5"], ["1.5 %", "1200.5 %"], ["1,5", "1 200,5"]])
def test_numbers_that_pandas_cannot_convert_are_sent_to_the_reader(cells):
    table = pd.DataFrame({"x": cells}, ["a", "b"])
    with pytest.raises(InputError, match=r"Open the file with tutor\.read_table"):
        tutor.normalize(table)
    assert tutor.read_table(table.to_csv().encode())["x"].tolist() == [1.5, 1200.5]


def test_an_empty_year_is_named_as_the_cause():
    table = tutor.read_table(OFFICE / "empty_year.csv").drop(columns="Country Code")
    with pytest.raises(InputError, match="no values at all in '2020'"):
        tutor.normalize(table)
    (cure,) = cures(tutor.normalize, table)
    assert tutor.normalize(apply(cure, table=table)).shape == (7, 4)


def test_cures_that_are_another_call():
    matrix = tutor.distances(table_with()).to_frame()
    (cure,) = cures(tutor.distances, matrix)
    assert apply(cure, table=matrix).to_frame().equals(matrix)
    lumpy = table_with(y=[1, 1, 1, 9])
    drop, standardise = cures(tutor.normalize, lumpy, "n2")
    assert tutor.normalize(apply(drop, table=lumpy), "n2").shape == (4, 1)
    assert apply(standardise, table=lumpy)["y"].tolist() == [-0.5, -0.5, -0.5, 1.5]
    spans = pd.DataFrame({"t": pd.arrays.IntervalArray.from_arrays([0, 1], [2, 5])})
    drop, hausdorff = cures(tutor.distances, spans)
    assert apply(hausdorff, table=spans).condensed().tolist() == [3]
    assert tutor.distances(apply(drop, table=spans.assign(x=[1, 5]))).condensed().tolist() == [4]


@pytest.mark.parametrize("units", ["pqrs", "aabc", "abcde"])
def test_labels_of_other_units(units):
    table, labels = table_with(), pd.Series([1, 1, 2, 2, 2][: len(units)], list(units))
    (cure,) = cures(tutor.vko, table, labels)
    cured = apply(cure, table=table, labels=labels)
    assert tutor.vko(table, cured) == tutor.vko(table, [1, 1, 2, 2])


@pytest.mark.parametrize("method", ["n1", "n2", "n3", "n4", "n5"])
def test_negative_values_pass_the_normalisations_that_are_offered(method):
    table = table_with(y=[-1, 2, 3, 7])
    with pytest.raises(InputError, match="n1 to n5"):
        tutor.normalize(table, "n8")
    assert tutor.normalize(table, method).shape == (4, 2)


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        (b"u;x\na;1.250\nb;980", {}),
        (b"1,5\n7,5", {}),
        (b"u;1;2;3\na;5;4;4\nb;2;2;1", {}),
        (b"u;x\na;1.5\nb;2", {"decimal": ","}),
        (b"Ana,blue,dark", {}),
        (b"x\n1\n5", {"names": 1}),
    ],
)
def test_each_argument_that_the_reader_offers_opens_the_file(content, arguments):
    with pytest.raises(InputError) as error:
        tutor.read_table(content, **arguments)
    offered = re.findall(r"(\w+)=('.'|\w+)", re.split("[Pp]ass ", str(error.value), maxsplit=1)[1])
    assert offered
    for name, value in offered:
        assert len(tutor.read_table(content, **arguments | {name: eval(value)}))


@pytest.mark.parametrize(
    ("broken", "cure", "mended"),
    [
        (b"u,x,y\na,1,2\nb,3,5,4\nc,5,6", "quotation marks", b'u,x,y\na,1,2\nb,"3,5",4\nc,5,6'),
        (b"u x y\na 1 2\nb 3\nc 5 6", "write NA", b"u x y\na 1 2\nb 3 NA\nc 5 6"),
        (b'u,x,y\na,1,2\n"b,2,1\nc,3,9', "Remove the mark", b"u,x,y\na,1,2\nb,2,1\nc,3,9"),
    ],
)
def test_each_correction_that_the_reader_asks_for_opens_the_file(broken, cure, mended):
    with pytest.raises(InputError, match=cure):
        tutor.read_table(broken)
    assert tutor.read_table(mended).shape == (3, 2)
