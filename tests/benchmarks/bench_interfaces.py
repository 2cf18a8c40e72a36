"""Everything that a user calls, at course size (300 units) and at ten times that."""

import io
import subprocess
import sys
from functools import cache, partial
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest

import tutor
from tests.strategies import heaps
from tutor import indices, plot, widgets
from tutor._common.paths import NOTEBOOKS
from tutor.teaching.site.running import read_lesson, run_lesson


@cache
def case(n):
    z = tutor.normalize(heaps(n, seed=n))
    d = tutor.distances(z)
    tree = tutor.agglomerate(d)
    return SimpleNamespace(z=z, d=d, tree=tree, labels=tree.cut(4), fit=tutor.kmeans(z, 4))


def drawn(ax):
    ax.figure.savefig(io.BytesIO())
    plt.close(ax.figure)


def shown(widget):
    return widget._repr_mimebundle_()


def changed(c):
    """A fresh tree each time, so that no step is replayed from the last run."""
    return tutor.agglomerate(c.d, "average")


WORK = {
    "agglomerate": changed,
    "agglomerate, and print three steps": lambda c: repr(changed(c).steps[50:53]),
    "kmeans": lambda c: tutor.kmeans(c.z, 4),
    "relocate": lambda c: tutor.relocate(c.z, c.labels),
    "pam": lambda c: tutor.pam(c.d, 4),
    "describe": lambda c: tutor.describe(c.z, c.labels),
    "silhouette": lambda c: indices.silhouette(c.d, c.labels),
    "choose_k, Ward": lambda c: tutor.choose_k(c.z),
    "choose_k, k-means": lambda c: tutor.choose_k(c.z, "kmeans"),
    "search, 140 procedures": lambda c: tutor.search(c.z),
    "hinov": lambda c: tutor.hinov(c.z, 4),
    "replicate": lambda c: tutor.replicate(c.z, 4),
    "Gower and PAM": lambda c: tutor.pam(tutor.distances(c.z, "gower"), 4),
    "predict": lambda c: c.fit.predict(tutor.normalize(c.z, like=c.z)),
    "plot.elbow": lambda c: drawn(plot.elbow(c.z)),
    "plot.heatmap": lambda c: drawn(plot.heatmap(c.z, c.tree, 4)),
    "plot.boxplots": lambda c: drawn(plot.boxplots(c.z, c.labels)),
    "plot.scatter, of Gower's distances": lambda c: drawn(
        plot.scatter(tutor.distances(c.z, "gower"), c.labels)
    ),
    "plot.scatter": lambda c: drawn(plot.scatter(c.z, c.labels)),
    "plot.distance_matrix": lambda c: drawn(plot.distance_matrix(c.d, c.labels)),
    "plot.dendrogram": lambda c: drawn(plot.dendrogram(c.tree, 4)),
    "plot.levels": lambda c: drawn(plot.levels(c.tree)),
    "plot.profiles": lambda c: drawn(plot.profiles(c.z, c.labels)),
    "plot.silhouette": lambda c: drawn(plot.silhouette(c.d, c.labels)),
    "plot.starts": lambda c: drawn(plot.starts(c.fit)),
    "plot.min_max": lambda c: drawn(plot.min_max(c.z, c.tree.cut(2))),
    "widgets.ward": lambda c: shown(widgets.ward(c.z)),
    "widgets.ward, your move": lambda c: shown(widgets.ward(c.z, your_move=True)),
    "widgets.linkage": lambda c: shown(widgets.linkage(c.z)),
    "widgets.kmeans": lambda c: shown(widgets.kmeans(c.z, 4)),
    "widgets.relocate": lambda c: shown(widgets.relocate(c.z, c.labels)),
    "widgets.pam": lambda c: shown(widgets.pam(c.z, 4)),
    "widgets.explore": lambda c: shown(widgets.explore(c.z)),
}


@pytest.mark.parametrize("name", WORK)
def test_functions(stopwatch, name):
    stopwatch.time(name, *(partial(WORK[name], case(n)) for n in (300, 3000)))


def test_pictures_of_a_fixed_size(stopwatch, z, tmp_path):
    choice, found, scores = tutor.choose_k(z), tutor.search(z), tutor.hinov(z, 3)
    stopwatch.time("plot.slovenia", lambda: drawn(plot.slovenia(choice.labels(5))))
    stopwatch.time("plot.indices", lambda: drawn(plot.indices(choice)))
    stopwatch.time("plot.search", lambda: drawn(plot.search(found)))
    stopwatch.time("plot.scree", lambda: drawn(plot.scree(scores)))
    stopwatch.time("widgets.stations", lambda: shown(widgets.stations()))
    save = partial(widgets.kmeans(z, 5).save, tmp_path / "run.gif")
    stopwatch.time("a player of 10 steps saved as a GIF", save, memory=False)
    stopwatch.time("optimal_partition, stations", lambda: tutor.optimal_partition(z, 5))


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_files(stopwatch, tmp_path, ending):
    paths = {n: tmp_path / f"{n}.{ending}" for n in (300, 3000)}
    writes = (partial(tutor.write_table, case(n).z, paths[n], decimal=",") for n in paths)
    stopwatch.time(f"write_table, .{ending}", *writes)
    reads = (partial(tutor.read_table, path, quiet=True) for path in paths.values())
    stopwatch.time(f"read_table, .{ending}", *reads)
    assert tutor.read_table(paths[300]).shape == case(300).z.shape


def test_a_report(stopwatch, tmp_path):
    def report(n):
        return tutor.analyze(case(n).z).report(tmp_path / f"{n}.html")

    stopwatch.time("analyze and report", *(partial(report, n) for n in (300, 3000)), memory=False)


def python(*arguments, cwd=None):
    command = [sys.executable, *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True, cwd=cwd)


def test_commands(stopwatch, tmp_path):
    command = partial(python, "-m", "tutor", cwd=tmp_path)
    for n in (300, 3000):
        tutor.write_table(heaps(n, seed=n).round(2), tmp_path / f"soil{n}.xlsx")
    runs = {
        "python -c 'import pandas'": [python("-c", "import pandas")],
        "python -c 'import tutor'": [python("-c", "import tutor")],
        "tutor start --no-lab": [command("start", "--no-lab")],
        "tutor key": [command("key", "week4", "71230001")],
        "tutor handout": [command("handout", "week4", "--out", "handout")],
        "tutor handout, from a table": [
            command("handout", f"soil{n}.xlsx", "--out", f"class{n}") for n in (300, 3000)
        ],
        "tutor quiz short, 20 variants": [
            command("quiz", "short", "--variants", n, "--out", f"{n}.xml") for n in (20, 200)
        ],
        "tutor exam, 30 sheets": [command("exam", n, "--out", n) for n in (30, 300)],
        "tutor nbgrader": [command("nbgrader", "--out", "nbgrader")],
        "tutor export": [command("export", "--out", "site")],
    }
    for name, each in runs.items():
        stopwatch.time(name, *each, memory=False)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_lessons(stopwatch, path):
    run = partial(run_lesson, read_lesson(path), path.name, path.parent)
    stopwatch.time(f"lesson {path.name[:2]}, with its kernel's start", run, memory=False)
