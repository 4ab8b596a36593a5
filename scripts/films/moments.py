"""What is on the table in one frame, and what a whole film is known to show."""

from dataclasses import dataclass
from enum import StrEnum

from vision.common.arrays import Floats
from vision.reading import Contact, Pose
from vision.synth.pig import ToyPig


class Case(StrEnum):
    """A piece of play."""

    THROW = "throw"
    FROM_OUTSIDE = "thrown with no hand in view"
    HOVER = "the hand stays over the table"
    AGAIN = "the same again, in nearly the same place"
    ROCK = "the pigs pause and rock"
    TOPPLE = "a pig balances and topples"
    OUT_AND_BACK = "a pig bounces out of view and back"
    EDGE = "a pig lands at the edge"
    QUICK = "a quick player"
    GENTLE = "a gentle drop"
    LATE = "one pig falls after the other"
    CUP = "thrown from a cup"

    LOST = "a pig leaves the table"
    SNATCH = "the pigs are snatched"

    PASS_OVER = "a hand passes over"
    NUDGE = "a hand nudges a pig"
    SET_DOWN = "the pigs are set down"
    ONE_BY_ONE = "the pigs are set down one by one"
    PUSH = "the pigs are slid across"
    PEN = "the pigs are set down in the pen"
    PALM = "the pigs are held in a palm"
    LIGHT = "the light changes"
    BUMP = "the camera is bumped"
    PASSER_BY = "someone walks past"

    SWOOP = "the camera swoops in and turns"
    LOOK_AWAY = "the camera looks away and back"

    CUT = "a cut to the next photo"
    BLANK = "a blank between photos"
    SLIDE = "the pigs slide on to the bare table"


def _from(first: Case, last: Case) -> tuple[Case, ...]:
    cases = tuple(Case)
    return cases[cases.index(first) : cases.index(last) + 1]


THROWS = _from(Case.THROW, Case.CUP)
MISTHROWS = _from(Case.LOST, Case.SNATCH)
SETTINGS_DOWN = _from(Case.SET_DOWN, Case.PEN)
DISTRACTIONS = _from(Case.PASS_OVER, Case.PASSER_BY)
TRANSITIONS = _from(Case.CUT, Case.SLIDE)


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
    seat: int | None = None
    """Of the thrower."""
    direction: float | None = None
    """Of that seat in the picture, in degrees clockwise from the top."""


@dataclass(frozen=True, eq=False)
class Hand:
    grip: Floats
    """The point between the fingers, in the world."""
    seat: int
    closed: bool = False
    palm_up: bool = False
    cup: bool = False
    lean: float = 0.0
    """Degrees by which the arm is turned, as a left arm is one way and a right arm the other."""


@dataclass(frozen=True, eq=False)
class Moment:
    pigs: tuple[ToyPig | None, ...] = (None, None)
    hand: Hand | None = None
    idle_hand: Hand | None = None
    """Another player's, resting on the table."""
    passer_by: float | None = None
    """How far across the picture, from 0 to 1."""
    light: tuple[float, float, float] = (1.0, 1.0, 1.0)
    jolt: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Of the camera: across and down in widths of the picture, and degrees of roll."""
