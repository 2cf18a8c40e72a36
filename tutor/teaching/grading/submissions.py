"""The files in a folder, or in the zip from a learning platform, with the records in each."""

import lzma
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from tutor._common.errors import InputError
from tutor.exercises.records import Record, latest, read_records
from tutor.exercises.student_id import canonical
from tutor.teaching.grading.platforms import MOODLE, PLATFORMS
from tutor.teaching.grading.results import Result

MAX_FILE_BYTES = 50_000_000
MAX_FILES = 5000
# Hidden files and folders, such as .git and .venv, and what systems and tools leave behind.
_CLUTTER = re.compile(
    r"\.[^.].*|~\$.*|__MACOSX|__pycache__|venv|site-packages|node_modules|Thumbs\.db|desktop\.ini"
)
_ANSWER_FILE = re.compile(r"answers[^/]*\.json[^/]*$", re.IGNORECASE)
_ZIP = re.compile(r"\.zip\s*$", re.IGNORECASE)
# RuntimeError is an encrypted member, or a compression that Python lacks.
_UNREADABLE = (OSError, BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)

Opener = Callable[[], IO[bytes]]


@dataclass(eq=False)
class Submission:
    """One file that was handed in. It is known by what it holds, since its name may change."""

    name: str
    digest: str = ""
    records: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # Other files of the same download with exactly these records.
    twins: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    number: int = 0
    first_run: int = 0
    # A folder in format 1 kept no answers, only this row of computed marks.
    old_row: dict[str, str | float] = field(default_factory=dict)

    @property
    def senders(self) -> list[str]:
        return [platform.sender(self.name) for platform in PLATFORMS]

    @property
    def identity(self) -> tuple[object, ...]:
        # Two students' empty or unrun files are alike, so there only the name tells them apart.
        return self.digest, *self.senders, "" if self.records else self.name


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _in_zip(archive: ZipFile) -> dict[str, Opener]:
    # Members are read in memory and never unpacked, so their names cannot reach the disk.
    named = {each.filename.replace("\\", "/"): each for each in archive.infolist()}
    return {
        name: partial(archive.open, named[name])
        for name in sorted(named)
        if not name.endswith("/") and not any(map(_CLUTTER.fullmatch, name.split("/")))
    }


def _in_folder(source: Path, out: Path) -> dict[str, Opener]:
    files: dict[str, Opener] = {}
    for parent, folders, names in os.walk(source):
        folders[:] = sorted(
            name for name in folders if not _CLUTTER.fullmatch(name) and Path(parent, name) != out
        )
        for path in (Path(parent, name) for name in sorted(names)):
            if path.is_file() and not _CLUTTER.fullmatch(path.name):
                files[path.relative_to(source).as_posix()] = _opener(path)
    return files


def _read_all(folder: str, files: dict[str, Opener]) -> list[Submission]:
    if not 1 <= len(files) <= MAX_FILES:
        raise InputError(
            f"Found {len(files):,} files, but expected 1 to {MAX_FILES:,}; "
            "give the submissions of one assignment."
        )
    return [each for name, opener in files.items() for each in _read(folder + name, opener)]


def _in_own_zip(name: str, content: bytes) -> list[Submission]:
    """The work in a student's zip. Beside real work, unrun notebooks are of no interest."""
    members = {
        inner: opener
        for inner, opener in _in_zip(ZipFile(BytesIO(content))).items()
        if (".ipynb" in inner.lower() or _ANSWER_FILE.search(inner)) and not _ZIP.search(inner)
    }
    if not members:
        raise InputError("This zip holds no notebook; ask for the .ipynb file.")
    found = _read_all(f"{name}/", members)
    return [each for each in found if each.records or each.problems] or found[:1]


def _read(name: str, opener: Opener) -> list[Submission]:
    name, content = " ".join(name.encode("utf-8", "replace").decode().split()), b""
    try:
        with opener() as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 10**6
            raise InputError(f"Larger than {limit} MB; ask for it without the big outputs.")
        if _ZIP.search(name):
            return _in_own_zip(name, content)
        records, problems = read_records(content)
    except InputError as error:
        records, problems = [], [str(error)]
    except _UNREADABLE:
        records, problems = [], ["Damaged, locked or encrypted; ask for it again."]
    if records:
        # Work done in forms is the same work, whether it comes as a notebook or an answer file.
        from_forms = any(each.by_form for each in records)
        telling = [r for r in latest(records).values() if r.is_answer] if from_forms else records
        stamps = {(str(r.time), r.student, r.question, str(r.answer)) for r in telling}
        content = ascii(sorted(stamps)).encode()
    return [Submission(name, sha256(content).hexdigest(), records, problems)]


def _read_source(source: Path, out: Path) -> list[Submission]:
    # One student's part of a Moodle download is still known by its folder.
    own = "".join(f"{part}/" for part in source.parts[-2:] if MOODLE.sender(part))
    if source.is_dir():
        return _read_all(own, _in_folder(source, out))
    if not _ZIP.search(source.name):
        return _read(own + source.name, _opener(source))
    try:
        with ZipFile(source) as archive:
            return _read_all(own, _in_zip(archive))
    except BadZipFile as error:
        raise InputError(f"'{source}' is not a whole zip file; download it again.") from error


def _author(file: Submission) -> tuple[object, ...]:
    return frozenset((r.assignment, canonical(r.student)) for r in file.records), *file.senders


def _includes(file: Submission, other: Submission) -> bool:
    """Whether it has every answer of the other, or a later one to the same question."""
    ours, theirs = (
        {n: record.time for n, record in latest(each.records).items() if record.is_answer}
        for each in (file, other)
    )
    return all(n in ours and ours[n] >= time for n, time in theirs.items())


def _without_companions(files: list[Submission]) -> list[Submission]:
    """A notebook and its answer file are one piece of work, so only the later of the two stays."""
    answer_files = [file for file in files if file.records and _ANSWER_FILE.search(file.name)]
    notebooks = {_author(file): file for file in reversed(files) if file not in answer_files}
    companions = set()
    for answers in answer_files:
        if notebook := notebooks.get(_author(answers)):
            if _includes(answers, notebook):
                companions.add(notebook)
            elif _includes(notebook, answers):
                companions.add(answers)
    return [file for file in files if file not in companions]


def read_submissions(source: Path, out: Path) -> list[Submission]:
    """Every distinct file. What earlier runs wrote to `out` is passed over."""
    if not source.exists():
        raise InputError(f"Cannot find '{source}'; give the folder or the zip of submissions.")
    source, out = source.resolve(), out.resolve()
    if source == out:
        raise InputError("--out is the folder of submissions itself; choose another folder.")
    found: dict[object, Submission] = {}
    for submission in _without_companions(_read_source(source, out)):
        if (first := found.setdefault(submission.identity, submission)) is not submission:
            first.twins.append(submission.name)
    return list(found.values())
