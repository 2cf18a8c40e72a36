"""The variables as arrows over the units: a biplot."""

from dataclasses import replace

import numpy as np

from tutor._graphics.lettering import shortened
from tutor._graphics.marks import Lines
from tutor._graphics.projection import Plane
from tutor._graphics.scene import Scene
from tutor._graphics.scenes.units import also_named

_MOST_ARROWS = 10


def with_arrows(scene: Scene, plane: Plane) -> Scene:
    """Add each variable's own direction, as it falls on the plane. All are stretched alike."""
    lengths = np.hypot(*plane.basis.T)
    longest = np.argsort(-lengths, kind="stable")[: min(_MOST_ARROWS, np.count_nonzero(lengths))]
    steps, middle = plane.basis[longest], plane.xy.mean(axis=0)
    low, high = np.array([[scene.x.low, scene.y.low], [scene.x.high, scene.y.high]])
    room = np.where(steps > 0, high - middle, low - middle)
    tips = middle + 0.8 * steps / (steps / room).max()

    # The heads are shaped on the page, where the two axes may have different scales.
    page = np.full(2, (high - low).max()) if scene.aspect else high - low
    heading = (steps / page) @ [1, 1j]
    barbs = 0.022 * (heading / np.abs(heading))[:, None] * np.exp([2.75j, -2.75j])
    left, right = (tips + page * np.column_stack([barb.real, barb.imag]) for barb in barbs.T)
    starts = np.broadcast_to(middle, tips.shape)
    arrows = Lines("arrows", np.stack([starts, tips, left, tips, right], axis=1), width=1.6)

    variables = [shortened(str(name)) for name in plane.table.columns[longest]]
    shafts = np.linspace(starts, tips, 12)[:-2].reshape(-1, 2)
    if np.count_nonzero(lengths) > _MOST_ARROWS:
        scene = replace(scene, title=f"The {_MOST_ARROWS} longest arrows of {len(lengths)}")
    return also_named(replace(scene, marks=[*scene.marks, arrows]), tips, variables, shafts)
