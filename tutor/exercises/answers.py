"""The kinds of answer: how each is read, and which field and table of outcomes it has."""

import dataclasses
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import pandas as pd

from tutor._common.notation import number
from tutor._common.outcomes import Field, Interval, Outcome, look_up
from tutor.exercises.names import bare, names_in, unknown_name, words_in
from tutor.exercises.numerals import Unreadable, accepted, as_number, roundings, split_numbers
from tutor.exercises.plain import Plain, failure_in, is_blank, plain

Status = Literal["right", "wrong", "blank", "unreadable", "written"]


class Mistake(NamedTuple):
    """A usual mistake: a short name to count it by, and advice that keeps the answer back.

    >>> Mistake("sum in place of mean", "Divide by the number of units.").name
    'sum in place of mean'
    """

    name: str
    advice: str


class Finding(NamedTuple):
    """How one part of an answer fared. `read_as` is the answer as it was understood."""

    status: Status
    message: str = ""
    mistake: str = ""
    read_as: str = ""


def unreadable(advice: str) -> Finding:
    return Finding("unreadable", advice, "answer in another form")


@dataclass(frozen=True)
class Answer(ABC):
    """A `key`, what each usual mistake would give instead, and `also` the other sides of a tie.

    A mistake's result that is slow to compute may be a function, which only a wrong answer calls.
    """

    key: Any
    mistakes: Mapping[Mistake, Any] = dataclasses.field(default_factory=dict)
    also: Sequence[Any] = dataclasses.field(default=(), kw_only=True)
    fallback: ClassVar[str] = ""

    @abstractmethod
    def read(self, value: Plain) -> Any:
        """The answer in a form that can be compared. Raises `Unreadable`."""

    @abstractmethod
    def blank_field(self) -> Field:
        """The field without its outcomes, which gives nothing away."""

    def _when(self, result: Any) -> Any:
        """What `read` returned, as the condition of an outcome."""
        return result

    def _near_misses(self, key: Any) -> Iterable[Outcome]:
        """What to say of wrong answers that are none of the usual mistakes."""
        # The fallback speaks of the size, so it is not for an answer of the right size.
        return [Outcome(len(key), match="size")] if self.fallback else []

    def words(self, given: Any) -> str:
        """What `read` returned, for a reader."""
        return str(given)

    def entry(self, value: Plain) -> Plain:
        """An answer as its field holds it, whether it came from that field or from a cell."""
        try:
            return None if is_blank(value) else self._entry(value)
        except Unreadable:
            return None

    def _entry(self, value: Plain) -> Plain:
        return self.read(value)

    @cached_property
    def right_answers(self) -> list[Any]:
        return [self.read(plain(key)) for key in (self.key, *self.also)]

    @cached_property
    def wrong_answers(self) -> dict[Mistake, Any]:
        """What each usual mistake gives, where it gives anything."""
        slips = {m: plain(each() if callable(each) else each) for m, each in self.mistakes.items()}
        return {mistake: self.read(slip) for mistake, slip in slips.items() if slip != "nan"}

    @cached_property
    def _right_outcomes(self) -> list[Outcome]:
        return [Outcome(self._when(key), right=True) for key in self.right_answers]

    def _outcomes(self) -> Iterator[Outcome]:
        yield from self._right_outcomes
        for (name, advice), slip in self.wrong_answers.items():
            yield Outcome(self._when(slip), False, f"Likely mistake: {name}. {advice}", name)
        yield from self._near_misses(self.right_answers[0])

    def field(self) -> Field:
        """The field with its whole table: right answers, usual mistakes, and near misses."""
        return replace(self.blank_field(), outcomes=list(self._outcomes()), fallback=self.fallback)

    def catches(self, mistake: Mistake) -> bool:
        """Whether a mistake loses this part's point. A slow one is taken on trust."""
        slip = self.mistakes[mistake]
        if callable(slip) or plain(slip) == "nan":
            return True
        given = self.read(plain(slip))
        return not look_up(self.blank_field().kind, self._right_outcomes, "", given).right

    def write(self) -> str:
        """The key, for a reader."""
        return " or ".join(map(self.words, self.right_answers))

    def judge(self, value: Plain) -> Finding:
        """Read an answer, and look it up in the table."""
        if is_blank(value):
            return Finding("blank", "Not answered yet.")
        if failure := failure_in(value):
            return unreadable(failure)
        try:
            given = self.read(value)
        except Unreadable as problem:
            return unreadable(str(problem))
        outcome = look_up(self.blank_field().kind, self._outcomes(), self.fallback, given)
        status: Status = "right" if outcome.right else "wrong"
        return Finding(status, outcome.message, outcome.mistake, self.words(given))


