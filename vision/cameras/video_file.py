"""A video file, read as fast as possible or played in real time."""

import itertools
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from vision.cameras.frame import Frame
from vision.cameras.source import CameraError, CameraState, CameraStatus, Source
from vision.common.invocation import PROGRAM

if TYPE_CHECKING:
    from vision.cameras.decoding import Decoder

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"}
    | {".ogv", ".ts", ".webm", ".wmv"}
)
"""How to know videos among other files. One that is named directly may have any suffix."""
_PHOTOS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".bmp", ".tif", ".tiff"}


class VideoFile(Source):
    """Every frame of a file. Raises `CameraError` if the file is not a video."""

    is_recording = True

    def __init__(self, path: Path, *, paced: bool = False, start: float = 0.0) -> None:
        """`paced` holds each frame back until its time. Frames before `start` are passed over."""
        self.name, self._decoder = path.name, _decoder(path)
        frames = self._decoder.recorded_frames()
        first = next(frames, None)
        if first is None:
            self._decoder.close()
            raise _unplayable(path)
        self.duration = self._decoder.duration
        """In seconds, if the file says."""
        self.rate = self._decoder.rate
        """Frames a second."""
        self.warning = self._decoder.warning()
        self._frames = itertools.chain([first], frames)
        self._start = start
        self._waiting: Frame | None = None
        self._pacer = Pacer() if paced else None
        self._ended = False

    def read(self, timeout: float = 0.5) -> Frame | None:
        if self._ended:
            return None
        deadline = time.monotonic() + timeout
        frame, self._waiting = self._waiting or next(self._frames, None), None
        while frame is not None and frame.time < self._start:
            if time.monotonic() > deadline:
                return None
            frame = next(self._frames, None)
        if frame is None:
            self.damage = self._decoder.damage()
            self.close()
        elif self._pacer and not self._pacer.wait_for(frame, timeout):
            self._waiting = frame
            return None
        return frame

    @property
    def status(self) -> CameraStatus:
        if self._ended:
            return CameraStatus(CameraState.ENDED, self.damage or f"{self.name} has ended")
        return CameraStatus(CameraState.LIVE, f"Playing {self.name}")

    def close(self) -> None:
        self._ended = True
        self._decoder.close()


def frame_at(path: Path, seconds: float) -> Frame:
    """The frame that is on the screen then. Raises `CameraError`."""
    for skip in seconds, 0:  # Skipping may overshoot, as in MPEG-TS.
        with closing(_decoder(path)) as decoder:
            if skip:
                decoder.skip_to(skip)
            shown = None
            for frame in decoder.recorded_frames():
                if frame.time > seconds + 0.001 and (shown or skip):
                    break
                shown = frame
            if shown:
                return shown
    raise _unplayable(path)


class Pacer:
    """Plays a recording in real time."""

    def __init__(self) -> None:
        self._zero: float | None = None

    def wait_for(self, frame: Frame, timeout: float) -> bool:
        """Sleeps for `timeout` seconds at most, and says whether the frame is due."""
        now = time.monotonic()
        # After a stall, go on from here instead of racing to catch up.
        if self._zero is None or now - self._zero > frame.time + 0.5:
            self._zero = now - frame.time
        early = self._zero + frame.time - now
        time.sleep(max(0.0, min(early, timeout)))
        return early <= timeout


def _decoder(path: Path) -> "Decoder":
    from vision.cameras.decoding import Decoder, NoVideoError

    _check(path)
    try:
        # An absolute path cannot be taken for one of FFmpeg's protocols.
        return Decoder(str(path.absolute()), path.name)
    except NoVideoError:
        raise _unplayable(path) from None


def _unplayable(path: Path) -> CameraError:
    return CameraError(f"{path} is not a video that can be played, or it is damaged")


def _check(path: Path) -> None:
    try:
        if path.is_dir():
            raise CameraError(f"{path} is a folder, not a video")
        if path.exists() and not path.is_file():
            raise CameraError(f"{path} is not an ordinary file; give a camera by its number")
        with path.open("rb") as file:
            if not file.read(1):
                raise CameraError(f"{path} is empty")
    except (FileNotFoundError, ValueError):
        raise CameraError(f"there is no video file {path}") from None
    except OSError as error:
        raise CameraError(f"cannot read {path}: {error.strerror}") from None
    if path.suffix.lower() in _PHOTOS:
        raise CameraError(f"{path} is a photo, not a video; `{PROGRAM} score` reads photos")
