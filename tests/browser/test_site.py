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
        assert Path(url2pathname(unquote(urlsplit(link).path))).exists(), link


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
    assert "$" not in "".join(page.locator(".prose").all_inner_texts())
    assert page.locator("math[display=block]").count() == source.count("$$") // 2
    players = page.locator(".tutor-player:has(.tutor-next:visible)")
    expect(players).to_have_count(source.count("widgets.") - source.count("widgets.explore"))
    for player in players.all():
        steps(player)
    folds = page.locator(".output:has(details)").first.locator("summary").all()
    for fold in folds:
        fold.click()
    assert folds[-1].inner_text() == "Worked solution"
    assert page.problems == []


@each_lesson
def test_a_deck(site, page, stem):
    page.set_viewport_size({"width": 1280, "height": 720})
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
    assert page.problems == []
