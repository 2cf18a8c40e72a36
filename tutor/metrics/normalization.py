"""Normalisation: z = (x − a) / b, column by column (Walesiak 2007, Table 1)."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tutor._common.checks import (
    as_cells,
    as_choice,
    as_list,
    as_new_units,
    as_numbers,
    refuse_cell,
    refuse_negatives,
)
from tutor._common.errors import InputError, listing
from tutor._common.types import Floats, TableLike

# Makes the median absolute deviation of normal data equal their standard deviation.
MAD_TO_SD = 1.4826
_LOG, _SHIFTED_LOG = "log(x)", "log(1 + x)"


def _spatial_median(x: Floats) -> Floats:
    """The point with the least total distance to the rows (Weiszfeld; Vardi and Zhang)."""
    center: Floats = np.median(x, axis=0)
    precision = 1e-13 * np.ptp(x, axis=0).max()
    for _ in range(10_000):
        lengths = np.linalg.norm(x - center, axis=1)
        away = lengths > precision
        pull = ((x[away] - center) / lengths[away, None]).sum(axis=0)
        strength, resting = np.linalg.norm(pull), np.count_nonzero(~away)
        if strength <= resting + 1e-11:
            break
        center = center + (1 - resting / strength) * pull / (1 / lengths[away]).sum()
    return center


def _mad(x: Floats, center: Floats) -> Floats:
    return np.asarray(MAD_TO_SD * np.median(np.abs(x - center), axis=0))


_STATISTICS: dict[str, Callable[[Floats], Floats]] = {
    "0": lambda x: np.zeros(x.shape[1]),
    "1": lambda x: np.ones(x.shape[1]),
    "mean": lambda x: x.mean(axis=0),
    "median": lambda x: np.median(x, axis=0),
    "minimum": lambda x: x.min(axis=0),
    "maximum": lambda x: x.max(axis=0),
    "midrange": lambda x: (x.min(axis=0) + x.max(axis=0)) / 2,
    "spatial median": _spatial_median,
    "standard deviation": lambda x: x.std(axis=0, ddof=1),
    "MAD": lambda x: _mad(x, np.median(x, axis=0)),
    "range": lambda x: np.ptp(x, axis=0),
    "half range": lambda x: np.ptp(x, axis=0) / 2,
    "sum": lambda x: x.sum(axis=0),
    "largest deviation": lambda x: np.abs(x).max(axis=0),
    "length": lambda x: np.linalg.norm(x, axis=0),
    "MAD about the center": lambda x: _mad(x, np.zeros(x.shape[1])),
}


class Normalization(NamedTuple):
    """z = (x − center) / scale, where the scale is measured on x − center."""

    name: str
    center: str
    scale: str

    @property
    def needs_ratio_scale(self) -> bool:
        return self.center == "0" and self.scale != "1"


NORMALIZATIONS = {
    "n0": Normalization("none", "0", "1"),
    "n1": Normalization("standardize", "mean", "standard deviation"),
    "n2": Normalization("robust", "median", "MAD"),
    "n3": Normalization("mean_range", "mean", "range"),
    "n3a": Normalization("median_range", "median", "range"),
    "n4": Normalization("min_max", "minimum", "range"),
    "n5": Normalization("mean_max_deviation", "mean", "largest deviation"),
    "n5a": Normalization("median_max_deviation", "median", "largest deviation"),
    "n6": Normalization("by_sd", "0", "standard deviation"),
    "n6a": Normalization("by_mad", "0", "MAD"),
    "n7": Normalization("by_range", "0", "range"),
    "n8": Normalization("by_max", "0", "maximum"),
    "n9": Normalization("by_mean", "0", "mean"),
    "n9a": Normalization("by_median", "0", "median"),
    "n10": Normalization("by_sum", "0", "sum"),
    "n11": Normalization("by_length", "0", "length"),
    "n12": Normalization("mean_length", "mean", "length"),
    "n12a": Normalization("median_length", "median", "length"),
    "n13": Normalization("midrange", "midrange", "half range"),
    "weber": Normalization("weber", "spatial median", "MAD about the center"),
}
_CODES = {
    **{code: code for code in NORMALIZATIONS},
    **{rule.name: code for code, rule in NORMALIZATIONS.items()},
    "standardise": "n1",
}


def normalization_code(method: object) -> str:
    """The code for a code or a plain name."""
    return _CODES[as_choice(method, _CODES, "normalisation")]


def _logarithms(table: pd.DataFrame, log: bool | Hashable | Iterable[Hashable]) -> dict[Any, str]:
    """The logarithm that each named variable gets: 0 has none, so there 1 is added first."""
    names = list(table) if log is True else [] if log is False or log is None else as_list(log)
    if unknown := [name for name in names if name not in table.columns]:
        raise InputError(f"log= names {listing(unknown)}; the variables are {listing(table, 10)}.")
    return {name: _SHIFTED_LOG if (table[name] == 0).any() else _LOG for name in names}


def _logged(table: pd.DataFrame, logarithms: dict[Any, str]) -> Floats:
    x = table.to_numpy(copy=True)
    for name, kind in logarithms.items():
        column = table[[name]].to_numpy()
        if (undefined := column <= 0 if kind == _LOG else column < 0).any():
            cure = "A logarithm needs larger values; leave this variable out of log=."
            refuse_cell(table[[name]], undefined, "the value {:.4g}", cure)
        x[:, table.columns == name] = np.log(column) if kind == _LOG else np.log1p(column)
    return x


def normalize(
    table: TableLike,
    method: str = "n1",
    *,
    log: bool | Hashable | Iterable[Hashable] = False,
    like: TableLike | None = None,
) -> pd.DataFrame:
    """Put the variables on a common scale: z = (x − a) / b for each column.

    Parameters
    ----------
    table
        Units in rows, numeric variables in columns.
    method
        A clusterSim code, "n0" to "n13", or a plain name such as "standardize" (n1),
        "robust" (n2) or "min_max" (n4).
    log
        Skewed variables to take natural logarithms of first, or True for all. One with a zero gets
        log(1 + x), which is printed. The result's `attrs["logarithms"]` records each choice.
    like
        For new units: the raw table from which a, b and the kind of logarithm are taken. Give the
        same `method` and `log` as for that table.

    Examples
    --------
    >>> normalize([2, 4, 6], "standardize")[0].tolist()
    [-1.0, 0.0, 1.0]
    """
    numbers = as_numbers(table if like is None else like)
    units = numbers if like is None else as_cells(as_new_units(table, numbers.columns))
    code, logarithms = normalization_code(method), _logarithms(numbers, log)
    rule, x = NORMALIZATIONS[code], _logged(numbers, logarithms)
    if rule.needs_ratio_scale:
        logged = pd.DataFrame(x, numbers.index, numbers.columns)
        refuse_negatives(logged, f"Normalisation {code}", "Use one of n1 to n5.")
    center = _STATISTICS[rule.center](x)
    scale = _STATISTICS[rule.scale](x - center)
    # A constant column's spread comes out as rounding noise rather than as zero.
    flat = scale <= 1e-14 * np.abs(x).max(axis=0)
    if code != "n0" and flat.any():
        name = numbers.columns.tolist()[flat.argmax()]
        cure = f"Leave it out with table.drop(columns={name!r})."
        if numbers[name].nunique() > 1:
            cure += " Or standardise with tutor.normalize(table, 'n1')."
        raise InputError(
            f"Normalisation {code} divides by the {rule.scale}, which is 0 for the variable "
            f"'{name}'. {cure}"
        )
    z = pd.DataFrame((_logged(units, logarithms) - center) / scale, units.index, units.columns)
    if logarithms:
        z.attrs["logarithms"] = logarithms
    if shifted := [name for name, kind in logarithms.items() if kind == _SHIFTED_LOG]:
        print(f"0 has no logarithm, so {_SHIFTED_LOG} is taken of {listing(shifted)}.")
    return z
