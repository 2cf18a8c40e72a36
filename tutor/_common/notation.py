"""How numbers and clusters are written, in printed steps and in pictures alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

NAME_WIDTH = 28
T = TypeVar("T")


@dataclass(slots=True)
class Settings:
    """The package's one setting: `decimal_comma`, for printed steps, plots and players.

    >>> import tutor
    >>> tutor.settings.decimal_comma = True
    >>> print(tutor.agglomerate(tutor.distances([0, 1]), "ward").steps[0].sentence)
    Merge 0 and 1: VKO rises by 0,5 to 0,5.
    >>> tutor.settings.decimal_comma = False
    """

    decimal_comma: bool = False


settings = Settings()


def localize(numeral: str) -> str:
    """Give a written number the chosen decimal mark and a true minus sign."""
    return numeral.replace("-", "−").replace(".", "," if settings.decimal_comma else ".")


def number(value: float, digits: int = 4) -> str:
    """Write a number with `digits` decimals (more if it is tiny) and no trailing zeros."""
    if np.isnan(value):
        return "undefined"
    if np.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(value)
    if size and not 1e-6 <= size < 1e15:
        return localize(f"{value:.{digits}g}")
    significant = digits if size < 1 else max(digits + 2, len(str(int(size))))
    rounded = value if size < 1 else round(float(value), digits)
    return localize(
        np.format_float_positional(rounded + 0.0, significant, fractional=False, trim="-")
    )


def operand(value: float, digits: int = 4) -> str:
    """A number as part of a formula: in brackets if it is negative."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def square_of_difference(a: float, b: float, digits: int = 4) -> str:
    """(a−b)², with its numbers."""
    return f"({number(a, digits)}−{operand(b, digits)})²"


def joined(
    terms: Iterable[T], separator: str = " + ", most: int = 8, write: Callable[[T], str] = str
) -> str:
    """Write and join terms, leaving out the middle of a long run."""
    items = list(terms)
    if len(items) <= most:
        return separator.join(map(write, items))
    return separator.join([*map(write, items[: most - 2]), "…", write(items[-1])])


def cluster_name(members: Sequence[object]) -> str:
    """A cluster as the paper writes it: A, [A,B], or [Bovec +6] when the full list is too long."""
    if len(members) == 1:
        return str(members[0])
    full = ",".join(map(str, members[:NAME_WIDTH]))
    return f"[{full}]" if len(full) <= NAME_WIDTH else f"[{members[0]} +{len(members) - 1}]"


def counted(count: int, noun: str) -> str:
    """1 unit, 2 units."""
    digits = f"{count:,}".replace(",", "\u202f" if settings.decimal_comma else ",")
    return f"{digits} {noun}" + ("" if count == 1 else "s")
