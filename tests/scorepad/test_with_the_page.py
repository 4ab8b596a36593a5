"""The terminal and the page's server drive a game alike, and can share one."""

import shutil
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import pytest

from scorer.live import commands
from scorer.live.game import LiveGame, LoadedModel
from scorer.rules import OINKER, Throw
from scorer.storage import GameStore
from tests.live.looking import answer, news, score
from tests.live.stand_ins import SNOUTER, TROTTER, Hands
from tests.live.test_videos import drop, run_out
from tests.scorepad.albums import Reader
from tests.scorepad.films import ScriptedWatcher
from vision.watching.settings import Region

SECOND_RELEASE = Path(__file__).parents[1] / "referee" / "second_release"
"""Written by that release: a video and an album that stopped at a doubt, and a game on the page."""


@pytest.fixture
def page(home):
    @contextmanager
    def page(script="", new=True):
        model = LoadedModel(Reader(), lambda: ScriptedWatcher(script))
        with closing(LiveGame(model, home, "none")) as live:
            if new:
                live.do(commands.NewGame(players=("A", "B")))
            yield live

    return page


def scorepad(game):
    with GameStore.open() as store:
        return [step.text for step in store.load(game).steps]


@pytest.mark.parametrize(
    ("script", "pen"),
    [
        ("20@180 5@0 oinker@0 20?@180 unread@180 5@0 20 60@180 60@180", None),
        ("60@180 60@180 5@0 5@0", None),
        ("20@180 5@0 pen 5@180 oinker@180 pen 5?@0 pen", (0, 0, 0.3, 0.3)),
    ],
)
def test_a_video_gives_the_same_game(film, play, page, script, pen):
    video, marks = film(script), ["--pen", ",".join(map(str, pen))] if pen else []
    result = play("", "--video", video, "--unsure", "guess", *marks)
    with page(script) as live:
        live.do(commands.Mark(pen=pen and Region(*pen)))
        drop(live, video)
        questions = run_out(live)
    assert scorepad(2) == scorepad(1) != []
    assert len(questions) == result.err.count("guessed") + result.err.count("left out")


def test_photos_give_the_same_game(album, play, page):
    folder = album("1/a.jpg=five 1/b.jpg=unsure 2/a.jpg=ten 2/b.jpg=oinker 3/a.jpg=sixty")
    shutil.copy(folder / "1/a.jpg", folder / "1/c.jpg")
    play("", "--photos", folder, "--unsure", "guess")
    with page() as live:
        for turn in sorted(folder.iterdir()):
            for photo in sorted(turn.iterdir()):
                live.photo(live.desk.expect_photo(commands.Aimed()), photo.read_bytes())
                if question := live.table.question:
                    answer(live, question.throw)
            if live.table.game.state.throws:
                live.do(commands.Bank())
    assert scorepad(2) == scorepad(1)
    assert len(scorepad(1)) == 7


def test_the_terminal_goes_on_with_a_video_that_the_page_began(film, play, page):
    video = film(script := "20@180 5?@0 5@0 5@180")
    with page(script) as live:
        drop(live, video)
        while not live.table.question:
            live.step()
        live.do(commands.Pause(paused=True))
    result = play("", "--resume", "--video", video, "--unsure", "guess")
    assert result.standing == ([20, 10], "A", 5)
    with page(script, new=False) as live:
        assert (run_out(live), score(live)) == ([], ([20, 10], 0, 5))


def test_what_is_typed_waits_behind_the_pages_question(play, page):
    with page() as live:
        Hands(live.table).throw(Throw("snouter", "snouter"), ("it is dark",))
        live.do(commands.Bank())
        typed = play("pig out\n", "--resume")
        assert (typed.status, typed.standing) == (0, ([0, 0], "A", 0))
        assert "waits behind the open question" in typed.err
        answer(live, Throw("snouter", "snouter"))
        assert score(live) == ([40, 0], 0, 0)


def test_a_terminal_can_answer_the_pages_question(play, page):
    with page() as live:
        Hands(live.table).throw(OINKER)
        live.do(commands.Bank())
        typed = play("t d\n", "--resume", terminal=True)
        assert "Oinker. A’s turn would end" in typed.err
        live.table.tick()
        assert (score(live), news(live)["question"]) == (([5, 0], 1, 0), None)


@pytest.fixture
def second_release(home, monkeypatch):
    monkeypatch.setattr("scorer.live.desk.SAME_SITTING", timedelta.max)
    shutil.copytree(SECOND_RELEASE, home, dirs_exist_ok=True)


def test_the_second_releases_video_and_album_go_on(second_release, film, album, play):
    video = film("20@180 5@0 5?@0 5@180")
    result = play("", "--resume", 1, "--video", video, "--unsure", "guess")
    assert result.standing == ([20, 10], "A", 5)
    folder = album("1/a.jpg=five 2/a.jpg=ten 2/b.jpg=unsure")
    result = play("", "--resume", 2, "--photos", folder, "--unsure", "guess")
    assert (result.status, result.standing) == (0, ([5, 30], "A", 0))


def test_the_second_releases_question_and_waiting_moves_open_whole(second_release, page):
    with page(new=False) as live:
        table = news(live)
        assert (table["halt"], table["question"]["doubts"]) == ("paused", ("it is dark",))
        assert [move["text"] for move in table["waiting"]] == ["Bank", "Razorback", "Oinker"]
        assert [place["angle"] for place in table["seats"]["places"]] == [180, 0]
        assert live.table.store.pictures.get(table["question"]["picture"].rpartition("/")[2])
        live.do(commands.Retrace(type="redo"))
        for kind, throw in ("unsure", TROTTER), ("confirm", SNOUTER), ("unread", None):
            assert news(live)["question"]["kind"] == kind
            answer(live, throw)
        assert score(live) == ([15, 0], 1, 15)
