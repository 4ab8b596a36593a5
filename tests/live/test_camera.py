import itertools

import pytest

from scorer.live import camera as live_camera
from scorer.live import commands, demo
from scorer.live.demo import DemoGame
from scorer.rules import OINKER, Setup
from tests.live import stand_ins
from tests.live.stand_ins import SNOUTER, Hands, jpeg
from vision.cameras.source import CameraError, CameraState, CameraStatus
from vision.watching import events
from vision.watching.settings import Region

PEN = Region(0.5, 0.5, 1, 1)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(live_camera, "_WAIT", 0.001)


def camera(live):
    return live.publisher.latest()["camera"]


def step_until(live, done):
    for _ in range(5000):
        if done():
            return
        live.step()
    pytest.fail("it never happened")


def test_a_browsers_frames_reach_the_watcher_and_its_throws_the_game(live):
    live.do(commands.UseCamera(source="browser", device="phone"))
    live.step()
    shown = events.Shown(0, 1, stand_ins.reading(SNOUTER), stand_ins.pixels())
    live.camera.watcher.script.append(shown)
    live.camera.push("phone", jpeg(), 1.0)
    live.step()
    assert live.table.game.state.turn_points == 10
    assert (camera(live)["state"], camera(live)["has_picture"]) == ("live", True)
    with pytest.raises(live_camera.CameraTakenError):
        live.camera.push("laptop", jpeg(), 1.0)


@pytest.mark.parametrize("source", ["game.mp4", "rtsp://localhost/pigs", "given", "100", ""])
def test_the_page_cannot_name_files_or_streams(live, source):
    with pytest.raises(CameraError, match="--source"):
        live.do(commands.UseCamera(source=source))
    assert camera(live)["source"] == "none"


def test_the_camera_and_its_marks_are_remembered(start, live):
    live.do(commands.UseCamera(source="browser"))
    live.do(commands.Mark(pen=PEN))
    live.do(commands.Mark(mirror="yes"))
    again = start(source=None)
    again.do(commands.Pause(paused=True))
    again.camera.push("phone", jpeg(), None)
    again.step()
    watcher = again.camera.watcher
    assert (watcher.settings.pen, watcher.settings.mirror, watcher.paused) == (PEN, "yes", True)
    again.do(commands.UseCamera(source="none"))
    assert camera(again)["pen"] is None


def test_each_browser_has_its_own_marks_and_each_source_a_new_watcher(live):
    watchers = []
    for device, mirror in ("phone#1", "yes"), ("laptop#1", "no"):
        live.do(commands.UseCamera(source="browser", device=device))
        live.step()
        assert camera(live)["mirror"] == "auto"
        live.do(commands.Mark(mirror=mirror))
        watchers.append(live.camera.watcher)
    live.do(commands.UseCamera(source="browser", device="phone#2"))
    assert camera(live)["mirror"] == "yes"
    assert watchers[0] is not watchers[1]


def test_one_videos_marks_do_not_apply_to_another(start, tmp_path):
    one, other = (str(stand_ins.video(tmp_path / name, 1)) for name in ("a.avi", "b.avi"))
    start(one).do(commands.Mark(mirror="yes"))
    assert [camera(start(video))["mirror"] for video in (one, other)] == ["yes", "auto"]


def test_a_lost_camera_is_named_and_the_game_goes_on_by_hand(live, monkeypatch):
    live.do(commands.UseCamera(source="browser"))
    live.step()
    live.camera.push("phone", jpeg(), None)
    live.step()
    lost = CameraStatus(CameraState.UNPLUGGED, "It is unplugged")
    with monkeypatch.context() as patch:
        patch.setattr(live_camera.PushedSource, "status", lost)
        live.step()
        assert (camera(live)["message"], camera(live)["has_picture"]) == (lost.message, False)
        assert live.camera.trouble == lost.message
        live.do(commands.Enter(throw=SNOUTER))
    live.camera.push("phone", jpeg(), None)
    live.step()
    assert (camera(live)["state"], live.table.game.state.turn_points) == ("live", 10)


def test_a_fault_in_the_watcher_does_not_end_the_game(live, monkeypatch):
    live.do(commands.UseCamera(source="browser"))
    live.step()
    monkeypatch.setattr(live.camera.watcher, "see", lambda frame: 1 / 0)
    live.camera.push("phone", jpeg(), None)
    live.step()
    assert camera(live)["state"] == "failed"


def test_a_video_starts_again_for_each_new_game(start, tmp_path):
    live = start(str(stand_ins.video(tmp_path / "pigs.avi", frames=2)))
    for _ in range(2):
        live.do(commands.NewGame(players=("A",)))
        live.step()
        step_until(live, lambda: live.camera.has_ended)
        assert live.camera.watcher.frames == pytest.approx([0, 0.1])


def test_a_restart_goes_on_in_a_video_from_the_last_throw_counted(start, tmp_path):
    video = str(stand_ins.video(tmp_path / "pigs.avi", frames=4))
    live = start(video)
    live.seat(Setup(("A", "B")))
    live.step()
    shown = events.Shown(0.15, 1, stand_ins.reading(SNOUTER), stand_ins.pixels())
    live.camera.watcher.script.append(shown)
    step_until(live, lambda: live.camera.has_ended)
    again = start(video)
    again.seat(Setup(("A", "B")))
    step_until(again, lambda: again.camera.has_ended)
    assert again.camera.watcher.frames == pytest.approx([0.2, 0.3])
    assert again.table.game.state.turn_points == 10


def test_the_demo_waits_for_a_viewer_answers_itself_and_leaves_no_trace(home, tmp_path):
    ticks = itertools.count(step=demo.THINKING_TIME / 8)
    video = stand_ins.video(tmp_path / "pigs.avi", frames=3)
    live = DemoGame(stand_ins.eyes(), video, PEN, clock=lambda: next(ticks))
    live.seat(Setup(("A", "B")))
    live.do(commands.SetOptions(hands_free=False))
    for _ in range(200):
        live.step()
    assert len(live.camera.watcher.frames) == 1
    live.greet()
    Hands(live.table).throw(OINKER)
    step_until(live, lambda: live.table.game.state.current == 1)
    assert len(live.camera.watcher.frames) == 1
    step_until(live, lambda: live.camera.has_ended)
    live.close()
    assert live.camera.watcher.settings.pen == PEN
    assert list(home.iterdir()) == []
