"""The widget that ties a form to the kernel, and the output that stands in when that is gone."""

from collections.abc import Callable
from typing import Any

import traitlets
from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle
from ipywidgets import DOMWidget

from tutor._common.pages import render
from tutor.exercises import forms
from tutor.exercises.blocks import Panel
from tutor.exercises.store import CLOSED, Store

Message = dict[str, Any]
_NO_FIELDS = "To go on, choose Run ▸ Run All Cells. Your answers come back."


def _page_connection() -> str:
    """Which connection sent the message that is being handled. A reloaded page has a new one."""
    shell: Any = get_ipython()
    return str(shell.kernel.get_parent()["header"]["session"])


class LiveForm(AnyWidget):
    """Shows what `describe` returns, a state for live.js and a panel for later, as `store` changes.

    `act` takes what the browser sends, and returns what to add to the reply, if anything.
    """

    _esm = forms.MODULE + (forms.STATIC / "live.js").read_text("utf-8")
    _css = forms.STYLE
    spec = traitlets.Dict().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        store: Store,
        spec: forms.Spec,
        describe: Callable[[], tuple[Message, Panel]],
        act: Callable[[Message], Message | None],
    ) -> None:
        self._store, self._describe, self._act = store, describe, act
        self._connection, self._sitting = _page_connection(), store.sitting
        self._shown: dict[str, object] = {}
        super().__init__(spec=spec, layout={"width": "100%"})
        self.on_msg(self._reply)
        with store.lock:
            self._spare = DisplayHandle(store.watch(spec["key"], self.refresh))

    @property
    def _is_closed(self) -> bool:
        return self._sitting != self._store.sitting

    def _current(self) -> dict[str, object]:
        """Bring the state up to date, and return the spare output that goes with it."""
        if self._is_closed:
            self.state, panel = {"note": CLOSED, "problem": True, "closed": True}, Panel(CLOSED, [])
        else:
            state, panel = self._describe()
            self.state, panel = state | {"closed": False}, panel.plus(_NO_FIELDS)
        html = render("form_spare.html.j2", panel=panel._repr_html_())
        return {"text/html": html, "text/plain": repr(panel)} | panel.attached

    def refresh(self) -> None:
        if (spare := self._current()) != self._shown:
            self._spare.update(spare, raw=True)
            self._shown = spare

    def _reply(self, _widget: object, message: Message, _buffers: object) -> None:
        with self._store.lock:
            extra = {} if self._is_closed else self._act(message["request"]) or {}
            self.refresh()
        is_detached = _page_connection() != self._connection
        self.send({"id": message["id"], "state": self.state, "detached": is_detached} | extra)

    def show(self, html: str = "") -> None:
        """Display the widget. `html` is for pages that have no widgets."""
        with self._store.lock:
            self._shown = self._current()
            view = DOMWidget._repr_mimebundle_(self) | {"text/html": html, "text/plain": ""}
            DisplayHandle().display(view, raw=True)
            self._spare.display(self._shown, raw=True)
