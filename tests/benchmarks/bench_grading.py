"""Grading a class, beside nbgrader."""

import pytest

from tests.benchmarks.bench_interfaces import python
from tests.benchmarks.conftest import measure
from tests.exercises.filled_in import filled_notebook, save, write_class
from tests.teaching.desk import read_csv
from tests.teaching.test_nbgrader import hand_in, nbgrader

CLASS, SAMPLE = 120, 6


def test_beside_nbgrader(stopwatch, tmp_path):
    write_class(tmp_path / "class", CLASS)
    grade = python("-m", "tutor", "grade", "class", "--out", "marks", cwd=tmp_path)
    _, ours, _ = measure(grade, memory=False)
    assert len(read_csv(tmp_path / "marks" / "grades.csv")) == CLASS
    save(filled_notebook(1, "7"), tmp_path / "late.ipynb")
    _, late, _ = measure(
        python("-m", "tutor", "grade", "late.ipynb", "--out", "marks", cwd=tmp_path), memory=False
    )
    stopwatch.report(
        f"tutor grade, one late notebook into {CLASS}", [late], "the whole class", [ours], 1
    )

    python("-m", "tutor", "nbgrader", "week1", "--out", tmp_path)()
    nbgrader(tmp_path, "generate_assignment", "week1")
    for student in range(SAMPLE):
        hand_in(tmp_path, f"s{student}", f"s{student}", "file")
    _, start_up, _ = measure(lambda: nbgrader(tmp_path, "--version"), memory=False)
    _, sample, _ = measure(lambda: nbgrader(tmp_path, "autograde", "week1"), memory=False)
    theirs = start_up + (sample - start_up) * CLASS / SAMPLE
    peer = f"nbgrader autograde, scaled from {SAMPLE}"
    stopwatch.report(f"tutor grade, {CLASS} submissions", [ours], peer, [theirs], 20)


@pytest.mark.parametrize("week", ["week4", "week6"])
def test_the_heaviest_weeks(stopwatch, tmp_path, week):
    runs = []
    for count in (CLASS, 10 * CLASS):
        write_class(tmp_path / str(count), count, week)
        runs.append(python("-m", "tutor", "grade", count, "--out", f"marks{count}", cwd=tmp_path))
    stopwatch.time(f"tutor grade, {week}, {CLASS} submissions", *runs, memory=False)
    assert len(read_csv(tmp_path / f"marks{CLASS}" / "grades.csv")) == CLASS
