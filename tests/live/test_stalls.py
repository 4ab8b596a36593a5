"""A network camera that stops during a throw, with the real watcher."""

import itertools
import threading
from contextlib import closing

import pytest

from scorer.live import commands
from scorer.live.demo_film import Demo
from scorer.live.game import LiveGame, LoadedModel
from scorer.rules import Setup
from tests.cameras.servers import MULTIPART, mjpeg, serving
from tests.cameras.waiting import until
from tests.live.stand_ins import TROTTER
from vision.cameras.video_file import VideoFile
from vision.watching.events import Phase

BEFORE, AFTER = 4.0, 8.7
"""In the demo, the first throw and the second lie still at these times."""


@pytest.fixture(scope="module")
def model():
    return LoadedModel.load(None)


@pytest.fixture(scope="module")
def tables():
    """Each as two files that differ, as a sensor's frames do."""
    with VideoFile(Demo.load().video) as video:
        frames = iter(video.read, None)
        stills = [next(frame for frame in frames if frame.time >= at) for at in (BEFORE, AFTER)]
    return [[still.jpeg(quality=quality) for quality in (90, 91)] for still in stills]


@pytest.mark.parametrize(("repeats", "is_entered"), [(False, True), (True, True), (False, False)])
def test_a_throw_during_a_stall_counts_once(home, model, tables, repeats, is_entered):
    stall, resume, end = (threading.Event() for _ in range(3))

    def pictures():
        before, after = map(itertools.cycle, tables)
        yield from mjpeg(itertools.takewhile(lambda _: not stall.is_set(), before))
        stuck = itertools.repeat(tables[0][0]) if repeats else ()
        yield from mjpeg(itertools.takewhile(lambda _: not resume.is_set(), stuck))
        resume.wait()
        yield from mjpeg(itertools.takewhile(lambda _: not end.is_set(), after))

    def step_until(condition):
        return until(lambda: live.step() or condition(live.publisher.latest()["camera"]))

    with (
        serving(lambda path: (MULTIPART, pictures())) as address,
        closing(LiveGame(model, home, address)) as live,
    ):
        try:
            live.seat(Setup(("A", "B")))
            step_until(lambda camera: len(camera["pigs"]) == 2 and camera["phase"] == Phase.READY)
            stall.set()
            step_until(lambda camera: camera["state"] == "frozen")
            if is_entered:
                live.do(commands.Enter(throw=TROTTER))
            resume.set()
            step_until(lambda camera: live.camera.frame)
            resumed = live.camera.frame.time
            step_until(lambda camera: live.camera.frame and live.camera.frame.time > resumed + 2)
        finally:
            for event in stall, resume, end:
                event.set()
        counted, asked = live.table.game.state.throws, live.table.question is not None
    assert (counted, asked) == ((1, False) if is_entered else (0, True))
