"""Settings shared by all tests: a headless matplotlib, and seeded, quick property tests."""

import os

import pytest
from hypothesis import settings

import tutor

os.environ["MPLBACKEND"] = "Agg"

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def z():
    """The standardised weather stations."""
    return tutor.normalize(tutor.datasets.stations())


@pytest.fixture
def decimal_comma(monkeypatch):
    monkeypatch.setattr(tutor.settings, "decimal_comma", True)
