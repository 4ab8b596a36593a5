"""From what a user types to a source of frames."""

import re
from pathlib import Path

from vision.cameras.live import LiveSource
from vision.cameras.source import CameraError, Source
from vision.cameras.stream import Stream
from vision.cameras.video_file import VideoFile
from vision.cameras.webcam import Webcam

MAX_CAMERA_NUMBER = 99  # OpenCV takes the hundreds for the number of a backend.


def open_source(spec: str, *, paced: bool = False) -> Source:
    """Open a camera number, a stream URL or a video file; `paced` plays a recording in real time.

    Raises `CameraError` for a file or a `spec` that cannot be used. A camera or stream that gives
    no picture keeps trying, and says why in its `status`.
    """
    if not spec.strip():
        raise CameraError("give a camera number, a stream URL or a video file")
    if (number := camera_number(spec)) is not None:
        return LiveSource(Webcam(number))
    if is_url(spec):
        return LiveSource(Stream(spec, paced=paced))
    return VideoFile(Path(spec), paced=paced)


def camera_number(spec: str) -> int | None:
    """Raises `CameraError` for a number that no camera can have."""
    numbered = re.fullmatch(r"(?:/dev/video)?([0-9]{1,9})", spec)
    if numbered is None:
        return None
    if (number := int(numbered[1])) > MAX_CAMERA_NUMBER:
        raise CameraError(f"camera numbers run from 0 to {MAX_CAMERA_NUMBER}, not {number}")
    return number


def is_url(spec: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", spec) is not None
