"""Random numbers that depend on a seed alone, and not on the machine or on any library."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import TypeVar

import numpy as np
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.types import Ints

T = TypeVar("T")
_MOST_TRIES = 2000
# Saved answers belong to the numbers that were drawn, so a question may draw otherwise only in a
# new edition, and keeps its draws for the old ones.
EDITION = 2


def as_edition(value: object) -> int:
    edition = checks.as_count(value, "The edition")
    if edition > EDITION:
        raise InputError(f"Edition {edition} belongs to a later release; update this course.")
    return edition


class Draw:
    """The source of a question's numbers. The n-th draw is SHA-256 of the seed and n.

    >>> Draw("week 1", "71230045").integers(4, 1, 9)
    [1, 6, 6, 8]
    """

    def __init__(self, *seed: object, edition: int = EDITION) -> None:
        self.seed, self.edition = seed, edition
        self._text, self._count = "\n".join(map(str, seed)), 0

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        self._count += 1
        digest = sha256(f"{self._text}\n{self._count}".encode("utf-8", "replace")).digest()
        return low + int.from_bytes(digest[:8], "big") % (high - low + 1)

    def integers(self, count: int, low: int, high: int) -> list[int]:
        """Several whole numbers, which may repeat."""
        return [self.integer(low, high) for _ in range(count)]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """Different items, in random order."""
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def choice(self, items: Iterable[T]) -> T:
        """One of the items."""
        return self.sample(items, 1)[0]

    def points(
        self, count: int, high: int = 9, where: Callable[[Ints], object] = lambda _: True
    ) -> pd.DataFrame:
        """Different points A, B, C, … with whole coordinates X and Y from 1 to `high`.

        `where` is a condition on their array, which is quicker to test than a DataFrame.
        """

        def coordinates() -> Ints:
            cells = self.sample(range(high * high), count)
            return np.array([[1 + cell // high, 1 + cell % high] for cell in cells])

        names = [chr(ord("A") + row) for row in range(count)]
        return pd.DataFrame(self.until(coordinates, where), names, ["X", "Y"])

    def until(self, make: Callable[[], T], suits: Callable[[T], object]) -> T:
        """Call `make` until its result suits, for instance until it has no tie."""
        for _ in range(_MOST_TRIES):
            if suits(made := make()):
                return made
        raise InputError(f"None of {_MOST_TRIES} draws met the condition; loosen it.")
