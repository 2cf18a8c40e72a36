"""The steps of an analysis, metric distances and standardising."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tutor import distances, normalize
from tutor._common.notation import joined, number, square_of_difference
from tutor.exercises.answers import Answer, Mistake, Number, Numbers, numbers
from tutor.exercises.draw import Draw
from tutor.exercises.question import Function, Question, code, function_question
from tutor.exercises.questions import samples
from tutor.exercises.questions.kinds import choice_question, written_question
from tutor.exercises.questions.mistakes import MANHATTAN, POPULATION_SD, UNSQUARED, VARIANCE
from tutor.exercises.questions.points import all_differ, squared, untied_points
from tutor.exercises.questions.showing import arithmetic, matrix, written_z

SQUARED = Mistake("square root left out", "That is the squared distance; take the root at the end.")
SQUARE_OF_SUM = Mistake("sum squared", "Square each difference first, and add afterwards.")
SIGNS_KEPT = Mistake("signs kept", "Differences cancel unless you drop their minus signs.")
NOT_CENTRED = Mistake("mean not subtracted", "Subtract the mean first, and then divide.")


def between(rows: list[list[int]], metric: str) -> float:
    return float(distances(rows, metric).matrix[0, 1])


def two_rows(draw: Draw, width: int) -> list[list[int]]:
    """Two units whose differences have both signs, so that every slip shows."""
    return draw.until(
        lambda: [draw.integers(width, 1, 9), draw.integers(width, 1, 9)],
        lambda rows: np.diff(rows, axis=0).max() > 1 and np.diff(rows, axis=0).min() < -2,
    )


def next_step(draw: Draw) -> Question:
    early = "You need something that has not been made yet."
    return choice_question(
        draw,
        "What comes next?",
        "You have chosen 30 farms and three variables: area in hectares, number of cattle and "
        "yearly income in euros. What is the next step?",
        "Standardise the variables.",
        {
            "Compute the distances between the farms.": Mistake(
                "distances before scaling", "Euros run to thousands, and would drown the rest."
            ),
            "Run a clustering method.": Mistake("method before distances", early),
            "Describe the clusters.": Mistake("description before clusters", early),
        },
        "Could you add a difference in hectares to a difference in euros?",
        "The five steps are: choose units and variables; standardise if needed; choose a "
        "distance; cluster; interpret. These variables have different units, so the second "
        "step is needed.",
    )


def _squared_distance(a: list[int], b: list[int]) -> Answer:
    square, net = between([a, b], "sqeuclidean"), sum(a) - sum(b)
    slips = {UNSQUARED: square**0.5, MANHATTAN: between([a, b], "manhattan"), SQUARE_OF_SUM: net**2}
    return Number(square, slips)


def three_distances(draw: Draw) -> Question:
    rows = two_rows(draw, 3)
    table = pd.DataFrame(rows, ["A", "B"], ["clover", "daisy", "sorrel"])
    names = {"squared Euclidean": "sqeuclidean", "Euclidean": "euclidean", "Manhattan": "manhattan"}
    workings = [distances(table, metric).explain("A", "B") for metric in names.values()]
    square, root, blocks = (working.value for working in workings)
    net = sum(rows[0]) - sum(rows[1])
    return Question(
        "Three distances",
        [
            "Plants of three species were counted on the plots A and B. How far apart are the "
            "plots, by each of the three distances? Give two decimals where you have to round.",
            table,
        ],
        {
            "squared Euclidean": _squared_distance(*rows),
            "Euclidean": Number(root, {SQUARED: square, MANHATTAN: blocks}),
            "Manhattan": Number(blocks, {SIGNS_KEPT: abs(net)}),
        },
        [
            "All three start from the same differences, one for each species.",
            "Add their squares for the first distance, and take the root of that for the second. "
            "For Manhattan, add the differences without their signs.",
        ],
        [part for pair in zip(names, workings, strict=True) for part in pair],
    )


def fill_matrix(draw: Draw) -> Question:
    table = untied_points(draw, 4)
    d, grid = squared(table), matrix(squared(table))
    gaps = {(0, 2): ("A", "C"), (1, 3): ("B", "D"), (2, 3): ("C", "D")}
    keys = {f"d({a},{b})": d.matrix[gap] for gap, (a, b) in gaps.items()}
    blocks = [distances(table, "manhattan").matrix[gap] for gap in gaps]
    cells = [
        ["?" if (i, j) in gaps else cell for j, cell in enumerate(row)]
        for i, row in enumerate(grid.cells)
    ]
    return Question(
        "Complete the matrix",
        [
            table.T,
            "Three squared Euclidean distances between these points are missing. Fill them in.",
            replace(grid, cells=cells, marked=gaps),
        ],
        numbers(keys, {UNSQUARED: np.sqrt(list(keys.values())), MANHATTAN: blocks}),
        [
            "Square the difference in X, square the difference in Y, and add.",
            f"One of the given entries: {d.explain('A', 'B')!r}",
        ],
        [d.explain(*pair) for pair in gaps.values()],
    )


def distance_function(draw: Draw) -> Question:
    head = "def squared_distance(a, b):\n    return "
    return function_question(
        "Write a distance",
        "Complete the function so that it returns the squared Euclidean distance between two "
        "units. `a` and `b` are NumPy arrays of the same length, with one value for each "
        "variable.",
        Function(f"{head}...", [two_rows(draw, width) for width in (2, 3, 4)]),
        _squared_distance,
        [
            "`a - b` gives all the differences at once, and `** 2` squares each of them.",
            "`.sum()` adds up an array. Put brackets round what is to be added up.",
        ],
        f"{head}((a - b) ** 2).sum()",
    )


def _sample(draw: Draw, count: int) -> list[int]:
    """Different values with a whole mean that is not the first of them."""
    return draw.until(
        lambda: draw.sample(range(2, 20), count),
        lambda x: sum(x) % count == 0 and abs(x[0] * count - sum(x)) > 2 * count,
    )


def standardise(draw: Draw) -> Question:
    values = _sample(draw, 5)
    x = pd.Series(values, dtype=float)
    mean, sd, z = x.mean(), x.std(), normalize(values).to_numpy()[0, 0]
    slips = {POPULATION_SD: z * sd / x.std(ddof=0), VARIANCE: z / sd, NOT_CENTRED: values[0] / sd}
    terms = joined(square_of_difference(value, mean) for value in values)
    return Question(
        "Standardise by hand",
        f"Five apple trees gave {joined(values, ', ')} kg of fruit. Find the mean, "
        "the standard deviation (sd) and the standardised value z of the first tree, to two "
        "decimals.",
        {
            "mean": Number(mean),
            "sd": Number(sd, {POPULATION_SD: x.std(ddof=0), VARIANCE: sd**2}, by_hand=True),
            "z": Number(z, slips, by_hand=True),
        },
        [
            "For the sd, add the squared deviations from the mean, divide by n − 1, take the root.",
            "z = (value − mean) / sd. It is negative for a tree below the mean.",
        ],
        arithmetic(
            f"mean = ({joined(values)})/5 = {number(mean)}",
            f"sd = √(({terms})/4) = {number(sd)}",
            f"z = {written_z(values[0], mean, sd)}",
        ),
    )


def standardise_bug(draw: Draw) -> Question:
    def expected(values: list[int]) -> Answer:
        x = np.array(values, float)
        brackets = Mistake("brackets missing", "Only the mean is being divided by the sd.")
        slips = {
            brackets: x - x.mean() / x.std(ddof=1),
            POPULATION_SD: (x - x.mean()) / x.std(),
            NOT_CENTRED: x / x.std(ddof=1),
        }
        return Numbers(normalize(values)[0].tolist(), slips)

    source = "def standardise(x):\n    return {}"
    return function_question(
        "Find the bug",
        "This function should standardise the NumPy array `x` as `tutor.normalize` does. It "
        "runs without complaint, but its numbers are a little off. Repair it.",
        Function(source.format("(x - x.mean()) / x.std()"), [[_sample(draw, n)] for n in (3, 4)]),
        expected,
        ["Try it on `np.array([2, 4, 6])`. By hand the sd is 2, so z should be −1, 0 and 1."],
        source.format("(x - x.mean()) / x.std(ddof=1)"),
    )


def nearest_farm(draw: Draw) -> Question:
    def farms() -> pd.DataFrame:
        cows, income = draw.sample(range(5, 60), 5), draw.sample(range(20_000, 70_000, 1000), 5)
        return pd.DataFrame({"cows": cows, "income": income}, list("ABCDE"))

    def changes(table: pd.DataFrame) -> bool:
        far = samples.distances_from("A", table)
        return far.idxmin().is_unique and all(map(all_differ, far.to_numpy().T))

    table = draw.until(farms, changes)
    far = samples.distances_from("A", table)
    return Question(
        "Which farm is nearest?",
        [
            "Which farm is nearest to farm A by squared Euclidean distance: on the raw values, "
            "and after both variables are standardised? Income is in euros. Copy these lines "
            "into a new cell to begin.",
            code(
                f"cows = {table.cows.tolist()}\nincome = {table.income.tolist()}\n"
                'farms = pd.DataFrame({"cows": cows, "income": income}, list("ABCDE"))'
            ),
        ],
        samples.nearest_both_ways(far, table.index),
        working=["Squared distances from A:", far.T],
    )


def why_standardise(_: Draw) -> Question:
    return written_question(
        "Explain the difference",
        "Standardising can change which farm is nearest to another. Explain why, in three or "
        "four sentences, to someone who has not taken this course.",
        [
            "Says which variable decides the raw distances, and why.",
            "Says what standardising does to each variable.",
            "Gives a case in which you would not standardise.",
        ],
        "Incomes differ by thousands and herds by tens, so raw distances measure income and "
        "almost nothing else. Standardising gives each variable mean 0 and sd 1, so both "
        "count alike, whatever their units. If all variables share one unit, and a larger "
        "spread really does matter more, leave them as they are.",
    )
