"""A spreadsheet, a .toml file or a .py file, from the handout to the grades."""

import re
from pathlib import Path

import nbformat
import pytest

import tutor
from tests.exercises.filled_in import filled_notebook, save
from tests.exercises.tables import soil
from tests.teaching.desk import Window, read_csv
from tutor import InputError
from tutor.exercises import worksheet
from tutor.exercises.catalogue import OF_THE_COURSE, ON_A_TABLE
from tutor.exercises.lookup import find_assignment

GUIDE = (Path(__file__).parents[2] / "docs" / "assignments.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _her_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    worksheet._STORES.clear()
    tutor.write_table(soil().assign(owner="Kos"), "soil.xlsx")


def written(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def from_guide(name):
    return written(name, re.search(rf"```\w+\n(# {name}.*?)```", GUIDE, re.DOTALL)[1])


def run_handout(name, monkeypatch, folder="class"):
    with monkeypatch.context() as student:
        student.chdir(folder)
        cells = nbformat.read(f"{name}.ipynb", 4).cells
        source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        exec(source.replace('student_id = ""', 'student_id = "71"'), {})


def hand_in(source, *students):
    for student in students:
        save(filled_notebook(source, student), Path("in", f"{student}.ipynb"))


def correct_a_cell():
    tutor.write_table(soil().replace({soil().iloc[0, 0]: 4.4}), "soil.xlsx", overwrite=True)


def totals(folder="graded"):
    return {row["student"]: row["total"] for row in read_csv(Path(folder, "grades.csv"))}


@pytest.mark.parametrize(
    ("source", "files", "points"),
    [
        ("soil.xlsx", {"soil.ipynb", "soil.csv"}, 16),
        ("valley.toml", {"valley.ipynb", "valley.toml", "valley.csv"}, 9),
    ],
)
def test_from_handout_to_grades(source, files, points, command, monkeypatch, capsys):
    from_guide("valley.toml")
    assert "Variables: 'pH', 'humus', 'clay'" in command("handout", source, "--out", "class")
    assert {path.name for path in Path("class").iterdir()} == files
    assert not any(b"Kos" in path.read_bytes() for path in Path("class").iterdir())
    run_handout(Path(source).stem, monkeypatch)
    seen = capsys.readouterr().out
    assert re.search(r"mine = \[.*?\]", command("key", source, "71"), re.DOTALL)[0] in seen

    hand_in(source, "71")
    command("grade", "in", "--assignment", source, "--out", "graded")
    last = len(find_assignment(source).builders)
    Window(Path("graded", "marks.xlsx")).type("71", **{f"Q{last}": 3})
    command("grade", "--out", "graded")
    assert totals() == {"71": str(points)}
    assert "worth 16 points" in GUIDE


def test_a_changed_table_stops_the_grading_and_the_cure_works(command):
    command("handout", "soil.xlsx", "--out", "class")
    hand_in("soil.xlsx", "71")
    correct_a_cell()
    with pytest.raises(InputError, match=r"'soil.xlsx' has changed.*class/soil\.csv"):
        command("grade", "in", "--assignment", "soil.xlsx", "--out", "graded")
    assert not Path("graded").exists()
    command("grade", "in", "--assignment", "class/soil.csv", "--out", "graded")
    assert totals() == {"71": "13"}


def test_a_change_between_two_runs_leaves_the_grades_alone(command):
    hand_in("soil.xlsx", "71")
    command("grade", "in", "--assignment", "soil.xlsx", "--out", "graded")
    correct_a_cell()
    with pytest.raises(InputError, match="has changed"):
        command("grade", "--out", "graded")
    Path("soil.xlsx").unlink()
    with pytest.raises(InputError, match=r"no longer there.*--assignment"):
        command("grade", "--out", "graded")
    assert totals() == {"71": "13"}


def test_two_versions_in_one_class_are_kept_apart(command):
    command("handout", "soil.xlsx", "--out", "class")
    hand_in("soil.xlsx", "71")
    correct_a_cell()
    hand_in("soil.xlsx", "72")
    for source, student in [("class/soil.csv", "71"), ("soil.xlsx", "72")]:
        command("grade", "in", "--assignment", source, "--out", student)
        assert [who for who, total in totals(student).items() if total] == [student]
        assert "another version" in Path(student, "report.html").read_text("utf-8")


def test_a_renamed_table_is_told_from_a_changed_one(command):
    hand_in("soil.xlsx", "71")
    Path("soil.xlsx").rename("soil final.xlsx")
    with pytest.raises(InputError, match=r"name it soil\.xlsx"):
        command("grade", "in", "--assignment", "soil final.xlsx", "--out", "graded")
    with pytest.raises(InputError, match=r"This is 'soil'.*--assignment"):
        command("grade", "in", "--out", "graded")


def test_a_student_is_told_of_a_changed_or_missing_copy(command, monkeypatch):
    command("handout", "soil.xlsx", "--out", "class")
    tutor.write_table(soil().round(), "class/soil.csv", overwrite=True)
    with pytest.raises(InputError, match=r"Download .* again"):
        run_handout("soil", monkeypatch)
    Path("class/soil.csv").unlink()
    with pytest.raises(InputError, match="put it in the folder"):
        run_handout("soil", monkeypatch)


def test_her_own_file_is_never_replaced_by_the_students_copy(command):
    tutor.write_table(soil().assign(owner="Kos"), "soil.csv")
    for arguments in [("handout", "--out", "."), ("quiz", "--out", "soil.xml", "--variants", 1)]:
        with pytest.raises(InputError, match="--out"):
            command(*arguments, "soil.csv")
    assert b"Kos" in Path("soil.csv").read_bytes()


def test_a_quiz_comes_with_the_table(command):
    printed = command("quiz", "soil.xlsx", "--variants", 2, "--out", "quiz/soil.xml")
    assert "Students need it" in printed
    assert Path("quiz/soil.xml").read_text("utf-8").count("<name>") == 16
    assert tutor.read_table("quiz/soil.csv").equals(soil())


def test_every_listed_question_can_be_chosen(command):
    names = re.findall(r"^(\w+\.\w+) ", command("questions"), re.MULTILINE)
    assert sorted(names) == sorted([*OF_THE_COURSE, *ON_A_TABLE])
    source = written("all.toml", f'table = "soil.xlsx"\nquestions = {names}')
    assert command("key", source, "7").count("\nQuestion ") == len(names)
    assert "VKO rises" in command("questions", "ward.by_hand")


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        ('title = "A"\nquestions = [\n"ward.by_hand",\n"ward.by_hnd",\n]', 4, "'ward.by_hand'?"),
        ('# "ward.x"\nquestions = [ # "ward.x"\n"ward.x"]', 3, "tutor questions"),
        ('title = "A"\nquestion = ["ward.by_hand"]', 2, "Did you mean 'questions'"),
        ('Title = "A"', 1, "Write it as title"),
        ('\ntitle = “A”\nquestions = ["ward.by_hand"]', 2, "straight quotes"),
        ('questions = [\n"ward.by_hand"\n"kmeans.assign"]', 3, "commas"),
        ('title = "A"\nquestions = ["ward.by_hand"\n\n', 2, "brackets"),
        ('title = "A"\ntitle = "B"\n', 2, "each setting once"),
        ('table = "C:\\Users\\soil.xlsx"', 1, "write /"),
        ('title = "A"\nquestions = "ward.by_hand"', 2, 'questions = ["'),
        ("questions = []", 1, 'questions = ["'),
        ("title = 3", 1, 'title = "'),
        ('title = "A"\n[questions]\na = 1', 2, 'questions = ["'),
        ('\n\nquestions = ["table.ward_cut"]', 3, "table = "),
        ('columns = ["pH"]', 1, "needs a table"),
        ('title = "A"\ntable = "soyl.xlsx"', 2, "soil.xlsx"),
        ('table = "soil.xlsx"\nsheet = "Second"', 2, "Second"),
        ('table = "soil.xlsx"\ncolumns = [\n"pH",\n"hummus"]', 4, "'humus'"),
        ('table = "soil.xlsx"\ncolumns = ["pH", "owner"]', 2, "'owner' does not hold numbers"),
    ],
)
def test_a_slip_in_toml_names_its_line(text, line, cure):
    with pytest.raises(InputError, match=rf"(?s)^mine.toml, line {line}: .*{re.escape(cure)}"):
        find_assignment(written("mine.toml", text))


