"""Save a table so that a spreadsheet opens it correctly and `read_table` gives it back."""

import csv
import hashlib
import io
import math
from dataclasses import replace
from datetime import datetime
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.files import failure_explained, path_ending_in, write_whole
from tutor._common.spelling import Kind, kind_of
from tutor.io.cells import kinds_of, with_apostrophe
from tutor.io.columns import Column
from tutor.io.names import SURE_HEADING, split_off_names
from tutor.io.reading import check_decimal
from tutor.io.sheets import Sheet

Value: TypeAlias = str | float | int | bool | None

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
# What this program last saved under each name. A file that still holds it is no one's own work.
_saved: dict[Path, bytes] = {}


class Tabular(Protocol):
    """A result that can lay itself out as a table."""

    def to_frame(self) -> pd.DataFrame: ...


def write_table(
    table: pd.DataFrame | pd.Series | np.ndarray | Tabular,
    path: str | PathLike[str],
    *,
    decimal: str = ".",
    index: bool = True,
    overwrite: bool = False,
) -> None:
    """Save a table, labels or a result as CSV, as tab-separated text or as a workbook.

    Parameters
    ----------
    table
        A DataFrame, a Series, an array, or a result with ``.to_frame()``.
    path
        Its ending chooses the form: .csv, .tsv, .txt or .xlsx.
    decimal
        With "," a CSV file has semicolons and decimal commas, as Excel expects in most of Europe.
    index
        Write the unit names as the first column.
    overwrite
        Replace the file whatever it holds. Without this, a file is replaced only if it is as
        `write_table` left it since Python was started, so a cell can be changed and run again.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "heights.csv")
    ...     write_table(pd.Series({"Ana": 1.7, "=1+1": 1.85}, name="m"), path, decimal=",")
    ...     print(path.read_text("utf-8-sig"))
    ;m
    Ana;1,7
    '=1+1;1,85
    """
    frame = _as_frame(table)
    check_decimal(decimal)
    target = path_ending_in(_SUFFIXES, path)
    content, file = table_bytes(frame, target.suffix, decimal, index), target.resolve()
    digest = hashlib.sha256(content).digest()
    with failure_explained(target):
        present = hashlib.sha256(file.read_bytes()).digest() if file.exists() else None
        if not overwrite and present not in (None, digest, _saved.get(file)):
            raise InputError(
                f"The file '{path}' exists and may hold your own work. Choose another name, "
                "or pass overwrite=True if what it holds can be lost."
            )
        if present != digest:
            write_whole(file, content)
    _saved[file] = digest


def table_bytes(frame: pd.DataFrame, suffix: str, decimal: str = ".", index: bool = True) -> bytes:
    """What `write_table` puts in a file with this ending."""
    rows = _rows(frame, index)
    if suffix.lower() == ".xlsx":
        return _workbook(rows)
    return _text(
        rows, "\t" if suffix.lower() != ".csv" else ";" if decimal == "," else ",", decimal
    )


def csv_bytes(frame: pd.DataFrame, decimal: str) -> bytes:
    """A table without its index, as `write_table` writes it to a CSV file."""
    return table_bytes(frame, ".csv", decimal, index=False)


def _as_frame(table: object) -> pd.DataFrame:
    if isinstance(table, np.ndarray) and table.ndim in (1, 2):
        cells = table.reshape(len(table), -1)
        variables = [f"x{j + 1}" for j in range(cells.shape[1])]
        return pd.DataFrame(cells, pd.RangeIndex(1, len(cells) + 1), variables)
    if isinstance(table, pd.Series):
        return table.to_frame("value" if table.name is None else table.name)
    if not isinstance(table, pd.DataFrame) and hasattr(table, "to_frame"):
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"Expected a table but got {checks.describe_value(table)}. The table comes first, "
            "as in tutor.write_table(fit.labels, 'clusters.csv')."
        )
    return table


def _rows(frame: pd.DataFrame, index: bool) -> list[list[Value]]:
    """The header and the units, as plain Python values."""
    headings = [_name(name) for name in frame.columns]
    columns = [list(map(_value, column.tolist())) for _, column in frame.items()]
    if index:
        # A name with nothing beside it would be read as the heading of a section.
        measured = [checks.is_measured(column) for _, column in frame.items()]
        if any(measured) and len(measured) > 1:
            for i in np.flatnonzero(frame.isna().all(axis=1)):
                columns[measured.index(True)][i] = "NaN"
        names = [_value(_name(n) if isinstance(n, tuple) else n) for n in frame.index.tolist()]
        columns.insert(0, names)
        headings.insert(0, _corner(_name(tuple(frame.index.names)), headings, columns))
    return [[*headings], *map(list, zip(*columns, strict=True))]


def _name(label: object) -> str:
    """The levels of a MultiIndex, side by side."""
    levels = label if isinstance(label, tuple) else (label,)
    return " ".join(str(level) for level in levels if level is not None and str(level))


def _corner(heading: str, headings: list[str], columns: list[list[Value]]) -> str:
    """The heading above the names: the table's own, unless `read_table` would miss them by it."""
    # Only an empty corner marks a header that looks like a row of values.
    if any(h.isdecimal() or h in values for h, values in zip(headings, columns[1:], strict=True)):
        heading = ""
    # The top left corner decides, but a long table with row numbers shows only as a whole.
    top_row = [type(values[0]) for values in columns if values]
    may_be_long = top_row[:1] == [int] and str in top_row and top_row.count(float) < 2
    sample = columns if may_be_long else [values[:1000] for values in columns[:3]]
    first, *others = map(_as_read, ["", *headings], sample)
    for corner in heading, "":
        names = replace(first, heading=corner)
        if not columns[0] or split_off_names([names, *others])[0] == [names]:
            return corner
    return SURE_HEADING


def _as_read(heading: str, values: list[Value]) -> Column:
    typed = [with_apostrophe(v) if isinstance(v, str) else _name(v) for v in values]
    cells = np.array(typed, dtype=object)
    return Column(Sheet(cells, ""), heading, cells, kinds_of(cells), np.arange(len(cells)))


def _value(cell: Any) -> Value:
    if isinstance(cell, float):
        return None if math.isnan(cell) else float(cell)
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, Real):
        return int(cell) if isinstance(cell, Integral) else _value(float(cell))
    return None if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def _text(rows: list[list[Value]], separator: str, decimal: str) -> bytes:
    def spell(value: Value) -> str:
        if isinstance(value, float):
            numeral = repr(value).replace(".", decimal)
            # Between tabs, nothing else would say that 1.125 is not over a thousand.
            doubtful = separator == "\t" and kind_of(numeral) >= Kind.MAYBE_POINT
            return f"{numeral}0" if doubtful else numeral
        return with_apostrophe(value) if isinstance(value, str) else _name(value)

    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(spell, row) for row in rows)
    # Without the byte-order mark, Excel shows Č as ÄŒ.
    return text.getvalue().encode("utf-8-sig", "replace")


def _workbook(rows: list[list[Value]]) -> bytes:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date gives the same table the same bytes, so that a notebook can be run again.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                as_text = isinstance(value, str) or value in (math.inf, -math.inf)
                if sheet.write_string(i, j, str(value)) if as_text else sheet.write(i, j, value):
                    raise InputError(
                        f"The cell in row {i + 1:,}, column {j + 1:,} is past Excel's limits on "
                        "rows, columns or length of text. Save the table as .csv."
                    )
        sheet.freeze_panes(1, 1)
        for j, column in enumerate(zip(*rows[:100], strict=True)):
            sheet.set_column(j, j, min(40, 2 + max(len(_name(value)) for value in column)))
    return content.getvalue()
