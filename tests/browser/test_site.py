"""The exported site, opened from the disk with every outside request blocked."""

import gc
import os
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from PIL import Image
from playwright.sync_api import expect

from tests.exercises.solved import solutions
from tutor import datasets, exercises
from tutor._common.paths import NOTEBOOKS
from tutor.exercises.course import PRACTICE
from tutor.exercises.study import practice_exercise
from tutor.teaching.site.lectures import LECTURES

each_lesson = pytest.mark.parametrize("stem", sorted(p.stem for p in NOTEBOOKS.glob("*.ipynb")))
# Everything on the current slide that shows and reaches past the projector's edge.
STICKING_OUT = """[...Reveal.getCurrentSlide().querySelectorAll(".sheet *")]
    .filter(e => !e.closest("svg, aside, .tutor-player *") && e.checkVisibility())
    .map(e => [e.tagName, e.getBoundingClientRect()])
    .filter(([_, box]) => box.right > 1281 || box.bottom > 721)
    .map(([name]) => name)"""
TYPE_SIZE = (
    'parseFloat(getComputedStyle(Reveal.getCurrentSlide().querySelector(".sheet")).fontSize)'
)
# Steps a player to its end, and gives the steps at which a board is cut off or under 16 pixels.
UNREADABLE_STEPS = """async (player) => {
    const found = [];
    const unreadable = (b) => b.scrollHeight > b.clientHeight || b.scrollWidth > b.clientWidth + 1
        || parseFloat(getComputedStyle(b).fontSize) < 16;
    do {
        await null;
        const boards = [...player.querySelectorAll(".tutor-board")];
        if (boards.some(unreadable)) found.push(player.dataset.step);
    } while (player.advance(1));
    return found;
}"""
# The height in pixels of each picture's plain type: 12.5/84 of an inch, at 150 dots to the inch.
PICTURE_TYPE = """[...Reveal.getCurrentSlide().querySelectorAll(".cell .picture")]
    .map(p => Math.min(p.width / p.naturalWidth, p.height / p.naturalHeight) * 150 * 12.5 / 84)"""
PHONE, PROJECTOR = {"width": 390, "height": 844}, {"width": 1280, "height": 720}
# The players have tests of their own.
SMALL_TYPE = """[...document.querySelectorAll("body *")]
    .filter(e => !e.closest(".tutor-player") && e.checkVisibility())
    .filter(e => [...e.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
    .filter(e => parseFloat(getComputedStyle(e).fontSize) < 11)
    .map(e => e.outerHTML)"""
# A link within a sentence is as high as its line.
SMALL_TARGETS = """[...document.querySelectorAll("a, summary, button, input, select, textarea")]
    .filter(e => !e.closest(".tutor-player, .prose a") && e.checkVisibility())
    .map(e => e.matches("[type=radio], [type=checkbox]") ? e.closest("label") : e)
    .filter(e => e.getBoundingClientRect().height < 43.5)
    .map(e => e.outerHTML)"""
CUT_OFF_UNSAID = """[...document.querySelectorAll("main :is(table, .picture)")]
    .filter(e => e.checkVisibility() && !e.closest("[data-slides], .tutor-player"))
    .filter(e => e.getBoundingClientRect().right > 380 || e.scrollWidth > e.clientWidth + 1)"""
UNFOLD = 'document.querySelectorAll("details").forEach(f => { f.name = ""; f.open = true })'


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "a site"
    subprocess.run([sys.executable, "-m", "tutor", "export", "--out", out], check=True)
    return out


def visit(page, path):
    page.on("requestfailed", lambda request: page.problems.append(request.url))
    page.on("console", lambda line: line.type == "error" and page.problems.append(line.text))
    page.goto(path.as_uri())
    page.evaluate("document.fonts.ready")
    for link in page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"):
        assert (
            link.startswith("https:") or Path(url2pathname(unquote(urlsplit(link).path))).exists()
        ), link


def steps(player):
    start = int(player.get_attribute("data-step"))
    player.locator(".tutor-next").click()
    expect(player).to_have_attribute("data-step", str(start + 1))


