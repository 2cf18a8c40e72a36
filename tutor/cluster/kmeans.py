"""k-means, which Košmelj and Breskvar Žaucer call the leaders method."""

from functools import partial

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import MAX_STARTS, InputError
from tutor._common.ties import first_smallest
from tutor._common.types import Floats, TableLike
from tutor.cluster.kernels import runs as lloyd
from tutor.cluster.labels import cluster_means
from tutor.cluster.results.leader_steps import Assign, LeaderStep, Move, Start
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.steps import Steps
from tutor.cluster.starts import (
    RANDOM_STARTS,
    clustersim_rows,
    distinct_rows,
    given_centers,
    random_rows,
    spread_rows,
)


def affordable_starts(n: int, m: int, k: int) -> int:
    """As many starts as take a few tenths of a second, between 10 and 1,000."""
    return int(np.clip(5_000_000 // (n * m * k), 10, 1000))


def _replay(table: pd.DataFrame, centers: Floats) -> Steps[LeaderStep]:
    """Run one start again, and this time keep what happens."""
    before = np.full(len(table), -1)
    steps: list[LeaderStep] = [Start(table, centers, before, before)]
    x = table.to_numpy()
    origin = np.median(x, axis=0)
    for turn in lloyd.rounds((x - origin)[None], (centers - origin)[None], np.zeros(1, np.intp)):
        codes = turn.codes[0].astype(np.intp)
        steps.append(
            Assign(table, centers, codes, before, np.flatnonzero(turn.nearest[0] != codes))
        )
        # Measured from one of its own units, a lone unit's leader lands exactly on it.
        anchors = x[np.unique(codes, return_index=True)[1]]
        centers, before = anchors + cluster_means(x - anchors[codes], codes), codes
        if not turn.settled[0]:
            steps.append(Move(table, centers, codes, codes))
    return Steps.of(steps)


def kmeans(
    table: TableLike,
    k: int,
    *,
    seed: int | None = 0,
    starts: int | None = None,
    start: str | TableLike = "random",
) -> Partition:
    """Split the units into k clusters around leaders, keeping the best of many starts.

    Each run assigns every unit to its nearest leader and moves every leader to the mean of its
    units, until no unit changes cluster.

    Parameters
    ----------
    table
        Units in rows, numeric variables in columns; usually normalised.
    k
        The number of clusters.
    seed
        The same seed gives the same result. None draws new starts each time.
    starts
        How many random starts to run. By default 1,000 on a small table and fewer on a large one.
    start
        "random" (k different units), "k-means++", or a single start: "clustersim" (see
        `initial_centers`), k unit names, a table of k centres, or a label for every unit.

    Examples
    --------
    >>> from tutor import datasets, normalize
    >>> round(kmeans(normalize(datasets.stations()), 5).vko, 5)
    11.15688
    """
    numbers = checks.as_numbers(table)
    x, rng = numbers.to_numpy(), checks.as_generator(seed)
    distinct = distinct_rows(x)
    k = checks.as_k(k, len(distinct), "distinct units")
    count = (
        affordable_starts(*x.shape, k)
        if starts is None
        else checks.as_count(starts, "starts", most=MAX_STARTS)
    )
    kinds = [*RANDOM_STARTS, "clustersim"]
    kind = checks.as_choice(start, kinds, "start") if isinstance(start, str) else "given"
    if kind not in RANDOM_STARTS and starts not in (None, 1):
        raise InputError(f"This start gives the same run each time; leave out starts={starts}.")
    if kind == "random":
        centers = x[random_rows(distinct, k, count, rng)]
    elif kind == "k-means++":
        centers = x[spread_rows(x, k, count, rng)]
    elif kind == "clustersim":
        centers = x[clustersim_rows(x, k)][None]
    else:
        centers = given_centers(numbers, k, start)[None]

    (codes,), (vkos,) = lloyd.converge(x[None], centers[None])
    best = first_smallest(vkos)
    replay = partial(_replay, numbers, centers[best].copy())
    return Partition("k-means", numbers, codes[best].astype(np.intp), replay, vkos)
