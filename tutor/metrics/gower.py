"""Gower's distance, for tables that mix numbers with categories and have gaps (Gower 1971).

Each variable that both units have adds a term from 0 to 1, and the distance is the terms' weighted
mean. For numbers and ordered categories the term is |x − y| / range. For other categories it is 0
if they agree and 1 if they differ.
"""

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import equation, joined, number, operand
from tutor._common.progress import slices
from tutor._common.types import Bools, Floats
from tutor.metrics.gdm import Rows


def encode(table: pd.DataFrame) -> Floats:
    """Units × variables × (value, the variable's range). A range of 0 marks plain categories."""
    variables = []
    for _, column in checks.as_table(table, gaps=True).infer_objects().items():
        if checks.is_measured(column):
            values, has_range = checks.as_numbers_with_gaps(column.to_frame()).iloc[:, 0], True
        else:
            categories = column.astype("category").cat
            values, has_range = categories.codes.where(column.notna()), bool(categories.ordered)
        extent = values.max() - values.min() if has_range and values.notna().any() else 0
        variables.append(np.column_stack([values, np.full(len(values), extent)]))
    return np.stack(variables, axis=1).astype(np.float64)


def strangers(known: Bools) -> list[int]:
    """Two rows with no known variable in common, if any. Rows with the same gaps count once."""
    patterns, first = np.unique(known, axis=0, return_index=True)
    ones = patterns.astype(np.float32)
    for part in slices(len(ones), 256):
        for a, b in np.argwhere(ones[part] @ ones.T == 0)[:1]:
            return sorted([first[part][a], first[b]])
    return []


def refuse_strangers(x: Floats, weights: Floats, units: pd.Index) -> None:
    """Two units need a variable in common."""
    known = ~np.isnan(x[:, weights > 0, 0])
    if empty := units[np.flatnonzero(~known.any(axis=1))].tolist():
        raise InputError(
            f"Unit '{empty[0]}' has no value to compare. "
            f"Leave it out with table.drop(index={empty[0]!r})."
        )
    if pair := strangers(known):
        one, other = units[pair].tolist()
        raise InputError(
            f"Units '{one}' and '{other}' have no variable in common, so they have no "
            f"distance. Fill in a value, or leave one out with table.drop(index={other!r})."
        )


def rows(x: Floats, weights: Floats) -> Rows:
    """The weighted sum of the terms, over the weight of the variables that both units have."""
    variables, ranges = x[:, :, 0].T.copy(), x[0, :, 1]
    has_gaps = np.array([np.isnan(values).any() for values in variables])

    def block(units: slice) -> Floats:
        total = np.zeros((len(x[units]), len(x)))
        shared = np.full_like(total, weights[~has_gaps].sum())
        for values, extent, weight, gaps in zip(variables, ranges, weights, has_gaps, strict=True):
            term = np.abs(values[units, None] - values)
            term = term * (weight / extent) if extent else np.minimum(term, 1) * weight
            if gaps:
                shared += weight * ~np.isnan(term)
                term = np.fmax(term, 0)
            total += term
        return total / shared

    return block


def explain(x: Floats, weights: Floats, i: int, k: int) -> list[str]:
    """The terms of the variables that both units have, in the table's order."""
    shared = ~np.isnan(x[i, :, 0] - x[k, :, 0])
    pair, counted = x[[i, k]][:, shared], weights[shared]

    def formula(digits: int) -> str:
        terms = []
        for (a, extent), (b, _), weight in zip(*pair, counted, strict=True):
            gap = f"|{number(a, digits)}−{operand(b, digits)}|/{number(extent, digits)}"
            term = gap if extent else str(int(a != b))
            terms.append(term if weight == 1 else f"{number(weight)}·{term}")
        return f"({joined(terms, most=12)}) / {number(counted.sum())}"

    lines = [equation(formula, lambda values: rows(values, counted)(slice(1))[0, 1], pair)]
    if not shared.all():
        lines.insert(0, f"both units have {shared.sum()} of the {len(shared)} variables")
    return lines
