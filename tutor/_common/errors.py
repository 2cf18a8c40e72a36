"""The error raised for bad input, and the stated limits past which work is refused."""

from collections.abc import Iterable

MAX_UNITS_FOR_DISTANCES = 20_000
MAX_UNITS_FOR_WARD = 100_000
MAX_UNITS_FOR_OPTIMUM = 40
MAX_PARTIAL_PARTITIONS = 20_000_000
MAX_STARTS = 100_000
MAX_REPEATS = 10_000
MAX_MAGNITUDE = 1e100


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the cure.

    >>> import tutor
    >>> tutor.kmeans(tutor.datasets.abcd(), 5)
    Traceback (most recent call last):
    tutor._common.errors.InputError: k = 5 is too large: ...
    """


def listing(items: Iterable[object], most: int = 5) -> str:
    """Quote the first few items, for a message."""
    quoted = [f"'{item}'" for item in items]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def check_matrix_fits(n: int) -> None:
    """Refuse an n × n matrix that is past the limit, before any memory is taken."""
    if n > MAX_UNITS_FOR_DISTANCES:
        raise InputError(
            f"A distance matrix of {n:,} units would need {8 * n * n / 1e9:,.1f} GB of memory, and "
            f"the limit is {MAX_UNITS_FOR_DISTANCES:,} units. Use k-means, which needs no matrix: "
            f"tutor.kmeans(table, k). Nor does Ward's method, up to {MAX_UNITS_FOR_WARD:,} units. "
            "Or take a sample: table.sample(5000)."
        )
