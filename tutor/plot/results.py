"""Pictures of a tree, and of k-means over many k or many starts."""

import numpy as np
from matplotlib.axes import Axes

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import counted, number
from tutor._common.ties import tie_bound
from tutor._common.types import Floats, LabelsLike, TableLike
from tutor._graphics.fitting import room_in
from tutor._graphics.marks import Lines, Points, Texts, places, segments
from tutor._graphics.palette import GREY, colored
from tutor._graphics.scene import Axis, Scene
from tutor._graphics.scenes.curves import by_k_scene, highlight
from tutor._graphics.scenes.trees import Dendrogram
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.kmeans import kmeans
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.tree import Tree
from tutor.plot.figures import axes_for, show

_MADE_BY = "tree = tutor.agglomerate(d, linkage)"
_MOST_NAMED = 100
# About what the axes on the two sides of a tree take, in page units.
_MARGINS = 150


def dendrogram(
    tree: Tree,
    k: int | None = None,
    *,
    labels: LabelsLike | None = None,
    order: str = "reading",
    top: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The tree, cut into k clusters, with its largest jump shaded.

    Ward's tree has a second axis on the right: the heights that SciPy and R's `ward.D2` draw,
    √(2 × increase in VKO). Each axis has its largest jump; the default cut is at the right one's.

    Parameters
    ----------
    k
        By default, the cut is at the largest jump.
    labels
        The cut under other cluster numbers, as `match_labels` gives them.
    order
        "reading" keeps earlier units to the left; "r" is the leaf order of R and SciPy.
    top
        Show only the top of the tree, with this many branches. Otherwise up to 100 units are
        named, and more in an `ax` that is wide enough.

    Examples
    --------
    >>> from tutor import agglomerate, datasets, distances, plot
    >>> plot.dendrogram(agglomerate(distances(datasets.abcd()), "ward")).get_title()
    "Ward's method, 2 clusters"
    """
    tree = checks.as_instance(tree, Tree, _MADE_BY)
    given = None if labels is None else checks.as_codes(labels, tree.units)
    cut = tree.cut(k if k is not None or given is None else int(given.max()) + 1)
    k = int(cut.max())
    if given is not None and not np.array_equal(given + 1, cut):
        raise InputError(
            f"These labels are not the tree's cut into {counted(k, 'cluster')}. "
            "To give the cut the colours of another partition, "
            f"pass labels=tutor.match_labels(tree.cut({k}), like=other)."
        )
    colors, legend = colored(cut if labels is None else labels, tree.units)
    shown = len(cut) if top is None else min(len(cut), checks.as_count(top, "top", max(k, 2)))
    width = max(9.0, 1.6 + 0.148 * shown) if shown <= _MOST_NAMED else 9.0
    ax = axes_for(ax, (6.0, 4.0) if shown <= 10 and top is None else (width, 5.6))
    layout = Dendrogram(tree, order, room_in(ax)[0] - _MARGINS, shown)
    return show(layout.cut(k, colors, legend), ax, title)


def elbow(
    source: Tree | TableLike,
    k: int | None = None,
    *,
    most: int = 10,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The elbow plot: look for the k after which the curve falls only slowly.

    Parameters
    ----------
    source
        A table, for the VKO that `kmeans` reaches on it with each k. Or a tree, for its levels.
    k
        A number of clusters to mark.
    most
        The largest k.

    Examples
    --------
    >>> from tutor import datasets, plot
    >>> plot.elbow(datasets.abcd()).get_title()
    'Elbow plot: k-means'
    """
    k = None if k is None else checks.as_count(k, "k")
    most = max(checks.as_count(most, "most", least=2), (k or 0) + 1)
    if isinstance(source, Tree):
        values = _levels_by_k(source, most)
        method, label = source.rule.title, source.rule.level_name
    else:
        table = checks.as_numbers(source)
        most = min(most, most_clusters(table.to_numpy()))
        values = np.array([kmeans(table, count).vko for count in range(1, most + 1)])
        method, label = "k-means", "total VKO"
    ks = np.arange(1, len(values) + 1)
    return show(by_k_scene(ks, values, k, label=label, title=f"Elbow plot: {method}"), ax, title)


def _levels_by_k(tree: Tree, most: int) -> Floats:
    return np.append(tree.levels[::-1], 0)[:most]


def levels(tree: Tree, *, most: int = 20, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The level at which k clusters are left, for k up to `most`; the suggested k is marked.

    >>> from tutor import agglomerate, datasets, distances, plot
    >>> plot.levels(agglomerate(distances(datasets.abcd()), "ward")).get_ylabel()
    'total VKO'
    """
    tree = checks.as_instance(tree, Tree, _MADE_BY)
    heights = _levels_by_k(tree, checks.as_count(most, "most", least=2))
    ks, k = np.arange(1, len(heights) + 1), tree.suggested_k
    jump = "the largest jump in √(2 × increase)" if tree.rule.sums_vko else "the largest jump"
    heading = f"{tree.rule.title}: {jump} suggests k = {k}"
    return show(by_k_scene(ks, heights, k, label=tree.rule.level_name, title=heading), ax, title)


def starts(fit: Partition, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """How many starts of k-means ended at each VKO, with the best marked.

    >>> from tutor import datasets, kmeans, plot
    >>> plot.starts(kmeans(datasets.abcd(), 1, starts=10)).get_title()
    '10 of 10 starts reached the best VKO, 9.75'
    """
    fit = checks.as_instance(fit, Partition, "fit = tutor.kmeans(table, k)")
    vkos = np.sort(fit.start_vkos)
    first = np.flatnonzero(np.append(True, vkos[1:] > tie_bound(vkos[:-1])))
    tops = places(vkos[first], np.diff(first, append=len(vkos)))
    stems = segments(tops * [1, 0], tops)
    marks = [
        Lines("stems", stems[1:], GREY, width=1.2),
        Points("ends", tops[1:], GREY, radius=3.2),
        highlight(tops[:1]),
        Lines("best stem", stems[:1], width=2.5),
        Points("best", tops[:1], radius=5),
        Texts("best name", tops[:1], words=["best"], shift=(-19, 0), angle=90, bold=True),
    ]
    x = Axis.around(vkos, "VKO at the end of a start", margin=0.12)
    y = Axis(0, 1.12 * tops[:, 1].max(), "number of starts", whole=True)
    reached = f"{fit.reached_best} of {counted(fit.starts, 'start')}"
    return show(Scene(x, y, marks, f"{reached} reached the best VKO, {number(fit.vko)}"), ax, title)
