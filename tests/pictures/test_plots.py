"""The static pictures."""

from base64 import b64decode
from io import BytesIO
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.path import Path
from matplotlib.text import Text
from PIL import Image
from scipy.cluster.hierarchy import linkage

import tutor
from tutor import InputError, datasets, plot, widgets
from tutor._graphics.drawing import UNITS_PER_INCH
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import SMALL
from tutor._graphics.palette import COLORS
from tutor.teaching.site.narrow_figures import for_phone, for_slide, narrow_png

ABCD = datasets.abcd()


def tree_of(table, linkage="ward"):
    return tutor.agglomerate(tutor.distances(table), linkage)


PLOTS = {
    "scatter": lambda t, labels, **how: plot.scatter(
        t, labels, centers=True, deviations=True, **how
    ),
    "profiles": plot.profiles,
    "dendrogram": lambda t, labels, **how: plot.dendrogram(tree_of(t), 3, **how),
    "levels": lambda t, labels, **how: plot.levels(tree_of(t), **how),
    "top": lambda t, labels, **how: plot.dendrogram(tree_of(t), 3, top=12, **how),
    "elbow": lambda t, labels, **how: plot.elbow(t, 3, most=4, **how),
    "arrows": lambda t, labels, **how: plot.scatter(t, labels, arrows=True, **how),
    "map": lambda t, labels, **how: plot.scatter(tutor.distances(t), labels, **how),
    "heatmap": lambda t, labels, **how: plot.heatmap(t, tree_of(t), 3, **how),
    "boxplots": plot.boxplots,
    "matrix": lambda t, labels, **how: plot.distance_matrix(tutor.distances(t), labels, **how),
    "silhouette": lambda t, labels, **how: plot.silhouette(tutor.distances(t), labels, **how),
    "min_max": lambda t, labels, **how: plot.min_max(t, labels == 1, **how),
    "starts": lambda t, labels, **how: plot.starts(tutor.kmeans(t, 3, starts=10), **how),
}


def written(ax):
    """The words that show, once the figure is drawn."""
    ax.figure.draw_without_rendering()
    texts = [*ax.texts, *ax.get_xticklabels(), *ax.get_yticklabels()]
    return [text for text in texts if text.get_visible() and text.get_text()]


def overlapping(texts):
    boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in texts]
    return [(a, b) for (a, first), (b, second) in combinations(boxes, 2) if first.overlaps(second)]


def places_by_color(ax):
    """Where the symbols stand, apart from the larger ones that carry a number."""
    symbols = [each for each in ax.collections if isinstance(each, PathCollection)]
    smallest = min(each.get_sizes()[0] for each in symbols)
    drawn = (each for each in symbols if each.get_sizes()[0] == smallest)
    return {to_hex(each.get_facecolor()[0]): each.get_offsets().tolist() for each in drawn}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_draws_in_the_given_axes_and_keeps_names_as_text(name):
    table = ABCD.set_axis(["<b>x</b>", "$a_1$", "$\\oops$", "=1+1"]).set_axis(["$x^$", "y"], axis=1)
    (ax,) = plot.panels(1)
    assert PLOTS[name](table, tree_of(table).cut(2), ax=ax, title="$Mine^$") is ax
    assert ax.get_title() == "$Mine^$"
    assert not any(text.get_parse_math() for text in written(ax) if "$" in text.get_text())


@pytest.mark.parametrize("name", PLOTS)
def test_no_words_touch_at_300_units(name):
    table = tutor.normalize(datasets.penguins()[:300])
    texts = written(PLOTS[name](table, tree_of(table).cut(3)))
    assert overlapping(text for text in texts if not text.get_rotation()) == []
    assert all(text.get_size() >= 8 for text in texts)


@pytest.mark.parametrize("name", ["scatter", "profiles", "dendrogram", "matrix", "silhouette"])
def test_6000_units_take_few_artists(name):
    table = datasets.landsat()[:6000]
    ax = PLOTS[name](table, tutor.kmeans(table, 3, starts=1).labels)
    assert len(written(ax)) + len(ax.collections) < 60


@pytest.mark.parametrize("draw", [plot.scatter, lambda z, labels: plot.slovenia(labels)])
def test_all_stations_are_named_and_no_names_touch(z, draw):
    ax = draw(z, tree_of(z).cut(5))
    names = [text for text in written(ax) if text in ax.texts]
    assert sorted(text.get_text() for text in names) == sorted(z.index)
    assert overlapping(names) == []


