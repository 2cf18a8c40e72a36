"""The table that an analysis starts from, and the lines of a script that get it again."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.paths import DATA
from tutor._common.types import TableLike
from tutor.analysis.columns import Role, roles_of
from tutor.io.reading import read_table

TableOrFile = TableLike | str | PathLike[str] | bytes

_TELL_APART = [
    "# Units of one name are told apart by a number.",
    "turns = zip(x.index, x.groupby(level=0).cumcount() + 1, x.index.duplicated(keep=False))",
    'names = [f"{name} ({turn})" if repeats else name for name, turn, repeats in turns]',
    "x = x.set_axis(names).rename_axis(x.index.name)",
]


@dataclass(frozen=True, eq=False)
class Source:
    """A table whose units all have their own name. Made by `source_of`."""

    table: pd.DataFrame
    roles: dict[Any, Role]
    file: Path | None
    # The script's first lines, after which the variable `name` holds the table.
    opening: list[str]
    name: str
    repeated: list[Any]

    @property
    def reading(self) -> str:
        """How the file was understood, if the table came from one."""
        return str(self.table.attrs.get("reading", ""))

    def written(self, variables: list[Any]) -> str:
        """Python for a list of columns. A heading such as a date is found by its place."""
        places = self.table.columns.get_indexer(pd.Index(variables, tupleize_cols=False))
        names = [
            repr(name) if type(name) in (str, int) else f"{self.name}.columns[{place}]"
            for name, place in zip(variables, places, strict=True)
        ]
        return f"[{', '.join(names)}]"

    def selecting(self, variables: list[Any]) -> list[str]:
        """The lines that leave these columns in `x`."""
        selection = f"x = {self.name}[{self.written(variables)}]"
        return [*self.opening, selection, *(_TELL_APART if self.repeated else [])]


def _told_apart(table: pd.DataFrame) -> pd.DataFrame:
    units = table.index
    turns = zip(units, table.groupby(level=0).cumcount() + 1, units.duplicated(False), strict=True)
    names = [f"{name} ({turn})" if repeats else name for name, turn, repeats in turns]
    return table.set_axis(pd.Index(names, name=units.name))


def _name_in_notebook(table: object) -> str | None:
    """The reader's own name for it: their `table` may well be another one."""
    names = [
        name
        for name, value in vars(sys.modules["__main__"]).items()
        if value is table and not name.startswith("_")
    ]
    return "table" if "table" in names else next(iter(names), None)


def _reading_line(file: Path | None, own_name: str | None, reading: Mapping[str, Any]) -> str:
    where = repr(file.as_posix()) if file else own_name or "file"
    if file and file.parent == DATA:  # A data set of the course lies elsewhere on every computer.
        where = f"tutor.datasets.path({file.stem!r})"
    plain = {name: np.array(value, dtype=object).tolist() for name, value in reading.items()}
    arguments = [where, *(f"{name}={value!r}" for name, value in plain.items())]
    return f"table = tutor.read_table({', '.join(arguments)})"


def source_of(given: TableOrFile, reading: Mapping[str, Any] | None = None) -> Source:
    """Take a table, or read a file with the arguments in `reading`."""
    file, name, opening = None, "table", []
    if isinstance(given, str | PathLike | bytes):
        known = list(signature(read_table).parameters)[1:]
        options = {
            checks.as_choice(key, known, "argument of read_table"): value
            for key, value in (reading or {}).items()
        }
        file = None if isinstance(given, bytes) else Path(given)
        quietly: dict[str, Any] = options | {"quiet": True}
        table = read_table(given, **quietly)
        opening = [_reading_line(file, _name_in_notebook(given), options)]
    elif reading:
        raise InputError("reading= is for a file, and this is a table already. Leave it out.")
    else:
        table = given if isinstance(given, pd.DataFrame) else checks.as_frame(given)
        if not (own := _name_in_notebook(given)):
            opening = [
                f"# First put the table that was analysed, all {len(table)} rows, in `table`."
            ]
        name = own or name
        if table is not given:
            opening += ["import pandas as pd", f"table = pd.DataFrame({name})"]
            name = "table"
    repeated = table.index[table.index.duplicated()].unique().tolist()
    table = checks.as_frame(_told_apart(table) if repeated else table.copy())
    checks.refuse_distance_matrix(table)
    return Source(table, roles_of(table), file, opening, name, repeated)
