"""The workbench for a table of one's own: the controls around an analysis and its overview."""

from typing import Any

import ipywidgets as ui
import pandas as pd

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.printout import as_html
from tutor._common.types import TableLike
from tutor._graphics.lettering import shortened
from tutor.io.reading import read_table
from tutor.metrics.normalization import NORMALIZATIONS
from tutor.widgets.explorer.analysis import Analysis, usual_variables
from tutor.widgets.explorer.overview import Overview
from tutor.widgets.player import Player
from tutor.widgets.viewpoint import as_playable

MOST_VARIABLES = 200
_MENUS = {
    "scale": "Their scale",
    "missing": "Missing values",
    "normalization": "2. Normalisation",
    "distance": "3. Distance",
    "method": "4. Method",
}
_WRAPPING = {"flex_flow": "row wrap", "align_items": "center"}


def _titled(title: str, control: ui.Widget, width: str = "10.4em") -> ui.VBox:
    control.layout.width = width
    return ui.VBox([ui.HTML(f"<b>{title}</b>"), control])


def _spelled(step: str, option: str) -> str:
    return f"{option}: {NORMALIZATIONS[option].name}" if step == "normalization" else option


class Explorer(ui.VBox):  # type: ignore[misc]
    """The five steps of a cluster analysis as controls. Made by `explore`.

    Attributes
    ----------
    variables
        A switch for each column.
    menus
        The menus "scale", "missing", "normalization", "distance" and "method".
    k
        The slider for the number of clusters.

    Examples
    --------
    >>> from tutor import datasets
    >>> explorer = explore(datasets.abcd())
    >>> explorer.menus["method"].value, explorer.k.value = "pam", 2
    >>> explorer.labels.tolist()
    [1, 1, 2, 2]
    """

    def __init__(self, table: TableLike | None = None) -> None:
        self._overview, self._adjusting = Overview(), False
        self._wished: dict[str, Any] = {}
        self.variables: dict[Any, ui.ToggleButton] = {}
        self.menus = {step: ui.Dropdown(tooltip=title) for step, title in _MENUS.items()}
        self.k = ui.IntSlider(3, min=2, continuous_update=False, tooltip="Number of clusters")
        self.upload = ui.FileUpload(description="Upload a table", layout={"width": "13em"})
        self.picture = Player(self._overview)
        self._switches = ui.Box(layout=_WRAPPING | {"max_height": "11em"})
        self._notes, self._listing = ui.HTML(), ui.HTML()
        self._boxes = {step: _titled(title, self.menus[step]) for step, title in _MENUS.items()}
        steps = ui.Box(
            [*self._boxes.values(), _titled("5. Clusters, k", self.k, "12.5em")], layout=_WRAPPING
        )
        self._controls = ui.VBox(
            [_titled("1. Variables", self._switches, "100%"), steps], layout={"display": "none"}
        )
        hint = ui.Label("A CSV, text or Excel file of up to 10 MB, with one row for each unit.")
        uploading = [ui.HBox([self.upload, hint])] if table is None else []
        super().__init__([*uploading, self._controls, self._notes, self.picture, self._listing])

        self.upload.observe(self._uploaded, "value")
        self.k.observe(self._k_moved, "value")
        for menu in self.menus.values():
            menu.observe(self._menu_chosen, "value")
        if table is not None:
            self._open(table, [], [])

    @property
    def labels(self) -> pd.Series:
        """Each unit's cluster in the current view."""
        return self._analysis().partitions[self.k.value].copy()

    @property
    def code(self) -> str:
        """The script that gives these labels. Unless it reads a file, it starts from `table`."""
        script = self._analysis().script(self.k.value)
        return "\n".join(["import tutor", "", *self._opening, *script])

    def _analysis(self) -> Analysis:
        if self._overview.analysis is None:
            raise InputError(f"There are no clusters yet. {self.picture.sentence}")
        return self._overview.analysis

    def _uploaded(self, _change: object) -> None:
        for file in self.upload.value:
            try:
                table = read_table(file["content"], quiet=True)
                self._open(
                    table, [f"table = tutor.read_table({file['name']!r})"], [table.attrs["reading"]]
                )
            except InputError as error:
                self._controls.layout.display = "none"
                self._refuse(
                    f"{file['name']}: {error} "
                    "To give arguments, run widgets.explore(tutor.read_table(...))."
                )

    def _open(self, table: TableLike, opening: list[str], remarks: list[str]) -> None:
        """Begin with a table, the lines of code that made it, and what is to be said about it."""
        if isinstance(table, pd.DataFrame) and not table.index.is_unique:
            table = table.reset_index(drop=True)
            opening.append("table = table.reset_index(drop=True)")
            remarks.append("Some unit names repeat, so the units are numbered from 0 instead.")
        frame = as_playable(table)
        checks.refuse_distance_matrix(frame)
        if frame.shape[1] > MOST_VARIABLES:
            raise InputError(
                f"explore offers at most {MOST_VARIABLES} variables, and this table has "
                f"{frame.shape[1]:,}. Keep the columns that matter: table[['a', 'b']]."
            )
        if not isinstance(table, pd.DataFrame):
            opening += ["import pandas as pd", "table = pd.DataFrame(table)"]
        self._table, self._opening, self._remarks = frame.copy(), opening, remarks
        self._wished, usual = {}, usual_variables(frame)
        self.variables = {
            name: self._switch(name, name in usual) for name in frame.columns.tolist()
        }
        self._switches.children = list(self.variables.values())
        self._controls.layout.display = None
        self._analyze()

    def _switch(self, name: object, on: bool) -> ui.ToggleButton:
        switch = ui.ToggleButton(on, description=shortened(str(name)), layout={"width": "auto"})
        ui.dlink(
            (switch, "value"), (switch, "icon"), lambda on: "check-square" if on else "square-o"
        )
        switch.observe(lambda _: self._analyze(), "value")
        return switch

    def _menu_chosen(self, change: Any) -> None:
        if not self._adjusting:
            step = next(step for step, menu in self.menus.items() if menu is change["owner"])
            self._wished[step] = change["new"]
            self._analyze()

    def _k_moved(self, _change: object) -> None:
        if not self._adjusting and self._overview.analysis:
            self._draw()

    def _analyze(self) -> None:
        chosen = [name for name, switch in self.variables.items() if switch.value]
        try:
            analysis = Analysis(self._table, chosen, self._wished)
        except InputError as error:
            self._refuse(str(error))
            return
        # These changes to the controls are not the reader's wishes.
        self._adjusting = True
        for step, menu in self.menus.items():
            options = [(_spelled(step, each), each) for each in analysis.options.get(step, [])]
            with menu.hold_sync():
                if list(menu.options) != options:
                    menu.options = options
                menu.value, menu.disabled = analysis.chosen.get(step), not options
        self.k.max = analysis.ks[-1]
        self._adjusting = False
        self._boxes["missing"].layout.display = None if "missing" in analysis.chosen else "none"
        notes = as_html(" ".join([*self._remarks, *analysis.notes]))
        self._notes.value = f'<div style="line-height:1.4">{notes}</div>'
        self._overview.follow(analysis)
        self._draw()

    def _draw(self) -> None:
        self._overview.draw(self.k.value)
        self.picture.refresh(0)
        style = "line-height:1.4;white-space:pre-wrap"
        self._listing.value = (
            f'<b>This view as code</b><pre style="{style}">{as_html(self.code)}</pre>'
        )

    def _refuse(self, reason: str) -> None:
        self._overview.clear(reason)
        self._notes.value = self._listing.value = ""
        self.picture.refresh(0)

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        return self.picture.bundle_for(self)

    def _ipython_display_(self) -> None:
        self.picture.display_for(self)

    def __repr__(self) -> str:
        return f"<Explorer: {self.picture.sentence}>"


def explore(table: TableLike | None = None) -> Explorer:
    """Choose variables, normalisation, distance, method and k, and see the clusters at once.

    The menus offer only what suits the variables' scale. Without a table, it offers an upload.
    The result's `labels` and `code` follow the controls.

    >>> from tutor import datasets, widgets
    >>> print(widgets.explore(datasets.abcd()).code)
    import tutor
    <BLANKLINE>
    x = table[['X', 'Y']]
    z = tutor.normalize(x, "n1")
    d = tutor.distances(z, "euclidean")
    tree = tutor.agglomerate(d, "ward")
    labels = tree.cut(3)
    ...
    """
    return Explorer(table)
