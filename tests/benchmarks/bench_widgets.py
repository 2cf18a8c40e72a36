"""The widgets in a real JupyterLab, beside `interact` with matplotlib."""

from statistics import median

import pytest

from tests.benchmarks.conftest import measure
from tests.strategies import heaps
from tutor import widgets
from tutor.cluster.registry import METHODS

SETUP = """import ipywidgets, matplotlib.pyplot as plt, numpy as np, tutor
from tutor import widgets
x = np.random.default_rng(7).normal(size=({n}, 2))"""
OURS = "widgets.kmeans(x, 4)"
PEER = """steps = tutor.kmeans(x, 4, starts=1).steps
@ipywidgets.interact(step=(0, len(steps) - 1))
def draw(step=0):
    plt.scatter(*x.T, c=steps[step].labels)
    plt.scatter(*steps[step].positions.T, c="red")
    plt.show()"""
# Seconds from an action until a condition holds and the page is laid out.
TIMER = """window.timed = async (act, done) => {
    const start = performance.now();
    const seen = new Promise(resolve => {
        const watch = new MutationObserver(() => done() && (watch.disconnect(), resolve()));
        watch.observe(document.body, {subtree: true, childList: true, attributes: true});
    });
    act();
    await seen;
    document.body.getBoundingClientRect();
    return (performance.now() - start) / 1000;
};
window.shown = query => [...document.querySelectorAll(query)].find(e => e.checkVisibility());
null"""
FIRST = """query => {
    jupyterapp.shell.currentWidget.content.activeCellIndex = 1;
    const old = shown(query);
    return timed(() => jupyterapp.commands.execute("notebook:run-cell"),
                 () => shown(query) && shown(query) !== old);
}"""
OUR_STEP = """() => {
    const root = shown(".tutor-player"), old = root.dataset.step;
    return timed(() => root.querySelector(".tutor-next").click(), () => root.dataset.step != old);
}"""
PEER_STEP = """() => {
    const source = () => shown(".jp-OutputArea img")?.src, old = source();
    const key = new KeyboardEvent("keydown", {key: "ArrowRight"});
    return timed(() => shown(".noUi-handle").dispatchEvent(key), () => source() && source() != old);
}"""
VERDICT = """place => {
    const button = document.querySelectorAll(".tutor-task button")[place];
    return timed(() => button.click(), () => button.dataset.verdict);
}"""
DRAG = """([clientX, clientY]) => {
    const move = new PointerEvent("pointermove", {pointerId: 1, clientX, clientY});
    const working = () => shown(".tutor-player").querySelector(".tutor-board").textContent;
    const before = working();
    return timed(() => shown(".tutor-handle").dispatchEvent(move), () => working() != before);
}"""


def settled(page, script, argument=None):
    page.wait_for_timeout(1500)
    return page.evaluate(script, argument)


def times_of(lab, page, n, code, picture, step):
    """The first picture in a fresh kernel, a later first picture, and one step."""
    page.goto("about:blank")
    lab.stop_kernels()
    lab.write("timed.ipynb", SETUP.format(n=n), code)
    lab.open(page, "timed.ipynb")
    lab.command(page, "notebook:run-cell")
    page.evaluate(TIMER)
    first, *later = (settled(page, FIRST, picture) for _ in range(4))
    return first, median(later), median(settled(page, step) for _ in range(3))


@pytest.mark.parametrize("n", [19, 2000])
def test_beside_interact(stopwatch, lab, page, n):
    theirs = times_of(lab, page, n, PEER, ".jp-OutputArea img", PEER_STEP)
    ours = times_of(lab, page, n, OURS, ".tutor-player svg", OUR_STEP)
    works = ["first picture in a fresh kernel", "first picture, run again", "one step"]
    targets = [2, 2, theirs[2] / 0.016]
    for work, own, other, target in zip(works, ours, theirs, targets, strict=True):
        stopwatch.report(f"{work}, {n:,} points", [own], "interact + matplotlib", [other], target)
    handle = page.locator(".tutor-handle").first
    handle.hover()
    page.mouse.down()
    box = handle.bounding_box()
    page.mouse.move(box["x"], box["y"])
    moves = [settled(page, DRAG, [box["x"] + 9 * i, box["y"]]) for i in range(1, 6)]
    stopwatch.note(f"dragging a leader, {n:,} points", [median(moves)])
    assert page.problems == []


def test_a_verdict(stopwatch, page, tmp_path, z):
    page.goto(widgets.ward(z, your_move=True).save(tmp_path / "player.html").as_uri())
    page.evaluate(TIMER)
    verdicts = [settled(page, VERDICT, place) for place in range(3)]
    stopwatch.note("a verdict in a player, with no kernel", [median(verdicts)])


def seconds_to_choose(method, n):
    """In a fresh explorer, so that nothing is cached. The browser then adds one step."""
    menu = widgets.explore(heaps(n)).menus["method"]
    return measure(lambda: setattr(menu, "value", method), memory=False)[1]


def test_explore(stopwatch):
    timings = [
        [max(median(seconds_to_choose(method, n) for _ in range(3)) for method in METHODS)]
        for n in (300, 2000)
    ]
    stopwatch.note("explore, the slowest change of method (300 and 2,000 units)", *timings)
