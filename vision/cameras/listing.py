"""The cameras that are plugged in, by name."""

import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

_LINUX_LINKS = Path("/dev/v4l/by-id")
_REFRESH_EVERY = 2.0


class CameraDevice(NamedTuple):
    number: int
    """Its place in the system's list, which shifts as other cameras come and go."""
    name: str
    path: str = ""
    """The system's lasting name for the device. Virtual cameras may have none."""

    @property
    def identity(self) -> str:
        return self.path or self.name


def camera_backend() -> int:
    """On Windows, DirectShow: Media Foundation can take 20 s to open a camera."""
    backends = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
    return backends.get(sys.platform, cv2.CAP_ANY)


def list_cameras() -> list[CameraDevice]:
    """Ask the system, without opening any camera."""
    try:
        found = enumerate_cameras(camera_backend())
    except (OSError, NotImplementedError):
        return []
    # Linux's /dev/videoN is only a number again, but udev links a lasting name to it.
    lasting = {str(link.resolve()): str(link) for link in sorted(_LINUX_LINKS.glob("*"))}
    paths = (str(camera.path or "") for camera in found)
    return sorted(
        CameraDevice(camera.index, str(camera.name), lasting.get(path, path))
        for camera, path in zip(found, paths, strict=True)
    )


class HotPlug:
    """macOS learns of a new camera only through the main thread's run loop, which listing turns."""

    def __init__(self) -> None:
        self._next = 0.0

    def refresh(self) -> None:
        """Call it often from the main thread. Other threads' lists are then up to date too."""
        on_main_thread = threading.current_thread() is threading.main_thread()
        if is_macos() and on_main_thread and time.monotonic() >= self._next:
            self._next = time.monotonic() + _REFRESH_EVERY
            list_cameras()


def is_macos() -> bool:
    return sys.platform == "darwin"
