"""Read a number as a student writes it, and decide whether it is the key, sensibly rounded."""

import math
import re

from tutor.exercises.plain import Plain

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


def is_rounding(given: float, key: float, decimals: int) -> bool:
    """A half may be rounded either way."""
    return round(given, decimals) == given and abs(given - key) <= 0.5000001 * 10**-decimals


def close(given: float, key: float) -> bool:
    """Whether `given` is `key` to two decimals (one from 1 up, none from 100), or better.

    A little more is allowed where hand work must round on the way.
    """
    size = abs(key)
    fewest = 0 if size >= 100 else 1 if size >= 1 else 2
    if any(is_rounding(given, key, decimals) for decimals in range(fewest, 10)):
        return True
    if abs(key - round(key, 2)) < 1e-9:
        return abs(given - key) <= (1e-9 if given.is_integer() else max(0.002 * size, 0.002))
    return abs(given - key) <= max(0.005 * min(size, 20), min(0.01, 0.05 * size))
