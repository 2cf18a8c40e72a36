"""Short functions for homework, each a step beyond one that a lesson writes out."""

from functools import partial

import numpy as np

from tutor.cluster.labels import squared_deviations
from tutor.exercises.answers import Answer, Mistake, Number, Numbers
from tutor.exercises.draw import Draw
from tutor.exercises.question import Function, Question, function_question
from tutor.exercises.questions.distance import SIGNS_KEPT, between, two_rows
from tutor.exercises.questions.linkage import new_row
from tutor.exercises.questions.mistakes import of_a_mean
from tutor.exercises.questions.scales import ABSENCES_COUNTED, SIMILARITY
from tutor.exercises.questions.ward import TOTAL

Rows = list[list[int]]


def _rows(draw: Draw, count: int) -> Rows:
    return [draw.integers(2, 1, 9) for _ in range(count)]


def manhattan(draw: Draw) -> Question:
    def expected(a: list[int], b: list[int]) -> Answer:
        late = Mistake("signs dropped too late", "Drop each sign before you add.")
        net = sum(a) - sum(b)
        return Number(between([a, b], "manhattan"), {SIGNS_KEPT: net, late: abs(net)})

    head = "def manhattan(a, b):\n    return "
    return function_question(
        "Write a distance",
        "Complete the function so that it returns the Manhattan distance between two units. "
        "`a` and `b` are NumPy arrays of the same length. `abs(x)` drops the signs in `x`.",
        Function(f"{head}...", [two_rows(draw, width) for width in (2, 3, 4)]),
        expected,
        solution=f"{head}abs(a - b).sum()",
    )


def single_update(draw: Draw) -> Question:
    head = "def single_update(row_a, row_b):\n    return "
    return function_question(
        "Write an update",
        "Clusters a and b merge. The NumPy arrays `row_a` and `row_b` hold their distances to "
        "the other clusters. Return the new cluster's row for single linkage.",
        Function(f"{head}...", [two_rows(draw, width) for width in (3, 4)]),
        partial(new_row, "single"),
        solution=f"{head}np.minimum(row_a, row_b)",
    )


def merge_cost(draw: Draw) -> Question:
    def expected(a: Rows, b: Rows) -> Answer:
        x, codes = np.array(a + b, float), np.repeat([0, 1], [len(a), len(b)])
        before, after = (squared_deviations(x, each).sum() for each in (codes, 0 * codes))
        return Number(after - before, {TOTAL: after})

    head = "def merge_cost(a, b):\n    "
    calls = [[_rows(draw, a), _rows(draw, b)] for a, b in ((1, 1), (2, 1), (2, 3))]
    return function_question(
        "Write the cost of a merge",
        "`a` and `b` are two clusters: NumPy arrays with a row for each unit and a column for "
        "each variable. Return the increase in VKO that their merge causes. "
        "`np.vstack([a, b])` holds the rows of both, and `a.mean(axis=0)` is the mean of each "
        "column.",
        Function(f"{head}return ...", calls),
        expected,
        solution=f"{head}merged = np.vstack([a, b])\n"
        "    vko = [((x - x.mean(axis=0)) ** 2).sum() for x in (merged, a, b)]\n"
        "    return vko[0] - vko[1] - vko[2]",
    )


def move_leader(draw: Draw) -> Question:
    def expected(rows: Rows, labels: list[int], cluster: int) -> Answer:
        members = np.array(rows)[np.equal(labels, cluster)]
        everyone = Mistake("overall mean used", "Average only the rows of this cluster.")
        return Numbers(members.mean(axis=0), {everyone: np.mean(rows, axis=0)} | of_a_mean(members))

    head = "def new_leader(points, labels, cluster):\n    return "
    calls = [[_rows(draw, 5), draw.sample([1, 1, 1, 2, 2], 5), cluster] for cluster in (1, 2)]
    return function_question(
        "Write the move",
        "`points` is a NumPy array with a row for each unit, and `labels` is an array of the "
        "units' cluster numbers. Return the position to which k-means moves the leader of "
        "`cluster`. `points[labels == 1]` picks out the rows of cluster 1.",
        Function(f"{head}...", calls, codes=[1]),
        expected,
        solution=f"{head}points[labels == cluster].mean(axis=0)",
    )


def jaccard_bug(draw: Draw) -> Question:
    def sites(extra: int) -> Rows:
        pairs = [(1, 1)] * draw.integer(1, 2) + [(1, 0), (0, 1), (0, 0)] + [(0, 1)] * extra
        if draw.edition > 1:  # With one shared absence each time, dividing by len(a) − 1 passes.
            pairs += [(0, 0)] * (3 - extra) + [(1, 0)] * draw.integer(0, 2)
        return [list(site) for site in zip(*draw.sample(pairs, len(pairs)), strict=True)]

    def expected(a: list[int], b: list[int]) -> Answer:
        distance = between([a, b], "jaccard")
        slips = {SIMILARITY: 1 - distance, ABSENCES_COUNTED: between([a, b], "matching")}
        return Number(distance, slips)

    source = "def jaccard(a, b):\n    differ = (a != b).sum()\n    return differ / {}"
    return function_question(
        "Find the bug",
        "`a` and `b` are NumPy arrays of 0 and 1: the species absent and present at two "
        "sites. This function should return the Jaccard distance, 1 − similarity. Repair it.",
        Function(source.format("len(a)"), [sites(extra) for extra in (1, 2, 3)], codes=[0, 1]),
        expected,
        solution=source.format("(a + b > 0).sum()"),
    )
