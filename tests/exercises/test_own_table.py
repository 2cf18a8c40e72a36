"""Questions about a lecturer's table, against SciPy and scikit-learn, and what is refused."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import tutor
from tests.exercises.filled_in import mistaken_answer, right_answer, usual_mistakes
from tests.exercises.tables import TABLES, soil
from tutor import InputError, datasets
from tutor.exercises import Draw
from tutor.exercises.blocks import Code, Picture
from tutor.exercises.catalogue import ON_A_TABLE, builder_named
from tutor.exercises.course import HOMEWORK
from tutor.exercises.lookup import find_assignment
from tutor.exercises.question import build
from tutor.exercises.questions.showing import dendrogram
from tutor.exercises.sampling import Rows

STUDENTS = range(4)


@pytest.fixture(scope="module", params=TABLES)
def handed_out(request, tmp_path_factory):
    """The assignment, and the folder that students get."""
    folder = tmp_path_factory.mktemp("class")
    tutor.write_table(TABLES[request.param], folder / "mine.xlsx")
    assignment = find_assignment(folder / "mine.xlsx")
    (folder / "mine.csv").write_bytes(assignment.files()["mine.csv"])
    return assignment, folder


def assigned(table, tmp_path):
    tutor.write_table(table, tmp_path / "soil.csv", overwrite=True)
    return find_assignment(tmp_path / "soil.csv")


def loaded(question):
    """What the question's code leaves in a student's notebook."""
    (block,) = (each for each in question.statement() if isinstance(each, Code))
    exec("\n".join(block.lines), names := {"tutor": tutor})
    return names


def ward(z, k):
    return pd.Series(cut_tree(linkage(z, "ward"), k)[:, 0], z.index)


def vko(z, labels):
    return float(((z - z.groupby(labels).transform("mean")) ** 2).sum().sum())


def solve(questions, rng):
    """From the wording alone, with the rows in another order, so that any tie falls otherwise."""
    words = {n: question.statement()[0].text() for n, question in questions.items()}
    table = loaded(questions[1])["table"].sample(frac=1, random_state=rng)
    z = (table - table.mean()) / table.std()
    yield [table.std().idxmax(), table.std().max()]
    variable, unit = re.search(r"value of `(.*)` for (.*) then", words[2]).groups()
    yield [z[variable][unit]]
    unit = re.search(r"nearest to (.*) on the raw", words[3])[1]
    yield [((x.drop(unit) - x.loc[unit]) ** 2).sum(axis=1).idxmin() for x in (table, z)]
    labels = ward(z, k := int(re.search(r"into (\d)", words[4])[1]))
    yield [labels.to_dict(), vko(z, labels)]
    once = KMeans(k, init=z.loc[loaded(questions[5])["start"]], n_init=1, tol=0).fit(z)
    yield [once.inertia_, tutor.kmeans(z, k, seed=int(rng.integers(1, 999))).vko]
    widths = {k: silhouette_score(z, ward(z, k)) for k in (2, 3, 4, 5)}
    yield [max(widths, key=widths.get), max(widths.values())]
    k, unit, variable = re.search(r"into (\d).*cluster of (.*)\? .*`(.*)`", words[7]).groups()
    members = (labels := ward(z, int(k))) == labels[unit]
    yield [members.sum(), table[variable][members].mean()]


def test_another_program_earns_every_point(handed_out, monkeypatch):
    assignment, folder = handed_out
    monkeypatch.chdir(folder)
    for student in STUDENTS:
        questions = assignment.questions(student)
        answers = list(solve(questions, np.random.default_rng(student)))
        assert len(answers) == len(questions) - 1
        for question, answer in zip(questions.values(), answers, strict=False):
            verdict = question.judge(question.capture(answer))
            assert verdict.points == question.points, (question.title, answer, question.key())


def test_the_students_copy_is_the_same_assignment(handed_out):
    assignment, folder = handed_out
    theirs = find_assignment(folder / "mine.csv")
    assert (theirs.identity, theirs.key("7")) == (assignment.identity, assignment.key("7"))


def test_keys_pass_and_named_mistakes_fail(handed_out):
    for name in ON_A_TABLE:
        question = build(builder_named(name, handed_out[0].table), Draw("mistakes", name))
        assert question.judge(right_answer(question)).status in ("right", "written")
        for mistake in usual_mistakes(question):
            slips = [part.mistakes.get(mistake) for part in question.parts.values()]
            verdict = question.judge(mistaken_answer(question, mistake))
            assert verdict.status == "wrong" or any(map(callable, slips)), (name, mistake)


def test_the_paper_questions_follow_from_what_is_printed(handed_out):
    def asked(name, seed):
        return build(builder_named(f"table.{name}", handed_out[0].table), Draw(seed))

    for seed in range(2):
        question = asked("distance_by_hand", seed)
        a, b, mean, sd = question.text[1].to_numpy()
        a, b = (np.round((each - mean) / sd, 2) for each in (a, b))
        assert question.judge(question.capture([a[0], ((a - b) ** 2).sum()])).points == 2

        question = asked("read_dendrogram", seed)
        text, picture = question.statement()
        cut = float(re.search(r"level ([\d.]+)\. ", text.words)[1])
        levels = np.array(re.findall(r" at ([\d.e−]+)(?:;|$)", picture.words))
        levels = np.char.replace(levels, "−", "-").astype(float)
        assert question.parts["k"].key == 1 + (levels > cut).sum()
        assert np.abs(levels - cut).min() > levels.max() / 50
        picture.paint(ax := Figure().add_subplot())
        drawn = [line[:, 0].max() for line in ax.collections[0].get_segments()]
        assert sorted(drawn) == pytest.approx(levels, abs=1e-3)


def test_a_questions_tree_tells_long_names_apart():
    names = [f"University Medical Centre of {town}" for town in ("Celje", "Koper", "Kranj")]
    tree = tutor.agglomerate(tutor.distances(pd.DataFrame([0, 1, 5], names)))
    dendrogram(tree).paint(ax := Figure().add_subplot())
    assert [label.get_text() for label in ax.get_yticklabels()] == [names[2], *names[:2]]


def test_any_name_can_be_drawn(tmp_path):
    table = assigned(TABLES["odd names"].rename(index={"A": r"$\nosuch$"}), tmp_path).table
    for name in ("table.read_dendrogram", "table.read_profiles"):
        for seed in range(2):
            blocks = build(builder_named(name, table), Draw(seed, 1)).statement()
            assert "<i>" not in "".join(block.html() for block in blocks)
            assert isinstance(blocks[-1], Picture)


def test_a_student_keeps_one_sample_and_a_classmate_has_another(tmp_path, monkeypatch):
    assignment = assigned(soil(), tmp_path)
    monkeypatch.chdir(tmp_path)
    samples = [
        {tuple(loaded(assignment.question(n, student))["mine"]) for n in range(1, 8)}
        for student in STUDENTS
    ]
    assert [len(each) for each in samples] == [1] * 4
    assert len(set.union(*samples)) == 4


def test_the_printed_means_do_not_answer_the_question_before(tmp_path):
    assignment = assigned(soil(), tmp_path)
    for student in range(12):
        asked, printed = assignment.question(7, student), assignment.question(8, student).text[1]
        variable = re.search("`(.*)`", asked.text[0])[1]
        unit = re.search(r"cluster of (.*)\? What", asked.text[0])[1]
        groups = re.findall(r"\{(.*?)\}", assignment.question(8, student).working)
        (shown,) = (group.split(", ") for group in groups if unit in group.split(", "))
        assert variable in printed.index
        assert asked.parts["size"].key < len(shown)


@pytest.mark.parametrize(
    ("values", "is_unique"),
    [
        ([0, 1, 2, 10, 23, 47, 90, 170], False),  # 1 may join 0 or 2.
        ([0, 1, 10, 11, 30, 70, 150, 310], True),  # Two separate pairs, far below any cut.
        ([0, 1, 10, 11, 30, 70], False),  # The cut into 5 falls between them.
    ],
)
def test_which_ties_of_wards_method_matter(values, is_unique):
    assert Rows(pd.DataFrame({"x": values}), 3)._ward_is_unique() == is_unique


def test_profiles_that_look_level_are_both_right():
    asked = [HOMEWORK["short"].question(8, student) for student in range(40)]
    close = [q for q in asked if np.ptp(q.working[1]["dni_sneg"].nlargest(2)) < 0.15]
    assert close
    for question in close:
        for cluster in question.working[1]["dni_sneg"].nlargest(2).index:
            assert question.parts["most snow"].judge(cluster).status == "right"


def with_cell(value):
    table = soil().astype(object)
    table.loc["Njiva 5", "humus"] = value
    return table


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (soil(15), "16 complete rows, and it has 15"),
        (soil().assign(lime=[1, 2, 3] + [None] * 37), r"'lime' has the most gaps \(37\)"),
        (soil()[["pH"]].assign(owner="Kos", year=2026), "2 columns of numbers.*are 1"),
        (TABLES["noise"].assign(more=np.arange(30) ** 2), "21 variables"),
        (soil().rename(index={"Njiva 2": "Njiva 1"}), "Several rows are called 'Njiva 1'"),
        (with_cell("2.5 or 3"), "'2.5 or 3' is not a number.*'Njiva 5'.*'humus'"),
        (tutor.distances(soil()).to_frame(), "matrix of distances"),
        (TABLES["scores"].iloc[:, :3] % 2, "ties"),
        (soil(1000).assign(flood=[1] + [0] * 999), "'flood' has one value in 999 of 1000"),
    ],
)
def test_an_unsuitable_table_is_refused_with_the_reason(table, reason, tmp_path):
    with pytest.raises(InputError, match=f"'soil.csv' cannot be used.*{reason}"):
        assigned(table, tmp_path)


def test_what_is_left_out_is_named_and_not_handed_out(tmp_path):
    assignment = assigned(with_cell(None).assign(owner="Kos", year=2026), tmp_path)
    notes = " ".join(assignment.table.notes)
    assert "Columns left out: 'owner', 'year'." in notes
    assert "missing value: 'Njiva 5'. Each student gets 16 of 39 rows." in notes
    assert not re.search(b"Kos|2026|Njiva 5,", assignment.files()["soil.csv"])


def test_numbered_rows_get_names_in_words(tmp_path):
    assignment = assigned(datasets.penguins().reset_index(drop=True).rename_axis("bird"), tmp_path)
    assert list(assignment.table.frame.index[9:11]) == ["bird 9", "bird 10"]


def test_the_fingerprint_follows_what_decides_a_key(tmp_path):
    first = assigned(soil(), tmp_path)
    resorted = assigned(soil().sort_values("pH").assign(owner="Kos"), tmp_path)
    assert (resorted.identity, resorted.key("7")) == (first.identity, first.key("7"))
    changed = [
        with_cell(9.9),
        soil().iloc[1:],
        soil().rename(columns={"pH": "acidity"}),
        soil().rename(index={"Njiva 40": "Njiva 41"}),
    ]
    assert len({first.identity, *(assigned(each, tmp_path).identity for each in changed)}) == 5


def key_lines(assignment):
    questions = [q for student in ("7", "71230045") for q in assignment.questions(student).values()]
    return [assignment.identity, *(line for question in questions for line in question.key())]


def test_the_numbers_of_a_table_and_of_the_short_homework_never_change(tmp_path):
    """Homework handed out under one release is graded under the next: never update this file."""
    lines = key_lines(assigned(datasets.stations(), tmp_path)) + key_lines(HOMEWORK["short"])
    assert lines == Path(__file__).with_name("keys_of_a_table.txt").read_text("utf-8").splitlines()
