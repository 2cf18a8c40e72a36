import pytest

from tutor.exercises import worksheet
from tutor.exercises.blocks import Panel


@pytest.fixture
def shown(monkeypatch):
    """The panels that a fresh kernel displays."""
    panels = []
    monkeypatch.setattr(Panel, "show", lambda panel: panels.append(panel))
    worksheet._STORES.clear()
    return panels
