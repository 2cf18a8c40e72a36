"""One way through the five steps of a cluster analysis: the choices, the result and its script."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.notation import counted
from tutor._common.types import Floats
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.labels import labelled
from tutor.cluster.linkages import LINKAGES
from tutor.cluster.registry import METHODS, cluster_tables, methods_for
from tutor.cluster.starts import affordable_starts
from tutor.metrics.binary import SIMILARITIES
from tutor.metrics.catalogue import METRICS, metrics_for
from tutor.metrics.distances import as_values, distances
from tutor.metrics.normalization import NORMALIZATIONS, normalize
from tutor.metrics.scales import possible_scales
from tutor.selection.scoring import score

LEAVE_OUT, FILL = "leave out the unit", "fill with the median"
_MOST_CLUSTERS = 9
# PAM runs once for every k, which takes too long on a larger table.
_MOST_FOR_PAM = 2000


def usual_variables(table: pd.DataFrame) -> list[Any]:
    """The numeric columns that vary or, if there are none, all that do."""
    varying = [name for name, column in table.items() if column.nunique() > 1]
    return [name for name in varying if is_numeric_dtype(table[name])] or varying


class Analysis:
    """Each step takes the `wished` choice if that suits the steps before it, and else a usual one.

    Attributes
    ----------
    options, chosen
        For each step that applies, what suits the table and what was taken.
    notes
        What the reader should know about the table.
    """

    def __init__(
        self, table: pd.DataFrame, variables: Sequence[Any], wished: Mapping[str, Any]
    ) -> None:
        if not variables:
            raise InputError("No variable is chosen. Switch on at least one in step 1.")
        self._wished = wished
        self.options: dict[str, list[Any]] = {}
        self.chosen: dict[str, Any] = {}
        self.notes: list[str] = []
        self._script: list[str] = []
        self.x = self._complete(table, list(variables))
        scales = possible_scales(self.x)
        if all(map(is_numeric_dtype, self.x.dtypes)):
            checks.as_numbers(self.x)  # Infinite values must not pass for categories.
        self.scale: str = self._choose("scale", scales)
        if scales == ["nominal"] and any(map(is_numeric_dtype, self.x.dtypes)):
            self.notes.append("Beside a text variable, numbers count only as equal or different.")
        self.z = self._normalized()
        self.metric: str = self._choose("distance", self._metrics(), "euclidean")
        self.d, self.values = distances(self.z, self.metric), as_values(self.z, self.metric)
        self.method: str = self._choose("method", self._methods(), "ward", "average")
        self.tree = agglomerate(self.d, self.method) if self.method in LINKAGES else None
        most = min(_MOST_CLUSTERS, most_clusters(self.values), len(self.x) - 1)
        if most < 2:
            raise InputError(
                "To compare clusters takes at least three units, not all the same. "
                "Add units, or choose other variables in step 1."
            )
        self.ks = list(range(2, most + 1))
        self._starts = affordable_starts(len(self.x), self.x.shape[1], most, shared_by=5)
        self.partitions = dict(zip(self.ks, self._partitions(), strict=True))

    def _choose(self, step: str, options: list[Any], *usual: object) -> Any:
        liked = (self._wished.get(step), *usual, options[0])
        self.options[step] = options
        self.chosen[step] = next(option for option in liked if option in options)
        return self.chosen[step]

    def _complete(self, table: pd.DataFrame, variables: list[Any]) -> pd.DataFrame:
        x = table[variables]
        self._script.append(f"x = table[{variables!r}]")
        gaps = x.isna()
        if not gaps.any(axis=None):
            return x
        complete = ~gaps.any(axis=1)
        fillable = all(map(is_numeric_dtype, x.dtypes)) and not gaps.all().any()
        cures = [LEAVE_OUT] * int(complete.sum() >= 2) + [FILL] * fillable
        if not cures:
            worst = gaps.sum().idxmax()
            raise InputError(f"Too few units are complete. Switch off '{worst}', which has gaps.")
        found = counted(int(gaps.to_numpy().sum()), "missing value")
        if self._choose("missing", cures) == FILL:
            self.notes.append(f"{found}: filled with the median of the variable.")
            self._script.append("x = x.astype(float).fillna(x.median())")
            return x.astype(float).fillna(x.median())
        left = x.index[~complete]
        self.notes.append(f"{found}: left out {counted(len(left), 'unit')} ({listing(left, 3)}).")
        self._script.append("x = x.dropna()")
        return x.dropna()

    def _normalized(self) -> pd.DataFrame:
        if self.scale not in ("interval", "ratio"):
            return self.x
        results = {}
        for code, rule in NORMALIZATIONS.items():
            if self.scale == "ratio" or not rule.needs_ratio_scale:
                with suppress(InputError):
                    results[code] = normalize(self.x, code)
        if constant := [name for name, column in self.x.items() if column.nunique() == 1]:
            self.notes.append(f"No spread to normalise by in {listing(constant)}; switch it off.")
        code = self._choose("normalization", list(results), "n1")
        self._script.append(f'z = tutor.normalize(x, "{code}")')
        return results[code]

    def _metrics(self) -> list[str]:
        negative = self.scale == "ratio" and self.z.to_numpy().min() < 0
        return [
            name
            for name in metrics_for(self.scale)
            if name not in SIMILARITIES and not (negative and METRICS[name].scale == "ratio")
        ]

    def _methods(self) -> list[str]:
        methods = methods_for(self.metric)
        if len(self.x) > _MOST_FOR_PAM:
            methods = [name for name in methods if not METHODS[name].has_medoids]
            self.notes.append(f"Above {counted(_MOST_FOR_PAM, 'unit')}, call tutor.pam yourself.")
        return methods

    def _partitions(self) -> list[pd.Series]:
        if self.tree:
            return [self.tree.cut(k) for k in self.ks]
        if on_matrices := METHODS[self.method].on_matrices:
            codes = list(on_matrices(self.d.fresh_matrix()[None], self.metric, self.ks)[0])
        else:
            # Each k has the seed that the script's call has.
            fit = partial(
                cluster_tables, self.values[None], self.method, self.metric, starts=self._starts
            )
            codes = [fit([k], checks.as_generator(0))[0, 0] for k in self.ks]
        return [labelled(each, self.x.index) for each in codes]

    @cached_property
    def indices(self) -> dict[str, Floats]:
        """The values of two indices that suit the scale, for each k."""
        codes = np.array([labels.to_numpy() - 1 for labels in self.partitions.values()])
        names = [
            "silhouette",
            "calinski_harabasz" if METRICS[self.metric].has_means else "hubert_levine",
        ]
        return {name: score(name, self.values, self.d.matrix, codes, self.ks) for name in names}

    def script(self, k: int) -> list[str]:
        """The lines that lead from `table` to `labels` and draw them."""
        z = "z" if "normalization" in self.chosen else "x"
        lines = [*self._script, f'd = tutor.distances({z}, "{self.metric}")']
        if self.tree:
            lines += [f'tree = tutor.agglomerate(d, "{self.method}")', f"labels = tree.cut({k})"]
            lines.append(f"tutor.plot.dendrogram(tree, {k})")
        else:
            labels = METHODS[self.method].script.format(k=k, starts=self._starts)
            lines += [f"labels = {labels}", "tutor.plot.silhouette(d, labels)"]
        if METRICS[self.metric].has_means:
            lines += ["tutor.plot.scatter(z, labels)", "tutor.plot.profiles(z, labels)"]
        return lines