def misleading(names, boxes, own, points, pointers):
    """The names that are nearer to another point than to their own, with no line to their own."""
    found = []
    for name, (low, high), point in zip(names, boxes, own, strict=True):
        gaps = np.hypot(*np.maximum(low - points, points - high).clip(0).T)
        starts = [np.hypot(*(points - line[0]).T).argmin() for line in pointers]
        ends = [np.maximum(low - line[1], line[1] - high).max() < 8 for line in pointers]
        if gaps.argmin() != point and (point, True) not in zip(starts, ends, strict=True):
            found.append(name)
    return found


@pytest.mark.parametrize("size", [(8, 5), (5.5, 4)])
@pytest.mark.parametrize("draw", [plot.scatter, lambda z, ax: plot.slovenia(ax=ax)])
def test_a_name_is_nearest_to_its_own_mark_or_points_to_it(z, draw, size):
    ax = draw(z, ax=plt.figure(figsize=size).add_subplot())
    texts = [text for text in written(ax) if text in ax.texts]
    names = [text.get_text() for text in texts]
    boxes = [text.get_window_extent().get_points() for text in texts]
    (points,) = map(ax.transData.transform, places_by_color(ax).values())
    lines = ax.collections[-1]
    pointers = list(map(ax.transData.transform, lines.get_segments()))
    assert len(names) >= 17
    assert misleading(names, boxes, z.index.get_indexer(names), points, pointers) == []


def test_the_players_names_are_nearest_to_their_own_marks_or_point_to_them(z):
    pictures = [widgets.stations()._film.frame(5).pictures[1]]
    for player in widgets.ward(z), widgets.kmeans(z, 5), widgets.pam(z, 5):
        pictures += [player._film.frame(step).pictures[0] for step in player.steps]
    for picture in pictures:
        marks = {mark.key.split()[0]: mark for mark in picture.marks}
        names, pointers = marks["names"], marks["pointers"].xy if "pointers" in marks else []
        half = np.array([[width_of(word, names.size) / 2, names.size / 2] for word in names.words])
        own = [z.index.str.startswith(word.rstrip("…")).argmax() for word in names.words]
        boxes = zip(names.xy - half, names.xy + half, strict=True)
        assert all(names.words)
        assert misleading(names.words, boxes, own, marks["units"].xy, pointers) == []


@pytest.mark.parametrize("size", [(8, 5), (5.5, 4), (4.5, 5)])
@pytest.mark.parametrize("arrows", [False, True])
def test_no_pointer_crosses_a_name_and_every_arrow_is_named(z, arrows, size):
    ax = plot.scatter(z, arrows=arrows)
    ax.figure.set_size_inches(size)
    names = [text for text in written(ax) if text in ax.texts]
    pointers = [Path(ax.transData.transform(line)) for line in ax.collections[-1].get_segments()]
    boxes = {text.get_text(): text.get_window_extent().padded(-1.5) for text in names}
    assert pointers
    assert [n for n, box in boxes.items() if any(p.intersects_bbox(box) for p in pointers)] == []
    assert overlapping(names) == []
    assert len(set(boxes) & set(z.index)) >= (19 if size == (8, 5) else 18)
    assert set(boxes) >= set(z.columns if arrows else [])


def all_words(figure):
    """Every text that shows: titles, labels, ticks and legends, in panels too."""
    figure.draw_without_rendering()
    found = []
    for ax in (each for host in figure.axes for each in (host, *host.child_axes)):
        found += [ax.title, ax.xaxis.label, ax.yaxis.label, *ax.texts]
        found += [*ax.get_xticklabels(), *ax.get_yticklabels()]
        found += [text for artist in ax.artists for text in artist.findobj(Text)]
    return [text for text in found if text.get_visible() and text.get_text()]


def clipped(figure):
    boxes = [(text.get_text(), text.get_window_extent()) for text in all_words(figure)]
    return [words for words, box in boxes if figure.bbox.count_contains(box.corners()) < 4]


@pytest.mark.parametrize("name", [*PLOTS, "indices"])
def test_words_are_whole_and_apart_at_full_width_and_at_a_phones(z, name):
    labels = tree_of(z).cut(5)
    if name == "indices":
        figure = plot.indices(tutor.choose_k(z, "ward", k=range(2, 9))).figure
    else:
        named = labels if name == "min_max" else labels.map("a group called {}".format)
        figure = PLOTS[name](z, named).figure
    for width in (figure.get_figwidth(), 4.5):
        figure.set_size_inches(width, figure.get_figheight() * figure.get_figwidth() / width)
        assert clipped(figure) == []
        assert overlapping(text for text in all_words(figure) if not text.get_rotation()) == []


