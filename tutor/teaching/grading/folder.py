"""The graded folder: opening it, and replacing its files without losing anything."""

from hashlib import sha256
from pathlib import Path

from tutor._common.errors import InputError
from tutor._common.files import write_whole
from tutor.teaching.grading.grades_csv import GRADES
from tutor.teaching.grading.ledger import LEDGER, Ledger, load
from tutor.teaching.grading.pages import FEEDBACK, REPORT
from tutor.teaching.grading.upgrade import COMPUTED, from_format_1
from tutor.teaching.grading.upload import UPLOAD
from tutor.teaching.grading.workbook import MARKS

BACKUPS = "backups"


def open_ledger(out: Path) -> Ledger:
    """What the folder remembers. A new one has no assignment yet."""
    if (out / LEDGER).exists():
        return load(out / LEDGER)
    if (out / COMPUTED).exists():
        return from_format_1(out)
    for name in (GRADES, MARKS, REPORT, FEEDBACK, UPLOAD):
        if (out / name).exists():
            raise InputError(
                f"'{out / name}' exists without a {LEDGER} beside it, so it may be someone's "
                "work; choose another --out."
            )
    return Ledger()


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def write(path: Path, content: bytes) -> None:
    if content_of(path) != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def write_ours(out: Path, files: dict[str, bytes]) -> None:
    """Write these, and remove the pages of students who no longer have one."""
    for page in out.glob(f"{FEEDBACK}/student-*.html"):
        if page.relative_to(out).as_posix() not in files:
            page.unlink()
    for name, content in files.items():
        write(out / name, content)


def replace_hers(path: Path, as_read: bytes | None, content: bytes, back_up: bool) -> list[str]:
    """Replace a file that she may be working in. Gives a notice if that had to be left."""
    if as_read is not None and back_up:
        name = f"{path.stem}-{sha256(as_read).hexdigest()[:8]}{path.suffix}"
        write(path.parent / BACKUPS / name, as_read)
    if content_of(path) != as_read:
        return [f"{path.name} was saved during this run, so it was left alone. Grade again."]
    try:
        write(path, content)
    except PermissionError:
        return [
            f"{path.name} is open or read-only, so it is not up to date. Close it, and grade again."
        ]
    return []


def put_away_format_1(out: Path) -> None:
    """Its pages are the only record of the answers until the files are graded again."""
    if (out / COMPUTED).exists():
        for path in [*out.glob(f"{FEEDBACK}/*.html"), out / REPORT, out / GRADES, out / COMPUTED]:
            if (content := content_of(path)) is not None:
                write(out / BACKUPS / "format-1" / path.relative_to(out), content)
        (out / COMPUTED).unlink()
