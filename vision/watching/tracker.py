"""Stage 3: each pig's identity, place, time at rest and visibility.

A track is a pig lying one way in one place. A pig that moves ends its track and starts another.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from vision.networks.change import ChangeClassifier, Place
from vision.reading import Box
from vision.watching.likeness import Sight, prominence
from vision.watching.motion import Motion
from vision.watching.thumbnail import Thumbnail
from vision.watching.tuning import Tuning
from vision.watching.visibility import change_at

_SAME_BOX = 0.3
"""Intersection over union."""
_MOST_HIDDEN = 8


@dataclass(frozen=True)
class Track:
    id: int
    box: Box
    """In the newest frame."""
    since: float
    """When the pig first lay so."""
    sight: Sight = field(repr=False, compare=False)
    """The pig as the detector last found it."""
    prominence: float = 1.0
    resting: bool = False
    place: Place = Place.SAME
    """What the newest frame shows there. A bare place is reported once, and ends the track."""
    touched: bool = False
    """Whether a hand is near it, or has been since it was last in view."""

    @property
    def in_view(self) -> bool:
        return self.place is Place.SAME


class Tracker:
    def __init__(self, classifier: ChangeClassifier, tuning: Tuning) -> None:
        self._classifier, self._tuning, self._ids = classifier, tuning, count(1)
        self._tracks: list[Track] = []
        self._earlier: deque[Thumbnail] = deque(maxlen=3)

    def update(self, motion: Motion, boxes: Sequence[Box] | None) -> tuple[Track, ...]:
        """`boxes` are what the detector found, if it ran."""
        now = motion.now
        tracks = [self._checked(track, motion, boxes is not None) for track in self._tracks]
        if boxes is not None:
            tracks = self._matched(tracks, boxes, now)
        # A pig in flight stays put too, for as long as one picture is repeated.
        rest = max(self._tuning.rest, motion.pace)
        self._tracks = _without_stale(
            [
                track if now.time - track.since < rest else replace(track, resting=True)
                for track in tracks
                if track.place is not Place.BARE
            ]
        )
        self._earlier.append(now)
        return (*self._tracks, *(track for track in tracks if track.place is Place.BARE))

    def _checked(self, track: Track, motion: Motion, anyway: bool) -> Track:
        """Where nothing has moved, nothing needs checking."""
        thumbnail, box = track.sight
        track = replace(track, box=motion.now.carry(box, thumbnail))
        if track.resting and not (anyway or motion.is_near(track.box, 0.5)):
            return track
        place, touched = change_at(self._classifier, thumbnail, box, motion.now)
        if place is not Place.SAME:
            touched |= track.touched
            place = place if track.resting else Place.BARE
        return replace(track, place=place, touched=touched)

    def _matched(self, tracks: list[Track], boxes: Sequence[Box], now: Thumbnail) -> list[Track]:
        """A box is a pig that is in view there, or else a new one. A pig that is missed stays."""
        unclaimed, kept = list(boxes), []
        for track in tracks:
            box = max(unclaimed, key=track.box.iou, default=None)
            if box and track.in_view and track.box.iou(box) > _SAME_BOX:
                unclaimed.remove(box)
                if not track.touched:
                    track = replace(track, box=box, sight=Sight(now, box))
            kept.append(track)
        new = [
            Track(next(self._ids), box, self._lying_since(box, now), sight, prominence(sight))
            for box in unclaimed
            for sight in [Sight(now, box)]
        ]
        return [*(_displaced(track, unclaimed) for track in kept), *new]

    def _lying_since(self, box: Box, now: Thumbnail) -> float:
        since = now.time
        for earlier in reversed(self._earlier):
            if change_at(self._classifier, now, box, earlier).place is not Place.SAME:
                break
            since = earlier.time
        return since


def _displaced(track: Track, boxes: Sequence[Box]) -> Track:
    """A pig that is out of view has gone, if another lies in its place."""
    if track.in_view or not any(track.box.iou(box) > _SAME_BOX for box in boxes):
        return track
    return replace(track, place=Place.BARE)


def _without_stale(tracks: list[Track]) -> list[Track]:
    """Once two newer pigs lie in view, only a pig that a hand has hidden can come back."""
    times = sorted(track.since for track in tracks if track.in_view and track.resting)
    newest = times[-2] if len(times) > 1 else -1.0
    hidden = [t for t in tracks if not t.in_view and (t.touched or t.since >= newest)]
    return [track for track in tracks if track.in_view or track in hidden[-_MOST_HIDDEN:]]
