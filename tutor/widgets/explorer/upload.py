"""A button that takes a file from the reader's computer, and keeps it beside the notebook."""

from pathlib import Path, PureWindowsPath
from typing import Any

import traitlets
from anywidget import AnyWidget

from tutor._common.errors import InputError
from tutor._common.files import save_new
from tutor.io.reading import read_table

# Jupyter takes messages of up to 10 MiB.
MOST_BYTES = 10_000_000


class Upload(AnyWidget):
    """Its `value` is that of `ipywidgets.FileUpload`, but a file too large has no content."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    limit = traitlets.Int(MOST_BYTES).tag(sync=True)
    value: Any = traitlets.List().tag(sync=True, echo_update=False)


def kept(file: dict[str, Any]) -> Path:
    """Save an uploaded table, so that the script finds it."""
    if file["size"] > MOST_BYTES:
        raise InputError(
            "The file is too large to upload here. Drag it into JupyterLab's list of files, "
            f"and run widgets.explore({file['name']!r})."
        )
    try:
        read_table(file["content"], quiet=True)
    except InputError as error:
        raise InputError(
            f"{error} To give arguments, drag the file into JupyterLab's list of files, "
            "and run widgets.explore(tutor.read_table(...))."
        ) from error
    # This kind of path drops folders written with either slash.
    return save_new(Path(PureWindowsPath(file["name"]).name), bytes(file["content"]))