def test_the_heat_maps_variables_do_not_touch(z):
    ax = plot.heatmap(z, tree_of(z), 5)
    ax.figure.draw_without_rendering()
    level = [
        label.get_window_extent() for label in ax.get_xticklabels() if not label.get_rotation()
    ]
    assert not any(a.padded(4).overlaps(b) for a, b in combinations(level, 2))


def test_the_entries_of_a_small_matrix_do_not_touch():
    ax = plot.distance_matrix(tutor.distances(datasets.stations()[:8]))
    assert overlapping(text for text in written(ax) if text in ax.texts) == []
    assert ax.texts[0].get_size() >= 9


def test_a_figure_that_is_drawn_again_narrower_does_not_zoom_out():
    ax = plot.scatter([[0, 0], [1, 1]])
    for size in [(8, 5), (4.5, 5)]:
        ax.figure.set_size_inches(size)
        ax.figure.draw_without_rendering()
    assert ax.get_xlim() == pytest.approx((-0.08, 1.08))


def test_a_small_panel_of_the_users_own_figure_keeps_its_names(z):
    figure, axes = plt.subplots(2, 2, figsize=(11, 8), layout="constrained")
    ax = plot.heatmap(z, tree_of(z), 5, ax=axes[0, 0])
    assert set(z.index) < {text.get_text() for text in written(ax)}
    assert overlapping(ax.get_yticklabels()) == []
    assert clipped(figure) == []


def test_a_phones_copy_keeps_the_legend_or_the_names_and_suits_any_figure(z):
    classes = datasets.classes("farms")
    gower = plot.scatter(tutor.distances(datasets.farms(), "gower"), classes).figure
    assert set(classes) < {text.get_text() for text in all_words(gower)}
    for figure in (gower, ABCD.plot(subplots=True)[0].figure):
        assert Image.open(BytesIO(b64decode(narrow_png(figure, for_phone)))).width <= 700
    assert narrow_png(plot.dendrogram(tree_of(datasets.penguins()[:60])).figure, for_phone) is None


@pytest.mark.parametrize("name", PLOTS)
def test_on_a_slide_a_plots_type_is_17_pixels_high(z, name):
    figure = PLOTS[name](z, tree_of(z).cut(5)).figure
    room = (1152, 380) if figure.get_figwidth() >= 2 * figure.get_figheight() else (800, 580)
    figure.draw_without_rendering()
    inches = np.divide(Image.open(BytesIO(b64decode(narrow_png(figure, for_slide)))).size, 150)
    assert SMALL / UNITS_PER_INCH * min(room / inches) >= 17


def test_no_copy_is_made_that_would_lose_a_name(z):
    figure = plot.scatter(z).figure
    figure.draw_without_rendering()
    assert narrow_png(figure, lambda copy: copy.set_size_inches(2.6, 2.2)) is None


def test_the_names_of_a_few_units_clear_the_rings_around_them():
    marks = {m.key.split()[0]: m for m in widgets.ward(ABCD)._film.frame(0).pictures[0].marks}
    gaps = np.hypot(*(marks["names"].xy - marks["units"].xy).T) - marks["names"].size / 2
    assert gaps.min() > 13.5


def test_a_players_two_axes_of_one_scale_have_one_step():
    ticks = widgets.kmeans([[2, 2], [8, 8], [2, 8]], 2)._film.frame(0).pictures[0].marks
    across, up = (list(map(int, m.words)) for m in ticks if m.key in ("y ticks", "x ticks"))
    assert set(np.diff(across)) == set(np.diff(up)) == {1}


def test_a_player_spells_out_murska_sobota():
    for picture in widgets.stations()._film.frame(5).pictures[:2]:
        assert any("Murska Sobota" in getattr(mark, "words", []) for mark in picture.marks)


def test_on_a_slide_the_disc_around_an_indexs_choice_is_whole(z):
    host = plot.indices(tutor.choose_k(z, "ward", k=range(2, 9)))
    for_slide(host.figure)
    host.figure.draw_without_rendering()
    for ax in host.child_axes:
        (disc,) = (each for each in ax.collections if each.get_facecolor()[:, 3].tolist() == [0.75])
        height = ax.transData.transform(disc.get_offsets())[0, 1]
        room = min(height - ax.bbox.y0, ax.bbox.y1 - height) * UNITS_PER_INCH / ax.figure.dpi
        assert room >= 10, ax.get_title()


