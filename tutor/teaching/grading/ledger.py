"""class.json: all that the graded folder remembers. Every other file in it can be made again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tutor._common.errors import InputError
from tutor.exercises.records import MIME_TYPE, attachment, restored
from tutor.teaching.grading.cells import Entry
from tutor.teaching.grading.class_list import Rows
from tutor.teaching.grading.history import History, Saves
from tutor.teaching.grading.results import Result
from tutor.teaching.grading.submissions import Submission

LEDGER = "class.json"
FORMAT = 3


@dataclass
class Ledger:
    """`run` counts the runs that changed something. `source` is her spreadsheet or .toml file."""

    assignment: str = ""
    run: int = 0
    files: list[Submission] = field(default_factory=list)
    # A digest of the course that gave the files' results.
    judged_by: str = ""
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
                new.number, new.first_run = old.number, old.first_run
                new.results = old.results if old.records == new.records else []
                self.files[old.number - 1] = new
            else:
                new.number, new.first_run = len(self.files) + 1, self.run
                self.files.append(new)

    def as_json(self) -> bytes:
        files = [
            vars(each) | {"records": attachment(each.records)[MIME_TYPE]} for each in self.files
        ]
        return json.dumps(vars(self) | {"format": FORMAT, "files": files}, default=vars).encode()


def _history(saved: Any) -> History:
    entries = {
        row: {heading: [Entry(*each) for each in cell] for heading, cell in cells.items()}
        for row, cells in saved["entries"].items()
    }
    return History(saved["shown"], entries)


def _submission(saved: Any) -> Submission:
    records = [restored(each) for each in saved["records"]["records"]]
    results = [Result(**each) for each in saved.get("results", [])]
    return Submission(**saved | {"records": records, "results": results})


def load(path: Path) -> Ledger:
    try:
        saved = json.loads(path.read_bytes())
        if saved.pop("format") <= FORMAT:
            for name in ("marks_sheet", "files_sheet", "grades_csv"):
                saved[name] = _history(saved[name])
            files, saves = list(map(_submission, saved["files"])), Saves(**saved["saves"])
            return Ledger(**saved | {"files": files, "saves": saves})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"'{path}' is damaged. Restore it; or grade into another --out, and copy your marks "
            "into the new marks.xlsx."
        ) from error
    raise InputError(f"'{path.parent}' was graded by a later release; update this course.")
