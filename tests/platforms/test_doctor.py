import importlib
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scorer.cli import app as program
from scorer.doctor import cameras
from scorer.doctor.checkup import Checkup, Health
from scorer.doctor.libraries import LIBRARIES
from scorer.storage import GameStore
from scorer.web import lan
from tests.cameras.webcams import FakeCamera, FakeSystem

ROOT = Path(__file__).parents[2]
NO_RUNTIME = "DLL load failed while importing onnxruntime_pybind11_state: module not found"


@pytest.fixture(autouse=True)
def system(monkeypatch):
    monkeypatch.setattr(lan, "addresses", lambda: ["192.168.1.7", "10.8.0.2"])
    monkeypatch.setattr(cameras, "WARM_UP", 0.0)
    monkeypatch.setattr(cameras, "FILMED", 0.5)
    return FakeSystem(monkeypatch)


def doctor(*options):
    result = CliRunner().invoke(program.app, ["doctor", *options], catch_exceptions=False)
    return result.exit_code, re.sub(" +", " ", result.stdout)


def test_a_sound_install_passes_and_nothing_is_stored(system, home):
    system.plugged = [FakeCamera("Desk", "a"), FakeCamera("Dim\x1b", "b", 20, (320, 240))]
    status, said = doctor()
    for subject in "install", "data folder", "model bundled", "video":
        assert f"\nok {subject}" in said
    assert re.search(r"camera 0: Desk, 640x480, \d+ frames a second, brightness 12[01] ", said)
    dim = said.partition("warn camera 1: Dim\\x1b, 320x240")[2]
    assert "turn on a lamp" in dim and "put the camera close" in dim
    assert "offer 192.168.1.7; also has 10.8.0.2" in said
    assert (status, list(home.iterdir())) == (0, [])


def test_each_failure_gets_advice_and_the_other_checks_still_run(system, home, monkeypatch):
    system.plugged = [FakeCamera("Desk", "a", is_busy=True)]
    (home / "games.sqlite").write_bytes(b"no database" * 100)
    monkeypatch.setattr(lan, "addresses", list)
    monkeypatch.setattr(cameras, "LONGEST_WAIT", 1)
    real = importlib.import_module

    def on_a_bare_windows(name, *more):
        if name == "onnxruntime":
            raise ImportError(NO_RUNTIME)
        return real(name, *more)

    monkeypatch.setattr(importlib, "import_module", on_a_bare_windows)
    status, said = doctor("--model", "nonesuch")
    advice = dict(re.findall(r"^(?:FAIL|warn) (\w+) .*\n -> (.*)", said, re.M))
    assert "Visual C++" in advice["install"]
    assert "SWINEHERD_HOME" in advice["data"]
    assert "models use bundled" in advice["model"]
    assert "Close other programs" in advice["camera"]
    assert "Wi-Fi" in advice["network"]
    assert (status, "\nok video" in said, said.splitlines()[-1]) == (
        1,
        True,
        "4 failures, 1 warning",
    )


def test_a_fault_in_the_program_is_not_blamed_on_the_games_or_the_install(home, monkeypatch):
    def broken(*_, **__):
        raise TypeError("open() got an unexpected keyword argument")

    GameStore.open().close()
    monkeypatch.setattr(GameStore, "games", broken)
    monkeypatch.setattr("av.open", broken)
    status, said = doctor()
    assert re.search(r"FAIL video TypeError: .* \(decoding.py, line \d+\)", said)
    assert (status, said.count("fault in Swineherd")) == (1, 2)
    assert not re.search("backup|Install Swineherd again|SWINEHERD_HOME", said)


def test_the_users_name_stays_out_of_the_report():
    [line] = Checkup(Health.GOOD, str(Path.home() / "pigs")).lines("data folder")
    assert line.endswith(str(Path("~", "pigs")))


def test_every_dependency_is_checked():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    named = {re.match(r"[\w-]+", line)[0] for line in project["project"]["dependencies"]}
    assert named == set(LIBRARIES)


@pytest.mark.parametrize(
    ("cause", "advice"),
    [(NO_RUNTIME, "vc_redist"), ("libGL.so.1: cannot open shared object file", "libgl1")],
)
def test_any_command_names_a_missing_system_library(tmp_path, cause, advice):
    (tmp_path / "cv2.py").write_text(f"raise ImportError({cause!r})")
    line = [sys.executable, "-m", "scorer", "cameras"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(line, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, advice in done.stderr, "Traceback" in done.stderr) == (1, True, False)
