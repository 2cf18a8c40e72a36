"""The distances between all pairs of units."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from tutor._common import checks
from tutor._common.errors import MAX_UNITS_FOR_WARD, InputError, check_matrix_fits, listing
from tutor._common.notation import counted, number
from tutor._common.printout import Arithmetic, Block, Grid, Printable, Sentence, Working
from tutor._common.progress import in_threads, slices
from tutor._common.types import Floats, TableLike
from tutor.metrics import gower
from tutor.metrics.catalogue import METRICS
from tutor.metrics.scales import ENCODERS

_MOST_PRINTED = 10
# Blocks of this many entries stay in the processor's cache while several operations pass over them.
_BLOCK = 2**16
_BLOCKS_PER_TASK = 64


def row_blocks(n: int) -> list[slice]:
    """Slices that cover the rows of an n × n matrix."""
    return slices(n, max(8, _BLOCK // n))


def square_matrix(metric: str, values: Floats, weights: Floats) -> Floats:
    """The distances between all rows of checked values."""
    check_matrix_fits(len(values))
    rows_of, matrix = METRICS[metric].rows(values, weights), np.empty((len(values), len(values)))
    blocks = row_blocks(len(values))

    def fill(first: int) -> None:
        for rows in blocks[first : first + _BLOCKS_PER_TASK]:
            matrix[rows] = rows_of(rows)

    in_threads(fill, range(0, len(blocks), _BLOCKS_PER_TASK), "Measuring distances")
    np.fill_diagonal(matrix, 0)
    return matrix


def as_values(table: pd.DataFrame, metric: str) -> Floats:
    """The table as the numbers that a distance works on, if its scale allows that distance."""
    checks.refuse_distance_matrix(table)
    scale = METRICS[metric].scale
    values = np.ascontiguousarray(ENCODERS[scale](table))
    if scale == "ratio":
        cure = "Use the raw values or a normalisation from n6 to n11, or another distance."
        checks.refuse_negatives(table, f"The {metric} distance", cure)
    return values


def triangle(
    names: Sequence[str],
    matrix: Floats,
    marked: Collection[tuple[int, int]] = (),
    marked_rows: Collection[int] = (),
) -> Grid:
    """The upper triangle of a distance matrix, as the paper prints it."""
    cells = [
        [number(value) if j >= i else "" for j, value in enumerate(row)]
        for i, row in enumerate(matrix)
    ]
    return Grid(names, names, cells, marked, marked_rows)


@dataclass(frozen=True, repr=False, eq=False)
class Distances(Printable):
    """Distances between units. Made by `distances` or `Distances.from_matrix`.

    Attributes
    ----------
    units
        The unit names.
    metric
        The distance's name, or None for a matrix that does not state it.
    table
        The table that the distances came from, or None for a given matrix.
    values
        That table as the numbers that the distance works on, or the given matrix.

    Examples
    --------
    >>> from tutor import datasets
    >>> distances(datasets.abcd(), "sqeuclidean").condensed().tolist()
    [1.0, 5.0, 17.0, 2.0, 10.0, 4.0]
    """

    units: pd.Index
    metric: str | None
    table: pd.DataFrame | None
    values: Floats
    _weights: Floats

    @classmethod
    def from_matrix(cls, frame: TableLike, metric: str | None = None) -> "Distances":
        """Take a ready-made square matrix; one triangle is enough.

        State `metric="sqeuclidean"` or `"euclidean"` to allow Ward, centroid and median linkage.

        >>> Distances.from_matrix([[0, 3], [3, 0]]).condensed().tolist()
        [3.0]
        """
        square = checks.as_frame(frame)
        check_matrix_fits(len(square))
        name = None if metric is None else checks.as_choice(metric, METRICS, "distance")
        return cls(square.index, name, None, _as_symmetric(square), np.empty(0))

    def __len__(self) -> int:
        return len(self.units)

    @property
    def has_centres(self) -> bool:
        """Whether these are Euclidean distances, or their squares, of a table that is at hand."""
        return self.has_means and METRICS[str(self.metric)].has_centres

    @property
    def has_means(self) -> bool:
        """Whether `values` are metric variables that all count alike."""
        if self.table is None or self.metric is None:
            return False
        return METRICS[self.metric].has_means and not np.ptp(self._weights)

    def fresh_matrix(self) -> Floats:
        """A square matrix that the caller may overwrite. Only one n × n array is ever held."""
        if self.table is None or self.metric is None:
            return self.values.copy()
        if "matrix" in self.__dict__:
            return self.matrix.copy()
        return square_matrix(self.metric, self.values, self._weights)

    @cached_property
    def matrix(self) -> Floats:
        """The square matrix, read-only. It is computed when first needed."""
        matrix = self.values if self.table is None else self.fresh_matrix()
        matrix.flags.writeable = False
        return matrix

    def condensed(self) -> Floats:
        """The upper triangle, row by row, as SciPy and R store it."""
        return squareform(self.matrix, checks=False)

    def to_frame(self) -> pd.DataFrame:
        """The square matrix with the unit names on both sides."""
        return pd.DataFrame(self.fresh_matrix(), self.units, self.units.rename(None), copy=False)

    def explain(self, first: object, second: object) -> Working:
        """The arithmetic behind one distance.

        >>> from tutor import datasets
        >>> distances(datasets.abcd(), "sqeuclidean").explain("A", "C")
          d(A,C) = (1−3)² + (1−2)² = 5
        """
        i, k = checks.position_of(first, self.units), checks.position_of(second, self.units)
        value = 0.0 if i == k else float(self._row(i)[k])
        if i == k:
            lines = ["a unit's distance to itself = 0"]
        elif self.table is None or self.metric is None:
            lines = [f"the given entry = {number(value)}"]
        else:
            lines = METRICS[self.metric].explain(self.values, self._weights, i, k)
        last = f"d({first},{second}) = {lines[-1]}"
        return Working(value, [Arithmetic([*lines[:-1], last])])

    def _row(self, i: int) -> Floats:
        if self.table is None or self.metric is None:
            return np.asarray(self.values[i])
        return np.asarray(METRICS[self.metric].rows(self.values, self._weights)(slice(i, i + 1))[0])

    def blocks(self) -> list[Block]:
        shown = min(len(self), _MOST_PRINTED)
        corner = np.array([self._row(i)[:shown] for i in range(shown)])
        np.fill_diagonal(corner, 0)
        title = f"Distances ({self.metric or 'as given'}) between {counted(len(self), 'unit')}"
        blocks: list[Block] = [
            Sentence(f"{title}:"),
            triangle(list(map(str, self.units[:shown])), corner),
        ]
        if shown < len(self):
            blocks.append(Sentence(f"These are the first {shown}; .to_frame() has all."))
        return blocks


def _as_symmetric(square: pd.DataFrame) -> Floats:
    if square.shape[0] != square.shape[1]:
        raise InputError(
            f"A distance matrix is square, but this one is {square.shape[0]} × {square.shape[1]}. "
            "For a table of units and variables, use tutor.distances(table)."
        )
    rows, columns = square.index.astype(str), square.columns.astype(str)
    if set(rows) == set(columns):
        square = square.iloc[:, columns.get_indexer(rows)]
    elif not isinstance(square.columns, pd.RangeIndex):
        raise InputError(
            "A distance matrix has the same unit names on its rows and columns, but there is no "
            f"row for {listing(columns.difference(rows))}. Correct the names."
        )
    empty = square.isna().to_numpy()
    matrix = checks.as_cells(square.mask(empty, 0) if empty.any() else square).to_numpy()
    matrix = np.where(empty, matrix.T, matrix)
    slack = 1e-9 * matrix.max()
    diagonal = np.eye(len(matrix), dtype=bool)
    faults: dict[str, Callable[[], np.ndarray]] = {
        "Every pair needs a distance; fill it in.": lambda: empty & empty.T & ~diagonal,
        "A distance cannot be negative.": lambda: matrix < -slack,
        "A unit's distance to itself is 0; turn similarities s into 1 − s.": lambda: (
            diagonal & (matrix > slack)
        ),
        "The mirrored entry differs; make the two equal, or leave one triangle empty.": lambda: (
            matrix - matrix.T > slack
        ),
    }
    for cure, find in faults.items():
        if (bad := find()).any():
            checks.refuse_cell(square, bad, "the entry {}", cure, column="column")
    matrix = np.maximum(matrix, matrix.T).clip(min=0)
    np.fill_diagonal(matrix, 0)
    return np.asarray(matrix)


def distances(table: TableLike, metric: str = "euclidean", weights: object = None) -> Distances:
    """Measure the distance between every two units.

    Parameters
    ----------
    table
        Units in rows, variables in columns.
    metric
        For metric variables "euclidean", "sqeuclidean", "manhattan", "chebyshev" or "gdm1"; for
        ratio ones also "canberra" and "braycurtis". For ordinal variables "gdm2", for nominal
        "matching", for intervals "hausdorff", and for binary ones "jaccard" and the like,
        or "b1" to "b10". "gower" takes any mix of numbers and categories, and gaps.
        "correlation" is 1 − r between two rows: it compares their shapes and ignores their levels.
    weights
        One weight for each variable, for "gower", "gdm1" and "gdm2".

    Examples
    --------
    >>> distances([[0, 0], [3, 4]]).condensed().tolist()
    [5.0]
    """
    frame = checks.as_frame(table)
    name = checks.as_choice(metric, METRICS, "distance")
    if not (METRICS[name].has_centres and len(frame) <= MAX_UNITS_FOR_WARD):
        check_matrix_fits(len(frame))
    return _measured(frame, name, weights)


def _measured(table: pd.DataFrame, metric: str, weights: object = None) -> Distances:
    values, factors = as_values(table, metric), np.ones(table.shape[1])
    if weights is not None:
        if not METRICS[metric].takes_weights:
            raise InputError(
                f"Only gower, gdm1 and gdm2 take weights; for {metric}, "
                "multiply the columns by their weights."
            )
        factors = checks.as_weights(weights, table.columns)
    if metric == "gower":
        gower.refuse_strangers(values, factors, table.index)
    return Distances(table.index, metric, table.copy(), values, factors)


def given_or_measured(data: TableLike | Distances, metric: str | None) -> Distances:
    """Distances as given, or those of a table, whose matrix may never be needed."""
    name = None if metric is None else checks.as_choice(metric, METRICS, "distance")
    if not isinstance(data, Distances):
        return _measured(checks.as_frame(data), name or "euclidean")
    if name not in (None, data.metric):
        raise InputError(f"These distances are already measured, and not as {name}; omit metric.")
    return data


def as_distances(d: object, call: str) -> Distances:
    """Refuse a table where distances are due, showing the call to make."""
    made_by = f"d = tutor.distances(table), or tutor.Distances.from_matrix(matrix); then {call}"
    return checks.as_instance(d, Distances, made_by)
