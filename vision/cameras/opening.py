"""From what a user types to a source of frames."""

import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

from vision.cameras.capture import open_camera, open_video
from vision.cameras.listing import list_cameras
from vision.cameras.live import Device, LiveSource
from vision.cameras.source import CameraError, CameraState, CameraStatus, Source
from vision.cameras.video_file import VideoFile

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtp", "srt", "tcp", "udp")
MAX_CAMERA_NUMBER = 99  # OpenCV takes the hundreds for the number of a backend.


def open_source(spec: str, *, paced: bool = False) -> Source:
    """Open a camera number, a stream URL or a video file; `paced` plays a file in real time.

    Raises `CameraError` for a file or a `spec` that cannot be used. A camera or stream that gives
    no picture keeps trying, and says why in its `status`.
    """
    if not spec.strip():
        raise CameraError("give a camera number, a stream URL or a video file")
    if numbered := re.fullmatch(r"(?:/dev/video)?([0-9]{1,9})", spec):
        number = int(numbered[1])
        if number > MAX_CAMERA_NUMBER:
            raise CameraError(f"camera numbers run from 0 to {MAX_CAMERA_NUMBER}, not {number}")
        # macOS asks for permission only on the main thread.
        first = open_camera(number) if sys.platform == "darwin" else None
        return LiveSource(webcam(number), first)
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", spec):
        return LiveSource(stream(spec))
    return VideoFile(Path(spec), paced=paced)


def webcam(number: int) -> Device:
    name = dict(list_cameras()).get(number, f"Camera {number}")

    def diagnose(worked: bool) -> CameraStatus:
        cameras = dict(list_cameras())
        if number in cameras:
            advice = "close other programs that use it, and allow this one to use the camera"
            return CameraStatus(CameraState.BUSY, f"{name} is busy: {advice}")
        if worked:
            return CameraStatus(CameraState.UNPLUGGED, f"{name} is unplugged: plug it back in")
        others = ", ".join(f"{other} ({called})" for other, called in cameras.items())
        advice = f"choose from {others}" if others else "no camera is plugged in"
        return CameraStatus(CameraState.MISSING, f"{name} is missing: {advice}")

    return Device(name, lambda: open_camera(number), diagnose, is_sensor=True)


def stream(url: str) -> Device:
    try:
        parts = urlsplit(url)
        url.encode()
    except ValueError as error:
        raise CameraError(f"the stream's URL is not valid: {error}") from None
    if parts.scheme not in SCHEMES or not parts.hostname:
        raise CameraError(f"a stream's URL needs a host and one of: {', '.join(SCHEMES)}")
    # Passwords and tokens stay off the screen.
    name = f"The stream at {parts.netloc.rpartition('@')[2]}"

    def diagnose(worked: bool) -> CameraStatus:
        if worked:
            return CameraStatus(CameraState.UNPLUGGED, f"{name} has dropped; reconnecting")
        return CameraStatus(CameraState.MISSING, f"{name} does not answer with video")

    return Device(name, lambda: open_video(url), diagnose, is_sensor=False)
