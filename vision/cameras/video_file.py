"""A video file, read as fast as possible or played in real time."""

import itertools
import time
from pathlib import Path

import cv2

from vision.cameras.capture import frame_rate, open_video, recorded_frames
from vision.cameras.frame import Frame
from vision.cameras.source import CameraError, CameraState, CameraStatus, Source

MAX_SIDE = 8192
_PHOTOS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".bmp", ".tif", ".tiff"}
_TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg plays a text file as a video.


class VideoFile(Source):
    """Every frame of a file. `paced` holds each back until its time, and never skips one.

    Raises `CameraError` if the file is not a video.
    """

    def __init__(self, path: Path, *, paced: bool = False) -> None:
        self.name = path.name
        _check(path)
        # An absolute path cannot be taken for one of FFmpeg's protocols.
        self._capture = open_video(str(path.absolute()))
        self._length = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) / frame_rate(self._capture)
        sides = map(self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if max(sides) > MAX_SIDE:
            self._capture.release()
            raise CameraError(f"{path} is too large: frames may be {MAX_SIDE} pixels a side")
        frames = recorded_frames(self._capture)
        first = next(frames, None)
        if first is None or self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_CODEC:
            self._capture.release()
            raise CameraError(f"{path} is not a video that can be played, or it is damaged")
        self._frames = itertools.chain([first], frames)
        self._waiting: Frame | None = None
        self._paced = paced
        self._zero: float | None = None
        self._reached = 0.0
        self._ended = False

    def read(self, timeout: float = 0.5) -> Frame | None:
        if self._ended:
            return None
        frame = self._waiting or next(self._frames, None)
        self._waiting = None
        if frame is None:
            # The stated length is only an estimate where the rate varies.
            if self._reached < 0.9 * self._length - 1:
                self.damage = f"{self.name} breaks off at {self._reached:.1f} s"
                self.damage += f" of {self._length:.1f} s"
            self.close()
            return None
        if self._paced and not self._wait_for(frame, timeout):
            self._waiting = frame
            return None
        self._reached = frame.time
        return frame

    @property
    def status(self) -> CameraStatus:
        if self._ended:
            return CameraStatus(CameraState.ENDED, self.damage or f"{self.name} has ended")
        return CameraStatus(CameraState.LIVE, f"Playing {self.name}")

    def close(self) -> None:
        self._ended = True
        self._capture.release()

    def _wait_for(self, frame: Frame, timeout: float) -> bool:
        now = time.monotonic()
        # After a stall, go on from here instead of racing to catch up.
        if self._zero is None or now - self._zero > frame.time + 0.5:
            self._zero = now - frame.time
        early = self._zero + frame.time - now
        time.sleep(max(0.0, min(early, timeout)))
        return early <= timeout


def _check(path: Path) -> None:
    try:
        if path.is_dir():
            raise CameraError(f"{path} is a folder, not a video")
        if path.exists() and not path.is_file():
            raise CameraError(f"{path} is not an ordinary file; give a camera by its number")
        with path.open("rb") as file:
            if not file.read(1):
                raise CameraError(f"{path} is empty")
        str(path.absolute()).encode()
    except FileNotFoundError:
        raise CameraError(f"there is no video file {path}") from None
    except OSError as error:
        raise CameraError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise CameraError(f"OpenCV cannot open a file named {str(path)!a}; rename it") from None
    if path.suffix.lower() in _PHOTOS:
        raise CameraError(f"{path} is a photo, not a video; `swineherd score` reads photos")
