"""What real tables call for: logarithms, mixed columns, shapes, new units and minimum sizes."""

import numpy as np
import pandas as pd

from tutor import distances
from tutor._common.notation import joined, number
from tutor.exercises.answers import Mistake, Names, Number
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.exercises.questions.mistakes import NOT_STANDARDISED
from tutor.exercises.questions.showing import arithmetic, written_z


def cut_at_height(draw: Draw) -> Question:
    n = 8
    levels, made = sorted(draw.sample(range(2, 40, 2), n - 1)), draw.integer(2, 6)
    height = levels[made - 1] + 1
    merges = Mistake("merges counted", "Each merge below the cut leaves one cluster fewer.")
    above = Mistake(
        "merges above the cut counted", "Undoing one merge already leaves two clusters."
    )
    return Question(
        "Cut at a height",
        f"A tree of {n} meadows has the levels {joined(levels, ', ')}. "
        f"How many clusters does a cut at the height {height} leave?",
        Number(n - made, {merges: made, above: n - made - 1}),
        [f"Start with {n} clusters. Which merges happen below the cut?"],
        f"{made} merges lie below {height}, so {n} − {made} = {n - made} clusters are left.",
    )


def new_unit(draw: Draw) -> Question:
    old = pd.DataFrame({"mean": [12, 1400], "sd": [2, 400]}, ["temperature", "precipitation"])
    centres = pd.DataFrame([[-1, 1], [1, 0], [0, -1]], list("PQR"), old.index)

    def squares(unit: pd.Series) -> pd.Series:
        return ((centres - unit) ** 2).sum(axis=1)

    def halves() -> pd.Series:
        return pd.Series(draw.sample([-1.5, -1, -0.5, 0.5, 1, 1.5], 2), old.index)

    z = draw.until(halves, lambda unit: squares(unit).is_unique)
    raw = old["mean"] + z * old["sd"]
    undivided = Mistake(
        "not divided by the sd", "Subtract the old mean, then divide by the old sd."
    )
    sums = [f"{name}: {written_z(raw[name], *old.loc[name])}" for name in old.index]
    nearest, nearest_raw = squares(z).idxmin(), squares(raw).idxmin()
    return Question(
        "Place a new station",
        [
            "Some stations had these means and standard deviations.",
            old.T,
            "After standardising, k-means found the centres P, Q and R.",
            centres,
            f"A new station has {number(raw.iloc[0])} °C and {number(raw.iloc[1])} mm. "
            "Standardise both values. Which centre is nearest?",
        ],
        {
            **{name: Number(z[name], {undivided: z[name] * old["sd"][name]}) for name in old.index},
            "centre": Names(nearest, {NOT_STANDARDISED: nearest_raw}, among=centres.index),
        },
        ["Use the old stations' mean and sd, and then the assign step of k-means."],
        [arithmetic(*sums), squares(z).to_frame("squared distance").T],
    )


def logarithms(draw: Draw) -> Question:
    small, factor, large = draw.integer(2, 6), draw.integer(3, 5), 10 * draw.integer(8, 15)
    pairs = {"A to B": (small, small * factor), "C to D": (large, large + 10 * draw.integer(3, 6))}
    raw = Mistake("logarithms left out", "That is the difference in hectares.")
    late = Mistake("logarithm of the difference", "Take each logarithm first, and then subtract.")
    common = Mistake("base 10", "Use the natural logarithm: ln on a calculator, np.log in Python.")
    sizes = joined((str(size) for pair in pairs.values() for size in pair), ", ")

    def expected(a: int, b: int) -> Number:
        slips = {raw: b - a, late: np.log(b - a), common: np.log10(b / a)}
        return Number(np.log(b / a), slips, by_hand=True)

    return Question(
        "Distances after logarithms",
        f"The farms A, B, C and D have {sizes} hectares. After natural logarithms, how far is A "
        "from B, and C from D? Give two decimals.",
        {name: expected(*pair) for name, pair in pairs.items()},
        ["With one variable, the distance is ln of the larger minus ln of the smaller."],
        [
            arithmetic(*(f"ln {b} − ln {a} = {number(np.log(b / a))}" for a, b in pairs.values())),
            "In hectares, C and D differ more. After logarithms A and B do: their ratio is larger.",
        ],
    )


