"""What a picture shows, in plain types that load without NumPy or OpenCV."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

Point = tuple[float, float]


class Pose(StrEnum):
    """How one pig rests. The dot is on its right flank."""

    SIDE_DOT = "side_dot"
    SIDE_NO_DOT = "side_no_dot"
    RAZORBACK = "razorback"
    TROTTER = "trotter"
    SNOUTER = "snouter"
    LEANING_JOWLER = "leaning_jowler"


class Contact(StrEnum):
    """How two pigs lie to each other."""

    APART = "apart"
    TOUCHING = "touching"
    STACKED = "stacked"


class Box(NamedTuple):
    """A rectangle in pixels of the upright, full-size picture."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def side(self) -> float:
        """The longer side: about one pig length, for a pig's box."""
        return max(self.width, self.height)

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def scaled(self, factor: float) -> "Box":
        """The same box in a picture `factor` times the size."""
        return Box(*(edge * factor for edge in self))

    def mirrored(self, width: float) -> "Box":
        """The same box once left and right are swapped in a picture of this width."""
        return Box(width - self.right, self.top, width - self.left, self.bottom)

    def intersection(self, other: "Box") -> "Box":
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def iou(self, other: "Box") -> float:
        """Shared area over joint area."""
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def distance(self, other: "Box") -> float:
        """Between the centres."""
        return math.dist(self.centre, other.centre)


@dataclass(frozen=True)
class Pig:
    """One pig as read. `pose` is None for a pig that leans on the other."""

    pose: Pose | None
    confidence: float
    box: Box
    chances: Mapping[Pose, float] = field(default_factory=dict)
    """The probability of each pose, for offering alternatives."""
    outline: tuple[Point, ...] = field(default=(), repr=False)
    landmarks: tuple[Point, ...] = field(default=(), repr=False)
    """Snout, ears, feet and so on, in the order of `vision.reading.anatomy.LANDMARKS`."""
    touching: bool = field(default=False, repr=False)
    """Whether it touches another pig."""
    sure: bool = field(default=True, repr=False)
    """Whether nothing about this pig is in doubt."""


@dataclass(frozen=True)
class Reading:
    """The pigs in one picture, left to right. `contact` is None unless there are exactly two."""

    pigs: tuple[Pig, ...]
    contact: Contact | None = None
    contact_confidence: float = 1.0
    gap: float | None = None
    """Between the two bodies, in pig lengths."""
    gap_at: Point | None = None
    """Where in the picture the bodies come closest."""
    camera_angle: float | None = None
    """Degrees above the table; 90 looks straight down."""
    doubts: tuple[str, ...] = ()
    """What is in doubt, in words for the players. Empty when the reading is sure."""
    mirrored: bool = False
    """Whether the picture swaps left and right. The poses allow for that."""
    advice: str | None = None
    """If no pig was found, what may help."""

    @property
    def is_throw(self) -> bool:
        return len(self.pigs) == 2

    @property
    def confidence(self) -> float:
        """The probability that the whole throw is read right; 0 when there is no throw."""
        if not self.is_throw:
            return 0.0
        if self.contact is not Contact.APART:
            return self.contact_confidence
        return self.contact_confidence * math.prod(pig.confidence for pig in self.pigs)
