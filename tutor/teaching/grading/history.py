"""The history of a sheet's cells: what we showed in each, and apart from that, what she typed.

Every copy of a sheet carries the number of the run that wrote it. So a cell is read against what
that very copy held, and an old copy saved over a newer one takes nothing back.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from tutor.teaching.grading.cells import COMMENT, FILE_NUMBER, HEADER, Entry, Value, alike

# What cannot be taken as it stands waits in this column of the lecturer's, and flags its row.
TO_SETTLE = "to settle"
# A cell of hers that differs from what its copy was written with: its row, heading and text.
Change = tuple[str, str, str]


class Save(NamedTuple):
    """An old file come back, the next save of a window that `goes_on`, or another window's.

    All three may lack an entry, but only in the second did she empty the cell herself.
    `changed_before` are the cells that the last save of the same copy had changed.
    """

    copy: int
    is_old: bool
    goes_on: bool
    changed_before: set[tuple[str, str]]


@dataclass
class Saves:
    """The digest of each sheet read or written, and each copy's latest save."""

    digests: list[str] = field(default_factory=list)
    latest: dict[str, tuple[str, list[Change]]] = field(default_factory=dict)

    def note(self, content: bytes) -> bool:
        """Remember a file, and say whether it was known."""
        digest = sha256(content).hexdigest()[:16]
        if not (known := digest in self.digests):
            self.digests.append(digest)
        return known

    def judge(self, content: bytes, copy: int, time: str, changes: list[Change]) -> Save:
        time_before, before = self.latest.get(str(copy), ("", []))
        is_old = self.note(content) or time < time_before
        # Another window would not hold what was typed in this one.
        goes_on = any(text and (row, heading, text) in changes for row, heading, text in before)
        rows = {row for row, _, _ in before}
        if len(rows) == 1 and HEADER not in rows:
            # With nothing new to save, she has taken that row's entries back, or moved them.
            typed_before = {(heading, text) for _, heading, text in before}
            goes_on |= all((heading, text) in typed_before for _, heading, text in changes)
        if not is_old:
            self.latest[str(copy)] = time, changes
        return Save(copy, is_old, goes_on, {(row, heading) for row, heading, _ in before})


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
        earlier = self.latest(row, TO_SETTLE).text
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
        # She replaces an entry knowingly, unless this is a window come back with what it had.
        is_return = not save.goes_on and any(map(found.says_the_same, since))
        is_knowing = latest is last_seen and not is_return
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
