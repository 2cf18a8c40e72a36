"""Checks of cluster labels, and their matching to units."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from tutor._common.checks.arguments import describe_value
from tutor._common.checks.tables import repeated
from tutor._common.errors import InputError, listing
from tutor._common.types import Ints, LabelsLike


def as_labels(labels: LabelsLike, units: pd.Index | None = None) -> pd.Series:
    """One label for each unit. A Series is matched by unit name, anything else by position."""
    if isinstance(labels, dict):
        labels = pd.Series(labels)
    if isinstance(labels, pd.DataFrame) and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]  # Saved labels come back from a file as a table.
    if not isinstance(labels, Iterable | pd.Series) or isinstance(labels, str | pd.DataFrame):
        raise InputError(
            f"Expected one cluster label for each unit but got {describe_value(labels)}. "
            "Pass labels such as fit.labels or tree.cut(k), and check the order of the arguments."
        )
    if not isinstance(labels, pd.Series):
        flat = list(labels)
        if any(isinstance(label, list | set | np.ndarray) for label in flat):
            raise InputError("Labels are a flat list with one cluster per unit: [1, 1, 2, 2].")
        if units is not None and len(flat) != len(units):
            raise InputError(
                f"There are {len(flat)} labels for {len(units)} units; give one for each unit."
            )
        labels = pd.Series(flat, index=units)
    if not labels.index.is_unique:
        raise InputError(
            f"Repeated unit names: {repeated(labels.index)}. Match by position with list(labels)."
        )
    if units is not None and not labels.index.equals(units):
        labels = _align(labels, units)
    if labels.isna().any():
        raise InputError(
            f"No cluster label for {listing(labels.index[labels.isna()])}; "
            "label these units or drop them."
        )
    if is_float_dtype(labels) and len(fractions := labels[labels % 1 != 0]):
        raise InputError(
            f"The label {fractions.iloc[0]:.4g} looks like a measurement, not like a cluster. "
            "Pass labels such as fit.labels or tree.cut(k), and check the order of the arguments."
        )
    return labels


def _align(labels: pd.Series, units: pd.Index) -> pd.Series:
    if len(unlabelled := units[~units.isin(labels.index)]):
        cure = "Use labels made from the same units."
        if len(labels) == len(units):
            cure = "If they are in the units' order, match by position with list(labels)."
        raise InputError(
            "Labels in a Series are matched by unit name, "
            f"and there is no label for {listing(unlabelled)}. {cure}"
        )
    if len(unknown := labels.index[~labels.index.isin(units)]):
        raise InputError(
            f"Labels in a Series are matched by name, and there is no unit {listing(unknown)}. "
            "Keep the labels of the table's units with labels.loc[table.index]."
        )
    return labels.reindex(units)


def as_codes(labels: LabelsLike, units: pd.Index | None = None) -> Ints:
    """Labels as 0, 1, 2, … in order of first appearance."""
    return pd.factorize(as_labels(labels, units))[0]
