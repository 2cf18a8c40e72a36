"""Before a step of PAM: pick the medoid to add, or the swap."""

from collections.abc import Callable

import numpy as np

from tutor._common.notation import added, number
from tutor._common.printout import Block, Grid, Sentence
from tutor._common.types import Ints
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.units import Scatter, spokes
from tutor.cluster.kernels.medoid_costs import build_costs, nearest_medoid, swap_costs
from tutor.cluster.results.medoids import MedoidStep
from tutor.widgets.tasks.task import MOST_BY_HAND, RIGHT, Option, Task, verdict

_MOST_OFFERED = 6


def _candidates(step: MedoidStep) -> list[list[int]]:
    """The medoids after each move on offer: any in a small table, or else a few, the best too."""
    d, before = step.distances.matrix, step.rows_before
    building = step.action == "Build"
    costs = build_costs(d, before)[:, None] if building else swap_costs(d, before)
    ranked = np.argsort(costs, axis=None, kind="stable")[: np.isfinite(costs).sum()]
    if len(d) > MOST_BY_HAND:
        # The runners-up are too alike to tell apart by eye.
        ranked = ranked[np.unique(np.linspace(0, len(ranked) // 2, _MOST_OFFERED).astype(int))]
    moves = [divmod(int(move), costs.shape[1]) for move in ranked]
    found = [
        [*before, row] if building else [*before[:j], row, *before[j + 1 :]] for row, j in moves
    ]
    if step.action != "Stop" and step.rows not in found:
        found.append(step.rows)
    return sorted(found, key=lambda rows: (set(rows) - set(before)).pop())


def medoid_task(step: MedoidStep, view: Scatter, draw: Callable[[Ints], Scene]) -> Task:
    """The move that gives the lowest cost. `draw` shows the state before it, with rows named."""
    d, before, names = step.distances.matrix, step.rows_before, view.units
    options, named, stops = [], set(before), step.action == "Stop"
    for rows in _candidates(step):
        (new,), ousted = set(rows) - set(before), sorted(set(before) - set(rows))
        label = f"{names[new]} for {names[ousted[0]]}" if ousted else names[new]
        nearest = d[rows].min(axis=0)
        # When PAM stops, even a swap that costs as little as before is wrong.
        lowest, why = (-1, "That is no gain.") if stops else (step.cost, "A lower cost exists.")
        why_not = f"With {label}, the cost would be {added(nearest)}. {why}"
        answer = verdict(nearest.sum(), lowest, rows == step.rows, why_not)
        codes = nearest_medoid(d, rows)
        sketch = spokes(view.xy, view.xy[rows][codes], codes).xy
        options.append(Option(label, *answer, list(map(str, [new, *ousted])), sketch))
        named.add(new)
    blocks: list[Block] = [Sentence("The cost adds up each unit's distance to its nearest medoid")]
    if len(d) <= MOST_BY_HAND:
        decimals = max(2, 2 - int(np.floor(np.log10(d.max() or 1))))
        cells = [list(map(number, row)) for row in d.round(decimals)]
        blocks.append(Grid(names, names, cells, marked_rows=before))
    prompt = f"BUILD: which unit becomes medoid {len(step.rows)}? Pick it here or in the picture."
    if step.action != "Build":
        cost = number(d[before].min(axis=0).sum())
        prompt = f"SWAP: the cost is {cost}. Which unit should replace which medoid, if any?"
        advice = RIGHT if stops else f"There is a swap that brings the cost below {cost}."
        options.append(Option("No swap helps", stops, advice))
    spots = {pick: view.xy[[int(pick)]] for option in options for pick in option.picks}
    return Task(prompt, draw(np.array(sorted(named))), blocks, options, spots)
