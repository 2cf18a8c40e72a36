"""Reading and marking the files that students hand in."""

import json
import os
import re
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.exercises.filled_in import (
    ESSAY,
    filled_notebook,
    mistaken_answer,
    output_with,
    right_answer,
    save,
    write_class,
)
from tests.teaching.desk import FULL, read_csv
from tutor import InputError
from tutor.exercises.course import HOMEWORK
from tutor.exercises.questions.mistakes import POPULATION_SD
from tutor.exercises.records import MIME_TYPE, Record
from tutor.teaching.grading import submissions
from tutor.teaching.grading.run import grade

EARLIER = datetime.now(UTC) - timedelta(days=1)
LATER = datetime.now(UTC) + timedelta(days=1)


def by_file(rows):
    return {row["file"]: row for row in rows.values()}


def cell(notebook, name):
    return next(each for each in notebook["cells"] if each["id"] == name)


@pytest.mark.parametrize("week", HOMEWORK)
def test_right_answers_earn_all_but_the_written_points(desk, week):
    desk.hand_in("a.ipynb", "1", week=week)
    row = by_file(desk.grade())["a.ipynb"]
    assert int(row["total"]) == int(row["out of"]) - 3
    assert (row["flags"], row["to mark"]) == ("", f"Q{len(HOMEWORK[week].builders)}")


def test_a_submission_in_format_1_saved_by_jupyterlab(desk):
    (row,) = desk.grade(Path(__file__).parents[1] / "exercises/format_1.ipynb").values()
    assert [row[f"Q{n}"] for n in range(1, 7)] == ["3", "3", "2", "1", "0", ""]
    assert (row["total"], row["flags"]) == ("9", "")


def test_each_answer_is_marked_against_the_edition_that_it_answers(desk):
    week, records = HOMEWORK["week2"], []
    for number in week.numbers:
        edition = 1 + number % 2
        answer = right_answer(week.question(number, "1", edition))
        records.append(Record("week2", "1", number, answer, edition=edition))
    save({"cells": [{"outputs": [output_with(*records)]}]}, desk.inbox / "a.ipynb")
    assert week.key("1", edition=1) != week.key("1", edition=2)
    assert desk.grade()["1"]["total"] == "13"


def test_the_report_and_the_feedback_name_the_mistake(desk):
    for student in "123":
        slip = mistaken_answer(HOMEWORK["week1"].question(4, student), POPULATION_SD)
        desk.hand_in(f"{student}.ipynb", student, {4: slip})
    desk.hand_in("4.ipynb", "4")
    desk.grade()
    report = (desk.out / "report.html").read_text("utf-8")
    assert re.search(
        r"Standardise by hand.{0,200}25%.{0,80}n in place of n − 1 \(3 students\)", report, re.S
    )
    assert report.count(ESSAY) == 4
    assert POPULATION_SD.advice in (desk.out / "feedback" / "student-1.html").read_text("utf-8")


def test_cells_may_be_duplicated_deleted_reordered_or_stripped(desk):
    notebook = filled_notebook(1, "1")
    cells = [{"outputs": each["outputs"]} for each in notebook["cells"][2:] if "outputs" in each]
    save({"cells": cells[::-1] + cells}, desk.inbox / "a.ipynb")
    row = by_file(desk.grade())["a.ipynb"]
    assert (row["total"], row["flags"]) == (FULL, "")


def test_the_latest_answer_counts_but_a_blank_erases_nothing(desk):
    notebook = filled_notebook(1, "1")
    later = [Record("week1", "1", 1, [0, 0, 0], LATER), Record("week1", "1", 2, None, LATER)]
    notebook["cells"].insert(0, {"outputs": [output_with(*later)]})
    save(notebook, desk.inbox / "a.ipynb")
    row = by_file(desk.grade())["a.ipynb"]
    assert (row["Q1"], row["Q2"]) == ("0", "3")


