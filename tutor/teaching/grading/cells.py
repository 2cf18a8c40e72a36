"""The history of a sheet's cells: what we showed in each, and apart from that, what she typed.

Every copy of a sheet carries the number of the run that wrote it. So a cell is read against what
that very copy held, and an old copy saved over a newer one takes nothing back.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tutor.exercises.student_id import as_id
from tutor.io.cells import text_in
from tutor.teaching.grading.saves import Save

Value = str | float | None

# Among the cells that a row shows, the number of the submission that it is about.
FILE_NUMBER = "#file"
COMMENT = "comment"
# Marks a row that only the lecturer made, and that she can therefore delete.
BY_HAND = "#by hand"
# What cannot be taken as it stands waits in this column of the lecturer's, and flags its row.
TO_SETTLE = "to settle"
# In place of a run, for an entry that was typed somewhere else than in the workbook.
ELSEWHERE = -1
_REWRITTEN = re.compile(r"\s|_x[0-9A-Fa-f]{4}_")


class Entry(NamedTuple):
    """What she typed into the copy from run `copy`, while it showed `file`; read in `run`."""

    value: Value = None
    formula: str = ""
    address: str = ""
    copy: int = ELSEWHERE
    run: int = 0
    file: int = 0

    @property
    def text(self) -> str:
        return self.formula or written(self.value)

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    def says_the_same(self, other: "Entry") -> bool:
        """A formula has no value in a workbook until a spreadsheet program has saved it."""
        unknown = bool(self.formula) and None in (self.value, other.value)
        return self.formula == other.formula and (unknown or alike(self.value, other.value))


def written(value: Value) -> str:
    return text_in(float(value) if isinstance(value, int) else value)


def id_in(value: Value) -> str:
    """A cell as a student's ID, without the apostrophe that keeps it text."""
    return as_id(written(value).lstrip("'")[:80])


def alike(a: Value, b: Value) -> bool:
    """Equal, but for the spaces, line ends and escapes that spreadsheet programs rewrite."""
    return a == b or _REWRITTEN.sub("", written(a)) == _REWRITTEN.sub("", written(b))


def as_mark(value: Value) -> float | None:
    """The number in a cell, also if it was kept as text or has a decimal comma."""
    text = written(value).strip()
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d{1,9}([.,]\d+)?", text) else None


@dataclass
class History:
    """Both are by row key and then by heading, oldest first."""

    shown: dict[str, dict[str, list[tuple[int, Value]]]] = field(default_factory=dict)
    entries: dict[str, dict[str, list[Entry]]] = field(default_factory=dict)

    def show(self, rows: Mapping[str, Mapping[str, Value]], run: int) -> None:
        """Note all that this run shows. A cell that it leaves out is empty from now on."""
        for row in dict.fromkeys([*rows, *self.shown]):
            known, cells = self.shown.setdefault(row, {}), rows.get(row, {})
            for heading in dict.fromkeys([*cells, *known]):
                versions = known.setdefault(heading, [])
                if not versions or versions[-1][1] != cells.get(heading):
                    versions.append((run, cells.get(heading)))

    def shown_in(self, row: str, copy: int) -> dict[str, Value]:
        """Our cells of a row, as that copy had them."""
        return {
            heading: value
            for heading, versions in self.shown.get(row, {}).items()
            for run, value in versions
            if run <= copy
        }

    def is_ours(self, row: str, heading: str, found: Entry) -> bool:
        versions = self.shown.get(row, {}).get(heading, [])
        return found.is_blank or any(found.says_the_same(Entry(value)) for _, value in versions)

    def file_in(self, row: str, copy: int) -> int:
        return int(self.shown_in(row, copy).get(FILE_NUMBER) or 0)

    def of(self, row: str, heading: str) -> list[Entry]:
        """A cell's entries, from its being empty."""
        return [Entry(), *self.entries.get(row, {}).get(heading, [])]

    def typed(self, row: str) -> dict[str, Entry]:
        """The entries that stand in a row now."""
        cells = self.entries.get(row, {})
        return {heading: each[-1] for heading, each in cells.items() if not each[-1].is_blank}

    def latest(self, row: str, heading: str) -> Entry:
        return self.of(row, heading)[-1]

    def add(self, row: str, heading: str, entry: Entry) -> None:
        self.entries.setdefault(row, {}).setdefault(heading, []).append(entry)

    def set_aside(self, row: str, note: str, run: int) -> None:
        earlier = written(self.latest(row, TO_SETTLE).value)
        if note not in earlier.split("\n"):
            self.add(row, TO_SETTLE, Entry(f"{earlier}\n{note}".strip(), run=run))

    def as_written(self, row: str, heading: str, copy: int) -> Entry:
        return [each for each in self.of(row, heading) if each.run <= copy][-1]

    def read(self, row: str, heading: str, found: Entry, save: Save) -> Entry | None:
        """Take in a cell of the workbook. Gives an entry that would otherwise get lost unseen."""
        entries, as_written = self.of(row, heading), self.as_written(row, heading, save.copy)
        since = [each for each in entries if each.copy == save.copy and each.run > save.copy]
        latest, last_seen = entries[-1], [as_written, *since][-1]
        if found.says_the_same(latest):
            if latest.value is None and found.value is not None:  # A formula's first result.
                self.add(row, heading, found._replace(file=latest.file))
            return None
        if found.says_the_same(last_seen):  # This copy is only behind.
            return None
        is_knowing = latest is last_seen and (
            save.goes_on or not any(map(found.says_the_same, since))
        )
        if save.is_old:
            if any(map(found.says_the_same, entries)):
                return None
            if not latest.is_blank:
                return found
        elif found.says_the_same(as_written):
            # Taken back, or never seen in this window? A comment in doubt must not be shown.
            if (row, heading) not in save.changed_before or latest is not last_seen:
                return None
            if latest.is_blank:
                return found
            if not save.goes_on and heading != COMMENT:
                return None
            is_knowing = False
        same = found.value is not None and alike(found.value, latest.value)  # A formula has moved.
        file = latest.file if same else self.file_in(row, save.copy)
        self.add(row, heading, found._replace(file=file))
        return None if same or is_knowing or latest.is_blank else latest

    def confirm(self, row: str, heading: str, found: Entry) -> None:
        """She has seen the submission on show in this copy, and her entry stands."""
        latest, file = self.latest(row, heading), self.file_in(row, found.copy)
        current = latest.says_the_same(found) and latest.copy <= found.copy
        if current and not latest.is_blank and latest.file != file:
            self.add(row, heading, latest._replace(copy=found.copy, run=found.run, file=file))
