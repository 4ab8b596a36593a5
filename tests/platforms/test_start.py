"""scripts/start.py, on stand-ins for computers that cannot be had here. Nothing is installed."""

import ast
import importlib.util
import os
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "start.py"


@pytest.fixture
def start(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("start", SCRIPT)
    start = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(start)
    (tmp_path / "pyproject.toml").write_text("[project]")
    start.PYTHON = tmp_path / start.PYTHON.relative_to(start.ROOT)
    start.ROOT, start.HOME = tmp_path, tmp_path / ".venv"
    monkeypatch.delenv("SWINEHERD_PYTHON", raising=False)
    return start


@pytest.fixture
def computer(start, monkeypatch):
    """Sets up a computer with these Pythons, and returns the commands that get run on it."""

    def computer(this, others=None, uv=False, failing=()):
        pythons = {sys.executable: this, **(others or {})}
        ran = []

        def runs(command):
            ran.append(" ".join(command))
            if command[0] in failing:
                return False
            if "venv" in command:
                start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
                start.PYTHON.touch()
                (start.HOME / "pyvenv.cfg").touch()
                pythons[str(start.PYTHON)] = (13, "x86_64")
            return True

        def describe(command):
            return start.Interpreter(*pythons[command[0]]) if command[0] in pythons else None

        start._runs, start.describe, start._has_pip = runs, describe, lambda: True
        monkeypatch.setattr(start.shutil, "which", lambda name: uv)
        return ran

    return computer


def test_it_installs_only_wheels_with_progress_and_only_once(start, computer, capsys):
    ran = computer((12, "x86_64"))
    start.install("[train]")
    start.install("")
    assert len(ran) == 2
    assert ran[0] == f"{sys.executable} -m venv --clear {start.HOME}"
    assert "-m pip install" in ran[1] and "--only-binary :all:" in ran[1]
    assert "--quiet" not in ran[1]
    said = capsys.readouterr()
    assert (said.out, "[2/2] Installing" in said.err) == ("", True)


def test_a_changed_project_is_installed_into_the_same_environment(start, computer):
    ran = computer((12, "x86_64"))
    start.install("")
    (start.ROOT / "pyproject.toml").write_text("[project] # changed")
    start.install("")
    assert ["pip install" in command for command in ran] == [False, True, True]


@pytest.mark.parametrize(
    ("this", "suitable"),
    [
        ((15, "x86_64"), "3.11 to 3.14"),
        ((9, "arm64", 15), "3.11 to 3.14"),
        ((14, "x86_64", 15), "3.11 to 3.13"),
        ((14, "arm64", 13), "3.11 to 3.13"),
        ((11, "win-arm64"), "3.12 to 3.14"),
        ((12, "win32", 0, False), "64-bit"),
    ],
)
def test_an_unsuitable_python_is_replaced_or_named_before_pip_runs(start, computer, this, suitable):
    ran = computer(this)
    with pytest.raises(SystemExit, match=suitable):
        start.install("")
    assert ran == []
    ran = computer(this, {"python3.13": (13, *this[1:3])})
    start.install("")
    assert ran[0].startswith("python3.13 -m venv")


def test_uv_fetches_a_python_where_none_suits(start, computer):
    ran = computer((14, "x86_64", 15), uv=True)
    start.install("")
    assert ran[0].startswith("uv venv --clear --seed --python 3.13")


def test_a_python_that_is_named_is_used(start, computer, monkeypatch):
    monkeypatch.setenv("SWINEHERD_PYTHON", "python3.16")
    ran = computer((12, "x86_64"))
    start.install("")
    assert ran[0].startswith("python3.16 -m venv")


def test_a_failed_install_is_tried_again_next_time(start, computer):
    ran = computer((12, "x86_64"), failing=[str(start.PYTHON)])
    for _ in range(2):
        with pytest.raises(SystemExit, match="pip could not"):
            start.install("")
    assert len(ran) == 3


def test_a_folder_of_other_things_is_not_cleared(start):
    start.HOME.mkdir()
    (start.HOME / "notes.txt").touch()
    with pytest.raises(SystemExit, match="not a virtual environment"):
        start.make_environment()
    assert (start.HOME / "notes.txt").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has a launcher in place of a link")
def test_the_environments_python_is_a_link_and_works(start, monkeypatch):
    runs = start._runs
    monkeypatch.setattr(start, "_runs", lambda command: runs([*command, "--without-pip"]))
    monkeypatch.setenv("SWINEHERD_PYTHON", sys.executable)
    start.make_environment()
    assert start.PYTHON.is_symlink()
    assert start.describe([str(start.PYTHON)]).minor == sys.version_info.minor


def test_an_old_python_can_read_it():
    assert ast.parse(SCRIPT.read_text("utf-8"), feature_version=(3, 8)).body
