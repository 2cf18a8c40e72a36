"""Save a file under a name that is free, so that nothing is ever replaced."""

from itertools import count
from pathlib import Path

from tutor._common.errors import InputError
from tutor._common.files import write_whole


def save_new(path: Path, content: bytes) -> Path:
    """Where `path` holds something else, report.html becomes report_2.html, and so on."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}_{n}") for n in count(1))
    try:
        free = next(name for name in names if not name.exists() or name.read_bytes() == content)
        if not free.exists():
            write_whole(free, content)
    except OSError as error:
        raise InputError(
            f"Cannot write '{path}': {error.strerror}. Work in a folder that exists and is yours."
        ) from error
    return free
