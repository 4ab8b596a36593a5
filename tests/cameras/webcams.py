"""Stands in for a system's cameras, as DirectShow and AVFoundation show them to OpenCV."""

import threading
import time
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from vision.cameras import listing, webcam


@dataclass
class FakeCamera:
    name: str
    path: str
    level: int = 120
    """Its brightness, by which a test knows whose picture it has."""
    size: tuple[int, int] = (640, 480)
    failing_reads: int = 0
    """After each opening."""
    is_busy: bool = False
    is_stuck: bool = False
    opened: int = 0


class FakeSystem:
    """A camera's number is its place in the list, so numbers shift when one is unplugged."""

    def __init__(self, monkeypatch, *cameras):
        self.plugged = list(cameras)
        self.is_macos = False
        self.opening_threads = []
        self._known = list(cameras)
        monkeypatch.setattr(listing, "enumerate_cameras", self._enumerate)
        monkeypatch.setattr(webcam, "open_capture", self._open)
        for module in listing, webcam:
            monkeypatch.setattr(module, "is_macos", lambda: self.is_macos)

    def _enumerate(self, backend):
        # AVFoundation hears of changes only through the main thread's run loop.
        if not self.is_macos or threading.current_thread() is threading.main_thread():
            self._known = list(self.plugged)
        return [
            SimpleNamespace(index=number, name=camera.name, path=camera.path)
            for number, camera in enumerate(self._known)
        ]

    def _open(self, number):
        self.opening_threads.append(threading.current_thread())
        return _Capture(self, self._known[number] if number < len(self._known) else None)


class _Capture:
    def __init__(self, system, camera):
        self._system, self._camera, self._reads = system, camera, 0
        if camera:
            camera.opened += 1

    def isOpened(self):
        return self._camera is not None and not self._camera.is_busy

    def read(self):
        time.sleep(0.005)
        camera, self._reads = self._camera, self._reads + 1
        if camera not in self._system.plugged or self._reads <= camera.failing_reads:
            return False, None
        noise = 0 if camera.is_stuck else self._reads % 2
        return True, np.full((*camera.size[::-1], 3), camera.level + noise, np.uint8)

    def release(self):
        pass
