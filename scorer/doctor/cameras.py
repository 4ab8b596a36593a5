"""Films for a moment with each camera, to see what it really gives. Nothing is kept."""

import time
from collections.abc import Iterator

import numpy as np

from scorer.doctor.checkup import Checkup, Health
from vision.cameras.frame import Frame
from vision.cameras.listing import list_cameras
from vision.cameras.live import LiveSource
from vision.cameras.opening import open_source
from vision.cameras.source import CameraState, Source
from vision.cameras.webcam import PATIENCE, Webcam

WARM_UP = 1.0
"""Seconds in which a camera is still finding its exposure."""
FILMED = 2.0
LONGEST_WAIT = 2 * PATIENCE + WARM_UP + FILMED
_SHORTEST_SIDE = 480
_LOWEST_RATE = 12
_DARKEST = 55
_HOPELESS = (CameraState.MISSING, CameraState.UNTRUSTED, CameraState.ENDED)


def check_cameras(spec: str | None) -> Iterator[Checkup]:
    """That source, or else every camera that is plugged in."""
    if spec is not None:
        with open_source(spec) as source:
            yield _examine(source)
        return
    cameras = list_cameras()
    if not cameras:
        advice = "Plug one in, or use a phone's: choose Add a phone on the game's page."
        yield Checkup(Health.POOR, "no camera is plugged in", advice)
    for camera in cameras:
        with LiveSource(Webcam(camera)) as source:
            yield _examine(source, f"{camera.number}: ")


def _examine(source: Source, label: str = "") -> Checkup:
    times, last = _film(source)
    if last is None:
        status = source.status
        silent = status.state in (CameraState.STARTING, CameraState.LIVE, CameraState.FROZEN)
        cause, _, advice = status.message.partition(": ")
        if silent:
            cause = f"{source.name} gives no moving picture"
            advice = "open its shutter, close other programs that use it, or plug it in again"
        advice = advice or "check the address, and that the camera is on this network"
        return Checkup(Health.FAILED, label + cause, f"{advice[0].upper()}{advice[1:]}.")
    steady = [at for at in times if at >= times[0] + WARM_UP]
    steady = steady if len(steady) > 1 else times
    rate = (len(steady) - 1) / (steady[-1] - steady[0]) if len(steady) > 1 else 0.0
    grey, (width, height) = last.grey((160, 90)), last.size
    ills = {
        "It is dark: turn on a lamp.": np.percentile(grey, 95) < _DARKEST,
        "It is slow: add light, as cameras slow down in the dark, and avoid USB hubs.": (
            rate < _LOWEST_RATE
        ),
        "It is small: put the camera close, so that a pig is 60 pixels long.": (
            min(width, height) < _SHORTEST_SIDE
        ),
    }
    advice = "\n".join(text for text, applies in ills.items() if applies)
    found = f"{width}x{height}, {rate:.0f} frames a second, brightness {grey.mean():.0f} of 255"
    return Checkup(Health.POOR if advice else Health.GOOD, f"{label}{source.name}, {found}", advice)


def _film(source: Source) -> tuple[list[float], Frame | None]:
    """The times of its frames, and the last of them."""
    times: list[float] = []
    last, deadline = None, time.monotonic() + LONGEST_WAIT
    while time.monotonic() < deadline and not (times and times[-1] - times[0] >= WARM_UP + FILMED):
        if frame := source.read():
            times.append(frame.time)
            last = frame
        elif source.status.state in _HOPELESS:
            break
    return times, last
