"""How much room words take, and where they can stand without touching."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from tutor._common.notation import NAME_WIDTH
from tutor._common.types import Bools, Floats
from tutor._graphics.scene import FONT, SMALL, Names

_SMALLEST = 9.5
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_REACHES = np.array([0, 9, 18, 30, 44, 62, 85])
_ALONG = np.linspace(0.2, 0.92, 7)[:, None]
_POINT_RADIUS = 6.5
_CLASH = 1000


@cache
def _letter_width(letter: str) -> float:
    # Measured between bars, because a space alone has no extent. Browsers' fonts are narrower.
    font = FontProperties(family="DejaVu Sans", size=100)
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{letter}|", "||")
    )
    return float(with_it - without) / 100


@lru_cache(maxsize=4096)
def _width(words: str) -> float:
    return sum(_letter_width(c) if " " <= c < "\u0250" else 0.9 for c in words)


def width_of(words: str, size: float) -> float:
    """The width of a line of text, in the units of its size."""
    return size * _width(words)


def wrapped(words: str, size: float, room: float, indent: str = "") -> list[str]:
    """Text broken at its spaces into lines no wider than `room`.

    >>> wrapped("1 + 2 + 3 = 6", 10, 55, "  ")
    ['1 + 2 + 3', '  = 6']
    """
    lines: list[str] = []
    used, space = room, width_of(" ", size)
    for word in words.split():
        used += space + width_of(word, size)
        if used <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(indent * bool(lines) + word)
            used = width_of(lines[-1], size)
    return lines


def shortened(name: str, most: int = NAME_WIDTH) -> str:
    """A name on one line, cut short if it is very long. A number near its end is kept.

    >>> shortened("Bilje pri Novi Gorici", 11), shortened("[Murska Sobota +12]", 11)
    ('Bilje pri…', '[Mursk…+12]')
    """
    name = " ".join(name.splitlines())
    if len(name) <= most:
        return name
    end = name[-4:] if any(map(str.isdigit, name[-4:])) else "]" * name.endswith("]")
    return f"{name[: most - len(end) - 1].rstrip()}…{end}"


class Ticks(NamedTuple):
    """What is written along an axis, where, and how."""

    at: list[float]
    words: list[str]
    size: float = SMALL
    angle: float = 0


def category_ticks(names: Sequence[str], length: float, horizontal: bool) -> Ticks:
    """Names along an axis: level if they fit, else slanted, then smaller, and at last left out."""
    words, room = list(map(shortened, names)), length / max(len(names), 1)
    at = list(map(float, range(len(words))))
    if room < _SMALLEST:
        return Ticks([], [])
    for size in (FONT, SMALL):
        if room > 1.2 * size and all(
            not horizontal or width_of(word, size) < room - 4 for word in words
        ):
            return Ticks(at, words, size)
    angle = 25 if room > 50 else 45 if room > 17 else 90
    return Ticks(at, words, min(SMALL, max(_SMALLEST, 0.65 * room)), angle * horizontal)


class Placement(NamedTuple):
    """Each name's centre, its line from point to name, and whether the two are drawn."""

    centers: Floats
    pointers: Floats
    shown: Bools
    pointed: Bools


def _within(a: Floats, b: Floats, reach: Floats) -> Bools:
    across, up = (np.abs(a[..., axis] - b[..., axis]) < reach[..., axis] for axis in (0, 1))
    return np.asarray(across & up)


def place(names: Names, xy: Floats, avoid: Floats, low: Floats, high: Floats) -> Placement:
    """Give each name the nearest free spot around its point, within the box from `low` to `high`.

    All in page units. A name that finds no free spot is left out.
    """
    n, each = len(xy), np.arange(len(xy))
    half = np.array(
        [[width_of(word, names.size) / 2 + 3, 0.56 * names.size] for word in names.words]
    )
    reach = np.repeat(_REACHES, len(_ANGLES))
    heading = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_REACHES), 1))
    tips = xy[:, None] + heading * (names.gap + reach)[:, None]
    spots = tips + (heading * 2.4).clip(-1, 1) * half[:, None]
    along = xy[:, None, None] + (tips - xy[:, None])[:, :, None] * _ALONG

    points = np.vstack([xy, avoid])
    others = (np.arange(len(points)) != each[:, None])[:, None]
    boxed = spots[:, :, None], points
    covers = (_within(*boxed, half[:, None, None] + names.gap - 3) & others).any(axis=2)
    # Without a pointer, a name that stands as close to another point could be taken for its name.
    unclear = (_within(*boxed, half[:, None, None] + names.gap + 2) & others).any(axis=2)
    touched = _within(along[:, :, :, None], xy, np.full(2, _POINT_RADIUS - 1.5)).any(axis=2)
    through = (touched & others[..., :n]).any(axis=2)
    outside = ((spots - half[:, None] < low) | (spots + half[:, None] > high)).any(axis=2)
    # A letter reads best above its point, and a word to the right of it.
    usual = np.where(half[:, :1] < names.size, heading[:, 1], heading[:, 0])
    oblique = 3 * np.abs(heading[:, 0] * heading[:, 1]) - usual / 2
    doubt = np.where(reach < 10, 70, 20) * unclear + 90 * through
    fixed = reach + oblique + doubt + _CLASH * (covers | outside)

    chosen, settled = np.zeros(n, dtype=np.intp), np.zeros(n, dtype=bool)
    crowded_first = np.argsort(-(fixed[:, : 3 * len(_ANGLES)] >= _CLASH).sum(axis=1), kind="stable")
    for i in np.tile(crowded_first, 2):
        settled[i] = False
        taken, sizes = spots[each, chosen][settled], half[settled]
        lines = along[each, chosen][settled].reshape(-1, 2)
        cost = fixed[i] + _CLASH * _within(spots[i][:, None], taken, sizes + half[i]).any(axis=1)
        cost += 300 * _within(along[i][:, :, None], taken, sizes).any(axis=(1, 2))
        cost += 300 * _within(spots[i][:, None], lines, half[i]).any(axis=1)
        chosen[i], settled[i] = cost.argmin(), cost.min() < _CLASH
    starts = xy + heading[chosen] * _POINT_RADIUS
    pointers = np.stack([starts, tips[each, chosen]], axis=1)
    pointed = settled & ((reach[chosen] > 0) | unclear[each, chosen])
    return Placement(spots[each, chosen], pointers, settled, pointed)
