"""The steps of an analysis, asked about a sample of any table: the stations, or a lecturer's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache

import pandas as pd

import tutor
from tutor.cluster.kmeans import kmeans
from tutor.cluster.labels import vko
from tutor.cluster.results.tree import Tree
from tutor.exercises.answers import Answer, Clusters, Mistake, Number
from tutor.exercises.blocks import Code, Picture, Text
from tutor.exercises.question import Question, code
from tutor.exercises.questions.common import (
    MEDIAN_FOR_MEAN,
    NOT_STANDARDISED,
    POPULATION_SD,
    groups,
    nearest_both_ways,
    squared,
    tree_of,
    written_question,
)
from tutor.exercises.questions.ward import INCREASE
from tutor.metrics.normalization import normalize

WARD = """z = tutor.normalize(table, "n1")
tree = tutor.agglomerate(tutor.distances(z, "sqeuclidean"), "ward")"""


@dataclass(frozen=True)
class Sample:
    """Some rows of a `whole` table, with Ward's `tree` of them and the code that loads them.

    `early` is the mistake of standardising the whole table first, and `unit` the word for a row.
    `mix_ups` are other standardised tables that a student may have at hand.
    """

    table: pd.DataFrame
    whole: pd.DataFrame
    tree: Tree
    loading: Code
    early: Mistake
    unit: str = "unit"
    mix_ups: Mapping[Mistake, pd.DataFrame] = field(default_factory=dict)

    def badly_prepared(self, result: Callable[[pd.DataFrame], object]) -> dict[Mistake, object]:
        """The `result` for each table that a student might use in place of the standardised one."""
        return {
            NOT_STANDARDISED: cache(lambda: result(self.table)),
            self.early: cache(lambda: result(normalize(self.whole).loc[self.table.index])),
            # Not put off: these alone can come near the key.
            **{mistake: result(z) for mistake, z in self.mix_ups.items()},
        }


def quoted(name: object) -> str:
    """A name as Python code, whatever it holds."""
    return '"' + str(name).replace("\\", "\\\\").replace('"', '\\"') + '"'


def nearest(table: pd.DataFrame, name: str, text: Text, unit: str, why: str) -> Question:
    raw, scaled = (squared(each).to_frame()[name].drop(name) for each in (table, normalize(table)))
    column = f"[{quoted(name)}].sort_values()"
    return Question(
        "Raw against standardised",
        text,
        nearest_both_ways(raw, scaled, table.index),
        [
            '`tutor.distances(table, "sqeuclidean").to_frame()` is the matrix as a DataFrame.',
            f"Put `{column}` after it. The first entry is the {unit} itself.",
        ],
        [
            code(f'tutor.distances(table, "sqeuclidean").to_frame(){column}'),
            f"Then the same with `tutor.normalize(table)` in place of `table`. {why}",
            table.loc[[name, raw.idxmin(), scaled.idxmin()]],
        ],
        needs_computer=True,
    )


def ward_cut(sample: Sample, k: int, title: str, opening: str) -> Question:
    table, tree, n = sample.table, sample.tree, len(sample.table)
    labels, level = tree.cut(k), tree.levels[-k]
    slips = sample.badly_prepared(lambda wrong: tree_of(wrong, "ward").levels[-k]) | {
        Mistake("VKO of the raw table", "Compute it on z."): lambda: vko(table, labels),
        INCREASE: tree.steps[-k].increase,
        POPULATION_SD: level * n / (n - 1),
    }
    return Question(
        title,
        [
            f"{opening}, apply Ward's method and cut into {k} clusters. Give the clusters, and the "
            "VKO of that partition to two decimals.",
            sample.loading,
        ],
        {
            "clusters": Clusters(labels, {NOT_STANDARDISED: lambda: tree_of(table, "ward").cut(k)}),
            "VKO": Number(level, slips),
        },
        [
            "The calls are `tutor.normalize`, `tutor.distances` and `tutor.agglomerate`, in turn.",
            f"`tree.cut({k})` gives the labels, and `tutor.vko(z, labels)` their VKO.",
        ],
        [code(f"{WARD}\nlabels = tree.cut({k})\ntutor.vko(z, labels)")],
    )


def describe_cluster(sample: Sample, k: int, member: str, variable: str, words: str) -> Question:
    """About the cluster of `member`. `words` name the variable for a reader."""
    table, labels, units = sample.table, sample.tree.cut(k), f"{sample.unit}s"
    members = labels == labels[member]
    scaled = Mistake("standardised values described", "Describe clusters in the raw units.")
    slips = {
        scaled: normalize(table)[variable][members].mean(),
        MEDIAN_FOR_MEAN: table[variable][members].median(),
    }
    return Question(
        "Describe a cluster",
        [
            f"Cut Ward's tree of these {units}, standardised, into {k} clusters. How many {units} "
            f"are in the cluster of {member}? What is their mean {words}, in the original units?",
            sample.loading,
        ],
        {"size": Number(members.sum()), "mean": Number(table[variable][members].mean(), slips)},
        [
            f"`labels[{quoted(member)}]` is the row to read in "
            '`tutor.describe(table, labels, "mean")`.'
        ],
        [
            code(f'{WARD}\ntutor.describe(table, tree.cut({k}), "mean")'),
            tutor.describe(table, labels, "mean"),
            f"{member} is in cluster {labels[member]}.",
        ],
    )


def read_profiles(
    sample: Sample, labels: pd.Series, text: str, variables: Mapping[str, str]
) -> Question:
    """Each part asks for the cluster that is highest in one of the `variables`."""
    z = normalize(sample.table)
    means = z.groupby(labels).mean()
    advice = f"Below 0 means below the average {sample.unit}."

    def highest(name: str) -> Answer:
        lowest = Mistake("profile read upside down", advice)
        # Nobody can tell these from the highest in the picture.
        level = means.index[means[name] > means[name].max() - 0.2].drop(top := means[name].idxmax())
        return Number(top, {lowest: means[name].idxmin()}, also=list(level))

    return Question(
        "Read the profiles",
        [
            text,
            Picture(
                f"Each cluster's standardised means:\n{means.round(1).to_string()}",
                paint=lambda ax: tutor.plot.profiles(z, labels, ax=ax),
            ),
        ],
        {part: highest(name) for part, name in variables.items()},
        ["A thick line joins the means of one cluster. Find the highest above each variable."],
        ["Look for the highest mean of each variable. These are the values drawn:", means.round(2)],
    )


def best_of_starts(sample: Sample, names: list[str]) -> Question:
    z, k = normalize(sample.table), len(names)
    once, best = kmeans(z, k, start=names), kmeans(z, k, starts=1000)
    one = Mistake("one start taken for the best", "Leave out start= to run many starts.")
    many = Mistake("start not given", "Pass the names as start= to make this one run.")

    def slips(start: str | list[str]) -> dict[Mistake, object]:
        return sample.badly_prepared(lambda wrong: kmeans(wrong, k, start=start).vko)

    return Question(
        "One start against many",
        [
            f"Standardise these {sample.unit}s and run k-means with k = {k}: once from the leaders "
            "in `start`, and then from 1,000 random starts. Give the VKO of each, to two decimals.",
            Code([*sample.loading.lines, f"start = [{', '.join(map(quoted, names))}]"]),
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


def name_clusters(labels: pd.Series, text: Text, evidence: str) -> Question:
    """`text` shows the clusters' means, and `evidence` is what a name must be backed with."""
    return written_question(
        "Name the clusters",
        text,
        [
            "Gives each cluster a name that fits its means.",
            f"Backs each name with {evidence}.",
            "Says what sets each cluster apart from the others.",
        ],
        "A good description picks the one or two variables in which a cluster is highest or "
        f"lowest, and quotes them. The clusters are {groups(labels)}.",
    )
