"""Which save of the workbook this is: an old one come back, or the next from an open window.

Both lack what a later run wrote. But where the second has emptied a cell, she did that herself.
"""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

# The header is kept as one more row, so that a column of hers outlives an old copy while empty.
HEADER = ""
# A cell of hers that differs from what its copy was written with: its row, heading and text.
Change = tuple[str, str, str]


class Save(NamedTuple):
    """`changed_before` are the cells that the last save of the same copy had changed."""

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
        # Another window would not hold what was typed in this one, here or moved to another row.
        words = {(heading, text) for _, heading, text in changes if any(map(str.isalpha, text))}
        goes_on = any(
            text and ((row, heading, text) in changes or (heading, text) in words)
            for row, heading, text in before
        )
        # Nobody saves a window in which nothing was done, so she took her one entry back.
        rows = {row for row, _, _ in before}
        goes_on |= not changes and len(rows) == 1 and HEADER not in rows
        if not is_old:
            self.latest[str(copy)] = time, changes
        return Save(copy, is_old, goes_on, {(row, heading) for row, heading, _ in before})
