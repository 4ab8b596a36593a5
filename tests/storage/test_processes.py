"""Real processes, killed, starved of disk and set on one game together."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from scorer.rules import Setup
from scorer.storage import GameStore

SIDER = "throw side_dot side_dot\n"


def resume(**more):
    command = [sys.executable, "-m", "scorer", "game", "--resume", "--format", "json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, cwd=Path(__file__).parents[2], **pipes, **more)


def points(line):
    return json.loads(line)["turn_points"]


def stored():
    with GameStore.open() as store:
        return store.load(1).state.turn_points


@pytest.fixture(autouse=True)
def begun(home):
    with GameStore.open() as store:
        store.create(Setup(("A", "B")))


def test_a_killed_game_resumes_with_all_that_was_acknowledged():
    acknowledged = 0
    for seen in 1, 7, 20:
        with resume() as process:
            assert points(process.stdout.readline()) >= acknowledged
            process.stdin.write(SIDER * 100)
            process.stdin.flush()
            lines = [process.stdout.readline() for _ in range(seen)]
            process.kill()
            lines += [line for line in process.stdout if line.endswith("\n")]
        acknowledged = points(lines[-1])
    assert stored() in (acknowledged, acknowledged + 1)


def test_processes_on_one_game_lose_nothing():
    processes = [resume() for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(SIDER * 30)
        process.stdin.flush()
    results = [process.communicate() for process in processes]
    assert [errors for _, errors in results] == [""] * 3
    assert sorted(points(line) for out, _ in results for line in out.splitlines()) == [
        *range(1, 91)
    ]
    assert stored() == 90


def test_a_full_disk_stops_the_game_with_all_that_was_acknowledged():
    resource = pytest.importorskip("resource", reason="this system cannot limit a file's size")
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))  # noqa: E731
    process = resume(preexec_fn=limit)
    out, errors = process.communicate(SIDER * 1000)
    assert process.returncode == 1
    assert "the disk is full" in errors
    assert "Traceback" not in errors
    assert 0 < points(out.splitlines()[-1]) == stored()
