"""Before a step with leaders: assign units, place the leaders, or pick the unit to relocate."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from tutor._common.notation import equation, joined, number, operand, square_of_difference
from tutor._common.outcomes import Field, Outcome
from tutor._common.printout import Block, Grid, Sentence
from tutor._common.types import Floats
from tutor._graphics.palette import GREY, numbered
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.curves import highlight
from tutor._graphics.scenes.units import Scatter, center_marks
from tutor.cluster.results.leader_steps import Assign, LeaderStep, written_share
from tutor.widgets.tasks.task import MOST_BY_HAND, RIGHT, Blank, Option, Task, by_hand, verdict

_FEW, _MOST_OFFERED = 3, 5
# How near a click must come to a mean, as a share of the picture's longer axis.
_NEAR = 0.05


def _scene(
    view: Scatter, state: LeaderStep, rows: ArrayLike = (), title: str = "Units and leaders"
) -> Scene:
    """The units in question and the leaders, without the regions that would tell the answer."""
    clusters, named = np.arange(len(state.positions)), np.array(rows, dtype=np.intp)
    colors = np.where(state.codes < 0, GREY, state.codes)
    leaders = center_marks(view.plane.project(state.positions), clusters)
    return view.scene(
        colors, numbered(clusters), [highlight(view.xy[named])], [leaders], title, named
    )


def _coordinates(step: LeaderStep, names: list[str], positions: Floats) -> Grid:
    cells = [list(map(number, row)) for row in positions]
    return Grid(names, list(map(str, step.table.columns)), cells)


def _squared_distance(x: Floats, leader: Floats) -> str:
    def write(digits: int) -> str:
        return joined(map(square_of_difference, x, leader, [digits] * len(x)), most=4)

    return equation(write, lambda both: ((both[0] - both[1]) ** 2).sum(), [x, leader], 3)


def assign_tasks(before: LeaderStep, step: Assign, view: Scatter) -> Iterator[Task]:
    """The nearest leader of every unit or, in a larger table, of a few near the borders."""
    x, rows = step.table.to_numpy(), np.setdiff1d(np.arange(len(step.codes)), step.refilled)
    if len(step.positions) == 1:
        return
    if len(x) > MOST_BY_HAND:
        nearest, second = np.sort(step.squares_to_leaders(rows))[:, :2].T
        # Those that change cluster come first, and of them the ones that do so most clearly.
        closeness = nearest / np.where(second > 0, second, 1)
        rows = rows[np.argsort(np.where(np.isin(rows, step.moved), closeness - 2, -closeness))]
        rows = np.sort(rows[:_FEW])
    centers, codes = view.plane.project(step.positions), before.codes.copy()
    for row, squares in zip(rows, step.squares_to_leaders(rows), strict=True):
        unit, options = view.units[row], []
        offered = np.sort(np.argsort(squares, kind="stable")[:_MOST_OFFERED])
        names = [f"leader {leader + 1}" for leader in offered]
        for leader, name in zip(offered, names, strict=True):
            far = _squared_distance(x[row], step.positions[leader])
            why_not = f"From {unit} to {name}, the squared distance is {far}. Another is nearer."
            joins, praise = leader == step.codes[row], f"Right: {unit} joins {name}."
            answer = verdict(squares[leader], squares.min(), joins, why_not, praise)
            options.append(
                Option(name, *answer, [name], np.array([[view.xy[row], centers[leader]]]))
            )
        if x.shape[1] <= 2:
            grid = _coordinates(step, [unit, *names], np.vstack([x[row], step.positions[offered]]))
            blocks: list[Block] = [Sentence("The unit and the leaders"), grid]
        else:
            grid = Grid(names, [unit], [[number(square)] for square in squares[offered]])
            blocks = [Sentence(f"Squared distances, over all {x.shape[1]} variables"), grid]
        scene = _scene(view, replace(before, codes=codes), [row])
        spots = dict(zip(names, centers[offered, None], strict=True))
        yield Task(f"Which leader does {unit} join?", scene, blocks, options, spots)
        codes[row] = step.codes[row]


def move_tasks(before: LeaderStep, step: LeaderStep, view: Scatter) -> Iterator[Task]:
    """The leaders' new places: computed in a small table, and else pointed at."""
    n, m = step.table.shape
    if n <= MOST_BY_HAND and m <= 2:
        yield _compute_means(before, step, _scene(view, before))
        return
    old, new = (view.plane.project(each.positions) for each in (before, step))
    slack = _NEAR * np.array([axis.high - axis.low for axis in (view.x, view.y)])
    if view.aspect:
        slack[:] = slack.max()
    ways = [("The mean lies further right.", "The mean lies further left.")]
    if not view.y.hidden:
        ways.append(("The mean lies higher.", "The mean lies lower."))
    axes = list(view.plane.labels[: len(ways)])
    for leader in np.sort(np.argsort(-np.hypot(*(new - old).T), kind="stable")[:_FEW]):
        blanks = []
        for axis, (too_low, too_high) in enumerate(ways):
            mean, near = new[leader, axis], slack[axis]
            outcomes = [
                Outcome([(mean - near, mean + near)], True, RIGHT),
                Outcome([(-np.finfo(float).max, mean)], message=too_low),
            ]
            field = Field("number", outcomes=outcomes, fallback=too_high)
            blanks.append(Blank(axes[axis], field, (axis, 1)))
        cells = [[number(value, 2), ""] for value in old[leader, : len(ways)]]
        blocks: list[Block] = [
            Sentence(f"Leader {leader + 1} moves to the mean of its units"),
            Grid(axes, ["now", "next"], cells),
        ]
        prompt = f"Where does leader {leader + 1} go? Click the place in the picture, or type it."
        own = replace(before, codes=np.where(before.codes == leader, leader, -1))
        yield Task(prompt, _scene(view, own), blocks, blanks=blanks, are_coordinates=True)


