"""Checks of single arguments: counts, choices, names, weights and results."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from tutor._common.errors import InputError, listing
from tutor._common.types import Floats

T = TypeVar("T")


def describe_value(value: object) -> str:
    """Say what was passed, in a beginner's words."""
    if value is None or isinstance(value, str | Real):
        return f"the text {value!r}" if isinstance(value, str) else str(value)
    if callable(value):
        return "a function that was not called (add the brackets)"
    if isinstance(value, pd.DataFrame | np.ndarray) and value.ndim == 2:
        return "a table"
    if isinstance(value, list | tuple | range | np.ndarray):
        return "a list"
    return f"a {type(value).__name__} object"


def as_count(value: Any, name: str, least: int = 1, most: int | None = None) -> int:
    """A whole number within bounds."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool):
        if isinstance(value, str) and value.isdecimal():
            cure = f"Leave out the quotes: {name}={value}."
        elif isinstance(value, Real):
            cure = f"Give one such as {name}={max(least, 3)}."
        else:
            cure = f"Give one such as {name}={max(least, 3)}, and check the order of the arguments."
        raise InputError(
            f"{name} must be a whole number, but it is {describe_value(value)}. {cure}"
        )
    if value < least:
        raise InputError(f"{name} = {value} is too small: it must be at least {least}.")
    if most is not None and value > most:
        raise InputError(f"{name} = {value} is too large: it can be at most {most:,}.")
    return int(value)


def as_k(k: Any, available: int, what: str = "units") -> int:
    """A number of clusters that `available` units can fill."""
    count = as_count(k, "k")
    if count > available:
        raise InputError(
            f"k = {count} is too large: there are only {available} {what}. "
            f"Choose k from 1 to {available}."
        )
    return count


def as_k_range(k: int | Iterable[int], most: int, least: int = 1) -> list[int]:
    """The numbers of clusters to try, in rising order."""
    # A huge range fails at its first k that is too large, and is never built as a list.
    values = k if isinstance(k, range) else as_list(k)
    ks = sorted({as_count(value, "k", least, most) for value in values})
    if not ks:
        raise InputError("k is empty; give the numbers of clusters to try, such as k=range(2, 9).")
    return ks


def as_weights(weights: Any, variables: pd.Index) -> Floats:
    """One weight for each variable: by name from a dict or Series, else by position."""
    if isinstance(weights, dict | pd.Series):
        named = dict(weights.items())
        weights = [named.get(name) for name in variables] if len(named) == len(variables) else []
    values = pd.to_numeric(pd.Series(np.ravel(weights)), errors="coerce").to_numpy(np.float64)
    usable = len(values) == len(variables) and np.isfinite(values).all()
    if not usable or values.min() < 0 or values.max() == 0:
        raise InputError(
            f"weights needs one number for each of {listing(variables, 10)}: "
            "none negative, and not all zero."
        )
    return values


def as_generator(seed: int | None) -> np.random.Generator:
    """The random generator for a seed; None draws a fresh one."""
    return np.random.default_rng(None if seed is None else as_count(seed, "seed", least=0))


def as_choice(value: object, options: Collection[str], what: str) -> str:
    """The option that `value` spells, whatever its case, spaces and hyphens."""
    spelled = {_bare(option): option for option in options}
    if isinstance(value, str) and _bare(value) in spelled:
        return spelled[_bare(value)]
    if isinstance(value, str):
        near = get_close_matches(_bare(value), spelled, n=1)
        problem = f"There is no {what} '{value}'."
        problem += f" Did you mean '{spelled[near[0]]}'?" if near else ""
    else:
        problem = f"The {what} must be a name in quotes, but it is {describe_value(value)}."
    raise InputError(f"{problem} Choose from: {', '.join(options)}.")


def _bare(name: str) -> str:
    return name.casefold().translate(str.maketrans("", "", " _-–"))


def position_of(name: object, names: pd.Index, what: str = "unit") -> int:
    """Where a unit or variable stands, found by its name as it is printed."""
    printed = [str(each) for each in names]
    if str(name) in printed:
        return printed.index(str(name))
    hint = f"Choose from {listing(names)}."
    if not isinstance(name, str | Real):
        raise InputError(f"Expected the name of a {what} but got {describe_value(name)}. {hint}")
    if near := get_close_matches(str(name), printed, n=1):
        hint = f"Did you mean '{near[0]}'?"
    raise InputError(f"There is no {what} '{name}'. {hint}")


def as_instance(value: object, kind: type[T], made_by: str) -> T:
    """A result of the right kind; `made_by` is the call that produces one."""
    if not isinstance(value, kind):
        raise InputError(
            f"Expected a {kind.__name__} object but got {describe_value(value)}. "
            f"Make one first: {made_by}."
        )
    return value


def as_list(values: object) -> list[object]:
    """One name or several, as a list."""
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
