"""An assignment made without programming: a spreadsheet, or a few lines of TOML."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from tutor._common import checks
from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment
from tutor.exercises.catalogue import TABLE_HOMEWORK, builder_named
from tutor.exercises.class_table import ClassTable, check_column, class_table
from tutor.exercises.draw import EDITION
from tutor.io.reading import read_table

_EXAMPLES = {
    "title": '"Soils of the valley"',
    "introduction": '"Hand it in by Friday."',
    "table": '"soil.xlsx"',
    "sheet": '"2026"',
    "columns": '["pH", "humus"]',
    "questions": '["ward.by_hand", "kmeans.iteration"]',
}
_LISTS = ("columns", "questions")
_HOW_TO_WRITE = (
    'Put text between straight quotes, "like this", and a list between brackets, with commas: '
    '["one", "two"]. Give each setting once, and write / between folders.'
)


@dataclass(frozen=True)
class Chosen(Assignment):
    """Questions by their `names`; with none, the usual ones about the `table`."""

    names: Sequence[str] = field(default=(), kw_only=True)
    table: ClassTable | None = field(default=None, kw_only=True)
    is_bare_table: bool = field(default=False, kw_only=True)

    def files(self) -> dict[str, bytes]:
        """What students need, the file that their notebook names first. None holds her comments."""
        settings: dict[str, object] = {"title": self.title, "introduction": self.introduction}
        files = {}
        if self.table:
            self.table.check_reads_back()
            settings["table"], files[self.table.file] = self.table.file, self.table.content()
        settings["questions"] = list(self.names or TABLE_HOMEWORK)
        lines = (f"{key} = {json.dumps(v, ensure_ascii=False)}\n" for key, v in settings.items())
        own = {f"{self.name}.toml": "".join(lines).encode()}
        return files if self.is_bare_table else own | files


def _name_of(path: Path) -> str:
    stem = unicodedata.normalize("NFC", path.stem.removesuffix(".toml"))
    return re.sub(r"[^\w-]+", "-", stem).strip("-")[:50] or "homework"


def _chosen(
    path: Path, table: ClassTable | None, settings: dict[str, Any], *, is_bare_table: bool = False
) -> Chosen:
    name, names = _name_of(path), settings.get("questions", ())
    asked = list(names or TABLE_HOMEWORK)
    # Only what decides a key goes in, so that she can still correct the title.
    frame = table and [*table.frame.columns, *table.frame.index, table.frame.to_numpy().tolist()]
    return Chosen(
        name,
        settings.get("title") or path.stem.removesuffix(".toml"),
        [builder_named(each, table) for each in asked],
        settings.get("introduction", ""),
        EDITION,
        fingerprint=sha256(json.dumps([asked, frame]).encode()).hexdigest()[:6],
        names=names,
        table=table,
        is_bare_table=is_bare_table,
    )


def from_table(path: Path) -> Chosen:
    table = class_table(read_table(path, quiet=True), path, f"{_name_of(path)}.csv")
    return _chosen(path, table, {}, is_bare_table=True)


@dataclass(frozen=True)
class _Lines:
    """A TOML file, which can say where something is written."""

    path: Path
    text: str

    def error(self, line: int, problem: object) -> InputError:
        lines = self.text.split("\n")
        return InputError(f"{self.path.name}, line {line}: {lines[line - 1].strip()}\n{problem}")

    @contextmanager
    def about(self, key: str, value: str = "") -> Iterator[None]:
        """Give an error the line of a setting, or of one `value` in its list."""
        try:
            yield
        except InputError as error:
            starts = rf"""^[ \t\["']*{re.escape(key)}(?![\w-])"""
            within = rf"""(?:.*\n)*?[^#\n]*?["']{re.escape(value)}["']"""
            found = re.search(starts + within, self.text, re.MULTILINE) if value else None
            found = found or re.search(starts, self.text, re.MULTILINE)
            line = 1 + self.text.count("\n", 0, found.end() if found else 0)
            raise self.error(line, error) from error

    def settings(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            # Before Python 3.14 the place is only in the message, which has none for the end.
            found = re.search(r"line (\d+), column", str(error))
            line = int(found[1]) if found else 1 + self.text.rstrip().count("\n")
            problem = f"This line, or the end of the one before, cannot be read. {_HOW_TO_WRITE}"
            raise self.error(line, problem) from error


def _lines(path: Path) -> _Lines:
    content = path.read_bytes()
    try:
        return _Lines(path, content.decode("utf-8-sig").replace("\r\n", "\n"))
    except UnicodeDecodeError as error:
        lines = _Lines(path, content.decode("utf-8", "replace"))
        line = 1 + content.count(b"\n", 0, error.start)
        raise lines.error(line, "Save the file as plain text, in the encoding UTF-8.") from error


def _check_setting(key: str, value: object, settings: dict[str, Any]) -> None:
    if (meant := checks.as_choice(key, _EXAMPLES, "setting")) != key:
        raise InputError(f"Write it as {meant}.")
    items = value if isinstance(value, list) else [value]
    is_text = bool(items) and all(isinstance(item, str) for item in items)
    if not is_text or isinstance(value, list) != (key in _LISTS):
        raise InputError(f"Write it like this: {key} = {_EXAMPLES[key]}")
    if key in ("sheet", "columns") and "table" not in settings:
        raise InputError(f"This needs a table. Add a line such as table = {_EXAMPLES['table']}")


def _table_of(lines: _Lines, settings: dict[str, Any]) -> ClassTable:
    path, columns = lines.path.parent / settings["table"], settings.get("columns", ())
    with lines.about("sheet" if "sheet" in settings and path.is_file() else "table"):
        read = read_table(path, sheet=settings.get("sheet"), quiet=True)
    for name in columns:
        with lines.about("columns", name):
            check_column(read, name)
    with lines.about("table"):
        return class_table(read, path, f"{_name_of(lines.path)}.csv", columns)


def from_toml(path: Path) -> Chosen:
    lines = _lines(path)
    settings, table = lines.settings(), None
    for key, value in settings.items():
        with lines.about(key):
            _check_setting(key, value, settings)
    if "table" in settings:
        table = _table_of(lines, settings)
    elif "questions" not in settings:
        raise InputError(
            f"{path.name} asks nothing. Add a line such as questions = {_EXAMPLES['questions']}"
        )
    for name in settings.get("questions", ()):
        with lines.about("questions", name):
            builder_named(name, table)
    return _chosen(path, table, settings)
