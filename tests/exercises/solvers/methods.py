"""Agglomeration, k-means, relocation and PAM, as they are done on paper."""

import re
from functools import partial
from itertools import combinations, product

import numpy as np

from tests.exercises.solvers.sheet import by_label, partition, solves, square, sum_of_squares

RULES = {"single": min, "complete": max}


def merges(groups, cost):
    """The cost of each merge, the new cluster, and the partition after it."""
    groups = [tuple(group) for group in groups]
    while len(groups) > 1:
        a, b = min(combinations(groups, 2), key=lambda pair: cost(*pair))
        groups = [a + b, *(group for group in groups if group not in (a, b))]
        yield cost(a, b), set(a + b), partition(groups)


@solves("linkage.first_merge")
def first_merge(sheet, r):
    d = sheet.distances()
    pair = min((pair for pair in d if pair[0] != pair[1]), key=d.get)
    return set(pair), d[pair]


@solves("linkage.update")
def update(sheet, r):
    d, rule = sheet.distances(), RULES[sheet.find(r"By (\w+) linkage")]
    pair = sheet.find(r"(\w and \w) are closest").split(" and ")
    assert set(pair) == first_merge(sheet, r)[0]
    return [rule(d[a, unit] for a in pair) for unit in sheet.table() if unit not in pair]


@solves("linkage.by_hand")
def linkage_by_hand(sheet, r):
    x, rule = sheet.points(), RULES[sheet.find(r"by (\w+) linkage")]
    steps = merges(x, lambda a, b: rule(square(x[i], x[j]) for i in a for j in b))
    levels, _, cuts = zip(*steps, strict=True)
    return levels, cuts[-2]


@solves("linkage.tie")
def tie(sheet, r):
    x = sheet.points()
    steps = merges(x, lambda a, b: max(abs(x[i] - x[j])[0] for i in a for j in b))
    return [list(steps)[-2][2]]


@solves("linkage.inversion")
def inversion(sheet, r):
    x = sheet.points()

    def cost(*pair):
        return square(*(r(np.mean([x[unit] for unit in group], axis=0)) for group in pair), r)

    return [[level for level, _, _ in merges(x, cost)]]


@solves("linkage.four_updates")
def four_updates(sheet, r):
    d = sheet.distances()

    def last_level(weights):
        def updated(size, from_first, from_second, between):
            first, second, minus = r(np.array(weights(size)))
            return r(r(first * from_first) + r(second * from_second) - r(minus * between))

        to_c, to_d = (updated(1, d["A", unit], d["B", unit], d["A", "B"]) for unit in "CD")
        assert to_c < min(to_d, d["C", "D"])
        return updated(2, to_d, d["C", "D"], to_c)

    return (
        last_level(lambda n: (n / (n + 1), 1 / (n + 1), 0)),
        last_level(lambda n: (1 / 2, 1 / 2, 0)),
        last_level(lambda n: (n / (n + 1), 1 / (n + 1), n / (n + 1) ** 2)),
        last_level(lambda n: (1 / 2, 1 / 2, 1 / 4)),
    )


@solves("linkage.read_dendrogram")
def read_dendrogram(sheet, r):
    joins = re.findall(r"(\S+ joins \S+) at ([\d.]+)", sheet.text)
    cut, labels = sheet.numbers(r"level (\S+) give")[0], {}
    for place, (words, level) in enumerate(joins):
        for unit in re.findall("[A-Z]", words):
            labels[unit] = place if float(level) < cut else labels.get(unit, unit)
    below_the_jump = 1 + np.diff([float(level) for _, level in joins]).argmax()
    return by_label(labels, list(labels.values())), len(labels) - below_the_jump


def _vko(x, groups, r):
    return sum(sum_of_squares([x[unit] for unit in group], r) for group in groups)


def _by_deviations(x, r, a, b):
    return _vko(x, [a + b], r) - _vko(x, [a, b], r)


def _by_centres(x, r, a, b):
    centres = (r(np.mean([x[unit] for unit in group], axis=0)) for group in (a, b))
    return r(r(len(a) * len(b) / len(a + b)) * square(*centres, r))


