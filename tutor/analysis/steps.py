"""One way through the five steps of a cluster analysis: the choices, the result and its script.

Each step writes its lines of the script where it does the same work.
"""

from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import cached_property
from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from tutor._common import checks
from tutor._common.checks import is_measured
from tutor._common.errors import InputError, listing
from tutor._common.types import Floats
from tutor.analysis.columns import USABLE, Role, is_skewed, refuse_unusable, usual_variables
from tutor.analysis.source import Source
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.labels import labelled
from tutor.cluster.linkages import LINKAGES
from tutor.cluster.registry import METHODS, cluster_units, methods_for
from tutor.cluster.starts import affordable_starts
from tutor.metrics.binary import SIMILARITIES
from tutor.metrics.catalogue import METRICS, metrics_for
from tutor.metrics.distances import distances
from tutor.metrics.gower import strangers
from tutor.metrics.normalization import NORMALIZATIONS, normalize
from tutor.metrics.scales import possible_scales
from tutor.selection.choice_of_k import chosen_k
from tutor.selection.scoring import score

LEAVE_OUT, FILL, KEEP = "leave out the unit", "fill with the median", "keep the unit"
# What a beginner should meet first, with the usual choice at the front.
COMMON = {
    "normalization": ["n1", "n4", "n2", "n0"],
    "distance": ["euclidean", "manhattan", "jaccard", "sokal_michener"],
    "method": ["ward", "kmeans", "average", "pam", "complete", "single"],
}
_MOST_CLUSTERS = 9
# PAM runs once for every k, which takes too long on a larger table.
MOST_FOR_PAM = 2000


def named(names: object, among: pd.Index, what: str) -> list[Any]:
    """The table's own names for those that were typed."""
    places = {checks.position_of(name, among, what): None for name in checks.as_list(names)}
    return among[list(places)].tolist()


def _metrics_on(scale: str, wished: object) -> list[str]:
    """R's codes for binary distances, which a search reports, are offered only on request."""
    if scale == "mixed":
        return ["gower"]
    metrics = [name for name in metrics_for(scale) if name not in SIMILARITIES or name == wished]
    return [*metrics, "correlation"] if scale in ("interval", "ratio") else metrics


