"""class.json: all that the graded folder remembers. Every other file in it can be made again."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tutor._common.errors import InputError
from tutor._common.files import write_whole
from tutor.exercises.records import MIME_TYPE, attachment, restored
from tutor.teaching.grading.cells import Entry, History
from tutor.teaching.grading.class_list import Rows
from tutor.teaching.grading.saves import Saves
from tutor.teaching.grading.submissions import Submission

LEDGER = "class.json"
FORMAT = 2


@dataclass
class Ledger:
    """`run` counts the runs that changed something. `source` is her spreadsheet or .toml file."""

    assignment: str
    run: int = 0
    files: list[Submission] = field(default_factory=list)
    class_lists: list[Rows] = field(default_factory=list)
    canvas_column: str = ""
    source: str = ""
    decimal: str = "."
    # A row of marks.xlsx keeps its key when its student's ID is corrected or becomes known.
    row_keys: dict[str, str] = field(default_factory=dict)
    saves: Saves = field(default_factory=Saves)
    marks_sheet: History = field(default_factory=History)
    files_sheet: History = field(default_factory=History)
    grades_csv: History = field(default_factory=History)

    def add(self, submissions: list[Submission]) -> None:
        """A file that is known keeps its number, whatever it is called now."""
        known = {each.identity: each for each in self.files}
        for new in submissions:
            if old := known.get(new.identity):
                self.files[old.number - 1] = replace(
                    new, number=old.number, first_run=old.first_run
                )
            else:
                self.files.append(replace(new, number=len(self.files) + 1, first_run=self.run))

    def contents(self) -> dict[str, Any]:
        """Everything but the number of the run, as JSON."""
        files = [
            vars(each) | {"records": attachment(each.records)[MIME_TYPE]} for each in self.files
        ]
        text = json.dumps(
            vars(self) | {"format": FORMAT, "run": None, "files": files}, default=vars
        )
        return dict(json.loads(text))

    def save(self, folder: Path) -> None:
        write_whole(folder / LEDGER, json.dumps(self.contents() | {"run": self.run}).encode())


def _history(saved: Any) -> History:
    entries = {
        row: {heading: [Entry(*each) for each in cell] for heading, cell in cells.items()}
        for row, cells in saved["entries"].items()
    }
    return History(saved["shown"], entries)


def _submission(saved: Any) -> Submission:
    return Submission(**saved | {"records": list(map(restored, saved["records"]["records"]))})


def load(folder: Path) -> Ledger:
    path = folder / LEDGER
    try:
        saved = json.loads(path.read_bytes())
        if saved.pop("format") <= FORMAT:
            sheets = {
                name: _history(saved[name]) for name in ("marks_sheet", "files_sheet", "grades_csv")
            }
            files, saves = list(map(_submission, saved["files"])), Saves(**saved["saves"])
            return Ledger(**saved | sheets | {"files": files, "saves": saves})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"'{path}' is damaged. Restore it; or grade into another --out, and copy your marks "
            "into the new marks.xlsx."
        ) from error
    raise InputError(f"'{folder}' was graded by a later release; update this course.")
