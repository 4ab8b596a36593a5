"""Counts each throw in a video once. A frame passes through these stages, in this order:

1. `motion`: a thumbnail, where the camera points, and what has moved.
2. `search`: the detector, when the motion asks for it.
3. `tracker`: each pig's identity, time at rest and visibility.
4. `arrivals`: whether each pig was thrown, placed or there all along. `observer` runs these four.
5. `counting`: the state machine, which follows the pigs round the `cycle` of a throw.
6. `announcer`: has the pigs that landed read by `readout`, and shows, amends and closes the throw.
"""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from vision.cameras.frame import Frame
from vision.geometry import fit
from vision.geometry.fixed_camera import FixedCamera
from vision.networks.arrival import Way
from vision.reading import Pig, Reading
from vision.watching import trace
from vision.watching.advice import Advice, Adviser
from vision.watching.announcer import Announcer, Decision, Ruling
from vision.watching.counting import step
from vision.watching.cycle import CountState, Found
from vision.watching.events import (
    Amended,
    Began,
    Direction,
    Dropped,
    Event,
    Final,
    Penned,
    Phase,
    Shown,
    Uncounted,
    Unread,
    View,
)
from vision.watching.motion import BLACK
from vision.watching.observation import Observation, TrackedPig
from vision.watching.observer import Observer, VideoNetworks
from vision.watching.readout import Readout, ReadsPigs, ThrowReader
from vision.watching.recorder import ClipRecorder
from vision.watching.replay import ReplayBuffer
from vision.watching.search import FindsPigs
from vision.watching.settings import Mirror, Settings
from vision.watching.tuning import Tuning

_IMAGES, _IMAGES_WITHIN = 3, 60.0
"""So many faint pigs in so many seconds are no mistake, but a screen or a reflection."""
_LANDINGS = Found.LANDED, Found.LANDED_AGAIN
_WITH_A_READING: dict[Ruling, type[Shown | Amended | Final]] = {
    Ruling.SHOWN: Shown,
    Ruling.AMENDED: Amended,
    Ruling.FINAL: Final,
}
_log = logging.getLogger(__name__)


class FindsAndReadsPigs(FindsPigs, ReadsPigs, Protocol):
    """What the watcher needs of `vision.reader.PigReader`."""


