"""How much room words take, and how they are made to fit."""

from functools import cache
from itertools import count
from textwrap import wrap

from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font, LoadFlags

from tutor._common.notation import NAME_WIDTH
from tutor._graphics.marks import SMALL

# Bold letters are this many times as wide.
BOLDER = 1.14


@cache
def _font() -> FT2Font:
    """Matplotlib's own. Browsers' fonts are narrower."""
    font = FT2Font(findfont(FontProperties(family="DejaVu Sans")))
    font.set_size(100, 72)
    return font


@cache
def _letter_width(letter: str) -> float:
    font = _font()
    if not font.get_char_index(ord(letter)):
        return 0.9
    # FreeType counts in 65,536ths of a pixel.
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def width_of(words: str, size: float) -> float:
    """The width of a text, in the units of its size."""
    return size * max(sum(map(_letter_width, line)) for line in words.split("\n"))


def wrapped(words: str, room: float, size: float = SMALL) -> list[str]:
    """A text's lines, each broken further into parts of about one length if it is too wide."""
    lines = []
    for line in words.splitlines():
        for parts in count(1):
            broken = wrap(line, len(line) // parts + 5, break_on_hyphens=False) or [""]
            if width_of("\n".join(broken), size) <= room or parts >= len(line):
                break
        lines += broken
    return lines


def cut_to(words: str, room: float, size: float = SMALL) -> list[str]:
    """A text as one line at most, cut short if it is too wide."""
    line = words.replace("\n", " ")
    return [shortened(line, int(len(line) * room / width_of(line, size)))] if line.strip() else []


def shortened(name: str, most: int = NAME_WIDTH) -> str:
    """A name on one line, cut short if it is very long. A number near its end is kept.

    >>> shortened("Bilje pri Novi Gorici", 11), shortened("Murska Sobota 12", 11)
    ('Bilje pri…', 'Murska…a 12')
    """
    name = " ".join(name.splitlines())
    if len(name) <= most:
        return name
    end = name[-4:] if any(map(str.isdigit, name[-4:])) else "]" if name.endswith("]") else ""
    return f"{name[: most - len(end) - 1].rstrip()}…{end}"
