"""A camera that is plugged in, read through OpenCV."""

import os
import sys
import threading
import time

import cv2
import numpy as np

from vision.cameras.frame import ArrayRaster
from vision.cameras.frame_queue import FrameQueue
from vision.cameras.listing import CameraDevice, HotPlug, camera_backend, is_macos, list_cameras
from vision.cameras.live import Device
from vision.cameras.source import CameraState, CameraStatus
from vision.common.arrays import Pixels

BEST_SIZE = (1920, 1080)
"""Drivers give the nearest size they have. More pixels cost frame rate and read no better."""
PATIENCE = 5.0
"""Seconds to go on reading a camera that gives nothing new. DirectShow and AVFoundation fail a
read after one second, and a camera that is waking up needs longer."""

_PERMISSIONS = {
    "darwin": "allow your terminal in System Settings, Privacy & Security, Camera",
    "win32": "allow desktop apps in Settings, Privacy & security, Camera",
    "linux": "check that you are in the group `video`",
}


class Webcam(Device):
    """Known by its device path, so that no other camera opens in its place as numbers shift."""

    def __init__(self, wanted: CameraDevice | int, patience: float = PATIENCE) -> None:
        """A number means the camera that has it now, or else the first to get it."""
        self._number = wanted if isinstance(wanted, int) else wanted.number
        self.camera = None if isinstance(wanted, int) else wanted
        self.name = self.camera.name if self.camera else f"Camera {self._number}"
        self._patience, self.hangs_after = patience, 2 * patience
        self._others: set[str] = set()
        self._worked = False
        self._hot_plug = HotPlug()
        self._locate()
        # macOS asks for permission only on the main thread.
        self._opened = self._connect() if is_macos() else None

    def attend(self) -> None:
        self._hot_plug.refresh()

    def deliver(self, queue: FrameQueue, dismissed: threading.Event) -> CameraStatus:
        capture, self._opened = self._opened or self._connect(), None
        if capture is None:
            return self._diagnose()
        try:
            froze = capture.isOpened() and self._drain(capture, queue, dismissed)
        finally:
            capture.release()
        if froze:
            return CameraStatus(CameraState.FROZEN, f"{self.name} has frozen; reconnecting")
        return self._diagnose()

    def _drain(
        self, capture: cv2.VideoCapture, queue: FrameQueue, dismissed: threading.Event
    ) -> bool:
        """Reads until nothing new comes, and says whether the last picture still did."""
        sample: Pixels | None = None
        pixels, changed_at = None, time.monotonic()
        while not dismissed.is_set() and time.monotonic() - changed_at < self._patience:
            if (pixels := _read(capture)) is None:
                if self._locate() is None:
                    break
                dismissed.wait(self._patience / 50)
                continue
            previous, sample = sample, pixels[::8, ::8].copy()
            # A sensor's noise makes every frame differ, so equal frames mean that it has hung.
            if previous is None or np.array_equal(previous, sample) or dismissed.is_set():
                continue
            changed_at, self._worked = time.monotonic(), True
            queue.put(ArrayRaster(pixels), changed_at)
        return pixels is not None

    def _connect(self) -> cv2.VideoCapture | None:
        number = self._locate()
        return None if number is None else open_capture(number)

    def _locate(self) -> int | None:
        """The camera's number at this moment, or None if it is not plugged in."""
        cameras, known = list_cameras(), self.camera
        if known is None:
            found = [camera for camera in cameras if camera.number == self._number]
            if not found:
                return self._number  # The system's list is not always complete.
        else:
            found = [camera for camera in cameras if camera.identity == known.identity]
            # In another socket it has another path, but is no camera that was here beside it.
            found = found or [
                camera
                for camera in cameras
                if camera.name == known.name and camera.identity not in self._others
            ]
            if not found:
                return None
        self.camera = min(found, key=lambda camera: camera.number != self._number)
        self.name = self.camera.name
        self._others = {camera.identity for camera in cameras} - {self.camera.identity}
        return self.camera.number

    def _diagnose(self) -> CameraStatus:
        if self._locate() is not None and self.camera is not None:
            allow = _PERMISSIONS.get(sys.platform, "allow this one to use the camera")
            advice = f"close other programs that use it, and {allow}"
            return CameraStatus(CameraState.BUSY, f"{self.name} is busy: {advice}")
        if self._worked:
            return CameraStatus(CameraState.UNPLUGGED, f"{self.name} is unplugged: plug it back in")
        others = ", ".join(f"{camera.number} ({camera.name})" for camera in list_cameras())
        advice = f"choose from {others}" if others else "no camera is plugged in"
        return CameraStatus(CameraState.MISSING, f"{self.name} is missing: {advice}")


def open_capture(number: int) -> cv2.VideoCapture:
    # Failures are reported in our own words, not in OpenCV's.
    if "OPENCV_LOG_LEVEL" not in os.environ and hasattr(cv2.utils, "logging"):
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(number, camera_backend())
    if capture.isOpened():
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, BEST_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, BEST_SIZE[1])
        # Uncompressed, USB 2 carries this size at 5 frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def _read(capture: cv2.VideoCapture) -> Pixels | None:
    try:
        good, pixels = capture.read()
    except cv2.error:
        return None
    return pixels.astype("uint8", copy=False) if good and pixels.size else None
