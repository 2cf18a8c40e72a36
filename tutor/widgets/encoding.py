"""A film as JSON for the browser. Whatever repeats between frames is written once."""

import json
from base64 import b64encode
from collections.abc import Hashable
from functools import cache
from typing import Any

import numpy as np

from tutor._graphics import palette
from tutor._graphics.drawing import outline
from tutor._graphics.marks import Lines, Mark
from tutor.widgets.board import Board
from tutor.widgets.film import LEFT, RIGHT, Film, Frame
from tutor.widgets.panel import Panel
from tutor.widgets.tasks.task import Task


@cache
def _shapes() -> list[list[list[float]] | None]:
    """The corners of each symbol, with y downwards. A circle has none."""
    corners = (np.asarray(outline(shape).vertices)[:-1] for shape in range(1, len(palette.SHAPES)))
    return [None, *((each * [1, -1]).round(3).tolist() for each in corners)]


def encode(film: Film, your_move: bool = False, only: int | None = None) -> str:
    """All the frames, or `only` that of one step. The browser's y runs downwards, so it is negated.

    With `your_move`, the film opens with its first task.
    """
    asks, panel = your_move or (film.playable and only is None), Panel(LEFT)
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

    def of_task(task: Task) -> dict[str, object]:
        scene, board = task.scene, Board("task", RIGHT, task.blocks)
        area, _ = panel.axes(scene.x, scene.y, scene.aspect)
        options = [
            {"label": label, "picks": picks, "cell": cell}
            | {"sketch": of_mark(Lines("sketch", area.to_page(sketch), dashed=True))}
            for label, _, _, picks, sketch, cell in task.options
        ]
        # A place in the browser times `scale`, plus `origin`, is that place in the data.
        scale = area.span / area.size
        axes = {
            "scale": (scale * (1, -1)).tolist(),
            "origin": (area.low - area.corner * scale).tolist(),
        }
        return {
            "frame": of_frame(Frame(task.prompt, [panel.show(scene)], [board])),
            "choice": task.choice.json(),
            "options": options,
            "spots": [
                (pick, *place)
                for pick, xy in task.spots.items()
                for place in (area.to_page(xy) * (1, -1)).round(1).tolist()
            ],
            "blanks": [blank._asdict() | {"field": blank.field.json()} for blank in task.blanks],
            "axes": axes if task.are_coordinates else None,
        }

    def of_step(step: int) -> dict[str, object]:
        tasks = film.tasks(step) if asks else []
        return of_frame(film.frame(step)) | {"tasks": list(map(of_task, tasks))}

    frames = [of_step(step) if only in (None, step) else None for step in film.steps]
    roles = palette.FIXED_ROLES | {palette.INK: "var(--ink)", palette.PAPER: "var(--paper)"}
    content = {
        "title": film.title,
        "height": film.height,
        "first": film.steps[0],
        "yourMove": your_move,
        "playable": your_move or film.playable,
        "controls": [control._asdict() for control in film.controls()],
        "palette": {"colors": palette.COLORS, "roles": roles, "shapes": _shapes()},
        "frames": frames,
        "pool": list(pool),
    }
    return json.dumps(content, separators=(",", ":"))
