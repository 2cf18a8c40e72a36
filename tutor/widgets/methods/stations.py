"""The slider that cuts the weather stations' dendrogram."""

from dataclasses import replace

from tutor import datasets
from tutor._common import checks
from tutor._common.notation import counted, number
from tutor._graphics.palette import numbered
from tutor._graphics.scenes.trees import Dendrogram
from tutor._graphics.scenes.units import map_scene, profiles_scene
from tutor.cluster.hierarchical import agglomerate
from tutor.metrics.distances import distances
from tutor.metrics.normalization import normalize
from tutor.widgets.film import LEFT, RIGHT, Film, Frame
from tutor.widgets.panel import Panel
from tutor.widgets.player import Player

_BOXES = LEFT._replace(bottom=125), RIGHT, LEFT._replace(top=125)


class StationsFilm(Film):
    """Ward's tree of the standardised stations, cut at every k. The step is k."""

    title = "Ward's clusters of the weather stations"

    def __init__(self) -> None:
        self.z = normalize(datasets.stations())
        self.tree, n = agglomerate(distances(self.z), "ward"), len(self.z)
        self.steps, self.vkos = range(1, n + 1), [*self.tree.levels[::-1], 0.0]
        self.dendrogram = Dendrogram(self.tree)
        self.panels = list(map(Panel, _BOXES))

    def frame(self, step: int) -> Frame:
        # The clusters have the numbers and colours that `cut` and the plots give them.
        k, colors = step, self.tree.codes(step)
        legend = numbered(colors)
        means = profiles_scene(self.z, colors, [], standardize=False)
        scenes = [
            self.dendrogram.cut(k, colors, legend, jump=False),
            replace(map_scene(colors, legend), title="The stations"),
            replace(means, y=replace(means.y, label=""), title="Cluster means, standardised"),
        ]
        pictures = list(map(Panel.show, self.panels, scenes))
        sentence = f"{counted(k, 'cluster')}, with VKO {number(self.vkos[k - 1], 2)}."
        if k > 1:
            merge = self.tree.steps[len(self.z) - k]
            first, second = map(merge.name, merge.places)
            sentence += f" The last split parted {first} from {second}."
        members = self.z.groupby(colors + 1).groups
        details = "\n".join(f"Cluster {c}: {', '.join(units)}." for c, units in members.items())
        return Frame(
            sentence, pictures, [], f"Cut into {counted(k, 'cluster')}", f"k = {k}", details
        )


def stations(k: int = 5) -> Player:
    """A slider that cuts Ward's dendrogram of the stations, and recolours the map and profiles.

    Its `step` is the number of clusters, and it opens at k.

    >>> from tutor import widgets
    >>> widgets.stations(k=3).step
    3
    """
    film = StationsFilm()
    return Player(film, checks.as_k(k, len(film.z)))
