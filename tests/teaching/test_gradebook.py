"""Marking over several days: late work, typed marks, old copies and interrupted runs."""

import errno
import json
import os
import shutil
import subprocess
import time
from datetime import date
from pathlib import Path

import pytest
from openpyxl.chart import BarChart, Reference

from tests.exercises.filled_in import ESSAY
from tests.teaching.desk import FULL
from tutor import InputError
from tutor.exercises import Assignment
from tutor.exercises.course import HOMEWORK
from tutor.teaching.grading import folder, run

FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture
def graded(desk):
    """Students 1 and 2, graded once."""
    desk.hand_in("a.ipynb", "1")
    desk.hand_in("b.ipynb", "2")
    desk.grade()
    return desk


def totals(rows):
    return {student: row["total"] for student, row in rows.items()}


def test_the_workbook_has_empty_cells_beside_the_answer_and_the_rubric(graded):
    window = graded.open()
    assert window.book.sheetnames[0] == "marks"
    assert window.labels() == ["1", "2"]
    hers = [*(f"Q{n}" for n in range(1, 7)), "comment"]
    assert {window.cell(1, heading).value for heading in hers} == {None}
    answer = window.cell(1, "Q6").offset(column=-1)
    assert (answer.value, answer.alignment.wrap_text) == (ESSAY, True)
    prompts = [rule.prompt for rule in window.book["marks"].data_validations.dataValidation]
    for criterion in HOMEWORK["week1"].questions()[6].rubric:
        assert any(criterion in prompt for prompt in prompts)


def test_a_late_notebook_adds_a_row_and_a_page(graded):
    pages = graded.page(1), graded.page(2)
    assert totals(graded.grade(graded.hand_in("late.ipynb", "3"))) == dict.fromkeys("123", FULL)
    assert (graded.page(1), graded.page(2)) == pages
    assert "13 of 16" in graded.page(3)


def test_a_run_with_nothing_new_changes_nothing(graded):
    graded.open().type(1, Q6=2.5, comment="Good.")
    graded.grade()
    before = graded.contents()
    graded.grade()
    graded.grade(None)
    assert graded.contents() == before


def test_marks_stay_with_their_students_when_names_swap(graded):
    graded.open().type(1, Q6=3, comment="For one.").type(2, Q6=0, comment="For two.")
    a, b = graded.inbox / "a.ipynb", graded.inbox / "b.ipynb"
    first = a.read_bytes()
    a.write_bytes(b.read_bytes())
    b.write_bytes(first)
    rows = graded.grade()
    assert [(row["total"], row["file"], row["flags"]) for row in rows.values()] == [
        ("16", "b.ipynb", ""),
        (FULL, "a.ipynb", ""),
    ]
    assert "For one." in graded.page(1)
    assert "For one." not in graded.page(2)


def test_typing_on_in_a_sheet_that_is_still_open(graded):
    window = graded.open().type(1, Q6=1)
    graded.grade(graded.hand_in("late.ipynb", "3"))
    window.type(2, Q6="2,5")
    assert totals(graded.grade(None)) == {"1": "14", "2": "15.5", "3": FULL}
    window.type(1, Q6=3)
    rows = graded.grade(None)
    assert (rows["1"]["total"], rows["1"]["flags"]) == ("16", "")
    assert graded.open().labels() == ["1", "2", "3"]


def test_an_old_copy_takes_nothing_back(graded):
    blank = graded.open()
    graded.open().type(1, Q6=1)
    graded.grade()
    graded.open().type(1, comment="First thoughts.")
    graded.grade()
    older = graded.open()
    graded.open().type(1, Q6=2, bonus=1.5, twice="=2*D2")
    graded.grade()
    for copy in (blank, older):
        copy.save()
        row = graded.grade()["1"]
        assert (row["total"], row["comment"], row["bonus"]) == ("15", "First thoughts.", "1.5")
        assert [graded.open().cell(1, h).value for h in ("Q6", "twice")] == [2, "=2*D2"]
        assert "older copy" in graded.notices[0]


