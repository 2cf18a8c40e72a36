"""Class lists, and the way back into Moodle and Canvas."""

import csv
import zipfile

import pytest

from tests.teaching.desk import FULL, read_csv
from tutor import InputError

ENGLISH = (
    "Identifier,Full name,ID number,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments",
    'Participant {n},{name},{id},x{n}@example.org,Submitted,,16.00,Yes,"4 January, 9:30",-,',
)
SLOVENE = (
    "Identifikator,Polno ime,E-pošta,Stanje,Ocena,Najvišja ocena,Potek,Oceno se lahko spremeni,"
    "Zadnja sprememba (oddaja),Spletno besedilo,Zadnja sprememba (ocena)",
    'Udeleženec{n},{name},{id}@example.org,Oddano,,"100,00",V teku,Da,-,,-',
)
WITHOUT_IDS = (ENGLISH[0], ENGLISH[1].replace("{id}", ""))
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 10 (76),Week 1 (77),Current Score\n"
    "    Points Possible,,,,,5.00,16.00,(read only)",
    '"{name}",{n},{id},login{n},Biology,4.00,,80.00',
)
PEOPLE = [(101, "Ana Č", "0071"), (102, "Bo D", "72"), (103, "Cy E", "73")]


def sheet(desk, form):
    lines = [form[0], *(form[1].format(n=n, name=name, id=i) for n, name, i in PEOPLE)]
    (desk.folder / "class.csv").write_text("\n".join(lines), "utf-8-sig")
    return desk.folder / "class.csv"


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file)]


