"""The players of k-means, relocation and PAM: centres that move, beside a criterion that falls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.notation import counted
from tutor._common.printout import Block, Grid, Sentence
from tutor._common.types import LabelsLike, TableLike
from tutor._graphics.palette import GREY, colored, numbered
from tutor._graphics.projection import coordinates
from tutor._graphics.scene import Lines, Mark, Scene
from tutor._graphics.scenes.curves import highlight, progress_scene
from tutor._graphics.scenes.units import Scatter, center_marks, regions, spokes, unit_radius
from tutor.cluster import kmeans as leaders
from tutor.cluster import pam as medoids
from tutor.cluster import relocation
from tutor.cluster.kernels.rows import distinct_rows
from tutor.cluster.results.leader_steps import Assign, LeaderStep
from tutor.cluster.results.steps import Step
from tutor.metrics.distances import distances
from tutor.widgets.board import write
from tutor.widgets.film import HEIGHT, Control, Film, Frame, Show, film_of_run, kept_steps
from tutor.widgets.panel import Box, Panel
from tutor.widgets.player import Player
from tutor.widgets.viewpoint import Viewpoint, as_playable

MOST_CLUSTERS = 30
_MOST_IN_MENU, _HEAD = 9, 40
_SCATTER, _CURVE = Box(0, 0, 585, HEIGHT), Box(600, 240, 1000, HEIGHT)
_BOARD = Box(604, 0, 1000, 234)


def _as_k(k: object) -> int:
    return checks.as_count(k, "k", most=MOST_CLUSTERS)


class _Descent(Show):
    """The page that these players share."""

    def __init__(self, table: pd.DataFrame, variables: object) -> None:
        self.viewpoint = Viewpoint(table, variables)
        self.left, self.right = Panel("scatter", _SCATTER), Panel("curve", _CURVE)

    def page(self, units: Scene, curve: Scene, blocks: list[Block], step: int) -> Frame:
        marks = [*self.left.show(units), *self.right.show(curve)]
        details = "\n".join(block.text() for block in blocks)
        return Frame([*marks, *write(f"board {step}", blocks, _BOARD)], "", details=details)

    def respond(self, control: str, value: Any, step: int) -> int:
        self.viewpoint.choose(control, value)
        return step


def _captioned(step: Step, caption: str) -> list[Block]:
    blocks = step.working()
    return blocks if isinstance(blocks[0], Sentence) else [Sentence(caption), *blocks]


class Leaders(_Descent):
    """A run of steps that have leaders."""

    title, heading, draggable = "Relocation", "Units and cluster means", False

    def __init__(self, steps: Sequence[LeaderStep], variables: object) -> None:
        super().__init__(steps[0].table, variables)
        self.steps = steps
        self.look()

    def look(self) -> None:
        """Fit the axes to the units and the start. They then stay put while a leader is dragged."""
        plane = self.viewpoint.plane
        self.scatter = Scatter(plane, plane.project(self.steps[0].positions), gap=9)

    def controls(self) -> list[Control]:
        return self.viewpoint.controls()

    def respond(self, control: str, value: Any, step: int) -> int:
        super().respond(control, value, step)
        self.look()
        return step

    def film(self) -> Film:
        steps, scatter = list(self.steps), self.scatter
        vkos = [step.vko for step in steps]
        paths = scatter.plane.project(np.stack([step.positions for step in steps], axis=1))

        def frame(index: int) -> Frame:
            step, clusters = steps[index], np.arange(len(paths))
            centers, colors = paths[:, index], np.where(step.codes < 0, GREY, step.codes)
            under: list[Mark] = []
            if step.table.shape[1] == 2 and not scatter.y.hidden:
                # Regions cannot glide, so those of other leaders get another key and fade in.
                under.append(
                    regions(f"regions {index - isinstance(step, Assign)}", centers, scatter)
                )
            ends = np.where(step.codes[:, None] < 0, scatter.xy, centers[step.codes])
            # A trail has a corner for every step; those still to come wait at its end.
            trails = paths[:, np.minimum(kept, index)]
            changed = highlight(scatter.xy[step.moved])
            under += [
                replace(spokes(scatter.xy, ends, colors), opacity=0.35),
                replace(changed, key=f"changed {index}", radius=2 * unit_radius(len(colors))),
            ]
            marks = [Lines("trails", trails), center_marks(centers, clusters, self.draggable)]
            units = scatter.scene(colors, numbered(clusters), under, marks, self.heading)
            blocks = _captioned(step, "The best move:" if len(step.moved) else "The leaders:")
            page = self.page(units, progress_scene(vkos, index, "VKO"), blocks, index)
            invitation = "Drag one to start it elsewhere." * (self.draggable and index == 0)
            return page._replace(
                sentence=self.sentence(index), action=step.action, invitation=invitation
            )

        kept = kept_steps(len(steps), _HEAD)
        return film_of_run(self.title, kept, frame, self.controls())

    def sentence(self, index: int) -> str:
        last = index == len(self.steps) - 1
        return self.steps[index].sentence + " No single move lowers it further." * last


class KMeans(Leaders):
    """A run of k-means that the reader can start again."""

    title, heading, draggable = "k-means", "Units and leaders", True

    def __init__(self, table: TableLike, k: int, start: Any, seed: int | None, variables: object):
        self.table, self.seed = checks.as_numbers(as_playable(table)), seed
        start = "random" if start is None else start
        fit = leaders.kmeans(self.table, _as_k(k), seed=seed, starts=1, start=start)
        most = min(_MOST_IN_MENU, len(distinct_rows(self.table.to_numpy())))
        self.ks = sorted({*range(1, most + 1), int(k)})
        super().__init__(fit.steps, variables)

    @property
    def k(self) -> int:
        return len(self.steps[0].positions)

    def controls(self) -> list[Control]:
        menu = Control("k", "k", list(map(str, self.ks)), self.ks.index(self.k))
        return [menu, Control("start", "New start"), *super().controls()]

    def sentence(self, index: int) -> str:
        return self.steps[index].sentence

    def respond(self, control: str, value: Any, step: int) -> int:
        if control == "drag":
            self._drag(value["index"], value["to"], step)
            return 1
        if control not in ("k", "start"):
            return super().respond(control, value, step)
        if control == "start" and self.seed is not None:
            self.seed += 1
        k = self.ks[value] if control == "k" else self.k
        self.steps = leaders.kmeans(self.table, k, seed=self.seed, starts=1).steps
        self.look()
        return 0

    def _drag(self, leader: int, to: list[float], step: int) -> None:
        """Start again from the leaders on show, with one of them moved. They keep their colours."""
        positions = self.steps[kept_steps(len(self.steps), _HEAD)[step]].positions.copy()
        grounds, _ = self.left.axes(self.scatter.scene(self.steps[0].codes, []))
        positions[leader] = self.scatter.plane.slide(
            positions[leader], grounds.to_data(np.array(to))
        )
        self.steps = leaders.kmeans(self.table, self.k, start=positions).history


class Swapping(_Descent):
    """A run of PAM."""

    def __init__(self, table: TableLike, k: int, metric: str, variables: object) -> None:
        frame = as_playable(table)
        d = distances(frame, metric)
        super().__init__(coordinates(frame, d), variables)
        self.steps = medoids.pam(d, _as_k(k)).steps

    def film(self) -> Film:
        steps, scatter = self.steps, Scatter(self.viewpoint.plane, gap=12)
        xy, costs = scatter.xy, [np.nan, *(step.cost for step in steps)]
        # Each medoid has, from the start, the colour of the cluster that it ends up with.
        final = np.argsort(pd.unique(steps[-1].codes))
        actions = {"Build": "Add a medoid", "Swap": "Look for a swap", "Stop": "Look for a swap"}

        def frame(index: int) -> Frame:
            curve, heading = progress_scene(costs, index, "Cost"), "Units and medoids"
            if index == 0:
                units = scatter.scene(
                    np.full(len(xy), GREY),
                    [],
                    [spokes(xy, xy, np.full(len(xy), GREY))],
                    title=heading,
                )
                question = Sentence("Which unit has the smallest total distance to all the others?")
                sentence = f"PAM will choose {counted(len(final), 'medoid')} among the units."
                return self.page(units, curve, [question], 0)._replace(sentence=sentence)
            step = steps[index - 1]
            codes, own = step.codes, final[: len(step.rows)]
            centers = center_marks(xy[step.rows], own)
            lines = spokes(xy, centers.xy[codes], own[codes])
            legend = [
                (int(color), scatter.units[row]) for color, row in zip(own, step.rows, strict=True)
            ]
            units = scatter.scene(own[codes], legend, [lines], [centers], heading)
            page = self.page(units, curve, list(map(_with_short_headings, step.working())), index)
            return page._replace(sentence=step.sentence, action=actions[step.action])

        kept = kept_steps(len(costs), _HEAD)
        return film_of_run("PAM", kept, frame, self.viewpoint.controls())


def _with_short_headings(block: Block) -> Block:
    """A column has room for a medoid's name, but not for "in place of" before it as well."""
    if not isinstance(block, Grid) or not block.columns[0].startswith("in place of "):
        return block
    names = [name.removeprefix("in place of ") for name in block.columns]
    return replace(block, columns=names, corner="in place of:")


