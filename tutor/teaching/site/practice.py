"""The stock of problems on the site's practice page."""

from typing import NamedTuple

from tutor.exercises.course import PRACTICE
from tutor.exercises.study import practice_exercise

_PROBLEMS_OF_A_KIND = 30
_TITLES = {
    "distance": "Distances",
    "linkage": "Single and complete linkage",
    "ward": "Ward's method",
    "kmeans": "k-means",
    "pam": "PAM",
    "silhouette": "The silhouette",
}


class Kind(NamedTuple):
    """One kind of practice. Each problem is the HTML of a whole exercise."""

    name: str
    title: str
    problems: list[str]


def practice_stock() -> list[Kind]:
    """The seeds are the same in every export, so a browser's answers still fit after the next."""
    seeds = range(1, _PROBLEMS_OF_A_KIND + 1)
    return [
        Kind(name, _TITLES[name], [practice_exercise(name, seed).html() for seed in seeds])
        for name in PRACTICE
    ]
