"""The kinds of answer: how each is read, compared with its key, and told from a usual mistake."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

import pandas as pd

from tutor._common.notation import number
from tutor.exercises.numerals import Unreadable, as_number, close, is_rounding, split_numbers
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


@dataclass(frozen=True)
class Answer(ABC):
    """A `key`, what each usual mistake would give instead, and `also` the other sides of a tie.

    A mistake's result that is slow to compute may be a function, which only a wrong answer calls.
    """

    key: Any
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)
    also: Sequence[Any] = field(default=(), kw_only=True)
    example: ClassVar[str] = ""

    @abstractmethod
    def read(self, value: Plain) -> Any:
        """The answer in a form that can be compared. Raises `Unreadable`."""

    def same(self, given: Any, key: Any) -> bool:
        return bool(given == key)

    def nudge(self, given: Any, key: Any) -> str:
        """What to say of a wrong answer that is none of the usual mistakes."""
        return ""

    def words(self, given: Any) -> str:
        """What `read` returned, for a reader."""
        return str(given)

    def right_answers(self) -> list[Any]:
        return [self.read(plain(key)) for key in (self.key, *self.also)]

    def write(self) -> str:
        """The key, for a reader."""
        return " or ".join(map(self.words, self.right_answers()))

    def judge(self, value: Plain) -> Finding:
        """Compare an answer with the key, and then with the usual mistakes."""
        if is_blank(value):
            return Finding("blank", "Not answered yet.")
        try:
            if failure := failure_in(value):
                raise Unreadable(failure)
            given = self.read(value)
        except Unreadable as problem:
            return Finding("unreadable", str(problem), "answer in another form")
        keys, read_as = self.right_answers(), self.words(given)
        if any(self.same(given, key) for key in keys):
            return Finding("right", read_as=read_as)
        for (name, advice), result in self.mistakes.items():
            slip = plain(result() if callable(result) else result)
            if slip != "nan" and self.same(given, self.read(slip)):
                return Finding("wrong", f"Likely mistake: {name}. {advice}", name, read_as)
        return Finding("wrong", self.nudge(given, keys[0]), read_as=read_as)


class Number(Answer):
    """One number. Sensible rounding, a decimal comma and a fraction are accepted.

    >>> Number(7 / 3).judge("2,33").status
    'right'
    """

    def read(self, value: Plain) -> float:
        return as_number(value)

    def same(self, given: float, key: float) -> bool:
        return close(given, key)

    def nudge(self, given: float, key: float) -> str:
        if any(is_rounding(given, key, decimals) for decimals in (0, 1)) and given:
            return "Near, but too rough. Give two decimals."
        return "Check the sign." if close(-given, key) else ""

    def words(self, given: float) -> str:
        return number(given)


class Numbers(Answer):
    """Several numbers in a stated order.

    >>> Numbers([1, 2.5]).judge("1; 2,5").status
    'right'
    """

    example = "a list of numbers"

    def read(self, value: Plain) -> list[float]:
        if isinstance(value, dict):  # Saving a notebook sorts the keys, so their order is no guide.
            value = [value[name] for name in sorted(value, key=lambda name: (len(name), name))]
        items = split_numbers(value) if isinstance(value, str) else value
        if not isinstance(items, list) or len(items) != len(self.key) or None in items:
            raise Unreadable(
                f"A list of {len(self.key)} numbers is expected here. Put commas between them, "
                "and write decimals with a point: [1, 2.5, ...]."
            )
        return list(map(as_number, items))

    def same(self, given: list[float], key: list[float]) -> bool:
        return all(map(close, given, key))

    def nudge(self, given: list[float], key: list[float]) -> str:
        if self.same(sorted(given), sorted(key)):
            return "The numbers are right, but not in the order asked for."
        return f"Number {list(map(close, given, key)).index(False) + 1} is the first that is off."

    def words(self, given: list[float]) -> str:
        return "; ".join(map(number, given))


def _bare(name: object) -> str:
    letters = unicodedata.normalize("NFKD", str(name).casefold())
    return "".join(filter(str.isalnum, letters))


def _named(value: Plain, names: Sequence[str]) -> list[str]:
    """The names meant by "AB", "a and b", ["A", "B"], "Bilje" or "Kocevje"."""
    if isinstance(value, dict | list):
        return [name for item in value for name in _named(item, names)]
    found, known = [], {_bare(name): name for name in names}
    for word in filter(None, map(_bare, re.split(r"[,;+&]|\band\b", str(value)))):
        longer = [name for bare, name in known.items() if len(word) > 3 and bare.startswith(word)]
        if word in known or len(longer) == 1:
            found.append(known.get(word) or longer[0])
        elif set(word) <= set(known):
            found += map(known.__getitem__, word)
        else:
            raise Unreadable(f'Use the names in the question, in quotes, such as "{names[0]}".')
    return found


@dataclass(frozen=True)
class Names(Answer):
    """One or more of the names `among`, in any order: a pair that merges, a medoid, a variable.

    >>> Names(["A", "B"], among="ABCD").judge("b and a").status
    'right'
    """

    among: Iterable[object] = field(kw_only=True)
    example = "one or more names, in quotes"

    def read(self, value: Plain) -> frozenset[str]:
        return frozenset(_named(value, list(map(str, self.among))))

    def nudge(self, given: frozenset[str], key: frozenset[str]) -> str:
        return "" if len(given) == len(key) else f"Check how many belong: you name {len(given)}."

    def words(self, given: frozenset[str]) -> str:
        return ", ".join(sorted(given))


class Clusters(Answer):
    """A partition, whose key is a Series of labels. Groups or labels of any kind are accepted.

    >>> key = pd.Series([1, 1, 2], list("ABC"))
    >>> [Clusters(key).judge(answer).status for answer in (["C", "BA"], [7, 7, 0])]
    ['right', 'right']
    """

    example = 'groups such as ["AB", "CDE"], or a label for each unit'

    def read(self, value: Plain) -> frozenset[frozenset[str]]:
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
                labels = list(map(str, value))
                groups = [
                    [u for u, own in zip(units, labels, strict=True) if own == label]
                    for label in labels
                ]
                return frozenset(map(frozenset, groups))
            if not any(isinstance(item, int | float | None) for item in value):
                groups = [group for item in value if (group := _named(item, units))]
                if sorted(unit for group in groups for unit in group) == sorted(units):
                    return frozenset(map(frozenset, groups))
        raise Unreadable(
            f"Put each of the {len(units)} units in exactly one cluster. Give a list of groups, "
            "or one label for each unit."
        )

    def nudge(self, given: frozenset[object], key: frozenset[object]) -> str:
        return (
            ""
            if len(given) == len(key)
            else f"Check the number of clusters: you have {len(given)}."
        )

    def words(self, given: frozenset[frozenset[str]]) -> str:
        return " ".join(f"{{{', '.join(group)}}}" for group in sorted(map(sorted, given)))


@dataclass(frozen=True)
class Choice(Answer):
    """One of the `options`, by its letter or its words.

    >>> Choice("ratio", options=["nominal", "ratio"]).judge("B)").status
    'right'
    """

    options: Sequence[str] = field(kw_only=True)
    example = "in quotes"

    def lettered(self) -> dict[str, str]:
        return {chr(ord("a") + place): option for place, option in enumerate(self.options)}

    def read(self, value: Plain) -> str:
        known = self.lettered() | {_bare(option): option for option in self.options}
        if _bare(value) not in known:
            raise Unreadable('Give one of the options, in quotes, such as "a".')
        return known[_bare(value)]


class Written(Answer):
    """A few sentences for a person to mark. The key is the rubric: one criterion for each point.

    >>> Written(["Names each cluster."]).judge("Cold and wet; warm and dry.").status
    'written'
    """

    def read(self, value: Plain) -> str:
        return str(value).strip()

    def judge(self, value: Plain) -> Finding:
        if is_blank(value):
            return Finding("blank", "Not answered yet.")
        if not isinstance(value, str):
            return Finding("unreadable", "Write your sentences between the triple quotes.")
        return Finding("written", "No program can mark this: read it against the rubric.")


def numbers(
    keys: Mapping[str, float], mistakes: Mapping[Mistake, Iterable[float]]
) -> dict[str, Answer]:
    """Named numbers, with what each mistake gives for all of them in the same order."""
    slips = pd.DataFrame([list(results) for results in mistakes.values()], columns=list(keys))
    return {
        name: Number(key, dict(zip(mistakes, slips[name], strict=True)))
        for name, key in keys.items()
    }
