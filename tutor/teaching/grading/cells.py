"""The history of a sheet's cells: what we showed in each, and apart from that, what she typed.

Every copy of a sheet carries the number of the run that wrote it. So a cell is read against what
that very copy held, and an old copy saved over a newer one takes nothing back.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tutor.io.cells import text_in

Value = str | float | None

# Among the cells that a row shows, the number of the submission that it is about.
FILE_NUMBER = "#file"
# The header is kept as one more row, so that a column of hers outlives an old copy while empty.
HEADER = ""
# What cannot be taken as it stands waits in this column of the lecturer's, and flags its row.
TO_SETTLE = "to settle"
# In place of a run, for an entry that was typed somewhere else than in the workbook.
ELSEWHERE = -1


class Entry(NamedTuple):
    """What she typed into the copy from run `copy`, while it showed `file`; read in `run`."""

    value: Value = None
    formula: str = ""
    address: str = ""
    copy: int = ELSEWHERE
    run: int = 0
    file: int = 0

    @property
    def is_blank(self) -> bool:
        return not self.formula and not written(self.value).strip()

    def says_the_same(self, other: "Entry") -> bool:
        """A formula has no value in a workbook until a spreadsheet program has saved it."""
        unknown = bool(self.formula) and None in (self.value, other.value)
        return self.formula == other.formula and (unknown or alike(self.value, other.value))


def written(value: Value) -> str:
    return text_in(float(value) if isinstance(value, int) else value)


def alike(a: Value, b: Value) -> bool:
    """Equal, but for the spaces, line ends and escapes that spreadsheet programs rewrite."""
    first, second = (re.sub(r"\s|_x[0-9A-Fa-f]{4}_", "", written(each)) for each in (a, b))
    return first == second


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

    def add(self, row: str, heading: str, entry: Entry) -> None:
        self.entries.setdefault(row, {}).setdefault(heading, []).append(entry)

    def set_aside(self, row: str, note: str, run: int) -> None:
        earlier = written(self.of(row, TO_SETTLE)[-1].value)
        if note not in earlier.split("\n"):
            self.add(row, TO_SETTLE, Entry(f"{earlier}\n{note}".strip(), run=run))

    def read(self, row: str, heading: str, found: Entry) -> Entry | None:
        """Take in a cell of the copy `found.copy`. Gives an entry that would get lost unseen."""
        entries = self.of(row, heading)
        latest, as_written = entries[-1], [each for each in entries if each.run <= found.copy][-1]
        since = [each for each in entries if each.copy == found.copy and each.run > found.copy]
        last_seen = [as_written, *since][-1]
        gains_result = (
            latest.value is None and found.value is not None and found.says_the_same(latest)
        )
        if (found.says_the_same(as_written) or found.says_the_same(last_seen)) and not gains_result:
            # Emptied in this copy and then found again: she may well have typed it anew.
            return found if since and latest.is_blank and not found.is_blank else None
        # An empty cell takes back only an entry that this copy was written with.
        if found.is_blank and (latest.is_blank or latest is not as_written):
            return None
        same = alike(found.value, latest.value)
        file = latest.file if same else self.file_in(row, found.copy)
        self.add(row, heading, found._replace(file=file))
        # Two windows on one copy look like one, but for going back to a value that was given up.
        knowingly = latest is last_seen and not any(map(found.says_the_same, since))
        return None if same or gains_result or knowingly or latest.is_blank else latest

    def confirm(self, row: str, heading: str, found: Entry) -> None:
        """She has seen the submission on show in this copy, and her entry stands."""
        latest, file = self.of(row, heading)[-1], self.file_in(row, found.copy)
        current = latest.says_the_same(found) and latest.copy <= found.copy
        if current and not latest.is_blank and latest.file != file:
            self.add(row, heading, latest._replace(copy=found.copy, run=found.run, file=file))
