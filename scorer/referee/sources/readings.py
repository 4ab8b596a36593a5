"""Makes a sighting of a reading, and keeps its picture."""

import io
from dataclasses import replace

from PIL import Image

from scorer.referee.news import Level
from scorer.referee.sighting import Sighting
from scorer.referee.table import Table
from scorer.rules import Evidence, Origin, Throw
from vision.pictures import Picture
from vision.reading import Box, Contact, Point, Reading

LONGEST_SIDE = 1920
_PLAINLY_APART = 0.999


def sighting_of(table: Table, reading: Reading, picture: Picture, origin: Origin) -> Sighting:
    """The picture is kept the right way round, and the boxes refer to that.

    Raises `InvalidMoveError` unless the reading has two pigs.
    """
    throw, mirrored = Throw.from_reading(reading), reading.mirrored
    pixels = picture.fitted(LONGEST_SIDE)
    width = pixels.shape[1]
    scale = width / picture.size[0]

    def place(x: float, y: float) -> Point:
        return width - x * scale if mirrored else x * scale, y * scale

    def placed(box: Box) -> Box:
        (left, top), (right, bottom) = place(box.left, box.top), place(box.right, box.bottom)
        return Box(min(left, right), top, max(left, right), bottom)

    jpeg, pictures, game = io.BytesIO(), table.store.pictures, table.game
    Image.fromarray(pixels[:, ::-1] if mirrored else pixels).save(jpeg, "JPEG", quality=88)
    key = pictures.add(game.id, jpeg.getvalue()) if game else None
    if pictures.trouble:
        table.say(f"the picture of this throw was not kept: {pictures.trouble}", Level.WARNING)
    gap = _gap(reading)
    reading = replace(reading, pigs=tuple(replace(p, box=placed(p.box)) for p in reading.pigs))
    return Sighting(throw, Evidence.of(reading, origin, key), reading.doubts, gap and place(*gap))


def with_evidence(sighting: Sighting, **fields: object) -> Sighting:
    return replace(sighting, evidence=replace(sighting.evidence, **fields))  # type: ignore[arg-type]


def _gap(reading: Reading) -> Point | None:
    if reading.contact is Contact.APART and reading.contact_confidence >= _PLAINLY_APART:
        return None
    first, second = reading.pigs
    return reading.gap_at or Box(*first.box.centre, *second.box.centre).centre