def next_merge(cost, sheet, r):
    x = sheet.points()
    increase, new, _ = next(merges(sheet.groups(), partial(cost, x, r)))
    return new, increase, _vko(x, sheet.groups(), r) + increase


def ward_by_hand(cost, sheet, r):
    increases, _, cuts = zip(*merges(x := sheet.points(), partial(cost, x, r)), strict=True)
    return np.cumsum(increases), cuts[-2]


for cost in (_by_deviations, _by_centres):
    solves("ward.next_merge")(partial(next_merge, cost))
    solves("ward.by_hand")(partial(ward_by_hand, cost))


@solves("ward.vko_by_variable")
def vko_by_variable(sheet, r):
    table = sheet.table()
    x, y = (_vko(table.loc[name], sheet.groups(), r) for name in "XY")
    return x, y, x + y


@solves("ward.candidates")
def candidates(sheet, r):
    x = sheet.points()
    costs = {pair: _vko(x, [pair], r) for pair in combinations(x, 2)}
    return *costs.values(), set(min(costs, key=costs.get))


def _assigned(x, leaders):
    nearest = {unit: np.argmin([square(x[unit], leader) for leader in leaders]) for unit in x}
    return [[unit for unit in x if nearest[unit] == place] for place in range(len(leaders))]


def _centres(x, groups, r):
    return [r(np.mean([x[unit] for unit in group], axis=0)) for group in groups]


@solves("kmeans.assign")
def assign(sheet, r):
    x = sheet.points()
    return [partition(_assigned(x, [x[u] for u in re.findall(r"(?:on|and) ([A-F])", sheet.text)]))]


@solves("kmeans.iteration")
def iteration(sheet, r):
    x = sheet.points()
    groups = _assigned(x, [x[unit] for unit in re.findall(r"on ([A-F])", sheet.text)])
    return partition(groups), *_centres(x, groups, r), _vko(x, groups, r)


@solves("kmeans.local_optimum")
def local_optimum(sheet, r):
    x = sheet.points()
    groups = _assigned(
        x, [x[unit] for unit in re.findall("[A-F]", sheet.find(r"start on (.*?)\."))]
    )
    while (moved := _assigned(x, _centres(x, groups, r))) != groups:
        groups = moved
    # On a line, the best clusters are runs of neighbours.
    line = sorted(x, key=lambda unit: x[unit][0])
    cuts = combinations(range(1, len(line)), 2)
    return _vko(x, groups, r), min(_vko(x, np.split(line, cut), r) for cut in cuts)


@solves("kmeans.relocation")
def relocation(sheet, r):
    x, (large, small) = sheet.points(), sorted(sheet.groups(), key=len, reverse=True)
    own, other = _centres(x, [large, small], r)
    assert _assigned(x, [own, other]) == [large, small]
    leave, join = r(len(large) / (len(large) - 1)), r(len(small) / (len(small) + 1))
    moves = [
        (r(leave * square(x[u], own, r)), r(join * square(x[u], other, r)), {u}) for u in large
    ]
    return max(moves, key=lambda move: move[0] - move[1])


def _cost(d, medoids):
    return sum(min(d[unit, medoid] for medoid in medoids) for unit in {a for a, _ in d})


@solves("medoids.cost")
def pam_cost(sheet, r):
    return [_cost(sheet.distances(), sheet.find(r"medoids are (.*)\?").split(" and "))]


@solves("medoids.by_hand")
def pam(sheet, r):
    units, cost = list(sheet.table()), partial(_cost, sheet.distances())
    first = min(units, key=cost)
    second = min(units, key=lambda unit: cost([first, unit]))
    swapped = min(product([first, second], units), key=cost)
    return {first}, {second}, set(swapped), cost(swapped)


@solves("stations.who_moved")
def who_moved(sheet, r):
    table = sheet.table()

    def agree(without):
        rest = table.drop(columns=without)
        return len({by_label(rest.columns, row) for row in rest.to_numpy()}) == 1

    return [set(filter(agree, table))]
