"""From a text file or a workbook to a rectangle of cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, TypeAlias
from zipfile import BadZipFile, ZipFile

import numpy as np

from tutor._common import checks
from tutor._common.errors import InputError, listing
from tutor._common.spelling import Kind, kind_of
from tutor.io.cells import Cell, Cells, text_in, without_apostrophe

Source: TypeAlias = str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]

MAX_FILE_BYTES = 50_000_000
MAX_CELLS = 10_000_000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods"}
# Among all the encodings there are, a few accented letters often look like Chinese.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "cp1251", "cp1252"]
_SAMPLE_LINES = 200
_SAVE_AGAIN = "Open it in the program that made it, and save it as .xlsx or CSV."


@dataclass(frozen=True)
class Sheet:
    """Cells, and in `origin` the words for where they came from. A workbook has no separator."""

    cells: Cells
    origin: str
    separator: str | None = None
    hidden_rows: Sequence[int] = ()

    def text(self, cell: Cell) -> str:
        """What a cell says, in the characters that a keyboard would give for it."""
        text = cell if isinstance(cell, str) else text_in(cell)
        text = text if text.isascii() else unicodedata.normalize("NFC", text).replace("\u00a0", " ")
        return without_apostrophe(text) if self.separator and text[:1] == "'" else text


def load_sheet(
    source: Source,
    sheet: str | int | None,
    encoding: str | None,
    separator: str | None,
    decimal: str | None,
) -> Sheet:
    """Tell a workbook from text by its content, since file names often lie."""
    content = _content(source)
    if isinstance(content, bytes) and content.startswith(_WORKBOOK_SIGNATURES):
        return _workbook_sheet(content, sheet)
    if sheet is not None:
        raise InputError("This is a text file, which has no sheets. Leave out sheet=.")
    if isinstance(content, str):
        return _text_sheet(content, "text", separator, decimal)
    return _text_sheet(*_decode(content, encoding), separator, decimal)


def _content(source: Source) -> bytes | str:
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        try:
            with path.open("rb") as opened:
                return _content(opened)
        except (OSError, UnicodeError) as error:
            raise InputError(_why_unopened(str(source), path, error)) from None
    file = io.BytesIO(source) if isinstance(source, bytes | bytearray | memoryview) else source
    if not hasattr(file, "read"):
        raise InputError(
            "Expected the name of a file, such as 'stations.csv', "
            f"but got {checks.describe_value(source)}."
        )
    if hasattr(file, "seekable") and file.seekable():
        file.seek(0)  # An upload is read again whenever an argument changes.
    content: bytes | str = getattr(file, "buffer", file).read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. "
            "Save only the rows and columns that you need, or open it with pandas."
        )
    return content


def _why_unopened(typed: str, path: Path, error: Exception) -> str:
    if "://" in typed:
        return f"'{typed}' is a web address. Download the file first, and give its name."
    if not typed.isprintable():
        return (
            f"{typed[:60]!r} is not a file name. In a Windows path, write / in place of \\, "
            "as in 'C:/data/table.csv'."
        )
    if not isinstance(error, FileNotFoundError | IsADirectoryError | PermissionError):
        return f"Cannot open '{typed}': {error}."
    if path.is_file():
        return f"Cannot open '{typed}'. If it is open in Excel, close it there and try again."
    folder = next(each for each in (path.absolute(), *path.absolute().parents) if each.is_dir())
    tables = [each.name for each in folder.glob("*.*") if each.suffix.lower() in TABLE_SUFFIXES]
    near = get_close_matches(path.name, tables, n=5, cutoff=0)
    if not near:
        return f"There is no file '{typed}'. The folder {folder} has no tables; copy yours there."
    return f"There is no file '{typed}'. The folder {folder} has {listing(near)}."


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    import chardet

    if encoding is None:
        found = chardet.detect(content, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"This file is neither text nor a workbook. {_SAVE_AGAIN}")
    try:
        return content.decode(encoding), encoding.replace("ascii", "plain text")
    except (UnicodeError, LookupError, TypeError):
        raise InputError(
            f"The file cannot be read in the encoding {encoding!r}. "
            "Name the right one, such as encoding='utf-8' or encoding='cp1250'."
        ) from None


def _text_sheet(text: str, origin: str, separator: str | None, decimal: str | None) -> Sheet:
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if re.match(r"\s*(<(!doctype|html|\?xml|table)|[\[{]\s*[\[{\"]|%PDF)", text, re.IGNORECASE):
        raise InputError(f"This file is a web page, XML, JSON or PDF, not a table. {_SAVE_AGAIN}")
    if hint := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        separator, text = separator or hint[1], text[hint.end() :]
    start = "".join(islice(filter(str.strip, io.StringIO(text, newline=None)), _SAMPLE_LINES))
    separator = separator or _find_separator(start, decimal)
    rows: list[Sequence[str]] = []
    try:
        rows.extend(_split(text, separator))
        unclosed = len(rows) if text.count('"') % 2 and "\n" in "".join(rows[-1][-1:]) else 0
    except csv.Error:  # A cell grew past the parser's limit.
        unclosed = len(rows) + 1
    if unclosed:
        raise InputError(
            f"Row {unclosed} opens a quotation mark and leaves it open. Remove the mark."
        )
    cells = _rectangle(rows)
    between = SEPARATORS.get(separator, repr(separator))
    return Sheet(cells, f"{origin}, {between}" if cells.shape[1] > 1 else origin, separator)


def _split(text: str, separator: str) -> Iterator[Sequence[str]]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.strip() for line in lines)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if separator == " ":  # The words before the first number are one name: Murska Sobota 14.5.
            first = next((i for i, word in enumerate(row) if kind_of(word) != Kind.TEXT), 0)
            row = [" ".join(row[:first]), *row[first:]] if first > 1 else row
        yield tuple(map(str.strip, row))  # Unlike a list, this costs the garbage collector nothing.


def _find_separator(text: str, decimal: str | None) -> str:
    """Of the separators that cut the lines evenly, the one that leaves the numbers whole."""
    evenness, digits = {}, {}
    for separator in SEPARATORS:
        try:
            rows = list(filter(any, _split(text, separator)))
        except csv.Error:
            rows = []
        cut = [row for row in rows if len(row) > 1]
        if separator == " ":
            cut = [row for row in cut if not re.search("[\t;|]|, ", " ".join(row))]
        commonest = max(Counter(map(len, cut)).values(), default=0)
        # Triangles and lines that omit their last empty cells are uneven, but still count.
        evenness[separator] = (commonest + len(cut)) / 2 if 3 * len(cut) > len(rows) else 0
        digits[separator] = sum(len(c) for row in cut for c in row if kind_of(c) >= Kind.NUMBER)
    if not digits[" "] and any(evenness[each] for each in SEPARATORS if each != " "):
        evenness[" "] = 0
    if not any(evenness.values()):
        return ";"
    even = [each for each in SEPARATORS if evenness[each] >= 0.5 * max(evenness.values())]
    best = max(even, key=lambda each: (digits[each] * evenness[each], evenness[each]))
    return ";" if best in ", " and _is_one_column(text, decimal) else best


def _is_one_column(text: str, decimal: str | None) -> bool:
    """Whether 1,5 on a line of its own is one number and not two."""
    first, *rest = map(str.strip, io.StringIO(text))
    if any(kind_of(line) == Kind.TEXT for line in rest):
        return False
    if "," not in first:
        return True
    if kind_of(first) >= Kind.NUMBER and decimal is None:
        raise InputError(
            f"The line '{first}' could be one number or two. "
            "Pass decimal=',' if it is one, or separator=',' if it is two."
        )
    return decimal == ","


def _workbook_sheet(content: bytes, wanted: str | int | None) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if wanted is None:
            shown = SheetVisibleEnum.Visible
            candidates = [each.name for each in book.sheets_metadata if each.visible == shown]
        elif isinstance(wanted, str):
            candidates = [checks.as_choice(wanted, names, "sheet")]
        else:
            candidates = [names[checks.as_count(wanted, "sheet", most=len(names)) - 1]]
        sheets = {}
        for name in candidates:
            page = book.get_sheet_by_name(name, load_merged_cells=False)
            _check_size(page.total_height, page.total_width)
            sheets[name] = [list(map(_cell, row)) for row in page.to_python(skip_empty_area=False)]
    except CalamineError as error:
        raise InputError(
            f"This file is damaged, has a password, or is not a workbook ({error}). {_SAVE_AGAIN}"
        ) from None
    name = _first_table(sheets) if len(sheets) > 1 else candidates[0]
    others = listing(each for each, rows in sheets.items() if rows and each != name)
    origin = f"sheet '{name}'; sheet= chooses {others}" if others else f"sheet '{name}'"
    rows = sheets[name]
    if all(len(row) == 1 and isinstance(row[0], str) for row in rows):
        # Excel leaves each line in column A when it opens a CSV file from another country.
        return _text_sheet("\n".join(text_in(row[0]) for row in rows), origin, None, None)
    earlier = book.sheets_metadata[: names.index(name) + 1]
    number = sum(each.typ == SheetTypeEnum.WorkSheet for each in earlier)
    return Sheet(_rectangle(rows), origin, None, _hidden_rows(content, number))


def _hidden_rows(content: bytes, number: int) -> list[int]:
    """The rows that an .xlsx sheet hides or filters out, which the parser does not tell."""
    with suppress(BadZipFile, KeyError), ZipFile(io.BytesIO(content)) as book:
        xml = book.read(f"xl/worksheets/sheet{number}.xml")
        tags = re.findall(rb'<row [^>]*hidden="[1t][^>]*', xml) if b' hidden="' in xml else []
        return [int(row) - 1 for row in re.findall(rb' r="(\d+)"', b"".join(tags))]
    return []


def _first_table(sheets: dict[str, list[list[Cell]]]) -> str:
    """The first sheet with numbers side by side, which covers and lists of contents lack."""

    def weight(row: list[Cell]) -> float:
        numbers = {
            cell for cell in row if isinstance(cell, float) or kind_of(cell or "") > Kind.TEXT
        }
        return (len(numbers) if len(numbers) > 1 else 0) + sum(map(bool, row)) / 100

    sizes = {name: sum(map(weight, rows[:_SAMPLE_LINES])) for name, rows in sheets.items()}
    enough = min(max(sizes.values(), default=0) / 2, 10)
    return next(name for name, size in sizes.items() if size >= enough)


def _cell(value: object) -> Cell:
    if type(value) is float or type(value) is int:
        return float(value)
    return value.isoformat(" ") if isinstance(value, datetime) else str(value).strip()


def _check_size(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            f"The file has {height:,} rows and {width:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Save only the rows and columns that you need."
        )


def _rectangle(rows: Sequence[Sequence[Cell]]) -> Cells:
    width = max(map(len, rows), default=0)
    _check_size(len(rows), width)
    padded = [row if len(row) == width else [*row, *[None] * (width - len(row))] for row in rows]
    return np.array(padded, dtype=object).reshape(len(rows), width)
