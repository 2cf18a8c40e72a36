"""A question with its key, and the verdict on an answer to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tutor.exercises.answers import Answer, Choice, Finding, Mistake, Status, Written
from tutor.exercises.blocks import GREEN, GREY, ORANGE, Code, Content, Fold, blocks_of
from tutor.exercises.draw import Draw
from tutor.exercises.plain import FAILURE, Plain, failure_in, is_blank, output_of, plain, written
from tutor.tables.printout import Arithmetic, Block, Sentence

HEADLINES: dict[Status, tuple[str, str]] = {
    "right": ("Right", GREEN),
    "wrong": ("Not right yet", ORANGE),
    "unreadable": ("This answer cannot be read", ORANGE),
    "blank": ("Not answered yet", GREY),
    "written": ("Written", GREEN),
}


class Function(NamedTuple):
    """A function to write or repair: the source to start from, and the arguments to try it on."""

    source: str
    calls: Sequence[Sequence[object]]

    @property
    def name(self) -> str:
        return self.source.removeprefix("def ").partition("(")[0]

    def named_calls(self) -> dict[str, Sequence[object]]:
        return {f"{self.name}({', '.join(map(repr, call))})": call for call in self.calls}


@dataclass(frozen=True)
class Verdict:
    """The finding on each part of an answer, beside what was given for it."""

    findings: Mapping[str, Finding]
    given: Mapping[str, Plain]
    all_or_nothing: bool = False

    @property
    def status(self) -> Status:
        """The gravest of the findings."""
        found = {finding.status for finding in self.findings.values()}
        order: list[Status] = ["wrong", "unreadable", "blank", "written", "right"]
        return next(status for status in order if status in found)

    @property
    def score(self) -> float:
        """The share of parts that are right."""
        right = [finding.status == "right" for finding in self.findings.values()]
        return float(all(right)) if self.all_or_nothing else sum(right) / len(right)

    @property
    def headline(self) -> str:
        return "Partly right" if 0 < self.score < 1 else HEADLINES[self.status][0]

    @property
    def colour(self) -> str:
        return HEADLINES[self.status][1]

    def lines(self) -> list[Block]:
        """One line for each part; for a function, only the first call that goes wrong."""
        if all(finding.status == "blank" for finding in self.findings.values()):
            return []
        shown = list(self.findings.items())
        if self.all_or_nothing:
            shown = [part for part in shown if part[1].status != "right"][:1]
        lines: list[Block] = []
        said = {"Right."}
        for name, (status, message, _) in shown:
            value = self.given[name]
            echo = "" if status in ("blank", "written") or failure_in(value) else written(value)
            label = " = ".join(filter(None, [name, echo]))
            if status == "wrong" and message in said and message != "Not right yet.":
                message = "The same mistake."
            said.add(message)
            mark = {"right": "✓ ", "wrong": "✗ ", "unreadable": "✗ "}.get(status, "")
            remark = "" if status == "right" else message
            lines.append(Sentence(mark + " — ".join(filter(None, [label, remark]))))
        return lines or [Sentence(f"✓ All {len(self.findings)} trial calls give the right result.")]


@dataclass(frozen=True)
class Question:
    """What is asked, the answer expected, hints in stages, and the worked solution.

    `text` and `working` hold sentences, DataFrames and printable steps. `answer` is one kind of
    answer, or a dictionary of them for a question with several parts.

    >>> from tutor.exercises import Number
    >>> Question("Mean", ["What is the mean of 1 and 4?"], Number(2.5)).judge("2,5").score
    1.0
    """

    title: str
    text: Sequence[Content]
    answer: Answer | Mapping[str, Answer]
    hints: Sequence[str] = ()
    working: Sequence[Content] = ()
    function: Function | None = None

    @property
    def parts(self) -> Mapping[str, Answer]:
        return {"": self.answer} if isinstance(self.answer, Answer) else self.answer

    @property
    def rubric(self) -> Sequence[str]:
        """The criteria for a written answer; empty for any other."""
        return list(self.answer.key) if isinstance(self.answer, Written) else []

    def statement(self) -> list[Block]:
        """The question, with its options or its rubric."""
        contents = list(self.text)
        if isinstance(self.answer, Choice):
            contents += [f"({letter}) {words}" for letter, words in self.answer.lettered().items()]
        if self.rubric:
            contents += ["One point for each:", *(f"• {criterion}" for criterion in self.rubric)]
        return blocks_of(contents)

    def key(self) -> list[str]:
        """The right answer, one line for each part."""
        lines = (" = ".join(filter(None, [name, p.write()])) for name, p in self.parts.items())
        return [] if self.rubric else list(lines)

    def solution(self) -> list[Block]:
        """The working, and then the answer."""
        answer: list[Block] = [Sentence("Answer", strong=True), Arithmetic(self.key())]
        return blocks_of(self.working) + ([] if self.rubric else answer)

    def folds(self) -> Fold:
        """Each hint opens on the next, and the last on the solution."""
        fold = Fold("Worked solution", inside=self.solution())
        for stage, hint in reversed(list(enumerate(self.hints, 1))):
            fold = Fold(f"Hint {stage}", inside=blocks_of([hint, fold]))
        return fold

    def starter(self, check: str) -> str:
        """The source of an answer cell. `check` is the call that ends it, with {} for the answer."""
        if self.function:
            return f"{self.function.source}\n\n\n{check.format(self.function.name)}"
        if self.rubric:
            blank = '"""\n...\n"""'
        elif isinstance(self.answer, Answer):
            blank = f"...{_remark(self.answer)}"
        else:
            rows = (f'    "{name}": ...,{_remark(part)}\n' for name, part in self.parts.items())
            blank = f"{{\n{''.join(rows)}}}"
        return f"answer = {blank}\n{check.format('answer')}"

    def capture(self, answer: object) -> Plain:
        """An answer as plain data. A function is replaced by its outputs."""
        if self.function is None or answer is Ellipsis:
            return plain(answer)
        if not callable(answer):
            return {FAILURE: f"Give the function itself, {self.function.name}, without brackets."}
        return {name: output_of(answer, call) for name, call in self.function.named_calls().items()}

    def judge(self, value: Plain) -> Verdict:
        """The verdict on a captured answer."""
        names = list(self.parts)
        if isinstance(value, list) and len(value) == len(names) and names != [""]:
            value = dict(zip(names, value, strict=True))
        if names == [""]:
            given = {"": value}
        elif is_blank(value) or (isinstance(value, dict) and set(value) & set(names)):
            given = {name: value.get(name) if isinstance(value, dict) else None for name in names}
        else:
            problem = failure_in(value) or f"Give one answer for each of: {', '.join(names)}."
            finding = Finding("unreadable", problem, "answer in another form")
            return Verdict({"": finding}, {"": value})
        findings = {name: part.judge(given[name]) for name, part in self.parts.items()}
        return Verdict(findings, given, all_or_nothing=self.function is not None)


Builder = Callable[[Draw], Question]


def _remark(answer: Answer) -> str:
    return f"  # {answer.example}" if answer.example else ""


def choice(draw: Draw, right: str, wrong: Mapping[str, Mistake]) -> Choice:
    """The right option shuffled among wrong ones, each with the mistake that it stands for."""
    options = draw.sample([right, *wrong], len(wrong) + 1)
    return Choice(right, {mistake: option for option, mistake in wrong.items()}, options=options)


def code(source: str) -> Code:
    return Code(source.splitlines())


def function_question(
    title: str,
    text: Sequence[Content],
    function: Function,
    expected: Callable[..., Answer],
    hints: Sequence[str],
    solution: str,
) -> Question:
    """A question whose parts are a function's outputs; `expected` gives the key for one call."""
    parts = {name: expected(*call) for name, call in function.named_calls().items()}
    return Question(title, text, parts, hints, [code(solution)], function)
