"""Turns a reading and its picture into a throw that the referee can hold."""

import io
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from PIL import Image

from scorer.rules import Evidence, Origin, Throw
from vision.pictures import Picture
from vision.reading import Box, Contact, Point, Reading

LONGEST_SIDE = 1920
_PLAINLY_APART = 0.999


@dataclass(frozen=True)
class Sighting:
    """A throw that is not in the game yet. `throw` is None if the pigs could not be read."""

    throw: Throw | None
    evidence: Evidence
    doubts: tuple[str, ...] = ()
    gap_at: Point | None = None
    """Where to zoom in, for pigs that touch or nearly do."""
    amends: int | None = None
    """The move that this replaces, when a pig has toppled since."""
    answered: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    kind: Literal["sighting"] = "sighting"


def sight(
    reading: Reading,
    picture: Picture,
    origin: Origin,
    keep: Callable[[bytes], str | None],
    mirrored: bool = False,
) -> Sighting:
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
    return Sighting(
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
