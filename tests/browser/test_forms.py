"""Forms on a static page and in a lesson, and the agreement of their lookup with Python's."""

import json
import random

import pandas as pd
import pytest
from playwright.sync_api import expect

from tutor import exercises
from tutor._common import outcomes
from tutor.exercises import Choice, Clusters, Names, Question, forms
from tutor.exercises.course import HOMEWORK, LESSONS, PRACTICE
from tutor.exercises.plain import plain
from tutor.exercises.study import practice_exercise

ODD = [
    "",
    " ",
    "...",
    "two",
    "1/0",
    "0/0",
    "1e999",
    "1,2,3",
    "1 2",
    "--1",
    "5 %",
    ",5",
    "+3.",
    "1e1",
]


def every_question():
    for number in LESSONS:
        yield from (exercise.question for exercise in exercises.lesson(number))
    for week in HOMEWORK.values():
        yield from week.questions("71230045").values()
    yield from (practice_exercise(kind, 1).question for kind in PRACTICE)


def typings(part, value):
    """A number as students type it, its near misses, and both sides of its intervals' ends."""
    ends = [
        end + step for each in part.intervals(value) for end in each for step in (-1e-7, 0, 1e-7)
    ]
    rounded = [f"{x:.{decimals}f}" for x in (value, -value, value * 1.05) for decimals in range(4)]
    styled = [text.replace(".", ",").replace("-", "−") for text in rounded]
    return [*map(repr, ends), *rounded, *styled, f" {3 * value:.3f} / 3 "]


def entries_for(part, chance):
    field = part.blank_field()
    if field.kind == "text":
        return ["", "…", "Some words."]
    known = [*part.right_answers, *part.wrong_answers.values()]
    if field.kind == "number":
        return ODD + [text for value in known for text in typings(part, value)]
    if field.kind == "choice":
        return [None, *field.options]
    if field.kind == "tick":
        sizes = [0, *chance.choices([1, 2], k=20)]
        return [*map(sorted, known), *(chance.sample(field.options, size) for size in sizes)]
    if field.kind == "row":
        exact = [list(map(repr, row)) for row in known]
        others = [text for value in known[0] for text in typings(part, value)] + ODD
    else:
        exact = [part.entry(list(map(sorted, groups))) for groups in known]
        others = [None, 1, 2, 3] * 5
    changed = []
    for other in others:
        changed.append(entry := list(chance.choice(exact)))
        entry[chance.randrange(len(entry))] = other
    return [*exact, *(entry[::-1] for entry in exact), *changed]


def test_the_browser_and_python_agree_on_every_question(page):
    chance = random.Random(0)
    parts = [part for q in every_question() if not q.function for part in q.parts.values()]
    cases = [(part, entries_for(part, chance)) for part in parts]
    page.add_script_tag(content=f"{outcomes.SCRIPT}; window.judge = judgeEntry", type="module")
    page.wait_for_function("window.judge")
    script = (
        "(text) => JSON.stringify(JSON.parse(text).map(([f, all]) => all.map((e) => judge(f, e))))"
    )
    sent = json.dumps([(part.field().json(), entries) for part, entries in cases])
    statuses = []
    for (part, entries), found in zip(cases, json.loads(page.evaluate(script, sent)), strict=True):
        for entry, theirs in zip(entries, found, strict=True):
            ours = part.judge(plain(entry))
            assert theirs["status"] == ours.status, (part, entry)
            if ours.status in ("right", "wrong"):
                assert (theirs["message"], theirs["mistake"]) == (ours.message, ours.mistake)
            statuses.append(ours.status)
    assert len(statuses) > 10_000
    assert set(statuses) == {"right", "wrong", "blank", "unreadable", "written"}


@pytest.fixture
def visit(page, tmp_path):
    def open_page(body):
        head = '<!doctype html><meta charset="utf-8"><body style="font: 15px sans-serif">'
        (tmp_path / "page.html").write_text(head + body + forms.form_html(None), "utf-8")
        page.goto((tmp_path / "page.html").as_uri())

    yield open_page
    assert not page.problems


def test_by_keyboard_alone_and_back_after_a_reload(page, visit):
    exercise = exercises.lesson(4)[2]
    visit(exercise.html())
    parts = exercise.question.parts
    entries = {name: part.entry(plain(part.key)) for name, part in parts.items()}
    for text in [*entries["clusters"], *entries["leader 1"], *entries["leader 2"], entries["VKO"]]:
        page.keyboard.press("Tab")
        page.keyboard.type(str(text).replace(".", ","))
    expect(page.locator("[data-solved]")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status").first).to_contain_text("Solved")
    page.reload()
    expect(page.locator("[data-solved]")).to_have_count(1)
    assert page.evaluate("JSON.parse(localStorage['tutor:lesson-4:2']).solved")

    mistake, slip = next(iter(parts["VKO"].wrong_answers.items()))
    page.get_by_role("textbox", name="VKO").fill(str(slip))
    expect(page.locator("[data-solved]")).to_have_count(0)
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("status").first).to_contain_text(mistake.name)


