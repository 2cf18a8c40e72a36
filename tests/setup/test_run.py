"""run.py, with real environments and a real pip, on a tiny project that needs no network."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
SCRIPTS = ".venv/Scripts" if sys.platform == "win32" else ".venv/bin"
PYPROJECT = 'build-system = {requires = [], build-backend = "backend", backend-path = ["."]}'
BACKEND = """
import shutil
def build_editable(folder, *_):
    shutil.copy("course-1-py3-none-any.whl", folder)
    return "course-1-py3-none-any.whl"
"""


def write_wheel(folder, name, modules, *metadata):
    head = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1"]
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for module, source in modules.items():
            wheel.writestr(module, source)
        wheel.writestr(f"{name}-1.dist-info/METADATA", "\n".join([*head, *metadata]))
        wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{name}-1.dist-info/RECORD", "")


@pytest.fixture
def project(tmp_path):
    """It needs `library`, whose release 1 is a wheel and whose release 2 needs a compiler."""
    folder = tmp_path / "moj tečaj"
    (folder / "index").mkdir(parents=True)
    shutil.copy(ROOT / "run.py", folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    modules = {"tutor.py": "import library; print('The course runs.')"}
    write_wheel(folder, "course", modules, "Requires-Dist: library", "Provides-Extra: site")
    write_wheel(folder / "index", "library", {"library.py": ""})
    (tmp_path / "setup.py").write_text("raise SystemExit('There is no compiler.')")
    with tarfile.open(folder / "index/library-2.tar.gz", "w:gz") as source:
        source.add(tmp_path / "setup.py", "library-2/setup.py")
    return folder


def run(project, *arguments):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": (project / "index").as_uri()}
    return subprocess.run(
        [sys.executable, "run.py", *arguments],
        cwd=project,
        env=os.environ | offline | {"PYTHONPATH": "", "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def test_it_installs_wheels_and_never_makes_a_working_environment_again(project):
    assert run(project).endswith("The course runs.\n")
    made = (project / ".venv/pyvenv.cfg").stat().st_mtime_ns
    assert run(project) == "The course runs.\n"

    (project / "pyproject.toml").write_text(PYPROJECT + "\n# A new release.")
    printed = run(project, "export")
    assert printed.startswith("Setting up")
    assert printed.endswith("The course runs.\n")
    assert (project / ".venv/pyvenv.cfg").stat().st_mtime_ns == made


def test_a_missing_wheel_names_the_cure_and_the_next_run_finishes(project):
    (project / "index/library-1-py3-none-any.whl").unlink()
    printed = run(project)
    assert "Install a 64-bit Python" in printed
    assert "The course runs." not in printed
    write_wheel(project / "index", "library", {"library.py": ""})
    assert run(project).endswith("The course runs.\n")


def test_scripts_work_after_the_folder_is_moved(project):
    run(project)
    moved = project.rename(project.with_name("elsewhere"))
    assert run(moved).endswith("The course runs.\n")
    assert b"elsewhere" in subprocess.check_output([moved / SCRIPTS / "pip", "--version"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not link to its Python")
def test_the_environment_is_made_again_when_its_python_is_gone(project):
    run(project)
    for python in (project / SCRIPTS).glob("python*"):
        python.unlink()
        python.symlink_to(project / "uninstalled")
    assert run(project).endswith("The course runs.\n")


def test_a_half_made_environment_is_finished(project):
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", project / ".venv"])
    assert run(project).endswith("The course runs.\n")


def test_another_tools_environment_is_not_emptied(project):
    (project / ".venv").mkdir()
    (project / ".venv/pyvenv.cfg").write_text("uv = 0.9")
    (project / ".venv/mine.txt").write_text("mine")
    assert run(project).endswith("The course runs.\n")
    assert (project / ".venv/mine.txt").read_text() == "mine"


def test_another_python_replaces_only_an_unfinished_environment(project, monkeypatch):
    prepare = runpy.run_path(project / "run.py")["prepare_environment"]
    prepare()
    monkeypatch.setattr(sys, "version", f"{sys.version} (another)")
    receipt, leftover = project / ".venv/installed.txt", project / ".venv/leftover"
    receipt.touch()
    leftover.touch()
    prepare()
    assert leftover.exists()
    receipt.unlink()
    prepare()
    assert not leftover.exists()


def test_an_environment_that_cannot_be_made_names_the_cure(project):
    (project / ".venv").touch()
    printed = run(project)
    assert "Close JupyterLab" in printed
    assert "Traceback" not in printed


def test_an_old_python_is_asked_for_a_newer_one(project, monkeypatch):
    ast.parse((project / "run.py").read_text("utf-8"), feature_version=(3, 7))
    script = runpy.run_path(project / "run.py")
    # Python 3.9, which macOS offers, cannot evaluate this annotation.
    assert script["run"].__annotations__["folder"] == "Path | None"
    monkeypatch.setattr(sys, "version_info", (3, 9, 6))
    with pytest.raises(SystemExit, match=r"Python 3\.11 or newer"):
        script["main"]([])


def test_the_conda_environment_suits_binder_and_installs_wheels():
    python, *_, rest = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    assert python.startswith("python=3.")
    assert rest == {"pip": ["--only-binary=:all:", "."]}
