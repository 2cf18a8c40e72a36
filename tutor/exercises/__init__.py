"""Exercises that explain mistakes, endless practice, and homework with personal numbers."""

from tutor.exercises.answers import Choice, Clusters, Mistake, Names, Number, Numbers, Written
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question
from tutor.exercises.study import lesson, practice

__all__ = [
    "Choice",
    "Clusters",
    "Draw",
    "Mistake",
    "Names",
    "Number",
    "Numbers",
    "Question",
    "Written",
    "lesson",
    "practice",
]
