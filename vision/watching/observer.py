"""The stages that turn one unbroken run of frames into observations."""

import math
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product
from typing import Self

from vision.cameras.frame import Frame
from vision.common.bundled import bundled
from vision.networks.arrival import ARRIVAL, ArrivalClassifier, ThrowOdds
from vision.networks.change import CHANGE, ChangeClassifier
from vision.networks.manifest import Manifest
from vision.networks.session import Session
from vision.watching.advice import Advice
from vision.watching.arrivals import Arrivals
from vision.watching.direction import direction_of
from vision.watching.events import Direction
from vision.watching.likeness import Sight, likeness
from vision.watching.motion import Motion, MotionDetector
from vision.watching.observation import Observation, Pigs, TrackedPig
from vision.watching.search import FindsPigs, Search
from vision.watching.settings import Settings
from vision.watching.thumbnail import Thumbnail
from vision.watching.tracker import Track, Tracker
from vision.watching.tuning import Tuning

_SLOWEST_PACE = 0.125
"""Seconds between frames. With fewer, a throw may be over in two."""
_CATCHING_UP = 10.0
"""Seconds for which a computer is said to be falling behind, after it last dropped a frame."""


@dataclass(frozen=True)
class VideoNetworks:
    """They know nothing of poses, so the bundled ones serve beside every model."""

    change: ChangeClassifier
    arrival: ArrivalClassifier
    odds: ThrowOdds

    @classmethod
    def load(cls, manifest: Manifest | None = None) -> Self:
        """Raises ModelError."""
        manifest = manifest or Manifest.load(bundled("models"))
        change, arrival = (Session(manifest, name, threads=1) for name in (CHANGE, ARRIVAL))
        return cls(ChangeClassifier(change), ArrivalClassifier(arrival), ThrowOdds.load(manifest))


class Observer:
    def __init__(
        self, first: Frame, reader: FindsPigs, networks: VideoNetworks, tuning: Tuning
    ) -> None:
        self._tuning = tuning
        self._motion = MotionDetector(first)
        self._search = Search(reader, tuning)
        self._tracker = Tracker(networks.change, tuning)
        self._arrivals = Arrivals(networks.arrival, networks.change, tuning)
        self._tracks: tuple[Track, ...] = ()
        self._last = Observation(first.time)
        self._unseen = False
        self._resumed_at = self._late_at = -math.inf

    def observe(
        self, frame: Frame, settings: Settings, lain: Pigs, settled_at: float, *, is_last: bool
    ) -> Observation:
        """The pigs that have `lain` here are accounted for, as is all before `settled_at`."""
        resting = [track.box for track in self._tracks if track.resting and track.in_view]
        motion = self._motion.update(frame, resting)
        if frame.gap or (self._unseen and motion):
            self._resumed_at = frame.time
        if frame.late:
            self._late_at = frame.time
        self._unseen = motion is None
        if motion is None:  # All stays as it was last seen.
            return replace(self._last, searched=False, is_last=is_last, blind=True)

        boxes = self._search.update(motion, self._tracks, force=is_last)
        self._tracks, self._now = self._tracker.update(motion, boxes), motion.now
        arrivals = self._arrivals.update(motion, self._tracks, settled_at)
        known_again = self._known_again(lain, motion.now)
        area, pen = settings.area, settings.pen
        pigs = tuple(
            TrackedPig(
                **vars(track),
                arrival=arrivals[track.id],
                in_area=area is None or area.holds(track.box, frame.size),
                in_pen=pen is not None and pen.holds(track.box, frame.size),
                after_gap=0 <= track.since - self._resumed_at < 2 * self._tuning.rest,
                was=known_again.get(track.id),
            )
            for track in self._tracks
        )
        self._last = Observation(
            frame.time,
            pigs,
            motion.still_for,
            searched=boxes is not None,
            is_last=is_last,
            blind=frame.time == self._resumed_at or motion.is_everywhere,
            recorded=frame.recorded,
            pace=motion.pace,
            hindrances=self._hindrances(motion, settings),
        )
        return self._last

    def direction(self, pigs: Pigs) -> Direction | None:
        """Of pigs that have just landed."""
        return direction_of(pigs, self._arrivals.steps, self._now)

    def _known_again(self, lain: Pigs, now: Thumbnail) -> dict[int, int]:
        """For each pig that may be one of those, its old track. One alone proves nothing."""
        resting = (track for track in self._tracks if track.in_view and track.resting)
        in_view = {track.id: Sight(now, track.box) for track in resting}
        again: dict[int, int] = {}
        known = {pig.id for pig in lain}
        if in_view.keys() <= known or known <= in_view.keys():
            return again
        for olds, news in product(combinations(lain, 2), permutations(in_view, 2)):
            changed = {new: old.id for new, old in zip(news, olds, strict=True) if new != old.id}
            if (
                changed
                and known.isdisjoint(changed)
                and in_view.keys().isdisjoint(changed.values())
            ):
                sights = [in_view[new] for new in news]
                if likeness([old.sight for old in olds], sights) > self._tuning.same_pig:
                    again = changed | again
        return again

    def _hindrances(self, motion: Motion, settings: Settings) -> tuple[Advice, ...]:
        behind = motion.now.time - self._late_at < _CATCHING_UP
        found = {
            Advice.FALLING_BEHIND: behind,
            Advice.FEW_FRAMES: motion.pace > _SLOWEST_PACE and not behind,
            Advice.FLICKER: self._motion.flicker.is_seen,
            Advice.SCREEN: self._motion.screens.are_in(settings.area),
        }
        return tuple(advice for advice, applies in found.items() if applies)
