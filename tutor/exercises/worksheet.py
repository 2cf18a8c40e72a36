"""Homework as a student sees it: their own questions, how each answer was read, and the hand-in."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tutor._common.errors import InputError
from tutor._common.printout import Arithmetic, Sentence
from tutor.exercises.assignment import Assignment
from tutor.exercises.blocks import BLUE, GREY, ORANGE, Content, Panel
from tutor.exercises.draw import as_edition
from tutor.exercises.forms import form_spec
from tutor.exercises.hand_in import CHANGED, HandIn
from tutor.exercises.lookup import find_assignment
from tutor.exercises.plain import Plain, is_blank
from tutor.exercises.question import Question
from tutor.exercises.records import OPENING, Record, answers_of, attachment
from tutor.exercises.store import Store, in_notebook, records_in
from tutor.exercises.student_id import as_id, canonical
from tutor.exercises.verdict import Verdict

_NO_ID = "Type your student ID between the quotes in the first code cell, and run that cell again."
_BLANK_CELL = "This cell is blank, so your earlier answer still counts:"
_ELSEWHERE = "You also answered elsewhere. This is what counts:"
# Kept outside the worksheet, so that running the first cell again forgets nothing.
_STORES: dict[tuple[str, str], Store] = {}


def _open_store(assignment: Assignment, student: str) -> Store:
    """The student's answers. Those in a notebook count too, since it may have come here alone."""
    name = assignment.identity
    for (other_name, other), store in _STORES.items():
        if other_name == name and other != canonical(student):
            store.close_views()
    store = _STORES.setdefault((name, canonical(student)), Store(name, student, Path.cwd()))
    folder = store.folder = Path.cwd()
    store.numbers = assignment.numbers
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # nbgrader runs a copy without outputs, in autograded/STUDENT/ASSIGNMENT.
        folder = folder / "../../../submitted" / folder.parent.name / folder.name
    if student and (in_notebook() or "NBGRADER_EXECUTION" in os.environ):
        for path in [*folder.glob("*.ipynb"), *folder.glob("*answers*.json")]:
            store.merge(records_in(path))
        store.sync()
    return store


def _state(verdict: Verdict) -> tuple[str, str]:
    """Never green, which the lessons use for "right"."""
    if verdict.is_blank:
        return "Not answered yet", GREY
    return ("Recorded", BLUE) if verdict.is_complete else ("Recorded, but needs attention", ORANGE)


