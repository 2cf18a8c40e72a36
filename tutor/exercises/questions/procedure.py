"""Choosing a procedure: the search and its traps, noise variables, and stability."""

from functools import partial

import numpy as np
import pandas as pd

from tutor import search
from tutor._common.notation import number
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions.kinds import choice_question, written_question
from tutor.exercises.questions.stations import ALL_STATIONS, fewer_stations
from tutor.selection.hinov import VariableScores


def run_search(draw: Draw) -> Question:
    sample, k = fewer_stations(draw), draw.integer(3, 4)
    narrowed = partial(search, k=k, normalizations="n1", distances="manhattan")
    found = narrowed(sample.rows.table)
    unnarrowed = Mistake("another distance won", "Narrow the search with distances=.")
    slips = {
        unnarrowed: narrowed(sample.rows.table, distances="sqeuclidean").best.value,
        ALL_STATIONS: narrowed(sample.whole).best.value,
    }
    return Question(
        "Run a search",
        [
            f"Search for the best {k} clusters of these stations by the silhouette, with the "
            "normalisation n1 and Manhattan distances only. How many procedures does that leave? "
            "What is the best silhouette, to two decimals?",
            sample.loading,
        ],
        {"procedures": Number(len(found.table)), "silhouette": Number(found.best.value, slips)},
        [
            "`tutor.search` takes `k=`, `normalizations=` and `distances=`.",
            "The result's `.table` has one row for each procedure, with the best one first.",
        ],
        [
            code(f'tutor.search(table, k={k}, normalizations="n1", distances="manhattan").table'),
            found.table.set_index("method")[["value", "sizes"]],
        ],
    )


def suspicious_winner(draw: Draw) -> Question:
    n, part, top = draw.integer(80, 120), draw.integer(30, 39), draw.integer(70, 79)
    rows = {
        "single": [top / 100, f"{n - 1}, 1"],
        "PAM": [(top - draw.integer(12, 16)) / 100, f"{n - part}, {part}"],
        "complete": [(top - draw.integer(18, 22)) / 100, f"{n - part - 2}, {part + 2}"],
    }
    trust = Mistake("winner taken on trust", "Read its sizes. Has it divided the herds into kinds?")
    hidden = Mistake("outlier hides the rest", "Two other methods find nearly the same split.")
    return choice_question(
        draw,
        "A suspicious winner",
        [
            f"These are the best rows of a search on {n} herds, all with k = 2 and the same "
            "distance. What do you do next?",
            pd.DataFrame.from_dict(rows, "index", columns=["silhouette", "sizes"]),
        ],
        "Look at the lone herd, then search again without it.",
        {
            "Report the first row: it has the highest silhouette.": trust,
            "Report that the herds form no clusters.": hidden,
        },
        "What has the first row really found?",
        "One far unit makes all the others look close together, so setting it apart scores "
        "well and says nothing about the rest. It may be a typing error or a special case: "
        "find out which, report it, and cluster the others.",
    )


def across_distances(draw: Draw) -> Question:
    low = draw.integer(38, 48)
    plain, square = number(low / 100), number((low + draw.integer(15, 19)) / 100)
    across = Mistake("index compared across distances", "Did any unit change its cluster?")
    quality = Mistake("distance taken for quality", across.advice)
    return choice_question(
        draw,
        "Is higher better?",
        f"Two procedures put every unit in the same clusters. The silhouette is {plain} for "
        f"the one on Euclidean distances, and {square} for the one on squared Euclidean "
        "distances. Which clustering is better?",
        "Neither: only the yardstick differs.",
        {
            "The one on squared Euclidean distances.": across,
            "The one on Euclidean distances.": quality,
        },
        "Take a = 1 and b = 2 for one unit. What is its width before and after squaring both?",
        "The partition is one and the same. Squaring stretches long distances more than short "
        "ones, which raises the silhouette. Compare index values only within one distance and "
        "one normalisation.",
    )


def noise_variables(draw: Draw) -> Question:
    names = ["height", "yield", "protein", "moisture", "weight"]
    noise = draw.sample(names, 2)
    agreement = np.eye(len(names))
    for row, column in zip(*np.tril_indices(len(names), -1), strict=True):
        low, high = (1, 9) if {names[row], names[column]} & set(noise) else (50, 85)
        agreement[row, column] = agreement[column, row] = draw.integer(low, high) / 100
    table = pd.DataFrame(agreement, names, names)
    found = VariableScores(table)
    diagonal = Mistake("diagonal counted", "Leave out a variable's agreement with itself.")
    averaged = Mistake("mean in place of sum", "The score is the total of the row.")
    highest = Mistake("high scores taken for noise", "Noise agrees with nothing.")
    score = found.scores["height"]
    return Question(
        "Find the noise",
        [
            "Wheat samples were clustered on each variable alone. This is the adjusted Rand index "
            "between every two of those partitions. What is the HINoV score of height? Which "
            "variables are noise?",
            table,
        ],
        {
            "score": Number(score, {diagonal: score + 1, averaged: score / 4}),
            "noise": Names(noise, {highest: set(names) - set(noise)}, among=names),
        },
        ["Add up each row without its diagonal. Then sort the totals and find the largest drop."],
        [found],
    )


def stability(draw: Draw) -> Question:
    stable = draw.integer(3, 4)
    means = [draw.integer(90, 97) if k == stable else draw.integer(45, 68) for k in range(2, 7)]
    real = Mistake("stable taken for real", "Even a shapeless cloud can be cut the same way twice.")
    accurate = Mistake("agreement taken for accuracy", "No true classes were used.")
    return choice_question(
        draw,
        "Stable, or real?",
        [
            "Replication on random halves gave these mean adjusted Rand indices. What may you "
            "conclude?",
            pd.DataFrame([means], ["agreement"], [f"k = {k}" for k in range(2, 7)]) / 100,
        ],
        f"With k = {stable}, other samples would give much the same clusters.",
        {
            f"The population consists of exactly {stable} natural kinds.": real,
            f"With k = {stable}, {max(means)}% of the units are in their true class.": accurate,
        },
        "Replication compares two clusterings of the same half. Does it ever see the truth?",
        "High agreement says that the clusters do not hang on which units were sampled. "
        "Whether they mean anything is a question for your subject.",
    )


def trust_the_winner(_: Draw) -> Question:
    return written_question(
        "Answer a colleague",
        'A colleague writes: "I ran 368 procedures and took the one with the highest '
        'silhouette, so my clusters are objectively the best." Reply in four or five sentences.',
        [
            "Says why silhouettes from different distances or normalisations do not compare.",
            "Says what to look for in the winner's cluster sizes.",
            "Proposes a further check, and says what it would show.",
        ],
        "Each distance is its own yardstick: the same partition scores higher on squared "
        "distances. A winner with a tiny cluster may only have set an outlier apart. See "
        "whether many procedures give the same partition, and replicate it on random halves "
        "to learn whether it depends on the sample.",
    )
