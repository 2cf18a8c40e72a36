"""The stock of problems on the site's practice page."""

from typing import NamedTuple

from tutor.exercises.course import PRACTICE
from tutor.exercises.forms import form_html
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


def _without_script(html: str, scripts: set[str]) -> str:
    """A player's HTML. Its script, which is larger and the same for all, goes to `scripts`."""
    start, end = html.index("<script"), html.rindex("</script>") + len("</script>")
    scripts.add(html[start:end])
    return html[:start] + html[end:]


def practice_stock() -> dict[str, object]:
    """Exercises with forms, runs with players, and the scripts that they all share."""
    exercises, runs, scripts = [], [], {form_html(None)}
    for name in PRACTICE:
        problems = [practice_exercise(name, seed).html() for seed in _PROBLEM_SEEDS]
        exercises.append(Kind(name, _TITLES[name], problems))
    for name in RUNS:
        players = [practice_player(name, seed) for seed in _RUN_SEEDS]
        problems = [_without_script(p.bundle_for(p)["text/html"], scripts) for p in players]
        runs.append(Kind(f"{name}-moves", _TITLES[name], problems))
    return {"exercises": exercises, "runs": runs, "scripts": scripts}
