"""Ward's method: the candidate merges, and the VKO of the chosen one."""

from math import comb

from tutor._common import checks
from tutor._common.notation import counted
from tutor._common.printout import Arithmetic, Sentence
from tutor._common.types import TableLike
from tutor.cluster.results.merge import Merge
from tutor.widgets.board import Board
from tutor.widgets.methods.merging import Merging, board
from tutor.widgets.player import Player
from tutor.widgets.tasks.merges import ward_tasks
from tutor.widgets.tasks.task import MOST_BY_HAND, Task


class WardFilm(Merging):
    action, heading = "Make the cheapest merge", "Deviations from the cluster means"

    def opening(self) -> list[Board]:
        lines = [
            "VKO adds up the squared deviations of the units from the means of their clusters.",
            "Each unit is now its own mean, so VKO = 0.",
        ]
        question = Sentence("Which merge will raise the VKO least?")
        return [board("question", 4, 800, question, Arithmetic(lines))]

    def working(self, merge: Merge) -> list[Board]:
        pairs = comb(self.n - merge.index, 2)
        possible = counted(pairs, "possible merge")
        small = self.n <= MOST_BY_HAND and self.given.shape[1] <= 2
        most, middle = (6, 300) if small else (3, 430)
        which = Sentence(f"The best {most} of {possible}" if pairs > most else possible)
        how, terms = (
            "The VKO after this merge, variable by variable",
            merge.terms(4 if small else 2),
        )
        if not small and len(terms) > 2:
            how, terms = "The new VKO: one variable, then all", [terms[0], terms[-1]]
        return [
            board(f"merges {merge.index}", 4, middle, which, merge.grid_of_candidates(most)),
            board(f"terms {merge.index}", middle + 14, 800, Sentence(how), Arithmetic(terms)),
        ]

    def ask(self, index: int) -> list[Task]:
        merge = self.merges[index + 1]
        return ward_tasks(merge, self.asking(merge), self.scatter.xy)


def ward(table: TableLike, *, variables: object = None, your_move: bool = False) -> Player:
    """Play Ward's method, one merge at a time, with the candidates and the VKO term by term.

    Parameters
    ----------
    variables
        The two variables to show. By default, a table with more shows its principal components.
        The arithmetic always uses all of them.
    your_move
        Ask for each step before showing it.

    Examples
    --------
    >>> from tutor import datasets, widgets
    >>> widgets.ward(datasets.abcd()).steps
    range(0, 4)
    """
    return Player(
        WardFilm(checks.as_numbers(table), "ward", "sqeuclidean", variables), your_move=your_move
    )
