"""The plane on which a table's units are shown."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.sparse.linalg import eigsh

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import localize
from tutor._common.types import Floats
from tutor._graphics.scene import Axis
from tutor.metrics.distances import Distances

# A picture flatter than this cannot be read at one scale.
_FLATTEST = 6


@dataclass(frozen=True, eq=False)
class Plane:
    """Two directions (`basis`, m × 2) through `origin`, in the space of a table's variables."""

    table: pd.DataFrame
    origin: Floats
    basis: Floats
    labels: tuple[str, str]

    def project(self, positions: Floats) -> Floats:
        """Where positions in all the variables fall on the plane."""
        return (positions - self.origin) @ self.basis

    def slide(self, position: Floats, to: Floats) -> Floats:
        """Move a position along the plane until it falls on `to`."""
        return position + self.basis @ (to - self.project(position))

    @cached_property
    def xy(self) -> Floats:
        """The units' places."""
        return self.project(self.table.to_numpy())

    def axes(self, also: Floats, equal: bool | None = None) -> tuple[Axis, Axis, float | None]:
        """The axes that hold the units and `also` these places, and their aspect."""
        x, y = np.vstack([self.xy, also]).T
        if not self.basis[:, 1].any():
            return Axis.around(x, self.labels[0]), Axis(-1, 1, hidden=True), None
        narrow, wide = sorted(np.ptp(self.xy, axis=0))
        if equal is None:
            equal = wide <= _FLATTEST * narrow or narrow <= 1e-9 * wide
        first, second = self.labels
        if not equal:
            first = f"{first} (the axes differ in scale)"
        return Axis.around(x, first), Axis.around(y, second), 1.0 if equal else None


def _upright(directions: Floats) -> Floats:
    """A direction's sign is arbitrary; fix it so that every machine draws the same picture."""
    largest = directions[np.abs(directions).round(9).argmax(axis=0), [0, 1]]
    return np.asarray(directions * np.sign(largest))


def plane_of(table: pd.DataFrame, variables: object = None) -> Plane:
    """The chosen variables; otherwise the table's own one or two, or two principal components."""
    x, m = table.to_numpy(), table.shape[1]
    if variables is None and m > 2:
        centered = x - x.mean(axis=0)
        _, spread, directions = np.linalg.svd(centered, full_matrices=False)
        basis = _upright(directions[:2].T)
        shares = 100 * spread**2 / ((spread**2).sum() or 1)
        labels = [localize(f"principal component {i + 1} ({shares[i]:.1f}%)") for i in (0, 1)]
        return Plane(table, x.mean(axis=0), basis, (labels[0], labels[1]))
    names = list(table.columns) if variables is None else checks.as_list(variables)
    columns = [checks.position_of(name, table.columns, "variable") for name in names]
    if len(columns) not in (1, 2) or len(set(columns)) < len(columns):
        example = tuple(map(str, table.columns[:2]))
        raise InputError(f"A picture shows two different variables, such as variables={example}.")
    basis = np.zeros((m, 2))
    basis[columns, range(len(columns))] = 1
    if isinstance(table.columns, pd.RangeIndex):
        names = [f"variable {name}" for name in names]
    return Plane(table, np.zeros(m), basis, (str(names[0]), str(names[-1])))


def coordinates(table: pd.DataFrame, d: Distances) -> pd.DataFrame:
    """The table's numbers or, if it has none, two coordinates that imitate the distances."""
    if d.metric not in ("matching", "gower") and all(map(is_numeric_dtype, table.dtypes)):
        return checks.as_numbers(table)
    return classical_scaling(d)


def classical_scaling(d: Distances) -> pd.DataFrame:
    """Two coordinates for each unit, such that distances on the plane imitate the given ones."""
    # The spare row and column let the solver work on as few as two units.
    products = d.matrix**2 / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    xy = np.zeros((len(d), 2))
    if products.any():
        start = np.random.default_rng(0).random(len(d) + 1)
        spread, directions = eigsh(np.pad(products, (0, 1)), 2, which="LA", v0=start)
        xy = _upright(directions[:-1, ::-1]) * np.sqrt(spread[::-1].clip(0))
    return pd.DataFrame(xy, d.units, ["principal coordinate 1", "principal coordinate 2"])
