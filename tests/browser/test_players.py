"""Saved players in a browser, with no kernel and no network."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tutor import datasets, widgets


@pytest.fixture
def opened(page, tmp_path):
    def open_saved(player, step=None):
        page.goto(player.save(tmp_path / "player.html", step).as_uri())
        page.locator(".tutor-player").wait_for()
        return page.locator(".tutor-player")

    yield open_saved
    assert page.problems == []


def first_leader(root):
    """Where the first symbol with a dark rim stands."""
    return root.evaluate("""root => [...root.querySelectorAll("path")]
        .find(path => getComputedStyle(path).stroke == getComputedStyle(root).color
            && getComputedStyle(path).fill != "none")
        .getBoundingClientRect().x""")


def test_the_working_is_a_table_with_the_smallest_entry_tinted(opened):
    matrix = opened(widgets.linkage(datasets.abcd()), step=2).get_by_role("table").first
    rows = [row.split() for row in matrix.get_by_role("row").all_inner_texts()]
    assert rows == [["[A,B]", "C", "D"], ["[A,B]", "0", "2", "10"], ["C", "0", "4"], ["D", "0"]]
    tinted = """cells => cells
        .filter(cell => getComputedStyle(cell).backgroundColor != "rgba(0, 0, 0, 0)")
        .map(cell => cell.innerText)"""
    assert matrix.get_by_role("cell").evaluate_all(tinted) == ["2"]


@pytest.mark.parametrize(
    "play",
    [widgets.ward, widgets.linkage, lambda z: widgets.kmeans(z, 5), lambda z: widgets.pam(z, 5)],
)
def test_the_stations_working_needs_no_scrolling_and_the_buttons_stay_put(opened, z, play):
    player = play(z)
    root, heights = opened(player), set()
    scrolling = """boards => boards
        .filter(b => b.scrollHeight > b.clientHeight || b.scrollWidth > b.clientWidth)
        .map(b => b.innerText)"""
    for _ in player.steps:
        assert root.locator(".tutor-board").evaluate_all(scrolling) == []
        heights.add(root.get_by_label("Back").bounding_box()["y"])
        root.press("ArrowRight")
    assert len(heights) == 1


def test_buttons_scrubber_and_keys_step(opened, page):
    root = opened(widgets.ward(datasets.abcd()))
    root.locator(".tutor-next").click()
    expect(root.locator(".tutor-sentence")).to_have_text("Merge A and B: VKO rises by 0.5 to 0.5.")
    expect(root.get_by_text("VKO = 0.5 + 0 = 0.5")).to_be_visible()
    for key, step in [("ArrowRight", 2), ("End", 3), ("ArrowRight", 3), ("Home", 0), ("Enter", 1)]:
        page.keyboard.press(key)
        assert root.get_attribute("data-step") == str(step)
    root.locator(".tutor-scrubber").fill("3")
    expect(root.locator(".tutor-next")).to_have_text("Finished")
    root.locator(".tutor-back").click()
    assert root.get_attribute("data-step") == "2"


def test_playing_stops_at_the_end_and_when_the_reader_takes_over(opened, page):
    page.clock.install()
    root = opened(widgets.ward(datasets.abcd()))
    root.get_by_label("Play").click()
    page.clock.run_for(20_000)
    assert root.get_attribute("data-step") == "3"
    root.get_by_label("Play").click()
    root.locator(".tutor-scrubber").fill("2")
    page.clock.run_for(20_000)
    assert root.get_attribute("data-step") == "2"


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_marks_glide_unless_motion_is_reduced(opened, page, motion, glides):
    page.emulate_media(reduced_motion=motion)
    page.clock.install(time=0)
    root = opened(widgets.kmeans(datasets.abcd(), 2, start=["A", "D"]), step=1)
    page.clock.pause_at(1000)
    before = first_leader(root)
    root.press("ArrowRight")
    page.clock.run_for(200)
    midway = first_leader(root)
    page.clock.run_for(1000)
    assert before != midway
    assert (midway != first_leader(root)) == glides


def test_only_handled_keys_are_kept_from_the_page(opened, page):
    root = opened(widgets.stations())
    page.evaluate("() => { window.heard = []; onkeydown = event => { heard.push(event.key) } }")
    for key in ["ArrowRight", "ArrowLeft", "Home", " ", "PageDown", "x"]:
        root.press(key)
    assert page.evaluate("heard") == ["PageDown", "x"]


def test_full_screen_is_larger_and_follows_a_clicker(opened, page):
    root = opened(widgets.stations())
    usual = root.locator(".tutor-stage").bounding_box()["width"]
    root.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    for key in ["PageDown", "PageDown", "PageUp"]:
        page.keyboard.press(key)
    expect(root.locator(".tutor-counter")).to_have_text("k = 6")
    assert root.locator(".tutor-stage").bounding_box()["width"] > usual


def test_a_deck_steps_a_player_until_it_has_no_step_left(opened, page):
    root = opened(widgets.ward(datasets.abcd()))
    page.evaluate("document.body.classList.add('reveal')")
    root.press("f")
    page.wait_for_function("document.fullscreenElement")
    root.press("PageDown")
    advance = "by => document.querySelector('[data-tutor-player]').advance(by)"
    assert [page.evaluate(advance, 1) for _ in range(4)] == [True, True, True, False]
    page.wait_for_function("!document.fullscreenElement")
    assert [page.evaluate(advance, -1) for _ in range(4)] == [True, True, True, False]


SMALLEST_TYPE = """root => Math.min(
    ...[...root.querySelectorAll("text, td, th, button, .tutor-board div")]
    .filter(node => node.textContent.trim())
    .map(node => parseFloat(getComputedStyle(node).fontSize)
        * (node.getScreenCTM ? node.ownerSVGElement.getScreenCTM().a : 1)))"""
EVERY_PLAYER = {
    "ward": widgets.ward,
    "linkage": lambda z, **how: widgets.linkage(z, "average", **how),
    "kmeans": lambda z, **how: widgets.kmeans(z, 5, **how),
    "relocate": lambda z, **how: widgets.relocate(z, [1, 2, 3] * 6 + [1], **how),
    "pam": lambda z, **how: widgets.pam(z, 3, **how),
    "stations": lambda z, **how: widgets.stations(),
}


@pytest.mark.parametrize("name", EVERY_PLAYER)
def test_a_player_is_readable_on_a_phone_a_laptop_and_a_slide(opened, page, z, name):
    root = opened(EVERY_PLAYER[name](z, your_move=True))
    for _ in range(4):
        # A phone's 390 px, less a page's margins.
        for width, height in (358, 800), (720, 800), (1366, 625 - 130), (1280, 720):
            page.set_viewport_size({"width": width, "height": height})
            assert root.evaluate(SMALLEST_TYPE) >= 11
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            if width > 390:
                assert root.bounding_box()["height"] <= height
            else:
                boxes = [each.bounding_box() for each in root.locator("button:visible").all()]
                assert min(min(box["width"], box["height"]) for box in boxes) >= 40
        root.evaluate("root => root.advance(1)")


def test_a_player_fits_a_slide_and_hides_what_needs_a_kernel(opened, z):
    root = opened(widgets.kmeans(z, 5))
    box = root.bounding_box()
    assert box["width"] == 1150
    assert box["height"] <= 600
    assert root.locator("select, .tutor-handle").count() == 0


def test_names_stay_text(opened):
    names = ["<b>x</b>", "$a_1$", "</script>", '"><!--']
    root = opened(widgets.linkage(datasets.abcd().set_axis(names)), step=1)
    assert set(names) <= set(root.locator("svg").first.locator("text").all_text_contents())
    assert root.get_by_role("row").first.inner_text().split() == names
    expect(root.locator(".tutor-sentence")).to_have_text("Merge <b>x</b> and $a_1$ at level 1.")


def test_pointing_at_a_unit_names_it(opened, page):
    table = pd.DataFrame({"v": range(-20, 21)}, [f"unit {i}" for i in range(-20, 21)])
    root = opened(widgets.kmeans(table, 1))
    expect(root.get_by_text("unit 0")).to_have_count(0)
    grey = root.locator('svg path[style*="#7f8791"]').last.bounding_box()
    page.mouse.move(grey["x"] + grey["width"] / 2, grey["y"] + grey["height"] / 2)
    expect(root.get_by_text("unit 0")).to_be_visible()


def test_an_output_plays_as_html_alone_twice_on_a_page(page):
    output = widgets.ward(datasets.abcd())._repr_mimebundle_()["text/html"]
    page.set_content(f"<!doctype html>{output}{output}")
    page.locator(".tutor-next").nth(1).click()
    steps = [root.get_attribute("data-step") for root in page.locator(".tutor-player").all()]
    assert (steps, page.locator("img").count(), page.problems) == (["0", "1"], 0, [])