def test_two_markers_who_disagree_lose_neither_mark(graded):
    his = graded.open()
    graded.grade(graded.hand_in("late.ipynb", "3"))
    hers = graded.open().type(1, Q6=1)
    graded.grade()
    his.type(1, Q6=2)
    assert "to settle" in graded.grade()["1"]["flags"]
    assert graded.open().cell(1, "to settle").value == "Q6 in another copy: 1"
    graded.open().type(1, to_settle=None)
    row = graded.grade()["1"]
    assert (row["total"], row["flags"], hers.cell(1, "Q6").value) == ("15", "", 1)


def test_emptying_a_cell_brings_the_computed_mark_back(graded):
    graded.open().type(1, Q1=1)
    assert graded.grade()["1"]["total"] == "11"
    assert "changed this mark from 3 to 1" in graded.page(1)
    graded.open().type(1, Q1=None)
    assert graded.grade()["1"]["total"] == FULL
    assert "changed this mark" not in graded.page(1)


@pytest.mark.parametrize("mark", [30, -1, "good", "2/3", True, date(2027, 5, 2)])
def test_an_impossible_mark_is_kept_and_not_counted(graded, mark):
    graded.open().type(1, Q6=mark)
    typed = graded.open().cell(1, "Q6").value
    for _ in range(2):
        row = graded.grade()["1"]
        assert (row["total"], row["Q6"], row["to mark"]) == (FULL, "", "Q6")
        assert "from 0 to 3" in row["flags"]
    assert graded.open().cell(1, "Q6").value == typed
    assert "13 of 16" in graded.page(1)


@pytest.mark.parametrize("cure", [{"Q6": 2}, {"flags": None}])
def test_a_changed_answer_is_flagged_until_she_deals_with_it(graded, cure):
    window = graded.open()
    graded.grade(graded.hand_in("a.ipynb", "1", {6: "A new answer."}))
    window.type(1, Q6=3, Q1=2)
    for _ in range(3):
        flags = graded.grade()["1"]["flags"]
        assert "Q6 changed" in flags
        assert "Q1" not in flags
    assert graded.open().cell(1, "answer 6").value == "A new answer."
    graded.open().type(1, **cure)
    assert "changed" not in graded.grade()["1"]["flags"]
    window.save()
    assert "changed" not in graded.grade()["1"]["flags"]


def test_the_latest_answer_decides_between_files_and_one_can_be_taken_out(graded):
    second = graded.hand_in("again.ipynb", "1", {1: [0, 0, 0]})
    graded.grade(second)
    row = graded.grade(graded.inbox / "a.ipynb")["1"]
    assert (row["total"], row["file"]) == ("10", "again.ipynb")
    assert "Repeated ID" in row["flags"]
    graded.say_whose("again.ipynb", "Nobody")
    row = graded.grade()["1"]
    assert (row["total"], row["flags"]) == (FULL, "")


def test_one_notebook_under_two_names_is_flagged(graded):
    shutil.copy(graded.inbox / "a.ipynb", graded.inbox / "copy.ipynb")
    assert "Repeated ID" in graded.grade()["1"]["flags"]


def test_saying_whose_an_unreadable_file_is(graded):
    for name in ("scan.pdf", "photo.pdf"):
        (graded.inbox / name).write_bytes(b"%PDF")
    graded.grade()
    graded.say_whose("scan.pdf", "007")
    graded.edit_csv("photo.pdf", student="8")
    for _ in range(2):
        rows = graded.grade()
        assert [rows[student]["file"] for student in ("007", "8")] == ["scan.pdf", "photo.pdf"]
    graded.open().type("007", Q1=3, Q6=2)
    assert graded.grade()["007"]["total"] == "5"


