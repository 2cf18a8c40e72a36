"""The one place where input is checked. Every public function passes its arguments through here."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from os import PathLike
from typing import Any, NoReturn, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_complex_dtype, is_numeric_dtype

from tutor.tables.errors import MAX_MAGNITUDE, InputError, listing
from tutor.tables.types import Bools, Floats, Ints, LabelsLike, TableLike

T = TypeVar("T")


def describe_value(value: object) -> str:
    """Say what was passed, in a beginner's words."""
    if value is None or isinstance(value, str | Real):
        return f"the text {value!r}" if isinstance(value, str) else str(value)
    if callable(value):
        return "a function that was not called (add the brackets)"
    if isinstance(value, pd.DataFrame | np.ndarray) and value.ndim == 2:
        return "a table"
    return f"a {type(value).__name__} object"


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
        try:
            data = pd.DataFrame(data)  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            raise InputError(
                "This is not a table: give one row for each unit, all of the same length."
            ) from error
    if len(data) < 2:
        held = "only one unit" if len(data) else "no units"
        raise InputError(f"The table has {held}; clustering needs at least two rows.")
    if data.shape[1] == 0:
        raise InputError("The table has no variables; keep at least one column.")
    _check_unique(data.index, "unit", "number the rows with table.reset_index(drop=True)")
    _check_unique(data.columns, "variable", "drop the copy")
    return data


def _check_unique(names: pd.Index, what: str, cure: str) -> None:
    if not names.is_unique:
        repeated = listing(names[names.duplicated()].unique())
        raise InputError(f"Repeated {what} names: {repeated}. Rename them, or {cure}.")


def refuse_cell(
    table: pd.DataFrame, bad: Bools, problem: str, cure: str, column: str = "variable"
) -> NoReturn:
    """Raise an error that names the first bad cell. `{}` in `problem` stands for its value."""
    i, j = np.argwhere(bad)[0]
    others = f" ({bad.sum()} such cells in all)" if bad.sum() > 1 else ""
    raise InputError(
        f"Unit '{table.index[i]}' has {problem.format(table.iat[i, j])} "
        f"in the {column} '{table.columns[j]}'{others}. {cure}"
    )


def _refuse_missing(table: pd.DataFrame, missing: Bools) -> None:
    if missing.any():
        cure = (
            "Drop incomplete units with table.dropna(), "
            "or fill the gaps, for example with table.fillna(table.median())."
        )
        refuse_cell(table, missing, "a missing value", cure)


def as_table(data: TableLike) -> pd.DataFrame:
    """A table of any scale, with no missing cell."""
    table = as_frame(data)
    _refuse_missing(table, table.isna().to_numpy())
    return table


def as_numbers(data: TableLike) -> pd.DataFrame:
    """A table of units and numeric variables, as a copy in which every cell is a finite float."""
    table = as_frame(data)
    refuse_distance_matrix(table)
    return as_cells(table)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """A copy of any DataFrame in which every cell is a finite float."""
    for name, dtype in zip(table.columns, table.dtypes, strict=True):
        if not is_numeric_dtype(dtype) or is_complex_dtype(dtype):
            _check_column_holds_numbers(table[[name]])
    values = table.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    if not np.abs(values).max() <= MAX_MAGNITUDE:
        _refuse_missing(table, np.isnan(values))
        cure = "Correct or fill it, or drop the unit with table.drop(index=...)."
        refuse_cell(table, np.abs(values) > MAX_MAGNITUDE, "the infinite or huge value {}", cure)
    return pd.DataFrame(values, index=table.index, columns=table.columns, copy=False)


def _check_column_holds_numbers(column: pd.DataFrame) -> None:
    cells = column.iloc[:, 0]
    _refuse_missing(column, column.isna().to_numpy())
    drop = f"table.drop(columns={cells.name!r})"
    if isinstance(cells.dtype, pd.IntervalDtype):
        raise InputError(
            f"The variable '{cells.name}' holds intervals, not single numbers. "
            f"Use tutor.distances(table, 'hausdorff'), or leave it out with {drop}."
        )
    other = np.array([[not isinstance(cell, Real | np.bool_)] for cell in cells])
    if not other.any():
        return
    words = pd.to_numeric(cells.astype(str), errors="coerce").isna().to_numpy()[:, None]
    if words.all():
        cure = (
            f"Leave the column out with {drop}, "
            f"or make it the unit names with table.set_index({cells.name!r})."
        )
    else:
        cure = (
            f"Correct or drop it, and convert the column with pd.to_numeric(table[{cells.name!r}])."
        )
    refuse_cell(column, words if words.any() else other, "the text '{}', not a number,", cure)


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


