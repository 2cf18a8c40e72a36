"""Pictures of the variables, cluster by cluster."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.colors import LinearSegmentedColormap

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.notation import counted
from tutor._common.types import Ints, LabelsLike, TableLike
from tutor._graphics.lettering import shortened
from tutor._graphics.marks import Areas, Lines, Mark, Points, boxes, places
from tutor._graphics.palette import CIRCLE, GREY, colored
from tutor._graphics.scene import Axis, Scene
from tutor._graphics.scenes.trees import Dendrogram
from tutor.cluster.results.tree import Tree
from tutor.plot.figures import MOST_PANELS, axes_for, show_all, show_shaded

_SHADES = LinearSegmentedColormap.from_list(
    "low to high", ["#24508f", "#8fb4d9", "#f7f7f7", "#eba383", "#a51f2d"]
).with_extremes(bad="#7f8791")
# Beyond this many standard deviations the shade stays the same, or one outlier would pale the rest.
_DARKEST = (-3, 3)
_MOST_NAMED = 80
_NUMBER_LENGTH = 2


def _measured(table: TableLike, variables: object) -> tuple[pd.DataFrame, str]:
    """The columns that hold numbers, with their gaps, and a line that names the other columns."""
    frame = checks.as_table(table, gaps=True)
    if variables is not None:
        names = checks.as_list(variables)
        frame = frame.iloc[:, [checks.position_of(v, frame.columns, "variable") for v in names]]
    kept = frame.notna().any() & np.array([checks.is_measured(frame[name]) for name in frame])
    if not kept.any():
        raise InputError(
            "This picture needs a column of numbers, and there is none. "
            "For categories, use tutor.describe(table, labels)."
        )
    numbers = checks.as_numbers_with_gaps(frame.loc[:, kept])
    others = frame.columns[~kept]
    return numbers, f"\nNot shown: {listing(others, 3)}" if len(others) else ""


def heatmap(
    table: TableLike,
    clusters: Tree | LabelsLike,
    k: int | None = None,
    *,
    variables: object = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The table as shades beside its tree: red above a variable's mean, blue below, grey if empty.

    Parameters
    ----------
    clusters
        A tree, which orders the units. Or their labels, to sort them by cluster with no tree.
    k
        Where the tree is cut; by default, at the largest jump.
    variables
        The columns to show; by default, all that hold numbers.

    Examples
    --------
    >>> from tutor import agglomerate, datasets, distances, plot
    >>> table = datasets.abcd()
    >>> plot.heatmap(table, agglomerate(distances(table), "ward")).get_title()
    "Ward's method, 2 clusters"
    """
    numbers, left_out = _measured(table, variables)
    (n, m), marks = numbers.shape, list[Mark]()
    band, reach = 0.05 * m, 0.0
    if isinstance(clusters, Tree):
        if set(clusters.units) != set(numbers.index):
            raise InputError("The tree has other units than this table; pass the tree's own table.")
        numbers, cut, reach = numbers.loc[clusters.units], clusters.cut(k), 0.55 * m
        colors, legend = colored(cut, numbers.index)
        rows, count = clusters.leaf_order(), int(cut.max())
        marks.append(_sideways(clusters, colors, count, m - 0.5 + band, reach))
        heading = f"{clusters.rule.title}, {counted(count, 'cluster')}"
    elif k is None:
        colors, legend = colored(checks.as_labels(clusters, numbers.index), numbers.index)
        rows, heading = np.argsort(colors, kind="stable"), "The units, by cluster"
    else:
        raise InputError(f"Only a tree can be cut. With labels, leave out k = {k}.")
    used, first, sizes = np.unique(colors[rows], return_index=True, return_counts=True)
    side = boxes(m - 0.5 + band / 4, m - 0.5 + band, first - 0.5, first + sizes - 0.5)
    borders = places([-0.5, m - 0.5], first[first > 0, None] - 0.5)
    marks += [Areas("side", side, used), Lines("borders", borders, width=1)]

    ax = axes_for(ax, (8.5, max(4.0, 1.9 + 0.17 * n) if n <= _MOST_NAMED else 6.4))
    y = Axis(-0.5, n - 0.5, "", tuple(map(str, numbers.index[rows])), counted(n, "unit"))
    x = Axis(-0.5, m - 0.5 + band + 1.03 * reach, names=tuple(map(str, numbers.columns)))
    z = (numbers - numbers.mean()) / numbers.std().where(numbers.max() > numbers.min(), np.inf)
    scene, scale = Scene(x, y, marks, heading + left_out, legend), "SDs from the mean"
    return show_shaded(scene, ax, title, z.iloc[rows], scale, cmap=_SHADES, clim=_DARKEST)


def _sideways(tree: Tree, colors: Ints, k: int, foot: float, reach: float) -> Lines:
    """The tree on its side, from its leaves at `foot` to its root `reach` farther right."""
    layout = Dendrogram(tree)
    across, level = np.moveaxis(layout.arches, 2, 0)
    xy = places(foot + reach * level / layout.top, across)
    return Lines("arches", xy, layout.arch_colors(colors, layout.n - k, GREY), width=layout.width)


def boxplots(
    table: TableLike,
    labels: LabelsLike,
    *,
    variables: object = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """For each variable, a box plot of each cluster, in the variable's own units.

    A box holds the middle half of the values, and its line is the median. A unit more than 1.5
    box lengths away is a dot. The panels are the `child_axes` of the Axes returned.

    >>> from tutor import datasets, plot
    >>> plot.boxplots(datasets.penguins(), datasets.classes("penguins")).child_axes[0].get_title()
    'bill_length_mm'
    """
    numbers, left_out = _measured(table, variables)
    if numbers.shape[1] > MOST_PANELS:
        example = numbers.columns[:2].tolist()
        raise InputError(f"Choose at most {MOST_PANELS} variables, such as variables={example}.")
    colors, legend = colored(checks.as_labels(labels, numbers.index), numbers.index)
    # Numbers fit under the boxes; longer names go into one legend for all the panels.
    short = all(len(name) <= _NUMBER_LENGTH for _, name in legend)
    names = [name for _, name in legend] if short and legend else [""] * len(np.unique(colors))
    scenes = [
        Scene(Axis.of(names), Axis.around(column), _boxes(column, colors), shortened(str(name), 22))
        for name, column in numbers.items()
    ]
    heading = f"Each variable, by cluster{left_out}" if title is None else title
    return show_all(scenes, ax, heading, [] if short else legend, 3.4)


def _boxes(column: pd.Series, colors: Ints) -> list[Mark]:
    marks: list[Mark] = []
    for at, color in enumerate(np.unique(colors).tolist()):
        values = column[colors == color].dropna().to_numpy()
        if not len(values):
            continue
        (stats,) = boxplot_stats(values)
        box = boxes(at - 0.3, at + 0.3, stats["q1"], stats["q3"])
        ends = [[stats["whislo"], stats["q1"]], [stats["q3"], stats["whishi"]]]
        marks += [
            Areas("box", box, color, opacity=0.35),
            Lines("rim", box[:, [0, 1, 2, 3, 0]], color, width=1.3),
            Lines("whiskers", places(at, ends), color, width=1.3),
            Lines("median", places([at - 0.3, at + 0.3], stats["med"])[None], color, width=3),
            Points("far", places(at, stats["fliers"]), color, radius=3, shape=CIRCLE),
        ]
    return marks
