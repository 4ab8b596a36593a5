"""A camera in a browser, which sends its frames as JPEG files."""

import io
import math
import threading
from time import monotonic
from typing import cast

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from vision.arrays import Pixels
from vision.cameras.frame import Frame
from vision.cameras.source import FROZEN_AFTER, CameraError, CameraState, CameraStatus, Source

MAX_FRAME_BYTES = 8_000_000
MAX_FRAME_SIDE = 4096


class PushedSource(Source):
    """Keeps the newest frame pushed, and decodes it only if it is read."""

    def __init__(self, name: str = "The browser's camera") -> None:
        self.name = name
        self._changed = threading.Condition()
        self._newest: tuple[float, bytes] | None = None
        self._zero = monotonic()
        self._heard: float | None = None
        self._offset: float | None = None
        self._time = 0.0
        self._closed = False

    def push(self, jpeg: bytes, time: float | None = None) -> None:
        """Offer a frame, from any thread. `time` is the sender's clock, in seconds.

        Raises `CameraError` for anything but a JPEG file within the size limits.
        """
        _check(jpeg)
        with self._changed:
            self._heard = monotonic()
            arrived = self._heard - self._zero
            sent = time if time is not None and math.isfinite(time) else arrived
            # The sender's clock is free of network jitter, but starts again when its page reloads.
            if self._offset is None or not self._time < sent + self._offset < arrived + 60:
                self._offset = max(arrived, self._time + 0.001) - sent
            self._time = sent + self._offset
            self._newest = self._time, jpeg
            self._changed.notify_all()

    def read(self, timeout: float = 0.5) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._closed, timeout)
            newest, self._newest = self._newest, None
        if newest is None:
            return None
        pixels = cv2.imdecode(np.frombuffer(newest[1], np.uint8), cv2.IMREAD_COLOR)
        return None if pixels is None else Frame(newest[0], cast(Pixels, pixels))

    @property
    def status(self) -> CameraStatus:
        if self._closed:
            return CameraStatus(CameraState.ENDED, f"{self.name} is closed")
        if self._heard is None:
            return CameraStatus(CameraState.STARTING, f"{self.name} has sent no picture yet")
        if monotonic() - self._heard > FROZEN_AFTER:
            advice = "keep its page open and its screen on"
            return CameraStatus(CameraState.FROZEN, f"{self.name} has frozen: {advice}")
        return CameraStatus(CameraState.LIVE, f"{self.name} is on")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


def _check(jpeg: bytes) -> None:
    if len(jpeg) > MAX_FRAME_BYTES:
        raise CameraError(f"a camera frame may be {MAX_FRAME_BYTES // 1_000_000} MB at most")
    try:
        size = JpegImageFile(io.BytesIO(jpeg)).size
    except (OSError, SyntaxError, ValueError):
        raise CameraError("a camera frame must be a JPEG file") from None
    if max(size) > MAX_FRAME_SIDE:
        raise CameraError(f"a camera frame may be {MAX_FRAME_SIDE} pixels a side at most")
