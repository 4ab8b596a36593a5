"""Stage 3: each pig's identity, place, time at rest and visibility.

A track is a pig lying one way in one place. A pig that moves ends its track and starts another.
"""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, count, permutations, product

from vision.networks.change import ChangeClassifier, Place
from vision.reading import Box
from vision.watching.correlation import correlation, patch
from vision.watching.motion import Motion
from vision.watching.thumbnail import Thumbnail
from vision.watching.tuning import Tuning
from vision.watching.visibility import change_at

_SAME_BOX = 0.3
"""Intersection over union."""
_MOST_LOST = 12
"""Views. A swinging camera loses a pig again and again, and its last view may be half a pig."""
_SLIP_TIME = 0.6
"""Seconds: too few to pick a pig up and throw it again."""


@dataclass(frozen=True)
class Track:
    id: int
    box: Box
    """In the newest frame."""
    since: float
    """When the pig first lay so."""
    resting: bool = False
    place: Place = Place.SAME
    """What the newest frame shows there. A bare place is reported once, and ends the track."""
    touched: bool = False
    """Whether a hand is near it, or has been since it was last in view."""

    @property
    def in_view(self) -> bool:
        return self.place is Place.SAME


@dataclass(frozen=True)
class _Entry:
    track: Track
    thumbnail: Thumbnail = field(repr=False)
    box: Box
    """Where the detector last found the pig, in that thumbnail."""
    hidden_since: float | None = None


class Tracker:
    def __init__(self, classifier: ChangeClassifier, tuning: Tuning) -> None:
        self._classifier, self._tuning, self._ids = classifier, tuning, count(1)
        self._entries: list[_Entry] = []
        self._lost: deque[tuple[float, _Entry]] = deque(maxlen=_MOST_LOST)
        """Resting pigs that the camera may have lost, with no sign of being taken, and when."""
        self._earlier: deque[Thumbnail] = deque(maxlen=3)

    def update(self, motion: Motion, boxes: Sequence[Box] | None) -> tuple[Track, ...]:
        """`boxes` are what the detector found, if it ran."""
        now, searched = motion.now, boxes is not None
        self._lost.extend((now.time, e) for e in self._entries if _swings_from(e, motion))
        entries = [self._checked(entry, motion, searched) for entry in self._entries]
        if boxes is not None:
            entries = self._matched(entries, boxes, now)
        ended = [entry for entry in entries if entry.track.place is Place.BARE]
        for entry in ended:
            if entry.track.resting and not (entry.track.touched or now.firm):
                self._lost.append((now.time, entry))
        entries = [entry for entry in entries if entry.track.place is not Place.BARE]
        if searched:
            entries = self._known_again(entries, now)
        self._entries = self._without_stale([self._rested(each, now) for each in entries], now.time)
        self._earlier.append(now)
        ids = {entry.track.id for entry in self._entries}
        gone = [entry for entry in ended if entry.track.id not in ids]
        return tuple(entry.track for entry in (*self._entries, *gone))

    def _checked(self, entry: _Entry, motion: Motion, anyway: bool) -> _Entry:
        """Where nothing has moved, nothing needs checking."""
        track = replace(entry.track, box=motion.now.carry(entry.box, entry.thumbnail))
        if anyway or not track.resting or motion.is_near(track.box, 0.5):
            place, touched = change_at(self._classifier, entry.thumbnail, entry.box, motion.now)
            if place is not Place.SAME:
                touched |= track.touched
                place = place if track.resting else Place.BARE
            track = replace(track, place=place, touched=touched)
        hidden_since = None if track.in_view else entry.hidden_since or motion.now.time
        return replace(entry, track=track, hidden_since=hidden_since)

    def _matched(self, entries: list[_Entry], boxes: Sequence[Box], now: Thumbnail) -> list[_Entry]:
        """A box is a pig that is in view there, or else a new one. A pig that is missed stays."""
        unclaimed, kept = list(boxes), []
        for entry in entries:
            box = max(unclaimed, key=entry.track.box.iou, default=None)
            if box and entry.track.in_view and entry.track.box.iou(box) > _SAME_BOX:
                unclaimed.remove(box)
                if not entry.track.touched:
                    entry = _Entry(replace(entry.track, box=box), now, box)
            kept.append(entry)
        new = [
            _Entry(Track(next(self._ids), box, self._lying_since(box, now)), now, box)
            for box in unclaimed
        ]
        return [*(_displaced(entry, unclaimed) for entry in kept), *new]

    def _lying_since(self, box: Box, now: Thumbnail) -> float:
        since = now.time
        for earlier in reversed(self._earlier):
            if change_at(self._classifier, now, box, earlier).place is not Place.SAME:
                break
            since = earlier.time
        return since

    def _rested(self, entry: _Entry, now: Thumbnail) -> _Entry:
        if entry.track.resting or now.time - entry.track.since < self._tuning.rest:
            return entry
        return replace(entry, track=replace(entry.track, resting=True))

    def _known_again(self, entries: list[_Entry], now: Thumbnail) -> list[_Entry]:
        """Pigs that look and lie as lost ones did are those: the camera has moved.

        It takes two, unless the camera has only slipped.
        """
        lost = [entry for when, entry in self._lost if now.time - when < self._tuning.memory]
        lost += [e for e in entries if not (e.track.in_view or e.track.touched)]
        ids = {entry.track.id for entry in entries if entry.track.in_view}
        lost = [entry for entry in lost if entry.track.id not in ids]
        newest = max((entry.track.since for entry in lost), default=math.inf)
        found = [e for e in entries if e.track.in_view and e.track.since > newest]
        couples = (two for two in permutations(lost, 2) if two[0].track.id != two[1].track.id)
        pairs = product(couples, combinations(found, 2))
        slips = (((old,), (new,)) for old in lost for new in found if _has_slipped(old, new))
        for olds, news in chain(pairs, slips):
            if _correlation(olds, news) > self._tuning.same_pig:
                again = [
                    replace(new, track=replace(old.track, box=new.track.box, place=Place.SAME))
                    for new, old in zip(news, olds, strict=True)
                ]
                spent = {entry.track.id for entry in (*news, *olds)}
                others = [entry for entry in entries if entry.track.id not in spent]
                return self._known_again(others + again, now)
        return entries

    def _without_stale(self, entries: list[_Entry], time: float) -> list[_Entry]:
        """Once two newer pigs lie in view, only a pig that a hand has just hidden can come back."""
        times = sorted(e.track.since for e in entries if e.track.in_view and e.track.resting)
        if len(times) < 2:
            return entries
        still_lost = [lost for lost in self._lost if lost[1].track.since >= times[-2]]
        self._lost = deque(still_lost, maxlen=_MOST_LOST)
        return [
            entry
            for entry in entries
            if entry.track.in_view
            or entry.track.since >= times[-2]
            or (entry.track.touched and time - (entry.hidden_since or time) < self._tuning.memory)
        ]