@dataclass(frozen=True)
class _Numeric(Answer):
    by_hand: bool = dataclasses.field(default=False, kw_only=True)

    def intervals(self, result: float) -> list[Interval]:
        """The closed intervals that count as this number of the key, or of a mistake's result."""
        return accepted(result, self.by_hand)


def _as_typed(value: Plain) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return f"{as_number(value):.10g}"


class Number(_Numeric):
    """One number. Sensible rounding, a decimal comma and a fraction are accepted.

    `by_hand=True` allows about 1% more, for work that rounds on the way, as in 1.33 for 4/3.

    >>> Number(7 / 3).judge("2,33").status
    'right'
    """

    def read(self, value: Plain) -> float:
        return as_number(value)

    def blank_field(self) -> Field:
        return Field("number")

    def _entry(self, value: Plain) -> str:
        return _as_typed(value)

    def _when(self, result: float) -> list[Interval]:
        return self.intervals(result)

    def _near_misses(self, key: float) -> Iterator[Outcome]:
        near = {*roundings(key, 0), *roundings(key, 1), math.trunc(10 * key) / 10} - {0}
        if rough := [(each, each) for each in sorted(near)]:
            yield Outcome(
                rough, message="Near, but too rough. The second decimal must be right too."
            )
        mirrored = [(-high, -low) for low, high in self.intervals(key)]
        yield Outcome(mirrored, message="Check the sign.")

    def words(self, given: float) -> str:
        return number(given)


@dataclass(frozen=True)
class Numbers(_Numeric):
    """Several numbers in a stated order. Their empty boxes show the `labels`, such as X and Y.

    >>> Numbers([1, 2.5]).judge("1; 2,5").status
    'right'
    """

    labels: Sequence[str] = dataclasses.field(default=(), kw_only=True)

    def read(self, value: Plain) -> list[float]:
        if isinstance(value, dict):  # Saving a notebook sorts the keys, so their order is no guide.
            value = [value[name] for name in sorted(value, key=lambda name: (len(name), name))]
        items = split_numbers(value) if isinstance(value, str) else value
        if not isinstance(items, list) or len(items) != len(self.key):
            raise Unreadable(
                f"A list of {len(self.key)} numbers is expected here. Put commas between them, "
                "and write decimals with a point: [1, 2.5, ...]."
            )
        if any(map(is_blank, items)):
            raise Unreadable(f"Give all {len(self.key)} numbers.")
        return list(map(as_number, items))

    def blank_field(self) -> Field:
        return Field("row", list(self.labels), len(self.key))

    def _entry(self, value: Plain) -> list[str]:
        fits = isinstance(value, list) and len(value) == len(self.key)
        return list(map(_as_typed, value if fits else self.read(value)))

    def _when(self, result: list[float]) -> list[list[Interval]]:
        return list(map(self.intervals, result))

    def _near_misses(self, key: list[float]) -> Iterator[Outcome]:
        shuffled = "The numbers are right, but not in the order asked for."
        yield Outcome(self._when(sorted(key)), message=shuffled, match="sorted")
        for right in reversed(range(len(key))):
            message = f"Number {right + 1} is the first that is off."
            yield Outcome(self._when(key[:right]), message=message)

    def words(self, given: list[float]) -> str:
        return "; ".join(map(number, given))


@dataclass(frozen=True)
class Names(Answer):
    """One or more of the names `among`, in any order: a pair that merges, a medoid, a variable.

    >>> Names(["A", "B"], among="ABCD").judge("b and a").status
    'right'
    """

    among: Iterable[object] = dataclasses.field(kw_only=True)
    fallback = "Check how many belong."

    def read(self, value: Plain) -> list[str]:
        among = list(map(str, self.among))
        if found := names_in(value, among):
            return sorted(set(found))
        raise unknown_name(among)

    def blank_field(self) -> Field:
        return Field("tick", list(map(str, self.among)))

    def _entry(self, value: Plain) -> list[str]:
        return sorted(self.read(value), key=self.blank_field().options.index)

    def words(self, given: list[str]) -> str:
        return ", ".join(given)


