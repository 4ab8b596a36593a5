"""Everything that can be written in a game's log.

Players are numbered in the order in which they joined, from 0. Events are numbered from 1, and an
edit names its target by that number. Field names and `kind` are the stored format.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, Self

from scorer.rules.throws import Throw
from vision.reading import Box, Contact, Pig, Reading


class Origin(StrEnum):
    CAMERA = "camera"
    PHOTO = "photo"
    TYPED = "typed"
    COMPUTER = "computer"
    """No real pigs were thrown."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """How a throw came to be known."""

    origin: Origin = Origin.TYPED
    confidence: float | None = None
    picture: str | None = None
    """The key of the stored picture."""
    file: str | None = None
    """The photo or video that was read."""
    pigs: tuple[Pig, ...] = ()
    direction: float | None = None
    """The side of the picture that the throw came from, in degrees clockwise from the top."""
    direction_confidence: float | None = None
    time_s: float | None = None
    """When it was thrown, in the video that `file` names."""
    id: str | None = None
    """Names the throw, before and after it reaches the scorepad."""
    content: str | None = None
    """The digest of that photo or video, which outlasts its name."""
    contact: Contact | None = None
    """As it was read."""
    mirrored: bool = False
    """Whether the camera swapped left and right. The picture and the boxes no longer do."""

    @classmethod
    def of(
        cls, reading: Reading, origin: Origin, picture: str | None = None, file: str | None = None
    ) -> Self:
        """Keeps enough of a reading to offer alternatives later."""
        pigs = tuple(
            Pig(
                pig.pose,
                _short(pig.confidence),
                Box(*map(_short, pig.box)),
                {pose: _short(chance) for pose, chance in pig.chances.items()},
            )
            for pig in reading.pigs
        )
        confidence, contact, mirrored = (
            _short(reading.confidence),
            reading.contact,
            reading.mirrored,
        )
        return cls(origin, confidence, picture, file, pigs, contact=contact, mirrored=mirrored)


def _short(number: float) -> float:
    return round(float(number), 4)


@dataclass(frozen=True, slots=True)
class Thrown:
    """`player` is whoever was up when the throw began; None means whoever is up now."""

    throw: Throw
    evidence: Evidence = field(default_factory=Evidence)
    player: int | None = None
    kind: Literal["thrown"] = field(default="thrown", repr=False)


@dataclass(frozen=True, slots=True)
class Banked:
    """With `player`, refused unless that player is up."""

    player: int | None = None
    kind: Literal["banked"] = field(default="banked", repr=False)
    by_seat: bool = field(default=False, kw_only=True)
    """Nobody said so: the next throw came from another player's seat."""
    because: str | None = field(default=None, kw_only=True)
    """The computer's reason."""


@dataclass(frozen=True, slots=True)
class Called:
    """A Hog Call on the next throw."""

    caller: int
    throw: Throw
    kind: Literal["called"] = field(default="called", repr=False)


@dataclass(frozen=True, slots=True)
class Skipped:
    """The player who is up passes the pigs without throwing."""

    player: int
    kind: Literal["skipped"] = field(default="skipped", repr=False)


@dataclass(frozen=True, slots=True)
class Joined:
    """A new player takes the last seat. One who left comes back to their seat and total."""

    name: str
    kind: Literal["joined"] = field(default="joined", repr=False)


@dataclass(frozen=True, slots=True)
class Left:
    player: int
    kind: Literal["left"] = field(default="left", repr=False)


@dataclass(frozen=True, slots=True)
class Renamed:
    player: int
    name: str
    kind: Literal["renamed"] = field(default="renamed", repr=False)


@dataclass(frozen=True, slots=True)
class Reseated:
    """`order` must hold everyone who is still playing. The player who is up keeps the pigs."""

    order: tuple[int, ...]
    kind: Literal["reseated"] = field(default="reseated", repr=False)


@dataclass(frozen=True, slots=True)
class Corrected:
    """An earlier throw was really `throw`.

    Later throws stay with their players, unless `reassign` deals them out in turn order.
    `amends` is for a pig that toppled: one undo then takes back the throw and its amendment.
    """

    target: int
    throw: Throw
    evidence: Evidence | None = None
    reassign: bool = False
    amends: bool = False
    kind: Literal["corrected"] = field(default="corrected", repr=False)


@dataclass(frozen=True, slots=True)
class Removed:
    """An earlier throw, bank, call or skip did not happen.

    `give_back` is for a mistaken bank: the next turn's throws carry on the banker's turn, and
    the turns after that are dealt out in seating order.
    """

    target: int
    reassign: bool = False
    kind: Literal["removed"] = field(default="removed", repr=False)
    give_back: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Inserted:
    """A move that nobody recorded, just before the move numbered `before`."""

    before: int
    move: Thrown | Banked | Called
    reassign: bool = False
    kind: Literal["inserted"] = field(default="inserted", repr=False)


@dataclass(frozen=True, slots=True)
class HandedOver:
    """From this throw on it was the next player: a forgotten bank.

    Later turns all move on by a player. With `late_bank` they stay, because the bank that ends
    this turn was not forgotten, but was recorded after the next player had begun.
    """

    target: int
    kind: Literal["handed_over"] = field(default="handed_over", repr=False)
    late_bank: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Undone:
    kind: Literal["undone"] = field(default="undone", repr=False)


@dataclass(frozen=True, slots=True)
class Redone:
    kind: Literal["redone"] = field(default="redone", repr=False)


TurnMove = Thrown | Banked | Called
Move = TurnMove | Skipped | Joined | Left | Renamed | Reseated
Edit = Corrected | Removed | Inserted | HandedOver
Event = Move | Edit | Undone | Redone