def test_toml_as_notepad_saves_it():
    text = 'questions = ["ward.by_hand"]\r\ntitle = "Črna prst"\r\n'
    Path("mine.toml.txt").write_bytes(text.encode("utf-8-sig"))
    assignment = find_assignment("mine.toml.txt")
    assert (assignment.name, assignment.title) == ("mine", "Črna prst")
    Path("mine.toml").write_bytes(text.encode("cp1250"))
    with pytest.raises(InputError, match=r"(?s)line 2.*UTF-8"):
        find_assignment("mine.toml")


PROGRAM = """\
import tutor
from tutor.exercises import Assignment, Number, Question
{}

def mean(draw):
    {}

assignment = Assignment("mine", "Mine", [mean])
"""
SOUND = 'return Question("Mean", "What is it?", Number(2))'


@pytest.mark.parametrize(
    ("top", "body", "line", "cure"),
    [
        ("x = (1 +* 2)", SOUND, 3, "Python cannot read"),
        ("import nosuch", SOUND, 3, "nosuch"),
        ('tutor.read_table("soyl.xlsx")', SOUND, 3, "soil.xlsx"),
        ("", "return drw.integer(1, 2)", 6, "NameError"),
        ("", "draw.sample([1], 2)", 6, "Error"),
        ("", "pass", 5, "return Question"),
        ("", 'return Question("Mean", "What?", 2)', 5, "Number(2.5)"),
        ("", 'return Question("Mean", "What?", Number("two"))', 5, "One number"),
        ("", 'return Question("Mean", ["What?", 2], Number(2))', 5, "Error"),
    ],
)
def test_a_slip_in_python_names_its_line(top, body, line, cure, command):
    source = written("mine.py", PROGRAM.format(top, body))
    with pytest.raises(InputError, match=rf"(?s)^mine.py, line {line}: .*{re.escape(cure)}"):
        command("handout", source, "--out", "class")


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ('table = tutor.read_table("data/" + "soil.csv")', SOUND),
        ("import pandas as pd", f'pd.read_csv("data/soil.csv"); {SOUND}'),
        (
            "from pathlib import Path",
            f'Path(__file__, "../data/soil.csv").resolve().read_bytes(); {SOUND}',
        ),
        ("", 'return Question("Mean", "Open `data/soil.csv`.", Number(2))'),
    ],
)
def test_a_handout_has_the_data_that_it_reads(top, body, command, monkeypatch, capsys):
    source = written("hers/mine.py", PROGRAM.format(top, body))
    written("hers/data/soil.csv", soil().to_csv())
    written("hers/marks.csv", "private")
    command("handout", source, "--out", "class")
    files = {path.as_posix() for path in Path("class").rglob("*.*")}
    assert files == {"class/mine.ipynb", "class/mine.py", "class/data/soil.csv"}
    run_handout("mine", monkeypatch)
    assert "Questions to finish: 1" in capsys.readouterr().out


@pytest.mark.parametrize("is_absolute", [True, False])
def test_data_that_students_could_not_reach_is_refused(is_absolute, command):
    place = Path("soil.xlsx").resolve().as_posix() if is_absolute else "../soil.xlsx"
    source = written("hers/mine.py", PROGRAM.format(f'tutor.read_table("{place}")', SOUND))
    with pytest.raises(InputError, match="Keep the data beside"):
        command("handout", source, "--out", "class")
    assert not Path("class").exists()


def test_the_guides_program_from_handout_to_grades(command, monkeypatch, capsys):
    command("handout", from_guide("quiz.py"), "--out", "class")
    hand_in("quiz.py", "71")
    command("grade", "in", "--out", "graded", "--assignment", "quiz.py")
    assert totals() == {"71": "3"}
    run_handout("quiz", monkeypatch)
    assert "Questions to finish: 1, 2" in capsys.readouterr().out
    with pytest.raises(InputError, match="--assignment"):
        command("grade", "--out", "graded")
