"""Rows that sum up the others, and so are not units."""

import re

import numpy as np
import pandas as pd

from tutor._common.errors import MAX_MAGNITUDE
from tutor._common.types import Bools, Floats, Ints

_TOTAL_WORDS = (
    "total|totals|totale|totaal|subtotal|skupaj|vsota|razem|ogółem|summe|gesamtsumme|zwischensumme"
    "|gesamt|insgesamt|zusammen|ensemble|ukupno|celkem|spolu|összesen|yhteensä|всего|итого|укупно"
)
_TOTAL = re.compile(rf"\b({_TOTAL_WORDS})\b")
_STATISTIC = re.compile(
    r"(sum|suma|all|mean|average|avg|povp(re[čc]je)?|aritmetična sredina|(wartość )?[śs]redni[ao]"
    r"|(gesamt)?mittel(wert)?|durchschnitt|ø|mediana?|m(in|ax|aks)(imum)?|[vw]arian(ce|ca|cja|z)"
    r"|sd|std|(st\.?|standard\w*) ?(dev|odklon|abw)\w*|odchylenie|count|število|liczba|anzahl)s?\b"
    r"|[σn]?$"
)
# A unit may have such a name, or none, and equal a statistic by chance.
_ALSO_A_UNIT = {"", "n", "min", "max", "maks"}
_DIGITS_BEYOND_CHANCE = 3
_SMALL_TABLE = 8


def says_total(names: list[str]) -> Bools:
    """Which names have a word for a total in them."""
    everything = " ".join(names).lower()  # Searching it once spares a big table the pattern.
    if not any(word in everything for word in _TOTAL_WORDS.split("|")):
        return np.zeros(len(names), bool)
    return np.array([bool(_TOTAL.search(name.lower())) for name in names])


def find_totals(table: pd.DataFrame) -> tuple[Bools, Bools]:
    """The rows that summarise the others, and those that only may: 1 + 2 = 3 can be chance."""
    values = table.select_dtypes("number").to_numpy(np.float64)
    values = values[:, np.fmax.reduce(np.abs(values), axis=0) < MAX_MAGNITUDE]
    totals = np.zeros(len(table), bool)
    if len(table) < 3 or not values.size:
        return totals, totals
    steps = _steps(values)
    names = [str(name).lower() for name in table.index.tolist()]
    worded = says_total(names)
    named = worded | np.fromiter(map(_STATISTIC.match, names), bool)
    plainly = named.copy()
    plainly[named] = [names[i] not in _ALSO_A_UNIT for i in np.flatnonzero(named)]
    if named.any() and (~named).sum() > 1:
        totals[named] = _is_statistic(values[named], pd.DataFrame(values[~named]))
        if not (totals & plainly).any():
            totals &= _digits(np.nan_to_num(values) / steps) >= _DIGITS_BEYOND_CHANCE
    # A total of rates adds up to nothing, so its name must do. One amid the units is a firm.
    if (~named).sum() > 3 and (worded.sum() > 1 or worded[0] or worded[-3:].any()):
        totals |= worded
    if totals.any():  # A careless grand total adds up the subtotals too.
        totals |= _sums(values / steps)
    # Subtotals go first, and then their total adds up.
    while (sums := _sums(values[~totals] / steps)).any():
        totals[~totals] = sums
    doubtful = plainly & ~totals
    doubtful[~totals] |= _resembles_total(np.nan_to_num(values[~totals]))
    return totals, doubtful


def _steps(values: Floats) -> Floats:
    """What each column counts in: 0.1 for 2.5 and 3.1, but 250 for 500 and 750."""
    sample = np.nan_to_num(values[:200])
    finest = 10 ** (np.ceil(np.log10(np.abs(sample).max(axis=0) + 1e-9)) - 12)
    return np.asarray(finest * np.gcd.reduce(np.rint(sample / finest).astype(np.int64)).clip(1))


def _digits(counts: Floats) -> Floats:
    """Each row's digits after the first, in its three longest cells. Under 100, fewer than 3."""
    return np.asarray(np.sort(np.log10((np.abs(counts) / 10).clip(1)))[:, -3:].sum(axis=1))


def _sums(counts: Floats) -> Bools:
    """Rows that equal the sum of all others, or of a run of rows just above or below."""
    cells, n = np.nan_to_num(counts), len(counts)
    complete = np.count_nonzero(~np.isnan(counts).any(axis=0))
    running = np.vstack([np.zeros_like(cells[0]), cells.cumsum(axis=0)])

    def add_up(sums: Floats, parts: Ints, needed: float) -> Bools:
        miss = np.abs(cells - sums)
        agree = miss <= parts[:, None]  # Each part may have been rounded.
        found: Bools = agree.any(axis=1) & (parts > 1)
        digits = _digits(agree[found] * cells[found] / (2 * miss[found] + 1))
        # Rates do not add up, so a few columns may decide, on twice the evidence.
        found[found] = digits >= np.where(agree[found].sum(axis=1) < 0.7 * complete, 2, 1) * needed
        return found

    found = add_up(running[-1] - cells, np.full(n, n - 1), _DIGITS_BEYOND_CHANCE)
    # The largest column with no negative value tells where a run would have to end.
    guide = running[:, np.argmax(running[-1] * (cells.min(axis=0) >= 0))]
    for side, start in (1, np.arange(1, n + 1)), (-1, np.arange(n)):
        end = np.searchsorted((guide[1:] + guide[:-1]) / 2, guide[start] + side * np.diff(guide))
        sums = side * (running[end] - running[start])
        # Chance has a try in every row.
        found |= add_up(sums, side * (end - start), _DIGITS_BEYOND_CHANCE + np.log10(n))
    for i in np.flatnonzero(found):  # A row and its twin are each other's sum, beside zeros.
        found[i] = np.isclose(cells, cells[i], rtol=0.01, atol=0).all(axis=1).sum() == 1
    return found


def _resembles_total(values: Floats) -> Bools:
    """Rows that may sum the others by chance, or dwarf them; and a last row at their mean."""
    others = values.sum(axis=0) - values
    if len(values) <= _SMALL_TABLE:
        return np.asarray(np.isclose(values, others).all(axis=1) & values.any(axis=1))
    large: Bools = ((values > 0.4 * others) & (values.min(axis=0) > 0)).mean(axis=1) > 0.5
    at_mean = np.abs(values[-1] - values.mean(axis=0)) < 0.05 * values.std(axis=0)
    large[-1] |= len(at_mean) > 1 and at_mean.all()
    return large


def _is_statistic(rows: Floats, units: pd.DataFrame) -> Bools:
    """Which rows hold one statistic of the units, rounded or not. Sums and means may mix."""
    empty = np.isnan(rows)

    def agree(statistic: pd.Series) -> Bools:
        computed = statistic.to_numpy()
        rounded = [np.isclose(rows, computed.round(decimals)) for decimals in range(3)]
        return np.asarray(empty | np.isclose(rows, computed, 5e-3, 0) | np.any(rounded, axis=0))

    others = [units.median(), units.min(), units.max(), units.count()]
    others += [units.var(ddof=ddof) ** power for ddof in (0, 1) for power in (1, 0.5)]
    cells = [agree(units.sum()) | agree(units.mean()), *map(agree, others)]
    return np.asarray(np.all(cells, axis=2).any(axis=0) & ~empty.all(axis=1))
