"""tutor exam."""

import re

import pytest

import tutor
from tests.exercises.tables import soil
from tutor import InputError
from tutor.exercises import Draw
from tutor.exercises.catalogue import OF_THE_COURSE
from tutor.exercises.course import PRACTICE
from tutor.exercises.question import build
from tutor.teaching.exam import MOST_SHEETS, different_problems


@pytest.fixture
def exam(command, tmp_path):
    """The pages of the problems, the solutions, and what was printed."""

    def make(sheets, *kinds, seed=1):
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        options = [word for kind in kinds for word in ("--kind", kind)]
        printed = command("exam", sheets, "--out", out, "--seed", seed, *options)
        problems, solutions = (
            (out / f"{name}.html").read_text("utf-8") for name in ("problems", "solutions")
        )
        return (
            re.findall(r'<section class="sheet">.*?</section>', problems, re.S),
            solutions,
            printed,
        )

    return make


def test_an_exam_has_a_page_and_a_solution_for_each_problem(command, tmp_path):
    command("exam", 5, "--out", tmp_path, "--kind", "ward", "--kind", "k-means")
    problems, solutions = (
        (tmp_path / f"{n}.html").read_text("utf-8") for n in ("problems", "solutions")
    )
    assert problems.count('class="sheet"') == solutions.count("<h2>Sheet") == 10
    seed = re.search(r"Seed (\d+)", solutions)[1]
    assert seed not in problems
    assert "VKO rises" in solutions
    assert "VKO rises" not in problems
    command("exam", 5, "--out", tmp_path, "--kind", "ward", "--kind", "k-means", "--seed", seed)
    with pytest.raises(InputError, match="another --out"):
        command("exam", 5, "--out", tmp_path)
    assert (tmp_path / "solutions.html").read_text("utf-8") == solutions


@pytest.mark.parametrize("kind", PRACTICE)
def test_no_two_problems_are_alike(kind):
    problems = different_problems(PRACTICE[kind], 40, 1)
    assert len({"".join(block.text() for block in each.statement()) for each in problems}) == 40


@pytest.mark.parametrize("sheets", [0, MOST_SHEETS + 1])
def test_the_number_of_sheets_is_bounded(sheets, command, tmp_path):
    with pytest.raises(InputError, match="number of sheets"):
        command("exam", sheets, "--out", tmp_path)


def test_everyone_gets_the_same_method(exam):
    pages, _, printed = exam(120, "linkage")
    (method,) = {re.search(r"by (\w+) linkage", page)[1] for page in pages}
    assert f"{method.capitalize()} linkage by hand" in printed


def test_one_more_sheet_leaves_the_others(exam):
    kinds = ["linkage", "ward", "ward", "linkage.tie", "ward.lowest_vko"]
    fewer, more = (exam(sheets, *kinds)[0] for sheets in (30, 31))
    assert (more[:-5], len(fewer)) == (fewer, 150)
    assert exam(30, *kinds, seed=2)[0] != fewer


def test_a_kind_given_twice_is_two_problems(exam):
    first, second = (page.partition("</h2>")[2] for page in exam(1, "ward", "ward")[0])
    assert first != second


def test_every_paper_question_goes_on_a_sheet_with_its_points(exam):
    examples = {name: build(builder, Draw()) for name, builder in OF_THE_COURSE.items()}
    on_paper = [each for each in examples.values() if each.is_for_paper]
    pages, solutions, printed = exam(1, *examples)
    text = re.sub(r"<[^>]*>", " ", "".join(pages))
    points = re.findall(r'class="points">(\d+) point', "".join(pages))
    assert list(map(int, points)) == [each.points for each in on_paper]
    assert f"worth {sum(map(int, points))} points" in text
    assert solutions.count("<h2>Sheet 1,") == len(on_paper)
    assert printed.count("needs a computer") == len(examples) - len(on_paper)
    assert not re.findall(r".{30}(?:tutor\.|datasets\.|Python|\bcell\b|[Cc]heck that)", text)


def test_a_choice_is_keyed_by_its_letter(exam):
    (page,), solutions, _ = exam(1, "kmeans.many_starts")
    assert re.search(r'class="text">(\([a-d]\) [^<]*)', solutions)[1] in page


def test_a_table_gives_its_paper_questions(exam, tmp_path):
    tutor.write_table(soil(), path := tmp_path / "soil.xlsx")
    pages, solutions, _ = exam(2, path)
    assert (len(pages), pages[1].count("<img")) == (6, 2)
    assert "humus" in pages[2]
    assert "Gives each cluster a name" in solutions
    assert exam(1, path)[0] == pages[:3]


@pytest.mark.parametrize(
    ("kind", "cure"),
    [
        ("wart", "Did you mean 'ward'"),
        ("ward.byhand", "Did you mean 'ward.by_hand'"),
        ("stations.ward_cut", "needs a computer"),
        ("table.read_dendrogram", r"\.toml"),
        ("soil.xlsx", "Cannot find"),
    ],
)
def test_a_kind_that_cannot_be_set_names_the_cure(kind, cure, exam):
    with pytest.raises(InputError, match=cure):
        exam(1, kind)
