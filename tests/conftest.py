"""Settings shared by all tests: a headless matplotlib, and seeded, quick property tests."""

import os

import pytest
from hypothesis import settings
from typer.testing import CliRunner

import tutor
from tutor.cli import app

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


@pytest.fixture
def command():
    """Run `tutor ...` and return what it prints."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
