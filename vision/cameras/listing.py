"""The cameras that are plugged in, by name."""

from typing import NamedTuple

from cv2_enumerate_cameras import enumerate_cameras

from vision.cameras.capture import camera_backend


class Camera(NamedTuple):
    number: int
    name: str


def list_cameras() -> list[Camera]:
    """Ask the system, without opening any camera."""
    try:
        found = enumerate_cameras(camera_backend())
    except (OSError, NotImplementedError):
        return []
    return sorted(Camera(camera.index, camera.name) for camera in found)
