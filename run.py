"""Set up the course in .venv beside this file, and run it. Needs only Python.

python run.py              open the course in JupyterLab
python run.py COMMAND ...  any `tutor` command, such as: export --out site
python run.py test         run the tests
python run.py lint         run ruff and mypy
python run.py benchmark    time the package beside its peers
"""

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
}
# The `tutor` commands that need more than the course does.
EXTRAS = {"export": "[site]"}


def run(arguments: list[str], folder: Path | None = None) -> None:
    """Run a module in the environment, and stop if it fails."""
    # As if it were activated, so that a terminal in JupyterLab finds the `tutor` command.
    path = {"PATH": os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])}
    command = [str(PYTHON), "-m", *arguments]
    with subprocess.Popen(command, cwd=folder, env=os.environ | path) as process:
        while process.returncode is None:
            # The module hears Ctrl+C too, and decides for itself when to stop.
            with suppress(KeyboardInterrupt):
                process.wait()
    if process.returncode:
        raise SystemExit(process.returncode)


def install(extras: str) -> None:
    """Install once, and again when the requirements change. Later runs need no network."""
    receipt = ENVIRONMENT / f"installed{extras}.txt"
    wanted = str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    run(["pip", "install", "--disable-pip-version-check", "--editable", f".{extras}"], ROOT)
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("The course needs Python 3.11 or newer; install it from python.org.")
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["start", *arguments]
    if arguments[0] not in TASKS:
        install(EXTRAS.get(arguments[0], ""))
        run(["tutor", *arguments])
        return
    extras, commands = TASKS[arguments[0]]
    install(extras)
    for command in commands:
        run([*command, *arguments[1:]], ROOT)


if __name__ == "__main__":
    main(sys.argv[1:])
