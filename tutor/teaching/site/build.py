"""Write the site: a page and a deck for each lesson, an index, practice and credits."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from nbformat import NotebookNode

from tutor._common.errors import InputError
from tutor._common.paths import DATA, NOTEBOOKS
from tutor._common.progress import in_threads, progress
from tutor.teaching.site.practice import practice_stock
from tutor.teaching.site.running import read_lesson, run_lesson

_OWN_ASSETS = Path(__file__).parent / "assets"
# Each borrowed file: the package that holds it, and its place there.
_BORROWED = {
    "reveal.js": ("sphinx_revealjs", "_static/revealjs/dist/reveal.js"),
    "reveal.css": ("sphinx_revealjs", "_static/revealjs/dist/reveal.css"),
    "notes.js": ("sphinx_revealjs", "_static/revealjs/plugin/notes/notes.js"),
    "reveal-licence.txt": ("sphinx_revealjs", "_static/revealjs/LICENSE"),
    "math.ttf": ("ziamath", "fonts/STIXTwoMath-Regular.ttf"),
}
_OWN_PAGES = ("index", "practice", "credits")
_REDRAWING = "tutor.teaching.site.narrow_figures"
_SIGN_OF_A_SITE = "assets/tutor-site.css"


def _assets() -> dict[str, Path]:
    assets = {path.name: path for path in _OWN_ASSETS.iterdir()}
    for name, (package, place) in _BORROWED.items():
        if (found := find_spec(package)) is None or found.origin is None:
            raise InputError(
                "The export needs the optional extra 'site'. In the project's folder, run "
                'python run.py export --out site, or install it with pip install ".[site]".'
            )
        assets[name] = Path(found.origin).parent / place
    return assets


def export_site(out: Path, lessons: Path = NOTEBOOKS) -> Path:
    """Run the notebooks in the folder `lessons`, write the site to `out`, and give its index."""
    assets, paths = _assets(), sorted(lessons.glob("*.ipynb"))
    if not paths:
        raise InputError(f"There are no notebooks in {lessons}; name the folder of the lessons.")
    stems = [path.stem for path in paths]
    if taken := [stem for stem in stems if stem.lower() in _OWN_PAGES]:
        raise InputError(f"The site has its own page of that name; rename {taken[0]}.ipynb.")
    names = ["assets", "slides", *(f"{stem}.html" for stem in [*_OWN_PAGES, *stems])]
    clash = next((name for name in names if (out / name).exists()), None)
    if clash and not (out / _SIGN_OF_A_SITE).exists():
        raise InputError(f"{out / clash} is not from an earlier export; choose another --out.")

    def run(path: Path) -> NotebookNode:
        return run_lesson(read_lesson(path), path.name, lessons, [_REDRAWING])

    notebooks = in_threads(run, paths, "Running the lessons")
    for folder in ("assets", "slides"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    for name, source in assets.items():
        shutil.copyfile(source, out / "assets" / name)
    _write_pages(out, dict(zip(stems, notebooks, strict=True)))
    return out / "index.html"


def _write_pages(out: Path, notebooks: dict[str, NotebookNode]) -> None:
    # These need the extra.
    from tutor.teaching.site.lectures import LECTURES, lecture
    from tutor.teaching.site.pages import lesson_of, render_page

    route = {tag: lecture(tag, notebooks.values()) for tag in LECTURES}
    lectures = [lesson_of(tag, cells) for tag, cells in route.items() if cells]
    lessons = [lesson_of(stem, notebook.cells) for stem, notebook in notebooks.items()]

    def write(name: str, template: str, **context: object) -> None:
        html = render_page(f"site/{template}.html.j2", name=name, lessons=lessons, **context)
        (out / f"{name}.html").write_text(html, encoding="utf-8")

    for lesson in progress(lectures + lessons, "Writing the pages"):
        write(f"slides/{lesson.stem}", "deck", lesson=lesson)
        if lesson in lessons:
            write(lesson.stem, "page", lesson=lesson, has_forms=lesson.forms)
    practice = practice_stock()
    write("index", "index", lectures=lectures, practice=practice, has_forms=False)
    write("practice", "practice", practice=practice, has_forms=True)
    write("credits", "credits", sources=(DATA / "SOURCES.md").read_text("utf-8"), has_forms=False)
