"""The `tutor` command."""

from pathlib import Path
from typing import Annotated

import typer

from tutor import launch
from tutor.tables.errors import InputError
from tutor.tables.notation import counted

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _overview() -> None:
    """A course on cluster analysis in which every algorithm shows its steps."""


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(help="Where your copy lives.")] = "my-course",
    lab: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
) -> None:
    """Copy the lessons to a working folder and open JupyterLab on lesson 00.

    A file that is already there is never replaced. Further options go to JupyterLab.
    """
    options = context.args
    if folder.startswith("-"):
        folder, options = "my-course", [folder, *options]
    copied, changed = launch.copy_course(Path(folder))
    kept = f"; {len(changed)} that you changed stay as they are" * bool(changed)
    typer.echo(f"Copied {counted(len(copied), 'notebook')} to {Path(folder).resolve()}{kept}.")
    if lab:
        raise typer.Exit(launch.open_lab(Path(folder), options))


def main() -> None:
    """Run the command, and report bad input or a file problem without a traceback."""
    try:
        app(prog_name="tutor")
    except (InputError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error
