"""How Moodle and Canvas name the files of a download, and the feedback that they take back."""

import re
from typing import NamedTuple


class Platform(NamedTuple):
    """`pattern` finds the start of a name, and in it the number of whoever handed the file in."""

    title: str
    pattern: re.Pattern[str]
    feedback: str

    def label(self, number: str) -> str:
        """A platform's user, in a form that cannot be taken for a student ID."""
        return f"{self.title.lower()}-{number}"

    def find(self, name: str) -> re.Match[str] | None:
        # The platform wrote the outermost such part of a path; a student may have written the rest.
        return next(filter(None, map(self.pattern.match, name.split("/"))), None)

    def sender(self, name: str) -> str:
        """Who handed this file in, if its name says so."""
        found = self.find(name)
        return self.label(found["number"]) if found and found["number"] else ""


MOODLE = Platform(
    "Moodle",
    re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext)(?:_$)?"),
    "{}/feedback.html",
)
# The user's and the attachment's numbers. An anonymous download has letters for the first.
CANVAS = Platform(
    "Canvas",
    re.compile(r"(?P<name>(?:[^_]*_)*?)(?:(?P<number>\d+)|anon_(?!\d+_|LATE_)[^_]+)_\d+_"),
    "{}feedback.html",
)
PLATFORMS = (MOODLE, CANVAS)
