"""Open a table as people save it, and say how it was understood."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.notation import counted
from tutor._common.spelling import Kind
from tutor.io.cells import kinds_of
from tutor.io.columns import Column, position_of_names
from tutor.io.layout import find_layout
from tutor.io.sheets import Source, load_sheet
from tutor.io.squares import as_square
from tutor.io.totals import find_totals

MARK_NAMES = {".": "decimal point", ",": "decimal comma"}


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    names: str | int | bool | None = None,
    missing: str | float | Iterable[str | float] = (),
    keep_totals: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Open a CSV file, a text file or a workbook, with the unit names as the index.

    Whatever is left out is worked out from the file. Sheets, rows and columns count from 1.

    Parameters
    ----------
    source
        A path, an open or uploaded file, or a file's bytes.
    sheet
        A workbook's sheet, by name or number.
    decimal
        The decimal mark, "." or ",". The other one then separates thousands.
    encoding
        A text file's encoding, such as "cp1250".
    separator
        The character between a text file's cells.
    header
        The number of the row that names the variables, or False if there is none.
    names
        The heading or number of the column that names the units, or False if there is none.
    missing
        Further marks for a missing value, such as -999.
    keep_totals
        Keep rows that sum up the others: totals, means and the like.
    quiet
        Do not print what was understood. That line is also in ``table.attrs["reading"]``.

    Examples
    --------
    >>> table = read_table(b"Climate;;\\nplace;t;rain\\nBovec;14,5;2.733\\nTolmin;16,4;-\\n")
    Read 2 units and 2 variables (plain text, semicolons, decimal comma);
    unit names from 'place'; 1 missing value; skipped the title 'Climate'.
    >>> table.loc["Bovec"].tolist()
    [14.5, 2733.0]
    """
    if decimal is not None:
        check_decimal(decimal)
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1):
        raise InputError(f"separator must be one character, such as ';', not {separator!r}.")
    page = load_sheet(source, sheet, encoding, separator, decimal)
    kinds = kinds_of(page.cells)
    layout = find_layout(page, kinds, header)
    rows, skipped = layout.rows, layout.skipped
    headings: Sequence[str | None] = layout.headings or [None] * len(layout.columns)
    columns = [
        Column(page, heading, page.cells[rows, j], kinds[rows, j], rows)
        for heading, j in zip(headings, layout.columns, strict=True)
    ]
    units, naming = _take_units(columns, names)
    if units is not None and len(columns) > 1:
        # A column with no heading numbers the rows only if it comes first.
        counters = (
            j for j, c in enumerate(columns) if (c.heading or not j) and c.holds_row_numbers()
        )
        if (counter := next(counters, None)) is not None:
            skipped["row numbers in column"] = [columns.pop(counter).heading or "1"]
    columns = [_with_gaps(column, missing) for column in columns]
    marks = {mark for column in columns if column.holds_numbers for mark in column.marks()}
    table = pd.DataFrame({j: column.values(decimal, marks) for j, column in enumerate(columns)})
    table.index = pd.RangeIndex(1, len(rows) + 1) if units is None else units
    table.columns = _variable_names(columns)

    form = ", ".join([page.origin, *_marks_used(columns, decimal, marks)])
    square = as_square(table, layout.headings is not None, units is not None)
    if square is not None:
        table = square
        remarks = [f"Read a square matrix of {counted(len(table), 'unit')} ({form})"]
    else:
        totals, doubtful = find_totals(table)
        doubts = [
            f"kept '{name}', which may be a total and not a unit" for name in table.index[doubtful]
        ]
        if totals.any() and not keep_totals:
            skipped["total"] = [str(name) for name in table.index[totals]]
            table = table[~totals]
            table.index = _index(list(map(str, table.index)), table.index.name)
        size = f"{counted(len(table), 'unit')} and {counted(table.shape[1], 'variable')}"
        remarks = [f"Read {size} ({form})", naming]
        if layout.headings is None:
            remarks.append("no header")
        remarks += _oddities(table, columns) + doubts
    table.attrs["reading"] = _one_line(remarks, skipped)
    if not quiet:
        print(table.attrs["reading"])
    return table


