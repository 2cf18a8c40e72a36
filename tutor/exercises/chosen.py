"""An assignment made without programming: a spreadsheet, or a few lines of TOML."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomli

from tutor._common import checks
from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment
from tutor.exercises.catalogue import TABLE_HOMEWORK, builder_named
from tutor.exercises.class_table import ClassTable, check_column, class_table
from tutor.exercises.draw import EDITION
from tutor.exercises.programmed import error_at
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
    "This line, or the end of the one before, cannot be read. "
    'Put text between straight quotes, "like this", and a list between brackets, with commas: '
    '["one", "two"]. Give each setting once, and write / between folders.'
)


@dataclass(frozen=True, kw_only=True)
class Chosen(Assignment):
    """Questions by their `names`; with none, the usual ones about the `table`."""

    names: Sequence[str]
    table: ClassTable | None


def _name_of(path: Path) -> str:
    stem = unicodedata.normalize("NFC", path.stem.removesuffix(".toml"))
    return re.sub(r"[^\w-]+", "-", stem).strip("-")[:50] or "homework"


def _table_file(table: ClassTable) -> dict[str, bytes]:
    table.check_reads_back()
    return {table.file: table.content()}


def _toml_files(chosen: Chosen) -> dict[str, bytes]:
    """The settings are written afresh, so that students get none of her comments."""
    settings: dict[str, object] = {"title": chosen.title, "introduction": chosen.introduction}
    if chosen.table:
        settings["table"] = chosen.table.file
    settings["questions"] = list(chosen.names or TABLE_HOMEWORK)
    lines = (f"{key} = {json.dumps(v, ensure_ascii=False)}\n" for key, v in settings.items())
    beside = _table_file(chosen.table) if chosen.table else {}
    return {f"{chosen.name}.toml": "".join(lines).encode()} | beside


def _chosen(path: Path, table: ClassTable | None, settings: dict[str, Any]) -> Chosen:
    names = settings.get("questions", ())
    asked = list(names or TABLE_HOMEWORK)
    # Only what decides a key goes in, so that she can still correct the title.
    frame = table and [*table.frame.columns, *table.frame.index, table.frame.to_numpy().tolist()]
    return Chosen(
        _name_of(path),
        settings.get("title") or path.stem.removesuffix(".toml"),
        [builder_named(each, table) for each in asked],
        settings.get("introduction", ""),
        EDITION,
        fingerprint=sha256(json.dumps([asked, frame]).encode()).hexdigest()[:6],
        notes=table.notes if table else (),
        names=names,
        table=table,
    )


def from_table(path: Path) -> Chosen:
    table = class_table(read_table(path, quiet=True), path, f"{_name_of(path)}.csv")
    return replace(_chosen(path, table, {}), files=partial(_table_file, table))


@contextmanager
def _about(path: Path, key: str, value: str = "") -> Iterator[None]:
    """Give an error the line of a setting, or of one `value` in its list."""
    try:
        yield
    except InputError as error:
        text, starts = path.read_text("utf-8-sig"), rf"""(?m)^[ \t\["']*{re.escape(key)}(?![\w-])"""
        within = rf"""(?:.*\n)*?[^#\n]*?["']{re.escape(value)}["']""" if value else ""
        found = re.search(starts + within, text) or re.search(starts, text)
        raise error_at(path, 1 + text.count("\n", 0, found.end() if found else 0), error) from error


def _settings_in(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(path.read_text("utf-8-sig").rstrip())
    except UnicodeDecodeError as error:
        line = 1 + error.object.count(b"\n", 0, error.start)
        raise error_at(path, line, "Save the file as plain text, in the encoding UTF-8.") from error
    except tomli.TOMLDecodeError as error:  # Before Python 3.14, tomllib's has no `lineno`.
        raise error_at(path, error.lineno, _HOW_TO_WRITE) from error


def _check_setting(key: str, value: object, settings: dict[str, Any]) -> None:
    if (meant := checks.as_choice(key, _EXAMPLES, "setting")) != key:
        raise InputError(f"Write it as {meant}.")
    items = value if isinstance(value, list) else [value]
    is_text = bool(items) and all(isinstance(item, str) for item in items)
    if not is_text or isinstance(value, list) != (key in _LISTS):
        raise InputError(f"Write it like this: {key} = {_EXAMPLES[key]}")
    if key in ("sheet", "columns") and "table" not in settings:
        raise InputError(f"This needs a table. Add a line such as table = {_EXAMPLES['table']}")


def _table_of(toml: Path, settings: dict[str, Any]) -> ClassTable:
    path, columns = toml.parent / settings["table"], settings.get("columns", ())
    with _about(toml, "sheet" if "sheet" in settings and path.is_file() else "table"):
        read = read_table(path, sheet=settings.get("sheet"), quiet=True)
    for name in columns:
        with _about(toml, "columns", name):
            check_column(read, name)
    with _about(toml, "table"):
        return class_table(read, path, f"{_name_of(toml)}.csv", columns)


def from_toml(path: Path) -> Chosen:
    settings, table = _settings_in(path), None
    for key, value in settings.items():
        with _about(path, key):
            _check_setting(key, value, settings)
    if "table" in settings:
        table = _table_of(path, settings)
    elif "questions" not in settings:
        raise InputError(
            f"{path.name} asks nothing. Add a line such as questions = {_EXAMPLES['questions']}"
        )
    for name in settings.get("questions", ()):
        with _about(path, "questions", name):
            builder_named(name, table)
    chosen = _chosen(path, table, settings)
    return replace(chosen, files=partial(_toml_files, chosen))
