"""The files in a folder, or in the zip from a learning platform, with the records in each."""

import lzma
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from tutor._common.errors import InputError
from tutor.exercises.records import Record, read_records

MAX_FILE_BYTES = 50_000_000
MAX_FILES = 5000
_CLUTTER = {
    "__MACOSX",
    "__pycache__",
    ".ipynb_checkpoints",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
}
# RuntimeError is an encrypted member, or a compression that Python lacks.
_UNREADABLE = (OSError, BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Submission:
    """One file that was handed in."""

    file: str
    records: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return any(part in _CLUTTER or part.startswith("._") for part in parts)


def _members(archive: ZipFile) -> list[tuple[str, Opener]]:
    # Members are read in memory and never unpacked, so their names cannot reach the disk.
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    return [(each.filename, partial(archive.open, each)) for each in members if not each.is_dir()]


def _read(name: str, opener: Opener, may_be_zip: bool = True) -> list[Submission]:
    try:
        with opener() as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 10**6
            raise InputError(f"Larger than {limit} MB; ask for it without the big outputs.")
        if may_be_zip and name.lower().endswith(".zip"):
            members = _without_clutter(_members(ZipFile(BytesIO(content))))
            return [_read(f"{name}/{inner}", opener, False)[0] for inner, opener in members]
        return [Submission(name, *read_records(content))]
    except InputError as error:
        return [Submission(name, problems=[str(error)])]
    except _UNREADABLE:
        return [Submission(name, problems=["Damaged, locked or encrypted; ask for it again."])]


def _without_clutter(files: list[tuple[str, Opener]]) -> list[tuple[str, Opener]]:
    kept = [(name, opener) for name, opener in files if not _is_clutter(name)]
    if not 1 <= len(kept) <= MAX_FILES:
        raise InputError(
            f"Found {len(kept):,} files, but expected 1 to {MAX_FILES:,}; "
            "give the submissions of one assignment."
        )
    return kept


def _files(source: Path, out: Path) -> Iterator[Submission]:
    if source.is_dir():
        paths = (
            path
            for path in sorted(source.rglob("*"))
            if not (source in out.parents and out in path.parents)
        )
        files: list[tuple[str, Opener]] = [
            (path.relative_to(source).as_posix(), partial(_open, path))
            for path in paths
            if path.is_file()
        ]
        for file in _without_clutter(files):
            yield from _read(*file)
    elif source.suffix.lower() == ".zip":
        try:
            with ZipFile(source) as archive:
                for file in _without_clutter(_members(archive)):
                    yield from _read(*file)
        except BadZipFile as error:
            raise InputError(f"'{source}' is not a whole zip file; download it again.") from error
    else:
        yield from _read(source.name, partial(_open, source))


def read_submissions(source: Path, out: Path) -> list[Submission]:
    """Every file under a name of its own. What earlier runs wrote to `out` is passed over."""
    if not source.exists():
        raise InputError(f"Cannot find '{source}'; give the folder or the zip of submissions.")
    source, out = source.resolve(), out.resolve()
    if source == out:
        raise InputError("--out is the folder of submissions itself; choose another folder.")
    found: dict[str, Submission] = {}
    for submission in _files(source, out):
        name = " ".join(submission.file.encode("utf-8", "replace").decode().split())
        while name in found:
            name += " (again)"
        found[name] = replace(submission, file=name)
    return list(found.values())
