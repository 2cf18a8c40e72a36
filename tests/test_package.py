"""The package as a whole: its layers, its public names, its copy of the course, and its wheel."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import tutor
from tutor import datasets, exercises, indices, launch, plot, widgets

ROOT = Path(tutor.__file__).parent.parent
LAYERS = [
    ["_common"],
    ["datasets"],
    ["metrics"],
    ["cluster"],
    ["selection"],
    ["indices"],
    ["io"],
    ["_graphics"],
    ["plot"],
    ["analysis"],
    ["widgets"],
    ["exercises"],
    ["teaching", "launch"],
    ["cli"],
    ["__init__", "__main__"],
]
LAYER_OF = {name: height for height, names in enumerate(LAYERS) for name in names}
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (tutor, datasets, exercises, indices, plot, widgets)
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    for path in (ROOT / "tutor").rglob("*.py"):
        own = LAYER_OF[path.relative_to(ROOT).with_suffix("").parts[1]]
        for package, name, *_ in ((*found.split("."), "") for found in imports_in(path)):
            if package == "tutor":
                # The top level offers nothing that draws.
                assert LAYER_OF.get(name, LAYER_OF["io"]) <= own, f"{path}: {name}"
            elif package in ("matplotlib", "ipywidgets", "anywidget"):
                assert own >= LAYER_OF["_graphics"], f"{path}: {package}"


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(p.relative_to(ROOT).with_suffix("").parts): p for p in ROOT.glob("tutor/**/*.py")
    }
    needs = {
        module: {name for found in imports_in(path) for name in (found, found.rpartition(".")[0])}
        for module, path in paths.items()
    }
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("tutor.analysis.report") < order.index("tutor.analysis.result")


def test_import_loads_no_drawing_library():
    code = "import sys, tutor; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example_and_is_in_the_reference(name):
    assert ">>> " in PUBLIC[name].__doc__
    pages = ["homework.md", "assignments.md"] if ".exercises." in name else ["reference.md"]
    assert any(name.split(".")[-1] in (ROOT / "docs" / page).read_text("utf-8") for page in pages)


def test_the_readmes_example_runs():
    (example,) = re.findall(r"```pycon\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    test = doctest.DocTestParser().get_doctest(example, {}, "README", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


def test_links_in_the_docs_lead_to_files():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_start_copies_what_is_missing_and_keeps_what_was_changed(tmp_path):
    copied, changed = launch.copy_course(tmp_path / "moj tečaj")
    assert (len(copied), changed) == (20, [])
    copied[0].write_text("my work")
    copied[1].unlink()
    assert launch.copy_course(tmp_path / "moj tečaj") == ([copied[1]], [copied[0]])
    assert copied[0].read_text() == "my work"


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    code = (
        "import tutor, tutor.launch, tutor.teaching.site.pages, pathlib\n"
        "assert pathlib.Path(tutor.__file__).parent.parent.samefile('.')\n"
        "tutor.widgets.stations().save('player.html')\n"
        "tutor.teaching.site.pages.render_page('site/credits.html.j2', name='', lessons=[],\n"
        "    sources='', has_forms=False)\n"
        "print(len(tutor.launch.copy_course(pathlib.Path('course'))[0]))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"20"
