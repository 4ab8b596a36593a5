"""Cameras and streams, which are read on a thread of their own and reconnect by themselves."""

import logging
import threading
from abc import ABC, abstractmethod

from vision.cameras.frame import Frame
from vision.cameras.frame_queue import FrameQueue
from vision.cameras.source import FROZEN_AFTER, CameraState, CameraStatus, Source

_log = logging.getLogger(__name__)


class Device(ABC):
    """How to get frames from one camera or stream, and how to word its failures."""

    name: str
    is_recording = False
    warning: str | None = None
    damage: str | None = None
    hangs_after = float("inf")
    """Seconds without a frame after which `deliver` is taken to be stuck for good."""
    is_repeating = False
    """Whether it is sending one picture over and over."""

    @abstractmethod
    def deliver(self, queue: FrameQueue, dismissed: threading.Event) -> CameraStatus:
        """Connects, fills the queue until dismissed or cut off, and says why it stopped."""

    def attend(self) -> None:  # noqa: B027
        """Called often on the reader's thread, for what only the main thread may do."""


class LiveSource(Source):
    def __init__(self, device: Device, *, retry_after: float = 1.0) -> None:
        self.name = device.name
        self.device = device
        self._retry_after = retry_after
        self._queue = FrameQueue()
        self._lock = threading.Lock()
        self._stopped = CameraStatus(CameraState.STARTING, f"Opening {self.name}")
        """Holds until more frames have been received than `_stopped_at`."""
        self._stopped_at = 0
        self._start()

    def read(self, timeout: float = 0.5) -> Frame | None:
        device = self.device
        device.attend()
        frame = self._queue.take(timeout)
        self.name, self.is_recording = device.name, device.is_recording
        self.warning = device.warning
        if frame is None and self._failure() is None and self._overdue > device.hangs_after:
            # A driver's read cannot be interrupted, so its thread is left behind.
            self._stop(self._frozen, self._dismissed)
            self._dismissed.set()
            self._start()
        return frame

    @property
    def status(self) -> CameraStatus:
        if failure := self._failure():
            if failure.state is not CameraState.ENDED or not self._queue:
                return failure
        elif self.device.is_repeating or self._overdue > FROZEN_AFTER:
            return self._frozen
        return CameraStatus(CameraState.LIVE, f"Watching {self.name}")

    def close(self) -> None:
        self._queue.close()
        self._stop(CameraStatus(CameraState.ENDED, f"{self.name} is closed"), self._dismissed)
        self._dismissed.set()
        self._thread.join(timeout=2)

    @property
    def _frozen(self) -> CameraStatus:
        return CameraStatus(CameraState.FROZEN, f"{self.name} has frozen; waiting for it")

    @property
    def _overdue(self) -> float:
        return 0.0 if self._queue else self._queue.overdue

    def _failure(self) -> CameraStatus | None:
        with self._lock:
            return self._stopped if self._stopped_at == self._queue.received else None

    def _stop(self, status: CameraStatus, dismissed: threading.Event) -> None:
        with self._lock:
            if not dismissed.is_set():
                self._stopped, self._stopped_at = status, self._queue.received
                self.damage = self.device.damage

    def _start(self) -> None:
        self._dismissed = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(self._dismissed,), name="camera", daemon=True
        )
        self._thread.start()

    def _run(self, dismissed: threading.Event) -> None:
        while not dismissed.is_set():
            self._queue.reconnect()
            status = self.device.deliver(self._queue, dismissed)
            _log.debug("%s", status.message)
            self._stop(status, dismissed)
            if status.state is CameraState.ENDED:
                return
            dismissed.wait(self._retry_after)
