"""Agglomeration by hand: merges, matrix updates, levels and dendrograms."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list
from scipy.spatial.distance import pdist

from tutor import Tree, agglomerate, distances
from tutor._common.notation import joined, number
from tutor._common.printout import Arithmetic
from tutor._common.types import Ints
from tutor.cluster.linkages import LINKAGES
from tutor.exercises.answers import Answer, Clusters, Mistake, Names, Number, Numbers, numbers
from tutor.exercises.draw import Draw
from tutor.exercises.question import Function, Question, function_question
from tutor.exercises.questions.kinds import choice_question, written_question
from tutor.exercises.questions.mistakes import CUT_TOO_HIGH, MERGES_COUNTED, UNSQUARED
from tutor.exercises.questions.points import on_a_line, squared, tree_of, untied_points
from tutor.exercises.questions.showing import dendrogram, matrix

_OTHER = {"single": "complete", "complete": "single"}
_RULE = {
    "single": "In each update keep the smaller of the two distances.",
    "complete": "In each update keep the larger of the two distances.",
}
SWAPPED = {
    "single": Mistake("max in place of min", "Single linkage keeps the smaller distance."),
    "complete": Mistake("min in place of max", "Complete linkage keeps the larger distance."),
}
AVERAGED = Mistake("distances averaged", "This linkage keeps one of the two distances as it is.")
FARTHEST = Mistake("largest entry merged", "Every linkage merges the pair with the smallest entry.")


def new_row(linkage: str, a: Sequence[float], b: Sequence[float]) -> Numbers:
    """The merged cluster's distances to the others, from those of its two parts."""
    rows = {"single": np.minimum(a, b), "complete": np.maximum(a, b)}
    slips = {SWAPPED[linkage]: rows[_OTHER[linkage]], AVERAGED: np.mean([a, b], axis=0)}
    return Numbers(rows[linkage], slips)


def first_merge(draw: Draw) -> Question:
    # On the small grid of edition 1, half of all first levels are 1.
    d = squared(untied_points(draw, 5, high=9 if draw.edition == 1 else 16))
    step = agglomerate(d, "single").steps[0]
    farthest = d.units[np.argwhere(d.matrix == d.matrix.max())[0]]
    return Question(
        "Predict the first merge",
        [
            "Here are the distances between five units. Which two merge first, and at what level?",
            matrix(d),
        ],
        {
            "pair": Names(step.members, {FARTHEST: farthest}, among=d.units),
            "level": Number(step.level, {FARTHEST: d.matrix.max()}),
        },
        [
            "The closest two units merge first, whatever the linkage.",
            "Find the smallest entry off the diagonal. Its row and column name the pair, and the "
            "entry itself is the level.",
        ],
        [step.grid_before(), step.sentence],
    )


def update(draw: Draw, linkage: str) -> Question:
    table = untied_points(draw, 5)
    # The closest two are always called B and D, so that one answer cell suits every draw.
    pair = list(tree_of(table, linkage).steps[0].members)
    d = squared(table.loc[[*pair, *table.index.drop(pair)]].set_axis(list("BDACE")).sort_index())
    step, others = agglomerate(d, linkage).steps[0], ["A", "C", "E"]
    row = new_row(linkage, *d.to_frame().loc[["B", "D"], others].to_numpy())
    return Question(
        f"Update the matrix: {linkage} linkage",
        [
            f"B and D are closest, so they merge. By {linkage} linkage, how far is the new "
            "cluster from each of the other units?",
            matrix(d),
        ],
        numbers({f"d([B,D],{unit})": row.key[i] for i, unit in enumerate(others)}, row.mistakes),
        [
            "For each other unit, look up two entries: its distance to B and its distance to D. "
            "Some stand in a column rather than a row.",
            f"{_RULE[linkage]} For example, {step.updates()[0]}.",
        ],
        [Arithmetic(step.updates()), "The new matrix:", step.grid_after()],
    )


def by_hand(draw: Draw, linkage: str | None = None, count: int = 5) -> Question:
    linkage = linkage or draw.choice(_OTHER)
    table = untied_points(draw, count)
    tree, other = tree_of(table, linkage), tree_of(table, _OTHER[linkage])
    levels = tree.levels
    return Question(
        f"{LINKAGES[linkage].title} by hand",
        [
            f"Cluster these points by {linkage} linkage on squared Euclidean distances. Give the "
            f"{count - 1} levels from first to last, and the two clusters before the last merge.",
            table.T,
        ],
        {
            "levels": Numbers(levels, {SWAPPED[linkage]: other.levels, UNSQUARED: np.sqrt(levels)}),
            "clusters": Clusters(tree.cut(2), {SWAPPED[linkage]: other.cut(2)}),
        },
        [
            "Write down the matrix first. Then repeat: merge the closest pair, update the matrix.",
            f"{_RULE[linkage]} {tree.steps[0].sentence}",
        ],
        [tree.steps],
    )


