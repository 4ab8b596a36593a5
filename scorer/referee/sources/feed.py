"""What a camera and a video share: a watcher, whose events become sightings."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Protocol

from scorer.referee.sighting import Sighting
from scorer.referee.sources.readings import sighting_of, with_evidence
from scorer.referee.table import Table
from scorer.rules import Evidence, Origin
from vision.cameras.frame import Frame
from vision.common.cores import limit_threads_for_video
from vision.pictures import Picture
from vision.reader import PigReader
from vision.watching import events
from vision.watching.settings import Settings
from vision.watching.watcher import Watcher

Seen = events.Shown | events.Amended | events.Final | events.Uncounted | events.Unread


class Watching(Protocol):
    """What a game needs of a `Watcher`."""

    settings: Settings
    paused: bool

    @property
    def view(self) -> events.View: ...

    def see(self, frame: Frame) -> Iterable[events.Event]: ...

    def interrupt(self) -> Iterable[events.Event]: ...

    def finish(self) -> Iterable[events.Event]: ...


def video_reader(model: Path | None) -> PigReader:
    """It leaves cores for decoding, and limits OpenCV's threads for the whole process."""
    return PigReader(model, limit_threads_for_video())


def load_watcher(model: Path | None, settings: Settings) -> Watcher:
    """Raises `ModelError`."""
    return Watcher(video_reader(model), settings)


def filmed(table: Table, event: Seen) -> Sighting:
    """Its picture, or its replay if it could not be read, is kept with the table."""
    if isinstance(event, events.Unread):
        sighting = Sighting(None, Evidence(Origin.CAMERA), (event.trouble.message,))
        if event.replay.frames:
            table.replays[sighting.id] = cache(event.replay.animation)
    else:
        picture = Picture.from_pixels(event.pixels)
        sighting = sighting_of(table, event.reading, picture, Origin.CAMERA)
        if isinstance(event, events.Shown) and (replay := event.replay):
            table.replays[sighting.id] = cache(lambda: replay().animation())
    if event.direction is None:
        return sighting
    angle, confidence = float(event.direction.angle), float(event.direction.confidence)
    return with_evidence(
        sighting, direction=round(angle, 1), direction_confidence=round(confidence, 3)
    )
