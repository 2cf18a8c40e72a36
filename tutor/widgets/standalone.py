"""A player as HTML that needs no kernel and no network."""

import gzip
import json
from base64 import b64encode
from importlib.resources import files
from zlib import crc32

from tutor._common import outcomes
from tutor._common.pages import render

_STATIC = files(__package__) / "static"
# A widget is given one module, so the files are joined.
_PARTS = ("picture.js", "turn.js", "kernel.js", "player.js")
_SOURCE = "\n".join([outcomes.SCRIPT, *((_STATIC / part).read_text("utf-8") for part in _PARTS)])
_STYLE = (_STATIC / "player.css").read_text("utf-8")
# An element can be defined only once on a page, where notebooks of several releases may be open.
_TAG = f"tutor-player-{crc32((_SOURCE + _STYLE).encode()):x}"
MODULE = f"const TAG = {json.dumps(_TAG)};\nconst STYLE = {json.dumps(_STYLE)};\n{_SOURCE}"


def html(template: str, encoded: str, step: int, **details: object) -> str:
    """A template's HTML for an encoded film. The details are `title`, `poster` and `twin`."""
    film = b64encode(gzip.compress(encoded.encode(), compresslevel=3, mtime=0)).decode()
    return render(template, tag=_TAG, module=MODULE, film=film, step=step, **details)
