"""Videos that are dropped on the page, with a scripted watcher or the real one."""

import shutil
import threading
from contextlib import closing
from datetime import timedelta

import av
import pytest

from scorer.live import commands
from scorer.live.demo_film import Demo
from scorer.live.game import LiveGame, LoadedModel
from scorer.live.mishaps import Mishap
from tests.live import stand_ins
from tests.live.looking import news, said, score
from tests.scorepad.films import ScriptedWatcher, write_video
from vision.cameras.video_file import VideoFile

SCRIPT = "20@180 5@180 5@0 5@0 20@180"
RESULT = [25, 10], 0, 20


@pytest.fixture(autouse=True)
def scripted(monkeypatch):
    monkeypatch.setattr("scorer.live.camera._WAIT", 0.001)
    model = LoadedModel(stand_ins.Reader(), lambda: ScriptedWatcher(SCRIPT))
    monkeypatch.setattr(stand_ins, "eyes", lambda: model)


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "game.mp4", 6)


def drop(live, video):
    with live.videos.receiving(None, video.name) as file:
        shutil.copy(video, file)


def recording(live):
    return live.publisher.latest()["recording"]


def run_until(live, is_done):
    for _ in range(5000):
        if is_done():
            return
        live.step()
    pytest.fail("it never happened")


def run_out(live):
    """Guesses at each question that holds the video up, and returns them."""
    asked, last = [], None

    def has_ended():
        nonlocal last
        if last is live.videos.frame and (question := live.table.question):
            asked.append(question)
            with live.table.acting():
                live.table.playing.guess(question)
        last = live.videos.frame
        return recording(live)["name"] is None

    run_until(live, has_ended)
    return asked


def test_a_restart_goes_on_from_where_it_was(start, live, video, home):
    drop(live, video)
    run_until(live, lambda: score(live)[1] == 1)
    again = start()
    assert recording(again)["name"] == "game.mp4"
    run_out(again)
    assert score(again) == RESULT
    assert not list((home / "uploads").iterdir())
    assert recording(start())["name"] is None


def test_a_video_that_was_stopped_goes_on_and_one_that_was_played_adds_nothing(live, video):
    drop(live, video)
    run_until(live, lambda: score(live)[1] == 1)
    stopping = threading.Thread(target=live.videos.stop)
    stopping.start()
    live.do(commands.Pause(paused=True))
    run_until(live, lambda: not stopping.is_alive())
    live.do(commands.Pause(paused=False))
    for _ in range(2):
        drop(live, video)
        run_out(live)
        assert score(live) == RESULT
    assert "played that video already" in said(live)


def test_an_interrupted_video_is_named_if_its_game_is_not_taken_up(start, live, video, monkeypatch):
    drop(live, video)
    monkeypatch.setattr("scorer.live.desk.SAME_SITTING", timedelta.min)
    assert said(start()).startswith("Scoring game.mp4 was interrupted")


def test_pause_stops_it_and_leaves_the_camera_counting_afterwards(live, video):
    drop(live, video)
    live.step()
    live.do(commands.Pause(paused=True))
    frame = live.videos.frame
    for _ in range(20):
        live.step()
    assert (live.videos.frame, news(live)["halt"]) == (frame, "paused")
    live.do(commands.Pause(paused=False))
    run_out(live)
    assert (score(live), news(live)["halt"], live.camera.paused) == (RESULT, None, False)


def test_a_new_game_calls_it_off(live, video):
    drop(live, video)
    run_until(live, lambda: score(live)[2])
    live.do(commands.NewGame(players=("C", "D")))
    run_out(live)
    assert live.table.game.version == 0


@pytest.fixture(scope="module")
def halves(tmp_path_factory):
    """The demo's first two throws, cut just before the second comes to rest."""
    folder = tmp_path_factory.mktemp("halves")
    with VideoFile(Demo.load().video) as demo:
        size = demo.read().size
        for name, until in ("1.mp4", 7.85), ("2.mp4", 9.5):
            with av.open(str(folder / name), "w") as output:
                stream = output.add_stream("libx264", round(demo.rate), {"preset": "ultrafast"})
                stream.codec_context.width, stream.codec_context.height = size
                while (frame := demo.read()).time < until:
                    output.mux(stream.encode(av.VideoFrame.from_ndarray(frame.bgr, "bgr24")))
                output.mux(stream.encode(None))
    return folder / "1.mp4", folder / "2.mp4"


@pytest.mark.parametrize("is_late", [False, True])
def test_a_throw_across_the_cut_between_two_videos_counts_once(home, halves, is_late):
    with closing(LiveGame(LoadedModel.load(None), home, "none")) as live:
        live.do(commands.NewGame(players=("A", "B")))
        drop(live, halves[0])
        if is_late:
            run_until(live, lambda: recording(live)["name"] is None)
        drop(live, halves[1])
        run_until(live, lambda: recording(live)["name"] == "2.mp4" and live.videos.frame)
        clip = live.mishaps.save(Mishap(what="other"), live.camera.settings)
        run_out(live)
        assert score(live) == ([0, 0], 0, 10)
    with VideoFile(clip) as kept:
        assert kept.duration > 7
