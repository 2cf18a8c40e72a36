"""The learner makes the moves, in a saved player with no kernel and no network."""

import gc
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

import tutor
from tests.browser.test_players import EVERY_PLAYER, opened  # noqa: F401
from tutor import datasets, widgets

ABCD = datasets.abcd()


class Learner:
    def __init__(self, root):
        self.root, self.page = root, root.page
        self.sentence, self.feedback = root.locator(".tutor-sentence"), root.get_by_role("status")

    def press(self, name):
        self.root.get_by_role("button", name=name).click()

    def enter(self, *numbers):
        for field, typed in zip(self.root.get_by_role("textbox").all(), numbers, strict=True):
            field.clear()
            field.press_sequentially(typed)
        self.page.keyboard.press("Enter")

    def click_spot(self, place):
        self.root.locator(".tutor-spot").nth(place).click(force=True)

    @property
    def sketches(self):
        return self.root.locator('path[style*="dasharray"]').count()


@pytest.fixture
def play(opened):  # noqa: F811
    return lambda player, step=None: Learner(opened(player, step))


@pytest.mark.parametrize(("linkage", "lines"), [("average", 2), ("centroid", 1)])
def test_a_wrong_pair_shows_what_the_linkage_looks_at(play, linkage, lines):
    me = play(widgets.linkage(ABCD, linkage, your_move=True), 1)
    me.press("Your move")
    me.press("[A,B] and D")
    expect(me.feedback).to_contain_text("A closer pair exists.")
    drawn = me.root.locator('path[style*="dasharray"]').all()
    assert sum(path.get_attribute("d").count("M") for path in drawn) == lines


def test_linkage_from_a_wrong_pair_to_the_tally(play):
    me = play(widgets.linkage(ABCD, your_move=True))
    me.press("B and C")
    expect(me.feedback).to_have_text("✗ B and C would merge at level 2. A closer pair exists.")
    assert me.sketches == 1
    me.click_spot(0)
    me.click_spot(1)
    me.enter("5", "ten")
    expect(me.feedback).to_contain_text("Put a number in every box")
    me.enter("5", "10")
    expect(me.feedback).to_contain_text("Complete linkage would give that.")
    me.enter("4/2", "10,0")
    expect(me.sentence).to_have_text("✓ Right. Merge A and B at level 1.")
    me.page.keyboard.press("Enter")
    me.press("[A,B] and C")
    me.enter("4")
    me.press("Your move")
    me.press("Show me")
    expect(me.sentence).to_contain_text("at level 4. Right at the first try: 2 of 5.")


def test_ward_answers_a_dear_merge_with_its_arithmetic(play):
    me = play(widgets.ward(ABCD, your_move=True))
    me.press("B and C")
    expect(me.feedback).to_contain_text("B with C would raise VKO by 1·1/(1+1) × 2 = 1.")
    me.press("A and B")
    me.enter("0.5")
    expect(me.root).to_have_attribute("data-step", "1")


def test_either_side_of_a_tie_is_right(play):
    me = play(widgets.ward([0, 1, 5, 6], your_move=True))
    me.press("2 and 3")
    expect(me.feedback).to_contain_text("✓ Right: this is a tie.")


def test_kmeans_assigns_each_unit_and_computes_the_means(play):
    me = play(widgets.kmeans(ABCD, 2, start=["A", "D"], your_move=True))
    me.click_spot(1)
    expect(me.feedback).to_contain_text("(1−5)² + (1−2)² = 17")
    for leader in "1122":
        me.press(f"leader {leader}")
    me.press("Your move")
    me.enter("1.5", "1", "4", "2")
    expect(me.sentence).to_contain_text("VKO is 2.5")


def test_in_a_large_table_a_leader_is_placed_by_a_click(play):
    me = play(widgets.kmeans(np.mgrid[-3:4, -3:4].reshape(2, -1).T, 1, your_move=True), step=1)
    me.press("Your move")
    box = me.root.locator('svg path[style*="#1478bd"]').nth(1).bounding_box()
    me.page.mouse.click(box["x"] + 9, box["y"] + box["height"] / 2)
    expect(me.feedback).to_have_text("✗ The mean lies further right.")
    me.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(me.root).to_have_attribute("data-step", "2")


def test_relocation_on_the_stations(play, z):
    me = play(widgets.relocate(z, tutor.agglomerate(tutor.distances(z)).cut(5), your_move=True))
    me.press("Kočevje to cluster 1")
    expect(me.feedback).to_contain_text("VKO would not fall.")
    me.press("Bilje pri Novi Gorici to cluster 5")
    expect(me.sentence).to_contain_text("Right at the first try: 0 of 1.")


def test_pam_builds_swaps_and_stops(play):
    table = pd.DataFrame({"v": [5, 7, 11, 17, 23, 24]}, list("ABCDEF"))
    me = play(widgets.pam(table, 2, your_move=True))
    for move in "C", "E":
        me.root.get_by_role("button", name=move, exact=True).click()
        me.press("Your move")
    me.press("No swap helps")
    expect(me.feedback).to_contain_text("There is a swap")
    me.press("B for C")
    me.press("Your move")
    me.press("No swap helps")
    expect(me.sentence).to_contain_text("PAM stops. Right at the first try: 3 of 4.")


def test_a_clicker_shows_the_move_and_then_asks_the_next(play):
    me, seen = play(widgets.ward(ABCD, your_move=True)), []
    while me.root.evaluate("root => root.advance(1)"):
        seen.append(me.sentence.inner_text().split()[0])
    assert seen == ["Merge", "Which", "Merge", "Which", "Merge"]


def test_a_small_player_switches_between_watching_and_playing(play):
    me = play(widgets.ward(ABCD))
    me.press("Try it yourself")
    expect(me.sentence).to_contain_text("Which merge")
    me.press("Just watch")
    expect(me.sentence).to_contain_text("each unit on its own")


def test_names_in_tasks_stay_text(play):
    me = play(widgets.linkage(ABCD.set_axis(["<b>x</b>", "$a$", "</script>", "D"]), your_move=True))
    me.press("<b>x</b> and </script>")
    expect(me.feedback).to_contain_text("<b>x</b> and </script> would merge")


def test_every_player_runs_to_its_end_in_firefox(tmp_path, z):
    if not (executable := shutil.which("firefox-esr")):
        (pytest.fail if os.environ.get("TUTOR_REQUIRE_BROWSER") else pytest.skip)("No Firefox")
    firefox = Marionette(bin=executable, port=0, headless=True, gecko_log=str(tmp_path / "log"))
    try:
        firefox.start_session()
        for name, make in EVERY_PLAYER.items():
            player = make(z, your_move=True)
            firefox.navigate(player.save(tmp_path / f"{name}.html").as_uri())
            Wait(firefox, 60).until(lambda each: each.find_elements(By.CLASS_NAME, "tutor-next"))
            for button in firefox.find_elements(By.CSS_SELECTOR, ".tutor-task button")[:1]:
                button.click()
                assert {"✓", "✗"} & set(firefox.find_element(By.TAG_NAME, "body").text)
            script = """const root = document.querySelector("[data-tutor-player]");
                while (root.advance(1));
                return Number(root.dataset.step);"""
            assert firefox.execute_script(script, sandbox=None) == player.steps[-1]
    finally:
        firefox.quit()
        firefox.cleanup()
    # Its profile complains if it is collected only when Python exits.
    firefox = button = None
    gc.collect()
