"""A camera in a browser, which sends its frames as JPEG files."""

import io
import math
from typing import cast

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from vision.cameras.frame import Frame, Raster
from vision.cameras.frame_queue import FrameQueue
from vision.cameras.source import FROZEN_AFTER, CameraError, CameraState, CameraStatus, Source
from vision.common.arrays import Pixels

MAX_FRAME_BYTES = 8_000_000
MAX_FRAME_SIDE = 4096


class PushedSource(Source):
    """Queues the frames that are pushed, and decodes only those that are read."""

    def __init__(self, name: str = "The browser's camera") -> None:
        self.name = name
        self._queue = FrameQueue()
        self._closed = False

    def push(self, jpeg: bytes, time: float | None = None) -> None:
        """Offer a frame, from any thread. `time` is the sender's clock, in seconds.

        Raises `CameraError` for anything but a JPEG file within the size limits.
        """
        is_usable = time is not None and math.isfinite(time)
        self._queue.put(_JpegRaster(jpeg), time if is_usable else None)

    def read(self, timeout: float = 0.5) -> Frame | None:
        frame = self._queue.take(timeout)
        if frame is None:
            return None
        try:
            return Frame(frame.time, frame.bgr, frame.gap, late=frame.late)
        except CameraError:
            return None

    @property
    def status(self) -> CameraStatus:
        if self._closed:
            return CameraStatus(CameraState.ENDED, f"{self.name} is closed")
        if not self._queue.received:
            return CameraStatus(CameraState.STARTING, f"{self.name} has sent no picture yet")
        if not self._queue and self._queue.overdue > FROZEN_AFTER:
            advice = "keep its page open and its screen on"
            return CameraStatus(CameraState.FROZEN, f"{self.name} has frozen: {advice}")
        return CameraStatus(CameraState.LIVE, f"{self.name} is on")

    def close(self) -> None:
        self._closed = True
        self._queue.close()


class _JpegRaster(Raster):
    def __init__(self, jpeg: bytes) -> None:
        if len(jpeg) > MAX_FRAME_BYTES:
            raise CameraError(f"a camera frame may be {MAX_FRAME_BYTES // 1_000_000} MB at most")
        try:
            self.size = JpegImageFile(io.BytesIO(jpeg)).size
        except (OSError, SyntaxError, ValueError):
            raise CameraError("a camera frame must be a JPEG file") from None
        if max(self.size) > MAX_FRAME_SIDE:
            raise CameraError(f"a camera frame may be {MAX_FRAME_SIDE} pixels a side at most")
        self._jpeg, self.nbytes = jpeg, len(jpeg)

    def bgr(self) -> Pixels:
        pixels = cv2.imdecode(np.frombuffer(self._jpeg, np.uint8), cv2.IMREAD_COLOR)
        if pixels is None:
            raise CameraError("a camera frame is damaged")
        return cast(Pixels, pixels)
