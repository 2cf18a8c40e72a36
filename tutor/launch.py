"""Give a student their own copy of the course, and open it in JupyterLab."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tutor._common.paths import NOTEBOOKS

FIRST_LESSON = "00_start_here.ipynb"
# Turns off news and the check for updates. Jupyter merges it with an administrator's settings.
LAB_SETTINGS = Path(__file__).parent / "lab_settings"


def copy_course(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the notebooks that `folder` lacks. Returns those copied, and those kept as changed."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, changed = [], []
    for source in sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("homework/*.ipynb")]):
        target = folder / source.relative_to(NOTEBOOKS)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            target.write_bytes(source.read_bytes())
            copied.append(target)
        elif target.read_bytes() != source.read_bytes():
            changed.append(target)
    return copied, changed


def open_lab(folder: Path, options: Sequence[str] = ()) -> int:
    """Run JupyterLab in `folder` until it is shut down, and return its exit status."""
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        # A classroom may have no network, and the course needs none.
        "--LabApp.extension_manager=readonly",
        *options,
    ]
    settings = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(LAB_SETTINGS)])
    environment = os.environ | {
        "JUPYTER_CONFIG_PATH": os.pathsep.join(settings),
        "JUPYTER_PREFER_ENV_PATH": "1",  # Another Python's kernel would not find this package.
    }
    with subprocess.Popen(command, cwd=folder, env=environment) as lab:
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab hears Ctrl+C too, and asks before it shuts down.
