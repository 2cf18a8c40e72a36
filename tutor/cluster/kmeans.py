"""k-means, as in lesson 04. Košmelj and Breskvar Žaucer call it the leaders method."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import MAX_STARTS, InputError
from tutor._common.progress import in_threads, slices
from tutor._common.ties import first_smallest, tie_bound
from tutor._common.types import Floats, Ints, TableLike
from tutor.cluster import starts as starting
from tutor.cluster.kernels.rows import most_clusters
from tutor.cluster.kernels.runs import Runs
from tutor.cluster.labels import cluster_means, squared_deviations
from tutor.cluster.results.leader_steps import Assign, LeaderStep, Move, Start
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.steps import Steps

MOST_ROUNDS = 10_000  # Every round lowers VKO, so only rounding errors could use these up.


def run_kmeans(runs: Runs, leaders: Floats) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Assign the units and move the leaders, until no unit changes cluster.

    `runs` holds one run, or a thousand from different starts; each line acts on all of them.
    """
    for _ in range(MOST_ROUNDS):
        # Assign: every unit joins its nearest leader.
        nearest = runs.nearest(leaders)
        changed = runs.assign(nearest)
        # Report this step, and carry on. The two differ only if an empty cluster was refilled.
        yield nearest, runs.clusters

        # A run stops when no unit has changed cluster; ~ means "not".
        runs.stop(where=~changed)
        if not changed.any():  # All runs have stopped.
            return

        # Move: every leader goes to the mean of its units.
        leaders = runs.means()
    runs.stop(where=np.full(len(leaders), True))  # The rounds are used up, so all runs stop.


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
    k = checks.as_k(k, most_clusters(x), "distinct units")
    count = starting.affordable_starts(*x.shape, k) if starts is None else starts
    count = checks.as_count(count, "starts", most=MAX_STARTS)
    if isinstance(start, str):
        start = checks.as_choice(start, [*starting.RANDOM_STARTS, "clustersim"], "start")
    lots: Iterable[Floats]
    if isinstance(start, str) and start in starting.RANDOM_STARTS:
        lots = starting.drawn_starts(x[None], k, count, rng, starting.RANDOM_STARTS[start])
    elif starts in (None, 1):
        leaders = (
            x[starting.clustersim_rows(x, k)]
            if isinstance(start, str)
            else starting.given_centers(numbers, k, start)
        )
        lots = [leaders[None, None]]
    else:
        raise InputError(f"This start gives the same run each time; leave out starts={starts}.")
    (codes,), (leaders,), (vkos,) = best_of_starts(x[None], lots)
    return Partition("k-means", numbers, codes, partial(_steps, numbers, leaders), vkos)


def best_of_starts(tables: Floats, lots: Iterable[Floats]) -> tuple[Ints, Floats, Floats]:
    """For each table: the best run's clusters, the leaders that it began with, and every VKO.

    Each lot of starts is shaped tables × starts × k × variables. Only the best so far is kept.
    """
    origin, each = np.median(tables, axis=1, keepdims=True), np.arange(len(tables))
    centred, vkos = tables - origin, []
    best: list[np.ndarray] = []
    for starts in lots:
        codes, vko = _run_all(centred, starts - origin[:, None])
        vkos.append(vko)
        winner = each, first_smallest(vko)
        found: list[np.ndarray] = [vko[winner], codes[winner].astype(np.intp), starts[winner]]
        best = best or found
        better = tie_bound(found[0]) < best[0]
        for kept, new in zip(best, found, strict=True):
            kept[better] = new[better]
    return best[1], best[2], np.hstack(vkos)


def _run_all(tables: Floats, starts: Floats) -> tuple[np.ndarray, Floats]:
    """Every run's clusters and VKO, in batches that fit the processor's cache."""
    (count, each, k, m), n = starts.shape, tables.shape[1]
    leaders, table_of_run = starts.reshape(-1, k, m), np.arange(count).repeat(each)

    def run(batch: slice) -> tuple[np.ndarray, Floats]:
        own = table_of_run[batch]
        runs = Runs(tables[own[0] : own[-1] + 1], own - own[0], k)
        deque(run_kmeans(runs, leaders[batch]), maxlen=0)
        return runs.final_clusters, runs.final_between

    batches = in_threads(run, slices(len(leaders), 2**20 // (n * max(k, m))), "Running k-means")
    codes, between = map(np.concatenate, zip(*batches, strict=True))
    totals = np.einsum("tnm,tnm->t", tables, tables)[table_of_run]
    vko = totals - between
    # A small difference of large sums has lost digits, so it is taken from the definition.
    for i in np.flatnonzero(vko < 1e-3 * totals):
        vko[i] = squared_deviations(tables[table_of_run[i]], codes[i]).sum()
    return codes.reshape(count, each, n), vko.reshape(count, each)


def _steps(table: pd.DataFrame, leaders: Floats) -> Steps[LeaderStep]:
    """Run one start again, and this time write down what happens."""
    x, k, before = table.to_numpy(), len(leaders), np.full(len(table), -1)
    steps: list[LeaderStep] = [Start(table, leaders, before, before)]
    origin = np.median(x, axis=0)
    run = Runs((x - origin)[None], np.zeros(1, np.intp), k)
    for (nearest,), (clusters,) in run_kmeans(run, (leaders - origin)[None]):
        codes = clusters.astype(np.intp)
        steps.append(Assign(table, leaders, codes, before, np.flatnonzero(nearest != codes)))
        if (codes != before).any():
            leaders, before = cluster_means(x, codes), codes
            steps.append(Move(table, leaders, codes, codes))
    return Steps.of(steps)
