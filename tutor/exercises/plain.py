"""Whatever a student hands to a check, as plain JSON data: the form that is judged and recorded."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

# None stands for "not answered". A failure is {FAILURE: what went wrong}.
Plain = Any
FAILURE = "error"
_MOST_ITEMS, _MOST_DEPTH, _MOST_CHARACTERS = 1000, 4, 20_000


def _converted(value: Any, depth: int) -> Plain:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist() if value.size <= _MOST_ITEMS else range(value.size)
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, str):
        return value[:_MOST_CHARACTERS].encode("utf-8", "replace").decode()
    if isinstance(value, Real):
        number = float(value)
        return (int(number) if number.is_integer() else number) if math.isfinite(number) else "nan"
    if callable(value):
        raise TypeError("This is a function, not its result. Are the brackets () missing?")
    if not hasattr(value, "__len__"):
        return _converted(
            getattr(value, "labels", None) if hasattr(value, "labels") else str(value), depth
        )
    if len(value) > _MOST_ITEMS or depth > _MOST_DEPTH:
        raise ValueError("This is far more than the question asks for.")
    if isinstance(value, pd.DataFrame):
        value = value.iloc[:, 0] if value.shape[1] == 1 else value.to_numpy().tolist()
    if isinstance(value, pd.Series) and not value.index.equals(pd.RangeIndex(len(value))):
        value = value.to_dict()
    if isinstance(value, Mapping):
        return {str(name): _converted(item, depth + 1) for name, item in value.items()}
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    return [_converted(item, depth + 1) for item in items]


def plain(value: object) -> Plain:
    """Numbers, text, lists and dictionaries only. What cannot be converted becomes a failure."""
    try:
        return _converted(value, 0)
    except Exception as error:
        return {FAILURE: str(error)[:300]}


def is_blank(value: Plain) -> bool:
    """Whether nothing at all has been filled in."""
    if isinstance(value, dict | list):
        return all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return value is None or (isinstance(value, str) and not value.strip(" .…\n\t"))


def failure_in(value: Plain) -> str | None:
    return str(value[FAILURE]) if isinstance(value, dict) and FAILURE in value else None


def written(value: Plain) -> str:
    """An answer on one short line."""
    if isinstance(value, dict):
        text = failure_in(value) or ", ".join(f"{k}: {written(v)}" for k, v in value.items())
    elif isinstance(value, list):
        text = f"[{', '.join(map(written, value))}]"
    else:
        text = "…" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 200 else f"{text[:199]}…"
