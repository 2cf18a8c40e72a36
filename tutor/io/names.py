"""Which columns name the units: one, or several that tell the rows apart together."""

import re
from dataclasses import replace
from itertools import compress, takewhile
from math import prod

import numpy as np

from tutor._common.spelling import Kind
from tutor.io.cells import are_years, text_in
from tutor.io.columns import TRUTH, Column
from tutor.io.totals import says_total

_ROW_NUMBER_HEADING = re.compile(
    r"|#|id|row|index|unnamed: 0|nr\.? \w+|\w+[ _-](nr\.?|id)"
    r"|((zap|lfd)\. ?|zaporedna |laufende )?(number|numer|nummer|številka|(no|nr|št|l\.?p)\.?)",
    re.IGNORECASE,
)
_NAME_HEADING = re.compile(
    r"(.*[ _.])?(id|code|koda|šifra|kod)|id[ _].*|unit|enota|name|ime|student|"
    + _ROW_NUMBER_HEADING.pattern,
    re.IGNORECASE,
)


def with_groups_filled(columns: list[Column]) -> list[Column]:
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


def find_names(columns: list[Column], grouped: bool = False) -> list[Column]:
    """The first column, else a column of distinct words, else labels that cross each other."""
    if len(columns) < 2:
        return []
    first, second = columns[:2]
    if _holds_names(first) and not grouped:
        numbered = len(columns) > 2 and holds_row_numbers(first)
        return [second if numbered and _holds_distinct_words(second) else first]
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


def holds_row_numbers(column: Column) -> bool:
    """Whether this column, wherever it stands, only numbers the rows."""
    return bool(_ROW_NUMBER_HEADING.fullmatch(column.heading or "")) and _counts_rows(column)


def _holds_names(column: Column, share: float = 0.6) -> bool:
    """Whether this share of the units have their own name here. Totals need none."""
    headed = column.heading is not None and _NAME_HEADING.fullmatch(column.heading)
    if column.holds_numbers and not headed:
        return _counts_rows(column)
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


def _counts_rows(column: Column) -> bool:
    """1, 2, 3, …, even after sorting or after a few rows were deleted, or above a total."""
    cells = column.cells if column.is_number[-1] else column.cells[:-1]
    if len(cells) < 2 or not all(text_in(c).removesuffix(".").isdecimal() for c in cells):
        return False
    counts = cells.astype(np.float64)
    beyond_chance = len(counts) >= 8
    steps = np.diff(np.sort(counts) if beyond_chance else counts)
    from_one = counts.min() <= 1
    return bool((from_one or beyond_chance) and steps.min() == 1 and np.mean(steps == 1) >= 0.8)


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
