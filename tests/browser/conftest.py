"""Chromium, and a real JupyterLab opened the way a student opens it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    executable = next(found, None)
    if executable is None:
        stop = pytest.fail if os.environ.get("TUTOR_REQUIRE_BROWSER") else pytest.skip
        stop("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    """A page that blocks every outside request, and lists those and its errors in `problems`."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.problems = []

    def block(route):
        page.problems.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), block)
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    yield page
    context.close()


class Lab:
    """A running `tutor start`, with the course copied into `folder`."""

    def __init__(self, folder, url, token):
        self.folder, self.url, self.token = folder, url, token

    def write(self, name, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.folder / name)

    def open(self, page, name):
        page.goto(f"{self.url}lab/tree/{name}?reset&token={self.token}")
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.isReady")
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'idle'"
        )

    def run(self, page, name, *sources):
        """Write a notebook, open it and run all its cells."""
        page.goto("about:blank")
        self.stop_kernels()
        self.write(name, *sources)
        self.open(page, name)
        self.command(page, "notebook:run-all-cells")

    def command(self, page, name, arguments=None):
        """Run a JupyterLab command, such as "notebook:run-all-cells" or "docmanager:save"."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        page.evaluate(script, [name, arguments or {}])

    def request(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        with urlopen(Request(self.url + path, headers=headers, method=method)) as response:
            return response.read()

    def stop_kernels(self):
        for session in json.loads(self.request("api/sessions")):
            self.request(f"api/sessions/{session['id']}", "DELETE")


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex(16)
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(home / name) for name in places}
    del environment["MPLBACKEND"]
    command = [sys.executable, "-m", "tutor", "start", str(home / "course"), "--no-browser"]
    command += ["--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    with (home / "log.txt").open("w") as log:
        server = subprocess.Popen(
            [*command, f"--IdentityProvider.token={token}"], env=environment, stdout=log, stderr=log
        )
    for _ in range(600):
        time.sleep(0.2)
        if "is running at" in (home / "log.txt").read_text():
            break
        assert server.poll() is None, (home / "log.txt").read_text()
    (info,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
    running = Lab(home / "course", json.loads(info.read_text())["url"], token)
    yield running
    running.request("api/shutdown", "POST")
    server.wait(60)
