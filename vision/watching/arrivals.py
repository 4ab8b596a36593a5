"""Stage 4: how each pig came to its place, judged from the last seconds of movement round it."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.common.arrays import Pixels
from vision.networks.arrival import FRAMES, LENGTH, SIDE, Arrival, ArrivalClassifier, Way
from vision.networks.change import ChangeClassifier, Place
from vision.reading import Box
from vision.watching.likeness import correlation, patch
from vision.watching.motion import Motion
from vision.watching.thumbnail import Thumbnail, window
from vision.watching.tracker import Track
from vision.watching.tuning import Tuning
from vision.watching.visibility import change_at

_KEPT = 64
"""Thumbnails in which something moved: four seconds of movement."""
_OLDEST = 12.0
"""Seconds. A pig that lay unnoticed for longer is not worth counting any more."""
_MARGIN = (SIDE / LENGTH - 1) / 2
_QUIET, _SUDDEN = 0.5, 5
"""For so many seconds before a cut, every change is so many times smaller."""
_SURELY_HELD = 0.8
_UNCHANGED, _CUT = (
    Arrival(tuple(float(way is certain) for way in Way)) for certain in (Way.UNCHANGED, Way.CUT)
)


class Movement(NamedTuple):
    """One change of the picture."""

    before: Thumbnail
    after: Thumbnail
    mask: Pixels

    def size_round(self, box: Box, now: Thumbnail) -> int:
        """How many pixels changed, within a clip's reach of what is `now` in the box."""
        there = self.after.carry(box, now).scaled(self.after.scale)
        return int(np.count_nonzero(window(self.mask, there, _MARGIN)))


class Arrivals:
    def __init__(
        self, classifier: ArrivalClassifier, change: ChangeClassifier, tuning: Tuning
    ) -> None:
        self._classifier, self._change, self._tuning = classifier, change, tuning
        self.steps: deque[Movement] = deque(maxlen=_KEPT)
        self._judged: dict[int, tuple[bool, Arrival]] = {}
        """By track: whether it was at rest when it was judged, and the judgement."""

    def update(self, motion: Motion, tracks: Sequence[Track], since: float) -> dict[int, Arrival]:
        """By track. What happened before `since` has been dealt with, and is not looked at."""
        if motion.mask is not None:
            self.steps.append(Movement(motion.before, motion.now, motion.mask))
        since = max(since, motion.now.time - _OLDEST)
        self._judged = {track.id: self._judgement(track, motion, since) for track in tracks}
        return {number: arrival for number, (_, arrival) in self._judged.items()}

    def _judgement(self, track: Track, motion: Motion, since: float) -> tuple[bool, Arrival]:
        """A pig is judged when it is found, when it rests, and while a hand may mislead."""
        held = False
        if known := self._judged.get(track.id):
            was_resting, last = known
            held = last.way is Way.HELD
            new = motion.now.time - track.since < self._tuning.stillness
            doubted = held or (new and last.way is Way.UNCHANGED)
            due = track.resting != was_resting or (doubted and motion.is_near(track.box, 1))
            if not (due and track.in_view):
                return known
        clip = self.clip(motion.now, track.box, since)
        arrival = _UNCHANGED if clip is None else self._classifier.classify(clip)
        in_a_hand = arrival.chances[Way.HELD] > _SURELY_HELD
        if not in_a_hand and self._was_cut_to(track, motion, since):
            arrival = _CUT
        if arrival.way is Way.PLACED and track.resting and not held:
            arrival = arrival._replace(handled_for=self._handled_for(track, motion.now))
        return track.resting, _let_go(arrival) if held else arrival

    def _handled_for(self, track: Track, now: Thumbnail) -> float:
        """From when the place was last bare, with no hand beside it, until the pig lay there."""
        for step in reversed(self.steps):
            if (handled := track.since - step.after.time) > self._tuning.setting_down:
                break
            if change_at(self._change, now, track.box, step.before) == (Place.BARE, False):
                return handled
        return math.inf

    def _was_cut_to(self, track: Track, motion: Motion, since: float) -> bool:
        """A cut is one large change between quiet frames, which no hand is quick enough for.

        The network's clips are too coarse to tell a new pig from the one that lay in its place.
        """
        now, start = motion.now, max(since, track.since - max(_QUIET, 4 * motion.pace))
        steps = [step for step in self.steps if step.after.time > start]
        sizes = [step.size_round(track.box, now) for step in steps]
        if sum(_SUDDEN * size >= max(sizes) for size in sizes) != 1:
            return False
        before, after, _ = steps[int(np.argmax(sizes))]
        new, old = patch(now, track.box), patch(now, track.box, before)
        just_then = abs(after.time - track.since) < _QUIET / 2
        return just_then and correlation(new, old) < self._tuning.same_pig

    def clip(self, now: Thumbnail, box: Box, since: float) -> Pixels | None:
        """The place as it is, and as it was before each of its last changes. None without any."""
        views = [now.patch(box, SIDE, LENGTH)]
        for step in reversed(self.steps):
            if step.after.time <= since or len(views) == FRAMES:
                break
            if step.size_round(box, now) > 1:
                views.append(now.patch(box, SIDE, LENGTH, step.before))
        if len(views) == 1:
            return None
        return np.array([views[-1]] * (FRAMES - len(views)) + views[::-1])


def _let_go(arrival: Arrival) -> Arrival:
    """A pig that was held, and has not moved since, was placed."""
    chances = list(arrival.chances)
    chances[Way.PLACED] += chances[Way.UNCHANGED]
    chances[Way.UNCHANGED] = 0.0
    return arrival._replace(chances=tuple(chances))
