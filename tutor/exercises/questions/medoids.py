"""GDM1, PAM, and the description of its clusters."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tutor import distances, pam
from tutor._common.notation import joined, number
from tutor._common.types import Floats, Ints
from tutor.cluster.kernels.medoid_costs import build_costs, swap_costs
from tutor.cluster.results.medoids import MedoidStep
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.exercises.questions.mistakes import POPULATION_SD, SUM_FOR_MEAN
from tutor.exercises.questions.points import all_differ
from tutor.exercises.questions.showing import arithmetic, matrix
from tutor.metrics.normalization import MAD_TO_SD


def gdm_by_hand(draw: Draw) -> Question:
    table = draw.points(3, high=5, where=lambda x: all(map(all_differ, x.T)))
    working = distances(table, "gdm1").explain("A", "B")
    fraction = 0.5 - working.value
    slips = {
        Mistake("fraction only", "The distance is ½ minus the fraction."): fraction,
        Mistake("fraction added", "Subtract the fraction from ½."): 0.5 + fraction,
        Mistake("the 2 left out", "The denominator is twice the root."): 0.5 - 2 * fraction,
    }
    return Question(
        "GDM1 by hand",
        [
            "Find the GDM1 distance between A and B, to two decimals. Use these values as they "
            "are, without normalising.",
            table.T,
        ],
        Number(working.value, slips, by_hand=True),
        [
            "Write down A − B, A − C, B − A and B − C, for X and for Y.",
            "On top: (A − B)(B − A) and (A − C)(B − C), summed over both variables. Below: twice "
            "the root of A's sum of squared differences times B's.",
        ],
        [working],
    )


def cost(draw: Draw) -> Question:
    d = distances(draw.points(6), "manhattan")
    rows = sorted(draw.sample(range(6), 2))
    step, to_medoids = MedoidStep(d, rows, rows), d.matrix[rows]
    nearest = to_medoids.min(axis=0)
    slips = {
        Mistake("distances squared", "PAM adds them as they are."): (nearest**2).sum(),
        Mistake("both medoids counted", "Only the nearer one counts."): to_medoids.sum(),
        Mistake("mean in place of sum", "The cost is the total."): nearest.mean(),
    }
    return Question(
        "The cost of two medoids",
        [f"What is PAM's cost if the medoids are {' and '.join(d.units[rows])}?", matrix(d)],
        Number(step.cost, slips),
        ["Each unit pays the distance to its nearer medoid. A medoid pays nothing."],
        [arithmetic(f"cost = {joined(map(number, nearest))} = {number(step.cost)}")],
    )


def _has_one_best(costs: Floats) -> bool:
    return bool(np.count_nonzero(costs == costs.min()) == 1)


def by_hand(draw: Draw) -> Question:
    def suits(points: Ints) -> bool:
        x, chosen = cdist(points, points, "cityblock"), list[int]()
        for _ in range(2):
            if not _has_one_best(costs := build_costs(x, chosen)):
                return False
            chosen.append(int(costs.argmin()))
        swaps = swap_costs(x, chosen)
        return bool(swaps.min() < costs.min()) and _has_one_best(swaps)

    d = distances(draw.points(6, where=suits), "manhattan")
    first, second, swap = pam(d, 2).steps[:3]
    unswapped = Mistake("stopped after BUILD", "One exchange lowers the cost.")
    return Question(
        "PAM by hand",
        [
            "Run PAM with k = 2 on these distances. Which medoid does BUILD choose first, and "
            "which second? Give both medoids after the best SWAP, and their cost.",
            matrix(d),
        ],
        {
            "first": Names(first.medoids, among=d.units),
            "second": Names(d.units[second.rows[1]], among=d.units),
            "after the swap": Names(swap.medoids, {unswapped: second.medoids}, among=d.units),
            "cost": Number(swap.cost, {unswapped: second.cost}),
        },
        [
            "The first medoid has the smallest total distance to all units. The second lowers the "
            "cost most.",
            "The first medoid was chosen to serve everyone. Try replacing it from its own cluster.",
        ],
        [first, second, swap],
    )


def description(draw: Draw) -> Question:
    values = [*sorted(draw.sample(range(3, 15), 4)), draw.integer(25, 40)]
    x = pd.Series(values)
    gaps = (x - x.median()).abs()
    averaged = Mistake("deviations averaged", "Take their median.")
    scaled = Mistake("MAD scaled", "The plain MAD has no factor.")
    parts = {
        "mean": Number(x.mean(), {SUM_FOR_MEAN: x.sum()}),
        "sd": Number(x.std(), {POPULATION_SD: x.std(ddof=0)}),
        "median": Number(x.median()),
        "MAD": Number(gaps.median(), {averaged: gaps.mean(), scaled: gaps.median() * MAD_TO_SD}),
    }
    return Question(
        "Describe a cluster",
        f"In one cluster a variable has the values {joined(values, ', ')}. Find its "
        "mean, sample sd, median and plain median absolute deviation (MAD).",
        parts,
        ["The MAD is the median of the distances from the median."],
        f"The distances from the median are {joined(map(number, gaps), ', ')}. The one large "
        "value inflates the mean and the sd, and leaves the median and the MAD alone.",
    )
