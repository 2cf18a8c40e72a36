"""A lecturer's own table, from the choice of variables to an interpretation.

No table can be drawn again until it suits, so each function offers questions for `fairest` to try.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

import numpy as np
import pandas as pd

from tutor._common.notation import equation, number, square_of_difference
from tutor._common.types import Floats
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.class_table import ClassTable
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions import mistakes, samples
from tutor.exercises.questions.points import squared
from tutor.exercises.questions.samples import WARD, Sample, quoted
from tutor.exercises.questions.showing import arithmetic, dendrogram, groups, written_z
from tutor.exercises.sampling import TRIED_K, Rows, fair_rows
from tutor.indices import silhouette

EARLY = Mistake("standardised before sampling", "Take your own rows first, and standardise those.")
ALL_ROWS = Mistake("whole table used", "Use only your own rows: begin with the question's code.")


@lru_cache(maxsize=64)
def _students_rows(source: ClassTable, *seed: object) -> Rows:
    return fair_rows(source.frame, Draw(*seed, "rows"))


def _sample(rows: Rows, source: ClassTable) -> Sample:
    listed = f"mine = [{', '.join(map(quoted, rows.table.index))}]"
    reading = f"table = tutor.read_table({quoted(source.file)}, quiet=True).loc[mine]"
    return Sample(rows, source.frame, code(f"{listed}\n{reading}"), EARLY)


def _own(draw: Draw, source: ClassTable) -> tuple[Rows, Sample]:
    """The same rows for all of one student's questions."""
    rows = _students_rows(source, *draw.seed[:-1])
    return rows, _sample(rows, source)


def _shuffled(draw: Draw, names: Iterable[str]) -> list[str]:
    return draw.sample(names := list(names), len(names))


def fairest(questions: Iterable[Question]) -> Question:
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