def test_marks_follow_their_file_and_its_comment_reaches_nobody(graded):
    window = graded.open().type(1, Q6=3, comment="About the file.")
    graded.grade()
    graded.say_whose("a.ipynb", "3")
    rows = graded.grade()
    assert graded.notices == ["Marks moved with their files: 'Q6 from 1 to 3'."]
    assert totals(rows) == {"1": "", "2": FULL, "3": "16"}
    assert [graded.open().cell(student, "Q6").value for student in "13"] == [None, 3]
    assert "is now 3's" in rows["1"]["flags"]
    assert graded.open().cell(1, "comment").value == "About the file."
    assert not [p for p in graded.out.glob("feedback/*") if b"About the" in p.read_bytes()]
    window.save()
    assert graded.grade() == rows
    graded.say_whose("a.ipynb", None)
    rows = graded.grade()
    assert (totals(rows), rows["1"]["flags"]) == ({"1": "16", "2": FULL}, "")


def test_a_mark_that_follows_its_file_replaces_none(graded):
    graded.open().type(1, Q6=3).type(2, Q6=1)
    graded.say_whose("b.ipynb", "1")
    rows = graded.grade()
    assert [graded.open().cell(student, "Q6").value for student in "12"] == [3, 1]
    assert "Q6 changed" in rows["1"]["flags"]
    assert "Q6 is not used" in rows["2"]["flags"]


def test_marks_follow_a_scan(graded):
    (graded.inbox / "scan.pdf").write_bytes(b"%PDF")
    graded.grade()
    graded.say_whose("scan.pdf", "7")
    graded.grade()
    graded.open().type(7, Q1=3, Q6=2)
    graded.say_whose("scan.pdf", None)
    assert "is now nobody's" in graded.grade()["7"]["flags"]
    graded.say_whose("scan.pdf", "8")
    assert totals(graded.grade()) == {"1": FULL, "2": FULL, "8": "5"}


@pytest.mark.parametrize("before", [None, 2])
def test_a_mark_that_she_empties_in_an_open_sheet_stays_empty(graded, before):
    graded.open().type(1, Q1=before)
    graded.grade()
    window = graded.open().type(1, Q1=1)
    assert graded.grade()["1"]["total"] == "11"
    window.type(1, Q1=None)
    assert graded.grade()["1"]["total"] == FULL
    fresh = graded.open()
    assert fresh.cell(1, "Q1").value is None
    # The same file could have come from a second window that never held the mark.
    assert fresh.cell(1, "to settle").value == (None if before else "Q1 before it was emptied: 1")


def test_a_mark_moved_out_of_the_wrong_row_leaves_it(graded):
    window = graded.open().type(1, Q6=2)
    graded.grade()
    window.type(1, Q6=None).type(2, Q6=2)
    rows = graded.grade()
    assert totals(rows) == {"1": FULL, "2": "15"}
    assert "Q6 before it was emptied: 2" in rows["1"]["flags"]


def test_two_markers_may_share_out_one_copy(graded):
    hers, his = graded.open(), graded.open()
    for window, student, mark in (hers, 1, 1), (his, 2, 2), (hers, 1, 3):
        window.type(student, Q6=mark)
        rows = graded.grade()
    assert [(row["total"], row["flags"]) for row in rows.values()] == [("16", ""), ("15", "")]


def test_only_new_files_are_judged_until_the_keys_may_have_changed(graded, monkeypatch):
    late, students, question = graded.hand_in("late.ipynb", "3"), set(), Assignment.question

    def noted(self, number, student, edition=None):
        students.add(student)
        return question(self, number, student, edition)

    def judged(source, **options):
        students.clear()
        graded.grade(source, **options)
        return students - {""}

    monkeypatch.setattr(Assignment, "question", noted)
    assert (judged(late), judged(graded.inbox)) == ({"3"}, set())
    remembered = graded.contents()
    assert judged(None, assignment="week1") == {"1", "2", "3"}
    assert graded.contents() == remembered
    monkeypatch.setattr(run, "DATA", graded.inbox)
    assert judged(None) == {"1", "2", "3"}


def test_a_folder_without_remembered_results(graded):
    graded.open().type(1, Q6=2)
    rows, page, path = graded.grade(), graded.page(1), graded.out / "class.json"
    saved = json.loads(path.read_bytes()) | {"format": 2}
    del saved["judged_by"]
    for file in saved["files"]:
        del file["results"]
    path.write_text(json.dumps(saved))
    assert (graded.grade(None), graded.page(1)) == (rows, page)


