"""Exercises for self-study: a lesson's set, and single practice problems."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from secrets import randbelow
from typing import TYPE_CHECKING, Any
from zlib import crc32

from tutor._common import checks
from tutor._common.errors import InputError
from tutor.exercises.blocks import GREY, Panel
from tutor.exercises.course import LESSONS, PRACTICE
from tutor.exercises.draw import EDITION, Draw
from tutor.exercises.forms import Spec, form_html, form_spec
from tutor.exercises.plain import is_blank
from tutor.exercises.question import Builder, Question, build
from tutor.exercises.store import Store, in_notebook
from tutor.exercises.verdict import Verdict

if TYPE_CHECKING:
    from tutor.widgets.player import Player


def _store(name: str) -> Store:
    store = Store(name, "", Path.cwd() / "my-answers")
    store.sync()
    return store


class Exercise:
    """One question with its form, its hints and its solution. Made by `practice`.

    Its answer is kept in `store` under `number`. `progress` gives the status of each of its set.

    >>> Exercise("Practice", PRACTICE["ward"](Draw(1)), _store("mine"), 1).check(...)
    Not answered yet
    """

    def __init__(
        self,
        label: str,
        question: Question,
        store: Store,
        number: int,
        progress: Callable[[], Sequence[str]] = list,
    ) -> None:
        self.question, self._title, self._hints_shown = question, f"{label}. {question.title}", 0
        self._store, self._number, self._progress = store, number, progress

    def __repr__(self) -> str:
        return f"<{self._title}>"

    def _ipython_display_(self) -> None:
        """`practice` has displayed the question already."""

    def spec(self) -> Spec:
        """Its form as JSON data."""
        return form_spec(self.question, f"{self._store.name}:{self._number}")

    def _around_form(self) -> tuple[Panel, Panel]:
        """The question, and the hints that follow its form."""
        statement = self.question.statement(with_options=False)
        return Panel(self._title, statement), Panel("", [self.question.folds()])

    def html(self) -> str:
        """The whole exercise, for a page that carries the forms' script."""
        above, below = self._around_form()
        return above._repr_html_() + form_html(self.spec(), with_script=False) + below._repr_html_()

    def ask(self) -> None:
        """Display the question and its fields, with its hints and solution folded away."""
        if self.question.function or not in_notebook():
            Panel(self._title, [*self.question.statement(), self.question.folds()]).show()
            return
        from tutor.exercises.live import LiveForm

        (above, below), spec = self._around_form(), self.spec()
        enter = partial(self._store.enter, self._number, self.question, EDITION)
        above.show()
        LiveForm(self._store, spec, self._describe, enter).show(form_html(spec))
        below.show()

    def verdict(self) -> Verdict:
        """The verdict on the answer that is kept."""
        record = self._store.counting(self._number)
        return self.question.judge(record.answer if record else None)

    def _describe(self) -> tuple[dict[str, Any], Panel]:
        state = self._store.state(self._number, self.question, EDITION)
        # A notebook may be saved before the answer is given, so it must not say there is none.
        verdict = self.verdict()
        spare = Panel("", [], GREY) if verdict.is_blank else verdict.panel()
        return state | {"progress": self._progress()}, spare

    def check(self, answer: object) -> None:
        """Keep an answer, and display the verdict on it."""
        given = self.question.capture(answer)
        self._store.run(self._number, self.question, EDITION, given)
        panel, kept = self.question.judge(given).panel(), self.verdict()
        if is_blank(given) and not kept.is_blank and in_notebook():
            panel = Panel("This cell is blank, so your earlier answer stays", [], GREY)
        (panel.plus(self._store.problem) if self._store.problem else panel).show()

    def hint(self) -> None:
        """Display the hints so far, and one more on each call."""
        hints = self.question.hints
        shown = self._hints_shown = min(self._hints_shown + 1, len(hints))
        title = f"Hint {shown} of {len(hints)}" if hints else "The rubric is this question's hint"
        Panel(title, hints[:shown]).show()

    def solution(self) -> None:
        """Display the worked solution."""
        Panel("Worked solution", self.question.solution()).show()


class Lesson:
    """A lesson's exercises, numbered from 1. Made by `lesson`.

    >>> Lesson("Mine", [PRACTICE["ward"]])[1]
    <Exercise 1. Ward's method by hand>
    """

    def __init__(self, name: str, builders: Sequence[Builder]) -> None:
        self._name, self._builders = name, builders
        self._built: dict[int, Exercise] = {}
        self._store = _store(name.lower().replace(" ", "-"))

    def __len__(self) -> int:
        return len(self._builders)

    def __iter__(self) -> Iterator[Exercise]:
        return (self[number] for number in range(1, len(self) + 1))

    def __repr__(self) -> str:
        return f"<{self._name}: exercises 1 to {len(self)}>"

    def __getitem__(self, number: int) -> Exercise:
        number = checks.as_count(number, "The exercise number", most=len(self))
        if number not in self._built:
            question = build(self._builders[number - 1], Draw(self._name, number))
            self._built[number] = Exercise(
                f"Exercise {number}", question, self._store, number, self._progress
            )
        return self._built[number]

    def _progress(self) -> list[str]:
        return [
            self[number].verdict().status if self._store.counting(number) else "blank"
            for number in range(1, len(self) + 1)
        ]

    def ask(self, number: int) -> None:
        """Display a question and its fields, with its hints and solution folded away."""
        self[number].ask()

    def check(self, number: int, answer: object) -> None:
        """Display the verdict on an answer. `...` is "not answered yet"."""
        self[number].check(answer)

    def hint(self, number: int) -> None:
        """Display the hints so far, and one more on each call."""
        self[number].hint()

    def solution(self, number: int) -> None:
        """Display the worked solution."""
        self[number].solution()

    def starter(self, number: int) -> str:
        """The source of an answer cell, which only a question that asks for a function needs."""
        if not (function := self[number].question.function):
            raise InputError(f"Exercise {number} needs no cell; answer it in ex.ask({number}).")
        return function.starter(f"ex.check({number}, {{}})")


def lesson(number: int) -> Lesson:
    """The exercises of a lesson, 0 to 12.

    >>> lesson(0).check(2, {"units": 19, "variables": 4})
    Right
    ✓ units = 19
    ✓ variables = 4
    """
    number = checks.as_count(number, "The lesson number", least=0, most=len(LESSONS) - 1)
    return Lesson(f"Lesson {number}", LESSONS[number])


def practice_exercise(kind: str, seed: object) -> Exercise:
    """A practice problem that is not displayed yet."""
    name = checks.as_choice(kind, PRACTICE, "kind of problem")
    question = build(PRACTICE[name], Draw("practice", name, seed))
    number = 1 + crc32(str(seed).encode())
    return Exercise(f"Practice, seed {seed}", question, _store(f"practice-{name}"), number)


def practice(kind: str, seed: int | None = None, *, your_move: bool = False) -> "Exercise | Player":
    """Display a fresh problem for pencil and paper, with whole numbers and no ties.

    `kind` is "distance", "linkage", "ward", "kmeans", "pam" or "silhouette". The title shows the
    seed, which brings the same problem back, with your answer. With `your_move`, the result is a
    player that asks for each move of "linkage", "ward", "kmeans" or "pam".

    >>> problem = practice("ward", seed=1)
    Practice, seed 1. Ward's method by hand
    ...
    """
    seed = randbelow(100_000) if seed is None else seed
    if your_move:
        from tutor.exercises.moves import practice_player  # Only now load the widgets.

        return practice_player(kind, seed)
    exercise = practice_exercise(kind, seed)
    exercise.ask()
    return exercise