class Worksheet:
    """One student's homework. Made by `homework`.

    Its forms and checks say how an answer was read, and never whether it is right.

    >>> Worksheet(find_assignment(2), "A1").check(1, {"pair": "b and a", "level": "2,5"})
    Question 1: Recorded
      pair = A, B
      level = 2.5
    """

    def __init__(self, assignment: Assignment, student: str, edition: int = 1) -> None:
        self._assignment, self._student, self._edition = assignment, student, edition
        self._store = _open_store(assignment, student)
        self._opening = Record(assignment.identity, student, OPENING, edition=edition)
        self._questions: dict[tuple[int, int], Question] = {}

    def __repr__(self) -> str:
        return f"<{self._assignment.name} for student '{self._student}'>"

    def _question(self, number: int, edition: int | None = None) -> Question:
        key = number, edition or self._edition
        if key not in self._questions:
            self._questions[key] = self._assignment.question(number, self._student, key[1])
        return self._questions[key]

    def _verdict(self, number: int) -> Verdict:
        record = self._store.counting(number) or self._opening
        return self._question(number, record.edition).judge(record.answer)

    def _attached(self) -> dict[str, object]:
        """Every answer so far, so that any one output is enough for the grader."""
        return attachment([self._opening, *self._store.with_blanks()])

    def _problems(self) -> list[Content]:
        damaged = (
            f"{name} is damaged, or not yours. It is left as it is; do not hand it in. "
            f"Your answers now go to {self._store.path.name}."
            for name in self._store.damaged
        )
        return [Sentence(text, strong=True) for text in [self._store.problem, *damaged] if text]

    def _greeting(self) -> Panel:
        if not self._student:
            return Panel("No student ID yet", [_NO_ID], ORANGE, self._attached())
        advice = "Check the ID now. Another ID has other numbers, and answers of its own."
        contents = [advice, *self._problems()]
        if answered := answers_of(self._store.records):
            contents.append(f"Answered so far: {', '.join(f'Q{n}' for n in answered)}.")
        colour = ORANGE if self._problems() else BLUE
        return Panel(f"Homework for student {self._student}", contents, colour, self._attached())

    def _receipt(self, number: int, *notes: Content) -> Panel:
        verdict = self._verdict(number)
        state, colour = _state(verdict)
        if self._store.problem and not verdict.is_blank:
            state, colour = "Only in this notebook", ORANGE
            notes = (*notes, Sentence(self._store.problem))
        read = [] if verdict.is_blank else [Arithmetic(verdict.read_back())]
        return Panel(f"Question {number}: {state}", [*notes, *read], colour, self._attached())

    def ask(self, number: int) -> None:
        """Display a question with this student's numbers, and its fields."""
        question = self._question(number)
        if not self._student:
            Panel(question.heading, [f"Your numbers will appear here. {_NO_ID}"], GREY).show()
            return
        has_form = in_notebook() and not question.function
        Panel(question.heading, question.statement(with_options=not has_form)).show()
        if has_form:
            from tutor.exercises.live import LiveForm

            key = f"{self._store.name}:{canonical(self._student)}:{self._edition}:{number}"
            spec = form_spec(question, key, with_outcomes=False)
            enter = partial(self._store.enter, number, question, self._edition)
            LiveForm(self._store, spec, partial(self._describe, number), enter).show()
        elif "NBGRADER_EXECUTION" in os.environ and not question.function:
            self._receipt(number).show()

    def _describe(self, number: int) -> tuple[dict[str, Any], Panel]:
        state = self._store.state(number, self._question(number), self._edition)
        if state["note"] and not state["problem"] and self._store.is_download_stale:
            state["note"] += f" {CHANGED}"
        return state, self._receipt(number)

    def check(self, number: int, answer: object) -> None:
        """Keep an answer, and display how it was read."""
        question = self._question(number)
        if not self._student:
            Panel(f"Question {number}: Not recorded", [_NO_ID], GREY).show()
            return
        given = question.capture(answer)
        self._store.run(number, question, self._edition, given)
        self._store.display(f"check {number}", partial(self._cell_receipt, number, given))

    def _cell_receipt(self, number: int, given: Plain) -> Panel:
        record = self._store.counting(number) or replace(self._opening, question=number)
        notes = []
        if not is_blank(record.answer) and record.answer != given:
            notes.append(_BLANK_CELL if is_blank(given) else _ELSEWHERE)
        return replace(self._receipt(number, *notes), attached=attachment([record]))

    def _summary(self) -> Panel:
        contents, unfinished = self._problems(), []
        for number in self._assignment.numbers:
            verdict = self._verdict(number)
            contents.append(Sentence(f"Question {number}: {_state(verdict)[0]}"))
            contents += [] if verdict.is_blank else [Arithmetic(verdict.read_back())]
            unfinished += [] if verdict.is_complete else [str(number)]
        if unfinished:
            title = f"Student {self._student}. Questions to finish: {', '.join(unfinished)}"
        else:
            title = f"Student {self._student}. Every answer is recorded"
        colour = ORANGE if unfinished or self._problems() else BLUE
        return Panel(title, contents, colour, self._attached())

    def summary(self) -> None:
        """Display exactly what the lecturer will get, and the button that downloads it."""
        if not self._student:
            Panel("Nothing is recorded", [_NO_ID], ORANGE).show()
        elif in_notebook():
            from tutor.exercises.live import LiveForm

            self._store.sync()
            hand_in = HandIn(self._store, self._summary)
            LiveForm(self._store, {"key": "hand-in"}, hand_in.describe, hand_in.act).show()
        else:
            self._summary().show()


def homework(
    assignment: int | str | Assignment, student_id: object, edition: int = 1, fingerprint: str = ""
) -> Worksheet:
    """Open homework with the numbers that belong to a student ID.

    `assignment` is a week from 1 to 6, "short", or the file of a lecturer's own. Spaces,
    capitals and leading zeros in the ID make no difference. The notebook names its `edition`, so
    that a newer release cannot change the numbers under answers that are already typed in.
    Likewise its `fingerprint` is that of the table and the questions that were handed out.

    >>> hw = homework("week1", "7123 0045")
    Homework for student 71230045
    ...
    """
    found = find_assignment(assignment)
    if fingerprint and fingerprint != found.fingerprint:
        raise InputError(
            f"'{assignment}' or its table is not as your lecturer handed it out. Download the "
            "files again, and do not save them from a spreadsheet program. Your answers are kept."
        )
    worksheet = Worksheet(found, as_id(student_id), as_edition(edition))
    worksheet._store.display("greeting", worksheet._greeting)
    return worksheet


def nbgrader_points(reference: str, number: int) -> int:
    """The hidden test of an nbgrader notebook: display the verdict, and return the points.

    nbgrader runs it in autograded/STUDENT/ASSIGNMENT, which is the only sign of whose work it is.
    Answers to another student's numbers earn nothing.
    """
    assignment, student = find_assignment(reference), as_id(Path.cwd().parent.name)
    if (assignment.identity, canonical(student)) not in _STORES:
        problem = f"This was handed in by {student}, but the first code cell did not give that ID."
        Panel("Not graded", [Sentence(problem)], ORANGE).show()
        return 0
    verdict = Worksheet(assignment, student)._verdict(number)
    verdict.panel().show()
    return verdict.points
