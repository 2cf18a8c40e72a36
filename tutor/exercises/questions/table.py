"""A lecturer's own table, from the choice of variables to an interpretation."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice, product

import numpy as np
import pandas as pd

from tutor._common.notation import number, square_of_difference
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.class_table import ClassTable
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions import samples
from tutor.exercises.questions.common import (
    MANHATTAN,
    NOT_STANDARDISED,
    POPULATION_SD,
    UNSQUARED,
    arithmetic,
    dendrogram,
    groups,
    squared,
    tree_of,
)
from tutor.exercises.questions.samples import WARD, Sample, quoted
from tutor.exercises.sampling import TRIED_K, Rows, fair_rows
from tutor.metrics.distances import distances
from tutor.selection.distance_indices import silhouette

EARLY = Mistake("standardised before sampling", "Take your own rows first, and standardise those.")
ALL_ROWS = Mistake("whole table used", "Use only your own rows: begin with the question's code.")


@lru_cache(maxsize=64)
def _students_rows(source: ClassTable, *seed: object) -> Rows:
    return fair_rows(source.frame, Draw(*seed, "rows"))


def _rows(draw: Draw, source: ClassTable) -> Rows:
    """The same rows for all of one student's questions."""
    return _students_rows(source, *draw.seed[:-1])


def _sample(rows: Rows, source: ClassTable) -> Sample:
    listed = f"mine = [{', '.join(map(quoted, rows.table.index))}]"
    reading = f"table = tutor.read_table({quoted(source.file)}, quiet=True).loc[mine]"
    return Sample(rows.table, source.frame, rows.tree, code(f"{listed}\n{reading}"), EARLY)


def _shuffled(draw: Draw, names: Iterable[str]) -> list[str]:
    return draw.sample(names := list(names), len(names))


def _fairest(questions: Iterable[Question]) -> Question:
    """The first on which every usual mistake loses a point.

    On some tables a mistake never shows, such as the median for the mean. It is then not named.
    """
    tried = []
    for question in islice(questions, 12):
        if question.is_fair():
            return question
        tried.append(question)
    parts = {
        name: replace(part, mistakes={m: v for m, v in part.mistakes.items() if part.catches(m)})
        for name, part in tried[0].parts.items()
    }
    return replace(tried[0], answer=parts)


def _rounded(values: pd.DataFrame, spread: pd.Series) -> pd.DataFrame:
    """Each variable to the digits that give its spread three figures."""
    return values.round({name: 2 - int(np.floor(np.log10(sd))) for name, sd in spread.items()})


