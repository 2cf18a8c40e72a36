"""Checks of a table of units and variables."""

from collections.abc import Iterable
from contextlib import suppress
from numbers import Real
from os import PathLike
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from pandas.api.types import (
    is_bool_dtype,
    is_complex_dtype,
    is_float_dtype,
    is_numeric_dtype,
    is_string_dtype,
)

from tutor._common.checks.arguments import describe_value
from tutor._common.errors import MAX_MAGNITUDE, InputError, listing
from tutor._common.spelling import Kind, kind_of
from tutor._common.types import Bools, TableLike

_MOST_GRADES = 5


def as_frame(data: TableLike) -> pd.DataFrame:
    """Any table as a DataFrame with at least two units, and names that do not repeat."""
    if isinstance(data, str | PathLike):
        raise InputError(
            f"Expected a table but got the text '{data}'. The table comes first; "
            "if this is a file, open it with tutor.read_table(...)."
        )
    if not isinstance(data, pd.DataFrame):
        if not isinstance(data, Iterable) and not hasattr(data, "__array__"):
            raise InputError(
                f"Expected a table of units and variables but got {describe_value(data)}. "
                "Pass the table, and check the order of the arguments."
            )
        data = _frame_of(data)
    if len(data) < 2:
        raise InputError("The table has only one unit or no units; clustering needs two rows.")
    if data.shape[1] == 0:
        raise InputError("The table has no variables; keep at least one column.")
    if not data.index.is_unique:
        raise InputError(
            f"Repeated unit names: {repeated(data.index)}. Rename them, "
            "or number the rows with table.reset_index(drop=True)."
        )
    if not data.columns.is_unique:
        raise InputError(
            f"Repeated variable names: {repeated(data.columns)}. Rename them, "
            "or keep the first of each with table.loc[:, ~table.columns.duplicated()]."
        )
    return data


def _frame_of(data: Any) -> pd.DataFrame:
    # pandas would pad the short rows with missing values.
    ragged = (
        isinstance(data, list) and len({len(r) for r in data if isinstance(r, list | tuple)}) > 1
    )
    if not ragged:
        with suppress(TypeError, ValueError):
            return pd.DataFrame(data)
    raise InputError("This is not a table: give one row for each unit, all of the same length.")


def is_measured(column: pd.Series) -> bool:
    """Whether it holds numbers, and not categories or True and False."""
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def repeated(names: pd.Index) -> str:
    """The names that occur more than once, for a message."""
    return listing(names[names.duplicated()].unique())


def refuse_cell(
    table: pd.DataFrame, bad: Bools, problem: str, cure: str, column: str = "variable"
) -> NoReturn:
    """Raise an error that names the first bad cell. `{}` in `problem` stands for its value."""
    i, j = np.argwhere(bad)[0]
    raise InputError(
        f"Unit '{table.index[i]}' has {problem.format(table.iat[i, j])} "
        f"in the {column} '{table.columns[j]}' (such cells in all: {bad.sum()}). {cure}"
    )


def _refuse_missing(table: pd.DataFrame) -> None:
    missing = table.isna()
    if not missing.to_numpy().any():
        return
    gaps = missing.sum()
    if len(empty := table.columns[gaps == len(table)]):
        raise InputError(
            f"There are no values at all in {listing(empty)}. "
            "Leave out empty variables with table.dropna(axis=1, how='all')."
        )
    cure = "Drop incomplete units with table.dropna()."
    if len(table.dropna()) < 2:
        emptiest = table.columns.tolist()[gaps.argmax()]
        cure = f"Leave out the emptiest variable with table.drop(columns={emptiest!r})."
    if all(map(is_float_dtype, table.dtypes[gaps > 0])):
        cure += " Or fill the gaps with table.fillna(table.median(numeric_only=True))."
    refuse_cell(table, missing.to_numpy(), "a missing value", cure)


def as_table(data: TableLike, gaps: bool = False) -> pd.DataFrame:
    """A table of any scale, with no missing cell unless `gaps` allows them."""
    table = as_frame(data)
    refuse_distance_matrix(table)
    if not gaps:
        _refuse_missing(table)
    for name, dtype in table.dtypes.items():
        if is_string_dtype(dtype) and is_spoilt(table[name]):
            _refuse_text(table[[name]])
    return table


def is_spoilt(column: pd.Series) -> bool:
    """Whether it is a measurement held as text. Codes, and grades such as 1, 2 and 3+, are not."""
    if not is_string_dtype(column.dtype):
        return False
    known = column.dropna()
    numbers = known[~words_in(known)]
    if 2 * len(numbers) < len(known) or not any(isinstance(cell, str) for cell in known):
        return False
    whole = all(str(cell).isdecimal() for cell in numbers)
    return not (whole and (len(numbers) == len(known) or known.nunique() <= _MOST_GRADES))


