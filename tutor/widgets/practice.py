"""A player that asks for every move, on the table of a practice problem."""

from collections.abc import Callable

import pandas as pd

from tutor._common import checks
from tutor._common.types import TableLike
from tutor.widgets.methods.kmeans import kmeans
from tutor.widgets.methods.linkage import linkage
from tutor.widgets.methods.pam import pam
from tutor.widgets.methods.ward import ward
from tutor.widgets.player import Player

PLAYERS: dict[str, Callable[[pd.DataFrame], Player]] = {
    "single": lambda table: linkage(table, "single", your_move=True),
    "complete": lambda table: linkage(table, "complete", your_move=True),
    "ward": lambda table: ward(table, your_move=True),
    "kmeans": lambda table: kmeans(table, 2, list(table.index[:2]), your_move=True),
    "pam": lambda table: pam(table, 2, "manhattan", your_move=True),
}


def practice_player(table: TableLike, kind: str) -> Player:
    """Set up as the problems are: two clusters, leaders on the first units, Manhattan for PAM.

    >>> from tutor import datasets
    >>> practice_player(datasets.abcd(), "complete")
    <Complete linkage: step 0 of 3>
    """
    return PLAYERS[checks.as_choice(kind, PLAYERS, "kind of problem")](checks.as_numbers(table))
