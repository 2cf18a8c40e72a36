"""What each column of a table is, and so which ones a first analysis should use."""

from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from tutor._common.checks import is_measured, is_spoilt, refuse_cell, words_in
from tutor._common.errors import InputError
from tutor.io.cells import are_years
from tutor.io.names import CODE_HEADING

# In fewer units, a measurement may look like a code by chance.
_BEYOND_CHANCE = 6


class Role(Enum):
    """A column's kind. The value is what the reader is told."""

    NUMBERS = "numbers"
    CATEGORIES = "categories"
    CODES = "looks like a code"
    YEARS = "looks like years"
    TEXT = "names, dates or free text"
    SPOILT = "numbers mixed with text"
    SPARSE = "mostly missing"
    CONSTANT = "the same for all"
    EMPTY = "empty"


USABLE = (Role.NUMBERS, Role.CATEGORIES)


def refuse_unusable(column: pd.Series) -> None:
    """Some columns cannot be clustered on any scale."""
    if column.isna().all():
        raise InputError(f"The variable '{column.name}' has no values. Leave it out in step 1.")
    known = column.dropna()
    if is_spoilt(known) and (words := words_in(known)).any():
        cure = "Put a number there or empty the cell, or leave the variable out in step 1."
        refuse_cell(known.to_frame(), words[:, None], "'{}'", f"That is not a number. {cure}")


def _are_codes(known: pd.Series, leads: bool) -> bool:
    """Whole numbers under a code's heading, or ones that count: 101, 102, 103, 201, 202, 203."""
    if CODE_HEADING.fullmatch(str(known.name)):
        return True
    if len(known) < _BEYOND_CHANCE or known.nunique() < 0.8 * len(known):
        return False
    counting = np.mean(np.diff(known.to_numpy(float)) == 1) >= 0.6
    shuffled = len(known) >= 12 and np.mean(np.diff(np.unique(known)) == 1) >= 0.8
    return bool(counting or shuffled or (leads and known.is_monotonic_increasing))


def _role(column: pd.Series, leads: bool) -> Role:
    """A column `leads` if it is the first of several in a table that has no unit names."""
    known = column.dropna()
    if known.nunique() < 2:
        return Role.CONSTANT if len(known) else Role.EMPTY
    if is_spoilt(known):
        return Role.SPOILT
    if 2 * len(known) < len(column):
        return Role.SPARSE
    if isinstance(known.iloc[0], pd.Interval) and known.dtype != "category":
        return Role.NUMBERS
    if not is_measured(known):
        varied = known.nunique() > max(_BEYOND_CHANCE, len(known) / 2)
        return Role.TEXT if varied or known.dtype.kind in "mM" else Role.CATEGORIES
    if (known % 1 != 0).any():
        return Role.NUMBERS
    if are_years(map(float, known)):
        return Role.YEARS
    return Role.CODES if _are_codes(known, leads) else Role.NUMBERS


def roles_of(table: pd.DataFrame) -> dict[Any, Role]:
    """The role of every column."""
    nameless = isinstance(table.index, pd.RangeIndex) and table.index.name is None
    headed = not isinstance(table.columns, pd.RangeIndex)
    leader = table.columns[0] if nameless and headed and table.shape[1] > 2 else None
    return {name: _role(table[name], name == leader) for name in table.columns.tolist()}


def usual_variables(roles: dict[Any, Role]) -> list[Any]:
    """The numbers. Where categories are as many, they are not mere background, and join them."""
    numbers = [name for name in roles if roles[name] is Role.NUMBERS]
    usable = [name for name in roles if roles[name] in USABLE]
    doubtful = [name for name in roles if roles[name] in (Role.CODES, Role.YEARS, Role.SPARSE)]
    return numbers if 2 * len(numbers) > len(usable) else usable or doubtful


def is_skewed(column: pd.Series) -> bool:
    """Whether a few large values stretch it, and logarithms would mend that."""
    if not is_measured(column) or column.nunique() < _BEYOND_CHANCE:
        return False
    known = column.dropna().astype(float)
    if known.min() < 0 or np.isinf(known).any():
        return False
    logs = pd.Series(np.log(known + (known.min() == 0)))
    before, after = np.array([known.skew(), logs.skew()])
    return bool(before > max(1, abs(after)))
