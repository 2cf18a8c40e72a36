"""Where names can stand beside their points without touching."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tutor._common.types import Bools, Floats, Ints
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import Lines, Names, Texts, places

# A place is x + iy, so that dividing by a heading turns it.
Places = NDArray[np.complex128]
# The spots around a point: 24 headings at each of several distances.
_REACH = np.repeat([0, 9, 18, 30, 44, 62, 85, 115], 24)
_HEADING = np.exp(2j * np.pi * np.arange(len(_REACH)) / 24)
_POINT_RADIUS, _PADDING = 6.5, 3 + 0.8j
# What a spot costs if its pointer grazes a point nearby, or one farther off, and if it is closed.
_MUDDLE, _WORSE_MUDDLE, _BARRED = 300, 800, 1e6
_ROUNDS = 40
# More than a few names shrink, as far as this, to cover only this share of the points' region.
_SMALLEST, _MOST_COVERED, _FEW = 11, 0.2, 12


def _beyond(place: Places, half: Places) -> Floats:
    """How far a place is from a box around 0, given half of its diagonal."""
    across, up = np.abs(place.real) - half.real, np.abs(place.imag) - half.imag
    return np.asarray(np.sqrt(across.clip(0) ** 2 + up.clip(0) ** 2))


def _runs_into(start: Places, end: Places, half: Places) -> Bools:
    """Whether a line meets a box around 0."""
    middle, way = (start + end) / 2, (end - start) / 2
    across, up = np.abs(way.real), np.abs(way.imag)
    near = (np.abs(middle.real) < half.real + across) & (np.abs(middle.imag) < half.imag + up)
    aimed = np.abs((middle * way.conj()).imag) < half.real * up + half.imag * across
    return np.asarray(near & aimed)


def _parts(start: Places, end: Places, a: Places, b: Places) -> Bools:
    """Whether a and b lie on different sides of a line."""
    way = (end - start).conj()
    return np.asarray(((a - start) * way).imag * ((b - start) * way).imag < 0)


def _negotiate(costs: Floats, barred_by: Callable[[int, int], Bools], first: int) -> Ints:
    """Each name's spot, or −1. Names that clash move on, and a spot gets dearer with each clash.

    The `first` few keep a spot, even at the others' expense.
    """
    n = len(costs)
    chosen, wear = np.full(n, -1), np.zeros_like(costs)
    barred, clashes = np.zeros((n, *costs.shape), dtype=bool), np.zeros(costs.shape, dtype=int)

    def move(i: int, prices: Floats) -> None:
        spot = int(prices.argmin()) if prices.min() < _BARRED else -1
        if spot != chosen[i]:
            clashes[:] -= barred[i]
            chosen[i], barred[i] = spot, barred_by(i, spot) if spot >= 0 else False
            barred[i, i] = False
            clashes[:] += barred[i]

    for turn, i in product(range(_ROUNDS), range(n)):
        if not turn or clashes[i, chosen[i]]:
            move(i, costs[i] + wear[i] + (100 + 60 * turn) * clashes[i])
            wear[i, chosen[i]] += 200
    for i in range(first):
        move(i, costs[i] + _BARRED * barred[:first, i].any(axis=0) + _BARRED / n * clashes[i])
    # Of names that still clash, the later ones give up. The rest then draw as near as they can.
    for i in [*reversed(range(n)), *range(n)]:
        move(i, costs[i] + _BARRED * clashes[i])
    return chosen


def place(
    names: Names, to_page: Callable[[Floats], Floats], box: ArrayLike, shrink: bool = False
) -> tuple[Lines, Texts]:
    """Give each name a spot near its point, between the two corners of `box`.

    Returns the lines that point to the names, and the names, in page units. Names and lines never
    cross one another: a name that finds no free spot is left blank.
    """
    points: Places = np.dot(to_page(np.vstack([names.xy, names.avoid])), [1, 1j])
    low, high = np.reshape(box, (2, 2)) @ [1, 1j]
    each, size = np.arange(len(names.xy)), names.size
    widths = np.array([[width_of(word, 1)] for word in names.words])
    if shrink and len(each) > _FEW:
        room = _MOST_COVERED * np.ptp(points.real) * np.ptp(points.imag)
        size = float(np.clip(np.sqrt(room / (widths.sum() or 1)), _SMALLEST, size))
    xy, letters = points[each, None], size * (widths + 1j) / 2
    half, tips = letters + _PADDING, xy + _HEADING * (names.gap + _REACH)
    across, up = np.clip([2.4 * _HEADING.real, 2.4 * _HEADING.imag], -1, 1)
    spots = tips + across * half.real + 1j * up * half.imag

    others = (np.arange(len(points)) != each[:, None])[:, None]
    gaps = _beyond(spots[..., None] - points, letters[..., None])
    nearest = gaps.min(axis=2, initial=np.inf, where=others)
    # A name that stands about as close to another point could be taken for that point's name.
    unclear = nearest < np.minimum(gaps[each, :, each], 2 * names.gap) + 4
    pointed = (_REACH > 0) | unclear
    # A pointer that grazes another point could be taken to start there.
    seen = (points - xy)[:, None] / _HEADING[:, None]
    misses = np.abs(seen - seen.real.clip(_POINT_RADIUS, names.gap + _REACH[:, None]))
    grazed = (misses < _POINT_RADIUS) & others & pointed[..., None]
    avoidable = (grazed & (seen.real > 3 * _POINT_RADIUS))[..., each].any(axis=2)
    outside = _beyond(spots - (low + high) / 2, (high - low) / 2 - half) > 0
    # A letter reads best above its point, and a word to the right of it.
    usual = np.where(half.real < size, _HEADING.imag, _HEADING.real)
    costs = _REACH + _REACH**2 / 30 + 3 * np.abs(_HEADING.real * _HEADING.imag) - usual / 2
    costs += np.where(_REACH < 10, 90, 60) * unclear + _MUDDLE * grazed.any(axis=2)
    costs += _WORSE_MUDDLE * avoidable + _BARRED * ((nearest < names.gap) | outside)

    def barred_by(i: int, spot: int) -> Bools:
        """The spots that are closed to the others while name i stands at this one."""
        start, tip, center = xy[i], tips[i, spot], spots[i, spot]
        barred = _beyond(spots - center, half + half[i]) == 0
        barred |= pointed & _runs_into(xy - center, tips - center, half[i])
        if pointed[i, spot]:
            barred |= _runs_into(start - spots, tip - spots, half)
            barred |= pointed & _parts(start, tip, xy, tips) & _parts(xy, tips, start, tip)
        return np.asarray(barred)

    chosen = _negotiate(costs, barred_by, names.bold)
    lines = np.column_stack([xy[:, 0] + _HEADING[chosen] * _POINT_RADIUS, tips[each, chosen]])
    lines, centers = lines[pointed[each, chosen] & (chosen >= 0)], spots[each, chosen]
    words = np.where(chosen >= 0, names.words, "").tolist()
    return (
        Lines(f"pointers to {names.key}", places(lines.real, lines.imag), width=1, opacity=0.6),
        Texts(names.key, places(centers.real, centers.imag), words=words, size=size, halo=True),
    )
