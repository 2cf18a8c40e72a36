"""A question with its key, its hints and its worked solution."""

import dis
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import NamedTuple

import numpy as np

from tutor._common.notation import counted
from tutor._common.printout import Arithmetic, Block, Sentence
from tutor.exercises.answers import Answer, Choice, Finding, Number, Written, unreadable
from tutor.exercises.blocks import Code, Content, Fold, Text, blocks_of
from tutor.exercises.draw import Draw
from tutor.exercises.plain import FAILURE, Plain, failure_in, is_blank, plain
from tutor.exercises.verdict import FUNCTION_POINTS, Verdict

_NO_RETURN = "Your function gives nothing back. Its last line should start with return."
# What beginners write for arrays, and then get an error that explains nothing.
_SLIPS = {
    "^": "In Python a power is written **, not ^.",
    "max": "For the larger number at each place of two arrays, write np.maximum(a, b).",
    "min": "For the smaller number at each place of two arrays, write np.minimum(a, b).",
}


def _advice_on(function: object) -> list[str]:
    steps = dis.get_instructions(function) if isinstance(function, FunctionType) else ()
    used = {
        step.argval if step.opname == "LOAD_GLOBAL" else step.argrepr
        for step in steps
        if step.opname in ("LOAD_GLOBAL", "BINARY_OP")
    }
    return [advice for slip, advice in _SLIPS.items() if slip in used]


class Function(NamedTuple):
    """A function to write or repair: the source to start from, and the arguments to try it on.

    Lists reach it as arrays of decimal numbers. Those at the places in `codes`, such as labels or
    0 and 1, reach it as arrays of whole numbers.

    >>> Function("def double(x):\\n    return ...", [[2], [5]]).named_calls()
    {'double(2)': [2], 'double(5)': [5]}
    """

    source: str
    calls: Sequence[Sequence[object]]
    codes: Collection[int] = ()

    @property
    def name(self) -> str:
        return self.source.removeprefix("def ").partition("(")[0]

    def starter(self, check: str) -> str:
        """The source of its answer cell. It ends with `check`, in which {} is the function."""
        return f"{self.source}\n\n\n{check.format(self.name)}"

    def named_calls(self) -> dict[str, Sequence[object]]:
        return {f"{self.name}({', '.join(map(repr, call))})": call for call in self.calls}

    def output(self, function: Callable[..., object], call: Sequence[object]) -> Plain:
        """What a student's function returns for one call."""
        arguments = [
            np.array(a, int if place in self.codes else float) if isinstance(a, list) else a
            for place, a in enumerate(call)
        ]
        try:
            result = function(*arguments)
        except (Exception, SystemExit) as error:
            stopped = f"Your function stopped with {type(error).__name__}: {error}"[:300]
            return {FAILURE: " ".join([*_advice_on(function), stopped])}
        return {FAILURE: _NO_RETURN} if result is None else plain(result)

    def is_untouched(self, function: object) -> bool:
        """Whether it is still the starter. A verdict on that would give a planted bug away."""
        ours = compile(self.source, "<starter>", "exec").co_consts[0]
        theirs = getattr(function, "__code__", None)
        parts = ("co_code", "co_consts", "co_names")
        return all(getattr(ours, part) == getattr(theirs, part, None) for part in parts)


