"""What every source of frames offers, and how it says that something is wrong."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Self

from vision.common.errors import SwineherdError

if TYPE_CHECKING:
    from vision.cameras.frame import Frame

FROZEN_AFTER = 1.5
"""Seconds that a new picture is overdue."""


class CameraError(SwineherdError):
    """A source or a frame that cannot be used."""


class CameraState(StrEnum):
    STARTING = "starting"
    LIVE = "live"
    MISSING = "missing"
    UNTRUSTED = "untrusted"
    BUSY = "busy"
    FROZEN = "frozen"
    UNPLUGGED = "unplugged"
    ENDED = "ended"


@dataclass(frozen=True)
class CameraStatus:
    state: CameraState
    message: str
    """Fit to show to the players."""


class Source(ABC):
    """Frames in order of time. A live source drops frames only when its reader falls behind."""

    name: str
    is_recording: bool = False
    """Whether it has an end. A URL's answer tells, so this may change with the first frame."""
    warning: str | None = None
    """Why its throws may be miscounted, such as slow motion."""
    damage: str | None = None
    """Why a recording ended before its end, if it did."""

    @abstractmethod
    def read(self, timeout: float = 0.5) -> "Frame | None":
        """The next frame, or None if there is none within `timeout` seconds: see `status`."""

    @property
    @abstractmethod
    def status(self) -> CameraStatus: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
