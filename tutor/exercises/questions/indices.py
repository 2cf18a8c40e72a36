"""The indices that choose the number of clusters, each on a case small enough for paper."""

from itertools import combinations

import numpy as np
import pandas as pd

from tutor import distances, indices
from tutor._common.notation import joined, number
from tutor._common.types import Floats
from tutor.cluster.labels import vko, vko_terms
from tutor.exercises.answers import Mistake, Number
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.exercises.questions.kinds import written_question
from tutor.exercises.questions.mistakes import SUM_FOR_MEAN
from tutor.exercises.questions.points import all_differ, on_a_line
from tutor.exercises.questions.showing import arithmetic, groups
from tutor.exercises.questions.ward import GRAND_MEAN
from tutor.selection.scoring import HARTIGAN_LIMIT
from tutor.selection.variance_indices import hartigan_of, krzanowski_lai_of


def silhouette(draw: Draw) -> Question:
    def suits(x: list[int]) -> bool:
        a, b = x[2] - (x[0] + x[1]) / 2, (x[3] + x[4]) / 2 - x[2]
        last_two_are_apart = x[5] - x[4] > max(x[4] - x[3], x[6] - x[5])
        return a % 1 == b % 1 == 0 and a != b and last_two_are_apart

    table = on_a_line(draw.until(lambda: sorted(draw.sample(range(1, 31), 7)), suits))
    d, labels = distances(table), pd.Series([1, 1, 1, 2, 2, 3, 3], table.index)
    own, near, far = (d.to_frame().loc[list(units), "C"] for units in ("AB", "DE", "FG"))
    working = indices.explain_silhouette(d, labels, "C")
    a, b, width = own.mean(), near.mean(), working.value
    itself = Mistake("unit counted as its own neighbour", "Average over the other members only.")
    pooled = Mistake("other clusters pooled", "b belongs to the nearest other cluster alone.")
    closest = Mistake("nearest unit in place of the mean", "Average over that whole cluster.")
    swapped = Mistake("a and b swapped", "The width is positive when a is the smaller.")
    smaller = Mistake("min in place of max", "Divide by the larger of a and b.")
    return Question(
        "A silhouette by hand",
        [
            f"These values form the clusters {groups(labels)}. The distance between two units is "
            "their difference. Find a, b and the silhouette width of C, to two decimals.",
            table.T,
        ],
        {
            "a": Number(a, {itself: own.sum() / 3, SUM_FOR_MEAN: own.sum()}),
            "b": Number(b, {pooled: (b + far.mean()) / 2, closest: near.min()}),
            "width": Number(width, {swapped: -width, smaller: (b - a) / min(a, b)}),
        },
        [
            "a is the mean distance from C to the other members of its cluster. b is its mean "
            "distance to the members of the nearest other cluster.",
            "The width is (b − a) / max(a, b).",
        ],
        [working],
    )


def g1(draw: Draw) -> Question:
    values = draw.until(
        lambda: sorted(draw.sample(range(1, 21), 6)),
        lambda x: sum(x[:3]) % 3 == sum(x[3:]) % 3 == sum(x) % 6 == 0,
    )
    table, codes = on_a_line(values), np.array([0, 0, 0, 1, 1, 1])
    within, total = vko(table, codes), vko(table, 0 * codes)
    between, value = total - within, indices.calinski_harabasz(table, codes)
    whole = Mistake("total in place of B", "B is the total sum of squares minus W.")
    bare = Mistake("k − 1 and n − k left out", "Divide B by k − 1, and W by n − k.")
    upside_down = Mistake("fraction upside down", "B belongs on top: higher is better.")
    slips = {bare: between / within, whole: value * total / between, upside_down: 1 / value}
    return Question(
        "G1 by hand",
        [
            f"These values form the clusters {groups(pd.Series(codes, table.index))}. Find the sum "
            "of squares within the clusters (W, our VKO), the sum of squares between them (B), and "
            "the Caliński–Harabasz index G1.",
            table.T,
        ],
        {
            "W": Number(within, {GRAND_MEAN: total}),
            "B": Number(between, {whole: total}),
            "G1": Number(value, slips),
        },
        [
            "The sum of squares about the mean of all six values is W + B.",
            "G1 = (B/(k − 1)) / (W/(n − k)), here with n = 6 and k = 2.",
        ],
        [
            "Within the clusters, and then about the overall mean:",
            arithmetic(
                vko_terms(table, codes)[0],
                vko_terms(table, 0 * codes)[0],
                f"B = {number(total)} − {number(within)} = {number(between)}",
                f"G1 = ({number(between)}/1) / ({number(within)}/4) = {number(value)}",
            ),
        ],
    )


