"""Rows that sum up the others, and so are not units."""

import re

import numpy as np
import pandas as pd

from tutor.tables.types import Bools, Floats

_SUMMARY_NAME = re.compile(
    r"(grand )?(total|sum|all|mean|average|skupaj|vsota|povprečje|razem|suma|ogółem|średnia"
    r"|summe|(ins)?gesamt|mittelwert|durchschnitt)s?\b|σ$|$",
    re.IGNORECASE,
)
_DIGITS_BEYOND_CHANCE = 5


def find_totals(table: pd.DataFrame) -> tuple[Bools, Bools]:
    """The rows that are totals, and those that add up but could do so by chance, as 1 + 2 = 3."""
    values = table.select_dtypes("number").dropna(axis=1, how="all").to_numpy(np.float64)
    nothing = np.zeros(len(table), bool)
    if len(table) < 3 or not values.size or np.isinf(values).any():
        return nothing, nothing
    named = np.array([bool(_SUMMARY_NAME.match(str(name))) for name in table.index.tolist()])
    if named.any() and (~named).sum() > 1:
        units = pd.DataFrame(values[~named])
        sums, means = (
            _agree(values[named], each.to_numpy()) for each in (units.sum(), units.mean())
        )
        stated = ~np.isnan(values[named])
        summaries = nothing.copy()
        summaries[named] = (sums | means | ~stated).all(axis=1) & stated.any(axis=1)
        if summaries.any():
            return summaries, nothing
    others = np.nansum(values, axis=0) - values
    adds_up: Bools = np.all(np.isclose(values, others, rtol=1e-9, atol=0), axis=1)
    adds_up &= values.any(axis=1)
    if adds_up.sum() != 1:
        return nothing, nothing
    total = values[adds_up][0]
    digits = sum(len(f"{abs(value):.9e}"[:11].replace(".", "").rstrip("0")) for value in total)
    several = len(table) > 3 and len(total) > 1
    if (several or digits >= _DIGITS_BEYOND_CHANCE) and np.abs(total).max() > 1:
        return adds_up, nothing
    return nothing, adds_up


def _agree(stated: Floats, computed: Floats) -> Bools:
    """Equal, but for the rounding of a printed total or mean."""
    rounded = [np.isclose(stated, computed.round(decimals)) for decimals in range(3)]
    agree: Bools = np.isclose(stated, computed, rtol=5e-3, atol=0) | np.any(rounded, axis=0)
    return agree
