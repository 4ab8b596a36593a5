"""OpenCV's video capture, opened so as to avoid its traps."""

import os
import sys
from collections.abc import Iterator

import cv2

from vision.arrays import Pixels
from vision.cameras.frame import Frame

BEST_SIZE = (1920, 1080)
"""Drivers give the nearest size they have. More pixels cost frame rate and read no better."""
_STREAM_TIMEOUT_MS = 5000
_REPEAT_EVERY = 0.1
_LONGEST_REPEAT = 5.0
_BAD_FRAMES_IN_A_ROW = 30


def camera_backend() -> int:
    """On Windows, DirectShow: Media Foundation can take 20 s to open a camera."""
    backends = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
    return backends.get(sys.platform, cv2.CAP_ANY)


def open_camera(number: int) -> cv2.VideoCapture:
    _quieten()
    capture = cv2.VideoCapture(number, camera_backend())
    if capture.isOpened():
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, BEST_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, BEST_SIZE[1])
        # Uncompressed, USB 2 carries this size at 5 frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def open_video(address: str) -> cv2.VideoCapture:
    """Open a file or a URL."""
    _quieten()
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS]
    timeouts += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS]
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, timeouts if "://" in address else [])
    # Whether phone video is turned upright by default differs between versions.
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def next_pixels(capture: cv2.VideoCapture) -> Pixels | None:
    try:
        good, pixels = capture.read()
    except cv2.error:
        return None
    return pixels.astype("uint8", copy=False) if good and pixels.size else None


def frame_rate(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0.01 < rate < 1000 else 30.0


def recorded_frames(capture: cv2.VideoCapture) -> Iterator[Frame]:
    """A recording's frames at their own times, as someone watching would see them.

    Variable-rate video leaves out frames while nothing moves, so one that stays on the screen is
    repeated. Damaged frames are passed over.
    """
    step = 1 / frame_rate(capture)
    last: Frame | None = None
    offset, failures = 0.0, 0
    while failures < _BAD_FRAMES_IN_A_ROW:
        pixels = next_pixels(capture)
        if pixels is None:
            failures += 1
            continue
        failures = 0
        time = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 + offset
        if last is not None:
            if time <= last.time:  # Raw streams have no times, and joined clips start again.
                offset += last.time + step - time
                time = last.time + step
            yield from _repeats(last, time)
        last = Frame(time, pixels)
        yield last
    if last is not None:
        yield from _repeats(last, last.time + step)


def _repeats(frame: Frame, until: float) -> Iterator[Frame]:
    gap = until - frame.time
    count = round(min(gap, _LONGEST_REPEAT) / _REPEAT_EVERY)
    for index in range(1, count):
        yield Frame(frame.time + gap * index / count, frame.bgr)


def _quieten() -> None:
    """Failures are reported in our own words, not in FFmpeg's and OpenCV's."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ and hasattr(cv2.utils, "logging"):
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
