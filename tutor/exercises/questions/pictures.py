"""Reading the pictures of an analysis: arrows, heat map, box plots and the elbow."""

from functools import partial

import numpy as np
import pandas as pd

import tutor
from tutor._common.notation import joined, number
from tutor._graphics.projection import plane_of
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.blocks import Picture
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.exercises.questions.kinds import choice_question
from tutor.exercises.questions.points import tree_of


def _places(names: pd.Index, xy: np.ndarray) -> str:
    spots = (f"{name} ({x:.2f}, {y:.2f})" for name, (x, y) in zip(names, xy, strict=True))
    return "; ".join(spots)


def arrows(draw: Draw) -> Question:
    nutrients = ["nitrogen", "phosphorus", "potassium"]
    asked = draw.choice(nutrients)

    def soils() -> pd.DataFrame:
        return pd.DataFrame({name: draw.integers(6, 1, 9) for name in nutrients}, list("ABCDEF"))

    def is_clear(table: pd.DataFrame) -> bool:
        """The picture must tell the truth, and by a margin that the eye can see."""
        plane = plane_of(table)
        arrow = plane.basis[nutrients.index(asked)]
        along, values = plane.xy @ arrow, table[asked].to_numpy()
        ends_stand_out = min(np.diff(np.sort(along))[[0, -1]]) > 1.5
        same_ends = (along.argmax(), along.argmin()) == (values.argmax(), values.argmin())
        return ends_stand_out and same_ends and arrow @ arrow > 0.6

    table = draw.until(soils, is_clear)
    plane, most, least = plane_of(table), table[asked].idxmax(), table[asked].idxmin()
    words = (
        f"Soils at {_places(table.index, plane.xy)}. "
        f"Arrows from the middle towards {_places(table.columns, plane.basis)}"
    )
    backwards = Mistake("arrow read backwards", "A variable grows in the direction of its arrow.")
    return Question(
        "Follow an arrow",
        [
            f"Six soils were graded for three nutrients. Which has the most {asked}, "
            "and which the least?",
            Picture(
                words, paint=lambda ax: tutor.plot.scatter(table, arrows=True, ax=ax).axis("off")
            ),
        ],
        {
            "most": Names(most, {backwards: least}, among=table.index),
            "least": Names(least, {backwards: most}, among=table.index),
        },
        ["Extend the arrow both ways. Which soil lies farthest along that line, at each end?"],
        [f"{most} lies farthest along the arrow, and {least} farthest against it.", table.T],
    )


def heat_map(draw: Draw) -> Question:
    red, white = draw.sample(["yield", "height", "protein"], 2)
    own = "Each column is standardised on its own, so a shade compares a unit with the other units."
    return choice_question(
        draw,
        "Read a heat map",
        f"In a heat map of wheat varieties, one row is dark red for {red} and white for {white}. "
        "What do you know of that variety?",
        f"Its {red} is far above the mean, and its {white} is about average.",
        {
            f"Its {red} is a larger number than its {white}.": Mistake("columns compared", own),
            f"Its {red} is high, and its {white} is zero.": Mistake(
                "white taken for zero", "White is 0 on the standardised scale. Which value is that?"
            ),
            f"Its {red} is high, and its {white} was not measured.": Mistake(
                "white taken for a gap", "An empty cell is grey."
            ),
        },
        "What does the scale beside the heat map measure?",
        f"{own} White is the column's mean, red is above it, and blue below.",
    )


def box_plots(draw: Draw) -> Question:
    typical, far, wide = draw.sample([1, 2, 3], 3)
    steps, middle = np.array([-3, -2, -2, -1, 0, 1, 2, 2, 3]), draw.integer(40, 60)
    herds = {
        typical: middle + 2 * steps,
        far: np.append(middle - 14 + steps[:-1], middle + draw.integer(25, 35)),
        wide: middle - 8 + 6 * steps,
    }
    cows = pd.DataFrame(herds).sort_index(axis=1).melt(value_name="cows")
    words = ". ".join(
        f"Cluster {cluster} has the values {', '.join(map(str, herds[cluster]))}"
        for cluster in sorted(herds)
    )
    dot = Mistake("judged by one far unit", "A dot is a single unit. Look at the box and its line.")
    top = Mistake("top of the box read", "The median is the thick line inside the box.")
    paint = partial(
        tutor.plot.boxplots, cows[["cows"]], cows["variable"], title="Three clusters of farms"
    )
    return Question(
        "Read box plots",
        [
            "Which cluster has the highest median? In which is the middle half most spread out?",
            Picture(f"Box plots. {words}", paint=lambda ax: paint(ax=ax)),
        ],
        {
            "highest median": Number(typical, {dot: far, top: wide}),
            "most spread out": Number(wide, {dot: far}),
        },
        ["The thick line is the median, and the box holds the middle half of the units."],
        f"Cluster {typical} has the highest line, at {middle}, and cluster {wide} the tallest box. "
        f"Cluster {far} has the largest farm, but that is one unit.",
    )


def elbow(draw: Draw) -> Question:
    k, most = draw.integer(3, 5), 8
    # Each heap lies on an axis of its own, so that every split up to k gains much.
    centres = np.repeat(np.diag(36 - 4 * np.arange(k)), 8, axis=0)
    scatter = np.reshape(draw.integers(centres.size, -5, 5), centres.shape)
    tree = tree_of(pd.DataFrame(centres + scatter), "ward")
    vkos = joined((number(level, 0) for level in tree.levels[::-1][:most]), "; ")
    words = f"An elbow plot. From k = 1 on, VKO is {vkos}"
    curve = Picture(words, paint=lambda ax: tutor.plot.elbow(tree, most=most, ax=ax))
    first = Mistake("largest fall taken", "The first fall is nearly always the largest.")
    lowest = Mistake("lowest VKO taken", "VKO falls with every further cluster.")
    late = Mistake("one past the elbow", "The step to that k already gained little.")
    return Question(
        "Find the elbow",
        ["At which k is the elbow of this curve?", curve],
        Number(k, {first: 2, lowest: most, late: k + 1}),
        ["Start from the right, and follow the flat part until the curve turns upwards."],
        f"Every step up to k = {k} removes much of the VKO that is left. Later steps gain little.",
    )
