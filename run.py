"""Set up the course in .venv beside this file, and run it. Needs only Python.

python run.py              open the course in JupyterLab
python run.py COMMAND ...  any `tutor` command, such as: export --out site
python run.py test         run the tests
python run.py lint         run ruff and mypy
python run.py benchmark    time the package beside its peers
python run.py versions     try the requirements on other platforms, and at their lowest versions
"""

# An old Python must get as far as the message that asks for a newer one.
from __future__ import annotations

import os
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# Each task: the extras that it needs, and the modules that it runs.
TASKS = {
    "test": ("[test]", [["pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]]),
    "lint": ("[test,lint]", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]),
    "benchmark": ("[test]", [["pytest", "tests/benchmarks", "-o", "python_files=bench_*.py"]]),
    "versions": ("[test]", [["pytest", "tests/setup/check_versions.py", "-n", "4"]]),
}
# The `tutor` commands that need more than the course does.
EXTRAS = {"export": "[site]"}
# Students have no compiler. Where a library's newest release has no wheel, pip takes an older one.
WHEELS_ONLY = "--only-binary=:all:"
NOT_INSTALLED = """
The set-up did not finish. The lines above give pip's reason.
- If it could not connect, check your network and run the same command again.
- If it found a conflict or no matching version, a library is not ready-made for this Python.
  Install a 64-bit Python 3.13 from python.org, and run the same command with that.
  A Mac with an Apple chip also needs macOS 12 or newer."""


def run(arguments: list[str], folder: Path | None = None) -> int:
    """Run a module in the environment, and return its exit status."""
    # As if it were activated, so that a terminal in JupyterLab finds the `tutor` command.
    path = {"PATH": os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])}
    command = [str(PYTHON), "-m", *arguments]
    with subprocess.Popen(command, cwd=folder, env=os.environ | path) as process:
        while process.returncode is None:
            # The module hears Ctrl+C too, and decides for itself when to stop.
            with suppress(KeyboardInterrupt):
                process.wait()
    return process.returncode


def working_python() -> str | None:
    """The version of the environment's Python, or None if that does not start or has no pip."""
    code = "import importlib.metadata, sys; importlib.metadata.version('pip'); print(sys.version)"
    try:
        answer = subprocess.run([PYTHON, "-I", "-c", code], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return answer.stdout.decode().strip()


def prepare_environment() -> None:
    """Make the environment, but never over one that works: JupyterLab may be running from it."""
    config = ENVIRONMENT / "pyvenv.cfg"
    lines = config.read_text("utf-8").splitlines() if config.exists() else []
    # venv notes the folder that it was made for, which all its scripts name. Other tools don't.
    made_by = next((line for line in lines if line.startswith("command =")), "")
    moved = made_by and not os.path.normcase(made_by).endswith(os.path.normcase(f" {ENVIRONMENT}"))
    receipts = list(ENVIRONMENT.glob("installed*.txt"))
    version = working_python() if lines and not moved else None
    # A set-up that never finished starts afresh when it is tried with another Python.
    if version and (receipts or version == sys.version):
        return
    try:
        for receipt in receipts:
            receipt.unlink()
        symlinks = sys.platform != "win32"
        venv.create(ENVIRONMENT, clear=bool(made_by), with_pip=True, symlinks=symlinks)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise SystemExit(
            f"Could not make {ENVIRONMENT}: {error}\n"
            "Close JupyterLab, check that you may write to this folder, and try again."
        ) from error


def install(extras: str) -> None:
    """Install once, and again when the requirements change. Later runs need no network."""
    prepare_environment()
    receipt = ENVIRONMENT / f"installed{extras}.txt"
    wanted = str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    pip = ["pip", "install", "--disable-pip-version-check", WHEELS_ONLY]
    if run([*pip, "--editable", f".{extras}"], ROOT):
        raise SystemExit(NOT_INSTALLED)
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("The course needs Python 3.11 or newer; install it from python.org.")
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["start", *arguments]
    if arguments[0] not in TASKS:
        install(EXTRAS.get(arguments[0], ""))
        return run(["tutor", *arguments])
    extras, commands = TASKS[arguments[0]]
    install(extras)
    for command in commands:
        status = run([*command, *arguments[1:]], ROOT)
        if status:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
