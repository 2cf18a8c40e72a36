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
from tutor.io.cells import are_years
from tutor.io.columns import Column, missing_marks
from tutor.io.layout import Layout
from tutor.io.names import find_names, holds_row_numbers, with_groups_filled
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
    skipped, gaps = layout.skipped, missing_marks(missing)
    keys, columns = _split_off_names([c.interpreted(gaps) for c in layout.columns], names)
    # A column with no heading numbers the rows only if it comes first.
    counters = [c for c in columns if (c.heading or c is columns[0]) and holds_row_numbers(c)]
    if keys and counters and len(columns) > 1:
        columns.remove(counters[0])
        skipped["row numbers in column"] = [counters[0].heading or "1"]
    numeric = [column for column in columns if column.holds_numbers]
    marks = {mark for column in numeric for mark in column.marks}
    values = (column.values(decimal, marks) for column in columns)
    units = _index(keys, layout.sections) if keys else pd.RangeIndex(1, len(layout.rows) + 1)
    table = pd.DataFrame(dict(enumerate(values)), units).set_axis(_variable_names(columns), axis=1)
    marks |= {c.decimal_mark(decimal, marks) for c in numeric if max(c.has) > Kind.NUMBER}
    form = ", ".join([page.origin, *(MARK_NAMES[mark] for mark in sorted(marks))])
    hidden = table.index[np.isin(layout.rows, page.hidden_rows)]

    if (square := as_square(table, layout.has_header, bool(keys))) is not None:
        table = square
        remarks = [f"Read a square matrix of {counted(len(table), 'unit')} ({form})"]
    else:
        remarks = [] if layout.has_header else ["no header"]
        if (wide := _widened(table, keys)) is not None:
            table, keys, skipped["column"] = wide
            remarks.append(
                f"one variable for each '{table.columns.name}' (names=False keeps the rows)"
            )
        totals, doubtful = find_totals(table)
        remarks += [f"kept '{name}', which may be a total" for name in table.index[doubtful][:3]]
        if totals.any() and not keep_totals:
            skipped["total"] = list(map(str, table.index[totals]))
            table = table[~totals].set_axis(_as_typed(table.index[~totals]))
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


def _split_off_names(
    columns: list[Column], names: str | int | bool | None
) -> tuple[list[Column], list[Column]]:
    """The columns that name the units, and the others."""
    filled = with_groups_filled(columns)
    if names is None:
        keys = find_names(filled, grouped=filled != columns)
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


def _index(keys: list[Column], sections: list[str] | None = None) -> pd.Index:
    """Each row's labels, side by side. A section's heading tells repeated names apart."""
    parts = [key.texts for key in keys]
    if sections and len(set(zip(*parts, strict=True))) < len(sections):
        parts.insert(0, sections)
    names = list(map(str.strip, map(" ".join, zip(*parts, strict=True))))
    return _as_typed(pd.Index(names, name=" ".join(k.heading or "" for k in keys).strip() or None))


def _as_typed(names: pd.Index) -> pd.Index:
    """Names become integers only if that changes none of them."""
    texts = map(str, names.tolist())
    if all(text.isdecimal() and len(text) < 16 and str(int(text)) == text for text in texts):
        return names.astype(np.int64)
    return names


def _widened(
    table: pd.DataFrame, keys: list[Column]
) -> tuple[pd.DataFrame, list[Column], list[str]] | None:
    """A long table, with a row for each value, as units by years; and the columns left over."""
    if len(keys) < 2:
        return None
    across = next((k for k in keys if are_years(text[:4] for text in k.texts)), keys[-1])
    down = [key for key in keys if key is not across]
    units, variables = _index(down), pd.Index(across.texts, name=across.heading)
    varying = table.columns[table.groupby(units).nunique().max() > 1]
    values = [name for name in varying if infer_dtype(table[name]) != "string"]
    if len(values) != 1 or len(table) < 0.3 * units.nunique() * variables.nunique():
        return None
    wide = table[values[0]].set_axis([units, variables]).unstack()
    wide = wide.reindex(units.unique(), columns=variables.unique()).infer_objects()
    return wide, down, list(table.columns.drop(values))


def _variable_names(columns: list[Column]) -> pd.Index:
    """A column with no heading is x3, and the second 'height' is 'height (2)'."""
    seen: Counter[str] = Counter()
    names = []
    for number, column in enumerate(columns, 1):
        name = column.heading or f"x{number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return pd.Index(names)


def _one_line(remarks: list[str], skipped: dict[str, list[str]]) -> str:
    parts = []
    for what, texts in skipped.items():
        brief = listing((text if len(text) <= 40 else f"{text[:39]}…" for text in texts), 3)
        if texts:
            parts.append(
                f"{counted(len(texts), what)} {brief}" if texts[1:] else f"the {what} {brief}"
            )
    if parts:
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
        "repeated names {}": table.index[table.index.duplicated()].unique(),
        "text in {}": [name for name in others if infer_dtype(table[name]) == "string"],
        "dropped {} from the numbers": sorted({symbol for c in numeric for symbol in c.symbols}),
    }
    remarks = [counted(int(gaps.sum()), "missing value")] if gaps.any() else []
    remarks += [remark.format(listing(each, 3)) for remark, each in lists.items() if len(each)]
    if strays:
        remarks.append(f"{strays[0]} is not a number (correct it, or name it in missing=)")
    return remarks
