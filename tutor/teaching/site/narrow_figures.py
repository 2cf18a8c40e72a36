"""An IPython extension that draws each figure again, for a phone and for a slide.

Merely scaled, a figure's type would be six pixels high on the one, and twelve on the other.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable
from copy import deepcopy
from io import BytesIO
from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.formatters import BaseFormatter
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.text import Text

from tutor._graphics.fitting import fitted

# In inches. On a slide, a figure stands beside the text or, if it is wide, under it.
_WIDTH, _TALLEST, _BESIDE, _UNDER = 4.5, 17.0, (6.8, 4.9), (9.6, 3.3)


def for_phone(figure: Figure) -> None:
    """Put the panels in one column. Axes that hold panels keep their area, to rearrange them."""
    (width, height), panels = figure.get_size_inches(), figure.axes
    column = GridSpec(len(panels), 1, figure)
    if len(panels[0].child_axes) > 1:
        height *= width / _WIDTH
    elif grid := panels[0].get_gridspec():
        height *= len(panels) / grid.nrows
    for row, ax in enumerate(panels):
        ax.set_subplotspec(column[row])
    figure.set_size_inches(_WIDTH, min(height, _TALLEST))


def _is_wide(figure: Figure) -> bool:
    return figure.get_figwidth() >= 2 * figure.get_figheight()


def for_slide(figure: Figure) -> None:
    room = _UNDER if _is_wide(figure) else _BESIDE
    figure.set_size_inches(*np.minimum(figure.get_size_inches(), room))


def _labelled(figure: Figure) -> list[bool]:
    ticked = [len(ticks) > 0 for ax in figure.axes for ticks in (ax.get_xticks(), ax.get_yticks())]
    return ticked + [text.get_visible() for ax in figure.axes for text in ax.texts]


def _overlap(labels: Iterable[Text]) -> bool:
    boxes = [each.get_window_extent() for each in labels if each.get_visible() and each.get_text()]
    return any(one.padded(-3).overlaps(other) for one, other in combinations(boxes, 2))


def narrow_png(original: Figure, resize: Callable[[Figure], None]) -> str | None:
    """The figure at another size, in base 64; or None if its words do not fit there."""
    places = {ax.get_subplotspec() for ax in original.axes} - {None}
    # A colour bar, a twin axis or Axes placed by hand would come apart.
    if len(places) != len(original.axes) or not places:
        return None
    figure, png = deepcopy(original), BytesIO()
    plt.close(figure)  # Or the notebook would show the copy too.
    resize(fitted(figure))
    figure.draw_without_rendering()
    if _labelled(figure) != _labelled(original):
        return None
    for ax in figure.axes:
        level = [label for label in ax.get_xticklabels() if not label.get_rotation()]
        if _overlap(level) or _overlap(ax.get_yticklabels()) or _overlap(ax.texts):
            return None
    figure.savefig(png, format="png", dpi=150, bbox_inches="tight")
    return b64encode(png.getvalue()).decode()


class _NarrowFormatter(BaseFormatter):
    """Not `for_type(Figure)`, which matplotlib's inline backend undoes when it starts."""

    def __call__(self, shown: object) -> dict[str, object] | None:
        if not isinstance(shown, Figure):
            return None
        phone, slide = narrow_png(shown, for_phone), narrow_png(shown, for_slide)
        return {"phone": phone, "slide": slide, "compact": not _is_wide(shown)}


def load_ipython_extension(shell: Any) -> None:
    shell.display_formatter.formatters["application/x-narrow+json"] = _NarrowFormatter()
