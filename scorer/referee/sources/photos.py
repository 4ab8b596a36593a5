"""A photo as a throw: one that is taken during the game, or a file."""

from dataclasses import replace

from scorer.photos.records import Record, Status
from scorer.referee.merging import has_photo
from scorer.referee.queue import Placeholder
from scorer.referee.referee import Referee
from scorer.referee.sighting import Sighting
from scorer.referee.sources.files import KnownFile, content_of, mark_played
from scorer.referee.sources.readings import sighting_of, with_evidence
from scorer.referee.table import Table
from scorer.rules import Evidence, IllegalMoveError, InvalidMoveError, Origin
from vision.pictures import Picture
from vision.pictures.batch import Reader


def of_upload(table: Table, reader: Reader, data: bytes) -> Sighting:
    """Raises `SwineherdError` unless it is a picture of two pigs."""
    picture = Picture.from_bytes(data)
    reading = reader.read(picture)
    if not reading.is_throw:
        count = len(reading.pigs)
        found = {0: "no pigs", 1: "only one pig"}.get(count, f"{count} pigs")
        raise InvalidMoveError(f"that photo shows {found}; a throw needs exactly two")
    sighting = sighting_of(table, reading, picture, Origin.PHOTO)
    return with_evidence(sighting, content=content_of(data))


def of_file(table: Table, record: Record, file: KnownFile) -> Sighting:
    """One that shows no throw is a sighting that could not be read."""
    if record.reading and record.throw:
        sighting = sighting_of(table, record.reading, record.picture(), Origin.PHOTO)
    else:
        sighting = Sighting(None, Evidence(Origin.PHOTO))
    doubts = () if record.status is Status.SCORED else (record.reason or "",)
    sighting = replace(sighting, doubts=doubts, confirm=False)
    return with_evidence(sighting, file=file.logged, content=file.content)


def play_photo(referee: Referee, sighting: Sighting, holder: Placeholder | None = None) -> None:
    """Raises `IllegalMoveError` if that very photo is in the game, or waiting to be."""
    content = sighting.evidence.content
    if content and has_photo(content, referee.queue, referee.game):
        raise RepeatedPhotoError("that photo is in this game already, and counts once")
    referee.photographed(sighting, holder)
    if content:
        mark_played(referee.game, content)


class RepeatedPhotoError(IllegalMoveError):
    """The same file has come again, under whatever name."""