def _swings_from(entry: _Entry, motion: Motion) -> bool:
    """Then the pig's next views will be blurred, and the camera may be followed wrongly."""
    track = entry.track
    if not (track.resting and track.in_view) or track.touched:
        return False
    return motion.now.carry(track.box, motion.before).distance(track.box) > track.box.side / 4


def _displaced(entry: _Entry, boxes: Sequence[Box]) -> _Entry:
    """A pig that is out of view has gone, if another lies in its place."""
    if entry.track.in_view or not any(entry.track.box.iou(box) > _SAME_BOX for box in boxes):
        return entry
    return replace(entry, track=replace(entry.track, place=Place.BARE))


def _has_slipped(old: _Entry, new: _Entry) -> bool:
    at_once = new.thumbnail.time - (old.hidden_since or -math.inf) < _SLIP_TIME
    return at_once and old.track.box.distance(new.box) < old.box.side


def _correlation(pair: Sequence[_Entry], others: Sequence[_Entry]) -> float:
    """That of the least alike, once two pairs are turned to match. 0 if they cannot be."""

    def span(two: Sequence[_Entry]) -> complex:
        first, second = (entry.box for entry in two)
        return (complex(*second.centre) - complex(*first.centre)) / (first.side + second.side)

    ratio = span(others) / (span(pair) or 1e-6) if len(pair) == 2 else 1
    if abs(ratio - 1) > 0.4 or abs(abs(ratio) - 1) > 0.15:
        return 0.0
    turn = math.degrees(cmath.phase(ratio))
    return min(
        correlation(patch(one.thumbnail, one.box), patch(other.thumbnail, other.box), turn)
        for one, other in zip(pair, others, strict=True)
    )
