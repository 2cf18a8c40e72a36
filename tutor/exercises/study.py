"""Exercises for self-study: a lesson's set, and single practice problems."""

from collections.abc import Iterator, Sequence
from secrets import randbelow

from tutor._common import checks
from tutor.exercises.blocks import Content, Panel
from tutor.exercises.course import LESSONS, PRACTICE
from tutor.exercises.draw import Draw
from tutor.exercises.question import Builder, Question, build, code


class Exercise:
    """One question with its hints and its solution. Made by `practice`.

    >>> Exercise("Practice", PRACTICE["ward"](Draw(1))).check(...)
    Not answered yet
    """

    def __init__(self, label: str, question: Question) -> None:
        self.label, self.question, self._hints_shown = label, question, 0

    def __repr__(self) -> str:
        return f"<{self.label}: {self.question.title}>"

    def _ipython_display_(self) -> None:
        """`practice` has displayed the question already."""

    def ask(self, *notes: Content) -> None:
        """Display the question, with its hints and solution folded away."""
        question = self.question
        contents = [*question.statement(), *notes, question.folds()]
        Panel(f"{self.label}. {question.title}", contents).show()

    def check(self, answer: object) -> None:
        """Display the verdict on an answer."""
        self.question.judge(self.question.capture(answer)).panel().show()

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
    <Exercise 1: Ward's method by hand>
    """

    def __init__(self, name: str, builders: Sequence[Builder]) -> None:
        self._name, self._builders = name, builders
        self._built: dict[int, Exercise] = {}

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
            self._built[number] = Exercise(f"Exercise {number}", question)
        return self._built[number]

    def ask(self, number: int) -> None:
        """Display a question, with its hints and solution folded away."""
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
        """The source of the answer cell."""
        return self[number].question.starter(f"ex.check({number}, {{}})")


def lesson(number: int) -> Lesson:
    """The exercises of a lesson, 0 to 12.

    >>> lesson(0).check(2, {"units": 19, "variables": 4})
    Right
    ✓ units = 19
    ✓ variables = 4
    """
    number = checks.as_count(number, "The lesson number", least=0, most=len(LESSONS) - 1)
    return Lesson(f"Lesson {number}", LESSONS[number])


def practice_question(kind: str, seed: object) -> Question:
    name = checks.as_choice(kind, PRACTICE, "kind of problem")
    return build(PRACTICE[name], Draw("practice", name, seed))


def practice(kind: str, seed: int | None = None) -> Exercise:
    """Display a fresh problem for pencil and paper, with whole numbers and no ties.

    `kind` is "distance", "linkage", "ward", "kmeans", "pam" or "silhouette". The title shows the
    seed, which brings the same problem back.

    >>> problem = practice("ward", seed=1)
    Practice, seed 1. Ward's method by hand
    ...
    """
    seed = randbelow(100_000) if seed is None else seed
    exercise = Exercise(f"Practice, seed {seed}", practice_question(kind, seed))
    how = "If you kept this as `problem = exercises.practice(…)`, check your answer like so:"
    exercise.ask(how, code(exercise.question.starter("problem.check({})")))
    return exercise
