"""How much room words take, and how they are made to fit."""

from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from tutor._common.notation import NAME_WIDTH


@cache
def _letter_width(letter: str) -> float:
    # Measured between bars, because a space alone has no extent. Browsers' fonts are narrower.
    font = FontProperties(family="DejaVu Sans", size=100)
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{letter}|", "||")
    )
    return float(with_it - without) / 100


@lru_cache(maxsize=4096)
def _width(words: str) -> float:
    return sum(_letter_width(c) if " " <= c < "\u0250" else 0.9 for c in words)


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
