"""Where names can stand beside their points without touching."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tutor._common.types import Bools, Floats, Ints
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import Lines, Names, Texts

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_REACHES = np.array([0, 9, 18, 30, 44, 62, 85])
_ALONG = np.linspace(0.2, 0.92, 7)[:, None]
_POINT_RADIUS = 6.5
_PADDING = np.array([3, 0.8])
# What a pointer costs if it runs into something, and a name if it does.
_MUDDLE, _CLASH = 300, 1000
_ATTEMPTS = 6


def _within(a: Floats, b: Floats, reach: Floats) -> Bools:
    across, up = (np.abs(a[..., axis] - b[..., axis]) < reach[..., axis] for axis in (0, 1))
    return np.asarray(across & up)


def _cross(a: Floats, b: Floats, c: Floats, d: Floats) -> Bools:
    """Whether the line from a to b crosses the line from c to d."""

    def turns_left(p: Floats, q: Floats, r: Floats) -> Bools:
        return np.asarray((q - p)[..., 0] * (r - p)[..., 1] > (q - p)[..., 1] * (r - p)[..., 0])

    return np.asarray(
        (turns_left(a, b, c) != turns_left(a, b, d)) & (turns_left(c, d, a) != turns_left(c, d, b))
    )


def place(names: Names, to_page: Callable[[Floats], Floats], box: ArrayLike) -> tuple[Lines, Texts]:
    """Give each name the nearest free spot around its point, between the two corners of `box`.

    Returns the lines that point to the names, and the names, in page units. A name that finds no
    free spot is left blank.
    """
    xy, avoid, (low, high) = to_page(names.xy), to_page(names.avoid), np.reshape(box, (2, 2))
    n, each = len(xy), np.arange(len(xy))
    half = _PADDING + [[width_of(word, names.size) / 2, names.size / 2] for word in names.words]
    reach = np.repeat(_REACHES, len(_ANGLES))
    heading = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_REACHES), 1))
    tips = xy[:, None] + heading * (names.gap + reach)[:, None]
    spots = tips + (heading * 2.4).clip(-1, 1) * half[:, None]
    along = xy[:, None, None] + (tips - xy[:, None])[:, :, None] * _ALONG

    points = np.vstack([xy, avoid])
    others = (np.arange(len(points)) != each[:, None])[:, None]
    # A name that stands about as close to another point could be taken for that point's name.
    beyond = np.abs(spots[:, :, None] - points) - (half - _PADDING)[:, None, None]
    gaps = np.hypot(*np.moveaxis(beyond.clip(0), 3, 0))
    own = np.minimum(gaps[each, :, each], 2 * names.gap)[..., None]
    unclear = ((gaps < own + 4) & others).any(axis=2)
    covers = ((gaps < names.gap) & others).any(axis=2)
    # A pointer that grazes another point could be taken to start there.
    toward = (points - xy[:, None])[:, None]
    nearest = (
        (toward * heading[:, None]).sum(axis=3).clip(_POINT_RADIUS, names.gap + reach[:, None])
    )
    misses = np.linalg.norm(toward - nearest[..., None] * heading[:, None], axis=3)
    through = ((misses < _POINT_RADIUS) & others).any(axis=2) & ((reach > 0) | unclear)
    outside = ((spots - half[:, None] < low) | (spots + half[:, None] > high)).any(axis=2)
    # A letter reads best above its point, and a word to the right of it.
    usual = np.where(half[:, :1] < names.size, heading[:, 1], heading[:, 0])
    oblique = 3 * np.abs(heading[:, 0] * heading[:, 1]) - usual / 2
    doubt = np.where(reach < 10, 90, 60) * unclear + _MUDDLE * through
    fixed = reach + reach**2 / 30 + oblique + doubt + _CLASH * (covers | outside)

    def arranged(order: Ints) -> tuple[Floats, Ints]:
        """Each name in turn takes its cheapest spot. Returns what they cost, and the spots."""
        chosen, costs = np.zeros(n, dtype=np.intp), np.full(n, np.inf)
        for i in np.tile(order, 2):
            rest = (costs < _CLASH) & (each != i)
            taken, sizes, ends = spots[each, chosen][rest], half[rest], tips[each, chosen][rest]
            lines = along[each, chosen][rest].reshape(-1, 2)
            cost = fixed[i] + _CLASH * _within(spots[i][:, None], taken, sizes + half[i]).any(
                axis=1
            )
            cost += _MUDDLE * _within(along[i][:, :, None], taken, sizes).any(axis=(1, 2))
            cost += _MUDDLE * _within(spots[i][:, None], lines, half[i]).any(axis=1)
            cost += _MUDDLE * _cross(xy[i], tips[i][:, None], xy[rest], ends).any(axis=1)
            chosen[i], costs[i] = cost.argmin(), cost.min()
        return costs, chosen

    # The crowded go first. Those that still end in a muddle go to the front, and all start again.
    urgency = (fixed[:, : 3 * len(_ANGLES)] >= _MUDDLE).mean(axis=1)
    attempts = []
    for _ in range(_ATTEMPTS):
        attempts.append(arranged(np.argsort(-urgency, kind="stable")))
        muddled = attempts[-1][0] - fixed.min(axis=1) >= _MUDDLE / 2
        if not muddled.any():
            break
        urgency += muddled
    costs, chosen = min(attempts, key=lambda attempt: attempt[0].sum())
    settled = costs < _CLASH
    starts = xy + heading[chosen] * _POINT_RADIUS
    pointers = np.stack([starts, tips[each, chosen]], axis=1)
    pointed = settled & ((reach[chosen] > 0) | unclear[each, chosen])
    words = np.where(settled, names.words, "").tolist()
    texts = Texts(names.key, spots[each, chosen], words=words, size=names.size, halo=True)
    return Lines(f"pointers to {names.key}", pointers[pointed], width=1, opacity=0.6), texts