def largest_spread(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    table, sd = rows.table, rows.table.std()
    name = str(sd.idxmax())
    level = Mistake("size taken for spread", "Distances grow with the spread, not with the mean.")
    variance = Mistake("variance in place of sd", "Take its square root.")
    question = Question(
        "Which variable would decide?",
        [
            f"This code takes your own {len(table)} units from the table; copy it into a new cell. "
            "Which variable would weigh most in distances on their raw values? And what is its "
            "standard deviation (sd)?",
            _sample(rows, source).loading,
        ],
        {
            "variable": Names(
                [name],
                {level: [table.mean().abs().idxmax()]},
                also=[[rival] for rival in sd.index[sd > 0.999 * sd.max()].drop(name)],
                among=table.columns,
            ),
            "sd": Number(
                sd[name],
                {
                    POPULATION_SD: table[name].std(ddof=0),
                    variance: sd[name] ** 2,
                    ALL_ROWS: source.frame[name].std(),
                },
            ),
        },
        ["`table.std()` gives the standard deviation of every column."],
        [
            code("table.std()"),
            "The largest spread gives the largest differences.",
            sd.to_frame("sd"),
        ],
    )
    return _fairest([question])


def standardise(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    centred = Mistake("not divided by the sd", "After subtracting the mean, divide by the sd.")

    def about(unit: str, name: str) -> Question:
        column, whole = rows.table[name], source.frame[name]
        deviation = column[unit] - column.mean()
        slips = {
            POPULATION_SD: deviation / column.std(ddof=0),
            centred: deviation,
            EARLY: (column[unit] - whole.mean()) / whole.std(),
        }
        return Question(
            "Standardise your table",
            [
                f"Standardise these units. What is the value of `{name}` for {unit} then, to two "
                "decimals?",
                _sample(rows, source).loading,
            ],
            {"z": Number(rows.z[name][unit], slips)},
            ["`tutor.normalize(table)` subtracts each column's mean and divides by its sd."],
            [
                code(f"tutor.normalize(table).loc[{quoted(unit)}, {quoted(name)}]"),
                f"The value is {number(column[unit])}, the mean {number(column.mean())} and the "
                f"sd {number(column.std())}.",
            ],
        )

    # Near 0, the mistakes would give nearly the right answer.
    cells = product(_shuffled(draw, rows.z.index), _shuffled(draw, rows.z.columns))
    return _fairest(about(*cell) for cell in cells if abs(rows.z[cell[1]][cell[0]]) > 0.7)


def nearest(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    return _fairest(
        samples.nearest(
            rows.table,
            name,
            [
                f"Which of these units is nearest to {name} on the raw values, and which after "
                "standardising? Use squared Euclidean distances.",
                _sample(rows, source).loading,
            ],
            "unit",
            "These are the unit and its two neighbours:",
        )
        for name in _shuffled(draw, rows.units_with_a_nearest())
    )


def ward_cut(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    title, opening = "Ward's method on your units", "Standardise these units"
    return _fairest([samples.ward_cut(_sample(rows, source), rows.k, title, opening)])


def best_of_starts(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    question = samples.best_of_starts(_sample(rows, source), rows.poor_start)
    # With another seed, a rare best result may be found or missed.
    best = question.parts["many starts"]
    others = [vko for vko in rows.best_results if abs(vko - best.key) > 1e-6]
    parts = {**question.parts, "many starts": replace(best, also=others)}
    return _fairest([replace(question, answer=parts)])


def choose_k(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    sample, widths = _sample(rows, source), rows.silhouettes
    k = TRIED_K[widths.argmax()]
    lowest = Mistake("lowest silhouette chosen", "A higher silhouette is better.")
    on_squares = Mistake("silhouette on squared distances", "Use the plain Euclidean distances.")

    def highest(table: pd.DataFrame) -> float:
        tree = tree_of(table, "ward")
        return max(silhouette(distances(table), tree.cut(each)) for each in TRIED_K)

    slips = sample.badly_prepared(highest) | {
        lowest: widths.min(),
        on_squares: silhouette(squared(rows.z), rows.tree.cut(k)),
    }
    question = Question(
        "How many clusters?",
        [
            "The silhouette, from −1 to 1, says how much nearer units are to their own cluster "
            "than to the next. Standardise these units and cut Ward's tree into 2, 3, 4 and 5 "
            "clusters. Which k has the best silhouette, and what is that, to two decimals? "
            "For one cut it is `tutor.indices.silhouette(tutor.distances(z), labels)`.",
            sample.loading,
        ],
        {"k": Number(k, {lowest: widths.idxmin()}), "silhouette": Number(widths[k], slips)},
        ["`tree.cut(2)` gives the labels of the first cut."],
        [
            code(f"{WARD}\ntutor.indices.silhouette(tutor.distances(z), tree.cut({k}))"),
            widths.rename_axis("k").to_frame("silhouette"),
        ],
    )
    return _fairest([question])


def describe_cluster(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    # `name_clusters` prints the means of k clusters, so this asks about one that it lacks.
    coarse, fine = (rows.tree.cut(k) for k in (rows.k, rows.k + 1))
    sizes = fine.map(fine.value_counts())
    sizes = sizes[sizes < coarse.map(coarse.value_counts())]
    member = draw.choice(sizes.index[sizes == sizes.max()])
    # To two decimals, a tiny mean would be 0.
    names = sorted(_shuffled(draw, rows.z.columns), key=lambda n: rows.table[n].abs().mean() < 0.5)
    return _fairest(
        samples.describe_cluster(_sample(rows, source), rows.k + 1, member, name, f"`{name}`")
        for name in names
    )


def name_clusters(draw: Draw, source: ClassTable) -> Question:
    rows = _rows(draw, source)
    table, labels = rows.table, rows.tree.cut(rows.k)
    means = table.groupby(labels).mean().rename(lambda label: f"cluster {label}")
    means.loc["all"] = table.mean()
    text = (
        f"Ward's method put {len(table)} units of the table into {rows.k} clusters. These are "
        "their means. Give each cluster a short name, and describe it in a sentence for someone "
        "who knows the subject but not the method."
    )
    shown = _rounded(means, table.std()).T
    return samples.name_clusters(labels, [text, shown], "numbers from the table")


# The questions below need no computer. Each draws other rows, so as not to answer one above.


def _pair_with_statistics(draw: Draw, whole: pd.DataFrame) -> pd.DataFrame:
    """Two units in two variables, over the mean and the sd, as they are printed."""
    pair = whole.loc[draw.sample(whole.index, 2), draw.sample(whole.columns, 2)]
    statistics = whole[pair.columns].agg(["mean", "std"]).set_axis(["mean", "sd"])
    return _rounded(pd.concat([pair, statistics]), statistics.iloc[1])


def _standardised(shown: pd.DataFrame) -> pd.DataFrame:
    return (shown.iloc[:2] - shown.iloc[2]) / shown.iloc[3]


def _is_worth_working(shown: pd.DataFrame) -> bool:
    """Both variables count, and two decimals on the way give the distance to within 1%."""
    z = _standardised(shown).to_numpy()
    exact, rounded = (np.diff(each, axis=0) ** 2 for each in (z, z.round(2)))
    return bool(exact.min() > 0.1 and abs(rounded.sum() / exact.sum() - 1) < 0.01)


def _distance_question(shown: pd.DataFrame) -> Question:
    z = _standardised(shown)
    steps = z.iloc[0] - z.iloc[1]
    slips = {
        NOT_STANDARDISED: ((steps * shown.iloc[3]) ** 2).sum(),
        UNSQUARED: np.hypot(*steps),
        MANHATTAN: steps.abs().sum(),
    }
    terms = " + ".join(square_of_difference(a, b) for a, b in z.round(2).T.to_numpy())
    return Question(
        "Standardise, then measure",
        [
            "Here are two units, and the mean and sd of two variables in the whole table. "
            f"Standardise the four values. Give the z of {z.index[0]} in `{z.columns[0]}`, and the "
            "squared Euclidean distance between the standardised units, to two decimals.",
            shown,
        ],
        {
            "z": Number(z.iloc[0, 0], by_hand=True),
            "distance": Number((steps**2).sum(), slips, by_hand=True),
        },
        ["z = (value − mean) / sd."],
        ["z = (value − mean) / sd gives:", z.round(2), arithmetic(f"distance = {terms}")],
    )


def distance_by_hand(draw: Draw, source: ClassTable) -> Question:
    def pair() -> pd.DataFrame:
        return draw.until(lambda: _pair_with_statistics(draw, source.frame), _is_worth_working)

    return _fairest(_distance_question(pair()) for _ in count())


def read_dendrogram(draw: Draw, source: ClassTable) -> Question:
    tree = fair_rows(source.frame, draw).tree
    # The last merge adds at least a fifteenth of the total, so a cut into 2 is always visible.
    gaps = {k: tree.levels[1 - k] - tree.levels[-k] for k in TRIED_K}
    k = draw.choice(k for k, gap in gaps.items() if gap > tree.levels[-1] / 16)
    labels, level = tree.cut(k), round(tree.levels[-k] + gaps[k] / 2, 1)
    sizes = labels.map(labels.value_counts())
    unit = draw.choice(sizes.index[sizes == sizes[sizes > 1].min()])

    def company(clusters: int) -> list[str]:
        cut = tree.cut(clusters)
        return list(cut.index[cut == cut[unit]])

    merges = Mistake("merges counted", "Count the branches that the cut crosses.")
    high = Mistake("cut too high", "One merge above the cut is counted.")
    question = Question(
        "Read a dendrogram",
        [
            f"Cut this dendrogram at level {number(level)}. How many clusters (k) does that give? "
            f"Which units are in the cluster of {unit}, itself included?",
            dendrogram(tree),
        ],
        {
            "k": Number(k, {merges: k - 1}),
            "units": Names(company(k), {high: company(k - 1)}, among=tree.units),
        },
        ["Lay a ruler across the picture at that level. Each branch it crosses is a cluster."],
        f"The cut lies between the merges at {number(tree.levels[-k], 2)} and "
        f"{number(tree.levels[1 - k], 2)}. The clusters are {groups(labels)}.",
    )
    return _fairest([question])


def read_profiles(draw: Draw, source: ClassTable) -> Question:
    rows = fair_rows(source.frame, draw)
    first, second = draw.sample(rows.telling_variables(), 2)
    return samples.read_profiles(
        _sample(rows, source),
        rows.tree.cut(rows.k),
        f"These are the profiles of {rows.k} clusters. Give the number of the cluster with the "
        f"highest mean in (a) `{first}` and (b) `{second}`.",
        {"(a)": first, "(b)": second},
    )
