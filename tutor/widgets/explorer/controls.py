"""The workbench for a table of one's own: the controls around an analysis and its overview."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as ui
import pandas as pd

from tutor._common.errors import InputError
from tutor._common.printout import as_html
from tutor._graphics.lettering import shortened
from tutor.analysis.columns import usual_variables
from tutor.analysis.result import Analysis
from tutor.analysis.source import Source, TableOrFile, source_of
from tutor.analysis.steps import COMMON
from tutor.metrics.normalization import NORMALIZATIONS
from tutor.widgets.explorer.overview import Overview
from tutor.widgets.explorer.upload import Upload, kept
from tutor.widgets.player import Player
from tutor.widgets.viewpoint import as_playable

MOST_VARIABLES = 200
_MENUS = {
    "scale": "Scale",
    "missing": "Missing values",
    "normalization": "2. Normalisation",
    "distance": "3. Distance",
    "method": "4. Method",
}
_PLAIN_NAMES = {"n1": "standardise", "n4": "from 0 to 1", "n2": "by the median", "n0": "none"}
_WRAPPING = {"flex_flow": "row wrap", "align_items": "center"}


def _titled(title: str, control: ui.Widget, width: str = "10.4em") -> ui.VBox:
    control.layout.width = width
    return ui.VBox([ui.HTML(f"<b>{title}</b>"), control])


def _spelled(step: str, option: str) -> str:
    if step != "normalization":
        return option
    if option in COMMON[step]:
        return f"{_PLAIN_NAMES[option]} ({option})"
    return f"rarely: {NORMALIZATIONS[option].name} ({option})"


def _paragraphs(sentences: list[str]) -> str:
    return "".join(f'<div style="line-height:1.45">{as_html(each)}</div>' for each in sentences)


def _switched_on(switches: Mapping[Any, ui.ToggleButton]) -> list[Any]:
    return [name for name, switch in switches.items() if switch.value]


class Explorer(ui.VBox):  # type: ignore[misc]
    """The five steps of a cluster analysis as controls. Made by `explore`.

    Attributes
    ----------
    variables
        A switch for each column.
    logs
        A switch for the logarithm of each skewed variable.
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

    def __init__(
        self, table: TableOrFile | None = None, reading: Mapping[str, Any] | None = None
    ) -> None:
        self._overview, self._adjusting = Overview(), False
        self._wished: dict[str, Any] = {}
        self.variables: dict[Any, ui.ToggleButton] = {}
        self.logs: dict[Any, ui.ToggleButton] = {}
        self.menus = {step: ui.Dropdown(tooltip=title) for step, title in _MENUS.items()}
        self.k = ui.IntSlider(3, min=2, continuous_update=False, tooltip="Number of clusters")
        self.upload = Upload()
        self.report_button = ui.Button(description="Write the report", icon="file-text-o")
        self.picture = Player(self._overview)
        self._switches = ui.Box(layout=_WRAPPING | {"max_height": "11em"})
        self._log_switches = ui.Box(layout=_WRAPPING | {"max_height": "7em"})
        self._notes, self._listing, self._saved = ui.HTML(), ui.HTML(), ui.HTML()
        self._reporting = ui.Box([self.report_button, self._saved], layout=_WRAPPING)
        self._boxes = {step: _titled(title, self.menus[step]) for step, title in _MENUS.items()}
        steps = ui.Box(
            [*self._boxes.values(), _titled("5. Clusters, k", self.k, "12.5em")], layout=_WRAPPING
        )
        self._logging = _titled("Take logarithms of skewed variables", self._log_switches, "100%")
        self._controls = ui.VBox(
            [_titled("1. Variables", self._switches, "100%"), self._logging, steps]
        )
        hint = ui.Label("A CSV, text or Excel file of up to 10 MB, with one row for each unit.")
        uploading = [ui.HBox([self.upload, hint])] if table is None else []
        results = [self._notes, self.picture, self._reporting, self._listing]
        super().__init__([*uploading, self._controls, *results])
        self._controls.layout.display = self._reporting.layout.display = "none"

        self.upload.observe(self._uploaded, "value")
        self.report_button.on_click(self._report_wanted)
        self.k.observe(self._k_moved, "value")
        for step, menu in self.menus.items():
            menu.observe(partial(self._menu_chosen, step), "value")
        if table is not None:
            self._open(source_of(table, reading))

    @property
    def analysis(self) -> Analysis:
        """The analysis on show."""
        if self._overview.analysis is None:
            raise InputError(f"There are no clusters yet. {self.picture.sentence}")
        return self._overview.analysis

    @property
    def labels(self) -> pd.Series:
        """Each unit's cluster in the current view."""
        return self.analysis.labels

    @property
    def code(self) -> str:
        """The script that gives these labels."""
        return self.analysis.code

    def report(self, path: str | PathLike[str] | None = None, *, title: str | None = None) -> Path:
        """Write the report of the current view, as the button does."""
        return self.analysis.report(path, title=title)

    @contextmanager
    def _failures_shown(self, subject: str = "") -> Iterator[None]:
        """Nobody sees what a callback raises, and the old result would pass for the new one."""
        try:
            yield
        except InputError as error:
            self._refuse(f"{subject}{error}")
        except Exception as error:
            self._refuse(f"{subject}This failed with {error!r}. Undo the last change.")
        finally:
            self._adjusting = False

    def _uploaded(self, _change: object) -> None:
        for file in self.upload.value:
            self._controls.layout.display = "none"
            with self._failures_shown(f"{file['name']}: "):
                self._open(source_of(kept(file)))

    def _open(self, source: Source) -> None:
        table = as_playable(source.table)
        if table.shape[1] > MOST_VARIABLES:
            raise InputError(
                f"explore offers at most {MOST_VARIABLES} variables, and this table has "
                f"{table.shape[1]:,}. Keep the columns that matter: table[['a', 'b']]."
            )
        self._source, self._wished, self.logs = source, {}, {}
        usual = usual_variables(source.roles)
        self.variables = {name: self._switch(name, name in usual) for name in source.roles}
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

    def _menu_chosen(self, step: str, change: Any) -> None:
        if not self._adjusting:
            self._wished[step] = change["new"]
            self._analyze()

    def _k_moved(self, _change: object) -> None:
        if not self._adjusting and self._overview.analysis:
            with self._failures_shown():
                self._draw()

    def _analyze(self) -> None:
        switched = {"variables": _switched_on(self.variables), "log": _switched_on(self.logs)}
        with self._failures_shown():
            analysis = Analysis(self._source, self._wished | switched)
            self._offer(analysis)
            self._notes.value = _paragraphs([self._source.reading, *analysis.notes])
            self._overview.follow(analysis)
            self._draw()

    def _offer(self, analysis: Analysis) -> None:
        """Set the controls to what suits. These changes are not the reader's wishes."""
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
        offered = [name for name in analysis.x if name in [*analysis.skewed, *analysis.logarithms]]
        self.logs |= {name: self._switch(name, False) for name in offered if name not in self.logs}
        self._log_switches.children = [self.logs[name] for name in offered]
        self._logging.layout.display = None if offered else "none"

    def _draw(self) -> None:
        self.analysis.k = self.k.value
        self._overview.draw()
        self.picture.refresh(0)
        self._saved.value, self._reporting.layout.display = "", None
        style = "line-height:1.4;white-space:pre-wrap"
        self._listing.value = (
            f'<b>This view as code</b><pre style="{style}">{as_html(self.code)}</pre>'
        )

    def _report_wanted(self, _button: object) -> None:
        self._saved.value = "Writing…"
        try:
            name = self.analysis.write_report(None)
            outcome = (
                f"Saved as '{name}', beside the notebook. In the list of files, "
                "right-click it and choose Open in New Browser Tab."
            )
        except Exception as error:
            outcome = f"No report was written. {error}"
        self._saved.value = _paragraphs([outcome])

    def _refuse(self, reason: str) -> None:
        self._overview.clear(reason)
        self._notes.value = self._listing.value = ""
        self._reporting.layout.display = "none"
        self.picture.refresh(0)

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        return self.picture.bundle_for(self)

    def _ipython_display_(self) -> None:
        self.picture.display_for(self)

    def __repr__(self) -> str:
        return f"<Explorer: {self.picture.sentence}>"


def explore(
    table: TableOrFile | None = None, *, reading: Mapping[str, Any] | None = None
) -> Explorer:
    """Choose variables, normalisation, distance, method and k, and see the clusters at once.

    The menus offer only what suits the variables' scale. It takes a table, or the name of a file
    with `read_table`'s arguments in `reading`; without either, it offers an upload.
    The result's `labels`, `code` and `report()` follow the controls.

    >>> from tutor import datasets, widgets
    >>> print(widgets.explore(datasets.abcd()).code)
    import tutor
    ...
    x = table[['X', 'Y']]
    z = tutor.normalize(x, "n1")
    d = tutor.distances(z, "euclidean")
    tree = tutor.agglomerate(d, "ward")
    labels = tree.cut(3)
    ...
    """
    return Explorer(table, reading)
