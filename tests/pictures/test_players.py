"""The players, driven from Python with the requests that the browser sends."""

import json
import re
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
from tutor._graphics.marks import Areas, Lines, Points, Texts
from tutor._graphics.palette import GREY
from tutor.widgets.film import WIDTH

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


class Seen:
    """What a reader sees at a step, told apart by its looks."""

    def __init__(self, player, step=None, picture=0):
        self.frame = player._film.frame(player.step if step is None else step)
        self.marks = self.frame.pictures[picture].marks

    def of(self, kind):
        return [mark for mark in self.marks if isinstance(mark, kind)]

    @property
    def units(self):
        """The symbols that show a name when they are pointed at."""
        (units,) = (mark for mark in self.of(Points) if mark.tips)
        return units

    @property
    def centers(self):
        """The symbols with a dark rim."""
        (centers,) = (mark for mark in self.of(Points) if mark.outlined)
        return centers

    @property
    def words(self):
        return [word for mark in self.of(Texts) for word in mark.words]

    @property
    def axis_labels(self):
        """The lowest words, and those that stand on end."""
        lowest = min(self.of(Texts), key=lambda mark: mark.xy[:, 1].min())
        return [*lowest.words, *(mark.words[0] for mark in self.of(Texts) if mark.angle == 90)]

    @property
    def working(self):
        """The lines of the working, as a saved picture writes them."""
        marks = [mark for board in self.frame.boards for mark in board.marks()]
        lines = [line for mark in marks if isinstance(mark, Texts) for line in mark.words]
        return [re.sub(" +", " ", line) for line in lines]


def colors(player, step=None):
    return Seen(player, step).units.colors


def menu(player, label):
    (control,) = (control for control in player._film.controls() if control.label == label)
    return control


def ask(player, control, value=0, preview=False):
    replies = []
    player.send = replies.append
    request = {"control": control, "value": value, "step": player.step, "preview": preview}
    player._handle_custom_msg(request, [])
    (reply,) = replies
    return reply


def choose(player, label, option=None):
    """Pick from the menu with this label, or press the button."""
    control = menu(player, label)
    ask(player, control.name, control.options.index(option) if option else 0)


def drag(player, leader, onto_unit, preview=False):
    to = Seen(player).units.xy[onto_unit].tolist()
    return ask(player, "drag", {"index": leader, "to": to}, preview)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kind", PLAYERS)
def test_every_frame_keeps_its_words_on_the_page(kind, table):
    player = PLAYERS[kind](TABLES[table])
    for frame in map(player._film.frame, player.steps):
        shown = [mark for picture in frame.pictures for mark in picture.marks]
        # Of two marks with one key, only one would be drawn.
        assert len({(p.box, mark.key) for p in frame.pictures for mark in p.marks}) == len(shown)
        shown += [mark for board in frame.boards for mark in board.marks() if len(mark.xy)]
        assert all(np.isfinite(mark.xy).all() for mark in shown)
        for mark in (mark for mark in shown if isinstance(mark, Texts) and not mark.angle):
            letters = ["0" * len(word) for word in mark.words] if mark.fixed_width else mark.words
            widths = np.array([width_of(word, mark.size) for word in letters])
            widths *= 0.602 / width_of("0", 1) if mark.fixed_width else 1
            share = {"left": 0, "center": 0.5, "right": 1}[mark.align]
            left = mark.xy[:, 0] + mark.shift[0] - share * widths
            assert left.min() > -8, mark.words
            assert (left + widths).max() < WIDTH + 8, mark.words
            assert mark.xy[:, 1].min() > 0


def test_ward_writes_the_papers_candidates_and_terms():
    written = Seen(widgets.ward(ABCD), 2).working
    assert {"C + D 2 2.5", "[A,B] + C 2.1667 2.6667", "VKO = 2.5 + 0 = 2.5"} <= set(written)


