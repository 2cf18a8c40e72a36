"""The methods beside their peers, on the same input and with the same answer."""

import subprocess
import sys
import time
from itertools import product

import fastcluster
import gower
import kmedoids
import numpy as np
import psutil
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import tutor
from tests.strategies import heaps
from tutor import datasets, indices


@pytest.mark.parametrize(
    ("name", "k", "starts", "target"), [("stations", 5, 1000, 30), ("landsat", 6, 100, 2)]
)
def test_kmeans(stopwatch, name, k, starts, target):
    z = tutor.normalize(getattr(datasets, name)())
    peer, x = KMeans(k, init="random", n_init=starts, tol=0, random_state=0), z.to_numpy()
    ours, theirs = stopwatch.race(
        f"k-means, {name}, k = {k}, {starts:,} starts",
        lambda: tutor.kmeans(z, k, starts=starts).vko,
        "scikit-learn",
        lambda: peer.fit(x).inertia_,
        target,
    )
    assert ours == pytest.approx(theirs, rel=1e-5)


@pytest.mark.parametrize(
    ("peer", "linkage", "n", "target"),
    [
        ("SciPy", hierarchy.linkage, 10_000, 2),
        ("fastcluster", fastcluster.linkage, 2000, 2),
        ("fastcluster", fastcluster.linkage, 10_000, 4),
        ("fastcluster, no matrix", fastcluster.linkage_vector, 10_000, 2),
        ("fastcluster, no matrix", fastcluster.linkage_vector, 60_000, None),
        ("SciPy", hierarchy.linkage, 300, None),
    ],
)
def test_ward(stopwatch, peer, linkage, n, target):
    x = heaps(n).to_numpy()
    ours, theirs = stopwatch.race(
        f"Ward from a table, {n:,} × 5",
        lambda: tutor.agglomerate(tutor.distances(x, "sqeuclidean"), "ward"),
        peer,
        lambda: linkage(x, "ward"),
        target,
    )
    np.testing.assert_allclose(ours.to_scipy(), theirs)


def test_wards_memory(stopwatch):
    """SciPy's working copy escapes Python's tracing, so each runs in a process of its own."""
    setup = "import tutor; from scipy.cluster.hierarchy import linkage; import numpy as np\n"
    setup += "x = np.random.default_rng(0).normal(size=(10_000, 5))\n"
    peaks = []
    for call in ["pass", "tutor.agglomerate(tutor.distances(x))", "linkage(x, 'ward')"]:
        process = psutil.Popen([sys.executable, "-c", setup + call], stderr=subprocess.DEVNULL)
        peaks.append(0)
        while process.poll() is None:
            peaks[-1] = max(peaks[-1], process.memory_info().rss)
            time.sleep(0.01)
        assert process.returncode == 0
    ours, theirs = np.subtract(peaks[1:], peaks[0])
    stopwatch.report_memory("Ward, 10,000 × 5: resident memory", ours, "SciPy", theirs, 1.3)


def test_pam(stopwatch):
    d = tutor.distances(heaps(1000))
    matrix = d.to_frame().to_numpy(copy=True)
    ours, theirs = stopwatch.race(
        "PAM, 1,000 units, k = 5",
        lambda: tutor.pam(d, 5).cost,
        "kmedoids.fastpam1",
        lambda: kmedoids.fastpam1(matrix, 5, init="build").loss,
        2,
    )
    assert ours == pytest.approx(theirs)


@pytest.mark.parametrize(("metric", "signs"), [("gdm1", False), ("gdm2", True)])
def test_gdm(stopwatch, metric, signs):
    x = heaps(1000).to_numpy()
    x = x.round() if signs else x
    ours, _ = stopwatch.race(
        f"{metric.upper()}, 1,000 × 5",
        lambda: tutor.distances(x, metric).matrix,
        "SciPy cdist (Euclidean)",
        lambda: cdist(x, x),
        1 / 5,
    )
    a, b = (np.sign(x[i] - x) if signs else x[i] - x for i in (0, 1))
    agreement = (a[1] * b[0]).sum() + (a * b)[2:].sum()
    assert ours[0, 1] == pytest.approx(0.5 - agreement / 2 / np.sqrt((a**2).sum() * (b**2).sum()))