def test_the_index_leads_to_every_page_and_deck(site, page):
    visit(page, site / "index.html")
    assert page.locator(".lessons a").count() == 26 + len(LECTURES) + len(PRACTICE)
    expect(page.locator(".lessons a").first).to_contain_text("Lecture 1")
    assert page.problems == []


@each_lesson
def test_a_page(site, page, stem):
    visit(page, site / f"{stem}.html")
    source = (NOTEBOOKS / f"{stem}.ipynb").read_text("utf-8")
    page.evaluate(UNFOLD)
    assert "$" not in "".join(page.locator(".prose").all_inner_texts())
    assert page.locator(".formula:has(math)").count() == source.count("$$") // 2
    players = page.locator(".tutor-player:has(.tutor-next:visible)")
    cells = [
        c
        for c in nbformat.reads(source, 4).cells
        if "remove-cell" not in c.metadata.get("tags", [])
    ]
    code = "".join(cell.source for cell in cells if cell.cell_type == "code")
    expect(players).to_have_count(code.count("widgets.") - code.count("widgets.explore"))
    for player in players.all():
        steps(player)
    assert page.problems == []


@each_lesson
def test_on_a_page_each_prediction_waits(site, page, stem):
    visit(page, site / f"{stem}.html")
    questions = page.locator(".prose:has(blockquote strong:text-is('Predict.'))")
    assert questions.count() == (NOTEBOOKS / f"{stem}.ipynb").read_text("utf-8").count("Predict.**")
    for question in questions.all():
        after_code = question.locator("xpath=following-sibling::*[2]")
        if after_code.locator(".tutor-player").count():
            # A player shows only what the reader steps to.
            fold = question.locator("xpath=following-sibling::*[3]/details")
            hidden = fold.locator("p").first
        else:
            fold, hidden = after_code, after_code.locator(".output").first
        assert hidden.is_hidden(), question.inner_text()
        fold.locator("summary").first.click()
        assert hidden.is_visible()


@pytest.mark.parametrize("stem", [*each_lesson.args[1], "index", "practice", "credits"])
def test_on_a_phone(site, page, stem):
    page.set_viewport_size(PHONE)
    visit(page, site / f"{stem}.html")
    assert page.locator("nav a:visible").count() == 0
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate(SMALL_TYPE) == []
    assert page.evaluate(SMALL_TARGETS) == []
    page.wait_for_function(f"{CUT_OFF_UNSAID}.length == 0", timeout=5000)
    for picture in page.locator(".tutor-exercise img").all():
        assert picture.evaluate("p => 300 < p.width && p.getBoundingClientRect().right < 390")


def test_a_phone_gets_panels_in_one_column(site, page):
    visit(page, site / "02_single_and_complete_linkage.html")
    page.evaluate(UNFOLD)
    two_trees = page.locator(".picture").last
    assert two_trees.evaluate("picture => picture.width > 2 * picture.height")
    page.set_viewport_size(PHONE)
    page.wait_for_function("p => p.width < p.height", arg=two_trees.element_handle())


def test_the_credits_name_the_maps_data_and_the_fonts_licence(site, page):
    visit(page, site / "credits.html")
    expect(page.locator("tr:has-text('station_locations')")).to_contain_text("CC BY 4.0")
    page.get_by_role("link", name="SIL Open Font License").click()
    expect(page.locator("body")).to_contain_text("The STIX Fonts Project Authors")


@pytest.mark.parametrize("stem", LECTURES)
def test_a_lecture_is_short_and_shows_no_python(site, page, stem):
    visit(page, site / "slides" / f"{stem}.html")
    page.wait_for_function("Reveal.isReady()")
    assert 25 <= page.evaluate("Reveal.getTotalSlides()") <= 35
    assert page.locator(".sheet .code").count() == 0
    assert set(page.locator(".sheet .prose code").all_text_contents()) <= set(datasets.stations())
    shown = "".join(page.locator(".sheet .prose, .sheet pre").all_text_contents())
    assert not [word for word in ("dtype", "array(", "['", "Python") if word in shown]


