"""The last step of a homework: the list of what the lecturer gets, and its download."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tutor._common.errors import listing
from tutor._common.printout import Sentence
from tutor.exercises.assignment import name_in
from tutor.exercises.blocks import Panel
from tutor.exercises.records import answers_of
from tutor.exercises.store import Store, records_in

CHANGED = "You have changed an answer since your download. Download and hand in again."


@dataclass(frozen=True)
class HandIn:
    """Reads the disk each time, since the page cannot tell what has been saved."""

    store: Store
    summary: Callable[[], Panel]

    def stale_notebooks(self) -> list[str]:
        """Saved copies of this homework that would give the lecturer other answers."""
        store, stale = self.store, []
        for path in sorted(store.folder.glob("*.ipynb")):
            records = list(filter(store.owns, records_in(path)))
            is_theirs = records or path.stem == name_in(store.name)
            if is_theirs and answers_of(records) != answers_of(store.records):
                stale.append(path.name)
        return stale

    def _download_name(self) -> str:
        """It has the time of the last answer, since the browser keeps earlier downloads too."""
        time = datetime.fromisoformat(self.store.newest).astimezone()
        return f"{self.store.path.stem}-{time:%b%d-%H.%M.%S}.json"

    def _note(self) -> str:
        if not self.store.records:
            return "There is nothing to hand in yet."
        if self.store.is_download_stale:
            return CHANGED
        if self.store.downloaded:
            return f"Downloaded. Now upload {self._download_name()} where your lecturer asked."
        return "Then upload that file where your lecturer asked."

    def describe(self) -> tuple[dict[str, Any], Panel]:
        store, summary, stale = self.store, self.summary(), self.stale_notebooks()
        advice = []
        if store.records and not store.problem:
            advice.append(Sentence(f"This is what your lecturer gets. It is kept in {store.path}."))
        if stale:
            warning = (
                f"Your latest answers are not saved in {listing(stale)}. To hand in a notebook "
                "instead, first choose Run ▸ Run All Cells in it, and save it."
            )
            advice.append(Sentence(warning, strong=True))
        state = {
            "html": summary.plus(*advice)._repr_html_(),
            "note": self._note(),
            "problem": store.is_download_stale,
            "unsaved": bool(stale) and not store.problem,
            "is_empty": not store.records,
        }
        return state, summary

    def act(self, message: dict[str, Any]) -> dict[str, Any]:
        store = self.store
        store.sync()
        if not (message.get("download") and store.records):
            return {}
        store.downloaded = store.newest
        store.sync()
        store.notify()
        return {"name": self._download_name(), "text": store.text()}
