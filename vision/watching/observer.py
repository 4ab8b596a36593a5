"""The stages that turn one unbroken run of frames into observations."""

import math
from dataclasses import dataclass
from typing import Self

from vision.bundled import bundled
from vision.cameras.frame import Frame
from vision.networks.arrival import ARRIVAL, ArrivalClassifier
from vision.networks.change import CHANGE, ChangeClassifier
from vision.networks.manifest import Manifest
from vision.networks.session import Session
from vision.watching.arrivals import Arrivals
from vision.watching.direction import direction_of
from vision.watching.events import Direction
from vision.watching.motion import MotionDetector
from vision.watching.observation import Observation, TrackedPig
from vision.watching.search import FindsPigs, Search
from vision.watching.settings import Settings
from vision.watching.tracker import Track, Tracker
from vision.watching.tuning import Tuning


@dataclass(frozen=True)
class VideoNetworks:
    """They know nothing of poses, so the bundled ones serve beside every model."""

    change: ChangeClassifier
    arrival: ArrivalClassifier

    @classmethod
    def load(cls) -> Self:
        """Raises ModelError."""
        manifest = Manifest.load(bundled("models"))
        change, arrival = (Session(manifest, name, threads=1) for name in (CHANGE, ARRIVAL))
        return cls(ChangeClassifier(change), ArrivalClassifier(arrival))


class Observer:
    def __init__(
        self, first: Frame, reader: FindsPigs, networks: VideoNetworks, tuning: Tuning
    ) -> None:
        self._tuning = tuning
        self._motion = MotionDetector(first)
        self._search = Search(reader, tuning)
        self._tracker = Tracker(networks.change, tuning)
        self._arrivals = Arrivals(networks.arrival, tuning)
        self._tracks: tuple[Track, ...] = ()
        self._resumed_at = -math.inf

    def observe(
        self, frame: Frame, settings: Settings, settled_at: float, *, is_last: bool = False
    ) -> Observation:
        """Whatever happened before `settled_at` has been counted."""
        if frame.gap:
            self._resumed_at = frame.time
        resting = [track.box for track in self._tracks if track.resting and track.in_view]
        motion = self._motion.update(frame, resting)
        unmoved = [box for box in resting if not motion.is_near(box, 0)]
        boxes = self._search.update(motion, unmoved, force=is_last)
        self._tracks = self._tracker.update(motion, boxes)
        arrivals = self._arrivals.update(motion, self._tracks, settled_at)
        self._now = motion.now

        area, pen = settings.area, settings.pen
        pigs = tuple(
            TrackedPig(
                **vars(track),
                arrival=arrivals[track.id],
                in_area=area is None or area.holds(track.box, frame.size),
                in_pen=pen is not None and pen.holds(track.box, frame.size),
                after_gap=0 <= track.since - self._resumed_at < 2 * self._tuning.rest,
            )
            for track in self._tracks
        )
        return Observation(frame.time, pigs, motion.still_for, boxes is not None, is_last)

    def direction(self, pigs: tuple[TrackedPig, ...]) -> Direction | None:
        """Of pigs that have just landed."""
        return direction_of(pigs, self._arrivals.steps, self._now)
