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
from IPython.display import DisplayHandle
from ipywidgets import DOMWidget

from tutor._common import checks
from tutor._common.errors import InputError
from tutor.widgets import standalone, stills
from tutor.widgets.encoding import encode
from tutor.widgets.film import Film

_SUFFIXES = (".gif", ".html", ".png", ".pdf")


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
        self._spare: DisplayHandle | None = None
        # The opening frame goes first, and the rest is laid out while the browser draws that.
        opening, self._partial = encode(film, your_move, only=step), len(film.steps) > 1
        # Without a width, a player would collapse in an HBox.
        super().__init__(_encoded=opening, _twin=uuid4().hex, step=step, layout={"width": "100%"})
        self.on_msg(self._answer)
        self.observe(lambda _change: self._whole(), "step")
        if shell := get_ipython():
            # A player inside a box is not told that it is being shown.
            def after_cell() -> None:
                shell.events.unregister("post_execute", after_cell)
                self._whole()

            shell.events.register("post_execute", after_cell)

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
        if self._spare:
            self._spare.update(self._spare_copy(), raw=True)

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
        file, film = Path(str(path)).expanduser(), self._film
        suffix = file.suffix.lower()
        if suffix not in _SUFFIXES:
            raise InputError(
                f"The ending of '{file.name}' does not say what to write. "
                f"End the name with one of {', '.join(_SUFFIXES)}, such as 'steps.gif'."
            )
        if not file.parent.is_dir():
            raise InputError(f"There is no folder '{file.parent}'. Create it, or save elsewhere.")
        step = checks.as_count(
            self.step if step is None else step, "step", film.steps[0], film.steps[-1]
        )
        if suffix == ".gif":
            stills.save_gif(film, file)
        elif suffix == ".html":
            page = standalone.html("player_page.html.j2", self._whole(), step, title=film.title)
            file.write_text(page, encoding="utf-8")
        else:
            stills.save_frame(film, step, file)
        return file

    def bundle_for(self, widget: DOMWidget) -> dict[str, Any]:
        """A widget's mime bundle, with this player as the picture for where it cannot run."""
        encoded, frame = self._whole(), self._film.frame(self.step)
        png = b64encode(stills.png(frame, self._film.height)).decode()
        title = f"{self._film.title}. {frame.sentence}"
        html = standalone.html(
            "player.html.j2", encoded, self.step, poster=png, title=title, twin=self._twin
        )
        view: dict[str, Any] = DOMWidget._repr_mimebundle_(widget)
        return view | {"text/html": html, "image/png": png, "text/plain": title}

    def _spare_copy(self) -> dict[str, str]:
        """An output that plays only while no twin of it does, as when the kernel is gone.

        JupyterLab prefers a bundle's widget even when it can only say "model not found".
        """
        html = standalone.html(
            "player.html.j2", self._whole(), self.step, twin=self._twin, spare=True
        )
        return {"text/html": html, "text/plain": ""}

    def display_for(self, widget: DOMWidget) -> None:
        """Show a widget, which gives way to this player when the notebook is reopened."""
        # The widget goes first, so that the reader does not wait for the PNG to be drawn.
        output = DisplayHandle()
        output.display(DOMWidget._repr_mimebundle_(widget), raw=True)
        # This waits for the kernel's sending thread, which would else compete with the drawing.
        sys.stdout.flush()
        output.update(self.bundle_for(widget), raw=True)
        self._spare = DisplayHandle() if self._spare is None else self._spare
        self._spare.display(self._spare_copy(), raw=True)

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        return self.bundle_for(self)

    def _ipython_display_(self) -> None:
        self.display_for(self)

    def __repr__(self) -> str:
        return f"<{self._film.title}: step {self.step} of {self.steps[-1]}>"
