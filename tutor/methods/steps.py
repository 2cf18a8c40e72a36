"""What all algorithms share: steps that word themselves, the tie rule, and long work."""

import os
import sys
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, overload

import numpy as np
from tqdm import tqdm

from tutor.tables.notation import counted
from tutor.tables.printout import Block, Printable, Sentence
from tutor.tables.types import Floats, Ints

# Values this close, relative to their size, are equal: rounding noise must not decide a tie.
TOLERANCE = 1e-10
# Up to this many steps print in full; of a longer run, one sentence each.
_MOST_IN_FULL = 6
_MOST_SENTENCES = 30


def tie_bound(smallest: Floats | float) -> Floats:
    """The largest value that still ties with `smallest`."""
    return np.add(smallest, TOLERANCE * np.abs(smallest))


def first_smallest(values: Floats) -> Ints:
    """Along the last axis, the first position that ties for the minimum."""
    return np.asarray((values <= tie_bound(values.min(axis=-1, keepdims=True))).argmax(axis=-1))


class Step(Printable):
    """One step of an algorithm."""

    @property
    @abstractmethod
    def sentence(self) -> str:
        """What happened, in one line."""

    @abstractmethod
    def working(self) -> list[Block]:
        """The arithmetic behind the sentence."""

    def blocks(self) -> list[Block]:
        return [Sentence(self.sentence, strong=True), *self.working()]


S = TypeVar("S", bound=Step, covariant=True)
R = TypeVar("R", bound=Step)
T = TypeVar("T")
V = TypeVar("V")


class Steps(Printable, Sequence[S]):
    """The steps of one run. Each is built when it is asked for, so a long run costs little."""

    def __init__(self, count: int, build: Callable[[int], S]) -> None:
        self._count, self._build = count, build

    @staticmethod
    def of(steps: Sequence["R"]) -> "Steps[R]":
        """Steps that are already built."""
        return Steps(len(steps), steps.__getitem__)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[S]:
        return map(self._build, range(self._count))

    @overload
    def __getitem__(self, index: int) -> S: ...
    @overload
    def __getitem__(self, index: slice) -> "Steps[S]": ...
    def __getitem__(self, index: int | slice) -> "S | Steps[S]":
        if isinstance(index, slice):
            chosen = range(self._count)[index]
            return Steps(len(chosen), lambda i: self._build(chosen[i]))
        if not -self._count <= index < self._count:
            raise IndexError(
                f"There is no step {index}: the {counted(self._count, 'step')} "
                f"are numbered 0 to {self._count - 1}."
            )
        return self._build(index % self._count)

    def blocks(self) -> list[Block]:
        if len(self) <= _MOST_IN_FULL:
            return [block for step in self for block in step.blocks()]
        shown = range(len(self))[-_MOST_SENTENCES:]
        skipped = [Sentence(f"… {counted(shown[0], 'earlier step')}")] if shown[0] else []
        lines = [Sentence(f"[{i}] {self[i].sentence}") for i in shown]
        return [*skipped, *lines, Sentence(f"Show one in full with .steps[{shown[-1]}].")]


def progress(items: Iterable[T], what: str) -> Iterable[T]:
    """Show a progress bar once the work has lasted a second."""
    # A notebook paints stderr red, which a student reads as an error.
    stream = sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr
    return tqdm(items, desc=what, delay=1, leave=False, file=stream)


def in_threads(work: Callable[[T], V], tasks: Sequence[T], what: str) -> list[V]:
    """Share tasks that wait on NumPy or another process among the cores, showing progress."""
    if len(tasks) == 1:
        return [work(tasks[0])]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            return [done.result() for done in progress([pool.submit(work, t) for t in tasks], what)]
        finally:
            pool.shutdown(cancel_futures=True)