def as_labels(labels: LabelsLike, units: pd.Index | None = None) -> pd.Series:
    """One label for each unit. A Series is matched by unit name, anything else by position."""
    if isinstance(labels, dict):
        labels = pd.Series(labels)
    if not isinstance(labels, Iterable | pd.Series) or isinstance(labels, str | pd.DataFrame):
        raise InputError(
            f"Expected one cluster label for each unit but got {describe_value(labels)}. "
            "Pass labels such as fit.labels or tree.cut(k), and check the order of the arguments."
        )
    if not isinstance(labels, pd.Series):
        flat = list(labels)
        if any(isinstance(label, list | set | np.ndarray) for label in flat):
            raise InputError("Labels are a flat list with one cluster per unit: [1, 1, 2, 2].")
        if units is not None and len(flat) != len(units):
            raise InputError(
                f"There are {len(flat)} labels for {len(units)} units; give one for each unit."
            )
        labels = pd.Series(flat, index=units)
    _check_unique(labels.index, "unit", "pass the labels as a list")
    if units is not None and not labels.index.equals(units):
        labels = _align(labels, units)
    if labels.isna().any():
        raise InputError(
            f"No cluster label for {listing(labels.index[labels.isna()])}; "
            "label these units or drop them."
        )
    return labels


def _align(labels: pd.Series, units: pd.Index) -> pd.Series:
    unlabelled, unknown = units[~units.isin(labels.index)], labels.index[~labels.index.isin(units)]
    if len(unlabelled) or len(unknown):
        problem = (
            f"there is no label for {listing(unlabelled)}"
            if len(unlabelled)
            else f"there is no unit {listing(unknown)}"
        )
        raise InputError(
            f"Labels in a Series are matched by unit name, and {problem}. "
            "Use labels made from the same units, or match by position with list(labels)."
        )
    return labels.reindex(units)


def as_codes(labels: LabelsLike, units: pd.Index | None = None) -> Ints:
    """Labels as 0, 1, 2, … in order of first appearance."""
    return pd.factorize(as_labels(labels, units))[0]


def as_count(value: Any, name: str, least: int = 1, most: int | None = None) -> int:
    """A whole number within bounds."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool):
        raise InputError(
            f"{name} must be a whole number, such as {name}={max(least, 3)}, "
            f"but it is {describe_value(value)}. Check the order of the arguments."
        )
    if value < least:
        raise InputError(f"{name} = {value} is too small: it must be at least {least}.")
    if most is not None and value > most:
        raise InputError(f"{name} = {value} is too large: it can be at most {most:,}.")
    return int(value)


def as_k(k: Any, available: int, what: str = "units") -> int:
    """A number of clusters that `available` units can fill."""
    count = as_count(k, "k")
    if count > available:
        raise InputError(
            f"k = {count} is too large: there are only {available} {what}. "
            f"Choose k from 1 to {available}."
        )
    return count


def as_k_range(k: int | Iterable[int], most: int, least: int = 1) -> list[int]:
    """The numbers of clusters to try, in rising order."""
    ks = sorted({as_count(value, "k", least, most) for value in as_list(k)})
    if not ks:
        raise InputError("k is empty; give the numbers of clusters to try, such as k=range(2, 9).")
    return ks


def as_weights(weights: Any, variables: pd.Index) -> Floats:
    """One weight for each variable: by name from a dict or Series, else by position."""
    if isinstance(weights, dict | pd.Series):
        named = dict(weights.items())
        weights = [named.get(name) for name in variables] if len(named) == len(variables) else []
    values = pd.to_numeric(pd.Series(np.ravel(weights)), errors="coerce").to_numpy(np.float64)
    usable = len(values) == len(variables) and np.isfinite(values).all()
    if not usable or values.min() < 0 or values.max() == 0:
        raise InputError(
            f"weights needs one number for each of {listing(variables, 10)}: "
            "none negative, and not all zero."
        )
    return values


def as_generator(seed: int | None) -> np.random.Generator:
    """The random generator for a seed; None draws a fresh one."""
    return np.random.default_rng(None if seed is None else as_count(seed, "seed", least=0))


def as_choice(value: object, options: Collection[str], what: str) -> str:
    """The option that `value` spells, whatever its case, spaces and hyphens."""
    spelled = {_bare(option): option for option in options}
    if isinstance(value, str) and _bare(value) in spelled:
        return spelled[_bare(value)]
    if isinstance(value, str):
        near = get_close_matches(_bare(value), spelled, n=1)
        problem = f"There is no {what} '{value}'."
        problem += f" Did you mean '{spelled[near[0]]}'?" if near else ""
    else:
        problem = f"The {what} must be a name in quotes, but it is {describe_value(value)}."
    raise InputError(f"{problem} Choose from: {', '.join(options)}.")


def _bare(name: str) -> str:
    return name.casefold().translate(str.maketrans("", "", " _-–"))


def position_of(name: object, names: pd.Index, what: str = "unit") -> int:
    """Where a unit or variable stands, found by its name as it is printed."""
    printed = [str(each) for each in names]
    if str(name) not in printed:
        near = get_close_matches(str(name), printed, n=1)
        hint = f"Did you mean '{near[0]}'?" if near else f"Choose from {listing(names)}."
        raise InputError(f"There is no {what} '{name}'. {hint}")
    return printed.index(str(name))


def as_instance(value: object, kind: type[T], made_by: str) -> T:
    """A result of the right kind; `made_by` is the call that produces one."""
    if not isinstance(value, kind):
        raise InputError(
            f"Expected a {kind.__name__} object but got {describe_value(value)}. "
            f"Make one first: {made_by}."
        )
    return value


def as_list(values: object) -> list[object]:
    """One name or several, as a list."""
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
