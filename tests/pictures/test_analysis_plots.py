"""The elbow, arrows, heat map, box plots, maps of distances, and large trees."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import tutor
from tutor import InputError, datasets, plot

ABCD = datasets.abcd()
MIXED = pd.DataFrame(
    {"x": [1, 2, 3, 4, 100, 7], "y": [1, None, 3, 5, 7, None], "soil": list("aabbcc"), "one": 0.1}
)


def tree_of(table, linkage="ward"):
    return tutor.agglomerate(tutor.distances(table), linkage)


def drawn(ax, kind):
    return [each for each in ax.collections if isinstance(each, kind)]


def names_along(axis):
    return [text.get_text() for text in axis.get_ticklabels()]


def test_the_elbow_has_the_vko_of_each_k():
    for source in (ABCD, tree_of(ABCD)):
        points = drawn(plot.elbow(source), PathCollection)[-1].get_offsets()
        assert np.allclose(points, [[1, 9.75], [2, 2.5], [3, 0.5], [4, 0]])


def test_the_elbow_reaches_past_the_marked_k(z):
    marked, points = drawn(plot.elbow(tree_of(z), 12), PathCollection)
    assert marked.get_offsets()[:, 0].tolist() == [12]
    assert len(points.get_offsets()) == 13


def test_arrows_are_the_loadings_all_stretched_alike(z):
    ax = plot.scatter(z, arrows=True)
    tips = np.array([line[1] for line in drawn(ax, LineCollection)[0].get_segments()])
    named = [text.get_text() for text in ax.texts[:4]]
    pca = PCA(2).fit(z)
    scores = np.asarray(drawn(ax, PathCollection)[0].get_offsets())
    signs = np.sign((scores * pca.transform(z)).sum(axis=0))
    stretch = tips / (pd.DataFrame(pca.components_.T, z.columns).loc[named] * signs)
    assert stretch.iloc[0, 0] > 0
    assert np.allclose(stretch, stretch.iloc[0, 0])


def test_of_many_arrows_the_title_says_which_are_drawn():
    ax = plot.scatter(np.random.default_rng(0).random((50, 36)), arrows=True)
    assert ax.get_title() == "The 10 longest arrows of 36"


def test_a_map_keeps_distances_that_fit_a_plane():
    d = tutor.Distances.from_matrix(tutor.distances(ABCD).to_frame())
    ax = plot.scatter(d)
    assert np.allclose(pdist(drawn(ax, PathCollection)[0].get_offsets()), d.condensed())
    assert "off by 0%" in ax.get_title()


def test_a_map_owns_up_to_its_error(z):
    d = tutor.distances(z, "chebyshev")
    ax = plot.scatter(d)
    error = np.abs(pdist(drawn(ax, PathCollection)[0].get_offsets()) - d.condensed()).mean()
    assert f"off by {np.ceil(100 * error / d.condensed().mean()):.0f}%" in ax.get_title()
    with pytest.raises(InputError, match="no variables"):
        plot.scatter(d, arrows=True)


def test_the_heat_map_follows_the_leaves_whatever_the_tables_order(z):
    tree = tree_of(z)
    ax = plot.heatmap(datasets.stations()[::-1], tree, 5)
    expected = z.iloc[tree.leaf_order()]
    assert names_along(ax.yaxis) == list(expected.index)
    assert np.allclose(ax.images[0].get_array(), expected)
    with pytest.raises(InputError, match="other units"):
        plot.heatmap(z[1:], tree)


def test_the_heat_map_shows_gaps_and_names_what_it_leaves_out():
    ax = plot.heatmap(MIXED, [2, 1, 1, 1, 1, 2])
    shades = ax.images[0].get_array()
    assert shades.mask[:, 1].tolist() == [True, False, False, False, False, True]
    assert shades[:, 2].tolist() == [0] * 6
    assert "'soil'" in ax.get_title()


def test_boxes_span_the_quartiles_and_far_units_are_dots():
    x, y, _ = plot.boxplots(MIXED, [1, 1, 1, 1, 1, 2]).child_axes
    heights = drawn(x, PolyCollection)[0].get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == (2, 4)
    assert drawn(x, PathCollection)[0].get_offsets().tolist() == [[0, 100]]
    assert len(drawn(y, PolyCollection)) == 1


@pytest.mark.parametrize("draw", [plot.heatmap, plot.boxplots])
def test_a_table_without_numbers_is_refused(draw):
    with pytest.raises(InputError, match="column of numbers"):
        draw(MIXED, [1, 1, 1, 2, 2, 2], variables="soil")


@pytest.mark.parametrize("linkage", ["ward", "average"])
@pytest.mark.parametrize("n", [60, 61, 100])
def test_a_dendrogram_names_up_to_100_leaves(n, linkage):
    assert len(names_along(plot.dendrogram(tree_of(datasets.penguins()[:n], linkage)).xaxis)) == n


def test_wide_axes_name_more_leaves():
    tree, (ax,) = tree_of(datasets.penguins()[:150]), plot.panels(1)
    assert names_along(plot.dendrogram(tree).xaxis) == []
    ax.figure.set_figwidth(25)
    assert len(names_along(plot.dendrogram(tree, ax=ax).xaxis)) == 150


def test_the_top_of_a_tree_has_scipys_branches(z):
    tree = tree_of(z, "average")
    expected = hierarchy.dendrogram(
        tree.to_scipy(), 6, "lastp", labels=list(z.index), no_plot=True
    )["ivl"]
    assert names_along(plot.dendrogram(tree, 3, top=6, order="r").xaxis) == expected
    with pytest.raises(InputError, match="top"):
        plot.dendrogram(tree, 5, top=4)
