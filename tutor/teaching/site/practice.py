"""The stock of problems on the site's practice page."""

from typing import NamedTuple

from tutor.exercises import forms
from tutor.exercises.course import PRACTICE
from tutor.exercises.moves import RUNS, practice_player
from tutor.exercises.study import practice_exercise

# The same in every export, so that a browser's answers still fit after the next.
_PROBLEM_SEEDS, _RUN_SEEDS = range(1, 31), range(1, 9)
_TITLES = {
    "distance": "Distances",
    "linkage": "Single and complete linkage",
    "ward": "Ward's method",
    "kmeans": "k-means",
    "pam": "PAM",
    "silhouette": "The silhouette",
}


class Kind(NamedTuple):
    """One kind of practice, and the HTML of each of its problems."""

    name: str
    title: str
    problems: list[str]


class Stock(NamedTuple):
    """Exercises with forms, runs with players, and the scripts that they all share."""

    exercises: list[Kind]
    runs: list[Kind]
    scripts: set[str]


def practice_stock() -> Stock:
    """Draw every problem of the page."""
    stock = Stock([], [], {forms.script()})
    for name in PRACTICE:
        problems = [practice_exercise(name, seed).html() for seed in _PROBLEM_SEEDS]
        stock.exercises.append(Kind(name, _TITLES[name], problems))
    for name in RUNS:
        problems = []
        for seed in _RUN_SEEDS:
            player = practice_player(name, seed)
            element, script = _without_script(player.bundle_for(player)["text/html"])
            problems.append(element)
            stock.scripts.add(script)
        stock.runs.append(Kind(f"{name}-moves", _TITLES[name], problems))
    return stock


def _without_script(html: str) -> tuple[str, str]:
    """A player's HTML, and apart from it the script, which is larger and the same for all."""
    start, end = html.index("<script"), html.rindex("</script>") + len("</script>")
    return html[:start] + html[end:], html[start:end]
