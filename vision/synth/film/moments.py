"""What is on the table in one frame, and what a whole film is known to show."""

from dataclasses import dataclass
from enum import StrEnum

from vision.arrays import Floats
from vision.reading import Contact, Pose
from vision.synth.pig import ToyPig


class Case(StrEnum):
    """A piece of play."""

    THROW = "throw"
    FROM_OUTSIDE = "thrown with no hand in view"
    HOVER = "the hand stays over the table"
    AGAIN = "the same again, in nearly the same place"
    ROCK = "a pig rocks for two seconds"
    TOPPLE = "a pig balances and topples"
    OUT_AND_BACK = "a pig bounces out of view and back"
    EDGE = "a pig lands at the edge"
    QUICK = "a quick player"

    LOST = "a pig leaves the table"
    SNATCH = "the pigs are snatched"

    PASS_OVER = "a hand passes over"
    NUDGE = "a hand nudges a pig"
    SET_DOWN = "the pigs are set down"
    PEN = "the pigs are set down in the pen"
    PALM = "the pigs are held in a palm"
    LIGHT = "the light changes"
    BUMP = "the camera is bumped"
    PASSER_BY = "someone walks past"

    SWOOP = "the camera swoops in and turns"
    LOOK_AWAY = "the camera looks away and back"

    CUT = "a cut to the next photo"
    DISSOLVE = "a dissolve to the next photo"
    THROUGH_BLACK = "a fade through black"
    BLANK = "a blank between photos"
    SLIDE = "the pigs slide on to the bare table"


THROWS = tuple(Case)[:9]
MISTHROWS = (Case.LOST, Case.SNATCH)
DISTRACTIONS = tuple(Case)[11:19]
TRANSITIONS = tuple(Case)[21:]


@dataclass(frozen=True)
class Act:
    """One case as played. `poses` is empty unless it is a throw that counts."""

    case: Case
    start: float
    end: float
    poses: tuple[Pose | None, ...] = ()
    contact: Contact | None = None
    settled: float = 0.0
    """When the pigs first held their places."""


@dataclass(frozen=True, eq=False)
class Hand:
    grip: Floats
    """The point between the fingers, in the world."""
    seat: int
    closed: bool = False
    palm_up: bool = False


@dataclass(frozen=True, eq=False)
class Moment:
    pigs: tuple[ToyPig | None, ...] = (None, None)
    hand: Hand | None = None
    passer_by: float | None = None
    """How far across the picture, from 0 to 1."""
    light: tuple[float, float, float] = (1.0, 1.0, 1.0)
    jolt: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Of the camera: across and down in widths of the picture, and degrees of roll."""
