"""Frames drawn by matplotlib: one as a PNG or PDF, or all as a GIF."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from PIL import Image

from tutor._common.progress import progress
from tutor._graphics.drawing import UNITS_PER_INCH, artists, rgba
from tutor._graphics.lettering import wrapped
from tutor._graphics.palette import PAPER
from tutor._graphics.scene import Texts, places
from tutor.widgets.film import WIDTH, Film, Frame
from tutor.widgets.panel import Placed

_CAPTION, _MARGIN, _CAPTION_SIZE = 44, 8, 16
_GLIDE = (0.15, 0.4, 0.68, 0.9)
_GLIDE_MS, _HOLD_MS = 70, 1500


def figure_of(frame: Frame, height: float, scale: float = 1) -> Figure:
    """A frame under its sentence, at `scale` pixels to a page unit."""
    size = np.add([WIDTH, height + _CAPTION], 2 * _MARGIN) / UNITS_PER_INCH
    figure = Figure(tuple(size), UNITS_PER_INCH * scale, facecolor=rgba(PAPER))
    figure.set_layout_engine("none")
    to_inches = Affine2D().translate(_MARGIN, _MARGIN).scale(1 / UNITS_PER_INCH)
    page = to_inches + figure.dpi_scale_trans
    lines = wrapped(frame.sentence, _CAPTION_SIZE, WIDTH)[:2]
    at = places(2, height + _CAPTION / 2 + 20 * ((len(lines) - 1) / 2 - np.arange(len(lines))))
    caption = Placed(Texts("sentence", at, words=lines, size=_CAPTION_SIZE, align="left"))
    for order, placed in enumerate([*frame.marks, caption]):
        mark = placed.mark
        if isinstance(mark, Texts):
            mark = replace(mark, xy=mark.xy + mark.shift)
        for artist in artists(mark, page):
            artist.set_zorder(order)
            if placed.clip:
                artist.set_clip_box(TransformedBbox(Bbox.from_extents(*placed.clip), page))
            figure.add_artist(artist)
    return figure


def _image(frame: Frame, height: float) -> Image.Image:
    canvas = FigureCanvasAgg(figure_of(frame, height))
    canvas.draw()  # type: ignore[no-untyped-call]
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]


def png(frame: Frame, height: float) -> bytes:
    """A small picture that is quick to make, for a notebook to keep."""
    buffer = BytesIO()
    _image(frame, height).quantize(method=Image.Quantize.FASTOCTREE).save(buffer, "png")
    return buffer.getvalue()


def _glide(before: Frame, after: Frame) -> Iterator[Frame]:
    """The frames between two, in which marks with the same key move from one place to the other."""
    old = {placed.mark.key: placed.mark.xy for placed in before.marks}
    ways = {
        placed: start - placed.mark.xy
        for placed in after.marks
        if (start := old.get(placed.mark.key)) is not None and start.shape == placed.mark.xy.shape
    }
    for done in _GLIDE if any(way.any() for way in ways.values()) else ():
        moved = [
            replace(p, mark=replace(p.mark, xy=p.mark.xy + (1 - done) * ways.get(p, 0)))
            for p in after.marks
        ]
        yield after._replace(marks=moved)


def save_gif(film: Film, path: Path) -> None:
    """All the frames as an animation that loops."""
    images, times, before = [], [], None
    for frame in map(film.frame, progress(film.steps, "Drawing")):
        between: list[Frame] = list(_glide(before, frame)) if before else []
        images += [_image(each, film.height) for each in (*between, frame)]
        times += [_GLIDE_MS] * len(between) + [_HOLD_MS]
        before = frame
    times[-1] *= 2
    # With one palette for all, the file holds only the pixels that change.
    sample = np.vstack([np.asarray(image)[::2, ::2] for image in images[:: -(-len(images) // 8)]])
    shared = Image.fromarray(sample).quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=shared, dither=Image.Dither.NONE) for image in images)
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0)
