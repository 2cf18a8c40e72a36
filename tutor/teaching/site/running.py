"""Run a lesson from top to bottom, outside JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from tutor._common.errors import InputError
from tutor.io.sheets import TABLE_SUFFIXES


def read_lesson(path: Path) -> NotebookNode:
    """A notebook file, in the current format."""
    try:
        notebook: NotebookNode = nbformat.read(path, 4)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"{path.name} is not a notebook; open it and save it again.") from error
    return notebook


def run_lesson(
    notebook: NotebookNode, name: str, folder: Path, extensions: Sequence[str] = ()
) -> NotebookNode:
    """Fill in the outputs, in a kernel with these IPython extensions.

    It runs in a copy of `folder`'s tables, so it writes nothing there.
    """
    # With no folders to search, the only kernel is this Python, which has this package.
    kernels = KernelSpecManager(kernel_dirs=[])
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    environment["TQDM_DISABLE"] = "1"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for table in folder.iterdir():
            if table.suffix.lower() in TABLE_SUFFIXES:
                Path(scratch, table.name).write_bytes(table.read_bytes())
        client = NotebookClient(
            notebook,
            AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels),
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=[
                "--InlineBackend.figure_formats=retina",
                "--log-level=ERROR",
                *(f"--ext={extension}" for extension in extensions),
            ],
        )
        try:
            client.execute(cwd=scratch, env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise InputError(
                f"{name} stopped with {error.ename}: {error.evalue} "
                "Open it in JupyterLab and repair that cell."
            ) from error
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if not _needs_jupyter(output)]
    return notebook


def _needs_jupyter(output: NotebookNode) -> bool:
    """A widget that has no HTML, or a form's spare copy for reopening it."""
    is_widget = "application/vnd.jupyter.widget-view+json" in output.get("data", {})
    return " data-spare>" in html_of(output) or (is_widget and not html_of(output))


def html_of(output: NotebookNode) -> str:
    """An output's HTML, if it has any."""
    return str(output.get("data", {}).get("text/html", ""))
