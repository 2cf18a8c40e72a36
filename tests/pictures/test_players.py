"""The players, driven from Python with the requests that the browser sends."""

import json
from itertools import pairwise

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from PIL import Image

import tutor
from tutor import InputError, datasets, widgets
from tutor._graphics.lettering import width_of
from tutor._graphics.palette import GREY
from tutor._graphics.scene import Texts
from tutor.widgets.film import MOST_FRAMES, WIDTH

ABCD = datasets.abcd()
TABLES = {
    "stations": tutor.normalize(datasets.stations()),
    "raw units": datasets.stations(),
    "one variable": [0, 1, 10, 12],
    "two units": [[0, 0], [1, 1]],
    "repeated units": [[1, 1], [1, 1], [1, 1], [5, 5], [5, 5]],
    "constant variable": [[1, 7], [2, 7], [9, 7]],
    "large offset": 1e9 + np.array([[0, 1], [1, 0], [10, 3], [11, 4]]),
    "24 variables": datasets.rodents(),
    "long names": ABCD.rename(index=lambda name: f"{name} is a unit with a long name " * 3),
}
PLAYERS = {
    "ward": widgets.ward,
    "linkage": widgets.linkage,
    "kmeans": lambda table: widgets.kmeans(table, 2),
    "relocate": lambda table: widgets.relocate(table, np.arange(len(table)) % 2),
    "pam": lambda table: widgets.pam(table, 2),
}


def marks(player, step=None):
    frame = player._film.frame(player.step if step is None else step)
    return {placed.mark.key: placed.mark for placed in frame.marks}


def colors(player, step=None):
    return marks(player, step)["scatter units"].colors


def words(player, step):
    texts = [mark for mark in marks(player, step).values() if isinstance(mark, Texts)]
    return [word for mark in texts for word in mark.words]


def controls(player):
    return {control.name: control for control in player._film.controls}


def ask(player, control, value=0, preview=False):
    replies = []
    player.send = replies.append
    request = {"control": control, "value": value, "step": player.step, "preview": preview}
    player._handle_custom_msg(request, [])
    (reply,) = replies
    return reply


def drag(player, leader, onto_unit, preview=False):
    to = marks(player)["scatter units"].xy[onto_unit].tolist()
    return ask(player, "drag", {"index": leader, "to": to}, preview)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kind", PLAYERS)
def test_every_frame_has_distinct_keys_and_keeps_its_words_on_the_page(kind, table):
    player = PLAYERS[kind](TABLES[table])
    for frame in map(player._film.frame, player.steps):
        shown = [placed.mark for placed in frame.marks]
        assert len({mark.key for mark in shown}) == len(shown)
        assert all(np.isfinite(mark.xy).all() for mark in shown)
        for mark in (mark for mark in shown if isinstance(mark, Texts) and not mark.angle):
            widths = np.array([width_of(word, mark.size) for word in mark.words])
            share = {"left": 0, "center": 0.5, "right": 1}[mark.align]
            left = mark.xy[:, 0] + mark.shift[0] - share * widths
            assert left.min() > -8, mark.words
            assert (left + widths).max() < WIDTH + 8, mark.words
            assert mark.xy[:, 1].min() > 0


def test_ward_writes_the_papers_candidates_and_terms():
    written = words(widgets.ward(ABCD), 2)
    assert {"C + D", "[A,B] + C", "2.6667", "VKO = 2.5 + 0 = 2.5"} <= set(written)


def test_linkage_writes_the_updates_and_follows_its_menu():
    player = widgets.linkage(ABCD)
    player.step = 1
    assert "d([A,B],C) = min(5; 2) = 2" in words(player, 1)
    ask(player, "linkage", controls(player)["linkage"].options.index("complete"))
    assert "d([A,B],C) = max(5; 2) = 5" in words(player, player.step)


@pytest.mark.parametrize(("linkage", "pair"), [("single", [2, 3]), ("complete", [0, 3])])
def test_the_line_joins_the_units_that_set_the_level(linkage, pair):
    shown = marks(widgets.linkage(ABCD, linkage), 3)
    assert np.allclose(shown["scatter link 3"].xy[0], shown["scatter units"].xy[pair])


def test_the_menu_offers_only_linkages_that_suit_the_distance():
    player = widgets.linkage(datasets.soybeans()[:12], "average", "matching")
    assert controls(player)["linkage"].options == ["single", "complete", "average", "mcquitty"]
    assert "principal coordinate 1" in words(player, 0)


def test_a_merge_recolours_only_the_merging_units(z):
    player, tree = widgets.ward(z), tutor.agglomerate(tutor.distances(z))
    assert (colors(player, 0) == GREY).all()
    for (before, after), merge in zip(pairwise(player.steps), tree.steps, strict=True):
        changed = z.index[colors(player, before) != colors(player, after)]
        assert len(changed)
        assert set(changed) <= set(merge.members)


def test_runs_end_in_the_colours_of_their_labels(z):
    for player, fit in [
        (widgets.kmeans(z, 5, seed=3), tutor.kmeans(z, 5, seed=3, starts=1)),
        (widgets.pam(z, 5, "manhattan"), tutor.pam(tutor.distances(z, "manhattan"), 5)),
    ]:
        assert (colors(player, player.steps[-1]) + 1).tolist() == fit.labels.tolist()


def test_relocation_keeps_the_colours_of_the_given_labels():
    player = widgets.relocate(ABCD, [2, 2, 2, 1])
    assert [colors(player, step).tolist() for step in player.steps] == [[1, 1, 1, 0], [1, 1, 0, 0]]