def _compute_means(before: LeaderStep, step: LeaderStep, scene: Scene) -> Task:
    x, blanks = step.table.to_numpy(), []
    leaders = [f"leader {leader + 1}" for leader in range(len(step.positions))]
    for leader, j in product(range(len(leaders)), range(x.shape[1])):
        values, label = x[step.codes == leader, j], f"{leaders[leader]}, {step.table.columns[j]}"
        advice = f"For {label}, the mean is ({joined(values, write=operand)})/{len(values)}."
        slips = [
            (values.sum(), "That is the sum."),
            (before.positions[leader, j], "That is where the leader was."),
        ]
        field = by_hand(step.positions[leader, j], np.ptp(x), advice, slips)
        blanks.append(Blank(label, field, (leader, j)))
    units = [
        f"{unit} (leader {c + 1})" for unit, c in zip(step.table.index, step.codes, strict=True)
    ]
    blocks: list[Block] = [
        Sentence("The units, and the leaders that they joined"),
        _coordinates(step, units, x),
        replace(_coordinates(step, leaders, x[:0]), cells=[[""] * x.shape[1]] * len(leaders)),
    ]
    return Task(
        "Each leader moves to the mean of its units. Where to?", scene, blocks, blanks=blanks
    )


def relocation_task(before: LeaderStep, step: LeaderStep, view: Scatter) -> Task:
    """The move that lowers VKO most, among those of the units that come nearest to it."""
    units, own, sizes = np.arange(len(before.codes)), before.codes, np.bincount(before.codes)
    squares, centers = before.squares_to_leaders(units), view.plane.project(before.positions)
    saving = (sizes / np.maximum(sizes - 1, 1))[own] * squares[units, own]
    change = sizes / (sizes + 1) * squares - saving[:, None]
    change[units, own] = np.inf
    best = int(step.moved[0]), int(step.codes[step.moved[0]])
    ranked = [row for row in np.argsort(change.min(axis=1)).tolist() if sizes[own[row]] > 1]
    rows = np.sort(list(dict.fromkeys([best[0], *ranked]))[: _MOST_OFFERED - 1])
    columns = np.unique([best[1], *own[rows], *change[rows].argmin(axis=1)])
    options = []
    for i, j in np.argwhere(np.isfinite(change[np.ix_(rows, columns)])).tolist():
        row, cluster = rows[i], columns[j]
        label = f"{view.units[row]} to cluster {cluster + 1}"
        saves = written_share(sizes[own[row]], -1, squares[row, own[row]])
        costs = written_share(sizes[cluster], 1, squares[row, cluster])
        falls = change[row, cluster] < 0
        why = "VKO falls, but a better move exists." if falls else "VKO would not fall."
        why_not = f"Moving {label} saves {saves} and costs {costs}. {why}"
        answer = verdict(change[row, cluster], change[best], (row, cluster) == best, why_not)
        line, picks = np.array([[view.xy[row], centers[cluster]]]), [f"unit {row}", str(cluster)]
        options.append(Option(label, *answer, picks, line, (i + 1, j)))
    grid = Grid(
        ["size, n", *(view.units[row] for row in rows)],
        [str(cluster + 1) for cluster in columns],
        [list(map(number, line)) for line in [sizes[columns], *squares[np.ix_(rows, columns)]]],
        marked=list(enumerate(np.searchsorted(columns, own[rows]).tolist(), 1)),
        corner="cluster",
    )
    blocks: list[Block] = [
        Sentence("Squared distances to the cluster means"),
        Sentence("Leaving saves n/(n−1) × the marked one. Joining costs n/(n+1) × another."),
        grid,
    ]
    spots = {f"unit {row}": view.xy[[row]] for row in rows}
    spots |= {str(cluster): centers[[cluster]] for cluster in columns}
    prompt = "Which move lowers VKO most? Pick its entry, or a unit and a mean in the picture."
    return Task(
        prompt, _scene(view, before, rows, "Units and cluster means"), blocks, options, spots
    )