class Clusters(Answer):
    """A partition, whose key is a Series of labels. Groups or labels of any kind are accepted.

    >>> key = pd.Series([1, 1, 2], list("ABC"))
    >>> [Clusters(key).judge(answer).status for answer in (["C", "BA"], [7, 7, 0])]
    ['right', 'right']
    """

    fallback = "Check the number of clusters."

    def read(self, value: Plain) -> list[list[str]]:
        units = list(map(str, self.key.index))
        if isinstance(value, str):
            labels = split_numbers(value)
            is_labels = len(labels) == len(units) and all(map(str.isdecimal, labels))
            value = labels if is_labels else re.split(r"[|/;\])}]", value)
            value = value[0].replace(",", " ").split() if len(value) == 1 else value
        if isinstance(value, dict):
            value = [value[u] for u in units] if set(value) == set(units) else [*value.values()]
        if isinstance(value, list):
            if len(value) == len(units) and not any(isinstance(v, list | None) for v in value):
                groups_by_label = pd.Series(units).groupby(pd.Series(map(str, value)))
                return sorted(sorted(members) for _, members in groups_by_label)
            if len(value) == len(units) and None in value:
                raise Unreadable("Put every unit in a group.")
            if not any(isinstance(item, int | float | None) for item in value):
                groups = [group for item in value if (group := names_in(item, units))]
                if sorted(unit for group in groups for unit in group) == sorted(units):
                    return sorted(map(sorted, groups))
        raise Unreadable(
            f"Put each of the {len(units)} units in exactly one cluster. Give a list of groups, "
            "or one label for each unit."
        )

    def blank_field(self) -> Field:
        return Field("groups", list(map(str, self.key.index)))

    def _entry(self, value: Plain) -> list[int | None]:
        units = self.blank_field().options
        labels = [None, *range(1, len(units) + 1)]
        if isinstance(value, list) and len(value) == len(units) and all(v in labels for v in value):
            return value
        label_of = {unit: n for n, group in enumerate(self.read(value), 1) for unit in group}
        return [label_of[unit] for unit in units]

    def words(self, given: list[list[str]]) -> str:
        return " ".join(f"{{{', '.join(group)}}}" for group in given)


@dataclass(frozen=True)
class Choice(Answer):
    """One of the `options`, by its letter or its words.

    >>> Choice("ratio", options=["nominal", "ratio"]).judge("B)").status
    'right'
    """

    options: Sequence[str] = dataclasses.field(kw_only=True)

    def lettered(self) -> dict[str, str]:
        return {chr(ord("a") + place): option for place, option in enumerate(self.options)}

    def blank_field(self) -> Field:
        return Field("choice", list(self.options))

    def read(self, value: Plain) -> str:
        if value in self.options:
            return str(value)
        known = self.lettered() | {bare(option): option for option in self.options}
        words = set(words_in(value))
        named = [option for option in self.options if words >= set(words_in(option))]
        if bare(value) not in known and len(named) != 1:
            raise Unreadable('Give one of the options, in quotes, such as "a".')
        return known.get(bare(value)) or named[0]


class Written(Answer):
    """A few sentences for a person to mark. The key is the rubric: one criterion for each point.

    >>> Written(["Names each cluster."]).judge("Cold and wet; warm and dry.").status
    'written'
    """

    def read(self, value: Plain) -> str:
        return str(value)

    def blank_field(self) -> Field:
        return Field("text")

    def field(self) -> Field:
        return self.blank_field()

    def judge(self, value: Plain) -> Finding:
        if is_blank(value):
            return super().judge(value)
        if not isinstance(value, str):
            return Finding("unreadable", "Write your sentences between the triple quotes.")
        return Finding("written", "No program can mark this: read it against the rubric.")


def numbers(
    keys: Mapping[str, float], mistakes: Mapping[Mistake, Iterable[float]]
) -> dict[str, Answer]:
    """Named numbers, with what each mistake gives for all of them in the same order."""
    slips = {mistake: dict(zip(keys, each, strict=True)) for mistake, each in mistakes.items()}
    return {
        name: Number(key, {mistake: results[name] for mistake, results in slips.items()})
        for name, key in keys.items()
    }
