"""A lecturer's table as her class gets it: named units, numeric variables and no gaps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tutor._common import checks
from tutor._common.checks import is_measured
from tutor._common.errors import InputError, listing
from tutor._common.notation import counted
from tutor.exercises.sampling import FEWEST_UNITS, check_can_be_sampled, sample_size
from tutor.io.reading import read_table
from tutor.io.writing import csv_bytes

# A question prints a line for each variable.
MOST_VARIABLES = 20


@dataclass(frozen=True, eq=False)
class ClassTable:
    """`file` is the name of the students' copy. `notes` say what was read and what was left out."""

    frame: pd.DataFrame
    file: str
    notes: Sequence[str]

    def content(self) -> bytes:
        """The students' copy. It has nothing else of her file, which may hold private columns."""
        return csv_bytes(self.frame.reset_index(allow_duplicates=True), ".")

    def check_reads_back(self) -> None:
        """Students' keys come from their copy, and the lecturer's from her own file."""
        if not _named(read_table(self.content(), quiet=True)).astype(float).equals(self.frame):
            raise InputError(
                "Students would read this table otherwise than you do. Give it one row of "
                "headings in words, the units' names in the first column, and no totals."
            )


def _named(table: pd.DataFrame) -> pd.DataFrame:
    """Names in words, since a unit called 2 would pass for a cluster, and sorted.

    Sorting her spreadsheet then changes nobody's sample.
    """
    heading = " ".join(str(table.index.name or "unit").split())
    names = [" ".join(str(name).split()) for name in table.index]
    if not any(letter.isalpha() for name in names for letter in name):
        names = [f"{heading} {name}" if name else "" for name in names]
    table = table.set_axis(pd.Index(names, name=heading)).rename(columns=str)
    padded = [(re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name) for name in names]
    return table.iloc[sorted(range(len(names)), key=padded.__getitem__)].rename_axis(columns=None)


def _check_names(table: pd.DataFrame) -> None:
    cure = "Give every row a name of its own, in the first column."
    if "" in table.index:
        raise InputError(f"A row has no name. {cure}")
    if len(repeated := table.index[table.index.duplicated()].unique()):
        raise InputError(f"Several rows are called {listing(repeated)}. {cure}")
    if set(table.index) == set(table.columns):
        raise InputError(
            "This is a matrix of distances. Give the units in rows and the variables in columns."
        )


def _is_variable(column: pd.Series) -> bool:
    """A stray word among numbers is a slip, and must not cost the class a variable unnoticed."""
    if is_measured(column):
        return column.nunique() > 1
    words = column[[isinstance(cell, str) for cell in column]]
    if len(words) and any(isinstance(cell, float) for cell in column.dropna()):
        raise InputError(
            f"'{words.iloc[0]}' is not a number, in the row '{words.index[0]}' and the column "
            f"'{column.name}'. Correct that cell, or empty it."
        )
    return False


def check_column(read: pd.DataFrame, name: str) -> None:
    """Whether a column that she asks for can be a variable."""
    if not _is_variable(read.iloc[:, checks.position_of(name, read.columns, "column")]):
        raise InputError(f"The column '{name}' does not hold numbers that vary. Leave it out.")


def _variables(table: pd.DataFrame, wanted: Sequence[str]) -> list[str]:
    places = [checks.position_of(name, table.columns, "column") for name in wanted]
    names = table.columns[places].unique() if wanted else table.columns
    kept = [name for name in names if _is_variable(table[name])]
    if len(kept) < 2:
        raise InputError(
            f"The questions need 2 columns of numbers that vary, and there are {len(kept)}. "
            "Add a measurement, or choose another table."
        )
    if len(kept) > MOST_VARIABLES:
        raise InputError(
            f"It has {len(kept)} variables, and a question can show {MOST_VARIABLES}. Delete some "
            'in a copy, or choose them in a .toml file, as in columns = ["pH", "humus"].'
        )
    return kept


def _complete(numbers: pd.DataFrame) -> pd.DataFrame:
    complete, gaps = numbers.dropna(), numbers.isna().sum()
    if len(complete) >= FEWEST_UNITS:
        return complete
    needed = f"Samples that differ between students need {FEWEST_UNITS} complete rows"
    if len(numbers) < FEWEST_UNITS:
        raise InputError(f"{needed}, and it has {len(numbers)}. Choose a longer table.")
    raise InputError(
        f"{needed}, and it has {len(complete)}. The column '{gaps.idxmax()}' has the most gaps "
        f"({gaps.max()}); fill them in, or leave it out."
    )


def class_table(
    read: pd.DataFrame, path: Path, file: str, columns: Sequence[str] = ()
) -> ClassTable:
    """Prepare what was `read` from `path` for a class, or say why it does not suit."""
    try:
        _check_names(table := _named(read))
        variables = _variables(table, columns)
        # Saving again in a spreadsheet program may change the last digits of a computed cell.
        frame = _complete(table[variables]).map(lambda value: float(f"{value:.12g}") + 0.0)
        check_can_be_sampled(frame)
    except InputError as error:
        raise InputError(f"'{path.name}' cannot be used. {error}") from error
    notes = [read.attrs["reading"], f"Variables: {listing(variables, MOST_VARIABLES)}."]
    if len(others := table.columns.drop(variables)):
        notes.append(f"Columns left out: {listing(others, MOST_VARIABLES)}.")
    if len(gappy := table.index.drop(frame.index)):
        notes.append(f"Left out for a missing value: {listing(gappy)}.")
    notes.append(f"Each student gets {sample_size(frame)} of {counted(len(frame), 'row')}.")
    return ClassTable(frame, file, notes)
