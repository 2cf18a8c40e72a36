"""The exported site, opened from the disk with every outside request blocked."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from tutor._common.paths import NOTEBOOKS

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
UNFOLD = 'document.querySelectorAll("details").forEach(fold => fold.open = true)'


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
        assert link.startswith("https:") or Path(url2pathname(unquote(urlsplit(link).path))).exists(), link


def steps(player):
    start = int(player.get_attribute("data-step"))
    player.locator(".tutor-next").click()
    expect(player).to_have_attribute("data-step", str(start + 1))


def test_the_index_leads_to_every_page_and_deck(site, page):
    visit(page, site / "index.html")
    assert page.locator(".lessons a").count() == 26
    assert page.problems == []


@each_lesson
def test_a_page(site, page, stem):
    visit(page, site / f"{stem}.html")
    source = (NOTEBOOKS / f"{stem}.ipynb").read_text("utf-8")
    page.evaluate(UNFOLD)
    assert "$" not in "".join(page.locator(".prose").all_inner_texts())
    assert page.locator(".formula:has(math)").count() == source.count("$$") // 2
    players = page.locator(".tutor-player:has(.tutor-next:visible)")
    expect(players).to_have_count(source.count("widgets.") - source.count("widgets.explore"))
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


@pytest.mark.parametrize("stem", [*each_lesson.args[1], "index", "credits"])
def test_on_a_phone(site, page, stem):
    page.set_viewport_size(PHONE)
    visit(page, site / f"{stem}.html")
    assert page.locator("nav a:visible").count() == 0
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate(SMALL_TYPE) == []
    assert page.evaluate(SMALL_TARGETS) == []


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


@each_lesson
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
        assert page.evaluate(STICKING_OUT) == [], f"slide {slide + 1}"
        assert page.evaluate(TYPE_SIZE) >= 20, f"slide {slide + 1}"
    assert page.locator(".sheet .prose details").count() == 0
    assert page.problems == []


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
