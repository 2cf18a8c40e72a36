"""The weather stations, with a few left out so that the numbers are new."""

from functools import cache

import pandas as pd

from tutor import Partition, datasets, match_labels, optimal_partition, relocate
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions import samples
from tutor.exercises.questions.basics import MEANINGS
from tutor.exercises.questions.kinds import choice_question
from tutor.exercises.questions.points import squared
from tutor.exercises.questions.samples import WARD, Sample, quoted
from tutor.exercises.sampling import Clustering

_all_stations = cache(lambda: Clustering(datasets.stations()))
EARLY = Mistake(
    "standardised before dropping", "Drop the stations first, and standardise the rest."
)
ALL_STATIONS = Mistake(
    "all 19 stations used", "This exercise has fewer: begin with its line that drops three."
)


@cache
def _without(closed: frozenset[str]) -> Sample:
    """There are only 153 of these, so a class shares their results."""
    whole, mix_ups = _all_stations().table, {ALL_STATIONS: _all_stations()}
    dropped = [name for name in whole.index if name in closed]
    loading = code(f"table = datasets.stations().drop([{', '.join(map(quoted, dropped))}])")
    return Sample(Clustering(whole.drop(dropped)), whole, loading, EARLY, "station", mix_ups)


def fewer_stations(draw: Draw) -> Sample:
    """Kredarica hides every other difference, so it goes, with two more."""
    others = [name for name in _all_stations().table.index if name != "Kredarica"]
    return _without(frozenset(["Kredarica", *draw.sample(others, 2)]))


def nearest_station(draw: Draw) -> Question:
    table = _all_stations().table
    raw, scaled = (squared(each).to_frame() for each in (table, _all_stations().z))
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
    sample, k = fewer_stations(draw), draw.integer(3, 4)
    opening = "Three stations have closed. Standardise the rest"
    return samples.ward_cut(sample, k, "Ward's method on fewer stations", opening)


def describe_cluster(draw: Draw) -> Question:
    sample, name = fewer_stations(draw), draw.choice(["padavine", "dni_sneg"])
    labels = sample.rows.tree.cut(3)
    station = draw.choice(labels.index[labels.map(labels.value_counts()) > 2])
    return samples.describe_cluster(sample, 3, station, name, f"{MEANINGS[name]} (`{name}`)")


def read_profiles(draw: Draw, numbering: str = "usual") -> Question:
    sample = fewer_stations(draw)
    labels = sample.rows.tree.cut(4)
    if numbering == "shuffled":  # Or most of a class would have the same answer.
        labels = labels.map(dict(enumerate(draw.sample(range(1, 5), 4), 1)))
    return samples.read_profiles(
        sample,
        labels,
        "These are the profiles of four clusters of stations. Give the number of the cluster "
        "that is wettest, the one with most snow, and the one with the mildest nights. "
        "`padavine` is precipitation, `dni_sneg` days with snow, and `temp_pmin` and `temp_pmax` "
        "are the daily minimum and maximum temperatures.",
        {"wettest": "padavine", "most snow": "dni_sneg", "mildest nights": "temp_pmin"},
    )


def best_of_starts(draw: Draw) -> Question:
    sample, k = fewer_stations(draw), draw.integer(4, 5)
    return samples.best_of_starts(sample, sorted(draw.sample(sample.rows.table.index, k)))


def who_moved(draw: Draw) -> Question:
    before = pd.Series([1, 1, 1, 2, 2, 2, 3, 3], list("ABCDEFGH"))
    mover, after = draw.choice("ABCDEF"), before.copy()
    after[mover] = 3
    after = after.map({1: 2, 2: 3, 3: 1})
    literal = Mistake("cluster numbers compared", "The numbers are only names; compare the groups.")
    return Question(
        "Who really moved?",
        [
            "Two methods labelled the same eight units. Which units changed company?",
            pd.DataFrame({"Ward": before, "k-means": after}).T,
        ],
        Names(mover, {literal: before.index[before != after]}, among=before.index),
        ["Write out the three groups of each method, without their numbers."],
        [
            "`tutor.match_labels` renumbers one partition to fit the other:",
            pd.DataFrame({"Ward": before, "k-means": match_labels(after, like=before)}).T,
        ],
    )


def improve_ward(draw: Draw) -> Question:
    def relocated(sample: Sample) -> Partition:
        return relocate(sample.rows.z, sample.rows.tree.cut(4))

    sample = draw.until(lambda: fewer_stations(draw), lambda each: len(relocated(each).steps) == 2)
    (start, move), best = relocated(sample).steps, optimal_partition(sample.rows.z, 4)
    unmoved = Mistake("Ward's VKO taken for the lowest", "Ward cannot undo an early merge.")
    slips = sample.badly_prepared(lambda wrong: wrong.best_kmeans(4).vko)
    calls = "tutor.relocate(z, tree.cut(4)).steps\ntutor.optimal_partition(z, 4)"
    return Question(
        "Improve on Ward",
        [
            "Standardise these stations and cut Ward's tree into 4 clusters. Relocation then moves "
            "one station: which? And what is the lowest VKO of all partitions into 4?",
            sample.loading,
        ],
        {
            "station": Names(move.changed, among=sample.rows.table.index),
            "lowest VKO": Number(best.vko, {unmoved: start.vko} | slips),
        },
        ["Look at the `.steps` of `tutor.relocate`. Only `tutor.optimal_partition` gives a proof."],
        [code(f"{WARD}\n{calls}"), move, best],
    )


def why_it_moves(draw: Draw) -> Question:
    early = Mistake("convergence blamed", "k-means never moves a unit from its nearest centre.")
    alike = Mistake("similarity blamed", "It can move even if its nearest neighbour stays behind.")
    sizes = Mistake("sizes alone blamed", "Moving a distant station would raise it.")
    return choice_question(
        draw,
        "Nearer, and yet it moves",
        "A station is nearer to the centre of its own large cluster than to a lone station "
        "next door. Yet VKO falls when it joins the lone station. How can that be?",
        "Both centres shift, and the small cluster's centre comes halfway to meet it.",
        {
            "k-means had not converged.": early,
            "It is more like the lone station than like any in its own cluster.": alike,
            "VKO always falls when the clusters become more equal in size.": sizes,
        },
        "Where is the centre of a cluster of one, after a second station joins it?",
        "Joining a lone station costs only half the squared distance to it, while leaving a "
        "large cluster saves a little more than the whole squared distance to its centre.",
    )


def name_clusters(draw: Draw) -> Question:
    rows = fewer_stations(draw).rows
    labels = rows.tree.cut(3)
    text = (
        "These are the means of three clusters of stations. Give each a short name, and "
        "describe it in a sentence that a farmer could use."
    )
    means = rows.table.groupby(labels).mean().round(1)
    return samples.name_clusters(labels, [text, means], "numbers and their units (°C, mm, days)")
