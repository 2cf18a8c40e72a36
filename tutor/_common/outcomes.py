"""A field to answer in, and the table in which its answer is looked up.

The first outcome that matches decides; if none does, the answer is wrong and gets the `fallback`.
`outcomes.js` does the same in a browser, with `Field.json()`.

kind    value                         `when` of an outcome
------  ----------------------------  ------------------------------------------------------
number  2.5                           closed intervals: [(2.49, 2.51), (3, 3)]
row     [1, 2.5]                      such a list for each place, or for the first few places
tick    options: {"A", "B"}           ["A", "B"], in any order
groups  options: [{"A", "B"}, {"C"}]  [["A", "B"], ["C"]], in any order
choice  one option: "ratio"           "ratio"
text    any text                      has no outcomes, since a person marks it

Two other ways to `match` give advice on a near miss: "sorted" sorts a row before it compares, and
"size" takes `when` as the number of ticks or of groups.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

Kind = Literal["number", "row", "tick", "groups", "choice", "text"]
Interval = tuple[float, float]

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def within(value: float, intervals: Iterable[Interval]) -> bool:
    return any(low <= value <= high for low, high in intervals)


@dataclass(frozen=True)
class Outcome:
    """One row of the table. `mistake` is the short name of a usual mistake, to count it by."""

    when: Any
    right: bool = False
    message: str = ""
    mistake: str = ""
    match: Literal["same", "sorted", "size"] = "same"

    def matches(self, kind: Kind, value: Any) -> bool:
        if self.match == "size":
            return bool(len(value) == self.when)
        if kind == "number":
            return within(value, self.when)
        if kind == "row":
            return all(map(within, sorted(value) if self.match == "sorted" else value, self.when))
        if kind == "tick":
            return set(value) == set(self.when)
        if kind == "groups":
            return set(map(frozenset, value)) == set(map(frozenset, self.when))
        return bool(value == self.when)


def look_up(kind: Kind, outcomes: Iterable[Outcome], fallback: str, value: Any) -> Outcome:
    """The first outcome that matches. Those after it are never asked for, so they may be slow."""
    matching = (outcome for outcome in outcomes if outcome.matches(kind, value))
    return next(matching, Outcome(None, message=fallback))


@dataclass(frozen=True)
class Field:
    """What to show, and how to judge. `size` is a row's length.

    `options` are the units, the choices, or the labels of a row's boxes.

    >>> field = Field("number", outcomes=[Outcome([(2.49, 2.51)], right=True)], fallback="No.")
    >>> field.look_up(2.5).right, field.look_up(3).message
    (True, 'No.')
    """

    kind: Kind
    options: Sequence[str] = ()
    size: int = 1
    outcomes: Sequence[Outcome] = ()
    fallback: str = ""

    def look_up(self, value: Any) -> Outcome:
        return look_up(self.kind, self.outcomes, self.fallback, value)

    def json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, under the same names."""
        return asdict(self)
