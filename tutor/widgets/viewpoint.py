"""A player's scatter: the table that it shows, and the reader's choice of variables."""

import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import TableLike
from tutor._graphics.lettering import shortened
from tutor._graphics.projection import plane_of
from tutor.widgets.film import Control

MOST_UNITS = 10_000


def as_playable(table: TableLike) -> pd.DataFrame:
    """A table that is small enough for a browser to hold all its frames."""
    frame = checks.as_frame(table)
    if len(frame) > MOST_UNITS:
        raise InputError(
            f"A widget shows at most {MOST_UNITS:,} units, and this table has {len(frame):,}. "
            "Take a sample: table.sample(2000)."
        )
    return frame


class Viewpoint:
    """The plane on show, and the two menus that change it."""

    def __init__(self, table: pd.DataFrame, variables: object) -> None:
        self.table, self.plane = table, plane_of(table, variables)
        names = [] if variables is None else checks.as_list(variables)
        self._chosen = [checks.position_of(name, table.columns) for name in names]

    @property
    def variables(self) -> list[object] | None:
        """The chosen variables, if there are any."""
        return [*self.table.columns[self._chosen]] or None

    def controls(self) -> list[Control]:
        """The menus; a table of two variables needs none."""
        if self.table.shape[1] <= 2:
            return []
        names = [shortened(str(name)) for name in self.table.columns]
        first = self._chosen[0] + 1 if self._chosen else 0
        across = Control("across", "Show", ["principal components", *names], first)
        return [across, *(Control("up", "and", names, second) for second in self._chosen[1:])]

    def choose(self, control: str, option: int) -> None:
        """Follow one of the menus. Choosing the variable of the other axis swaps the two."""
        x, y = self._chosen if len(self._chosen) == 2 else (0, 1)
        if control == "up":
            self._chosen = [y if option == x else x, option]
        else:
            self._chosen = [option - 1, x if option - 1 == y else y] if option else []
        self.plane = plane_of(self.table, self.variables)
