"""Mistakes, kinds of question and small computations that several topics share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from tutor._common.notation import number
from tutor._common.printout import Arithmetic, Grid
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.results.tree import Tree
from tutor.exercises.answers import Answer, Choice, Mistake, Names, Written
from tutor.exercises.blocks import Picture, Text
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.metrics.distances import Distances, distances, triangle

if TYPE_CHECKING:
    from matplotlib.axes import Axes

UNSQUARED = Mistake(
    "distances left unsquared",
    "You used the Euclidean distance, and its square is wanted here: take no square root.",
)
SQUARED = Mistake("square root left out", "That is the squared distance; take the root at the end.")
MANHATTAN = Mistake(
    "differences not squared", "You added the differences as they are. Square each one first."
)
POPULATION_SD = Mistake(
    "n in place of n − 1",
    "This course divides the sum of squares by n − 1, as pandas does. NumPy needs ddof=1 for that.",
)
NOT_STANDARDISED = Mistake(
    "data not standardised",
    "This is what the raw values give, where the variable with the largest numbers decides.",
)
SUM_FOR_MEAN = Mistake("sum in place of mean", "Divide by the number of values.")
MEDIAN_FOR_MEAN = Mistake("median in place of mean", "That is the middle value, not the average.")


def choice_question(
    draw: Draw, title: str, text: Text, right: str, wrong: dict[str, Mistake], hint: str, why: Text
) -> Question:
    """The right option shuffled among wrong ones, each with the mistake that it stands for."""
    options = draw.sample([right, *wrong], len(wrong) + 1)
    slips = {mistake: option for option, mistake in wrong.items()}
    return Question(title, text, Choice(right, slips, options=options), [hint], why)


def written_question(title: str, text: Text, rubric: list[str], model_answer: str) -> Question:
    return Question(title, text, Written(rubric), working=model_answer)


def arithmetic(*lines: str) -> Arithmetic:
    return Arithmetic(lines)


def squared(table: pd.DataFrame) -> Distances:
    return distances(table, "sqeuclidean")


def tree_of(table: pd.DataFrame, linkage: str) -> Tree:
    return agglomerate(squared(table), linkage)


def all_differ(values: Iterable[float]) -> bool:
    """Whether there is no tie, nor anything so near one that rounding noise could matter."""
    return bool((np.diff(np.sort(list(values))) > 1e-6).all())


def matrix(d: Distances) -> Grid:
    return triangle(list(map(str, d.units)), d.matrix)


def on_a_line(values: Iterable[float], names: Iterable[str] = "ABCDEFGH") -> pd.DataFrame:
    """Units with one variable, in the order of their names."""
    return pd.DataFrame({"X": dict(zip(names, values, strict=False))}).sort_index()


def nearest_both_ways(raw: pd.Series, scaled: pd.Series, among: pd.Index) -> dict[str, Answer]:
    """The nearest unit by raw and by standardised squared distances."""
    first, second = raw.idxmin(), scaled.idxmin()
    early = Mistake("standardised too early", "This part asks about the raw values.")
    # With z rounded to two decimals, any of these can come out nearest.
    rivals = scaled.index[np.sqrt(scaled) < np.sqrt(scaled.min()) + 0.03].drop(second)
    return {
        "raw": Names(first, {early: second}, among=among),
        "standardised": Names(second, {NOT_STANDARDISED: first}, also=list(rivals), among=among),
    }


def groups(labels: pd.Series) -> str:
    """A partition in words: {A, B} and {C}."""
    members = labels.groupby(labels).groups.values()
    *rest, last = (f"{{{', '.join(map(str, units))}}}" for units in members)
    return f"{', '.join(rest)} and {last}"


def dendrogram(tree: Tree) -> Picture:
    """A bare dendrogram: the course's own plot would name the linkage and mark the largest jump."""

    def paint(ax: "Axes") -> None:
        # A dollar sign would start a formula.
        names = [str(unit).replace("$", r"\$") for unit in tree.units]
        is_sideways = max(map(len, names)) > 2
        joins = tree.to_scipy()
        joins[:, 2] = tree.levels  # SciPy has another scale for Ward's method.
        hierarchy.dendrogram(
            joins,
            labels=names,
            orientation="right" if is_sideways else "top",
            leaf_font_size=9 if is_sideways else None,
            link_color_func=lambda _: "#0072b2",
            ax=ax,
        )
        levels = ax.xaxis if is_sideways else ax.yaxis
        levels.set_label_text("level")
        levels.minorticks_on()
        levels.grid(alpha=0.3)
        ax.spines[["top", "right"]].set_visible(False)

    merges = "; ".join(
        f"{a} joins {b} at {number(level)}"
        for (a, b, *_), level in zip(tree.to_frame().to_numpy(), tree.levels, strict=True)
    )
    return Picture(f"A dendrogram in which {merges}", paint=paint)
