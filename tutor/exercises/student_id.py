"""Student IDs as people type them."""

import unicodedata
from numbers import Real

from tutor._common import checks
from tutor._common.errors import InputError

_LONGEST = 80


def as_id(value: object) -> str:
    """An ID as tidy text; empty if none has been filled in.

    >>> as_id(" 0712 3004 "), as_id(7123004.0), as_id(...)
    ('07123004', '7123004', '')
    """
    if value is None or value is Ellipsis:
        return ""
    if isinstance(value, Real) and not isinstance(value, bool):
        value = str(value).removesuffix(".0")
    if not isinstance(value, str) or len(value) > _LONGEST:
        raise InputError(
            f"A student ID is text of up to {_LONGEST} characters, but this is "
            f'{checks.describe_value(value)}. Write it in quotes: student_id = "71230045".'
        )
    letters = unicodedata.normalize("NFKC", value)
    return "".join(c for c in letters if c.isprintable() and not c.isspace()).strip(".")


def canonical(student: str) -> str:
    """The form that seeds and matches an ID. Spreadsheets drop leading zeros, so they cannot count.

    >>> canonical("0071") == canonical("71"), canonical("AB12") == canonical("ab12")
    (True, True)
    """
    return (student.lstrip("0") or "0") if student.isdecimal() else student.casefold()