def test_matplotlib_measures_the_margins_only_of_what_the_user_adds(monkeypatch):
    left, right = plot.panels(2)
    for ax in (left, right):
        plot.scatter(ABCD, [1, 1, 2, 2], ax=ax)
    with monkeypatch.context() as patch:
        patch.delattr(ConstrainedLayoutEngine, "execute")
        assert clipped(left.figure) == []
    left.set_title("My own title, which is wide enough to reach the legend", fontsize=13)
    left.set_ylabel("two\nlines", fontsize=20)
    right.set_xticks([1, 5], ["a long name", "another"], rotation=90)
    assert clipped(left.figure) == []
    assert overlapping(all_words(left.figure)) == []
    assert (left.title.get_size(), right.get_xticklabels()[0].get_rotation()) == (13, 90)


def test_each_axis_of_wards_tree_has_its_own_largest_jump(z):
    tree = tree_of(z)
    ax, heights = plot.dendrogram(tree), linkage(z, "ward")[:, 2]
    band, bar = (each for each in ax.collections if isinstance(each, PolyCollection))
    assert np.ptp(band.get_paths()[0].vertices[:, 1]) == pytest.approx(np.diff(tree.levels).max())
    assert bar.get_paths()[0].get_extents().intervaly == pytest.approx(tree.levels[-3:-1])
    at = {text.get_text(): text.get_position()[1] for text in ax.texts}
    assert [at[f"{height:.2f}"] for height in heights[-3:]] == pytest.approx(tree.levels[-3:])
    assert f"largest jump in height: {np.diff(heights).max():.2f}" in at
    assert "VKO suggests 2 clusters. In SciPy's and R's heights" in str(tree)


def test_cluster_c_has_colour_c():
    found = places_by_color(plot.scatter(ABCD, [3, 3, 1, 1]))
    assert found == {COLORS[2]: [[1, 1], [2, 1]], COLORS[0]: [[3, 2], [5, 2]]}
    leaves = places_by_color(plot.dendrogram(tree_of(ABCD), labels=[3, 3, 1, 1]))
    assert leaves == {COLORS[2]: [[0, 0], [1, 0]], COLORS[0]: [[2, 0], [3, 0]]}


def test_a_dendrogram_stands_at_the_trees_levels():
    ax = plot.dendrogram(tree_of(ABCD), 2)
    lines = [each for each in ax.collections if isinstance(each, LineCollection)]
    tops = [line[:, 1].max() for each in lines for line in each.get_segments() if len(line) == 4]
    assert sorted(tops) == pytest.approx([0.5, 2.5, 9.75])


def test_a_chain_of_3000_merges_needs_no_recursion():
    tree = tree_of(np.arange(3000) ** 2, "single")
    assert plot.dendrogram(tree, 2).get_xlabel() == "3,000 units"


def test_a_cut_across_an_inversion_says_so():
    tree = tree_of([[0, 0], [10, 0], [5, 9], [40, 0]], "centroid")
    assert "inversion" in plot.dendrogram(tree, 3).get_title()


def test_more_variables_show_as_components_or_as_chosen(z):
    assert plot.scatter(z).get_xlabel() == "principal component 1 (74.6%)"
    assert plot.scatter(z, variables=["padavine", "dni_sneg"]).get_ylabel() == "dni_sneg"


@pytest.mark.usefixtures("decimal_comma")
def test_decimal_commas():
    words = [text.get_text() for text in written(plot.scatter(ABCD / 10))]
    assert "0,3" in words
    assert not any("." in word for word in words)


def test_words_follow_a_dark_style():
    with plt.style.context("dark_background"):
        assert to_hex(plot.scatter(ABCD).texts[0].get_color()) == "#ffffff"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.dendrogram(ABCD), "tutor.agglomerate"),
        (lambda: plot.dendrogram(tree_of(ABCD), labels=[1, 2, 1, 2]), "not the tree's cut"),
        (lambda: plot.scatter(ABCD, variables=["X", "X"]), "two different variables"),
        (lambda: plot.scatter(ABCD, ax=plt.figure()), "plot.panels"),
        (lambda: plot.distance_matrix(ABCD), "tutor.distances"),
        (lambda: plot.min_max(ABCD, [1, 2, 3, 3]), "exactly two clusters"),
        (lambda: plot.slovenia([1, 2]), "2 labels for 19 units"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
