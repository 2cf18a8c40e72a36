"""VKO and Ward's method."""

import numpy as np
import pandas as pd

from tutor import Tree
from tutor._common.printout import Arithmetic
from tutor._common.types import Floats, Ints
from tutor.cluster.labels import squared_deviations, vko_terms
from tutor.exercises.answers import Answer, Clusters, Mistake, Names, Number, Numbers, numbers
from tutor.exercises.draw import Draw
from tutor.exercises.question import Function, Question, function_question
from tutor.exercises.questions.kinds import written_question
from tutor.exercises.questions.points import tree_of
from tutor.exercises.questions.showing import arithmetic, groups

INCREASE = Mistake(
    "VKO increase in place of the total", "Add the VKO that the clusters had before this merge."
)
TOTAL = Mistake("total VKO in place of the increase", "Subtract the VKO from before this merge.")
DISTANCE = Mistake(
    "squared distance in place of VKO",
    "Measure each unit from the mean of its cluster, not from another unit.",
)
GRAND_MEAN = Mistake("overall mean used", "Each cluster has a mean of its own.")
NOT_SQUARED = Mistake("deviations not squared", "Square each deviation before you add.")
DIVIDED = Mistake("sum divided by n", "VKO is a plain sum of squares: divide by nothing.")


def _vko_and_slips(x: Floats, codes: Ints) -> tuple[Floats, dict[Mistake, Floats]]:
    """Each variable's VKO, and what the usual mistakes give."""
    squares = squared_deviations(x, codes)
    return squares.sum(axis=0), {
        GRAND_MEAN: squared_deviations(x, 0 * codes).sum(axis=0),
        NOT_SQUARED: np.sqrt(squares).sum(axis=0),
        DIVIDED: squares.mean(axis=0),
    }


def _tree(draw: Draw, count: int) -> Tree:
    return draw.until(
        lambda: tree_of(draw.points(count), "ward"),
        lambda tree: not any(step.rivals for step in tree.steps[:-1]),
    )


def vko_by_variable(draw: Draw) -> Question:
    codes = np.array([0, 0, 1, 1, 1])
    table = draw.points(5, where=lambda x: not (x[2:].sum(axis=0) % 3).any())
    key, slips = _vko_and_slips(table.to_numpy(float), codes)
    return Question(
        "VKO, variable by variable",
        [
            f"The clusters are {groups(pd.Series(codes, table.index))}. Find the VKO for X, the "
            "VKO for Y, and their total.",
            table.T,
        ],
        numbers(
            {"X": key[0], "Y": key[1], "total": key.sum()},
            {mistake: [*parts, parts.sum()] for mistake, parts in slips.items()},
        ),
        [
            "Start with four means: X and Y, in each of the two clusters.",
            "For X, subtract from each unit the mean of its own cluster, square, and add the five "
            "squares. Do the same for Y.",
        ],
        [Arithmetic(vko_terms(table, codes))],
    )


def candidates(draw: Draw) -> Question:
    tree = _tree(draw, 3)
    table, step = pd.DataFrame(tree.table), tree.steps[0]
    costs = step.matrix[np.triu_indices(3, 1)]
    merged = {"A with B": [0, 0, 1], "A with C": [0, 1, 0], "B with C": [0, 1, 1]}
    sums = [arithmetic(name, *vko_terms(table, np.array(codes))) for name, codes in merged.items()]
    return Question(
        "Price each candidate",
        [
            "Each of these points is still a cluster of its own, so VKO is 0. What would VKO be "
            "after each of the three possible merges? Which pair does Ward's method choose?",
            table.T,
        ],
        numbers(dict(zip(merged, costs, strict=True)), {DISTANCE: 2 * costs})
        | {"pair": Names(step.members, among=table.index)},
        [
            "The mean of a pair lies halfway between the two. A unit on its own adds nothing.",
            "Each pair gives four squares: two units times two variables. The lowest sum wins.",
        ],
        [*sums, step.sentence],
    )


def next_merge(draw: Draw) -> Question:
    tree = _tree(draw, 5)
    step = tree.steps[2]
    places = [step.cluster(*pair[:2]) for pair in step.candidates()]
    dearer = Mistake("not the cheapest merge", "Another merge raises VKO less; price all three.")
    return Question(
        "The increase and the total",
        [
            f"After two merges of Ward's method the clusters are {groups(tree.cut(3))}. Which "
            "units make up the next new cluster? By how much does VKO increase, and what is the "
            "level of that merge?",
            pd.DataFrame(tree.table).T,
        ],
        {
            "new cluster": Names(step.members, {dearer: places[1]}, among=tree.units),
            "increase": Number(step.increase, {TOTAL: step.level}, by_hand=True),
            "level": Number(step.level, {INCREASE: step.increase}, by_hand=True),
        },
        [
            "Find the VKO of the three clusters as they are. Then try each of the three merges.",
            "The level is the VKO of all the clusters after the merge, the untouched one included.",
        ],
        [step],
    )


def by_hand(draw: Draw) -> Question:
    tree = _tree(draw, 4)
    slips = {INCREASE: np.diff(tree.levels, prepend=0), DISTANCE: 2 * tree.levels}
    return Question(
        "Ward's method by hand",
        [
            "Cluster these points by Ward's method. Give the three levels (the total VKO after "
            "each merge) to two decimals, and the two clusters before the last merge.",
            pd.DataFrame(tree.table).T,
        ],
        {"levels": Numbers(tree.levels, slips, by_hand=True), "clusters": Clusters(tree.cut(2))},
        [
            "At each step, try the possible merges and keep the one with the lowest total VKO.",
            f"The first step: {tree.steps[0].sentence}",
        ],
        [tree.steps],
    )


def vko_function(draw: Draw) -> Question:
    def expected(rows: list[list[int]]) -> Answer:
        x = np.array(rows, float)
        axis = Mistake("one mean for the whole table", "Each column has its own mean: axis=0.")
        key, slips = _vko_and_slips(x, np.zeros(len(x), dtype=np.intp))
        del slips[GRAND_MEAN]  # With one cluster, that is the right mean.
        totals = {mistake: parts.sum() for mistake, parts in slips.items()}
        return Number(key.sum(), {axis: ((x - x.mean()) ** 2).sum()} | totals)

    head = "def cluster_vko(points):\n    "
    return function_question(
        "Write VKO",
        "Complete the function so that it returns the VKO of one cluster, as one number. "
        "`points` is a NumPy array with a row for each unit and a column for each variable.",
        Function(f"{head}return ...", [[draw.points(n).to_numpy().tolist()] for n in (3, 4, 2)]),
        expected,
        ["`points.mean(axis=0)` is the mean of each column. Subtract, square and add."],
        f"{head}return ((points - points.mean(axis=0)) ** 2).sum()",
    )


def lowest_vko(_: Draw) -> Question:
    return written_question(
        "The lowest VKO",
        'A classmate says: "Low VKO is good, so I cut the dendrogram where VKO is lowest." '
        "Answer them in three or four sentences.",
        [
            "Says what VKO measures.",
            "Says where this rule would cut, and why.",
            "Offers a better way to choose the cut.",
        ],
        "VKO measures how far units lie from the means of their clusters. No merge can lower "
        "it, so it is lowest, at 0, when every unit is alone, and that summarises nothing. "
        "Cut below a merge that costs much more than those before it, and check that the "
        "clusters make sense.",
    )
