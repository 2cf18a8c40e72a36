import csv
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.exercises.filled_in import (
    ESSAY,
    filled_notebook,
    mistaken_answer,
    output_with,
    save,
    write_class,
)
from tutor import InputError
from tutor.exercises.course import HOMEWORK
from tutor.exercises.questions.common import POPULATION_SD
from tutor.exercises.records import MIME_TYPE, Record
from tutor.teaching.grading import submissions
from tutor.teaching.grading.spreadsheet import read_class_list

# All of week 1 but its written answer.
FULL = "13"
LATER = datetime.now(UTC) + timedelta(days=1)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def read_rows(out, delimiter=","):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter=delimiter)}


@pytest.fixture
def grade(command, inbox, out):
    def run(*options, source=inbox):
        command("grade", source, "--out", out, *options)
        return read_rows(out)

    return run


def hand_in(inbox, name, student, answers=None, week=1):
    return save(filled_notebook(week, student, answers), inbox / name)


def cell(notebook, name):
    return next(each for each in notebook["cells"] if each["id"] == name)


def enter(out, file, delimiter=",", encoding="utf-8", **entries):
    """Edit grades.csv as a spreadsheet does, which also rewrites IDs and times."""
    rows = read_rows(out)
    rows[file] |= entries
    with (out / "grades.csv").open("w", encoding=encoding, newline="") as sheet:
        writer = csv.DictWriter(sheet, list(rows[file]), delimiter=delimiter)
        writer.writeheader()
        for row in reversed(rows.values()):
            writer.writerow(
                row | {"student": row["student"].lstrip("'0"), "last answer (UTC)": "1.1."}
            )


@pytest.mark.parametrize("week", HOMEWORK)
def test_right_answers_earn_all_but_the_written_points(week, inbox, grade):
    hand_in(inbox, "a.ipynb", "1", week=week)
    row = grade()["a.ipynb"]
    assert int(row["total"]) == int(row["out of"]) - 3
    assert (row["flags"], row["to mark"]) == ("", f"Q{len(HOMEWORK[week].builders)}")


def test_a_submission_in_format_1_saved_by_jupyterlab(grade):
    row = grade(source=Path(__file__).parents[1] / "exercises/format_1.ipynb")["format_1.ipynb"]
    assert [row[f"Q{n}"] for n in range(1, 7)] == ["3", "3", "2", "1", "0", ""]
    assert (row["total"], row["flags"]) == ("9", "")


def test_the_report_and_the_feedback_name_the_mistake(inbox, out, grade):
    for student in "123":
        slip = mistaken_answer(HOMEWORK["week1"].question(4, student), POPULATION_SD)
        hand_in(inbox, f"{student}.ipynb", student, {4: slip})
    hand_in(inbox, "4.ipynb", "4")
    grade()
    report = (out / "report.html").read_text("utf-8")
    assert re.search(
        r"Standardise by hand.{0,200}25%.{0,80}n in place of n − 1 \(3 students\)", report
    )
    assert report.count(ESSAY) == 4
    assert POPULATION_SD.advice in (out / "feedback" / "student-1.html").read_text("utf-8")


def test_cells_may_be_duplicated_deleted_reordered_or_stripped(inbox, grade):
    notebook = filled_notebook(1, "1")
    cells = [{"outputs": each["outputs"]} for each in notebook["cells"][2:] if "outputs" in each]
    save({"cells": cells[::-1] + cells}, inbox / "a.ipynb")
    row = grade()["a.ipynb"]
    assert (row["total"], row["flags"]) == (FULL, "")


def test_the_latest_answer_counts_but_a_blank_erases_nothing(inbox, grade):
    notebook = filled_notebook(1, "1")
    later = [Record("week1", "1", 1, [0, 0, 0], LATER), Record("week1", "1", 2, None, LATER)]
    notebook["cells"].insert(0, {"outputs": [output_with(*later)]})
    save(notebook, inbox / "a.ipynb")
    row = grade()["a.ipynb"]
    assert (row["Q1"], row["Q2"]) == ("0", "3")


