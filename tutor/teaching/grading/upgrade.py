"""Open a graded folder in format 1, where computed.json held a row of marks for each file."""

import json
from dataclasses import replace
from pathlib import Path

from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment
from tutor.exercises.student_id import canonical
from tutor.teaching.grading.cells import FILE_NUMBER
from tutor.teaching.grading.grades_csv import STUDENT_KEY
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.marking import Marked, mark
from tutor.teaching.grading.submissions import Submission

COMPUTED = "computed.json"


def from_format_1(folder: Path) -> Ledger:
    """Its rows become the lines of run 0, so what she typed over them is read as any other edit."""
    try:
        saved = json.loads((folder / COMPUTED).read_bytes())
        ledger, lines = Ledger(saved["assignment"]), {}
        for name, row in saved["rows"].items():
            number = 0
            if row["file"] == name and not name.endswith(", added by hand)"):
                number = len(ledger.files) + 1
                ledger.files.append(Submission(name, number=number, old_row=row))
            keys = {STUDENT_KEY: canonical(row["student"]), FILE_NUMBER: number}
            lines[f"format 1 {name}"] = row | keys
        ledger.grades_csv.show(lines, run=0)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"'{folder / COMPUTED}' is damaged, so your own entries cannot be told from computed "
            "ones. Grade into another --out, and copy them into the new marks.xlsx."
        ) from error
    return ledger


def _sign(marked: Marked) -> tuple[str, ...]:
    """What an old row and the file that it came from have in common."""
    time = marked.last_answer
    return (canonical(marked.typed_id), time) if time else (marked.file.name,)


def rejoin(ledger: Ledger, submissions: list[Submission], assignment: Assignment) -> None:
    """A file that is graded again takes the place of its old row, and so keeps that row's marks."""
    waiting = {old: _sign(mark(old, assignment)) for old in ledger.files if old.old_row}
    known = {each.identity for each in ledger.files}
    for new in (each for each in submissions if waiting and each.identity not in known):
        sign = _sign(mark(new, assignment))
        if olds := [old for old in waiting if waiting[old] == sign]:
            old = next((each for each in olds if each.name == new.name), olds[0])
            del waiting[old]
            ledger.files[old.number - 1] = replace(new, number=old.number)
