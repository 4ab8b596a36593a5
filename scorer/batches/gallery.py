"""A batch's photos as cards, the doubtful ones first."""

from typing import Any

from scorer.batches.reading import Batch, is_doubtful
from scorer.photos.records import Record, Status
from scorer.rules import pose_label
from vision.pictures.annotate import to_jpeg
from vision.reading import Box

_SIDE = 400
_MARGIN = 1.35
_NO_PIGS = "No pigs seen"


def cards(batch: Batch) -> list[dict[str, Any]]:
    def rank(number: int) -> tuple[bool, bool, float]:
        record = batch.records[number]
        is_open = is_doubtful(record)
        return not is_open, record.status is not Status.ERROR, is_open * (record.confidence or 0)

    return [_card(batch, number) for number in sorted(range(len(batch.records)), key=rank)]


def _card(batch: Batch, number: int) -> dict[str, Any]:
    record = batch.records[number]
    headline = record.headline
    if record.status is Status.NO_THROW and not record.error:
        headline = _NO_PIGS
    return {
        "number": number,
        "name": batch.name(record),
        "status": record.status,
        "doubtful": is_doubtful(record),
        "headline": headline,
        "poses": [pose_label(pig.pose) if pig.pose else "Leaning" for pig in record.pigs],
        "reason": None if headline == _NO_PIGS else record.reason,
        "duplicate_of": record.duplicate_of and batch.names[record.duplicate_of],
        "corrected": record.corrected,
        "has_picture": record.source is not None,
    }


def thumbnail(record: Record) -> bytes:
    """A square round the pigs, or the whole picture. Raises `PictureError`."""
    picture = record.picture()
    if record.pigs:
        lefts, tops, rights, bottoms = zip(*(pig.box for pig in record.pigs), strict=True)
        around = Box(min(lefts), min(tops), max(rights), max(bottoms))
        side = min(around.side * _MARGIN, *picture.size)
        if side >= around.side:
            left, top = (
                min(max(0, middle - side / 2), length - side)
                for middle, length in zip(around.centre, picture.size, strict=True)
            )
            return to_jpeg(picture.cut_out(Box(left, top, left + side, top + side), _SIDE))
    return to_jpeg(picture.fitted(_SIDE))
