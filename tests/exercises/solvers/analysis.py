"""Real tables, and pictures read from the words that describe them."""

import re

import numpy as np
import pandas as pd
from scipy.spatial import distance
from scipy.stats import iqr

from tests.exercises.solvers.sheet import solves


@solves("real_tables.cut_at_height")
def cut_at_height(sheet, r):
    return [1 + sum(sheet.numbers(r"levels (.*?)\. ") > float(sheet.find(r"height (\d+)")))]


@solves("real_tables.new_unit")
def new_unit(sheet, r):
    (mean, sd), centres = sheet.table(0).to_numpy(), sheet.table(1)
    z = (sheet.numbers(r"station has (.*) mm") - mean) / sd
    return *z, {centres.index[distance.cdist([z], centres).argmin()]}


@solves("real_tables.logarithms")
def logarithms(sheet, r):
    a, b, c, d = r(np.log(sheet.numbers(r"have (.*) hectares")))
    return b - a, d - c


@solves("real_tables.gower")
def gower(sheet, r):
    terms = []
    for a, b, *others in zip(*sheet.grids[0].cells, strict=True):
        if a.isdigit():
            terms.append(r(abs(int(a) - int(b)) / np.ptp([int(x) for x in (a, b, *others)])))
        elif "?" not in (a, b):
            terms.append(a != b)
    return [r(sum(terms) / len(terms))]


@solves("real_tables.same_shape")
def same_shape(sheet, r):
    table = sheet.table()
    to_a = table[1:].apply(distance.correlation, axis=1, v=table.loc["A"])
    return {to_a.idxmin()}, r(to_a[sheet.find(r"How far is (\w)")])


@solves("real_tables.minimum_size")
def minimum_size(sheet, r):
    table, least = sheet.table(), int(sheet.find(r"min_size=(\d)"))
    return [{table.silhouette[table.smaller >= least].idxmax()}]


@solves("pictures.arrows")
def arrows(sheet, r):
    found = re.findall(r"(\w+) \((\S+), (\S+)\)", sheet.text.replace("−", "-"))
    places = pd.DataFrame({name: [float(x), float(y)] for name, x, y in found}).T
    along = places.loc[list("ABCDEF")] @ places.loc[sheet.find(r"the most (\w+)")]
    return {along.idxmax()}, {along.idxmin()}


@solves("pictures.heat_map")
def heat_map(sheet, r):
    red, white = sheet.find(r"red for (\w+)"), sheet.find(r"white for (\w+)")
    return [sheet.option(f"{red} is far above the mean, and its {white} is about average")]


@solves("pictures.box_plots")
def box_plots(sheet, r):
    herds = np.array([sheet.numbers(rf"Cluster {k} has the values ([\d, ]+)") for k in (1, 2, 3)])
    return 1 + np.median(herds, axis=1).argmax(), 1 + iqr(herds, axis=1).argmax()


@solves("pictures.elbow")
def elbow(sheet, r):
    """The last step that removes a twentieth of all the variation."""
    vko = sheet.numbers(r"VKO is (.*)")
    return [2 + np.flatnonzero(-np.diff(vko) > vko[0] / 20).max()]
