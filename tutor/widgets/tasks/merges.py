"""Before a merge: pick the pair, and then give the new row or, in Ward's method, the new VKO."""

from dataclasses import replace
from itertools import combinations, product
from string import ascii_lowercase

import numpy as np

from tutor._common.notation import equation, number
from tutor._common.printout import Block, Grid, Sentence
from tutor._common.types import Floats, Ints
from tutor._graphics.marks import segments
from tutor._graphics.scene import Scene
from tutor.cluster.linkages import LINKAGES
from tutor.cluster.results.merge import Merge
from tutor.metrics.distances import triangle
from tutor.widgets.tasks.task import Blank, Option, Task, by_hand, verdict

MOST_OFFERED = 5
_LONGEST_HEADING, _MOST_SPOTS = 9, 60


def lettered(grid: Grid) -> Grid:
    """A matrix whose long names are written once, beside the letters that head its columns."""
    if max(map(len, grid.rows)) <= _LONGEST_HEADING:
        return grid
    letters = [f"({letter})" for letter in ascii_lowercase[: len(grid.rows)]]
    rows = [f"{letter} {name}" for letter, name in zip(letters, grid.rows, strict=True)]
    return replace(grid, rows=rows, columns=letters)


def deciding_pair(merge: Merge, a: int, b: int) -> Ints:
    """The units, one from each of two clusters, whose distance is the entry in the matrix."""
    first, second = (np.flatnonzero(merge.codes == place) for place in (a, b))
    between = merge.tree.distances.matrix[np.ix_(first, second)]
    i, j = np.argwhere(between == merge.matrix[a, b])[0]
    return np.array([first[i], second[j]])


def _sketch(merge: Merge, xy: Floats, a: int, b: int) -> Floats:
    """What the linkage looks at: one pair of units, their spread, the centres, or every pair."""
    if merge.tree.rule.set_by_one_pair:
        return xy[deciding_pair(merge, a, b)][None]
    if merge.tree.rule.sums_vko:
        units = xy[np.isin(merge.codes, (a, b))]
        ends = _thinned(units)
        return segments(ends, np.broadcast_to(units.mean(axis=0), ends.shape))
    first, second = (xy[merge.codes == place] for place in (a, b))
    if merge.tree.rule.geometric:
        return np.array([[first.mean(axis=0), second.mean(axis=0)]])
    return np.array(list(product(_thinned(first, 5), _thinned(second, 5))))


def _thinned(xy: Floats, most: int = _MOST_SPOTS) -> Floats:
    return xy[:: -(-len(xy) // most)]


def _pick(merge: Merge, scene: Scene, xy: Floats, blocks: list[Block], prompt: str) -> Task:
    """The choice of a cell in the matrix that ends the blocks."""
    shown, options = merge.shown(MOST_OFFERED), []
    names, lowest = list(map(merge.name, shown)), merge.matrix[merge.places]
    for (i, a), (j, b) in combinations(enumerate(shown), 2):
        first, second = names[i], names[j]
        entry, sketch = merge.matrix[a, b], _sketch(merge, xy, a, b)
        if merge.tree.rule.sums_vko:
            rise = _increase(merge, a, b)
            why_not = f"{first} with {second} would raise VKO by {rise}. A cheaper merge exists."
        else:
            level = number(entry)
            why_not = f"{first} and {second} would merge at level {level}. A closer pair exists."
        answer = verdict(entry, lowest, (a, b) == merge.places, why_not, "Right: that pair merges.")
        options.append(Option(f"{first} and {second}", *answer, (str(a), str(b)), sketch, (i, j)))
    if len(shown) < len(merge.matrix):
        note = f"Choose among these {len(shown)} of the {len(merge.matrix)} clusters."
        blocks = [*blocks, Sentence(note)]
    spots = {str(place): _thinned(xy[merge.codes == place]) for place in shown}
    return Task(prompt, scene, blocks, options, spots)


def _increase(merge: Merge, a: int, b: int) -> str:
    """Ward's increase from the sizes of two clusters and the squared distance of their means."""
    p, q = np.bincount(merge.codes)[[a, b]]
    weight = p * q / (p + q)
    square = merge.matrix[a, b] / weight
    return equation(
        lambda digits: f"{p}·{q}/({p}+{q}) × {number(square, digits)}", lambda x: weight * x, square
    )


def linkage_tasks(merge: Merge, scene: Scene, xy: Floats) -> list[Task]:
    """The closest pair, and the distances from the cluster that it makes."""
    matrix, (a, b) = lettered(merge.grid_before(MOST_OFFERED)), merge.places
    heading, _ = merge.tree.headings
    prompt = (
        "Which two clusters merge next? Pick their entry in the matrix, or both in the picture."
    )
    pick = _pick(merge, scene, xy, [Sentence(heading), replace(matrix, marked=())], prompt)
    others = [place for place in merge.shown(MOST_OFFERED) if place not in merge.places]
    if not others:
        return [pick]
    blanks, new, rule, sizes = [], merge.name(a, b), merge.tree.rule, np.bincount(merge.codes)
    for row, c in enumerate(others):
        label, entries = f"d({new},{merge.name(c)})", merge.matrix[[a, b, a], [c, c, b]]
        slips = [
            (float(other.update(*entries, *sizes[[a, b, c]])), f"{other.title} would give that.")
            for other in (LINKAGES[name] for name in ("single", "complete", "mcquitty"))
        ]
        advice = f"{rule.title} gives {label} = {merge.formula(c)}."
        field = by_hand(merge.new_row[c], entries.max(), advice, slips)
        blanks.append(Blank(label, field, (row, 0)))
    row_grid = Grid(list(map(merge.name, others)), ["new entry"], [[""]] * len(others), corner="to")
    prompt = f"{rule.title}: fill in the row of the new cluster, {new}."
    return [pick, Task(prompt, scene, [Sentence(heading), matrix, row_grid], blanks=blanks)]


def ward_tasks(merge: Merge, scene: Scene, xy: Floats) -> list[Task]:
    """The cheapest merge, and the VKO after it."""
    shown, (a, b) = merge.shown(MOST_OFFERED), merge.places
    sizes = np.bincount(merge.codes)[shown]
    squares = merge.matrix[np.ix_(shown, shown)] * (1 / sizes + 1 / sizes[:, None])
    np.fill_diagonal(squares, 0)
    cell, before = (shown.index(a), shown.index(b)), merge.level - merge.increase
    matrix = lettered(triangle(list(map(merge.name, shown)), squares))
    given: list[Block] = [
        Sentence("Squared distances between the cluster means"),
        Sentence("Merging p units with q raises VKO by p·q/(p+q) × this distance."),
    ]
    prompt = "Which merge raises VKO least? Pick its entry, or both clusters in the picture."
    pick = _pick(merge, scene, xy, [*given, matrix], prompt)
    p, q = sizes[list(cell)]
    advice = f"The new VKO is {number(before)} + {p}·{q}/({p}+{q}) × {number(squares[cell])}."
    slips = [
        (merge.increase, "That is the increase alone."),
        (before + squares[cell], "That adds the whole squared distance."),
    ]
    field = by_hand(merge.level, max(merge.level, squares[cell]), advice, slips)
    vkos = Grid(["before", "after"], ["VKO"], [[number(before)], [""]])
    prompt = f"What is the VKO once {merge.name(a)} and {merge.name(b)} have merged?"
    blocks = [*given, replace(matrix, marked=[cell]), vkos]
    return [pick, Task(prompt, scene, blocks, blanks=[Blank("The new VKO", field, (1, 0))])]
