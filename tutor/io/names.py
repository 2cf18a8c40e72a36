"""Which columns name the units: one, or several that tell the rows apart together."""

import re
from dataclasses import replace
from itertools import compress, takewhile
from math import prod

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.spelling import Kind
from tutor.io.cells import are_years
from tutor.io.columns import TRUTH, Column
from tutor.io.totals import says_total

_ROW_NUMBER_HEADING = re.compile(
    r"|#|id|row|index|unnamed: 0|nr\.? \w+|\w+[ _-](nr\.?|id)"
    r"|((zap|lfd)\. ?|zaporedna |laufende )?(number|numer|nummer|številka|(no|nr|št|l\.?p)\.?)",
    re.IGNORECASE,
)
CODE_HEADING = re.compile(r"(.*[ _.])?(id|code|koda|šifra|kod|zip|postcode)|id[ _].*", re.I)
_NAME_HEADING = re.compile(
    f"unit|enota|name|ime|student|{CODE_HEADING.pattern}|{_ROW_NUMBER_HEADING.pattern}", re.I
)
# Under this heading, even row numbers are the units' names.
SURE_HEADING = "unit"


def split_off_names(
    columns: list[Column], names: str | int | bool | None = None
) -> tuple[list[Column], list[Column]]:
    """The columns that name the units, and the variables. Row numbers are in neither."""
    first, *rest = columns
    if names is None and len(rest) > 1 and _holds_serial_numbers(first):
        if _holds_row_numbers(first) and _holds_distinct_words(rest[0]):
            return rest[:1], rest[1:]
        if first.heading != SURE_HEADING and long_form(*(split := _split(rest, None))):
            return split
    keys, variables = _split(columns, names)
    # A column with no heading numbers the rows only if it comes first.
    counters = [c for c in variables if (c.heading or c is variables[0]) and _holds_row_numbers(c)]
    if counters and names is not False and len(variables) > 1:
        variables.remove(counters[0])
    return keys, variables


def _split(
    columns: list[Column], names: str | int | bool | None
) -> tuple[list[Column], list[Column]]:
    filled = _with_groups_filled(columns)
    if names is None:
        keys = _find_names(filled, grouped=filled != columns)
    elif isinstance(names, bool):
        keys = filled[:names]
    elif isinstance(names, str):
        headings = pd.Index([column.heading or "" for column in filled])
        keys = [filled[checks.position_of(names, headings, "column")]]
    else:
        keys = [filled[checks.as_count(names, "names", most=len(filled)) - 1]]
    if len(keys) == len(filled):
        raise InputError("The file has only this one column. Pass names=False, or separator=.")
    return keys, [column for column in filled if column not in keys]


def long_form(keys: list[Column], variables: list[Column]) -> tuple[Column, Column] | None:
    """In a table with a row for each value: the label that names variables, and the values."""
    if len(keys) < 2:
        return None
    across = next((k for k in keys if are_years(text[:4] for text in k.texts)), keys[-1])
    units, distinct = pd.factorize(unit_names([key for key in keys if key is not across]))

    def varies_within_units(column: Column) -> bool:
        owners, cells = units[column.is_number], column.cells[column.is_number]
        one_of_each = np.empty(len(distinct), object)
        one_of_each[owners] = cells
        return bool((cells != one_of_each[owners]).any())

    values = [c for c in variables if c.holds_numbers and varies_within_units(c)]
    values = values if len(values) == 1 else [c for c in values if not c.counts_rows]
    dense = len(units) >= 0.3 * len(distinct) * len(set(across.texts))
    return (across, values[0]) if len(values) == 1 and dense else None


def unit_names(keys: list[Column], sections: list[str] | None = None) -> pd.Index:
    """Each row's labels, side by side. A section's heading tells repeated names apart."""
    parts = [key.texts for key in keys]
    if sections and len(set(zip(*parts, strict=True))) < len(sections):
        parts.insert(0, sections)
    names = list(map(str.strip, map(" ".join, zip(*parts, strict=True))))
    return as_typed(pd.Index(names, name=" ".join(k.heading or "" for k in keys).strip() or None))