def test_gower(stopwatch):
    table = heaps(2000)
    for name in "fghij":
        table[name] = np.random.default_rng(ord(name)).choice(list("wxyz"), len(table))
    cells, categories = table.to_numpy(), np.arange(10) >= 5
    ours, theirs = stopwatch.race(
        "Gower, 2,000 × 10",
        lambda: tutor.distances(table, "gower").matrix,
        "gower",
        lambda: gower.gower_matrix(cells, cat_features=categories),
        2,
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_baker_hubert(stopwatch):
    d, labels = tutor.distances(heaps(1000)), tutor.kmeans(heaps(1000), 4).labels
    condensed = d.condensed()
    ours, _ = stopwatch.race(
        "Baker–Hubert, 1,000 units",
        lambda: indices.baker_hubert(d, labels),
        "one np.sort",
        lambda: np.sort(condensed),
        1 / 3,
    )
    within = pdist(labels.to_frame()) == 0
    smaller = np.searchsorted(np.sort(condensed[~within]), condensed[within]).mean()
    assert ours == pytest.approx(1 - 2 * smaller / (~within).sum())


def test_gap(stopwatch):
    x, ks = heaps(300).to_numpy(), range(1, 11)

    def logs(table):
        fits = (KMeans(k, init="random", n_init=10, random_state=0).fit(table) for k in ks)
        return np.log([fit.inertia_ for fit in fits])

    def loop():
        fakes = np.random.default_rng(0).uniform(x.min(axis=0), x.max(axis=0), (100, *x.shape))
        return np.mean(list(map(logs, fakes)), axis=0) - logs(x)

    ours, theirs = stopwatch.race(
        "gap, 300 × 5, k = 1..10, B = 100",
        lambda: indices.gap(x, ks, samples=100, starts=10)["gap"],
        "scikit-learn loop",
        loop,
        6,
    )
    np.testing.assert_allclose(ours, theirs, atol=0.05)  # Both draw at random.


def search_loop(table, ks):
    """The 368 procedures from the libraries. They lack the normalisations and GDM."""
    metrics = ["manhattan", "euclidean", "chebyshev", "sqeuclidean", "gdm1"]
    pairs = [*product(range(1, 12), metrics), *product(range(6, 12), ["canberra", "braycurtis"])]
    values = {}
    for code, metric in pairs:
        z = tutor.normalize(table, f"n{code}").to_numpy()
        name = metric.replace("manhattan", "cityblock")
        d = tutor.distances(z, metric).condensed() if metric == "gdm1" else pdist(z, name)
        square = squareform(d)
        trees = {m: hierarchy.linkage(d, m) for m in ("single", "complete", "average", "weighted")}
        if metric == "sqeuclidean":
            trees |= {m: hierarchy.linkage(z, m) for m in ("ward", "centroid", "median")}
        for method, k in product([*trees, "pam"], ks):
            if method == "pam":
                labels = kmedoids.fastpam1(square, k, init="build").labels
            else:
                labels = hierarchy.fcluster(trees[method], k, "maxclust")
            if len(set(labels)) > 1:
                score = silhouette_score(square, labels, metric="precomputed")
                values[f"n{code}", metric, method.replace("weighted", "mcquitty"), k] = score
    return values


@pytest.mark.parametrize(("n", "target"), [(75, 10), (300, 10)])
def test_search(stopwatch, n, target):
    table, ks = heaps(n) + 20, range(2, 11)
    ours, theirs = stopwatch.race(
        f"search, 368 procedures, k = 2..10, {n} × 5",
        lambda: tutor.search(table, "ratio", ks),
        "SciPy, scikit-learn, kmedoids loop",
        lambda: search_loop(table, ks),
        target,
    )
    values = ours.table.set_index(["normalization", "distance", "method", "k"])["value"]
    # SciPy cuts an inverted tree by level, and equally good medoids can give other partitions.
    same = np.isclose(values[list(theirs)], list(theirs.values()))
    assert same.mean() > 0.95
    assert ours.best.value == pytest.approx(max(theirs.values()))
