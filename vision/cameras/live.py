"""Cameras and streams, which are drained on a thread of their own and reconnect by themselves."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cameras.capture import next_pixels, recorded_frames
from vision.cameras.frame import Frame
from vision.cameras.source import FROZEN_AFTER, CameraState, CameraStatus, Source


@dataclass(frozen=True)
class Device:
    """How to reach one camera or stream, and how to word its failures."""

    name: str
    connect: Callable[[], cv2.VideoCapture]
    diagnose: Callable[[bool], CameraStatus]
    """Why it gives no picture, given whether it ever did."""
    is_sensor: bool
    """A sensor's noise makes every frame differ, so equal frames mean that it has hung."""


class LiveSource(Source):
    """Draining the capture all the time keeps OpenCV from handing out stale, buffered frames."""

    def __init__(
        self,
        device: Device,
        first: cv2.VideoCapture | None = None,
        *,
        retry_after: float = 1.0,
        frozen_after: float = FROZEN_AFTER,
    ) -> None:
        self.name = device.name
        self._device = device
        self._retry_after, self._frozen_after = retry_after, frozen_after
        self._changed = threading.Condition()
        self._status = CameraStatus(CameraState.STARTING, f"Opening {self.name}")
        self._frozen = CameraStatus(CameraState.FROZEN, f"{self.name} has frozen; reconnecting")
        self._newest: Frame | None = None
        self._zero = time.monotonic()
        self._heard: float | None = None
        self._start(first)

    def read(self, timeout: float = 0.5) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._dismissed.is_set(), timeout)
            frame, self._newest = self._newest, None
            self._changed.notify_all()
            if frame is None and self._hung():
                # A driver's read cannot be interrupted, so its thread is left behind.
                self._status = self._frozen
                self._dismissed.set()
                self._start(None)
            return frame

    @property
    def status(self) -> CameraStatus:
        return self._status

    def close(self) -> None:
        with self._changed:
            self._status = CameraStatus(CameraState.ENDED, f"{self.name} is closed")
            self._dismissed.set()
            self._changed.notify_all()
        self._thread.join(timeout=2)

    def _start(self, first: cv2.VideoCapture | None) -> None:
        self._dismissed = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(first, self._dismissed), name="camera", daemon=True
        )
        self._thread.start()

    def _hung(self) -> bool:
        if self._status.state is not CameraState.LIVE or self._heard is None:
            return False
        return time.monotonic() - self._heard > 1.5 * self._frozen_after

    def _run(self, capture: cv2.VideoCapture | None, dismissed: threading.Event) -> None:
        while not dismissed.is_set():
            capture = capture or self._device.connect()
            try:
                if not self._device.is_sensor and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:
                    status = self._play(capture, dismissed)
                else:
                    status = self._drain(capture, dismissed)
            finally:
                capture.release()
                capture = None
            with self._changed:
                if not dismissed.is_set():
                    self._status = status
            if status.state is CameraState.ENDED:
                return
            dismissed.wait(self._retry_after)

    def _drain(self, capture: cv2.VideoCapture, dismissed: threading.Event) -> CameraStatus:
        sample, changed_at = None, time.monotonic()
        while not dismissed.is_set() and (pixels := next_pixels(capture)) is not None:
            now = time.monotonic()
            previous, sample = sample, pixels[::8, ::8].copy()
            if self._device.is_sensor:
                # One frame does not show that a frozen camera is back.
                if previous is None or np.array_equal(previous, sample):
                    if now - changed_at > self._frozen_after:
                        return self._frozen
                    continue
                changed_at = now
            self._offer(Frame(now - self._zero, pixels), dismissed)
        return self._device.diagnose(self._heard is not None)

    def _play(self, capture: cv2.VideoCapture, dismissed: threading.Event) -> CameraStatus:
        """A URL may hold a recording, which has an end and must lose no frame."""
        for frame in recorded_frames(capture):
            self._offer(frame, dismissed)
            with self._changed:
                self._changed.wait_for(lambda: self._newest is None or dismissed.is_set())
            if dismissed.is_set():
                break
        return CameraStatus(CameraState.ENDED, f"{self.name} has ended")

    def _offer(self, frame: Frame, dismissed: threading.Event) -> None:
        with self._changed:
            if not dismissed.is_set():
                self._newest, self._heard = frame, time.monotonic()
                self._status = CameraStatus(CameraState.LIVE, f"Watching {self.name}")
                self._changed.notify_all()
