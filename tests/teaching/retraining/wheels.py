"""A train extra of one tiny library, for the real pip to install with no network."""

import os
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scorer.teaching.retraining import extra, installing

WAITS = "import time; time.sleep(600)"
"""A trainer that never ends."""


def write_wheel(shelf, name, version="1.0", needs=()):
    about = f"{name}-{version}.dist-info"
    lines = "Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"
    with zipfile.ZipFile(shelf / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", "")
        wheel.writestr(
            f"{about}/METADATA", "\n".join([*lines, *(f"Requires-Dist: {one}" for one in needs)])
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")


def wheel_shelf(monkeypatch, tmp_path, needs=("numpy",)):
    """pip looks nowhere until PIP_FIND_LINKS names the folder that this returns."""
    pytest.importorskip("pip", reason="this environment has no pip")
    (shelf := tmp_path / "wheels").mkdir()
    write_wheel(shelf, "piglet", needs=needs)
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PYTHONWARNINGS", "")
    monkeypatch.setattr(extra, "_MODULES", ("piglet",))
    monkeypatch.setattr(extra, "train_requirements", lambda: ["piglet"])
    download = installing.Download(megabytes=1, disk_megabytes=2)
    monkeypatch.setattr(installing, "usual_download", lambda: download)
    return shelf


@contextmanager
def slow_index(monkeypatch):
    """One that never answers. Yields the event of its being asked."""
    asked, over = threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.set()
            over.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PIP_FIND_LINKS", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield asked
        finally:
            over.set()
            server.shutdown()
