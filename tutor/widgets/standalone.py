"""A player as HTML that needs no kernel and no network."""

import gzip
from base64 import b64encode
from importlib.resources import files
from zlib import crc32

from tutor._common.pages import render

MODULE = (files(__package__) / "static/player.js").read_text(encoding="utf-8")
STYLE = (files(__package__) / "static/player.css").read_text(encoding="utf-8")
# An element can be defined only once on a page, where notebooks of several releases may be open.
_TAG = f"tutor-copy-{crc32(MODULE.encode()):x}"


def html(template: str, encoded: str, step: int, **details: object) -> str:
    """A template's HTML for an encoded film. The details are a `title`, a `poster` and `spare`."""
    film = b64encode(gzip.compress(encoded.encode(), compresslevel=3, mtime=0)).decode()
    context = {"poster": "", "spare": False} | details
    return render(template, tag=_TAG, module=MODULE, style=STYLE, film=film, step=step, **context)