def test_a_saved_picture_tints_the_smallest_entry():
    _, tint, _, table = Seen(widgets.linkage(ABCD), 2).frame.boards[0].marks()
    (left, bottom), (right, top) = tint.xy[0].min(axis=0), tint.xy[0].max(axis=0)
    (line,) = (
        words for words, y in zip(table.words, table.xy[:, 1], strict=True) if bottom < y < top
    )
    start, end = np.rint((np.array([left, right]) - table.xy[0, 0]) / (0.602 * table.size))
    assert (line.split()[0], line[int(start) : int(end)].strip()) == ("[A,B]", "2")


def test_linkage_writes_the_updates_and_follows_its_menu():
    player = widgets.linkage(ABCD)
    player.step = 1
    assert "d([A,B],C) = min(5; 2) = 2" in Seen(player).working
    choose(player, "Linkage", "complete")
    assert "d([A,B],C) = max(5; 2) = 5" in Seen(player).working


@pytest.mark.parametrize(("linkage", "pair"), [("single", [2, 3]), ("complete", [0, 3])])
def test_the_line_joins_the_units_that_set_the_level(linkage, pair):
    seen = Seen(widgets.linkage(ABCD, linkage), 3)
    thickest = max(seen.of(Lines), key=lambda mark: mark.width)
    assert np.allclose(thickest.xy, seen.units.xy[pair])


def test_the_menu_offers_only_linkages_that_suit_the_distance():
    player = widgets.linkage(datasets.soybeans()[:12], "average", "matching")
    assert menu(player, "Linkage").options == ["single", "complete", "average", "mcquitty"]
    assert "principal coordinate 1" in Seen(player).words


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
    assert (player.step, widgets.stations(k=3).step) == (5, 3)
    for k in player.steps:
        on_map, profiles = Seen(player, k, picture=1).units.colors, Seen(player, k, picture=2)
        assert (on_map + 1).tolist() == tree.cut(k).tolist()
        assert on_map.tolist() in [mark.colors.tolist() for mark in profiles.of(Lines)]


def test_regions_hold_their_units_keep_to_the_picture_and_need_two_variables(z):
    # From this start, no unit lies exactly on a border.
    points = datasets.seven_points()
    seen = Seen(widgets.kmeans(points, 3, list(points.index[[0, 3, 5]])), 1)
    (regions,), box = seen.of(Areas), seen.frame.pictures[0].box
    inside = np.array([Path(region).contains_points(seen.units.xy) for region in regions.xy])
    assert inside.T.tolist() == np.eye(3, dtype=bool)[seen.units.colors].tolist()
    assert ((box.low < regions.xy) & (regions.xy < box.low + box.size)).all()
    assert Seen(widgets.kmeans(z, 3), 1).of(Areas) == []


def test_a_drag_restarts_the_run_and_leaders_keep_their_colours():
    player = widgets.kmeans(ABCD, 2, start=["A", "C"])
    units = Seen(player).units.xy
    assert drag(player, leader=0, onto_unit=3) == {}
    assert (player.step, colors(player).tolist()) == (1, [1, 1, 1, 0])
    assert np.allclose(Seen(player).centers.xy, units[[3, 2]])


def test_a_drag_in_progress_gets_one_frame():
    player = widgets.kmeans(ABCD, 2, start=["A", "C"])
    frames = json.loads(drag(player, 0, 3, preview=True)["preview"])["frames"]
    assert [step for step, frame in enumerate(frames) if frame] == [1]


def test_a_leader_can_be_dropped_on_another_or_off_the_page():
    player = widgets.kmeans(ABCD, 2, start=["A", "D"])
    drag(player, leader=1, onto_unit=0)
    assert set(colors(player)) == {0, 1}
    ask(player, "drag", {"index": 0, "to": [1e5, -1e5]})
    assert (Seen(player).centers.xy > 0).all()


def test_the_sum_before_the_leaders_move_is_not_called_vko():
    player = widgets.kmeans(ABCD, 2, start=["A", "D"])
    titles = [Seen(player, step).frame.pictures[1].title for step in (1, 2, 3)]
    assert titles == ["Sum of squared distances to the leaders", "VKO", "VKO"]


