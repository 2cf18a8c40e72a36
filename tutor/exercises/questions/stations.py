"""The weather stations, with a few left out so that the numbers are new."""

from collections.abc import Callable
from functools import cache

import pandas as pd

import tutor
from tutor.cluster.agreement import match_labels
from tutor.cluster.kmeans import kmeans
from tutor.cluster.labels import vko
from tutor.cluster.optimum import optimal_partition
from tutor.cluster.relocation import relocate
from tutor.cluster.results.tree import Tree
from tutor.exercises.answers import Answer, Clusters, Mistake, Names, Number
from tutor.exercises.blocks import Code, Picture
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions.basics import MEANINGS
from tutor.exercises.questions.common import (
    MEDIAN_FOR_MEAN,
    NOT_STANDARDISED,
    POPULATION_SD,
    choice_question,
    groups,
    nearest_both_ways,
    squared,
    tree_of,
    written_question,
)
from tutor.exercises.questions.ward import INCREASE
from tutor.metrics.normalization import normalize
from tutor.selection.description import describe

_all_stations = cache(tutor.datasets.stations)
_all_standardised = cache(lambda: normalize(_all_stations()))
_WARD = """z = tutor.normalize(table, "n1")
tree = tutor.agglomerate(tutor.distances(z, "sqeuclidean"), "ward")"""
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


def _badly_prepared(
    table: pd.DataFrame, result: Callable[[pd.DataFrame], object]
) -> dict[Mistake, object]:
    """The `result` for each table that a student might use in place of this one, standardised."""
    z = _all_standardised()
    return {
        NOT_STANDARDISED: cache(lambda: result(table)),
        EARLY: cache(lambda: result(z.loc[table.index])),
        ALL_STATIONS: result(z),  # Not put off: it alone can come near the key.
    }


def nearest_station(draw: Draw) -> Question:
    table = _all_stations()
    raw, scaled = (squared(each).to_frame() for each in (table, normalize(table)))
    first, second = (d.mask(d == 0).idxmin() for d in (raw, scaled))
    name = draw.choice(table.index[first != second])
    return Question(
        "Raw against standardised",
        f"Which of the stations is nearest to {name} on the raw values, and which after "
        "standardising? Use squared Euclidean distances.",
        nearest_both_ways(raw[name].drop(name), scaled[name].drop(name), table.index),
        [
            '`tutor.distances(table, "sqeuclidean").to_frame()` is the matrix as a DataFrame.',
            f'Put `["{name}"].sort_values()` after it. The first entry is the station itself.',
        ],
        [
            code(f'tutor.distances(table, "sqeuclidean").to_frame()["{name}"].sort_values()'),
            "Then the same with `tutor.normalize(table)` in place of `table`. The raw neighbour "
            "has similar precipitation, whatever else it has:",
            table.loc[[name, first[name], second[name]]],
        ],
    )


def ward_cut(draw: Draw) -> Question:
    table, k = fewer_stations(draw), draw.integer(3, 4)
    tree, n = _ward_tree(tuple(table.index)), len(table)
    labels, level = tree.cut(k), tree.levels[-k]
    slips = _badly_prepared(table, lambda wrong: tree_of(wrong, "ward").levels[-k]) | {
        Mistake("VKO of the raw table", "Compute it on z."): lambda: vko(table, labels),
        INCREASE: tree.steps[-k].increase,
        POPULATION_SD: level * n / (n - 1),
    }
    return Question(
        "Ward's method on fewer stations",
        [
            "Three stations have closed. Standardise the rest, apply Ward's method and cut into "
            f"{k} clusters. Give the clusters, and the VKO of that partition to two decimals.",
            loading(table),
        ],
        {
            "clusters": Clusters(labels, {NOT_STANDARDISED: lambda: tree_of(table, "ward").cut(k)}),
            "VKO": Number(level, slips),
        },
        [
            "The calls are `tutor.normalize`, `tutor.distances` and `tutor.agglomerate`, in turn.",
            f"`tree.cut({k})` gives the labels, and `tutor.vko(z, labels)` their VKO.",
        ],
        [code(f"{_WARD}\nlabels = tree.cut({k})\ntutor.vko(z, labels)")],
    )


