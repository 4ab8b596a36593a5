"""How a pig came to be where it is, told by running the last few seconds backwards.

The newest glimpse serves as the background, so nothing has to be learnt beforehand, and the
finder need not have caught the pigs in flight.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vision.networks.sentry import Place, Sighting
from vision.reading import Box
from vision.watching.changes import Blobs, Change, grown
from vision.watching.cover import Cover
from vision.watching.edits import Edits
from vision.watching.flight import Likely
from vision.watching.glimpse import Glimpse
from vision.watching.hands import FOUR_PIGS, shows_hand, surrounds
from vision.watching.likeness import likeness, shift
from vision.watching.sighting import sight

_MOST_BLOBS = 6
_BRUSH = 0.41
"""Seconds. A hand that is over a place no longer than this cannot have set a pig down there."""
_FLIGHT = 1.0
"""Seconds for which a throwing hand may hide where the pigs land."""
_SHORTEST_SHOT = 0.3
"""Seconds. What seems a cut sooner after a throw is the pigs settling, or a trembling hand."""


class Arrival(Enum):
    STAYED = auto()
    """It was there all along, or was only hidden."""
    STIRRED = auto()
    """It rocked or toppled where it lay."""
    THROWN = auto()
    """It came with no hand on it."""
    HANDLED = auto()
    """A hand holds it, or left it there."""
    CUT = auto()
    """The video cut or faded to it."""


class _Trace(NamedTuple):
    arrival: Arrival
    before: int
    """The index of the last glimpse before the pig was there."""
    in_the_open: bool = False
    """Whether the ground that it lies on was there, bare and with no hand near, before it."""


class Hindsight:
    """`past` ends with the present. `table` is an earlier glimpse, with no hand in it if possible.

    What happened before `since` belonged to an earlier throw.
    """

    def __init__(self, past: Sequence[Glimpse], table: Glimpse, since: float) -> None:
        self._past, self._table, self._since = list(past), table, since
        self._now = self._past[-1]
        self._changes: dict[Glimpse, Change] = {}
        self._sighted: dict[Box, dict[Glimpse, Sighting]] = {}

    def arrival(self, box: Box, *, replaces_pig: bool) -> Arrival:
        """`replaces_pig` says that a pig lay at about this place not long ago."""
        arrival, index, in_the_open = self._trace(box)
        if arrival is Arrival.STAYED or self._past[index].time < self._since:
            return Arrival.STAYED
        if self._edits.went_blank(index):
            return Arrival.CUT
        if not in_the_open and self.is_held(box):
            # A palm that jerks is like a cut, but it was round the pig already.
            earlier = next(self._sightings(box, [self._past[max(0, index - 3)]]))
            cut = earlier.place is Place.COVERED and self._edits.is_cut(box, index)
            return Arrival.CUT if cut or self.is_new_scene else Arrival.HANDLED
        if self._past[index].time - self._since > _SHORTEST_SHOT and self._edits.is_cut(box, index):
            return Arrival.CUT
        if arrival is not Arrival.THROWN and self.is_new_scene:
            return Arrival.CUT
        if arrival is Arrival.HANDLED:
            return Arrival.THROWN if self._saw_flight(box, index) else arrival
        if arrival is Arrival.STIRRED and self._edits.jumped(index, self._since):
            return Arrival.CUT
        return arrival if replaces_pig else Arrival.THROWN

    def is_loose(self, box: Box) -> bool:
        """Whether a pig on the move has just come to this place by itself."""
        arrival, index, _ = self._trace(box, seconds=0.3)
        thrown = arrival is Arrival.THROWN
        return thrown and not self._edits.is_cut(box, index) and not self.is_held(box)

    def still_for(self, box: Box) -> float:
        """Seconds since the place last changed, counted up to a fifth."""
        patch, still = self._now.patch(box, margin=1), 0.0
        for then in reversed(self._past[:-1]):
            if still > 0.2 or likeness(patch, self._now.patch(box, then, margin=1)) < 0.88:
                break
            still = self._now.time - then.time
        return still

    def was_redrawn(self, box: Box, changed: Box) -> bool:
        """Whether a cut that `changed` one pig also changed the rest, where a topple would not."""
        return self._edits.redrew(box, changed, self._trace(changed).before)

    def faded_in(self, box: Box) -> bool:
        return self._edits.faded_in(box)

    def was_otherwise(self, box: Box) -> bool:
        """Whether this pig was not lying so a second ago."""
        return next(self._sightings(box, [self._ago(1)])).place is not Place.SAME

    def shows_same_table(self, seen: Glimpse, pig: float) -> bool:
        """Whether what was `seen` is still in view, but for pigs of this length or a hand."""
        if self._now.firm and self._now.stretch == seen.stretch:
            return True
        change, length = self._change(seen), pig * self._now.scale
        if Blobs.of(change.solid, round(length / 4)).hand_area(length, 5):
            return change.share < 0.6
        if np.abs(seen.towards(self._now)[:2, 2]).max() > 0.1 * max(change.mask.shape):
            return False  # The camera was lost while turning away.
        blank = self._now.pixels.std(axis=(0, 1)).max() < 4
        return bool(blank) or change.share * change.mask.size < FOUR_PIGS * length**2

    def is_held(self, box: Box) -> bool:
        """Whether the pig lies on something that is not the table."""
        return self._is_surrounded(box) and self.on_table(box).place is Place.COVERED

    def may_be_held(self, box: Box) -> bool:
        """Likewise, where a palm of the table's colour leaves it in doubt."""
        least = 0.2 if self._is_surrounded(box) else 0.8
        return not self.is_new_scene and bool(self.on_table(box).chances[Place.COVERED] > least)

    def on_table(self, box: Box) -> Sighting:
        """The pig's place, as it was when the table was last clear of hands."""
        return next(self._sightings(box, [self._table]))

    def moved_as_one(self, one: Box, other: Box) -> bool:
        """Whether two pigs have shifted together without turning, as no thrown pigs do."""
        edges = np.array([one, other]) * self._now.scale
        both, length = Box(*edges[:, :2].min(0), *edges[:, 2:].max(0)), one.side * self._now.scale
        return any(
            shift(self._now.pixels, self._change(then).theirs, both, length) > 0.15 * length
            for then in self._past[-2::-2]
            if then.time > self._since
        )

    def cover(self, pair: Sequence[Box], until: float) -> Cover:
        past = [then for then in self._past if until - then.time < 1.6]
        one, other = (self._sightings(box, past) for box in pair)
        return Cover.of([then.time for then in past], list(zip(one, other, strict=True)))

    def hand_lay_beyond(self, pair: Sequence[Box], time: float) -> bool:
        """Whether the hand and its arm were then further up the picture than the pigs."""
        then = min(self._past, key=lambda then: abs(then.time - time))
        rows = np.nonzero(self._change(then).solid)[0] / self._now.scale
        return bool(rows.size and rows.mean() < np.mean([box.centre[1] for box in pair]))

    def was_under_hand(self, box: Box) -> bool:
        """Whether one hid the place in the last second."""
        past = [then for then in self._past if self._now.time - then.time < 1]
        return any(s.is_handled and s.place is Place.COVERED for s in self._sightings(box, past))

    def is_touched(self, box: Box) -> bool:
        """Whether a hand is on the pig or right beside it."""
        return self.on_table(box).touched > 0.5

    def is_clear(self, pig: float) -> bool:
        """Whether no hand is in view, where pigs are this long."""
        return not shows_hand(self._change(self._table), pig * self._now.scale)

    def is_clearer(self, pig: float) -> bool:
        """Whether a hand that was in the picture of the table has gone, and no other come."""
        had_hand = shows_hand(Change(self._table, self._now), pig * self._now.scale)
        return had_hand and self.is_clear(pig)

    def is_quiet(self, pig: float) -> bool:
        """Whether nothing of a hand's size has just moved, where pigs are this long."""
        return not self._is_hand_sized(self._ago(0.5), pig)

    def is_as_before(self, pig: float) -> bool:
        """Whether not even a hand's shadow has come on to the table, or left it."""
        return not self._is_hand_sized(self._table, pig)

    def blobs_like(self, pig: Likely) -> list[Box]:
        """What has come on to the table and may be a pig, in pixels of the glimpse."""
        change = self._change(self._table)
        return [] if self.is_new_scene else pig.blobs(change, change.own, change.theirs)

    def loose_blobs(self, pig: Likely) -> list[Box]:
        """Those of them that are neither a fingertip nor the table's pattern out of line."""
        squares = {
            blob: grown(blob, max(0.0, pig.length / blob.side - 1) / 2).scaled(1 / self._now.scale)
            for blob in self.blobs_like(pig)[:_MOST_BLOBS]
        }
        return [
            blob
            for blob, box in squares.items()
            if self.on_table(box).place is not Place.SAME and not self.is_touched(box)
        ]

    def anything_like(self, pig: Likely, landed: float) -> list[Box]:
        """Likewise, but for a pig that must be there, since its fellow `landed` at this time."""
        if self.is_new_scene:
            return []
        before = [self._table, *(then for then in self._past if then.time < landed - _FLIGHT / 2)]
        return pig.faint_blobs(self._change(self._table), self._change(before[-1]))

    @cached_property
    def is_new_scene(self) -> bool:
        if all(then.firm for then in self._past):
            return False  # It is the same table, however much the view of it has changed.
        change = self._change(self._table)
        return change.share > 0.5 or float(np.ptp(change.gain)) > 0.35

    @property
    def _edits(self) -> Edits:
        """Not kept: a cycle would hold every glimpse's changes until the collector came round."""
        return Edits(self._past, self._change)

    def _ago(self, seconds: float) -> Glimpse:
        return next(then for then in self._past if self._now.time - then.time < seconds)

    def _change(self, then: Glimpse) -> Change:
        if then not in self._changes:
            self._changes[then] = Change(self._now, then)
        return self._changes[then]

    def _is_surrounded(self, box: Box) -> bool:
        return surrounds(self._change(self._table).mask, box.scaled(self._now.scale))

    def _is_hand_sized(self, then: Glimpse, pig: float) -> bool:
        return bool(Blobs.of(self._change(then).mask).hand_area(pig * self._now.scale, FOUR_PIGS))

    def _sightings(self, box: Box, glimpses: Sequence[Glimpse]) -> Iterator[Sighting]:
        """A few at a time, since the first often settle it."""
        known = self._sighted.setdefault(box, {})
        for start in range(0, len(glimpses), 8):
            some = glimpses[start : start + 8]
            if new := [then for then in some if then not in known]:
                known.update(zip(new, sight(self._now, box, new), strict=True))
            yield from (known[then] for then in some)

    def _trace(self, box: Box, seconds: float = 9) -> _Trace:
        """Go back until the place is bare."""
        past = [then for then in self._past[-2::-1] if self._now.time - then.time <= seconds]
        arrival, before, tumbled, released = Arrival.STAYED, 0, 0, 0.0
        for back, (then, there) in enumerate(zip(past, self._sightings(box, past), strict=True)):
            if there.place is Place.SAME:
                arrival = Arrival.STAYED
                continue
            if arrival is Arrival.STAYED:
                arrival, before, tumbled = Arrival.STIRRED, len(self._past) - 2 - back, 0
            if arrival is Arrival.HANDLED and released - then.time > _BRUSH:
                if there.place is Place.BARE:
                    break
            elif there.is_handled or there.place is Place.COVERED:
                if arrival is Arrival.STIRRED:
                    arrival, released = Arrival.HANDLED, then.time
            elif there.place is Place.BARE:
                return _Trace(Arrival.THROWN, before, in_the_open=arrival is Arrival.STIRRED)
            elif arrival is Arrival.STIRRED:
                tumbled += there.is_tumbling
        if arrival is Arrival.HANDLED and tumbled > 1:
            return _Trace(Arrival.THROWN, before)
        return _Trace(arrival, before)

    def _saw_flight(self, box: Box, index: int) -> bool:
        """Whether something like this pig moved about alone, shortly before it was uncovered."""
        pig = Likely.of(box, self._now)
        start = max(self._since, self._past[index].time - _FLIGHT)
        changes = [self._change(then) for then in self._past[: index + 1] if then.time > start]
        return pig.flights([pig.blobs(c, c.theirs, c.own) for c in changes]) >= 2
