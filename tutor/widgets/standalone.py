"""A player as HTML that needs no kernel and no network, and what a notebook keeps of a widget."""

import gzip
import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from zlib import crc32

MODULE = (files(__package__) / "static/player.js").read_text(encoding="utf-8")
STYLE = (files(__package__) / "static/player.css").read_text(encoding="utf-8")
# An element can be defined only once on a page, where notebooks of several releases may be open.
_TAG = f"tutor-copy-{crc32(MODULE.encode()):x}"


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


def html(film: str, step: int, poster: str = "", spare: bool = False) -> str:
    """An element that turns into a player. Where scripts may not run, it shows the `poster`."""
    packed = _base64(gzip.compress(film.encode(), compresslevel=3, mtime=0))
    return (
        f'<div><{_TAG} data-film="{packed}" data-opening="{step}"{" data-spare" * spare}>'
        f"{poster}</{_TAG}>"
        f'<script type="module">{MODULE}\ndefineCopy("{_TAG}", {json.dumps(STYLE)});</script></div>'
    )


def document(title: str, film: str, step: int) -> str:
    """A whole web page with one player."""
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><meta name="color-scheme" '
        f'content="light dark"><title>{escape(title)}</title>'
        f'<body style="max-width:1150px;margin:1em auto">{html(film, step)}</body></html>\n'
    )


def pictures(film: str, step: int, png: bytes, description: str) -> dict[str, str]:
    """The parts of a mime bundle that do without a kernel."""
    encoded, alt = _base64(png), escape(description)
    poster = f'<img src="data:image/png;base64,{encoded}" alt="{alt}" style="max-width:100%">'
    return {"text/html": html(film, step, poster), "image/png": encoded, "text/plain": description}


def spare(film: str, step: int) -> dict[str, str]:
    """A hidden output that takes the place of the widget before it, once the kernel is gone.

    JupyterLab prefers a bundle's widget even when it can only say "model not found".
    """
    return {"text/html": html(film, step, spare=True), "text/plain": ""}
