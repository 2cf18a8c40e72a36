"""Where the data sets and the notebooks live."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
