"""Relocation: one unit at a time changes cluster."""

import numpy as np

from tutor._common import checks
from tutor._common.types import LabelsLike, TableLike
from tutor._graphics.palette import colored
from tutor.cluster import relocation
from tutor.widgets.film import Frame
from tutor.widgets.methods.leaders import Leaders
from tutor.widgets.methods.run import MOST_CLUSTERS
from tutor.widgets.player import Player
from tutor.widgets.tasks.leaders import relocation_task
from tutor.widgets.tasks.task import Task
from tutor.widgets.viewpoint import as_playable


class RelocationFilm(Leaders):
    title, heading = "Relocation", "Units and cluster means"

    def draw(self, index: int) -> Frame:
        frame = super().draw(index)
        if index < self.kept[-1]:
            return frame
        return frame._replace(sentence=f"{frame.sentence} No single move lowers it further.")

    def ask(self, index: int) -> list[Task]:
        return [relocation_task(self.run[index], self.run[index + 1], self.scatter)]


def relocate(
    table: TableLike, labels: LabelsLike, *, variables: object = None, your_move: bool = False
) -> Player:
    """Play the relocation of single units, starting from these labels.

    >>> from tutor import datasets, widgets
    >>> player = widgets.relocate(datasets.abcd(), [1, 1, 1, 2])
    >>> player.step = 1
    >>> player.sentence
    'C leaves [A,B] and joins D. VKO falls to 2.5. No single move lowers it further.'
    """
    numbers = checks.as_numbers(as_playable(table))
    given = checks.as_labels(labels, numbers.index)
    checks.as_count(given.nunique(), "k", most=MOST_CLUSTERS)
    # The clusters keep the numbers that they came with, and so their colours in other pictures.
    order = np.argsort(colored(given, numbers.index)[0][~given.duplicated()])
    steps = [step.renumbered(order) for step in relocation.relocate(numbers, given).history]
    return Player(RelocationFilm(steps, variables), your_move=your_move)
