"""One throw, from the first sign of it until it can change no more."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from vision.arrays import Pixels
from vision.reading import Reading
from vision.watching.glimpse import Glimpse
from vision.watching.herd import Spot
from vision.watching.likeness import likeness
from vision.watching.tally import Tally

_UNCHANGED = 0.92


@dataclass
class UnderWay:
    """A throw that has begun but is not shown yet."""

    number: int
    began: float
    active: float
    """When a pig of it was last in view."""
    loose: int = 0
    """How often a pig was seen on the move with no hand on it."""
    recognised: int = 0
    """How many of those times the networks knew it for a pig, where a blob may be a fingertip."""
    landed: set[Spot] = field(default_factory=set)
    """The pigs that have come to rest with no hand on them, whether or not they are there still."""
    alone_for: float = 0.0
    """The longest that one pig has lain without the other."""
    heaped: bool = False
    """Whether a second pig has been read under a lone one."""
    pair: list[Spot] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)

    @property
    def is_plain(self) -> bool:
        """Whether pigs were plainly thrown, so that it must end in a score or a question."""
        return self.loose > 1 or bool(self.recognised or self.landed)

    def discount(self) -> None:
        """What was seen of it has been explained otherwise."""
        self.loose, self.recognised, self.alone_for, self.landed = 0, 0, 0.0, set()


@dataclass
class OnShow:
    """A throw that has been shown, and is read again if a pig topples."""

    number: int
    time: float
    reading: Reading
    pixels: Pixels
    mirrored: bool
    tally: Tally
    tally_from: Glimpse
    in_view: float = field(init=False)
    """When a pig was last to be seen."""

    def __post_init__(self) -> None:
        self.in_view = self.time

    def has_changed(self, pair: Sequence[Spot], glimpse: Glimpse) -> bool:
        """Whether a pig looks other than it did when the tally began."""
        boxes = (spot.at(glimpse) for spot in pair)
        return any(
            likeness(glimpse.patch(box), glimpse.patch(box, self.tally_from)) < _UNCHANGED
            for box in boxes
        )

    @property
    def is_outdated(self) -> bool:
        return _gist(self.reading) != _gist(self.tally.reading)

    def revise(self) -> bool:
        """Take the tally's reading. True if the players would notice the difference."""
        outdated = self.is_outdated
        self.reading, self.pixels = self.tally.reading, self.tally.pixels
        return outdated


def _gist(reading: Reading) -> tuple[object, ...]:
    return reading.contact, sorted(pig.pose or "" for pig in reading.pigs), bool(reading.doubts)
