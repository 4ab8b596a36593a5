"""The last seconds of video with their trace, so that a mistake can be kept and studied."""

import io
import threading
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass
from typing import Any

import av
import cv2
import numpy as np

from vision.cameras.frame import Frame

SECONDS = 20.0
FPS = 15
_WIDTH = 1280
_AFTERWARDS = 1.2
"""Seconds after a movement in which every frame is kept. From then on, one in so many seconds."""


@dataclass(frozen=True)
class RecordedClip:
    """Times count from the first frame."""

    frames: tuple[tuple[float, bytes], ...]
    """Each frame's time and JPEG file."""
    trace: tuple[dict[str, Any], ...]

    @property
    def seconds(self) -> float:
        return self.frames[-1][0]

    def video(self) -> bytes:
        """An H.264 file at a steady rate, in which a frame stays until the next."""
        times, file = [time for time, _ in self.frames], io.BytesIO()
        with av.open(file, "w", format="mp4") as container:
            stream = container.add_stream("libx264", FPS, {"preset": "veryfast", "crf": "20"})
            for number in range(round(self.seconds * FPS) + 1):
                _, jpeg = self.frames[bisect_right(times, (number + 0.5) / FPS) - 1]
                bgr = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
                if not number:
                    codec = stream.codec_context
                    codec.height, codec.width = (max(2, side // 2 * 2) for side in bgr.shape[:2])
                container.mux(stream.encode(av.VideoFrame.from_ndarray(bgr, "bgr24")))
            container.mux(stream.encode())
        return file.getvalue()


class ClipRecorder:
    """Set it as `Watcher.recorder`. `clip` may be called from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._frames: deque[tuple[float, bytes]] = deque()
        self._lines: deque[dict[str, Any]] = deque()

    def add(self, frame: Frame, still_for: float) -> None:
        """Compressing costs more than watching a still table, so few of its frames are kept."""
        recent = self._frames and frame.time - self._frames[-1][0] < _AFTERWARDS
        if recent and still_for > _AFTERWARDS:
            return
        jpeg = frame.jpeg(_WIDTH, quality=85)
        with self._lock:
            self._frames.append((frame.time, jpeg))
            while self._frames[0][0] < frame.time - SECONDS:
                self._frames.popleft()
            while self._lines and self._lines[0]["time_s"] < frame.time - SECONDS:
                self._lines.popleft()

    def note(self, line: dict[str, Any]) -> None:
        with self._lock:
            if line["type"] == "start":  # Its clock may be another.
                self._frames.clear()
                self._lines.clear()
            self._lines.append(line)

    def clip(self) -> RecordedClip | None:
        """None until there is some video."""
        with self._lock:
            frames, lines = list(self._frames), list(self._lines)
        if len(frames) < 2:
            return None
        start = frames[0][0]
        return RecordedClip(
            tuple((time - start, jpeg) for time, jpeg in frames),
            tuple(line | {"time_s": round(line["time_s"] - start, 3)} for line in lines),
        )
