import threading

import pytest

from tests.cameras.waiting import until
from tests.cameras.webcams import FakeCamera, FakeSystem
from vision.cameras import listing
from vision.cameras.live import LiveSource
from vision.cameras.source import CameraError, CameraState
from vision.cameras.webcam import Webcam
from vision.watching.following import follow

TABLE, FACE = 40, 200


@pytest.fixture
def table():
    return FakeCamera("Table", "usb#1", TABLE, (32, 32))


@pytest.fixture
def face():
    return FakeCamera("Face", "built-in", FACE, (32, 32))


def opened(number=0, **options):
    return LiveSource(Webcam(number, **options), retry_after=0.01)


def reaches(source, state):
    """Reads meanwhile, as the program does."""
    return until(lambda: source.read(0.005) is None and source.status.state is state)


def level(source):
    return until(lambda: source.read(0.01)).bgr.min() // 2 * 2


@pytest.mark.parametrize("socket", ["usb#1", "usb#2"])
def test_no_other_camera_takes_the_place_of_an_unplugged_one(monkeypatch, table, face, socket):
    system = FakeSystem(monkeypatch, table, face)
    with opened() as source:
        assert level(source) == TABLE
        system.plugged.remove(table)
        reaches(source, CameraState.UNPLUGGED)
        assert source.status.message == "Table is unplugged: plug it back in"
        system.plugged.append(FakeCamera("Table", socket, TABLE, (32, 32)))
        frame = until(lambda: source.read(0.01))
    assert (frame.bgr.min() // 2 * 2, frame.gap >= 0.5, face.opened) == (TABLE, True, 0)


def test_its_twin_does_not_take_its_place_either(monkeypatch, table):
    twin = FakeCamera("Table", "usb#2", FACE, (32, 32))
    system = FakeSystem(monkeypatch, table, twin)
    with opened() as source:
        assert level(source) == TABLE
        system.plugged.remove(table)
        reaches(source, CameraState.UNPLUGGED)
    assert twin.opened == 0


def test_a_camera_whose_first_reads_fail_is_given_time(monkeypatch, table):
    table.failing_reads = 3
    FakeSystem(monkeypatch, table)
    with opened() as source:
        assert (level(source), table.opened) == (TABLE, 1)


def test_on_macos_it_opens_on_the_main_thread_and_a_new_camera_is_seen(monkeypatch, table, face):
    monkeypatch.setattr(listing, "_REFRESH_EVERY", 0)
    system = FakeSystem(monkeypatch, face)
    system.is_macos = True
    with opened(1) as source:
        reaches(source, CameraState.MISSING)
        assert "choose from 0 (Face)" in source.status.message
        system.plugged.append(table)
        assert level(source) == TABLE
    assert system.opening_threads[0] is threading.main_thread()


@pytest.mark.parametrize(
    ("fault", "words"),
    [("is_busy", "Table is busy: close other"), ("is_stuck", "Table has frozen")],
)
def test_a_camera_with_no_moving_picture_says_why_and_recovers(monkeypatch, table, fault, words):
    setattr(table, fault, True)
    FakeSystem(monkeypatch, table)
    with opened(patience=0.3) as source:
        until(lambda: source.status.message.startswith(words))
        setattr(table, fault, False)
        assert level(source) == TABLE


def test_following_gives_up_on_a_camera_that_never_gives_a_picture(monkeypatch):
    FakeSystem(monkeypatch)
    with opened() as source:
        reaches(source, CameraState.MISSING)
        with pytest.raises(CameraError, match="Camera 0 is missing: no camera is plugged in"):
            list(follow(source, watcher=None, wait=0))
