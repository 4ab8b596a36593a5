"""What the watcher reports.

Each `Began` ends in one of `Shown`, `Unread` and `Dropped`. Each `Shown` is followed by any number
of `Amended` and one `Final`, before the next `Began`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from vision.common.arrays import Pixels
from vision.reading import Box, Pig, Reading
from vision.watching.advice import Advice
from vision.watching.replay import Replay

__all__ = [
    "Advice",
    "Amended",
    "Began",
    "Direction",
    "Dropped",
    "Event",
    "Final",
    "Penned",
    "Phase",
    "Replay",
    "Shown",
    "Trouble",
    "Uncounted",
    "Unread",
    "View",
]


class Trouble(StrEnum):
    """Why a throw could not be read."""

    ONE_PIG = "one_pig"
    SNATCHED = "snatched"
    CROWDED = "crowded"

    @property
    def message(self) -> str:
        return {
            Trouble.ONE_PIG: "Only one pig landed in view",
            Trouble.SNATCHED: "The pigs were picked up before they could be read",
            Trouble.CROWDED: "More than two pigs landed",
        }[self]


class Phase(StrEnum):
    """What the watcher is doing."""

    STARTING = "starting"
    READY = "ready"
    MOVING = "moving"
    SETTLING = "settling"
    SHOWN = "shown"
    PAUSED = "paused"

    @property
    def message(self) -> str:
        return {
            Phase.STARTING: "Waiting for a picture",
            Phase.READY: "Ready for a throw",
            Phase.MOVING: "Pigs on the move",
            Phase.SETTLING: "Waiting for the pigs to settle",
            Phase.SHOWN: "Throw counted",
            Phase.PAUSED: "Camera paused",
        }[self]


@dataclass(frozen=True)
class Direction:
    """The side of the picture that a throw came from."""

    angle: float
    """Degrees clockwise from the top, seen from the picture's centre: 90 is the right."""
    confidence: float
    """From 0 to 1."""


@dataclass(frozen=True)
class _Numbered:
    time: float
    number: int


@dataclass(frozen=True)
class _Read(_Numbered):
    reading: Reading
    pixels: Pixels = field(repr=False, compare=False)
    """The frame that the reading's boxes refer to."""
    direction: Direction | None = None
    """None if nobody was seen to throw, as in edited video."""


@dataclass(frozen=True)
class Began(_Numbered):
    """The pigs are on the move: a throw may be under way."""


@dataclass(frozen=True)
class Dropped(_Numbered):
    """What began was no throw."""


@dataclass(frozen=True)
class Shown(_Read):
    """The pigs have settled."""

    replay: Callable[[], Replay] | None = field(default=None, repr=False, compare=False)
    """Compresses their last moments of movement, which takes too long to do for every throw."""


@dataclass(frozen=True)
class Amended(_Read):
    """The throw that was shown now reads differently."""


@dataclass(frozen=True)
class Final(_Read):
    """The throw will not change again. `time` is when it was first shown."""


@dataclass(frozen=True)
class Unread(_Numbered):
    """There was a throw, but the players must say what it was."""

    trouble: Trouble
    reading: Reading
    replay: Replay = field(repr=False)
    direction: Direction | None = None


@dataclass(frozen=True)
class Penned:
    """Both pigs were set down in the pen."""

    time: float


@dataclass(frozen=True)
class Uncounted:
    """Both pigs were taken to have been set down. If they were thrown, this is the throw."""

    time: float
    reading: Reading
    pixels: Pixels = field(repr=False, compare=False)
    direction: Direction | None = None


Event = Began | Dropped | Shown | Amended | Final | Unread | Penned | Uncounted


@dataclass(frozen=True)
class View:
    """What to draw over the live picture."""

    phase: Phase = Phase.STARTING
    pigs: tuple[Pig, ...] = ()
    ignored: tuple[Box, ...] = ()
    """Spare and printed pigs."""
    size: tuple[int, int] = (0, 0)
    mirrored: bool = False
    advice: tuple[Advice, ...] = ()
