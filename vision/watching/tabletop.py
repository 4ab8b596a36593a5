"""One frame's pigs, sorted against what the state machine remembers."""

import math
from dataclasses import replace

from vision.networks.arrival import ThrowOdds, Way
from vision.networks.change import Place
from vision.watching.cycle import Absence, CountState, Finding, Found, Stage
from vision.watching.observation import Observation, Pigs
from vision.watching.tuning import Tuning

_SPARES, _KNOWN = 4, 64
"""How many are remembered. Tracks that are out of sight may come back, but not for ever."""
_FRAMES_OF_STILLNESS = 4
_FAINT = 0.6
"""Of a real pig's prominence."""


class Tabletop:
    """A working copy of the state, which lasts for one step."""

    def __init__(
        self, state: CountState, seen: Observation, odds: ThrowOdds, tuning: Tuning
    ) -> None:
        self.seen, self.odds, self.tuning, self.time = seen, odds, tuning, seen.time
        self.pair, self.absence, self.settled_at = state.pair, state.absence, state.settled_at
        self._spares, self._known = state.spares, state.known
        self._in_view = {pig.id: pig for pig in seen.pigs if pig.in_view}
        self.stillness = max(tuning.stillness, _FRAMES_OF_STILLNESS * seen.pace)
        self.findings: list[Finding] = []
        self._follow_absence()
        self._recognise()
        self._set_aside_strays()

    def state(self, stage: Stage) -> CountState:
        if self.seen.still_for and not (self.missing or self.seen.blind):
            self.pair = self.lying  # They are seen at their best.
        return CountState(
            stage, self.pair, self.absence, self._spares, self._known, self.settled_at
        )

    # The pair.

    @property
    def lying(self) -> Pigs:
        """Those of the pair that have not moved."""
        return tuple(self._in_view[pig.id] for pig in self.pair if pig.id in self._in_view)

    @property
    def missing(self) -> Pigs:
        return tuple(pig for pig in self.pair if pig.id not in self._in_view)

    @property
    def is_as_it_lay(self) -> bool:
        return bool(self.pair) and not self.missing

    @property
    def had_settled(self) -> bool:
        """Before it went missing. Otherwise it only paused, with the thrower's hand still about."""
        return self.absence.began - self.settled_at >= self.stillness

    @property
    def was_at_rest(self) -> bool:
        """Before it went missing. Pigs that are rocking may jerk, but were not cut away from."""
        moved = (pig.since for pig in self.pair if pig.since > self.settled_at >= 0)
        return self.absence.began - max(moved, default=self.settled_at) >= self.stillness

    @property
    def is_recent(self) -> bool:
        """Whether it has only just been thrown or set down."""
        return self.time - self.settled_at < self.tuning.wait_for_other

    def are_far(self, pigs: Pigs) -> bool:
        """Whether one of them is beyond a topple from every pig that is missing."""
        reach, missing = self.tuning.topple_reach, self.missing
        return any(
            all(pig.box.distance(old.box) > reach * old.box.side for old in missing) for pig in pigs
        )

    def was_taken(self, pigs: Pigs) -> bool:
        """Whether the pair must have been picked up, for these to lie here now."""
        absence = self.absence
        if not self.pair:
            return absence.gone
        return (absence.gone or self.are_far(pigs)) and (absence.hand or not absence.blind)

    # Fresh pigs.

    @property
    def fresh(self) -> Pigs:
        return tuple(pig for pig in self._in_view.values() if pig.id not in self._known)

    @property
    def loose(self) -> Pigs:
        return tuple(pig for pig in self.fresh if pig.in_area and pig.is_loose)

    @property
    def resting(self) -> Pigs:
        ending = self.seen.is_last
        return tuple(p for p in self.fresh if p.resting or (ending and p.since < self.time))

    @property
    def landed(self) -> Pigs:
        """The two likeliest to be a throw and any other loose ones, once no more are awaited."""
        free = [pig for pig in self.resting if pig.way is not Way.HELD or self.is_still]
        may_be_the_pair = self.missing and (self.absence.blind or not self.absence.gone)
        if not (self.is_overdue or may_be_the_pair):
            free = [pig for pig in free if pig.way is not Way.UNCHANGED]
        free.sort(key=lambda pig: (pig.way is not Way.THROWN, -self.odds.chance([pig.arrival])))
        rolling = any(pig.way is Way.THROWN and not pig.resting for pig in self.fresh)
        if len(free) < 2 or (rolling and not self.is_overdue):
            return ()
        # After a knock, the view must steady before the pigs can be compared with how they lay.
        if all(pig.is_sudden for pig in free[:2]) and not self.have_settled(tuple(free[:2])):
            return ()
        return (*free[:2], *(pig for pig in free[2:] if pig.is_loose))

    @property
    def is_still(self) -> bool:
        return self.seen.still_for >= self.stillness or self.seen.is_last

    @property
    def is_overdue(self) -> bool:
        """Whether the pigs that rest have waited long enough for any other."""
        since = min((p.since for p in self.resting if p.way is not Way.UNCHANGED), default=math.inf)
        # A hand that still moves may be hiding it.
        patience = self.tuning.wait_for_other * (1 if self.is_still else 2)
        return self.time - since > patience or (self.seen.is_last and math.isfinite(since))

    def is_edit(self, pigs: Pigs) -> bool:
        """Whether a file has cut to these pigs. A camera has no cuts."""
        away = max(pig.since for pig in pigs) - self.absence.began if self.pair else 0.0
        # In the same places on the same table, only a change at one stroke is not rocking.
        is_new_view = self.absence.blind or self.absence.gone or self.are_far(pigs)
        longest = self.tuning.wait_for_other if is_new_view else self.tuning.rest
        return self.seen.recorded and away < longest

    # Changes.

    def find(
        self,
        found: Found,
        reason: str,
        pigs: Pigs = (),
        doubts: tuple[str, ...] = (),
        chance: float | None = None,
    ) -> None:
        self.findings.append(Finding(found, reason, pigs, doubts, chance))

    def take_as_pair(self, pigs: Pigs) -> None:
        self._account_for(pigs)
        self.pair, self.absence = pigs[:2], Absence(self.time, self.time, gone=not pigs)

    def settle(self, pigs: Pigs) -> None:
        """What led up to this has been dealt with."""
        self.take_as_pair(pigs)
        self.settled_at = self.time

    def put_pair_aside(self) -> None:
        self._spares = (*self._spares, *self.pair)[-_SPARES:]
        self.take_as_pair(())
        self.absence = replace(self.absence, gone=not self.is_recent)

    def set_aside(self, pigs: Pigs, reason: str, found: Found = Found.SPARE) -> None:
        if pigs:
            self._account_for(pigs)
            self._spares = (*self._spares, *pigs)[-_SPARES:]
            self.find(found, reason, pigs)

    def set_aside_idle_pigs(self) -> None:
        """Those that were there all along, and one that no other has joined."""
        # A pig that lands in the hand's shadow may at first seem to have lain there all along.
        there = tuple(pig for pig in self.resting if pig.way is Way.UNCHANGED)
        if there and (self.seen.still_for or self.have_settled(there)):
            self.set_aside(there, "lying there already")
            in_view = tuple(pig for pig in self._in_view.values() if pig.id in self._known)
            if len(in_view) == 2 and not self.pair and (len(there) > 1 or self.settled_at < 0):
                self._spares = ()
                self.take_as_pair(in_view)
        elif len(self.resting) == 1 and self.is_overdue and self.resting[0].way is not Way.HELD:
            self.set_aside(self.resting, "one pig alone")

    def _follow_absence(self) -> None:
        seen, absence, missing = self.seen, self.absence, {pig.id for pig in self.missing}
        places = [(pig.place, pig.touched) for pig in seen.pigs if pig.id in missing]
        touched = [place for place, is_touched in places if is_touched]
        hand = absence.hand or bool(touched)
        rocking = (Place.STIRRED, False) in places
        about = self.lying or rocking or any(pig.way is not Way.HELD for pig in self.fresh)
        empty_for = 0.0 if about else self.time - absence.seen_at
        # A pig that rolls is found only now and then, so a busy picture is given longer.
        is_plain = hand or seen.still_for >= self.tuning.rest
        patience = self.stillness if is_plain else self.tuning.longest_flight
        self.absence = Absence(
            absence.began,
            self.time if about else absence.seen_at,
            vanished=absence.vanished or empty_for > self.stillness,
            gone=absence.gone or empty_for > patience,
            hand=hand,
            covered=absence.covered or Place.COVERED in touched,
            blind=absence.blind or seen.blind,
        )

    def _recognise(self) -> None:
        """Pigs that lie as they lay are the same pigs, unless they were seen to be thrown so."""
        again = {pig.was: pig for pig in self.resting if pig.was and pig.way is not Way.HELD}
        if not again:
            return
        absence, tuning = self.absence, self.tuning
        least = tuning.thrown if absence.blind else tuning.placed
        flew = any(pig.way is Way.THROWN for pig in self.fresh)
        chance = self.odds.chance([pig.arrival for pig in self.fresh])
        if absence.covered and absence.gone and flew and chance > least:
            return
        self._account_for(tuple(again.values()))
        self._spares = tuple(again.get(pig.id, pig) for pig in self._spares)
        if any(pig.id in again for pig in self.pair):
            self.pair = tuple(again.get(pig.id, pig) for pig in self.pair)
            self.find(Found.MOVED, "they lie as they lay", self.pair)

    def _set_aside_strays(self) -> None:
        """Pigs that cannot be of a throw: by their place, their time, or being only an image."""
        outside = (pig for pig in self.resting if not pig.in_area)
        strays = tuple(pig for pig in outside if not pig.in_pen or pig.way is Way.THROWN)
        self.set_aside(strays, "outside the area")
        thrown_at = min((pig.since for pig in self.loose), default=-math.inf)
        early = (pig for pig in self.resting if pig.since < thrown_at - self.tuning.longest_flight)
        self.set_aside(
            tuple(p for p in early if not p.is_loose), "lying there long before the throw"
        )
        come = [pig for pig in self.fresh if pig.way is not Way.UNCHANGED]
        prominences = sorted(pig.prominence for pig in (*come, *self.lying * self.is_recent))
        if len(prominences) > 2:
            faint = tuple(
                pig for pig in come if pig.resting and pig.prominence < _FAINT * prominences[-2]
            )
            self.set_aside(faint, "a screen or a reflection", Found.IMAGE)

    def have_settled(self, pigs: Pigs) -> bool:
        rested = self.time - max(pig.since for pig in pigs)
        return rested >= self.stillness or self.seen.is_last

    def _account_for(self, pigs: Pigs) -> None:
        visible = self._known & {pig.id for pig in self.seen.pigs}
        recent = sorted(self._known)[-_KNOWN:]
        self._known = frozenset([*recent, *visible, *(pig.id for pig in pigs)])
