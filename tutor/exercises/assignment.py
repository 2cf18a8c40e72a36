"""A set of homework questions, which each student gets with numbers of their own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.printout import Arithmetic
from tutor.exercises.blocks import Panel
from tutor.exercises.draw import Draw, as_edition
from tutor.exercises.question import Builder, Question, build
from tutor.exercises.student_id import as_id, canonical


def name_in(identity: str) -> str:
    """An assignment's name, without any fingerprint."""
    return identity.partition(".")[0]


@dataclass(frozen=True)
class Assignment:
    """A short `name`, a `title`, and one function for each question that turns a `Draw` into it.

    `edition` is the one to hand out. Edition 2 draws again whenever a usual mistake would pass.

    >>> from tutor.exercises.questions import ward
    >>> Assignment("quiz", "A quiz", [ward.by_hand]).question(1, "71230045").title
    "Ward's method by hand"
    """

    name: str
    title: str
    builders: Sequence[Builder]
    introduction: str = ""
    edition: int = 1
    _: KW_ONLY
    fingerprint: str = ""
    # What must lie beside the notebook. The first is the file that the notebook names.
    files: Callable[[], dict[str, bytes]] = dict
    # How a lecturer's table was read, and what was left out of it.
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):
            raise InputError(
                f"The name '{self.name}' becomes a file name; use only letters, digits, - and _."
            )
        if not self.builders or not all(map(callable, self.builders)):
            raise InputError(
                "An assignment needs a list of functions, one for each question; "
                "name them without brackets, as in [ward.by_hand]."
            )

    @property
    def identity(self) -> str:
        """What answers are saved under. Those to another version of a table are thus kept apart."""
        return f"{self.name}.{self.fingerprint}" if self.fingerprint else self.name

    @property
    def numbers(self) -> range:
        return range(1, len(self.builders) + 1)

    def question(self, number: int, student: object, edition: int | None = None) -> Question:
        """One question with this student's numbers, by default in the assignment's own edition."""
        number = checks.as_count(number, "The question number", most=len(self.builders))
        edition = as_edition(self.edition if edition is None else edition)
        draw = Draw(self.name, canonical(as_id(student)), number, edition=edition)
        return build(self.builders[number - 1], draw)

    def questions(self, student: object = "", edition: int | None = None) -> dict[int, Question]:
        """All the questions by number. Titles, points and rubrics are the same for every ID."""
        return {number: self.question(number, student, edition) for number in self.numbers}

    def key(self, student: object, *, working: bool = False, edition: int | None = None) -> str:
        """A student's questions and their answers as text, with the `working` if asked for."""
        panels = []
        for number, question in self.questions(student, edition).items():
            answer = [Arithmetic([f"→ {line}" for line in question.key()])]
            blocks = [*question.statement(), *(question.solution() if working else answer)]
            panels.append(Panel(f"Question {number}. {question.title}", blocks))
        return "\n\n".join([f"{self.title}: the key for {as_id(student)}", *map(repr, panels)])