def _tree_with_a_jump(draw: Draw) -> Tree:
    def complete() -> Tree:
        return agglomerate(distances(on_a_line(draw.sample(range(1, 60), 7))), "complete")

    def has_a_clear_jump(tree: Tree) -> bool:
        jumps = np.sort(np.diff(tree.levels))
        return bool(jumps[-1] > 1.5 * jumps[-2] and jumps[0] > tree.levels[-1] / 25)

    if draw.edition == 1:  # Its largest jump is nearly always the last.
        return draw.until(complete, has_a_clear_jump)
    # The levels of single linkage on a line are the gaps, so the jump can be put anywhere.
    rises = draw.integers(6, 2, 4)
    rises[draw.integer(1, 5)] = draw.integer(8, 11)
    values = np.cumsum([0, *draw.sample(np.cumsum(rises), 6)])
    return agglomerate(distances(on_a_line(values, draw.sample("ABCDEFG", 7))), "single")


def read_dendrogram(draw: Draw) -> Question:
    tree = _tree_with_a_jump(draw)
    k = tree.suggested_k
    low, high = tree.levels[-3:-1]
    too_low = Mistake("cut too low", "One merge below the cut is left out.")
    slips = {CUT_TOO_HIGH: tree.cut(2), too_low: tree.cut(4)}
    return Question(
        "Read a dendrogram",
        [
            f"Which clusters does a cut at level {number((low + high) / 2)} give? And how many "
            "clusters (k) are there if you cut in the largest jump between levels instead?",
            dendrogram(tree),
        ],
        {"clusters": Clusters(tree.cut(3), slips), "k": Number(k, {MERGES_COUNTED: k - 1})},
        [
            "Lay a ruler across the picture at that level. Each branch it crosses is a cluster.",
            "The largest jump is the widest stretch of the level axis in which nothing merges.",
        ],
        f"The levels are {joined(map(number, tree.levels), '; ')}. The cut lies between "
        f"{number(low)} and {number(high)}, so the last two merges are undone. The largest "
        f"jump is from {number(tree.levels[-k])} to {number(tree.levels[1 - k])}.",
    )


def update_bug(draw: Draw) -> Question:
    def rows() -> list[list[int]]:
        return draw.until(
            lambda: [draw.integers(3, 2, 30), draw.integers(3, 2, 30)],
            lambda pair: np.diff(pair, axis=0).min() < 0 < np.diff(pair, axis=0).max(),
        )

    def expected(a: list[int], b: list[int]) -> Answer:
        row = new_row("complete", a, b)
        whole = Mistake("one whole row kept", "Choose afresh for each of the other clusters.")
        return Numbers(row.key, {**row.mistakes, whole: a if max(a) > max(b) else b})

    head = "def complete_update(row_a, row_b):\n    "
    bug = "if row_a.max() > row_b.max():\n        return row_a\n    return row_b"
    return function_question(
        "Find the bug",
        "Clusters a and b merge. The arrays `row_a` and `row_b` hold their distances to the "
        "other clusters. This function should return the new row for complete linkage, but it "
        "does not. Repair it.",
        Function(head + bug, [rows(), rows()]),
        expected,
        [
            "By hand, what is the new row for the rows 3, 9 and 5, 4? Is it either of the two?",
            "`np.minimum` and `np.maximum` compare two arrays place by place.",
        ],
        f"{head}return np.maximum(row_a, row_b)",
    )


def compare_linkages(_: Draw) -> Question:
    return written_question(
        "Single or complete?",
        "Two groups of meadows are clearly different, but a few meadows of in-between kinds "
        "lie in a row from one group to the other. What will single linkage do with them, and "
        "what will complete linkage do? Write three or four sentences.",
        [
            "Says how each linkage measures the distance between two clusters.",
            "Says what single linkage does here, and why.",
            "Says what complete linkage does here, and why.",
        ],
        "Single linkage looks at the nearest two members, complete linkage at the farthest "
        "two. Each in-between meadow is near the next, so single linkage joins the two groups "
        "through them at a low level. Their far ends are still far apart, so complete linkage "
        "keeps the groups separate until a high level, and shares out the row between them.",
    )


