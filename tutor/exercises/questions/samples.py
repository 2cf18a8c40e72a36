"""The steps of an analysis, asked about a sample of any table: the stations, or a lecturer's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

import tutor
from tutor.exercises.answers import Answer, Clusters, Mistake, Names, Number
from tutor.exercises.blocks import Code, Picture, Text
from tutor.exercises.question import Question, code
from tutor.exercises.questions.kinds import written_question
from tutor.exercises.questions.mistakes import MEDIAN_FOR_MEAN, NOT_STANDARDISED, POPULATION_SD
from tutor.exercises.questions.points import squared
from tutor.exercises.questions.showing import groups
from tutor.exercises.questions.ward import INCREASE
from tutor.exercises.sampling import Clustering

WARD = """z = tutor.normalize(table, "n1")
tree = tutor.agglomerate(tutor.distances(z, "sqeuclidean"), "ward")"""


@dataclass(frozen=True)
class Sample:
    """Some `rows` of a `whole` table, and the code that loads them.

    `early` is the mistake of standardising the whole table first, and `unit` the word for a row.
    `mix_ups` are other tables that a student may have at hand.
    """

    rows: Clustering
    whole: pd.DataFrame
    loading: Code
    early: Mistake
    unit: str = "unit"
    mix_ups: Mapping[Mistake, Clustering] = field(default_factory=dict)

    @cached_property
    def wrong(self) -> dict[Mistake, Clustering]:
        preparations = {
            NOT_STANDARDISED: lambda table: table,
            self.early: lambda table: tutor.normalize(self.whole).loc[table.index],
        }
        return {m: Clustering(self.rows.table, prepare=way) for m, way in preparations.items()}

    def badly_prepared(self, result: Callable[[Clustering], object]) -> dict[Mistake, object]:
        """The `result` for each table that a student might use in place of the standardised one."""
        put_off = {mistake: partial(result, wrong) for mistake, wrong in self.wrong.items()}
        # Only a mix-up can come near the key, so it is computed now.
        return put_off | {mistake: result(other) for mistake, other in self.mix_ups.items()}


def quoted(name: object) -> str:
    """A name as Python code, whatever it holds."""
    return '"' + str(name).replace("\\", "\\\\").replace('"', '\\"') + '"'


def distances_from(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """The squared distances to the other units, in the columns raw and standardised."""
    tables = {"raw": table, "standardised": tutor.normalize(table)}
    return pd.DataFrame({way: squared(x).to_frame()[name] for way, x in tables.items()}).drop(name)


def nearest_both_ways(far: pd.DataFrame, among: pd.Index) -> dict[str, Answer]:
    """The nearest unit in each column of `distances_from`."""
    (first, second), scaled = far.idxmin(), np.sqrt(far["standardised"])
    early = Mistake("standardised too early", "This part asks about the raw values.")
    # With z rounded to two decimals, any of these can come out nearest.
    rivals = far.index[scaled < scaled.min() + 0.03].drop(second)
    return {
        "raw": Names(first, {early: second}, among=among),
        "standardised": Names(second, {NOT_STANDARDISED: first}, also=list(rivals), among=among),
    }


def nearest(table: pd.DataFrame, name: str, text: Text, unit: str, why: str) -> Question:
    far, column = distances_from(name, table), f"[{quoted(name)}].sort_values()"
    return Question(
        "Raw against standardised",
        text,
        nearest_both_ways(far, table.index),
        [
            '`tutor.distances(table, "sqeuclidean").to_frame()` is the matrix as a DataFrame.',
            f"Put `{column}` after it. The first entry is the {unit} itself.",
        ],
        [
            code(f'tutor.distances(table, "sqeuclidean").to_frame(){column}'),
            f"Then the same with `tutor.normalize(table)` in place of `table`. {why}",
            table.loc[[name, *far.idxmin()]],
        ],
        needs_computer=True,
    )


def ward_cut(sample: Sample, k: int, title: str, opening: str) -> Question:
    table, tree, n = sample.rows.table, sample.rows.tree, len(sample.rows.table)
    labels, level = tree.cut(k), tree.levels[-k]
    raw_cut = {NOT_STANDARDISED: lambda: sample.wrong[NOT_STANDARDISED].tree.cut(k)}
    slips = sample.badly_prepared(lambda wrong: wrong.tree.levels[-k]) | {
        Mistake("VKO of the raw table", "Compute it on z."): lambda: tutor.vko(table, labels),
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
        {"clusters": Clusters(labels, raw_cut), "VKO": Number(level, slips)},
        [
            "The calls are `tutor.normalize`, `tutor.distances` and `tutor.agglomerate`, in turn.",
            f"`tree.cut({k})` gives the labels, and `tutor.vko(z, labels)` their VKO.",
        ],
        [code(f"{WARD}\nlabels = tree.cut({k})\ntutor.vko(z, labels)")],
    )


def describe_cluster(sample: Sample, k: int, member: str, variable: str, words: str) -> Question:
    """About the cluster of `member`. `words` name the variable for a reader."""
    table, labels, units = sample.rows.table, sample.rows.tree.cut(k), f"{sample.unit}s"

    def values_in(rows: Clustering) -> pd.Series:
        cut = rows.tree.cut(k)
        return rows.table[variable][cut.eq(cut[member])]

    values, mixed_up = values_in(sample.rows), {m: values_in(r) for m, r in sample.mix_ups.items()}
    scaled = Mistake("standardised values described", "Describe clusters in the raw units.")
    slips = {scaled: sample.rows.z[variable][values.index].mean(), MEDIAN_FOR_MEAN: values.median()}
    return Question(
        "Describe a cluster",
        [
            f"Cut Ward's tree of these {units}, standardised, into {k} clusters. How many {units} "
            f"are in the cluster of {member}? What is their mean {words}, in the original units?",
            sample.loading,
        ],
        {
            "size": Number(len(values), {m: len(each) for m, each in mixed_up.items()}),
            "mean": Number(values.mean(), slips | {m: each.mean() for m, each in mixed_up.items()}),
        },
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
    z, means = sample.rows.z, sample.rows.z.groupby(labels).mean()
    lowest = Mistake("profile read upside down", f"Below 0 means below the average {sample.unit}.")

    def highest(name: str) -> Answer:
        # Nobody can tell these from the highest in the picture.
        level = means.index[means[name] > means[name].max() - 0.2].drop(top := means[name].idxmax())
        return Number(top, {lowest: means[name].idxmin()}, also=list(level))

    words = f"Each cluster's standardised means:\n{means.round(1).to_string()}"
    return Question(
        "Read the profiles",
        [text, Picture(words, paint=lambda ax: tutor.plot.profiles(z, labels, ax=ax))],
        {part: highest(name) for part, name in variables.items()},
        ["A thick line joins the means of one cluster. Find the highest above each variable."],
        ["Look for the highest mean of each variable. These are the values drawn:", means.round(2)],
    )


def best_of_starts(sample: Sample, names: list[str], possible: Sequence[float] = ()) -> Question:
    """`possible` are the VKOs that the best of the random starts can have with another seed."""
    k = len(names)
    once, best = tutor.kmeans(sample.rows.z, k, start=names), sample.rows.best_kmeans(k)
    one = Mistake("one start taken for the best", "Leave out start= to run many starts.")
    many = Mistake("start not given", "Pass the names as start= to make this one run.")
    slips_of_one = sample.badly_prepared(lambda wrong: tutor.kmeans(wrong.z, k, start=names).vko)
    slips_of_many = sample.badly_prepared(lambda wrong: wrong.best_kmeans(k).vko)
    others = [vko for vko in possible if abs(vko - best.vko) > 1e-6]
    calls = f"tutor.kmeans(z, {k}, start=start)\ntutor.kmeans(z, {k}, starts=1000)"
    return Question(
        "One start against many",
        [
            f"Standardise these {sample.unit}s and run k-means with k = {k}: once from the leaders "
            "in `start`, and then from 1,000 random starts. Give the VKO of each, to two decimals.",
            Code([*sample.loading.lines, f"start = [{', '.join(map(quoted, names))}]"]),
        ],
        {
            "one start": Number(once.vko, {many: best.vko} | slips_of_one),
            "many starts": Number(best.vko, {one: once.vko} | slips_of_many, also=others),
        },
        [f"`tutor.kmeans(z, {k}, start=start).vko` is the first of the two."],
        [code(f"z = tutor.normalize(table)\n{calls}"), once, best],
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
