"""The state machine that counts each throw once: ready, under way, on show, and ready again."""

from vision.cameras.frame import Frame
from vision.reading import Reading
from vision.watching.advice import Adviser
from vision.watching.describing import view_of
from vision.watching.events import (
    Amended,
    Began,
    Dropped,
    Event,
    Final,
    Penned,
    Phase,
    Shown,
    Trouble,
    Unread,
    View,
)
from vision.watching.eyes import Eyes, Reader
from vision.watching.herd import Spot
from vision.watching.hindsight import Arrival
from vision.watching.lookout import Lookout
from vision.watching.replay import Recorder
from vision.watching.rulings import (
    are_gone,
    cut_to_both,
    dissolved,
    free_pigs,
    in_the_pen,
    landed_pair,
    landing_doubts,
    not_pigs,
    only_shifted,
    trouble_with,
)
from vision.watching.settings import Settings
from vision.watching.tally import Tally
from vision.watching.throw import OnShow, UnderWay

# All in seconds of the source's clock.
_TICK = 0.062
_WARM_UP = 1.0
_GAP = 6.0
"""Without frames for this long, nothing is known about the table any more."""
_PATIENCE = 1.0
_WAIT_FOR_THE_OTHER = 2.0
_LONGEST_THROW = 8.0
_MAY_TOPPLE_FOR = 6.0
_TOPPLING = 0.4
"""Two pigs that only topple are found again sooner."""

_SURE = 0.9


