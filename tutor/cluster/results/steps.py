"""What all algorithms return: steps that word themselves."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, overload

from tutor._common.notation import counted
from tutor._common.printout import Block, Printable, Sentence

# Up to this many steps print in full; of a longer run, one sentence each.
_MOST_IN_FULL = 6
_MOST_SENTENCES = 30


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
