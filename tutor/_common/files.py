"""Write files without losing anyone's work."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from uuid import uuid4

from tutor._common.errors import InputError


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


def write_new(files: Mapping[Path, str | bytes]) -> list[Path]:
    """Write all of the files, or none if one exists and holds something else."""
    for path, content in files.items():
        read = (
            path.read_bytes
            if isinstance(content, bytes)
            else partial(path.read_text, "utf-8", "replace")
        )
        if path.exists() and read() != content:
            raise InputError(
                f"'{path}' exists and holds something else; move it, or choose another --out."
            )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(files)
