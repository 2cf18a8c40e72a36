"""Read names as a student writes them: in any case, without accents, shortened or run together."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from tutor.exercises.numerals import Unreadable
from tutor.exercises.plain import Plain

# Unicode does not take these apart into a letter and an accent.
_STROKED = str.maketrans("łđøħı", "ldohi")


def bare(name: object) -> str:
    letters = unicodedata.normalize("NFKD", str(name).casefold()).translate(_STROKED)
    return "".join(filter(str.isalnum, letters))


def words_in(text: object) -> list[str]:
    return list(filter(None, map(bare, str(text).split())))


def unknown_name(names: Sequence[str]) -> Unreadable:
    return Unreadable(f'Use the names in the question, in quotes, such as "{names[0]}".')


def _read(words: list[str], names: Sequence[str]) -> Iterator[str]:
    """Take the longest name from the front; else letters run together; else a joining word."""
    known = {bare(name): name for name in names}
    has_capitals = not "".join(words).islower()
    while words:
        for end in range(len(words), 0, -1):
            start = bare("".join(words[:end]))
            longer = [known[name] for name in known if len(start) > 3 and name.startswith(start)]
            if start in known or len(longer) == 1:
                yield known.get(start) or longer[0]
                break
        else:
            may_join = 2 <= len(start) <= 4 and words[0].islower()
            stands_out = may_join and has_capitals and len(words) > 1
            if set(start) <= set(known) and not stands_out:
                yield from map(known.__getitem__, start)
            elif not may_join:
                raise unknown_name(names)
        words = words[end:]


def names_in(value: Plain, names: Sequence[str]) -> list[str]:
    """The names meant by "AB", "a and b", "B mit C", ["A", "B"], "Bilje" or "Kocevje"."""
    if isinstance(value, dict | list):
        return [name for item in value for name in names_in(item, names)]
    if str(value) in names:
        return [str(value)]
    pieces = re.split("[,;+&]", str(value))
    return [name for piece in pieces for name in _read(piece.split(), names)]
