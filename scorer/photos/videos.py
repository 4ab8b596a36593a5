"""From a video to a record for each throw."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from scorer.photos.records import Record
from scorer.text.terminal import clock
from vision.cameras.source import CameraError
from vision.cameras.video_file import VideoFile, frame_at
from vision.pictures.annotate import to_jpeg
from vision.pictures.batch import Reader
from vision.reading import Reading
from vision.watching.events import Final, Uncounted, Unread
from vision.watching.following import follow
from vision.watching.settings import Mirror, Settings
from vision.watching.watcher import Watcher

if TYPE_CHECKING:
    from vision.reader import PigReader

SET_DOWN = "not counted: the pigs seem to have been set down"

log = logging.getLogger(__name__)


def record_of(event: Final | Unread, source_name: str) -> Record:
    """A throw that the watcher could not read is a `no_throw`, and has no picture."""
    direction = event.direction
    record = Record(
        source_name,
        event.reading,
        time_s=event.time,
        direction=direction.angle if direction else None,
        direction_confidence=direction.confidence if direction else None,
    )
    if isinstance(event, Unread):
        message = event.trouble.message
        return replace(record, error=message[0].lower() + message[1:])
    return replace(record, source=event.pixels)


def still_of(file: Path | str, time_s: float) -> Record:
    """That moment of a video, which nothing has read yet. Raises `CameraError`."""
    jpeg = to_jpeg(frame_at(Path(file), time_s).rgb(), 92)
    return Record(str(file), Reading(()), time_s=time_s, source=jpeg)


def throws_in(
    file: Path | str,
    reader: Reader,
    mirrored: bool | None = None,
    warn: Callable[[str], object] = log.warning,
) -> Iterator[Record]:
    """Each throw as soon as it is final, with its picture as a JPEG, which is small to keep.

    A file that is no video, or that breaks off, ends with an `error` record.
    """
    settings = Settings(mirror={True: Mirror.YES, False: Mirror.NO, None: Mirror.AUTO}[mirrored])
    try:
        with VideoFile(Path(file)) as video:
            for news in follow(video, Watcher(cast("PigReader", reader), settings)):
                if isinstance(news, Final):
                    yield replace(record_of(news, str(file)), source=to_jpeg(news.pixels, 92))
                elif isinstance(news, Unread):
                    yield record_of(news, str(file))
                elif isinstance(news, Uncounted):
                    warn(f"{file} at {clock(news.time)}: {SET_DOWN}")
    except CameraError as error:
        yield Record(str(file), None, str(error))
        return
    if video.warning:
        warn(video.warning)
    if video.damage:
        yield Record(str(file), None, video.damage)
