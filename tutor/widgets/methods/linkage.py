"""Any linkage: the distance matrix, the new cluster's row, and the matrix that is left."""

from dataclasses import replace
from typing import Any

from tutor._common.printout import Arithmetic, Grid, Sentence
from tutor._common.types import TableLike
from tutor.cluster.linkages import linkages_for
from tutor.cluster.results.merge import Merge
from tutor.widgets.board import Board
from tutor.widgets.film import Control
from tutor.widgets.methods.merging import Merging, board
from tutor.widgets.player import Player
from tutor.widgets.tasks.merges import lettered, linkage_tasks
from tutor.widgets.tasks.task import Task

# How many clusters a board has room for, and how many letters a third of the page.
_MOST_SMALL, _MOST_LARGE, _THIRD = 6, 4, 34


class LinkageFilm(Merging):
    action, heading = "Merge the closest pair", "Units and their cluster means"

    def controls(self) -> list[Control]:
        names = linkages_for(self.d.metric)
        menu = Control("linkage", "Linkage", names, names.index(self.tree.linkage))
        return [menu, *super().controls()]

    def respond(self, control: str, value: Any, step: int) -> int:
        if control != "linkage":
            return super().respond(control, value, step)
        self.grow(linkages_for(self.d.metric)[value])
        return step

    def grow(self, linkage: str) -> None:
        super().grow(linkage)
        # A small run shows its whole matrix before and after a merge. Others show less, larger.
        self.small = self.n <= _MOST_SMALL and all(
            merge.grid_before().edges[-1] <= _THIRD for merge in self.merges.values()
        )
        self.most = _MOST_SMALL if self.small else _MOST_LARGE

    def _matrix(self, made: int, grid: Grid) -> Board:
        heading, _ = self.tree.headings
        if len(grid.rows) < self.n - made:
            heading = f"{heading}, {len(grid.rows)} of {self.n - made} clusters"
        right = 250 if self.small else 440
        return board(
            f"matrix {made}", 4, right, Sentence(heading), grid if self.small else lettered(grid)
        )

    def opening(self) -> list[Board]:
        matrix = self._matrix(0, replace(self.tree.steps[0].grid_before(self.most), marked=()))
        question = Sentence("Which two clusters are the closest?")
        return [matrix, board("question", matrix.box.right + 10, 800, question)]

    def working(self, merge: Merge) -> list[Board]:
        made, before = merge.index, self._matrix(merge.index, merge.grid_before(self.most))
        left = before.box.right + 10
        if self.n - made == 2:
            return [before, board("done", left, 800, Sentence("All units are now in one cluster."))]
        _, how = self.tree.headings
        updates = Sentence(how), Arithmetic(merge.updates(self.most))
        if not self.small:
            return [before, board(f"updates {made}", left, 800, *updates)]
        return [
            before,
            board(f"updates {made}", left, 555, *updates),
            # The next step starts from a board with this key, so the matrix glides across.
            board(f"matrix {made + 1}", 565, 800, Sentence("The new matrix"), merge.grid_after()),
        ]

    def ask(self, index: int) -> list[Task]:
        merge = self.merges[index + 1]
        return linkage_tasks(merge, self.asking(merge), self.scatter.xy)


def linkage(
    table: TableLike,
    linkage: str = "single",
    metric: str = "sqeuclidean",
    *,
    variables: object = None,
    your_move: bool = False,
) -> Player:
    """Play an agglomeration on its shrinking distance matrix, with a menu of linkages.

    >>> from tutor import datasets, widgets
    >>> player = widgets.linkage(datasets.abcd(), "complete")
    >>> player.step = 2
    >>> player.sentence
    'Merge C and D at level 4.'
    """
    return Player(LinkageFilm(table, linkage, metric, variables), your_move=your_move)
