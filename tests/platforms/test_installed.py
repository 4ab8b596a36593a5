"""The main commands, each in a process of its own, outside the checkout.

scripts/try_installs.py names other installs to try in SWINEHERD_INSTALLS.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from filelock import FileLock

from scorer.live.demo_film import Demo
from scorer.rules import Throw
from tests.cameras.servers import program
from tests.cameras.waiting import until
from tests.web.program import THROWS, expect_the_first_throw
from tests.web.rig import chromium, devices, expect
from tests.web.taps import button
from vision.common.bundled import bundled

HERE = {"here": [sys.executable, "-m", "swineherd"]}
INSTALLS = json.loads(os.environ.get("SWINEHERD_INSTALLS", "null")) or HERE
PATIENCE_S = 300
not_on_windows = pytest.mark.skipif(os.name == "nt", reason="it needs a shell and process groups")


@pytest.fixture(params=INSTALLS.values(), ids=INSTALLS)
def swineherd(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.param


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """A file of the addresses that the system's browser is asked to open. Wine asks twice."""
    browser, log = tmp_path / "xdg-open", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >>"{log}"\n')
    browser.chmod(0o755)
    log.touch()
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return log


@pytest.fixture(scope="session")
def film(real_data, pytestconfig):
    """Two real people's hands. It takes a minute to make, so it is kept between runs."""
    program("ffmpeg")
    folder = pytestconfig.cache.mkdir("table-film")
    with FileLock(folder / "lock"):
        if not (folder / "0.json").exists():
            maker = real_data.parent / "tools" / "tablefilm.py"
            subprocess.run([sys.executable, "-B", maker, folder, "--films", "1"], check=True)
    return folder / "0.mp4"


def results(*command, given=""):
    done = subprocess.run(command, input=given.encode(), capture_output=True, timeout=PATIENCE_S)
    assert (done.returncode, b"Warning" in done.stderr) == (0, False), done.stderr.decode()
    return [json.loads(line) for line in done.stdout.splitlines()]


@contextmanager
def running(*command):
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)  # Wine needs pipes.
    with subprocess.Popen(command, **streams, text=True, start_new_session=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), process.stderr.read()
            yield process, address
        finally:
            if process.poll() is None:
                with suppress(httpx.HTTPError, subprocess.TimeoutExpired):
                    httpx.post(f"{address}api/quit", trust_env=False)
                    process.wait(30)
            process.kill()


def test_score_reads_photos_with_any_name_and_fits_a_close_pair(swineherd):
    shutil.copy(bundled("samples") / "throw_1.jpg", "1 świnki 豚.jpg")
    shutil.copy(bundled("samples") / "throw_7.jpg", "2.jpg")
    apart, close = results(*swineherd, "score", ".", "--format", "jsonl")
    assert (Path(apart["file"]).name, apart["points"]) == ("1 świnki 豚.jpg", 15)
    assert close["throw"] == "oinker"


def test_watch_counts_the_demo(swineherd):
    shutil.copy(Demo.load().video, "gra ze świnkami.mp4")
    records = results(*swineherd, "watch", "gra ze świnkami.mp4", "--format", "jsonl")
    assert [record["throw"] for record in records] == [throw.name for throw in THROWS]


def test_game_keeps_any_name_from_one_run_to_the_next(swineherd):
    game = *swineherd, "game", "--format", "json"
    results(*game, "--players", "Łukasz,Юля", given="throw snouter trotter\nbank\n")
    [state] = results(*game, "--resume")
    assert [(one["name"], one["total"]) for one in state["players"]] == [("Łukasz", 15), ("Юля", 0)]


@not_on_windows
def test_a_start_opens_the_page_a_second_joins_it_and_quit_ends_it(swineherd, opened, home):
    shutil.copy(Demo.load().video, "demo.mp4")
    with (
        chromium() as browser,
        devices(browser) as open_page,
        running(*swineherd, "play", "--port", "0", "--source", "demo.mp4") as (process, address),
    ):
        assert set(until(opened.read_text).split()) == {address}
        page = open_page(address)
        page.get_by_role("textbox", name="Player 1").fill("Ann")
        button(page, "Start the game").click()
        expect_the_first_throw(page)

        opened.write_text("")
        subprocess.run(
            [*swineherd, "play"], input=b"", capture_output=True, check=True, timeout=PATIENCE_S
        )
        assert set(until(opened.read_text).split()) == {address}

        button(page, "Menu").click()
        button(page, "Quit").click()
        button(page.get_by_role("dialog", name="Quit Swineherd?"), "Quit").click()
        expect(page.get_by_role("heading", name="Swineherd has stopped")).to_be_visible()
        assert process.wait(PATIENCE_S) == 0
    assert not (home / "play.owner").exists()


@not_on_windows
def test_ctrl_c_closes_the_games_properly(swineherd, home):
    # A shell's background job ignores Ctrl-C, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    game = "play", "--no-browser", "--port", "0", "--source", "none", "--players", "A"
    with running(*swineherd, *game) as (process, _):
        assert (home / "games.sqlite-wal").exists()
        os.killpg(process.pid, signal.SIGINT)
        until(lambda: not (home / "play.owner").exists(), PATIENCE_S)
    assert not (home / "games.sqlite-wal").exists()


def test_the_page_scores_a_film_of_real_hands(swineherd, film):
    truth = json.loads(film.with_suffix(".json").read_text())
    game = "play", "--no-browser", "--port", "0", "--source", "none", "--players", "A,B"
    with (
        chromium() as browser,
        devices(browser) as open_page,
        running(*swineherd, *game) as (_, address),
    ):
        page = open_page(address)
        button(page, "Menu").click()
        with page.expect_file_chooser() as choosing:
            button(page, "Score a video").click()
        choosing.value.set_files(film)
        expect(page.locator(".scorepad .move.thrown")).to_have_count(
            len(truth), timeout=PATIENCE_S * 1000
        )
        turns = page.request.get(f"{address}api/state").json()["table"]["game"]["turns"]
    moves = [move for turn in turns for move in turn["moves"] if move["kind"] == "thrown"]
    assert [("AB"[move["player"]], move["throw"]["name"]) for move in moves] == [
        (act["player"], Throw(*act["poses"]).name) for act in truth
    ]
