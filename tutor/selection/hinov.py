"""HINoV (Carmone, Kara and Maxwell 1999): which variables carry clusters, and which are noise."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.notation import joined
from tutor._common.printout import Block, Grid, Printable, Sentence
from tutor._common.progress import progress
from tutor._common.ties import first_smallest
from tutor._common.types import Ints, TableLike
from tutor.cluster.agreement import agreement_of_codes
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.registry import as_procedure, cluster_tables, methods_for
from tutor.metrics.distances import as_values


@dataclass(frozen=True, repr=False, eq=False)
class VariableScores(Printable):
    """The result of `hinov`. `agreement` is the adjusted Rand between every two variables.

    >>> hinov({"a": [0, 1, 8, 9], "b": [1, 0, 9, 8], "noise": [0, 9, 1, 8]}, 2).informative
    ['a', 'b']
    """

    agreement: pd.DataFrame

    @property
    def scores(self) -> pd.Series:
        """Each variable's total agreement with the others, highest first."""
        totals = (self.agreement.sum(axis=1) - 1).rename("score").rename_axis("variable")
        return totals.sort_values(ascending=False, kind="stable")

    @property
    def informative(self) -> list[object]:
        """The variables before the largest drop in the scores; all, if the scores are equal."""
        drops = np.diff(self.scores.to_numpy())
        kept = int(first_smallest(drops)) + 1 if drops.min() < -1e-10 else len(drops) + 1
        return self.scores.index[:kept].tolist()

    def to_frame(self) -> pd.DataFrame:
        """The scores as a one-column table."""
        return self.scores.to_frame()

    def blocks(self) -> list[Block]:
        kept = joined(map(str, self.informative), ", ", most=12)
        return [
            Sentence("HINoV: a variable with a low score agrees with no other.", strong=True),
            Grid.of(self.to_frame().round(10), marked_rows=range(len(self.informative))),
            Sentence(f"Before the largest drop: {kept}."),
        ]


def _alone(
    column: pd.DataFrame, k: int, method: str, metric: str, rng: np.random.Generator
) -> Ints:
    if isinstance(column.iat[0, 0], pd.Interval):
        method, metric = (method if method in methods_for("hausdorff") else "pam"), "hausdorff"
    x = as_values(column, metric)
    return np.asarray(
        cluster_tables(x[None], method, metric, [min(k, most_clusters(x))], rng)[0, 0]
    )


def hinov(
    table: TableLike,
    k: int,
    method: str = "kmeans",
    metric: str = "euclidean",
    *,
    categorical: bool = False,
    seed: int | None = 0,
) -> VariableScores:
    """Cluster each variable alone, and score it by how well it agrees with the other variables.

    A text or Categorical variable's categories are its clusters; `categorical=True` treats numbers
    so too. Interval-valued variables use the Hausdorff distance, with PAM if `method` needs means.

    >>> from tutor import datasets
    >>> hinov(datasets.penguins(), 3).scores.index[0]
    'flipper_length_mm'
    """
    frame, rng = checks.as_table(table).infer_objects(), checks.as_generator(seed)
    k = checks.as_k(checks.as_count(k, "k", least=2), len(frame))
    method, metric = as_procedure(method, metric)
    if frame.shape[1] < 2:
        raise InputError("HINoV compares variables with one another; give it at least two.")
    clusters = []
    for name in progress(frame.columns, "Clustering each variable"):
        column = frame[name]
        if column.nunique() == 1:
            raise InputError(
                f"The variable '{name}' is constant; "
                f"leave it out with table.drop(columns={name!r})."
            )
        measured = is_numeric_dtype(column) or isinstance(column.iloc[0], pd.Interval)
        own = categorical or not measured
        clusters.append(
            pd.factorize(column)[0] if own else _alone(frame[[name]], k, method, metric, rng)
        )
    agreement = np.eye(len(clusters))
    for i, j in combinations(range(len(clusters)), 2):
        agreement[i, j] = agreement[j, i] = agreement_of_codes(clusters[i], clusters[j])
    return VariableScores(pd.DataFrame(agreement, frame.columns, frame.columns))
