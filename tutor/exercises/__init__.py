"""Exercises that explain mistakes, endless practice, and homework with personal numbers.

`lesson`, `practice` and `homework` are for students. The rest is for writing an assignment.
"""

from tutor.exercises.answers import Choice, Clusters, Mistake, Names, Number, Numbers, Written
from tutor.exercises.assignment import Assignment
from tutor.exercises.draw import Draw
from tutor.exercises.question import Function, Question, function_question
from tutor.exercises.study import lesson, practice
from tutor.exercises.worksheet import homework

__all__ = [
    "Assignment",
    "Choice",
    "Clusters",
    "Draw",
    "Function",
    "Mistake",
    "Names",
    "Number",
    "Numbers",
    "Question",
    "Written",
    "function_question",
    "homework",
    "lesson",
    "practice",
]