def test_no_code_is_run_and_no_score_is_trusted(inbox, grade, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    (inbox / "trap.py").write_text(trap, "utf-8")
    notebook = filled_notebook(1, "1", {1: [0, 0, 0]})
    cell(notebook, "answer-1")["source"] = trap
    cell(notebook, "answer-1")["outputs"][0]["data"][MIME_TYPE]["records"][0]["points"] = 3
    path = save(notebook, inbox / "a.ipynb")
    assert grade()["a.ipynb"]["Q1"] == "0"
    save({"cells": [{"outputs": [output_with(Record(str(inbox / "trap.py"), "1", 0))]}]}, path)
    with pytest.raises(InputError, match="--assignment"):
        grade()
    assert not (tmp_path / "ran").exists()


def test_answers_copied_from_another_id_do_not_fit(inbox, grade):
    text = json.dumps(filled_notebook(1, "71230001")).replace("71230001", "71230002")
    (inbox / "a.ipynb").write_text(text, "utf-8")
    assert int(grade()["a.ipynb"]["total"]) < 4


def test_every_bad_file_is_flagged_and_none_is_a_zero(inbox, grade, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 100_000)
    good = hand_in(inbox, "good.ipynb", "1").read_bytes()
    hand_in(inbox, "other week.ipynb", "2", week=2)
    hand_in(inbox, "blank.ipynb", "3", dict.fromkeys(range(1, 7)))
    cleared = filled_notebook(1, "4")
    save({"cells": [each | {"outputs": []} for each in cleared["cells"]]}, inbox / "cleared.ipynb")
    save({"cells": [{"outputs": [output_with(Record("week1", "", 0))]}]}, inbox / "no id.ipynb")
    contents = {
        "cut.ipynb": good[:900],
        "empty.ipynb": b"",
        "list.ipynb": b"[1]",
        "deep.ipynb": b"[" * 90_000,
        "scan.pdf": b"%PDF\xff\x00",
        "huge.ipynb": good + b" " * 100_000,
        "broken.zip": b"PK",
        "future.ipynb": good.replace(b'"format": 1', b'"format": 2'),
        "edited.ipynb": good.replace(b'"time"', b'"when"'),
    }
    for name, content in contents.items():
        (inbox / name).write_bytes(content)
    rows = grade()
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


def test_one_cleared_output_is_flagged(inbox, grade):
    notebook = filled_notebook(1, "1")
    cell(notebook, "answer-2")["outputs"] = []
    save(notebook, inbox / "a.ipynb")
    row = grade()["a.ipynb"]
    assert row["total"] == "10"
    assert "No record of Q2" in row["flags"]


def test_a_changed_id_is_flagged(inbox, grade):
    notebook = filled_notebook(1, "1")
    cell(notebook, "student")["outputs"] = [output_with(Record("week1", "2", 0, None, LATER))]
    save(notebook, inbox / "a.ipynb")
    row = grade()["a.ipynb"]
    assert (row["student"], row["total"]) == ("2", "")
    assert "work under '1' is not counted" in row["flags"]


def test_repeated_ids_strangers_and_absentees(inbox, out, grade, tmp_path):
    for name, student in {"a": "71", "b": "0071", "c": "99", "d": "AB1"}.items():
        hand_in(inbox, f"{name}.ipynb", student)
    (tmp_path / "class.csv").write_text("group;ID\nx;071\nx;ab1\ny;55\n", "utf-8")
    rows = grade("--class-list", tmp_path / "class.csv")
    flags = [row["flags"].partition(":")[0] for row in rows.values()]
    assert flags == ["Repeated ID", "Repeated ID", "ID not on the class list.", ""]
    assert [row["student"].lstrip("'") for row in rows.values()] == ["071", "071", "99", "ab1"]
    assert len(list((out / "feedback").iterdir())) == 4
    assert "in no file</h2><p>55</p>" in (out / "report.html").read_text("utf-8")


def test_a_learning_platforms_zip(inbox, grade, tmp_path):
    first, second, third = (path.read_bytes() for path in write_class(inbox, 3))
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
    rows = grade(source=tmp_path / "all.zip")
    assert {file: (row["student"], row["flags"]) for file, row in rows.items()} == {
        "Č_1_assignsubmission_file/week1.ipynb": ("71230001", ""),
        "2_LATE_week1.ipynb.txt": ("71230002", ""),
        "3/work.zip/week1.ipynb": ("71230003", ""),
    }


def test_students_text_stays_text(inbox, out, grade):
    markup = "<script>alert(1)</script>"
    hand_in(inbox, "=1+1.ipynb", "=1+1", {1: [markup] * 3, 6: markup})
    hand_in(inbox, "b.ipynb", f"../{markup}")
    assert grade()["'=1+1.ipynb"]["student"] == "'=1+1"
    pages = list(out.rglob("*.html"))
    assert len(pages) == 3
    for page in pages:
        assert "<script>" not in page.read_text("utf-8")
        assert "&lt;script&gt;" in page.read_text("utf-8")


def test_entries_by_hand_outlive_later_runs(inbox, out, grade):
    hand_in(inbox, "a.ipynb", "007")
    hand_in(inbox, "b.ipynb", "008")
    grade()
    enter(out, "a.ipynb", ";", "cp1250", Q6="2,5", Q1="1", comment="Odlično; see me", seen="yes")
    hand_in(inbox, "late.ipynb", "9")
    for _ in range(2):
        rows = grade()
        row = rows["a.ipynb"]
        assert (row["Q1"], row["Q6"], row["total"], row["seen"]) == ("1", "2.5", "13.5", "yes")
        assert (row["student"].lstrip("'"), row["to mark"], row["flags"]) == ("007", "", "")
        assert rows["b.ipynb"]["total"] == rows["late.ipynb"]["total"] == FULL
    feedback = (out / "feedback" / "student-007.html").read_text("utf-8")
    assert "13.5 of 16" in feedback
    assert "; see me" in feedback


def test_entries_follow_a_renamed_file_and_outlive_a_removed_one(inbox, out, grade):
    path = hand_in(inbox, "a.ipynb", "1")
    hand_in(inbox, "b.ipynb", "2")
    grade()
    enter(out, "a.ipynb", Q6="3")
    path = path.rename(inbox / "renamed.ipynb")
    assert grade()["renamed.ipynb"]["total"] == "16"
    path.unlink()
    for _ in range(2):
        row = grade()["renamed.ipynb"]
        assert (row["student"], row["Q6"]) == ("1", "3")
        assert "Not among the submissions" in row["flags"]


def test_a_row_added_by_hand_is_kept(inbox, out, grade):
    hand_in(inbox, "a.ipynb", "1")
    grade()
    with (out / "grades.csv").open("a", encoding="utf-8") as sheet:
        sheet.write("55,12\n")
    for _ in range(2):
        assert [(row["student"], row["total"]) for row in grade().values()] == [
            ("1", FULL),
            ("55", "12"),
        ]


def test_an_impossible_mark_is_kept_and_flagged(inbox, out, grade):
    hand_in(inbox, "a.ipynb", "1")
    grade()
    enter(out, "a.ipynb", Q6="good")
    row = grade()["a.ipynb"]
    assert (row["Q6"], row["flags"]) == ("good", "Q6 should be a number from 0 to 3.")


def test_semicolons_for_a_european_spreadsheet(inbox, out, command):
    hand_in(inbox, "a.ipynb", "1")
    for _ in range(2):
        command("grade", inbox, "--out", out, "--decimal", ",")
    assert read_rows(out, ";")["a.ipynb"]["total"] == FULL


def test_nobodys_files_are_replaced(inbox, out, grade, command):
    hand_in(inbox, "a.ipynb", "1")
    with pytest.raises(InputError, match="submissions itself"):
        command("grade", inbox, "--out", inbox)
    for _ in range(2):
        assert "of 1 file;" in command("grade", inbox, "--out", inbox / "graded")
    with pytest.raises(InputError, match="grades for week1"):
        command("grade", inbox, "--out", inbox / "graded", "--assignment", "week2")
    out.mkdir()
    (out / "report.html").write_text("mine", "utf-8")
    with pytest.raises(InputError, match="choose another --out"):
        grade()
    assert (out / "report.html").read_text("utf-8") == "mine"


def test_a_missing_empty_or_damaged_source(inbox, grade, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    cures = {
        tmp_path / "none": "Cannot find",
        inbox: "Found 0 files",
        tmp_path / "cut.zip": "download",
    }
    for source, cure in cures.items():
        with pytest.raises(InputError, match=cure):
            grade(source=source)


@pytest.mark.parametrize(
    "text", ["071\n55\n", "Student ID\n071\n55", "ID;group\n0 71;x\n5 5;y", "ID,group\n071,\n55,x"]
)
def test_class_lists_as_people_save_them(text, tmp_path):
    (tmp_path / "class.csv").write_text(text, "utf-8")
    assert read_class_list(tmp_path / "class.csv", ["71"]) == {"71": "071", "55": "55"}


@pytest.mark.parametrize("text", ["", "\n", "ID\n12\n"])
def test_a_class_list_without_the_students_is_refused(text, tmp_path):
    (tmp_path / "class.csv").write_text(text, "utf-8")
    with pytest.raises(InputError):
        read_class_list(tmp_path / "class.csv", ["71"])


def test_numbers_in_a_column_of_your_own_stay_numbers(grade, inbox, out):
    hand_in(inbox, "a.ipynb", "1")
    grade()
    enter(out, "a.ipynb", delimiter=";", bonus="1,5", late="-2", room="007")
    for _ in range(2):
        row = grade()["a.ipynb"]
        assert (row["bonus"], row["late"], row["room"]) == ("1.5", "-2", "007")
