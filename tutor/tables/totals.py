"""Rows that sum up the others, and so are not units."""

import re

import numpy as np
import pandas as pd

from tutor.tables.types import Bools, Floats

# In English, Slovene, Polish and German. A row with no name at all is a candidate too.
_SUMMARY_NAME = re.compile(
    r"(grand )?(total|sum|all|skupaj|vsota|razem|suma|ogółem|summe|(ins)?gesamt"
    r"|mean|average|povprečje|średnia|mittelwert|durchschnitt|mediana?|m(in|ax|aks)(imum)?"
    r"|sd|std|(st\.?|standard\w*) ?(dev|odklon|abw)\w*|odchylenie)s?\b|σ$|$",
    re.IGNORECASE,
)
_STATISTICS = ("sum", "mean", "median", "min", "max", "std")
_DIGITS_BEYOND_CHANCE = 5


def find_totals(table: pd.DataFrame) -> tuple[Bools, Bools]:
    """The rows that summarise the others, and those that only may: 1 + 2 = 3 can be chance."""
    values = table.select_dtypes("number").dropna(axis=1, how="all").to_numpy(np.float64)
    nothing = np.zeros(len(table), bool)
    if len(table) < 3 or not values.size or np.isinf(values).any():
        return nothing, nothing
    named = np.array([bool(_SUMMARY_NAME.match(str(name))) for name in table.index.tolist()])
    summaries = nothing.copy()
    if named.any() and (~named).sum() > 1:
        summaries[named] = _summarise(values[named], pd.DataFrame(values[~named]))
    # A last row called Total that does not add up is more likely a total than a unit.
    doubtful = np.logical_and.accumulate(named[::-1])[::-1] & ~summaries
    if summaries.any():
        return summaries, doubtful
    others = np.nansum(values, axis=0) - values
    adds_up: Bools = np.all(np.isclose(values, others, rtol=1e-9, atol=0), axis=1)
    adds_up &= values.any(axis=1)
    if adds_up.sum() != 1:
        return nothing, doubtful
    total = values[adds_up][0]
    digits = sum(len(f"{abs(value):.9e}"[:11].replace(".", "").rstrip("0")) for value in total)
    several = len(table) > 3 and len(total) > 1
    if (several or digits >= _DIGITS_BEYOND_CHANCE) and np.abs(total).max() > 1:
        return adds_up, doubtful & ~adds_up
    return nothing, doubtful | adds_up


def _summarise(rows: Floats, units: pd.DataFrame) -> Bools:
    """Which rows hold nothing but statistics of the units, rounded or not."""
    agree = empty = np.isnan(rows)
    with np.errstate(over="ignore"):
        statistics = units.agg(list(_STATISTICS)).to_numpy()
    for computed in statistics:
        rounded = [np.isclose(rows, computed.round(decimals)) for decimals in range(3)]
        agree = agree | np.isclose(rows, computed, rtol=5e-3, atol=0) | np.any(rounded, axis=0)
    return np.asarray(agree.all(axis=1) & ~empty.all(axis=1))
