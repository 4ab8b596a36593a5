"""Stage 5: the state machine. `step` is a pure function from observations to decisions.

No throw -> `UnderWay` -> `OnShow` -> no throw. A pig is *fresh* until a decision accounts for it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from vision.networks.arrival import Way
from vision.networks.change import Place
from vision.reading import Reading
from vision.watching.events import Trouble
from vision.watching.observation import Observation, TrackedPig
from vision.watching.readout import Readout, result
from vision.watching.tuning import Tuning

MAY_BE_SET_DOWN = "the pigs may have been set down, not thrown"
UNSEEN = "the video was interrupted, so the throw itself was not seen"
ONE_MOVED = "only one pig was seen to move"
_ODDS_OF_ONE_PIG = -3.0, 6.0
"""Log odds. A hand often hides one pig of a throw, but a pig that is set down seldom flies."""
_EVEN_ODDS, _SLOPE = -1.85, 3.0
"""Set by eye on hand films and the demo. Summed log odds are too low if a hand hid the throw."""
_LOOSE = 0.7
"""The chance at which one pig alone is taken to have come with no hand on it."""
_HELD = 4.0
"""How much more a chance of being held speaks against a throw than one of being placed."""

Pigs = tuple[TrackedPig, ...]
Read = Callable[[Pigs], Readout]


class Ruling(StrEnum):
    """Each but the last is the event of its name."""

    BEGAN = "began"
    DROPPED = "dropped"
    SHOWN = "shown"
    AMENDED = "amended"
    FINAL = "final"
    UNREAD = "unread"
    PENNED = "penned"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Decision:
    verdict: Ruling
    reason: str
    time: float
    number: int
    """Of the throw."""
    pigs: Pigs = ()
    readout: Readout | None = None
    trouble: Trouble | None = None


@dataclass(frozen=True)
class UnderWay:
    last_seen: float
    """When a fresh pig was last in view."""
    trouble: Trouble | None = None
    """What to tell the players, if the pigs vanish now."""
    taken: bool = False
    """Whether a hand has taken a pig that had landed, so that no other is worth waiting for."""
    doubtful: tuple[Pigs, Readout] | None = None
    """A throw that waits to be read from more frames."""


@dataclass(frozen=True)
class OnShow:
    time: float
    readout: Readout
    doubts: tuple[str, ...]
    """About the throw itself, whatever the picture shows."""
    last_seen: float


@dataclass(frozen=True)
class CountState:
    throw: UnderWay | OnShow | None = None
    number: int = 0
    pair: Pigs = ()
    """The pigs in play, as last seen."""
    known: frozenset[int] = frozenset()
    """Tracks that are accounted for."""
    settled_at: float = -math.inf
    """When the pigs in play were last counted or set down."""


def step(
    state: CountState, observation: Observation, read: Read, tuning: Tuning
) -> tuple[CountState, list[Decision]]:
    """The next state, and what was decided. `read` reads resting pigs."""
    turn = _Step(state, observation, read, tuning)
    for rule in (turn.follow_the_pair, turn.set_aside, turn.begin, turn.land, turn.wait, turn.end):
        rule()
    return turn.state, turn.decisions


def chance_thrown(pigs: Sequence[TrackedPig]) -> float:
    """That these pigs were thrown and not set down. An edit that shows new pigs is a throw."""
    odds = 0.0
    for pig in pigs:
        thrown, placed, held, unchanged, cut = pig.arrival.chances
        own = math.log((thrown + cut + 1e-4) / (placed + _HELD * held + unchanged + 1e-4))
        odds += min(max(own, _ODDS_OF_ONE_PIG[0]), _ODDS_OF_ONE_PIG[1])
    return 1 / (1 + math.exp(_SLOPE * (_EVEN_ODDS - odds)))


class _Step:
    """The rules, in the order in which `step` applies them to its own copy of the state."""

    def __init__(self, state: CountState, seen: Observation, read: Read, tuning: Tuning) -> None:
        self._seen, self._read, self._tuning, self._time = seen, read, tuning, seen.time
        self._still = seen.still_for >= tuning.stillness or seen.is_last
        self.decisions: list[Decision] = []
        tracks = {pig.id: pig for pig in seen.pigs}
        self._in_view = {pig.id for pig in seen.pigs if pig.in_view}
        self.state = replace(state, pair=tuple(tracks.get(pig.id, pig) for pig in state.pair))

    def follow_the_pair(self) -> None:
        """A throw on show is amended if a pig topples, and is final once a hand moves one."""
        missing = tuple(pig for pig in self.state.pair if pig.id not in self._in_view)
        touched = any(pig.touched for pig in missing)
        if missing and not touched and self._have_toppled(missing, self._resting):
            self._take_as_pair((*self._lying, *self._resting))
            missing = ()
        throw = self.state.throw
        if not isinstance(throw, OnShow):
            return
        if touched:
            self._close("a hand is on the pigs")
        elif self._time - throw.time > self._tuning.topple_time:
            self._close("the pigs have lain long enough")
        elif not missing:
            self._revise(replace(throw, last_seen=self._time))
        elif self._lying or self._fresh:
            self._set(throw=replace(throw, last_seen=self._time))
        elif self._time - throw.last_seen > self._tuning.stillness:
            self._close("the pigs are gone")

    def set_aside(self) -> None:
        """Pigs that were there all along, or that are thrown outside the area, are no throw."""
        outside = (pig for pig in self._resting if not pig.in_area)
        if strays := tuple(pig for pig in outside if not pig.in_pen or pig.way is Way.THROWN):
            self._ignore(strays, "outside the area")
        if isinstance(self.state.throw, UnderWay):
            return  # One may yet turn out to be the other pig of the throw.
        lying = tuple(pig for pig in self._resting if pig.way is Way.UNCHANGED)
        newest = max((pig.since for pig in lying), default=-math.inf)
        if lying and (self._seen.still_for or self._time - newest >= self._tuning.in_shadow):
            self._ignore(lying, "lying there already")
            known = tuple(p for p in self._seen.pigs if p.in_view and p.id in self.state.known)
            only_spares = len(lying) < 2 and math.isfinite(self.state.settled_at)
            if len(known) == 2 and self.state.throw is None and not only_spares:
                self._set(pair=known)

    def begin(self) -> None:
        """A throw begins with a pig that came by itself, unless its fellow has not moved."""
        loose = tuple(pig for pig in self._fresh if pig.in_area and _came_by_itself(pig))
        throw = self.state.throw
        if throw is None and len(loose) > bool(self._lying):
            long_ago = self._time - self._tuning.wait_for_other
            if spares := tuple(p for p in self._resting if p.since < long_ago and p not in loose):
                self._ignore(spares, "lying there long before the throw")
            throw = self._begin(loose)
        if not isinstance(throw, UnderWay):
            return
        gone = (
            p for p in self._seen.pigs if p.place is Place.BARE and p.id not in self.state.known
        )
        if any(pig.resting and pig.touched and _came_by_itself(pig) for pig in gone):
            self._set(throw=(throw := replace(throw, taken=True)))
        if not self._fresh:
            return
        rests = [self._time - pig.since for pig in loose if pig.resting]
        trouble = throw.trouble
        if len(self._fresh) == 1 and max(rests, default=0) > self._tuning.stillness:
            trouble = Trouble.ONE_PIG
        elif rests or len(loose) > 1:
            trouble = Trouble.SNATCHED
        self._set(throw=replace(throw, last_seen=self._time, trouble=trouble))

    def land(self) -> None:
        """Two fresh pigs at rest were thrown or set down."""
        free = (pig for pig in self._resting if pig.way is not Way.HELD or self._still)
        landed = sorted(
            (pig for pig in free if pig.way is not Way.UNCHANGED or self._is_overdue),
            key=lambda pig: -chance_thrown([pig]),
        )
        rolling = any(pig.way is Way.THROWN and not pig.resting for pig in self._fresh)
        if len(landed) < 2 or (rolling and not self._is_overdue):
            return
        pair = tuple(landed[:2])
        chance = chance_thrown(pair)
        penned = all(pig.in_pen for pig in pair) and chance < 0.5
        unseen = any(pig.after_gap for pig in pair)
        if penned or (chance <= self._tuning.placed and not unseen):
            self._set_down(pair, penned, chance)
        elif not all(pig.in_area for pig in pair):
            self._ignore(tuple(pig for pig in pair if not pig.in_area), "outside the area")
        else:
            others = (pig for pig in landed[2:] if _came_by_itself(pig))
            self._score((*pair, *others))

    def wait(self) -> None:
        """What is left is one pig, or none. In the end it is asked about, or let be."""
        throw, lone = self.state.throw, self._resting[:1] if len(self._resting) == 1 else ()
        doubtful = throw.doubtful if isinstance(throw, UnderWay) else None
        if doubtful and any(pig.id not in self._in_view and pig.touched for pig in doubtful[0]):
            self._show(*doubtful)
            self._close("a hand is on the pigs")
        elif lone and isinstance(throw, UnderWay) and self._still and lone[0].way is not Way.HELD:
            readout = self._read(lone)
            if readout.reading.is_throw:  # It hides the other.
                self._show(lone, readout)
            elif self._is_overdue and readout.reading.pigs and throw.trouble:
                self._ask(Trouble.ONE_PIG, lone, readout)
            elif self._is_overdue:
                self._ignore(lone, "no thrown pig")
                self._close("no pig landed")
        elif lone and self._lying and self._is_overdue:
            self._rejoin(lone[0])
        elif lone and self._time - lone[0].since > self._tuning.longest_wait:
            if isinstance(throw, UnderWay) and throw.trouble:
                self._ask(Trouble.ONE_PIG, lone, self._read(lone))
            elif lone[0].way is not Way.HELD:
                self._ignore(lone, "one pig alone")
        elif isinstance(throw, UnderWay):
            patience = self._tuning.stillness if throw.taken else self._tuning.wait_for_other
            if self._time - throw.last_seen <= patience:
                return
            if throw.trouble:
                self._ask(throw.trouble, (), None)
            else:
                self._close("no pigs landed")

    def end(self) -> None:
        throw = self.state.throw
        if self._seen.is_last:
            if isinstance(throw, UnderWay) and throw.doubtful:
                self._show(*throw.doubtful)
            elif isinstance(throw, UnderWay) and throw.trouble:
                self._ask(throw.trouble, self._resting, None)
            self._close("the video has ended")

    # What the rules ask.

    @property
    def _fresh(self) -> Pigs:
        return tuple(p for p in self._seen.pigs if p.in_view and p.id not in self.state.known)

    @property
    def _resting(self) -> Pigs:
        """Of the fresh pigs."""
        ending = self._seen.is_last
        return tuple(p for p in self._fresh if p.resting or (ending and p.since < self._time))

    @property
    def _lying(self) -> Pigs:
        """The pigs in play that have not moved."""
        return tuple(pig for pig in self.state.pair if pig.id in self._in_view)

    @property
    def _is_overdue(self) -> bool:
        """Whether the pigs that have landed have waited long enough for any other."""
        since = min(
            (p.since for p in self._resting if p.way is not Way.UNCHANGED), default=math.inf
        )
        patience = self._tuning.wait_for_other if self._still else self._tuning.longest_wait
        return self._time - since > patience

    def _have_toppled(self, missing: Pigs, fresh: Pigs) -> bool:
        """Whether the fresh pigs are the missing ones. Both may be, but only during their throw."""
        if len(missing) != len(fresh):
            return False
        edited = all(pig.way is Way.CUT for pig in fresh)
        if not self._lying and (edited or not isinstance(self.state.throw, OnShow)):
            return False
        reach = self._tuning.topple_reach
        return all(
            any(pig.box.distance(old.box) < reach * old.box.side for old in missing)
            for pig in fresh
        )

    # What the rules do.

    def _score(self, pigs: Pigs) -> None:
        throw, readout = self._begin(pigs), self._read(pigs)
        reading, final = readout.reading, readout.complete or self._seen.is_last
        if reading.is_throw and (final or not reading.doubts):
            self._show(pigs, readout)
        elif reading.is_throw:
            self._set(throw=replace(throw, doubtful=(pigs, readout)))
        elif final and len(reading.pigs) > 2:
            self._ask(Trouble.CROWDED, pigs, readout)
        elif final:
            real = _nearest(pigs, reading)
            self._ignore(tuple(pig for pig in pigs if pig not in real), "no pig, on a closer look")

    def _show(self, pigs: Pigs, readout: Readout) -> None:
        self._begin(pigs)
        chance, doubts = chance_thrown(pigs), []
        if any(pig.after_gap for pig in pigs):
            doubts.append(UNSEEN)
        elif any(pig.id in self.state.known and pig.way is Way.THROWN for pig in pigs):
            doubts.append(ONE_MOVED)
        elif chance < self._tuning.thrown:
            doubts.append(MAY_BE_SET_DOWN)
        throw = OnShow(self._time, _with(readout, doubts), tuple(doubts), self._time)
        self._account_for(pigs)
        pair = _nearest(pigs, readout.reading) if len(pigs) > 2 else pigs
        self._set(throw=throw, pair=pair, settled_at=self._time)
        self._decide(Ruling.SHOWN, f"thrown, with a chance of {chance:.2f}", pair, throw.readout)

    def _revise(self, throw: OnShow) -> None:
        readout = _with(self._read(self.state.pair), throw.doubts)
        old, new = throw.readout.reading, readout.reading
        differs = (result(new), bool(new.doubts)) != (result(old), bool(old.doubts))
        if new.is_throw and differs and (readout.complete or not new.doubts):
            throw = replace(throw, readout=readout)
            self._decide(Ruling.AMENDED, "it reads differently", self.state.pair, readout)
        self._set(throw=throw)

    def _set_down(self, pair: Pigs, penned: bool, chance: float) -> None:
        reason = f"set down: thrown with a chance of only {chance:.2f}"
        self._close(reason)
        self._take_as_pair(pair)
        self._set(settled_at=self._time)
        self._decide(Ruling.PENNED if penned else Ruling.IGNORED, reason, pair)

    def _rejoin(self, pig: TrackedPig) -> None:
        """One pig has moved, and the other has not."""
        pigs = (*self._lying, pig)
        if len(pigs) == 2 and _came_by_itself(pig):  # The other may have landed just as it lay.
            self._score((replace(pigs[0], arrival=pig.arrival), pig))
        elif len(pigs) == 2 and all(p.in_pen for p in pigs):
            self._set_down(pigs, True, chance_thrown([pig]))
        else:
            if len(pigs) == 2:
                self._close("only one pig has moved")
            self._ignore((pig,), "the other pig has not moved")
            self._set(pair=pigs[:2])

    def _ask(self, trouble: Trouble, pigs: Pigs, readout: Readout | None) -> None:
        self._account_for(pigs)
        self._set(throw=None, pair=(), settled_at=self._time)
        self._decide(Ruling.UNREAD, trouble.message, pigs, readout, trouble)

    def _begin(self, pigs: Pigs) -> UnderWay:
        if isinstance(self.state.throw, UnderWay):
            return self.state.throw
        self._close("another throw has begun")
        throw = UnderWay(self._time)
        self._set(throw=throw, number=self.state.number + 1)
        self._decide(Ruling.BEGAN, "a pig came with no hand on it", pigs)
        return throw

    def _close(self, reason: str) -> None:
        throw, number = self.state.throw, self.state.number
        if isinstance(throw, UnderWay):
            self._decide(Ruling.DROPPED, reason)
        elif isinstance(throw, OnShow):
            final = Decision(Ruling.FINAL, reason, throw.time, number, readout=throw.readout)
            self.decisions.append(final)
        self._set(throw=None)

    def _take_as_pair(self, pigs: Pigs) -> None:
        self._account_for(pigs)
        self._set(pair=pigs)

    def _ignore(self, pigs: Pigs, reason: str) -> None:
        self._account_for(pigs)
        self._decide(Ruling.IGNORED, reason, pigs)

    def _account_for(self, pigs: Pigs) -> None:
        # Tracks that are out of sight may come back, but not for ever.
        recent = sorted(self.state.known)[-64:]
        visible = self.state.known & {pig.id for pig in self._seen.pigs}
        self._set(known=frozenset([*recent, *visible, *(pig.id for pig in pigs)]))

    def _decide(
        self,
        verdict: Ruling,
        reason: str,
        pigs: Pigs = (),
        readout: Readout | None = None,
        trouble: Trouble | None = None,
    ) -> None:
        number = self.state.number
        self.decisions.append(Decision(verdict, reason, self._time, number, pigs, readout, trouble))

    def _set(self, **changes: object) -> None:
        self.state = replace(self.state, **changes)  # type: ignore[arg-type]


def _came_by_itself(pig: TrackedPig) -> bool:
    return pig.arrival.chances[Way.THROWN] + pig.arrival.chances[Way.CUT] > _LOOSE


def _nearest(pigs: Pigs, reading: Reading) -> Pigs:
    """The tracks of the pigs that were read."""
    return tuple(min(pigs, key=lambda pig: pig.box.distance(read.box)) for read in reading.pigs)


def _with(readout: Readout, doubts: Sequence[str]) -> Readout:
    reading = readout.reading
    return replace(readout, reading=replace(reading, doubts=(*reading.doubts, *doubts)))