def check_decimal(decimal: object) -> None:
    """There are two decimal marks."""
    if decimal not in tuple(MARK_NAMES):
        raise InputError(f"decimal must be '.' or ',', but it is {checks.describe_value(decimal)}.")


def _take_units(
    columns: list[Column], names: str | int | bool | None
) -> tuple[pd.Index | None, str]:
    """Take the column of names out of `columns`, and say which it was."""
    if names is None:
        position = position_of_names(columns)
    elif isinstance(names, bool):
        position = 0 if names else None
    elif isinstance(names, str):
        position = checks.position_of(names, pd.Index([c.heading or "" for c in columns]), "column")
    else:
        position = checks.as_count(names, "names", most=len(columns)) - 1
    if position is None:
        return None, "units numbered from 1"
    column = columns.pop(position)
    if not columns:
        raise InputError("The file has only this one column. Pass names=False, or separator=.")
    source = f"'{column.heading}'" if column.heading else f"column {position + 1}"
    return _index(column.texts, column.heading or None), f"unit names from {source}"


def _index(names: list[str], heading: object) -> pd.Index:
    """Names stay as typed, so they become integers only if that changes none of them."""
    if all(name.isdecimal() and len(name) < 16 and str(int(name)) == name for name in names):
        return pd.Index(list(map(int, names)), name=heading)
    return pd.Index(names, name=heading)


def _with_gaps(column: Column, missing: str | float | Iterable[str | float]) -> Column:
    marks = [missing] if isinstance(missing, str) or not isinstance(missing, Iterable) else missing
    typed = {str(mark).removesuffix(".0") for mark in marks}
    if not typed:
        return column
    # The mark -999 also stands for -999,0 and -999.00.
    gaps = [not typed.isdisjoint([text, _plain(text)]) for text in column.texts]
    return replace(column, kinds=np.where(gaps, np.int8(Kind.EMPTY), column.kinds))


def _plain(numeral: str) -> str:
    return re.sub(r"[.,]0+$", "", numeral).replace(",", ".").replace("−", "-")


def _variable_names(columns: list[Column]) -> pd.Index:
    """A column with no heading is x3, and the second 'height' is 'height (2)'."""
    seen: Counter[str] = Counter()
    names = []
    for number, column in enumerate(columns, 1):
        name = column.heading or f"x{number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return pd.Index(names)


def _marks_used(columns: list[Column], decimal: str | None, marks: set[str]) -> list[str]:
    spelled = [each for each in columns if each.holds_numbers and each.kinds.max() > Kind.NUMBER]
    used = marks | {column.decimal_mark(decimal, marks) for column in spelled}
    return [MARK_NAMES[mark] for mark in sorted(used)]


def _one_line(remarks: list[str], skipped: dict[str, list[str]]) -> str:
    parts = []
    for what, texts in skipped.items():
        brief = [text if len(text) <= 40 else f"{text[:39]}…" for text in texts]
        if brief:
            parts.append(f"the {what}{'s' * (len(brief) > 1)} {listing(brief, 2)}")
    if parts:
        remarks = [*remarks, f"skipped {', '.join(parts)}"]
    return " ".join("; ".join(remarks).split()) + "."


def _oddities(table: pd.DataFrame, columns: list[Column]) -> list[str]:
    """What the user should know before clustering."""
    remarks = []
    if gaps := int(table.isna().to_numpy().sum()):
        remarks.append(counted(gaps, "missing value"))
    if not table.index.is_unique:
        remarks.append(f"repeated names {listing(table.index[table.index.duplicated()].unique())}")
    words = (table.dtypes != "bool") & np.array([not column.holds_numbers for column in columns])
    if words.any():
        remarks.append(f"text in {listing(table.columns[words], 3)}")
    numeric = [column for column in columns if column.holds_numbers]
    if symbols := sorted({symbol for column in numeric for symbol in column.symbols}):
        remarks.append(f"dropped {listing(symbols)} from the numbers")
    if strays := [column.cite(Kind.TEXT) for column in numeric if Kind.TEXT in column.kinds]:
        remarks.append(f"{strays[0]} is not a number (correct it, or name it in missing=)")
    return remarks