@pytest.mark.parametrize("stem", [*each_lesson.args[1], *LECTURES])
def test_a_deck(site, page, stem):
    page.set_viewport_size(PROJECTOR)
    visit(page, site / "slides" / f"{stem}.html")
    page.wait_for_function("Reveal.isReady()")
    for slide in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({slide}, 0, 99)")
        for player in page.locator("section.present .tutor-player:visible").all():
            steps(player)
            page.keyboard.press("ArrowLeft")
            assert page.evaluate("Reveal.getIndices().h") == slide
            assert player.evaluate(UNREADABLE_STEPS) == [], f"slide {slide + 1}"
        assert min(page.evaluate(PICTURE_TYPE), default=17) >= 16.5, f"slide {slide + 1}"
        assert page.evaluate(STICKING_OUT) == [], f"slide {slide + 1}"
        assert page.evaluate(TYPE_SIZE) >= 24, f"slide {slide + 1}"
    assert page.locator(".sheet .prose details").count() == 0
    assert page.problems == []


def open_at(page, deck, selector):
    """Open a deck at the first element that matches, and give that element."""
    page.set_viewport_size(PROJECTOR)
    visit(page, deck)
    page.wait_for_function("Reveal.isReady()")
    found = page.locator(selector).first
    found.evaluate("e => Reveal.slide(Reveal.getIndices(e.closest('section')).h, 0, 99)")
    return found


def ink(page, element):
    """Which of an element's pixels are dark, in a picture of the whole slide."""
    x, y, width, height = element.bounding_box().values()
    whole = Image.open(BytesIO(page.screenshot())).convert("L")
    return np.array(whole.crop((x, y, x + width, y + height))) < 200


def test_a_brace_spans_its_formula(site, page):
    braced = open_at(page, site / "slides" / "04_k_means.html", "munder munder")
    assert ink(page, braced)[-12:].any(axis=0).mean() > 0.9


def test_a_roots_bar_clears_the_letters(site, page):
    root = open_at(page, site / "slides" / "09_seven_points.html", "msqrt")
    rows = np.flatnonzero(ink(page, root)[:, 35:].any(axis=1))
    assert np.diff(rows).max() > 3


@pytest.mark.parametrize(
    ("stem", "selector", "lines"),
    [
        ("lecture-1", ".sheet div:text-matches('^d.*max.5; 17. = 17$')", 1),
        ("06_stations_k_means", ".code pre:has-text('starts reach VKO')", 2),
    ],
)
def test_a_line_of_working_or_of_code_is_not_broken(site, page, stem, selector, lines):
    text = open_at(page, site / "slides" / f"{stem}.html", selector)
    count = "e => Math.round(e.offsetHeight / parseFloat(getComputedStyle(e).lineHeight))"
    assert text.evaluate(count) == lines


def open_at_player(page, deck):
    """Open a deck at its last player. Give that player, and a function that gives the slide."""
    page.set_viewport_size(PROJECTOR)
    visit(page, deck)
    page.wait_for_function("Reveal.isReady()")
    player = page.locator("[data-tutor-player]").last
    player.evaluate("player => Reveal.slide(Reveal.getIndices(player.closest('section')).h)")
    return player, lambda: page.evaluate("Reveal.getIndices().h")


@pytest.mark.parametrize("full_screen", [False, True])
@pytest.mark.parametrize("stem", ["03_wards_method", "04_k_means", "05_stations_ward"])
def test_a_clicker_steps_a_player_and_then_goes_on(site, page, stem, full_screen):
    player, slide = open_at_player(page, site / "slides" / f"{stem}.html")
    here, scrubber = slide(), player.locator(".tutor-scrubber")
    first, last = (int(scrubber.get_attribute(end)) for end in ("min", "max"))

    def click_through(key, steps, then):
        assert steps
        if full_screen:
            player.locator(".tutor-full").click()
            page.wait_for_function("document.fullscreenElement")
        for step in steps:
            page.keyboard.press(key)
            assert (slide(), player.get_attribute("data-step")) == (here, str(step))
        page.keyboard.press(key)
        assert slide() == then
        page.wait_for_function("!document.fullscreenElement")

    opening = int(player.get_attribute("data-step"))
    click_through("PageDown", range(opening + 1, last + 1), then=here + 1)
    page.keyboard.press("PageUp")
    click_through("PageUp", range(last - 1, first - 1, -1), then=here - 1)


