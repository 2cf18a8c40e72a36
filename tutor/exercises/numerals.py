"""Read a number as a student writes it, and list the intervals in which it counts as the key."""

import math
import re

from tutor._common.outcomes import Interval, within
from tutor.exercises.plain import Plain

_NOISE = 1e-9
_NUMERAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"


class Unreadable(ValueError):
    """An answer that is not of the kind asked for. The message says how to write it."""


def as_number(value: Plain) -> float:
    """2.5, "2,5", "5/2", [2.5], and the pair that Python makes of a bare 2,5."""
    if isinstance(value, dict | list) and len(value) == 1:
        return as_number(next(iter(value.values() if isinstance(value, dict) else value)))
    if isinstance(value, list) and [type(item) for item in value] == [int, int]:
        value = f"{value[0]}.{value[1]}"
    text = str(value).replace("−", "-").strip().removesuffix("%").strip()
    if found := re.fullmatch(rf"({_NUMERAL})(?:\s*/\s*({_NUMERAL}))?", text[:60]):
        top, bottom = (float(part.replace(",", ".")) for part in found.groups("1"))
        if bottom and math.isfinite(top / bottom):
            return top / bottom
    raise Unreadable("One number is expected here, such as 2.5.")


def split_numbers(text: str) -> list[str]:
    """The numbers in "1, 2.5", "1,2,3" or "1; 2,5"."""
    inner = text.strip(" []()")
    return re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", inner) else ",", inner)


def roundings(key: float, decimals: int) -> list[float]:
    """Two of them if the key ends in a half, which may be rounded either way."""
    nudge = 1e-7 * 10.0**-decimals
    return sorted({round(key - nudge, decimals), round(key + nudge, decimals)})


def _margin(key: float, by_hand: bool) -> float:
    size = abs(key)
    if by_hand:
        return max(0.005 + 0.012 * size, _margin(key, by_hand=False))
    if abs(key - round(key, 2)) > _NOISE:
        return max(0.005 * min(size, 20), min(0.01, 0.05 * size))
    margin = max(0.002 * size, 0.002)
    # A count that is one off is wrong, however large it is.
    return min(margin, 0.999) if abs(key - round(key)) < _NOISE else margin


def accepted(key: float, by_hand: bool = False) -> list[Interval]:
    """The closed intervals that count as `key`: a margin, and the roundings that lie outside it.

    Two decimals are enough, or one from 1 up, or none from 100 up.

    >>> [(round(low, 3), round(high, 3)) for low, high in accepted(7 / 3)]
    [(2.322, 2.345), (2.3, 2.3)]
    """
    margin = _margin(key, by_hand) + _NOISE
    intervals = [(key - margin, key + margin)]
    for decimals in range(0 if abs(key) >= 100 else 1 if abs(key) >= 1 else 2, 10):
        outside = [value for value in roundings(key, decimals) if not within(value, intervals)]
        intervals += [(value, value) for value in outside]
    return intervals
