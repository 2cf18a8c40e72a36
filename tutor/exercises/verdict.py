"""How an answer fared, part by part, and how to say so."""

from collections.abc import Mapping
from dataclasses import dataclass

from tutor._common.printout import Block, Sentence
from tutor.exercises.answers import Finding, Status
from tutor.exercises.blocks import BLUE, GREEN, GREY, ORANGE, Panel
from tutor.exercises.plain import Plain, failure_in, written

_HEADLINES: dict[Status, tuple[str, str]] = {
    "right": ("Right", GREEN),
    "wrong": ("Not right yet", ORANGE),
    "unreadable": ("This answer cannot be read", ORANGE),
    "blank": ("Not answered yet", GREY),
    "written": ("Written", BLUE),
}
FUNCTION_POINTS = 2
_MARKS = {"right": "✓ ", "wrong": "✗ ", "unreadable": "✗ "}


@dataclass(frozen=True)
class Verdict:
    """The finding on each part of an answer, beside what was given for it."""

    findings: Mapping[str, Finding]
    given: Mapping[str, Plain]
    of_function: bool = False

    @property
    def status(self) -> Status:
        """The gravest of the findings."""
        found = {finding.status for finding in self.findings.values()}
        order: list[Status] = ["wrong", "unreadable", "blank", "written", "right"]
        return next(status for status in order if status in found)

    @property
    def is_blank(self) -> bool:
        return all(finding.status == "blank" for finding in self.findings.values())

    @property
    def is_complete(self) -> bool:
        """Whether every part is filled in and can be read."""
        return not {"blank", "unreadable"} & {finding.status for finding in self.findings.values()}

    @property
    def points(self) -> int:
        """One for each right part. A function earns its points only if every call is right."""
        right = [finding.status == "right" for finding in self.findings.values()]
        return FUNCTION_POINTS * all(right) if self.of_function else sum(right)

    @property
    def mistakes(self) -> list[str]:
        """The names of the usual mistakes that were made, each once."""
        return sorted({finding.mistake for finding in self.findings.values()} - {""})

    def panel(self) -> Panel:
        """The verdict as a student sees it."""
        headline, colour = _HEADLINES[self.status]
        title = "Partly right" if self.points and self.status != "right" else headline
        return Panel(title, [] if self.is_blank else self._lines(), colour)

    def _line(self, name: str, remark: str) -> str:
        """A part's name, its answer as it was read or else as it was typed, and a remark."""
        finding, value = self.findings[name], self.given[name]
        is_quoted = finding.status == "unreadable" and not failure_in(value)
        label = " = ".join(filter(None, [name, written(value) if is_quoted else finding.read_as]))
        return " — ".join(filter(None, [label, remark]))

    def _lines(self) -> list[Block]:
        """One line for each part; for a function, only the first call that goes wrong."""
        shown = list(self.findings.items())
        if self.of_function:
            shown = [part for part in shown if part[1].status != "right"][:1]
        lines: list[Block] = []
        named = set()
        for name, (status, message, mistake, _) in shown:
            remark = "The same mistake." if status == "wrong" and mistake in named else message
            named |= {mistake} - {""}
            lines.append(Sentence(_MARKS.get(status, "") + self._line(name, remark)))
        return lines or [Sentence(f"✓ All {len(self.findings)} trial calls give the right result.")]

    def read_back(self) -> list[str]:
        """How each part was understood, without a sign of whether it is right."""
        lines = []
        for name, (status, message, _, _) in self.findings.items():
            if status == "written":
                lines += self.given[name].strip().splitlines()
            else:
                lines.append(self._line(name, "" if status in ("right", "wrong") else message))
        return lines
