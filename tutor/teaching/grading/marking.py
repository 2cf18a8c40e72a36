"""Judge one submission against its student's key."""

from dataclasses import dataclass, field

from tutor._common.errors import listing
from tutor.exercises.assignment import Assignment, name_in
from tutor.exercises.records import OPENING, Record, latest
from tutor.exercises.student_id import canonical
from tutor.teaching.grading.cells import as_mark
from tutor.teaching.grading.results import Result, judged, result_of
from tutor.teaching.grading.submissions import Submission

LAST_ANSWER = "last answer (UTC)"
_OTHER_VERSION = (
    "It answers another version of the table or the questions. Grade it with that version's "
    "files, into another --out."
)


@dataclass(eq=False)
class Marked:
    """A submission after marking. One that could not be graded has flags and no results.

    `typed_id` is the ID in the notebook, which need not be that of the student who handed it in.
    """

    file: Submission
    flags: list[str]
    typed_id: str = ""
    is_elsewhere: bool = False
    answers: dict[int, Record] = field(default_factory=dict)
    last_answer: str = ""
    results: dict[int, Result] = field(default_factory=dict)

    def answer(self, number: int) -> object:
        """What a mark for this question is a mark of."""
        if self.file.old_row:
            return self.file.number
        record = self.answers.get(number)
        return record and (canonical(self.typed_id), record.edition, record.answer)


def typed_id(file: Submission, assignment: str) -> str:
    """The ID that was used last for this assignment, or else for any."""
    named = [record for record in file.records if record.student]
    last = max(named, key=lambda each: (each.assignment == assignment, each.time), default=None)
    return last.student if last else str(file.old_row.get("student", ""))


def _as_graded_before(marked: Marked, assignment: Assignment) -> None:
    row = marked.file.old_row
    if not row[LAST_ANSWER]:
        marked.flags.append("It could not be graded; grade it again to see why.")
        return
    marked.last_answer = str(row[LAST_ANSWER])
    marked.file.results = marked.file.results or [
        result_of(question, as_mark(row[f"Q{number}"]))
        for number, question in assignment.questions(marked.typed_id, edition=1).items()
    ]
    marked.results = dict(enumerate(marked.file.results, 1))


def _judge(marked: Marked, records: list[Record], assignment: Assignment) -> None:
    """Judge the latest answer to each question, unless the file still has its results."""
    file, student = marked.file, canonical(marked.typed_id)
    if others := {r.student for r in records if r.student and canonical(r.student) != student}:
        marked.flags.append(f"Changed ID: work under {listing(sorted(others))} is not counted.")
    answers = latest(
        r for r in records if canonical(r.student) == student and r.question != OPENING
    )
    if not file.results:
        newest = max(records, key=lambda record: record.time)
        for n in assignment.numbers:
            question = assignment.question(n, student, answers.get(n, newest).edition)
            file.results.append(judged(question, answers[n].answer if n in answers else None))
    results = dict(enumerate(file.results, 1))
    marked.answers = {n: answers[n] for n, result in results.items() if not result.is_blank}
    if not marked.answers:
        marked.flags.append("No question is answered.")
        return
    if unrun := [f"Q{number}" for number in results if number not in answers]:
        marked.flags.append(f"No record of {', '.join(unrun)}: cell not run, or output cleared.")
    marked.results = results
    marked.last_answer = f"{max(each.time for each in marked.answers.values()):%Y-%m-%d %H:%M:%S}"


def mark(file: Submission, assignment: Assignment) -> Marked:
    """The file's results, or else why it has none."""
    marked = Marked(file, list(file.problems), typed_id(file, assignment.identity))
    ours = [record for record in file.records if record.assignment == assignment.identity]
    if file.old_row:
        _as_graded_before(marked, assignment)
    elif any(record.student for record in ours):
        _judge(marked, ours, assignment)
    elif ours:
        marked.flags.append("No student ID, so no question was shown.")
    elif file.records:
        other = name_in(file.records[0].assignment)
        marked.flags.append(
            _OTHER_VERSION if other == assignment.name else f"Wrong assignment: {other}."
        )
        marked.is_elsewhere = True
    elif file.problems:
        marked.is_elsewhere = not file.name.lower().endswith((".ipynb", ".zip"))
    else:
        marked.flags.append("No recorded answers: outputs cleared, or never run.")
    return marked
