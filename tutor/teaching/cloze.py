"""A field and its outcomes as boxes of a Moodle cloze question."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

import pandas as pd

from tutor._common.outcomes import Field, Interval, Outcome

# A longer menu is harder to use than boxes to tick or to type in.
_LONGEST_MENU = 64
_HOW_TO_NUMBER = (
    "Type each unit's cluster as one digit, in this order: {}. Give the first unit 1, and each "
    "new cluster the next number, as in 1 1 2 1 3."
)


class Box(NamedTuple):
    """`kind` is Moodle's name for it. Of its `alternatives`, the first that matches decides."""

    kind: str
    alternatives: list[str]
    instruction: str = ""


def _text(words: str) -> str:
    """Moodle decodes this once and then shows it as HTML. Some characters end an alternative."""
    twice = escape(escape(words, quote=False), quote=False)
    return re.sub(r"[~#{}\\]", lambda found: f"&#{ord(found[0])};", twice)


def _alternative(answer: str, outcome: Outcome) -> str:
    message = f"#{_text(outcome.message)}" if outcome.message else ""
    return f"{'=' if outcome.right else '%0%'}{answer}{message}"


def _numerical(outcomes: Iterable[tuple[Outcome, Sequence[Interval]]]) -> Box:
    alternatives = []
    for outcome, intervals in outcomes:
        for low, high in intervals:
            # Moodle shows this number as the right answer, so it is kept short.
            middle = float(f"{(low + high) / 2:.7g}")
            margin = max(middle - low, high - middle)
            alternatives.append(_alternative(f"{middle:.7g}:{margin:.9g}", outcome))
    return Box("NUMERICAL", alternatives)


def _row(field: Field) -> list[Box]:
    """Moodle judges each box alone, so only what is known number by number carries over."""
    whole = [each for each in field.outcomes if each.right or each.mistake]
    return [_numerical((each, each.when[place]) for each in whole) for place in range(field.size)]


def _menu(field: Field, options: Mapping[str, object], kind: str = "MULTICHOICE") -> Box:
    return Box(
        kind, [_alternative(_text(words), field.look_up(value)) for words, value in options.items()]
    )


def _tick(field: Field, sizes: Collection[int]) -> Box:
    if sum(comb(len(field.options), size) for size in sizes) <= _LONGEST_MENU:
        chosen = (each for size in sorted(sizes) for each in combinations(field.options, size))
        return _menu(field, {", ".join(each): each for each in chosen})
    key = field.outcomes[0].when
    return Box(
        "MULTIRESPONSE",
        [_alternative(_text(name), Outcome(None, name in key)) for name in field.options],
    )


def _partitions(units: Sequence[str], k: int) -> Iterator[list[list[str]]]:
    if k in (1, len(units)):
        yield [list(units)] if k == 1 else [[unit] for unit in units]
        return
    *others, last = units
    for groups in _partitions(others, k):
        yield from ([*groups[:i], [*groups[i], last], *groups[i + 1 :]] for i in range(k))
    yield from ([*groups, [last]] for groups in _partitions(others, k - 1))


def _groups(field: Field, sizes: Collection[int]) -> Box:
    every = (groups for k in sorted(sizes) for groups in _partitions(field.options, k))
    if len(few := list(islice(every, _LONGEST_MENU + 1))) <= _LONGEST_MENU:
        return _menu(field, dict(sorted((" | ".join(map(", ".join, each)), each) for each in few)))
    alternatives = []
    for outcome in (each for each in field.outcomes if each.right or each.mistake):
        group_of = {unit: group[0] for group in outcome.when for unit in group}
        digits = [str(code + 1) for code in pd.Series(field.options).map(group_of).factorize()[0]]
        alternatives += [_alternative(gap.join(digits), outcome) for gap in (" ", "", ",", ", ")]
    return Box("SHORTANSWER", alternatives, _HOW_TO_NUMBER.format(", ".join(field.options)))


def boxes(field: Field, others: Iterable[Field]) -> list[Box]:
    """`others` are this field in other variants. They decide what a menu has to offer."""
    if field.kind == "number":
        return [_numerical((each, each.when) for each in field.outcomes)]
    if field.kind == "row":
        return _row(field)
    if field.kind == "choice":
        return [_menu(field, {option: option for option in field.options}, "MULTICHOICE_V")]
    sizes = {len(each.when) for other in (field, *others) for each in other.outcomes if each.right}
    return [_tick(field, sizes) if field.kind == "tick" else _groups(field, sizes)]
