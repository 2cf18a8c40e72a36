"""The requirements against the package index: `python run.py versions`. Needs a network."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from run import WHEELS_ONLY

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
# The oldest and the newest Python that each platform is known to have wheels for.
PYTHONS = {
    "x86_64-apple-darwin": ["3.11", "3.14"],
    "aarch64-apple-darwin": ["3.11", "3.14"],
    "x86_64-pc-windows-msvc": ["3.11", "3.14"],
    "aarch64-pc-windows-msvc": ["3.12", "3.14"],
    "x86_64-manylinux_2_28": ["3.11", "3.14"],
    "aarch64-manylinux_2_28": ["3.11", "3.14"],
}


def output_of(*command):
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_lesson_runs_on_the_lowest_versions(tmp_path):
    python = tmp_path / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    output_of(*UV, "venv", "--python", sys.executable, tmp_path / "venv")
    install = [*UV, "pip", "install", "--python", python]
    lowest = ["--resolution=lowest-direct", WHEELS_ONLY]
    output_of(*install, *lowest, "--requirements=pyproject.toml", "--extra=site")
    output_of(*install, "--no-deps", "--editable=.")

    tutor = [python, "-m", "tutor"]
    assert "export" in output_of(*tutor, "--help")
    assert "--class-list" in output_of(*tutor, "grade", "--help")
    assert "Copied" in output_of(*tutor, "start", tmp_path / "course", "--no-lab")
    (tmp_path / "lessons").mkdir()
    shutil.copy(ROOT / "notebooks/05_stations_ward.ipynb", tmp_path / "lessons")
    output_of(*tutor, "export", "--lessons", tmp_path / "lessons", "--out", tmp_path / "site")
    assert "Portorož" in (tmp_path / "site/05_stations_ward.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("platform", "python"), [(name, python) for name in PYTHONS for python in PYTHONS[name]]
)
def test_the_requirements_resolve_from_wheels(platform, python):
    target = ["--python-platform", platform, "--python-version", python, WHEELS_ONLY]
    assert "jupyterlab==" in output_of(
        *UV, "pip", "compile", "pyproject.toml", "--extra=site", *target
    )