def as_typed(names: pd.Index) -> pd.Index:
    """Names become integers only if that changes none of them."""
    texts = map(str, names.tolist())
    if all(text.isdecimal() and len(text) < 16 and str(int(text)) == text for text in texts):
        return names.astype(np.int64)
    return names


def _with_groups_filled(columns: list[Column]) -> list[Column]:
    """A group's name is typed once, or in a merged cell, and holds for the rows below it."""
    labels = list(takewhile(_holds_labels, columns))
    filled: list[Column] = []
    for column in labels[:-1]:
        blank = column.kinds == Kind.EMPTY
        # Only an inner group's name recurs; else these are categories with gaps.
        recurs = len(set(column.cells[~blank])) < np.count_nonzero(~blank) and not filled
        once = not blank[0] and blank.mean() > 0.3 and not recurs
        if not once or Kind.EMPTY in labels[-1].kinds[blank]:
            break
        above = np.flatnonzero(~blank)[np.cumsum(~blank) - 1]
        filled.append(replace(column, cells=column.cells[above], kinds=column.kinds[above]))
    return filled + columns[len(filled) :]


def _find_names(columns: list[Column], grouped: bool) -> list[Column]:
    """The first column, else a column of distinct words, else labels that cross each other."""
    if len(columns) < 2:
        return []
    first = columns[0]
    if _holds_names(first) and not grouped:
        return [first]
    labels = list(filter(_holds_labels, columns))
    words = [column for column in labels if not column.holds_numbers]
    if len(words) == 1 and _holds_distinct_words(words[0]):
        return words
    if len(labels) < len(columns):
        for column in takewhile(_holds_labels, columns):
            if column in words and len(column.cells) > 4 and _holds_names(column, share=0.8):
                return [column]
        if keys := _crossed(labels, grouped):
            return keys
    return [first] if first.heading == "" else []


def _holds_serial_numbers(column: Column) -> bool:
    """Row numbers may have any heading, and records' numbers may have gaps."""
    return column.counts_rows or (column.holds_numbers and _holds_names(column))


def _holds_row_numbers(column: Column) -> bool:
    """Whether this column, wherever it stands, only numbers the rows."""
    return bool(_ROW_NUMBER_HEADING.fullmatch(column.heading or "")) and column.counts_rows


def _holds_names(column: Column, share: float = 0.6) -> bool:
    """Whether this share of the units have their own name here. Totals need none."""
    headed = column.heading is not None and _NAME_HEADING.fullmatch(column.heading)
    if column.holds_numbers and not headed:
        return column.counts_rows
    blank = column.kinds == Kind.EMPTY
    names = list(compress(column.texts, ~says_total(column.texts) & ~blank))
    few = len(names) <= len(blank) / 2 or blank.mean() >= 0.4
    if few or all(name.casefold() in TRUTH for name in names):
        return False
    return len(set(names)) == len(names) or len(set(names)) > share * len(names)


def _holds_distinct_words(column: Column) -> bool:
    """Only a total, last, may have no text."""
    return not column.holds_numbers and all(column.texts[:-1]) and _holds_names(column, share=1)


def _holds_labels(column: Column) -> bool:
    measured = column.holds_numbers and column.is_number.any() and not are_years(column.cells)
    return not measured or bool(column.heading and _NAME_HEADING.fullmatch(column.heading))


def _crossed(labels: list[Column], grouped: bool) -> list[Column]:
    """Such as place and year, where no pair repeats, as categories would have by chance."""
    keys: list[Column] = []
    groups = 1
    complete = [column for column in labels if Kind.EMPTY not in column.has or grouped]
    # Of a name and its code, the name serves better.
    for column in sorted(complete, key=lambda c: c.is_number.any() and not are_years(c.cells)):
        finer = len(set(zip(*(key.texts for key in [*keys, column]), strict=True)))
        keys += [column] if finer > groups else []
        if (groups := finer) == len(column.cells):
            break
    if len(keys) < 2 or groups < len(keys[0].cells):
        return []
    in_blocks = any(np.sum(k.cells[1:] != k.cells[:-1]) < len(set(k.texts)) for k in keys)
    repeats_by_chance = groups**2 / (2 * prod(len(set(key.texts)) for key in keys))
    return keys if grouped or repeats_by_chance >= (2.5 if in_blocks else 6) else []
