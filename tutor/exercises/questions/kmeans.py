"""k-means and relocation on a few points."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor import kmeans, optimal_partition, relocate
from tutor._common.notation import joined, number
from tutor._common.printout import Arithmetic
from tutor._common.types import Ints
from tutor.cluster.labels import vko_terms
from tutor.cluster.results.leader_steps import LeaderStep
from tutor.exercises.answers import Answer, Clusters, Mistake, Names, Number, Numbers
from tutor.exercises.draw import Draw
from tutor.exercises.question import Function, Question, function_question
from tutor.exercises.questions.kinds import choice_question
from tutor.exercises.questions.mistakes import of_a_mean
from tutor.exercises.questions.points import all_differ, on_a_line
from tutor.exercises.questions.showing import groups

OLD_LEADERS = Mistake("leaders not moved", "Measure from the new leaders: the cluster means.")
NO_SIZES = Mistake("cluster sizes left out", "That is the squared distance without its factor.")


def _run(draw: Draw) -> tuple[pd.DataFrame, list[LeaderStep]]:
    """Six points led by A and B, with no tie and no lone leader in the first assignment."""

    def suits(x: Ints) -> bool:
        to_a, to_b = cdist(x[:2], x, "sqeuclidean")
        return bool((to_a != to_b).all() and 2 <= (to_a < to_b).sum() <= 4)

    table = draw.points(6, where=suits)
    return table, list(kmeans(table, 2, start=["A", "B"]).history)


def _leader(move: LeaderStep, place: int) -> Answer:
    members = move.table.to_numpy()[move.codes == place]
    own = Mistake("old leader left out", "The unit that was the leader is a member like any other.")
    slips = {own: members[1:].mean(axis=0)} | of_a_mean(members)
    return Numbers(move.positions[place], slips, labels=["X", "Y"])


def assign(draw: Draw) -> Question:
    table, (_, assigned, *_) = _run(draw)
    return Question(
        "Assign the units",
        [
            "k-means starts with its two leaders on A and B. Which clusters does the first "
            "assignment give?",
            table.T,
        ],
        Clusters(assigned.labels),
        [
            "Each unit joins the nearer leader. A sketch on squared paper settles most of them.",
            "Where it is close, compare the unit's squared distances to A and to B.",
        ],
        [assigned],
    )


def iteration(draw: Draw) -> Question:
    table, (_, assigned, moved, *_) = _run(draw)
    return Question(
        "One round of k-means",
        [
            "Leader 1 starts on A and leader 2 on B. Assign the units, then move the leaders. "
            "Give the clusters, each leader's new X and Y, and the VKO after the move, to two "
            "decimals.",
            table.T,
        ],
        {
            "clusters": Clusters(assigned.labels),
            "leader 1": _leader(moved, 0),
            "leader 2": _leader(moved, 1),
            "VKO": Number(moved.vko, {OLD_LEADERS: assigned.vko}, by_hand=True),
        },
        [
            "Each unit joins the nearer leader. Each leader then moves to the mean of its units.",
            "VKO is the sum of the squared distances from the units to their new leaders.",
        ],
        [assigned, moved, Arithmetic(vko_terms(table, moved.codes))],
    )


def nearest_bug(draw: Draw) -> Question:
    def picks(point: list[int], leaders: list[list[int]]) -> list[int]:
        squares, net = cdist([point], leaders, "sqeuclidean")[0], np.subtract(leaders, point)
        if not all_differ(squares):
            return []
        return [int(squares.argmin()), int(squares.argmax()), int((net.sum(axis=1) ** 2).argmin())]

    def call(row: int) -> list[object]:
        point, *leaders = draw.until(
            lambda: draw.points(4).to_numpy().tolist(),
            lambda rows: len(set(picks(rows[0], rows[1:]))) == 3,
        )
        leaders.insert(row, leaders.pop(picks(point, leaders)[0]))
        return [point, leaders]

    def expected(point: list[int], leaders: list[list[int]]) -> Answer:
        right, farthest, cancelled = picks(point, leaders)
        summed = Mistake("sum squared", "Differences of opposite sign cancel out.")
        largest = Mistake("max in place of min", "That is the farthest leader.")
        return Number(right, {summed: cancelled, largest: farthest})

    source = "def nearest(point, leaders):\n    squares = {}\n    return squares.argmin()"
    return function_question(
        "Find the bug",
        "`leaders` has one row for each leader. This function should return the row number, "
        "from 0, of the leader nearest to `point`. It often picks another. Repair it.",
        Function(source.format("(leaders - point).sum(axis=1) ** 2"), [call(1), call(2), call(0)]),
        expected,
        ["A leader lies 3 to the right of the point and 3 below it. What does `squares` hold?"],
        source.format("((leaders - point) ** 2).sum(axis=1)"),
    )


def local_optimum(draw: Draw) -> Question:
    # The first pair lies so far off that both of its leaders stay there.
    firsts = [draw.integer(1, 4), draw.integer(24, 27), draw.integer(35, 38)]
    values = [value for first in firsts for value in (first, first + draw.integer(2, 4))]
    table = on_a_line(values)
    fit, best = kmeans(table, 3, start=["A", "B", "D"]), optimal_partition(table, 3)
    converged = Mistake("converged taken for best", "Other starting leaders do better.")
    hoped = Mistake("best taken for converged", "Follow the steps: can a leader cross the gap?")
    return Question(
        "Stopped, but not best",
        [
            "Run k-means on these six values with three leaders that start on A, B and D. What is "
            "the VKO when it stops? What is the lowest VKO that any three clusters have?",
            table.T,
        ],
        {
            "stops at": Number(fit.vko, {hoped: best.vko}),
            "lowest": Number(best.vko, {converged: fit.vko}),
        },
        ["Mark the values on a line. You can see the best three clusters; k-means cannot."],
        [
            f"k-means stops with {groups(fit.labels)}: every unit is with its nearest leader.",
            Arithmetic(vko_terms(table, fit.labels.to_numpy() - 1)[:1]),
            f"The best clusters are {groups(best.labels)}.",
            Arithmetic(vko_terms(table, best.labels.to_numpy() - 1)[:1]),
        ],
    )


def many_starts(draw: Draw) -> Question:
    low, middle, high = sorted(draw.sample(range(200, 320), 3))
    best, usual, worst = (number(value / 10) for value in (low, middle, high))
    votes = Mistake("starts taken for votes", "Being easy to reach does not make clusters tight.")
    proof = Mistake("best found taken for best possible", "What might start 101 have found?")
    return choice_question(
        draw,
        "Which run do you keep?",
        f"Of 100 random starts of k-means on one table, 71 stop at VKO {usual}, 25 at {worst} "
        f"and 4 at {best}. What do you report?",
        f"The clusters with VKO {best}, as the best found.",
        {
            f"The clusters with VKO {usual}, since most starts agree.": votes,
            f"The clusters with VKO {best}, as proved to be the best possible.": proof,
        },
        "All the runs try to make the same number small. What can 100 tries prove?",
        "Keep the lowest VKO. More starts make a lower one unlikely, but not impossible.",
    )


def relocation(draw: Draw) -> Question:
    def squares(values: list[int]) -> list[float]:
        """From the fourth value to the centre of the first four, and to the fifth."""
        return [(values[3] - centre) ** 2 for centre in (sum(values[:4]) / 4, values[4])]

    def only_relocation_moves(values: list[int]) -> bool:
        own, other = squares(values)
        return sum(values[:4]) % 2 == 0 and own < other and 4 / 3 * own > other / 2 + 0.1

    values = draw.until(lambda: sorted(draw.sample(range(1, 25), 5)), only_relocation_moves)
    names = list("ABCDE") if draw.edition == 1 else draw.sample("ABCDE", 5)
    table = on_a_line(values, names)
    start, step, *_ = relocate(table, table.index == names[4]).history
    own, other = squares(values)
    swapped = Mistake("factors swapped", "Leaving has n/(n − 1), and joining n/(n + 1).")
    return Question(
        "The relocation rule",
        [
            f"The clusters are {groups(start.labels)}. Every unit is nearest to its own centre, so "
            "k-means stops. Yet relocation moves one unit. How much VKO does that unit save by "
            "leaving, what does it cost to join the other cluster, and which unit is it?",
            table.T,
        ],
        {
            "saves": Number(4 / 3 * own, {NO_SIZES: own, swapped: 4 / 5 * own}, by_hand=True),
            "costs": Number(other / 2, {NO_SIZES: other}),
            "moves": Names(step.changed, among=table.index),
        },
        [
            "Leaving a cluster of n units saves n/(n − 1) times the squared distance to its "
            "centre. Joining a cluster of n units costs n/(n + 1) times the squared distance."
        ],
        [f"The centres are {joined(map(number, start.positions[:, 0]), ' and ')}.", step],
    )
