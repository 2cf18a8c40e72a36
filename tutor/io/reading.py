"""Open a table as people save it, and say how it was understood."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.notation import counted
from tutor._common.spelling import Kind, kind_of
from tutor.io.columns import Column
from tutor.io.layout import Layout
from tutor.io.names import as_typed, long_form, split_off_names, unit_names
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
    layout = Layout(page, header)
    keys, columns = split_off_names([c.interpreted(missing) for c in layout.columns], names)
    kept = {column.position for column in keys + columns}
    counters = [c.heading or str(c.position + 1) for c in layout.columns if c.position not in kept]
    skipped = layout.skipped | {"row numbers in column": counters}
    numeric = [column for column in columns if column.holds_numbers]
    marks = {mark for column in numeric for mark in column.marks}
    values = (column.values(decimal, marks) for column in columns)
    units = unit_names(keys, layout.sections) if keys else pd.RangeIndex(1, len(layout.rows) + 1)
    table = pd.DataFrame(dict(enumerate(values)), units).set_axis(_variable_names(columns), axis=1)
    marks |= {c.decimal_mark(decimal, marks) for c in numeric if max(c.has) > Kind.WHOLE}
    form = ", ".join([page.origin, *(MARK_NAMES[mark] for mark in sorted(marks))])
    hidden = table.index[np.isin(layout.rows, page.hidden_rows)]

    if (square := as_square(table, layout.has_header, bool(keys))) is not None:
        table = square
        remarks = [f"Read a square matrix of {counted(len(table), 'unit')} ({form})"]
    else:
        remarks = [] if layout.has_header else ["no header"]
        if long := long_form(keys, columns):
            across, measured = long
            keys.remove(across)
            cells = table.pop(table.columns[columns.index(measured)])
            skipped["column"] = table.columns.tolist()
            table = _widened(cells, unit_names(keys), across)
            remarks.append(f"one variable for each '{across.heading}' (names=False keeps the rows)")
        totals, doubtful = find_totals(table)
        remarks += [f"kept '{name}', which may be a total" for name in table.index[doubtful][:3]]
        if totals.any() and not keep_totals:
            skipped["total"] = list(map(str, table.index[totals]))
            table = table[~totals].set_axis(as_typed(table.index[~totals]))
        size = f"{counted(len(table), 'unit')} and {counted(table.shape[1], 'variable')}"
        sources = [f"'{k.heading}'" if k.heading else f"column {k.position + 1}" for k in keys]
        naming = f"unit names from {' and '.join(sources)}" if keys else "units numbered from 1"
        remarks = [f"Read {size} ({form})", naming, *remarks, *_oddities(table, columns)]
    if len(hidden):
        remarks.append(f"read {counted(len(hidden), 'hidden row')} too: {listing(hidden)}")
    table.attrs["reading"] = _one_line(remarks, skipped)
    if not quiet:
        print(table.attrs["reading"])
    return table


def check_decimal(decimal: object) -> None:
    """There are two decimal marks."""
    if decimal not in tuple(MARK_NAMES):
        raise InputError(f"decimal must be '.' or ',', but it is {checks.describe_value(decimal)}.")


def _widened(cells: pd.Series, units: pd.Index, across: Column) -> pd.DataFrame:
    """A long table's values as units by variables, both in the file's order."""
    variables = pd.Index(across.texts, name=across.heading)
    wide = cells.set_axis([units, variables]).unstack()
    return wide.reindex(units.unique(), columns=variables.unique()).infer_objects()


def _variable_names(columns: list[Column]) -> pd.Index:
    """A column with no heading is x3, and the second 'height' is 'height (2)'."""
    seen: Counter[str] = Counter()
    names = []
    for number, column in enumerate(columns, 1):
        name = column.heading or f"x{number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return pd.Index(names)


def _quoted(what: str, texts: list[str]) -> str:
    brief = listing((text if len(text) <= 40 else f"{text[:39]}…" for text in texts), 3)
    return f"{counted(len(texts), what)} {brief}" if texts[1:] else f"the {what} {brief}"


def _one_line(remarks: list[str], skipped: dict[str, list[str]]) -> str:
    if parts := [_quoted(what, texts) for what, texts in skipped.items() if texts]:
        remarks = [*remarks, f"skipped {', '.join(parts)}"]
    return " ".join("; ".join(remarks).split()) + "."


def _oddities(table: pd.DataFrame, columns: list[Column]) -> list[str]:
    """What the user should know before clustering."""
    gaps = table.isna().to_numpy()
    numeric = [column for column in columns if column.holds_numbers]
    strays = [column.cite(Kind.TEXT) for column in numeric if Kind.TEXT in column.has]
    marks = {cell for c in numeric for cell in c.cells[c.kinds == Kind.GAP]}
    others = [name for name, dtype in table.dtypes.items() if dtype.kind == "O"]
    lists: dict[str, Collection[object]] = {
        "took {} for no data": sorted(mark for mark in marks if kind_of(mark) == Kind.TEXT),
        "no values in {}": table.columns[np.flatnonzero(gaps.all(axis=0))],
        "no values for {}": table.index[np.flatnonzero(gaps.all(axis=1))],
        "repeated names {}": table.index[table.index.duplicated()].unique(),
        "text in {}": [name for name in others if infer_dtype(table[name]) == "string"],
        "dropped {} from the numbers": sorted({symbol for c in numeric for symbol in c.symbols}),
    }
    remarks = [counted(int(gaps.sum()), "missing value")] if gaps.any() else []
    remarks += [remark.format(listing(each, 3)) for remark, each in lists.items() if len(each)]
    if strays:
        remarks.append(f"{strays[0]} is not a number (correct it, or name it in missing=)")
    return remarks
