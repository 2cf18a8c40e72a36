"""One student's answers to one set of questions, kept in a file as they are given."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any

from tutor._common.errors import InputError
from tutor._common.files import write_whole
from tutor.exercises.blocks import Panel
from tutor.exercises.plain import Plain, is_blank
from tutor.exercises.question import Question
from tutor.exercises.records import MIME_TYPE, OPENING, Record, attachment, latest, read_records
from tutor.exercises.student_id import canonical

CLOSED = "The student ID has changed. Run this cell again to see your own numbers."


def in_notebook() -> bool:
    """Whether a person may be answering. Scripts and nbgrader get no forms, and write no files."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel") and "NBGRADER_EXECUTION" not in os.environ


def records_in(path: Path) -> list[Record]:
    """The records in a notebook or an answer file; none if it is anything else."""
    with suppress(OSError, InputError):
        if MIME_TYPE.encode() in (content := path.read_bytes()):
            return read_records(content)[0]
    return []


class Store:
    """Holds the latest answer to each question from a form, and the latest from a cell.

    `watchers` are told of every change. `problem` says why the file lacks an answer, if it does.
    """

    def __init__(self, name: str, student: str, folder: Path) -> None:
        self.name, self.student, self.folder = name, student, folder
        self.numbers = range(0)
        self.watchers: dict[str, Callable[[], None]] = {}
        # Views of an earlier sitting are closed: another student has been here since.
        self.sitting = 0
        # JupyterLab sends widgets' messages to a thread of their own.
        self.lock = RLock()
        self.problem = ""
        self.damaged: list[str] = []
        # The time of the newest answer in the copy that was downloaded last.
        self.downloaded = ""
        self.path = next(self._paths())
        self._records: dict[tuple[int, int, bool], Record] = {}

    def _paths(self) -> Iterator[Path]:
        who = re.sub(r"[^\w-]", "_", canonical(self.student))[:40]
        for copy in count(1):
            words = [self.name, who, "answers", str(copy) if copy > 1 else ""]
            yield self.folder / f"{'-'.join(filter(None, words))}.json"

    @property
    def records(self) -> list[Record]:
        return [self._records[key] for key in sorted(self._records)]

    @property
    def newest(self) -> str:
        """The time of the last change, which tells one state of the answers from another."""
        return max((each.time.isoformat() for each in self.records), default="")

    @property
    def is_download_stale(self) -> bool:
        return self.downloaded not in ("", self.newest)

    def counting(self, number: int) -> Record | None:
        return latest(self.records).get(number)

    def owns(self, record: Record) -> bool:
        is_students = canonical(record.student) == canonical(self.student)
        return is_students and record.assignment == self.name

    def merge(self, records: Iterable[Record]) -> None:
        """Take this student's answers from anywhere. Older ones change nothing."""
        for record in filter(self.owns, records):
            key = record.question, record.edition, record.by_form
            is_newer = key not in self._records or record.time > self._records[key].time
            if is_newer and record.question != OPENING and record.is_answer:
                self._records[key] = record

    def with_blanks(self) -> list[Record]:
        """The records, and a blank for each of the other `numbers`, which are thus not lost."""
        records = self.records
        missing = [n for n in self.numbers if records and not self.counting(n)]
        return records + [
            replace(records[0], question=n, answer=None, by_form=False) for n in missing
        ]

    def text(self) -> str:
        """The answer file."""
        saved = attachment(self.with_blanks()) | {"downloaded": self.downloaded}
        return json.dumps(saved, indent=1, ensure_ascii=False) + "\n"

    def _read(self) -> str:
        """Take in the file, and return its text. One that is not wholly ours is left as it is."""
        self.damaged = []
        for path in self._paths():
            self.path = path
            if not self.path.exists():
                break
            with suppress(InputError):
                records, problems = read_records(content := self.path.read_bytes())
                self.merge(records)
                if records and not problems and all(map(self.owns, records)):
                    downloaded = str(json.loads(content).get("downloaded", ""))
                    self.downloaded = max(self.downloaded, downloaded)
                    return content.decode("utf-8", "replace")
            self.damaged.append(self.path.name)
        return ""

    def sync(self, *new: Record) -> None:
        """Join what another tab has kept, what is held here, and `new`, and keep all of it."""
        with self.lock:
            before = self.records, self.problem, self.downloaded
            self.merge(new)
            try:
                if in_notebook() and self._read() != self.text() and self._records:
                    self.folder.mkdir(exist_ok=True)
                    write_whole(self.path, self.text().encode())
                self.problem = ""
            except OSError as error:
                self.problem = (
                    f"Not kept on disk: {self.path.name} cannot be written ({error.strerror}). "
                    "Use File ▸ Save Notebook As… to save in a folder of your own. Then choose "
                    "Kernel ▸ Shut Down Kernel, close the notebook, open the new one and run it."
                )
            if (self.records, self.problem, self.downloaded) != before:
                self.notify()

    def notify(self) -> None:
        for watcher in self.watchers.values():
            watcher()

    def watch(self, name: str, refresh: Callable[[], None]) -> str:
        """Call `refresh` on every change. Returns the display id that all its copies share."""
        self.watchers[name] = refresh
        return f"tutor-{id(self)}-{self.sitting}-{name}"

    def display(self, name: str, describe: Callable[[], Panel]) -> None:
        """Display a panel. In a notebook it follows the answers, and so do the records in it."""
        if not in_notebook():
            describe().show()
            return
        from IPython.display import display, update_display

        def refresh() -> None:
            panel = describe() if sitting == self.sitting else Panel(CLOSED, [])
            update_display(panel, display_id=display_id)

        with self.lock:
            sitting, display_id = self.sitting, self.watch(name, refresh)
            display(describe(), display_id=display_id)

    def close_views(self) -> None:
        """Take these answers off the screen and out of the notebook. The file stays."""
        with self.lock:
            self.sitting += 1
            self.notify()
            self.watchers.clear()

    def _add(self, number: int, answer: Plain, edition: int, by_form: bool) -> None:
        # The new answer must be the latest even if another computer's clock ran ahead.
        after = [each.time + timedelta(microseconds=1) for each in self.records]
        time = max([datetime.now(UTC), *after])
        self.sync(Record(self.name, self.student, number, answer, time, edition, by_form))

    def enter(self, number: int, question: Question, edition: int, parts: dict[str, Plain]) -> None:
        """Keep a form's changes. The other parts stay, since another tab may have filled them."""
        with self.lock:
            self.sync()
            if parts:
                given = self._parts(self.counting(number), question, edition) | parts
                self._add(number, given.get("", given), edition, by_form=True)

    def run(self, number: int, question: Question, edition: int, answer: Plain) -> None:
        """Keep a cell's answer. Neither its blanks nor running it again undo work in the form."""
        with self.lock:
            self.sync()
            last, in_form = (self._records.get((number, edition, way)) for way in (False, True))
            if in_form:
                filled = {n: v for n, v in question.split(answer).items() if not is_blank(v)}
                if filled.items() <= self._parts(last, question, edition).items():
                    return
                given = self._parts(self.counting(number), question, edition) | filled
                answer = given.get("", given)
            if not last or last is not self.counting(number) or last.answer != answer:
                self._add(number, answer, edition, by_form=False)

    @staticmethod
    def _parts(record: Record | None, question: Question, edition: int) -> dict[str, Plain]:
        return question.split(record.answer if record and record.edition == edition else None)

    def state(self, number: int, question: Question, edition: int) -> dict[str, Any]:
        """What a form shows: its entries, their time in milliseconds, and where they are kept."""
        record = self.counting(number)
        given = self._parts(record, question, edition)
        where = self.path.name if self.student else f"the folder {self.folder.name}"
        return {
            "entries": {name: part.entry(given.get(name)) for name, part in question.parts.items()},
            "time": record.time.timestamp() * 1000 if record else 0,
            "problem": bool(self.problem),
            "note": self.problem or (f"Kept in {where}." if record else ""),
        }