def test_on_a_phone_everything_fits_and_can_be_read_and_touched(page, visit):
    page.set_viewport_size({"width": 390, "height": 800})
    chosen = [(0, 4), (1, 1), (2, 6), (5, 2), (5, 5)]
    specs = [exercises.lesson(lesson)[number].spec() for lesson, number in chosen]
    visit("".join(forms.form_html(spec, with_script=False) for spec in specs))
    expect(page.locator(".tutor-form")).to_have_count(len(chosen))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    targets = page.locator(".tutor-chip, button, [type=text], textarea")
    sides = targets.evaluate_all("all => all.flatMap((e) => [e.offsetWidth, e.offsetHeight])")
    assert min(sides) >= 44
    size = "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
    assert min(page.locator(".tutor-form *").evaluate_all(size)) >= 11
    assert not page.locator(":is(input, textarea):not([aria-label])").count()


def test_a_lecturers_names_stay_text_and_are_read_whole(page, visit):
    names = ["</script><b>'x'", "salt, coarse", "-1", "1"]
    parts = {
        "<i>": Names(names[:2], among=names),
        "sign": Choice("-1", options=names[2:]),
        "groups": Clusters(pd.Series([1, 1, 2, 2], names)),
    }
    question = Question("Odd", "Odd names.", parts)
    visit(forms.form_html(forms.form_spec(question, "odd"), with_script=False))
    for name in names[:2]:
        page.get_by_role("checkbox", name=name).check()
    page.get_by_role("radio", name="-1").check()
    for row, group in zip(page.get_by_role("radiogroup").all(), "3311", strict=True):
        row.get_by_label(f"group {group}").check()
    page.get_by_role("button").click()
    expect(page.locator("[data-solved]")).to_have_count(1)
    assert not page.locator("b, i").count()
    entries = page.evaluate("JSON.parse(localStorage['tutor:odd']).entries")
    assert question.judge(entries).status == "right"


def test_a_leaders_boxes_say_which_is_x_and_which_y(page, visit):
    visit(exercises.lesson(4)[2].html())
    for name in "XY":
        expect(page.get_by_label(f"leader 2, {name}")).to_have_attribute("placeholder", name)


def test_a_browser_may_refuse_to_store_answers(page, visit):
    refuse = "Storage.prototype.setItem = () => { throw new Error() }"
    visit(f"<script>{refuse}</script>{exercises.lesson(0)[1].html()}")
    page.get_by_role("textbox").fill("1")
    expect(page.locator(".tutor-note")).to_contain_text("Not kept")


def test_a_lesson_in_jupyterlab(lab, page):
    page.set_viewport_size({"width": 1100, "height": 1800})
    opening = "from tutor import exercises\nex = exercises.lesson(2)"
    lab.run(page, "forms.ipynb", opening, "ex.ask(1)", "ex.check(1, [..., ...])", "ex.ask(6)")
    first, last = page.locator(".tutor-form").first, page.locator(".tutor-form").nth(1)
    # In a notebook these keys add, delete and change cells.
    last.get_by_role("radio").first.focus()
    for key in ["a", "d", "d", "m", "2", "ArrowRight"]:
        page.keyboard.press(key)
    expect(last.get_by_label("group 3").first).to_be_checked()
    expect(page.locator(".jp-CodeCell")).to_have_count(4)

    for unit in "AB":
        first.get_by_role("checkbox", name=unit).press("Space")
    level = first.get_by_role("textbox", name="level")
    level.fill("8/2")
    level.press("Shift+Enter")
    expect(last.get_by_label("Exercise 1: solved")).to_be_visible()
    assert "Exercise 1" not in (lab.folder / "forms.ipynb").read_text("utf-8")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "forms.ipynb" in response.url
    ):
        level.press("ControlOrMeta+s")
    assert "Exercise 1" in (lab.folder / "forms.ipynb").read_text("utf-8")

    lab.open(page, "forms.ipynb")
    expect(level).to_have_value("8/2")
    level.fill("4,0")
    expect(first).to_contain_text("Kept in")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.command(page, "notebook:clear-all-cell-outputs")
    lab.command(page, "notebook:run-all-cells")
    expect(level).to_have_value("4,0")
    expect(first).to_contain_text("✓ Solved")
    expect(page.get_by_text("your earlier answer stays")).to_be_visible()
    lab.stop_kernels()
