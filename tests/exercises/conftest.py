import pytest
from typer.testing import CliRunner

from tutor.cli import app


@pytest.fixture
def command():
    """Run `tutor ...` and return what it prints."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
