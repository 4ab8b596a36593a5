"""Frames to a video file."""

import itertools
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from vision.cameras.frame import Frame
from vision.common.errors import SwineherdError


def write_video(
    path: Path, frames: Iterable[Frame], fps: float, *, quality: int = 23, preset: str = "veryfast"
) -> None:
    """As H.264, which OpenCV's wheels can read but not write. `quality` is x264's CRF."""
    if shutil.which("ffmpeg") is None:
        raise SwineherdError("writing a video needs the program ffmpeg")
    frames = iter(frames)
    first = next(frames)
    width, height = first.size
    command = ["ffmpeg", "-y", "-v", "error", "-f", "rawvideo", "-pix_fmt", "bgr24"]
    command += ["-s", f"{width}x{height}", "-r", str(fps), "-i", "-", "-c:v", "libx264"]
    command += ["-preset", preset, "-crf", str(quality), "-pix_fmt", "yuv420p"]
    command += ["-movflags", "+faststart", "-fflags", "+bitexact", str(path.absolute())]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        for frame in itertools.chain([first], frames):
            ffmpeg.stdin.write(frame.bgr.tobytes())
    if ffmpeg.returncode:
        raise SwineherdError(f"ffmpeg could not write {path}")
