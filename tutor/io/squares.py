"""A saved distance matrix, whole or as one triangle, made square."""

import re

import numpy as np
import pandas as pd

from tutor.io.names import as_typed


def as_square(table: pd.DataFrame, has_header: bool, has_names: bool) -> pd.DataFrame | None:
    """The table with the same names on both sides, or None if it is not a matrix of units."""
    height, width = table.shape
    # A triangle without its diagonal has a row more than it has columns, and names down its side.
    fits = height == width or (height == width + 1 and has_names)
    if height < 2 or not (fits and table.index.is_unique and table.columns.is_unique):
        return None
    cells = table.map(lambda cell: np.nan if isinstance(cell, str) else cell).to_numpy(np.float64)
    words = np.isnan(cells) & table.notna().to_numpy()
    if (words & ~np.eye(height, width, dtype=bool)).any():  # The diagonal may be crossed out.
        return None
    rows = list(map(str, table.index if has_names or not has_header else table.columns))
    # R writes the column of Murska Sobota as Murska.Sobota, and that of unit 1 as X1.
    renamed = {re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", name)): name for name in rows}
    headings = [name if name in rows else renamed.get(name, name) for name in table.columns]
    labelled = has_header and has_names
    columns = headings if labelled else rows[:width]
    # Without its diagonal, a triangle may lack one unit's row and another unit's column.
    units = list(dict.fromkeys(rows + columns if columns[0] in rows else columns + rows))
    if len(units) > width + 1 or len(set(columns)) < width:
        return None
    square = pd.DataFrame(cells, rows, columns).reindex(units, columns=units)
    if not (labelled and rows == columns) and not _holds_distances(square.to_numpy()):
        return None
    names = as_typed(square.index)
    return pd.DataFrame(square.to_numpy(), names.rename(table.index.name), names)


def _holds_distances(cells: np.ndarray) -> bool:
    empty = np.isnan(cells)
    mirrored = (cells == cells.T) | (empty != empty.T) | np.eye(len(cells), dtype=bool)
    return len(cells) > 2 and bool(mirrored.all()) and not np.nan_to_num(cells.diagonal()).any()
