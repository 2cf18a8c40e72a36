"""A film as JSON for the browser. Whatever repeats between frames is written once."""

import json
from base64 import b64encode
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import numpy as np

from tutor._graphics import palette
from tutor._graphics.drawing import outline
from tutor._graphics.marks import Mark
from tutor.widgets.film import Film, Frame


@cache
def _shapes() -> list[list[list[float]] | None]:
    """The corners of each symbol, with y downwards. A circle has none."""
    corners = (np.asarray(outline(shape).vertices)[:-1] for shape in range(1, len(palette.SHAPES)))
    return [None, *((each * [1, -1]).round(3).tolist() for each in corners)]


def encode(film: Film, steps: Iterable[int] | None = None) -> str:
    """The frames of these steps, or of all. The browser's y runs downwards, so it is negated."""
    pool: dict[Hashable, int] = {}

    def pooled(value: Hashable) -> int:
        """The place by which the JSON refers to a value."""
        return pool.setdefault(value, len(pool))

    @cache
    def of_mark(mark: Mark) -> int:
        fields: dict[str, Any] = vars(mark) | {"kind": type(mark).__name__}
        # Eighths of a unit are finer than any screen shows, and compress far better.
        xy = np.rint(mark.xy * (8, -8)) / 8
        fields["xy"] = pooled(b64encode(xy.astype("<f4").tobytes()).decode())
        fields["color"] = pooled(b64encode(mark.colors.astype("<i4").tobytes()).decode())
        fields |= {
            name: pooled(tuple(fields[name])) for name in ("words", "tips") if name in fields
        }
        return pooled(tuple(fields.items()))

    def of_frame(frame: Frame) -> dict[str, object]:
        pictures = [p._asdict() | {"marks": list(map(of_mark, p.marks))} for p in frame.pictures]
        boards = [(b.key, b.box, "".join(block.html() for block in b.blocks)) for b in frame.boards]
        return frame._asdict() | {"pictures": pictures, "boards": boards}

    frames = [of_frame(film.frame(step)) for step in (film.steps if steps is None else steps)]
    roles = palette.FIXED_ROLES | {palette.INK: "var(--ink)", palette.PAPER: "var(--paper)"}
    content = {
        "title": film.title,
        "height": film.height,
        "first": film.steps[0],
        "controls": [control._asdict() for control in film.controls()],
        "palette": {"colors": palette.COLORS, "roles": roles, "shapes": _shapes()},
        "frames": frames,
        "pool": list(pool),
    }
    return json.dumps(content, separators=(",", ":"))
