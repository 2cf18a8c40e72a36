"""Frames drawn by matplotlib: one as a PNG or PDF, or all as a GIF."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from tutor._common.progress import progress
from tutor._graphics.drawing import UNITS_PER_INCH, artists, rgba
from tutor._graphics.lettering import cut_to, wrapped
from tutor._graphics.marks import Mark, Texts, places
from tutor._graphics.palette import PAPER
from tutor.widgets.film import WIDTH, Film, Frame

_CAPTION, _MARGIN, _CAPTION_SIZE = 38, 8, 13.5
# Pixels to a page unit.
_SCALE = 1.25
_GLIDE = (0.15, 0.4, 0.68, 0.9)
_GLIDE_MS, _HOLD_MS = 70, 1500


def _marks(frame: Frame, height: float) -> dict[object, Mark]:
    """All that a frame shows, its sentence included, under keys that last from frame to frame."""
    marks: dict[object, Mark] = {(p.box, m.key): m for p in frame.pictures for m in p.marks}
    marks |= {(b.key, i): mark for b in frame.boards for i, mark in enumerate(b.marks())}
    lines = wrapped(frame.sentence, WIDTH, _CAPTION_SIZE)
    if len(lines) > 2:
        lines = [lines[0], *cut_to(" ".join(lines[1:]), 0.96 * WIDTH, _CAPTION_SIZE)]
    at = places(2, height + _CAPTION / 2 + 17 * ((len(lines) - 1) / 2 - np.arange(len(lines))))
    return marks | {frame.sentence: Texts("", at, words=lines, size=_CAPTION_SIZE, align="left")}


def _page(height: float, scale: float) -> tuple[Figure, Transform]:
    """An empty figure at `scale` pixels to a page unit, and the way from page units to pixels."""
    size = np.add([WIDTH, height + _CAPTION], 2 * _MARGIN) / UNITS_PER_INCH
    figure = Figure(tuple(size), UNITS_PER_INCH * scale, facecolor=rgba(PAPER))
    figure.set_layout_engine("none")
    to_inches = Affine2D().translate(_MARGIN, _MARGIN).scale(1 / UNITS_PER_INCH)
    return figure, to_inches + figure.dpi_scale_trans


def save_frame(film: Film, step: int, path: Path) -> None:
    """One frame, in the format that the file's ending names."""
    figure, page = _page(film.height, 2 * _SCALE)
    for order, mark in enumerate(_marks(film.frame(step), film.height).values()):
        for artist in artists(mark, page, figure):
            figure.add_artist(artist).set_zorder(order)
    figure.savefig(path)


class _Painter:
    """Paints pages as pixels. Setting type is the slow part, so each line is set only once."""

    def __init__(self, height: float) -> None:
        self.figure, self.page = _page(height, _SCALE)
        self._artists = cache(partial(artists, transform=self.page, figure=self.figure))
        self._stamps: dict[object, Any] = {}

    def _renderer(self, width: float, height: float) -> Any:
        return RendererAgg(round(width), round(height), self.figure.dpi)  # type: ignore[no-untyped-call]

    def _stamp(self, line: Texts) -> tuple[Any, Any]:
        """The pixels of one line of text, and their corner as seen from its place."""
        across = int(_SCALE * line.size * (len(line.words[0]) + 6))
        reach = np.array([across, across if line.angle else int(4 * _SCALE * line.size)])
        renderer = self._renderer(*2 * reach)
        (text,) = self._artists(replace(line, xy=self.page.inverted().transform([reach])))
        text.draw(renderer)
        image = Image.fromarray(np.asarray(renderer.buffer_rgba()))
        left, _, _, bottom = box = image.getchannel("A").getbbox() or (0, 0, 1, 1)
        return np.array(image.crop(box))[::-1], (left - reach[0], reach[1] - bottom)

    def _write(self, mark: Texts, renderer: Any) -> None:
        style = mark.size, mark.shift, mark.align, mark.angle, mark.bold, mark.halo
        pen = renderer.new_gc()
        for at, words, color in zip(
            self.page.transform(mark.xy), mark.words, mark.colors.tolist(), strict=True
        ):
            if (key := (words, color, mark.opacity, mark.fixed_width, style)) not in self._stamps:
                self._stamps[key] = self._stamp(replace(mark, words=[words], color=color))
            pixels, corner = self._stamps[key]
            renderer.draw_image(pen, *np.rint(at + corner), pixels)

    def paint(self, marks: Iterable[Mark]) -> Image.Image:
        renderer = self._renderer(*self.figure.bbox.size)
        self.figure.patch.draw(renderer)
        for mark in marks:
            if isinstance(mark, Texts):
                self._write(mark, renderer)
            else:
                for artist in self._artists(mark):
                    artist.draw(renderer)
        return Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")


def png(frame: Frame, height: float) -> bytes:
    """A small picture that is quick to make, for a notebook to keep."""
    buffer, image = BytesIO(), _Painter(height).paint(_marks(frame, height).values())
    image.quantize(method=Image.Quantize.FASTOCTREE).save(buffer, "png")
    return buffer.getvalue()


def _glide(before: dict[object, Mark], after: dict[object, Mark]) -> Iterator[list[Mark]]:
    """The pages between two, in which marks with the same key move from one place to the other."""
    ways = {
        key: before[key].xy - mark.xy
        for key, mark in after.items()
        if key in before and before[key].xy.shape == mark.xy.shape
    }
    moving = {key: way for key, way in ways.items() if way.any()}
    for done in _GLIDE if moving else ():
        yield [
            replace(mark, xy=mark.xy + (1 - done) * moving[key]) if key in moving else mark
            for key, mark in after.items()
        ]


def save_gif(film: Film, path: Path) -> None:
    """All the frames as an animation that loops."""
    images, times, painter = [], [], _Painter(film.height)
    before: dict[object, Mark] = {}
    for step in progress(film.steps, "Drawing"):
        after = _marks(film.frame(step), film.height)
        between = list(_glide(before, after))
        images += [painter.paint(each) for each in (*between, after.values())]
        times += [_GLIDE_MS] * len(between) + [_HOLD_MS]
        before = after
    times[-1] *= 2
    # With one palette for all, the file holds only the pixels that change.
    sample = np.vstack([np.asarray(image)[::2, ::2] for image in images[:: -(-len(images) // 8)]])
    shared = Image.fromarray(sample).quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=shared, dither=Image.Dither.NONE) for image in images)
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0)
