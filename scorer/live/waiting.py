"""Moves that are not on the scorepad yet, in the form in which they are stored."""

import io
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from PIL import Image

from scorer.rules import Banked, Called, Evidence, Left, Origin, Reseated, Skipped, Throw
from scorer.storage import Note
from vision.pictures import Picture
from vision.reading import Box, Contact, Point, Reading

LONGEST_SIDE = 1920
_PLAINLY_APART = 0.999


@dataclass(frozen=True)
class WaitingThrow:
    """A throw that is not in the game yet. `throw` is None if the pigs could not be read."""

    throw: Throw | None
    evidence: Evidence
    doubts: tuple[str, ...] = ()
    gap_at: Point | None = None
    """Where to zoom in, for pigs that touch or nearly do."""
    amends: int | None = None
    """The move that this replaces, when a pig has toppled since."""
    answered: bool = False
    read_as: Throw | None = None
    """What was read, once a person's answer has taken its place."""
    thrower: int | None = None
    """Who threw it, once a person has said."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    kind: Literal["sighting"] = "sighting"


WaitingMove = Banked | Called | Skipped | Left | Reseated
Waiting = WaitingThrow | WaitingMove


@dataclass(frozen=True)
class Withdrawn:
    """A waiting move that was undone, and its place in the queue."""

    move: Waiting
    place: int


@dataclass(frozen=True)
class Queue:
    """The moves that wait to be played in a game, and those that Redo would bring back."""

    waiting: tuple[Waiting, ...] = ()
    turn: int = 0
    """The number of the turn that they wait in."""
    undone: tuple[Withdrawn | None, ...] = ()
    """The latest last. None stands for an undo on the scorepad itself."""
    undone_at: int = 0
    """The version of the game after the last of them."""


QUEUE = Note("queue", Queue, Queue())


def from_reading(
    reading: Reading,
    picture: Picture,
    origin: Origin,
    keep: Callable[[bytes], str | None],
    mirrored: bool = False,
) -> WaitingThrow:
    """Gives `keep` the picture as a JPEG, the right way round; the boxes then refer to that.

    Raises `InvalidMoveError` unless the reading has two pigs.
    """
    throw = Throw.from_reading(reading)
    pixels = picture.fitted(LONGEST_SIDE)
    width = pixels.shape[1]
    scale = width / picture.size[0]

    def place(x: float, y: float) -> Point:
        return width - x * scale if mirrored else x * scale, y * scale

    def placed(box: Box) -> Box:
        (left, top), (right, bottom) = place(box.left, box.top), place(box.right, box.bottom)
        return Box(min(left, right), top, max(left, right), bottom)

    jpeg = io.BytesIO()
    Image.fromarray(pixels[:, ::-1] if mirrored else pixels).save(jpeg, "JPEG", quality=88)
    gap = _gap(reading)
    reading = replace(reading, pigs=tuple(replace(p, box=placed(p.box)) for p in reading.pigs))
    return WaitingThrow(
        throw,
        Evidence.of(reading, origin, keep(jpeg.getvalue())),
        reading.doubts,
        gap and place(*gap),
    )


def _gap(reading: Reading) -> Point | None:
    if reading.contact is Contact.APART and reading.contact_confidence >= _PLAINLY_APART:
        return None
    first, second = reading.pigs
    return reading.gap_at or Box(*first.box.centre, *second.box.centre).centre
