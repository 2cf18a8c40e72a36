"""Practice in which a player asks for every move, on a fresh table."""

from collections.abc import Callable

from tutor import widgets
from tutor._common import checks
from tutor.exercises.draw import Draw
from tutor.widgets.player import Player

RUNS: dict[str, Callable[[Draw], Player]] = {
    "linkage": lambda draw: widgets.linkage(
        draw.points(5), draw.choice(["single", "complete"]), your_move=True
    ),
    "ward": lambda draw: widgets.ward(draw.points(4), your_move=True),
    "kmeans": lambda draw: widgets.kmeans(draw.points(6), 2, ["A", "B"], your_move=True),
    "pam": lambda draw: widgets.pam(draw.points(6), 2, "manhattan", your_move=True),
}


def practice_player(kind: str, seed: object) -> Player:
    """The same seed gives the same table."""
    name = checks.as_choice(kind, RUNS, "kind of problem with moves")
    return RUNS[name](Draw("your move", name, seed))
