"""Pictures that help to judge a partition, a number of clusters, a procedure or a variable."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import number
from tutor._common.types import LabelsLike
from tutor._graphics.marks import Areas, Texts, boxes, places, rule
from tutor._graphics.palette import GREY, colored
from tutor._graphics.scene import Axis, Scene
from tutor._graphics.scenes.curves import by_k_scene, curve, silhouette_scene
from tutor.metrics.distances import Distances
from tutor.plot.figures import show, show_all
from tutor.selection.choice_of_k import ChoiceOfK
from tutor.selection.distance_indices import silhouette_widths
from tutor.selection.hinov import VariableScores
from tutor.selection.scoring import HARTIGAN_LIMIT, INDICES, as_index
from tutor.selection.search_result import Search

_MOST_NAMED = 40


def silhouette(
    d: Distances, labels: LabelsLike, *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Each unit's silhouette width, by cluster, and their mean.

    >>> from tutor import distances, plot
    >>> plot.silhouette(distances([0, 2, 10]), [1, 1, 2]).get_title()
    'Mean silhouette 0.517'
    """
    widths = silhouette_widths(d, labels)
    scene, n = silhouette_scene(widths, *colored(labels, d.units), _MOST_NAMED), len(widths)
    return show(scene, ax, title, (7.0, max(3.2, 1.2 + 0.21 * n) if n <= _MOST_NAMED else 4.8))


def index_scene(choice: ChoiceOfK, name: str) -> Scene:
    """One index against k, with its choice."""
    index, k, ks = INDICES[name], choice.choices[name], choice.table.index
    errors = choice.gap["error"] if name == "gap" and choice.gap is not None else 0
    verdict = f"chooses k = {k}" if k else "chooses no k"
    if name in choice.at_edge:
        verdict = f"{verdict} (edge)"
    label = index.code if name == "gap" else f"{index.code} ({index.rule})"
    scene = by_k_scene(ks, choice.table[name], k, errors, label, f"{index.title}\n{verdict}")
    if name != "hartigan":
        return scene
    limit = rule("limit", [scene.x.low, scene.x.high], HARTIGAN_LIMIT)
    y = Axis.around([*choice.table[name], HARTIGAN_LIMIT], label, margin=0.14)
    return replace(scene, y=y, marks=[limit, *scene.marks])


def indices(
    choice: ChoiceOfK, index: str | None = None, *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Each index against k, with its choice marked; with `index`, that one alone.

    The panels of several indices are the `child_axes` of the Axes returned.

    >>> from tutor import choose_k, datasets, plot
    >>> choice = choose_k(datasets.seven_points(), "pam", k=range(2, 6))
    >>> len(plot.indices(choice).child_axes), plot.indices(choice, "G1").get_ylabel()
    (7, 'G1 (max)')
    """
    choice = checks.as_instance(choice, ChoiceOfK, "choice = tutor.choose_k(table)")
    names = list(choice.choices) if index is None else [as_index(index)]
    if names[0] not in choice.choices:
        raise InputError(f"{index} was not computed; choose from {', '.join(choice.choices)}.")
    scenes = [index_scene(choice, name) for name in names]
    if len(scenes) == 1:
        return show(scenes[0], ax, title)
    # In a low panel, the disc around a choice needs more room above and below.
    panels = [
        replace(s, x=replace(s.x, label=""), y=Axis.around([s.y.low, s.y.high], s.y.label, 0.12))
        for s in scenes
    ]
    return show_all(panels, ax, title or "", [], 2.4)


def search(
    found: Search, k: int | None = None, *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """How often, and how much, changing one choice alone changes the partition into k clusters.

    It compares partitions and not index values, so no distance or normalisation is favoured.
    By default, k is the winner's.

    >>> import tutor
    >>> tutor.plot.search(tutor.search(tutor.datasets.stations()), 3).get_title()
    'What changing one choice does, at k = 3'
    """
    found = checks.as_instance(found, Search, "found = tutor.search(table)")
    influence = found.influence(k).iloc[::-1]
    if influence.empty:
        raise InputError("This search tried one procedure only; there is nothing to compare.")
    # For each choice, a bar of how often above one of how much.
    values = np.concatenate([influence["changed"], 1 - influence["agreement"]])
    heights = np.add.outer([0.19, -0.19], np.arange(len(influence))).ravel()
    bars = boxes(0, values, heights - 0.17, heights + 0.17)
    words = [number(round(value, 2)) for value in values]
    marks = [
        Areas("bars", bars, np.repeat([0, GREY], len(influence)), opacity=0.8),
        Texts("values", places(values, heights), words=words, shift=(6, 0), align="left"),
    ]
    meaning = (
        "how often: the share of cases in which the partition changes\n"
        "how much: 1 − adjusted Rand, on average"
    )
    x = Axis(0, max(1.0, 1.15 * values.max()), meaning)
    y = Axis.of(list(influence.rename({"normalization": "normalisation"}).index))
    heading = f"What changing one choice does, at k = {k or found.best.k}"
    legend = [(0, "how often"), (GREY, "how much")]
    return show(Scene(x, y, marks, heading, legend), ax, title, (8.0, 4.0))


def scree(scores: VariableScores, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The variables' HINoV scores from the highest down, with the largest drop marked.

    >>> from tutor import datasets, hinov, plot
    >>> plot.scree(hinov(datasets.penguins(), 3)).get_xticklabels()[0].get_text()
    'flipper_length_mm'
    """
    scores = checks.as_instance(scores, VariableScores, "scores = tutor.hinov(table, k)")
    values, kept = scores.scores, len(scores.informative)
    y = Axis.around([0, *values], "agreement with the others", margin=0.1)
    marks = curve(places(np.arange(len(values)), values))
    if kept < len(values):
        corner = places(kept - 0.5, y.low)
        marks += [
            rule("drop", kept - 0.5, [y.low, y.high]),
            Texts("drop", corner, words=["largest drop"], shift=(-9, 4), angle=90, align="left"),
        ]
    return show(Scene(Axis.of(list(values.index)), y, marks, "HINoV scores"), ax, title, (7.5, 4.4))
