"""The weather stations, with a few left out so that the numbers are new."""

from dataclasses import replace
from functools import cache

import pandas as pd

import tutor
from tutor.cluster.agreement import match_labels
from tutor.cluster.kmeans import kmeans
from tutor.cluster.optimum import optimal_partition
from tutor.cluster.relocation import relocate
from tutor.cluster.results.tree import Tree
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.blocks import Code
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions import samples
from tutor.exercises.questions.basics import MEANINGS
from tutor.exercises.questions.common import (
    choice_question,
    squared,
    tree_of,
)
from tutor.exercises.questions.samples import WARD, Sample
from tutor.metrics.normalization import normalize

_all_stations = cache(tutor.datasets.stations)
_all_standardised = cache(lambda: normalize(_all_stations()))
EARLY = Mistake(
    "standardised before dropping", "Drop the stations first, and standardise the rest."
)
ALL_STATIONS = Mistake(
    "all 19 stations used", "This exercise has fewer: begin with its line that drops three."
)


def fewer_stations(draw: Draw) -> pd.DataFrame:
    """Kredarica hides every other difference, so it goes, with two more."""
    others = [name for name in _all_stations().index if name != "Kredarica"]
    return _all_stations().drop(["Kredarica", *draw.sample(others, 2)])


@cache
def _ward_tree(names: tuple[str, ...]) -> Tree:
    """Ward's tree of these stations, standardised. A class shares few enough sets to keep them."""
    return tree_of(normalize(_all_stations().loc[list(names)]), "ward")


def _ward(table: pd.DataFrame, k: int) -> pd.Series:
    return _ward_tree(tuple(table.index)).cut(k)


def loading(table: pd.DataFrame) -> Code:
    dropped = ", ".join(f'"{name}"' for name in _all_stations().index if name not in table.index)
    return code(f"table = datasets.stations().drop([{dropped}])")


def _sample(table: pd.DataFrame) -> Sample:
    tree, mix_ups = _ward_tree(tuple(table.index)), {ALL_STATIONS: _all_standardised()}
    return Sample(table, _all_stations(), tree, loading(table), EARLY, "station", mix_ups)


def nearest_station(draw: Draw) -> Question:
    table = _all_stations()
    raw, scaled = (squared(each).to_frame() for each in (table, normalize(table)))
    first, second = (d.mask(d == 0).idxmin() for d in (raw, scaled))
    name = draw.choice(table.index[first != second])
    return samples.nearest(
        table,
        name,
        f"Which of the stations is nearest to {name} on the raw values, and which after "
        "standardising? Use squared Euclidean distances.",
        "station",
        "The raw neighbour has similar precipitation, whatever else it has:",
    )


def ward_cut(draw: Draw) -> Question:
    table, k = fewer_stations(draw), draw.integer(3, 4)
    opening = "Three stations have closed. Standardise the rest"
    return samples.ward_cut(_sample(table), k, "Ward's method on fewer stations", opening)


def describe_cluster(draw: Draw) -> Question:
    table, name = fewer_stations(draw), draw.choice(["padavine", "dni_sneg"])
    labels, everyone = _ward(table, 3), _ward(_all_stations(), 3)
    station = draw.choice(labels.index[labels.map(labels.value_counts()) > 2])
    words = f"{MEANINGS[name]} (`{name}`)"
    question = samples.describe_cluster(_sample(table), 3, station, name, words)
    others = _all_stations()[name][everyone == everyone[station]]
    slips = {"size": len(others), "mean": others.mean()}
    parts = {
        part: replace(answer, mistakes={**answer.mistakes, ALL_STATIONS: slips[part]})
        for part, answer in question.parts.items()
    }
    return replace(question, answer=parts)


def read_profiles(draw: Draw, numbering: str = "usual") -> Question:
    table = fewer_stations(draw)
    labels = _ward(table, 4)
    if numbering == "shuffled":  # Or most of a class would have the same answer.
        labels = labels.map(dict(enumerate(draw.sample(range(1, 5), 4), 1)))
    return samples.read_profiles(
        _sample(table),
        labels,
        "These are the profiles of four clusters of stations. Give the number of the cluster "
        "that is wettest, the one with most snow, and the one with the mildest nights. "
        "`padavine` is precipitation, `dni_sneg` days with snow, and `temp_pmin` and `temp_pmax` "
        "are the daily minimum and maximum temperatures.",
        {"wettest": "padavine", "most snow": "dni_sneg", "mildest nights": "temp_pmin"},
    )