def test_her_columns_formulas_rows_and_sheets_stay(graded):
    window = graded.open()
    marks = window.book["marks"]
    window.cell(1, "seminar")
    window.type(1, room="007", doubled="=2*D2", name="Her own spelling", computed_1=0)
    for first, second in zip(marks[2], marks[3], strict=True):
        first.value, second.value = second.value, first.value
    marks["A4"], marks["D4"], marks["B6"], marks["D6"] = 55, 2, "mean", "=AVERAGE(D2:D4)"
    own = window.book.create_sheet("mine", 0)
    own["A1"], chart = "=SUM(marks!D2:D4)", BarChart()
    chart.add_data(Reference(marks, min_col=4, min_row=2, max_row=4))
    own.add_chart(chart)
    window.save()
    typed = {
        (s.title, c.coordinate): c.value for s in (own, marks) for r in s for c in r if c.value
    }
    for _ in range(2):
        rows = graded.grade(graded.hand_in("late.ipynb", "3"))
    book = graded.open().book
    assert {(title, at): book[title][at].value for title, at in typed} == typed
    assert len(book["mine"]._charts) == 1
    assert (rows["1"]["room"], rows["1"]["seminar"], rows["55"]["total"]) == ("007", "", "2")
    assert "'computed 1' is not read" in rows["1"]["flags"]


def test_a_deleted_workbook_row_or_column_comes_back(graded):
    graded.open().type(1, Q6=2)
    graded.grade()
    window = graded.open()
    window.book["marks"].delete_cols(window.cell(1, "Q6").column)
    window.book["marks"].delete_rows(3)
    window.save()
    assert totals(graded.grade()) == {"1": "15", "2": FULL}
    (graded.out / "marks.xlsx").unlink()
    assert totals(graded.grade()) == {"1": "15", "2": FULL}
    assert graded.open().cell(1, "Q6").value == 2


@pytest.mark.parametrize(
    ("cell", "text", "cure"),
    [("A3", "01", "both for 1"), ("A1", "ID", "type it back"), ("Z1", "q6", "rename one")],
)
def test_a_sheet_that_is_ambiguous_is_refused_untouched(graded, cell, text, cure):
    window = graded.open()
    window.book["marks"][cell] = text
    window.save()
    before = graded.contents()
    with pytest.raises(InputError, match=cure):
        graded.grade()
    assert graded.contents() == before


def test_another_weeks_workbook_or_download_is_refused(graded):
    for student in "12":
        graded.hand_in(f"two/{student}.ipynb", student, week=2)
    with pytest.raises(InputError, match="grades for week1"):
        graded.grade(graded.inbox / "two")
    first, graded.out = graded.out, graded.folder / "second"
    graded.grade(graded.inbox / "two")
    shutil.copy(first / "marks.xlsx", graded.out)
    with pytest.raises(InputError, match="is for week1"):
        graded.grade(None)


def test_a_damaged_workbook_and_its_cure(graded):
    graded.open().type(1, Q6=2)
    graded.grade()
    (graded.out / "marks.xlsx").write_bytes(b"PK")
    with pytest.raises(InputError, match="Move it out"):
        graded.grade()
    (graded.out / "marks.xlsx").unlink()
    assert graded.grade()["1"]["total"] == "15"


def test_edits_to_grades_csv_move_into_the_workbook(desk):
    desk.hand_in("Kovačič.ipynb", "007")
    desk.hand_in("b.ipynb", "008")
    desk.grade()
    comment = "Odlično; še več takšnih rešitev"
    desk.edit_csv(
        "007", "cp1250", ";", Q6="2,5", comment=comment, bonus="1,5", room="007", empty=""
    )
    for _ in range(2):
        rows = desk.grade()
        row = rows["007"]
        assert (row["total"], row["flags"], rows["008"]["total"]) == ("15.5", "", FULL)
        assert [row[h] for h in ("comment", "bonus", "room", "empty")] == [
            comment,
            "1.5",
            "007",
            "",
        ]
    assert desk.open().cell("007", "Q6").value == 2.5


