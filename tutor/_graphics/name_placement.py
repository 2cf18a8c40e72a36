"""Where names can stand beside their points without touching."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tutor._common.types import Bools, Floats
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import Lines, Names, Texts

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_REACHES = np.array([0, 9, 18, 30, 44, 62, 85])
_ALONG = np.linspace(0.2, 0.92, 7)[:, None]
_POINT_RADIUS = 6.5
_CLASH = 1000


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
    # A name that stands about as close to another point could be taken for that point's name.
    gaps = np.hypot(
        *np.moveaxis((np.abs(spots[:, :, None] - points) - half[:, None, None]).clip(0), 3, 0)
    )
    unclear = ((gaps < np.minimum(gaps[each, :, each], 2 * names.gap)[..., None] + 2) & others).any(
        axis=2
    )
    covers = ((gaps < names.gap - 1) & others).any(axis=2)
    touched = _within(along[:, :, :, None], points, np.full(2, _POINT_RADIUS - 1.5)).any(axis=2)
    through = (touched & others).any(axis=2)
    outside = ((spots - half[:, None] < low) | (spots + half[:, None] > high)).any(axis=2)
    # A letter reads best above its point, and a word to the right of it.
    usual = np.where(half[:, :1] < names.size, heading[:, 1], heading[:, 0])
    oblique = 3 * np.abs(heading[:, 0] * heading[:, 1]) - usual / 2
    doubt = np.where(reach < 10, 90, 60) * unclear + 120 * through
    fixed = reach + reach**2 / 30 + oblique + doubt + _CLASH * (covers | outside)

    chosen, settled = np.zeros(n, dtype=np.intp), np.zeros(n, dtype=bool)
    crowded_first = np.argsort(-(fixed[:, : 3 * len(_ANGLES)] >= _CLASH).sum(axis=1), kind="stable")
    for i in np.tile(crowded_first, 3):
        settled[i] = False
        taken, sizes = spots[each, chosen][settled], half[settled]
        lines = along[each, chosen][settled].reshape(-1, 2)
        cost = fixed[i] + _CLASH * _within(spots[i][:, None], taken, sizes + half[i]).any(axis=1)
        cost += 300 * _within(along[i][:, :, None], taken, sizes).any(axis=(1, 2))
        cost += 300 * _within(spots[i][:, None], lines, half[i]).any(axis=1)
        cost += 300 * _cross(xy[i], tips[i][:, None], xy[settled], tips[each, chosen][settled]).any(
            axis=1
        )
        chosen[i], settled[i] = cost.argmin(), cost.min() < _CLASH
    starts = xy + heading[chosen] * _POINT_RADIUS
    pointers = np.stack([starts, tips[each, chosen]], axis=1)
    pointed = settled & ((reach[chosen] > 0) | unclear[each, chosen])
    words = np.where(settled, names.words, "").tolist()
    texts = Texts(names.key, spots[each, chosen], words=words, size=names.size, halo=True)
    return Lines(f"pointers to {names.key}", pointers[pointed], width=1, opacity=0.6), texts
