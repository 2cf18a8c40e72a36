"""Pictures of the units and their clusters."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist, pdist

from tutor import datasets
from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.notation import number
from tutor._common.types import Floats, Ints, LabelsLike, TableLike
from tutor._graphics.marks import Lines, segments
from tutor._graphics.palette import colored
from tutor._graphics.projection import classical_scaling, plane_of
from tutor._graphics.scenes.arrows import with_arrows
from tutor._graphics.scenes.units import (
    WIDE_GAP,
    Scatter,
    also_named,
    center_marks,
    map_scene,
    means_by_color,
    profiles_scene,
    spokes,
)
from tutor.metrics.distances import Distances
from tutor.plot.figures import show

_TWO_CLUSTERS = pd.DataFrame(
    {
        "X": [0.5, 1.6, 2.1, 3.4, 2.4, 6.2, 7.2, 7.9, 9.4, 8.6],
        "Y": [3, 4.2, 2.2, 1.4, 0.7, 1.2, 2.7, 0.6, 3.9, 1.9],
    },
    index=[f"{cluster}{i}" for cluster in "PQ" for i in range(1, 6)],
)


def _centers(table: pd.DataFrame, colors: Ints, centers: object) -> tuple[Floats, Ints]:
    """The positions and colours that `centers` stands for."""
    x, m = table.to_numpy(), table.shape[1]
    if centers is True:
        return means_by_color(x, colors)[:2]
    if centers is None or centers is False:
        return x[:0], colors[:0]
    if np.array(centers, dtype=object).ndim < 2:
        rows = [checks.position_of(name, table.index) for name in checks.as_list(centers)]
        return x[rows], colors[rows] if colors.max() >= 0 else np.arange(len(rows))
    given = pd.DataFrame(centers)  # type: ignore[call-overload]
    if set(table.columns) <= set(given.columns):
        given = given[table.columns]
    elif given.shape[1] != m or not isinstance(given.columns, pd.RangeIndex):
        raise InputError(f"Each centre needs one value for each of {listing(table.columns)}.")
    positions = checks.as_cells(given).to_numpy()
    if given.index.name == "cluster":
        return positions, colored(list(given.index), given.index)[0]
    return positions, np.arange(len(given))


def _map_of(d: Distances) -> tuple[pd.DataFrame, str]:
    """Coordinates that imitate the distances, and a title that says how well they do."""
    xy = classical_scaling(d)
    given, drawn = d.condensed(), pdist(xy)
    # Rounded up, so that only a faithful map claims to be one.
    error = np.ceil(round(100 * np.abs(drawn - given).sum() / (given.sum() or 1), 4))
    lines = [
        f"A map of the distances ({d.metric or 'as given'}), by classical scaling",
        f"On average, it is off by {error:.0f}% of the mean distance",
    ]
    if not given.all():
        lines.append("Units at distance 0 hide one another")
    return xy, "\n".join(lines)


def scatter(
    table: TableLike | Distances,
    labels: LabelsLike | None = None,
    *,
    variables: object = None,
    centers: object = None,
    deviations: bool = False,
    arrows: bool = False,
    equal: bool | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The units as points, named if there are at most 30.

    Parameters
    ----------
    table
        A table, or any `Distances`. These are shown on a map that imitates them as well as two
        dimensions allow, and whose axes have no meaning of their own.
    labels
        The cluster or class of each unit.
    variables
        The two variables to show. By default, a table with more shows its principal components.
    centers
        True marks the cluster means. Or a table of centres, or unit names such as medoids.
    deviations
        Draw a line from each unit to the mean of its cluster.
    arrows
        Draw an arrow for each variable, the way a unit moves as that variable grows.
    equal
        Whether both axes have one scale. By default they do, unless their ranges differ too much.

    Examples
    --------
    >>> from tutor import datasets, plot
    >>> plot.scatter(datasets.abcd(), [1, 1, 2, 2], centers=True).get_xlabel()
    'X'
    """
    if not isinstance(table, Distances):
        numbers, heading = checks.as_numbers(table), ""
    elif arrows or variables is not None:
        raise InputError(
            "A map of distances has no variables. Leave out arrows= and variables=, "
            "or pass the table in place of its distances."
        )
    else:
        numbers, heading = _map_of(table)
    plane, (colors, legend) = plane_of(numbers, variables), colored(labels, numbers.index)
    positions, center_colors = _centers(numbers, colors, centers)
    xy = plane.project(positions)
    view = Scatter(plane, xy, gap=WIDE_GAP if len(xy) else 8, equal=equal)
    means, _, codes = means_by_color(plane.xy, colors)
    under = [spokes(plane.xy, means[codes], colors)] if deviations else []
    scene = view.scene(colors, legend, under, [center_marks(xy, center_colors)], heading)
    if arrows:
        scene = with_arrows(scene, plane)
    height = 2.2 if scene.y.hidden else 3.8 if len(numbers) <= 10 else 5.0
    return show(scene, ax, title, (6.5 if len(numbers) <= 10 else 8.0, height))