def test_the_stations_slider_cuts_at_its_step(z):
    player, tree = widgets.stations(), tutor.agglomerate(tutor.distances(z))
    assert (marks(player)["map units"].colors + 1).tolist() == tree.cut(5).tolist()
    for k in player.steps:
        shown = marks(player, k)
        assert tutor.agreement(shown["map units"].colors, tree.cut(k)) == 1
        assert shown["map units"].colors.tolist() == shown["profiles units"].colors.tolist()


def test_regions_hold_their_units_and_need_two_variables(z):
    shown = marks(widgets.kmeans(datasets.seven_points(), 3), 1)
    units, regions = shown["scatter units"], shown["scatter regions 0"]
    inside = np.array([Path(region).contains_points(units.xy) for region in regions.xy])
    assert inside.T.tolist() == np.eye(3, dtype=bool)[units.colors].tolist()
    assert not any("regions" in key for key in marks(widgets.kmeans(z, 3), 1))


def test_a_drag_restarts_the_run_and_leaders_keep_their_colours():
    player = widgets.kmeans(ABCD, 2, start=["A", "C"])
    units = marks(player)["scatter units"].xy
    assert drag(player, leader=0, onto_unit=3) == {}
    assert (player.step, colors(player).tolist()) == (1, [1, 1, 1, 0])
    assert np.allclose(marks(player)["scatter centers"].xy, units[[3, 2]])


def test_a_drag_in_progress_gets_one_frame():
    player = widgets.kmeans(ABCD, 2, start=["A", "C"])
    assert len(json.loads(drag(player, 0, 3, preview=True)["preview"])["frames"]) == 1


def test_a_leader_can_be_dropped_on_another_or_off_the_page():
    player = widgets.kmeans(ABCD, 2, start=["A", "D"])
    drag(player, leader=1, onto_unit=0)
    assert set(colors(player)) == {0, 1}
    ask(player, "drag", {"index": 0, "to": [1e5, -1e5]})
    assert (marks(player)["scatter centers"].xy > 0).all()


def test_new_starts_follow_the_seeds_and_k_changes(z):
    player = widgets.kmeans(z, 5, seed=7)
    ask(player, "start")
    ask(player, "k", controls(player)["k"].options.index("3"))
    expected = tutor.kmeans(z, 3, seed=8, starts=1).labels
    assert tutor.agreement(colors(player, player.steps[-1]), expected) == 1


def test_the_reader_picks_two_variables(z):
    player = widgets.ward(z)

    def labels():
        return [marks(player)[f"scatter: {axis} label"].words[0] for axis in "xy"]

    assert labels() == ["principal component 1 (74.6%)", "principal component 2 (20.3%)"]
    ask(player, "across", controls(player)["across"].options.index("padavine"))
    assert labels() == ["padavine", "temp_pmin"]
    ask(player, "up", controls(player)["up"].options.index("padavine"))
    assert labels() == ["temp_pmin", "padavine"]


def test_step_links_to_a_slider_and_stays_within_the_film():
    player, slider = widgets.ward(ABCD), ipywidgets.IntSlider()
    ipywidgets.dlink((slider, "value"), (player, "step"))
    slider.value = 50
    assert player.step == 3


def test_a_long_run_is_abridged_and_says_so():
    player = widgets.ward(datasets.penguins()[:100])
    player.step = 1
    assert len(player.steps) == MOST_FRAMES
    assert player.sentence.startswith("(40 steps skipped.) Merge")
    assert player._film.frame(1).counter == "41 / 99"


@pytest.mark.usefixtures("decimal_comma")
def test_decimal_commas():
    written = words(widgets.ward(ABCD), 2)
    assert "1,5" in written
    assert not any("." in word for word in written)


def test_the_bundle_holds_the_widget_a_page_and_a_picture():
    bundle = widgets.ward(ABCD)._repr_mimebundle_()
    view = "application/vnd.jupyter.widget-view+json"
    assert set(bundle) == {view, "text/html", "image/png", "text/plain"}
    assert bundle["image/png"] in bundle["text/html"]


def test_saving(tmp_path):
    player = widgets.kmeans(ABCD, 2, start=["A", "B"])
    with Image.open(player.save(tmp_path / "run.GIF")) as animation:
        assert animation.n_frames > len(player.steps)
    assert player.save(tmp_path / "step.pdf", step=2).read_bytes().startswith(b"%PDF")
    first, second = (player.save(tmp_path / f"{step}.png", step).read_bytes() for step in (0, 1))
    assert first != second
    assert player.step == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: widgets.ward(np.zeros((10_001, 2))), "at most 10,000 units"),
        (lambda: widgets.kmeans(datasets.penguins(), 31), "at most 30"),
        (lambda: widgets.kmeans(ABCD, 5), "only 4 distinct units"),
        (lambda: widgets.kmeans(2, ABCD), "order of the arguments"),
        (lambda: widgets.ward(ABCD.assign(note="text")), "Leave the column out"),
        (lambda: widgets.ward(ABCD, variables=["X", "Z"]), "no variable 'Z'"),
        (lambda: widgets.linkage(ABCD, "singel"), "Did you mean 'single'"),
        (lambda: widgets.linkage(ABCD, "ward", "manhattan"), "needs Euclidean"),
        (lambda: widgets.pam(tutor.distances(ABCD), 2), "Pass the table"),
        (lambda: widgets.relocate(ABCD, [1, 2]), "2 labels for 4 units"),
        (lambda: widgets.relocate(np.arange(40), range(40)), "at most 30"),
        (lambda: widgets.ward(pd.DataFrame({"v": [1, np.nan]})), "missing value"),
        (lambda: widgets.ward(ABCD).save("steps.mp4"), "one of .gif"),
        (lambda: widgets.ward(ABCD).save("no/such/folder.png"), "no folder"),
        (lambda: widgets.ward(ABCD).save("steps.png", step=4), "at most 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
