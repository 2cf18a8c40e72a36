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
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.text import Text

_MIME_TYPE = "image/x-narrow-png"
_WIDTH, _PANEL_HEIGHT, _TALLEST = 4.5, 3.4, 17.0  # In inches.


def _stack(figure: Figure) -> list[Axes]:
    """Put the panels in one column. An Axes that only holds others gives way to them."""
    for host in [ax for ax in figure.axes if ax.child_axes and not ax.axison]:
        host.remove()
        panel: Any  # Matplotlib's types do not allow for removing a locator.
        for panel in host.child_axes:
            panel.set_axes_locator(None)
            figure.add_axes(panel)
    panels = figure.axes
    column = GridSpec(len(panels), 1, figure)
    for row, ax in enumerate(panels):
        ax.set_subplotspec(column[row])
    stacked = min(_PANEL_HEIGHT * len(panels), _TALLEST)
    figure.set_size_inches(_WIDTH, stacked if len(panels) > 1 else figure.get_figheight())
    return panels


def _overlap(labels: Iterable[Text]) -> bool:
    boxes = [each.get_window_extent() for each in labels if each.get_visible() and each.get_text()]
    return any(one.padded(-3).overlaps(other) for one, other in combinations(boxes, 2))


def narrow_png(original: Figure) -> str | None:
    """The figure in one narrow column, in base 64; or None if it does not fit in one."""
    places = {ax.get_subplotspec() for ax in original.axes} - {None}
    # A colour bar, a twin axis or a layout made by hand would come apart.
    if len(places) != len(original.axes) or not places or not original.get_layout_engine():
        return None
    figure, png = deepcopy(original), BytesIO()
    plt.close(figure)  # Or the notebook would show the copy too.
    panels = _stack(figure)
    figure.draw_without_rendering()
    if any(_overlap(ax.get_yticklabels()) or _overlap(ax.texts) for ax in panels):
        return None
    for ax in panels:
        if _overlap(ax.get_xticklabels()):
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