def min_max(
    table: TableLike | None = None,
    labels: LabelsLike | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The shortest (single linkage) and the longest (complete) link between two clusters.

    Without a table, it draws an illustration. The lengths shown are Euclidean.

    >>> from tutor import datasets, plot
    >>> plot.min_max(datasets.abcd(), [1, 1, 2, 2]).get_title()
    'Two distances between two clusters'
    """
    if table is None and labels is None:
        table, labels = _TWO_CLUSTERS, [name[0] for name in _TWO_CLUSTERS.index]
    numbers = checks.as_numbers(table)  # type: ignore[arg-type]
    colors, legend = colored(labels, numbers.index)
    if len(used := np.unique(colors)) != 2:
        raise InputError(
            f"This picture needs labels with exactly two clusters, such as [1, 1, 2, 2], "
            f"but they have {len(used)}."
        )
    plane, x = plane_of(numbers), numbers.to_numpy()
    first, second = (np.flatnonzero(colors == color) for color in used)
    between = cdist(x[first], x[second])
    i, j = np.unravel_index([between.argmin(), between.argmax()], between.shape)
    starts, ends = plane.xy[first[i]], plane.xy[second[j]]
    links = segments(starts, ends)
    shortest, longest = (number(length, 2) for length in between[i, j])
    under = [Lines("single", links[:1], width=2.5), Lines("complete", links[1:], dashed=True)]
    scene = Scatter(plane).scene(colors, legend, under, title="Two distances between two clusters")
    words = [f"single: min = {shortest}", f"complete: max = {longest}"]
    along = np.linspace(starts, ends, 40)
    named = also_named(scene, along[[20, 27], [0, 1]], words, along.reshape(-1, 2))
    return show(named, ax, title, (8.0, 4.2))


def profiles(
    table: TableLike,
    labels: LabelsLike,
    *,
    standardize: bool | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each cluster's means across the variables, over a thin line for each unit.

    Variables on very different scales are standardised, and the axis says so; `standardize`
    overrules that.

    >>> from tutor import datasets, plot
    >>> plot.profiles(datasets.penguins(), datasets.classes("penguins")).get_ylabel()
    'standardised value'
    """
    numbers = checks.as_numbers(table)
    colors, legend = colored(checks.as_labels(labels, numbers.index), numbers.index)
    return show(profiles_scene(numbers, colors, legend, standardize), ax, title, (8.0, 4.4))


def slovenia(
    labels: LabelsLike | None = None, *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """The 19 weather stations on the map of Slovenia, coloured by their clusters.

    >>> from tutor import plot
    >>> len(plot.slovenia().texts)
    19
    """
    return show(map_scene(*colored(labels, datasets.stations().index)), ax, title, (8.0, 5.0))