def describe_cluster(draw: Draw) -> Question:
    table = fewer_stations(draw)
    z, name = normalize(table), draw.choice(["padavine", "dni_sneg"])
    labels = _ward(table, 3)
    station = draw.choice(labels.index[labels.map(labels.value_counts()) > 2])
    own, means = labels[station], describe(table, labels, "mean")
    members = labels == own
    scaled = Mistake("standardised values described", "Describe clusters in the raw units.")
    everyone = _ward(_all_stations(), 3)
    others = _all_stations()[name][everyone == everyone[station]]
    slips = {
        scaled: z[name][members].mean(),
        MEDIAN_FOR_MEAN: table[name][members].median(),
        ALL_STATIONS: others.mean(),
    }
    return Question(
        "Describe a cluster",
        [
            "Cut Ward's tree of these stations, standardised, into 3 clusters. How many stations "
            f"are in the cluster of {station}? What is their mean {MEANINGS[name]} (`{name}`), "
            "in the original units?",
            loading(table),
        ],
        {
            "size": Number(members.sum(), {ALL_STATIONS: len(others)}),
            "mean": Number(means[name][own], slips),
        },
        [f'`labels["{station}"]` is the row to read in `tutor.describe(table, labels, "mean")`.'],
        [
            code(f'{_WARD}\ntutor.describe(table, tree.cut(3), "mean")'),
            means,
            f"{station} is in cluster {own}.",
        ],
    )


def read_profiles(draw: Draw) -> Question:
    z = normalize(fewer_stations(draw))
    labels = _ward(z, 4)
    means = z.groupby(labels).mean()

    def highest(name: str) -> Answer:
        lowest = Mistake("profile read upside down", "Below 0 means below the average station.")
        return Number(means[name].idxmax(), {lowest: means[name].idxmin()})

    return Question(
        "Read the profiles",
        [
            "These are the profiles of four clusters of stations. Give the number of the cluster "
            "that is wettest, the one with most snow, and the one with the mildest nights.",
            Picture(
                f"Each cluster's standardised means:\n{means.round(1)}",
                paint=lambda ax: tutor.plot.profiles(z, labels, ax=ax),
            ),
        ],
        {
            "wettest": highest("padavine"),
            "most snow": highest("dni_sneg"),
            "mildest nights": highest("temp_pmin"),
        },
        ["`padavine` is precipitation, `dni_sneg` snow, and `temp_pmin` the daily minimum."],
        ["Look for the highest mean of each variable. These are the values drawn:", means.round(2)],
    )


def best_of_starts(draw: Draw) -> Question:
    table, k = fewer_stations(draw), draw.integer(4, 5)
    z = normalize(table)
    names = sorted(draw.sample(table.index, k))
    once, best = kmeans(z, k, start=names), kmeans(z, k, starts=1000)
    listed = ", ".join(f'"{name}"' for name in names)
    one = Mistake("one start taken for the best", "Leave out start= to run many starts.")
    many = Mistake("start not given", "Pass the names as start= to make this one run.")

    def slips(start: str | list[str]) -> dict[Mistake, object]:
        return _badly_prepared(table, lambda wrong: kmeans(wrong, k, start=start).vko)

    return Question(
        "One start against many",
        [
            f"Standardise these stations and run k-means with k = {k}: once from the leaders in "
            "`start`, and then from 1,000 random starts. Give the VKO of each, to two decimals.",
            code("\n".join([*loading(table).lines, f"start = [{listed}]"])),
        ],
        {
            "one start": Number(once.vko, {many: best.vko} | slips(names)),
            "many starts": Number(best.vko, {one: once.vko} | slips("random")),
        },
        [f"`tutor.kmeans(z, {k}, start=start).vko` is the first of the two."],
        [
            code(
                f"z = tutor.normalize(table)\ntutor.kmeans(z, {k}, start=start)\n"
                f"tutor.kmeans(z, {k}, starts=1000)"
            ),
            once,
            best,
        ],
    )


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
    slips = _badly_prepared(table, lambda wrong: kmeans(wrong, 4).vko)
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
            code(f"{_WARD}\ntutor.relocate(z, tree.cut(4)).steps\ntutor.optimal_partition(z, 4)"),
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
    return written_question(
        "Name the clusters",
        [
            "These are the means of three clusters of stations. Give each a short name, and "
            "describe it in a sentence that a farmer could use.",
            table.groupby(labels).mean().round(1),
        ],
        [
            "Gives each cluster a name that fits its means.",
            "Backs each name with numbers and their units (°C, mm, days).",
            "Says what sets each cluster apart from the others.",
        ],
        "A good description picks the one or two variables in which a cluster is highest or "
        f"lowest, and quotes them. The clusters are {groups(labels)}.",
    )
