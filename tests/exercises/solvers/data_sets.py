"""The questions that a student answers at the computer, solved with other people's libraries."""

import re
from functools import cache
from io import StringIO
from pathlib import Path

import kmedoids
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, squareform
from scipy.stats import zscore
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from tests.exercises.solvers.sheet import by_label, solves

STATIONS = pd.read_csv(Path(__file__).parents[3] / "data/stations.csv", index_col=0)


def _names(sheet, pattern):
    return tuple(re.findall('"(.*?)"', sheet.find(pattern)))


def _dropped(sheet):
    return _names(sheet, r"drop\((.*)\)")


@cache
def _standardised(dropped):
    table = STATIONS.drop(list(dropped))
    return table, zscore(table.to_numpy(), ddof=1)


def _ward(z, k):
    return fcluster(linkage(z, "ward"), k, "maxclust")


def _vko(z, labels):
    return sum(z[labels == own].var(axis=0).sum() * sum(labels == own) for own in set(labels))


@cache
def _lowest_vko(dropped, k):
    """Lloyd's rounds from many starts side by side, which scikit-learn would take minutes over."""
    _, z = _standardised(dropped)
    centres = z[np.random.default_rng(0).random((1000, len(z))).argsort()[:, :k]]
    for _ in range(6):
        squares = cdist(centres.reshape(-1, z.shape[1]), z, "sqeuclidean").reshape(-1, k, len(z))
        members = (squares == squares.min(axis=1, keepdims=True)).astype(float)
        centres = members @ z / members.sum(axis=2, keepdims=True).clip(1)
    return squares.min(axis=1).sum(axis=1).min()


@solves("basics.shape")
def shape(sheet, r):
    return STATIONS.shape


@solves("basics.one_value")
def one_value(sheet, r):
    return [STATIONS.dni_sneg[sheet.find(r"does (.*) have snow")]]


@solves("basics.column_summary")
def column_summary(sheet, r):
    column = STATIONS[sheet.find("`(.*?)`")]
    return r(sum(column) / len(column)), {max(column.index, key=column.get)}


@solves("stations.nearest_station")
def nearest_station(sheet, r):
    table, z = _standardised(())
    row = table.index.get_loc(sheet.find(r"nearest to (.*) on the raw"))
    return [{table.index[cdist(x, x)[row].argsort()[1]]} for x in (table, z)]


@solves("stations.ward_cut")
def ward_cut(sheet, r):
    table, z = _standardised(_dropped(sheet))
    labels = _ward(z, int(sheet.find(r"into (\d)")))
    return by_label(table.index, labels), r(_vko(z, labels))


@solves("stations.describe_cluster")
def describe_cluster(sheet, r):
    table, z = _standardised(_dropped(sheet))
    labels = _ward(z, int(sheet.find(r"into (\d)")))
    own = labels[table.index.get_loc(sheet.find(r"cluster of (.*?)\?"))]
    values = table[sheet.find("`(.*?)`")][labels == own]
    return len(values), r(values.mean())


@solves("stations.read_profiles")
def read_profiles(sheet, r):
    columns = sheet.find(r"means:\n(.*)").split()
    rows = [row.split() for row in re.findall(r"^\d[-\d. ]+", sheet.text, re.MULTILINE)]
    means = pd.DataFrame(np.array(rows, float), columns=["cluster", *columns]).set_index("cluster")
    return list(means[["padavine", "dni_sneg", "temp_pmin"]].idxmax())


@solves("stations.best_of_starts")
def best_of_starts(sheet, r):
    (table, z), k = _standardised(_dropped(sheet)), int(sheet.find(r"k = (\d)"))
    start = z[table.index.get_indexer(_names(sheet, "start = (.*)"))]
    once = KMeans(k, init=start, n_init=1, tol=0).fit(z)
    return r(once.inertia_), r(_lowest_vko(_dropped(sheet), k))


@solves("stations.improve_ward")
def improve_ward(sheet, r):
    (table, z), k = _standardised(_dropped(sheet)), int(sheet.find(r"into (\d)"))
    labels = _ward(z, k)
    moves = {
        (station, other): np.where(table.index == station, other, labels)
        for station in table.index
        for other in set(labels)
    }
    station, _ = min(moves, key=lambda move: _vko(z, moves[move]))
    return {station}, r(_lowest_vko(_dropped(sheet), k))


@solves("procedure.run_search")
def run_search(sheet, r):
    (_, z), k = _standardised(_dropped(sheet)), int(sheet.find(r"best (\d)"))
    d = cdist(z, z, "cityblock")
    found = [
        fcluster(linkage(squareform(d), method), k, "maxclust")
        for method in ("single", "complete", "average", "weighted")
    ]
    found.append(kmedoids.pam(d, k, init="build").labels)
    return len(found), r(max(silhouette_score(d, each, metric="precomputed") for each in found))


@solves("own_data.five_steps")
def five_steps(sheet, r):
    table = pd.read_csv(StringIO(sheet.find('"""([^"]*)')), sep=";", decimal=",", index_col=0)
    return [by_label(table.index, _ward(zscore(table[["pH", "humus"]], ddof=1), 3))]
