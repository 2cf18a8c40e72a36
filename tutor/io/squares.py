"""A saved distance matrix, whole or as one triangle, made square."""

import re

import numpy as np
import pandas as pd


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
    rows, columns = list(map(str, table.index)), list(map(str, table.columns))
    # R writes the column of Murska Sobota as Murska.Sobota, and that of unit 1 as X1.
    renamed = {re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", name)): name for name in rows}
    columns = [name if name in rows else renamed.get(name, name) for name in columns]
    units = table.index if has_names or not has_header else table.columns
    if height > width:
        cells = np.column_stack([cells, np.full(height, np.nan)])
        rows = rows[:-1]
    if (has_header and has_names and rows == columns and height == width) or (
        (rows == columns or not (has_header and has_names)) and _holds_distances(cells)
    ):
        return pd.DataFrame(cells, units, units.rename(None))
    # Without its diagonal, a triangle lacks one unit's row and another unit's column.
    stated, labelled = ~np.isnan(cells), height == width and has_header and has_names
    if labelled and rows[:-1] == columns[1:] and not np.triu(stated, 1).any():
        units, padding = pd.Index([table.columns[0], *units]), ((1, 0), (0, 1))
    elif labelled and rows[1:] == columns[:-1] and not np.tril(stated, -1).any():
        units, padding = pd.Index([*units, table.columns[-1]]), ((0, 1), (1, 0))
    else:
        return None
    return pd.DataFrame(np.pad(cells, padding, constant_values=np.nan), units, units)


def _holds_distances(cells: np.ndarray) -> bool:
    empty = np.isnan(cells)
    mirrored = (cells == cells.T) | (empty != empty.T) | np.eye(len(cells), dtype=bool)
    return len(cells) > 2 and bool(mirrored.all()) and not np.nan_to_num(cells.diagonal()).any()
