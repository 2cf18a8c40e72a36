"""Who is in the class, and whose each file is: by her word, the platform's, or the notebook's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tutor.exercises.student_id import as_id, canonical
from tutor.teaching.grading.cells import HEADER, written
from tutor.teaching.grading.class_list import ClassList, Person
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import Marked
from tutor.teaching.grading.platforms import CANVAS, MOODLE, PLATFORMS

BELONGS_TO, NOBODY = "belongs to", "nobody"


@dataclass(eq=False)
class Student:
    """`key` finds the student's row in marks.xlsx: the ID or, while that is unknown, the sender."""

    key: str
    id: str = ""
    name: str = ""
    sender: str = ""
    is_enrolled: bool = False
    files: list[Marked] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.id or self.key

    @property
    def row_label(self) -> str:
        """What stands in the first cell of the student's row."""
        return self.sender if self.key == self.sender else self.label

    @property
    def counting(self) -> Marked | None:
        """Of the files that could be graded, the one with the latest answer."""

        def recency(marked: Marked) -> tuple[object, ...]:
            times = sorted((record.time for record in marked.answers.values()), reverse=True)
            return marked.last_answer, times, marked.file.number

        return max((each for each in self.files if each.points), key=recency, default=None)


class Students:
    """Everyone in the class lists, and everyone who has a file or an entry of the lecturer's."""

    def __init__(self, ledger: Ledger, lists: Sequence[ClassList], batch: Sequence[Marked]) -> None:
        self._ledger = ledger
        # Anybody may name a file like Canvas does, so its names count only beside its gradebook.
        self._platforms = PLATFORMS if any(each.platform is CANVAS for each in lists) else [MOODLE]
        self._known: dict[str, Student] = {}
        # For each typed ID, the senders who typed it and the run in which each first did.
        self._claims: dict[str, dict[str, int]] = defaultdict(dict)
        self.all: list[Student] = []
        self.owners: dict[int, Student] = {}
        self.unowned: list[Marked] = []
        for person in (each for listed in lists for each in listed.people.values()):
            self._include(person).is_enrolled = True
        self._include_senders([marked for marked in batch if self._sender(marked)])
        for marked in batch:
            self._give(marked)
        keys = {HEADER, *(student.key for student in self.all)}
        typed = filter(ledger.marks_sheet.typed, ledger.marks_sheet.entries)
        self.all += [Student(key) for key in typed if key not in keys]

    def _sender(self, marked: Marked) -> str:
        return next(filter(None, (each.sender(marked.file.name) for each in self._platforms)), "")

    def _include(self, person: Person) -> Student:
        """The student with this sender or this ID; a new one if there is none."""
        by_sender, by_id = (
            self._known.get(person.sender),
            self._known.get(canonical(person.student)),
        )
        if by_id and person.sender and by_id.sender not in ("", person.sender):
            person, by_id = person._replace(student=""), None
        elif by_id and by_sender and by_id is not by_sender:
            self.all.remove(by_sender)  # One list gave the ID, and another the platform's number.
        student = by_id or by_sender or Student("")
        if not (by_id or by_sender):
            self.all.append(student)
        student.id, student.sender = person.student or student.id, person.sender or student.sender
        student.name = person.name or student.name
        self._known |= dict.fromkeys(filter(None, [canonical(student.id), student.sender]), student)
        # A row that was made before the ID was known stays, since she may have typed in it.
        keeps_row = student.sender in self._ledger.marks_sheet.shown or not student.id
        student.key = student.sender if keeps_row else canonical(student.id)
        return student

    def _include_senders(self, sent: list[Marked]) -> None:
        """Where no list gives a sender's ID, it is the one typed, if no one else had typed it."""
        for marked in sent:
            self._claims[canonical(marked.typed_id)].setdefault(
                self._sender(marked), marked.file.first_run
            )
        for marked in sent:
            sender, runs = self._sender(marked), self._claims[canonical(marked.typed_id)]
            is_first = all(run > runs[sender] for other, run in runs.items() if other != sender)
            known = self._known.get(sender, Student(""))
            student = self._include(
                Person(marked.typed_id if is_first and not known.id else "", "", sender)
            )
            if not student.name and (found := MOODLE.find(marked.file.name)):
                student.name = found["name"]

    def _give(self, marked: Marked) -> None:
        entry = self._ledger.files_sheet.of(str(marked.file.number), BELONGS_TO)[-1]
        said = as_id(written(entry.value)[:80])
        whose = said or self._sender(marked) or marked.typed_id
        if said.casefold() == NOBODY:
            return
        if not whose:
            self.unowned.append(marked)
            return
        student = self._known.get(canonical(whose)) or self._include(Person(whose, ""))
        student.files.append(marked)
        self.owners[marked.file.number] = student
        typed = canonical(marked.typed_id)
        if said or not marked.points or typed == canonical(student.id):
            return
        if typed not in self._known and len(self._claims[typed]) == 1:
            marked.flags.append(f"The notebook gives the ID {marked.typed_id}.")
            return
        marked.points = {}
        marked.flags.append(
            f"Not graded: it gives the ID {marked.typed_id}, which is a classmate's. To count it, "
            f"type {student.row_label} under '{BELONGS_TO}' for file {marked.file.number}."
        )