@pytest.mark.parametrize("variables", [None, ["Y", "X"]])
def test_a_dragged_unit_changes_the_matrix_and_the_tree_until_it_is_put_back(variables):
    player = widgets.linkage(ABCD, variables=variables)
    player.step, before = 1, Seen(player).units.xy
    # C goes a quarter of the way from D back to where it was.
    ask(player, "drag", {"index": 2, "to": (0.75 * before[3] + 0.25 * before[2]).tolist()})
    assert player.sentence == "Merge C and D at level 0.25."
    assert ("C (2; 4.5)" if variables else "C (4.5; 2)") in Seen(player).words
    assert np.allclose(Seen(player).units.xy[[0, 1, 3]], before[[0, 1, 3]])
    choose(player, "Put back")
    assert player.sentence == "Merge A and B at level 1."
    assert ABCD.equals(datasets.abcd())


def test_only_units_of_a_small_table_of_two_variables_can_be_dragged(z):
    tables = [ABCD, z.iloc[:5], z.iloc[:, :2], [1, 2, 4]]
    marks = [Seen(widgets.ward(table)).of(Points) for table in tables]
    assert [any(m.draggable for m in each) for each in marks] == [True, False, False, False]


def test_the_opening_frame_is_sent_first_and_the_rest_when_it_is_needed():
    player = widgets.ward(ABCD)
    sent = [json.loads(player._encoded)["frames"]]
    player.step = 1
    sent.append(json.loads(player._encoded)["frames"])
    assert [list(map(bool, frames)) for frames in sent] == [[True, False, False, False], [True] * 4]
    assert [bool(frames[0]["tasks"]) for frames in sent] == [False, True]


def test_new_starts_follow_the_seeds_and_k_changes(z):
    player = widgets.kmeans(z, 5, seed=7)
    choose(player, "New start")
    choose(player, "k", "3")
    expected = tutor.kmeans(z, 3, seed=8, starts=1).labels
    assert tutor.agreement(colors(player, player.steps[-1]), expected) == 1


def test_the_reader_picks_two_variables(z):
    player = widgets.ward(z)
    components = ["principal component 1 (74.6%)", "principal component 2 (20.3%)"]
    assert Seen(player).axis_labels == components
    choose(player, "Show", "padavine")
    assert Seen(player).axis_labels == ["padavine", "temp_pmin"]
    choose(player, "and", "padavine")
    assert Seen(player).axis_labels == ["temp_pmin", "padavine"]


def test_step_links_to_a_slider_and_stays_within_the_film():
    player, slider = widgets.ward(ABCD), ipywidgets.IntSlider()
    ipywidgets.dlink((slider, "value"), (player, "step"))
    slider.value = 50
    assert player.step == 3


def test_a_long_run_is_abridged_and_says_so():
    player = widgets.ward(datasets.penguins()[:100])
    player.step = 1
    assert len(player.steps) == 60
    assert player.sentence.startswith("(40 steps skipped.) Merge")
    assert Seen(player).frame.counter == "41 / 99"


@pytest.mark.usefixtures("decimal_comma")
def test_decimal_commas():
    seen = Seen(widgets.ward(ABCD), 2)
    assert "1,5" in seen.words
    assert "C + D 2 2,5" in seen.working
    assert not any("." in word for word in seen.words + seen.working)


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
        (lambda: widgets.stations(20), "only 19"),
        (
            lambda: widgets.ward(ABCD).save("steps.mp4"),
            r"ends in .gif or .html or .png or .pdf.*steps.mp4",
        ),
        (lambda: widgets.ward(ABCD).save("no/such/folder.png"), "Make the folder .*such first"),
        (lambda: widgets.ward(ABCD).save(f"{'long' * 99}.html"), "Cannot write"),
        (lambda: widgets.ward(ABCD).save("steps.png", step=4), "at most 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
