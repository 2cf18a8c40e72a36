"""A film as JSON for the browser. Whatever repeats between frames is written once."""

import json
from base64 import b64encode
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import numpy as np

from tutor._graphics import palette
from tutor._graphics.drawing import outline
from tutor.widgets.film import WIDTH, Film
from tutor.widgets.panel import Placed


@cache
def _shapes() -> list[list[list[float]] | None]:
    """The corners of each symbol, with y downwards. A circle has none."""
    corners = (np.asarray(outline(shape).vertices)[:-1] for shape in range(1, len(palette.SHAPES)))
    return [None, *((each * [1, -1]).round(3).tolist() for each in corners)]


class _Pool:
    """Values in order of first use; the JSON refers to them by their places."""

    def __init__(self) -> None:
        self.places: dict[Hashable, int] = {}

    def add(self, value: Hashable) -> int:
        return self.places.setdefault(value, len(self.places))


def encode(film: Film, steps: Iterable[int] | None = None) -> str:
    """The frames of these steps, or of all. The browser's y runs downwards."""
    values, marks = _Pool(), _Pool()

    @cache
    def encoded(placed: Placed) -> int:
        mark, clip = placed.mark, placed.clip
        fields: dict[str, Any] = vars(mark) | {"kind": type(mark).__name__}
        # Eighths of a unit are finer than any screen shows, and compress far better.
        xy = np.rint(mark.xy * (8, -8) + (0, 8 * film.height)) / 8
        fields["xy"] = values.add(b64encode(xy.astype("<f4").tobytes()).decode())
        fields["color"] = values.add(b64encode(mark.colors.astype("<i4").tobytes()).decode())
        for name in ("words", "tips"):
            if name in fields:
                fields[name] = values.add(tuple(fields[name]))
        if clip:
            fields["clip"] = (clip.left, film.height - clip.top, *clip.size)
        return marks.add(tuple(fields.items()))

    frames = [
        frame._asdict() | {"marks": list(map(encoded, frame.marks))}
        for frame in map(film.frame, film.steps if steps is None else steps)
    ]
    roles = palette.FIXED_ROLES | {palette.INK: "var(--ink)", palette.PAPER: "var(--paper)"}
    content = {
        "title": film.title,
        "size": [WIDTH, film.height],
        "first": film.steps[0],
        "controls": [control._asdict() for control in film.controls],
        "palette": {"colors": palette.COLORS, "roles": roles, "shapes": _shapes()},
        "frames": frames,
        "marks": [dict(fields) for fields in marks.places],  # type: ignore[call-overload]
        "values": list(values.places),
    }
    return json.dumps(content, separators=(",", ":"))