def in_zip(desk):
    with zipfile.ZipFile(desk.out / "upload" / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def to_moodle(desk, number, student, answers=None, joint="/"):
    name = PEOPLE[number - 101][1]
    return desk.hand_in(
        f"{name}_{number}_assignsubmission_file{joint}week1.ipynb", student, answers
    )


@pytest.mark.parametrize(
    ("form", "column", "grade"),
    [(ENGLISH, 5, "15.5"), (SLOVENE, 4, "96,88"), (WITHOUT_IDS, 5, "15.5")],
)
def test_moodles_worksheet_comes_back_with_only_the_finished_grades(desk, form, column, grade):
    to_moodle(desk, 101, "71")
    to_moodle(desk, 102, "72")
    rows = desk.grade(class_list=sheet(desk, form))
    assert [(row["name"], row["total"]) for row in rows.values()] == [
        ("Ana Č", FULL),
        ("Bo D", FULL),
        ("Cy E", ""),
    ]
    expected = cells(desk.folder / "class.csv")
    assert cells(desk.out / "upload" / "grades.csv") == expected
    desk.open().type(desk.open().labels()[0], Q6=2.5)
    desk.grade(None)
    expected[1][column] = grade
    assert cells(desk.out / "upload" / "grades.csv") == expected
    pages = in_zip(desk)
    assert list(pages) == [
        f"{n}_assignsubmission_file/feedback.html" for n in ("Ana Č_101", "Bo D_102")
    ]
    assert "15.5 of 16" in pages["Ana Č_101_assignsubmission_file/feedback.html"]


@pytest.mark.parametrize(("joint", "folder"), [("_/", "file_/"), ("_", "file/")])
def test_older_and_flat_downloads(desk, joint, folder):
    to_moodle(desk, 101, "71", joint=joint)
    desk.hand_in("Ana Č_101_assignsubmission_onlinetext/onlinetext.html", "").write_text("Hello")
    desk.hand_in("by mail.ipynb", "73")
    assert desk.grade(class_list=sheet(desk, ENGLISH))["0071"]["flags"] == ""
    assert list(in_zip(desk)) == [
        f"Ana Č_101_assignsubmission_{folder}feedback.html",
        "Cy E_103_assignsubmission_file/feedback.html",
    ]


def test_comments_go_to_moodle_as_text_and_replace_none_typed_there(desk):
    for number, _, student in PEOPLE:
        to_moodle(desk, number, student)
    path = sheet(desk, ENGLISH)
    path.write_bytes(path.read_bytes() + b"Typed in Moodle")
    desk.grade(class_list=path)
    desk.open().type("72", Q6=1, comment="-1 <b>\nlate").type("73", Q6=1, comment="Mine.")
    desk.grade(None)
    comments = [row["Feedback comments"] for row in read_csv(desk.out / "upload" / "grades.csv")]
    assert comments == ["", "&#45;1 &lt;b&gt;<br>late", "Typed in Moodle"]


@pytest.mark.parametrize("classmate_handed_in", [True, False])
def test_a_classmates_id_gains_the_classmate_nothing(desk, classmate_handed_in):
    if classmate_handed_in:
        to_moodle(desk, 101, "71", {1: [0, 0, 0]})
    path = to_moodle(desk, 102, "71", {6: "Words that were copied."})
    # The student's own file name must not pass for the platform's.
    path.rename(path.with_name("x_101_assignsubmission_file_week1.ipynb"))
    rows = desk.grade(class_list=sheet(desk, ENGLISH))
    assert (rows["0071"]["total"], rows["72"]["total"]) == ("10" if classmate_handed_in else "", "")
    assert "classmate's" in rows["72"]["flags"]
    assert "Student 72" in desk.page(72)
    assert not [p for p in desk.out.glob("feedback/*") if b"were copied" in p.read_bytes()]
    desk.say_whose("x_101", "72")
    assert desk.grade()["72"]["total"] == FULL


def test_without_ids_in_the_sheet_two_who_give_one_id_both_wait(desk):
    to_moodle(desk, 101, "71")
    to_moodle(desk, 102, "71")
    rows = desk.grade(class_list=sheet(desk, WITHOUT_IDS))
    assert {row["total"] for row in rows.values()} == {""}
    assert "type moodle-101 under 'belongs to'" in rows["moodle-101"]["flags"]
    desk.say_whose("Ana", "moodle-101")
    desk.grade()
    desk.open().type("moodle-101", Q6=3)
    desk.grade()
    assert [row["Grade"] for row in read_csv(desk.out / "upload" / "grades.csv")] == ["16", "", ""]


def test_where_no_list_gives_ids_a_disputed_one_is_on_no_page_and_is_held(desk):
    to_moodle(desk, 101, "7123", {1: [0, 0, 0], 6: None})
    desk.grade(class_list=sheet(desk, WITHOUT_IDS))
    assert "7123" not in desk.page(7123)
    desk.open().type(7123, comment="For Ana.")
    rows = desk.grade(to_moodle(desk, 102, "7123", {6: None}))
    assert (rows["7123"]["total"], rows["moodle-102"]["total"]) == ("10", "")
    assert {row["Grade"] for row in read_csv(desk.out / "upload" / "grades.csv")} == {""}
    desk.say_whose("Ana", "71")
    desk.say_whose("Bo", "7123")
    rows = desk.grade()
    assert [(rows[s]["name"], rows[s]["total"]) for s in ("71", "7123")] == [
        ("Ana Č", "10"),
        ("Bo D", FULL),
    ]
    assert "For Ana." not in desk.page(7123)


@pytest.mark.parametrize("by_list", [True, False])
def test_marks_follow_a_sender_whose_id_is_corrected(desk, by_list):
    to_moodle(desk, 101, "17")
    to_moodle(desk, 102, "72")
    desk.grade(class_list=sheet(desk, WITHOUT_IDS))
    old = desk.open().type(17, Q6=2)
    if not by_list:
        desk.say_whose("Ana", "0071")
    rows = desk.grade(class_list=sheet(desk, ENGLISH if by_list else WITHOUT_IDS))
    assert (len(rows), rows["0071"]["total"], desk.open().labels()[0]) == (3, "15", "0071")
    old.type(17, Q6=3)
    desk.grade()
    assert read_csv(desk.out / "upload" / "grades.csv")[0]["Grade"] == "16"


def test_another_assignments_worksheet_does_no_harm(desk):
    other = (ENGLISH[0], ENGLISH[1].replace("Participant ", "Participant 9"))
    desk.grade(desk.hand_in("by mail.ipynb", "73"), class_list=sheet(desk, other))
    to_moodle(desk, 101, "71")
    rows = desk.grade(class_list=sheet(desk, ENGLISH))
    assert [(student, row["total"]) for student, row in rows.items()] == [
        ("0071", FULL),
        ("72", ""),
        ("73", FULL),
    ]
    with pytest.raises(InputError, match="this assignment's worksheet"):
        desk.grade(class_list=sheet(desk, other))
    assert desk.grade() == rows


def test_a_resubmission_to_the_platform_is_no_cause_for_a_look(desk):
    to_moodle(desk, 101, "71").write_text("damaged")
    desk.grade(assignment="week1")
    for answers in ({1: [0, 0, 0]}, {}):
        (row,) = desk.grade(to_moodle(desk, 101, "71", answers)).values()
    assert (row["student"], row["total"], row["flags"]) == ("71", FULL, "")


def test_the_only_canvas_column_is_not_taken_if_it_has_grades(desk):
    desk.hand_in("cana_101_9001_week1.ipynb", "71", {6: None})
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Midterm (5)"
    with pytest.raises(InputError, match="--column"):
        desk.grade(class_list=sheet(desk, (header, "{name},{n},{id},x,y,88")))
    desk.grade(class_list=sheet(desk, (header, "{name},{n},{id},x,y,")))
    assert "for Midterm (5)" in desk.notices[0]


def test_a_mistyped_id_is_the_senders_work(desk):
    to_moodle(desk, 101, "17")
    to_moodle(desk, 102, "72")
    row = desk.grade(class_list=sheet(desk, ENGLISH))["0071"]
    assert (row["total"], row["flags"]) == (FULL, "The notebook gives the ID 17; it still counts.")


def test_a_worksheet_after_a_plain_list_keeps_rows_and_marks(desk):
    to_moodle(desk, 101, "71")
    (desk.folder / "plain.csv").write_text("ID\n71\n")
    desk.grade(class_list=desk.folder / "plain.csv")
    desk.open().type(71, Q6=3)
    row = desk.grade(class_list=sheet(desk, WITHOUT_IDS))["71"]
    assert (row["total"], row["flags"]) == ("16", "")
    assert read_csv(desk.out / "upload" / "grades.csv")[0]["Grade"] == "16"


def test_a_changed_answer_holds_the_grade_back(desk):
    to_moodle(desk, 101, "71")
    desk.grade(class_list=sheet(desk, ENGLISH))
    desk.open().type("0071", Q6=3)
    desk.grade(to_moodle(desk, 101, "71", {6: "Another answer."}))
    assert read_csv(desk.out / "upload" / "grades.csv")[0]["Grade"] == ""


def test_canvas(desk):
    desk.hand_in("cana_LATE_101_9001_week_1_2.ipynb", "71")
    desk.hand_in("dbo_102_9002_week1.ipynb", "73")
    desk.grade(class_list=sheet(desk, CANVAS))
    desk.open().type("0071", Q6=1)
    rows = desk.grade(class_list=desk.folder / "class.csv")
    assert [row["total"] for row in rows.values()] == ["14", "", ""]
    expected = cells(desk.folder / "class.csv")
    expected[2][6] = "14"
    assert cells(desk.out / "upload" / "grades.csv") == expected
    assert list(in_zip(desk)) == ["cana_LATE_101_9001_feedback.html", "dbo_102_9002_feedback.html"]
    # A remembered export is old, and must not bring back the old grades of other assignments.
    desk.grade(None)
    assert cells(desk.out / "upload" / "grades.csv") == [[*row[:5], row[6]] for row in expected]


def test_an_anonymous_canvas_download(desk):
    desk.hand_in("anon_Ab3dE_9001_week1.ipynb", "71")
    assert desk.grade(class_list=sheet(desk, CANVAS))["0071"]["total"] == FULL
    assert list(in_zip(desk)) == ["anon_Ab3dE_9001_feedback.html"]


def test_a_canvas_column_is_never_guessed(desk):
    desk.hand_in("cana_101_9001_week1.ipynb", "71", {6: None})
    path = sheet(desk, (CANVAS[0].replace("Week 1 (", "Distances ("), CANVAS[1]))
    with pytest.raises(InputError, match="--column"):
        desk.grade(class_list=path)
    desk.grade(class_list=path, column="distances")
    assert read_csv(desk.out / "upload" / "grades.csv")[1]["Distances (77)"] == FULL


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("071\n55\n", ""),
        ("Student ID\n071\n55", ""),
        ("ID;group\n0 71;x\n5 5;y", ""),
        ("ID,group\n071,\n55,x", ""),
        (
            "No.,Surname,Name,ID,Mail\n1,Čuk,Ana,071,a@example.org\n2,Bor,Eva,55,b@example.org",
            "Čuk Ana",
        ),
        ("Statistics 2027;\n\nID;Name\n071;Ana Čuk\n55;Eva Bor\nTotal;2", "Ana Čuk"),
    ],
)
def test_class_lists_as_people_save_them(desk, text, name):
    desk.hand_in("a.ipynb", "71")
    desk.hand_in("b.ipynb", "99")
    (desk.folder / "class.csv").write_text(text, "utf-8")
    rows = desk.grade(class_list=desk.folder / "class.csv")
    assert {student: row["flags"] for student, row in rows.items()} == {
        "071": "",
        "55": "Nothing handed in.",
        "99": "ID not on the class list.",
    }
    assert rows["071"]["name"] == name
    assert desk.grade(None) == rows
    assert not (desk.out / "upload").exists()


@pytest.mark.parametrize("text", ["", "\n", "ID\n12\n"])
def test_a_class_list_without_the_students_is_refused(desk, text):
    desk.hand_in("a.ipynb", "71")
    (desk.folder / "class.csv").write_text(text, "utf-8")
    with pytest.raises(InputError, match="this class's list"):
        desk.grade(class_list=desk.folder / "class.csv")
