"""The form in which answers are saved: the same JSON in an answer file and in a cell's output."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tutor._common.errors import InputError
from tutor.exercises.draw import EDITION, as_edition
from tutor.exercises.plain import Plain, is_blank, plain
from tutor.exercises.student_id import as_id

MIME_TYPE = "application/vnd.cluster-tutor.answers+json"
# A record that gives only the ID has this in place of a question's number.
OPENING = 0


@dataclass(frozen=True)
class Record:
    """What a student gave for one question, and when. It never holds a score."""

    assignment: str
    student: str
    question: int
    answer: Plain = None
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    edition: int = 1
    by_form: bool = False

    @property
    def is_answer(self) -> bool:
        """A form is blank because the student emptied it, but a cell starts out so."""
        return self.by_form or not is_blank(self.answer)


def attachment(records: Iterable[Record]) -> dict[str, object]:
    """Records as an entry of a cell's output."""
    saved = [vars(record) | {"time": record.time.isoformat()} for record in records]
    # The format rises with the edition, so a release that would draw other numbers refuses it.
    newest = max((each["edition"] for each in saved), default=1)
    return {MIME_TYPE: {"format": newest, "records": saved}}


def latest(records: Iterable[Record]) -> dict[int, Record]:
    """The record that counts for each question: the latest, but never a blank cell's."""
    in_order = sorted(records, key=lambda record: (record.is_answer, record.time))
    return {record.question: record for record in in_order}


def answers_of(records: Iterable[Record]) -> dict[int, tuple[int, Plain]]:
    """The edition and the answer that count, for each question that has one."""
    counting = sorted(latest(records).items())
    return {n: (each.edition, each.answer) for n, each in counting if not is_blank(each.answer)}


def restored(saved: Any) -> Record:
    """One of the records of an `attachment`."""
    time = datetime.fromisoformat(saved["time"]).astimezone(UTC)
    name, student = str(saved["assignment"])[:80], as_id(saved["student"])
    edition = as_edition(saved.get("edition", 1))
    number, by_form = int(saved["question"]), bool(saved.get("by_form"))
    return Record(name, student, number, plain(saved["answer"]), time, edition, by_form)


def _outputs(content: bytes) -> list[Any]:
    try:
        if MIME_TYPE in (saved := json.loads(content)):
            return [saved[MIME_TYPE]]
        cells = saved["cells"]
        bundles = [out.get("data", {}) for cell in cells for out in cell.get("outputs") or []]
        return [bundle[MIME_TYPE] for bundle in bundles if MIME_TYPE in bundle]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            "Not a notebook or an answer file, or a damaged one; ask for it again."
        ) from error


def read_records(content: bytes) -> tuple[list[Record], list[str]]:
    """The records in a notebook or an answer file, and what is wrong with any that are not."""
    records, problems = [], set()
    for output in _outputs(content):
        try:
            if output["format"] > EDITION:
                problems.add("Holds answers saved by a later release; update this course.")
            else:
                records += [restored(saved) for saved in output["records"]]
        except (ValueError, LookupError, TypeError, OverflowError, OSError):
            problems.add("Holds a damaged record of an answer; open the notebook.")
    return records, sorted(problems)