def four_updates(draw: Draw) -> Question:
    def grows(x: Ints) -> bool:
        """Whether A and B merge first, and then C joins them, under all four linkages."""
        ab, ac, ad, bc, bd, cd = pdist(x, "sqeuclidean")
        return bool(ab < min(ac, bc) and max(ac, bc) < min(ad, bd, cd) - ab / 4)

    d = squared(draw.points(4, where=grows))
    trees = {name: agglomerate(d, name) for name in ("average", "mcquitty", "centroid", "median")}
    average, mcquitty, centroid, median = (tree.levels[-1] for tree in trees.values())
    ignored = Mistake("sizes ignored", "[A,B] holds two units, so it counts twice.")
    weighted = Mistake("sizes used", "This linkage gives both parts the same weight.")
    plain = Mistake("last term left out", "Subtract the term with the distance between the parts.")
    return Question(
        "Four ways to the last level",
        [
            "With these squared Euclidean distances, A and B merge first, and then C joins them. "
            "At what level does D join, under each linkage?",
            matrix(d),
        ],
        {
            "average": Number(average, {ignored: mcquitty}, by_hand=True),
            "mcquitty": Number(mcquitty, {weighted: average}, by_hand=True),
            "centroid": Number(centroid, {ignored: median, plain: average}, by_hand=True),
            "median": Number(median, {weighted: centroid, plain: mcquitty}, by_hand=True),
        },
        [
            "Each linkage needs two updates. Average and McQuitty agree in the first, and so do "
            "centroid and median. They part in the second, where the sizes are 2 and 1."
        ],
        [
            Arithmetic([name, *tree.steps[0].updates(), *tree.steps[1].updates()])
            for name, tree in trees.items()
        ],
    )


def chaining(draw: Draw) -> Question:
    gaps = sorted(draw.sample(range(10, 24), 7))
    d = distances(on_a_line(np.cumsum([0, *gaps])))
    others = ("complete", "average", "Ward")
    pairs = "It would pair up neighbours first, since a cluster grows farther off as it lengthens."
    return choice_question(
        draw,
        "Whose dendrogram is this?",
        [
            "Eight wells lie along a straight road, each gap a little longer than the last. Which "
            "linkage made this dendrogram of their positions?",
            dendrogram(agglomerate(d, "single")),
        ],
        "single",
        {name: Mistake(f"{name} linkage does not chain", pairs) for name in others},
        "One cluster swallows the wells one at a time. Its length seems not to matter.",
        "This is chaining. Single linkage sees only the gap from the end of the cluster to the "
        f"next well, so its levels are the gaps: {joined(gaps, ', ')}.",
    )


def inversion(draw: Draw) -> Question:
    def falls(x: Ints) -> bool:
        short, middle, long = np.sort(pdist(x, "sqeuclidean"))
        return bool(short < middle < long and (middle + long) / 2 - short / 4 < short)

    table = draw.points(3, where=falls)
    tree, average = tree_of(table, "centroid"), tree_of(table, "average")
    ordered = Mistake("levels sorted", "Keep the order of the merges, even if a level falls.")
    plain = Mistake("average linkage used", "Measure to the midpoint of the merged pair.")
    slips = {ordered: np.sort(tree.levels), plain: average.levels, UNSQUARED: np.sqrt(tree.levels)}
    return Question(
        "Can a level fall?",
        [
            "Cluster these three points by centroid linkage on squared Euclidean distances. Give "
            "the two levels in the order of the merges.",
            table.T,
        ],
        Numbers(tree.levels, slips),
        ["After the first merge, the pair is replaced by its midpoint. Sketch it."],
        [tree.steps[0], tree.steps[1].sentence],
    )


def tie(draw: Draw) -> Question:
    start, gap = draw.integer(1, 9), draw.integer(2, 5)
    values = pd.Series([start, start + gap, start + 2 * gap, start + 3 * gap + 1], list("ABCD"))
    trees = [agglomerate(distances(order), "complete") for order in (values, values[::-1])]
    return Question(
        "A tie",
        [
            "Cluster these four values by complete linkage on their plain differences, until two "
            "clusters are left. You will meet a tie: take either side. Then see where the "
            "other side leads.",
            values.to_frame("value").T,
        ],
        Clusters(trees[0].cut(2), also=[trees[1].cut(2)]),
        ["B is as near to A as to C. Choose one pair, update the matrix, and merge once more."],
        [
            *(step.sentence for step in trees[0].steps[:2]),
            "With the rows in reverse order, the other pair wins:",
            *(step.sentence for step in trees[1].steps[:2]),
            "Both results are right. With a tie, the order of the rows can decide the clusters.",
        ],
    )


def leaf_order(draw: Draw) -> Question:
    tree = tree_of(untied_points(draw, 6), "average")
    leaves, labels = tree.units[leaves_list(tree.to_scipy())], tree.cut(2)
    edge = int(np.flatnonzero(np.diff(labels[leaves]))[0])
    a, b = leaves[edge : edge + 2]
    order = Mistake("leaf order read as similarity", "Any branch can be turned round its merge.")
    return choice_question(
        draw,
        "Neighbouring leaves",
        [
            f"{a} and {b} stand side by side. What does the dendrogram say about them?",
            dendrogram(tree),
        ],
        "They are in different clusters until the very last merge.",
        {
            "They are similar, since they are neighbours.": order,
            "They are the two most distant units.": Mistake(
                "level read as a distance between units",
                "The level is an average over all pairs from the two clusters.",
            ),
        },
        "Follow both leaves until their branches meet.",
        f"Their branches meet only at level {number(tree.levels[-1])}. Turn either branch "
        "round, and the same tree has other neighbours: only the levels carry meaning.",
    )
