import nbformat
import pytest

import tutor
from tests.exercises.filled_in import right_answer
from tutor import exercises
from tutor._common.paths import NOTEBOOKS
from tutor.exercises.course import HOMEWORK
from tutor.exercises.records import MIME_TYPE
from tutor.teaching.handout import as_text, blank_notebook


def recorded(panel):
    records = panel.attached[MIME_TYPE]["records"]
    return {each["question"]: each["answer"] for each in records if each["answer"] is not None}


def test_draws_are_sha256():
    # printf 'week1\n71230045\n1\n1' | sha256sum
    assert exercises.Draw("week1", "71230045", 1).integer(0, 2**64 - 1) == 0x17CF4434AFDAF03A


@pytest.mark.parametrize("week", HOMEWORK)
def test_the_shipped_notebook_is_the_handout_and_runs_unanswered(week, shown):
    path = NOTEBOOKS / "homework" / f"{week}.ipynb"
    assert path.read_text("utf-8") == as_text(blank_notebook(HOMEWORK[week], week))
    notebook = nbformat.read(path, 4)
    source = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    exec(source, {})
    assert shown[-1].title == "Nothing is recorded"
    exec(source.replace('student_id = ""', 'student_id = "7"'), {})
    assert shown[-1].title.endswith(", ".join(map(str, HOMEWORK[week].numbers)))
    assert not any("<details" in panel._repr_html_() for panel in shown)


@pytest.mark.parametrize(
    "typed", ["0712345", " 71 23 45 ", 712345, 712345.0, "７12345", "712345\u200b"]
)
def test_an_id_as_people_type_it(typed):
    assert (
        HOMEWORK["week1"].key(typed).partition("\n")[2]
        == HOMEWORK["week1"].key("712345").partition("\n")[2]
    )


def test_capitals_do_not_matter_but_every_character_does():
    keys = [HOMEWORK["week3"].question(5, student).key() for student in ("AB12", "ab12", "ab13")]
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(
    ("week", "student", "cure"),
    [(7, "1", "week6"), (1, ["1"], "in quotes"), ("quiz.py", "1", "put it in")],
)
def test_bad_requests_name_the_cure(week, student, cure):
    with pytest.raises(tutor.InputError, match=cure):
        exercises.homework(week, student)


def test_a_receipt_does_not_tell_right_from_wrong(shown):
    hw = exercises.homework(6, "1")
    for k in range(1, 7):
        hw.check(4, k)
    assert len({(p.colour, repr(p)[:-1]) for p in shown[1:]}) == 1


def test_an_unreadable_answer_is_pointed_out_at_once(shown):
    exercises.homework(2, "1").check(1, {"pair": "XY", "level": 3})
    assert "needs attention" in shown[-1].title
    assert "Use the names in the question" in repr(shown[-1])


def test_a_function_is_recorded_by_its_outputs(shown):
    exercises.homework(1, "1").check(3, lambda a, b: abs(a - b).sum())
    assert recorded(shown[-1]) == {3: right_answer(HOMEWORK["week1"].question(3, "1", edition=1))}


def test_the_summary_holds_the_latest_answers_of_this_id(shown):
    exercises.homework(6, "other").check(4, 9)
    hw = exercises.homework(6, "1")
    hw.check(4, 2)
    hw.check(4, 3)
    hw.check(4, ...)
    assert "earlier answer still counts" in repr(shown[-1])
    exercises.homework(6, "1").summary()
    assert recorded(shown[-1]) == {4: 3}
    assert shown[-1].title.endswith("1, 2, 3, 5, 6, 7")


def test_an_answer_stays_text_in_its_receipt(shown):
    exercises.homework(6, "<i>").check(4, "<script>$x$")
    assert not any(
        mark in panel._repr_html_() for panel in shown for mark in ("<i>", "<script>", "$x$")
    )