class FiveSteps:
    """Each step takes the `wished` choice if that suits the steps before, or else a usual one."""

    def __init__(self, source: Source, wished: Mapping[str, Any]) -> None:
        self.source, self._wished = source, wished
        self.options: dict[str, list[Any]] = {}
        self.chosen: dict[str, Any] = {}
        self._script: list[str] = []
        self.given = self._selected()
        self.gaps = int(self.given.isna().to_numpy().sum())
        self.x = self._without_gaps(self.given) if self.gaps else self.given
        self.scale: str = self._choose("scale", self._scales())
        self.z = self._normalized()
        self.metric: str = self._choose("distance", self._metrics())
        self.d = distances(self.z, self.metric)
        self._script.append(f'd = tutor.distances({self.z_name}, "{self.metric}")')
        usual = ["pam"] if self.scale == "mixed" else []
        self.method: str = self._choose("method", self._methods(), *usual)
        self.tree = agglomerate(self.d, self.method) if self.method in LINKAGES else None
        self.ks = self._ks()
        self.starts = affordable_starts(len(self.x), self.x.shape[1], self.ks[-1], shared_by=5)
        self.partitions = dict(zip(self.ks, self._partitions(), strict=True))
        self.k: int = wished.get("k") or self.favoured["silhouette"]

    def _choose(self, step: str, suitable: list[Any], *usual: object) -> Any:
        common = [option for option in COMMON.get(step, []) if option in suitable]
        self.options[step] = options = list(dict.fromkeys(common + suitable))
        liked = (self._wished.get(step), *usual, options[0])
        self.chosen[step] = next(option for option in liked if option in options)
        return self.chosen[step]

    def _selected(self) -> pd.DataFrame:
        table = self.source.table
        wished = self._wished.get("variables", usual_variables(self.source.roles))
        if not (variables := named(wished, table.columns, "variable")):
            raise InputError("No variable is chosen. Choose at least one in step 1.")
        self._script += self.source.selecting(variables)
        self.excluded = named(self._wished.get("without", []), table.index, "unit")
        if self.excluded:
            self._script.append(f"x = x[~x.index.map(str).isin({list(map(str, self.excluded))})]")
        x = table[variables].drop(index=self.excluded)
        for name in variables:
            refuse_unusable(x[name])
        return x

    def _without_gaps(self, x: pd.DataFrame) -> pd.DataFrame:
        known = x.notna()
        possible = {
            LEAVE_OUT: known.all(axis=1).sum() >= 3,
            FILL: all(map(is_numeric_dtype, x.dtypes)),
            KEEP: not strangers(known[known.any(axis=1)].to_numpy()),
        }
        if not (cures := [cure for cure in possible if possible[cure]]):
            worst = known.sum().idxmin()
            raise InputError(f"Too few units are complete. Leave out '{worst}', which has gaps.")
        # Gower's distance needs no complete units, so where it is used anyway, nobody is lost.
        mixed = len({is_measured(column) for _, column in x.items()}) > 1
        by_gower = self._wished.get("distance", "gower" if mixed else None) == "gower"
        cure = self._choose("missing", cures, KEEP if by_gower else LEAVE_OUT)
        if cure == FILL:
            self._script += ["known = x.astype(float)", "x = known.fillna(known.median())"]
            return x.astype(float).fillna(x.astype(float).median())
        self._script.append('x = x.dropna(how="all")' if cure == KEEP else "x = x.dropna()")
        return x.dropna(how="all") if cure == KEEP else x.dropna()

    def _scales(self) -> list[str]:
        measured = [name for name, column in self.x.items() if is_measured(column)]
        if measured:
            checks.as_numbers(self.x[measured].fillna(0))  # Infinite values are no categories.
        if self.x.isna().any(axis=None):
            return ["mixed"]
        scales = possible_scales(self.x)
        if 0 < len(measured) < self.x.shape[1] and "binary" not in scales:
            scales = ["mixed", *(scale for scale in scales if scale != "nominal")]
        elif "interval-valued" not in scales:
            scales.append("mixed")
        wished = self._wished.get("distance")
        return sorted(scales, key=lambda scale: wished not in _metrics_on(scale, wished))

    def _normalized(self) -> pd.DataFrame:
        self.skewed: list[Any] = []
        self.logarithms: dict[Any, str] = {}
        self.z_name = "x"
        if self.scale not in ("interval", "ratio", "mixed"):
            return self.x
        self.skewed = [name for name in self.x.columns.tolist() if is_skewed(self.x[name])]
        logged = [name for name in self._wished.get("log", []) if name in self.x.columns]
        values, names = self._logged(logged), self.source.written(logged)
        if self.scale != "mixed":
            # Centring would leave negative values, which a distance for ratios refuses.
            uncentred = METRICS[self._wished.get("distance", "euclidean")].scale == "ratio"
            usual = "n0" if uncentred and self.scale == "ratio" else "n1"
            code = self._choose("normalization", self._normalizations(values), usual)
            arguments = f'x, "{code}", log={names}' if logged else f'x, "{code}"'
            self._script.append(f"z = tutor.normalize({arguments})")
            self.z_name = "z"
            return normalize(values, code)
        if logged:
            self.z_name = "z"
            self._script += [
                "z = x.copy()",
                f"for name in {names}:",
                '    z[name] = tutor.normalize(x[[name]].dropna(), "n0", log=True)[name]',
            ]
        return values

    def _logged(self, logged: list[Any]) -> pd.DataFrame:
        """One column at a time, since others may hold categories or gaps."""
        values = self.x.copy()
        for name in logged:
            with redirect_stdout(StringIO()):  # The notes say which logarithm it was.
                logs = normalize(self.x[[name]].dropna(), "n0", log=True)
            values[name] = logs[name]
            self.logarithms |= logs.attrs["logarithms"]
        return values

    def _normalizations(self, values: pd.DataFrame) -> list[str]:
        """Those that suit the scale, and would not divide by zero."""
        if constant := [name for name, column in values.items() if column.nunique() == 1]:
            raise InputError(
                f"All the units used have the same value in {listing(constant)}, "
                "which cannot tell them apart. Leave it out in step 1."
            )
        medians = values.median()
        is_zero = {"median": (medians == 0).any(), "MAD": ((values == medians).mean() > 0.5).any()}
        ratios = self.scale == "ratio" and (values >= 0).all(axis=None)
        return [
            code
            for code, rule in NORMALIZATIONS.items()
            if (ratios or not rule.needs_ratio_scale) and not is_zero.get(rule.scale)
        ]

    def _metrics(self) -> list[str]:
        metrics = _metrics_on(self.scale, self._wished.get("distance"))
        if self.scale == "ratio" and self.z.to_numpy().min() < 0:
            metrics = [name for name in metrics if METRICS[name].scale != "ratio"]
        # Over two variables, every correlation is 1 or −1.
        return [name for name in metrics if name != "correlation" or self.x.shape[1] > 2]

    def _methods(self) -> list[str]:
        methods = methods_for(self.metric)
        if len(self.x) > MOST_FOR_PAM:
            return [name for name in methods if not METHODS[name].has_medoids]
        return methods

    def _ks(self) -> list[int]:
        most = min(most_clusters(self.d.values), len(self.x) - 1)
        if most < 2:
            raise InputError(
                "To compare clusters takes at least three units, not all the same. "
                "Add units, or choose other variables in step 1."
            )
        k = checks.as_count(self._wished.get("k", 2), "k", least=2, most=most)
        return list(range(2, min(most, max(k, _MOST_CLUSTERS)) + 1))

    def _partitions(self) -> list[pd.Series]:
        if self.tree:
            return [self.tree.cut(k) for k in self.ks]
        # A method with random starts runs each k afresh, with the seed that the script's call has.
        runs = [self.ks] if METHODS[self.method].on_matrices else [[k] for k in self.ks]
        codes = np.concatenate(
            [
                cluster_units(self.d, self.method, ks, checks.as_generator(0), starts=self.starts)
                for ks in runs
            ]
        )
        return [labelled(each, self.x.index) for each in codes]

    @cached_property
    def indices(self) -> dict[str, Floats]:
        """The values of two indices that suit the scale, for each k."""
        codes = np.array([labels.to_numpy() - 1 for labels in self.partitions.values()])
        names = [
            "silhouette",
            "calinski_harabasz" if METRICS[self.metric].has_means else "hubert_levine",
        ]
        return {name: score(name, self.d.values, self.d.matrix, codes, self.ks) for name in names}

    @property
    def favoured(self) -> dict[str, int]:
        """The k that each of the indices chooses."""
        return {
            name: chosen_k(name, pd.Series(values, self.ks), self.ks, None) or self.ks[0]
            for name, values in self.indices.items()
        }

    @property
    def labels(self) -> pd.Series:
        """The cluster of each unit that was used."""
        return self.partitions[self.k].copy()

    @property
    def incomplete(self) -> list[Any]:
        """The units that were left out for their gaps."""
        return self.given.index.difference(self.x.index, sort=False).tolist()

    @property
    def unused(self) -> dict[Any, Role]:
        """The columns that took no part, and what they are."""
        return {name: role for name, role in self.source.roles.items() if name not in self.x}

    @property
    def kept_back(self) -> list[Any]:
        """The categories that took no part, and so can check the clusters."""
        return [name for name, role in self.unused.items() if role is Role.CATEGORIES]

    @property
    def set_aside(self) -> dict[str, list[Any]]:
        """The columns that were not fit to take part, by the reason."""
        reasons: dict[str, list[Any]] = {}
        for name, role in self.unused.items():
            if role not in USABLE:
                reasons.setdefault(role.value, []).append(name)
        return reasons

    def call(self, k: object, method: str | None = None) -> str:
        """The script's expression for the labels at k, by this method or another."""
        if method is None and self.tree:
            return f"tree.cut({k})"
        return METHODS[method or self.method].script.format(k=k, starts=self.starts)

    @property
    def code(self) -> str:
        """The script that gives these labels, and draws them."""
        lines = ["import tutor", "", *self._script]
        if self.tree:
            lines.append(f'tree = tutor.agglomerate(d, "{self.method}")')
        lines.append(f"labels = {self.call(self.k)}")
        picture = f"dendrogram(tree, {self.k})" if self.tree else "silhouette(d, labels)"
        lines.append(f"tutor.plot.{picture}")
        if METRICS[self.metric].has_means:
            lines += ["tutor.plot.scatter(z, labels)", "tutor.plot.profiles(z, labels)"]
        else:
            lines.append("tutor.plot.scatter(d, labels)")
        return "\n".join(lines)