def test_leaving_a_players_full_screen_keeps_the_decks(site, page):
    player, slide = open_at_player(page, site / "slides" / "03_wards_method.html")
    here = slide()
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    player.locator(".tutor-full").click()
    page.wait_for_function("document.fullscreenElement.closest('.sheet')")
    for _ in range(4):
        page.keyboard.press("PageDown")
    assert slide() == here + 1
    page.wait_for_function("document.fullscreenElement?.contains(Reveal.getCurrentSlide())")


def test_the_stations_slider_opens_at_three_clusters(site, page):
    player, _ = open_at_player(page, site / "slides" / "05_stations_ward.html")
    expect(player).to_have_attribute("data-step", "3")


def test_a_clicker_reveals_the_output_and_its_answer_together(site, page):
    visit(page, site / "slides" / "00_start_here.html")
    page.wait_for_function("Reveal.isReady()")
    page.keyboard.press("PageDown")
    answer = page.locator("section.present").get_by_text("The mean of the three numbers")
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()


def answer(form, place, question):
    """Enter what an independent solver finds, as a reader would."""
    expect(form.locator(".tutor-part")).to_have_count(len(question.parts))
    if question.rubric:
        form.locator("textarea").fill("Three kinds of field.")
        return
    found = next(solutions(place, question))
    found = found if "" not in question.parts else {"": found}
    for box, (name, part) in zip(
        form.locator(".tutor-part").all(), question.parts.items(), strict=True
    ):
        field, entry = part.field(), part.entry(found[name])
        if field.kind in ("number", "row"):
            for i, typed in enumerate([entry] if field.kind == "number" else entry):
                box.locator("input").nth(i).fill(typed.replace(".", ","))
        elif field.kind == "groups":
            for i, group in enumerate(entry):
                box.get_by_role("radiogroup").nth(i).locator("label").nth(group - 1).click()
        else:
            for option in [entry] if field.kind == "choice" else entry:
                box.locator("label").nth(field.options.index(option)).click()
    form.get_by_role("button", name="Check").click()
    expect(form).to_contain_text("Solved", timeout=5000)


@each_lesson
def test_every_exercise_but_a_function_is_solved_on_a_phone(site, page, stem):
    page.set_viewport_size(PHONE)
    visit(page, site / f"{stem}.html")
    lesson = int(stem[:2])
    asked = {n: e.question for n, e in enumerate(exercises.lesson(lesson), 1)}
    asked = {n: question for n, question in asked.items() if not question.function}
    forms = page.locator("tutor-form").all()
    for form, (number, question) in zip(forms, asked.items(), strict=True):
        answer(form, f"lesson{lesson}.{number}", question)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_text("Lessons", exact=True).click()
    page.locator("nav .home:visible").click()
    tally = page.locator(".tally[data-begun]")
    expect(tally).to_have_text(f"{len(asked)} of {len(asked)} solved")
    expect(tally).to_have_attribute("data-tally", stem)
    assert page.problems == []


def test_a_mistake_is_named_and_answers_stay_until_they_are_cleared(site, page):
    question = exercises.lesson(0)[2].question
    visit(page, site / "00_start_here.html")
    form, tally = page.locator("tutor-form").nth(1), page.locator(".beside [aria-current] .tally")
    for box, typed in zip(form.locator("input").all(), ["4", "19"], strict=True):
        box.fill(typed)
    page.keyboard.press("Enter")
    expect(form).to_contain_text("Units are the rows")
    assert "Units are the rows" in repr(question.judge({"units": 4, "variables": 19}).panel())
    expect(tally).to_be_hidden()
    answer(form, "lesson0.2", question)
    page.reload()
    expect(form).to_contain_text("Solved")
    expect(tally).to_have_text("1 of 4 solved")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my answers").click()
    expect(form.locator("input").first).to_have_value("")
    expect(tally).to_be_hidden()


