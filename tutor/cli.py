"""The `tutor` command."""

import gc
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from tutor import launch
from tutor._common.errors import InputError
from tutor._common.notation import counted
from tutor._common.paths import NOTEBOOKS

app = typer.Typer(
    help="A course on cluster analysis in which every algorithm shows its steps.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

Out = Annotated[Path, typer.Option(help="The folder to write to.")]
_ASSIGNMENT = "week1 to week6, short, or a file of your own: a spreadsheet, .toml or .py."
Named = Annotated[str, typer.Argument(help=_ASSIGNMENT)]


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
    typer.echo(f"Copied {counted(len(copied), 'notebook')} to {Path(folder).resolve()}.")
    if changed:
        typer.echo(f"Kept your own version of {counted(len(changed), 'notebook')}.")
    if lab:
        raise typer.Exit(launch.open_lab(Path(folder), options))


@app.command()
def export(
    out: Out,
    lessons: Annotated[
        Path, typer.Option(help="A folder with your own versions.", show_default=False)
    ] = NOTEBOOKS,
) -> None:
    """Run the lessons and build an offline site with a slide deck for each."""
    from tutor.teaching.site.build import export_site

    typer.echo(f"Open {export_site(out, lessons)} in a browser.")


@app.command()
def grade(
    out: Annotated[Path, typer.Option(help="The folder that remembers the class.")],
    submissions: Annotated[
        Path | None,
        typer.Argument(
            help="A folder, a zip or one notebook. Without it, only your marks are read."
        ),
    ] = None,
    assignment: Annotated[
        str | None,
        typer.Option(help=f"{_ASSIGNMENT} By default, the week that most files are for."),
    ] = None,
    class_list: Annotated[
        Path | None,
        typer.Option(help="Moodle's grading worksheet, Canvas's gradebook, or any sheet of IDs."),
    ] = None,
    column: Annotated[str, typer.Option(help="This assignment's column in Canvas.")] = "",
    decimal: Annotated[str, typer.Option(help="With a comma, grades.csv has semicolons.")] = "",
) -> None:
    """Grade homework without running it, and add it to the class in --out.

    Type marks and comments into marks.xlsx there, save it, and grade again.
    """
    from tutor.teaching.grading import run

    book, notices = run.grade(submissions, out, assignment, class_list, decimal, column)
    typer.echo("\n".join([book.summary, *notices]))
    typer.echo(
        f"Read {out / 'report.html'} in a browser, and type your marks in {out / 'marks.xlsx'}."
    )


@app.command()
def key(
    assignment: Named,
    student: Annotated[str, typer.Argument(help="The student's ID.")],
    working: Annotated[bool, typer.Option(help="Print the worked solutions too.")] = False,
    edition: Annotated[
        int | None, typer.Option(help="1, for a notebook that names no edition.")
    ] = None,
) -> None:
    """Print one student's questions with their answers."""
    from tutor.exercises.lookup import find_assignment

    typer.echo(find_assignment(assignment).key(student, working=working, edition=edition))


@app.command()
def handout(assignment: Named, out: Out) -> None:
    """Write an assignment's blank notebook and every file that it needs, to give to students."""
    from tutor.teaching.handout import write_handout

    paths, notes = write_handout(assignment, out)
    _report(paths, notes)
    if paths[1:]:
        typer.echo("Give students all of these, to keep in one folder.")


@app.command()
def questions(
    name: Annotated[str | None, typer.Argument(help="Show an example of this one.")] = None,
) -> None:
    """List the questions by name, for a .toml assignment or for an exam."""
    from tutor.teaching.listing import example_of, list_of_questions

    typer.echo(example_of(name) if name else list_of_questions())


@app.command()
def exam(
    sheets: Annotated[int, typer.Argument(help="How many different sheets.")],
    out: Out,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            help="distance, linkage (the default), ward, kmeans, pam or silhouette; a name from "
            "`tutor questions`; or an assignment, such as week3, a spreadsheet or a .toml file. "
            "Repeat it for several problems on each sheet."
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Make an earlier exam again.")] = None,
) -> None:
    """Write pencil-and-paper problems and their worked solutions, to print from a browser."""
    from tutor.teaching.exam import write_exam

    _report(*write_exam(out, sheets, kind or ["linkage"], seed))


@app.command()
def quiz(
    assignment: Named,
    out: Annotated[Path, typer.Option(help="The .xml file to write.")],
    variants: Annotated[int, typer.Option(help="How many versions of each question.")] = 30,
) -> None:
    """Write a question bank for a Moodle quiz, with fresh numbers and secret keys."""
    from tutor.teaching.quiz import write_quiz

    for note in write_quiz(assignment, out, variants):
        typer.echo(note)
    typer.echo(
        f"Wrote {out}. Import it as Moodle XML, and add one random question from each category."
    )


@app.command()
def nbgrader(
    out: Annotated[Path, typer.Option(help="The folder of your nbgrader course.")],
    assignments: Annotated[
        list[str] | None, typer.Argument(help=f"{_ASSIGNMENT} By default, the weeks and short.")
    ] = None,
) -> None:
    """Export the homework as nbgrader source notebooks."""
    from tutor.exercises.course import HOMEWORK
    from tutor.teaching.nbgrader_source import CONFIG, write_sources

    written = write_sources(assignments or list(HOMEWORK), out)
    _report(written, [])
    if out / "nbgrader_config.py" not in written:
        typer.echo(f"Your nbgrader_config.py stays as it is. It should say:\n\n{CONFIG}")


def _report(written: list[Path], notes: list[str]) -> None:
    typer.echo("\n".join([*notes, *(f"Wrote {path}" for path in written)]))


def main() -> None:
    """Run the command, and report bad input or a file problem without a traceback."""
    gc.freeze()  # Searching the imported libraries for garbage took a sixth of a grading run.
    for stream in (sys.stdout, sys.stderr):
        # A file or a pipe on Windows would otherwise refuse √, or a folder named Łódź.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="tutor")
    except (InputError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error
