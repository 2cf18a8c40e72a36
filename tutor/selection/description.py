"""What each cluster is like, variable by variable."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import LabelsLike, TableLike

STATISTICS = ("mean", "sd", "median", "mad", "mode")


def _mode(values: pd.Series) -> object:
    commonest = values.mode()
    return commonest.iloc[0] if len(commonest) == 1 else np.nan


def _statistic(name: str, table: pd.DataFrame, labels: pd.Series, ddof: int) -> pd.DataFrame:
    groups = table.groupby(labels, observed=True)
    if name == "sd":
        return groups.std(ddof=ddof)
    if name == "mad":
        return (table - groups.transform("median")).abs().groupby(labels, observed=True).median()
    return groups.agg(_mode if name == "mode" else name)


def describe(
    table: TableLike,
    labels: LabelsLike,
    statistics: str | Iterable[str] = STATISTICS,
    sd: str = "sample",
) -> pd.DataFrame:
    """Describe each cluster: one row per cluster, with its size and each variable's statistics.

    Parameters
    ----------
    table
        Usually the raw table, whose units of measurement a reader knows.
    labels
        The cluster of each unit.
    statistics
        Any of "mean", "sd", "median", "mad" (the plain median absolute deviation) and "mode"
        (missing where it is tied). Several give two levels of columns, so that `result["mean"]`
        picks one. Variables that are not numbers have only a mode.
    sd
        "sample" divides by n − 1, "population" by n.

    Examples
    --------
    >>> from tutor import datasets
    >>> describe(datasets.abcd(), [1, 1, 2, 2], "mean")
             size    X    Y
    cluster
    1           2  1.5  1.0
    2           2  4.0  2.0
    """
    frame = checks.as_table(table).infer_objects()
    clusters = checks.as_labels(labels, frame.index).rename("cluster")
    names = [checks.as_choice(name, STATISTICS, "statistic") for name in checks.as_list(statistics)]
    ddof = int(checks.as_choice(sd, ["sample", "population"], "kind of sd") == "sample")
    numeric = [name for name in frame if is_numeric_dtype(frame[name])]
    numbers = checks.as_numbers(frame[numeric]) if numeric else None
    parts = {}
    for name in names:
        if (source := frame if name == "mode" else numbers) is not None:
            parts[name] = _statistic(name, source, clusters, ddof)
    if not parts:
        raise InputError("There is nothing to compute: categories have only the statistic 'mode'.")
    single, sizes = isinstance(statistics, str), clusters.groupby(clusters, observed=True).size()
    result = parts[names[0]] if single else pd.concat(parts, axis=1)
    result.insert(0, "size" if single else ("size", ""), sizes, allow_duplicates=True)
    return result
