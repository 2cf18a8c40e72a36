"""`analyze`: an analysis from one call, whose every choice is met or refused."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor.analysis.columns import usual_variables
from tutor.analysis.result import Analysis
from tutor.analysis.source import TableOrFile, source_of
from tutor.analysis.steps import FILL, KEEP, LEAVE_OUT, named
from tutor.cluster.registry import METHODS
from tutor.metrics.catalogue import METRICS
from tutor.metrics.normalization import normalization_code


def analyze(
    table: TableOrFile,
    k: int | None = None,
    *,
    variables: Iterable[object] | None = None,
    without: Iterable[object] = (),
    missing: str | None = None,
    log: Iterable[object] | bool = (),
    normalization: str | None = None,
    distance: str | None = None,
    method: str | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Analysis:
    """Take a table or a file through the five steps. A choice that is left out suits the table.

    The result has `labels`, the script as `code`, `report()` and `save()`.

    Parameters
    ----------
    k
        The number of clusters; by default, the one from 2 to 9 with the highest silhouette.
    variables, without
        The columns to use, and the units to leave out.
    missing
        "leave out the unit", "fill with the median", or "keep the unit" with Gower's distance.
    log
        The variables to take logarithms of, or True for all that hold numbers.
    normalization, distance, method
        As for `normalize`, `distances` and `choose_k`.
    reading
        Arguments for `read_table`, such as {"sheet": 2}.

    Examples
    --------
    >>> from tutor import datasets
    >>> analyze(datasets.abcd(), 2, method="pam").labels.tolist()
    [1, 1, 2, 2]
    """
    source = source_of(table, reading)
    columns = source.table.columns
    used = named(
        usual_variables(source.roles) if variables is None else variables, columns, "variable"
    )
    if isinstance(log, bool):
        log = [name for name in used if log and checks.is_measured(source.table[name])]
    choices = {
        "missing": missing and checks.as_choice(missing, [LEAVE_OUT, FILL, KEEP], "cure for gaps"),
        "normalization": normalization and normalization_code(normalization),
        "distance": distance and checks.as_choice(distance, METRICS, "distance"),
        "method": method and checks.as_choice(method, METHODS, "method"),
    }
    choices = {step: choice for step, choice in choices.items() if choice}
    logged = named(log or [], pd.Index(used), "chosen variable")
    counts = {} if k is None else {"k": checks.as_count(k, "k", least=2)}
    analysis = Analysis(
        source, {"variables": used, "without": without, "log": logged, **choices, **counts}
    )
    _refuse_unmet(analysis, choices, logged)
    return analysis


def _refuse_unmet(analysis: Analysis, choices: Mapping[str, Any], logged: list[Any]) -> None:
    """The explorer's menus show what was taken in place of a wish. A call has only its error."""
    if logged and not analysis.logarithms:
        raise InputError(f"Logarithms do not suit {analysis.scale} variables. Leave out log=.")
    for step, choice in choices.items():
        if step in analysis.chosen and analysis.chosen[step] != choice:
            raise InputError(
                f"{step}='{choice}' does not suit these variables and the other choices. "
                f"Choose from {listing(analysis.options[step], 12)}, or leave it out."
            )
    if "normalization" not in analysis.chosen and choices.get("normalization", "n0") != "n0":
        raise InputError(
            f"The {analysis.metric} distance takes no normalisation. Leave out normalization=."
        )
