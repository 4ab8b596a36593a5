"""The files to double-click, with a stand-in for start.py, and the command that advice names."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cameras.servers import program

ROOT = Path(__file__).parents[2]
UNIX = "Play-Linux.sh", "Play-Mac.command"
on_unix = pytest.mark.skipif(os.name == "nt", reason="it needs a Unix shell")


@pytest.fixture
def download(tmp_path):
    folder = tmp_path / "Мои игры (1) & co"
    (folder / "scripts").mkdir(parents=True)
    (folder / "scripts" / "start.py").write_text(
        "import json, sys; print(json.dumps(sys.argv[1:]))"
    )
    for launcher in ROOT.glob("Play-*"):
        shutil.copy(launcher, folder)
    return folder


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A folder that is the whole PATH, and has no Python."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in "sh", "dirname", "uname":
        (folder / name).symlink_to(program(name))
    monkeypatch.setenv("PATH", str(folder))
    for variable in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(variable, raising=False)
    return folder


def run(*command, **more):
    return subprocess.run(command, input="", capture_output=True, text=True, timeout=120, **more)


@on_unix
@pytest.mark.parametrize("launcher", UNIX)
def test_a_launcher_plays_or_passes_its_arguments_on(download, programs, launcher):
    (programs / "python3.12").symlink_to(Path(sys.executable).resolve())
    assert json.loads(run(download / launcher).stdout) == ["play"]
    assert json.loads(run(download / launcher, "score", "my pigs").stdout) == ["score", "my pigs"]


@on_unix
@pytest.mark.parametrize("launcher", UNIX)
def test_with_no_python_it_says_in_two_lines_what_to_fetch(download, programs, launcher):
    done = run(download / launcher)
    first, second = done.stderr.splitlines()
    assert (done.returncode, "needs Python" in first) == (1, True)
    assert re.search("apt install python3|python.org", second)


@on_unix
def test_from_a_file_manager_it_opens_a_window_that_stays_after_a_failure(
    download, programs, monkeypatch
):
    (programs / "xterm").write_text('#!/bin/sh\necho "a window"\nshift\nexec "$@"\n')
    (programs / "xterm").chmod(0o755)
    monkeypatch.setenv("DISPLAY", ":99")
    done = run(download / UNIX[0])
    assert (done.stdout, "needs Python" in done.stderr) == (
        "a window\nPress Enter to close. ",
        True,
    )


@pytest.mark.skipif(os.name != "nt", reason="it needs Windows, or Wine")
def test_the_windows_launcher_finds_python_or_says_what_to_fetch(download, monkeypatch):
    launcher = os.environ["COMSPEC"], "/c", "call", download / "Play-Windows.bat"
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    assert json.loads(run(*launcher).stdout) == ["play"]
    assert json.loads(run(*launcher, "score", "my pigs").stdout) == ["score", "my pigs"]
    monkeypatch.setenv("PATH", str(download))
    if not shutil.which("py"):
        first, second = run(*launcher, "doctor").stdout.splitlines()
        assert ("needs Python" in first, "python.org" in second) == (True, True)
    shutil.rmtree(download / "scripts")
    assert "Extract All" in run(*launcher).stdout


@on_unix
@pytest.mark.parametrize("way", ["module", "script"])
def test_advice_names_a_command_that_works_as_typed(programs, monkeypatch, way):
    script = Path(sys.executable).with_name("swineherd")
    if way == "script" and not script.exists():
        pytest.skip("Swineherd is not installed beside this Python")
    monkeypatch.delenv("SWINEHERD_COMMAND")
    start = [script] if way == "script" else [sys.executable, "-m", "swineherd"]
    [advised] = re.findall("`(.*)`", run(*start, "history", "show", "9").stderr)
    assert "No games yet" in run(*shlex.split(advised)).stdout