def words_in(cells: pd.Series) -> Bools:
    """Which cells are no number in any spelling."""
    return np.array([kind_of(str(cell).strip()) < Kind.NUMBER for cell in cells.tolist()], bool)


def as_numbers(data: TableLike) -> pd.DataFrame:
    """A table of units and numeric variables, as a copy in which every cell is a finite float."""
    table = as_frame(data)
    refuse_distance_matrix(table)
    return as_cells(table)


def as_numbers_with_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """Numeric variables as floats, each finite or missing."""
    return as_cells(table.astype("Float64").fillna(0)).mask(table.isna())


def as_new_units(data: TableLike, variables: pd.Index) -> pd.DataFrame:
    """One or more units with these variables: by name if they have names, else by position."""
    if isinstance(data, dict) and not any(map(np.ndim, data.values())):
        data = pd.Series(data)
    if isinstance(data, pd.Series) and variables.isin(data.index).any():
        data = data.to_frame().T.infer_objects()
    table = _frame_of(data)
    if not table.columns.equals(pd.RangeIndex(table.shape[1])):
        if len(absent := variables[~variables.isin(table.columns)]):
            raise InputError(f"The new units lack {listing(absent)}; give them every variable.")
        table = table[variables]
    elif table.shape == (len(variables), 1):
        table = table.T
    if table.empty or table.shape[1] != len(variables):
        raise InputError(f"Give each new unit one value for each of {listing(variables)}.")
    return table.set_axis(variables, axis=1)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """A copy of any DataFrame in which every cell is a finite float."""
    for name, dtype in zip(table.columns, table.dtypes, strict=True):
        if not is_numeric_dtype(dtype) or is_complex_dtype(dtype):
            _refuse_text(table[[name]])
            _refuse_missing(table)
    values = table.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    if not np.abs(values).max() <= MAX_MAGNITUDE:
        _refuse_missing(table)
        huge = ~(np.abs(values) <= MAX_MAGNITUDE)
        unit = table.index.tolist()[huge.any(axis=1).argmax()]
        cure = f"Correct it, or drop the unit with table.drop(index={unit!r})."
        refuse_cell(table, huge, "the infinite or huge value {}", cure)
    return pd.DataFrame(values, index=table.index, columns=table.columns, copy=False)


def _refuse_text(column: pd.DataFrame) -> None:
    cells = column.iloc[:, 0].dropna()
    name = column.columns.tolist()[0]
    drop = f"Leave the column out with table.drop(columns={name!r})."
    if isinstance(cells.dtype, pd.IntervalDtype):
        raise InputError(
            f"The variable '{name}' holds intervals, not single numbers. {drop} "
            "If all the variables hold intervals, use tutor.distances(table, 'hausdorff')."
        )
    other = np.array([not isinstance(cell, Real | np.bool_) for cell in cells])
    if not other.any():
        return
    words = words_in(cells)
    if words.all():
        naming = f"{drop} Or make it the unit names with table.set_index({name!r})."
        cure = naming if cells.is_unique and len(cells) == len(column) else drop
    elif pd.to_numeric(cells[~words], errors="coerce").notna().all():
        cure = (
            "Convert the column, which makes any word a missing value: "
            f"table[{name!r}] = pd.to_numeric(table[{name!r}], errors='coerce')."
        )
    else:
        cure = (
            "Open the file with tutor.read_table(...), which understands decimal commas, "
            "thousands and signs such as %."
        )
    bad = (words if words.any() else other)[:, None]
    refuse_cell(cells.to_frame(), bad, "the text '{}', not a number,", cure)


def refuse_negatives(table: pd.DataFrame, who: str, cure: str) -> None:
    """Ratio-scale methods need values that are zero or more."""
    negative = table.to_numpy() < 0
    if negative.any():
        reason = f"{who} is for ratio scales, which have no negative values. {cure}"
        refuse_cell(table, negative, "the negative value {:.4g}", reason)


def refuse_distance_matrix(table: pd.DataFrame) -> None:
    """A square table with the same names on both sides and a zero diagonal holds distances."""
    if len(table) != table.shape[1] or isinstance(table.columns, pd.RangeIndex):
        return
    if list(map(str, table.index)) != list(map(str, table.columns)):
        return
    cells, empty = table.fillna(0).to_numpy(), table.isna().to_numpy()
    if (cells.diagonal() == 0).all() and ((cells == cells.T) | empty | empty.T).all():
        raise InputError(
            "This table looks like a distance matrix, not like units and variables. "
            "Use it as one with tutor.Distances.from_matrix(table)."
        )
