"""How a pig came to be where it is, told by running the last few seconds backwards.

The newest glimpse serves as the background, so nothing has to be learnt beforehand, and the
finder need not have caught the pigs in flight.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

import numpy as np

from vision.arrays import Pixels
from vision.reading import Box
from vision.watching.changes import Blobs, Change, grown, window
from vision.watching.cover import Cover
from vision.watching.flight import Likely
from vision.watching.glimpse import Glimpse
from vision.watching.hands import FOUR_PIGS, grain_shows, hands, surrounds, was_touched
from vision.watching.likeness import ALIKE, likeness, presence, shift, surround

_BARE = 0.4
_TUMBLED = 0.65
"""A pig that is this unlike its resting self, with no hand on it, was not simply set down."""
_BRUSH = 0.41
"""Seconds. A hand that is over a place no longer than this cannot have set a pig down there."""
_FLIGHT = 1.0
"""Seconds for which a throwing hand may hide where the pigs land."""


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


class Hindsight:
    """`past` ends with the present. `table` is an earlier glimpse, with no hand in it if possible.

    What happened before `since` belonged to an earlier throw.
    """

    def __init__(self, past: Sequence[Glimpse], table: Glimpse, since: float) -> None:
        self._past, self._table, self._since = list(past), table, since
        self._now = self._past[-1]
        self._changes: dict[Glimpse, Change] = {}

    def arrival(self, box: Box, *, replaces_pig: bool) -> Arrival:
        """`replaces_pig` says that a pig lay at about this place not long ago."""
        arrival, index = self._trace(box, replaces_pig)
        if arrival is Arrival.STAYED or self._past[index].time < self._since:
            return Arrival.STAYED
        if self.is_held(box):
            # A palm that jerks is like a cut, but it was round the pig already.
            around = grown(box, 0.7).scaled(self._now.scale)
            whole = window(self._change(self._past[index]).mask, around).mean() > 0.8 * 255
            cut = self.is_new_scene or (whole and self._is_cut(box, index))
            return Arrival.CUT if cut else Arrival.HANDLED
        if self._is_cut(box, index):
            return Arrival.CUT
        if arrival is Arrival.HANDLED:
            if self.is_new_scene or self._went_black(index):
                return Arrival.CUT
            return Arrival.THROWN if self._saw_flight(box, index) else arrival
        return arrival if replaces_pig else Arrival.THROWN

    def is_loose(self, box: Box) -> bool:
        """Whether a pig on the move has just come to this place by itself."""
        arrival, index = self._trace(box, replaces_pig=True, seconds=0.3)
        return arrival is Arrival.THROWN and not self._is_cut(box, index) and not self.is_held(box)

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
        if not self._is_cut(changed, self._trace(changed, replaces_pig=True)[1]):
            return False
        earlier = next(then for then in self._past if self._now.time - then.time < 0.8)
        patch = self._now.patch(box)
        across, within = (
            1 - likeness(patch, self._now.patch(box, then)) for then in (earlier, self._past[-2])
        )
        mask = self._change(earlier).mask
        near = window(mask, grown(changed, 0.8).scaled(self._now.scale))
        elsewhere = np.count_nonzero(mask) - np.count_nonzero(near)
        jumps = [b.carry(box, a).distance(box) for a, b in pairwise(self._past[-12:])]
        jumped = max(jumps) > max(0.1 * box.side, 0.7 * sum(jumps))
        return bool(jumped or across > 0.03 + 4 * within or elsewhere > 0.04 * mask.size)

    def is_bare(self, box: Box, seen: Glimpse) -> bool:
        """Whether plain table shows where a pig was `seen`."""
        here = self._now.carry(box, seen)
        x, y = here.scaled(self._now.scale).centre
        if not (0 < x < self._now.pixels.shape[1] and 0 < y < self._now.pixels.shape[0]):
            return False
        pig, there = seen.patch(box), seen.patch(box, self._now)
        if abs(presence(pig, there)) > _BARE:
            return False
        gain = self._change(seen).gain
        glaring = surround(there).min() > 252 > surround(pig).max() + 20
        if np.abs(gain).max() > 0.9 or np.ptp(gain) > 0.3 or glaring:
            return False  # The lens is covered, or the light is too poor to tell.
        lit = (surround(there) + 10) / np.exp(gain) - 10
        # The pig may last have been seen in the shadow of the hand that took it.
        usual = surround(self._now.patch(here, self._table))
        if np.abs(lit - surround(pig)).max() > 25 and np.abs(surround(there) - usual).max() > 12:
            return False
        covered = surrounds(self._change(seen).mask, here.scaled(self._now.scale))
        return not ((covered and self.may_be_held(here)) or self.touched_since(here, seen))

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
        """Whether the pig is surrounded by something that is not the table."""
        small = box.scaled(self._now.scale)
        return surrounds(self._hands(small.side), small)

    def may_be_held(self, box: Box) -> bool:
        """Whether it lies on a palm or in a shadow, where colour cannot tell which."""
        small, change = box.scaled(self._now.scale), self._change(self._table)
        covered = not self.is_new_scene and surrounds(change.mask, small)
        return covered and not grain_shows(change, small)

    def moved_as_one(self, one: Box, other: Box) -> bool:
        """Whether two pigs have shifted together without turning, as no thrown pigs do."""
        edges = np.array([one, other]) * self._now.scale
        both, length = Box(*edges[:, :2].min(0), *edges[:, 2:].max(0)), one.side * self._now.scale
        return any(
            shift(self._now.pixels, self._change(then).theirs, both, length) > 0.15 * length
            for then in self._past[-2::-2]
            if then.time > self._since
        )

    def cover(self, pair: Sequence[Box]) -> Cover:
        ages = ((self._now.time - then.time, then) for then in self._past)
        past = [(age, self._change(then)) for age, then in ages if age < 1.6]
        small = [box.scaled(self._now.scale) for box in pair]
        return Cover.of(small, past, self._change(self._table))

    def is_touched(self, box: Box) -> bool:
        """Whether a hand is on the pig or right beside it."""
        small = box.scaled(self._now.scale)
        return bool(window(self._hands(small.side), grown(small, 0.2)).any())

    def is_clear(self, pig: float) -> bool:
        """Whether no hand is in view, where pigs are this long."""
        return not self._hands(pig * self._now.scale).any()

    def is_quiet(self, pig: float) -> bool:
        """Whether nothing of a hand's size has just moved, where pigs are this long."""
        earlier = next(then for then in self._past if self._now.time - then.time < 0.5)
        return not self._is_hand_sized(earlier, pig)

    def is_as_before(self, pig: float) -> bool:
        """Whether not even a hand's shadow has come on to the table, or left it."""
        return not self._is_hand_sized(self._table, pig)

    def blobs_like(self, pig: Likely) -> list[Box]:
        """What has come on to the table and may be a pig, in pixels of the glimpse."""
        change = self._change(self._table)
        return [] if self.is_new_scene else pig.blobs(change, change.own, change.theirs)

    def anything_like(self, pig: Likely) -> list[Box]:
        """Likewise, but for a pig that must be there: at the edge, or of the table's colour."""
        return [] if self.is_new_scene else pig.faint_blobs(self._change(self._table))

    def touched_since(self, box: Box, earlier: Glimpse) -> bool:
        """Whether a hand has come to the box."""
        small = box.scaled(self._now.scale)
        return Blobs.of(self._change(earlier).solid, round(small.side / 4)).hand_on(small)

    @cached_property
    def is_new_scene(self) -> bool:
        if all(then.firm for then in self._past):
            return False  # It is the same table, however much the view of it has changed.
        change = self._change(self._table)
        return change.share > 0.5 or float(np.ptp(change.gain)) > 0.35

    def _change(self, then: Glimpse) -> Change:
        if then not in self._changes:
            self._changes[then] = Change(self._now, then)
        return self._changes[then]

    def _is_hand_sized(self, then: Glimpse, pig: float) -> bool:
        return bool(Blobs.of(self._change(then).mask).hand_area(pig * self._now.scale, FOUR_PIGS))

    def _trace(self, box: Box, replaces_pig: bool, seconds: float = 9) -> tuple[Arrival, int]:
        """Go back until the place is bare. Also gives the last glimpse before the pig was there."""
        patch, table = self._now.patch(box), self._now.patch(box, self._table)
        small = box.scaled(self._now.scale)
        # On a patterned table, the pattern tells better than colour that a place is bare.
        patterned = not replaces_pig and table.std(axis=(0, 1)).max() > 10
        arrival, before, tumbled, released = Arrival.STAYED, 0, 0, 0.0
        for index in reversed(range(len(self._past) - 1)):
            then = self._past[index]
            if self._now.time - then.time > seconds:
                break
            there = self._now.patch(box, then)
            alike = likeness(patch, there)
            bare = patterned and likeness(table, there) > max(ALIKE, alike + 0.1)
            if alike > ALIKE and not bare:
                arrival = Arrival.STAYED
                continue
            if arrival is Arrival.STAYED:
                arrival, before, tumbled = Arrival.STIRRED, index, 0
            bare = bare or presence(patch, there) < _BARE
            if arrival is Arrival.HANDLED and released - then.time > _BRUSH:
                if bare and np.abs(surround(there) - surround(patch)).max() < 12:
                    break
            elif was_touched(self._change(then), small):
                if arrival is Arrival.STIRRED:
                    arrival, released = Arrival.HANDLED, then.time
            elif bare:
                # One glimpse may only have lost a hand of the table's colour.
                earlier = self._past[max(0, index - 1)]
                if arrival is Arrival.HANDLED and was_touched(self._change(earlier), small):
                    continue
                return Arrival.THROWN, before
            elif arrival is Arrival.STIRRED:
                tumbled += alike < _TUMBLED
        if arrival is Arrival.HANDLED and tumbled > 1:
            return Arrival.THROWN, before
        return arrival, before

    def _is_cut(self, box: Box, index: int) -> bool:
        """A cut or a fade changes everything in step, where a hand uncovers one thing at a time."""
        last, following = self._change(self._past[index]), self._change(self._past[index + 1])
        if last.share > 0.25 and following.share < 0.1 * last.share:
            return True
        if window(last.mask, box.scaled(self._now.scale)).mean() < 0.08 * 255:
            return False
        shape = last.steps.ravel().astype(np.float32)
        size = float(shape @ shape) + 1
        for other in (index + offset for offset in (1, -1, 2, -2, 3, -3)):
            then = self._past[min(max(other, 0), len(self._past) - 1)]
            steps = self._change(then).steps.ravel().astype(np.float32)
            whole = float(steps @ steps)
            if whole - float(steps @ shape) ** 2 / size > 0.12 * max(size, whole):
                return False
        return True

    def _went_black(self, index: int) -> bool:
        recent = self._past[max(0, index - 5) : index + 1]
        darkest = min(then.pixels[::8, ::8].mean() for then in recent)
        return bool(darkest < self._now.pixels.mean() / 4)

    def _saw_flight(self, box: Box, index: int) -> bool:
        """Whether something like this pig moved about alone, shortly before it was uncovered."""
        pig = Likely.of(box, self._now)
        start = max(self._since, self._past[index].time - _FLIGHT)
        changes = [self._change(then) for then in self._past[: index + 1] if then.time > start]
        return pig.flights([pig.blobs(c, c.theirs, c.own) for c in changes]) >= 2

    def _hands(self, pig: float) -> Pixels:
        return hands(self._change(self._table), pig)
