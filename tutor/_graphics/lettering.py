"""How much room words take, and how they are made to fit."""

from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font, LoadFlags

from tutor._common.notation import NAME_WIDTH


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


@lru_cache(maxsize=4096)
def _width(words: str) -> float:
    return sum(map(_letter_width, words))


def width_of(words: str, size: float) -> float:
    """The width of a line of text, in the units of its size."""
    return size * _width(words)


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
