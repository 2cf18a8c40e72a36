"""Homework as a student sees it: their own questions, and a receipt for each answer."""

from collections import defaultdict
from pathlib import Path

from tutor._common.notation import counted
from tutor._common.printout import Arithmetic, Sentence
from tutor.exercises.assignment import Assignment
from tutor.exercises.blocks import BLUE, GREY, ORANGE, Content, Panel
from tutor.exercises.draw import as_edition
from tutor.exercises.lookup import find_assignment
from tutor.exercises.plain import Plain
from tutor.exercises.records import OPENING, Record, attachment, latest
from tutor.exercises.student_id import as_id, canonical
from tutor.exercises.verdict import Verdict

_NO_ID = "Type your student ID between the quotes in the first code cell, and run that cell again."
# Kept outside the worksheet, so that running the first cell again forgets nothing.
_RECORDS: dict[tuple[str, str], list[Record]] = defaultdict(list)


def _state(verdict: Verdict) -> tuple[str, str]:
    """Never green, which the lessons use for "right"."""
    if verdict.is_blank:
        return "Not answered yet", GREY
    return ("Recorded", BLUE) if verdict.is_complete else ("Recorded, but needs attention", ORANGE)


class Worksheet:
    """One student's homework. Made by `homework`.

    Its checks say how an answer was read, and never whether it is right.

    >>> Worksheet(find_assignment(2), "A1").check(1, {"pair": "b and a", "level": "2,5"})
    Question 1: Recorded
      pair = A, B
      level = 2.5
    """

    def __init__(self, assignment: Assignment, student: str, edition: int = 1) -> None:
        self._assignment, self._student, self._edition = assignment, student, edition
        self._records = _RECORDS[assignment.name, canonical(student)]

    def __repr__(self) -> str:
        return f"<{self._assignment.name} for student '{self._student}'>"

    def _record(self, number: int, answer: Plain = None) -> Record:
        record = Record(self._assignment.name, self._student, number, answer, edition=self._edition)
        self._records.append(record)
        return record

    def _verdict(self, number: int) -> Verdict:
        record = latest(self._records).get(number)
        answer, edition = (record.answer, record.edition) if record else (None, self._edition)
        return self._assignment.question(number, self._student, edition).judge(answer)

    def greet(self) -> None:
        """Display whose homework this is."""
        saved = attachment([self._record(OPENING)])
        if not self._student:
            Panel("No student ID yet", [_NO_ID], ORANGE, saved).show()
            return
        advice = "Check the ID now. If you change it later, the numbers in every question change."
        Panel(f"Homework for student {self._student}", [advice], BLUE, saved).show()

    def ask(self, number: int) -> None:
        """Display a question with this student's numbers."""
        question = self._assignment.question(number, self._student, self._edition)
        title = f"{question.title} ({counted(question.points, 'point')})"
        if self._student:
            Panel(title, question.statement()).show()
        else:
            Panel(title, [f"Your numbers will appear here. {_NO_ID}"], GREY).show()

    def check(self, number: int, answer: object) -> None:
        """Record an answer in the cell's output, and display how it was read."""
        question = self._assignment.question(number, self._student, self._edition)
        if not self._student:
            Panel(f"Question {number}: Not recorded", [_NO_ID], GREY).show()
            return
        given = question.capture(answer)
        self._record(number, given)
        counting, verdict = latest(self._records)[number], self._verdict(number)
        contents: list[Content] = [] if verdict.is_blank else [Arithmetic(verdict.read_back())]
        if question.judge(given).is_blank and not verdict.is_blank:
            contents.insert(0, "This cell is blank, so your earlier answer still counts:")
        state, colour = _state(verdict)
        Panel(f"Question {number}: {state}", contents, colour, attachment([counting])).show()

    def summary(self) -> None:
        """Display what is recorded and what is missing. Its output holds every answer once more."""
        if not self._student:
            Panel("Nothing is recorded", [_NO_ID], ORANGE).show()
            return
        contents: list[Content] = []
        unfinished = []
        for number in self._assignment.numbers:
            verdict = self._verdict(number)
            contents.append(Sentence(f"Question {number}: {_state(verdict)[0]}"))
            contents += [] if verdict.is_blank else [Arithmetic(verdict.read_back())]
            unfinished += [] if verdict.is_complete else [str(number)]
        if unfinished:
            title = f"Student {self._student}. Questions to finish: {', '.join(unfinished)}"
            advice = "If you answered these on another day, choose Run ▸ Run All Cells."
        else:
            title = f"Student {self._student}. Every answer is recorded"
            advice = "Now save the notebook, with its outputs, and hand in the .ipynb file."
        saved = attachment(latest(self._records).values())
        contents.append(Sentence(advice, strong=True))
        Panel(title, contents, ORANGE if unfinished else BLUE, saved).show()


def homework(assignment: int | str | Assignment, student_id: object, edition: int = 1) -> Worksheet:
    """Open homework with the numbers that belong to a student ID.

    `assignment` is a week from 1 to 6, or the .py file of a lecturer's own assignment. Spaces,
    capitals and leading zeros in the ID make no difference. The notebook names its `edition`, so
    that a newer release cannot change the numbers under answers that are already typed in.

    >>> hw = homework("week1", "7123 0045")
    Homework for student 71230045
    ...
    """
    worksheet = Worksheet(find_assignment(assignment), as_id(student_id), as_edition(edition))
    worksheet.greet()
    return worksheet


def nbgrader_points(reference: str, number: int) -> int:
    """The hidden test of an nbgrader notebook: display the verdict, and return the points.

    nbgrader runs it in autograded/STUDENT/ASSIGNMENT, which is the only sign of whose work it is.
    Answers to another student's numbers earn nothing.
    """
    assignment, student = find_assignment(reference), as_id(Path.cwd().parent.name)
    if not _RECORDS[assignment.name, canonical(student)]:
        problem = f"This was handed in by {student}, but the first code cell did not give that ID."
        Panel("Not graded", [Sentence(problem)], ORANGE).show()
        return 0
    verdict = Worksheet(assignment, student)._verdict(number)
    verdict.panel().show()
    return verdict.points
