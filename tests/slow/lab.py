"""Start `bioenergy lab` on the loopback address, as a student would."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.request import Request, urlopen

TOKEN = "only-for-this-test"
SETTINGS = {
    # Draw every cell, not only those in view, so that the tests can find them.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def request(address, path, method="GET"):
    headers = {"Authorization": f"token {TOKEN}"}
    with urlopen(Request(address + path, method=method, headers=headers), timeout=60) as reply:
        return reply.url, reply.read()


@contextmanager
def running_lab(command, folder, home):
    """Yield the server's address. Jupyter's own files go under `home`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    for plugin, values in SETTINGS.items():
        path = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    options = [
        "--no-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--IdentityProvider.token={TOKEN}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    places = {"JUPYTER_CONFIG_DIR": str(home / "config"), "JUPYTER_DATA_DIR": str(home / "data")}
    environment = os.environ | places | {"BIOENERGY_CHECK_PROSE": ""}
    server = subprocess.Popen([command, "lab", folder, *options], cwd=home, env=environment)
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(240):
            assert server.poll() is None, "the server stopped"
            try:
                request(address, "/api/status")
                break
            except OSError:
                time.sleep(0.5)
        yield address
    finally:
        server.terminate()
        server.wait(60)
