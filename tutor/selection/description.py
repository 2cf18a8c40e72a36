"""What each cluster is like, variable by variable."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import LabelsLike, TableLike

STATISTICS = ("mean", "sd", "median", "mad", "mode", "count", "share", "missing")


def _mode(values: pd.Series) -> object:
    commonest = values.mode()
    return commonest.iloc[0] if len(commonest) == 1 else np.nan


def _tally(column: pd.Series, labels: pd.Series) -> pd.DataFrame:
    return pd.crosstab(labels, column).reindex(labels.drop_duplicates().sort_values(), fill_value=0)


def _statistic(name: str, table: pd.DataFrame, labels: pd.Series, ddof: int) -> pd.DataFrame:
    groups = table.groupby(labels, observed=True)
    if name in ("count", "share"):
        counts = {
            f"{variable} = {category}": count / (groups.count()[variable] if name == "share" else 1)
            for variable, column in table.items()
            for category, count in _tally(column, labels).items()
        }
        return pd.DataFrame(counts).astype(float if name == "share" else int)
    if name == "missing":
        return table.isna().groupby(labels, observed=True).sum()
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
        picks one. Categories have a mode, and a "count" and a "share" of each value. Gaps are left
        out of each statistic, and "missing" counts them for the variables that have any.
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
    frame = checks.as_table(table, gaps=True).infer_objects()
    clusters = checks.as_labels(labels, frame.index).rename("cluster")
    names = [checks.as_choice(name, STATISTICS, "statistic") for name in checks.as_list(statistics)]
    ddof = int(checks.as_choice(sd, ["sample", "population"], "kind of sd") == "sample")
    numeric = [name for name in frame if is_numeric_dtype(frame[name])]
    categories = [name for name in frame if not checks.is_measured(frame[name])]
    numbers = checks.as_numbers_with_gaps(frame[numeric]) if numeric else frame[[]]
    sources = {
        "mode": frame,
        "count": frame[categories],
        "share": frame[categories],
        "missing": frame if names == ["missing"] else frame.loc[:, frame.isna().any()],
    }
    parts = {
        name: _statistic(name, source, clusters, ddof)
        for name in names
        if not (source := sources.get(name, numbers)).empty
    }
    if not parts:
        raise InputError(
            "There is nothing to compute: numbers have 'mean', 'sd', 'median' and 'mad', "
            "categories have 'count' and 'share', and both have 'mode'."
        )
    single, sizes = isinstance(statistics, str), clusters.groupby(clusters, observed=True).size()
    result = parts[names[0]] if single else pd.concat(parts, axis=1)
    result.insert(0, "size" if single else ("size", ""), sizes, allow_duplicates=True)
    return result
