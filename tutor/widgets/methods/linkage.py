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

    @property
    def _most(self) -> int:
        """How many clusters of the matrix there is room for."""
        return 5 if all(len(unit) <= 4 for unit in self.scatter.units) else 4

    def _matrix(self, made: int, grid: Grid) -> Board:
        if self.tree.rule.sums_vko:
            heading = "VKO increases"
        elif self.tree.rule.geometric or self.d.metric == "sqeuclidean":
            heading = "Squared distances"
        else:
            heading = f"Distances ({self.d.metric})"
        if len(grid.rows) < self.n - made:
            heading = f"{heading}, {len(grid.rows)} of {self.n - made} clusters"
        return board(f"matrix {made}", 4, 350, Sentence(heading), grid)

    def opening(self) -> list[Board]:
        unmarked = replace(self.tree.steps[0].grid_before(self._most), marked=())
        question = Sentence("Which two clusters are the closest?")
        return [self._matrix(0, unmarked), board("question", 370, 1000, question)]

    def working(self, merge: Merge) -> list[Board]:
        made, most = merge.index, self._most
        before = self._matrix(made, merge.grid_before(most))
        if self.n - made == 2:
            return [before, board("done", 370, 1000, Sentence("All units are now in one cluster."))]
        how = (
            "VKO increases for the new cluster"
            if self.tree.rule.sums_vko
            else "Distances from the new cluster"
        )
        return [
            before,
            board(f"updates {made}", 366, 690, Sentence(how), Arithmetic(merge.updates(most))),
            # The next step starts from a board with this key, so the matrix glides across.
            board(
                f"matrix {made + 1}", 706, 1000, Sentence("The new matrix"), merge.grid_after(most)
            ),
        ]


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
