"""`tutor start` adds its settings to an administrator's, in a real JupyterLab server."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from urllib.request import Request, urlopen

import pytest
from jupyterlab.commands import get_app_dir

THEMES = "@jupyterlab/apputils-extension:themes"
NOTIFICATIONS = "@jupyterlab/apputils-extension:notification"


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


@pytest.fixture(scope="module")
def defaults(tmp_path_factory):
    """A function from a plugin's name to the default settings that the server gives it."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex(16)
    places = [f"JUPYTER_{name}" for name in ("CONFIG_DIR", "CONFIG_PATH", "RUNTIME_DIR")]
    environment = os.environ | {name: str(home / name) for name in [*places, "JUPYTERLAB_DIR"]}
    shutil.copytree(get_app_dir(), home / "JUPYTERLAB_DIR")
    write_json(
        home / "JUPYTERLAB_DIR/settings/overrides.json",
        {THEMES: {"theme": "JupyterLab Dark"}, NOTIFICATIONS: {"doNotDisturbMode": True}},
    )
    write_json(
        home / "JUPYTER_CONFIG_PATH/labconfig/default_setting_overrides.json",
        {THEMES: {"theme-scrollbars": True}},
    )
    command = [sys.executable, "-m", "tutor", "start", home / "course", "--no-browser"]
    command += ["--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"]
    with (home / "log.txt").open("w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    while b"is running at" not in (home / "log.txt").read_bytes():
        assert server.poll() is None, (home / "log.txt").read_text()
        time.sleep(0.2)
    (info,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
    url = json.loads(info.read_text())["url"]

    def request(path, method="GET"):
        with urlopen(Request(f"{url}{path}?token={token}", method=method)) as response:
            return response.read()

    def defaults_of(plugin):
        schema = json.loads(request(f"lab/api/settings/{plugin}"))["schema"]
        return {name: setting.get("default") for name, setting in schema["properties"].items()}

    yield defaults_of
    request("api/shutdown", "POST")
    server.wait(60)


def test_news_and_the_check_for_updates_are_off(defaults):
    assert defaults(NOTIFICATIONS)["fetchNews"] == "false"
    assert defaults(NOTIFICATIONS)["checkForUpdates"] is False


def test_an_administrators_settings_hold(defaults):
    assert defaults(THEMES)["theme"] == "JupyterLab Dark"
    assert defaults(THEMES)["theme-scrollbars"] is True
    assert defaults(NOTIFICATIONS)["doNotDisturbMode"] is True