def kmeans(
    table: TableLike,
    k: int,
    start: str | TableLike | None = None,
    seed: int | None = 0,
    *,
    variables: object = None,
) -> Player:
    """Play one start of k-means, half-step by half-step. Drag a leader, or draw a new start.

    Parameters
    ----------
    start
        As in `tutor.kmeans`: unit names, centres or labels. By default, k units drawn by `seed`.
    variables
        The two variables to show. By default, a table with more shows its principal components.

    Examples
    --------
    >>> from tutor import datasets, widgets
    >>> player = widgets.kmeans(datasets.abcd(), 2, start=["A", "D"])
    >>> player.step = 2
    >>> player.sentence
    'Each leader moves to the mean of its units. VKO is 2.5.'
    """
    return Player(KMeans(table, k, start, seed, variables))


def relocate(table: TableLike, labels: LabelsLike, *, variables: object = None) -> Player:
    """Play the relocation of single units, starting from these labels.

    >>> from tutor import datasets, widgets
    >>> player = widgets.relocate(datasets.abcd(), [1, 1, 1, 2])
    >>> player.step = 1
    >>> player.sentence
    'C leaves [A,B] and joins D. VKO falls to 2.5. No single move lowers it further.'
    """
    numbers = checks.as_numbers(as_playable(table))
    given = checks.as_labels(labels, numbers.index)
    _as_k(given.nunique())
    # The clusters keep the numbers that they came with, and so their colours in other pictures.
    order = np.argsort(colored(given, numbers.index)[0][~given.duplicated()])
    steps = [step.renumbered(order) for step in relocation.relocate(numbers, given).history]
    return Player(Leaders(steps, variables))


def pam(table: TableLike, k: int, metric: str = "euclidean", *, variables: object = None) -> Player:
    """Play PAM: BUILD adds the medoids one by one, and SWAP exchanges them.

    >>> from tutor import widgets
    >>> player = widgets.pam([5, 7, 11, 17, 23, 24], 2)
    >>> player.step = player.steps[-1]
    >>> player.sentence
    'No swap lowers the cost of 13, so PAM stops.'
    """
    return Player(Swapping(table, k, metric, variables))
