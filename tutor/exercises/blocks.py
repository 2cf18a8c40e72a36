"""What exercises add to the blackboard: prose with code in it, pictures, folds and panels."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tutor._common.printout import Arithmetic, Block, Grid, Printable, Sentence, as_html

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Content = str | pd.DataFrame | Block | Printable
Text = str | Arithmetic | Sequence[Content]

BLUE, GREEN, ORANGE, GREY = "0,114,178", "0,158,115", "213,94,0", "128,128,128"


class Prose(Sentence):
    """A sentence of the course's own, in which backticks mark code."""

    def html(self) -> str:
        return re.sub("`([^`]+)`", r"<code>\1</code>", super().html())


class Code(Arithmetic):
    """Lines of Python."""

    def html(self) -> str:
        source = as_html("\n".join(self.lines))
        style = "margin:.5em 1em;line-height:1.5;white-space:pre-wrap;word-break:normal"
        return f'<pre style="{style}">{source}</pre>'


@dataclass(frozen=True)
class Picture(Sentence):
    """A plot that is drawn only when it is shown as HTML. `words` describe it."""

    paint: "Callable[[Axes], object]" = field(kw_only=True)

    def text(self) -> str:
        return f"[{self.words}]"

    @cached_property
    def png(self) -> str:
        """In base 64. It is small enough in inches for its type to be read on a phone."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
        from PIL import Image

        from tutor._graphics.fitting import fitted

        figure, file = fitted(Figure((4.6, 3.4), dpi=160)), BytesIO()
        canvas: Any = FigureCanvasAgg(figure)
        self.paint(figure.add_subplot())
        canvas.draw()  # A quiz draws hundreds, and savefig would draw each twice.
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        pixels.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png")
        return b64encode(file.getvalue()).decode()

    def html(self) -> str:
        source = f"data:image/png;base64,{self.png}"
        return f'<img alt="{escape(self.words)}" width="500" style="max-width:100%" src="{source}">'


@dataclass(frozen=True)
class Fold(Sentence):
    """Blocks that stay hidden until the reader clicks on `words`. Plain text leaves them out."""

    inside: Sequence[Block] = ()

    def text(self) -> str:
        return ""

    def html(self) -> str:
        colour = f"color-mix(in srgb,rgb({BLUE}) 70%,currentColor)"
        style = f"cursor:pointer;display:list-item;font-weight:600;color:{colour}"
        return (
            f'<details style="margin:.45em 0"><summary style="{style}">{as_html(self.words)}'
            f"</summary>{html_of(self.inside)}</details>"
        )


def blocks_of(contents: Text) -> list[Block]:
    """Turn text, tables and printable results into blocks. A lone sentence needs no list."""
    blocks: list[Block] = []
    for content in [contents] if isinstance(contents, str | Arithmetic) else contents:
        if isinstance(content, Printable):
            blocks += content.blocks()
        elif isinstance(content, pd.DataFrame):
            blocks.append(Grid.of(content))
        else:
            blocks.append(Prose(content) if isinstance(content, str) else content)
    return blocks


def html_of(blocks: Iterable[Block]) -> str:
    return "".join(block.html() for block in blocks)


@dataclass(frozen=True, repr=False)
class Panel(Printable):
    """A titled box in a cell's output. `attached` is saved with it, but not shown."""

    title: str
    contents: Sequence[Content]
    colour: str = BLUE
    attached: dict[str, object] = field(default_factory=dict)

    def plus(self, *more: Content) -> "Panel":
        return replace(self, contents=[*self.contents, *more])

    def blocks(self) -> list[Block]:
        title = [Sentence(self.title, strong=True)] if self.title else []
        return [*title, *blocks_of(self.contents)]

    def __repr__(self) -> str:
        return "\n".join(filter(None, (block.text() for block in self.blocks())))

    def _repr_html_(self) -> str:
        style = (
            f"border-left:4px solid rgb({self.colour});background-color:rgba({self.colour},.07);"
            "padding:.3em 1em;margin:.3em 0;max-width:56em;line-height:1.5"
        )
        return f'<div class="tutor-exercise" style="{style}">{html_of(self.blocks())}</div>'

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return self.attached

    def show(self) -> None:
        """Display it in a notebook, or print it anywhere else."""
        from IPython.display import display

        display(self)
