"""Distances, normalisations and indices."""

import re
from itertools import combinations

import numpy as np
from scipy.spatial import distance
from scipy.stats import median_abs_deviation, zscore
from sklearn.metrics import adjusted_rand_score

from tests.exercises.solvers.sheet import sample_sd, solves, square, sum_of_squares


@solves("basics.calculator")
def calculator(sheet, r):
    return [r(sheet.numbers(r"caught (.*) August").mean())]


@solves("distance.three_distances")
def three_distances(sheet, r):
    a, b = sheet.table().to_numpy()
    return square(a, b), r(distance.euclidean(a, b)), distance.cityblock(a, b)


@solves("distance.fill_matrix")
def fill_matrix(sheet, r):
    x, gaps = list(sheet.points().values()), np.argwhere(np.array(sheet.grids[1].cells) == "?")
    return [square(x[i], x[j]) for i, j in gaps]


@solves("distance.standardise")
def standardise(sheet, r):
    x = sheet.numbers(r"gave (.*) kg")
    return r(x.mean()), sample_sd(x, r), r((x[0] - r(x.mean())) / sample_sd(x, r))


@solves("distance.nearest_farm")
def nearest_farm(sheet, r):
    columns = [sheet.numbers(rf"{name} = \[(.*)\]") for name in ("cows", "income")]
    scaled = [r((x - r(x.mean())) / sample_sd(x, r)) for x in columns]
    return [
        {"BCDE"[np.argmin([square(first, other, r) for other in others])]}
        for first, *others in (np.transpose(columns), np.transpose(scaled))
    ]


@solves("scales.three_normalisations")
def three_normalisations(sheet, r):
    x, (value,) = sheet.numbers(r"have (.*) hectares"), sheet.numbers(r"the value (\d+)")
    return (
        r((value - r(x.mean())) / sample_sd(x, r)),
        r((value - np.median(x)) / r(r(1.4826) * median_abs_deviation(x))),
        r((value - x.min()) / np.ptp(x)),
    )


@solves("scales.counts")
def counts(sheet, r):
    a, b = sheet.table().to_numpy()
    return r(distance.braycurtis(a, b)), r(abs(a - b) / (a + b)).sum()


@solves("scales.presence")
def presence(sheet, r):
    a, b = sheet.table().to_numpy() == 1
    both, neither = sum(a & b), sum(~a & ~b)
    return both, neither, 1 - r(both / sum(a | b)), 1 - r((both + neither) / len(a))


@solves("scales.same_partition")
def same_partition(sheet, r):
    first, *others = sheet.table().to_numpy(int)
    return [r(adjusted_rand_score(first, other)) for other in others]


@solves("medoids.gdm_by_hand")
def gdm(sheet, r):
    a, b, c = sheet.points().values()
    top = (a - b) @ (b - a) + (a - c) @ (b - c)
    root = r(np.sqrt(square(a, b) + square(a, c))) * r(np.sqrt(square(b, a) + square(b, c)))
    return [0.5 - r(top / (2 * r(root)))]


@solves("medoids.description")
def description(sheet, r):
    x = sheet.numbers(r"the values (.*)\. Find")
    return r(x.mean()), sample_sd(x, r), np.median(x), median_abs_deviation(x)


def _clusters(sheet):
    x = sheet.points()
    return [[x[unit][0] for unit in group] for group in sheet.groups()]


@solves("indices.silhouette")
def silhouette(sheet, r):
    (unit,) = sheet.points()[sheet.find(r"width of (\w)")]
    (own,) = (group for group in _clusters(sheet) if unit in group)
    a = r(abs(own - unit).sum() / (len(own) - 1))
    b = min(r(abs(group - unit).mean()) for group in _clusters(sheet) if group != own)
    return a, b, r((b - a) / max(a, b))


@solves("indices.g1")
def g1(sheet, r):
    groups = _clusters(sheet)
    everyone, k = np.concatenate(groups), len(groups)
    within = sum(sum_of_squares(group, r) for group in groups)
    between = sum(len(g) * square(r(np.mean(g)), r(everyone.mean()), r) for g in groups)
    return within, between, r(r(between / (k - 1)) / r(within / (len(everyone) - k)))


@solves("indices.g2_and_g3")
def g2_and_g3(sheet, r):
    first, second = groups = _clusters(sheet)
    within = [abs(a - b) for group in groups for a, b in combinations(group, 2)]
    signs = [np.sign(abs(a - b) - each) for a in first for b in second for each in within]
    g3 = (r(np.mean(within)) - min(within)) / np.ptp(within)
    return r(sum(signs) / np.count_nonzero(signs)), r(g3)


@solves("indices.hartigan_and_kl")
def hartigan_and_kl(sheet, r):
    n, m = sheet.numbers(r"has (.*) variables")
    w = dict(enumerate(sheet.table().iloc[0], 1))
    h = {k: r((r(w[k] / w[k + 1]) - 1) * (n - k - 1)) for k in range(1, len(w))}
    diff = [(k - 1) ** (2 / m) * w[k - 1] - k ** (2 / m) * w[k] for k in (3, 4)]
    return h[2], min(k for k in h if h[k] <= 10), r(abs(diff[0] / diff[1]))


@solves("indices.gap_rule")
def gap_rule(sheet, r):
    gap, error = sheet.table().to_numpy()
    return [1 + list(gap[:-1] >= (gap - error)[1:]).index(True)]


@solves("procedure.noise_variables")
def noise_variables(sheet, r):
    scores = (sheet.table().sum(axis=1) - 1).sort_values()
    below_the_drop = scores.index[: np.diff(scores).argmax() + 1]
    return scores[sheet.find(r"score of (\w+)")], set(below_the_drop)


@solves("own_data.read_file")
def read_file(sheet, r):
    rows = [row.split(";") for row in re.findall(r'^ *[A-Z];[^"\n]*', sheet.text, re.MULTILINE)]
    humus = [float(row[2].replace(",", ".")) for row in rows if row[2] != "-"]
    return sum("-" not in row for row in rows), r(np.mean(humus))


FUNCTIONS = {
    "distance.distance_function": distance.sqeuclidean,
    "distance.standardise_bug": lambda x: zscore(x, ddof=1),
    "functions.jaccard_bug": lambda a, b: distance.jaccard(a == 1, b == 1),
    "functions.manhattan": distance.cityblock,
    "functions.merge_cost": lambda a, b: (
        square(a.mean(axis=0), b.mean(axis=0)) / (1 / len(a) + 1 / len(b))
    ),
    "functions.move_leader": lambda x, labels, own: np.average(x, axis=0, weights=labels == own),
    "functions.single_update": lambda a, b: list(map(min, a, b)),
    "kmeans.nearest_bug": lambda point, leaders: np.linalg.norm(leaders - point, axis=1).argmin(),
    "linkage.update_bug": lambda a, b: list(map(max, a, b)),
    "ward.vko_function": lambda x: distance.pdist(x, "sqeuclidean").sum() / len(x),
}
for name, function in FUNCTIONS.items():
    solves(name)(lambda sheet, r, function=function: function)
