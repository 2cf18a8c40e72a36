"""Long work: a progress bar, and threads."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from operator import length_hint
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

T = TypeVar("T")
V = TypeVar("V")


# Bars within bars garble a notebook's output, so only the outermost work has one.
_ONE_BAR = Lock()
_libraries = cache(ThreadpoolController)


def progress(items: Iterable[T], what: str) -> Iterator[T]:
    """Show a progress bar once the work has lasted a second."""
    if length_hint(items) == 1 or not _ONE_BAR.acquire(blocking=False):
        yield from items
        return
    # A notebook paints stderr red, which a student reads as an error.
    stream = sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr
    try:
        yield from tqdm(items, desc=what, delay=1, leave=False, file=stream, mininterval=0.3)
    finally:
        _ONE_BAR.release()


def products_on_one_core() -> AbstractContextManager[object]:
    """Keep matrix products on one core. Handing a small one to another costs more than it saves."""
    return _libraries().limit(limits=1)  # type: ignore[no-any-return]


def in_threads(work: Callable[[T], V], tasks: Sequence[T], what: str) -> list[V]:
    """Share tasks that wait on NumPy or another process among the cores, showing progress."""
    if len(tasks) <= 1:
        return list(map(work, tasks))
    # Matrix products that start threads of their own would fight ours for the cores.
    with products_on_one_core(), ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            return [done.result() for done in progress([pool.submit(work, t) for t in tasks], what)]
        finally:
            pool.shutdown(cancel_futures=True)


def slices(count: int, size: int) -> list[slice]:
    """Work on `count` things, cut into parts of at most `size` but at least one."""
    step = max(1, size)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]
