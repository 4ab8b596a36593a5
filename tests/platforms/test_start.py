"""scripts/start.py, on stand-ins for computers that cannot be had here. Nothing is installed."""

import ast
import importlib.util
import os
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.cameras.waiting import until

SCRIPT = Path(__file__).parents[2] / "scripts" / "start.py"


@pytest.fixture
def start(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("start", SCRIPT)
    start = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(start)
    (tmp_path / "pyproject.toml").write_text("[project]")
    start.PINS = tmp_path / start.PINS.name
    start.PINS.write_text("av==1")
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

        def failure(command, doing):
            ran.append(" ".join(command))
            if command[0] in failing:
                return failing[command[0]]
            if "venv" in command:
                start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
                start.PYTHON.touch()
                (start.HOME / "pyvenv.cfg").touch()
                pythons[str(start.PYTHON)] = pythons.get(command[0]) or (13, "x86_64")
            return None

        def describe(command):
            return start.Interpreter(*pythons[command[0]]) if command[0] in pythons else None

        start._failure, start.describe, start._has_pip = failure, describe, lambda: True
        monkeypatch.setattr(start.shutil, "which", lambda name: uv)
        return ran

    return computer


def test_it_installs_only_pinned_wheels_and_only_once(start, computer, capsys):
    ran = computer((12, "x86_64"))
    start.install("[train]")
    start.install("")
    assert len(ran) == 2
    assert ran[0] == f"{sys.executable} -m venv --clear {start.HOME}"
    assert "-m pip install" in ran[1] and "--only-binary :all:" in ran[1]
    assert "--constraint constraints.txt" in ran[1]
    said = capsys.readouterr()
    assert (said.out, "Installing" in said.err) == ("", True)


@pytest.mark.parametrize("changed", ["pyproject.toml", "constraints.txt"])
def test_a_changed_project_is_installed_into_the_same_environment(start, computer, changed):
    ran = computer((12, "x86_64"))
    start.install("")
    (start.ROOT / changed).write_text("# changed")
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
    with pytest.raises(SystemExit, match=suitable) as stopped:
        start.install("")
    assert (ran, len(str(stopped.value).splitlines())) == ([], 2)
    ran = computer(this, {"python3.13": (13, *this[1:3])})
    start.install("")
    assert ran[0].startswith("python3.13 -m venv")


def test_uv_fetches_a_python_where_none_suits(start, computer):
    ran = computer((14, "x86_64", 15), uv=True)
    start.install("")
    assert ran[0].startswith("uv venv --clear --seed --python 3.13")


def test_a_python_that_is_named_is_used(start, computer, monkeypatch):
    monkeypatch.setenv("SWINEHERD_PYTHON", "python3.16")
    ran = computer((12, "x86_64"), {"python3.16": (16, "x86_64")})
    start.install("")
    start.install("")
    assert len(ran) == 2
    assert ran[0].startswith("python3.16 -m venv")


def test_a_failed_install_is_tried_again_next_time(start, computer):
    ran = computer((12, "x86_64"), failing={str(start.PYTHON): "No space left"})
    for _ in range(2):
        with pytest.raises(SystemExit, match="No space left\npip could not"):
            start.install("")
    assert len(ran) == 3


def test_debians_missing_venv_gets_the_one_command_that_mends_it(start, computer):
    said = "...you need to install the python3-venv package\n\n    apt install python3.11-venv\n..."
    computer((11, "x86_64"), failing={sys.executable: said})
    with pytest.raises(SystemExit) as stopped:
        start.install("")
    assert str(stopped.value).splitlines()[1:] == ["sudo apt install python3.11-venv"]


def test_a_second_start_waits_for_the_install_instead_of_spoiling_it(start, computer, capsys):
    ran = computer((12, "x86_64"))
    with ThreadPoolExecutor() as pool:
        with start._one_at_a_time():
            starts = [pool.submit(start.install, "") for _ in range(2)]
            until(lambda: "Waiting" in capsys.readouterr().err)
            assert ran == []
        assert [one.result() for one in starts] == [None, None]
    assert len(ran) == 2


@pytest.mark.parametrize("status", [0, 1])
def test_pips_output_is_held_back_behind_a_progress_line(start, capsys, monkeypatch, status):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    seen = start.ROOT / "seen"
    pip = (
        "import os, time; print('Collecting numpy>=2')\n"
        f"while not os.path.exists({str(seen)!r}): time.sleep(0.01)\n"
        f"exit({status})"
    )
    with ThreadPoolExecutor() as pool:
        failure = pool.submit(start._failure, [sys.executable, "-c", pip], "Starting")
        try:
            said = until(lambda: "numpy" in (shown := capsys.readouterr().err) and shown)
        finally:
            seen.touch()
    assert ("Fetching numpy" in said, "Collecting" in said, "\n" in said) == (True, False, False)
    assert failure.result() == ("Collecting numpy>=2" if status else None)


def test_every_system_has_one_pin_for_each_library_that_playing_needs():
    root = SCRIPT.parents[1]
    needed = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    pins = [*map(Requirement, (root / "constraints.txt").read_text("utf-8").splitlines()[1:])]
    for system, machine, kernel in [
        ("win32", "AMD64", "10.0"),
        ("linux", "aarch64", "#1 SMP"),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0"),
        ("darwin", "arm64", "Darwin Kernel Version 24.1.0"),
        ("darwin", "x86_64", "Darwin Kernel Version 22.6.0"),
    ]:
        here = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}

        def applies(line, here=here | {"python_version": "3.13"}):
            return not line.marker or line.marker.evaluate(here)

        for wanted in filter(applies, map(Requirement, needed)):
            [[pin]] = [one.specifier for one in filter(applies, pins) if one.name == wanted.name]
            assert pin.version in wanted.specifier, (wanted, here)


def test_a_folder_of_other_things_is_not_cleared(start):
    start.HOME.mkdir()
    (start.HOME / "notes.txt").touch()
    with pytest.raises(SystemExit, match="not a virtual environment"):
        start.make_environment()
    assert (start.HOME / "notes.txt").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has a launcher in place of a link")
def test_the_environments_python_is_a_link_and_works(start, monkeypatch):
    failure = start._failure
    start._failure = lambda command, doing: failure([*command, "--without-pip"], doing)
    monkeypatch.setenv("SWINEHERD_PYTHON", sys.executable)
    start.make_environment()
    assert start.PYTHON.is_symlink()
    assert start.describe([str(start.PYTHON)]).minor == sys.version_info.minor


def test_an_old_python_can_read_it():
    assert ast.parse(SCRIPT.read_text("utf-8"), feature_version=(3, 8)).body
