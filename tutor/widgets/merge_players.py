"""The players of agglomeration: Ward's method, and any linkage on its distance matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from tutor._common import checks
from tutor._common.notation import counted
from tutor._common.printout import Arithmetic, Block, Sentence
from tutor._common.types import Ints, TableLike
from tutor._graphics.palette import GREY, HIDDEN, PLUS
from tutor._graphics.projection import coordinates
from tutor._graphics.scene import Lines, Mark, Points, Scene
from tutor._graphics.scenes.curves import highlight
from tutor._graphics.scenes.trees import Dendrogram, lineage, tree_name
from tutor._graphics.scenes.units import MOST_NAMED, Scatter, spokes
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.labels import cluster_means
from tutor.cluster.linkages import linkages_for
from tutor.cluster.results.merge import Merge
from tutor.metrics.distances import distances
from tutor.widgets.board import write
from tutor.widgets.film import HEIGHT, Control, Film, Frame, Show, film_of_run, kept_steps
from tutor.widgets.panel import Box, Panel, Placed
from tutor.widgets.player import Player
from tutor.widgets.viewpoint import Viewpoint, as_playable

_BOARD_TOP = 154
_SCATTER, _TREE = Box(0, _BOARD_TOP + 4, 530, HEIGHT), Box(545, _BOARD_TOP + 4, 1000, HEIGHT)
Boards = dict[str, tuple[Box, list[Block]]]


def _board(left: float, right: float) -> Box:
    return Box(left, 0, right, _BOARD_TOP)


class Merging(Show):
    """A scatter and a growing dendrogram, over the matrix that shrinks."""

    action, heading = "Merge the closest pair", "Units and their cluster means"

    def __init__(self, table: TableLike, linkage: str, metric: str, variables: object) -> None:
        frame = as_playable(table)
        self.d = distances(frame, metric)
        self.viewpoint = Viewpoint(coordinates(frame, self.d), variables)
        self.tree = agglomerate(self.d, linkage)
        # How many clusters of the matrix the board has room for.
        self.most = 5 if max(len(str(unit)) for unit in frame.index) <= 4 else 4

    def controls(self) -> list[Control]:
        names = linkages_for(self.d.metric)
        return [Control("linkage", "Linkage", names, names.index(self.tree.linkage))]

    def respond(self, control: str, value: Any, step: int) -> int:
        if control == "linkage":
            self.tree = agglomerate(self.d, linkages_for(self.d.metric)[value])
        else:
            self.viewpoint.choose(control, value)
        return step

    def film(self) -> Film:
        tree, n = self.tree, len(self.d)
        kept = kept_steps(n, head=1)
        most = n - kept[1]
        colors = lineage(tree, min(tree.suggested_k, most), most, lone_grey=True)
        colors[n] = np.full(n, GREY)
        scatter, dendrogram = Scatter(self.viewpoint.plane), Dendrogram(tree)
        left, right = Panel("scatter", _SCATTER), Panel("tree", _TREE)

        def frame(made: int) -> Frame:
            merge = tree.steps[made - 1] if made else None
            marks: list[Placed] = left.show(self._units(scatter, made, colors[n - made]))
            marks += right.show(dendrogram.growing(made, colors[n - made]))
            boards = self.working(merge) if merge else self.opening(tree.steps[0])
            for key, (box, blocks) in boards.items():
                marks += write(key, blocks, box)
            details = "\n".join(block.text() for _, blocks in boards.values() for block in blocks)
            start = f"{tree_name(tree)} starts with {counted(n, 'cluster')}: each unit on its own."
            return Frame(marks, merge.sentence if merge else start, self.action, details=details)

        controls = [*self.controls(), *self.viewpoint.controls()]
        return film_of_run(tree_name(tree), kept, frame, controls)

    def _units(self, scatter: Scatter, made: int, colors: Ints) -> Scene:
        n, xy = len(colors), scatter.xy
        codes, joined = self.tree.codes(n - made), np.where(colors == GREY, HIDDEN, colors)
        marks: list[Mark] = []
        if made and n <= MOST_NAMED:
            newest = highlight(xy[codes == codes[self.tree.pairs[made - 1, 0]]])
            marks.append(replace(newest, key=f"merged {made}", opacity=0.4))
        if self.tree.linkage in ("single", "complete"):
            heading = "Units and their clusters"
            if made and n <= MOST_NAMED:
                marks.append(Lines(f"link {made}", xy[self._deciding_pair(made)][None], width=2.5))
                heading = "The line joins the two units that set the level"
            return scatter.scene(colors, [], marks, title=heading)
        means = cluster_means(xy, codes)[codes]
        marks.append(spokes(xy, means, joined))
        if n <= MOST_NAMED:
            # One cross for each unit, so that two crosses glide into one as their clusters merge.
            marks.append(Points("means", means, joined, radius=4.5, shape=PLUS))
        return scatter.scene(colors, [], marks, title=self.heading)

    def _deciding_pair(self, made: int) -> Ints:
        """The units, one from each merging cluster, whose distance is the level of the merge."""
        merge = self.tree.steps[made - 1]
        first, second = (np.flatnonzero(merge.codes == place) for place in merge.places)
        i, j = np.argwhere(self.d.matrix[np.ix_(first, second)] == merge.level)[0]
        return np.array([first[i], second[j]])

    def _entries(self) -> str:
        if self.tree.linkage == "ward":
            return "VKO increases"
        squared = self.d.metric == "sqeuclidean" or self.tree.linkage in ("centroid", "median")
        return "Squared distances" if squared else f"Distances ({self.d.metric})"

    def _matrix_heading(self, merge: Merge) -> Sentence:
        k = len(merge.matrix)
        return Sentence(self._entries() + f", {self.most} of {k} clusters" * (k > self.most))

    def opening(self, first: Merge) -> Boards:
        """What stands on the board before any merge."""
        blocks: list[Block] = [
            self._matrix_heading(first),
            replace(first.grid_before(self.most), marked=()),
        ]
        question: list[Block] = [Sentence("Which two clusters are the closest?")]
        return {"matrix 0": (_board(4, 350), blocks), "question": (_board(370, 1000), question)}

    def working(self, merge: Merge) -> Boards:
        """What stands on the board after a merge. A matrix keeps its key, so it glides across."""
        before: list[Block] = [self._matrix_heading(merge), merge.grid_before(self.most)]
        boards = {f"matrix {merge.index}": (_board(4, 350), before)}
        if len(merge.matrix) == 2:
            done: list[Block] = [Sentence("All units are now in one cluster.")]
            return boards | {"done": (_board(370, 1000), done)}
        if self.tree.linkage == "ward":
            how = "VKO increases for the new cluster"
        else:
            how = "Distances from the new cluster"
        return boards | {
            f"updates {merge.index}": (
                _board(366, 690),
                [Sentence(how), Arithmetic(merge.updates(self.most))],
            ),
            f"matrix {merge.index + 1}": (
                _board(706, 1000),
                [Sentence("The new matrix"), merge.grid_after(self.most)],
            ),
        }


class WardMerging(Merging):
    """The same pictures, over the candidate merges and the VKO of the chosen one."""

    action, heading = "Make the cheapest merge", "Deviations from the cluster means"

    def controls(self) -> list[Control]:
        return []

    def opening(self, first: Merge) -> Boards:
        lines = [
            "VKO adds up the squared deviations of the units from the means of their clusters.",
            "Each unit is now its own mean, so VKO = 0.",
        ]
        question = Sentence("Which merge will raise the VKO least?")
        return {"question": (_board(4, 1000), [question, Arithmetic(lines)])}

    def working(self, merge: Merge) -> Boards:
        pairs = len(merge.matrix) * (len(merge.matrix) - 1) // 2
        which = "The best 6 of " * (pairs > 6) + counted(pairs, "possible merge")
        terms = merge.terms(2 if len(self.d) > 8 else 4)
        return {
            f"candidates {merge.index}": (
                _board(4, 370),
                [Sentence(which), merge.grid_of_candidates(6)],
            ),
            f"terms {merge.index}": (
                _board(390, 1000),
                [Sentence("The VKO after this merge, variable by variable"), Arithmetic(terms)],
            ),
        }


def ward(table: TableLike, *, variables: object = None) -> Player:
    """Play Ward's method, one merge at a time, with the candidates and the VKO term by term.

    Parameters
    ----------
    variables
        The two variables to show. By default, a table with more shows its principal components.
        The arithmetic always uses all of them.

    Examples
    --------
    >>> from tutor import datasets, widgets
    >>> widgets.ward(datasets.abcd()).steps
    range(0, 4)
    """
    return Player(WardMerging(checks.as_numbers(table), "ward", "sqeuclidean", variables))


def linkage(
    table: TableLike,
    linkage: str = "single",
    metric: str = "sqeuclidean",
    *,
    variables: object = None,
) -> Player:
    """Play an agglomeration on its shrinking distance matrix, with a menu of linkages.

    >>> from tutor import datasets, widgets
    >>> player = widgets.linkage(datasets.abcd(), "complete")
    >>> player.step = 2
    >>> player.sentence
    'Merge C and D at level 4.'
    """
    return Player(Merging(table, linkage, metric, variables))