def best_of_starts(draw: Draw) -> Question:
    table, k = fewer_stations(draw), draw.integer(4, 5)
    return samples.best_of_starts(_sample(table), sorted(draw.sample(table.index, k)))


def who_moved(draw: Draw) -> Question:
    units = list("ABCDEFGH")
    before = pd.Series([1, 1, 1, 2, 2, 2, 3, 3], units)
    mover, after = draw.choice(units[:6]), before.copy()
    after[mover] = 3
    after = after.map({1: 2, 2: 3, 3: 1})
    literal = Mistake("cluster numbers compared", "The numbers are only names; compare the groups.")
    return Question(
        "Who really moved?",
        [
            "Two methods labelled the same eight units. Which units changed company?",
            pd.DataFrame({"Ward": before, "k-means": after}).T,
        ],
        Names(mover, {literal: before.index[before != after]}, among=units),
        ["Write out the three groups of each method, without their numbers."],
        [
            "`tutor.match_labels` renumbers one partition to fit the other:",
            pd.DataFrame({"Ward": before, "k-means": match_labels(after, like=before)}).T,
        ],
    )


def improve_ward(draw: Draw) -> Question:
    table = draw.until(
        lambda: fewer_stations(draw), lambda t: len(relocate(normalize(t), _ward(t, 4)).steps) == 2
    )
    z = normalize(table)
    fit, best = relocate(z, _ward(table, 4)), optimal_partition(z, 4)
    start, move = fit.steps
    unmoved = Mistake("Ward's VKO taken for the lowest", "Ward cannot undo an early merge.")
    slips = _sample(table).badly_prepared(lambda wrong: kmeans(wrong, 4).vko)
    return Question(
        "Improve on Ward",
        [
            "Standardise these stations and cut Ward's tree into 4 clusters. Relocation then moves "
            "one station: which? And what is the lowest VKO of all partitions into 4?",
            loading(table),
        ],
        {
            "station": Names(move.changed, among=table.index),
            "lowest VKO": Number(best.vko, {unmoved: start.vko} | slips),
        },
        ["Look at the `.steps` of `tutor.relocate`. Only `tutor.optimal_partition` gives a proof."],
        [
            code(f"{WARD}\ntutor.relocate(z, tree.cut(4)).steps\ntutor.optimal_partition(z, 4)"),
            move,
            best,
        ],
    )


def why_it_moves(draw: Draw) -> Question:
    return choice_question(
        draw,
        "Nearer, and yet it moves",
        "A station is nearer to the centre of its own large cluster than to a lone station "
        "next door. Yet VKO falls when it joins the lone station. How can that be?",
        "Both centres shift, and the small cluster's centre comes halfway to meet it.",
        {
            "k-means had not converged.": Mistake(
                "convergence blamed", "k-means never moves a unit from its nearest centre."
            ),
            "It is more like the lone station than like any in its own cluster.": Mistake(
                "similarity blamed", "It can move even if its nearest neighbour stays behind."
            ),
            "VKO always falls when the clusters become more equal in size.": Mistake(
                "sizes alone blamed", "Moving a distant station would raise it."
            ),
        },
        "Where is the centre of a cluster of one, after a second station joins it?",
        "Joining a lone station costs only half the squared distance to it, while leaving a "
        "large cluster saves a little more than the whole squared distance to its centre.",
    )


def name_clusters(draw: Draw) -> Question:
    table = fewer_stations(draw)
    labels = _ward(table, 3)
    text = (
        "These are the means of three clusters of stations. Give each a short name, and "
        "describe it in a sentence that a farmer could use."
    )
    means = table.groupby(labels).mean().round(1)
    return samples.name_clusters(labels, [text, means], "numbers and their units (°C, mm, days)")
