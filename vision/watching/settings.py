"""What the players can tell the watcher about their table."""

from dataclasses import dataclass
from enum import StrEnum

from vision.common.errors import SwineherdError
from vision.reading import Box


class RegionError(SwineherdError, ValueError):
    """A region that is empty or outside the picture."""


class Mirror(StrEnum):
    """Whether the source swaps left and right."""

    AUTO = "auto"
    YES = "yes"
    NO = "no"


@dataclass(frozen=True)
class Region:
    """A rectangle in fractions of the frame. Raises `RegionError`."""

    left: float
    top: float
    right: float
    bottom: float

    def __post_init__(self) -> None:
        if not (0 <= self.left < self.right <= 1 and 0 <= self.top < self.bottom <= 1):
            raise RegionError(
                "a region is left, top, right, bottom as fractions from 0 to 1, "
                "with left less than right and top less than bottom"
            )

    def box(self, size: tuple[int, int]) -> Box:
        """The region in a frame of this width and height."""
        width, height = size
        return Box(self.left * width, self.top * height, self.right * width, self.bottom * height)

    def holds(self, pig: Box, size: tuple[int, int]) -> bool:
        """Whether the middle of the pig is inside."""
        x, y = pig.centre
        return self.left <= x / size[0] <= self.right and self.top <= y / size[1] <= self.bottom


@dataclass(frozen=True)
class Settings:
    area: Region | None = None
    """Only pigs that land here count. None is the whole frame."""
    pen: Region | None = None
    """Setting both pigs down here banks."""
    mirror: Mirror = Mirror.AUTO
