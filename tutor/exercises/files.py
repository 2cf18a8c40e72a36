"""Write files without replacing anyone's work."""

from collections.abc import Mapping
from pathlib import Path

from tutor.tables.errors import InputError


def write_new(files: Mapping[Path, str]) -> list[Path]:
    """Write all of the files, or none if one exists and holds something else."""
    for path, text in files.items():
        if path.exists() and path.read_text("utf-8", "replace") != text:
            raise InputError(
                f"'{path}' exists and holds something else; move it, or choose another --out."
            )
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")
    return list(files)