@pytest.mark.parametrize("kind", PRACTICE)
def test_practice_goes_on_from_the_first_unsolved_problem(site, page, kind):
    page.set_viewport_size(PHONE)
    visit(page, site / "index.html")
    page.locator(f"a[href='practice.html#{kind}']").click()
    section = page.locator(f"#{kind}")
    for seed in (1, 2):
        answer(
            section.locator("tutor-form"),
            f"practice.{kind}",
            practice_exercise(kind, seed).question,
        )
        section.get_by_role("button", name="Next problem").click()
    page.reload()
    expect(section.locator("option:checked")).to_have_text("Problem 3")
    expect(section.locator(".tally")).to_have_text("2 of 30 solved")
    section.locator("> select").select_option("Problem 1 ✓")
    expect(section.locator("tutor-form")).to_contain_text("Solved")
    assert page.problems == []


@pytest.mark.parametrize("kind", ["linkage", "ward", "kmeans", "pam"])
def test_practice_has_runs_in_which_the_reader_moves(site, page, kind):
    visit(page, site / "practice.html")
    section, pictures = page.locator(f"#{kind}-moves"), set()
    section.locator("summary").click()
    for _ in range(3):
        expect(section.get_by_role("button", name="Just watch")).to_be_visible()
        pictures.add(section.locator(".tutor-picture").first.inner_html())
        steps(section.locator(".tutor-player"))
        section.get_by_role("button", name="Next problem").click()
    assert len(pictures) == 3
    assert page.problems == []


@pytest.fixture
def firefox(tmp_path):
    if (executable := shutil.which("firefox-esr") or shutil.which("firefox")) is None:
        stop = pytest.fail if os.environ.get("TUTOR_REQUIRE_BROWSER") else pytest.skip
        stop("Firefox is not on the PATH")
    # Marionette lets files share their storage, which a reader's Firefox does not.
    preferences = {"security.fileuri.strict_origin_policy": True}
    log = str(tmp_path / "gecko.log")
    driver = Marionette(bin=executable, port=0, headless=True, gecko_log=log, prefs=preferences)
    driver.start_session()
    driver.timeout.implicit = 30
    yield driver
    driver.quit()
    driver.cleanup()
    del driver
    gc.collect()  # Its profile complains if it is collected only when Python exits.


def test_in_firefox_answers_are_checked_kept_and_counted(site, firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def shows(selector, text):
        Wait(firefox, 30).until(lambda _: text in find(selector).text, message=selector)

    for path, place, question, scope, name in [
        ("00_start_here.html", "lesson0.1", exercises.lesson(0)[1].question, "main", "00"),
        (
            "practice.html#distance",
            "practice.distance",
            practice_exercise("distance", 1).question,
            "#distance",
            "practice",
        ),
    ]:
        firefox.navigate(f"{site.as_uri()}/{path}")
        found = next(solutions(place, question))
        values = found.values() if isinstance(found, dict) else [found]
        boxes = find(f"{scope} .tutor-form").find_elements(By.CSS_SELECTOR, "input")
        for box, value in zip(boxes, values, strict=True):
            box.send_keys(f"{value:.2f}")
        boxes[-1].send_keys(Keys.ENTER)
        shows(f"{scope} .tutor-form", "Solved")
        firefox.navigate((site / "index.html").as_uri())
        shows(f"[data-tally^='{name}']", "1 of ")
    firefox.navigate((site / "00_start_here.html").as_uri())
    shows(".tutor-form", "Solved")


def test_in_firefox_a_clicker_steps_a_player(site, firefox):
    firefox.navigate((site / "slides" / "03_wards_method.html").as_uri())
    player = firefox.find_elements(By.CSS_SELECTOR, "[data-tutor-player]")[-1]
    go = "Reveal.slide(Reveal.getIndices(arguments[0].closest('section')).h)"
    firefox.execute_script(go, [player], sandbox=None)
    firefox.actions.sequence("key", "clicker").send_keys(Keys.PAGE_DOWN).perform()
    assert player.get_attribute("data-step") == "1"