def test_an_edit_to_grades_csv_in_another_alphabet(graded):
    for comment in ("Добро", "Слабо"):
        graded.edit_csv("1", comment=comment)
        assert graded.grade()["1"]["comment"] == comment
    graded.edit_csv("2", Q6="1")
    path = graded.out / "grades.csv"
    path.write_bytes(path.read_text("utf-8").encode("ascii", "replace"))
    rows = graded.grade()
    assert (rows["1"]["comment"], rows["1"]["flags"], rows["2"]["total"]) == ("Слабо", "", "14")


def test_an_old_grades_csv_is_no_edit(graded):
    old = (graded.out / "grades.csv").read_bytes()
    graded.open().type(1, Q6=2, Q1=1)
    graded.grade()
    (graded.out / "grades.csv").write_bytes(old)
    graded.edit_csv("2", Q6="3")
    rows = graded.grade()
    assert [(row["total"], row["flags"]) for row in rows.values()] == [("13", ""), ("16", "")]


def test_an_edit_that_has_no_cell_is_kept_aside(graded):
    graded.open().type(1, Q6=2)
    graded.edit_csv("1", Q6="1", total="10")
    row = graded.grade()["1"]
    assert (row["total"], "to settle" in row["flags"]) == ("15", True)
    aside = graded.open().cell(1, "to settle").value
    assert aside == "total in grades.csv: 10\nQ6 in grades.csv: 1"


@pytest.mark.parametrize("with_files", [True, False])
def test_a_folder_written_by_the_first_release(desk, with_files):
    shutil.copytree(FORMAT_1 / "graded", desk.out)
    for path in (FORMAT_1 / "in").iterdir():
        name = path.name.replace("a.json", "Kovačič.json").replace(".json", ".ipynb")
        shutil.copy(path, desk.inbox / name)
    for source in (desk.inbox if with_files else None, desk.inbox):
        rows = desk.grade(source)
        assert totals(rows) == {"007": "15.5", "8": "13", "9": "14", "66": "3", "55": ""}
        assert rows["007"]["comment"].startswith("Odlično, čestitke!")
        assert (rows["007"]["flags"], rows["8"]["flags"]) == ("", "")
        assert [rows["8"][h] for h in ("Q1", "comment", "room", "seminar")] == [
            "1",
            "See me.",
            "007",
            "",
        ]
        assert desk.open().cell(55, "to settle").value == "total in grades.csv: 12"
        assert "15.5 of 16" in desk.page("007")
    assert len(desk.open().labels("files")) == 5
    assert (desk.out / "backups/format-1/grades.csv").read_bytes() == (
        FORMAT_1 / "graded/grades.csv"
    ).read_bytes()


@pytest.mark.parametrize("writes", range(5))
def test_the_run_after_a_full_disk_works(desk, monkeypatch, writes):
    desk.hand_in("a.ipynb", "1")
    left = iter(range(writes))

    def fill(_):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill)
        with pytest.raises(OSError, match="No space"):
            desk.grade()
    assert desk.grade()["1"]["total"] == FULL
    assert len(desk.contents()) == 5


def test_a_workbook_that_excel_holds_open_is_read_and_left(graded, monkeypatch):
    graded.open().type(1, Q6=2)
    replace = Path.replace

    def locked(draft, target):
        if target.name == "marks.xlsx":
            raise PermissionError
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        assert graded.grade(graded.hand_in("late.ipynb", "3"))["1"]["total"] == "15"
    assert "Close it" in graded.notices[-1]
    graded.grade(None)
    assert graded.open().labels() == ["1", "2", "3"]


