"""How numbers and clusters are written, in printed steps and in pictures alike."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, Decimal
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tutor._common.types import Floats

NAME_WIDTH = 28
# Past this many significant digits, a computed number holds only rounding noise.
_TRUSTED = 12
# A formula with more numbers is written with an ellipsis, so nobody adds it up.
_MOST_CHECKED = 16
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


def _trusted(value: float, decimals: int) -> Decimal:
    """Without its noise, so that a half rounds to the even digit, as in R."""
    digits = max(_TRUSTED, Decimal(float(value)).adjusted() + decimals + 3)
    return Decimal(f"{value:.{digits}g}")


def _rounded(value: float, digits: int) -> Decimal:
    whole = Decimal(value).adjusted() + 1
    decimals = digits - whole if whole <= 0 else max(0, min(digits, digits + 2 - whole))
    last_place = Decimal(1).scaleb(-decimals)
    return _trusted(value, decimals).quantize(last_place, ROUND_HALF_EVEN).normalize()


def number(value: float, digits: int = 4) -> str:
    """Write a number with `digits` decimals (more if it is tiny) and no trailing zeros."""
    value = float(value) + 0.0
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value and not 1e-6 <= abs(value) < 1e15:
        return localize(f"{float(f'{value:.{_TRUSTED}g}'):.{digits}g}")
    return localize(f"{_rounded(value, digits):f}")


def fixed(value: float, decimals: int = 2) -> str:
    """A number with all its decimals, so that a column lines up; a dash if there is none."""
    return "–" if pd.isna(value) else localize(f"{_trusted(value, decimals):z.{decimals}f}")


def denoised(values: Floats, source: Floats) -> Floats:
    """Values computed from the columns of `source`, with 0 where only rounding noise is left."""
    return np.where(np.abs(values) < np.abs(source).max(axis=0) / 10**_TRUSTED, 0, values)


def equation(
    write: Callable[[int], str],
    compute: Callable[[Floats], ArrayLike],
    values: ArrayLike,
    digits: int = 4,
) -> str:
    """A formula and its result, which a reader gets again from the numbers as they are printed.

    `write` gives the formula with so many digits. It gets more of them if the result needs it.

    >>> equation(lambda digits: f"3 × {number(1 / 3, digits)}", lambda x: 3 * x, 1 / 3, digits=2)
    '3 × 0.333 = 1'
    """
    exact = np.asarray(values, dtype=float)
    result = number(np.asarray(compute(exact)).item(), digits)
    if exact.size > _MOST_CHECKED:
        return f"{write(digits)} = {result}"
    for more in range(digits, digits + 5):
        printed = np.reshape([float(_rounded(x, more)) for x in exact.flat], exact.shape)
        if number(np.asarray(compute(printed)).item(), digits) == result:
            return f"{write(more)} = {result}"
    return f"{write(digits)} ≈ {result}"


def added(values: ArrayLike, digits: int = 4) -> str:
    """a + b + c = their sum."""
    terms = np.asarray(values, dtype=float)
    return equation(
        lambda more: joined(terms, write=lambda term: number(term, more)), np.sum, terms, digits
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
    """A cluster as the paper writes it: A, [A,B], or [Bovec and 6 more] if that is too long."""
    if len(members) == 1:
        return str(members[0])
    full = ",".join(map(str, members[:NAME_WIDTH]))
    if len(full) <= NAME_WIDTH:
        return f"[{full}]"
    return f"[{members[0]} and {len(members) - 1} more]"


def counted(count: int, noun: str) -> str:
    """1 unit, 2 units."""
    digits = f"{count:,}".replace(",", "\u202f" if settings.decimal_comma else ",")
    return f"{digits} {noun}" + ("" if count == 1 else "s")
