"""Write files without losing anyone's work."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from uuid import uuid4

from tutor._common.checks import describe_value
from tutor._common.errors import InputError


def path_ending_in(endings: Sequence[str], path: object) -> Path:
    """The name of a file to write, whose ending chooses its form."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or Path(name).suffix.lower() not in endings:
        raise InputError(
            f"Expected a file name that ends in {' or '.join(endings)}, "
            f"such as 'result{endings[0]}', but got {describe_value(name)}."
        )
    return Path(name).expanduser()


@contextmanager
def failure_explained(path: Path) -> Iterator[None]:
    """Say why `path` could not be written, and what to do."""
    try:
        yield
    except OSError as error:
        cure = "If it is open in Excel, close it there; else work in a folder that is yours."
        if not path.parent.is_dir():
            cure = f"Make the folder {path.absolute().parent} first."
        raise InputError(f"Cannot write '{path}': {error.strerror}. {cure}") from error


def write_whole(path: Path, content: bytes) -> None:
    """The old file stays whole until the new one is complete."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_new(path: Path, content: bytes) -> Path:
    """Where `path` holds something else, report.html becomes report_2.html, and so on."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}_{n}") for n in count(1))
    with failure_explained(path):
        free = next(name for name in names if not name.exists() or name.read_bytes() == content)
        if not free.exists():
            write_whole(free, content)
    return free


def write_new(files: Mapping[Path, str | bytes]) -> list[Path]:
    """Write all of the files, or none if one exists and holds something else."""
    for path, content in files.items():
        if path.exists() and content != (
            path.read_bytes() if isinstance(content, bytes) else path.read_text("utf-8", "replace")
        ):
            raise InputError(
                f"'{path}' exists and holds something else; move it, or choose another --out."
            )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(files)