def test_no_code_is_run_and_no_score_is_trusted(desk, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    (desk.inbox / "trap.py").write_text(trap, "utf-8")
    notebook = filled_notebook(1, "1", {1: [0, 0, 0]})
    cell(notebook, "answer-1")["source"] = trap
    cell(notebook, "answer-1")["outputs"][0]["data"][MIME_TYPE]["records"][0]["points"] = 3
    path = save(notebook, desk.inbox / "a.ipynb")
    assert by_file(desk.grade())["a.ipynb"]["Q1"] == "0"
    save({"cells": [{"outputs": [output_with(Record(str(desk.inbox / "trap.py"), "1", 0))]}]}, path)
    with pytest.raises(InputError, match="--assignment"):
        grade(desk.inbox, tmp_path / "new")
    assert not (tmp_path / "ran").exists()


def test_answers_copied_from_another_id_do_not_fit(desk):
    text = json.dumps(filled_notebook(1, "71230001")).replace("71230001", "71230002")
    (desk.inbox / "a.ipynb").write_text(text, "utf-8")
    assert int(by_file(desk.grade())["a.ipynb"]["total"]) < 4


def test_every_bad_file_is_flagged_and_none_is_a_zero(desk, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 100_000)
    good = desk.hand_in("good.ipynb", "1").read_bytes()
    desk.hand_in("other week.ipynb", "2", week=2)
    desk.hand_in("blank.ipynb", "3", dict.fromkeys(range(1, 7)))
    cleared = filled_notebook(1, "4")
    save(
        {"cells": [each | {"outputs": []} for each in cleared["cells"]]},
        desk.inbox / "cleared.ipynb",
    )
    save(
        {"cells": [{"outputs": [output_with(Record("week1", "", 0))]}]}, desk.inbox / "no id.ipynb"
    )
    contents = {
        "cut.ipynb": good[:900],
        "empty.ipynb": b"",
        "list.ipynb": b"[1]",
        "deep.ipynb": b"[" * 90_000,
        "scan.pdf": b"%PDF\xff\x00",
        "huge.ipynb": good + b" " * 100_000,
        "broken.zip": b"PK",
        "future.ipynb": re.sub(rb'"format": \d+', b'"format": 99', good),
        "edited.ipynb": good.replace(b'"time"', b'"when"'),
    }
    for name, content in contents.items():
        (desk.inbox / name).write_bytes(content)
    rows = by_file(desk.grade())
    assert rows.pop("good.ipynb")["total"] == FULL
    assert {row["total"] for row in rows.values()} == {""}
    flags = {
        "other week.ipynb": "Wrong assignment: week2",
        "blank.ipynb": "No question is answered",
        "cleared.ipynb": "outputs cleared",
        "no id.ipynb": "No student ID",
        "huge.ipynb": "Larger than",
        "broken.zip": "Damaged",
        "future.ipynb": "later release",
        "edited.ipynb": "damaged record",
    }
    assert len(rows) == 13
    for name, row in rows.items():
        assert flags.get(name, "Not a notebook") in row["flags"]


def test_one_cleared_output_is_flagged(desk):
    notebook = filled_notebook(1, "1")
    cell(notebook, "answer-2")["outputs"] = []
    save(notebook, desk.inbox / "a.ipynb")
    row = by_file(desk.grade())["a.ipynb"]
    assert row["total"] == "10"
    assert "No record of Q2" in row["flags"]


def test_a_changed_id_is_flagged(desk):
    notebook = filled_notebook(1, "1")
    cell(notebook, "student")["outputs"] = [output_with(Record("week1", "2", 0, None, LATER))]
    save(notebook, desk.inbox / "a.ipynb")
    row = by_file(desk.grade())["a.ipynb"]
    assert (row["student"], row["total"]) == ("2", "")
    assert "work under '1' is not counted" in row["flags"]


def test_a_learning_platforms_zip(desk, tmp_path):
    first, second, third = (path.read_bytes() for path in write_class(desk.inbox, 3))
    with zipfile.ZipFile(tmp_path / "inner.zip", "w") as inner:
        inner.writestr("week1.ipynb", third)
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.mkdir("Č_1_assignsubmission_file")
        archive.writestr("Č_1_assignsubmission_file/week1.ipynb", first)
        archive.writestr(
            "Č_1_assignsubmission_file/.ipynb_checkpoints/week1-checkpoint.ipynb", first
        )
        archive.writestr("__MACOSX/._week1.ipynb", b"\0")
        archive.writestr("2_LATE_week1.ipynb.txt", b"\xef\xbb\xbf" + second)
        archive.write(tmp_path / "inner.zip", "3/work.zip")
    rows = by_file(desk.grade(tmp_path / "all.zip"))
    assert {file: (row["student"], row["flags"]) for file, row in rows.items()} == {
        "Č_1_assignsubmission_file/week1.ipynb": ("71230001", ""),
        "2_LATE_week1.ipynb.txt": ("71230002", ""),
        "3/work.zip/week1.ipynb": ("71230003", ""),
    }


def test_semicolons_for_a_european_spreadsheet(desk, command):
    desk.hand_in("a.ipynb", "1")
    for _ in range(2):
        command("grade", desk.inbox, "--out", desk.out, "--decimal", ",")
    assert read_csv(desk.out / "grades.csv", ";")[0]["total"] == FULL


def test_nobodys_files_are_replaced(desk, command):
    desk.hand_in("a.ipynb", "1")
    with pytest.raises(InputError, match="submissions itself"):
        command("grade", desk.inbox, "--out", desk.inbox)
    for _ in range(2):
        assert "of 1 student;" in command("grade", desk.inbox, "--out", desk.inbox / "graded")
    with pytest.raises(InputError, match="grades for week1"):
        command("grade", desk.inbox, "--out", desk.inbox / "graded", "--assignment", "week2")
    desk.out.mkdir()
    (desk.out / "report.html").write_text("mine", "utf-8")
    with pytest.raises(InputError, match="choose another --out"):
        desk.grade()
    assert (desk.out / "report.html").read_text("utf-8") == "mine"


def test_a_missing_empty_or_damaged_source(desk, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    cures = {
        tmp_path / "none": "Cannot find",
        desk.inbox: "Found 0 files",
        tmp_path / "cut.zip": "download",
    }
    for source, cure in cures.items():
        with pytest.raises(InputError, match=cure):
            desk.grade(source=source)


def test_a_students_zip_of_three_weeks_and_a_repository(desk):
    with zipfile.ZipFile(desk.inbox / "work.zip", "w") as archive:
        for week in (1, 2, 3):
            archive.writestr(f"week{week}.ipynb", json.dumps(filled_notebook(week, "1")))
        for folder in (".git", ".venv/lib", "course/venv"):
            archive.writestr(f"{folder}/old.ipynb", json.dumps(filled_notebook(1, "2")))
        archive.writestr("lesson.ipynb", '{"cells": []}')
        archive.writestr("data.csv", "a,b")
    (row,) = desk.grade(assignment="week1").values()
    assert (row["student"], row["total"], row["flags"]) == ("1", FULL, "")
    assert "13 of 16" in desk.page(1)
    assert "Not graded" not in desk.page(1)


def test_as_many_files_for_one_week_as_for_another_is_no_guess(desk):
    desk.hand_in("a.ipynb", "1", week=1)
    desk.hand_in("b.ipynb", "1", week=2)
    with pytest.raises(InputError, match="--assignment week"):
        desk.grade()


def test_a_page_has_none_of_the_lecturers_notes(desk):
    notebook = filled_notebook(1, "71230001")
    notebook["cells"].append(
        {"outputs": [output_with(Record("week1", "71230002", 0, None, EARLIER))]}
    )
    save(notebook, desk.inbox / "from 71230002.ipynb")
    assert "71230002" in desk.grade()["71230001"]["flags"]
    assert "71230002" not in desk.page("71230001")


def test_students_text_stays_text(desk):
    markup = "<script>alert(1)</script>"
    desk.hand_in("=1+1.ipynb", "=1+1", {1: [markup] * 3, 6: markup})
    desk.hand_in("b.ipynb", f"../{markup}", {6: "=HYPERLINK(1)\x07\uffff"})
    for _ in range(2):
        row = desk.grade()["=1+1"]
    assert (row["student"], row["file"], row["flags"]) == ("'=1+1", "'=1+1.ipynb", "")
    pages = list(desk.out.rglob("*.html"))
    assert len(pages) == 3
    for page in pages:
        assert "<script>" not in page.read_text("utf-8")
        assert "&lt;script&gt;" in page.read_text("utf-8")
    window = desk.open()
    assert window.cell(f"/{markup}", "answer 6").value == "=HYPERLINK(1)"
    assert "f" not in {c.data_type for sheet in window.book for row in sheet for c in row}


def test_output_that_is_piped_in_an_old_encoding(desk):
    desk.hand_in("a.ipynb", "1")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for words in ("start Łódź --no-lab", "handout 1 --out Łódź", "grade in --out Łódź/graded"):
        call = [sys.executable, "-m", "tutor", *words.split()]
        assert "Łódź" in subprocess.check_output(call, cwd=desk.folder, env=environment).decode()
