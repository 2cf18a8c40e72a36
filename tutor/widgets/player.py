"""The widget that plays a film."""

import sys
from base64 import b64encode
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4

import traitlets
from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, publish_display_data
from ipywidgets import Box, DOMWidget

from tutor._common import checks
from tutor._common.errors import InputError
from tutor._common.files import failure_explained, path_ending_in
from tutor.widgets import standalone, stills
from tutor.widgets.encoding import encode
from tutor.widgets.film import Film


class Player(AnyWidget):
    """The steps of a run, played in the browser.

    Attributes
    ----------
    step
        The frame on show. Set it, observe it, or link it to another widget.

    Examples
    --------
    >>> from tutor import datasets, widgets
    >>> player = widgets.ward(datasets.abcd())
    >>> player.step = player.steps[-1]
    >>> player.sentence
    'Merge [A,B] and [C,D]: VKO rises by 7.25 to 9.75.'
    """

    _esm = standalone.MODULE
    _encoded = traitlets.Unicode().tag(sync=True)
    _twin = traitlets.Unicode().tag(sync=True)
    step = traitlets.CInt(0).tag(sync=True)

    def __init__(self, film: Film, step: int = 0, your_move: bool = False) -> None:
        self._film, self._your_move = film, your_move
        self._output, self._poster = DisplayHandle(), dict[str, str]()
        # Without a width, a player would collapse in an HBox.
        super().__init__(_twin=uuid4().hex, step=step, layout={"width": "100%"})
        # The browser loads the script while the opening frame is laid out, and the rest follows.
        _wait_until_sent()
        self._encoded, self._partial = encode(film, your_move, only=step), len(film.steps) > 1
        self.on_msg(self._answer)
        self.observe(lambda _change: self._whole(), "step")
        if shell := get_ipython():
            # A player inside a box is not told that it is being shown.
            def after_cell() -> None:
                shell.events.unregister("post_execute", after_cell)
                self._whole()

            shell.events.register("post_execute", after_cell)
            shell.events.register("post_run_cell", _copy_boxed_players)

    def _whole(self) -> str:
        """The film with all its frames, which the browser then has too."""
        if self._partial:
            self._partial, self._encoded = False, encode(self._film, self._your_move)
        return str(self._encoded)

    @property
    def steps(self) -> range:
        """The values that `step` can take."""
        return self._film.steps

    @property
    def sentence(self) -> str:
        """What has just happened."""
        return self._film.frame(self.step).sentence

    @traitlets.validate("step")
    def _within_film(self, proposal: Any) -> int:
        # Like a slider, and so that a linked slider with a wider range does no harm.
        return int(min(max(proposal["value"], self.steps[0]), self.steps[-1]))

    def refresh(self, step: int) -> None:
        """Send the browser the film as it now is."""
        with self.hold_sync():
            self._partial = False
            self._encoded, self.step = encode(self._film, self._your_move), step
        if self._poster:
            self._output.update(self._copy(self._poster), raw=True)

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """Every request gets a reply, because the browser waits for it before it sends the next."""
        reply: dict[str, object] = {}
        try:
            step = self._film.respond(request["control"], request["value"], request["step"])
            if request.get("preview"):
                reply = {"preview": encode(self._film, only=step), "step": step}
            else:
                self.refresh(step)
        except InputError as error:
            reply["problem"] = str(error)
        finally:
            self.send(reply)

    def save(self, path: str | PathLike[str], step: int | None = None) -> Path:
        """Write the whole run as a .gif or a self-contained .html, or one step as a .png or .pdf.

        `step` is the step to draw, or the one that the web page opens at; by default, the current.

        >>> from tutor import datasets, widgets
        >>> folder = getfixture("tmp_path")
        >>> widgets.ward(datasets.abcd()).save(folder / "merge.png", step=2).name
        'merge.png'
        """
        file, film = path_ending_in([".gif", ".html", ".png", ".pdf"], path), self._film
        step = checks.as_count(
            self.step if step is None else step, "step", film.steps[0], film.steps[-1]
        )
        with failure_explained(file):
            if file.suffix.lower() == ".gif":
                stills.save_gif(film, file)
            elif file.suffix.lower() == ".html":
                details = {"title": film.title, "poster": "", "twin": ""}
                page = standalone.html("player_page.html.j2", self._whole(), step, **details)
                file.write_text(page, encoding="utf-8")
            else:
                stills.save_frame(film, step, file)
        return file

    def _drawn(self) -> dict[str, str]:
        """The step on show as a picture and as text, for where no script runs."""
        frame = self._film.frame(self.step)
        png = b64encode(stills.png(frame, self._film.height)).decode()
        return {"image/png": png, "text/plain": f"{self._film.title}. {frame.sentence}"}

    def _copy(self, poster: dict[str, str]) -> dict[str, str]:
        """An output that needs no kernel. It plays only while its twin, the widget, does not."""
        details = {"title": poster["text/plain"], "poster": poster["image/png"], "twin": self._twin}
        html = standalone.html("player.html.j2", self._whole(), self.step, **details)
        return poster | {"text/html": html}

    def bundle_for(self, widget: DOMWidget) -> dict[str, Any]:
        """A widget's mime bundle, with this player's copy for where it cannot run."""
        view: dict[str, Any] = DOMWidget._repr_mimebundle_(widget)
        return view | self._copy(self._drawn())

    def display_for(self, widget: DOMWidget) -> None:
        """Show a widget, which gives way to this player's copy when the notebook is reopened."""
        # Two outputs, since JupyterLab prefers a widget even if it can only say "model not found".
        publish_display_data(DOMWidget._repr_mimebundle_(widget) | {"text/plain": ""})
        _wait_until_sent()
        self.display_copy()

    def display_copy(self) -> None:
        """Add the output that a saved notebook keeps."""
        self._poster = self._drawn()
        self._output.display(self._copy(self._poster), raw=True)

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        return self.bundle_for(self)

    def _ipython_display_(self) -> None:
        self.display_for(self)

    def __repr__(self) -> str:
        return f"<{self._film.title}: step {self.step} of {self.steps[-1]}>"


def _wait_until_sent() -> None:
    """The kernel's sending thread would else have to compete with the drawing that follows."""
    sys.stdout.flush()


def _players_in(widget: object) -> list[Player]:
    if isinstance(widget, Box):
        return [player for child in widget.children for player in _players_in(child)]
    return [widget] if isinstance(widget, Player) else []


def _copy_boxed_players(cell: Any) -> None:
    """Save the players in a box that ends a cell, unless it shows itself, as the explorer does."""
    if cell and not hasattr(type(cell.result), "_ipython_display_"):
        for player in _players_in(cell.result):
            player.display_copy()