def g2_and_g3(draw: Draw) -> Question:
    def suits(x: list[int]) -> bool:
        return x[3] - x[2] < x[2] - x[0] and all_differ(b - a for a, b in combinations(x, 2))

    table = on_a_line(draw.until(lambda: sorted(draw.sample(range(1, 21), 5)), suits))
    d, codes = distances(table), np.array([0, 0, 0, 1, 1])
    together = np.array([a == b for a, b in combinations(codes, 2)])
    within, between = np.sort(d.condensed()[together]), np.sort(d.condensed()[~together])
    good, bad = np.sum(within[:, None] < between), np.sum(within[:, None] > between)
    g2, g3 = indices.baker_hubert(d, codes), indices.hubert_levine(d, codes)
    low, mean, high = map(number, (within[0], within.mean(), within[-1]))
    swapped = Mistake(
        "s⁺ and s⁻ swapped", "s⁺ counts the pairs in which the within one is smaller."
    )
    share = Mistake("s⁻ not subtracted", "The top of the fraction is s⁺ − s⁻.")
    every = Mistake("all distances used", "G3 looks only at the within-cluster distances.")
    slip = {every: (within.mean() - d.condensed().min()) / np.ptp(d.condensed())}
    return Question(
        "G2 and G3 by hand",
        [
            f"These values form the clusters {groups(pd.Series(codes, table.index))}. The distance "
            "between two units is their difference. Find the Baker–Hubert index G2 and the "
            "Hubert–Levine index G3, to two decimals.",
            table.T,
        ],
        {"G2": Number(g2, {swapped: -g2, share: good / (good + bad)}), "G3": Number(g3, slip)},
        [
            "List the 4 distances within clusters and the 6 between them, each in rising order.",
            "For G2, compare each within distance with each between distance: 24 comparisons. "
            "G3 is (mean − min)/(max − min) of the within distances.",
        ],
        arithmetic(
            f"within: {joined(map(number, within), '; ')}",
            f"between: {joined(map(number, between), '; ')}",
            f"within is smaller in s⁺ = {good} comparisons, and larger in s⁻ = {bad}",
            f"G2 = ({good} − {bad})/({good} + {bad}) = {number(g2)}",
            f"G3 = ({mean} − {low})/({high} − {low}) = {number(g3)}",
        ),
    )


