"""Scales of measurement, and the normalisations and distances that suit them."""

import numpy as np
import pandas as pd

from tutor import agreement, distances, normalize
from tutor._common.notation import joined, number
from tutor.exercises.answers import Choice, Mistake, Number
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.exercises.questions.kinds import choice_question, written_question
from tutor.exercises.questions.mistakes import POPULATION_SD
from tutor.exercises.questions.showing import arithmetic, written_z
from tutor.metrics.normalization import MAD_TO_SD

SIMILARITY = Mistake("similarity in place of distance", "The distance is 1 minus that.")
ABSENCES_COUNTED = Mistake("shared absences counted", "Jaccard leaves out what neither unit has.")
_SCALES = {
    "nominal": "Nominal values are only names.",
    "ordinal": "Ordinal values have an order, but the steps need not be equal.",
    "interval": "On an interval scale differences mean something, but zero is only a convention.",
    "ratio": "On a ratio scale zero means none, so twice as much makes sense.",
}
_EXAMPLES = {
    "nominal": ["breed of cattle", "soil type", "flower colour"],
    "ordinal": [
        "frost damage (none, light, heavy)",
        "meat quality class",
        "rank in a wine tasting",
    ],
    "interval": ["soil temperature in °C", "year of planting"],
    "ratio": ["milk yield in litres", "farm income in euros", "number of piglets"],
}


def name_scales(draw: Draw) -> Question:
    scales = {draw.choice(_EXAMPLES[scale]): scale for scale in draw.sample(_SCALES, 4)}
    slips = {Mistake(f"taken for {scale}", meaning): scale for scale, meaning in _SCALES.items()}
    choices = [Choice(scale, slips, options=list(_SCALES)) for scale in scales.values()]
    return Question(
        "Name the scale",
        [
            "Is each variable nominal, ordinal, interval or ratio?",
            *(f"{place}. {example}" for place, example in enumerate(scales, 1)),
        ],
        {f"variable {place}": choice for place, choice in enumerate(choices, 1)},
        ["Ask in turn: is there an order? Are the steps equal? Does zero mean none?"],
        [f"{example}: {scale}. {_SCALES[scale]}" for example, scale in scales.items()],
    )


def three_normalisations(draw: Draw) -> Question:
    values = [*sorted(draw.sample(range(2, 16), 4)), draw.integer(40, 60)]
    x, value = pd.Series(values), values[3]
    n1, n2, n4 = (normalize(values, name).to_numpy()[3, 0] for name in ("n1", "n2", "n4"))
    mad, spread = (x - x.median()).abs().median(), values[-1] - values[0]
    bare = Mistake("MAD not scaled", "n2 divides by 1.4826 times the MAD.")
    top = Mistake("divided by the maximum", "Subtract the minimum, and divide by the range.")
    return Question(
        "Three normalisations",
        f"Five farms have {joined(values, ', ')} hectares. What does the value "
        f"{value} become under n1, n2 and n4? Give two decimals.",
        {
            "n1": Number(n1, {POPULATION_SD: n1 * x.std() / x.std(ddof=0)}, by_hand=True),
            "n2": Number(n2, {bare: n2 * MAD_TO_SD}, by_hand=True),
            "n4": Number(n4, {top: value / values[-1]}),
        },
        ["n1 uses the mean and sd, n2 the median and 1.4826 × MAD, n4 the minimum and range."],
        [
            arithmetic(
                f"n1: {written_z(value, x.mean(), x.std())}",
                f"n2: ({value} − {values[2]})/({number(MAD_TO_SD)}·{number(mad)}) = {number(n2)}",
                f"n4: {written_z(value, values[0], spread)}",
            ),
            "The one large farm pulls the mean and stretches the range. It hardly moves the median "
            "or the MAD, so under n2 it lies all the farther from the rest.",
        ],
    )


def counts(draw: Draw) -> Question:
    rows = [[*draw.sample(range(20, 50), 2)], draw.sample(range(1, 9), 2), [0, draw.integer(1, 4)]]
    table = pd.DataFrame(rows, ["vole", "shrew", "dormouse"], ["A", "B"]).T
    bray, canberra = (distances(table, m).explain("A", "B") for m in ("braycurtis", "canberra"))
    pooled, summed = bray.value, canberra.value
    each = Mistake("divided term by term", "Bray–Curtis divides once, by the total of both sites.")
    once = Mistake("divided once", "Canberra divides each difference by its own sum.")
    averaged = Mistake("terms averaged", "Here the Canberra terms are only added.")
    return Question(
        "Distances for counts",
        ["These animals were trapped at two sites. Find both distances, to two decimals.", table],
        {
            "Bray-Curtis": Number(pooled, {each: summed, SIMILARITY: 1 - pooled}),
            "Canberra": Number(summed, {once: pooled, averaged: summed / 3}, by_hand=True),
        },
        ["Both divide absolute differences by sums: one in total, the other species by species."],
        ["Bray–Curtis", bray, "Canberra, where the rare dormouse weighs most", canberra],
    )