def test_a_mark_saved_during_a_run_is_not_overwritten(graded, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(folder, "put_away_format_1", lambda _: graded.open().type(2, Q6=1))
        graded.grade(graded.hand_in("late.ipynb", "3"))
    assert totals(graded.grade(None)) == {"1": FULL, "2": "14", "3": FULL}


def test_libreoffice_opens_and_saves_the_workbook_between_runs(desk):
    if shutil.which("soffice") is None:
        (pytest.fail if os.environ.get("TUTOR_REQUIRE_BROWSER") else pytest.skip)("no LibreOffice")

    def open_and_save():
        profile = f"-env:UserInstallation={(desk.folder / 'profile').as_uri()}"
        options = ["--headless", "--convert-to", "xlsx", "--outdir", desk.folder]
        subprocess.run(["soffice", profile, *options, desk.out / "marks.xlsx"], check=True)
        (desk.folder / "marks.xlsx").replace(desk.out / "marks.xlsx")

    desk.hand_in("a.ipynb", "007", {6: "=1+1\r\n\tTwo  lines, č _x000D_ 😀 "})
    desk.hand_in("b.ipynb", "8")
    desk.grade()
    desk.open().type("007", Q6="=1+1.5", comment="- Odlično", late=date(2027, 1, 4)).type(8, Q1=1)
    assert "without a result" in desk.grade()["007"]["flags"]
    open_and_save()
    for _ in range(2):
        rows = desk.grade(desk.hand_in("late.ipynb", "9") if _ else None)
        assert [(row["total"], row["flags"]) for row in rows.values()][:2] == [
            ("15.5", ""),
            ("11", ""),
        ]
        assert desk.notices == []
    desk.open().type(8, Q1=None)
    open_and_save()
    assert totals(desk.grade(None)) == {"007": "15.5", "8": FULL, "9": FULL}
    assert desk.open().cell("007", "Q6").value == "=1+1.5"
    assert "- Odlično" in desk.page("007")


def test_the_file_as_it_was_before_she_typed_takes_nothing_back(graded):
    path = graded.out / "marks.xlsx"
    backup = path.read_bytes()
    graded.open().type(1, Q6=2, comment="Good.")
    graded.grade()
    path.write_bytes(backup)
    row = graded.grade()["1"]
    assert (row["total"], row["comment"], row["flags"]) == ("15", "Good.", "")


def test_an_earlier_save_that_no_run_saw_replaces_nothing(graded):
    path, window = graded.out / "marks.xlsx", graded.open().type(1, Q6=0).type(2, Q6=1)
    backup = path.read_bytes()
    time.sleep(1.1)  # A workbook gives its time of saving in seconds.
    window.type(1, Q6=3).type(2, Q6=None)
    graded.grade()
    path.write_bytes(backup)
    assert totals(graded.grade()) == {"1": "16", "2": "14"}
    assert graded.open().cell(1, "to settle").value == "Q6 in another copy: 0"


@pytest.mark.parametrize("retyped", ["For two.", "In other words."])
def test_a_comment_moved_out_of_the_wrong_row_leaves_that_page(graded, retyped):
    window = graded.open().type(1, Q6=1, comment="For two.")
    graded.grade()
    window.type(1, Q6=None, comment=None).type(2, Q6=1, comment=retyped)
    rows = graded.grade()
    assert "For two." not in graded.page(1)
    assert retyped in graded.page(2)
    assert "to settle" in rows["1"]["flags"]
    assert "For two." in graded.open().cell(1, "to settle").value


def test_going_back_to_an_earlier_mark_in_an_open_sheet(graded):
    window = graded.open().type(2, Q6=0)
    for mark in (1, 3, 1):
        time.sleep(1.1)  # Else the first and the third save are the same file.
        window.type(1, Q6=mark)
        row = graded.grade()["1"]
        assert (row["Q6"], row["flags"]) == (str(mark), "")
    window.type(1, Q6=None)
    assert graded.grade()["1"]["Q6"] == ""


def test_a_heading_that_she_adds_to_and_a_row_that_she_deletes(graded):
    window = graded.open()
    mark, marks = window.cell(1, "Q6"), window.book["marks"]
    marks.cell(1, mark.column, "Q6 (max 3)")
    mark.value, marks["A4"] = 2, "Average"
    marks.cell(4, mark.column, 1)
    window.save()
    assert totals(graded.grade()) == {"1": "15", "2": FULL, "average": "1"}
    window = graded.open()
    window.book["marks"].delete_rows(4)
    window.save()
    assert totals(graded.grade()) == {"1": "15", "2": FULL}
