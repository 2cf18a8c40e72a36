"""The slider that cuts the weather stations' dendrogram."""

from dataclasses import replace

from tutor import datasets
from tutor._common.notation import counted, number
from tutor._graphics.palette import numbered
from tutor._graphics.scenes.trees import Dendrogram, lineage
from tutor._graphics.scenes.units import map_scene, profiles_scene
from tutor.cluster.hierarchical import agglomerate
from tutor.metrics.distances import distances
from tutor.metrics.normalization import normalize
from tutor.widgets.film import HEIGHT, Film, Frame, Show
from tutor.widgets.panel import Box, Panel
from tutor.widgets.player import Player

_PAPERS_K = 5


class Cutting(Show):
    """Ward's tree of the standardised stations, cut at every k. The step is k."""

    def film(self) -> Film:
        z = normalize(datasets.stations())
        tree, n = agglomerate(distances(z), "ward"), len(z)
        colors, dendrogram = lineage(tree, _PAPERS_K, n), Dendrogram(tree)
        left, country = (
            Panel("tree", Box(0, 0, 460, HEIGHT)),
            Panel("map", Box(475, 146, 1000, HEIGHT)),
        )
        profiles, vkos = Panel("profiles", Box(475, 0, 1000, 146)), [*tree.levels[::-1], 0.0]

        def frame(k: int) -> Frame:
            legend = numbered(colors[k])
            means = profiles_scene(z, colors[k], [], standardize=False)
            marks = [
                *left.show(dendrogram.cut(k, colors[k], legend, jump=False)),
                *country.show(replace(map_scene(colors[k], legend), title="The stations")),
                *profiles.show(
                    replace(
                        means, y=replace(means.y, label=""), title="Cluster means, standardised"
                    )
                ),
            ]
            sentence = f"{counted(k, 'cluster')}, with VKO {number(vkos[k - 1], 2)}."
            if k > 1:
                merge = tree.steps[n - k]
                first, second = map(merge.name, merge.places)
                sentence += f" The last split parted {first} from {second}."
            members = z.groupby(colors[k] + 1).groups
            details = "\n".join(f"Cluster {c}: {', '.join(units)}." for c, units in members.items())
            return Frame(marks, sentence, f"Cut into {counted(k, 'cluster')}", f"k = {k}", details)

        return Film("Ward's clusters of the weather stations", range(1, n + 1), frame)


def stations() -> Player:
    """A slider that cuts Ward's dendrogram of the stations, and recolours the map and profiles.

    Its `step` is the number of clusters.

    >>> from tutor import widgets
    >>> widgets.stations().step
    5
    """
    return Player(Cutting(), _PAPERS_K)