def _falling_vko(draw: Draw) -> list[int]:
    if draw.edition == 1:  # Hartigan's rule nearly always chooses 3.
        ranges = [(380, 450), (140, 170), (50, 65), (40, 45), (31, 36)]
        return [draw.integer(*each) for each in ranges]
    elbow, w = draw.integer(2, 5), [draw.integer(700, 990)]
    for k in range(1, 6):
        percent = draw.integer(35, 58) if k < elbow else draw.integer(72, 88)
        w.append(w[-1] * percent // 100)
    return w


def hartigan_and_kl(draw: Draw) -> Question:
    n = draw.integer(20, 26)

    def rule(w: list[int]) -> Floats:
        return hartigan_of(np.array(w[:-1], float), np.array(w[1:], float), np.arange(1, len(w)), n)

    def suits(w: list[int]) -> bool:
        ratio = w[1] / w[2]
        bears_rounding = abs(round(ratio, 2) - ratio) < 0.01 * (ratio - 1)
        is_clear = abs(rule(w) - HARTIGAN_LIMIT).min() > 0.5 and abs(3 * w[2] - 4 * w[3]) > 9
        return bool(bears_rounding and is_clear and rule(w)[-1] < HARTIGAN_LIMIT)

    w = draw.until(lambda: _falling_vko(draw), suits)
    h, ks = rule(w), range(1, len(w))
    chosen = next(k for k in ks if h[k - 1] <= HARTIGAN_LIMIT)
    previous, within, following = np.array(w[1:4], float)[:, None]
    kl = krzanowski_lai_of(previous, within, following, np.array([3]), 2).item()
    factor = Mistake("n − k + 1 in place of n − k − 1", "Look again at the last factor.")
    largest = Mistake("largest H chosen", "A large H says that one more cluster is worth having.")
    bare = Mistake("factors k^(2/m) left out", "Multiply each W by its k before you subtract.")
    return Question(
        "Hartigan and Krzanowski–Lai",
        [
            f"A table has n = {n} units and m = 2 variables. W is the VKO for each number of "
            "clusters. Find Hartigan's H at k = 2, the k that his rule chooses, and the "
            "Krzanowski–Lai index KL at k = 3. Give two decimals.",
            pd.DataFrame([w], ["W"], [f"k = {k}" for k in range(1, len(w) + 1)]),
        ],
        {
            "H at 2": Number(h[1], {factor: h[1] * (n - 1) / (n - 3)}, by_hand=True),
            "Hartigan chooses": Number(chosen, {largest: np.argmax(h) + 1}),
            "KL at 3": Number(kl, {bare: (w[1] - w[2]) / (w[2] - w[3])}),
        },
        [
            "H(k) = (W(k)/W(k+1) − 1)(n − k − 1). The rule takes the smallest k with H ≤ 10.",
            "With m = 2, DIFF(k) = (k − 1)·W(k−1) − k·W(k), and KL(k) = |DIFF(k)/DIFF(k+1)|.",
        ],
        arithmetic(
            *(f"H({k}) = ({w[k - 1]}/{w[k]} − 1)·{n - k - 1} = {number(h[k - 1])}" for k in ks),
            f"KL(3) = |(2·{w[1]} − 3·{w[2]})/(3·{w[2]} − 4·{w[3]})| = {number(kl)}",
        ),
    )


def gap_rule(draw: Draw) -> Question:
    # In hundredths: the gap rises by more than its error up to `chosen`, and then by less.
    chosen = draw.integer(2, 4) if draw.edition == 1 else draw.integer(1, 5)
    errors = draw.integers(6, 5, 9)
    rises = [draw.integer(15, 30) if k < chosen else draw.integer(1, 4) for k in range(1, 6)]
    gap, error = np.cumsum([draw.integer(10, 25), *rises]) / 100, np.array(errors) / 100
    largest = Mistake("largest gap chosen", "Stop as soon as the next rise is within its error.")
    late = Mistake("one step too far", "The rule names the k before the small rise.")

    def comparison(k: int) -> str:
        sign = "≥" if k == chosen else "<"
        return f"k = {k}: {number(gap[k - 1])} {sign} {number(gap[k])} − {number(error[k])}"

    return Question(
        "Read the gap statistic",
        [
            "Here are the gap and its error s for each number of clusters. Which k does the gap "
            "rule choose?",
            pd.DataFrame([gap, error], ["gap", "s"], [f"k = {k}" for k in range(1, 7)]),
        ],
        Number(chosen, {largest: 6, late: chosen + 1}),
        ["Take the smallest k for which gap(k) ≥ gap(k+1) − s(k+1). Start from k = 1."],
        arithmetic(*map(comparison, range(1, chosen + 1))),
    )


def disagreement(draw: Draw) -> Question:
    return written_question(
        "When the indices disagree",
        f"You cluster {draw.integer(60, 90)} vineyards, trying k = 2 to 8. The silhouette "
        f"chooses 2, Hartigan's rule chooses {draw.integer(4, 5)}, and G1 is still rising at "
        "8. How do you choose k, and what do you report? Write three or four sentences.",
        [
            "Says why indices can disagree.",
            "Says what a choice at the edge of the range means.",
            "Chooses k for a reason beyond the indices, and reports the disagreement.",
        ],
        "Each index rewards something else, and the data may have no single true k. G1 has "
        "not chosen 8: it has only run out of range. Describe the clusters for the other two "
        "candidates, keep the partition that is stable and useful for the question, and report "
        "what each index said.",
    )
