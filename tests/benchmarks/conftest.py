"""The stopwatch and the report. A benchmark fails on a different answer, never on a time."""

import os
import platform
import time
import tracemalloc

import pytest

from tests.browser.conftest import browser, lab, page  # noqa: F401

RACES, TIMINGS = [], []


def measure(work, memory=True):
    """The result, the best time of as many runs as fit in a second, and the peak in bytes."""
    times = []
    while len(times) < 2 or (sum(times) < 1 and len(times) < 30):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if times[0] > 5 or not memory:
            break
    if not memory:
        return result, min(times), None
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, min(times), peak


def written(seconds, peak=None):
    clock = f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
    return clock if peak is None else f"{clock}, {peak / 1e6:.1f} MB"


class Stopwatch:
    def race(self, work, ours, peer, theirs, target=None):
        """Time both, and give both results. `target` is the least ratio of their time to ours."""
        (mine, *own), (other, *others) = measure(ours), measure(theirs)
        self.report(work, own, peer, others, target)
        return mine, other

    def report(self, work, ours, peer, theirs, target=None):
        ratio = theirs[0] / ours[0]
        verdict = (
            "" if target is None else f"{target:.2g}×, {'met' if ratio >= target else 'MISSED'}"
        )
        RACES.append([work, written(*ours), peer, written(*theirs), f"{ratio:.3g}×", verdict])

    def report_memory(self, work, ours, peer, theirs, most):
        verdict = f"at most {most}×, {'met' if ours <= most * theirs else 'MISSED'}"
        own, other = (f"{peak / 1e6:.0f} MB" for peak in (ours, theirs))
        RACES.append([work, own, peer, other, f"{ours / theirs:.2f}× as much", verdict])

    def time(self, work, *runs, memory=True):
        """Time the same work at course size and, if there is a second run, at ten times that."""
        self.note(work, *(measure(run, memory)[1:] for run in runs))

    def note(self, work, *timings):
        TIMINGS.append([work, *(written(*timing) for timing in timings), ""][:3])


@pytest.fixture
def stopwatch():
    return Stopwatch()


def pytest_terminal_summary(terminalreporter):
    tables = [
        (["Work", "tutor", "Peer", "Peer's", "Ratio", "Target"], RACES),
        (["Work", "Course size", "Ten times that"], TIMINGS),
    ]
    for heading, rows in tables:
        for row in [heading, ["---"] * len(heading), *rows] if rows else []:
            terminalreporter.write_line(f"| {' | '.join(row)} |")
        terminalreporter.write_line("")
    if RACES or TIMINGS:
        terminalreporter.write_line(f"{os.cpu_count()} cores, {platform.platform()}")
