"""Judge one submission against its student's key."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tutor._common.errors import InputError, listing
from tutor.exercises.assignment import Assignment, name_in
from tutor.exercises.question import Question
from tutor.exercises.records import OPENING, Record, latest
from tutor.exercises.student_id import canonical
from tutor.exercises.verdict import Verdict
from tutor.teaching.grading.submissions import Submission

LAST_ANSWER = "last answer (UTC)"
_OTHER_VERSION = (
    "It answers another version of the table or the questions. Grade it with that version's "
    "files, into another --out."
)


@dataclass
class Marked:
    """A submission after marking. One that could not be graded has flags and no points.

    `typed_id` is the ID in the notebook, which need not be that of the student who handed it in.
    """

    file: Submission
    flags: list[str]
    typed_id: str = ""
    is_elsewhere: bool = False
    answers: dict[int, Record] = field(default_factory=dict)
    last_answer: str = ""
    questions: dict[int, Question] = field(default_factory=dict)
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    # None is a written answer, which waits for the lecturer.
    points: dict[int, float | None] = field(default_factory=dict)

    def answer(self, number: int) -> object:
        """What a mark for this question is a mark of."""
        if self.file.old_row:
            return self.file.number
        record = self.answers.get(number)
        return record and (canonical(self.typed_id), record.edition, record.answer)


def commonest_assignment(submissions: Sequence[Submission]) -> str:
    names = Counter(name for each in submissions for name in {r.assignment for r in each.records})
    if not names:
        raise InputError(
            "No file says which assignment it is for; name it, as in --assignment week1."
        )
    (name, count), *others = names.most_common()
    if others and others[0][1] == count:
        raise InputError(
            f"As many files are for {name} as for {others[0][0]}; say which to grade, "
            f"as in --assignment {name}."
        )
    return name


def typed_id(file: Submission, assignment: str) -> str:
    """The ID that was used last for this assignment, or else for any."""
    named = [record for record in file.records if record.student]
    last = max(named, key=lambda each: (each.assignment == assignment, each.time), default=None)
    return last.student if last else str(file.old_row.get("student", ""))


def _as_graded_before(marked: Marked, assignment: Assignment) -> Marked:
    row = marked.file.old_row
    if row[LAST_ANSWER]:
        cells = {number: row[f"Q{number}"] for number in assignment.numbers}
        marked.points = {n: None if isinstance(cell, str) else cell for n, cell in cells.items()}
        marked.last_answer, marked.questions = (
            str(row[LAST_ANSWER]),
            assignment.questions(marked.typed_id, edition=1),
        )
    else:
        marked.flags.append("It could not be graded; grade it again to see why.")
    return marked


def mark(file: Submission, assignment: Assignment) -> Marked:
    """Recompute the keys, and judge the latest answer to each question."""
    marked = Marked(file, list(file.problems), typed_id(file, assignment.identity))
    if file.old_row:
        return _as_graded_before(marked, assignment)
    ours = [record for record in file.records if record.assignment == assignment.identity]
    if not file.records:
        marked.flags = marked.flags or ["No recorded answers: outputs cleared, or never run."]
        marked.is_elsewhere = bool(file.problems) and not file.name.lower().endswith(
            (".ipynb", ".zip")
        )
        return marked
    if not ours:
        other = name_in(file.records[0].assignment)
        marked.flags.append(
            _OTHER_VERSION if other == assignment.name else f"Wrong assignment: {other}."
        )
        marked.is_elsewhere = True
        return marked
    if not any(record.student for record in ours):
        marked.flags.append("No student ID, so no question was shown.")
        return marked
    student = canonical(marked.typed_id)
    if others := {r.student for r in ours if r.student and canonical(r.student) != student}:
        marked.flags.append(f"Changed ID: work under {listing(sorted(others))} is not counted.")
    answers = latest(r for r in ours if canonical(r.student) == student and r.question != OPENING)
    newest = max(ours, key=lambda record: record.time)
    questions = {
        n: assignment.question(n, student, answers.get(n, newest).edition)
        for n in assignment.numbers
    }
    verdicts = {
        number: question.judge(answers[number].answer if number in answers else None)
        for number, question in questions.items()
    }
    answered = [number for number, verdict in verdicts.items() if not verdict.is_blank]
    if not answered:
        marked.flags.append("No question is answered.")
        return marked
    if unrun := [f"Q{number}" for number in questions if number not in answers]:
        marked.flags.append(f"No record of {', '.join(unrun)}: cell not run, or output cleared.")
    marked.answers = {number: answers[number] for number in answered}
    marked.questions, marked.verdicts = questions, verdicts
    marked.points = {n: None if v.status == "written" else v.points for n, v in verdicts.items()}
    marked.last_answer = f"{max(answers[number].time for number in answered):%Y-%m-%d %H:%M:%S}"
    return marked
