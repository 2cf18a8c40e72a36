"""An IPython extension that draws each figure once more, for a phone.

Shrunk to a phone's width, a figure's type would be six pixels high.
"""

from base64 import b64encode
from collections.abc import Iterable
from copy import deepcopy
from io import BytesIO
from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.formatters import BaseFormatter
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.text import Text

from tutor._graphics.fitting import fitted

_MIME_TYPE = "image/x-narrow-png"
_WIDTH, _TALLEST = 4.5, 17.0  # In inches.


def _stack(figure: Figure) -> None:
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


def _labelled(figure: Figure) -> list[bool]:
    return [len(ticks) > 0 for ax in figure.axes for ticks in (ax.get_xticks(), ax.get_yticks())]


def _overlap(labels: Iterable[Text]) -> bool:
    boxes = [each.get_window_extent() for each in labels if each.get_visible() and each.get_text()]
    return any(one.padded(-3).overlaps(other) for one, other in combinations(boxes, 2))


def narrow_png(original: Figure) -> str | None:
    """The figure in one narrow column, in base 64; or None if it does not fit in one."""
    places = {ax.get_subplotspec() for ax in original.axes} - {None}
    # A colour bar, a twin axis or Axes placed by hand would come apart.
    if len(places) != len(original.axes) or not places:
        return None
    figure, png = deepcopy(original), BytesIO()
    plt.close(figure)  # Or the notebook would show the copy too.
    _stack(fitted(figure))
    figure.draw_without_rendering()
    if _labelled(figure) != _labelled(original):
        return None
    for ax in figure.axes:
        if _overlap(ax.get_yticklabels()) or _overlap(ax.texts):
            return None
        if _overlap(each for each in ax.get_xticklabels() if not each.get_rotation()):
            for label in ax.get_xticklabels():
                label.set(rotation=90, ha="right", va="center", rotation_mode="anchor")
    figure.savefig(png, format="png", dpi=150, bbox_inches="tight")
    return b64encode(png.getvalue()).decode()


class _NarrowFormatter(BaseFormatter):
    """Not `for_type(Figure)`, which matplotlib's inline backend undoes when it starts."""

    def __call__(self, shown: object) -> str | None:
        return narrow_png(shown) if isinstance(shown, Figure) else None


def load_ipython_extension(shell: Any) -> None:
    shell.display_formatter.formatters[_MIME_TYPE] = _NarrowFormatter()
