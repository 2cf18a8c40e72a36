"""Rows that sum up the others, and so are not units."""

import re

import numpy as np
import pandas as pd

from tutor._common.types import Bools, Floats

# In English, Slovene, Polish and German. A row with no name at all is a candidate too.
_SUMMARY_NAME = re.compile(
    r"(grand )?(total|sum|all|skupaj|vsota|razem|suma|ogółem|summe|(ins)?gesamt"
    r"|mean|average|avg|povp(re[čc]je)?|aritmetična sredina|(wartość )?[śs]redni[ao]"
    r"|(gesamt)?mittel(wert)?|durchschnitt|ø|mediana?|m(in|ax|aks)(imum)?|[vw]arian(ce|ca|cja|z)"
    r"|sd|std|(st\.?|standard\w*) ?(dev|odklon|abw)\w*|odchylenie)s?\b|σ$|$",
    re.IGNORECASE,
)
_COUNT_NAMES = ["n", "count", "število", "liczba", "anzahl"]
_DIGITS_BEYOND_CHANCE = 5
_UNITS_BEYOND_CHANCE = 8


def find_totals(table: pd.DataFrame) -> tuple[Bools, Bools]:
    """The rows that summarise the others, and those that only may: 1 + 2 = 3 can be chance."""
    values = table.select_dtypes("number").dropna(axis=1, how="all").to_numpy(np.float64)
    nothing = np.zeros(len(table), bool)
    if len(table) < 3 or not values.size or np.isinf(values).any():
        return nothing, nothing
    named = np.array([bool(_SUMMARY_NAME.match(str(name))) for name in table.index.tolist()])
    # N is also a usual name for a unit, so its cells must look like one count.
    named |= table.index.astype(str).str.lower().isin(_COUNT_NAMES) & (np.ptp(values, axis=1) == 0)
    summaries = nothing.copy()
    if named.any() and (~named).sum() > 1:
        summaries[named] = _summarise(values[named], pd.DataFrame(values[~named]))
    # A row called Total that ends the table, or nearly, is suspect even if it does not add up.
    ending = np.logical_and.accumulate(named[::-1])[::-1]
    ending[max(_UNITS_BEYOND_CHANCE, len(table) - 4) :] = True
    doubtful = named & ending & ~summaries
    doubtful[-1] |= not summaries[-1] and _is_mean(values[-1], values[:-1][~summaries[:-1]])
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


def _is_mean(row: Floats, units: Floats) -> bool:
    """Whether a row, under whatever name, lies closer to the units' mean than chance puts one."""
    if len(units) < _UNITS_BEYOND_CHANCE or len(row) < 2:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(np.all(np.abs(row - units.mean(axis=0)) < 0.05 * units.std(axis=0)))


def _summarise(rows: Floats, units: pd.DataFrame) -> Bools:
    """Which rows hold one statistic of the units, rounded or not. Sums and means may mix."""
    empty = np.isnan(rows)

    def agree(statistic: pd.Series) -> Bools:
        computed = statistic.to_numpy()
        rounded = [np.isclose(rows, computed.round(decimals)) for decimals in range(3)]
        close = np.isclose(rows, computed, rtol=5e-3, atol=0)
        return np.asarray(empty | close | np.any(rounded, axis=0))

    with np.errstate(over="ignore"):
        variances = [units.var(ddof=0), units.var(ddof=1)]
        others = [units.median(), units.min(), units.max(), units.count(), *variances]
        others += [variance**0.5 for variance in variances]
        cells = [agree(units.sum()) | agree(units.mean()), *map(agree, others)]
    return np.asarray(np.all(cells, axis=2).any(axis=0) & ~empty.all(axis=1))
