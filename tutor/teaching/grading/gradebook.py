"""Each student's marks: the computed ones, overruled by what the lecturer typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tutor._common.errors import listing
from tutor._common.notation import counted
from tutor.exercises.assignment import Assignment
from tutor.exercises.question import Question
from tutor.teaching.grading.cells import COMMENT, Entry, Value, as_mark, written
from tutor.teaching.grading.history import TO_SETTLE
from tutor.teaching.grading.marking import Marked
from tutor.teaching.grading.results import Result
from tutor.teaching.grading.students import BELONGS_TO, NOBODY, Student, Students
from tutor.teaching.grading.submissions import Submission

_CONFIRM = "Type anew, or empty this flag in marks.xlsx to keep it."


@dataclass(eq=False)
class Row:
    """`flags` are for the lecturer alone. While a row `is_held`, its total is not final."""

    student: Student
    marked: Marked | None
    points: dict[int, float | None]
    comment: str = ""
    own_columns: dict[str, Value] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    is_held: bool = False

    @property
    def results(self) -> dict[int, Result]:
        return self.marked.results if self.marked else {}

    @property
    def file(self) -> Submission | None:
        marked = self.marked or next(reversed(self.student.files), None)
        return marked.file if marked else None

    @property
    def total(self) -> float | None:
        given = [points for points in self.points.values() if points is not None]
        return round(sum(given), 6) if given else None

    @property
    def to_mark(self) -> list[int]:
        waiting = [number for number, points in self.points.items() if points is None]
        return [] if self.total is None else waiting

    @property
    def final(self) -> float | None:
        return None if self.is_held or self.to_mark else self.total

    @property
    def is_absent(self) -> bool:
        return not self.student.files and self.total is None

    @property
    def has_page(self) -> bool:
        return not self.is_absent or bool(self.comment)

    @property
    def remarks(self) -> str:
        return " ".join(self.flags) or ("Nothing handed in." if self.is_absent else "")

    def hold(self, reason: str) -> None:
        self.flags.append(reason)
        self.is_held = True


def _about_files(student: Student, counting: Marked | None) -> list[str]:
    """Beside work that counts, another week's notebook or a data file is no cause for a look."""
    flags = list(counting.flags) if counting else []
    for other in student.files:
        replaced = counting and (
            other.is_elsewhere or other.file.first_run < counting.file.first_run
        )
        if not other.results and not replaced:
            flags += [f"File {other.file.number}: {flag}" for flag in other.flags]
    graded = [each.file for each in student.files if each.results]
    versions = sum(1 + len(file.twins) for file in graded)
    # A platform knows its own resubmissions; elsewhere, a second file may be a second person.
    resubmitted = student.sender and all(student.sender in file.senders for file in graded)
    if counting and versions > 1 and not resubmitted:
        number = counting.file.number
        flags.append(
            f"Repeated ID: of {versions} files, file {number} has the latest answer and counts."
        )
    return flags


class Gradebook:
    """A row for each student, and in `unowned` one for each file whose student is unknown."""

    def __init__(
        self, assignment: Assignment, questions: Mapping[int, Question], students: Students
    ) -> None:
        self.assignment, self.questions, self.students = assignment, questions, students
        self.out_of = sum(question.points for question in questions.values())
        self.unowned = [self._row(student) for student in students.unowned]
        has_list = any(student.is_enrolled for student in students.all)
        self.rows = [self._row(student) for student in students.all]
        for row in self.rows:
            if has_list and not row.student.is_enrolled:
                row.flags.append("ID not on the class list.")

    @property
    def flagged(self) -> list[Row]:
        return [row for row in self.rows + self.unowned if row.flags]

    @property
    def summary(self) -> str:
        graded = sum(row.total is not None for row in self.rows)
        waiting = sum(bool(row.to_mark) for row in self.rows)
        everyone, flagged = counted(len(self.rows), "student"), len(self.flagged)
        return f"Graded {graded} of {everyone}; {waiting} to mark by hand; {flagged} flagged."

    def _row(self, student: Student) -> Row:
        marked, typed = student.counting, dict(student.typed)
        points = {n: marked.results[n].points if marked else None for n in self.questions}
        row = Row(student, marked, points, flags=_about_files(student, marked))
        if student.is_disputed:
            row.hold(f"A classmate gives the same ID. Say whose each file is under '{BELONGS_TO}'.")
        for number in self.questions:
            entry = typed.pop(f"Q{number}", None)
            if entry and self._is_for(row, f"Q{number}", entry):
                self._overrule(row, number, entry)
        if (entry := typed.pop(COMMENT, None)) and self._is_for(row, "The comment", entry):
            row.comment = written(entry.value)
        if entry := typed.pop(TO_SETTLE, None):
            notes = listing(entry.text.splitlines())
            row.hold(f"The column '{TO_SETTLE}' holds {notes}. Empty that cell when done.")
        row.own_columns = {heading: entry.value for heading, entry in typed.items()}
        return row

    def _is_for(self, row: Row, what: str, entry: Entry) -> bool:
        """An entry about a file that has turned out to be another's must not reach this student."""
        if entry.file and (owner := self.students.owners.get(entry.file)) is not row.student:
            whose = owner.label if owner and owner.label else NOBODY
            row.hold(f"{what} is not used: file {entry.file} is now {whose}'s. {_CONFIRM}")
            return False
        return True

    def _overrule(self, row: Row, number: int, entry: Entry) -> None:
        points, most = as_mark(entry.value), self.questions[number].points
        if entry.formula and entry.value is None:
            row.hold(f"Q{number} is a formula without a result. Open marks.xlsx and save it.")
            return
        if points is None or not 0 <= points <= most:
            row.hold(f"Q{number} is not counted: it should be a number from 0 to {most}.")
            return
        row.points[number] = points
        seen = self.students.batch[entry.file - 1].answer(number) if entry.file else None
        if row.marked and row.marked.answer(number) != seen:
            row.hold(f"The answer to Q{number} changed after you gave its mark. {_CONFIRM}")