def presence(draw: Draw) -> Question:
    both, first, second, neither = draw.sample(range(1, 6), 4)
    pairs = [(1, 1)] * both + [(1, 0)] * first + [(0, 1)] * second + [(0, 0)] * neither
    table = pd.DataFrame(draw.sample(pairs, len(pairs)), range(1, len(pairs) + 1), ["A", "B"]).T
    workings = [distances(table, metric).explain("A", "B") for metric in ("jaccard", "matching")]
    jaccard, matching = (working.value for working in workings)
    dropped = Mistake("shared absences left out", "Simple matching divides by all the species.")
    swapped = Mistake("a and d swapped", "a counts the species present in both ponds.")
    return Question(
        "Present or absent",
        [
            f"Two ponds were searched for {len(pairs)} species; 1 means present. Count a (in both) "
            "and d (in neither). Then find the Jaccard and simple matching distances, each as "
            "1 − similarity, to two decimals.",
            table,
        ],
        {
            "a": Number(both, {swapped: neither}),
            "d": Number(neither, {swapped: both}),
            "Jaccard": Number(jaccard, {SIMILARITY: 1 - jaccard, ABSENCES_COUNTED: matching}),
            "matching": Number(matching, {SIMILARITY: 1 - matching, dropped: jaccard}),
        },
        ["Both distances have the disagreements, b + c, on top. They differ in whether d counts."],
        ["Jaccard", workings[0], "Simple matching", workings[1]],
    )


def ordinal(draw: Draw) -> Question:
    grades = draw.integers(5, 1, 4)
    recoded = [100 if grade == max(grades) else grade for grade in grades]
    both = [distances(pd.Series(each, list("ABCDE")), "gdm2") for each in (grades, recoded)]
    gaps = "GDM2 asks only whether a grade is higher, equal or lower."
    return choice_question(
        draw,
        "Recoding an ordinal variable",
        f"Five wines have the grades {joined(grades, ', ')}. Someone types the top "
        "grade as 100 throughout. What happens to the GDM2 distances?",
        "Nothing.",
        {
            "The top wines move far from the rest.": Mistake("grades taken for amounts", gaps),
            "All the distances shrink.": Mistake("GDM2 taken for a rescaling", gaps),
        },
        "Has the order of any two wines changed?",
        ["The order is the same, and GDM2 uses nothing else. Before and after:", *both],
    )


def same_partition(draw: Draw) -> Question:
    first = pd.Series([1, 1, 1, 2, 2, 2, 3, 3, 3], list("ABCDEFGHI"))
    second, third = first.map({1: 3, 2: 1, 3: 2}), first.copy()
    third[draw.choice("ABCDEF")] = 3
    table = pd.DataFrame({"P": first, "Q": second, "R": third})
    literal = Mistake("cluster numbers compared", "The index looks at who is with whom.")
    rand = Mistake("plain Rand index", "The adjusted index subtracts what chance would give.")
    slips = {literal: np.mean(first == third), rand: agreement(first, third, "rand")}
    return Question(
        "Do they agree?",
        [
            "Three distances gave the partitions P, Q and R. Find the adjusted Rand index of P "
            "with Q by looking, and of P with R by `tutor.agreement`.",
            table.T,
        ],
        {
            "P with Q": Number(agreement(first, second), {literal: 0}),
            "P with R": Number(agreement(first, third), slips),
        },
        ["`tutor.agreement` takes two lists of labels."],
        "Q has the same groups as P under other numbers. R moves one unit: "
        f"`tutor.agreement({first.tolist()}, {third.tolist()})`.",
        needs_computer=True,
    )


def choose_distance(draw: Draw) -> Question:
    place = draw.choice(["ponds", "meadows", "forest plots"])
    return written_question(
        "Choose a distance",
        f"For 40 {place} you know which of 200 species are present. Most species are rare. "
        "Which distance and which clustering method would you use? Give your reasons in three "
        "or four sentences.",
        [
            "Names the scale of the variables, and a distance that suits it.",
            "Says how shared absences should count here, and why.",
            "Names a method that works with that distance, and one that does not.",
        ],
        "The variables are binary. Any two sites share the absence of most species, so simple "
        "matching would call them all alike; Jaccard ignores shared absences. PAM or average "
        "linkage works on any distance, while Ward and k-means need Euclidean ones.",
    )