class Watcher:
    """Give it frames in order, from one thread. It keeps no clock of its own.

    `view` may be read, and `settings` and `paused` set, from any thread. `trace`, if set, is
    called with each observation and each decision, and `recorder` keeps them with the video.
    Raises ModelError if the install is damaged.
    """

    def __init__(
        self,
        reader: FindsAndReadsPigs,
        settings: Settings | None = None,
        tuning: Tuning | None = None,
        networks: VideoNetworks | None = None,
    ) -> None:
        fit.prepare()
        self.settings = settings or Settings()
        self.paused = False
        self.view = View()
        self.trace: Callable[[trace.TraceLine], None] | None = None
        self.recorder: ClipRecorder | None = None
        self._reader, self._tuning = reader, tuning or Tuning()
        self._networks = networks or VideoNetworks.load()
        self._camera, self._adviser = FixedCamera(), Adviser()
        self._state, self._announcer = CountState(), Announcer(self._tuning)
        self._observer: Observer | None = None
        self._first_time: float | None = None
        self._direction: Direction | None = None
        self._mirrored = self._interrupted = False
        self._ticked: Frame

    def see(self, frame: Frame) -> list[Event]:
        """What this frame brought about."""
        if self.paused:
            events = self.finish()
            self.view = View(Phase.PAUSED, size=frame.size, mirrored=self.view.mirrored)
            return events
        if self._observer is None:
            return self._start(frame)
        waited = frame.time - self._ticked.time
        if waited < 0 or (frame.size, self.settings.area) != self._layout:
            return self.finish() + self.see(frame)
        if self._interrupted or waited > self._tuning.gap:
            frame, self._interrupted = frame.at(frame.time, gap=waited or self._tuning.gap), False
        self._newest = frame
        if waited < self._tuning.tick and not frame.gap:
            return []
        return self._tick(self._observer, frame)

    def interrupt(self) -> list[Event]:
        """Close what is open, but remember the pigs: if they lie otherwise afterwards, ask."""
        if self._observer is None or self._interrupted:
            return []
        self._interrupted = True
        return self._tick(self._observer, self._newest, is_last=True)

    def finish(self) -> list[Event]:
        """Close what is open. The next frame starts afresh, with its pigs as merely lying there."""
        events = self.interrupt()
        self._observer = self._first_time = None
        self._state = CountState()
        self.view = View(size=self.view.size, mirrored=self.view.mirrored)
        return events

    def _start(self, frame: Frame) -> list[Event]:
        if self._first_time is None:
            self._first_time = frame.time
        warming_up = 0 <= frame.time - self._first_time < self._tuning.warm_up
        if warming_up and frame.thumbnail((32, 32)).max() < BLACK:
            return []
        self._layout, self._interrupted = (frame.size, self.settings.area), False
        self._observer = Observer(frame, self._reader, self._networks, self._tuning)
        self._throw_reader = ThrowReader(self._reader, self._camera, self._tuning)
        self._replay = ReplayBuffer()
        self._images: deque[float] = deque(maxlen=_IMAGES)
        self._note(trace.of_start(frame.time, frame.size))
        return self._tick(self._observer, frame.at(frame.time))

    def _tick(self, observer: Observer, frame: Frame, *, is_last: bool = False) -> list[Event]:
        self._ticked = self._newest = frame
        settings, state = self.settings, self._state
        lain = (*state.pair, *state.spares)
        observation = observer.observe(frame, settings, lain, state.settled_at, is_last=is_last)
        if observation.time == frame.time:  # Otherwise it is too dark.
            self._throw_reader.add(frame)
        self._state, findings = step(state, observation, self._networks.odds, self._tuning)
        images = (pig for each in findings if each.found is Found.IMAGE for pig in each.pigs)
        self._images.extend(frame.time for pig in images if pig.is_loose)
        if (
            len(self._images) == self._images.maxlen
            and frame.time - self._images[0] < _IMAGES_WITHIN
        ):
            hindrances = dict.fromkeys((*observation.hindrances, Advice.SCREEN))
            observation = replace(observation, hindrances=tuple(hindrances))
        landed = (pig for each in findings if each.found in _LANDINGS for pig in each.pigs)
        if any(pig.way is Way.CUT for pig in landed):
            self._camera.reset()  # It may be another.
        read = partial(self._throw_reader.read, mirror=settings.mirror)
        decisions = self._announcer.update(frame.time, findings, observation, read)

        if not observation.still_for:
            self._replay.add(frame)
        if self.recorder:
            self.recorder.add(frame, observation.still_for)
        if decisions or observation.searched or not observation.still_for:
            self._note(trace.of_observation(observation))
        events = [self._event(decision, observer, frame.time) for decision in decisions]
        self._describe(frame, observation)
        return [event for event in events if event]

    def _event(self, decision: Decision, observer: Observer, now: float) -> Event | None:
        _log.info("%.2f s: %s: %s", now, decision.verdict, decision.reason)
        self._note(trace.of_decision(decision, now))
        time, number, readout = decision.time, decision.number, decision.readout
        if decision.verdict in (Ruling.SHOWN, Ruling.UNREAD, Ruling.UNCOUNTED):
            self._direction = observer.direction(decision.pigs)
        if decision.trouble:
            reading, replay = readout.reading if readout else Reading(()), self._replay.so_far()()
            return Unread(time, number, decision.trouble, reading, replay, self._direction)
        if readout and decision.verdict is Ruling.UNCOUNTED:
            return Uncounted(time, readout.reading, readout.pixels, self._direction)
        if readout and decision.verdict in _WITH_A_READING:
            reading, self._mirrored = readout.reading, readout.reading.mirrored
            if decision.verdict is Ruling.FINAL:
                self._camera.learn(reading)
            kind = _WITH_A_READING[decision.verdict]
            event = kind(time, number, reading, readout.pixels, self._direction)
            return (
                replace(event, replay=self._replay.so_far()) if isinstance(event, Shown) else event
            )
        plain: dict[Ruling, Event] = {
            Ruling.BEGAN: Began(time, number),
            Ruling.DROPPED: Dropped(time, number),
            Ruling.PENNED: Penned(time),
        }
        return plain.get(decision.verdict)

    def _note(self, line: trace.TraceLine) -> None:
        if self.trace:
            self.trace(line)
        if self.recorder:
            self.recorder.note(line)

    def _describe(self, frame: Frame, observation: Observation) -> None:
        """Renews what the players see."""
        throw, pair = self._announcer.throw, {pig.id for pig in self._state.pair}
        in_view = [pig for pig in observation.pigs if pig.in_view]
        fresh = [pig for pig in in_view if pig.id not in self._state.known]
        in_play = fresh + [pig for pig in in_view if pig.id in pair]
        if not fresh and (observation.still_for or observation.searched):
            boxes = [pig.box for pig in in_play or in_view]
            self._adviser.consider(frame, boxes, self._camera.angle)
        shown = throw.readout if throw and throw.shown_at is not None else None
        phase = Phase.SHOWN if shown else Phase.READY
        if throw and not shown:
            phase = Phase.SETTLING if any(pig.resting for pig in in_play) else Phase.MOVING
        mirror = self.settings.mirror
        self.view = View(
            phase,
            tuple(_as_read(pig, shown) for pig in in_play),
            tuple(pig.box for pig in in_view if pig not in in_play),
            frame.size,
            self._mirrored if mirror is Mirror.AUTO else mirror is Mirror.YES,
            (*observation.hindrances, *self._adviser.advice),
        )


def _as_read(pig: TrackedPig, shown: Readout | None) -> Pig:
    if shown is None:
        return Pig(None, 0.0, pig.box)
    read = min(shown.reading.pigs, key=lambda other: other.box.distance(pig.box))
    return Pig(read.pose, read.confidence, pig.box, read.chances)
