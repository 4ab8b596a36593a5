"""The states that the pigs go round, and what is found on the way. `counting.py` has the moves.

in hand -> thrown -> lying <-> unseen -> in hand
"""

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from vision.watching.observation import Pigs


class Doubt(StrEnum):
    """About the throw itself, whatever the picture shows."""

    MAY_BE_SET_DOWN = "the pigs may have been set down, not thrown"
    UNSEEN = "the view was interrupted, so the throw itself was not seen"
    NOT_TAKEN = "the pigs have moved, but nobody was seen to pick them up"
    ONE_MOVED = "only one pig was seen to move"
    ONE_ARRIVED = "only one pig was seen to land, so the other may not be under it"


@dataclass(frozen=True)
class InHand:
    """No pig in play is on the table."""


@dataclass(frozen=True)
class Thrown:
    """A pig has come by itself, and both have yet to rest."""

    seen_at: float
    """When a pig of this throw was last in view."""
    pigs: Pigs = ()
    """Those that were in view then."""
    is_certain: bool = False
    """Whether enough was seen to ask, if the pigs vanish now."""
    is_taken: bool = False
    """Whether a hand has taken a pig that landed, so that no other is worth waiting for."""


@dataclass(frozen=True)
class Lying:
    """The pair is in view, where it came to rest."""


@dataclass(frozen=True)
class Unseen:
    """One of the pair or both are not to be seen where they lay, and have not been taken."""


Stage = InHand | Thrown | Lying | Unseen


@dataclass(frozen=True)
class Absence:
    """What has happened since the pair was last seen lying."""

    began: float = -math.inf
    seen_at: float = -math.inf
    """When a pig was last on the table."""
    vanished: bool = False
    """Whether no pig was found for a while, though the picture may have been too busy to tell."""
    gone: bool = True
    """Whether the table has been without pigs, which rocking and toppling never leave it."""
    hand: bool = False
    """Whether one was near."""
    covered: bool = False
    """Whether one was over a pig."""
    blind: bool = False
    """Whether the view was lost."""


@dataclass(frozen=True)
class CountState:
    stage: Stage = InHand()
    pair: Pigs = ()
    """The pigs in play, as they last lay. It is one, if the other hides or is lost."""
    absence: Absence = Absence()
    spares: Pigs = ()
    """The last few pigs that lay in view and were no part of a throw."""
    known: frozenset[int] = frozenset()
    """The tracks that are accounted for. Every other pig is *fresh*."""
    settled_at: float = -math.inf
    """When the pair was last thrown or set down."""


class Found(Enum):
    FLYING = auto()
    """A throw may have begun."""
    NO_THROW = auto()
    """What began was none."""
    SNATCHED = auto()
    LOST = auto()
    """One pig lay alone, until it was taken."""
    LANDED = auto()
    LANDED_AGAIN = auto()
    """Not taken, and just where the last throw lay. If it reads the same, it is that throw."""
    MOVED = auto()
    """The pigs of the same throw lie otherwise now."""
    TAKEN = auto()
    SET_DOWN = auto()
    PENNED = auto()
    SPARE = auto()
    IMAGE = auto()
    """Pigs that copy the real ones, on a screen or in a reflection."""


@dataclass(frozen=True)
class Finding:
    found: Found
    reason: str
    pigs: Pigs = ()
    doubts: tuple[str, ...] = ()
    chance: float | None = None
    """That the pigs were thrown, if that was weighed."""
