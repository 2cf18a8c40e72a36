"""Judge each submission against its student's key, and flag what a person should look at."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from tutor._common.errors import InputError, listing
from tutor.exercises.assignment import Assignment
from tutor.exercises.course import HOMEWORK
from tutor.exercises.question import Question
from tutor.exercises.records import OPENING, Record, latest
from tutor.exercises.student_id import canonical
from tutor.exercises.verdict import Verdict
from tutor.teaching.grading.submissions import Submission


@dataclass
class Marked:
    """A submission after marking. One that could not be graded has flags and no verdicts."""

    file: str
    flags: list[str]
    student: str = ""
    last_answer: datetime | None = None
    questions: dict[int, Question] = field(default_factory=dict)
    verdicts: dict[int, Verdict] = field(default_factory=dict)


def commonest_assignment(submissions: Sequence[Submission]) -> Assignment:
    """The week that most files are for. A name in a submission never causes a file to be run."""
    names = Counter(each.records[0].assignment for each in submissions if each.records)
    if not names:
        raise InputError(
            "No file says which assignment it is for; name it, as in --assignment week1."
        )
    name = names.most_common(1)[0][0]
    if name not in HOMEWORK:
        raise InputError(
            f"Most files are for {name!r}, which is not one of the course's weeks; "
            "give its .py file with --assignment."
        )
    return HOMEWORK[name]


def _own_records(records: Sequence[Record], assignment: Assignment, marked: Marked) -> list[Record]:
    """The records of this assignment under the ID that was used last. The rest are flagged."""
    ours = [record for record in records if record.assignment == assignment.name]
    named = [record for record in ours or records if record.student]
    if named:
        marked.student = max(named, key=lambda record: record.time).student
    if not ours:
        marked.flags.append(f"Wrong assignment: {records[0].assignment}.")
        return []
    if not named:
        marked.flags.append("No student ID, so no question was shown.")
    own = [record for record in named if canonical(record.student) == canonical(marked.student)]
    if others := {r.student for r in named if canonical(r.student) != canonical(marked.student)}:
        marked.flags.append(f"Changed ID: work under {listing(sorted(others))} is not counted.")
    return own


def mark(submission: Submission, assignment: Assignment) -> Marked:
    """Recompute the student's keys, and judge the latest answer to each question."""
    marked = Marked(submission.file, list(submission.problems))
    if not submission.records:
        marked.flags = marked.flags or ["No recorded answers: outputs cleared, or never run."]
        return marked
    own = _own_records(submission.records, assignment, marked)
    if not own:
        return marked
    counting = latest(record for record in own if record.question != OPENING)
    questions = assignment.questions(marked.student)
    verdicts = {
        number: question.judge(counting[number].answer if number in counting else None)
        for number, question in questions.items()
    }
    answered = [number for number, verdict in verdicts.items() if not verdict.is_blank]
    if not answered:
        marked.flags.append("No question is answered.")
        return marked
    if unrun := [f"Q{number}" for number in questions if number not in counting]:
        marked.flags.append(f"No record of {', '.join(unrun)}: cell not run, or output cleared.")
    marked.questions, marked.verdicts = questions, verdicts
    marked.last_answer = max(counting[number].time for number in answered)
    return marked


def flag_ids(batch: Sequence[Marked], enrolled: Mapping[str, str] | None) -> None:
    """Flag repeated IDs and strangers. The rest are spelled as the class list spells them."""
    named = [marked for marked in batch if marked.student]
    uses = Counter(canonical(marked.student) for marked in named)
    for marked in named:
        student = canonical(marked.student)
        if uses[student] > 1:
            marked.flags.append(f"Repeated ID: {uses[student]} files have it.")
        if enrolled is not None:
            marked.student = enrolled.get(student, marked.student)
            if student not in enrolled:
                marked.flags.append("ID not on the class list.")