def gower(draw: Draw) -> Question:
    area, cows = draw.sample(range(15, 60, 5), 2), draw.sample(range(10, 45, 5), 2)
    columns = {
        "hectares": [*area, 10, 60],
        "cattle": [*cows, 55, 5],
        "region": ["hills", "plain", "karst", "hills"],
        "organic": ["yes", None, "no", "no"],
    }
    table = pd.DataFrame(columns, list("ABCD"))
    working = distances(table, "gower").explain("A", "B")
    total, apart = 3 * working.value, np.abs([area[0] - area[1], cows[0] - cows[1]])
    gap = Mistake("gap counted", "Divide by the number of variables that both farms have.")
    added = Mistake("terms only added", "Gower's distance is the mean of the terms.")
    match = Mistake("match scored as 1", "Categories add 1 if they differ, and 0 if they agree.")
    unscaled = Mistake("ranges left out", "Divide each difference by that variable's range.")
    slips = {gap: total / 4, added: total, match: (total - 1) / 3, unscaled: (apart.sum() + 1) / 3}
    return Question(
        "Gower's distance",
        ["Find Gower's distance from A to B, to two decimals. The ? is a gap.", table.fillna("?")],
        Number(working.value, slips),
        ["The range of a variable is its maximum minus its minimum, over all four farms."],
        ["B has no value for organic, so three variables count.", working],
    )


def same_shape(draw: Draw) -> Question:
    own = np.array(draw.until(lambda: draw.sample(range(3, 9), 4), lambda row: np.ptp(row) > 3))
    # Swapping the two lowest years keeps the level, but not the shape.
    near, (lowest, second) = own.copy(), np.argsort(own)[:2]
    near[[lowest, second]] = own[[second, lowest]]
    alike, close, mirrored = draw.sample("BCD", 3)
    rows = {"A": own, alike: 2 * own + draw.integer(1, 4), close: near, mirrored: 15 - own}
    table = pd.DataFrame(rows, [f"year {year}" for year in range(1, 5)]).T.sort_index()
    level = Mistake("levels compared", "This distance ignores how high a row lies. Compare shapes.")
    plain = Mistake("correlation in place of distance", "The distance is 1 − r.")
    unsigned = Mistake("sign of r dropped", "For opposite shapes r is −1.")
    return Question(
        "The same shape",
        [
            "These are the yields of four orchards. By the correlation distance, which is nearest "
            f"to A? How far is {mirrored} from A? Sketch the rows: no long sums are needed.",
            table,
        ],
        {
            "nearest": Names(alike, {level: close}, among=table.index.drop("A")),
            "distance": Number(2, {plain: -1, unsigned: 0}),
        },
        ["Which row rises and falls exactly as A does? Which does the very opposite?"],
        [
            f"{alike} is twice A plus a constant, so r = 1. {mirrored} is 15 − A, so r = −1.",
            distances(table, "correlation"),
        ],
    )


def minimum_size(draw: Draw) -> Question:
    n, least = draw.integer(90, 120), draw.integer(4, 8)
    smallest = [1, least - 1, least, draw.integer(35, 44)]
    names, values = draw.sample("PQRS", 4), sorted(draw.sample(range(45, 80), 4), reverse=True)
    rows = {"silhouette": np.divide(values, 100), "larger": np.subtract(n, smallest)}
    table = pd.DataFrame(rows | {"smaller": smallest}, names).sort_index()
    slips = {
        Mistake("sizes ignored", "A partition with too small a cluster is ranked last."): names[0],
        Mistake("only lone units ruled out", "Compare each smaller size with min_size."): names[1],
        Mistake("most even sizes taken", "Among those large enough, the index decides."): names[3],
    }
    return Question(
        "A minimum size",
        [
            "A search found these four partitions into two clusters, of a larger and a smaller "
            f"size. Which one wins with `min_size={least}`?",
            table,
        ],
        Names(names[2], slips, among=table.index),
        ["A cluster of exactly the minimum size is large enough."],
        f"{names[0]} and {names[1]} have a cluster of fewer than {least} units. "
        f"Of the other two, {names[2]} has the higher silhouette.",
    )
