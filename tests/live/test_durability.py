"""Whatever was acknowledged is in the database, and only one server has it."""

import json
import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import pytest

from scorer.live import commands
from scorer.live.folder_lock import FolderInUseError
from scorer.live.game import LiveGame
from scorer.rules import OINKER
from scorer.storage import GameStore, StorageError
from tests.live import stand_ins
from tests.live.looking import answer, news, said, score
from tests.live.stand_ins import SNOUTER, TROTTER, Hands, jpeg

FIRST_RELEASE = Path(__file__).with_name("first_release")
"""Written by that release: a finished game, and one with a question and three moves waiting."""


@contextmanager
def full_disk():
    """No file may grow past its first bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def first_release(home, monkeypatch):
    monkeypatch.setattr("scorer.live.desk.SAME_SITTING", timedelta.max)
    shutil.copytree(FIRST_RELEASE, home, dirs_exist_ok=True)


@pytest.mark.parametrize("asking", [False, True])
def test_what_cannot_be_stored_is_refused_and_changes_nothing(start, live, hands, asking):
    hands.throw(OINKER if asking else SNOUTER)
    before = {part: news(live)[part] for part in ("game", "question", "waiting", "options", "halt")}
    refused = [
        commands.Bank(),
        commands.Enter(throw=TROTTER),
        commands.Retrace(type="undo"),
        commands.Pause(paused=True),
        commands.SetOptions(coach=True),
        commands.NewGame(players=("C",)),
        commands.DeleteGame(game=1),
    ]
    with full_disk():
        expected = live.desk.expect_photo(commands.Aimed())
        with pytest.raises(StorageError, match="disk"):
            live.photo(expected, jpeg())
        live.desk.forget_photo(expected, "it failed")
        for command in refused:
            with pytest.raises(StorageError, match="disk"):
                live.do(command)
    live.table.tick()
    assert before.items() <= news(live).items()
    assert before.items() <= news(start()).items()


def test_a_throw_that_the_camera_saw_on_a_full_disk_is_played_once_there_is_room(live, hands):
    with full_disk():
        hands.throw(SNOUTER)
    assert said(live).startswith("Waiting to save the game")
    live.do(commands.Bank())
    assert live.table.store.load(1).state.players[0].total == 10


def test_moves_wait_in_their_own_game_while_another_is_played(start, live, hands):
    hands.throw(OINKER)
    live.do(commands.Bank())
    live.do(commands.NewGame(players=("C", "D")))
    assert (news(live)["question"], news(live)["waiting"]) == (None, [])
    again = start()
    again.do(commands.Resume(game=1))
    answer(again, SNOUTER)
    assert score(again) == ([10, 0], 1, 0)


def test_a_pause_outlasts_a_restart_and_stays_with_its_game(start, live):
    live.do(commands.Pause(paused=True))
    again = start()
    Hands(again.table).throw(SNOUTER)
    assert (again.publisher.latest()["camera"]["paused"], score(again)[2]) == (True, 0)
    again.do(commands.NewGame(players=("C",)))
    assert not again.camera.paused
    again.do(commands.Resume(game=1))
    assert again.camera.paused


def test_a_second_server_is_refused_and_names_the_first(live, hands, home):
    hands.throw(OINKER)
    live.serving_at("http://127.0.0.1:7447/?key=secret")
    with pytest.raises(FolderInUseError, match=rf"{os.getpid()}, at http://127.0.0.1:7447/\)"):
        LiveGame(stand_ins.eyes(), home, "none")
    answer(live, SNOUTER)
    assert score(live) == ([0, 0], 0, 10)


def test_the_first_releases_games_are_read_without_being_changed(first_release, home):
    with GameStore.open() as store:
        assert [(game.id, game.state.winners) for game in store.games()] == [(2, ()), (1, (0,))]
    assert (home / "games.sqlite").read_bytes() == (FIRST_RELEASE / "games.sqlite").read_bytes()


def test_the_first_releases_settings_and_waiting_moves_are_migrated(first_release, start, home):
    start(source=None)
    live = start(source=None)
    camera, question = live.publisher.latest()["camera"], news(live)["question"]
    assert (camera["source"], camera["pen"]["left"]) == ("none", 0.5)
    assert news(live)["options"]["coach"]
    assert live.table.store.pictures.get(question["picture"].rpartition("/")[2])
    answer(live, SNOUTER)
    assert score(live) == ([35, 0], 1, 5)
    assert not (home / "play.json").exists()
    with closing(sqlite3.connect(home / "games.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)


@pytest.mark.parametrize(
    ("content", "why"), [("{", "damaged"), ("[]", "damaged"), (json.dumps({"version": 9}), "newer")]
)
def test_an_unusable_play_file_is_named_and_left_alone(start, home, content, why):
    (home / "play.json").write_text(content)
    with pytest.raises(StorageError, match=why):
        start()
    assert (home / "play.json").read_text() == content