@dataclass(frozen=True)
class Question:
    """What is asked, the answer expected, hints in stages, and the worked solution.

    `text` and `working` hold sentences, DataFrames and printable steps. `answer` is one kind of
    answer, or a dictionary of them for a question with several parts.

    >>> from tutor.exercises import Number
    >>> Question("Mean", ["What is the mean of 1 and 4?"], Number(2.5)).judge("2,5").points
    1
    """

    title: str
    text: Text
    answer: Answer | Mapping[str, Answer]
    hints: Sequence[str] = ()
    working: Text = ()
    function: Function | None = None
    needs_computer: bool = False

    @property
    def parts(self) -> Mapping[str, Answer]:
        return {"": self.answer} if isinstance(self.answer, Answer) else self.answer

    @property
    def rubric(self) -> Sequence[str]:
        """The criteria for a written answer; empty for any other."""
        return list(self.answer.key) if isinstance(self.answer, Written) else []

    @property
    def points(self) -> int:
        """What it is worth as homework: a point for each part, or for each criterion."""
        return FUNCTION_POINTS if self.function else len(self.rubric or self.parts)

    @property
    def heading(self) -> str:
        return f"{self.title} ({counted(self.points, 'point')})"

    @cached_property
    def wording(self) -> str:
        """The statement as plain text. Two questions with the same are one problem."""
        return "\n".join(block.text() for block in self.statement())

    @property
    def is_for_paper(self) -> bool:
        """A question that comes with code needs a computer, whether it says so or not."""
        has_code = any(isinstance(block, Code) for block in blocks_of(self.text))
        return not (self.function or self.needs_computer or has_code)

    def is_fair(self) -> bool:
        """Whether every usual mistake loses a point with these numbers."""
        parts = self.parts.values()
        mistakes = {mistake for part in parts for mistake in part.mistakes}
        return all(any(p.catches(m) for p in parts if m in p.mistakes) for m in mistakes)

    def statement(self, *, with_options: bool = True) -> list[Block]:
        """The question, with its rubric or its options. A form lists the options itself."""
        contents: list[Content] = [*blocks_of(self.text)]
        if with_options and isinstance(self.answer, Choice):
            contents += [f"({letter}) {words}" for letter, words in self.answer.lettered().items()]
        if self.rubric:
            contents += ["One point for each:", *(f"• {criterion}" for criterion in self.rubric)]
        return blocks_of(contents)

    def key(self) -> list[str]:
        """The right answer, one line for each part."""
        if self.rubric:
            return []
        return [" = ".join(filter(None, [name, part.write()])) for name, part in self.parts.items()]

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

    def capture(self, answer: object) -> Plain:
        """An answer as plain data. A function is replaced by its outputs."""
        if self.function is None or answer is Ellipsis:
            return plain(answer)
        if self.function.is_untouched(answer):
            return None
        if not callable(answer):
            return {FAILURE: f"Give the function itself, {self.function.name}, without brackets."}
        calls = self.function.named_calls()
        return {name: self.function.output(answer, call) for name, call in calls.items()}

    def split(self, value: Plain) -> dict[str, Plain]:
        """What a captured answer gives for each part; empty if it does not fit the question."""
        names = list(self.parts)
        if names == [""]:
            return {"": value}
        if isinstance(value, list) and len(value) == len(names):
            return dict(zip(names, value, strict=True))
        if isinstance(value, dict) and set(value) & set(names):
            return {name: value.get(name) for name in names}
        return dict.fromkeys(names) if is_blank(value) else {}

    def judge(self, value: Plain) -> Verdict:
        """The verdict on a captured answer."""
        if not (given := self.split(value)):
            problem = failure_in(value) or f"Give one answer for each of: {', '.join(self.parts)}."
            return Verdict({"": unreadable(problem)}, {"": value})
        findings = {name: self._finding(part, given[name]) for name, part in self.parts.items()}
        return Verdict(findings, given, of_function=self.function is not None)

    def _finding(self, part: Answer, value: Plain) -> Finding:
        # A typed 2,5 arrives as two numbers too, but a function's result has no decimal comma.
        if self.function and isinstance(part, Number) and isinstance(value, list) and value[1:]:
            advice = f"Your function gives {len(value)} numbers, not one. Did you add them up?"
            return unreadable(advice)
        return part.judge(value)


Builder = Callable[[Draw], Question]


def build(builder: Builder, draw: Draw) -> Question:
    """A question. From edition 2 on, numbers on which a usual mistake passes are drawn again."""
    return draw.until(lambda: builder(draw), lambda made: draw.edition == 1 or made.is_fair())


def code(source: str) -> Code:
    return Code(source.splitlines())


def function_question(
    title: str,
    text: Text,
    function: Function,
    expected: Callable[..., Answer],
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """A question whose parts are a function's outputs; `expected` gives the key for one call.

    >>> from tutor.exercises import Number
    >>> double = Function("def double(x):\\n    return ...", [[2], [5]])
    >>> question = function_question("Double", ["Double x."], double, lambda x: Number(2 * x))
    >>> question.judge(question.capture(lambda x: x + x)).points
    2
    """
    parts = {name: expected(*call) for name, call in function.named_calls().items()}
    return Question(title, text, parts, hints, [code(solution)], function)
