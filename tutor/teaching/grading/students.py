"""Who is in the class, and whose each file is: by her word, the platform's, or the notebook's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tutor._common.errors import listing
from tutor.exercises.student_id import canonical
from tutor.teaching.grading.cells import HEADER, Entry, id_in
from tutor.teaching.grading.class_list import ClassList, Person
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import Marked
from tutor.teaching.grading.platforms import CANVAS, MOODLE, PLATFORMS

BELONGS_TO, NOBODY = "belongs to", "nobody"
_IS_SENDER = re.compile("|".join(each.label(r"\d+") for each in PLATFORMS), re.IGNORECASE)


@dataclass(eq=False)
class Student:
    """`key` finds the student's row in marks.xlsx. A vouched ID is not just a notebook's."""

    key: str = ""
    id: str = ""
    is_vouched: bool = False
    name: str = ""
    sender: str = ""
    is_enrolled: bool = False
    is_disputed: bool = False
    files: list[Marked] = field(default_factory=list)
    typed: dict[str, Entry] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.id or self.sender

    @property
    def counting(self) -> Marked | None:
        """Of the files that could be graded, the one with the latest answer."""

        def recency(marked: Marked) -> tuple[object, ...]:
            times = sorted((record.time for record in marked.answers.values()), reverse=True)
            return marked.last_answer, times, marked.file.number

        return max((each for each in self.files if each.results), key=recency, default=None)

    @property
    def shown(self) -> int:
        """The number of the file that her entries are about: the one that counts, or a scan."""
        scans = (each for each in reversed(self.files) if not each.file.records)
        marked = self.counting or next(scans, None)
        return marked.file.number if marked else 0


class Students:
    """Everyone in the class lists, and everyone who has a file or an entry of the lecturer's."""

    def __init__(self, ledger: Ledger, lists: Sequence[ClassList], batch: Sequence[Marked]) -> None:
        self._ledger, self.batch = ledger, batch
        # Anybody may name a file like Canvas does, so its names count only beside its gradebook.
        self._platforms = PLATFORMS if any(each.platform is CANVAS for each in lists) else [MOODLE]
        self._known: dict[str, Student] = {}
        # For each typed ID, the senders who typed it and the run in which each first did.
        self._claims: dict[str, dict[str, int]] = defaultdict(dict)
        self.all: list[Student] = []
        self.owners: dict[int, Student] = {}
        # Each file whose student is unknown stands in for them.
        self.unowned: list[Student] = []
        for person in (each for listed in reversed(lists) for each in listed.people.values()):
            # The newest list is right about who is who; an older one only adds to it.
            known = self._known.get(canonical(person.student))
            sender = "" if known and known.sender else person.sender
            self._include(person._replace(sender=sender)).is_enrolled = True
        self._include_senders([marked for marked in batch if self._sender(marked)])
        for marked in batch:
            self._give(marked)
        self._find_rows()
        moved = list(self._move_marks())
        self.notices = [f"Marks moved with their files: {listing(moved, 20)}."] if moved else []
        sheet, taken = ledger.marks_sheet, {HEADER, *(student.key for student in self.all)}
        self.all += [
            Student(key, key) for key in sheet.entries if sheet.typed(key) and key not in taken
        ]
        for student in self.all:
            student.typed = sheet.typed(student.key)

    def _find_rows(self) -> None:
        """A sender keeps their row when their ID changes, unless that row is now another's."""
        keys, sheet = self._ledger.row_keys, self._ledger.marks_sheet
        labels = {canonical(student.label) for student in self.all}
        for student in self.all:
            label = canonical(student.label)
            key = keys.get(label) or (
                label if label in sheet.entries else keys.get(student.sender, label)
            )
            student.key = label if key in labels else key
            keys |= dict.fromkeys(filter(None, [label, student.sender]), student.key)

    def _move_marks(self) -> Iterator[str]:
        """A mark follows its file to a new owner's empty cell. Names each mark that does.

        A comment may be about the person, and a formula about the row, so those stay.
        """
        sheet, run = self._ledger.marks_sheet, self._ledger.run
        for key in list(sheet.entries):
            for heading, entry in sheet.typed(key).items():
                owner = self.owners.get(entry.file)
                is_mark = re.fullmatch(r"Q\d+", heading) and not entry.formula
                if not (is_mark and owner and owner.key and owner.shown == entry.file):
                    continue
                if sheet.latest(owner.key, heading).is_blank:
                    sheet.add(key, heading, Entry(run=run))
                    sheet.add(owner.key, heading, entry._replace(copy=run, run=run))
                    yield f"{heading} from {key} to {owner.label}"

    def _said(self, marked: Marked) -> str:
        return id_in(self._ledger.files_sheet.latest(str(marked.file.number), BELONGS_TO).value)

    def _sender(self, marked: Marked) -> str:
        return next(filter(None, (each.sender(marked.file.name) for each in self._platforms)), "")

    def _include(self, person: Person, vouched: bool = True) -> Student:
        """The student with this sender or this ID; a new one if there is none."""
        by_sender = self._known.get(person.sender)
        by_id = self._known.get(canonical(person.student))
        is_anothers = by_id and person.sender and by_id.sender not in ("", person.sender)
        if is_anothers or (by_sender and by_sender.id):
            person, by_id = person._replace(student=""), None
        elif by_id and by_sender:
            self.all.remove(by_sender)  # One list gave the ID, and another the platform's number.
        student = by_id or by_sender or Student()
        if not (by_id or by_sender):
            self.all.append(student)
        student.id, student.sender = student.id or person.student, student.sender or person.sender
        student.name = student.name or person.name or (by_sender.name if by_sender else "")
        student.is_vouched = vouched if person.student else student.is_vouched
        self._known |= dict.fromkeys(filter(None, [canonical(student.id), student.sender]), student)
        return student

    def _include_senders(self, sent: list[Marked]) -> None:
        """Where no list gives a sender's ID, it is the one she says, or else the first typed."""
        for marked in sent:
            said, sender = self._said(marked), self._sender(marked)
            if not said:
                self._claims[canonical(marked.typed_id)].setdefault(sender, marked.file.first_run)
            elif said.casefold() != NOBODY and not _IS_SENDER.fullmatch(said):
                self._include(Person(said, "", sender))
        for marked in sent:
            sender, runs = self._sender(marked), self._claims[canonical(marked.typed_id)]
            is_first = all(
                run > runs.get(sender, run) for other, run in runs.items() if other != sender
            )
            person = Person(marked.typed_id if is_first else "", "", sender)
            student = self._include(person, vouched=False)
            if not student.name and (found := MOODLE.find(marked.file.name)):
                student.name = found["name"]

    def _give(self, marked: Marked) -> None:
        said, sender = self._said(marked), self._sender(marked)
        whose = said or sender or marked.typed_id
        if said.casefold() == NOBODY:
            return
        if not whose:
            self.unowned.append(student := Student())
        else:
            student = self._known.get(canonical(whose)) or self._include(Person(whose, ""))
        student.files.append(marked)
        self.owners[marked.file.number] = student
        if said or not sender or not marked.results:
            return
        typed = canonical(marked.typed_id)
        is_shared = len(self._claims[typed]) > 1
        if typed == canonical(student.id):
            student.is_disputed |= is_shared and not student.is_vouched
        elif typed not in self._known and not is_shared:
            marked.flags.append(f"The notebook gives the ID {marked.typed_id}; it still counts.")
        else:
            marked.results = {}
            marked.flags.append(
                f"It gives a classmate's ID, {marked.typed_id}, so it is not graded. To count it, "
                f"type {student.label} under '{BELONGS_TO}' on the sheet 'files'."
            )
