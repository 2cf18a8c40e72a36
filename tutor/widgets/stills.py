"""Frames drawn by matplotlib: one as a PNG or PDF, or all as a GIF."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from textwrap import wrap

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D
from PIL import Image

from tutor._common.progress import progress
from tutor._graphics.drawing import UNITS_PER_INCH, artists, rgba
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import Mark, Texts, places
from tutor._graphics.palette import PAPER
from tutor.widgets.film import WIDTH, Film, Frame

_CAPTION, _MARGIN, _CAPTION_SIZE = 38, 8, 13.5
_GLIDE = (0.15, 0.4, 0.68, 0.9)
_GLIDE_MS, _HOLD_MS = 70, 1500


def _marks(frame: Frame, height: float) -> dict[object, Mark]:
    """All that a frame shows, its sentence included, under keys that last from frame to frame."""
    marks: dict[object, Mark] = {(p.box, m.key): m for p in frame.pictures for m in p.marks}
    marks |= {(b.key, i): mark for b in frame.boards for i, mark in enumerate(b.marks())}
    letter = width_of(frame.sentence, _CAPTION_SIZE) / len(frame.sentence)
    lines = wrap(frame.sentence, int(0.96 * WIDTH / letter), max_lines=2, placeholder=" …")
    at = places(2, height + _CAPTION / 2 + 17 * ((len(lines) - 1) / 2 - np.arange(len(lines))))
    return marks | {frame.sentence: Texts("", at, words=lines, size=_CAPTION_SIZE, align="left")}


def _figure(marks: Iterable[Mark], height: float, scale: float = 1.25) -> Figure:
    """A page at `scale` pixels to a page unit."""
    size = np.add([WIDTH, height + _CAPTION], 2 * _MARGIN) / UNITS_PER_INCH
    figure = Figure(tuple(size), UNITS_PER_INCH * scale, facecolor=rgba(PAPER))
    figure.set_layout_engine("none")
    to_inches = Affine2D().translate(_MARGIN, _MARGIN).scale(1 / UNITS_PER_INCH)
    page = to_inches + figure.dpi_scale_trans
    for order, mark in enumerate(marks):
        for artist in artists(mark, page, figure):
            figure.add_artist(artist).set_zorder(order)
    return figure


def save_frame(film: Film, step: int, path: Path) -> None:
    """One frame, in the format that the file's ending names."""
    _figure(_marks(film.frame(step), film.height).values(), film.height, scale=2.5).savefig(path)


def _image(marks: Iterable[Mark], height: float) -> Image.Image:
    canvas = FigureCanvasAgg(_figure(marks, height))
    canvas.draw()  # type: ignore[no-untyped-call]
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]


def png(frame: Frame, height: float) -> bytes:
    """A small picture that is quick to make, for a notebook to keep."""
    buffer, image = BytesIO(), _image(_marks(frame, height).values(), height)
    image.quantize(method=Image.Quantize.FASTOCTREE).save(buffer, "png")
    return buffer.getvalue()


def _glide(before: dict[object, Mark], after: dict[object, Mark]) -> Iterator[list[Mark]]:
    """The pages between two, in which marks with the same key move from one place to the other."""
    ways = {
        key: before[key].xy - mark.xy
        for key, mark in after.items()
        if key in before and before[key].xy.shape == mark.xy.shape
    }
    for done in _GLIDE if any(way.any() for way in ways.values()) else ():
        yield [replace(m, xy=m.xy + (1 - done) * ways.get(key, 0)) for key, m in after.items()]


def save_gif(film: Film, path: Path) -> None:
    """All the frames as an animation that loops."""
    images, times = [], []
    before: dict[object, Mark] = {}
    for step in progress(film.steps, "Drawing"):
        after = _marks(film.frame(step), film.height)
        between = list(_glide(before, after))
        images += [_image(each, film.height) for each in (*between, after.values())]
        times += [_GLIDE_MS] * len(between) + [_HOLD_MS]
        before = after
    times[-1] *= 2
    # With one palette for all, the file holds only the pixels that change.
    sample = np.vstack([np.asarray(image)[::2, ::2] for image in images[:: -(-len(images) // 8)]])
    shared = Image.fromarray(sample).quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=shared, dither=Image.Dither.NONE) for image in images)
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0)
