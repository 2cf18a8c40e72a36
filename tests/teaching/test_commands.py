"""tutor key, handout and exam."""

import re
from pathlib import Path

import nbformat
import pytest

from tests.exercises.filled_in import filled_notebook, save
from tutor import InputError
from tutor.exercises.course import HOMEWORK, PRACTICE
from tutor.teaching.exam import MOST_SHEETS, different_problems

GUIDE = Path(__file__).parents[2] / "docs" / "homework.md"


def test_key_prints_a_students_answers(command):
    printed = command("key", "week3", "0071")
    for question in HOMEWORK["week3"].questions("71").values():
        assert all(line in printed for line in question.key())
    assert "VKO rises by" in command("key", "3", "71", "--working")


def test_the_guides_own_assignment_from_handout_to_grades(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source = re.search(r"```python\n(# quiz\.py.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1]
    Path("quiz.py").write_text(source, "utf-8")
    command("handout", "quiz.py", "--out", "class")
    save(filled_notebook("quiz.py", "71"), Path("in", "quiz.ipynb"))
    assert "1 of 1 student; 0 to mark by hand; 0 flagged" in command(
        "grade", "in", "--out", "out", "--assignment", "quiz.py"
    )
    assert "71,3,3," in Path("out", "grades.csv").read_text("utf-8")

    monkeypatch.chdir("class")
    cells = [
        cell.source for cell in nbformat.read("quiz.ipynb", 4).cells if cell.cell_type == "code"
    ]
    exec("\n".join(cells).replace('student_id = ""', 'student_id = "71"'), {})
    assert "Questions to finish: 1, 2" in capsys.readouterr().out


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
    problems = different_problems(kind, 40, seed=1)
    assert len({"".join(block.text() for block in each.statement()) for each in problems}) == 40


@pytest.mark.parametrize("sheets", [0, MOST_SHEETS + 1])
def test_the_number_of_sheets_is_bounded(sheets, command, tmp_path):
    with pytest.raises(InputError, match="number of sheets"):
        command("exam", sheets, "--out", tmp_path)


def test_the_guide_states_each_weeks_points_and_a_right_answer(capsys):
    guide = GUIDE.read_text("utf-8")
    for name, week in HOMEWORK.items():
        points = sum(question.points for question in week.questions().values())
        assert re.search(rf"^\| `{name}` .* {points} \|$", guide, re.MULTILINE)
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], {})
    assert "\nRight\n" in capsys.readouterr().out