class Watcher:
    """Give it frames in order, from one thread. It keeps no clock of its own.

    `view` may be read, and `settings` and `paused` set, from any thread.
    """

    def __init__(self, reader: Reader, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.paused = False
        self.view = View()
        self._eyes = Eyes(reader)
        self._adviser, self._recorder = Adviser(), Recorder()
        self._lookout: Lookout | None = None
        self._first_time: float | None = None
        self._skipped: Frame | None = None
        self._throw: UnderWay | OnShow | None = None
        self._pair: list[Spot] = []
        """The two pigs in play, where they last lay."""
        self._count = 0
        self._events: list[Event] = []

    def see(self, frame: Frame) -> list[Event]:
        """What this frame brought about."""
        settings, lookout = self.settings, self._lookout
        self._eyes.mirror = settings.mirror
        if self.paused:
            events = self.finish()
            self.view = View(Phase.PAUSED, size=frame.size, mirrored=self._eyes.mirrored)
            return events
        if lookout is None:
            self._start(frame, settings)
            return []
        step = frame.time - lookout.now.time
        if not 0 <= step < _GAP or (frame.size, settings.area) != self._layout:
            return self.finish() + self.see(frame)
        self._skipped = frame if step < _TICK else None
        if step >= _TICK:
            lookout.settings = settings
            self._tick(lookout, frame)
            self._describe(lookout)
        events, self._events = self._events, []
        return events

    def finish(self) -> list[Event]:
        """Close what is open. The next frame starts afresh, with its pigs as merely lying there."""
        if lookout := self._lookout:
            if self._skipped:
                lookout.glance(self._skipped)
            if not isinstance(self._throw, OnShow):
                lookout.look(content=False)
                self._weigh(lookout, last_chance=True)
            self._close(lookout)
        self._lookout = self._skipped = self._first_time = None
        self._recorder = Recorder()
        self.view = View(size=self.view.size, mirrored=self._eyes.mirrored)
        events, self._events = self._events, []
        return events

    def _start(self, frame: Frame, settings: Settings) -> None:
        if self._first_time is None:
            self._first_time = frame.time
        # A camera's first frames may be black, and pigs that come out of them were lying there.
        if 0 <= frame.time - self._first_time < _WARM_UP and frame.bgr[::16, ::16].max() < 30:
            return
        self._layout = frame.size, settings.area
        lookout = self._lookout = Lookout(self._eyes, frame, settings)
        self._pair = lookout.herd.lying if len(lookout.herd.lying) == 2 else []
        self._advise(lookout)
        self._describe(lookout)

    def _tick(self, lookout: Lookout, frame: Frame) -> None:
        lookout.glance(frame)
        if not lookout.now.idle:
            self._recorder.add(frame)
        throw = self._throw
        if isinstance(throw, OnShow):
            self._follow(lookout, throw)
        in_hand = self._throw is None and len(self._moved()) == len(self._pair)
        if in_hand and not any(s.arrival for s in lookout.herd.fresh) and lookout.sees_flight():
            self._begin(lookout).loose += 2
        content = len(self._pair) == 2 and not self._moved() and not lookout.herd.fresh
        being_read = isinstance(throw, UnderWay) and bool(throw.pair)
        slipped = being_read and any(s.likeness(lookout.now) < 0.9 for s in lookout.herd.fresh)
        if lookout.is_due(content=content) or slipped:
            lookout.look(content=content)
            self._advise(lookout)
            self._spot_loose_pigs(lookout)
        self._check_pen(lookout)
        self._weigh(lookout)

    @property
    def _under_way(self) -> UnderWay | None:
        return self._throw if isinstance(self._throw, UnderWay) else None

    def _moved(self) -> list[Spot]:
        return [spot for spot in self._pair if spot.hidden]

    # From pigs at rest to a throw.

    def _weigh(self, lookout: Lookout, last_chance: bool = False) -> None:
        """Decide what the pigs that are not accounted for amount to."""
        self._notice_cut(lookout)
        fresh, throw = lookout.herd.fresh, self._throw
        if only_shifted(lookout, self._moved(), untouched=isinstance(throw, OnShow)):
            self._shift(lookout, fresh)
            return
        if pair := landed_pair(lookout, self._under_way):
            self._read(lookout, pair, last_chance)
            return
        if isinstance(throw, UnderWay):
            throw.pair = []
        free = free_pigs(lookout)
        if free and not isinstance(self._throw, OnShow):
            self._begin(lookout)
        if isinstance(self._throw, UnderWay):
            self._wait(lookout, self._throw, fresh, free)
            return
        # One pig that a hand uncovered may yet be joined by the other, back from a bounce.
        patience = _WAIT_FOR_THE_OTHER if len(fresh) == 1 else _PATIENCE
        if all(spot.arrival and lookout.now.time - spot.since > patience for spot in fresh):
            others = any(spot.arrival not in (None, Arrival.STAYED) for spot in lookout.herd.lying)
            if len(fresh) == 1 and self._count and not others and lookout.lies_alone(fresh[0]):
                self._ask(lookout, Trouble.ONE_PIG, lookout.read(fresh))
            self._accept(lookout, fresh)

    def _notice_cut(self, lookout: Lookout) -> None:
        """After a cut to another throw, one pig may happen to look as the last one there did."""
        fresh, mates = lookout.herd.fresh, [spot for spot in self._pair if not spot.hidden]
        mates = mates or [s for s in lookout.herd.lying if lookout.now.time - s.since < _PATIENCE]
        if len(fresh) == len(mates) == 1 and cut_to_both(lookout, fresh[0], mates[0]):
            self._take_as_cut(fresh + mates)
            lookout.look(content=False)

    def _take_as_cut(self, pair: list[Spot]) -> None:
        for spot in pair:
            spot.arrival, spot.known = Arrival.CUT, False
        self._pair = []

    def _shift(self, lookout: Lookout, fresh: list[Spot]) -> None:
        """The pigs in play have toppled or been nudged. Only a topple leaves their throw open."""
        moved = self._moved()
        if fresh[0].arrival is Arrival.HANDLED or isinstance(self._throw, UnderWay):
            self._close(lookout)
        self._pair = [spot for spot in self._pair if spot not in moved] + fresh
        lookout.account_for(fresh)
        lookout.herd.forget(moved)

    def _spot_loose_pigs(self, lookout: Lookout) -> None:
        moving = [spot for spot in lookout.herd.fresh if spot.arrival is None]
        if isinstance(self._throw, OnShow) or (self._pair and len(self._moved()) == 1):
            return
        if self._under_way and self._under_way.recognised > 1:
            return
        if self._moved() and all(spot.is_swept for spot in self._moved()):
            return
        if loose := sum(lookout.hindsight.is_loose(spot.box) for spot in moving):
            throw = self._begin(lookout)
            throw.loose, throw.recognised = throw.loose + loose, throw.recognised + loose
            if loose > 1:  # Both are in the air, so where a hand was on them they lie no more.
                lookout.herd.forget([spot for spot in self._moved() if spot.touched])

    def _begin(self, lookout: Lookout) -> UnderWay:
        if not isinstance(self._throw, UnderWay):
            self._close(lookout)
            self._count += 1
            self._throw = UnderWay(self._count, lookout.now.time, lookout.now.time)
            self._events.append(Began(lookout.now.time, self._count))
        return self._throw

    def _read(self, lookout: Lookout, pair: list[Spot], last_chance: bool) -> None:
        throw, now = self._begin(lookout), lookout.now
        throw.active = now.time
        if set(pair) != set(throw.pair):
            throw.pair, throw.tally = pair, Tally(landing_doubts(pair))
        reading = lookout.read(throw.pair)
        if not (reading.is_throw or throw.tally.attempts):
            lookout.refit(pair)
        throw.tally.add(reading, lookout.boxes(throw.pair), lookout.rgb)
        # A sure reading is shown at once. More frames follow, and may amend it.
        sure = reading.confidence > _SURE and not reading.doubts
        if throw.tally.agrees(1 if last_chance or sure else 2):
            reading, mirrored = throw.tally.reading, self._eyes.mirrored
            lookout.herd.forget(self._moved())
            lookout.counted(throw.pair)
            self._pair = throw.pair
            self._throw = OnShow(
                throw.number, now.time, reading, lookout.rgb, mirrored, throw.tally, now
            )
            self._events.append(Shown(now.time, throw.number, reading, lookout.rgb, mirrored))
        elif throw.tally.is_spent:
            lookout.account_for(not_pigs(pair, reading) or pair)

    def _wait(self, lookout: Lookout, throw: UnderWay, fresh: list[Spot], free: list[Spot]) -> None:
        """A throw has begun, and there are not two pigs to read."""
        time = lookout.now.time
        new = (spot for spot in free if spot not in throw.landed)
        throw.landed.update([spot for spot in new if not lookout.hindsight.may_be_held(spot.box)])
        if self._pair and not self._moved() and not fresh:
            throw.discount()  # The same pigs are lying there still.
        if sum(spot.arrival is Arrival.HANDLED for spot in fresh) == 2:
            throw.discount()  # What moved was a hand with the pigs in it.
        landed = [spot for spot in fresh if spot.arrival] if throw.is_plain else []
        if landed or any(spot.arrival is not Arrival.HANDLED for spot in fresh):
            throw.active = time
        waited = min((time - spot.since for spot in landed), default=0.0)
        throw.alone_for = max(throw.alone_for, waited * bool(free))
        waited -= _PATIENCE * throw.heaped
        overdue = waited > 2 * _WAIT_FOR_THE_OTHER or (
            waited > _WAIT_FOR_THE_OTHER
            and all(spot.arrival and lookout.hindsight.is_quiet(spot.box.side) for spot in fresh)
        )
        idle = time - throw.active
        if not fresh and idle > _PATIENCE and not lookout.hindsight.is_quiet(lookout.pig_size):
            idle -= _WAIT_FOR_THE_OTHER  # The hand may be about to throw, which would settle it.
        if not (overdue or idle > _PATIENCE or time - throw.began > _LONGEST_THROW):
            return

        reading = lookout.read(free) if free else Reading(())
        if len(fresh) == len(free) == 1 and reading.is_throw and not throw.heaped:
            throw.heaped = True
            lookout.split(reading)
            return
        if len(free) > 2 and reading.is_throw:
            lookout.account_for(not_pigs(free, reading))
            if len(free_pigs(lookout)) == 2:
                return
        if trouble := trouble_with(throw, reading):
            self._ask(lookout, trouble, reading)
        self._close(lookout)
        if trouble or free or len(fresh) != 1:  # A lone pig may yet be joined by the other.
            self._accept(lookout, fresh)

    def _ask(self, lookout: Lookout, trouble: Trouble, reading: Reading) -> None:
        number, replay = self._begin(lookout).number, self._recorder.replay()
        self._events.append(Unread(lookout.now.time, number, trouble, reading, replay))
        self._throw, self._pair = None, []

    def _accept(self, lookout: Lookout, spots: list[Spot]) -> None:
        """These pigs are lying there, and were no throw."""
        lookout.account_for(spots)
        if len(spots) == 2:
            self._close(lookout)
            lookout.herd.forget(self._moved())
            self._pair = spots

    # From a throw on show to a final one.

    def _follow(self, lookout: Lookout, throw: OnShow) -> None:
        now, moved = lookout.now, self._moved()
        touched = any(spot.touched for spot in moved)
        if len(moved) < 2 or lookout.herd.fresh:
            throw.in_view = now.time
        gone = are_gone(lookout, moved) or now.time - throw.in_view > _TOPPLING
        if touched or gone or now.time - throw.time > _MAY_TOPPLE_FOR:
            self._close(lookout)
            return
        if moved:
            return
        if lookout.calm_for < 1 and throw.has_changed(self._pair, now):
            throw.tally, throw.tally_from = Tally(), now
        elif not (throw.tally.agrees(3) or throw.tally.is_spent):
            throw.tally.add(lookout.read(self._pair), lookout.boxes(self._pair), lookout.rgb)
            if not throw.tally.agrees(3):
                return
            if dissolved(lookout, throw, self._pair):
                throw.tally = Tally()
                self._close(lookout)
                self._take_as_cut(self._pair)
            else:
                self._revise(lookout, throw)

    def _revise(self, lookout: Lookout, throw: OnShow) -> None:
        if throw.revise():
            self._events.append(
                Amended(lookout.now.time, throw.number, throw.reading, throw.pixels, throw.mirrored)
            )

    def _close(self, lookout: Lookout) -> None:
        throw, self._throw = self._throw, None
        if isinstance(throw, UnderWay):
            self._events.append(Dropped(lookout.now.time, throw.number))
        elif isinstance(throw, OnShow):
            if throw.tally.agrees(2):
                self._revise(lookout, throw)
            self._events.append(
                Final(throw.time, throw.number, throw.reading, throw.pixels, throw.mirrored)
            )
            self._eyes.learn(throw.pixels, throw.reading)

    def _check_pen(self, lookout: Lookout) -> None:
        penned = in_the_pen(lookout)
        # The throwing hand may only have hidden them as they landed there.
        if penned and not landed_pair(lookout, self._under_way):
            for spot in penned:
                spot.arrival = Arrival.STAYED
            self._accept(lookout, penned)
            self._events.append(Penned(lookout.now.time))

    # What the players see.

    def _advise(self, lookout: Lookout) -> None:
        if lookout.herd.fresh:
            return
        pigs = [spot for spot in self._pair if not spot.hidden] or lookout.herd.lying
        frame, angle = lookout.frame, self._eyes.camera.angle
        self._adviser.consider(frame.time, frame.bgr, lookout.boxes(pigs), angle)

    def _describe(self, lookout: Lookout) -> None:
        mirrored, advice = self._eyes.mirrored, self._adviser.advice
        self.view = view_of(lookout, self._throw, self._pair, mirrored, advice)