def largest_spread(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    table, sd = rows.table, rows.table.std()
    name = str(sd.idxmax())
    rivals = [[rival] for rival in sd.index[sd > 0.999 * sd.max()].drop(name)]
    level = Mistake("size taken for spread", "Distances grow with the spread, not with the mean.")
    highest = table.mean().abs().idxmax()
    slips = {
        mistakes.POPULATION_SD: table[name].std(ddof=0),
        mistakes.VARIANCE: sd[name] ** 2,
        ALL_ROWS: source.frame[name].std(),
    }
    why = "The largest spread gives the largest differences."
    yield Question(
        "Which variable would decide?",
        [
            f"This code takes your own {len(table)} units from the table; copy it into a new cell. "
            "Which variable would weigh most in distances on their raw values? And what is its "
            "standard deviation (sd)?",
            sample.loading,
        ],
        {
            "variable": Names([name], {level: [highest]}, also=rivals, among=table.columns),
            "sd": Number(sd[name], slips),
        },
        working=[code("table.std()"), why, sd.to_frame("sd")],
    )


def standardise(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    centred = Mistake("not divided by the sd", "After subtracting the mean, divide by the sd.")
    for unit, name in product(_shuffled(draw, rows.z.index), _shuffled(draw, rows.z.columns)):
        if abs(rows.z[name][unit]) <= 0.7:  # The mistakes would give nearly the right answer.
            continue
        column, whole = rows.table[name], source.frame[name]
        value, mean = column[unit], column.mean()
        slips = {
            mistakes.POPULATION_SD: (value - mean) / column.std(ddof=0),
            centred: value - mean,
            EARLY: (value - whole.mean()) / whole.std(),
        }
        yield Question(
            "Standardise your table",
            [
                f"Standardise these units. What is the value of `{name}` for {unit} then, to two "
                "decimals?",
                sample.loading,
            ],
            {"z": Number(rows.z[name][unit], slips)},
            working=[
                code(f"tutor.normalize(table).loc[{quoted(unit)}, {quoted(name)}]"),
                arithmetic(f"z = (value − mean)/sd = {written_z(value, mean, column.std())}"),
            ],
        )


def nearest(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    why = "These are the unit and its two neighbours:"
    for name in _shuffled(draw, rows.units_with_a_nearest()):
        text = (
            f"Which of these units is nearest to {name} on the raw values, and which after "
            "standardising? Use squared Euclidean distances."
        )
        yield samples.nearest(rows.table, name, [text, sample.loading], "unit", why)


def ward_cut(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    yield samples.ward_cut(sample, rows.k, "Ward's method on your units", "Standardise these units")


def best_of_starts(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    yield samples.best_of_starts(sample, rows.poor_start, rows.best_results)


def choose_k(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    widths, k = rows.silhouettes, TRIED_K[rows.silhouettes.argmax()]
    lowest = Mistake("lowest silhouette chosen", "A higher silhouette is better.")
    on_squares = Mistake("silhouette on squared distances", "Use the plain Euclidean distances.")
    slips = sample.badly_prepared(lambda wrong: wrong.silhouettes.max()) | {
        lowest: widths.min(),
        on_squares: silhouette(squared(rows.z), rows.tree.cut(k)),
    }
    yield Question(
        "How many clusters?",
        [
            "The silhouette, from −1 to 1, says how much nearer units are to their own cluster "
            "than to the next. Standardise these units and cut Ward's tree into 2, 3, 4 and 5 "
            "clusters. Which k has the best silhouette, and what is that, to two decimals? "
            "For one cut it is `tutor.indices.silhouette(tutor.distances(z), labels)`.",
            sample.loading,
        ],
        {"k": Number(k, {lowest: widths.idxmin()}), "silhouette": Number(widths[k], slips)},
        working=[
            code(f"{WARD}\ntutor.indices.silhouette(tutor.distances(z), tree.cut({k}))"),
            widths.rename_axis("k").to_frame("silhouette"),
        ],
    )


def describe_cluster(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, sample = _own(draw, source)
    # `name_clusters` prints the means of k clusters, so this asks about one that it lacks.
    coarse, fine = (rows.tree.cut(k) for k in (rows.k, rows.k + 1))
    sizes = fine.map(fine.value_counts())
    sizes = sizes[sizes < coarse.map(coarse.value_counts())]
    member = draw.choice(sizes.index[sizes == sizes.max()])
    # To two decimals, a tiny mean would be 0.
    names = sorted(_shuffled(draw, rows.z.columns), key=lambda n: rows.table[n].abs().mean() < 0.5)
    for name in names:
        yield samples.describe_cluster(sample, rows.k + 1, member, name, f"`{name}`")


def name_clusters(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows, _ = _own(draw, source)
    table, labels = rows.table, rows.tree.cut(rows.k)
    means = table.groupby(labels).mean().rename(lambda label: f"cluster {label}")
    means.loc["all"] = table.mean()
    text = (
        f"Ward's method put {len(table)} units of the table into {rows.k} clusters. These are "
        "their means. Give each cluster a short name, and describe it in a sentence for someone "
        "who knows the subject but not the method."
    )
    shown = _rounded(means, table.std()).T
    yield samples.name_clusters(labels, [text, shown], "numbers from the table")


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


def _written_distance(z: Floats) -> str:
    def write(digits: int) -> str:
        return " + ".join(square_of_difference(a, b, digits) for a, b in z.T)

    return equation(write, lambda printed: ((printed[0] - printed[1]) ** 2).sum(), z, digits=2)


def distance_by_hand(draw: Draw, source: ClassTable) -> Iterator[Question]:
    while True:
        shown = draw.until(lambda: _pair_with_statistics(draw, source.frame), _is_worth_working)
        z = _standardised(shown)
        steps = z.iloc[0] - z.iloc[1]
        slips = {
            mistakes.NOT_STANDARDISED: ((steps * shown.iloc[3]) ** 2).sum(),
            mistakes.UNSQUARED: np.hypot(*steps),
            mistakes.MANHATTAN: steps.abs().sum(),
        }
        distance = arithmetic(f"distance = {_written_distance(z.to_numpy())}")
        yield Question(
            "Standardise, then measure",
            [
                "Here are two units, and the mean and sd of two variables in the whole table. "
                f"Standardise the four values. Give the z of {z.index[0]} in `{z.columns[0]}`, and "
                "the squared Euclidean distance between the standardised units, to two decimals.",
                shown,
            ],
            {
                "z": Number(z.iloc[0, 0], by_hand=True),
                "distance": Number((steps**2).sum(), slips, by_hand=True),
            },
            working=["z = (value − mean) / sd gives:", z, distance],
        )


def read_dendrogram(draw: Draw, source: ClassTable) -> Iterator[Question]:
    tree = fair_rows(source.frame, draw).tree
    # The last merge adds at least a fifteenth of the total, so a cut into 2 is always visible.
    gaps = {k: tree.levels[1 - k] - tree.levels[-k] for k in TRIED_K}
    k = draw.choice(k for k, gap in gaps.items() if gap > tree.levels[-1] / 16)
    labels, level = tree.cut(k), round(tree.levels[-k] + gaps[k] / 2, 1)
    sizes = labels.map(labels.value_counts())
    unit = draw.choice(sizes.index[sizes == sizes[sizes > 1].min()])
    own, wider = (list(cut.index[cut == cut[unit]]) for cut in (labels, tree.cut(k - 1)))
    yield Question(
        "Read a dendrogram",
        [
            f"Cut this dendrogram at level {number(level)}. How many clusters (k) does that give? "
            f"Which units are in the cluster of {unit}, itself included?",
            dendrogram(tree),
        ],
        {
            "k": Number(k, {mistakes.MERGES_COUNTED: k - 1}),
            "units": Names(own, {mistakes.CUT_TOO_HIGH: wider}, among=tree.units),
        },
        working=f"The cut lies between the merges at {number(tree.levels[-k], 2)} and "
        f"{number(tree.levels[1 - k], 2)}. The clusters are {groups(labels)}.",
    )


def read_profiles(draw: Draw, source: ClassTable) -> Iterator[Question]:
    rows = fair_rows(source.frame, draw)
    first, second = draw.sample(rows.telling_variables(), 2)
    yield samples.read_profiles(
        _sample(rows, source),
        rows.tree.cut(rows.k),
        f"These are the profiles of {rows.k} clusters. Give the number of the cluster with the "
        f"highest mean in (a) `{first}` and (b) `{second}`.",
        {"(a)": first, "(b)": second},
    )
