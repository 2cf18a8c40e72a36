"""Measurement scales: which ones a table could have, and its values as numbers on each."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from tutor._common.checks import as_frame, as_numbers, as_table, refuse_cell
from tutor._common.errors import InputError
from tutor._common.types import Floats, TableLike
from tutor.metrics import gower

_MOST_CODES = 12


def _metric(table: pd.DataFrame) -> Floats:
    return as_numbers(table).to_numpy()


def _ordinal(table: pd.DataFrame) -> Floats:
    columns = {}
    for name, column in as_table(table).infer_objects().items():
        if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
            columns[name] = column.cat.codes
        elif is_numeric_dtype(column):
            columns[name] = column
        else:
            raise InputError(
                f"The variable '{name}' holds text with no stated order. List its values from "
                f"lowest to highest: table[{name!r}] = pd.Categorical(table[{name!r}], "
                f"categories={column.unique().tolist()}, ordered=True)."
            )
    return _metric(pd.DataFrame(columns))


def _is_measurement(column: pd.Series) -> bool:
    """Codes of categories are few, and they either repeat or are small whole numbers."""
    if not is_numeric_dtype(column) or (kinds := column.nunique()) <= 2:
        return False
    like_codes = (column % 1 == 0).all() and column.max() - column.min() < _MOST_CODES
    return bool(kinds > _MOST_CODES or (2 * kinds > len(column) and not like_codes))


def _nominal(table: pd.DataFrame) -> Floats:
    for name, column in as_table(table).infer_objects().items():
        if _is_measurement(column):
            raise InputError(
                f"The variable '{name}' looks like a measurement, and matching would call any two "
                "of its values equally different. Use tutor.distances(table, 'gower'). If they are "
                f"codes, say so with table[{name!r}] = table[{name!r}].astype('category')."
            )
    codes = [pd.factorize(column)[0] for _, column in table.items()]
    return np.column_stack(codes).astype(np.float64)


def _binary(table: pd.DataFrame) -> Floats:
    values = _metric(table)
    other = (values != 0) & (values != 1)
    if other.any():
        name = table.columns.tolist()[np.argwhere(other)[0, 1]]
        cure = (
            "A binary distance needs 0/1 or True/False. Use the distance 'matching', or recode "
            f"the column: table[{name!r}] = table[{name!r}] == table[{name!r}].max()."
        )
        refuse_cell(table, other, "the value {}", cure)
    return values


def _interval_valued(table: pd.DataFrame) -> Floats:
    """Units × variables × (lower end, upper end)."""
    for name, column in as_table(table).items():
        if not all(isinstance(cell, pd.Interval) for cell in column):
            raise InputError(
                f"The variable '{name}' does not hold intervals. Build them from their ends with "
                "pd.arrays.IntervalArray.from_arrays(low, high), or choose another distance."
            )
    lower, upper = table.map(lambda cell: cell.left), table.map(lambda cell: cell.right)
    return np.stack([_metric(lower), _metric(upper)], axis=-1)


def _profiles(table: pd.DataFrame) -> Floats:
    values = _metric(table)
    if (flat := np.ptp(values, axis=1) <= 1e-14 * np.abs(values).max(axis=1)).any():
        unit = table.index.tolist()[flat.argmax()]
        raise InputError(
            f"Unit '{unit}' has the same value in every variable, so it has no correlation with "
            f"another. Leave it out with table.drop(index={unit!r}), or use another distance."
        )
    return values


ENCODERS: dict[str, Callable[[pd.DataFrame], Floats]] = {
    "ratio": _metric,
    "interval": _metric,
    "ordinal": _ordinal,
    "nominal": _nominal,
    "binary": _binary,
    "interval-valued": _interval_valued,
    "profile": _profiles,
    "any": gower.encode,
}


def possible_scales(data: TableLike) -> list[str]:
    """The scales that all the table's variables could share, the likeliest first.

    Values alone cannot tell degrees Celsius from kilograms, so the last word is the user's.
    """
    table = as_frame(data)
    fitting = []
    for scale in ("interval-valued", "binary", "interval", "ratio", "ordinal", "nominal"):
        try:
            values = ENCODERS[scale](table)
        except InputError:
            continue
        if scale != "ratio" or values.min() >= 0:
            fitting.append(scale)
    return fitting
