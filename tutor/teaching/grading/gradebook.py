"""grades.csv, in which the lecturer's own entries outlive every later run.

A cell is the lecturer's if it differs from what the last run computed, which computed.json keeps.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment
from tutor.exercises.question import Question
from tutor.exercises.student_id import canonical
from tutor.io.writing import write_table
from tutor.teaching.grading.marking import Marked
from tutor.teaching.grading.spreadsheet import read_cells

Cell = str | float
Row = dict[str, Cell]

GRADES, COMPUTED = "grades.csv", "computed.json"
# A spreadsheet rewrites IDs and times of its own accord, so a change to these means nothing.
_NEVER_BY_HAND = {"student", "file", "out of", "to mark", "flags", "last answer (UTC)"}


def _as_cell(text: str) -> Cell:
    """A mark as a number. Anything else, such as 2/3 or "late", stays as it was typed."""
    if not re.fullmatch(r"-?\d{1,9}([.,]\d+)?", text):
        return text
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else number


def _is_mark(heading: str, text: str) -> bool:
    """In a column of the lecturer's own, 1,5 and -2 are marks, but 007 may be a code."""
    own = heading != "comment" and re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d{1,2})?", text)
    return bool(own or re.fullmatch(r"total|Q\d+", heading))


def _hand_entries(folder: Path, assignment: str) -> dict[str, tuple[Row, Row]]:
    """For each file with entries by hand: its row as computed, and those entries."""
    if not (folder / GRADES).exists():
        return {}
    try:
        last_run = json.loads((folder / COMPUTED).read_text("utf-8"))
        graded, computed = last_run["assignment"], last_run["rows"]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"'{folder / GRADES}' has no readable {COMPUTED} beside it, so your own entries cannot "
            "be told from computed ones; choose another --out."
        ) from error
    if graded != assignment:
        raise InputError(f"'{folder}' holds the grades for {graded}; choose another --out.")
    headings, *lines = read_cells(folder / GRADES)
    if "file" not in headings:
        raise InputError(f"'{folder / GRADES}' has lost its column 'file'; put it back.")
    names = [heading or f"column {place}" for place, heading in enumerate(headings, 1)]
    if len(set(names)) < len(names):
        raise InputError(f"Two columns of '{folder / GRADES}' have the same heading; rename one.")
    entries = {}
    for place, line in enumerate(lines, 2):
        row = dict(zip(names, line, strict=True))
        file = row["file"] or f"(row {place}, added by hand)"
        while file in entries:
            file += " (again)"
        before: Row = computed.get(file, {"student": row.get("student", "")})
        cells = {
            name: _as_cell(text) if _is_mark(name, text) else text
            for name, text in row.items()
            if text and name not in _NEVER_BY_HAND
        }
        if changed := {name: cell for name, cell in cells.items() if cell != before.get(name)}:
            entries[file] = before, changed
    return entries


def _computed_row(marked: Marked, questions: Mapping[int, Question]) -> Row:
    row: Row = {"student": marked.student, "total": ""}
    row["out of"] = sum(question.points for question in questions.values())
    for number in questions:
        verdict = marked.verdicts.get(number)
        row[f"Q{number}"] = "" if verdict is None or verdict.status == "written" else verdict.points
    time = f"{marked.last_answer:%Y-%m-%d %H:%M:%S}" if marked.last_answer else ""
    return row | {
        "to mark": "",
        "comment": "",
        "flags": "",
        "last answer (UTC)": time,
        "file": marked.file,
    }


class Gradebook:
    """`rows` has a row for each file, with the entries that the lecturer made in `folder`."""

    def __init__(self, batch: Sequence[Marked], assignment: Assignment, folder: Path) -> None:
        self._folder, self._name = folder, assignment.name
        self._questions = questions = assignment.questions()
        self._computed = {marked.file: _computed_row(marked, questions) for marked in batch}
        self.rows: dict[str, Row] = {}
        entries = self._following_renames(_hand_entries(folder, assignment.name))
        for marked in batch:
            self._add(marked, *entries.pop(marked.file, ({}, {})))
        for file, (before, by_hand) in entries.items():
            gone = Marked(file, ["Not among the submissions; kept for your entries."])
            gone.student = str(before["student"])
            self._computed[file] = _computed_row(gone, questions) | before
            self._add(gone, before, by_hand)

    def _following_renames(self, entries: dict[str, tuple[Row, Row]]) -> dict[str, tuple[Row, Row]]:
        """A fresh download may name a file anew. Entries follow it if only one file has its ID."""
        owners = {file: canonical(str(row["student"])) for file, row in self._computed.items()}
        uses = Counter(owners.values())
        files = {
            student: file for file, student in owners.items() if student and uses[student] == 1
        }
        for old in [file for file in entries if file not in owners]:
            new = files.get(canonical(str(entries[old][0]["student"])))
            if new and new not in entries:
                entries[new] = entries.pop(old)
        return entries

    def _add(self, marked: Marked, before: Row, by_hand: Row) -> None:
        computed = self._computed[marked.file]
        marks = {f"Q{number}": (computed | by_hand)[f"Q{number}"] for number in self._questions}
        for (name, cell), question in zip(marks.items(), self._questions.values(), strict=True):
            if cell != "" and (isinstance(cell, str) or not 0 <= cell <= question.points):
                marked.flags.append(f"{name} should be a number from 0 to {question.points}.")
        time = "last answer (UTC)"
        if by_hand and before.get(time, computed[time]) != computed[time]:
            marked.flags.append("Answers changed since you made your entries.")
        if points := [cell for cell in marks.values() if not isinstance(cell, str)]:
            computed["total"] = round(sum(points), 6)
            computed["to mark"] = " ".join(name for name, cell in marks.items() if cell == "")
        self.rows[marked.file] = computed | by_hand | {"flags": " ".join(marked.flags)}

    def save(self, decimal: str) -> None:
        """Write grades.csv, and what the next run needs to recognise entries by hand."""
        frame = pd.DataFrame(list(self.rows.values()), dtype=object)
        write_table(frame, self._folder / GRADES, decimal=decimal, index=False, overwrite=True)
        this_run = {"assignment": self._name, "rows": self._computed}
        (self._folder / COMPUTED).write_text(json.dumps(this_run, indent=1), "utf-8")
