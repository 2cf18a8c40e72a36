"""An assignment in a lecturer's .py file. It runs in its own folder, and a slip names its line."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any

from tutor._common.errors import InputError
from tutor._common.files import write_new
from tutor.exercises.answers import Answer
from tutor.exercises.assignment import Assignment
from tutor.exercises.draw import Draw
from tutor.exercises.question import Builder, Question
from tutor.io.sheets import TABLE_SUFFIXES

_HIDDEN = re.compile(r"(^|/)\.")
_KEEP_BESIDE = 'Keep the data beside the .py file, and open it by its name alone: "soil.csv".'


def error_at(path: Path, line: int, problem: object) -> InputError:
    """An error that quotes a line of her file, unless that is 0."""
    source = path.read_text("utf-8-sig", "replace").split("\n")[line - 1].strip()
    place = f"{path.name}, line {line}: {source}" if line else f"{path.name}:"
    return InputError(f"{place}\n{problem}")


@contextmanager
def _running(path: Path, line: int = 0) -> Iterator[None]:
    """`line` is blamed if the error arose outside her file."""
    try:
        with chdir(path.parent):
            yield
    except Exception as error:
        frames = walk_tb(error.__traceback__)
        line = [line, *(n for frame, n in frames if frame.f_code.co_filename == str(path))][-1]
        problem = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == str(path):
            line, problem = error.lineno or 0, f"Python cannot read this: {error.msg}."
        raise error_at(path, line, problem) from error


def _ask(builder: Builder, path: Path, draw: Draw) -> Question:
    code = getattr(builder, "__code__", None)
    with _running(path, code.co_firstlineno if code and code.co_filename == str(path) else 0):
        question = builder(draw)
        if not isinstance(question, Question):
            raise InputError("This function gives no question. End it with return Question(…).")
        parts = question.parts
        if not isinstance(parts, dict) or not all(isinstance(p, Answer) for p in parts.values()):
            raise InputError("Give this question's answer its kind, as in Number(2.5).")
        # A key or a text of the wrong kind would otherwise fail later, far from her file.
        _ = question.key(), question.wording
    return question


def from_python(path: Path) -> Assignment:
    path = path.resolve()
    with _running(path):
        found = run_path(str(path)).get("assignment")
    if not isinstance(found, Assignment):
        raise InputError(
            f"'{path.name}' defines no assignment; end it with assignment = Assignment(…)."
        )
    builders = [partial(_ask, builder, path) for builder in found.builders]
    return replace(found, builders=builders, files=partial(_files_needed, path))


@cache
def _listeners() -> list[Callable[[Path], None]]:
    """Python never removes an audit hook, so there is one, which tells whoever is listed."""
    listeners: list[Callable[[Path], None]] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if listeners and event == "open" and not isinstance(arguments[0], int):
            listeners[-1](Path(os.fsdecode(arguments[0])).absolute())

    sys.addaudithook(hook)
    return listeners


def _files_used(path: Path) -> set[Path]:
    """What the assignment opens or imports, and the files beside it that its questions name."""
    opened: set[Path] = set()
    _listeners().append(opened.add)
    try:
        assignment = from_python(path)
        # Students may draw different files.
        text = "\n".join(q.wording for n in range(30) for q in assignment.questions(n).values())
    finally:
        _listeners().pop()
    named = {path.parent / quote for mark in "\"'`" for quote in text.split(mark)}
    imported = {path.parent / f"{module}.py" for module in sys.modules}
    # Path.is_file would raise an error for a long sentence that stands between two quotes.
    return set(map(Path, filter(os.path.isfile, map(os.path.normpath, opened | named | imported))))


def _is_hers(file: Path) -> bool:
    """Python, its packages and their caches may lie in her folder too."""
    installed = (Path(sys.base_prefix, "lib"), Path(sys.prefix), Path(__file__).parents[1])
    return file.suffix != ".pyc" and not any(map(file.is_relative_to, installed))


def _files_needed(path: Path) -> dict[str, bytes]:
    """The .py file and all that it needs. A trial in an empty folder shows that nothing lacks."""
    folder = path.parent
    inside = sorted(p for p in _files_used(path) if p.is_relative_to(folder) and _is_hers(p))
    names = [p.relative_to(folder).as_posix() for p in [path, *inside]]
    files = {name: (folder / name).read_bytes() for name in names if not _HIDDEN.search(name)}
    with TemporaryDirectory() as temporary:
        trial = Path(temporary).resolve()
        write_new({trial / name: content for name, content in files.items()})
        try:
            used = _files_used(trial / path.name)
        except InputError as error:
            raise InputError(f"It would fail for students. {error}\n{_KEEP_BESIDE}") from error
    for file in filter(_is_hers, sorted(used)):
        is_data = file in inside or file.suffix.lower() in TABLE_SUFFIXES
        if is_data and not file.is_relative_to(trial):
            raise InputError(f"{path.name} reads '{file}', which students lack. {_KEEP_BESIDE}")
    return files
